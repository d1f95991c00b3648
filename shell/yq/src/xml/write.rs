//! Writes a tree as XML, laid out as yq does.

use heimdall_command::{Failure, Outcome};

use super::Xml;
use crate::node::{Kind, Node};

struct Writer<'a> {
    xml: &'a Xml,
    indent: usize,
    out: String,
    depth: usize,
    /// The last tag was an opening one, so the closing one stays on its line.
    is_fresh: bool,
    has_tags: bool,
}

impl Xml {
    /// The tree must have no aliases.
    pub fn write(&self, node: &Node, indent: usize) -> Outcome<String> {
        let mut writer = Writer { xml: self, indent, out: String::new(), depth: 0, is_fresh: false, has_tags: false };
        match node.kind() {
            Kind::Map => writer.document(node)?,
            Kind::Scalar => writer.text(&node.text(), false),
            _ => return Err(Failure::new(format!("cannot encode {} to XML - only maps can be encoded", node.tag()))),
        }
        Ok(writer.out)
    }
}

/// A name must not become markup.
fn checked(name: &str) -> Outcome<&str> {
    if name.is_empty()
        || name.starts_with(['!', '?'])
        || name.contains(|c: char| c.is_whitespace() || "<>&\"'/=".contains(c))
    {
        return Err(Failure::new(format!("cannot use '{name}' as a name in XML: rename the key")));
    }
    Ok(name)
}

fn comments_before(node: &Node) -> String {
    let comments = &node.get().comments;
    [comments.head.as_str(), &comments.line].join("\n").trim_matches('\n').into()
}

/// A node itself, or the items of a sequence.
fn occurrences(node: &Node) -> Vec<Node> {
    if node.kind() == Kind::Sequence { node.children() } else { vec![node.clone()] }
}

