//! What comes before the root element, and the text of an external subset.
//!
//! A declaration is read a token at a time, since a parameter entity may supply any of its tokens.

mod attributes;
mod doctype;
mod elements;
mod entities;
mod identifiers;

use self::attributes::AttributeDeclaration;
use self::doctype::Doctype;
use self::elements::ElementDeclaration;
use self::entities::{EntityDeclaration, NotationDeclaration};
use crate::dtd::OpenEntity;
use crate::parser::{Role, Stage};
use crate::run::{Input, Outcome, Run, Step};
use crate::scan::{Aside, Token, WordKind};
use crate::{ErrorKind, Event, Kind, ParameterEntities, Source};

#[derive(Default)]
enum State {
    BeforeDoctype,
    Doctype(Box<Doctype>),
    #[default]
    Subset,
    Entity(Box<EntityDeclaration>),
    Notation(Box<NotationDeclaration>),
    Attributes(Box<AttributeDeclaration>),
    Element(Box<ElementDeclaration>),
    /// Only `>` is missing from a declaration whose event is of this kind.
    Closing(Kind),
    SectionKeyword,
    SectionBracket {
        is_included: bool,
    },
    AfterSubset,
    AfterDoctype,
}

pub(crate) struct Prolog {
    state: State,
    /// How many `<![INCLUDE[` sections are open.
    sections: usize,
    /// The subset that the doctype names.
    external_subset: Option<Source>,
}

/// A token, and the text in which it ends.
#[derive(Clone, Copy)]
struct Piece<'a> {
    token: Token<'a>,
    text: &'a str,
    at: usize,
}

/// The state after a token, and whether an event covers that token.
type Taken = Outcome<(State, bool)>;

impl Prolog {
    pub fn new(role: Role) -> Self {
        let state = if role == Role::Document { State::BeforeDoctype } else { State::Subset };
        Self { state, sections: 0, external_subset: None }
    }

    pub fn is_between_declarations(&self) -> bool {
        matches!(self.state, State::Subset) && self.sections == 0
    }
}

impl<'a> Piece<'a> {
    /// The name of an element or an attribute.
    fn qualified_name(self) -> Option<&'a str> {
        match self.token {
            Token::Word(name, WordKind::Name | WordKind::Prefixed) => Some(name),
            _ => None,
        }
    }

    /// Where the content of a literal is.
    fn quoted(self) -> std::ops::Range<usize> {
        self.at + 1..self.text.len() - 1
    }

    fn unexpected<T>(self) -> Outcome<T> {
        Err(match self.token {
            Token::ParameterReference(_) => ErrorKind::ParamEntityRef,
            Token::Aside(Aside::Instruction { target: "xml", .. }) => ErrorKind::MisplacedXmlPi,
            _ => ErrorKind::Syntax,
        })
    }
}

