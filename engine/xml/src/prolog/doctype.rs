//! `<!DOCTYPE`, and the external subset.

use super::identifiers::{Expected, Identifiers};
use super::{Piece, State, Taken};
use crate::run::{Outcome, Run};
use crate::scan::Token;
use crate::{ErrorKind, Event, Kind, Source};

#[derive(Default)]
pub(super) struct Doctype {
    name: Option<String>,
    identifiers: Identifiers,
}

impl Run<'_> {
    pub(super) fn in_doctype(&mut self, mut doctype: Box<Doctype>, piece: Piece) -> Taken {
        let Doctype { name, identifiers } = &mut *doctype;
        match (&name, identifiers.expected, piece.token) {
            (None, ..) if let Some(found) = piece.qualified_name() => *name = Some(found.to_owned()),
            (None, ..) => return piece.unexpected(),
            (Some(name), Expected::Keyword | Expected::Nothing, Token::Sign(sign @ (b'[' | b'>'))) => {
                let Source { system_id, public_id, .. } = &identifiers.source;
                let (system_id, public_id, has_subset) = (system_id.as_deref(), public_id.as_deref(), sign == b'[');
                let is_covered = self.report(Event::DoctypeStart { name, system_id, public_id, has_subset })?;
                return if has_subset { Ok((State::Subset, is_covered)) } else { self.end_doctype(is_covered) };
            }
            _ => {
                self.in_identifiers(identifiers, piece)?;
                if identifiers.expected == Expected::Nothing {
                    self.parser.prolog.external_subset = Some(identifiers.source.clone());
                    self.parser.control.dtd().is_open_ended = true;
                    if !self.follows_parameter_entities() {
                        self.report_not_standalone()?;
                    }
                }
            }
        }
        self.go_to(State::Doctype(doctype))
    }

    pub(super) fn end_doctype(&mut self, is_covered: bool) -> Taken {
        if self.is_in_entity() {
            return Err(ErrorKind::InvalidToken);
        }
        self.read_external_subset()?;
        Ok((State::AfterDoctype, self.report(Event::DoctypeEnd)? || is_covered))
    }

    /// Tells the handler of the subset that the doctype names, or asks it for a foreign one. It does so only once.
    pub(super) fn read_external_subset(&mut self) -> Outcome {
        let foreign = {
            let mut settings = self.parser.control.settings();
            std::mem::take(&mut settings.uses_foreign_dtd)
                .then(|| Source { base: settings.base.clone(), ..Source::default() })
        };
        let Some(source) = self.parser.prolog.external_subset.take().or(foreign) else { return Ok(()) };
        let was_open_ended = std::mem::replace(&mut self.parser.control.dtd().is_open_ended, true);
        if self.follows_parameter_entities() && self.handler.wants(Kind::ExternalEntity) {
            if self.read_parameter_entity(&source)? {
                return self.report_not_standalone();
            }
            self.parser.control.dtd().is_open_ended = was_open_ended;
        }
        Ok(())
    }
}
