//! The items of a buffer.

use std::ffi::{c_long, c_ulong};

use crate::{PyObjectRef, VirtualMachine};

/// The number at the start of some bytes, if the format is a plain one of this machine's.
#[inline]
pub(crate) fn read(format: &str, bytes: &[u8], vm: &VirtualMachine) -> Option<PyObjectRef> {
    macro_rules! number {
        ($kind:ty) => {
            <$kind>::from_ne_bytes(*bytes.first_chunk()?)
        };
    }
    Some(match format.as_bytes() {
        b"B" => vm.new_pyobj(number!(u8)),
        b"b" => vm.new_pyobj(number!(i8)),
        b"H" => vm.new_pyobj(number!(u16)),
        b"h" => vm.new_pyobj(number!(i16)),
        b"I" => vm.new_pyobj(number!(u32)),
        b"i" => vm.new_pyobj(number!(i32)),
        b"L" => vm.new_pyobj(number!(c_ulong)),
        b"l" => vm.new_pyobj(number!(c_long)),
        b"Q" => vm.new_pyobj(number!(u64)),
        b"q" => vm.new_pyobj(number!(i64)),
        b"d" => vm.new_pyobj(number!(f64)),
        _ => return None,
    })
}
