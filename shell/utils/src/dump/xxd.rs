//! `xxd`

use std::io::{SeekFrom, Write};

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Failure, Outcome, Output, flags};
use heimdall_shell_common::arguments::{MAX_WIDTH, expect_operands, take_while};
use heimdall_vfs::OpenOptions;

use super::source::{Source, count_or, or_dot, push_digits};
use crate::shared::lines::{output_or_stdout, required_input, write_repeated};

flags! {
    /// Makes a hexadecimal dump, or turns one back into bytes.
    struct Flags: "[OPTION]... [INFILE [OUTFILE]]" {
        /// print a run of lines of zeros as *
        autoskip: bool = "-a",
        /// show bits
        bits: bool = "-b",
        /// put so many bytes on a line
        columns: Option<Vec<u8>> = "-c=COLUMNS",
        /// with -i, use capitals in the names
        capitalize: bool = "-C",
        /// show offsets in decimal
        decimal: bool = "-d",
        /// show each group as a little-endian number
        little_endian: bool = "-e",
        /// put so many bytes in a group
        group: Option<Vec<u8>> = "-g=BYTES",
        /// print an array in C
        include: bool = "-i",
        /// read only so many bytes
        limit: Option<Vec<u8>> = "-l=LENGTH",
        /// the name of the array of -i
        name: Option<Vec<u8>> = "-n=NAME",
        /// add this to the offsets that are shown
        shift: Option<Vec<u8>> = "-o=OFFSET",
        /// only digits, without offsets and text
        plain: bool = "-p",
        /// turn a dump into bytes
        reverse: bool = "-r",
        /// start at this offset, or with a minus so far from the end
        seek: Option<Vec<u8>> = "-s=OFFSET",
        /// use capital digits
        upper: bool = "-u",
    }
}

/// Words that stand for their first letter.
const SPELLED_OUT: &str = "-ps -plain -postscript -revert -include -bits -autoskip -cols -len -seek -groupsize -name";

pub(super) fn run(context: &Context) -> Outcome {
    let shorten = |arg: &Vec<u8>| {
        if SPELLED_OUT.split(' ').any(|word| word.as_bytes() == arg) { arg[..2].to_vec() } else { arg.clone() }
    };
    let (flags, files) =
        Flags::parse_from(context, &context.args().iter().map(shorten).collect::<Vec<_>>(), Until::DoubleDash)?;
    expect_operands(&files, 0, 2)?;
    let (name, target) = (files.first().map_or(&b"-"[..], Vec::as_slice), files.get(1).map(Vec::as_slice));
    if flags.reverse && (flags.include || flags.bits || flags.little_endian) {
        return Err(Failure::new("Sorry, cannot revert this type of hexdump"));
    } else if flags.reverse {
        return reverse(context, &flags, name, target).map(|()| 0);
    }
    let default = if flags.plain {
        30
    } else if flags.include {
        12
    } else if flags.bits {
        6
    } else {
        16
    };
    let columns = match count_or(&flags.columns, default, "number of columns")? as usize {
        0 if !flags.plain => default as usize,
        columns if columns <= if flags.plain { MAX_WIDTH } else { 256 } => columns,
        _ => return Err(Failure::new("invalid number of columns (max. 256).")),
    };
    let skip = match flags.seek.as_deref() {
        Some([b'-', back @ ..]) => context.fs().metadata(name).map_or(0, |found| found.len).saturating_sub(count_or(
            &Some(back.into()),
            0,
            "offset",
        )?),
        seek => count_or(&seek.map(|text| text.strip_prefix(b"+").unwrap_or(text).into()), 0, "offset")?,
    };
    let source = Source::new(context, vec![name.to_vec()], skip, count_or(&flags.limit, u64::MAX, "length")?);
    let (mut source, mut out) = (
        source.map_err(|failure| if let Failure::Exit(_) = failure { Failure::Exit(2) } else { failure })?,
        output_or_stdout(context, target)?,
    );
    match (flags.plain, flags.include) {
        (true, _) => print_plain(&flags, &mut source, &mut out, columns)?,
        (_, true) => print_array(
            &flags,
            &mut source,
            &mut out,
            columns,
            flags.name.as_deref().or((name != b"-").then_some(name)),
        )?,
        _ => print_dump(&flags, &mut source, &mut out, columns)?,
    }
    Ok(out.close().map(|()| 0)?)
}

impl Flags {
    fn hexadecimal(&self) -> data_encoding::Encoding {
        if self.upper { data_encoding::HEXUPPER } else { data_encoding::HEXLOWER }
    }
}

fn print_plain(flags: &Flags, source: &mut Source, out: &mut Output, columns: usize) -> Outcome<()> {
    let (mut block, mut line, digits) = (Vec::new(), String::new(), flags.hexadecimal());
    while source.read(&mut block, if columns == 0 { 4096 } else { columns })?.is_some() {
        line.clear();
        digits.encode_append(&block, &mut line);
        line.extend((columns > 0).then_some('\n'));
        out.write_all(line.as_bytes())?;
    }
    Ok(out.write_all(if columns == 0 { b"\n" } else { b"" })?)
}

