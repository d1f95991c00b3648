//! ElementTree's parser, search and writer, and what `pyexpat` too needs between heimdall-xml and Python.

mod element_parser;
mod search;
mod target;
mod writer;

pub(crate) use element_parser::ElementParser;
use foldhash::HashMap;
use heimdall_xml::{ByteTable, Control, ErrorKind};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyStr, PyStrRef};
use rustpython_vm::function::ArgBytesLike;
use rustpython_vm::{Py, PyObject, PyObjectRef, PyResult, VirtualMachine};
pub(crate) use search::search;
pub(crate) use writer::{WriteArguments, write_tree};

use crate::elementtree::_elementtree::PyElement;

/// The release of expat whose behaviour heimdall-xml has. Programs choose their way by it.
pub const EXPAT_VERSION: (u8, u8, u8) = (2, 8, 5);
/// Input is parsed this much at a time, so that the parser's copy of it stays small.
const PIECE: usize = 1 << 20;

/// An instance of a subclass may behave otherwise.
fn plain_element<'a>(object: &'a PyObject, vm: &VirtualMachine) -> Option<&'a Py<PyElement>> {
    object.downcast_ref_if_exact(vm)
}

/// A `str` itself, with no lone surrogate.
fn plain_text<'a>(object: &'a PyObject, vm: &VirtualMachine) -> Option<&'a str> {
    object.downcast_ref_if_exact::<PyStr>(vm)?.to_str()
}

/// Calls `parse` for each piece of a string or of bytes, and tells it which is the last.
pub fn in_pieces(
    data: PyObjectRef,
    control: &Control,
    vm: &VirtualMachine,
    mut parse: impl FnMut(&[u8], bool) -> PyResult<()>,
) -> PyResult<()> {
    let ranges = |length: usize| {
        (0..length.max(1)).step_by(PIECE).map(move |at| (at..length.min(at + PIECE), at + PIECE >= length))
    };
    if let Some(text) = data.downcast_ref::<PyStr>() {
        let bytes = text.try_as_utf8(vm)?.as_bytes();
        control.settings().encoding = Some("UTF-8".to_owned());
        return ranges(bytes.len())
            .try_for_each(|(range, is_last)| vm.check_signals().and_then(|()| parse(&bytes[range], is_last)));
    }
    let bytes: ArgBytesLike = data.try_into_value(vm)?;
    ranges(bytes.len()).try_for_each(|(range, is_last)| {
        vm.check_signals()?;
        // A handler may use the buffer, so it is not locked while one runs.
        let piece = bytes.with_ref(|bytes| bytes.get(range).unwrap_or_default().to_vec());
        parse(&piece, is_last)
    })
}

/// The characters of one of Python's single-byte encodings.
pub fn byte_table(encoding: &str, vm: &VirtualMachine) -> PyResult<Box<ByteTable>> {
    let (bytes, errors) = (vm.ctx.new_bytes((0..=u8::MAX).collect()), vm.ctx.new_utf8_str("replace"));
    let text = vm.state.codec_registry.decode_text(bytes.into(), encoding, Some(errors), vm)?;
    let characters =
        text.as_wtf8().code_points().map(|it| it.to_char().filter(|&it| it != char::REPLACEMENT_CHARACTER));
    characters.collect::<Vec<_>>().try_into().map_err(|_| vm.new_value_error("multi-byte encodings are not supported"))
}

/// Keeps the exception that a handler raised while the parser unwinds.
#[derive(Default)]
pub struct Raised(pub Option<PyBaseExceptionRef>);

impl Raised {
    pub fn catch<T>(&mut self, result: PyResult<T>) -> Result<T, ErrorKind> {
        result.map_err(|exception| {
            self.0 = Some(exception);
            ErrorKind::Aborted
        })
    }
}

/// One string for each name, since a document has few and repeats them.
#[derive(Default)]
pub struct Names {
    known: HashMap<Box<str>, PyStrRef>,
    joined: String,
}

impl Names {
    /// The string that the parts make together. `share` may put an equal one in the place of a new one.
    pub fn get<'a>(
        &mut self,
        parts: impl IntoIterator<Item = &'a str>,
        vm: &VirtualMachine,
        share: impl FnOnce(PyStrRef) -> PyResult<PyStrRef>,
    ) -> PyResult<PyStrRef> {
        self.joined.clear();
        self.joined.extend(parts);
        if let Some(name) = self.known.get(self.joined.as_str()) {
            return Ok(name.clone());
        }
        let name = share(vm.ctx.new_str(self.joined.as_str()))?;
        self.known.insert(self.joined.as_str().into(), name.clone());
        Ok(name)
    }
}
