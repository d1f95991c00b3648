//! Reading numbers from buffers and nested lists.

use rustpython_vm::builtins::{PyFloat, PyList, PyStr, PyTuple};
use rustpython_vm::protocol::PyBuffer;
use rustpython_vm::{PyObject, PyObjectRef, PyResult, TryFromBorrowedObject, TryFromObject, VirtualMachine};

use super::reserve;

/// An image has the most: rows, columns and channels.
const MAX_DIMENSIONS: usize = 4;

pub struct Table {
    /// Row by row. `None` is read as NaN.
    pub values: Vec<f64>,
    pub shape: Vec<usize>,
}

/// A table's values, whatever its shape.
pub struct Column(pub Vec<f64>);

impl TryFromObject for Column {
    fn try_from_object(vm: &VirtualMachine, source: PyObjectRef) -> PyResult<Self> {
        Table::read(&source, vm).map(|table| Self(table.values))
    }
}

pub fn packed(values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    values.into_iter().map(f64::to_ne_bytes).collect::<Vec<_>>().into_flattened()
}

impl Table {
    /// Raises `TypeError` for what is not a number, and `ValueError` for rows of different lengths.
    pub fn read(source: &PyObject, vm: &VirtualMachine) -> PyResult<Self> {
        let mut values = Vec::new();
        let shape = append(source, &mut values, 0, vm)?;
        Ok(Self { values, shape })
    }
}

/// Gives the shape of what it appended.
fn append(source: &PyObject, values: &mut Vec<f64>, depth: usize, vm: &VirtualMachine) -> PyResult<Vec<usize>> {
    let rows = if let Some(number) = source.downcast_ref::<PyFloat>() {
        values.push(number.to_f64());
        return Ok(Vec::new());
    } else if let Some(list) = source.downcast_ref::<PyList>() {
        list.borrow_vec().to_vec()
    } else if let Some(tuple) = source.downcast_ref::<PyTuple>() {
        tuple.as_slice().to_vec()
    } else if source.downcast_ref::<PyStr>().is_some() {
        return Err(vm.new_type_error("a string is not a number"));
    } else if source.check_buffer() {
        // The buffer of a masked array holds the values that it hides. The caller tries again with its `tolist()`.
        if source.class().has_attr(vm.ctx.intern_str("filled")) {
            return Err(vm.new_type_error("a masked array cannot be read as plain numbers"));
        }
        let buffer = PyBuffer::try_from_borrowed_object(vm, source)?;
        append_buffer(&buffer, values, vm)?;
        return Ok(buffer.desc.dim_desc.iter().map(|&(length, ..)| length).collect());
    } else {
        values.push(if vm.is_none(source) { f64::NAN } else { source.try_float(vm)?.to_f64() });
        return Ok(Vec::new());
    };
    if depth == MAX_DIMENSIONS {
        return Err(vm.new_value_error("the data has too many dimensions"));
    }
    let mut inner = None;
    for row in &rows {
        let before = values.len();
        let shape = append(row, values, depth + 1, vm)?;
        if inner.is_none() {
            // One row may be listed many times over, so the whole can be far larger than the list.
            reserve((values.len() - before) as f64 * rows.len() as f64 * 24.0, vm)?;
        }
        if *inner.get_or_insert_with(|| shape.clone()) != shape {
            return Err(vm.new_value_error("setting an array element with a sequence: the rows differ in length"));
        }
    }
    Ok([vec![rows.len()], inner.unwrap_or_default()].concat())
}

fn append_buffer(buffer: &PyBuffer, values: &mut Vec<f64>, vm: &VirtualMachine) -> PyResult<()> {
    let (format, size) = (buffer.desc.format.trim_start_matches(['@', '=', '<']), buffer.desc.itemsize);
    reserve((buffer.desc.len / size.max(1)) as f64 * 24.0, vm)?;
    macro_rules! read {
        ($kind:ty) => {
            buffer.contiguous_or_collect(|bytes| {
                values.extend(bytes.as_chunks().0.iter().map(|&bytes| <$kind>::from_ne_bytes(bytes) as f64))
            })
        };
    }
    match (format, size) {
        ("d", 8) => read!(f64),
        ("f", 4) => read!(f32),
        ("b", 1) => read!(i8),
        ("B" | "?", 1) => read!(u8),
        ("h", 2) => read!(i16),
        ("H", 2) => read!(u16),
        ("i" | "l", 4) => read!(i32),
        ("I" | "L", 4) => read!(u32),
        ("l" | "q" | "n", 8) => read!(i64),
        ("L" | "Q" | "N", 8) => read!(u64),
        _ => return Err(vm.new_type_error(format!("a buffer of format '{format}' does not hold real numbers"))),
    }
    Ok(())
}
