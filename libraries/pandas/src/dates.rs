//! `_frame_dates`: columns of times, as `int64` ticks. `python/_frame_dates.pyi` has the types.
//!
//! A function gives `None` for a directive or a zone that the kernels do not know.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "_frame_dates")]
mod module {
    use heimdall_frames::dates::{self, Pattern};
    use heimdall_numpy::bridge::OrRaise;
    use rustpython_vm::builtins::PyStrRef;
    use rustpython_vm::{PyObjectRef, PyRef, PyResult, TryFromObject, VirtualMachine};

    use crate::columns::{Ints, bytes_of, choice, if_supported, text, two_vectors, vector};
    use crate::text::PyText;

    /// The ticks in a second, from the name of a unit.
    struct Unit(i64);

    impl TryFromObject for Unit {
        fn try_from_object(vm: &VirtualMachine, name: PyObjectRef) -> PyResult<Self> {
            let units = [("s", 1), ("ms", 1000), ("us", 1_000_000), ("ns", 1_000_000_000)];
            choice(&name.try_into_value::<PyStrRef>(vm)?, &units, vm).map(Self)
        }
    }

    #[pyfunction]
    fn field(ticks: Ints, unit: Unit, name: PyStrRef, vm: &VirtualMachine) -> PyResult {
        vector(dates::field(&ticks.0.read(), unit.0, &name.to_string_lossy()), vm)
    }

    #[pyfunction]
    fn format(ticks: Ints, unit: Unit, pattern: PyStrRef, vm: &VirtualMachine) -> PyResult {
        if_supported(dates::format(&ticks.0.read(), unit.0, bytes_of(&pattern)), |written| text(written, vm), vm)
    }

    /// The ticks, their unit, and any offsets. With no format, the strings are ISO 8601.
    #[pyfunction]
    fn parse(column: PyRef<PyText>, format: Option<PyStrRef>, vm: &VirtualMachine) -> PyResult {
        let pattern = format.as_ref().map_or(Pattern::Iso, |format| Pattern::Format(bytes_of(format)));
        let wrap = |parsed: heimdall_arrays::Result<dates::Parsed>| {
            let parsed = parsed.or_raise(vm)?;
            let offsets = parsed.offsets.map(|offsets| vector(Ok(offsets), vm)).transpose()?;
            let unit = if parsed.per_second == 1_000_000 { "us" } else { "ns" };
            Ok(vm.new_pyobj((vector(Ok(parsed.ticks), vm)?, unit, offsets)))
        };
        if_supported(dates::parse(column.rows(), &pattern), wrap, vm)
    }

    #[pyfunction]
    fn utc_offsets(ticks: Ints, unit: Unit, zone: PyStrRef, vm: &VirtualMachine) -> PyResult {
        if_supported(dates::utc_offsets(&ticks.0.read(), unit.0, &zone.to_string_lossy()), |all| vector(all, vm), vm)
    }

    #[pyfunction]
    fn local_offsets(ticks: Ints, unit: Unit, zone: PyStrRef, vm: &VirtualMachine) -> PyResult {
        let offsets = dates::local_offsets(&ticks.0.read(), unit.0, &zone.to_string_lossy());
        if_supported(offsets, |pair| two_vectors(pair, vm), vm)
    }
}
