//! Checking operands and the values of options.

use std::io::{self, BufRead};
use std::str::FromStr;

use bstr::ByteSlice;
use heimdall_command::quote::{curly, quoted};
use heimdall_command::{Context, Failure, Outcome};

use crate::format::{Directive, Spec};

/// The widest column, page or padding that an option may name.
pub const MAX_WIDTH: usize = 1 << 20;

pub fn parse<T: FromStr>(text: &[u8]) -> Option<T> {
    text.to_str().ok()?.trim_start().parse().ok()
}

/// A number, or the failure `invalid WHAT: ‘text’`.
pub fn number<T: FromStr>(text: &[u8], what: &str) -> Outcome<T> {
    parse(text).ok_or_else(|| invalid(text, what))
}

/// As [`number`], for an option that may be absent.
pub fn number_or<T: FromStr>(text: &Option<Vec<u8>>, default: T, what: &str) -> Outcome<T> {
    text.as_ref().map_or(Ok(default), |text| number(text, what))
}

/// A number from 1 to [`MAX_WIDTH`].
pub fn width_or(text: &Option<Vec<u8>>, default: usize, what: &str) -> Outcome<usize> {
    match number_or(text, default, what)? {
        width @ 1..=MAX_WIDTH => Ok(width),
        width => Err(Failure::new(format!("invalid {what}: ‘{width}’: it must be from 1 to {MAX_WIDTH}"))),
    }
}

pub fn invalid(text: &[u8], what: &str) -> Failure {
    Failure::new(format!("invalid {what}: {}", curly(text)))
}

/// The choice that `word` names or abbreviates.
pub fn choose<T: Copy + PartialEq>(word: &[u8], option: &str, choices: &[(&str, T)]) -> Outcome<T> {
    if let Some((_, choice)) = choices.iter().find(|(name, _)| name.as_bytes() == word) {
        return Ok(*choice);
    }
    let mut candidates = choices.iter().filter(|(name, _)| name.as_bytes().starts_with(word));
    let problem = match candidates.next() {
        Some((_, choice)) if candidates.all(|(_, other)| other == choice) => return Ok(*choice),
        Some(_) => "ambiguous",
        None => "invalid",
    };
    let valid: String = choices.iter().map(|(name, _)| format!("\n  - ‘{name}’")).collect();
    Err(Failure::usage(format!("{problem} argument {} for ‘{option}’\nValid arguments are:{valid}", curly(word))))
}

/// Fails unless there are from `least` to `most` operands.
pub fn expect_operands(operands: &[Vec<u8>], least: usize, most: usize) -> Outcome<()> {
    match (operands.get(most), operands.last()) {
        (Some(extra), _) => Err(Failure::usage(format!("extra operand {}", curly(extra)))),
        _ if operands.len() >= least => Ok(()),
        (_, Some(last)) => Err(Failure::usage(format!("missing operand after {}", curly(last)))),
        (_, None) => Err(Failure::usage("missing operand")),
    }
}

/// The operands, or `default` if there is none.
pub fn operands_or(operands: Vec<Vec<u8>>, default: &str) -> Vec<Vec<u8>> {
    if operands.is_empty() { vec![default.into()] } else { operands }
}

/// The operands, or the names in the file that `--files0-from` gave.
pub fn operands_from(context: &Context, list: &Option<Vec<u8>>, operands: Vec<Vec<u8>>) -> Outcome<Vec<Vec<u8>>> {
    let Some(list) = list else { return Ok(operands) };
    expect_operands(&operands, 0, 0)?;
    read_list(context, list, 0)
        .map_err(|error| Failure::about(format!("cannot open {} for reading", quoted(list)), error))
}

/// The items of a file, without the empty ones.
pub fn read_list(context: &Context, file: &[u8], terminator: u8) -> io::Result<Vec<Vec<u8>>> {
    let text = context.input(file)?.rest()?;
    Ok(text.split(|&byte| byte == terminator).filter(|item| !item.is_empty()).map(<[u8]>::to_vec).collect())
}

/// Asks on standard error, and reads the answer from standard input.
pub fn confirm(context: &Context, question: impl std::fmt::Display) -> io::Result<bool> {
    context.write_stderr(format!("{}: {question}? ", context.name()).as_bytes());
    read_yes(context)
}

/// Whether the next line of standard input agrees.
pub fn read_yes(context: &Context) -> io::Result<bool> {
    let mut input = context.input(b"-")?;
    let agreed = matches!(input.fill_buf()?.first(), Some(b'y' | b'Y'));
    input.line(b'\n')?;
    Ok(agreed)
}

/// The leading digits of `text`, which is moved past them. Too many digits give the largest number.
pub fn take_number(text: &mut &[u8]) -> Option<usize> {
    let digits = take_while(text, u8::is_ascii_digit);
    let push = |value: usize, digit: &u8| value.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
    (!digits.is_empty()).then(|| digits.iter().fold(0, push))
}

/// The leading bytes of `text` that pass `test`. `text` is moved past them.
#[inline]
pub fn take_while<'a>(text: &mut &'a [u8], test: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().position(|byte| !test(byte)).unwrap_or(text.len()));
    taken
}

/// Moves `text` past `byte`, if it starts with that.
#[inline]
pub fn take_byte(text: &mut &[u8], byte: u8) -> bool {
    text.first() == Some(&byte) && text.split_off_first().is_some()
}

/// The flags, width and precision that follow a `%`. Unlike `printf`, this takes no letter for a length modifier.
pub fn take_spec(text: &mut &[u8]) -> Outcome<Spec> {
    let start = *text;
    take_while(text, |byte| b"-+ #0'".contains(byte));
    take_number(text);
    if take_byte(text, b'.') {
        take_number(text);
    }
    Ok(Directive::parse(&start[..start.len() - text.len()]).map_err(Failure::new)?.spec)
}
