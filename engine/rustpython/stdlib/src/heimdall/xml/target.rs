//! Passes a parser's events to an ElementTree target.

use heimdall_xml::{Attributes, ByteTable, ErrorKind, Event, Handler, Kind, Name, Position};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyDictRef};
use rustpython_vm::function::IntoFuncArgs;
use rustpython_vm::{Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::{Names, Raised, byte_table};
use crate::elementtree::_elementtree::{PyTreeBuilder, new_parse_error};

const IGNORED_DOCTYPE: &str =
    "The doctype() method of XMLParser is ignored.  Define doctype() method on the TreeBuilder target.";

/// A target, and those of its methods that it has.
#[derive(Clone, Traverse)]
pub(super) struct Target {
    pub object: PyObjectRef,
    /// The text for entities that the document does not declare.
    pub entities: PyDictRef,
    start_ns: Option<PyObjectRef>,
    end_ns: Option<PyObjectRef>,
    start: Option<PyObjectRef>,
    data: Option<PyObjectRef>,
    end: Option<PyObjectRef>,
    comment: Option<PyObjectRef>,
    pi: Option<PyObjectRef>,
    close: Option<PyObjectRef>,
    doctype: Option<PyObjectRef>,
}

impl Target {
    pub fn new(object: PyObjectRef, vm: &VirtualMachine) -> PyResult<Self> {
        let method = |name: &'static str| vm.get_attribute_opt(&object, name);
        Ok(Self {
            start_ns: method("start_ns")?,
            end_ns: method("end_ns")?,
            start: method("start")?,
            data: method("data")?,
            end: method("end")?,
            comment: method("comment")?,
            pi: method("pi")?,
            close: method("close")?,
            doctype: method("doctype")?,
            entities: vm.ctx.new_dict(),
            object,
        })
    }

    pub fn close(&self, vm: &VirtualMachine) -> PyResult {
        self.close.as_ref().map_or_else(|| Ok(vm.ctx.none()), |close| close.call((), vm))
    }
}

pub(super) fn parse_error(message: &str, kind: ErrorKind, at: Position, vm: &VirtualMachine) -> PyBaseExceptionRef {
    let message = format!("{message}: line {}, column {}", at.line, at.column);
    new_parse_error(&message, Some(kind.code() as i32), Some((at.line as i64, at.column as i64)), vm)
        .unwrap_or_else(|it| it)
}

/// The handler for one piece of input.
pub(super) struct Delivery<'a> {
    target: &'a Target,
    /// The target, if it is a plain `TreeBuilder`, whose methods need not be called through Python.
    builder: Option<&'a Py<PyTreeBuilder>>,
    /// The text that the builder has yet to get. It comes a line at a time, and the builder would only join that.
    text: String,
    parser: &'a PyObject,
    names: &'a mut Names,
    raised: Raised,
    vm: &'a VirtualMachine,
}

impl<'a> Delivery<'a> {
    pub fn new(target: &'a Target, parser: &'a PyObject, names: &'a mut Names, vm: &'a VirtualMachine) -> Self {
        let builder = target.object.downcast_ref_if_exact(vm);
        Self { target, builder, text: String::new(), parser, names, raised: Raised::default(), vm }
    }

    pub fn finish(mut self) -> PyResult<()> {
        self.pass_text();
        self.raised.0.map_or(Ok(()), Err)
    }

    fn pass_text(&mut self) {
        if let Some(builder) = self.builder.filter(|_| !self.text.is_empty()) {
            builder.handle_data(self.string(&self.text), self.vm);
            self.text.clear();
        }
    }

    fn string(&self, text: &str) -> PyObjectRef {
        self.vm.ctx.new_str(text).into()
    }

    fn name(&mut self, Name { uri, local, .. }: Name) -> PyResult {
        let namespace = uri.into_iter().flat_map(|uri| ["{", uri, "}"]);
        self.names.get(namespace.chain([local]), self.vm, Ok).map(Into::into)
    }

    fn dictionary(&mut self, attributes: Attributes) -> PyResult<PyDictRef> {
        let dictionary = self.vm.ctx.new_dict();
        for attribute in attributes.iter() {
            dictionary.set_item(&*self.name(attribute.name)?, self.string(attribute.value), self.vm)?;
        }
        Ok(dictionary)
    }

