//! `numfmt`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{choose, number, number_or, parse, take_while};
use heimdall_shell_common::characters::is_blank;
use heimdall_shell_common::format::{Directive, Spec};

use crate::shared::lines::{chomp, terminator, write_line};
use crate::shared::ranges::Ranges;
use crate::shared::size::{UNITS, size};

flags! {
    /// Converts numbers to and from forms such as 1.5K. A UNIT is none, si (1K is 1000), iec (1K is 1024),
    /// iec-i (1Ki is 1024) or, for input, auto (1K is 1000 and 1Ki is 1024).
    struct Flags: "[OPTION]... [NUMBER]..." {
        /// fields end with X, not with blanks
        delimiter: Option<Vec<u8>> = "-d --delimiter=X",
        /// convert these fields, not the first
        fields: Option<Vec<u8>> = "--field=FIELDS",
        /// print with a format such as %10.2f
        format: Option<Vec<u8>> = "--format=FORMAT",
        /// read suffixes as UNIT
        from: Option<Vec<u8>> = "--from=UNIT",
        /// the input counts units of N
        from_unit: Option<Vec<u8>> = "--from-unit=N",
        /// has no effect: the C locale groups no digits
        _grouping: bool = "--grouping",
        /// pass the first N lines (by default 1) through
        header: Option<Vec<u8>> = "--header[=N]",
        /// at an invalid number, abort (the default), fail, warn or ignore
        invalid: Option<Vec<u8>> = "--invalid=MODE",
        /// pad to N columns, on the right if N is negative
        padding: Option<Vec<u8>> = "--padding=N",
        /// round up, down, from-zero (the default), towards-zero or nearest
        round: Option<Vec<u8>> = "--round=METHOD",
        /// append SUFFIX, and accept it in the input
        suffix: Option<Vec<u8>> = "--suffix=SUFFIX",
        /// write suffixes as UNIT
        to: Option<Vec<u8>> = "--to=UNIT",
        /// the output counts units of N
        to_unit: Option<Vec<u8>> = "--to-unit=N",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

const INVALID_NUMBER: u8 = 2;

struct Converter<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    fields: Ranges,
    from: &'static str,
    to: &'static str,
    /// What the input is multiplied by, and what it is divided by.
    units: (i128, i128),
    round: &'static str,
    invalid: &'static str,
    spec: Spec,
    /// The text of the format around the number.
    around: [&'a [u8]; 2],
    status: u8,
}

/// An exact number, as a count of `1 / denominator`.
#[derive(Clone, Copy)]
struct Fraction {
    numerator: i128,
    denominator: i128,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, numbers) = Flags::parse(context)?;
    let word = |given: &Option<Vec<u8>>, option, words: &'static str| {
        let choices: Vec<_> = words.split(' ').map(|word| (word, word)).collect();
        given.as_ref().map_or(Ok(choices[0].1), |given| choose(given, option, &choices))
    };
    let unit = |text: &Option<Vec<u8>>| match text.as_deref() {
        None => Ok(1),
        Some(text @ [.., b'A'..=b'Z']) => size(&[text, b"B"].concat(), "unit size"),
        Some(text) => size(text.strip_suffix(b"i").unwrap_or(text), "unit size"),
    };
    let (mut spec, around) = flags.format.as_deref().map_or(Ok(Default::default()), parse_format)?;
    if let Some(padding) = &flags.padding {
        spec.set_width(number(padding, "padding value")?).map_err(Failure::new)?;
    }
    if flags.delimiter.as_ref().is_some_and(|delimiter| delimiter.len() > 1) {
        return Err(Failure::new("the delimiter must be a single character"));
    }
    let mut converter = Converter {
        context,
        flags: &flags,
        fields: Ranges::parse(
            flags.fields.as_deref().map_or(b"1", |list| if list == b"-" { b"1-" } else { list }),
            true,
        )?,
        from: word(&flags.from, "--from", "none auto si iec iec-i")?,
        to: word(&flags.to, "--to", "none si iec iec-i")?,
        units: (unit(&flags.from_unit)?.into(), unit(&flags.to_unit)?.max(1).into()),
        round: word(&flags.round, "--round", "from-zero up down towards-zero nearest")?,
        invalid: word(&flags.invalid, "--invalid", "abort fail warn ignore")?,
        spec,
        around,
        status: 0,
    };
    let (end, mut out) = (terminator(flags.zero), context.stdout());
    for number in &numbers {
        converter.convert_line(number).and_then(|()| Ok(write_line(&mut out, b"", end)?))?;
    }
    if numbers.is_empty() {
        let mut headers =
            if flags.header.as_deref() == Some(b"") { 1 } else { number_or(&flags.header, 0_u64, "header value")? };
        let mut input = context.input(b"-")?;
        while let Some(line) = input.line(end)? {
            let text = if headers > 0 { b"" } else { chomp(line, end) };
            if headers == 0 {
                converter.convert_line(text)?;
            }
            out.write_all(&line[text.len()..])?;
            headers = headers.saturating_sub(1);
        }
    }
    Ok(converter.status)
}

