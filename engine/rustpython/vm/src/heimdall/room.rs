//! Asking for memory before an operation needs it. An allocation that fails in the middle of one ends the process.

use bstr::ByteSlice;

use crate::builtins::{PyByteArray, PyBytes, PyList, PyStr, PyTuple};
use crate::{PyObject, PyObjectRef, PyResult, VirtualMachine, match_class};

/// Less than this fits in what the allocator grants past the memory limit.
const LARGE: usize = 8 << 20;
/// What a short string takes, with its place in a list.
const PIECE: usize = 100;

/// Raises `MemoryError` unless a result of this size can be built, which may take twice as much as it grows.
#[inline]
pub fn check(bytes: usize, vm: &VirtualMachine) -> PyResult<()> {
    #[cold]
    fn reserve(bytes: usize, vm: &VirtualMachine) -> PyResult<()> {
        let mut room = Vec::<u8>::new();
        let outcome = room.try_reserve_exact(bytes).map_err(|_| vm.no_memory_error());
        // Or the compiler would leave the allocation out.
        std::hint::black_box(room);
        outcome
    }
    if bytes < LARGE { Ok(()) } else { reserve(bytes.saturating_mul(2), vm) }
}

/// Adds to a list of short strings, whose length is not known beforehand.
#[inline]
pub(crate) fn push_piece(pieces: &mut Vec<PyObjectRef>, piece: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
    if pieces.len() == pieces.capacity() {
        // Room for as many again.
        check(pieces.len() * (PIECE / 2), vm)?;
    }
    pieces.push(piece);
    Ok(())
}

/// For joining sequences end to end.
#[inline]
pub(crate) fn check_sum<'a>(parts: impl IntoIterator<Item = &'a PyObject>, vm: &VirtualMachine) -> PyResult<()> {
    let size = |part: &PyObject| {
        match_class!(match part {
            ref text @ PyStr => text.as_bytes().len(),
            ref bytes @ PyBytes => bytes.as_bytes().len(),
            ref bytes @ PyByteArray => bytes.borrow_buf().len(),
            ref list @ PyList => size_of_val(&*list.borrow_vec()),
            ref tuple @ PyTuple => size_of_val(tuple.as_slice()),
            _ => 0,
        })
    };
    check(parts.into_iter().map(size).fold(0, usize::saturating_add), vm)
}

/// For `replace`, whose count is negative when there is no limit.
pub(crate) fn check_replacement(
    text: &[u8],
    old: &[u8],
    new: &[u8],
    count: isize,
    vm: &VirtualMachine,
) -> PyResult<()> {
    let growth = new.len().saturating_sub(old.len());
    if text.len().saturating_mul(growth + 1) < LARGE {
        return Ok(());
    }
    let places = text.find_iter(old).take(count.cast_unsigned()).count();
    check(text.len().saturating_add(places.saturating_mul(growth)), vm)
}

/// For `split`, at a separator or else at white space.
pub(crate) fn check_pieces(text: &[u8], separator: Option<&[u8]>, most: isize, vm: &VirtualMachine) -> PyResult<()> {
    if text.len() < LARGE / 8 {
        return Ok(());
    }
    let pieces = match separator {
        Some(separator) => text.find_iter(separator).take(most.cast_unsigned()).count(),
        None => text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(most.cast_unsigned()).count(),
    };
    // The pieces do not double as they are made.
    check(pieces.saturating_mul(PIECE / 2), vm)
}
