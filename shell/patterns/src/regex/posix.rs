//! Translates POSIX regular expressions, with GNU's extensions, into the `regex` crate's syntax.

use std::fmt::Write;

use bstr::ByteSlice;

use super::{Error, Options, Result, Syntax, Translation};

/// glibc's `RE_DUP_MAX`.
const MAX_REPEAT: u32 = 32_767;
const MAX_STACKED_REPEATS: usize = 100;
const BAD_INTERVAL: &str = r"Invalid content of \{\}";
const BAD_RANGE: &str = "Invalid range end";
const UNMATCHED_BRACKET: &str = "Unmatched [, [^, [:, [., or [=";

/// Appends the translation of `pattern` to `out`.
pub(super) fn translate(pattern: &[u8], syntax: Syntax, options: Options, out: &mut Translation) -> Result<()> {
    let first_group = out.groups;
    let (open, closed) = Default::default();
    Translator { rest: pattern, syntax, options, out, first_group, open, closed, atom: None, repeats: 0 }.run()
}

/// One character of a pattern, or a byte that is no part of one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Unit {
    Char(char),
    Byte(u8),
}

impl Unit {
    fn from_byte(byte: u8) -> Self {
        if byte.is_ascii() { Self::Char(byte.into()) } else { Self::Byte(byte) }
    }
}

struct OpenGroup {
    /// Where it starts in the output.
    start: usize,
    /// Its bit in [`Translator::closed`], and that set at its start and at the ends of its earlier alternatives.
    bit: u16,
    closed_before: u16,
    closed_inside: u16,
}

struct Translator<'a> {
    rest: &'a [u8],
    syntax: Syntax,
    options: Options,
    out: &'a mut Translation,
    /// How many groups the patterns before this one had.
    first_group: usize,
    open: Vec<OpenGroup>,
    /// The groups that a back-reference may name here, one bit each: those that have ended on the way to this point.
    closed: u16,
    /// Where the thing that a `*` would repeat starts in the output.
    atom: Option<usize>,
    /// How many repeat operators that thing has already.
    repeats: usize,
}

