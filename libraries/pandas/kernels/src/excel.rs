//! Reading the cells of a workbook: `.xlsx`, `.xlsb`, `.xls` or `.ods`.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use calamine::Data;
use calamine::{Range, Reader, Sheets};
use heimdall_arrays::{Error, Result, guard};

/// A sheet's cells take about this many times the bytes of a packed file. The reader cannot ask as it goes.
const EXPANSION: usize = 8;

fn with_workbook<T>(
    data: &[u8],
    read: impl FnOnce(&mut Sheets<Cursor<&[u8]>>) -> std::result::Result<T, calamine::Error>,
) -> Result<T> {
    guard::admit(data.len(), EXPANSION)?;
    let open = || read(&mut calamine::open_workbook_auto_from_rs(Cursor::new(data))?);
    match catch_unwind(AssertUnwindSafe(open)) {
        Ok(outcome) => outcome.map_err(|error| Error::Value(format!("The workbook cannot be read: {error}"))),
        Err(_) => crate::invalid("The workbook cannot be read: it is damaged"),
    }
}

pub fn sheet_names(data: &[u8]) -> Result<Vec<String>> {
    with_workbook(data, |workbook| Ok(workbook.sheet_names()))
}

pub fn sheet(data: &[u8], name: &str) -> Result<Range<Data>> {
    with_workbook(data, |workbook| workbook.worksheet_range(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_bytes_are_an_error() {
        assert!(matches!(sheet_names(b"a,b\n1,2\n"), Err(Error::Value(_))));
    }
}
