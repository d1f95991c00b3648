//! `column`

use std::io::{self, Write};

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{MAX_WIDTH, number_or, parse, width_or};
use heimdall_shell_common::characters::{display_width, is_blank, is_space};

use crate::shared::lines::{hold, write_line, write_repeated};

flags! {
    /// Lays lines out in columns, or with -t aligns their fields. A LIST holds names or numbers of columns.
    struct Flags: "[OPTION]... [FILE]..." {
        /// make a table
        table: bool = "-t --table",
        /// each of these characters ends a field, instead of a run of blanks
        separators: Option<Vec<u8>> = "-s --separator=CHARACTERS",
        /// put STRING between the columns, instead of two spaces
        gap: Option<Vec<u8>> = "-o --output-separator=STRING",
        /// name the columns
        names: Option<Vec<u8>> = "-N --table-columns=NAMES",
        /// do not print those names
        no_headings: bool = "-d --table-noheadings",
        /// the last of so many columns takes the rest of the line
        limit: Option<Vec<u8>> = "-l --table-columns-limit=NUM",
        /// align these columns to the right
        right: Option<Vec<u8>> = "-R --table-right=LIST",
        /// leave these columns out
        hide: Option<Vec<u8>> = "-H --table-hide=LIST",
        /// put these columns first
        order: Option<Vec<u8>> = "-O --table-order=LIST",
        /// cut these columns short, if the table is wider than the screen
        truncate: Option<Vec<u8>> = "-T --table-truncate=LIST",
        /// has no effect: the output has no pages
        _repeat_headings: bool = "-e --table-header-repeat",
        /// print the table as JSON
        json: bool = "-J --json",
        /// the table's name in JSON
        table_name: Option<Vec<u8>> = "-n --table-name=NAME",
        /// keep empty lines
        keep_empty: bool = "-L --keep-empty-lines",
        /// the screen has so many columns
        width: Option<Vec<u8>> = "-c --output-width=WIDTH",
        /// without -t, fill rows before columns
        across: bool = "-x --fillrows",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    if flags.table && flags.across {
        return Err(Failure::new("mutually exclusive arguments: --table --fillrows"));
    }
    let mut text = Vec::new();
    context.for_each_input(&files, |_, input| {
        hold(&mut text, &input.rest()?)?;
        text.extend(text.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        Ok(())
    })?;
    let lines = text.lines_with_terminator().map(|line| &line[..line.len() - 1]);
    let lines: Vec<_> = lines.filter(|line| flags.keep_empty || !line.iter().all(is_space)).collect();
    let screen = number_or(
        &flags.width,
        context.variable("COLUMNS").and_then(|text| parse(&text)).unwrap_or(80),
        "columns argument",
    )?;
    if flags.table || flags.json {
        print_table(context, &flags, &lines, screen)?;
    } else {
        fill(&mut context.stdout(), &lines, screen, flags.across)?;
    }
    Ok(0)
}

/// The codes for colours take no room.
fn width_of(text: &[u8]) -> usize {
    let mut parts = text.split_str("\x1b[");
    let first = parts.next().map_or(0, display_width);
    first + parts.map(|part| display_width(part.split_once_str("m").map_or(part, |(_, rest)| rest))).sum::<usize>()
}

fn fill(out: &mut impl Write, lines: &[&[u8]], screen: usize, across: bool) -> io::Result<()> {
    let cell = (lines.iter().map(|line| width_of(line)).max().unwrap_or(0) + 8) / 8 * 8;
    let columns = (screen / cell).max(1);
    let rows = lines.len().div_ceil(columns);
    for row in 0..rows {
        let (first, step) = if across { (row * columns, 1) } else { (row, rows) };
        let mut tabs = 0;
        for line in lines[first..].iter().step_by(step).take(columns) {
            write_repeated(out, b'\t', tabs)?;
            out.write_all(line)?;
            tabs = (cell - width_of(line)).div_ceil(8);
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn split<'a>(mut line: &'a [u8], separators: Option<&[u8]>, limit: usize) -> Vec<&'a [u8]> {
    let mut cells = Vec::new();
    loop {
        let separator = match separators {
            Some(set) => line
                .char_indices()
                .find(|&(start, end, _)| set.contains_str(&line[start..end]))
                .map(|(start, end, _)| (start, end)),
            None => {
                line = &line[line.iter().take_while(|byte| is_blank(byte)).count()..];
                line.iter().position(is_blank).map(|at| (at, at + 1))
            }
        };
        let Some((start, end)) = separator.filter(|_| cells.len() + 1 < limit) else {
            cells.extend((separators.is_some() || !line.is_empty()).then_some(line));
            return cells;
        };
        cells.push(&line[..start]);
        line = &line[end..];
    }
}

fn print_table(context: &Context, flags: &Flags, lines: &[&[u8]], screen: usize) -> Outcome<()> {
    let limit = width_or(&flags.limit, MAX_WIDTH, "columns limit")?;
    let mut rows: Vec<_> = lines.iter().map(|line| split(line, flags.separators.as_deref(), limit)).collect();
    let names: Vec<_> = flags.names.iter().flat_map(|list| list.split_str(",")).collect();
    let count = rows.iter().map(Vec::len).fold(names.len(), usize::max);
    let listed = |list: &Option<Vec<u8>>| -> Outcome<Vec<usize>> {
        let column = |item: &[u8]| match (
            item,
            item.split_once_str("-").and_then(|(a, b)| parse::<usize>(a).zip(parse::<usize>(b))),
        ) {
            (b"0", _) => Ok(0..count),
            (b"-", _) => Ok(names.len()..count),
            (b"-1", _) => Ok(count.saturating_sub(1)..count),
            (_, Some((first, last))) => Ok(first.saturating_sub(1)..last.min(count)),
            _ => match parse::<usize>(item)
                .map(|number| number.wrapping_sub(1))
                .or_else(|| names.iter().position(|name| *name == item))
            {
                Some(at) => Ok(at..at.saturating_add(1).min(count)),
                None => Err(Failure::new(format!("undefined column name '{}'", item.as_bstr()))),
            },
        };
        Ok(list
            .iter()
            .flat_map(|list| list.split_str(","))
            .map(column)
            .collect::<Outcome<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    };
    let (right, hidden, first) = (listed(&flags.right)?, listed(&flags.hide)?, listed(&flags.order)?);
    let order = first.iter().copied().chain((0..count).filter(|column| !first.contains(column)));
    let shown: Vec<_> = order.filter(|column| !hidden.contains(column)).collect();
    let out = &mut context.stdout();
    if flags.json {
        if names.len() < count {
            return Err(Failure::new("option --table-columns must name every column for --json"));
        }
        return Ok(print_json(out, flags.table_name.as_deref().unwrap_or(b"table"), &names, &shown, &rows)?);
    }
    if !names.is_empty() && !flags.no_headings && !rows.is_empty() {
        rows.insert(0, names.clone());
    }
    let mut widths = vec![0; count];
    for (column, text) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = width_of(text).max(widths[column]);
    }
    let (gap, cut) = (flags.gap.as_deref().unwrap_or(b"  "), listed(&flags.truncate)?);
    let total = shown.iter().map(|&column| widths[column] + width_of(gap)).sum::<usize>().saturating_sub(width_of(gap));
    for &column in cut.iter().cycle().take(total.saturating_sub(screen)) {
        widths[column] = widths[column].saturating_sub(1).max(1);
    }
    for row in &rows {
        for (at, &column) in shown.iter().enumerate() {
            let mut text = row.get(column).copied().unwrap_or_default();
            if cut.contains(&column) {
                let mut used = 0;
                let past = text.char_indices().find(|&(start, end, _)| {
                    used += display_width(&text[start..end]);
                    used > widths[column]
                });
                text = &text[..past.map_or(text.len(), |(start, ..)| start)];
            }
            let (padding, is_last) = (widths[column].saturating_sub(width_of(text)), at + 1 == shown.len());
            let before = if right.contains(&column) && !(is_last && text.is_empty()) { padding } else { 0 };
            write_repeated(out, b' ', before)?;
            out.write_all(text)?;
            if !is_last {
                write_repeated(out, b' ', padding - before)?;
                out.write_all(gap)?;
            }
        }
        write_line(out, b"", b'\n')?;
    }
    Ok(())
}

fn print_json(
    out: &mut impl Write,
    table: &[u8],
    names: &[&[u8]],
    shown: &[usize],
    rows: &[Vec<&[u8]>],
) -> io::Result<()> {
    let string = heimdall_json::quoted;
    write!(out, "{{\n   {}: [\n      ", string(table))?;
    for (at, row) in rows.iter().enumerate() {
        let member = |&column: &usize| {
            let value = row.get(column).filter(|text| !text.is_empty()).map_or("null".into(), |text| string(text));
            format!("         {}: {value}", string(&names[column].to_ascii_lowercase()))
        };
        write!(
            out,
            "{}{{\n{}\n      }}",
            if at > 0 { "," } else { "" },
            shown.iter().map(member).collect::<Vec<_>>().join(",\n")
        )?;
    }
    writeln!(out, "\n   ]\n}}")
}