impl Translator<'_> {
    fn run(mut self) -> Result<()> {
        while let Some(unit) = self.next_unit() {
            match unit {
                _ if self.syntax == Syntax::Fixed => self.literal(unit),
                Unit::Char('\\') => self.escape()?,
                Unit::Char('.') => self.push_atom("."),
                Unit::Char('[') => self.bracket()?,
                Unit::Char('*') => self.operator('*')?,
                Unit::Char('^') if self.extended() || self.at_branch_start() => self.anchor("^"),
                Unit::Char('$') if self.extended() || self.at_branch_end() => self.anchor("$"),
                Unit::Char(c) if self.is_operator(c, false) => self.operator(c)?,
                _ => self.literal(unit),
            }
        }
        if self.open.is_empty() { Ok(()) } else { Err(Error::new(r"Unmatched ( or \(")) }
    }

    fn extended(&self) -> bool {
        matches!(self.syntax, Syntax::Extended | Syntax::Awk)
    }

    fn lenient(&self) -> bool {
        self.options.lenient || self.syntax == Syntax::Awk
    }

    fn is_operator(&self, c: char, escaped: bool) -> bool {
        match c {
            '+' | '?' => escaped == (self.syntax == Syntax::Basic),
            '(' | ')' | '|' | '{' => escaped != self.extended(),
            _ => false,
        }
    }

    fn at_branch_start(&self) -> bool {
        self.atom.is_none() && self.out.text.ends_with([':', '(', '|'])
    }

    fn at_branch_end(&self) -> bool {
        matches!(self.rest, [] | [b'\\', b')' | b'|', ..])
    }

    fn ends_group(&self) -> bool {
        !self.open.is_empty() && self.rest.starts_with(b")")
    }

    fn next_unit(&mut self) -> Option<Unit> {
        let (unit, width) = match bstr::decode_utf8(self.rest) {
            (Some(c), width) if !self.options.bytes => (Unit::Char(c), width),
            _ => (Unit::from_byte(*self.rest.first()?), 1),
        };
        self.rest = &self.rest[width..];
        Some(unit)
    }

    fn eat(&mut self, prefix: &[u8]) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn push_atom(&mut self, text: &str) {
        self.atom = Some(self.out.text.len());
        self.repeats = 0;
        self.out.text.push_str(text);
    }

    fn anchor(&mut self, text: &str) {
        self.atom = None;
        self.out.text.push_str(text);
    }

    fn literal(&mut self, unit: Unit) {
        self.push_atom("");
        match unit {
            Unit::Byte(byte) if !self.options.bytes => _ = write!(self.out.text, r"(?-u:\x{byte:02X})"),
            _ => push_unit(unit, &mut self.out.text),
        }
    }

    fn operator(&mut self, operator: char) -> Result<()> {
        match operator {
            '(' => {
                self.out.groups += 1;
                let (start, bit) = (self.out.text.len(), 1 << (self.out.groups - self.first_group).min(10));
                self.open.push(OpenGroup { start, bit, closed_before: self.closed, closed_inside: 0 });
                self.anchor("(");
            }
            ')' => match self.open.pop() {
                Some(group) => {
                    self.push_atom(")");
                    self.atom = Some(group.start);
                    self.closed |= group.closed_inside | group.bit;
                }
                None if self.extended() && !self.options.escapes => self.literal(Unit::Char(')')),
                None => return Err(Error::new(r"Unmatched ) or \)")),
            },
            '|' => {
                self.out.ambiguous = true;
                self.anchor("|");
                let closed = std::mem::take(&mut self.closed);
                if let Some(group) = self.open.last_mut() {
                    group.closed_inside |= closed;
                    self.closed = group.closed_before;
                }
            }
            // glibc skips an operator that has nothing to repeat, and then takes the parenthesis for a plain one.
            _ if self.options.lenient && self.extended() && self.atom.is_none() && self.ends_group() => {
                return Err(Error::new(r"Unmatched ( or \("));
            }
            '{' if self.options.lenient && !self.extended() && self.atom.is_none() => self.literal(Unit::Char('{')),
            '{' => match self.interval() {
                Ok(bounds) => self.repeat(&bounds)?,
                Err(Interval::Malformed(_)) if self.extended() && self.lenient() => self.literal(Unit::Char('{')),
                Err(Interval::Invalid(BAD_INTERVAL)) if self.extended() && self.lenient() && self.atom.is_none() => {
                    self.literal(Unit::Char('{'));
                }
                Err(Interval::Malformed(message) | Interval::Invalid(message)) => return Err(Error::new(message)),
            },
            _ if self.atom.is_none() && (!self.extended() || self.syntax == Syntax::Awk) => {
                self.literal(Unit::Char(operator));
            }
            _ => self.repeat(operator.encode_utf8(&mut [0; 4]))?,
        }
        Ok(())
    }

    fn repeat(&mut self, operator: &str) -> Result<()> {
        let Some(start) = self.atom else {
            return if self.lenient() { Ok(()) } else { Err(Error::new("Invalid preceding regular expression")) };
        };
        let text = &mut self.out.text;
        self.out.ambiguous |= text[start..].starts_with('(');
        if self.repeats > MAX_STACKED_REPEATS {
            return Err(Error::new("Regular expression too big"));
        }
        // `a+?` repeats `a+`; it is not lazy.
        if self.repeats > 0 {
            text.insert_str(start, "(?:");
            text.push(')');
        }
        self.repeats += 1;
        text.push_str(operator);
        Ok(())
    }

    /// Reads what follows the opening brace of `{m,n}`.
    fn interval(&mut self) -> std::result::Result<String, Interval> {
        let close = if self.extended() { "}" } else { r"\}" };
        // These two are mistakes even for grep. Most awks take them literally.
        let numeric = self.rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b',');
        if self.syntax != Syntax::Awk && (self.rest.starts_with(b"}") || numeric.filter(|it| **it == b',').count() > 1)
        {
            return Err(Interval::Invalid(BAD_INTERVAL));
        }
        let (bounds, rest) = self.rest.split_once_str(close).ok_or(Interval::Malformed(r"Unmatched \{"))?;
        let number = |digits: &[u8]| match digits {
            [] => Ok(None),
            _ if !digits.iter().all(u8::is_ascii_digit) => Err(Interval::Malformed(BAD_INTERVAL)),
            _ => match digits.to_str_lossy().parse() {
                Ok(count) if count <= MAX_REPEAT => Ok(Some(count)),
                _ => Err(Interval::Invalid("Regular expression too big")),
            },
        };
        let text = match bounds.split_once_str(",") {
            None => format!("{{{}}}", number(bounds)?.ok_or(Interval::Malformed(BAD_INTERVAL))?),
            Some((min, max)) => match (number(min)?.unwrap_or(0), number(max)?) {
                (min, None) => format!("{{{min},}}"),
                (min, Some(max)) if min <= max => format!("{{{min},{max}}}"),
                _ => return Err(Interval::Invalid(BAD_INTERVAL)),
            },
        };
        self.rest = rest;
        Ok(text)
    }

    fn escape(&mut self) -> Result<()> {
        if let Some(unit) = self.named_character() {
            self.literal(unit);
            return Ok(());
        }
        match self.next_unit().ok_or_else(|| Error::new("Trailing backslash"))? {
            unit @ Unit::Char('+' | '?' | '|' | 'w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>' | '`' | '\'')
                if self.options.posix_only =>
            {
                self.literal(unit);
            }
            Unit::Char(c) if self.is_operator(c, true) => self.operator(c)?,
            Unit::Char(digit @ '1'..='9') if self.syntax != Syntax::Awk => {
                let number = digit as usize - '0' as usize;
                let group = self.first_group + number;
                if self.closed & 1 << number == 0 {
                    return Err(Error::new("Invalid back reference"));
                }
                self.out.back_references = true;
                self.push_atom(&format!(r"(?:\{group})"));
            }
            Unit::Char(class @ ('w' | 'W' | 's' | 'S')) => self.push_atom(&format!(r"\{class}")),
            Unit::Char('b') => self.anchor(r"\b"),
            Unit::Char('y') if self.syntax == Syntax::Awk => self.anchor(r"\b"),
            Unit::Char('B') => self.anchor(r"\B"),
            Unit::Char('<') => self.anchor(r"\<"),
            Unit::Char('>') => self.anchor(r"\>"),
            Unit::Char('`') => self.anchor(r"\A"),
            Unit::Char('\'') => self.anchor(r"\z"),
            unit => self.literal(unit),
        }
        Ok(())
    }

    /// Reads an escape such as `t` or `x41`, whose backslash is already read, where the syntax has them.
    fn named_character(&mut self) -> Option<Unit> {
        let awk = self.syntax == Syntax::Awk;
        if !awk && !self.options.escapes {
            return None;
        }
        let (byte, mut rest) = named_byte(self.rest, awk)?;
        // `\xc3\xa9` spells one character.
        let mut bytes = vec![byte];
        self.rest = rest;
        while !self.options.bytes && !byte.is_ascii() && bytes.len() < 4 {
            let Some((next, after)) = rest.strip_prefix(b"\\").and_then(|text| named_byte(text, awk)) else { break };
            bytes.push(next);
            rest = after;
            if let (Some(c), _) = bstr::decode_utf8(&bytes) {
                self.rest = rest;
                return Some(Unit::Char(c));
            }
        }
        Some(Unit::from_byte(byte))
    }

    fn bracket(&mut self) -> Result<()> {
        if self.options.lenient || self.options.escapes {
            let content = self.rest.split_str("]").next().unwrap_or_default();
            if matches!(content, [b':', _, .., b':']) {
                return Err(Error::new("character class syntax is [[:space:]], not [:space:]"));
            }
        }
        let negated = self.eat(b"^");
        let mut class = String::new();
        while class.is_empty() || !self.eat(b"]") {
            if self.eat(b"[:") {
                let name = self.until(":]")?;
                class.push_str(&named_class(&name, self.options.bytes)?);
            } else {
                let is_class = self.rest.starts_with(b"[=");
                let low = self.bracket_unit()?;
                self.push_member(low, &mut class);
                if !is_class && self.at_range_dash() {
                    self.eat(b"-");
                    let is_class = matches!(self.rest, [b'[', b':' | b'=', ..]);
                    let high = self.bracket_unit()?;
                    if is_class || high < low {
                        return Err(Error::new(BAD_RANGE));
                    }
                    class.push('-');
                    self.push_member(high, &mut class);
                }
            }
            // Neither a class nor a range can start a range. Most awks take such a dash literally.
            if self.at_range_dash() && self.syntax != Syntax::Awk {
                return Err(Error::new(BAD_RANGE));
            }
        }
        let opening = match negated {
            true if self.options.multi_line => r"[^\n",
            true => "[^",
            false => "[",
        };
        self.push_atom(&format!("{opening}{class}]"));
        Ok(())
    }

    fn at_range_dash(&self) -> bool {
        matches!(self.rest, [b'-', next, ..] if *next != b']')
    }

    /// A class holds characters, so there `\x80-\xff` can only mean all that are not ASCII.
    fn push_member(&self, unit: Unit, class: &mut String) {
        match unit {
            Unit::Byte(0xff) if !self.options.bytes => class.push(char::MAX),
            _ => push_unit(unit, class),
        }
    }

    fn bracket_unit(&mut self) -> Result<Unit> {
        for (open, close) in [(b"[.", ".]"), (b"[=", "=]")] {
            if self.eat(open) {
                let name = self.until(close)?;
                return name.parse().map(Unit::Char).map_err(|_| Error::new("Invalid collation character"));
            }
        }
        if !self.options.posix_only && self.eat(b"\\") {
            if let Some(unit) = self.named_character() {
                return Ok(unit);
            }
            if self.syntax != Syntax::Awk {
                // In sed's `[\\n]` the second backslash starts no escape.
                _ = self.options.escapes && self.eat(b"\\");
                return Ok(Unit::Char('\\'));
            }
        }
        self.next_unit().ok_or_else(|| Error::new(UNMATCHED_BRACKET))
    }

    fn until(&mut self, close: &str) -> Result<String> {
        let (name, rest) = self.rest.split_once_str(close).ok_or_else(|| Error::new(UNMATCHED_BRACKET))?;
        self.rest = rest;
        Ok(name.to_str_lossy().into_owned())
    }
}