fn print_array(
    flags: &Flags,
    source: &mut Source,
    out: &mut Output,
    columns: usize,
    name: Option<&[u8]>,
) -> Outcome<()> {
    let cased = |text: String| if flags.capitalize { text.to_uppercase() } else { text };
    let name = name.map(|name| {
        let letters = name.iter().map(|&byte| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' });
        cased(if name.first().is_some_and(u8::is_ascii_digit) { "__" } else { "" }.chars().chain(letters).collect())
    });
    name.iter().try_for_each(|name| writeln!(out, "unsigned char {name}[] = {{"))?;
    let (mut block, start) = (Vec::new(), source.offset);
    while let Some(offset) = source.read(&mut block, columns)? {
        let items: Vec<_> = block
            .iter()
            .map(|byte| if flags.upper { format!("0X{byte:02X}") } else { format!("0x{byte:02x}") })
            .collect();
        write!(out, "{}  {}", if offset > start { ",\n" } else { "" }, items.join(", "))?;
    }
    out.write_all(if source.offset > start { b"\n" } else { b"" })?;
    Ok(name.into_iter().try_for_each(|name| {
        writeln!(out, "}};\nunsigned int {} = {};", cased(name + "_len"), source.offset - start)
    })?)
}

fn print_dump(flags: &Flags, source: &mut Source, out: &mut Output, columns: usize) -> Outcome<()> {
    let default_group = if flags.bits {
        1
    } else if flags.little_endian {
        4
    } else {
        2
    };
    let group = Some(count_or(&flags.group, default_group, "group size")? as usize)
        .filter(|group| (1..=columns).contains(group))
        .unwrap_or(columns);
    let (shift, digits) = (count_or(&flags.shift, 0, "offset")?, if flags.bits { 8 } else { 2 });
    let (mut block, mut line) = (Vec::new(), Vec::new());
    // Of a run of lines of zeros, the second and the latest wait here.
    let (mut zero_lines, mut held) = (0, [Vec::new(), Vec::new()]);
    while let Some(offset) = source.read(&mut block, columns)? {
        line.clear();
        match offset.wrapping_add(shift) {
            offset if flags.decimal => write!(line, "{offset:08}")?,
            offset => push_digits(&mut line, offset, 4, 8),
        }
        line.extend_from_slice(b": ");
        let start = line.len();
        for bytes in block.chunks(group) {
            let push = |line: &mut Vec<u8>, byte: &u8| push_digits(line, (*byte).into(), 8 / digits as u32, digits);
            if flags.little_endian {
                line.resize(line.len() + (group - bytes.len()) * digits, b' ');
                bytes.iter().rev().for_each(|byte| push(&mut line, byte));
            } else {
                bytes.iter().for_each(|byte| push(&mut line, byte));
            }
            line.push(b' ');
        }
        if flags.upper {
            line[start..].make_ascii_uppercase();
        }
        line.resize((start + columns * digits + columns.div_ceil(group) + 1).max(line.len()), b' ');
        line.extend(block.iter().map(or_dot));
        line.push(b'\n');
        if flags.autoskip && block.len() == columns && block.iter().all(|&byte| byte == 0) {
            zero_lines += 1;
            if zero_lines > 1 {
                held[usize::from(zero_lines > 2)].clone_from(&line);
                continue;
            }
        } else {
            out.write_all(skipped(std::mem::take(&mut zero_lines), &held[0]))?;
        }
        out.write_all(&line)?;
    }
    if zero_lines > 1 {
        out.write_all(skipped(zero_lines - 1, &held[0]))?;
        out.write_all(&held[usize::from(zero_lines > 2)])?;
    }
    Ok(())
}

/// What stands for all but the first of a run of lines of zeros.
fn skipped(run: usize, second: &[u8]) -> &[u8] {
    match run {
        0 | 1 => b"",
        2 => second,
        _ => b"*\n",
    }
}

fn reverse(context: &Context, flags: &Flags, name: &[u8], target: Option<&[u8]>) -> Outcome<()> {
    let mut input = required_input(context, name)?;
    // An existing file is patched, not replaced.
    let stream = match target {
        Some(name) => context
            .open(name, OpenOptions::new().write(true).create(true))
            .map_err(|error| Failure::about(name.as_bstr(), error))?,
        None => context.descriptors().get(1)?.clone(),
    };
    let (mut out, mut position, mut high) = (Output::new(Some(stream.clone()), context.cancel().clone()), 0, None);
    let (shift, columns) = (count_or(&flags.seek, 0, "offset")?, count_or(&flags.columns, 16, "number of columns")?);
    while let Some(mut line) = input.line(b'\n')? {
        let mut room = u64::MAX;
        if !flags.plain {
            line = line.trim_ascii_start();
            let Ok(offset) = u64::from_str_radix(&take_while(&mut line, u8::is_ascii_hexdigit).to_str_lossy(), 16)
            else {
                continue;
            };
            let offset = offset.saturating_add(shift);
            if offset != position
                && (target.is_none() || out.flush().and_then(|()| stream.seek(SeekFrom::Start(offset))).is_err())
            {
                let gap = offset.checked_sub(position).ok_or_else(|| Failure::new("Sorry, cannot seek backwards."))?;
                write_repeated(&mut out, 0, gap as usize)?;
            }
            line = line.get(1..).unwrap_or_default().trim_ascii_start();
            (line, position, room, high) = (&line[..line.find("  ").unwrap_or(line.len())], offset, columns, None);
        }
        for digit in line.iter().filter_map(|&byte| char::from(byte).to_digit(16)) {
            match high.take() {
                None => high = Some(digit),
                Some(high) if room > 0 => {
                    out.write_all(&[(high << 4 | digit) as u8])?;
                    (position, room) = (position.saturating_add(1), room - 1);
                }
                Some(_) => break,
            }
        }
    }
    drop(stream);
    Ok(out.close()?)
}
