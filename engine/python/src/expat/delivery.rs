//! Passes a parser's events to its handlers in Python.

use heimdall_xml::{Attributes, ByteTable, ErrorKind, Event, Handler, Kind, Name, Particle, Position, Source};
use rustpython_stdlib::heimdall::xml::{Names, Raised, byte_table};
use rustpython_vm::builtins::PyStr;
use rustpython_vm::convert::ToPyObject;
use rustpython_vm::{AsObject, PyObjectRef, PyResult, VirtualMachine};

use super::parser::{Options, XmlParser};

/// The deepest content model that is made into tuples, which Python compares, prints and hashes by recursion.
const MAX_MODEL_DEPTH: usize = 10_000;

/// The handler for one piece of input.
pub(super) struct Delivery<'a> {
    parser: &'a XmlParser,
    names: &'a mut Names,
    raised: Raised,
    vm: &'a VirtualMachine,
}

impl<'a> Delivery<'a> {
    pub fn new(parser: &'a XmlParser, names: &'a mut Names, vm: &'a VirtualMachine) -> Self {
        Self { parser, names, raised: Raised::default(), vm }
    }

    pub fn finish(self) -> PyResult<()> {
        self.raised.0.map_or(Ok(()), Err)
    }

    /// Says whether the handler lets the parsing go on.
    fn deliver(&mut self, event: Event, position: Position) -> PyResult<bool> {
        let (parser, vm) = (self.parser, self.vm);
        let mut state = parser.state.lock();
        state.position = position;
        let bufferable = |options: Options| match event {
            Event::Text(text) if options.buffers_text && text.len() <= options.buffer_size => Some(text),
            _ => None,
        };
        let room = state.options.buffer_size.saturating_sub(state.text.len());
        if !state.text.is_empty() && bufferable(state.options).is_none_or(|text| text.len() > room) {
            drop(state);
            parser.flush_text(vm)?;
            state = parser.state.lock();
        }
        let options = state.options;
        if let Some(text) = bufferable(options) {
            state.text.push_str(text);
            return Ok(true);
        }
        drop(state);
        let Some(handler) = parser.handler(event.kind()) else { return Ok(true) };
        let answer = handler.call(self.arguments(event, options)?, vm)?;
        match event {
            Event::ExternalEntity { .. } | Event::NotStandalone => {
                Ok(answer.try_index(vm)?.try_to_primitive::<i64>(vm)? != 0)
            }
            _ => Ok(true),
        }
    }

    fn value(&self, value: impl ToPyObject) -> PyObjectRef {
        value.to_pyobject(self.vm)
    }

