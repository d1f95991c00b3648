//! C's `printf` conversions and backslash escapes, shared by `printf`, `awk`, `seq` and others.
//!
//! [`Directive::parse`] reads what follows a `%`. Its [`Spec`] then writes one value.

mod float;
mod long_double;

pub use heimdall_shell_syntax::escape::{Dialect, Escape, decode_escape, decode_escapes};
pub use long_double::LongDouble;

/// The largest width or precision that a format may name.
pub const MAX_WIDTH: usize = 64 << 20;

/// A width or precision is past [`MAX_WIDTH`].
#[derive(Debug, thiserror::Error)]
#[error("field width or precision is over the limit of {MAX_WIDTH}")]
pub struct TooWide;

/// The flags, width and precision of a conversion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spec {
    pub left: bool,
    pub plus: bool,
    pub space: bool,
    pub alternate: bool,
    pub zero: bool,
    pub width: usize,
    pub precision: Option<usize>,
}

/// One parsed `%…` conversion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Directive {
    pub spec: Spec,
    /// The width is `*`: pass the next argument to [`Spec::set_width`].
    pub width_from_argument: bool,
    /// The precision is `*`: pass the next argument to [`Spec::set_precision`].
    pub precision_from_argument: bool,
    /// The conversion character, or `None` if the format ended first.
    pub conversion: Option<u8>,
    /// How many bytes after the `%` were read, with the conversion character.
    pub len: usize,
}

impl Directive {
    /// Parses the text that follows a `%`. Length modifiers such as `l` are skipped.
    pub fn parse(text: &[u8]) -> Result<Self, TooWide> {
        let mut directive = Self::default();
        let mut rest = text;
        while let Some((&flag, tail)) = rest.split_first() {
            match flag {
                b'-' => directive.spec.left = true,
                b'+' => directive.spec.plus = true,
                b' ' => directive.spec.space = true,
                b'#' => directive.spec.alternate = true,
                b'0' => directive.spec.zero = true,
                // Digit grouping: the C locale has none.
                b'\'' => {}
                _ => break,
            }
            rest = tail;
        }
        (directive.spec.width, directive.width_from_argument) = size(&mut rest)?;
        if let Some(tail) = rest.strip_prefix(b".") {
            rest = tail;
            let (precision, from_argument) = size(&mut rest)?;
            directive.spec.precision = Some(precision);
            directive.precision_from_argument = from_argument;
        }
        while let [b'h' | b'j' | b'l' | b'L' | b't' | b'z', tail @ ..] = rest {
            rest = tail;
        }
        directive.conversion = rest.first().copied();
        directive.len = text.len() - rest.len().saturating_sub(1);
        Ok(directive)
    }
}

/// Reads digits, or a `*` (the second result).
fn size(rest: &mut &[u8]) -> Result<(usize, bool), TooWide> {
    if let Some(tail) = rest.strip_prefix(b"*") {
        *rest = tail;
        return Ok((0, true));
    }
    let mut value = 0;
    while let [digit @ b'0'..=b'9', tail @ ..] = *rest {
        value = value * 10 + usize::from(digit - b'0');
        if value > MAX_WIDTH {
            return Err(TooWide);
        }
        *rest = tail;
    }
    Ok((value, false))
}

fn checked_size(value: u64) -> Result<usize, TooWide> {
    usize::try_from(value).ok().filter(|&size| size <= MAX_WIDTH).ok_or(TooWide)
}

impl Spec {
    /// Applies a `*` width. A negative one aligns left.
    pub fn set_width(&mut self, width: i64) -> Result<(), TooWide> {
        self.left |= width < 0;
        self.width = checked_size(width.unsigned_abs())?;
        Ok(())
    }

    /// Applies a `*` precision. A negative one counts as none.
    pub fn set_precision(&mut self, precision: i64) -> Result<(), TooWide> {
        self.precision = u64::try_from(precision).ok().map(checked_size).transpose()?;
        Ok(())
    }

    /// `%s`, with width and precision counted in bytes.
    pub fn string(&self, out: &mut Vec<u8>, text: &[u8]) {
        let text = &text[..self.precision.map_or(text.len(), |most| most.min(text.len()))];
        self.pad(out, text, text.len());
    }

    /// Pads `text`, which counts as `columns` wide, with spaces. The precision is not applied.
    pub fn pad(&self, out: &mut Vec<u8>, text: &[u8], columns: usize) {
        let padding = self.width.saturating_sub(columns);
        if !self.left {
            fill(out, b' ', padding);
        }
        out.extend_from_slice(text);
        if self.left {
            fill(out, b' ', padding);
        }
    }

    /// `%d` and `%i`.
    pub fn signed(&self, out: &mut Vec<u8>, value: i64) {
        self.integer(out, self.sign(value < 0), itoa::Buffer::new().format(value.unsigned_abs()));
    }

    /// `%u`, `%o`, `%x` and `%X`.
    pub fn unsigned(&self, out: &mut Vec<u8>, value: u64, conversion: u8) {
        let marked = self.alternate && value != 0;
        match conversion {
            b'o' if marked => self.integer(out, "", &format!("0{value:o}")),
            b'o' => self.integer(out, "", &format!("{value:o}")),
            b'x' => self.integer(out, if marked { "0x" } else { "" }, &format!("{value:x}")),
            b'X' => self.integer(out, if marked { "0X" } else { "" }, &format!("{value:X}")),
            _ => self.integer(out, "", itoa::Buffer::new().format(value)),
        }
    }

    fn integer(&self, out: &mut Vec<u8>, prefix: &str, digits: &str) {
        let digits = if self.precision == Some(0) && digits == "0" { "" } else { digits };
        let zeros = match self.precision {
            Some(precision) => precision.saturating_sub(digits.len()),
            None => self.zero_padding(prefix.len() + digits.len()),
        };
        self.number(out, prefix, zeros, digits);
    }

    fn sign(&self, negative: bool) -> &'static str {
        match (negative, self.plus, self.space) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (.., true) => " ",
            _ => "",
        }
    }

    fn zero_padding(&self, len: usize) -> usize {
        if self.zero && !self.left { self.width.saturating_sub(len) } else { 0 }
    }

    fn number(&self, out: &mut Vec<u8>, prefix: &str, zeros: usize, digits: &str) {
        let padding = self.width.saturating_sub(prefix.len() + zeros + digits.len());
        if !self.left {
            fill(out, b' ', padding);
        }
        out.extend_from_slice(prefix.as_bytes());
        fill(out, b'0', zeros);
        out.extend_from_slice(digits.as_bytes());
        if self.left {
            fill(out, b' ', padding);
        }
    }
}

fn fill(out: &mut Vec<u8>, byte: u8, count: usize) {
    out.resize(out.len() + count, byte);
}