fn parse_format(format: &[u8]) -> Outcome<(Spec, [&[u8]; 2])> {
    let invalid = || Failure::new(format!("invalid format {}, directive must be %[0]['][-][N][.][N]f", curly(format)));
    let (before, rest) = format.split_once_str("%").ok_or_else(invalid)?;
    let directive = Directive::parse(rest)
        .ok()
        .filter(|it| it.conversion == Some(b'f') && it.spec.precision <= Some(18))
        .ok_or_else(invalid)?;
    Ok((directive.spec, [before, &rest[directive.len..]]))
}

impl Converter<'_> {
    fn convert_line(&mut self, mut line: &[u8]) -> Outcome<()> {
        let (mut out, delimiter) =
            (self.context.stdout(), self.flags.delimiter.as_ref().map(|text| text.first().copied().unwrap_or(0)));
        for index in 0.. {
            let blanks = take_while(&mut line, |byte| delimiter.is_none() && is_blank(byte));
            let field = take_while(&mut line, |byte| delimiter.map_or(!is_blank(byte), |delimiter| delimiter != *byte));
            // A column that was aligned keeps its width.
            let width =
                if delimiter.is_none() && (index > 0 || !blanks.is_empty()) { blanks.len() + field.len() } else { 0 };
            let converted = self.fields.contains(index).then(|| self.convert(field, width));
            if let Some(Err(problem)) = converted.as_ref().filter(|_| self.invalid != "ignore") {
                self.context.warn(problem);
                match self.invalid {
                    "abort" => return Err(Failure::Exit(INVALID_NUMBER)),
                    "fail" => self.status = INVALID_NUMBER,
                    _ => {}
                }
            }
            out.write_all(&converted.and_then(Result::ok).unwrap_or_else(|| [blanks, field].concat()))?;
            if line.split_off_first().is_none() {
                break;
            }
            out.write_all(&[delimiter.unwrap_or(b' ')])?;
        }
        Ok(())
    }

    fn convert(&self, field: &[u8], width: usize) -> Result<Vec<u8>, String> {
        let suffix = self.flags.suffix.as_deref().unwrap_or_default();
        let (value, precision) = self.read(field.strip_suffix(suffix).unwrap_or(field).trim_ascii_start())?;
        let mut text = self
            .show(value, precision)
            .ok_or_else(|| format!("value too large to be converted: {}", curly(field)))?
            .into_bytes();
        text.extend_from_slice(suffix);
        let mut out = self.around[0].to_vec();
        Spec { width: if self.spec.width > 0 { self.spec.width } else { width }, ..self.spec }.pad(
            &mut out,
            &text,
            text.len(),
        );
        out.extend_from_slice(self.around[1]);
        Ok(out)
    }

    /// The value, and the number of decimals that it keeps.
    fn read(&self, whole: &[u8]) -> Result<(Fraction, usize), String> {
        let mut rest = whole;
        let digits = take_while(&mut rest, |byte| byte.is_ascii_digit() || b"-.".contains(byte));
        let decimals = digits.split_once_str(".").map_or(0, |(_, decimals)| decimals.len());
        let count = parse::<i128>(&digits.replacen(".", "", 1))
            .filter(|_| decimals <= 18)
            .ok_or_else(|| format!("invalid number: {}", curly(whole)))?;
        let (power, rest) = match rest.trim_ascii_start().split_first() {
            Some((unit, rest)) => (
                UNITS
                    .iter()
                    .position(|known| known == unit)
                    .ok_or_else(|| format!("invalid suffix in input: {}", curly(whole)))?
                    + 1,
                rest,
            ),
            None => (0, rest),
        };
        let base: i128 = match (self.from, rest) {
            _ if power == 0 => 1,
            ("none", _) => return Err(format!("rejecting suffix in input: {} (consider using --from)", curly(whole))),
            ("si" | "auto", b"") => 1000,
            ("iec", b"") | ("iec-i" | "auto", b"i") => 1024,
            ("iec-i", b"") => return Err(format!("missing 'i' suffix in input: {} (e.g Ki/Mi/Gi)", curly(whole))),
            _ => return Err(format!("invalid suffix in input {}: {}", curly(whole), curly(rest))),
        };
        let numerator = count.checked_mul(base.pow(power as u32)).and_then(|count| count.checked_mul(self.units.0));
        let numerator = numerator.ok_or_else(|| format!("value too large to be converted: {}", curly(whole)))?;
        Ok((
            Fraction { numerator, denominator: 10_i128.pow(decimals as u32) * self.units.1 },
            if power > 0 { 0 } else { decimals },
        ))
    }

    fn show(&self, mut value: Fraction, precision: usize) -> Option<String> {
        if self.to == "none" {
            let decimals = self.spec.precision.unwrap_or(precision);
            return Some(self.digits(self.rounded(value, decimals)?, decimals));
        }
        let (base, mut power) = (if self.to == "si" { 1000 } else { 1024 }, 0);
        while (value.numerator / value.denominator).abs() >= base {
            (value.denominator, power) = (value.denominator * base, power + 1);
        }
        let is_small = |value: Fraction| (value.numerator / value.denominator).abs() < 10;
        let decimals = self.spec.precision.map_or(is_small(value).into(), |given| given.min(3 * power));
        value = Fraction { numerator: self.rounded(value, decimals)?, denominator: 10_i128.pow(decimals as u32) };
        if (value.numerator / value.denominator).abs() >= base {
            (value.denominator, power) = (value.denominator * base, power + 1);
        }
        let decimals = self.spec.precision.unwrap_or((is_small(value) && power > 0).into());
        let count =
            (value.numerator as f64 / value.denominator as f64 * 10_f64.powi(decimals as i32)).round_ties_even();
        let mut text = self.digits(count as i128, decimals);
        if power > 0 {
            text.push((*UNITS.get(power - 1)?).into());
            text.extend((self.to == "iec-i").then_some('i'));
        }
        Some(text)
    }

    /// The value as a count of its last decimal place.
    fn rounded(&self, Fraction { numerator, denominator }: Fraction, decimals: usize) -> Option<i128> {
        let scaled = numerator.checked_mul(10_i128.pow(decimals as u32))?;
        let (whole, rest) = (scaled / denominator, scaled % denominator);
        let goes_outward = match self.round {
            "up" => rest > 0,
            "down" => rest < 0,
            "nearest" => rest.abs() >= denominator - rest.abs(),
            method => method == "from-zero",
        };
        Some(whole + if goes_outward { rest.signum() } else { 0 })
    }

    fn digits(&self, count: i128, decimals: usize) -> String {
        let (sign, point) = (if count < 0 { "-" } else { "" }, if decimals > 0 { "." } else { "" });
        let zeros = if self.spec.zero {
            self.spec.width.saturating_sub(sign.len() + point.len()).min(u16::MAX.into())
        } else {
            0
        };
        let digits = format!("{:01$}", count.unsigned_abs(), zeros.max(decimals + 1));
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        format!("{sign}{whole}{point}{fraction}")
    }
}
