//! What a parser tells its handler.

use std::ops::Range;

use crate::namespaces::Scopes;
use crate::{ByteTable, ErrorKind, Position};

/// Takes the events of a [`Parser`](crate::Parser). An error that it returns ends the parsing.
pub trait Handler {
    /// Whether it takes events of this kind now. The markup of those that it does not take comes as [`Event::Other`].
    fn wants(&self, kind: Kind) -> bool;

    /// Takes an event of a kind that it wants, which starts at `position`.
    fn event(&mut self, event: Event, position: Position) -> Result<(), ErrorKind>;

    /// The characters of an encoding other than UTF-8, UTF-16, ISO-8859-1 and US-ASCII.
    fn encoding(&mut self, _name: &str) -> Result<Box<ByteTable>, ErrorKind> {
        Err(ErrorKind::UnknownEncoding)
    }

    /// Is called every few thousand tokens, so that long work can be stopped though it makes no events.
    fn tick(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}

/// A part of a document. Line ends are `\n` in all but [`Event::Other`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields have the names that the XML specification gives them")]
pub enum Event<'a> {
    /// `<?xml … ?>`. That of an external entity may lack the version.
    XmlDeclaration { version: Option<&'a str>, encoding: Option<&'a str>, standalone: Option<bool> },
    /// A start tag, or an empty element.
    Start { name: Name<'a>, attributes: Attributes<'a> },
    /// An end tag, or an empty element.
    End(Name<'a>),
    /// Part of the text: at most a line, a line end, or what one reference stands for.
    Text(&'a str),
    /// `<!--…-->`.
    Comment(&'a str),
    /// `<?target data?>`.
    Instruction { target: &'a str, data: &'a str },
    /// `<![CDATA[`.
    CdataStart,
    /// `]]>`.
    CdataEnd,
    /// Comes before the element that declares the namespace.
    NamespaceStart { prefix: Option<&'a str>, uri: Option<&'a str> },
    /// Comes after the element that declared this prefix.
    NamespaceEnd(Option<&'a str>),
    /// `<!DOCTYPE`, up to its internal subset.
    DoctypeStart { name: &'a str, system_id: Option<&'a str>, public_id: Option<&'a str>, has_subset: bool },
    /// The end of `<!DOCTYPE`.
    DoctypeEnd,
    /// `<!ELEMENT`. In the model, each group comes after its parts.
    ElementDeclaration { name: &'a str, model: &'a [Particle] },
    /// One attribute of an `<!ATTLIST`. `is_required` with a default means `#FIXED`.
    AttributeDeclaration { element: &'a str, name: &'a str, kind: &'a str, default: Option<&'a str>, is_required: bool },
    /// The first `<!ENTITY` of this name. An internal one has a value.
    EntityDeclaration {
        name: &'a str,
        is_parameter: bool,
        value: Option<&'a str>,
        source: &'a Source,
        notation: Option<&'a str>,
    },
    /// An `<!ENTITY` with `NDATA`. A handler that does not want this gets an [`Event::EntityDeclaration`].
    UnparsedEntityDeclaration { name: &'a str, source: &'a Source, notation: &'a str },
    /// `<!NOTATION`.
    NotationDeclaration { name: &'a str, source: &'a Source },
    /// A reference to an external entity. To include it, the handler feeds it to [`Control::parser_for`] `context`.
    ///
    /// [`Control::parser_for`]: crate::Control::parser_for
    ExternalEntity { context: Option<&'a str>, source: &'a Source },
    /// A reference that is not expanded, as when its entity may be declared in a part that was not read.
    SkippedEntity { name: &'a str, is_parameter: bool },
    /// The document has an external subset or refers to a parameter entity, and does not say `standalone="yes"`.
    NotStandalone,
    /// Markup for which the handler wants no other event, as it is written.
    Other(&'a str),
}

macro_rules! kinds {
    ($($kind:ident)*) => {
        /// An [`Event`] without its content.
        #[derive(Clone, Copy, Debug, Eq, PartialEq)]
        pub enum Kind {
            $(#[doc = concat!("[`Event::", stringify!($kind), "`]")] $kind,)*
        }

        impl Event<'_> {
            /// Which of the events it is.
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$kind { .. } => Kind::$kind,)*
                }
            }
        }
    };
}

kinds! {
    XmlDeclaration Start End Text Comment Instruction CdataStart CdataEnd NamespaceStart NamespaceEnd DoctypeStart
    DoctypeEnd ElementDeclaration AttributeDeclaration EntityDeclaration UnparsedEntityDeclaration NotationDeclaration
    ExternalEntity SkippedEntity NotStandalone Other
}

/// The name of an element or an attribute.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// Its namespace, if the parser resolves those.
    pub uri: Option<&'a str>,
    /// What stood for the namespace.
    pub prefix: Option<&'a str>,
    /// The rest of it.
    pub local: &'a str,
}

/// One of an element's [`Attributes`].
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    /// Its name.
    pub name: Name<'a>,
    /// Its value, with references expanded and white space normalised.
    pub value: &'a str,
    /// Whether the tag has it, and not just the DTD.
    pub is_specified: bool,
}

/// The attributes of an element: those of the tag in order, then the defaults.
#[derive(Clone, Copy, Debug)]
pub struct Attributes<'a> {
    pub(crate) stored: &'a [StoredAttribute],
    pub(crate) text: &'a str,
    pub(crate) scopes: &'a Scopes,
}

#[derive(Debug)]
pub(crate) struct StoredAttribute {
    pub name: Range<usize>,
    pub value: Range<usize>,
    pub binding: Option<usize>,
    pub is_specified: bool,
}

impl<'a> Attributes<'a> {
    /// Each of them.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Attribute<'a>> + Clone {
        self.stored.iter().map(move |it| Attribute {
            name: self.scopes.name(&self.text[it.name.clone()], it.binding),
            value: &self.text[it.value.clone()],
            is_specified: it.is_specified,
        })
    }
}

/// Where something external is to be found.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// [`Settings::base`](crate::Settings::base) when it was declared.
    pub base: Option<String>,
    /// Its `SYSTEM` identifier.
    pub system_id: Option<String>,
    /// Its `PUBLIC` identifier.
    pub public_id: Option<String>,
}

/// A part of an element's content model.
#[derive(Debug)]
pub struct Particle {
    /// What it is.
    pub kind: ParticleKind,
    /// How often it may occur.
    pub quantifier: Quantifier,
    /// The element that a [`ParticleKind::Name`] stands for.
    pub name: Option<String>,
    /// How many parts a group has.
    pub parts: usize,
}

/// What a [`Particle`] is, by expat's numbers.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ParticleKind {
    /// `EMPTY`
    Empty = 1,
    /// `ANY`
    Any,
    /// `(#PCDATA | a)`
    Mixed,
    /// `a`
    Name,
    /// `(a | b)`
    Choice,
    /// `(a, b)`
    Sequence,
}

/// How often a [`Particle`] may occur, by expat's numbers.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Quantifier {
    /// No sign.
    Once,
    /// `?`
    Optional,
    /// `*`
    Any,
    /// `+`
    Several,
}
