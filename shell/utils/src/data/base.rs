//! `base64`, `base32` and `basenc`

use std::io::Write;

use bstr::ByteSlice;
use data_encoding::{BASE32, BASE32HEX, BASE64, BASE64URL, Encoding, HEXUPPER};
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Input, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, number_or};

use crate::shared::lines::required_input;

flags! {
    /// Encodes FILE as text, or decodes it. `basenc` needs one of the options that name an alphabet.
    struct Flags: "[OPTION]... [FILE]" {
        /// decode
        decode: bool = "-d --decode",
        /// when decoding, skip what is not in the alphabet
        ignore_garbage: bool = "-i --ignore-garbage",
        /// break lines after COLS characters (by default 76), or with 0 never
        wrap: Option<Vec<u8>> = "-w --wrap=COLS",
        /// the alphabet of base64
        base64: bool = "--base64",
        /// the same, with - and _ for + and /
        base64_url: bool = "--base64url",
        /// the alphabet of base32
        base32: bool = "--base32",
        /// 0 to 9 and A to V
        base32_hex: bool = "--base32hex",
        /// hexadecimal
        base16: bool = "--base16",
    }
}

/// Whole blocks in every alphabet, of bytes and of characters alike.
const BLOCK: usize = 120;

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    expect_operands(&files, 0, 1)?;
    let alphabets = [
        (flags.base64_url, BASE64URL),
        (flags.base32_hex, BASE32HEX),
        (flags.base16, HEXUPPER),
        (flags.base32 || context.name() == "base32", BASE32),
        (flags.base64 || context.name() == "base64", BASE64),
    ];
    let (_, encoding) =
        alphabets.into_iter().find(|(chosen, _)| *chosen).ok_or_else(|| Failure::usage("missing encoding type"))?;
    let wrap = number_or(&flags.wrap, 76, "wrap size")?;
    let (input, out) =
        (&mut required_input(context, files.first().map_or(b"-", Vec::as_slice))?, &mut context.stdout());
    if flags.decode { decode(input, out, &encoding, flags.ignore_garbage) } else { encode(input, out, &encoding, wrap) }
        .map(|()| 0)
}

fn encode(input: &mut Input, out: &mut impl Write, encoding: &Encoding, wrap: usize) -> Outcome<()> {
    let (mut pending, mut text, mut column) = (Vec::new(), String::new(), 0);
    loop {
        let chunk = input.chunk()?;
        pending.extend_from_slice(chunk.unwrap_or_default());
        let ready = if chunk.is_some() { pending.len() / BLOCK * BLOCK } else { pending.len() };
        text.clear();
        encoding.encode_append(pending.drain(..ready).as_slice(), &mut text);
        let mut rest = text.as_bytes();
        while let Some(line) = rest.split_off(..wrap - column).filter(|_| wrap > 0) {
            out.write_all(line).and_then(|()| out.write_all(b"\n"))?;
            column = 0;
        }
        out.write_all(rest)?;
        column += if wrap > 0 { rest.len() } else { 0 };
        if chunk.is_none() {
            return Ok(out.write_all(if column > 0 { b"\n" } else { b"" })?);
        }
    }
}

fn decode(input: &mut Input, out: &mut impl Write, encoding: &Encoding, ignore_garbage: bool) -> Outcome<()> {
    let mut specification = encoding.specification();
    specification.check_trailing_bits = false;
    let (lenient, symbols) = (specification.encoding().map_err(Failure::new)?, specification.symbols.as_bytes());
    let (block, mut pending, mut bytes) = (encoding.encode_len(1), Vec::new(), Vec::new());
    // As in GNU's, the characters before a mistake give as many bytes as they hold.
    let fail = |out: &mut dyn Write, rest: &[u8]| {
        let values: Vec<_> =
            rest.iter().take(block).map_while(|byte| symbols.iter().position(|symbol| symbol == byte)).collect();
        let bits = values.len() * encoding.bit_width();
        let number =
            values.iter().fold(0, |number, &value| number << encoding.bit_width() | value as u64) >> (bits % 8);
        out.write_all(&number.to_be_bytes()[8 - bits / 8..])?;
        Err(Failure::new("invalid input"))
    };
    while let Some(chunk) = input.chunk()? {
        if ignore_garbage {
            pending.extend(chunk.iter().filter(|byte| symbols.contains(byte) || **byte == b'='));
        } else {
            chunk.split_str("\n").for_each(|line| pending.extend_from_slice(line));
        }
        let ready = pending.len() / block * block;
        bytes.resize(lenient.decode_len(ready).map_err(Failure::new)?, 0);
        let decoded = lenient.decode_mut(&pending[..ready], &mut bytes);
        out.write_all(&bytes[..decoded.unwrap_or_else(|partial| partial.written)])?;
        if let Err(partial) = decoded {
            return fail(out, &pending[partial.read..]);
        }
        pending.drain(..ready);
    }
    if pending.is_empty() { Ok(()) } else { fail(out, &pending) }
}
