//! Backslash escapes, in the four dialects that bash has.

/// Whose rules to follow. They differ in octal numbers, quotes and `\c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `$'…'`: `\NNN`, and `\cX` is a control character.
    AnsiC,
    /// A `printf` format: `\NNN`.
    Format,
    /// `echo -e`: `\0NNN`, and `\c` ends the output.
    Echo,
    /// An argument of `%b`: as `Echo`, and `\NNN` too.
    Argument,
}

/// What [`decode_escape`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// So many bytes after the backslash were used.
    Read(usize),
    /// `\c`: no more output is wanted.
    Stop,
}

/// Appends `text` with its escapes decoded. Returns `false` if a `\c` stopped it.
pub fn decode_escapes(mut text: &[u8], dialect: Dialect, out: &mut Vec<u8>) -> bool {
    while let Some(at) = memchr::memchr(b'\\', text) {
        out.extend_from_slice(&text[..at]);
        match decode_escape(&text[at + 1..], dialect, out) {
            Escape::Read(len) => text = &text[at + 1 + len..],
            Escape::Stop => return false,
        }
    }
    out.extend_from_slice(text);
    true
}

/// Decodes the escape whose backslash comes just before `text`. An unknown one gives only the backslash.
pub fn decode_escape(text: &[u8], dialect: Dialect, out: &mut Vec<u8>) -> Escape {
    let like_echo = matches!(dialect, Dialect::Echo | Dialect::Argument);
    let (byte, len) = match *text {
        [b'a', ..] => (7, 1),
        [b'b', ..] => (8, 1),
        [b'e' | b'E', ..] => (27, 1),
        [b'f', ..] => (12, 1),
        [b'n', ..] => (b'\n', 1),
        [b'r', ..] => (b'\r', 1),
        [b't', ..] => (b'\t', 1),
        [b'v', ..] => (11, 1),
        [b'\\', ..] => (b'\\', 1),
        [quote @ (b'\'' | b'"' | b'?'), ..] if !like_echo => (quote, 1),
        [b'c', ..] if like_echo => return Escape::Stop,
        [b'c', b'\\', b'\\', ..] if dialect == Dialect::AnsiC => (0x1c, 3),
        [b'c', b'?', ..] if dialect == Dialect::AnsiC => (0x7f, 2),
        [b'c', letter, ..] if dialect == Dialect::AnsiC => (letter & 0x1f, 2),
        [b'0'..=b'7', ..] if dialect != Dialect::Echo || text[0] == b'0' => {
            let (value, len) = number(text, 8, if like_echo && text[0] == b'0' { 4 } else { 3 });
            (value as u8, len)
        }
        [b'x', digit, ..] if digit.is_ascii_hexdigit() => {
            let (value, len) = number(&text[1..], 16, 2);
            (value as u8, len + 1)
        }
        [marker @ (b'u' | b'U'), digit, ..] if digit.is_ascii_hexdigit() => {
            let (value, len) = number(&text[1..], 16, if marker == b'u' { 4 } else { 8 });
            push_code_point(value, out);
            return Escape::Read(len + 1);
        }
        _ => (b'\\', 0),
    };
    out.push(byte);
    Escape::Read(len)
}

fn number(text: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, len), digit| (value * radix + digit, len + 1))
}

/// Bash encodes surrogates and values past U+10FFFF too, which `char` cannot.
fn push_code_point(value: u32, out: &mut Vec<u8>) {
    let continuations = match value {
        0..0x80 => return out.push(value as u8),
        0x80..0x800 => 1,
        0x800..0x1_0000 => 2,
        0x1_0000..0x20_0000 => 3,
        0x20_0000..0x400_0000 => 4,
        0x400_0000..0x8000_0000 => 5,
        _ => return,
    };
    out.push(!(0x7f >> continuations) | (value >> (6 * continuations)) as u8);
    out.extend((0..continuations).rev().map(|index| 0x80 | (value >> (6 * index)) as u8 & 0x3f));
}
