//! A file beside all of its parents at once, as a merge or a conflict is shown.

use std::io::Write;

use heimdall_command::{Failure, Outcome};

use super::DiffOptions;
use super::lines::{heading, split};
use crate::Repository;
use crate::store::{Id, Item};

/// The longest common subsequence of lost lines is not looked for beyond so many pairs.
const MAX_PAIRS: usize = 1 << 24;

/// A line of the result, with what the parents had just before it. The last row is the end of the file.
#[derive(Clone, Default)]
struct Row<'a> {
    /// One bit for each parent that lacks the line.
    added: u64,
    /// Lines that the result lacks, with a bit for each parent that has them.
    lost: Vec<(&'a [u8], u64)>,
    is_shown: bool,
    /// It is shown only to lead up to a change, so its lost lines are not.
    is_lead_in: bool,
}

/// Adds one parent's lost lines. Those that another parent lost too are listed once.
fn add_lost<'a>(known: &mut Vec<(&'a [u8], u64)>, lines: &[&'a [u8]], bit: u64) {
    if known.is_empty() || known.len() * lines.len() > MAX_PAIRS {
        known.extend(lines.iter().map(|line| (*line, bit)));
        return;
    }
    let mut common = vec![vec![0u32; lines.len() + 1]; known.len() + 1];
    for (row, (old, _)) in known.iter().enumerate() {
        for (column, new) in lines.iter().enumerate() {
            let without = common[row][column + 1].max(common[row + 1][column]);
            common[row + 1][column + 1] = if old == new { common[row][column] + 1 } else { without };
        }
    }
    let (mut row, mut column, mut merged) = (known.len(), lines.len(), Vec::new());
    while row + column > 0 {
        if row > 0 && column > 0 && known[row - 1].0 == lines[column - 1] {
            (row, column) = (row - 1, column - 1);
            merged.push((known[row].0, known[row].1 | bit));
        } else if row == 0 || (column > 0 && common[row][column - 1] >= common[row - 1][column]) {
            column -= 1;
            merged.push((lines[column], bit));
        } else {
            row -= 1;
            merged.push(known[row]);
        }
    }
    merged.reverse();
    *known = merged;
}

