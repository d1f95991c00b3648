//! The attributes of a parser that hold its handlers.

use heimdall_xml::Kind;

/// Each attribute, at the number of the kind of event that it takes. The last two both take [`Kind::Other`].
pub(super) const ATTRIBUTES: [&str; 22] = [
    "XmlDeclHandler",
    "StartElementHandler",
    "EndElementHandler",
    "CharacterDataHandler",
    "CommentHandler",
    "ProcessingInstructionHandler",
    "StartCdataSectionHandler",
    "EndCdataSectionHandler",
    "StartNamespaceDeclHandler",
    "EndNamespaceDeclHandler",
    "StartDoctypeDeclHandler",
    "EndDoctypeDeclHandler",
    "ElementDeclHandler",
    "AttlistDeclHandler",
    "EntityDeclHandler",
    "UnparsedEntityDeclHandler",
    "NotationDeclHandler",
    "ExternalEntityRefHandler",
    "SkippedEntityHandler",
    "NotStandaloneHandler",
    "DefaultHandler",
    "DefaultHandlerExpand",
];

/// Setting this one turns the expansion of internal entities off, and setting the next turns it on.
pub(super) const DEFAULT: usize = Kind::Other as usize;
pub(super) const DEFAULT_EXPAND: usize = DEFAULT + 1;
const _: () = assert!(DEFAULT_EXPAND + 1 == ATTRIBUTES.len());
