//! Reading records into columns, on every core.

use std::ops::Range;

use heimdall_arrays::{Result, guard};

use super::column::{Column, Kind, Reader, Rule, Wanted};
use super::records::{Dialect, Records};
use crate::parallel;

/// The bytes of one task.
const RUN: usize = if cfg!(test) { 16 } else { 1 << 20 };
const RUNS_PER_CORE: usize = 4;

/// What becomes of a record with more fields than there are columns.
#[derive(Clone, Copy, PartialEq)]
pub enum LongRows {
    /// It is left out, and listed in [`Table::bad_lines`].
    Skip,
    Truncate,
}

pub struct Layout<'a> {
    pub dialect: &'a Dialect,
    /// One for each field of a record.
    pub rules: &'a [&'a Rule],
    pub long_rows: LongRows,
    /// The sorted numbers of the lines to leave out.
    pub skipped: &'a [usize],
}

#[derive(Debug, PartialEq)]
pub struct BadLine {
    /// From 0.
    pub line: usize,
    pub fields: usize,
}

pub struct Table {
    /// Those that are wanted.
    pub columns: Vec<Column>,
    pub length: usize,
    pub bad_lines: Vec<BadLine>,
    /// The line of a quote that is never closed.
    pub unclosed: Option<usize>,
}

/// The records that start within some bytes.
struct Run {
    bytes: Range<usize>,
    first_line: usize,
    lines: usize,
    length: usize,
    readers: Vec<Reader>,
    bad_lines: Vec<BadLine>,
    is_unclosed: bool,
}

impl Layout<'_> {
    fn run(&self, data: &[u8], bytes: Range<usize>, first_line: usize, wanted: &[Wanted]) -> Result<Run> {
        // A long record is seldom met, so it is found by reading it, and the run is then read again without it.
        let run = self.run_without(data, bytes.clone(), first_line, wanted, &[])?;
        if run.bad_lines.is_empty() {
            return Ok(run);
        }
        Ok(Run {
            bad_lines: run.bad_lines.iter().map(|bad| BadLine { ..*bad }).collect(),
            ..self.run_without(data, bytes, first_line, wanted, &run.bad_lines)?
        })
    }

    fn run_without(
        &self,
        data: &[u8],
        bytes: Range<usize>,
        first_line: usize,
        wanted: &[Wanted],
        left_out: &[BadLine],
    ) -> Result<Run> {
        let mut records = Records::new(data, self.dialect);
        (records.at, records.lines) = (bytes.start, first_line);
        let mut readers: Vec<_> = wanted.iter().map(|&wanted| Reader::new(wanted)).collect();
        let (mut length, mut bad_lines, mut left_out) = (0_usize, Vec::new(), left_out.iter().peekable());
        while records.seek(bytes.end, self.skipped) {
            let line = records.lines - first_line;
            if left_out.next_if(|bad| bad.line == line).is_some() {
                records.record(|_, _| Ok(()))?;
                continue;
            }
            let mut keep = |number: usize, field: &[u8]| match wanted.get(number) {
                None | Some(Wanted::Nothing) => Ok(()),
                Some(_) => readers[number].push(field, self.rules[number]),
            };
            let fields = records.record(&mut keep)?;
            (fields..wanted.len()).try_for_each(|number| keep(number, b""))?;
            if fields > wanted.len() && self.long_rows == LongRows::Skip {
                bad_lines.push(BadLine { line, fields });
            }
            length += 1;
            // Short records under a wide header take far more memory than their bytes.
            if length.is_multiple_of(1 << 12) {
                guard::check_cancelled()?;
                guard::admit(length.saturating_mul(wanted.len()), 8)?;
            }
        }
        let (lines, is_unclosed) = (records.lines - first_line, records.is_unclosed);
        Ok(Run { bytes: bytes.start..records.at, first_line, lines, length, readers, bad_lines, is_unclosed })
    }

    /// Where runs would start if no line end were within quotes.
    fn guesses(&self, data: &[u8]) -> Vec<Range<usize>> {
        let (mut runs, mut start) = (Vec::new(), 0);
        while start < data.len() {
            let from = data.len().min(start + RUN);
            let found = memchr::memchr(self.dialect.terminator.unwrap_or(b'\n'), &data[from..]);
            let end = found.map_or(data.len(), |length| from + length + 1);
            runs.push(start..end);
            start = end;
        }
        runs
    }
}

/// Moves what some runs have read to the ends of the columns. The next runs then use the same memory.
fn gather(runs: &mut [Run], columns: &mut [Vec<Reader>], runs_left: usize) -> Result<()> {
    let mut tasks: Vec<_> = columns.iter_mut().map(|column| (column, Vec::new())).collect();
    for run in runs.iter_mut() {
        tasks.iter_mut().zip(std::mem::take(&mut run.readers)).for_each(|((_, more), reader)| more.push(reader));
    }
    let cells = runs.iter().map(|run| run.length).sum::<usize>() * tasks.len();
    parallel::map_if_large(cells, tasks, |(column, more)| {
        let left = runs_left + more.len();
        more.into_iter().enumerate().try_for_each(|(done, reader)| reader.add_to(column, left - done))
    })
    .map(drop)
}

