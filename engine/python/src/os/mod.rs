//! The operating system as Python sees it: the VFS, and nothing of the host.

mod arguments;
mod native;
mod posix;
mod stat;
mod time;

use std::collections::BTreeMap;

pub(super) use arguments::decode;
use rustpython_vm::Context;
use rustpython_vm::builtins::PyModuleDef;

/// Adds our native modules. Each takes the place of RustPython's own of that name.
pub(super) fn install(modules: &mut BTreeMap<&'static str, &'static PyModuleDef>, context: &Context) {
    modules.remove("time").into_iter().for_each(time::keep_original);
    let ours = [posix::module_def(context), native::module_def(context), time::module_def(context)];
    modules.extend(ours.map(|module| (module.name.as_str(), module)));
}