    fn interned<'t>(&mut self, parts: impl IntoIterator<Item = &'t str>) -> PyResult {
        let (intern, vm) = (&self.parser.intern, self.vm);
        let name = self.names.get(parts, vm, |name| {
            let Some(intern) = intern else { return Ok(name) };
            match intern.inner_getitem_opt(name.as_object(), vm)? {
                Some(known) => Ok(known.downcast::<PyStr>().unwrap_or(name)),
                None => intern.inner_setitem(name.as_object(), name.clone().into(), vm).map(|()| name),
            }
        });
        name.map(Into::into)
    }

    fn name(&mut self, Name { uri, prefix, local }: Name, options: Options) -> PyResult {
        let separator = self.parser.separator.as_str();
        let Some(uri) = uri else { return self.interned([local]) };
        match prefix.filter(|_| options.shows_prefixes && !separator.is_empty()) {
            Some(prefix) => self.interned([uri, separator, local, separator, prefix]),
            None => self.interned([uri, separator, local]),
        }
    }

    fn attributes(&mut self, attributes: Attributes, options: Options) -> PyResult {
        let attributes = attributes.iter().filter(|attribute| attribute.is_specified || !options.omits_defaults);
        if options.orders_attributes {
            let mut list = Vec::new();
            for attribute in attributes {
                list.extend([self.name(attribute.name, options)?, self.value(attribute.value)]);
            }
            return Ok(self.vm.ctx.new_list(list).into());
        }
        let dictionary = self.vm.ctx.new_dict();
        for attribute in attributes {
            dictionary.set_item(&*self.name(attribute.name, options)?, self.value(attribute.value), self.vm)?;
        }
        Ok(dictionary.into())
    }

    fn model(&self, particles: &[Particle]) -> PyResult {
        // The parts that wait for their group, each with its depth.
        let mut waiting: Vec<(PyObjectRef, usize)> = Vec::new();
        for Particle { kind, quantifier, name, parts } in particles {
            let (parts, depths): (Vec<_>, Vec<_>) = waiting.drain(waiting.len() - parts..).unzip();
            let depth = depths.into_iter().max().unwrap_or(0) + 1;
            if depth > MAX_MODEL_DEPTH {
                return Err(self.vm.new_recursion_error("maximum recursion depth exceeded in a content model"));
            }
            let parts = self.vm.ctx.new_tuple(parts);
            waiting.push((self.value((*kind as u8, *quantifier as u8, name.as_deref(), parts)), depth));
        }
        Ok(self.value(waiting.pop().map(|(model, _)| model)))
    }

    fn arguments(&mut self, event: Event, options: Options) -> PyResult<Vec<PyObjectRef>> {
        let vm = self.vm;
        let text = |text: &str| vm.new_pyobj(text);
        let optional = |text: Option<&str>| vm.new_pyobj(text);
        let flag = |flag: bool| vm.new_pyobj(u8::from(flag));
        let with_source = |before: &[PyObjectRef], source: &Source, after: &[PyObjectRef]| {
            let source = [&source.base, &source.system_id, &source.public_id].map(|it| optional(it.as_deref()));
            [before, &source, after].concat()
        };
        Ok(match event {
            Event::Start { name, attributes } => vec![self.name(name, options)?, self.attributes(attributes, options)?],
            Event::End(name) => vec![self.name(name, options)?],
            Event::Text(data) | Event::Comment(data) | Event::Other(data) => vec![text(data)],
            Event::Instruction { target, data } => vec![self.interned([target])?, text(data)],
            Event::CdataStart | Event::CdataEnd | Event::DoctypeEnd | Event::NotStandalone => Vec::new(),
            Event::NamespaceStart { prefix, uri } => vec![optional(prefix), optional(uri)],
            Event::NamespaceEnd(prefix) => vec![optional(prefix)],
            Event::XmlDeclaration { version, encoding, standalone } => {
                vec![optional(version), optional(encoding), self.value(standalone.map_or(-1, i8::from))]
            }
            Event::DoctypeStart { name, system_id, public_id, has_subset } => {
                vec![text(name), optional(system_id), optional(public_id), flag(has_subset)]
            }
            Event::ElementDeclaration { name, model } => vec![text(name), self.model(model)?],
            Event::AttributeDeclaration { element, name, kind, default, is_required } => {
                vec![text(element), text(name), text(kind), optional(default), flag(is_required)]
            }
            Event::EntityDeclaration { name, is_parameter, value, source, notation } => {
                with_source(&[text(name), flag(is_parameter), optional(value)], source, &[optional(notation)])
            }
            Event::UnparsedEntityDeclaration { name, source, notation } => {
                with_source(&[text(name)], source, &[text(notation)])
            }
            Event::NotationDeclaration { name, source } => with_source(&[text(name)], source, &[]),
            Event::ExternalEntity { context, source } => with_source(&[optional(context)], source, &[]),
            Event::SkippedEntity { name, is_parameter } => vec![text(name), flag(is_parameter)],
        })
    }
}

impl Handler for Delivery<'_> {
    fn wants(&self, kind: Kind) -> bool {
        self.parser.slot_for(kind).is_some()
    }

    fn event(&mut self, event: Event, position: Position) -> Result<(), ErrorKind> {
        let goes_on = self.deliver(event, position);
        match (self.raised.catch(goes_on)?, event) {
            (true, _) => Ok(()),
            (false, Event::NotStandalone) => Err(ErrorKind::NotStandalone),
            (false, _) => Err(ErrorKind::ExternalEntityHandling),
        }
    }

    fn encoding(&mut self, name: &str) -> Result<Box<ByteTable>, ErrorKind> {
        self.raised.catch(byte_table(name, self.vm))
    }

    fn tick(&mut self) -> Result<(), ErrorKind> {
        self.raised.catch(self.vm.check_signals())
    }
}
