//! What is inside the root element, and after it.

use crate::dtd::{OpenEntity, predefined};
use crate::encoding::Width;
use crate::parser::Stage;
use crate::run::{Input, Outcome, Run, Step};
use crate::scan::{Aside, ContentToken, Reference, Token};
use crate::{ErrorKind, Event, Kind};

/// Expat hands over text that was in another encoding than UTF-8 in parts of at most this many bytes.
const CONVERTED_TEXT: usize = 1024;

impl Run<'_> {
    pub(crate) fn content(&mut self, input: Input) -> Step {
        let (token, end) = self.scan(input, |cursor, parser| match parser.stage {
            Stage::Cdata => cursor.cdata(),
            _ => cursor.content(&mut parser.tags.written),
        })?;
        let markup = &input.text[input.at..end];
        match token {
            ContentToken::Text(text) if text.len() > CONVERTED_TEXT && self.is_converting() => {
                self.text_in_parts(text, input.at)
            }
            ContentToken::Text(text) => self.report_or_pass(Event::Text(text), markup),
            ContentToken::Start { name, is_empty } => self.start_tag(name, is_empty, input, end),
            ContentToken::End(name) => self.end_tag(name, markup, input.at),
            ContentToken::Reference(Reference::Entity(name)) => self.entity_in_content(name, markup),
            ContentToken::Reference(Reference::Character(character)) => {
                let character = character.ok_or(ErrorKind::BadCharRef)?;
                self.report_or_pass(Event::Text(character.encode_utf8(&mut [0; 4])), markup)
            }
            ContentToken::CdataStart => {
                self.parser.stage = Stage::Cdata;
                self.report_or_pass(Event::CdataStart, markup)
            }
            ContentToken::CdataEnd => {
                self.parser.stage = Stage::Content;
                self.report_or_pass(Event::CdataEnd, markup)
            }
            ContentToken::Aside(aside) => self.aside(aside, markup),
        }?;
        Ok(end)
    }

    fn is_converting(&self) -> bool {
        !matches!(self.parser.decoder.width(), Width::Utf8) && !self.is_in_entity()
    }

    fn text_in_parts(&mut self, mut text: &str, mut at: usize) -> Outcome {
        while !text.is_empty() {
            let part;
            (part, text) = text.split_at(text.floor_char_boundary(CONVERTED_TEXT));
            self.move_to(at);
            self.report_or_pass(Event::Text(part), part)?;
            at += part.len();
        }
        Ok(())
    }

    fn entity_in_content(&mut self, name: &str, markup: &str) -> Outcome {
        if let Some(text) = predefined(name) {
            return self.report_or_pass(Event::Text(text), markup);
        }
        let entity = {
            let mut dtd = self.parser.control.dtd();
            let must_exist = dtd.is_complete();
            dtd.find(name, false, must_exist)?
        };
        let skipped = Event::SkippedEntity { name, is_parameter: false };
        let Some(entity) = entity else { return self.report_or_pass(skipped, markup) };
        if entity.is_unparsed {
            return Err(ErrorKind::BinaryEntityRef);
        }
        if entity.value.is_some() {
            let expands = self.parser.control.settings().expands_entities;
            return if expands { self.expand(&entity, false) } else { self.report_or_pass(skipped, markup) };
        }
        let _open = OpenEntity::new(&entity)?;
        if !self.handler.wants(Kind::ExternalEntity) {
            return self.pass(markup);
        }
        let enclosing: Vec<_> = self.parser.expansions.iter().map(|it| it.open.entity()).collect();
        let context = self.parser.scopes.context(enclosing.iter().map(|it| it.name.as_str()).chain([name]));
        self.report_external(Event::ExternalEntity { context: Some(&context), source: &entity.source }).map(drop)
    }

    pub(crate) fn epilog(&mut self, input: Input) -> Step {
        let (token, end) = self.scan(input, |cursor, _| cursor.prolog())?;
        let markup = &input.text[input.at..end];
        match token {
            Token::Space => self.pass(markup),
            Token::Aside(aside) if !matches!(aside, Aside::Instruction { target: "xml", .. }) => {
                self.aside(aside, markup)
            }
            _ => Err(ErrorKind::JunkAfterDocElement),
        }?;
        Ok(end)
    }
}