/// The runs of shown rows, where a gap of fewer than `gap` lines does not end a run.
fn runs(rows: &[Row], gap: usize) -> Vec<std::ops::Range<usize>> {
    let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
    for at in (0..rows.len()).filter(|&at| rows[at].is_shown) {
        match runs.last_mut() {
            // A row that only lost lines is itself a line of the gap.
            Some(run) if at == run.end || at - run.end + usize::from(rows[run.end - 1].added == 0) < gap => {
                run.end = at + 1
            }
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

fn choose_rows(rows: &mut [Row], all_parents: u64, is_dense: bool, context: usize) {
    rows.iter_mut().for_each(|row| row.is_shown = row.added != 0 || !row.lost.is_empty());
    for run in runs(rows, context).into_iter().filter(|_| is_dense) {
        let masks = rows[run.clone()].iter().flat_map(|row| row.lost.iter().map(|(_, mask)| *mask).chain([row.added]));
        let mut masks = masks.filter(|&mask| mask != 0);
        // The result simply took one side here.
        if masks.next().is_some_and(|first| first != all_parents && masks.all(|mask| mask == first)) {
            rows[run].iter_mut().for_each(|row| row.is_shown = false);
        }
    }
    for run in runs(rows, context) {
        for row in &mut rows[run.start.saturating_sub(context)..run.start] {
            (row.is_lead_in, row.is_shown) = (!row.is_shown, true);
        }
        let end = (run.end - usize::from(rows[run.end - 1].added == 0) + context).clamp(run.end, rows.len());
        rows[run.start..end].iter_mut().for_each(|row| row.is_shown = true);
    }
}

fn write_rows(out: &mut Vec<u8>, rows: &[Row], lines: &[&[u8]], parents: usize) -> Outcome<()> {
    let lines_of = |rows: &[Row], parent: usize, has_end: bool| -> usize {
        let of_row = |row: &Row| {
            row.lost.iter().filter(|it| it.1 >> parent & 1 == 1).count() + usize::from(row.added >> parent & 1 == 0)
        };
        rows.iter().map(of_row).sum::<usize>() - usize::from(has_end)
    };
    let (marker, mut previous_end, mut starts) = ("@".repeat(parents + 1), 0, vec![1; parents]);
    for run in runs(rows, 0) {
        let has_end = run.end == rows.len();
        write!(out, "{marker}")?;
        for (parent, start) in starts.iter_mut().enumerate() {
            *start += lines_of(&rows[previous_end..run.start], parent, false);
            let len = lines_of(&rows[run.clone()], parent, has_end);
            write!(out, " -{start},{len}")?;
            *start += len;
        }
        write!(out, " +{},{} {marker}", run.start + 1, run.len() - usize::from(has_end))?;
        if let Some(function) = lines[previous_end..run.start].iter().rev().find_map(|line| heading(line, None)) {
            // git drops the last character here, and scripts that compare the two expect that.
            let shown = function[..function.len().min(40)].trim_ascii_end();
            if shown.len() > 1 {
                out.extend([b" ", &shown[..shown.len() - 1]].concat());
            }
        }
        out.push(b'\n');
        for at in run.clone() {
            let lost = rows[at].lost.iter().filter(|_| !rows[at].is_lead_in).map(|(line, mask)| (*line, *mask, b'-'));
            for (line, mask, sign) in lost.chain(lines.get(at).map(|line| (*line, rows[at].added, b'+'))) {
                out.extend((0..parents).map(|parent| if mask >> parent & 1 == 1 { sign } else { b' ' }));
                out.extend([line.strip_suffix(b"\n").unwrap_or(line), b"\n"].concat());
            }
        }
        previous_end = run.end;
    }
    Ok(())
}

impl Repository<'_> {
    /// `is_working` says that the result is a file of the working tree, whose header is shown even with no hunk.
    pub fn combined_patch(
        &self,
        path: &[u8],
        parents: &[Option<Item>],
        result: Option<Item>,
        is_working: bool,
        is_dense: bool,
        options: &DiffOptions,
    ) -> Outcome<Vec<u8>> {
        if parents.len() >= 64 {
            return Err(Failure::new("a merge with 64 parents or more cannot be shown"));
        }
        let read = |item: Option<Item>| item.map_or(Ok(Default::default()), |item| self.blob(item));
        let (content, olds) = (read(result)?, parents.iter().map(|item| read(*item)).collect::<Outcome<Vec<_>>>()?);
        let is_binary = olds.iter().any(|old| self.is_binary_pair(path, [old, &content]));
        let lines = split(&content);
        let mut rows = vec![Row::default(); lines.len() + 1];
        for (parent, old) in olds.iter().enumerate().filter(|_| !is_binary) {
            let old = split(old);
            for edit in options.comparison.edits(&old, &lines) {
                add_lost(&mut rows[edit.new.start].lost, &old[edit.old], 1 << parent);
                rows[edit.new].iter_mut().for_each(|row| row.added |= 1 << parent);
            }
        }
        choose_rows(&mut rows, (1 << parents.len()) - 1, is_dense, options.context);
        let mode = |item: &Option<Item>| format!("{:06o}", item.map_or(0, |item| item.mode));
        let (modes_differ, mut out) = (parents.iter().any(|parent| mode(parent) != mode(&result)), Vec::new());
        if !(is_binary || is_working || modes_differ || rows.iter().any(|row| row.is_shown)) {
            return Ok(out);
        }
        let id =
            |item: &Option<Item>| self.abbreviate(item.map_or(Id::NULL, |it| it.id), options.full_index.then_some(40));
        let list = |show: &dyn Fn(&Option<Item>) -> String| parents.iter().map(show).collect::<Vec<_>>().join(",");
        writeln!(out, "diff --{} {}", if is_dense { "cc" } else { "combined" }, self.quote(path))?;
        writeln!(out, "index {}..{}", list(&id), id(&result.filter(|_| !is_working)))?;
        let is_new = parents.iter().all(Option::is_none);
        match result {
            _ if !modes_differ => {}
            None => writeln!(out, "deleted file mode {}", list(&mode))?,
            _ if is_new => writeln!(out, "new file mode {}", mode(&result))?,
            _ => writeln!(out, "mode {}..{}", list(&mode), mode(&result))?,
        }
        if is_binary {
            writeln!(out, "Binary files differ")?;
            return Ok(out);
        }
        for (sign, prefix, is_absent) in
            [("---", &options.prefixes[0], is_new), ("+++", &options.prefixes[1], result.is_none())]
        {
            writeln!(
                out,
                "{sign} {}",
                if is_absent { "/dev/null".into() } else { self.quote(&[prefix, path].concat()) }
            )?;
        }
        write_rows(&mut out, &rows, &lines, parents.len())?;
        Ok(out)
    }
}
