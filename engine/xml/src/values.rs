//! The values of attributes and entities, with their references expanded.

use std::ops::Range;
use std::sync::Arc;

use crate::dtd::{Entity, OpenEntity, predefined};
use crate::parser::Role;
use crate::run::{Input, Outcome, Run, with_line_feeds};
use crate::scan::{Reference, Stop, Token};
use crate::{ErrorKind, Kind};

/// Where an attribute's value is written.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Place {
    Tag,
    Declaration,
}

/// What a part of a value leads to.
enum Next {
    At(usize),
    /// This entity's text, and then the rest from this offset.
    Entity(OpenEntity, usize),
    /// Nothing more can be known of the value.
    End,
}

/// A fault, and its offset in the text that was being read, unless it is reported at the start of the token.
struct Fault(ErrorKind, Option<usize>);

impl From<ErrorKind> for Fault {
    fn from(kind: ErrorKind) -> Self {
        Self(kind, None)
    }
}

impl Fault {
    fn of_token(stop: Stop, start: usize) -> Self {
        Self(ErrorKind::InvalidToken, Some(if let Stop::Invalid(offset) = stop { offset } else { start }))
    }
}

impl Run<'_> {
    /// Calls `step` for each part of the value in `range`, and of the entities that those lead to.
    fn walk(
        &mut self,
        text: &str,
        range: Range<usize>,
        mut step: impl FnMut(&mut Self, Input) -> Result<Next, Fault>,
    ) -> Outcome {
        // Each open entity, and the offset after the reference to it.
        let mut open: Vec<(OpenEntity, usize)> = Vec::new();
        let mut at = range.start;
        loop {
            self.tick()?;
            let entity = open.last().map(|it| it.0.entity());
            let text = entity.as_deref().map_or(&text[..range.end], Entity::text);
            if at == text.len() {
                let Some((_, after)) = open.pop() else { return Ok(()) };
                at = after;
                continue;
            }
            match step(self, Input { text, at, is_last: true }) {
                Ok(Next::At(next)) => at = next,
                Ok(Next::Entity(entity, after)) => {
                    open.push((entity, after));
                    at = 0;
                }
                Ok(Next::End) => return Ok(()),
                Err(Fault(kind, Some(offset))) if open.is_empty() => return Err(self.fault_at(offset, kind)),
                Err(Fault(kind, _)) => return Err(kind),
            }
        }
    }

    /// Appends the value of an attribute to `out`.
    pub(crate) fn attribute_value(
        &mut self,
        text: &str,
        range: Range<usize>,
        is_tokenized: bool,
        place: Place,
        out: &mut String,
    ) -> Outcome {
        let start = out.len();
        self.walk(text, range, |run, input| run.part_of_attribute(input, place, out))?;
        if is_tokenized {
            let value = out.split_off(start);
            *out += &value.split(' ').filter(|token| !token.is_empty()).collect::<Vec<_>>().join(" ");
        }
        Ok(())
    }

    fn part_of_attribute(&mut self, input: Input, place: Place, out: &mut String) -> Result<Next, Fault> {
        let (rest, at) = (&input.text[input.at..], input.at);
        let plain = rest.bytes().take_while(|byte| !matches!(byte, b'&' | b'<' | b'\t' | b'\r' | b'\n')).count();
        let (part, length) = match rest.as_bytes() {
            _ if plain > 0 => (&rest[..plain], plain),
            [b'<', ..] => return Err(Fault(ErrorKind::InvalidToken, Some(at))),
            [b'\r', b'\n', ..] => (" ", 2),
            [b'&', ..] => return self.reference_in_attribute(input, place, out),
            _ => (" ", 1),
        };
        out.push_str(part);
        Ok(Next::At(at + length))
    }

    fn reference_in_attribute(&mut self, input: Input, place: Place, out: &mut String) -> Result<Next, Fault> {
        let (mut cursor, here) = (self.cursor(input), |kind| Fault(kind, Some(input.at)));
        match cursor.reference().map_err(|stop| Fault::of_token(stop, input.at))? {
            Reference::Character(character) => out.push(character.ok_or(here(ErrorKind::BadCharRef))?),
            Reference::Entity(name) if let Some(text) = predefined(name) => out.push_str(text),
            Reference::Entity(name) => {
                let must_exist =
                    if place == Place::Tag { self.parser.control.dtd().is_complete() } else { self.is_dtd_complete() };
                let entity = self.parser.control.dtd().find(name, false, must_exist)?;
                match entity {
                    None => {}
                    Some(entity) if entity.is_unparsed => return Err(here(ErrorKind::BinaryEntityRef)),
                    Some(entity) if entity.value.is_none() => return Err(here(ErrorKind::AttributeExternalEntityRef)),
                    Some(entity) => {
                        self.hold(0, out.len())?;
                        return Ok(Next::Entity(self.open(&entity).map_err(here)?, cursor.at));
                    }
                }
            }
        }
        Ok(Next::At(cursor.at))
    }

    /// Whether a reference in a declaration must name a declared entity.
    pub(crate) fn is_dtd_complete(&self) -> bool {
        let dtd = self.parser.control.dtd();
        self.parser.role == Role::Document && if dtd.is_standalone { !self.is_in_entity() } else { !dtd.is_open_ended }
    }

    /// Appends the value of an entity to `out`. References to general entities stay as they are.
    pub(crate) fn entity_value(&mut self, text: &str, range: Range<usize>, out: &mut String) -> Outcome {
        self.walk(text, range, |run, input| {
            let (rest, mut cursor) = (&input.text[input.at..], run.cursor(input));
            let of_token = |stop| Fault::of_token(stop, input.at);
            match memchr::memchr2(b'&', b'%', rest.as_bytes()).unwrap_or(rest.len()) {
                0 if rest.starts_with('%') => match cursor.prolog().map_err(of_token)? {
                    Token::ParameterReference(name) => {
                        run.hold(0, out.len())?;
                        return run.parameter_in_value(name, input.at..cursor.at);
                    }
                    _ => return Err(of_token(Stop::Invalid(cursor.at))),
                },
                0 => match cursor.reference().map_err(of_token)? {
                    Reference::Character(Some(character)) => out.push(character),
                    Reference::Character(None) => return Err(Fault(ErrorKind::BadCharRef, Some(input.at))),
                    Reference::Entity(_) => out.push_str(&input.text[input.at..cursor.at]),
                },
                plain => {
                    out.push_str(&with_line_feeds(&rest[..plain]));
                    cursor.at += plain;
                }
            }
            Ok(Next::At(cursor.at))
        })
    }

    fn parameter_in_value(&mut self, name: &str, reference: Range<usize>) -> Result<Next, Fault> {
        let here = |kind| Fault(kind, Some(reference.start));
        if self.parser.role == Role::Document && !self.is_in_entity() {
            return Err(here(ErrorKind::ParamEntityRef));
        }
        let entity = self.parser.control.dtd().find(name, true, false)?;
        let Some(entity) = entity else {
            self.parser.control.dtd().note_unread_part();
            return Ok(Next::End);
        };
        let open = self.open(&entity).map_err(here)?;
        if entity.value.is_some() {
            return Ok(Next::Entity(open, reference.end));
        }
        let mut value = None;
        if self.handler.wants(Kind::ExternalEntity) {
            self.parser.control.dtd().included_value = Some(String::new());
            let was_read = self.read_parameter_entity(&entity.source);
            value = self.parser.control.dtd().included_value.take().filter(|_| was_read == Ok(true));
            was_read?;
        }
        if value.is_none() {
            self.parser.control.dtd().note_unread_part();
            return Ok(Next::At(reference.end));
        }
        let text = Arc::new(Entity {
            value,
            is_open: false.into(),
            name: entity.name.clone(),
            source: entity.source.clone(),
            ..*entity
        });
        Ok(Next::Entity(OpenEntity::new(&text)?.within(open), reference.end))
    }
}
