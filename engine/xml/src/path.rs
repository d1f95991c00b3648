//! The everyday part of ElementTree's paths: names, `*`, `//`, and tests of an attribute.

use std::borrow::Cow;

/// A longer path is left to ElementTree, so that whoever follows one may recurse.
const MAX_STEPS: usize = 64;

/// A name, as `local` or `{uri}local`.
pub type FullName<'a> = Cow<'a, str>;

/// One step of a path. Where it has no name, any element will do.
#[derive(Debug, Eq, PartialEq)]
pub enum Step<'a> {
    /// `name`
    Child(Option<FullName<'a>>),
    /// `//name`
    Descendant(Option<FullName<'a>>),
    /// `[@name]` or `[@name='value']`
    Attribute {
        /// The element must have this attribute.
        name: FullName<'a>,
        /// It must have this value, if one is given.
        value: Option<&'a str>,
    },
}

struct Reader<'a, 'p> {
    rest: &'a str,
    prefixes: &'p [(&'p str, &'p str)],
}

impl<'a> Reader<'a, '_> {
    fn skip(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn uri(&self, prefix: &str) -> Option<&str> {
        self.prefixes.iter().find(|(known, _)| *known == prefix).map(|(_, uri)| *uri)
    }

    /// The default namespace is for elements, and not for attributes.
    fn name(&mut self, takes_default: bool) -> Option<FullName<'a>> {
        let text = self.rest;
        let start = if text.starts_with('{') { text.find('}')? + 1 } else { 0 };
        let length = text[start..].find(|it: char| !it.is_alphanumeric() && !"_-.:".contains(it));
        let name;
        (name, self.rest) = text.split_at(length.map_or(text.len(), |length| start + length));
        let local =
            Some(&name[start..]).filter(|local| local.starts_with(|it: char| it.is_alphanumeric() || it == '_'))?;
        let full = match local.split_once(':') {
            _ if start != 0 => name.into(),
            Some((prefix, local)) => format!("{{{}}}{local}", self.uri(prefix)?).into(),
            None => match self.uri("").filter(|uri| takes_default && !uri.is_empty()) {
                Some(uri) => format!("{{{uri}}}{local}").into(),
                None => Cow::Borrowed(local),
            },
        };
        // These two stand for any namespace and for none.
        (!full.starts_with("{*}") && !full.starts_with("{}")).then_some(full)
    }

    fn element(&mut self) -> Option<Option<FullName<'a>>> {
        if self.skip("*") { Some(None) } else { self.name(true).map(Some) }
    }

    fn attribute(&mut self) -> Option<Step<'a>> {
        let (name, mut value) = (self.name(false)?, None);
        if self.skip("=") {
            let quote = ["'", "\""].into_iter().find(|quote| self.skip(quote))?;
            let (quoted, rest) = self.rest.split_once(quote)?;
            (value, self.rest) = (Some(quoted), rest);
        }
        self.skip("]").then_some(Step::Attribute { name, value })
    }
}

/// `prefixes` pairs each with its URI. There is no answer for a path that is wrong, or that uses more of the language.
pub fn parse<'a>(path: &'a str, prefixes: &[(&str, &str)]) -> Option<Vec<Step<'a>>> {
    let (mut reader, mut steps) = (Reader { rest: path, prefixes }, Vec::new());
    if !reader.skip(".") {
        steps.push(Step::Child(reader.element()?));
    }
    while !reader.rest.is_empty() {
        steps.push(if steps.len() == MAX_STEPS {
            return None;
        } else if reader.skip("//") {
            Step::Descendant(reader.element()?)
        } else if reader.skip("/") {
            Step::Child(reader.element()?)
        } else {
            reader.skip("[@").then(|| reader.attribute())??
        });
    }
    Some(steps)
}
