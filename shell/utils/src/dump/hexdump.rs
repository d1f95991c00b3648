//! `hexdump` and `hd`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Positioned};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{MAX_WIDTH, take_byte, take_number, take_spec, take_while};
use heimdall_shell_common::characters::is_space;
use heimdall_shell_common::format::{Dialect, Spec, decode_escapes};

use super::source::{Repeats, Source, c_escaped, control_name, count_or, or_dot, push_digits, signed, unsigned};

flags! {
    /// Shows bytes in hexadecimal or another form. `hd` is `hexdump -C`.
    struct Flags: "[OPTION]... [FILE]..." {
        /// bytes in octal
        octal_bytes: Positioned = "-b --one-byte-octal",
        /// bytes as characters
        characters: Positioned = "-c --one-byte-char",
        /// bytes in hexadecimal, and as text
        canonical: Positioned = "-C --canonical",
        /// pairs of bytes in decimal
        decimal: Positioned = "-d --two-bytes-decimal",
        /// pairs of bytes in octal
        octal: Positioned = "-o --two-bytes-octal",
        /// pairs of bytes in hexadecimal
        hexadecimal: Positioned = "-x --two-bytes-hex",
        /// units of COUNT/SIZE "PRINTF-FORMAT", with %_a[dox] and %_A[dox] for offsets and %_c, %_p and %_u for text
        formats: Positioned = "-e --format=FORMAT",
        /// read only so many bytes
        limit: Option<Vec<u8>> = "-n --length=LENGTH",
        /// skip so many bytes
        skip: Option<Vec<u8>> = "-s --skip=OFFSET",
        /// print repeated lines too, instead of *
        verbose: bool = "-v --no-squeezing",
    }
}

/// A format that is applied `count` times.
struct Unit {
    count: Option<usize>,
    pieces: Vec<Piece>,
}

enum Piece {
    Text(Vec<u8>),
    Offset {
        spec: Spec,
        base: u8,
        at_end: bool,
    },
    /// `kind` is a letter of `printf`, or `C`, `P` or `U` for `_c`, `_p` and `_u`.
    Value {
        spec: Spec,
        kind: u8,
        size: usize,
    },
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let texts = flags.format_texts(context.name() == "hd");
    let formats =
        texts.iter().map(|text| parse(text).ok_or_else(|| Failure::new(format!("bad format {{{}}}", text.as_bstr()))));
    let mut formats = formats.collect::<Outcome<Vec<_>>>()?;
    let size_of = |units: &[Unit]| {
        units.iter().fold(0_usize, |sum, unit| sum.saturating_add(unit.size().saturating_mul(unit.count.unwrap_or(1))))
    };
    let block_size = formats.iter().map(|units| size_of(units)).max().unwrap_or(0);
    if block_size > MAX_WIDTH {
        return Err(Failure::new(format!("a format reads more than the limit of {MAX_WIDTH} bytes")));
    }
    for units in &mut formats {
        let spare = block_size - size_of(units);
        if let Some(last) = units.last_mut().filter(|last| last.count.is_none() && last.size() > 0) {
            last.count = Some(1 + spare / last.size());
        }
    }
    let mut source =
        Source::new(context, files, count_or(&flags.skip, 0, "offset")?, count_or(&flags.limit, u64::MAX, "length")?)?;
    let (mut block, mut line, mut repeats, mut out) = (Vec::new(), Vec::new(), Repeats::default(), context.stdout());
    while let Some(offset) = source.read(&mut block, block_size)? {
        if let Some(mark) = repeats.mark(&block).filter(|_| !flags.verbose) {
            out.write_all(mark)?;
            continue;
        }
        for units in &formats {
            let mut position = 0;
            for unit in units.iter().take_while(|unit| !unit.is_final()) {
                let count = unit.count.unwrap_or(1);
                for round in 1..=count {
                    context.cancel().check()?;
                    unit.push(&mut line, &block, &mut position, offset);
                    line.pop_if(|last| {
                        round == count
                            && count > 1
                            && is_space(last)
                            && matches!(unit.pieces.last(), Some(Piece::Text(_)))
                    });
                    out.write_all(&line)?;
                    line.clear();
                }
            }
        }
    }
    if let Some(unit) = formats.iter().flatten().rfind(|unit| unit.is_final() && source.offset > 0) {
        unit.push(&mut line, b"", &mut 0, source.offset);
    }
    Ok(out.write_all(&line).map(|()| 0)?)
}