/// What is wrong with the text after a `{`.
enum Interval {
    /// It is no interval at all, so a lenient caller takes the brace literally.
    Malformed(&'static str),
    Invalid(&'static str),
}

fn push_unit(unit: Unit, out: &mut String) {
    match unit {
        Unit::Char(c) => regex_syntax::escape_into(c.encode_utf8(&mut [0; 4]), out),
        Unit::Byte(byte) => _ = write!(out, r"\x{byte:02X}"),
    }
}

/// The byte that the text after a backslash names in awk or else in sed, and the rest of the text.
pub fn named_byte(text: &[u8], awk: bool) -> Option<(u8, &[u8])> {
    fn number(text: &[u8], radix: u32, most: usize) -> Option<(u8, &[u8])> {
        let count = text.iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
        let (digits, rest) = text.split_at(count);
        Some((u32::from_str_radix(digits.to_str().ok()?, radix).ok()? as u8, rest))
    }
    let (&letter, rest) = text.split_first()?;
    let byte = match letter {
        b'a' => 0x07,
        b'b' if awk => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        b'x' => return number(rest, 16, 2),
        b'0'..=b'7' if awk => return number(text, 8, 3),
        b'o' if !awk => return number(rest, 8, 3),
        b'd' if !awk => return number(rest, 10, 3),
        b'c' if !awk => return rest.split_first().map(|(key, rest)| (key.to_ascii_uppercase() ^ 0x40, rest)),
        _ => return None,
    };
    Some((byte, rest))
}

/// The members of `[:name:]`, as the C.UTF-8 locale has them.
fn named_class(name: &str, bytes: bool) -> Result<String> {
    let unicode = match name {
        "alpha" => r"[\p{Alphabetic}\p{Nd}--0-9]",
        "alnum" => r"\p{Alphabetic}\p{Nd}",
        "upper" => r"\p{Uppercase}",
        "lower" => r"\p{Lowercase}",
        "digit" => "0-9",
        "xdigit" => "0-9A-Fa-f",
        "space" => r"[\s--[\x{85}\x{A0}\x{2007}\x{202F}]]",
        "blank" => r"[\t\p{Zs}--[\x{A0}\x{2007}\x{202F}]]",
        "punct" => r"[\p{P}\p{S}\p{No}\p{M}--\p{Alphabetic}]",
        "cntrl" => r"\p{Cc}",
        "print" => r"\P{Cc}",
        "graph" => r"[^\p{Cc}\s]",
        _ => return Err(Error::new("Invalid character class name")),
    };
    Ok(if bytes { format!("[:{name}:]") } else { unicode.to_owned() })
}
