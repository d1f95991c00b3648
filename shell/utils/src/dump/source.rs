//! Several files as one run of bytes, and the numbers in it.

use heimdall_command::quote::{bare, escape_letter};
use heimdall_command::{Context, Failure, Input, Outcome};
use heimdall_shell_common::arguments::{invalid, operands_or};
use heimdall_shell_common::characters::is_printable;

use crate::shared::lines::{copy_bytes, skip_bytes};
use crate::shared::size::parse_size;

pub(super) const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";

pub(super) struct Source<'a> {
    context: &'a Context<'a>,
    names: std::vec::IntoIter<Vec<u8>>,
    input: Option<Input<'a>>,
    /// How many more bytes may be read.
    left: u64,
    pub offset: u64,
}

impl<'a> Source<'a> {
    /// Starts after `skip` bytes, or at the end if there are fewer. It fails if no file can be opened.
    pub fn new(context: &'a Context<'a>, names: Vec<Vec<u8>>, skip: u64, limit: u64) -> Outcome<Self> {
        let mut source =
            Self { context, names: operands_or(names, "-").into_iter(), input: None, left: limit, offset: 0 };
        source.open_next()?;
        source.input.as_ref().ok_or(Failure::Exit(1))?;
        while let Some(input) = source.input.as_mut().filter(|_| source.offset < skip) {
            source.offset += skip_bytes(input, skip - source.offset)?;
            if source.offset < skip {
                source.open_next()?;
            }
        }
        Ok(source)
    }

    fn open_next(&mut self) -> Outcome<()> {
        self.input = None;
        while self.input.is_none()
            && let Some(name) = self.names.next()
        {
            self.input =
                self.context.attempt(self.context.input(&name).map_err(|error| Failure::about(bare(&name), error)))?;
        }
        Ok(())
    }

    /// Fills `block` with the next `size` bytes or all that is left, and gives their offset. `None` is the end.
    pub fn read(&mut self, block: &mut Vec<u8>, size: usize) -> Outcome<Option<u64>> {
        block.clear();
        let wanted = self.left.min(size as u64);
        while let Some(input) = &mut self.input {
            copy_bytes(input, block, wanted - block.len() as u64)?;
            if block.len() as u64 == wanted {
                break;
            }
            self.open_next()?;
        }
        self.left -= block.len() as u64;
        self.offset += block.len() as u64;
        Ok((!block.is_empty()).then(|| self.offset - block.len() as u64))
    }
}

/// Notices blocks that repeat the one before.
#[derive(Default)]
pub(super) struct Repeats {
    previous: Vec<u8>,
    is_repeating: bool,
}

impl Repeats {
    /// What stands for `block` if it is a repeat: a star for the first, and nothing for the rest.
    pub fn mark(&mut self, block: &[u8]) -> Option<&'static [u8]> {
        let was_repeating = std::mem::replace(&mut self.is_repeating, self.previous == block);
        block.clone_into(&mut self.previous);
        self.is_repeating.then_some(if was_repeating { b"" } else { b"*\n" })
    }
}

/// A count of bytes in decimal, in hexadecimal after `0x` or in octal after `0`.
pub(super) fn count_or(text: &Option<Vec<u8>>, default: u64, what: &str) -> Outcome<u64> {
    let Some(text) = text else { return Ok(default) };
    let in_base = |digits, base| u64::from_str_radix(str::from_utf8(digits).ok()?, base).ok();
    match &text[..] {
        [b'0', b'x' | b'X', digits @ ..] => in_base(digits, 16),
        [b'0', digits @ ..] if !digits.is_empty() => in_base(digits, 8),
        text => parse_size(text),
    }
    .ok_or_else(|| invalid(text, what))
}

/// The little-endian number in up to eight bytes.
#[inline]
pub(super) fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The same bits as a signed number of `size` bytes.
pub(super) fn signed(value: u64, size: usize) -> i64 {
    (value << (64 - 8 * size)) as i64 >> (64 - 8 * size)
}

/// Appends `value` in the base 2 to the power `bits`, with zeros up to `width` digits.
#[inline]
pub(super) fn push_digits(out: &mut Vec<u8>, value: u64, bits: u32, width: usize) {
    let count = ((u64::BITS - value.leading_zeros()).div_ceil(bits) as usize).max(width) as u32;
    out.extend(
        (0..count).rev().map(|place| HEX_DIGITS[(value.unbounded_shr(place * bits) & ((1 << bits) - 1)) as usize]),
    );
}

/// The byte, or a dot if it cannot be printed.
#[inline]
pub(super) fn or_dot(byte: &u8) -> u8 {
    if is_printable(byte) { *byte } else { b'.' }
}

/// The byte as `od -c` shows it.
pub(super) fn c_escaped(byte: u8) -> String {
    match escape_letter(byte) {
        Some(letter) => format!("\\{letter}"),
        None if byte == 0 => "\\0".into(),
        None if is_printable(&byte) => char::from(byte).into(),
        None => format!("{byte:03o}"),
    }
}

/// ASCII's name for a control character.
pub(super) fn control_name(byte: u8) -> Option<&'static str> {
    const NAMES: &str = "nul soh stx etx eot enq ack bel bs ht nl vt ff cr so si dle dc1 dc2 dc3 dc4 nak syn etb can em sub esc fs gs rs us";
    if byte == 0x7f { Some("del") } else { NAMES.split(' ').nth(byte.into()) }
}