impl Run<'_> {
    pub(crate) fn prolog(&mut self, input: Input) -> Step {
        let (token, end) = self.scan(input, |cursor, _| cursor.prolog())?;
        let is_in_subset = matches!(self.parser.prolog.state, State::Subset);
        let is_covered = match token {
            Token::Space => self.is_in_wanted_declaration(),
            Token::ParameterReference(name) if is_in_subset || self.parser.role != Role::Document => {
                self.parameter_reference(name, is_in_subset)?
            }
            _ => {
                let state = std::mem::take(&mut self.parser.prolog.state);
                let (next, is_covered) = self.take(state, Piece { token, text: &input.text[..end], at: input.at })?;
                self.parser.prolog.state = next;
                is_covered
            }
        };
        if !is_covered {
            self.pass(&input.text[input.at..end])?;
        }
        Ok(end)
    }

    fn is_in_wanted_declaration(&self) -> bool {
        self.covers(&self.parser.prolog.state)
    }

    /// Whether an event covers the tokens in this state that have no meaning of their own.
    fn covers(&self, state: &State) -> bool {
        self.will_report(match state {
            State::Doctype(_) | State::AfterSubset => Kind::DoctypeStart,
            State::Entity(_) => Kind::EntityDeclaration,
            State::Notation(_) => Kind::NotationDeclaration,
            State::Attributes(_) => Kind::AttributeDeclaration,
            State::Element(_) => Kind::ElementDeclaration,
            State::Closing(kind) => *kind,
            _ => return false,
        })
    }

    fn will_report(&self, kind: Kind) -> bool {
        let can_be_ignored = matches!(kind, Kind::EntityDeclaration | Kind::AttributeDeclaration);
        self.handler.wants(kind) && !(can_be_ignored && self.parser.control.dtd().ignores_declarations)
    }

    /// Goes on in this state, whose event covers the token if the handler wants that.
    fn go_to(&self, state: State) -> Taken {
        let is_covered = self.covers(&state);
        Ok((state, is_covered))
    }

    fn take(&mut self, state: State, piece: Piece) -> Taken {
        match (state, piece.token) {
            (state @ (State::BeforeDoctype | State::Subset | State::AfterDoctype), Token::Aside(aside)) => {
                self.aside(aside, &piece.text[piece.at..]).map(|()| (state, true))
            }
            (State::BeforeDoctype, Token::Declaration("DOCTYPE")) => self.go_to(State::Doctype(Box::default())),
            (State::BeforeDoctype | State::AfterDoctype, Token::Element) => {
                self.read_external_subset()?;
                self.parser.stage = Stage::Content;
                Ok((State::AfterDoctype, true))
            }
            (State::Doctype(doctype), _) => self.in_doctype(doctype, piece),
            (State::AfterSubset, Token::Sign(b'>')) => self.end_doctype(false),
            (State::Subset, _) => self.in_subset(piece),
            (State::Entity(entity), _) => self.in_entity_declaration(entity, piece),
            (State::Notation(notation), _) => self.in_notation_declaration(notation, piece),
            (State::Attributes(attribute), _) => self.in_attribute_declaration(attribute, piece),
            (State::Element(element), _) => self.in_element_declaration(element, piece),
            (State::Closing(kind), Token::Sign(b'>')) => Ok((State::Subset, self.will_report(kind))),
            (State::SectionKeyword, Token::Word(keyword @ ("INCLUDE" | "IGNORE"), _)) => {
                self.go_to(State::SectionBracket { is_included: keyword == "INCLUDE" })
            }
            (State::SectionBracket { is_included }, Token::Sign(b'[')) => {
                if is_included {
                    self.parser.prolog.sections += 1;
                } else {
                    self.parser.stage = Stage::IgnoredSection;
                }
                self.go_to(State::Subset)
            }
            _ => piece.unexpected(),
        }
    }

    fn in_subset(&mut self, piece: Piece) -> Taken {
        let is_external = self.parser.role != Role::Document;
        let next = match piece.token {
            Token::Declaration("ENTITY") => State::Entity(Box::default()),
            Token::Declaration("NOTATION") => State::Notation(Box::default()),
            Token::Declaration("ATTLIST") => State::Attributes(Box::default()),
            Token::Declaration("ELEMENT") => State::Element(Box::default()),
            Token::Sign(b']') if !is_external => State::AfterSubset,
            Token::SectionStart if is_external => State::SectionKeyword,
            Token::SectionEnd if self.parser.prolog.sections > 0 => {
                self.parser.prolog.sections -= 1;
                State::Subset
            }
            _ => return piece.unexpected(),
        };
        self.go_to(next)
    }

    pub(crate) fn ignored_section(&mut self, input: Input) -> Step {
        let ((), end) = self.scan(input, |cursor, _| cursor.ignored_section())?;
        self.parser.stage = Stage::Prolog;
        self.pass(&input.text[input.at..end])?;
        Ok(end)
    }

    fn follows_parameter_entities(&self) -> bool {
        self.parser.control.settings().parameter_entities != ParameterEntities::Never
    }

    /// Says whether an event covers the reference.
    fn parameter_reference(&mut self, name: &str, is_between_declarations: bool) -> Outcome<bool> {
        self.parser.control.dtd().is_open_ended = true;
        if !self.follows_parameter_entities() {
            self.parser.control.dtd().note_unread_part();
            return self.report_not_standalone().map(|()| false);
        }
        let must_exist = self.is_dtd_complete();
        let entity = self.parser.control.dtd().find(name, true, must_exist)?;
        let Some(entity) = entity else {
            self.parser.control.dtd().note_unread_part();
            return Ok(is_between_declarations && self.report(Event::SkippedEntity { name, is_parameter: true })?);
        };
        if entity.value.is_some() {
            return self.expand(&entity, is_between_declarations).map(|()| true);
        }
        let _open = OpenEntity::new(&entity)?;
        let is_wanted = self.handler.wants(Kind::ExternalEntity);
        if self.read_parameter_entity(&entity.source)? {
            self.report_not_standalone()?;
        } else {
            self.parser.control.dtd().note_unread_part();
        }
        Ok(is_wanted)
    }

    /// Tells the handler of an external parameter entity, and says whether it had that parsed.
    pub(crate) fn read_parameter_entity(&mut self, source: &Source) -> Outcome<bool> {
        self.parser.control.dtd().was_entity_read = false;
        self.report_external(Event::ExternalEntity { context: None, source })?;
        Ok(self.parser.control.dtd().was_entity_read)
    }

    fn report_not_standalone(&mut self) -> Outcome {
        let is_standalone = self.parser.control.dtd().is_standalone;
        if is_standalone { Ok(()) } else { self.report(Event::NotStandalone).map(drop) }
    }
}