pub fn read(data: &[u8], layout: &Layout<'_>) -> Result<Table> {
    let wanted: Vec<_> = layout.rules.iter().map(|rule| rule.wanted).collect();
    let (guesses, wave) = (layout.guesses(data), RUNS_PER_CORE * *parallel::CORES);
    let mut columns: Vec<Vec<Reader>> = wanted.iter().map(|_| Vec::new()).collect();
    let (mut runs, mut at, mut line) = (Vec::new(), 0, 0);
    for some in guesses.chunks(wave) {
        // Lines can be left out by number only in order.
        let early = if layout.skipped.is_empty() { some.to_vec() } else { Vec::new() };
        let mut early = parallel::map(early, |bytes| layout.run(data, bytes, 0, &wanted))?.into_iter();
        for guess in some {
            let run = match early.next() {
                Some(run) if run.bytes.start == at => Run { first_line: line, ..run },
                _ => layout.run(data, at..guess.end, line, &wanted)?,
            };
            (at, line) = (run.bytes.end, line + run.lines);
            runs.push(run);
        }
        let done = runs.len();
        gather(&mut runs[done - some.len()..], &mut columns, guesses.len() - done)?;
    }

    let is_mixed = |column: &[Reader]| column.iter().map(Reader::kind).fold(Kind::Empty, Kind::with) == Kind::Mixed;
    let as_text: Vec<_> = columns.iter().map(|it| if is_mixed(it) { Wanted::Text } else { Wanted::Nothing }).collect();
    if as_text.contains(&Wanted::Text) {
        let again = parallel::map(runs.iter().collect(), |run| {
            layout.run_without(data, run.bytes.clone(), run.first_line, &as_text, &run.bad_lines)
        });
        let mut texts: Vec<_> = wanted.iter().map(|_| Vec::new()).collect();
        gather(&mut again?, &mut texts, 0)?;
        for ((column, text), _) in columns.iter_mut().zip(texts).zip(&as_text).filter(|it| *it.1 == Wanted::Text) {
            *column = text.into_iter().map(|reader| reader.after(column)).collect();
        }
    }

    let mut table = Table { columns: Vec::new(), length: 0, bad_lines: Vec::new(), unclosed: None };
    for run in runs {
        table.length += run.length;
        table.bad_lines.extend(run.bad_lines.into_iter().map(|bad| BadLine { line: bad.line + run.first_line, ..bad }));
        table.unclosed = table.unclosed.or(run.is_unclosed.then(|| run.first_line + run.lines - 1));
    }
    let kept = columns.into_iter().zip(wanted).filter(|(_, wanted)| *wanted != Wanted::Nothing).map(|(runs, _)| runs);
    table.columns = parallel::map_if_large(table.length, kept.collect(), Column::join)?;
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::csv::{Markers, Values};
    use crate::text::tests::words;

    fn two_columns(data: &str) -> Table {
        let missing = Markers::new(vec![Vec::new()]);
        let rule = Rule {
            wanted: Wanted::Inferred,
            missing,
            truths: vec![],
            falsehoods: vec![],
            thousands: None,
            decimal: b'.',
        };
        let layout =
            Layout { dialect: &Dialect::default(), rules: &[&rule, &rule], long_rows: LongRows::Skip, skipped: &[] };
        read(data.as_bytes(), &layout).unwrap()
    }

    #[test]
    fn a_late_word_makes_the_whole_column_text_as_it_was_written() {
        let table = two_columns(&format!("{}x,2.5\n", "01,1\n".repeat(9)));
        assert!(matches!(&table.columns[0].values, Values::Text(text) if words(text) == "01 ".repeat(9) + "x"));
        assert!(matches!(&table.columns[1].values, Values::Floats(values) if values[8..] == [1.0, 2.5]));
    }

    #[test]
    fn a_run_that_starts_within_quotes_is_read_again() {
        let long = "1,2\n".repeat(20);
        let table = two_columns(&format!("\"{long}\",7\nb,\n"));
        assert!(matches!(&table.columns[0].values, Values::Text(text) if words(text) == long + " b"));
        assert_eq!((table.length, &table.columns[1].missing[..]), (2, &[1][..]));
    }

    #[test]
    fn a_long_record_is_left_out_and_named() {
        let table = two_columns(&format!("{}a,b,c\n3,4\n", "1,2\n\n".repeat(6)));
        assert_eq!(table.bad_lines, [BadLine { line: 12, fields: 3 }]);
        assert!(matches!(&table.columns[0].values, Values::Ints(values) if values[5..] == [1, 3]));
    }

    #[test]
    fn an_open_quote_is_reported_with_its_line() {
        assert_eq!(two_columns("1,2\n3,\"4\n5,6\n").unclosed, Some(1));
    }
}
