//! Reads XML. Only characters and the five predefined entities are expanded, so a text never grows.

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use heimdall_base::CancelToken;
use heimdall_command::{Failure, Outcome};
use indexmap::IndexMap;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;

use super::Xml;
use crate::node::{Node, check_depth};

#[derive(Default)]
struct Element {
    name: String,
    /// By name, with the comment that follows the last of them.
    children: IndexMap<String, (Vec<Element>, String)>,
    texts: Vec<String>,
    latest: Latest,
    head_comment: String,
    line_comment: String,
    foot_comment: String,
}

/// What has come last in an element, which decides what a comment belongs to.
#[derive(Default)]
enum Latest {
    #[default]
    Nothing,
    Text,
    Child,
}

impl Xml {
    pub fn read(&self, bytes: &[u8], cancel: &CancelToken) -> Outcome<Node> {
        let text = decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
        let mut reader = Reader::from_str(&text);
        let config = reader.config_mut();
        (config.allow_dangling_amp, config.expand_empty_elements) = (!self.is_strict, true);
        let root = self.parse(&mut reader, cancel).map_err(|failure| match failure {
            Failure::Message(message) => {
                let offset = (reader.buffer_position() as usize).min(text.len());
                let line = text.as_bytes()[..offset].trim_ascii_end().find_iter("\n").count() + 1;
                Failure::new(format!("XML syntax error on line {line}: {message}"))
            }
            other => other,
        })?;
        if let Some(text) = root.texts.first().filter(|_| root.children.is_empty()) {
            return Err(Failure::new(format!("invalid XML: Encountered chardata [{text}] outside of XML node")));
        }
        Ok(self.convert(root))
    }

    fn parse(&self, reader: &mut Reader<&[u8]>, cancel: &CancelToken) -> Outcome<Element> {
        let (mut current, mut outer, mut text) = (Element::default(), Vec::new(), String::new());
        loop {
            cancel.check()?;
            let event = reader.read_event().map_err(Failure::new)?;
            if !matches!(event, Event::Text(_) | Event::GeneralRef(_)) {
                current.add_text(&std::mem::take(&mut text));
            }
            match event {
                Event::Text(more) => text.push_str(&more),
                Event::GeneralRef(name) => text.push_str(&self.unescape(&format!("&{};", &*name))?),
                Event::CData(data) => current.add_text(&data),
                Event::Comment(comment) => current.add_comment(&comment),
                Event::Start(start) | Event::Empty(start) => {
                    check_depth(outer.len() + 1)?;
                    current.latest = Latest::Child;
                    outer.push(std::mem::replace(&mut current, self.open(&start)?));
                }
                Event::End(_) => {
                    let child = std::mem::replace(&mut current, outer.pop().unwrap_or_default());
                    current.add(child);
                }
                Event::Decl(_) | Event::PI(_) if self.skips_instructions => {}
                Event::Decl(_) | Event::PI(_) => {
                    let (target, rest) = event.split_once(char::is_whitespace).unwrap_or((&event, ""));
                    current.add(Element::leaf([&self.instruction_prefix, target].concat(), rest.trim_start().into()));
                }
                Event::DocType(_) if self.skips_directives => {}
                Event::DocType(rest) => {
                    current.add(Element::leaf(self.directive_name.clone(), format!("DOCTYPE {}", &*rest)));
                }
                Event::Eof if outer.is_empty() => return Ok(current),
                Event::Eof => return Err(Failure::new(format!("element <{}> is not closed", current.name))),
            }
        }
    }

