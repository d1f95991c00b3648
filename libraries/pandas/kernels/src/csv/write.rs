//! Writing columns as records, with the quoting of Python's `csv` module.

use std::ops::Range;

use heimdall_arrays::Result;

use crate::text::Text;
use crate::{invalid, numbers, parallel};

/// About a millisecond of work.
const CELLS_PER_TASK: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Minimal,
    All,
    NonNumeric,
    Never,
}

pub struct Style<'a> {
    pub delimiter: &'a [u8],
    pub terminator: &'a [u8],
    pub missing: &'a [u8],
    pub quote: Option<u8>,
    pub doubles_quotes: bool,
    pub escape: Option<u8>,
    pub quoting: Quoting,
}

pub enum Cells<'a> {
    Ints(&'a [i64]),
    Floats(&'a [f64]),
    Text(&'a Text),
    /// Numbers that were written elsewhere.
    Numerals(&'a Text),
}

impl Cells<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Ints(values) => values.len(),
            Self::Floats(values) => values.len(),
            Self::Text(text) | Self::Numerals(text) => text.len(),
        }
    }
}

/// The records of these rows, in pieces.
pub fn write(columns: &[Cells<'_>], rows: Range<usize>, style: &Style<'_>) -> Result<Vec<Vec<u8>>> {
    if columns.iter().any(|cells| cells.len() < rows.end) {
        return invalid("a column is shorter than the rows to write");
    }
    let mut is_special = [false; 256];
    let marks = [&style.delimiter[..style.delimiter.len().min(1)], style.terminator, b"\r\n"];
    for &byte in marks.into_iter().flatten().chain(&style.quote).chain(&style.escape) {
        is_special[usize::from(byte)] = true;
    }
    parallel::map(parallel::ranges(rows.len(), CELLS_PER_TASK / columns.len().max(1) + 1), |part| {
        let (mut out, mut digits) = (Vec::new(), Vec::new());
        for row in rows.start + part.start..rows.start + part.end {
            for (number, cells) in columns.iter().enumerate() {
                if number > 0 {
                    out.extend_from_slice(style.delimiter);
                }
                digits.clear();
                let (value, is_number) = match cells {
                    Cells::Ints(values) => {
                        numbers::write_int(values[row], &mut digits);
                        (Some(&digits[..]), true)
                    }
                    Cells::Floats(values) if values[row].is_nan() => (None, false),
                    Cells::Floats(values) => {
                        numbers::write_float(values[row], &mut digits);
                        (Some(&digits[..]), true)
                    }
                    Cells::Text(text) => (text.get(row), false),
                    Cells::Numerals(text) => (text.get(row), text.get(row).is_some()),
                };
                let value = value.unwrap_or(style.missing);
                // A record of one empty field would be a blank line.
                let is_quoted = style.quoting == Quoting::All
                    || style.quoting == Quoting::NonNumeric && !is_number
                    || value.is_empty() && columns.len() == 1;
                if is_quoted || value.iter().any(|&byte| is_special[usize::from(byte)]) {
                    style.guarded(value, is_quoted, &mut out)?;
                } else {
                    out.extend_from_slice(value);
                }
            }
            out.extend_from_slice(style.terminator);
        }
        Ok(out)
    })
}

impl Style<'_> {
    fn guarded(&self, value: &[u8], mut is_quoted: bool, out: &mut Vec<u8>) -> Result<()> {
        let (start, quote) = (out.len(), self.quote.filter(|_| self.quoting != Quoting::Never));
        for (at, &byte) in value.iter().enumerate() {
            let separates =
                value[at..].starts_with(self.delimiter) || self.terminator.contains(&byte) || b"\r\n".contains(&byte);
            if Some(byte) == quote && self.doubles_quotes {
                is_quoted = true;
                out.push(byte);
            } else if separates && quote.is_some() {
                is_quoted = true;
            } else if separates || Some(byte) == self.quote || Some(byte) == self.escape {
                let Some(escape) = self.escape else { return invalid("need to escape, but no escapechar set") };
                out.push(escape);
            }
            out.push(byte);
        }
        if let Some(quote) = quote.filter(|_| is_quoted) {
            out.insert(start, quote);
            out.push(quote);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tests::text;

    #[test]
    fn only_what_would_be_misread_is_quoted() {
        let style = Style {
            delimiter: b",",
            terminator: b"\n",
            missing: b"",
            quote: Some(b'"'),
            doubles_quotes: true,
            escape: None,
            quoting: Quoting::Minimal,
        };
        let names = text("a,b c\"d -");
        let written = write(&[Cells::Text(&names), Cells::Floats(&[1.0, f64::NAN, 0.5])], 0..3, &style).unwrap();
        assert_eq!(written.concat(), b"\"a,b\",1.0\n\"c\"\"d\",\n,0.5\n");
    }
}
