//! The text or the bytes that a pattern is matched against, and a series of searches in it.

use std::cell::Cell;
use std::ops::Range;

use heimdall_regex::{Encoding, Halt, Matcher, Mode, Search};

use super::pattern::Pattern;
use crate::builtins::{PyBytes, PyStr};
use crate::heimdall::eval_breaker;
use crate::heimdall::text::{self, Place};
use crate::protocol::{BufferFlags, PyBuffer};
use crate::{Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

thread_local! {
    /// It is kept so that a search allocates nothing.
    static SPARE: Cell<Matcher> = Cell::default();
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Text(&'a Py<PyStr>),
    Bytes(&'a [u8]),
}

/// `pos` and `endpos`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub start: Place,
    pub end: Place,
}

pub(super) fn buffer_of(object: &PyObject, vm: &VirtualMachine) -> PyResult<PyBuffer> {
    PyBuffer::from_object(vm, object, BufferFlags::SIMPLE).map_err(|_| {
        vm.new_type_error(format!("expected string or bytes-like object, got '{}'", object.class().slot_name()))
    })
}

impl Subject<'_> {
    /// A buffer is locked meanwhile, so the work must run no Python code.
    #[inline]
    pub fn with<T>(object: &PyObject, vm: &VirtualMachine, work: impl FnOnce(Subject) -> PyResult<T>) -> PyResult<T> {
        if let Some(text) = object.downcast_ref::<PyStr>() {
            work(Subject::Text(text))
        } else if let Some(bytes) = object.downcast_ref::<PyBytes>() {
            work(Subject::Bytes(bytes.as_bytes()))
        } else {
            buffer_of(object, vm)?.contiguous_or_collect(|bytes| work(Subject::Bytes(bytes)))
        }
    }
}

impl<'a> Subject<'a> {
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    /// A bound beyond an end of the subject is that end.
    #[inline]
    pub fn bounds(self, start: isize, end: isize) -> Bounds {
        let place = |index: isize| match (self, index.max(0).cast_unsigned()) {
            (Self::Text(text), index) => Place::of_index(text, index),
            (Self::Bytes(bytes), index) => Place { index: index.min(bytes.len()), offset: index.min(bytes.len()) },
        };
        Bounds { start: place(start), end: place(end) }
    }

    #[inline]
    pub fn piece(self, range: Range<usize>, vm: &VirtualMachine) -> PyObjectRef {
        match self {
            Self::Text(text) => text::piece(text, range, vm).into(),
            Self::Bytes(bytes) => vm.ctx.new_bytes(clamped(bytes, range).to_vec()).into(),
        }
    }
}

/// A buffer may have shrunk since it was matched.
#[inline]
pub(super) fn clamped(bytes: &[u8], range: Range<usize>) -> &[u8] {
    &bytes[range.start.min(bytes.len())..range.end.min(bytes.len())]
}

pub(super) struct Searcher<'a> {
    pattern: &'a Pattern,
    pub search: Search<'a>,
    pub matcher: Matcher,
}

impl<'a> Searcher<'a> {
    #[inline]
    pub fn new(
        pattern: &'a Pattern,
        subject: Subject<'a>,
        bounds: Bounds,
        mode: Mode,
        vm: &VirtualMachine,
    ) -> PyResult<Self> {
        pattern.check_kind(subject, vm)?;
        let is_narrow = !matches!(subject, Subject::Text(text) if !text.isascii());
        let search = Search {
            subject: clamped(subject.bytes(), 0..bounds.end.offset),
            encoding: if is_narrow { Encoding::Bytes } else { Encoding::Utf8 },
            start: bounds.start.offset,
            mode,
            must_advance: false,
        };
        Ok(Self { pattern, search, matcher: SPARE.take() })
    }

    /// The span of the next match.
    pub fn advance(&mut self, vm: &VirtualMachine) -> PyResult<Option<Range<usize>>> {
        eval_breaker::poll(vm)?;
        let mut raised = None;
        let mut must_stop = || eval_breaker::poll(vm).map_err(|exception| raised = Some(exception)).is_err();
        let span = match self.matcher.find(&self.pattern.regex, self.search, &mut must_stop) {
            Ok(is_found) => self.matcher.group(0).filter(|_| is_found),
            Err(Halt::Stopped | Halt::OutOfMemory) => return Err(raised.unwrap_or_else(|| vm.no_memory_error())),
        };
        if let Some(span) = &span {
            (self.search.start, self.search.must_advance) = (span.end, span.is_empty());
        }
        Ok(span)
    }
}

impl Drop for Searcher<'_> {
    #[inline]
    fn drop(&mut self) {
        // A finaliser may match a pattern while its thread ends.
        _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.matcher)));
    }
}
