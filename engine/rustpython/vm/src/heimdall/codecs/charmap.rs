//! The codecs that are a table of 256 characters, such as cp1252.

use num_traits::ToPrimitive;

use crate::builtins::{PyBytes, PyDict, PyInt, PyStr, PyUtf8Str};
use crate::class::PyClassImpl;
use crate::codecs::{ErrorsHandler, PyDecodeContext, PyEncodeContext};
use crate::common::encodings::{DecodeContext, EncodeContext, EncodeReplace, StrSize};
use crate::common::wtf8::{CodePoint, Wtf8};
use crate::function::ArgBytesLike;
use crate::heimdall::eval_breaker;
use crate::heimdall::text::Builder;
use crate::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine};

const NAME: &str = "charmap";
const REASON: Option<&str> = Some("character maps to <undefined>");
/// In a table, the character of a byte that has none.
const UNDEFINED: u32 = 0xfffe;
const NOT_ASCII: u8 = 0xff;

/// The byte for each character of a table.
#[pyclass(module = false, name = "EncodingMap")]
#[derive(Debug, PyPayload)]
struct EncodingMap {
    /// For each 256 characters up to the last, a page if one of them has a byte.
    pages: Vec<Option<Box<[Option<u8>; 256]>>>,
}

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl Py<EncodingMap> {
    /// Returns the size of the map in bytes.
    #[pymethod]
    fn size(&self) -> usize {
        size_of_val(&self.pages[..]) + self.pages.iter().flatten().map(|page| size_of_val(&**page)).sum::<usize>()
    }
}

impl EncodingMap {
    #[inline]
    fn get(&self, point: CodePoint) -> Option<u8> {
        let point = point.to_u32() as usize;
        self.pages.get(point / 256)?.as_ref()?[point % 256]
    }
}

pub(crate) fn build(table: &PyStr, vm: &VirtualMachine) -> PyResult {
    let points: Vec<_> = table.as_wtf8().code_points().take(256).map(|point| point.to_u32() as usize).collect();
    let Some((&first, others)) = points.split_first() else {
        return Err(vm.new_type_error("bad argument type for built-in operation"));
    };
    // CPython gives a dict for these.
    if first != 0 || others.iter().any(|point| !(1..=0xffff).contains(point)) {
        let map = vm.ctx.new_dict();
        for (byte, &point) in points.iter().enumerate() {
            map.set_item(&*vm.new_pyobj(point), vm.new_pyobj(byte), vm)?;
        }
        return Ok(map.into());
    }
    let mut pages = Vec::new();
    for (byte, &point) in (0..=u8::MAX).zip(&points).filter(|&(_, &point)| point != UNDEFINED as usize) {
        pages.resize(pages.len().max(point / 256 + 1), None);
        pages[point / 256].get_or_insert_with(|| Box::new([None; 256]))[point % 256] = Some(byte);
    }
    let _ = EncodingMap::make_static_type();
    Ok(EncodingMap { pages }.into_pyobject(vm))
}

/// `None` stands for a missing key too.
fn look_up(mapping: &PyObject, key: u32, vm: &VirtualMachine) -> PyResult<Option<PyObjectRef>> {
    match mapping.get_item(&*vm.new_pyobj(key), vm) {
        Err(error) if error.fast_isinstance(vm.ctx.exceptions.lookup_error) => Ok(None),
        outcome => outcome.map(|value| vm.option_if_none(value)),
    }
}

struct Encoder<'a> {
    mapping: &'a PyObject,
    /// What a dict has given for the first characters.
    known: [Option<u8>; 256],
    vm: &'a VirtualMachine,
}

impl Encoder<'_> {
    /// Adds the bytes of one character after another, and returns how far it came before one that has none.
    fn add(&mut self, text: &Wtf8, encoded: &mut Vec<u8>) -> PyResult<StrSize> {
        let table = self.mapping.downcast_ref::<EncodingMap>();
        let (mut points, mut done) = (text.code_points(), StrSize::default());
        while let Some(point) = points.next() {
            let byte = table.map_or_else(|| *self.known.get(point.to_u32() as usize)?, |table| table.get(point));
            match byte {
                Some(byte) => encoded.push(byte),
                None if table.is_none() && self.ask(point, encoded)? => {}
                None => break,
            }
            done = StrSize { bytes: text.len() - points.as_wtf8().len(), chars: done.chars + 1 };
        }
        Ok(done)
    }

    fn ask(&mut self, point: CodePoint, encoded: &mut Vec<u8>) -> PyResult<bool> {
        let vm = self.vm;
        eval_breaker::poll(vm)?;
        let Some(value) = look_up(self.mapping, point.to_u32(), vm)? else { return Ok(false) };
        if let Some(bytes) = value.downcast_ref::<PyBytes>() {
            encoded.try_reserve(bytes.as_bytes().len()).map_err(|_| vm.no_memory_error())?;
            encoded.extend_from_slice(bytes.as_bytes());
            return Ok(true);
        }
        let number = value.downcast_ref::<PyInt>().ok_or_else(|| {
            let found = value.class().slot_name();
            vm.new_type_error(format!("character mapping must return integer, bytes or None, not {found}"))
        })?;
        let byte =
            number.as_bigint().to_u8().ok_or_else(|| vm.new_type_error("character mapping must be in range(256)"))?;
        if let Some(place) = self.known.get_mut(point.to_u32() as usize)
            && self.mapping.downcast_ref_if_exact::<PyDict>(vm).is_some()
        {
            *place = Some(byte);
        }
        encoded.push(byte);
        Ok(true)
    }

    /// How many characters at the start have no bytes.
    fn unmapped(&self, text: &Wtf8) -> PyResult<StrSize> {
        let mut size = StrSize::default();
        for point in text.code_points() {
            let is_mapped = match self.mapping.downcast_ref::<EncodingMap>() {
                Some(table) => table.get(point).is_some(),
                None => size.chars > 0 && look_up(self.mapping, point.to_u32(), self.vm)?.is_some(),
            };
            if is_mapped {
                break;
            }
            size += StrSize { bytes: point.len_wtf8(), chars: 1 };
        }
        Ok(size)
    }
}

