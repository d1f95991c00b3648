//! `<!ATTLIST`.

use super::{Piece, State, Taken};
use crate::run::{Outcome, Run};
use crate::scan::{Token, WordKind};
use crate::values::Place;
use crate::{Event, Kind, Quantifier};

const TYPES: [&str; 8] = ["CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS"];
const NOTATION: &str = "NOTATION";

#[derive(Clone, Copy, Default)]
enum Expected {
    #[default]
    Element,
    Name,
    Type,
    Notations,
    Choice,
    AfterChoice,
    Default,
    FixedValue,
}

#[derive(Default)]
pub(super) struct AttributeDeclaration {
    expected: Expected,
    element: String,
    name: String,
    /// The type as it is written, without spaces.
    kind: String,
}

impl Run<'_> {
    pub(super) fn in_attribute_declaration(&mut self, mut attribute: Box<AttributeDeclaration>, piece: Piece) -> Taken {
        let expected = attribute.expected;
        attribute.expected = match (expected, piece.token) {
            (Expected::Element, _) if let Some(name) = piece.qualified_name() => {
                attribute.element = name.to_owned();
                Expected::Name
            }
            (Expected::Name, Token::Sign(b'>')) => {
                return Ok((State::Subset, self.will_report(Kind::AttributeDeclaration)));
            }
            (Expected::Name, _) if let Some(name) = piece.qualified_name() => {
                (attribute.name, attribute.kind) = (name.to_owned(), String::new());
                Expected::Type
            }
            (Expected::Type, Token::Word(kind, _)) if TYPES.contains(&kind) => Expected::Default,
            (Expected::Type, Token::Word(NOTATION, _)) => Expected::Notations,
            (Expected::Type | Expected::Notations, Token::Sign(b'(')) | (Expected::AfterChoice, Token::Sign(b'|')) => {
                Expected::Choice
            }
            (Expected::Choice, Token::Word(_, word))
                if word == WordKind::Name || !attribute.kind.starts_with(NOTATION) =>
            {
                Expected::AfterChoice
            }
            (Expected::AfterChoice, Token::GroupEnd(Quantifier::Once)) => Expected::Default,
            (Expected::Default, Token::Hash("FIXED")) => Expected::FixedValue,
            (Expected::Default, Token::Hash("IMPLIED" | "REQUIRED"))
            | (Expected::Default | Expected::FixedValue, Token::Literal(_)) => {
                self.declare_attribute(&attribute, piece)?;
                Expected::Name
            }
            _ => return piece.unexpected(),
        };
        if matches!(expected, Expected::Type | Expected::Notations | Expected::Choice | Expected::AfterChoice) {
            attribute.kind += &piece.text[piece.at..];
        }
        self.go_to(State::Attributes(attribute))
    }

    fn declare_attribute(&mut self, attribute: &AttributeDeclaration, piece: Piece) -> Outcome {
        if self.parser.control.dtd().ignores_declarations {
            return Ok(());
        }
        let AttributeDeclaration { expected, element, name, kind } = attribute;
        let (is_tokenized, mut value) = (kind != "CDATA", String::new());
        let has_default = matches!(piece.token, Token::Literal(_));
        if has_default {
            self.attribute_value(piece.text, piece.quoted(), is_tokenized, Place::Declaration, &mut value)?;
        }
        self.hold(3 * size_of::<String>() + 2 * name.len() + value.len(), 0)?;
        let default = has_default.then_some(value.as_str());
        self.parser.control.dtd().declare_attribute(element, name, is_tokenized, default);
        let is_required = matches!(expected, Expected::FixedValue) || piece.token == Token::Hash("REQUIRED");
        self.report(Event::AttributeDeclaration { element, name, kind, default, is_required }).map(drop)
    }
}
