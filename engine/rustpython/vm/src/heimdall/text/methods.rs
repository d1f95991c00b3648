//! Slicing, splitting, stripping, padding and replacing.

use std::ops::Range;

use rustpython_unicode::classify;

use super::{Builder, Place, piece, search};
use crate::builtins::{PyStr, PyStrRef};
use crate::common::wtf8::CodePoint;
use crate::heimdall::room;
use crate::sliceable::{SequenceIndex, SliceableSequenceOp};
use crate::{Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

#[inline]
fn is_ascii_space(byte: u8) -> bool {
    matches!(byte, 9..=13 | 28..=32)
}

#[inline]
fn is_space(point: CodePoint) -> bool {
    match u8::try_from(point.to_u32()) {
        Ok(byte @ ..0x80) => is_ascii_space(byte),
        _ => point.is_char_and(classify::is_space),
    }
}

/// The length of the white space character at an offset, if there is one.
#[inline]
fn space_at(text: &PyStr, at: usize) -> Option<usize> {
    match *text.as_bytes().get(at)? {
        byte @ ..0x80 => is_ascii_space(byte).then_some(1),
        // Each of the others starts with one of these.
        0xc2 | 0xe1..=0xe3 => {
            text.as_wtf8()[at..].code_points().next().filter(|&it| is_space(it)).map(|it| it.len_wtf8())
        }
        _ => None,
    }
}

/// `text[subscript]`.
pub(crate) fn item(text: &Py<PyStr>, subscript: &PyObject, vm: &VirtualMachine) -> PyResult {
    let slice = match SequenceIndex::try_from_str_subscript(vm, subscript)? {
        SequenceIndex::Int(index) => return Ok(vm.new_pyobj(text.getitem_by_index(vm, index)?)),
        SequenceIndex::Slice(slice) => slice,
    };
    Ok(match slice.adjust_indices(text.char_len()) {
        (range, 1, length @ 1..) if length <= super::NEAR || length == text.char_len() => {
            let start = Place::of_index(text, range.start).offset;
            let end = match range.end {
                end if text.isascii() => end,
                end if end == text.char_len() => text.byte_len(),
                _ => start + super::skip_characters(&text.as_bytes()[start..], length),
            };
            piece(text, start..end, vm).into()
        }
        _ => vm.ctx.new_str(text.getitem_by_slice(vm, slice)?).into(),
    })
}

/// The index that a search between two indices finds.
#[inline]
pub(crate) fn locate(text: &PyStr, range: Range<usize>, find: impl FnOnce(&[u8]) -> Option<usize>) -> Option<usize> {
    if range.start > range.end {
        return None;
    }
    let (start, end) = (Place::of_index(text, range.start), Place::of_index(text, range.end));
    let offset = start.offset + find(&text.as_bytes()[start.offset..end.offset])?;
    Some(match &text.as_bytes()[offset..end.offset] {
        tail if tail.len() <= super::NEAR && !text.kind().is_ascii() => end.index - super::count_characters(tail),
        _ => start.index_at(text, offset),
    })
}

pub(crate) fn split_at(text: &Py<PyStr>, separator: &[u8], cuts: usize, vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let (mut pieces, mut done) = (Vec::with_capacity(8), 0);
    for at in search::occurrences(text.as_bytes(), separator).take(cuts) {
        pieces.push(piece(text, done..at, vm).into());
        done = at + separator.len();
    }
    pieces.push(piece(text, done..text.byte_len(), vm).into());
    pieces
}

pub(crate) fn split_words(text: &Py<PyStr>, cuts: usize, vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let (mut words, mut start, length) = (Vec::new(), 0, text.byte_len());
    loop {
        while let Some(width) = space_at(text, start) {
            start += width;
        }
        if start == length {
            return words;
        }
        let end = if words.len() < cuts { (start..length).find(|&at| space_at(text, at).is_some()) } else { None };
        let end = end.unwrap_or(length);
        words.push(piece(text, start..end, vm).into());
        start = end;
    }
}

pub(crate) fn split_lines(text: &Py<PyStr>, keeps_ends: bool, vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let (bytes, mut lines) = (text.as_bytes(), Vec::new());
    let (mut start, mut at) = (0, 0);
    while let Some(skipped) = bytes[at..].iter().position(|byte| matches!(byte, 0..=30 | 0xc2 | 0xe2)) {
        at += skipped;
        let width = match bytes[at..] {
            [b'\r', b'\n', ..] | [0xc2, 0x85, ..] => 2,
            [10..=13 | 28..=30, ..] => 1,
            [0xe2, 0x80, 0xa8 | 0xa9, ..] => 3,
            _ => {
                at += 1;
                continue;
            }
        };
        lines.push(piece(text, start..if keeps_ends { at + width } else { at }, vm).into());
        at += width;
        start = at;
    }
    if start < bytes.len() {
        lines.push(piece(text, start..bytes.len(), vm).into());
    }
    lines
}

pub(crate) fn partition(text: &Py<PyStr>, separator: PyStrRef, from_end: bool, vm: &VirtualMachine) -> PyResult {
    if separator.is_empty() {
        return Err(vm.new_value_error("empty separator"));
    }
    let (bytes, length) = (text.as_bytes(), text.byte_len());
    let found =
        if from_end { search::rfind(bytes, separator.as_bytes()) } else { search::find(bytes, separator.as_bytes()) };
    let (at, middle) = match found {
        Some(at) => (at, separator),
        None => (if from_end { 0 } else { length }, vm.ctx.empty_str.to_owned()),
    };
    let tail = piece(text, at + middle.byte_len()..length, vm);
    Ok(vm.new_pyobj((piece(text, 0..at, vm), middle, tail)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
    Both,
}

#[inline]
pub(crate) fn strip(text: &Py<PyStr>, characters: Option<PyStrRef>, side: Side, vm: &VirtualMachine) -> PyStrRef {
    let is_stripped = |point: CodePoint| match &characters {
        None => is_space(point),
        Some(listed) if point.is_ascii() => listed.as_bytes().contains(&(point.to_u32() as u8)),
        Some(listed) => listed.as_wtf8().contains_code_point(point),
    };
    let width = |point: CodePoint| point.len_wtf8();
    let (whole, mut kept) = (text.as_wtf8(), 0..text.byte_len());
    if side != Side::Right {
        kept.start = whole.code_points().take_while(|&it| is_stripped(it)).map(width).sum();
    }
    if side != Side::Left {
        kept.end -= whole[kept.start..].code_points().rev().take_while(|&it| is_stripped(it)).map(width).sum::<usize>();
    }
    piece(text, kept, vm)
}

pub(crate) fn pad(text: &Py<PyStr>, width: isize, fill: &PyStr, side: Side, vm: &VirtualMachine) -> PyResult<PyStrRef> {
    let fill = fill.as_wtf8().code_points().next().filter(|_| fill.char_len() == 1);
    let fill = fill.ok_or_else(|| vm.new_type_error("The fill character must be exactly one character long"))?;
    let width = width.max(0).cast_unsigned();
    let spare = width.saturating_sub(text.char_len());
    if spare == 0 {
        return Ok(piece(text, 0..text.byte_len(), vm));
    }
    let left = match side {
        Side::Left => spare,
        Side::Right => 0,
        Side::Both => (spare + width % 2) / 2,
    };
    let mut padded = Builder::with_capacity(spare.saturating_mul(fill.len_wtf8()).saturating_add(text.byte_len()), vm)?;
    padded.repeat(fill, left)?;
    padded.push(text)?;
    padded.repeat(fill, spare - left)?;
    Ok(padded.finish())
}

pub(crate) fn expand_tabs(text: &Py<PyStr>, size: usize, vm: &VirtualMachine) -> PyResult<PyStrRef> {
    let (mut expanded, mut done) = (Builder::with_capacity(0, vm)?, 0);
    for at in memchr::memchr_iter(b'\t', text.as_bytes()) {
        // It starts at a tab stop.
        let stretch = &text.as_wtf8()[done..at];
        let line = stretch.as_bytes().rsplit(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        expanded.push(stretch)?;
        expanded.repeat(b' ', super::count_characters(line).checked_rem(size).map_or(0, |past| size - past))?;
        done = at + 1;
    }
    if done == 0 {
        return Ok(piece(text, 0..text.byte_len(), vm));
    }
    expanded.push(&text.as_wtf8()[done..])?;
    Ok(expanded.finish())
}

/// A negative count is no limit.
pub(crate) fn replace(
    text: &Py<PyStr>,
    old: &PyStr,
    new: &PyStr,
    count: isize,
    vm: &VirtualMachine,
) -> PyResult<PyStrRef> {
    let (whole, most) = (text.as_wtf8(), count.cast_unsigned());
    if old.is_empty() {
        room::check_replacement(text.as_bytes(), b"", new.as_bytes(), count, vm)?;
        return Ok(super::new(whole.replacen(old.as_wtf8(), new.as_wtf8(), most), vm));
    }
    let mut places = search::occurrences(text.as_bytes(), old.as_bytes()).take(most).peekable();
    if places.peek().is_none() || old.as_bytes() == new.as_bytes() {
        return Ok(piece(text, 0..whole.len(), vm));
    }
    let (mut replaced, mut done) = (Builder::with_capacity(whole.len() + new.byte_len(), vm)?, 0);
    for at in places {
        replaced.push(&whole[done..at])?;
        match *new.as_bytes() {
            [] => {}
            [only] => replaced.push_character(only)?,
            _ => replaced.push(new)?,
        }
        done = at + old.byte_len();
    }
    replaced.push(&whole[done..])?;
    Ok(replaced.finish())
}
