//! One pass over the text that has arrived, and over the entities that it refers to.

use std::borrow::Cow;
use std::sync::Arc;

use crate::dtd::{Entity, OpenEntity};
use crate::parser::{Expansion, Role, Stage};
use crate::scan::{Aside, Cursor, Stop};
use crate::{ErrorKind, Event, Handler, Kind, Parser, Position};

const STEPS_BETWEEN_TICKS: u32 = 4096;

pub(crate) type Outcome<T = ()> = Result<T, ErrorKind>;

/// Why a step did not take a token.
pub(crate) enum Halt {
    /// The text ends inside the token.
    Partial,
    Failed(ErrorKind),
}

impl From<ErrorKind> for Halt {
    fn from(kind: ErrorKind) -> Self {
        Self::Failed(kind)
    }
}

/// The offset after the token that a step took.
pub(crate) type Step = Result<usize, Halt>;

/// The text that a step reads, which is the input's or an entity's, and the start of its token.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub text: &'a str,
    pub at: usize,
    pub is_last: bool,
}

pub(crate) struct Run<'a> {
    pub parser: &'a mut Parser,
    pub handler: &'a mut dyn Handler,
    text: &'a str,
    is_last: bool,
    /// The offset in `text` of the present event or error.
    mark: usize,
    /// The offset in `text` after the present token, once that is known.
    read: usize,
    steps: u32,
}

impl<'a> Run<'a> {
    pub fn new(parser: &'a mut Parser, handler: &'a mut dyn Handler, text: &'a str, is_last: bool) -> Self {
        Self { parser, handler, text, is_last, mark: 0, read: 0, steps: 0 }
    }

    /// Parses as much as it can, and says how much that was.
    pub fn parse(mut self) -> Outcome<usize> {
        let parsed = self.take_tokens();
        self.position();
        let parsed = parsed?;
        match self.parser.role {
            Role::Document => self.parser.control.budget().input += parsed as u64,
            _ => self.parser.control.budget().expand(parsed, 0)?,
        }
        Ok(parsed)
    }

    fn take_tokens(&mut self) -> Outcome<usize> {
        let mut at = 0;
        loop {
            self.mark = at;
            if at == self.text.len() {
                return if self.is_last { self.end_of_input().map(|()| at) } else { Ok(at) };
            }
            match self.step(Input { text: self.text, at, is_last: self.is_last }) {
                Ok(next) => at = next,
                Err(Halt::Partial) if self.is_last => return Err(self.unclosed()),
                Err(Halt::Partial) => return Ok(at),
                Err(Halt::Failed(kind)) => return Err(kind),
            }
            while let Some(innermost) = self.parser.expansions.len().checked_sub(1) {
                self.step_in_entity(innermost)?;
            }
        }
    }

    fn step_in_entity(&mut self, index: usize) -> Outcome {
        let Expansion { ref open, at, depth, is_between_declarations } = self.parser.expansions[index];
        let entity = open.entity();
        if at < entity.text().len() {
            self.parser.expansions[index].at = match self.step(Input { text: entity.text(), at, is_last: true }) {
                Ok(next) => next,
                Err(Halt::Partial) => return Err(self.unclosed()),
                Err(Halt::Failed(kind)) => return Err(kind),
            };
            return Ok(());
        }
        self.parser.expansions.pop();
        match self.parser.stage {
            Stage::Cdata | Stage::IgnoredSection => Err(self.unclosed()),
            Stage::Prolog if is_between_declarations && !self.parser.prolog.is_between_declarations() => {
                Err(ErrorKind::IncompletePe)
            }
            _ if self.parser.tags.depth() != depth => Err(ErrorKind::AsyncEntity),
            _ => Ok(()),
        }
    }

    fn step(&mut self, input: Input) -> Step {
        self.tick()?;
        match self.parser.stage {
            Stage::Content | Stage::Cdata => self.content(input),
            Stage::Prolog => self.prolog(input),
            Stage::IgnoredSection => self.ignored_section(input),
            Stage::Epilog => self.epilog(input),
            Stage::XmlDeclaration => self.xml_declaration(input),
            Stage::ByteOrderMark => {
                self.parser.stage = Stage::XmlDeclaration;
                Ok(input.text.len() - input.text.strip_prefix('\u{FEFF}').unwrap_or(input.text).len())
            }
            Stage::Value => {
                self.parser.control.dtd().included_value.iter_mut().for_each(|it| *it += &input.text[input.at..]);
                Ok(input.text.len())
            }
        }
    }

    fn unclosed(&self) -> ErrorKind {
        match self.parser.stage {
            Stage::Cdata => ErrorKind::UnclosedCdataSection,
            Stage::IgnoredSection => ErrorKind::Syntax,
            _ => ErrorKind::UnclosedToken,
        }
    }

