//! The standard library: its bytecode, which is what runs, and its source, which guest code sees as files.

use heimdall_vfs::{Mount, PackedFile};
use rustpython_vm::VirtualMachine;
use rustpython_vm::frozen::FrozenLib;

/// Where guest code expects the [`source`].
pub const FOLDER: &str = "/usr/lib/python3.14";

/// A constant could be copied to each place that names it.
pub(crate) static BYTECODE: &FrozenLib = rustpython_pylib::FROZEN_STDLIB;

/// The library's files. They cost nothing until one is read.
pub fn source() -> Mount {
    Mount::packed(|| {
        rustpython_pylib::source_files().map(|(path, len, deflated)| PackedFile { path, len, deflated }).collect()
    })
}

/// For a frozen module: whether it is a package, and whether it was compiled from one of those files.
pub(crate) fn find(name: &str, vm: &VirtualMachine) -> Option<(bool, bool)> {
    let module = vm.state.frozen.get(name)?;
    Some((module.package, BYTECODE.bytes.as_ptr_range().contains(&module.code.bytes.as_ptr())))
}