    fn call(&self, method: &Option<PyObjectRef>, arguments: impl IntoFuncArgs) -> PyResult<()> {
        method.as_ref().map_or(Ok(()), |method| method.call(arguments, self.vm).map(drop))
    }

    fn build(&mut self, builder: &PyTreeBuilder, event: Event, position: Position) -> PyResult<()> {
        let vm = self.vm;
        if let Event::Text(text) = event {
            self.text.push_str(text);
            return Ok(());
        }
        self.pass_text();
        match event {
            Event::Start { name, attributes } => {
                let attributes = (attributes.iter().len() > 0).then(|| self.dictionary(attributes)).transpose()?;
                builder.handle_start(self.name(name)?, attributes, vm).map(drop)
            }
            Event::End(_) => builder.handle_end(vm).map(drop),
            Event::Comment(text) => builder.handle_comment(self.string(text), vm).map(drop),
            Event::Instruction { .. } if !builder.wants_pi() => Ok(()),
            Event::Instruction { target, data } => {
                builder.handle_pi(self.string(target), self.string(data), vm).map(drop)
            }
            _ => self.tell(event, position),
        }
    }

    fn tell(&mut self, event: Event, position: Position) -> PyResult<()> {
        let (target, vm) = (self.target, self.vm);
        // A subclass of the builder has no methods for namespaces, but still queues their events.
        let builder = target.object.downcast_ref::<PyTreeBuilder>();
        match event {
            Event::Start { name, attributes } => {
                let arguments = (self.name(name)?, self.dictionary(attributes)?);
                self.call(&target.start, arguments)
            }
            Event::End(name) => self.name(name).and_then(|name| self.call(&target.end, (name,))),
            Event::Text(text) => self.call(&target.data, (text,)),
            Event::Comment(text) => self.call(&target.comment, (text,)),
            Event::Instruction { target: name, data } => self.call(&target.pi, (name, data)),
            Event::NamespaceStart { prefix, uri } => {
                let [prefix, uri] = [prefix, uri].map(|text| self.string(text.unwrap_or_default()));
                builder.map_or(Ok(()), |builder| builder.handle_start_ns(prefix.clone(), uri.clone(), vm))?;
                self.call(&target.start_ns, (prefix, uri))
            }
            Event::NamespaceEnd(prefix) => {
                builder.map_or(Ok(()), |builder| builder.handle_end_ns(vm.ctx.none(), vm))?;
                self.call(&target.end_ns, (prefix.unwrap_or_default(),))
            }
            Event::DoctypeStart { name, system_id, public_id, .. } => {
                if target.doctype.is_none() && vm.get_attribute_opt(self.parser, "doctype")?.is_some() {
                    let category = vm.ctx.exceptions.runtime_warning;
                    rustpython_vm::stdlib::_warnings::warn(category, IGNORED_DOCTYPE.to_owned(), 1, vm)?;
                }
                self.call(&target.doctype, (name, public_id, system_id))
            }
            Event::Other(markup) if let Some(name) = markup.strip_prefix('&').and_then(|it| it.strip_suffix(';')) => {
                match target.entities.inner_getitem_opt(name, vm)? {
                    Some(text) => self.call(&target.data, (text,)),
                    None => {
                        let message = format!("undefined entity {}", &markup[..markup.floor_char_boundary(100)]);
                        Err(parse_error(&message, ErrorKind::UndefinedEntity, position, vm))
                    }
                }
            }
            _ => Ok(()),
        }
    }
}

impl Handler for Delivery<'_> {
    fn wants(&self, kind: Kind) -> bool {
        use Kind::*;
        matches!(
            kind,
            Start | End | Text | Comment | Instruction | NamespaceStart | NamespaceEnd | DoctypeStart | Other
        )
    }

    fn event(&mut self, event: Event, position: Position) -> Result<(), ErrorKind> {
        let result = match self.builder {
            Some(builder) => self.build(builder, event, position),
            None => self.tell(event, position),
        };
        self.raised.catch(result)
    }

    fn encoding(&mut self, name: &str) -> Result<Box<ByteTable>, ErrorKind> {
        self.raised.catch(byte_table(name, self.vm))
    }

    fn tick(&mut self) -> Result<(), ErrorKind> {
        self.raised.catch(self.vm.check_signals())
    }
}
