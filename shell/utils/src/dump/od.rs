//! `od`

use std::io::Write;

use heimdall_command::flags::{Options, Positioned};
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{choose, take_byte, take_number, width_or};
use heimdall_shell_common::format::Spec;

use super::source::{Repeats, Source, c_escaped, control_name, count_or, or_dot, push_digits, signed, unsigned};

flags! {
    /// Shows bytes as numbers or characters. A TYPE is a (named characters), c (escaped characters), or d (signed),
    /// u (unsigned), o (octal), x (hexadecimal) or f (floating) with a size in bytes. A z after it adds the text.
    struct Flags: "[OPTION]... [FILE]..." {
        /// show offsets in d, o or x, or with n not at all
        radix: Option<Vec<u8>> = "-A --address-radix=RADIX",
        /// read numbers as big or little
        endian: Option<Vec<u8>> = "--endian=ORDER",
        /// skip so many bytes
        skip: Option<Vec<u8>> = "-j --skip-bytes=BYTES",
        /// read only so many bytes
        limit: Option<Vec<u8>> = "-N --read-bytes=BYTES",
        /// show each line as TYPE
        types: Positioned = "-t --format=TYPE",
        /// print repeated lines too, instead of *
        verbose: bool = "-v --output-duplicates",
        /// put so many bytes on a line (by default 16, and 32 without BYTES)
        width: Option<Vec<u8>> = "-w --width[=BYTES]",
        /// the same as -t a
        named: Positioned = "-a",
        /// the same as -t o1
        octal_bytes: Positioned = "-b",
        /// the same as -t c
        characters: Positioned = "-c",
        /// the same as -t u2
        unsigned_shorts: Positioned = "-d",
        /// the same as -t f4
        floats: Positioned = "-f",
        /// the same as -t d4
        ints: Positioned = "-i",
        /// the same as -t d8
        longs: Positioned = "-l",
        /// the same as -t o2 (the default)
        octal_shorts: Positioned = "-o",
        /// the same as -t d2
        shorts: Positioned = "-s",
        /// the same as -t x2
        hexadecimal_shorts: Positioned = "-x -h",
    }
}

struct Format {
    kind: u8,
    size: usize,
    /// The columns of the widest value.
    width: usize,
    shows_text: bool,
    /// Each byte as it is shown, for the types of one byte.
    table: Vec<Vec<u8>>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let mut formats = flags.formats()?;
    let radix = match flags.radix.as_deref().unwrap_or(b"o") {
        &[radix @ (b'd' | b'o' | b'x' | b'n'), ..] => radix,
        text => {
            return Err(Failure::new(format!(
                "invalid output address radix {}; it must be one character from [doxn]",
                curly(text)
            )));
        }
    };
    let big_endian = flags
        .endian
        .as_ref()
        .map_or(Ok(false), |order| choose(order, "--endian", &[("big", true), ("little", false)]))?;
    let unit = formats.iter().map(|format| format.size).max().unwrap_or(1);
    let mut width = if flags.width.as_deref() == Some(b"") { 32 } else { width_or(&flags.width, 16, "-w argument")? };
    if width % unit != 0 {
        context.warn(format_args!("warning: invalid width {width}; using {unit} instead"));
        width = unit;
    }
    let skip = count_or(&flags.skip, 0, "-j argument")?;
    let mut source = Source::new(context, files, skip, count_or(&flags.limit, u64::MAX, "-N argument")?)?;
    if source.offset < skip {
        return Err(Failure::new("cannot skip past end of combined input"));
    }
    let line_width = formats.iter().map(|format| (format.width + 1) * (width / format.size)).max().unwrap_or(0);
    let (mut block, mut line, mut repeats, mut out) = (Vec::new(), Vec::new(), Repeats::default(), context.stdout());
    while let Some(offset) = source.read(&mut block, width)? {
        if let Some(mark) = repeats.mark(&block).filter(|_| !flags.verbose) {
            out.write_all(mark)?;
            continue;
        }
        line.clear();
        push_address(&mut line, offset, radix);
        let margin = line.len();
        for (at, format) in formats.iter_mut().enumerate() {
            line.resize(line.len() + if at > 0 { margin } else { 0 }, b' ');
            format.push_line(&mut line, &block, width / format.size, line_width, big_endian);
        }
        out.write_all(&line)?;
    }
    line.clear();
    push_address(&mut line, source.offset, radix);
    line.extend((radix != b'n').then_some(b'\n'));
    Ok(out.write_all(&line).map(|()| 0)?)
}

fn push_address(line: &mut Vec<u8>, offset: u64, radix: u8) {
    match radix {
        b'd' => line.extend(format!("{offset:07}").bytes()),
        b'o' => push_digits(line, offset, 3, 7),
        b'x' => push_digits(line, offset, 4, 6),
        _ => {}
    }
}

