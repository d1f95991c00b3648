//! Start tags with their attributes, and end tags.

use std::hash::Hash;

use foldhash::HashSet;

use crate::dtd::AttributeList;
use crate::event::StoredAttribute;
use crate::parser::{Role, Stage};
use crate::run::{Input, Outcome, Run};
use crate::scan::WrittenAttribute;
use crate::values::Place;
use crate::{Attributes, ErrorKind, Event, Kind};

/// Up to this many names are compared with each other. More are hashed.
const FEW: usize = 12;

struct OpenElement {
    /// Where its name starts in [`Tags::names`].
    name: usize,
    binding: Option<usize>,
    /// How many bindings there were before it.
    outer_bindings: usize,
}

/// The open elements, and buffers that each start tag uses again.
#[derive(Default)]
pub(crate) struct Tags {
    open: Vec<OpenElement>,
    names: String,
    pub written: Vec<WrittenAttribute>,
    stored: Vec<StoredAttribute>,
    stored_text: String,
}

impl Tags {
    pub fn depth(&self) -> usize {
        self.open.len()
    }
}

/// The index of the first item that is like an earlier one.
fn first_repeat<T: Eq + Hash>(mut items: impl Iterator<Item = T> + Clone, count: usize) -> Option<usize> {
    if count > FEW {
        let mut seen = HashSet::default();
        return items.position(|item| !seen.insert(item));
    }
    items.clone().enumerate().position(|(index, item)| items.clone().take(index).any(|earlier| earlier == item))
}

