//! Writes a tree of plain elements and strings as XML. ElementTree has the rest, and words the errors.

use foldhash::HashMap;
use rustpython_vm::builtins::PyDictRef;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

use super::{plain_element, plain_text};
use crate::elementtree::_elementtree::PyElement;

/// The text goes to the stream in pieces of about this size.
const PIECE: usize = 64 << 10;
/// A deeper tree probably holds itself.
const MAX_DEPTH: usize = 100_000;

#[derive(FromArgs)]
pub(crate) struct WriteArguments {
    write: PyObjectRef,
    root: PyObjectRef,
    default_namespace: Option<PyObjectRef>,
    short_empty_elements: PyObjectRef,
    /// From URIs to the prefixes that are registered for them.
    known_prefixes: PyDictRef,
    /// The tags of comments and of processing instructions.
    comment: PyObjectRef,
    instruction: PyObjectRef,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Edge {
    Start,
    End,
}

/// Visits the start and the end of each element, until `visit` or a part of the tree proves unusual. Says whether none did.
fn walk(
    root: &PyObject,
    vm: &VirtualMachine,
    mut visit: impl FnMut(&Py<PyElement>, Edge) -> PyResult<Option<()>>,
) -> PyResult<bool> {
    let mut open: Vec<(PyRef<PyElement>, usize)> = Vec::new();
    let mut next = Some(root.to_owned());
    for turn in 1usize.. {
        let visited = match next.as_deref().map(|next| plain_element(next, vm)) {
            Some(Some(element)) if open.len() < MAX_DEPTH => {
                open.push((element.to_owned(), 0));
                visit(element, Edge::Start)?
            }
            Some(_) => None,
            None => open.pop().map(|(element, _)| visit(&element, Edge::End)).transpose()?.flatten(),
        };
        let (Some(()), Some((parent, index))) = (visited, open.last_mut()) else { return Ok(visited.is_some()) };
        next = parent.child(*index);
        *index += 1;
        if turn.is_multiple_of(4096) {
            vm.check_signals()?;
        }
    }
    Ok(false)
}

fn push_escaped(out: &mut String, text: &str, is_attribute: bool) {
    let mut done = 0;
    for (place, byte) in text.bytes().enumerate() {
        let entity = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' if is_attribute => "&quot;",
            b'\r' if is_attribute => "&#13;",
            b'\n' if is_attribute => "&#10;",
            b'\t' if is_attribute => "&#09;",
            _ => continue,
        };
        out.extend([&text[done..place], entity]);
        done = place + 1;
    }
    out.push_str(&text[done..]);
}

struct Writer<'a> {
    arguments: &'a WriteArguments,
    has_default_namespace: bool,
    is_short: bool,
    /// The prefix of each namespace that the root must declare.
    prefixes: HashMap<String, String>,
    /// The written form of each name that has a namespace.
    names: HashMap<String, String>,
    /// The declarations, until the root's tag has them.
    declarations: String,
    out: String,
    vm: &'a VirtualMachine,
}

