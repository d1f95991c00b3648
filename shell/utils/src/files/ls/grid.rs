//! Fitting names into the width of a screen.

use std::io::{self, Write};

use super::flags::{Layout, Settings};

const GAP: usize = 2;
const NARROWEST_COLUMN: usize = 3;
/// Bounds the search for the best grid on a screen that is said to be very wide.
const MAX_COLUMNS: usize = 1000;

/// Text, and the columns that it takes.
#[derive(Default)]
pub(super) struct Cell {
    pub text: Vec<u8>,
    pub width: usize,
}

/// Prints the cells one after the other, with `separator` and a space between them.
pub(super) fn print_separated(out: &mut impl Write, cells: &[Cell], separator: u8, width: usize) -> io::Result<()> {
    let mut position = 0;
    for (index, cell) in cells.iter().enumerate() {
        if index > 0 {
            let fits = position + cell.width + GAP < width;
            position = if fits { position + GAP } else { 0 };
            out.write_all(&[separator, if fits { b' ' } else { b'\n' }])?;
        }
        out.write_all(&cell.text)?;
        position += cell.width;
    }
    out.write_all(b"\n")
}

/// Prints the cells in as many columns as fit.
pub(super) fn print_grid(out: &mut impl Write, cells: &[Cell], settings: &Settings) -> io::Result<()> {
    let across = settings.layout == Layout::Across;
    let most = cells.len().min(settings.width.div_ceil(NARROWEST_COLUMN)).min(MAX_COLUMNS);
    let mut layouts = (2..=most).rev().map(|columns| column_widths(cells, columns, across));
    let widths = layouts.find(|widths| widths.iter().sum::<usize>() < settings.width).unwrap_or(vec![0]);
    let rows = cells.len().div_ceil(widths.len());
    for row in 0..rows {
        let (mut position, mut column_start) = (0, 0);
        for (column, width) in widths.iter().enumerate() {
            let Some(cell) = cells.get(if across { row * widths.len() + column } else { column * rows + row }) else {
                break;
            };
            indent(out, position, column_start, settings.tab_size)?;
            out.write_all(&cell.text)?;
            position = column_start + cell.width;
            column_start += width;
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn column_widths(cells: &[Cell], columns: usize, across: bool) -> Vec<usize> {
    let mut widths = vec![NARROWEST_COLUMN; columns];
    for (index, cell) in cells.iter().enumerate() {
        let column = if across { index % columns } else { index / cells.len().div_ceil(columns) };
        widths[column] = widths[column].max(cell.width + if column + 1 == columns { 0 } else { GAP });
    }
    widths
}

fn indent(out: &mut impl Write, mut from: usize, to: usize, tab_size: usize) -> io::Result<()> {
    while from < to {
        let use_tab = tab_size != 0 && to / tab_size > (from + 1) / tab_size;
        out.write_all(if use_tab { b"\t" } else { b" " })?;
        from += if use_tab { tab_size - from % tab_size } else { 1 };
    }
    Ok(())
}
