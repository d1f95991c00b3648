//! `xml.etree.ElementTree.XMLParser`.

use heimdall_xml::{Control, Namespaces, Parser};
use rustpython_vm::builtins::{PyBytes, PyDictRef, PyStr};
use rustpython_vm::common::lock::PyMutex;
use rustpython_vm::function::{OptionalArg, OptionalOption};
use rustpython_vm::types::{Constructor, DefaultConstructor, Initializer};
use rustpython_vm::{AsObject, Py, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

use super::target::{Delivery, Target, parse_error};
use super::{EXPAT_VERSION, Names, in_pieces};
use crate::elementtree::_elementtree::PyTreeBuilder;

const READ_SIZE: usize = 64 << 10;

/// Parses XML, and tells a target of what it finds.
#[pyclass(module = "xml.etree.ElementTree", name = "XMLParser", traverse)]
#[derive(Default, PyPayload)]
pub(crate) struct ElementParser {
    /// There is none before `__init__`.
    target: PyMutex<Option<Target>>,
    /// It is taken out while it runs.
    #[pytraverse(skip)]
    reading: PyMutex<Option<Box<Reading>>>,
}

struct Reading {
    parser: Parser,
    names: Names,
}

impl std::fmt::Debug for ElementParser {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("XMLParser")
    }
}

#[derive(FromArgs)]
pub(crate) struct Arguments {
    #[pyarg(named, optional)]
    target: OptionalOption<PyObjectRef>,
    #[pyarg(named, optional)]
    encoding: OptionalOption<PyObjectRef>,
}

impl DefaultConstructor for ElementParser {}

impl Initializer for ElementParser {
    type Args = Arguments;

    fn init(this: &Py<Self>, arguments: Arguments, vm: &VirtualMachine) -> PyResult<()> {
        let encoding =
            arguments.encoding.flatten().map(|name| name.downcast::<PyStr>()).transpose().map_err(|other| {
                vm.new_type_error(format!(
                    "XMLParser() argument 'encoding' must be str or None, not {}",
                    other.class().name()
                ))
            })?;
        let encoding = encoding.as_ref().map(|name| name.to_string_lossy());
        let target = arguments.target.flatten().unwrap_or_else(|| PyTreeBuilder::default().into_pyobject(vm));
        let target = Target::new(target, vm)?;
        let parser = Parser::new(encoding.as_deref(), Some(Namespaces { separator: Some('}') }));
        *this.reading.lock() = Some(Box::new(Reading { parser, names: Names::default() }));
        // The old target may have a `__del__`, which must not run under the lock.
        let _old = this.target.lock().replace(target);
        Ok(())
    }
}

impl ElementParser {
    fn ready_target(&self, vm: &VirtualMachine) -> PyResult<Target> {
        self.target.lock().clone().ok_or_else(|| vm.new_value_error("XMLParser.__init__() wasn't called"))
    }

    /// Runs `action` with the parser's control, and with a function that parses some bytes.
    fn parsing(
        this: &Py<Self>,
        vm: &VirtualMachine,
        action: impl FnOnce(&Control, &mut dyn FnMut(&[u8], bool) -> PyResult<()>) -> PyResult<()>,
    ) -> PyResult<()> {
        let target = this.ready_target(vm)?;
        let reading = this.reading.lock().take();
        let mut reading =
            reading.ok_or_else(|| vm.new_runtime_error("cannot use the parser from within its target"))?;
        let Reading { parser, names } = &mut *reading;
        let result = action(&parser.control().clone(), &mut |bytes, is_last| {
            let mut delivery = Delivery::new(&target, this.as_object(), names, vm);
            let parsed = parser.feed(bytes, is_last, &mut delivery);
            delivery.finish()?;
            parsed.map_err(|error| parse_error(error.kind.message(), error.kind, error.position, vm))
        });
        this.reading.lock().get_or_insert(reading);
        result
    }
}

#[pyclass(with(Constructor, Initializer), flags(BASETYPE, HAS_WEAKREF))]
impl ElementParser {
    #[pygetset]
    fn version(_this: &Py<Self>) -> String {
        format!("Expat {}.{}.{}", EXPAT_VERSION.0, EXPAT_VERSION.1, EXPAT_VERSION.2)
    }

    #[pygetset]
    fn target(this: &Py<Self>) -> Option<PyObjectRef> {
        this.target.lock().as_ref().map(|target| target.object.clone())
    }

    #[pygetset]
    fn entity(this: &Py<Self>) -> Option<PyDictRef> {
        this.target.lock().as_ref().map(|target| target.entities.clone())
    }

    /// Parses the next part of the document.
    #[pymethod]
    fn feed(this: &Py<Self>, data: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        Self::parsing(this, vm, |control, parse| in_pieces(data, control, vm, |piece, _| parse(piece, false)))
    }

    /// Parses what has been fed, though that may mean scanning an unfinished token again.
    #[pymethod]
    fn flush(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
        Self::parsing(this, vm, |control, parse| {
            control.settings().defers_rescanning = false;
            let parsed = parse(b"", false);
            control.settings().defers_rescanning = true;
            parsed
        })
    }

    /// Ends the document, and returns what the target's `close` does.
    #[pymethod]
    fn close(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        Self::parsing(this, vm, |_, parse| parse(b"", true))?;
        this.ready_target(vm)?.close(vm)
    }

    #[pymethod]
    fn _parse_whole(this: &Py<Self>, file: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        this.ready_target(vm)?;
        let read = file.get_attr("read", vm)?;
        loop {
            let data = read.call((READ_SIZE,), vm)?;
            if !(data.downcastable::<PyStr>() || data.downcastable::<PyBytes>()) || data.length(vm)? == 0 {
                return Self::close(this, vm);
            }
            Self::feed(this, data, vm)?;
        }
    }

    #[pymethod]
    fn _setevents(this: &Py<Self>, queue: PyObjectRef, events: OptionalArg, vm: &VirtualMachine) -> PyResult<()> {
        let builder: PyRef<PyTreeBuilder> = this
            .ready_target(vm)?
            .object
            .downcast()
            .map_err(|_| vm.new_type_error("event handling only supported for ElementTree.TreeBuilder targets"))?;
        builder.set_events(queue.get_attr("append", vm)?, &events.unwrap_or_none(vm), vm)
    }
}