impl Writer<'_> {
    fn document(&mut self, root: &Node) -> Outcome<()> {
        let declaration = [&self.xml.instruction_prefix, "xml"].concat();
        if let Some(value) = root.field(&declaration) {
            self.markup(&declaration, &value, "\n")?;
        }
        let header = root.get().header.lines().filter(|line| line.starts_with('#')).collect::<Vec<_>>().join("\n");
        self.comment(&header, "\n")?;
        self.comment(&comments_before(root), "")?;
        for [key, value] in root.entries() {
            self.comment(&comments_before(&key), "\n")?;
            if key.text() != declaration && !self.markup(&key.text(), &value, "\n")? {
                self.element(&key.text(), &value)?;
            }
            self.comment(&key.get().comments.foot, "")?;
        }
        self.comment(&root.get().comments.foot, "")?;
        self.out.push('\n');
        Ok(())
    }

    /// Writes a processing instruction or a directive, if the key names one.
    fn markup(&mut self, key: &str, value: &Node, ending: &str) -> Outcome<bool> {
        let target = key.strip_prefix(&self.xml.instruction_prefix);
        if target.is_none() && key != self.xml.directive_name {
            return Ok(false);
        }
        for value in occurrences(value) {
            let text = scalar(&value, "markup")?;
            let is_balanced = text.chars().try_fold(0usize, |depth, c| match c {
                '<' => Some(depth + 1),
                '>' => depth.checked_sub(1),
                _ => Some(depth),
            });
            match target {
                Some(target) if !text.contains("?>") => {
                    self.out.extend([
                        "<?",
                        checked(target)?,
                        if text.is_empty() { "" } else { " " },
                        &text,
                        "?>",
                        ending,
                    ]);
                }
                None if is_balanced == Some(0) => self.out.extend(["<!", &text, ">", ending]),
                _ => return Err(Failure::new(format!("the value of '{key}' would end its markup early"))),
            }
        }
        Ok(true)
    }

    fn attribute_name<'k>(&self, key: &'k str) -> Option<&'k str> {
        let is_other = key == self.xml.content_name
            || key == self.xml.directive_name
            || key.starts_with(&self.xml.instruction_prefix);
        key.strip_prefix(&self.xml.attribute_prefix).filter(|_| !is_other)
    }

    fn element(&mut self, name: &str, node: &Node) -> Outcome<()> {
        let comments = node.get().comments.clone();
        if node.kind() == Kind::Sequence {
            self.comment(&comments_before(node), "")?;
            node.children().iter().try_for_each(|item| self.element(name, item))?;
            return self.comment(&comments.foot, "");
        }
        self.new_line();
        self.out.extend(["<", checked(name)?]);
        for [key, value] in node.entries() {
            if let Some(name) = self.attribute_name(&key.text()) {
                self.out.extend([" ", checked(name)?, "=\""]);
                self.text(&scalar(&value, "attribute")?, true);
                self.out.push('"');
            }
        }
        self.out.push('>');
        (self.depth, self.is_fresh) = (self.depth + 1, true);
        self.comment(&comments.head, "")?;
        if node.kind() == Kind::Map {
            node.entries().iter().try_for_each(|[key, value]| self.entry(key, value))?;
        } else {
            self.text(&node.text(), false);
            self.comment(&comments.line, "")?;
        }
        self.depth -= 1;
        if !std::mem::take(&mut self.is_fresh) {
            self.new_line();
        }
        self.out.extend(["</", name, ">"]);
        self.comment(&comments.foot, "")
    }

    fn entry(&mut self, key: &Node, value: &Node) -> Outcome<()> {
        let name = key.text();
        self.comment(&comments_before(key), "")?;
        if name == self.xml.content_name {
            self.comment(&comments_before(value), "")?;
            let texts = occurrences(value).iter().map(|text| scalar(text, "content")).collect::<Outcome<Vec<_>>>()?;
            self.text(&texts.join(" "), false);
            self.comment(&value.get().comments.foot, "")?;
        } else if self.attribute_name(&name).is_none() && !self.markup(&name, value, "")? {
            self.element(&name, value)?;
        }
        self.comment(&key.get().comments.foot, "")
    }

    fn new_line(&mut self) {
        if std::mem::replace(&mut self.has_tags, true) && self.indent > 0 {
            self.out.push('\n');
            self.out.extend(std::iter::repeat_n(' ', self.depth * self.indent));
        }
    }

    fn text(&mut self, text: &str, is_attribute: bool) {
        for c in text.chars() {
            match c {
                '<' => self.out.push_str("&lt;"),
                '>' => self.out.push_str("&gt;"),
                '&' => self.out.push_str("&amp;"),
                '"' => self.out.push_str("&#34;"),
                '\'' => self.out.push_str("&#39;"),
                '\n' if !is_attribute => self.out.push(c),
                '\t' | '\n' | '\r' => self.out.push_str(&format!("&#x{:X};", u32::from(c))),
                // XML cannot spell these at all.
                ..' ' | '\u{fffe}' | '\u{ffff}' => self.out.push(char::REPLACEMENT_CHARACTER),
                _ => self.out.push(c),
            }
        }
    }

    /// `lines` have their `#`.
    fn comment(&mut self, lines: &str, ending: &str) -> Outcome<()> {
        let lines: Vec<_> = lines.lines().map(|line| line.trim_start().strip_prefix('#').unwrap_or(line)).collect();
        let mut text = match lines[..] {
            [] => return Ok(()),
            [line] => line.to_owned(),
            _ => lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n"),
        };
        if text.contains("-->") {
            return Err(Failure::new("a comment that holds '-->' cannot be written as XML"));
        } else if lines.len() > 1 && !text.starts_with([' ', '\n']) {
            text.insert(0, ' ');
        }
        self.out.extend(["<!--", &text, if text.ends_with([' ', '\n']) { "" } else { " " }, "-->", ending]);
        Ok(())
    }
}

fn scalar(node: &Node, role: &str) -> Outcome<String> {
    match node.kind() {
        Kind::Scalar => Ok(node.text()),
        _ => Err(Failure::new(format!("cannot use {} as {role}, only scalars are supported", node.tag()))),
    }
}
