//! `<!ENTITY` and `<!NOTATION`.

use std::sync::Arc;

use super::identifiers::{Expected, Identifiers};
use super::{Piece, State, Taken};
use crate::dtd::{Entity, predefined};
use crate::parser::Role;
use crate::run::{Outcome, Run};
use crate::scan::{Token, WordKind};
use crate::{Event, Kind};

#[derive(Default)]
pub(super) struct EntityDeclaration {
    is_parameter: bool,
    name: Option<String>,
    /// It is the first of its name, and declarations are still used.
    counts: bool,
    identifiers: Identifiers,
    expects_notation: bool,
}

#[derive(Default)]
pub(super) struct NotationDeclaration {
    name: Option<String>,
    identifiers: Identifiers,
}

impl Run<'_> {
    pub(super) fn in_entity_declaration(&mut self, mut entity: Box<EntityDeclaration>, piece: Piece) -> Taken {
        let closing = State::Closing(Kind::EntityDeclaration);
        let is_covered = match (&entity.name, entity.identifiers.expected, piece.token) {
            (None, _, Token::Sign(b'%')) if !entity.is_parameter => {
                entity.is_parameter = true;
                true
            }
            (None, _, Token::Word(name, WordKind::Name)) => {
                let mut dtd = self.parser.control.dtd();
                let is_known = dtd.entities(entity.is_parameter).contains_key(name)
                    || (!entity.is_parameter && predefined(name).is_some());
                (entity.name, entity.counts) = (Some(name.to_owned()), !is_known && !dtd.ignores_declarations);
                entity.counts
            }
            (None, ..) => return piece.unexpected(),
            (_, Expected::Keyword, Token::Literal(_)) => {
                if self.parser.control.dtd().ignores_declarations {
                    return Ok((closing, false));
                }
                let mut value = String::new();
                self.entity_value(piece.text, piece.quoted(), &mut value)?;
                entity.identifiers.source.base = self.parser.control.settings().base.clone();
                return Ok((closing, self.declare_entity(*entity, Some(value), None)?));
            }
            (_, Expected::Nothing, Token::Word(notation, WordKind::Name)) if entity.expects_notation => {
                return Ok((closing, self.declare_entity(*entity, None, Some(notation))?));
            }
            (_, Expected::Nothing, Token::Word("NDATA", _)) if !entity.is_parameter => {
                entity.expects_notation = true;
                true
            }
            (_, Expected::Nothing, Token::Sign(b'>')) if !entity.expects_notation => {
                return Ok((State::Subset, self.declare_entity(*entity, None, None)?));
            }
            _ => {
                self.in_identifiers(&mut entity.identifiers, piece)?;
                entity.counts || !matches!(piece.token, Token::Literal(_))
            }
        };
        Ok((State::Entity(entity), is_covered && self.will_report(Kind::EntityDeclaration)))
    }

    /// Says whether the handler was told.
    fn declare_entity(
        &mut self,
        declaration: EntityDeclaration,
        value: Option<String>,
        notation: Option<&str>,
    ) -> Outcome<bool> {
        let EntityDeclaration { is_parameter, name: Some(name), counts: true, identifiers, .. } = declaration else {
            return Ok(false);
        };
        let entity = Arc::new(Entity {
            name,
            value,
            source: identifiers.source,
            is_unparsed: notation.is_some(),
            is_in_document: self.parser.role == Role::Document && !self.is_in_entity(),
            is_open: false.into(),
        });
        let Entity { name, value, source, .. } = &*entity;
        self.hold(size_of::<Entity>() + 2 * name.len() + entity.text().len(), 0)?;
        self.parser.control.dtd().entities(is_parameter).insert(name.clone(), entity.clone());
        if let Some(notation) = notation
            && self.report(Event::UnparsedEntityDeclaration { name, source, notation })?
        {
            return Ok(true);
        }
        self.report(Event::EntityDeclaration { name, is_parameter, value: value.as_deref(), source, notation })
    }

    pub(super) fn in_notation_declaration(&mut self, mut notation: Box<NotationDeclaration>, piece: Piece) -> Taken {
        let NotationDeclaration { name, identifiers } = &mut *notation;
        match (&name, piece.token) {
            (None, Token::Word(found, WordKind::Name)) => *name = Some(found.to_owned()),
            (None, _) => return piece.unexpected(),
            // A notation alone may have a public identifier and no other.
            (Some(name), Token::Sign(b'>')) if identifiers.source.public_id.is_some() => {
                return Ok((
                    State::Subset,
                    self.report(Event::NotationDeclaration { name, source: &identifiers.source })?,
                ));
            }
            (Some(name), _) => {
                self.in_identifiers(identifiers, piece)?;
                if identifiers.expected == Expected::Nothing {
                    let is_covered = self.report(Event::NotationDeclaration { name, source: &identifiers.source })?;
                    return Ok((State::Closing(Kind::NotationDeclaration), is_covered));
                }
            }
        }
        self.go_to(State::Notation(notation))
    }
}
