//! The prefixes that are in scope.

use foldhash::HashMap;

use crate::{ErrorKind, Name};

const XML: &str = "http://www.w3.org/XML/1998/namespace";
const XMLNS: &str = "http://www.w3.org/2000/xmlns/";
/// Between the parts of an external entity's context. No name or URI can hold it.
const CONTEXT_SEPARATOR: char = '\u{c}';

/// Asks a parser to resolve prefixes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Namespaces {
    /// What the caller will put between a URI and a name. Unless URIs commonly hold it, one that does is refused.
    pub separator: Option<char>,
}

#[derive(Debug)]
pub(crate) struct Binding {
    /// Empty for the default namespace.
    pub prefix: String,
    /// Empty where the default namespace is undeclared.
    uri: String,
    /// The binding of the same prefix that it hides.
    hidden: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Scopes {
    bindings: Vec<Binding>,
    prefixed: HashMap<String, usize>,
    default: Option<usize>,
    bytes: usize,
}

impl Scopes {
    /// The scopes in which the entity with this context was referred to.
    pub fn from_context(context: &str) -> Self {
        let mut scopes = Self::default();
        scopes.push("xml", XML);
        for (prefix, uri) in context.split(CONTEXT_SEPARATOR).filter_map(|part| part.split_once('=')) {
            scopes.push(prefix, uri);
        }
        scopes
    }

    /// The bindings in scope and the names of the open entities, in the form that expat has for them.
    pub fn context<'a>(&self, entities: impl Iterator<Item = &'a str>) -> String {
        let mut visible: Vec<usize> = self.prefixed.values().copied().collect();
        visible.sort_unstable();
        let bindings = self.default.into_iter().chain(visible).map(|index| &self.bindings[index]);
        let bindings = bindings.filter(|it| !it.uri.is_empty()).map(|it| format!("{}={}", it.prefix, it.uri));
        bindings.chain(entities.map(str::to_owned)).collect::<Vec<_>>().join(CONTEXT_SEPARATOR.encode_utf8(&mut [0]))
    }

    pub fn len(&self) -> usize {
        self.bindings.len()
    }

    /// The memory that the bindings take, which a DTD's defaults can make far larger than the document.
    pub fn bytes(&self) -> usize {
        self.bytes + self.bindings.len() * size_of::<Binding>()
    }

    pub fn declare(&mut self, prefix: &str, uri: &str, namespaces: Namespaces) -> Result<(), ErrorKind> {
        let is_usual_in_uri = |it: char| it.is_ascii_alphanumeric() || "-._~%!$&'()*+,;=:/?#[]@".contains(it);
        Err(match (prefix, uri) {
            (_, "") if !prefix.is_empty() => ErrorKind::UndeclaringPrefix,
            ("xmlns", _) => ErrorKind::ReservedPrefixXmlns,
            _ if namespaces.separator.is_some_and(|it| !is_usual_in_uri(it) && uri.contains(it)) => ErrorKind::Syntax,
            ("xml", _) if uri != XML => ErrorKind::ReservedPrefixXml,
            (_, XML | XMLNS) if prefix != "xml" => ErrorKind::ReservedNamespaceUri,
            _ => {
                self.push(prefix, uri);
                return Ok(());
            }
        })
    }

    fn push(&mut self, prefix: &str, uri: &str) {
        let hidden = self.show(prefix, Some(self.bindings.len()));
        self.bytes += prefix.len() + uri.len();
        self.bindings.push(Binding { prefix: prefix.to_owned(), uri: uri.to_owned(), hidden });
    }

    /// Ends the newest binding, unless only `kept` are left.
    pub fn pop(&mut self, kept: usize) -> Option<Binding> {
        if self.bindings.len() <= kept {
            return None;
        }
        let binding = self.bindings.pop()?;
        self.bytes -= binding.prefix.len() + binding.uri.len();
        self.show(&binding.prefix, binding.hidden);
        Some(binding)
    }

    fn show(&mut self, prefix: &str, binding: Option<usize>) -> Option<usize> {
        match binding {
            _ if prefix.is_empty() => std::mem::replace(&mut self.default, binding),
            Some(binding) => self.prefixed.insert(prefix.to_owned(), binding),
            None => self.prefixed.remove(prefix),
        }
    }

    /// The binding of a name's prefix. An attribute without one is in no namespace.
    pub fn resolve(&self, name: &str, is_element: bool) -> Result<Option<usize>, ErrorKind> {
        match split_prefix(name) {
            Some((prefix, _)) => self.prefixed.get(prefix).map(|&it| Some(it)).ok_or(ErrorKind::UnboundPrefix),
            None => Ok(self.default.filter(|&it| is_element && !self.bindings[it].uri.is_empty())),
        }
    }

    pub fn name<'a>(&'a self, written: &'a str, binding: Option<usize>) -> Name<'a> {
        let Some(Binding { prefix, uri, .. }) = binding.map(|index| &self.bindings[index]) else {
            return Name { uri: None, prefix: None, local: written };
        };
        match prefix.len() {
            0 => Name { uri: Some(uri), prefix: None, local: written },
            length => Name { uri: Some(uri), prefix: Some(prefix), local: &written[length + 1..] },
        }
    }
}

/// Names are short, so a plain loop beats a search that has to be set up.
fn split_prefix(name: &str) -> Option<(&str, &str)> {
    name.bytes().position(|byte| byte == b':').map(|colon| (&name[..colon], &name[colon + 1..]))
}
