//! `--stat` and the other forms that count lines.

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::Outcome;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::lines::Compared;
use super::{Change, DiffOptions};
use crate::Repository;
use crate::dates::counted;
use crate::store::{EXECUTABLE, FILE, SYMLINK};

#[derive(Clone, Copy)]
pub(crate) enum Count {
    Lines { added: usize, removed: usize },
    Bytes { old: usize, new: usize },
    Unmerged,
}

impl Count {
    pub fn lines(self) -> (usize, usize) {
        if let Self::Lines { added, removed } = self { (added, removed) } else { (0, 0) }
    }

    pub fn columns(self) -> String {
        if let Self::Bytes { .. } = self {
            "-\t-\t".into()
        } else {
            format!("{}\t{}\t", self.lines().0, self.lines().1)
        }
    }
}

pub(crate) fn digits(number: usize) -> usize {
    number.checked_ilog10().map_or(1, |log| log as usize + 1)
}

pub(crate) fn totals(counts: impl Iterator<Item = Count>) -> String {
    let (mut files, mut added, mut removed) = (0, 0, 0);
    for (more, fewer) in counts.filter(|count| !matches!(count, Count::Unmerged)).map(Count::lines) {
        (files, added, removed) = (files + 1, added + more, removed + fewer);
    }
    let mut text = format!(" {} changed", counted(files, "file"));
    if files > 0 && (added > 0 || removed == 0) {
        text += &format!(", {}(+)", counted(added, "insertion"));
    }
    if files > 0 && (removed > 0 || added == 0) {
        text += &format!(", {}(-)", counted(removed, "deletion"));
    }
    text
}

/// The end of a name that is too long, from a slash if there is one.
pub(crate) fn fit(name: &str, width: usize) -> String {
    let (mut rest, mut rest_width) = (name.chars(), name.width());
    if rest_width <= width {
        return format!("{name}{:1$}", "", width - rest_width);
    }
    while rest_width > width.saturating_sub(3)
        && let Some(first) = rest.next()
    {
        rest_width = rest_width.saturating_sub(first.width().unwrap_or(0));
    }
    let rest = &rest.as_str()[rest.as_str().find('/').unwrap_or(0)..];
    format!("...{rest}{:1$}", "", width.saturating_sub(3 + rest.width()))
}

fn write_graph(out: &mut dyn Write, rows: &[(String, Count)], options: &DiffOptions) -> Outcome<()> {
    let most = rows.iter().map(|(_, count)| count.lines().0 + count.lines().1).max().unwrap_or(0);
    let (mut number_width, mut bar_width) = (digits(most), most);
    for (_, count) in rows {
        match *count {
            Count::Bytes { old, new } => {
                (number_width, bar_width) = (number_width.max(3), bar_width.max(10 + digits(old) + digits(new)));
            }
            Count::Unmerged => bar_width = bar_width.max(4),
            Count::Lines { .. } => {}
        }
    }
    let longest = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let mut name_width = options.name_width.map_or(longest, |limit| limit.min(longest));
    let (fixed, width) = (number_width + 6, options.stat_width.max(22 + number_width));
    if name_width + fixed + bar_width > width {
        if bar_width + fixed > width * 3 / 8 {
            bar_width = (width * 3 / 8).saturating_sub(fixed).max(6);
        }
        name_width = name_width.min(width - fixed - bar_width);
        bar_width = width - fixed - name_width;
    }
    let scale = |count: usize| if count == 0 { 0 } else { 1 + count * (bar_width - 1) / most };
    for (name, count) in rows {
        write!(out, " {} | ", fit(name, name_width))?;
        match *count {
            Count::Unmerged => writeln!(out, "{:>number_width$}", "Unmerged")?,
            Count::Bytes { old: 0, new: 0 } => writeln!(out, "{:>number_width$}", "Bin")?,
            Count::Bytes { old, new } => writeln!(out, "{:>number_width$} {old} -> {new} bytes", "Bin")?,
            Count::Lines { added, removed } => {
                let (total, mut pluses, mut minuses) = (added + removed, added, removed);
                if bar_width <= most {
                    let bar = scale(total).max(usize::from(added > 0) + usize::from(removed > 0));
                    pluses = if added < removed { scale(added) } else { bar - scale(removed) };
                    minuses = bar - pluses;
                }
                let space = if total > 0 { " " } else { "" };
                writeln!(out, "{total:number_width$}{space}{:+<pluses$}{:-<minuses$}", "", "")?;
            }
        }
    }
    Ok(())
}

fn compact_note(change: &Change) -> &'static str {
    match change.modes() {
        [0, SYMLINK] => " (new +l)",
        [0, EXECUTABLE] => " (new +x)",
        [0, _] => " (new)",
        [_, 0] => " (gone)",
        [old, new] if old == new => "",
        [SYMLINK, _] => " (mode -l)",
        [_, SYMLINK] => " (mode +l)",
        [FILE, _] => " (mode +x)",
        _ => " (mode -x)",
    }
}

