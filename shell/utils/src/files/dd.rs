//! `dd`

use std::io::{self, BufRead, Read, SeekFrom, Write};
use std::time::Instant;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::{curly, quoted};
use heimdall_command::{Context, Failure, Input, Outcome, Output, flags};
use heimdall_shell_common::format::Spec;
use heimdall_vfs::OpenOptions;

use crate::shared::lines::{copy_bytes, skip_bytes};
use crate::shared::size::parse_size;

flags! {
    /// Copies blocks of bytes. The operands are if=FILE, of=FILE, bs=, ibs=, obs=, count=, skip=, seek=,
    /// status=none|noxfer|progress, conv=notrunc,nocreat,excl,ucase,lcase,swab,sync,fsync,fdatasync,noerror,sparse,
    /// iflag=fullblock,count_bytes,skip_bytes and oflag=append,seek_bytes,sync,dsync,direct.
    struct Flags: "[OPERAND]..." {}
}

const CONVERSIONS: &str = "notrunc nocreat excl ucase lcase swab sync fsync fdatasync noerror sparse";
const IO_FLAGS: &str = "fullblock count_bytes skip_bytes seek_bytes append sync dsync direct nocache noatime binary";

#[derive(Default)]
struct Job<'a> {
    source: Option<&'a [u8]>,
    target: Option<&'a [u8]>,
    block: Option<u64>,
    input_block: Option<u64>,
    output_block: Option<u64>,
    count: Option<u64>,
    skip: u64,
    seek: u64,
    conversions: Vec<&'a [u8]>,
    flags: Vec<&'a [u8]>,
    status: Vec<&'a [u8]>,
}

/// Whole and partial blocks.
#[derive(Default)]
struct Records {
    whole: u64,
    partial: u64,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (_, operands) = Flags::parse(context)?;
    let job = Job::parse(&operands)?;
    let (input_block, output_block) =
        (job.block.or(job.input_block).unwrap_or(512), job.block.or(job.output_block).unwrap_or(512));
    let in_bytes = |amount: u64, flag, block| if job.has_flag(flag) { amount } else { amount.saturating_mul(block) };
    let failed = |name: &[u8], error| Failure::about(format!("failed to open {}", quoted(name)), error);
    let source = job.source.unwrap_or(b"-");
    let mut input = context.input(source).map_err(|error| failed(source, error))?;
    let mut out = job
        .open_target(context, in_bytes(job.seek, "seek_bytes", output_block))
        .map_err(|error| failed(job.target.unwrap_or(b"-"), error))?;
    let started = Instant::now();
    skip_bytes(&mut input, in_bytes(job.skip, "skip_bytes", input_block))?;
    let (mut read, mut written) = (Records::default(), 0);
    let limit = job.count.map_or(u64::MAX, |count| in_bytes(count, "count_bytes", input_block));
    let copied = job.copy(&mut input, &mut out, input_block, limit, &mut read, &mut written).and_then(|()| out.flush());
    let target = quoted(job.target.unwrap_or(b"standard output"));
    if copied.is_ok()
        && (job.converts("fsync") || job.converts("fdatasync"))
        && let Err(error) = out.sync()
    {
        context.report(format!("fsync failed for {target}"), error)?;
    }
    if let Err(error) = copied.and_then(|()| out.close()) {
        context.report(format!("error writing {target}"), error)?;
    }
    if !job.status.contains(&&b"none"[..]) {
        let (whole, partial) = (written / output_block, u64::from(written % output_block > 0));
        let mut report = format!("{}+{} records in\n{whole}+{partial} records out\n", read.whole, read.partial);
        if !job.status.contains(&&b"noxfer"[..]) {
            report += &transfer_line(written, started.elapsed().as_secs_f64());
        }
        context.write_stderr(report.as_bytes());
    }
    Ok(0)
}

