//! `pyexpat.xmlparser`: its attributes and methods.

use std::sync::atomic::{AtomicU32, Ordering};

use heimdall_xml::{Control, Error, ErrorKind, Kind, ParameterEntities, Parser, Position};
use parking_lot::Mutex;
use rustpython_stdlib::heimdall::xml::{Names, in_pieces};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyByteArray, PyBytes, PyDictRef, PyInt, PyType, PyUtf8StrRef};
use rustpython_vm::common::lock::PyRwLock;
use rustpython_vm::function::{ArgIndex, ArgIntoBool, ArgIntoFloat, OptionalArg, OptionalOption, PySetterValue};
use rustpython_vm::types::PyComparisonOp;
use rustpython_vm::{AsObject, Context, Py, PyObjectRef, PyPayload, PyResult, Traverse, VirtualMachine, pyclass};

use super::delivery::Delivery;
use super::handlers::{ATTRIBUTES, DEFAULT, DEFAULT_EXPAND};
use super::module::expat_error;

const READ_SIZE: usize = 2048;

/// An XML parser, which calls the functions in its `…Handler` attributes.
#[pyclass(module = "pyexpat", name = "xmlparser", traverse)]
#[derive(PyPayload)]
pub(super) struct XmlParser {
    handlers: PyRwLock<Vec<Option<PyObjectRef>>>,
    pub intern: Option<PyDictRef>,
    /// A bit for each handler that is in use.
    #[pytraverse(skip)]
    wanted: AtomicU32,
    #[pytraverse(skip)]
    pub separator: String,
    #[pytraverse(skip)]
    control: Control,
    /// It is taken out while it runs.
    #[pytraverse(skip)]
    reading: Mutex<Option<Box<(Parser, Names)>>>,
    /// This is never locked while Python code runs.
    #[pytraverse(skip)]
    pub state: Mutex<State>,
}

#[derive(Clone, Copy)]
pub(super) struct Options {
    pub buffers_text: bool,
    pub buffer_size: usize,
    pub orders_attributes: bool,
    pub omits_defaults: bool,
    pub shows_prefixes: bool,
}

pub(super) struct State {
    pub options: Options,
    /// The text that `buffer_text` holds back.
    pub text: String,
    pub position: Position,
    /// The input that was not parsed before the present piece, and that piece.
    input: Vec<u8>,
    /// The offset of that in the whole input.
    input_start: usize,
    error: Option<ErrorKind>,
    has_begun: bool,
    is_for_entity: bool,
}

impl std::fmt::Debug for XmlParser {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("xmlparser")
    }
}

impl XmlParser {
    pub fn new(parser: Parser, separator: String, intern: Option<PyDictRef>) -> Self {
        let options = Options {
            buffers_text: false,
            buffer_size: 8192,
            orders_attributes: false,
            omits_defaults: false,
            shows_prefixes: false,
        };
        let state = State {
            options,
            text: String::new(),
            position: Position::default(),
            input: Vec::new(),
            input_start: 0,
            error: None,
            has_begun: false,
            is_for_entity: false,
        };
        Self {
            handlers: PyRwLock::new(vec![None; ATTRIBUTES.len()]),
            intern,
            wanted: 0.into(),
            separator,
            control: parser.control().clone(),
            reading: Mutex::new(Some(Box::new((parser, Names::default())))),
            state: Mutex::new(state),
        }
    }

    /// Which attribute takes this kind of event, if any does.
    pub fn slot_for(&self, kind: Kind) -> Option<usize> {
        let wanted = self.wanted.load(Ordering::Relaxed);
        let slot = if kind == Kind::Other && wanted >> DEFAULT_EXPAND != 0 { DEFAULT_EXPAND } else { kind as usize };
        (wanted >> slot & 1 != 0).then_some(slot)
    }

    pub fn handler(&self, kind: Kind) -> Option<PyObjectRef> {
        self.handlers.read()[self.slot_for(kind)?].clone()
    }

    fn set_handler(&self, slot: usize, handler: PySetterValue, vm: &VirtualMachine) -> PyResult<()> {
        let PySetterValue::Assign(handler) = handler else {
            return Err(vm.new_runtime_error("Cannot delete attribute"));
        };
        if slot == Kind::Text as usize {
            self.flush_text(vm)?;
        }
        let (handler, mut replaced) = (Some(handler).filter(|handler| !vm.is_none(handler)), 1 << slot);
        if slot >= DEFAULT {
            replaced = 1 << DEFAULT | 1 << DEFAULT_EXPAND;
            self.control.settings().expands_entities = slot == DEFAULT_EXPAND;
        }
        self.wanted.fetch_and(!replaced, Ordering::Relaxed);
        self.wanted.fetch_or(u32::from(handler.is_some()) << slot, Ordering::Relaxed);
        // The old handler may have a `__del__`, which must not run under the lock.
        let _old = std::mem::replace(&mut self.handlers.write()[slot], handler);
        Ok(())
    }