impl Flags {
    fn formats(&self) -> Outcome<Vec<Format>> {
        let short = [
            (&self.named, "a"),
            (&self.octal_bytes, "o1"),
            (&self.characters, "c"),
            (&self.unsigned_shorts, "u2"),
            (&self.floats, "f4"),
            (&self.ints, "d4"),
            (&self.longs, "d8"),
            (&self.octal_shorts, "o2"),
            (&self.shorts, "d2"),
            (&self.hexadecimal_shorts, "x2"),
        ];
        let mut given: Vec<_> = self.types.iter().map(|(at, text)| (*at, &text[..])).collect();
        given.extend(short.iter().flat_map(|(uses, text)| uses.iter().map(|(at, _)| (*at, text.as_bytes()))));
        given.extend(given.is_empty().then_some((0, &b"o2"[..])));
        given.sort();
        let mut formats = Vec::new();
        for (_, whole) in given {
            let mut text = whole;
            while !text.is_empty() {
                formats.push(
                    Format::take(&mut text)
                        .ok_or_else(|| Failure::new(format!("invalid type string {}", curly(whole))))?,
                );
            }
        }
        Ok(formats)
    }
}

impl Format {
    fn take(text: &mut &[u8]) -> Option<Self> {
        let kind = *text.split_off_first()?;
        let named = [(b'C', 1), (b'S', 2), (b'I', 4), (b'L', 8), (b'F', 4), (b'D', 8)];
        let size = match kind {
            b'a' | b'c' => 1,
            _ => (named.into_iter().find(|(letter, _)| take_byte(text, *letter)).map(|(_, size)| size))
                .or_else(|| take_number(text))
                .unwrap_or(if kind == b'f' { 8 } else { 4 }),
        };
        let widths = match kind {
            b'a' | b'c' | b'o' => [3, 6, 11, 22],
            b'd' => [4, 6, 11, 20],
            b'u' => [3, 5, 10, 20],
            b'x' => [2, 4, 8, 16],
            b'f' if size >= 4 => [0, 0, 15, 24],
            _ => return None,
        };
        let width = widths[[1, 2, 4, 8].iter().position(|&known| known == size)?];
        Some(Self {
            kind,
            size,
            width,
            shows_text: take_byte(text, b'z'),
            table: vec![Vec::new(); if size == 1 { 256 } else { 1 }],
        })
    }

    /// The `count` fields of a whole line share `line_width` columns.
    fn push_line(&mut self, line: &mut Vec<u8>, block: &[u8], count: usize, line_width: usize, big_endian: bool) {
        let start = line.len();
        for (at, bytes) in block.chunks(self.size).enumerate() {
            let value = if big_endian { unsigned(bytes).swap_bytes() >> (64 - 8 * self.size) } else { unsigned(bytes) };
            let text = self.show(value);
            let end = start + line_width - line_width * (count - at - 1) / count;
            line.resize(end.saturating_sub(text.len()).max(line.len()), b' ');
            line.extend_from_slice(text);
        }
        if self.shows_text {
            line.resize(start + line_width + 2, b' ');
            line.push(b'>');
            line.extend(block.iter().map(or_dot));
            line.push(b'<');
        }
        line.push(b'\n');
    }

    fn show(&mut self, value: u64) -> &[u8] {
        let text = &mut self.table[if self.size == 1 { value as usize } else { 0 }];
        if self.size == 1 && !text.is_empty() {
            return text;
        }
        text.clear();
        match (self.kind, value as u8 & 0x7f) {
            (b'a', b' ') => text.extend(b"sp"),
            (b'a', byte) => text.extend(control_name(byte).map_or(&[byte][..], str::as_bytes)),
            (b'c', _) => text.extend(c_escaped(value as u8).bytes()),
            (b'd', _) => Spec::default().signed(text, signed(value, self.size)),
            (b'u', _) => Spec::default().unsigned(text, value, b'u'),
            (b'f', _) if self.size == 4 => push_shortest(text, f32::from_bits(value as u32), 6),
            (b'f', _) => push_shortest(text, f64::from_bits(value), 15),
            (kind, _) => push_digits(text, value, if kind == b'o' { 3 } else { 4 }, self.width),
        }
        text
    }
}

/// With the fewest digits, from `least` on, that read back as the same number.
fn push_shortest<F: Copy + Into<f64> + std::fmt::LowerExp>(text: &mut Vec<u8>, value: F, least: usize) {
    let digits = format!("{value:e}").bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count();
    Spec { precision: Some(digits.max(least)), ..Spec::default() }.float(text, value.into(), b'g');
}