impl<'a> Job<'a> {
    fn parse(operands: &'a [Vec<u8>]) -> Outcome<Self> {
        let mut job = Self::default();
        for operand in operands {
            let unrecognized = || Failure::usage(format!("unrecognized operand {}", curly(operand)));
            let (key, value) = operand.split_once_str("=").ok_or_else(unrecognized)?;
            let words = |known: &str, what: &str| {
                let check = |word| match known.split(' ').any(|known| known.as_bytes() == word) {
                    true => Ok(word),
                    false => Err(Failure::usage(format!("invalid {what}: {}", curly(word)))),
                };
                value.split_str(",").map(check).collect::<Outcome<Vec<_>>>()
            };
            // A count that ends in B is one of bytes.
            let mut counted = |flag: &'static str| {
                job.flags.extend(value.ends_with(b"B").then_some(flag.as_bytes()));
                amount(value, 0)
            };
            match key {
                b"if" => job.source = Some(value),
                b"of" => job.target = Some(value),
                b"bs" => job.block = Some(amount(value, 1)?),
                b"ibs" => job.input_block = Some(amount(value, 1)?),
                b"obs" => job.output_block = Some(amount(value, 1)?),
                b"count" => job.count = Some(counted("count_bytes")?),
                b"skip" | b"iseek" => job.skip = counted("skip_bytes")?,
                b"seek" | b"oseek" => job.seek = counted("seek_bytes")?,
                b"conv" => job.conversions.extend(words(CONVERSIONS, "conversion")?),
                b"iflag" => job.flags.extend(words(IO_FLAGS, "input flag")?),
                b"oflag" => job.flags.extend(words(IO_FLAGS, "output flag")?),
                b"status" => job.status.extend(words("none noxfer progress", "status level")?),
                _ => return Err(unrecognized()),
            }
        }
        Ok(job)
    }

    fn has_flag(&self, name: &str) -> bool {
        self.flags.contains(&name.as_bytes())
    }

    fn converts(&self, name: &str) -> bool {
        self.conversions.contains(&name.as_bytes())
    }

    fn open_target(&self, context: &Context, offset: u64) -> io::Result<Output> {
        let cuts = self.target.is_some() && !self.converts("notrunc");
        let options =
            OpenOptions::new().write(true).create(!self.converts("nocreat")).create_new(self.converts("excl"));
        let options = options.sync(self.has_flag("sync") || self.has_flag("dsync"));
        let stream = match self.target {
            Some(name) => context.open(name, options.truncate(cuts && offset == 0).append(self.has_flag("append")))?,
            None => context.descriptors().get(1)?.clone(),
        };
        if offset > 0 {
            if let Some(file) =
                stream.as_file().filter(|file| cuts && file.metadata().is_ok_and(|found| found.is_file()))
            {
                context.descriptors().check_file_size(offset)?;
                file.set_len(offset)?;
            }
            stream.seek(SeekFrom::Start(offset))?;
        }
        Ok(Output::new(Some(stream), context.cancel().clone()))
    }

    /// Every block but the last is whole, as with `iflag=fullblock`.
    fn copy(
        &self,
        input: &mut Input,
        out: &mut Output,
        block: u64,
        limit: u64,
        read: &mut Records,
        written: &mut u64,
    ) -> io::Result<()> {
        let (upper, lower, swap) = (self.converts("ucase"), self.converts("lcase"), self.converts("swab"));
        let (mut input, mut total, mut chunk) = (input.take(limit), 0, Vec::new());
        while let available @ [_, ..] = input.fill_buf()? {
            let mut length = available.len();
            if upper || lower || swap {
                chunk.clear();
                length = copy_bytes(&mut input, &mut chunk, (length + length % 2) as u64)? as usize;
                chunk.iter_mut().filter(|_| upper).for_each(u8::make_ascii_uppercase);
                chunk.iter_mut().filter(|_| lower).for_each(u8::make_ascii_lowercase);
                chunk.chunks_exact_mut(2).filter(|_| swap).for_each(<[u8]>::reverse);
                out.write_all(&chunk)?;
            } else {
                out.write_all(available)?;
                input.consume(length);
            }
            total += length as u64;
            (*read, *written) = (Records { whole: total / block, partial: u64::from(total % block > 0) }, total);
        }
        if self.converts("sync") && read.partial > 0 {
            *written += io::copy(&mut io::repeat(0).take(block - total % block), out)?;
        }
        Ok(())
    }
}

/// Reads `10`, `4K`, `2c`, `2w` or `2x512`.
fn amount(text: &[u8], least: u64) -> Outcome<u64> {
    let factor = |text: &[u8]| match text {
        [digits @ .., b'0'..=b'9', b'c' | b'B'] => parse_size(&text[..=digits.len()]),
        [digits @ .., b'w'] => parse_size(digits).map(|count| count.saturating_mul(2)),
        text => parse_size(text),
    };
    let product = text.split_str("x").try_fold(1_u64, |product, text| Some(product.saturating_mul(factor(text)?)));
    product.filter(|&product| product >= least).ok_or_else(|| Failure::new(format!("invalid number: {}", curly(text))))
}

fn transfer_line(bytes: u64, seconds: f64) -> String {
    let scaled = |value: f64, base: f64, units: [&str; 4]| {
        let power = (1..4).find(|&power| value < base.powi(power + 1)).unwrap_or(4);
        let value = value / base.powi(power);
        format!("{value:.*} {}", usize::from(value < 9.95), units[power as usize - 1])
    };
    let decimal = |value| scaled(value, 1000.0, ["kB", "MB", "GB", "TB"]);
    let size = match bytes {
        1 => "1 byte".into(),
        ..1000 => format!("{bytes} bytes"),
        1000..1024 => format!("{bytes} bytes ({})", decimal(bytes as f64)),
        _ => format!(
            "{bytes} bytes ({}, {})",
            decimal(bytes as f64),
            scaled(bytes as f64, 1024.0, ["KiB", "MiB", "GiB", "TiB"])
        ),
    };
    let mut time = Vec::new();
    Spec::default().float(&mut time, seconds, b'g');
    format!("{size} copied, {} s, {}/s\n", time.as_bstr(), decimal(bytes as f64 / seconds.max(1e-9)))
}
