//! The XML declaration, with which a document or an external entity may begin.

use crate::parser::{Role, Stage};
use crate::run::{Input, Run, Step};
use crate::scan::{Aside, Token, is_space};
use crate::{ErrorKind, Event, ParameterEntities};

const OPENING: &str = "<?xml";

/// `name="value"`, and the offsets of the two.
#[derive(Clone, Copy)]
struct Field<'a> {
    name: &'a str,
    name_at: usize,
    value: &'a str,
    value_at: usize,
}

#[derive(Default)]
struct Declaration<'a> {
    version: Option<&'a str>,
    encoding: Option<Field<'a>>,
    standalone: Option<bool>,
}

/// Reads the fields. Each error is the offset of the fault.
struct Fields<'a> {
    /// It ends before the `?>`.
    text: &'a str,
    at: usize,
}

impl<'a> Fields<'a> {
    fn take(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.bytes().take_while(|&byte| belongs(byte)).count()];
        self.at += taken.len();
        taken
    }

    fn expect(&mut self, allowed: &[u8]) -> Result<u8, usize> {
        let byte = *self.text.as_bytes().get(self.at).filter(|it| allowed.contains(it)).ok_or(self.at)?;
        self.at += 1;
        Ok(byte)
    }

    fn next(&mut self) -> Result<Option<Field<'a>>, usize> {
        let is_apart = !self.take(is_space).is_empty();
        if self.at == self.text.len() {
            return Ok(None);
        }
        let name_at = self.at;
        let name = self.take(|byte| byte.is_ascii() && byte != b'=' && !is_space(byte));
        if !is_apart || name.is_empty() {
            return Err(name_at);
        }
        self.take(is_space);
        self.expect(b"=")?;
        self.take(is_space);
        let quote = self.expect(b"\"'")?;
        let value_at = self.at;
        let value = self.take(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        self.expect(&[quote]).map(|_| Some(Field { name, name_at, value, value_at }))
    }

    /// A document must give its version, and an entity its encoding.
    fn declaration(mut self, is_document: bool) -> Result<Declaration<'a>, usize> {
        let mut found = Declaration::default();
        let mut next = Some(self.next()?.ok_or(self.at)?);
        if let Some(Field { name: "version", value, value_at, .. }) = next {
            let minor = value.strip_prefix("1.").unwrap_or_default();
            if minor.is_empty() || !minor.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(value_at);
            }
            (found.version, next) = (Some(value), self.next()?);
        }
        if let Some(field @ Field { name: "encoding", .. }) = next
            && (found.version.is_some() || !is_document)
        {
            if !field.value.starts_with(|first: char| first.is_ascii_alphabetic()) {
                return Err(field.value_at);
            }
            (found.encoding, next) = (next, self.next()?);
        }
        match next {
            None if is_document || found.encoding.is_some() => return Ok(found),
            None => return Err(self.at),
            Some(Field { name: "standalone", value, value_at, .. }) if is_document && found.version.is_some() => {
                found.standalone = Some(matches!(value, "yes" | "no").then_some(value == "yes").ok_or(value_at)?);
            }
            Some(field) => return Err(field.name_at),
        }
        self.take(is_space);
        if self.at == self.text.len() { Ok(found) } else { Err(self.at) }
    }
}

impl Run<'_> {
    pub(crate) fn xml_declaration(&mut self, input: Input) -> Step {
        let rest = &input.text[input.at..];
        let mut end = input.at;
        if (rest.starts_with(OPENING) || (OPENING.starts_with(rest) && !input.is_last))
            && let (Token::Aside(Aside::Instruction { target: "xml", .. }), next) =
                self.scan(input, |cursor, _| cursor.prolog())?
        {
            self.use_declaration(&input.text[..next], input.at)?;
            end = next;
        }
        self.parser.stage = match self.parser.role {
            Role::Document | Role::Declarations => Stage::Prolog,
            Role::Content => Stage::Content,
            Role::Value => Stage::Value,
        };
        Ok(end)
    }

    fn use_declaration(&mut self, text: &str, start: usize) -> Result<(), ErrorKind> {
        let is_document = self.parser.role == Role::Document;
        let fields = Fields { text: &text[..text.len() - "?>".len()], at: start + OPENING.len() };
        let kind = if is_document { ErrorKind::XmlDecl } else { ErrorKind::TextDecl };
        let Declaration { version, encoding, standalone } =
            fields.declaration(is_document).map_err(|offset| self.fault_at(offset, kind))?;
        if standalone == Some(true) {
            self.parser.control.dtd().is_standalone = true;
            let mut settings = self.parser.control.settings();
            if settings.parameter_entities == ParameterEntities::UnlessStandalone {
                settings.parameter_entities = ParameterEntities::Never;
            }
        }
        let event = Event::XmlDeclaration { version, encoding: encoding.map(|it| it.value), standalone };
        self.report_or_pass(event, &text[start..])?;
        if let Some(Field { value, value_at, .. }) = encoding {
            // A byte-order mark is counted in the encoding that it had.
            self.move_to(value_at);
            self.position();
            self.parser.decoder.declare(value, self.handler)?;
        }
        Ok(())
    }
}
