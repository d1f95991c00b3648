//! The records and fields of `--csv`, by gawk's rules.

use std::ops::Range;

use bstr::ByteSlice;
use heimdall_command::Input;

use super::interpreter::{Result, check_length};
use super::value::Value;

/// Appends the next record, which goes on past a line end inside quotes, and gives the text that ended it.
pub(super) fn read_record(input: &mut Input, record: &mut Vec<u8>) -> Result<Option<Value>> {
    let mut in_quotes = false;
    while let Some(line) = input.line(b'\n')? {
        let (text, end) = line.split_at(line.len() - usize::from(line.ends_with(b"\n")));
        record.extend_from_slice(text.strip_suffix(b"\r").unwrap_or(text));
        in_quotes ^= memchr::memchr_iter(b'"', text).count() % 2 == 1;
        if !in_quotes {
            // A lone carriage return at the end of the input is no record.
            return Ok((!record.is_empty() || !end.is_empty()).then(|| end.into()));
        }
        record.extend_from_slice(end);
        check_length(record.len())?;
    }
    Ok(in_quotes.then(|| "".into()))
}

/// Finds all fields, each with its quotes.
pub(super) fn split(text: &[u8], spans: &mut Vec<Range<usize>>) {
    let mut start = 0;
    while start <= text.len() {
        let end = start + field_length(&text[start..]);
        spans.push(start..end);
        start = end + 1;
    }
}

/// A quote counts only at the start of a field, and then only one before a comma closes it.
fn field_length(text: &[u8]) -> usize {
    if !text.starts_with(b"\"") {
        return text.find_byte(b',').unwrap_or(text.len());
    }
    let mut length = 1;
    while let Some(quote) = text[length..].find_byte(b'"') {
        length += quote + 1;
        match text.get(length) {
            Some(b',') => return length,
            Some(b'"') => length += 1,
            _ => {}
        }
    }
    text.len()
}

/// What a field of [`split`] stands for.
pub(super) fn unquoted(field: &[u8]) -> Value {
    let Some(inner) = field.strip_prefix(b"\"") else { return Value::input(field) };
    let is_closed = inner.iter().rev().take_while(|byte| **byte == b'"').count() % 2 == 1;
    Value::Input(inner[..inner.len() - usize::from(is_closed)].replace("\"\"", "\"").into())
}