impl Repository<'_> {
    /// Both names of a renamed file, with what they share outside braces.
    pub fn rename_label(&self, old: &[u8], new: &[u8]) -> String {
        let (old, new) = (self.quote(old), self.quote(new));
        let shared = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let start = old.as_bytes()[..shared].rfind_byte(b'/').map_or(0, |slash| slash + 1);
        // The slash that ends the shared start may also begin the shared end.
        let [old_rest, new_rest] = [&old, &new].map(|name| &name.as_bytes()[start.saturating_sub(1)..]);
        let shared = old_rest.iter().rev().zip(new_rest.iter().rev()).take_while(|(a, b)| a == b).count();
        let end = old_rest[old_rest.len() - shared..].find_byte(b'/').map_or(0, |slash| shared - slash);
        if start + end == 0 || old.starts_with('"') || new.starts_with('"') {
            return format!("{old} => {new}");
        }
        let [from, to] = [&old, &new].map(|name| &name[start..start.max(name.len() - end)]);
        format!("{}{{{from} => {to}}}{}", &old[..start], &old[old.len() - end..])
    }

    fn label(&self, change: &Change, options: &DiffOptions) -> String {
        match &change.source {
            Some(source) => self.rename_label(options.shorten(&source.path), options.shorten(&change.path)),
            None => self.quote(options.shorten(&change.path)),
        }
    }

    /// `None` if only white space that does not count has changed.
    fn count(&self, change: &Change, options: &DiffOptions) -> Outcome<Option<Count>> {
        if change.letter() == 'U' {
            return Ok(Some(Count::Unmerged));
        }
        let ([old, new], is_same) = (self.contents(change)?, change.ids()[0] == change.ids()[1]);
        if self.is_binary_pair(&change.path, [&old, &new]) {
            let [old, new] = if is_same { [0, 0] } else { [old.len(), new.len()] };
            return Ok(Some(Count::Bytes { old, new }));
        }
        let (mut added, mut removed) = (0, 0);
        if !is_same {
            let compared = Compared::new(&old, &new, options.comparison);
            for edit in compared.hunks(options, None).into_iter().flat_map(|hunk| &compared.edits[hunk.edits]) {
                (added, removed) = (added + edit.new.len(), removed + edit.old.len());
            }
        }
        let is_empty = added + removed == 0 && change.letter() == 'M' && change.modes()[0] == change.modes()[1];
        Ok((!is_empty).then_some(Count::Lines { added, removed }))
    }

    /// Gives whether a patch after it needs an empty line.
    pub fn write_stats(&self, out: &mut dyn Write, changes: &[Change], options: &DiffOptions) -> Outcome<bool> {
        let (counts_lines, mut rows) = (options.stat || options.numstat || options.shortstat, Vec::new());
        for change in changes.iter().filter(|_| counts_lines) {
            let Some(count) = self.count(change, options)? else { continue };
            let label = self.label(change, options);
            if options.numstat && options.ends_in_nul {
                let source = change.source.iter().flat_map(|it| [b"\0", options.shorten(&it.path), b"\0"]);
                let names = source.chain([options.shorten(&change.path), b"\0"]).collect::<Vec<_>>().concat();
                out.write_all(&[count.columns().as_bytes(), &names].concat())?;
            } else if options.numstat {
                writeln!(out, "{}{label}", count.columns())?;
            }
            rows.push((label + if options.compact_summary { compact_note(change) } else { "" }, count));
        }
        if options.stat {
            write_graph(out, &rows, options)?;
        }
        for _ in [options.stat, options.shortstat].into_iter().filter(|&is_on| is_on && !rows.is_empty()) {
            writeln!(out, "{}", totals(rows.iter().map(|(_, count)| *count)))?;
        }
        let mut summary = Vec::new();
        for change in changes.iter().filter(|_| options.summary) {
            self.write_summary(&mut summary, change, &self.label(change, options))?;
        }
        out.write_all(&summary)?;
        Ok(counts_lines || !summary.is_empty())
    }

    pub fn write_summary(&self, out: &mut dyn Write, change: &Change, label: &str) -> Outcome<()> {
        if let Some(source) = change.source.as_ref().filter(|source| source.percent > 0) {
            writeln!(out, " {} {label} ({}%)", if source.is_copy { "copy" } else { "rename" }, source.percent)?;
        }
        match change.modes() {
            [old, new] if old == new => {}
            [0, mode] => writeln!(out, " create mode {mode:06o} {label}")?,
            [mode, 0] => writeln!(out, " delete mode {mode:06o} {label}")?,
            [old, new] if change.source.is_some() => writeln!(out, " mode change {old:06o} => {new:06o}")?,
            [old, new] => writeln!(out, " mode change {old:06o} => {new:06o} {label}")?,
        }
        Ok(())
    }
}