    /// Gives the handler the text that was held back.
    pub fn flush_text(&self, vm: &VirtualMachine) -> PyResult<()> {
        let text = {
            let held = &mut self.state.lock().text;
            if held.is_empty() {
                return Ok(());
            }
            let text = held.as_str().to_owned();
            held.clear();
            text
        };
        self.handler(Kind::Text).map_or(Ok(()), |handler| handler.call((text,), vm).map(drop))
    }

    /// Runs `action` with a function that parses some bytes.
    fn parsing(
        &self,
        method: &str,
        vm: &VirtualMachine,
        action: impl FnOnce(&mut dyn FnMut(&[u8], bool) -> PyResult<()>) -> PyResult<()>,
    ) -> PyResult<u8> {
        let reading = self.reading.lock().take();
        let mut reading =
            reading.ok_or_else(|| vm.new_runtime_error(format!("cannot call {method}() from within a handler")))?;
        let result = action(&mut |bytes, is_last| self.parse_piece(&mut reading, bytes, is_last, vm));
        let result = result.and_then(|()| self.flush_text(vm));
        *self.reading.lock() = Some(reading);
        result.map(|()| 1)
    }

    fn parse_piece(
        &self,
        (parser, names): &mut (Parser, Names),
        bytes: &[u8],
        is_last: bool,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        {
            let mut state = self.state.lock();
            state.has_begun = true;
            state.input.extend(bytes);
        }
        let mut delivery = Delivery::new(self, names, vm);
        let parsed = parser.feed(bytes, is_last, &mut delivery);
        {
            let mut state = self.state.lock();
            (state.position, state.error) = (parser.position(), parsed.err().map(|error| error.kind));
            let done = if parsed.is_ok() { state.offset_in_input() } else { state.input.len() };
            state.input.drain(..done);
            state.input_start += done;
        }
        delivery.finish()?;
        parsed.map_err(|error| expat_error(error.to_string(), error, vm))
    }

    fn refusal(&self, message: Option<&str>, kind: ErrorKind, vm: &VirtualMachine) -> PyBaseExceptionRef {
        let error = Error { kind, position: self.state.lock().position };
        expat_error(message.map_or_else(|| error.to_string(), str::to_owned), error, vm)
    }

    /// The limits are shared with the parsers of external entities, which may not change them.
    fn own_control(&self, vm: &VirtualMachine) -> PyResult<&Control> {
        let is_for_entity = self.state.lock().is_for_entity;
        if is_for_entity {
            return Err(self.refusal(Some("parser must be a root parser"), ErrorKind::InvalidArgument, vm));
        }
        Ok(&self.control)
    }

    fn factor(&self, factor: ArgIntoFloat, vm: &VirtualMachine) -> PyResult<f64> {
        let refusal = || self.refusal(Some("'max_factor' must be at least 1.0"), ErrorKind::InvalidArgument, vm);
        Some(factor.into_float()).filter(|&factor| factor >= 1.0).ok_or_else(refusal)
    }

    fn is_parsing(&self) -> bool {
        self.state.lock().has_begun
    }
}

impl State {
    fn offset_in_input(&self) -> usize {
        self.position.byte.saturating_sub(self.input_start).min(self.input.len())
    }

    fn byte_index(&self) -> isize {
        if self.has_begun { self.position.byte as isize } else { -1 }
    }
}

fn threshold(number: ArgIndex, vm: &VirtualMachine) -> PyResult<u64> {
    let number = number.into_int_ref();
    if number.as_object().rich_compare_bool(vm.ctx.new_int(0).as_object(), PyComparisonOp::Lt, vm)? {
        return Err(vm.new_value_error("Cannot convert negative int"));
    }
    number.try_to_primitive(vm)
}

type Flag = fn(&mut Options) -> &mut bool;
type Number = fn(&State) -> isize;

