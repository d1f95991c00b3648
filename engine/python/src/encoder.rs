//! A short cut for text files, which otherwise run a Python function to encode each write.

use rustpython_vm::builtins::PyStr;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

/// Where the method that it replaces is kept, for text with surrogates.
const GENERAL: &str = "_general_encode";

pub(super) fn accelerate(vm: &VirtualMachine) -> PyResult<()> {
    let class = vm.import("encodings.utf_8", 0)?.get_attr("utf_8", vm)?.get_attr("IncrementalEncoder", vm)?;
    class.set_attr(GENERAL, class.get_attr("encode", vm)?, vm)?;
    class.set_attr("encode", vm.new_method("encode", vm.ctx.types.object_type, encode), vm)
}

fn encode(encoder: PyObjectRef, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
    match args.args.first().and_then(|text| text.downcast_ref::<PyStr>()?.to_str()) {
        Some(text) => Ok(vm.ctx.new_bytes(text.into()).into()),
        None => vm.call_method(&encoder, GENERAL, args),
    }
}
