//! `iconv`

mod charset;
mod transliterate;

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Input, Outcome, Output, flags};
use heimdall_shell_common::arguments::operands_or;
use heimdall_vfs::OpenOptions;

use self::charset::{Charset, Decoder, Encoder, NAMES};
use self::transliterate::transliterate;
use crate::shared::lines::output_or_stdout;

flags! {
    /// Converts text from one encoding to another. Both are UTF-8 by default.
    struct Flags: "[OPTION]... [FILE]..." {
        /// the encoding of the input
        from: Option<Vec<u8>> = "-f --from-code=NAME",
        /// the encoding of the output; //TRANSLIT after it approximates what it lacks, and //IGNORE drops that
        to: Option<Vec<u8>> = "-t --to-code=NAME",
        /// drop what cannot be converted
        skip: bool = "-c",
        /// list the encodings
        list: bool = "-l --list",
        /// write to FILE
        output: Option<Vec<u8>> = "-o --output=FILE",
        /// has no effect
        _silent: bool = "-s --silent",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    if flags.list {
        NAMES.split(' ').try_for_each(|name| writeln!(context.stdout(), "{name}//"))?;
        return Ok(0);
    }
    let [from, to] =
        [&flags.from, &flags.to].map(|name| name.as_deref().unwrap_or_default().to_str_lossy().to_uppercase());
    let charset = |name: &str, direction| {
        let unknown = || Failure::usage(format!("conversion {direction} `{name}' is not supported"));
        Charset::named(name.split('/').next().unwrap_or_default()).ok_or_else(unknown)
    };
    let (source, encoder) = (charset(&from, "from")?, Encoder::new(charset(&to, "to")?));
    let files = operands_or(files, "-");
    // The output may be one of the inputs, which must then be opened first.
    let old_output = flags.output.as_ref().and_then(|name| context.fs().metadata(name).ok());
    let is_output =
        |name| context.fs().metadata(name).is_ok_and(|it| old_output.iter().any(|old| old.is_same_file(&it)));
    let early: Vec<_> = files.iter().map(|name| is_output(name).then(|| context.input(name))).collect();
    let is_in_place = early.iter().any(Option::is_some);
    let out = match flags.output.as_deref() {
        Some(name) if is_in_place => {
            context.output(name, OpenOptions::REBUILD).map_err(|error| Failure::about(name.as_bstr(), error))?
        }
        name => output_or_stdout(context, name)?,
    };
    let mut converter =
        Converter { encoder, out, skips: flags.skip || to.contains("IGNORE"), approximates: to.contains("TRANSLIT") };
    for (name, opened) in files.iter().zip(early) {
        let opened = opened
            .unwrap_or_else(|| context.input(name))
            .map_err(|error| Failure::about(format!("cannot open input file `{}'", name.as_bstr()), error));
        if let Some(mut input) = context.attempt(opened)? {
            let converted = converter.convert(&mut input, Decoder::new(source));
            if is_in_place && converted.is_err() {
                converter.out.discard();
                return converted.map(|()| 1);
            }
            converter.out.flush()?;
            converted?;
        }
    }
    Ok(converter.out.close().map(|()| 0)?)
}

struct Converter {
    encoder: Encoder,
    out: Output,
    skips: bool,
    approximates: bool,
}

impl Converter {
    fn convert(&mut self, input: &mut Input, mut decoder: Decoder) -> Outcome<()> {
        let (mut pending, mut position, mut bytes) = (Vec::new(), 0, Vec::new());
        while let Some(chunk) = input.chunk()? {
            pending.extend_from_slice(chunk);
            let mut used = 0;
            loop {
                if decoder.keeps_ascii() && self.encoder.keeps_ascii() {
                    let plain = pending[used..].find_non_ascii_byte().unwrap_or(pending.len() - used);
                    bytes.extend_from_slice(&pending[used..used + plain]);
                    used += plain;
                }
                let Some((decoded, length)) = decoder.next(&pending[used..]) else { break };
                if !decoded.is_ok_and(|character| character.is_none_or(|it| self.encode(it, &mut bytes))) && !self.skips
                {
                    self.out.write_all(&bytes)?;
                    return Err(Failure::new(format!("illegal input sequence at position {}", position + used)));
                }
                used += length;
            }
            self.out.write_all(&bytes)?;
            bytes.clear();
            pending.drain(..used);
            position += used;
        }
        if pending.is_empty() {
            Ok(())
        } else {
            Err(Failure::new("incomplete character or shift sequence at end of buffer"))
        }
    }

    fn encode(&mut self, character: char, bytes: &mut Vec<u8>) -> bool {
        self.encoder.push(character, bytes)
            || (self.approximates && transliterate(character).chars().all(|it| self.encoder.push(it, bytes)))
    }
}