impl Run<'_> {
    pub(crate) fn start_tag(&mut self, name: &str, is_empty: bool, input: Input, end: usize) -> Outcome {
        let outer_bindings = self.parser.scopes.len();
        let (written, mut text) = (std::mem::take(&mut self.parser.tags.written), self.take_attribute_text());
        self.store_attributes(name, &written, input.text, &mut text)?;
        (self.parser.tags.written, self.parser.tags.stored_text) = (written, text);
        let binding = if self.parser.control.namespaces.is_some() { self.resolve_prefixes(name)? } else { None };
        let tags = &mut self.parser.tags;
        tags.open.push(OpenElement { name: tags.names.len(), binding, outer_bindings });
        tags.names.push_str(name);

        let mut is_reported = self.handler.wants(Kind::Start);
        if is_reported {
            let position = self.position();
            let (tags, scopes) = (&self.parser.tags, &self.parser.scopes);
            let attributes = Attributes { stored: &tags.stored, text: &tags.stored_text, scopes };
            self.handler.event(Event::Start { name: scopes.name(name, binding), attributes }, position)?;
        }
        if is_empty && self.handler.wants(Kind::End) {
            if is_reported {
                self.move_to(end);
            }
            is_reported = self.report_end()?;
        }
        if !is_reported {
            self.pass(&input.text[input.at..end])?;
        }
        if is_empty { self.close_element() } else { Ok(()) }
    }

    fn take_attribute_text(&mut self) -> String {
        self.parser.tags.stored.clear();
        self.parser.tags.stored_text.clear();
        std::mem::take(&mut self.parser.tags.stored_text)
    }

    fn store_attributes(
        &mut self,
        element: &str,
        written: &[WrittenAttribute],
        tag: &str,
        text: &mut String,
    ) -> Outcome {
        let declared = self.parser.control.dtd().attributes.get(element).cloned();
        let names = written.iter().map(|it| &tag[it.name.clone()]);
        let repeat = first_repeat(names.clone(), written.len());
        for (index, (attribute, name)) in written.iter().zip(names.clone()).enumerate() {
            if repeat == Some(index) {
                return Err(self.fault_at(attribute.name.start, ErrorKind::DuplicateAttribute));
            }
            let is_tokenized = declared.as_ref().is_some_and(|it| it.is_tokenized.get(name) == Some(&true));
            let start = text.len();
            if attribute.is_plain && !is_tokenized {
                text.push_str(&tag[attribute.value.clone()]);
            } else {
                self.attribute_value(tag, attribute.value.clone(), is_tokenized, Place::Tag, text)?;
            }
            self.store_attribute(name, text, start, true)?;
        }
        if let Some(AttributeList { defaults, .. }) = declared.as_deref().filter(|it| !it.defaults.is_empty()) {
            let specified: HashSet<&str> = names.collect();
            for (name, value) in defaults.iter().filter(|it| !specified.contains(it.0.as_str())) {
                let start = text.len();
                text.push_str(value);
                self.store_attribute(name, text, start, false)?;
            }
        }
        Ok(())
    }

    /// Keeps the attribute whose value is at the end of `text`, or takes it as the declaration of a namespace.
    fn store_attribute(&mut self, name: &str, text: &mut String, start: usize, is_specified: bool) -> Outcome {
        self.tick()?;
        if let Some(namespaces) = self.parser.control.namespaces
            && let Some(prefix) = if name == "xmlns" { Some("") } else { name.strip_prefix("xmlns:") }
        {
            let uri = &text[start..];
            self.parser.scopes.declare(prefix, uri, namespaces)?;
            if !is_specified || self.is_in_entity() {
                self.hold(0, self.parser.scopes.bytes())?;
            }
            return self
                .report(Event::NamespaceStart { prefix: unless_empty(prefix), uri: unless_empty(uri) })
                .map(drop);
        }
        let value = start..text.len();
        text.push_str(name);
        self.parser.tags.stored.push(StoredAttribute {
            name: value.end..text.len(),
            value,
            binding: None,
            is_specified,
        });
        Ok(())
    }

    /// Binds the attributes' prefixes, and gives the binding of the element's.
    fn resolve_prefixes(&mut self, element: &str) -> Outcome<Option<usize>> {
        let (tags, scopes) = (&mut self.parser.tags, &self.parser.scopes);
        let mut prefixed = 0;
        for attribute in &mut tags.stored {
            attribute.binding = scopes.resolve(&tags.stored_text[attribute.name.clone()], false)?;
            prefixed += usize::from(attribute.binding.is_some());
        }
        let attributes = Attributes { stored: &tags.stored, text: &tags.stored_text, scopes };
        let names = attributes.iter().filter_map(|it| Some((it.name.local, it.name.uri?)));
        if prefixed > 1 && first_repeat(names, tags.stored.len()).is_some() {
            return Err(ErrorKind::DuplicateAttribute);
        }
        scopes.resolve(element, true)
    }

    pub(crate) fn end_tag(&mut self, name: &str, markup: &str, at: usize) -> Outcome {
        let tags = &self.parser.tags;
        let outer_depth = self.parser.expansions.last().map_or(0, |it| it.depth);
        let element = tags.open[outer_depth..].last().ok_or(ErrorKind::AsyncEntity)?;
        if tags.names[element.name..] != *name {
            return Err(self.fault_at(at + "</".len(), ErrorKind::TagMismatch));
        }
        if !self.report_end()? {
            self.pass(markup)?;
        }
        self.close_element()
    }

    fn report_end(&mut self) -> Outcome<bool> {
        if !self.handler.wants(Kind::End) {
            return Ok(false);
        }
        let position = self.position();
        let (tags, scopes) = (&self.parser.tags, &self.parser.scopes);
        let Some(element) = tags.open.last() else { return Ok(false) };
        self.handler.event(Event::End(scopes.name(&tags.names[element.name..], element.binding)), position)?;
        Ok(true)
    }

    fn close_element(&mut self) -> Outcome {
        let Some(element) = self.parser.tags.open.pop() else { return Ok(()) };
        self.parser.tags.names.truncate(element.name);
        while let Some(binding) = self.parser.scopes.pop(element.outer_bindings) {
            self.report(Event::NamespaceEnd(unless_empty(&binding.prefix)))?;
        }
        if self.parser.tags.open.is_empty() && self.parser.role == Role::Document {
            self.parser.stage = Stage::Epilog;
        }
        Ok(())
    }
}

fn unless_empty(text: &str) -> Option<&str> {
    Some(text).filter(|it| !it.is_empty())
}
