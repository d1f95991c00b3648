//! `Text`, a column of strings that never changes. `python/_frame_objects.pyi` has the types.

use std::cmp::Ordering;
use std::sync::OnceLock;

use heimdall_arrays::Result;
use heimdall_arrays::guard::{self, Pace};
use heimdall_frames::text::{Part, Test, Text};
use heimdall_numpy::bridge::OrRaise;
use rustpython_vm::builtins::{PyStr, PyStrRef};
use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use crate::columns::{Ints, OBJECT_BYTES, bytes_of, choice, string, text, vector};

#[pyclass(module = "_frame_objects", name = "Text")]
#[derive(Debug, PyPayload)]
pub struct PyText {
    given: Text,
    /// The same rows with equal strings merged, kept from the first time that they were compared.
    merged: OnceLock<Text>,
}

impl PyText {
    pub fn new(text: Text) -> Self {
        Self { given: text, merged: OnceLock::new() }
    }

    pub fn rows(&self) -> &Text {
        self.merged.get().unwrap_or(&self.given)
    }

    pub fn distinct(&self) -> Result<Text> {
        let merged = self.rows().distinct()?;
        // A pool that did not shrink would only double the memory.
        if merged.entry_count() < self.given.entry_count() / 2 {
            drop(self.merged.set(merged.clone()));
        }
        Ok(merged)
    }

    /// One object for each entry of the pool, shared by its rows.
    pub fn objects(
        &self,
        missing: &PyObject,
        make: impl Fn(&[u8]) -> PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<PyObjectRef>> {
        let rows = self.rows().trimmed().or_raise(vm)?;
        guard::admit(rows.entry_count(), OBJECT_BYTES).or_raise(vm)?;
        let (mut made, mut pace) = (vec![None; rows.entry_count()], Pace::default());
        let mut objects = guard::reserve(rows.len()).or_raise(vm)?;
        for row in 0..rows.len() {
            pace.step(16).or_raise(vm)?;
            objects.push(match rows.get(row) {
                Some(value) => PyObjectRef::clone(made[rows.entry(row)].get_or_insert_with(|| make(value))),
                None => missing.to_owned(),
            });
        }
        Ok(objects)
    }
}

pub fn part<'a>(object: &'a PyObject, vm: &VirtualMachine) -> PyResult<Part<'a>> {
    let column = object.downcast_ref::<PyText>().map(|text| Part::Column(text.rows()));
    let part = column.or_else(|| object.downcast_ref::<PyStr>().map(|text| Part::Constant(bytes_of(text))));
    part.ok_or_else(|| vm.new_type_error("expected a string or a column of strings"))
}

/// A negative limit is none.
fn limit(count: isize) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl PyText {
    #[pygetset]
    fn size(this: &Py<Self>) -> usize {
        this.given.len()
    }

    #[pymethod]
    fn is_ascii(this: &Py<Self>) -> bool {
        this.rows().is_ascii()
    }

    #[pymethod]
    fn get(this: &Py<Self>, row: isize, missing: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let length = this.given.len();
        match if row < 0 { length.checked_add_signed(row) } else { Some(row.cast_unsigned()) } {
            Some(row) if row < length => Ok(this.given.get(row).map_or(missing, |value| string(value, vm))),
            _ => Err(vm.new_index_error(format!("index {row} is out of bounds for axis 0 with size {length}"))),
        }
    }

    #[pymethod]
    fn tolist(this: &Py<Self>, missing: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        Ok(vm.ctx.new_list(this.objects(&missing, |value| string(value, vm), vm)?).into())
    }

    #[pymethod]
    fn to_bytes(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        Ok(vm.ctx.new_list(this.objects(&vm.ctx.none(), |value| vm.ctx.new_bytes(value.into()).into(), vm)?).into())
    }

    #[pymethod]
    fn missing(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        vector(this.given.missing(), vm)
    }

    #[pymethod]
    fn take(this: &Py<Self>, positions: Ints, vm: &VirtualMachine) -> PyResult {
        text(this.rows().take(&positions.0.read()), vm)
    }

    #[pymethod]
    fn slice(this: &Py<Self>, start: usize, stop: usize, vm: &VirtualMachine) -> PyResult {
        text(this.rows().slice(start..stop), vm)
    }

    #[pymethod]
    fn lengths(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        vector(this.rows().lengths(), vm)
    }

    #[pymethod]
    fn test(this: &Py<Self>, name: PyStrRef, pattern: PyStrRef, vm: &VirtualMachine) -> PyResult {
        let tests = [("contains", Test::Contains), ("startswith", Test::StartsWith), ("endswith", Test::EndsWith)];
        vector(this.rows().test(choice(&name, &tests, vm)?, bytes_of(&pattern)), vm)
    }

    #[pymethod]
    fn compare(this: &Py<Self>, name: PyStrRef, other: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        type Accepts = fn(Ordering) -> bool;
        let tests: [(_, Accepts); 5] = [
            ("eq", Ordering::is_eq),
            ("lt", Ordering::is_lt),
            ("le", Ordering::is_le),
            ("gt", Ordering::is_gt),
            ("ge", Ordering::is_ge),
        ];
        vector(this.rows().compare(&part(&other, vm)?, choice(&name, &tests, vm)?), vm)
    }

    #[pymethod]
    fn ascii_case(this: &Py<Self>, is_upper: bool, vm: &VirtualMachine) -> PyResult {
        let rows = this.rows();
        text(if is_upper { rows.map_bytes(u8::to_ascii_uppercase) } else { rows.map_bytes(u8::to_ascii_lowercase) }, vm)
    }

    #[pymethod]
    fn ascii_strip(this: &Py<Self>, unwanted: PyStrRef, at_start: bool, at_end: bool, vm: &VirtualMachine) -> PyResult {
        text(this.rows().strip(bytes_of(&unwanted), at_start, at_end), vm)
    }

    #[pymethod]
    fn substring(this: &Py<Self>, start: i64, stop: i64, vm: &VirtualMachine) -> PyResult {
        text(this.rows().substring(start, stop), vm)
    }

    #[pymethod]
    fn replace(this: &Py<Self>, old: PyStrRef, new: PyStrRef, count: isize, vm: &VirtualMachine) -> PyResult {
        text(this.rows().replace(bytes_of(&old), bytes_of(&new), limit(count)), vm)
    }

    #[pymethod]
    fn split(this: &Py<Self>, separator: PyStrRef, count: isize, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let pieces = this.rows().split(bytes_of(&separator), limit(count)).or_raise(vm)?;
        pieces.into_iter().map(|piece| text(Ok(piece), vm)).collect()
    }

    #[pymethod]
    fn join(this: &Py<Self>, separator: PyStrRef, vm: &VirtualMachine) -> PyResult {
        let joined = this.rows().join(bytes_of(&separator)).or_raise(vm)?;
        guard::admit(joined.len(), 1).or_raise(vm)?;
        Ok(string(&joined, vm))
    }
}