pub(crate) fn encode(
    text: &Py<PyStr>,
    errors: Option<&Py<PyUtf8Str>>,
    mapping: &PyObject,
    vm: &VirtualMachine,
) -> PyResult<(Vec<u8>, usize)> {
    let (mut context, handler) = (PyEncodeContext::new(NAME, text, vm), ErrorsHandler::new(errors, vm));
    let (mut encoder, mut encoded) = (Encoder { mapping, known: [None; 256], vm }, Vec::new());
    encoded.try_reserve(text.char_len()).map_err(|_| vm.no_memory_error())?;
    loop {
        eval_breaker::poll(vm)?;
        let start = context.position() + encoder.add(context.remaining_data(), &mut encoded)?;
        if start.bytes == text.byte_len() {
            return Ok((encoded, text.char_len()));
        }
        let range = start..start + encoder.unmapped(&text.as_wtf8()[start.bytes..])?;
        match context.handle_error(&handler, range.clone(), REASON)? {
            EncodeReplace::Bytes(bytes) => encoded.extend_from_slice(bytes.as_bytes()),
            EncodeReplace::Str(text) if encoder.add(text.as_wtf8(), &mut encoded)?.bytes == text.byte_len() => {}
            EncodeReplace::Str(_) => return Err(context.error_encoding(range, REASON)),
        }
    }
}

struct Decoder<'a> {
    /// There is none for a table, which is known in full.
    mapping: Option<&'a PyObject>,
    known: [Option<CodePoint>; 256],
    ascii: [u8; 256],
    vm: &'a VirtualMachine,
}

impl Decoder<'_> {
    #[inline]
    fn learn(&mut self, byte: u8, point: CodePoint) {
        self.known[usize::from(byte)] = Some(point).filter(|point| point.to_u32() != UNDEFINED);
        self.ascii[usize::from(byte)] = point.to_u32().try_into().unwrap_or(NOT_ASCII);
    }

    /// Adds the text of a byte, and says whether it has any.
    #[inline]
    fn add(&mut self, byte: u8, decoded: &mut Builder) -> PyResult<bool> {
        match (self.known[usize::from(byte)], self.mapping) {
            (Some(point), _) => decoded.push_character(point).map(|()| true),
            (None, Some(mapping)) => self.ask(mapping, byte, decoded),
            (None, None) => Ok(false),
        }
    }

    fn ask(&mut self, mapping: &PyObject, byte: u8, decoded: &mut Builder) -> PyResult<bool> {
        let vm = self.vm;
        let Some(value) = look_up(mapping, byte.into(), vm)? else { return Ok(false) };
        let point = if let Some(text) = value.downcast_ref::<PyStr>() {
            match text.as_wtf8().code_points().next() {
                Some(only) if text.char_len() == 1 => only,
                _ => return decoded.push(text).map(|()| true),
            }
        } else if let Some(number) = value.downcast_ref::<PyInt>() {
            let point = number.as_bigint().to_u32().and_then(CodePoint::from_u32);
            point.ok_or_else(|| vm.new_type_error("character mapping must be in range(0x110000)"))?
        } else {
            return Err(vm.new_type_error("character mapping must return integer, None or str"));
        };
        if point.to_u32() == UNDEFINED {
            return Ok(false);
        }
        if mapping.downcast_ref_if_exact::<PyDict>(vm).is_some() {
            self.learn(byte, point);
        }
        decoded.push_character(point).map(|()| true)
    }
}

pub(crate) fn decode(
    data: &ArgBytesLike,
    errors: Option<&Py<PyUtf8Str>>,
    mapping: &PyObject,
    vm: &VirtualMachine,
) -> PyResult<(PyObjectRef, usize)> {
    let mut decoder = Decoder { mapping: Some(mapping), known: [None; 256], ascii: [NOT_ASCII; 256], vm };
    if let Some(table) = mapping.downcast_ref_if_exact::<PyStr>(vm) {
        (0..=u8::MAX).zip(table.as_wtf8().code_points()).for_each(|(byte, point)| decoder.learn(byte, point));
        decoder.mapping = None;
    }
    let length = data.len();
    let mut decoded = Builder::with_capacity(length + length / 4, vm)?;
    let (mut context, handler) = (PyDecodeContext::new(NAME, data, vm), ErrorsHandler::new(errors, vm));
    loop {
        eval_breaker::poll(vm)?;
        context.advance(decoded.push_mapped(context.remaining_data(), &decoder.ascii)?);
        let Some(&byte) = context.remaining_data().first() else { return Ok((decoded.finish().into(), length)) };
        if decoder.add(byte, &mut decoded)? {
            context.advance(1);
        } else {
            let at = context.position();
            decoded.push(&context.handle_error(&handler, at..at + 1, REASON)?)?;
        }
    }
}