const FLAGS: [(&str, Flag); 4] = [
    ("buffer_text", |options| &mut options.buffers_text),
    ("ordered_attributes", |options| &mut options.orders_attributes),
    ("specified_attributes", |options| &mut options.omits_defaults),
    ("namespace_prefixes", |options| &mut options.shows_prefixes),
];
const NUMBERS: [(&str, Number); 8] = [
    ("CurrentLineNumber", |state| state.position.line as isize),
    ("CurrentColumnNumber", |state| state.position.column as isize),
    ("CurrentByteIndex", State::byte_index),
    ("ErrorLineNumber", |state| state.position.line as isize),
    ("ErrorColumnNumber", |state| state.position.column as isize),
    ("ErrorByteIndex", State::byte_index),
    ("ErrorCode", |state| state.error.map_or(0, ErrorKind::code) as isize),
    ("buffer_used", |state| state.text.len() as isize),
];

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl XmlParser {
    #[extend_class]
    fn add_attributes(context: &Context, class: &'static Py<PyType>) {
        for (slot, name) in ATTRIBUTES.into_iter().enumerate() {
            let get = move |this: &Py<Self>| this.handlers.read()[slot].clone();
            let set =
                move |this: &Py<Self>, value: PySetterValue, vm: &VirtualMachine| this.set_handler(slot, value, vm);
            class.set_str_attr(name, context.new_static_getset(name, class, get, set), context);
        }
        for (name, flag) in FLAGS {
            let get = move |this: &Py<Self>| *flag(&mut this.state.lock().options);
            let set = move |this: &Py<Self>, value: ArgIntoBool, vm: &VirtualMachine| -> PyResult<()> {
                let is_set = value.into_bool();
                *flag(&mut this.state.lock().options) = is_set;
                if name == "buffer_text" && !is_set { this.flush_text(vm) } else { Ok(()) }
            };
            class.set_str_attr(name, context.new_static_getset(name, class, get, set), context);
        }
        for (name, number) in NUMBERS {
            let get = move |this: &Py<Self>| number(&this.state.lock());
            class.set_str_attr(name, context.new_readonly_getset(name, class, get), context);
        }
    }

    #[pygetset]
    fn intern(this: &Py<Self>) -> Option<PyDictRef> {
        this.intern.clone()
    }

    #[pygetset]
    fn buffer_size(this: &Py<Self>) -> usize {
        this.state.lock().options.buffer_size
    }

    #[pygetset(setter)]
    fn set_buffer_size(this: &Py<Self>, size: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let size = size.downcast_ref::<PyInt>().ok_or_else(|| vm.new_type_error("buffer_size must be an integer"))?;
        let size = match size.try_to_primitive::<i64>(vm)? {
            ..=0 => return Err(vm.new_value_error("buffer_size must be greater than zero")),
            size if size > i64::from(i32::MAX) => {
                return Err(vm.new_value_error(format!("buffer_size must not be greater than {}", i32::MAX)));
            }
            size => size as usize,
        };
        let old = std::mem::replace(&mut this.state.lock().options.buffer_size, size);
        if old == size { Ok(()) } else { this.flush_text(vm) }
    }

    /// Parses the next part of the document. `isfinal` says that it is the last.
    #[pymethod(name = "Parse")]
    fn parse(
        this: &Py<Self>,
        data: PyObjectRef,
        isfinal: OptionalArg<ArgIntoBool>,
        vm: &VirtualMachine,
    ) -> PyResult<u8> {
        let is_final = isfinal.map_or(false, ArgIntoBool::into_bool);
        this.parsing("Parse", vm, |parse| {
            in_pieces(data, &this.control, vm, |piece, is_last| parse(piece, is_last && is_final))
        })
    }

    /// Parses all that a binary file has.
    #[pymethod(name = "ParseFile")]
    fn parse_file(this: &Py<Self>, file: PyObjectRef, vm: &VirtualMachine) -> PyResult<u8> {
        let read = vm
            .get_attribute_opt(&file, "read")?
            .ok_or_else(|| vm.new_type_error("argument must have 'read' attribute"))?;
        this.parsing("ParseFile", vm, |parse| {
            loop {
                let data = read.call((READ_SIZE,), vm)?;
                if !data.downcastable::<PyBytes>() && !data.downcastable::<PyByteArray>() {
                    let class = data.class().name();
                    return Err(vm.new_type_error(format!("read() did not return a bytes object (type={class})")));
                }
                let is_last = data.length(vm)? == 0;
                in_pieces(data, &this.control, vm, |piece, _| parse(piece, is_last))?;
                if is_last {
                    return Ok(());
                }
            }
        })
    }

    /// Sets what the handlers are told to resolve system identifiers against.
    #[pymethod(name = "SetBase")]
    fn set_base(this: &Py<Self>, base: PyUtf8StrRef) {
        this.control.settings().base = Some(base.as_str().to_owned());
    }

    /// Returns what `SetBase` set.
    #[pymethod(name = "GetBase")]
    fn base(this: &Py<Self>) -> Option<String> {
        this.control.settings().base.clone()
    }

    /// In a handler, returns the bytes from the present event to the end of what the parser has.
    #[pymethod(name = "GetInputContext")]
    fn input_context(this: &Py<Self>) -> Option<Vec<u8>> {
        let state = this.state.lock();
        this.reading.lock().is_none().then(|| state.input[state.offset_in_input()..].to_vec())
    }

    /// Returns a parser for the external entity that `ExternalEntityRefHandler` was called for with this context.
    #[pymethod(name = "ExternalEntityParserCreate")]
    fn for_entity(this: &Py<Self>, context: Option<PyUtf8StrRef>, encoding: OptionalOption<PyUtf8StrRef>) -> Self {
        let encoding = encoding.flatten();
        let parser =
            this.control.parser_for(context.as_ref().map(|it| it.as_str()), encoding.as_ref().map(|it| it.as_str()));
        let mut child = Self::new(parser, this.separator.clone(), this.intern.clone());
        child.handlers = PyRwLock::new(this.handlers.read().clone());
        child.wanted = this.wanted.load(Ordering::Relaxed).into();
        let state = child.state.get_mut();
        (state.options, state.is_for_entity) = (this.state.lock().options, true);
        child
    }

    /// Says whether parameter entities and the external subset are followed. Returns 0 if it is too late for that.
    #[pymethod(name = "SetParamEntityParsing")]
    fn set_parameter_entities(this: &Py<Self>, flag: i32) -> u8 {
        if this.is_parsing() {
            return 0;
        }
        this.control.settings().parameter_entities = match flag {
            0 => ParameterEntities::Never,
            1 => ParameterEntities::UnlessStandalone,
            _ => ParameterEntities::Always,
        };
        1
    }

    /// Has `ExternalEntityRefHandler` asked for a DTD even if the document names none.
    #[pymethod(name = "UseForeignDTD")]
    fn use_foreign_dtd(this: &Py<Self>, flag: OptionalArg<ArgIntoBool>, vm: &VirtualMachine) -> PyResult<()> {
        if this.is_parsing() {
            return Err(this.refusal(None, ErrorKind::CantChangeFeatureOnceParsing, vm));
        }
        this.control.settings().uses_foreign_dtd = flag.map_or(true, ArgIntoBool::into_bool);
        Ok(())
    }

    /// Says whether an unfinished token waits for much more input before it is scanned again.
    #[pymethod(name = "SetReparseDeferralEnabled")]
    fn set_deferral(this: &Py<Self>, flag: ArgIntoBool) {
        this.control.settings().defers_rescanning = flag.into_bool();
    }

    /// Returns what `SetReparseDeferralEnabled` set.
    #[pymethod(name = "GetReparseDeferralEnabled")]
    fn deferral(this: &Py<Self>) -> bool {
        this.control.settings().defers_rescanning
    }

    /// Sets the bytes that a document may expand to whatever its size.
    #[pymethod(name = "SetBillionLaughsAttackProtectionActivationThreshold")]
    fn set_expansion_threshold(this: &Py<Self>, bytes: ArgIndex, vm: &VirtualMachine) -> PyResult<()> {
        this.own_control(vm)?.expansion_limit().threshold = threshold(bytes, vm)?;
        Ok(())
    }

    /// Sets how many times its size a document may expand to.
    #[pymethod(name = "SetBillionLaughsAttackProtectionMaximumAmplification")]
    fn set_expansion_factor(this: &Py<Self>, factor: ArgIntoFloat, vm: &VirtualMachine) -> PyResult<()> {
        this.own_control(vm)?.expansion_limit().factor = this.factor(factor, vm)?;
        Ok(())
    }

    /// Sets the bytes of memory that a document may take whatever its size.
    #[pymethod(name = "SetAllocTrackerActivationThreshold")]
    fn set_memory_threshold(this: &Py<Self>, bytes: ArgIndex, vm: &VirtualMachine) -> PyResult<()> {
        this.own_control(vm)?.memory_limit().threshold = threshold(bytes, vm)?;
        Ok(())
    }

    /// Sets how many times its size a document may take in memory.
    #[pymethod(name = "SetAllocTrackerMaximumAmplification")]
    fn set_memory_factor(this: &Py<Self>, factor: ArgIntoFloat, vm: &VirtualMachine) -> PyResult<()> {
        this.own_control(vm)?.memory_limit().factor = this.factor(factor, vm)?;
        Ok(())
    }
}