    fn end_of_input(&self) -> Outcome {
        match (self.parser.stage, self.parser.role) {
            (Stage::Cdata | Stage::IgnoredSection, _) => Err(self.unclosed()),
            (Stage::Epilog, _) => Ok(()),
            (_, Role::Document) => Err(ErrorKind::NoElements),
            (_, Role::Content) if self.parser.tags.depth() > 0 => Err(ErrorKind::AsyncEntity),
            (_, Role::Declarations) if !self.parser.prolog.is_between_declarations() => Err(ErrorKind::IncompletePe),
            _ => Ok(()),
        }
    }

    pub fn tick(&mut self) -> Outcome {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_BETWEEN_TICKS) { self.handler.tick() } else { Ok(()) }
    }

    pub fn cursor<'t>(&self, input: Input<'t>) -> Cursor<'t> {
        Cursor::new(input.text, input.at, input.is_last, self.parser.control.namespaces.is_some())
    }

    /// Scans a token, and gives it with the offset after it.
    pub fn scan<'t, T>(
        &mut self,
        input: Input<'t>,
        scan: impl FnOnce(&mut Cursor<'t>, &mut Parser) -> Result<T, Stop>,
    ) -> Result<(T, usize), Halt> {
        let mut cursor = self.cursor(input);
        match scan(&mut cursor, self.parser) {
            Ok(token) => {
                if !self.is_in_entity() {
                    self.read = cursor.at;
                }
                Ok((token, cursor.at))
            }
            Err(Stop::Partial) => Err(Halt::Partial),
            Err(Stop::Invalid(offset)) => Err(self.fault_at(offset, ErrorKind::InvalidToken).into()),
        }
    }

    pub fn is_in_entity(&self) -> bool {
        !self.parser.expansions.is_empty()
    }

    /// Makes this offset of the input the present place. Inside an entity, the place stays that of the reference.
    pub fn move_to(&mut self, offset: usize) {
        if !self.is_in_entity() {
            self.mark = offset;
        }
    }

    pub fn fault_at(&mut self, offset: usize, kind: ErrorKind) -> ErrorKind {
        self.move_to(offset);
        kind
    }

    pub fn position(&mut self) -> Position {
        self.parser.tracker.advance(self.text, self.mark, self.parser.decoder.width())
    }

    /// Tells the handler of the event if it wants it, and says whether it did.
    pub fn report(&mut self, event: Event) -> Outcome<bool> {
        if !self.handler.wants(event.kind()) {
            return Ok(false);
        }
        let position = self.position();
        self.handler.event(event, position).map(|()| true)
    }

    /// Reports the event, or else its markup.
    pub fn report_or_pass(&mut self, event: Event, markup: &str) -> Outcome {
        if self.report(event)? { Ok(()) } else { self.pass(markup) }
    }

    pub fn pass(&mut self, markup: &str) -> Outcome {
        self.report(Event::Other(markup)).map(drop)
    }

    pub fn aside(&mut self, aside: Aside, markup: &str) -> Outcome {
        match aside {
            Aside::Instruction { target: "xml", .. } => Err(ErrorKind::MisplacedXmlPi),
            Aside::Instruction { target, data } if self.handler.wants(Kind::Instruction) => {
                self.report(Event::Instruction { target, data: &with_line_feeds(data) }).map(drop)
            }
            Aside::Comment(text) if self.handler.wants(Kind::Comment) => {
                self.report(Event::Comment(&with_line_feeds(text))).map(drop)
            }
            _ => self.pass(markup),
        }
    }

    /// Has the text of an internal entity read next.
    pub fn expand(&mut self, entity: &Arc<Entity>, is_between_declarations: bool) -> Outcome {
        let open = self.open(entity)?;
        let depth = self.parser.tags.depth();
        self.parser.expansions.push(Expansion { open, at: 0, depth, is_between_declarations });
        Ok(())
    }

    /// Every expansion starts here, so that each is counted and none is circular.
    pub fn open(&mut self, entity: &Arc<Entity>) -> Outcome<OpenEntity> {
        let open = OpenEntity::new(entity)?;
        self.parser.control.budget().expand(entity.text().len(), self.read_of_document())?;
        Ok(open)
    }

    /// Counts memory that is `kept` to the end, and checks it with what is `borrowed` for now.
    pub fn hold(&self, kept: usize, borrowed: usize) -> Outcome {
        self.parser.control.budget().hold(kept, borrowed, self.read_of_document())
    }

    fn read_of_document(&self) -> usize {
        if self.parser.role == Role::Document { self.read } else { 0 }
    }

    /// Lets the handler read an external entity. What the document has had so far counts towards that one's bounds.
    pub fn report_external(&mut self, event: Event) -> Outcome<bool> {
        let read = self.read_of_document() as u64;
        self.parser.control.budget().input += read;
        let reported = self.report(event);
        self.parser.control.budget().input -= read;
        reported
    }
}

pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}