    fn name<'a>(&self, name: QName<'a>) -> &'a str {
        if self.keeps_namespaces { name.into_inner() } else { name.local_name().into_inner() }
    }

    fn open(&self, start: &BytesStart) -> Outcome<Element> {
        let mut element = Element { name: self.name(start.name()).into(), ..Element::default() };
        let mut attributes = if self.is_strict { start.attributes() } else { start.html_attributes() };
        for attribute in attributes.with_checks(false) {
            let attribute = attribute.map_err(Failure::new)?;
            let name = [&self.attribute_prefix, self.name(attribute.key)].concat();
            element.add(Element::leaf(name, self.unescape(&attribute.value)?));
        }
        Ok(element)
    }

    /// A reference that is not known stays as it is.
    fn unescape(&self, text: &str) -> Outcome<String> {
        if self.is_strict {
            return unescape(text).map(Cow::into_owned).map_err(Failure::new);
        }
        let mut parts = text.split('&');
        let mut out = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_at(part.find(';').map_or(0, |end| end + 1));
            let reference = format!("&{name}");
            out.extend([&unescape(&reference).unwrap_or(Cow::Borrowed(&reference)), rest]);
        }
        Ok(out)
    }

    fn convert(&self, element: Element) -> Node {
        let content = match &element.texts[..] {
            [] => Node::plain(""),
            [text] => Node::string(text),
            texts => Node::sequence(texts.iter().map(Node::string).collect()),
        };
        let (head, line) = (as_yaml(&element.head_comment), as_yaml(&element.line_comment).replace("\n#", ""));
        if element.children.is_empty() {
            let comments = &mut content.edit().comments;
            (comments.head, comments.line, comments.foot) = (head, line, as_yaml(&element.foot_comment));
            return content.clone();
        }
        let mut entries = Vec::new();
        if !element.texts.is_empty() {
            let key = Node::string(&self.content_name);
            key.edit().comments.line = line;
            entries.push([key, content]);
        }
        for (name, (children, foot)) in element.children {
            let mut values: Vec<_> = children.into_iter().map(|child| self.convert(child)).collect();
            let (key, value) =
                (Node::string(name), if values.len() == 1 { values.remove(0) } else { Node::sequence(values) });
            // YAML has no place for a comment between a key and its scalar.
            let inner = std::mem::take(&mut value.edit().comments.head);
            if value.is_null() {
                value.edit().comments.line = inner.replace("\n#", "");
            } else {
                key.edit().comments.head = inner;
            }
            key.edit().comments.foot = as_yaml(&foot);
            entries.push([key, value]);
        }
        let own = entries[0][0].get().comments.head.clone();
        entries[0][0].edit().comments.head = [head, own].join("\n").trim_matches('\n').into();
        Node::map(entries)
    }
}

impl Element {
    fn leaf(name: String, text: String) -> Self {
        Self { name, texts: vec![text], ..Self::default() }
    }

    fn add(&mut self, mut child: Self) {
        self.children.entry(std::mem::take(&mut child.name)).or_default().0.push(child);
    }

    fn add_text(&mut self, text: &str) {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
        if !text.is_empty() {
            self.texts.push(text.into());
            self.latest = Latest::Text;
        }
    }

    fn add_comment(&mut self, comment: &str) {
        let place = match (&self.latest, self.children.last_mut()) {
            (Latest::Child, Some((_, (siblings, foot)))) => match siblings.last_mut() {
                Some(last) if last.children.is_empty() => &mut last.foot_comment,
                _ => foot,
            },
            (Latest::Text, _) => &mut self.line_comment,
            _ => &mut self.head_comment,
        };
        place.extend([if place.is_empty() { "" } else { " " }, comment]);
    }
}

/// Puts a `#` before each line.
fn as_yaml(comment: &str) -> String {
    let lines = comment.trim_end_matches(' ').split('\n').filter(|_| !comment.is_empty());
    let marked =
        |line: &str| [if line.starts_with(|c: char| c.is_ascii_alphabetic()) { "# " } else { "#" }, line].concat();
    lines.map(marked).collect::<Vec<_>>().join("\n")
}

/// By the byte order mark, or else by the encoding that the declaration names.
fn decode(bytes: &[u8]) -> Outcome<Cow<'_, str>> {
    let declaration = bytes.strip_prefix(b"<?xml").and_then(|rest| rest.split_str("?>").next());
    let label =
        declaration.and_then(|text| text.split_once_str("encoding")?.1.split(|byte| b"\"'".contains(byte)).nth(1));
    let declared = label.map_or(Ok(UTF_8), |label| {
        Encoding::for_label(label).ok_or_else(|| Failure::new(format!("unknown encoding '{}'", label.as_bstr())))
    })?;
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    match declared.output_encoding().decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => Err(Failure::new(format!("invalid {}", encoding.name()))),
    }
}
