//! XML as a tree: an element is a key, elements of one name are a sequence, and attributes are keys with a prefix.

mod read;
mod write;

/// How keys tell the parts of a document apart, and what is read.
pub(super) struct Xml {
    pub attribute_prefix: String,
    /// The key of the text of an element that also has attributes or children.
    pub content_name: String,
    pub directive_name: String,
    pub instruction_prefix: String,
    pub keeps_namespaces: bool,
    pub skips_directives: bool,
    pub skips_instructions: bool,
    /// Unknown entities and attributes without quotes are errors.
    pub is_strict: bool,
}
