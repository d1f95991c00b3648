//! What `csv.reader` returns.

use std::sync::atomic::{AtomicUsize, Ordering};

use heimdall_csv::{Quoting, RecordReader};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyFloat, PyStr};
use rustpython_vm::protocol::{PyIter, PyIterReturn};
use rustpython_vm::types::{IterNext, Iterable, SelfIter};
use rustpython_vm::{AsObject, Py, PyPayload, PyRef, PyResult, VirtualMachine};

use super::dialect::Dialect;
use super::module::State;
use super::{FIELDS_BETWEEN_CHECKS, csv_error, new_text};

/// An iterator of the records in some lines.
#[pyclass(module = "_csv", name = "reader", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Reader {
    lines: PyIter,
    dialect: PyRef<Dialect>,
    state: PyRef<State>,
    #[pytraverse(skip)]
    lines_read: AtomicUsize,
    /// How many fields the last record had, which the next is likely to have.
    #[pytraverse(skip)]
    width: AtomicUsize,
}

enum Failure {
    Csv(heimdall_csv::Error),
    Raised(PyBaseExceptionRef),
}

impl From<heimdall_csv::Error> for Failure {
    fn from(error: heimdall_csv::Error) -> Self {
        Self::Csv(error)
    }
}

impl Reader {
    pub fn new(lines: PyIter, dialect: PyRef<Dialect>, state: PyRef<State>) -> Self {
        Self { lines, dialect, state, lines_read: 0.into(), width: 0.into() }
    }

    fn next_line(&self, vm: &VirtualMachine) -> PyResult<Option<PyRef<PyStr>>> {
        vm.check_signals()?;
        let before = self.lines_read.load(Ordering::Relaxed);
        let PyIterReturn::Return(line) = self.lines.next(vm)? else { return Ok(None) };
        let line = line.downcast::<PyStr>().map_err(|other| {
            let class = other.class().name().to_string();
            csv_error(
                format!("iterator should return strings, not {class} (the file should be opened in text mode)"),
                vm,
            )
        })?;
        if self.lines_read.fetch_add(1, Ordering::Relaxed) != before {
            return Err(csv_error("iterator has already advanced the reader", vm));
        }
        Ok(Some(line))
    }
}

fn value(field: &[u8], is_quoted: bool, quoting: Quoting, vm: &VirtualMachine) -> PyResult {
    if field.is_empty() && !is_quoted && quoting.tells_nulls() {
        return Ok(vm.ctx.none());
    }
    let text = new_text(field, vm)?;
    if !field.is_empty() && !is_quoted && matches!(quoting, Quoting::NonNumeric | Quoting::Strings) {
        return PyFloat::class(&vm.ctx).as_object().call((text,), vm);
    }
    Ok(text.into())
}

#[pyclass(with(IterNext, Iterable), flags(DISALLOW_INSTANTIATION))]
impl Reader {
    #[pygetset]
    fn dialect(this: &Py<Self>) -> PyRef<Dialect> {
        this.dialect.clone()
    }

    #[pygetset]
    fn line_num(this: &Py<Self>) -> usize {
        this.lines_read.load(Ordering::Relaxed)
    }
}

impl SelfIter for Reader {}

impl IterNext for Reader {
    fn next(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        let dialect = &this.dialect.0;
        let mut record = RecordReader::new(dialect, this.state.field_limit.load(Ordering::Relaxed));
        let mut fields = Vec::with_capacity(this.width.load(Ordering::Relaxed));
        let mut take = |field: &[u8], is_quoted| {
            fields.push(value(field, is_quoted, dialect.format().quoting, vm).map_err(Failure::Raised)?);
            if fields.len().is_multiple_of(FIELDS_BETWEEN_CHECKS) {
                vm.check_signals().map_err(Failure::Raised)
            } else {
                Ok(())
            }
        };
        loop {
            let line = this.next_line(vm)?;
            let is_complete = match &line {
                Some(line) => record.line(line.as_bytes(), &mut take),
                None => record.end(&mut take),
            };
            match is_complete {
                Ok(true) => break,
                Ok(false) if line.is_none() => return Ok(PyIterReturn::StopIteration(None)),
                Ok(false) => {}
                Err(Failure::Csv(error)) => return Err(csv_error(error, vm)),
                Err(Failure::Raised(exception)) => return Err(exception),
            }
        }
        this.width.store(fields.len(), Ordering::Relaxed);
        Ok(PyIterReturn::Return(vm.ctx.new_list(fields).into()))
    }
}
