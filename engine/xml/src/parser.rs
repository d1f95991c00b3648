//! Takes the input in pieces, and keeps what is needed between them.

use crate::dtd::OpenEntity;
use crate::encoding::Decoder;
use crate::namespaces::Scopes;
use crate::position::Tracker;
use crate::prolog::Prolog;
use crate::run::Run;
use crate::tags::Tags;
use crate::{Control, Error, ErrorKind, Handler, Namespaces, Position};

/// What a parser's input is.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Role {
    Document,
    /// An external general entity.
    Content,
    /// The external subset, or an external parameter entity among declarations.
    Declarations,
    /// An external parameter entity in the value of another entity.
    Value,
}

/// Which tokens come next.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Stage {
    ByteOrderMark,
    XmlDeclaration,
    Prolog,
    IgnoredSection,
    Content,
    Cdata,
    Epilog,
    Value,
}

/// An internal entity that is being read.
pub(crate) struct Expansion {
    pub open: OpenEntity,
    pub at: usize,
    /// How many elements were open at the reference.
    pub depth: usize,
    pub is_between_declarations: bool,
}

/// The parser of one document, or of one of its external entities.
pub struct Parser {
    pub(crate) control: Control,
    pub(crate) role: Role,
    pub(crate) stage: Stage,
    pub(crate) decoder: Decoder,
    pub(crate) tracker: Tracker,
    pub(crate) prolog: Prolog,
    pub(crate) tags: Tags,
    pub(crate) scopes: Scopes,
    pub(crate) expansions: Vec<Expansion>,
    /// The decoded text that has not been parsed.
    text: String,
    /// Its length when it last proved too short for a token.
    too_short: usize,
    /// The answer to any further input.
    outcome: Option<ErrorKind>,
}

impl Parser {
    /// A parser for a document. `encoding` overrides what that declares.
    pub fn new(encoding: Option<&str>, namespaces: Option<Namespaces>) -> Self {
        Self::with_role(Control::new(encoding, namespaces), Role::Document, "")
    }

    pub(crate) fn with_role(control: Control, role: Role, context: &str) -> Self {
        Self {
            scopes: if control.namespaces.is_some() { Scopes::from_context(context) } else { Scopes::default() },
            control,
            role,
            stage: Stage::ByteOrderMark,
            decoder: Decoder::new(),
            tracker: Tracker::default(),
            prolog: Prolog::new(role),
            tags: Tags::default(),
            expansions: Vec::new(),
            text: String::new(),
            too_short: 0,
            outcome: None,
        }
    }

    /// The handle to its settings.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// The place of the error, or else the end of what has been parsed.
    pub fn position(&self) -> Position {
        self.tracker.position()
    }

    /// Parses the next piece of the input. After an error, it gives that error again.
    pub fn feed(&mut self, bytes: &[u8], is_last: bool, handler: &mut dyn Handler) -> Result<(), Error> {
        let result = match self.outcome {
            Some(kind) => Err(kind),
            None => self.decode_and_parse(bytes, is_last, handler),
        };
        self.outcome = match result {
            Ok(()) if !is_last => return Ok(()),
            Ok(()) | Err(ErrorKind::Aborted) => Some(ErrorKind::Finished),
            Err(kind) => Some(kind),
        };
        self.expansions.clear();
        self.text = String::new();
        result.map_err(|kind| Error { kind, position: self.position() })
    }

    fn decode_and_parse(
        &mut self,
        mut bytes: &[u8],
        is_last: bool,
        handler: &mut dyn Handler,
    ) -> Result<(), ErrorKind> {
        if !self.decoder.has_encoding() {
            if matches!(self.role, Role::Declarations | Role::Value) {
                self.control.dtd().was_entity_read = true;
            }
            let imposed = self.control.settings().encoding.clone();
            self.decoder.detect(bytes, is_last, imposed.as_deref(), handler)?;
            if !self.decoder.has_encoding() {
                return Ok(());
            }
        }
        // A declaration may name the encoding of what follows it, so that is not decoded before it has been read.
        let is_at_start = matches!(self.stage, Stage::ByteOrderMark | Stage::XmlDeclaration);
        if is_at_start
            && !self.text.contains('>')
            && let Some(end) = memchr::memchr(b'>', bytes)
        {
            self.decoder.decode(&bytes[..=end], &mut self.text);
            bytes = &bytes[end + 1..];
            if self.text.trim_start_matches('\u{FEFF}').starts_with("<?xml") {
                self.parse(false, handler)?;
            }
        }
        self.decoder.decode(bytes, &mut self.text);
        if !is_last && self.text.len() < 2 * self.too_short && self.control.settings().defers_rescanning {
            return Ok(());
        }
        match self.decoder.unfinished() {
            Some(kind) if is_last => self.parse(false, handler).and(Err(kind)),
            _ => self.parse(is_last, handler),
        }
    }

    fn parse(&mut self, is_last: bool, handler: &mut dyn Handler) -> Result<(), ErrorKind> {
        let mut text = std::mem::take(&mut self.text);
        let parsed = Run::new(self, handler, &text, is_last).parse()?;
        self.too_short = if parsed == 0 { text.len() } else { 0 };
        self.tracker.restart();
        text.drain(..parsed);
        self.text = text;
        Ok(())
    }
}