impl Flags {
    fn format_texts(&self, is_hd: bool) -> Vec<Vec<u8>> {
        let plain = |unit: &str| vec![br#""%07.7_Ax\n""#.to_vec(), format!(r#""%07.7_ax " {unit} "\n""#).into()];
        let canonical =
            [r#""%08.8_Ax\n""#, r#""%08.8_ax  " 8/1 "%02x " "  " 8/1 "%02x ""#, r#""  |" 16/1 "%_p" "|\n""#]
                .map(Vec::from)
                .to_vec();
        let built_in = [
            (&self.octal_bytes, plain(r#"16/1 "%03o ""#)),
            (&self.characters, plain(r#"16/1 "%3_c ""#)),
            (&self.canonical, canonical.clone()),
            (&self.decimal, plain(r#"8/2 "  %05u ""#)),
            (&self.octal, plain(r#"8/2 " %06o ""#)),
            (&self.hexadecimal, plain(r#"8/2 "   %04x ""#)),
        ];
        let mut given: Vec<_> = self.formats.iter().map(|(at, text)| (*at, vec![text.clone()])).collect();
        given.extend(built_in.iter().flat_map(|(uses, texts)| uses.iter().map(|(at, _)| (*at, texts.clone()))));
        given.extend(given.is_empty().then(|| (0, if is_hd { canonical } else { plain(r#"8/2 "%04x ""#) })));
        given.sort();
        given.into_iter().flat_map(|(_, texts)| texts).collect()
    }
}

fn parse(mut text: &[u8]) -> Option<Vec<Unit>> {
    let mut units = Vec::new();
    while !text.trim_ascii().is_empty() {
        let number = |text: &mut &[u8]| {
            take_while(text, is_space);
            let number = take_number(text);
            take_while(text, is_space);
            number
        };
        let count = number(&mut text);
        let size = take_byte(&mut text, b'/').then(|| number(&mut text)).flatten();
        let (quoted, rest) = text.strip_prefix(b"\"")?.split_once_str("\"")?;
        let mut format = Vec::new();
        decode_escapes(quoted, Dialect::Format, &mut format);
        units.push(Unit { count, pieces: parse_pieces(&format, size)? });
        text = rest;
    }
    Some(units)
}

fn parse_pieces(mut format: &[u8], size: Option<usize>) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while !format.is_empty() {
        if !take_byte(&mut format, b'%') {
            pieces.push(Piece::Text(take_while(&mut format, |&byte| byte != b'%').to_vec()));
            continue;
        }
        let spec = take_spec(&mut format).ok()?;
        let (piece, length) = match *format {
            [b'_', which @ (b'a' | b'A'), base @ (b'd' | b'o' | b'x'), ..] => {
                (Piece::Offset { spec, base, at_end: which == b'A' }, 3)
            }
            [b'_', kind @ (b'c' | b'p' | b'u'), ..] => {
                (Piece::Value { spec, kind: kind.to_ascii_uppercase(), size: 1 }, 2)
            }
            [b'c', ..] => (Piece::Value { spec, kind: b'c', size: 1 }, 1),
            [b's', ..] => (Piece::Value { spec, kind: b's', size: size.or(spec.precision)? }, 1),
            [kind @ (b'd' | b'i' | b'o' | b'u' | b'x' | b'X'), ..] => (
                Piece::Value { spec, kind, size: Some(size.unwrap_or(4)).filter(|size| [1, 2, 4, 8].contains(size))? },
                1,
            ),
            [kind @ (b'e' | b'E' | b'f' | b'g' | b'G'), ..] => {
                (Piece::Value { spec, kind, size: Some(size.unwrap_or(8)).filter(|size| [4, 8].contains(size))? }, 1)
            }
            _ => return None,
        };
        pieces.push(piece);
        format = &format[length..];
    }
    Some(pieces)
}

impl Unit {
    fn size(&self) -> usize {
        self.pieces
            .iter()
            .map(|piece| if let Piece::Value { size, .. } = piece { *size } else { 0 })
            .fold(0, usize::saturating_add)
    }

    /// It is printed once, after all else.
    fn is_final(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Offset { at_end: true, .. }))
    }

    fn push(&self, line: &mut Vec<u8>, block: &[u8], position: &mut usize, offset: u64) {
        for piece in &self.pieces {
            match *piece {
                Piece::Text(ref text) => line.extend_from_slice(text),
                Piece::Offset { spec, base, .. } => spec.unsigned(line, offset + *position as u64, base),
                Piece::Value { spec, kind, size } => {
                    match block.get(*position..(*position + size).min(block.len())) {
                        None | Some([]) => spec.string(line, b""),
                        Some(bytes) => push_value(line, spec, kind, bytes, size),
                    }
                    *position += size;
                }
            }
        }
    }
}

fn push_value(line: &mut Vec<u8>, spec: Spec, kind: u8, bytes: &[u8], size: usize) {
    match (kind, bytes[0]) {
        (b'c' | b's', _) => spec.string(line, bytes),
        (b'P', byte) => spec.string(line, &[or_dot(&byte)]),
        (b'C', byte) => spec.string(line, c_escaped(byte).as_bytes()),
        (b'U', b'\n') => spec.string(line, b"lf"),
        (b'U', byte @ 0x80..) => spec.unsigned(line, byte.into(), b'x'),
        (b'U', byte) => spec.string(line, control_name(byte).map_or(bytes, str::as_bytes)),
        (b'd' | b'i', _) => spec.signed(line, signed(unsigned(bytes), size)),
        (b'x', _) if spec.zero && spec.width > 0 && !spec.left && !spec.alternate && spec.precision.is_none() => {
            push_digits(line, unsigned(bytes), 4, spec.width);
        }
        (b'o' | b'u' | b'x' | b'X', _) => spec.unsigned(line, unsigned(bytes), kind),
        _ if size == 4 => spec.float(line, f64::from(f32::from_bits(unsigned(bytes) as u32)), kind),
        _ => spec.float(line, f64::from_bits(unsigned(bytes)), kind),
    }
}
