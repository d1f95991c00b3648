//! What `csv.writer` returns.

use heimdall_csv::{Field, RecordWriter};
use rustpython_vm::builtins::PyStr;
use rustpython_vm::protocol::{PyIterReturn, PyNumber};
use rustpython_vm::{AsObject, Py, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

use super::dialect::Dialect;
use super::{FIELDS_BETWEEN_CHECKS, csv_error, new_text};

/// Writes rows to a file.
#[pyclass(module = "_csv", name = "writer", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Writer {
    write: PyObjectRef,
    dialect: PyRef<Dialect>,
}

impl Writer {
    pub fn new(write: PyObjectRef, dialect: PyRef<Dialect>) -> Self {
        Self { write, dialect }
    }
}

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl Writer {
    #[pygetset]
    fn dialect(this: &Py<Self>) -> PyRef<Dialect> {
        this.dialect.clone()
    }

    /// Writes the values as one record, and returns what the file's `write` does.
    #[pymethod]
    fn writerow(this: &Py<Self>, row: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let values = row.get_iter(vm).map_err(|error| match error.fast_isinstance(vm.ctx.exceptions.type_error) {
            true => csv_error(format!("iterable expected, not {}", row.class().name()), vm),
            false => error,
        })?;
        let mut record = RecordWriter::new(&this.dialect.0);
        for index in 0usize.. {
            if index.is_multiple_of(FIELDS_BETWEEN_CHECKS) {
                vm.check_signals()?;
            }
            let PyIterReturn::Return(value) = values.next(vm)? else { break };
            let added = match value.downcast_ref::<PyStr>() {
                Some(text) => record.field(Field::Text, text.as_bytes()),
                None if vm.is_none(&value) => record.field(Field::Null, b""),
                None if PyNumber::check(&value) => record.field(Field::Number, value.str(vm)?.as_bytes()),
                None => record.field(Field::Other, value.str(vm)?.as_bytes()),
            };
            added.map_err(|error| csv_error(error, vm))?;
        }
        this.write.call((new_text(&record.finish().map_err(|error| csv_error(error, vm))?, vm)?,), vm)
    }

    /// Writes each row.
    #[pymethod]
    fn writerows(this: &Py<Self>, rows: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let rows = rows.get_iter(vm)?;
        while let PyIterReturn::Return(row) = rows.next(vm)? {
            Self::writerow(this, row, vm)?;
        }
        Ok(())
    }
}