impl Writer<'_> {
    /// `None` counts as empty.
    fn text<'t>(&self, text: &'t PyObject) -> Option<&'t str> {
        if self.vm.is_none(text) { Some("") } else { plain_text(text, self.vm) }
    }

    fn brackets(&self, tag: &PyObject) -> Option<[&'static str; 2]> {
        let comment = tag.is(&self.arguments.comment).then_some(["<!--", "-->"]);
        comment.or(tag.is(&self.arguments.instruction).then_some(["<?", "?>"]))
    }

    fn learn_name(&mut self, name: &PyObject) -> Option<()> {
        let name = plain_text(name, self.vm)?;
        let Some(qualified) = name.strip_prefix('{') else { return (!self.has_default_namespace).then_some(()) };
        if self.names.contains_key(name) {
            return Some(());
        }
        let (uri, local) = qualified.rsplit_once('}')?;
        let prefix = match (self.prefixes.get(uri), self.arguments.known_prefixes.inner_getitem_opt(uri, self.vm).ok()?)
        {
            (Some(prefix), _) => prefix.clone(),
            (None, Some(known)) => plain_text(&known, self.vm)?.to_owned(),
            (None, None) => format!("ns{}", self.prefixes.len()),
        };
        self.names
            .insert(name.to_owned(), if prefix.is_empty() { local.to_owned() } else { format!("{prefix}:{local}") });
        if prefix != "xml" {
            self.prefixes.insert(uri.to_owned(), prefix);
        }
        Some(())
    }

    /// Gives its namespaces their prefixes, and sees that all of it is plain.
    fn survey(&mut self, element: &Py<PyElement>, text: &PyObject, tail: &PyObject) -> Option<()> {
        let (tag, attributes) = (element.tag_obj(), element.attrib_opt().filter(|attributes| !attributes.is_empty()));
        self.text(text).and(self.text(tail))?;
        if self.brackets(&tag).is_some() {
            return (attributes.is_none() && element.child(0).is_none() && !self.vm.is_none(text)).then_some(());
        }
        self.learn_name(&tag)?;
        let mut attributes = attributes.iter().flat_map(|attributes| &**attributes);
        attributes.try_for_each(|(name, value)| plain_text(&value, self.vm).and_then(|_| self.learn_name(&name)))
    }

    /// Two namespaces with one prefix are left to ElementTree, which has them in the order of their first use.
    fn declare_namespaces(&mut self) -> Option<()> {
        let mut sorted: Vec<_> = self.prefixes.iter().map(|(uri, prefix)| (prefix, uri)).collect();
        sorted.sort_unstable();
        for (prefix, uri) in &sorted {
            self.declarations.extend([" xmlns", if prefix.is_empty() { "" } else { ":" }, prefix, "=\""]);
            push_escaped(&mut self.declarations, uri, true);
            self.declarations.push('"');
        }
        sorted.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(())
    }

    fn push_name(&mut self, name: &PyObject) -> Option<()> {
        let name = plain_text(name, self.vm)?;
        self.out.push_str(if name.starts_with('{') { self.names.get(name)? } else { name });
        Some(())
    }

    fn has_end_tag(&self, element: &Py<PyElement>, text: &str) -> bool {
        !self.is_short || !text.is_empty() || element.child(0).is_some()
    }

    fn start(&mut self, element: &Py<PyElement>, text: &PyObject) -> Option<()> {
        let (tag, text) = (element.tag_obj(), self.text(text)?);
        if let Some([before, after]) = self.brackets(&tag) {
            self.out.extend([before, text, after]);
            return Some(());
        }
        self.out.push('<');
        self.push_name(&tag)?;
        self.out.push_str(&std::mem::take(&mut self.declarations));
        for (name, value) in element.attrib_opt().iter().flat_map(|attributes| &**attributes) {
            self.out.push(' ');
            self.push_name(&name)?;
            self.out.push_str("=\"");
            push_escaped(&mut self.out, plain_text(&value, self.vm)?, true);
            self.out.push('"');
        }
        self.out.push_str(if self.has_end_tag(element, text) { ">" } else { " />" });
        push_escaped(&mut self.out, text, false);
        Some(())
    }

    fn end(&mut self, element: &Py<PyElement>, text: &PyObject, tail: &PyObject) -> Option<()> {
        let (tag, tail) = (element.tag_obj(), self.text(tail)?);
        if self.brackets(&tag).is_none() && self.has_end_tag(element, self.text(text)?) {
            self.out.push_str("</");
            self.push_name(&tag)?;
            self.out.push('>');
        }
        push_escaped(&mut self.out, tail, false);
        Some(())
    }

    fn flush(&mut self) -> PyResult<()> {
        self.arguments.write.call((std::mem::take(&mut self.out),), self.vm).map(drop)
    }
}

/// Says whether it did. If not, it has written nothing.
pub(crate) fn write_tree(arguments: &WriteArguments, vm: &VirtualMachine) -> PyResult<bool> {
    let Some(default) = arguments.default_namespace.as_deref().map_or(Some(""), |uri| plain_text(uri, vm)) else {
        return Ok(false);
    };
    let mut writer = Writer {
        arguments,
        has_default_namespace: !default.is_empty(),
        is_short: arguments.short_empty_elements.try_to_bool(vm)?,
        prefixes: (!default.is_empty()).then(|| (default.to_owned(), String::new())).into_iter().collect(),
        names: HashMap::default(),
        declarations: String::new(),
        out: String::new(),
        vm,
    };
    let is_plain = walk(&arguments.root, vm, |element, edge| match edge {
        Edge::Start => Ok(writer.survey(element, &*element.joined_get(false, vm)?, &*element.joined_get(true, vm)?)),
        Edge::End => Ok(Some(())),
    })?;
    if !is_plain || writer.declare_namespaces().is_none() {
        return Ok(false);
    }
    let is_written = walk(&arguments.root, vm, |element, edge| {
        if writer.out.len() >= PIECE {
            writer.flush()?;
        }
        let text = element.joined_get(false, vm)?;
        Ok(match edge {
            Edge::Start => writer.start(element, &text),
            Edge::End => writer.end(element, &text, &*element.joined_get(true, vm)?),
        })
    })?;
    if !is_written {
        return Err(vm.new_runtime_error("the tree changed while it was being written"));
    }
    writer.flush().map(|()| true)
}
