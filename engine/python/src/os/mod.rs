//! The operating system as Python sees it: the VFS, and nothing of the host.

mod arguments;
mod native;
mod posix;
mod sharing;
mod stat;
mod system;
mod time;
mod zone;

use std::collections::BTreeMap;

pub(super) use arguments::decode;
use rustpython_vm::Context;
use rustpython_vm::builtins::PyModuleDef;

/// Adds our native modules. Each takes the place of RustPython's own of that name.
pub(super) fn install(modules: &mut BTreeMap<&'static str, &'static PyModuleDef>, context: &Context) {
    modules.remove("time").into_iter().for_each(time::keep_original);
    let system = [posix::module_def, native::module_def, time::module_def, system::module_def, sharing::module_def];
    let ours =
        system.into_iter().chain([crate::profiler::module_def, crate::sqlite::module_def, crate::zstd::module_def]);
    modules.extend(ours.map(|definition| definition(context)).map(|module| (module.name.as_str(), module)));
}
