//! RustPython's `time`, with a `sleep` that can be interrupted, the guest's own zone, and no way to set the host's clock.

use std::sync::OnceLock;

pub(super) use module::module_def;
use rustpython_vm::builtins::PyModuleDef;
use rustpython_vm::{PyResult, VirtualMachine};

use super::zone::{self, Local};
use crate::process::Process;

/// Kept here and not in the interpreter, where `_imp.create_builtin` would find it.
static ORIGINAL: OnceLock<&'static PyModuleDef> = OnceLock::new();

pub(super) fn keep_original(original: &'static PyModuleDef) {
    ORIGINAL.get_or_init(|| original);
    rustpython_stdlib::heimdall::local_time::OFFSET.get_or_init(|| |seconds, vm| Ok(local(seconds, vm)?.offset));
}

fn local(seconds: i64, vm: &VirtualMachine) -> PyResult<Local> {
    Ok(zone::at(&Process::of(vm)?.zone.lock(), seconds))
}

#[rustpython_vm::pymodule(name = "time")]
mod module {
    use std::time::{Duration, Instant};

    use jiff::Timestamp;
    use rustpython_vm::builtins::{PyFloat, PyModule, PyStrRef, PyTuple};
    use rustpython_vm::common::wtf8::Wtf8Buf;
    use rustpython_vm::function::{OptionalArg, OptionalOption, TimeoutSeconds};
    use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, TryFromObject, VirtualMachine};

    use super::{Local, local, zone};
    use crate::os::arguments::OrRaise;
    use crate::process::Process;

    const WITHHELD: [&str; 3] = ["clock_settime", "clock_settime_ns", "pthread_getcpuclockid"];
    /// Ours hand these a time with its zone filled in. They stay under their names with an underscore in front.
    const WRAPPED: [&str; 3] = ["asctime", "gmtime", "strftime"];

    pub(crate) fn module_exec(vm: &VirtualMachine, module: &Py<PyModule>) -> PyResult<()> {
        __module_exec(vm, module);
        let definition = super::ORIGINAL.get().ok_or_else(|| vm.new_system_error("the time module is missing"))?;
        let original = definition.create_module(vm)?;
        definition.exec_module(vm, &original)?;
        for name in WITHHELD {
            original.dict().pop_item(name, vm)?;
        }
        for name in WRAPPED {
            module.dict().set_item(&format!("_{name}"), original.dict().get_item(name, vm)?, vm)?;
        }
        for (name, value) in original.dict() {
            if !module.dict().contains_key(&*name, vm) {
                module.dict().set_item(&*name, value, vm)?;
            }
        }
        describe_zone(module.as_object(), vm)
    }

    fn attribute(name: &'static str, vm: &VirtualMachine) -> PyResult {
        vm.import("time", 0)?.get_attr(name, vm)
    }

    fn describe_zone(module: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        let (winter, summer) = zone::seasons(&Process::of(vm)?.zone.lock());
        module.set_attr("timezone", vm.new_pyobj(-winter.offset), vm)?;
        module.set_attr("altzone", vm.new_pyobj(-summer.offset), vm)?;
        module.set_attr("daylight", vm.new_pyobj(u8::from(winter.offset != summer.offset)), vm)?;
        module.set_attr("tzname", vm.new_pyobj((winter.name, summer.name)), vm)
    }

    /// Takes the local zone from the variable TZ.
    #[pyfunction]
    fn tzset(vm: &VirtualMachine) -> PyResult<()> {
        let variables = vm.import("posix", 0)?.get_attr("_variables", vm)?;
        let name = vm.call_method(&variables, "get", (b"TZ".to_vec(), Vec::<u8>::new()))?;
        *Process::of(vm)?.zone.lock() = name.try_bytes_like(vm, zone::named)?;
        describe_zone(&*vm.import("time", 0)?, vm)
    }

    fn whole_seconds(seconds: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult<i64> {
        let Some(seconds) = seconds else { return Ok(Timestamp::now().as_second()) };
        let whole = match seconds.downcast_ref::<PyFloat>().map(|it| it.to_f64().floor()) {
            Some(float) if float.is_nan() => return Err(vm.new_value_error("Invalid value NaN (not a number)")),
            Some(float) => (float.abs() < i64::MAX as f64).then_some(float as i64),
            None => i64::try_from(seconds.try_index(vm)?.as_bigint()).ok(),
        };
        whole.ok_or_else(|| vm.new_overflow_error("timestamp out of range for platform time_t"))
    }

    fn broken_down(seconds: i64, local: Local, vm: &VirtualMachine) -> PyResult {
        let clock = attribute("_gmtime", vm)?.call((seconds.saturating_add(local.offset),), vm)?;
        let mut fields: Vec<PyObjectRef> = clock.try_to_value(vm)?;
        fields.truncate(8);
        fields.extend([vm.new_pyobj(u8::from(local.is_dst)), vm.new_pyobj(local.name), vm.new_pyobj(local.offset)]);
        clock.class().as_object().call((vm.ctx.new_tuple(fields),), vm)
    }

    /// Converts seconds since the epoch, or the present, to a struct_time in the local zone.
    #[pyfunction]
    fn localtime(seconds: OptionalOption<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        let seconds = whole_seconds(seconds.flatten(), vm)?;
        broken_down(seconds, local(seconds, vm)?, vm)
    }

    /// Converts a local time to seconds since the epoch.
    #[pyfunction]
    fn mktime(time: PyObjectRef, vm: &VirtualMachine) -> PyResult<f64> {
        let time =
            time.downcast::<PyTuple>().map_err(|_| vm.new_type_error("Tuple or struct_time argument required"))?;
        let fields: Vec<i32> = time.as_object().try_to_value(vm)?;
        let [year, month, day, hour, minute, second, _, _, is_dst] = fields[..] else {
            return Err(vm.new_type_error("mktime(): illegal time tuple argument"));
        };
        let (fields, is_dst) = ([year, month, day, hour, minute, second], (is_dst >= 0).then_some(is_dst > 0));
        let seconds = zone::seconds(&Process::of(vm)?.zone.lock(), fields, is_dst);
        seconds.map(|seconds| seconds as f64).ok_or_else(|| vm.new_overflow_error("mktime argument out of range"))
    }

    fn or_now(time: OptionalArg, vm: &VirtualMachine) -> PyResult {
        time.into_option().map_or_else(|| localtime(OptionalArg::Missing, vm), Ok)
    }

    /// Converts a struct_time, or the present, to a string such as 'Sat Jun 06 16:26:11 1998'.
    #[pyfunction]
    fn asctime(time: OptionalArg, vm: &VirtualMachine) -> PyResult {
        attribute("_asctime", vm)?.call((or_now(time, vm)?,), vm)
    }

    /// Converts seconds since the epoch, or the present, to a string in local time.
    #[pyfunction]
    fn ctime(seconds: OptionalOption<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        asctime(OptionalArg::Present(localtime(seconds, vm)?), vm)
    }

    /// Converts a struct_time, or the present, to a string in the given format.
    #[pyfunction]
    fn strftime(format: PyStrRef, time: OptionalArg, vm: &VirtualMachine) -> PyResult {
        let time = or_now(time, vm)?;
        // The C library would fill these in from the host's zone.
        let (mut filled, mut points) = (Wtf8Buf::new(), format.as_wtf8().code_points());
        while let Some(point) = points.next() {
            let letter = if point == '%' { points.next() } else { None };
            match letter.and_then(|letter| letter.to_char()) {
                Some('s') => filled.push_str(&mktime(time.clone(), vm)?.to_string()),
                Some('Z') if let Some(name) = zone_name(&time, vm)? => filled.push_str(&name),
                Some('z') if let Some(offset) = field::<i64>(&time, "tm_gmtoff", vm)? => {
                    let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs() / 60);
                    filled.push_str(&format!("{sign}{:02}{:02}", minutes / 60, minutes % 60));
                }
                _ => std::iter::once(point).chain(letter).for_each(|point| filled.push(point)),
            }
        }
        attribute("_strftime", vm)?.call((vm.ctx.new_str(filled), time), vm)
    }

    /// One that only a struct_time has, and that may be None.
    fn field<T: TryFromObject>(time: &PyObject, name: &'static str, vm: &VirtualMachine) -> PyResult<Option<T>> {
        vm.get_attribute_opt(time, name)?.map_or(Ok(None), |value| value.try_into_value(vm))
    }

    /// The time's own, or else that of its season. A `%` in it is escaped.
    fn zone_name(time: &PyObject, vm: &VirtualMachine) -> PyResult<Option<String>> {
        if let Some(name) = field::<String>(time, "tm_zone", vm)? {
            return Ok(Some(name.replace('%', "%%")));
        }
        let Some(flag) = time.downcast_ref::<PyTuple>().and_then(|time| time.as_slice().get(8)) else {
            return Ok(None);
        };
        let (winter, summer) = zone::seasons(&Process::of(vm)?.zone.lock());
        Ok(Some(match flag.try_to_value::<i32>(vm)? {
            ..0 => String::new(),
            0 => winter.name,
            1.. => summer.name,
        }))
    }

    /// Waits for the given number of seconds.
    #[pyfunction]
    fn sleep(seconds: TimeoutSeconds, vm: &VirtualMachine) -> PyResult<()> {
        let duration = match seconds.to_secs_f64() {
            ..0.0 => return Err(vm.new_value_error("sleep length must be non-negative")),
            seconds => {
                Duration::try_from_secs_f64(seconds).map_err(|_| vm.new_overflow_error("sleep length is too large"))?
            }
        };
        // After a signal's handler, only the rest is slept.
        let start = Instant::now();
        Process::of(vm)?.blocking(vm, |cancel| cancel.sleep(duration.saturating_sub(start.elapsed())))?.or_raise(vm)
    }
}
