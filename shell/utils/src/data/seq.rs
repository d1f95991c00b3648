//! `seq`

use std::io::{self, Write};

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Until};
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, parse};
use heimdall_shell_common::format::{Directive, LongDouble};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

flags! {
    /// Prints the numbers from FIRST to LAST, in steps of INCREMENT. FIRST and INCREMENT default to 1.
    struct Flags: "[OPTION]... [FIRST [INCREMENT]] LAST" {
        /// print each number with printf's %f, %e or %g
        format: Option<Vec<u8>> = "-f --format=FORMAT",
        /// put STRING between the numbers, not a newline
        separator: Option<Vec<u8>> = "-s --separator=STRING",
        /// pad with zeros to equal width
        equal_width: bool = "-w --equal-width",
    }
}

/// The largest power of ten in an operand: that of a `long double`.
const MAX_EXPONENT: u32 = 4932;

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse_from(context, &with_options_ended(context.args()), Until::FirstOperand)?;
    expect_operands(&operands, 1, 3)?;
    if flags.equal_width && flags.format.is_some() {
        return Err(Failure::usage("format string may not be specified when printing equal width strings"));
    }
    let (first, step, last): (&[u8], &[u8], _) = match &operands[..] {
        [first, step, last] => (first, step, last),
        [first, last] => (first, b"1", last),
        _ => (b"1", b"1", &operands[0]),
    };
    let endless = matches!(last.to_ascii_lowercase().trim_start_with(|sign| "+-".contains(sign)), b"inf" | b"infinity");
    let (first, increment) = (Decimal::parse(first)?, Decimal::parse(step)?);
    let last = (!endless).then(|| Decimal::parse(last)).transpose()?;
    if increment.units.is_zero() {
        return Err(Failure::usage(format!("invalid Zero increment value: {}", curly(step))));
    }
    let places = first.places.max(increment.places);
    let width = [&first].into_iter().chain(&last).map(|end| end.whole_width).max().unwrap_or(0);
    let printer = Printer {
        places,
        width: if flags.equal_width { width + places + usize::from(places > 0) } else { 0 },
        format: flags.format.as_deref().map(Format::parse).transpose()?,
        separator: flags.separator.as_deref().unwrap_or(b"\n"),
    };
    let last = last.map(|last| last.in_units(places, increment.units.is_negative()));
    printer.print(
        first.in_units(places, false),
        &increment.in_units(places, false),
        last.as_ref(),
        &mut context.stdout(),
    )?;
    Ok(0)
}

/// A negative number is an operand, not an option.
fn with_options_ended(args: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let (mut args, mut at) = (args.to_vec(), 0);
    while let Some([b'-', rest @ ..]) = args.get(at).map(Vec::as_slice) {
        match rest {
            b"-" => break,
            [b'0'..=b'9' | b'.', ..] => {
                args.insert(at, b"--".into());
                break;
            }
            b"s" | b"f" | b"ws" | b"-separator" | b"-format" => at += 2,
            _ => at += 1,
        }
    }
    args
}

/// `units` × 10^-`places`, exactly as it was written.
struct Decimal {
    units: BigInt,
    places: usize,
    /// The length of the sign and the digits before the point.
    whole_width: usize,
}

impl Decimal {
    fn parse(text: &[u8]) -> Outcome<Self> {
        Self::try_parse(text.trim_ascii_start())
            .ok_or_else(|| Failure::usage(format!("invalid floating point argument: {}", curly(text))))
    }

    fn try_parse(text: &[u8]) -> Option<Self> {
        if let Some(digits) = text.strip_prefix(b"0x") {
            return Self::try_parse(u64::from_str_radix(digits.to_str().ok()?, 16).ok()?.to_string().as_bytes());
        }
        let text = text.strip_prefix(b"+").unwrap_or(text).to_ascii_lowercase();
        let (mantissa, exponent) = text.split_once_str("e").unwrap_or((&text, b"0"));
        let exponent = parse::<i32>(exponent).filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)? as isize;
        let (whole, fraction) = mantissa.split_once_str(".").unwrap_or((mantissa, b""));
        if mantissa.len() > MAX_EXPONENT as usize || whole.contains(&b'_') || !fraction.iter().all(u8::is_ascii_digit) {
            return None;
        }
        let places = fraction.len() as isize - exponent;
        let sign = usize::from(whole.starts_with(b"-"));
        Some(Self {
            units: parse::<BigInt>(&[whole, fraction].concat())? * power_of_ten(places.min(0).unsigned_abs()),
            places: places.max(0).unsigned_abs(),
            whole_width: whole.len().saturating_add_signed(exponent).max(sign + 1),
        })
    }

    fn in_units(&self, places: usize, round_up: bool) -> BigInt {
        let (scaled, divisor) = (&self.units * power_of_ten(places), power_of_ten(self.places));
        if round_up {
            num_integer::Integer::div_ceil(&scaled, &divisor)
        } else {
            num_integer::Integer::div_floor(&scaled, &divisor)
        }
    }
}

fn power_of_ten(exponent: usize) -> BigInt {
    num_traits::pow(BigInt::from(10), exponent)
}

struct Printer<'a> {
    places: usize,
    width: usize,
    format: Option<Format>,
    separator: &'a [u8],
}

impl Printer<'_> {
    fn print(&self, first: BigInt, step: &BigInt, last: Option<&BigInt>, out: &mut impl Write) -> io::Result<()> {
        let is_within =
            |value: &BigInt| last.is_none_or(|last| if step.is_negative() { value >= last } else { value <= last });
        if !is_within(&first) {
            return Ok(());
        }
        if self.places == 0
            && self.width == 0
            && self.format.is_none()
            && let (Ok(first), Ok(step), Ok(last)) =
                (i64::try_from(&first), step.try_into(), last.map_or(Ok(i64::MAX), i64::try_from))
        {
            return self.print_integers(first, step, last, out);
        }
        let mut value = first;
        loop {
            out.write_all(&self.show(&value))?;
            value += step;
            if !is_within(&value) {
                return out.write_all(b"\n");
            }
            out.write_all(self.separator)?;
        }
    }

    fn print_integers(&self, first: i64, step: i64, last: i64, out: &mut impl Write) -> io::Result<()> {
        const BATCH: usize = 48 * 1024;
        let (mut value, mut digits, mut batch) = (first, itoa::Buffer::new(), Vec::new());
        let mut left = last.abs_diff(first) / step.unsigned_abs();
        while left > 0 {
            let start = batch.len();
            batch.extend_from_slice(digits.format(value).as_bytes());
            batch.extend_from_slice(self.separator);
            let mut printed = 1;
            // Ten numbers in a row differ only in their last digit.
            if step == 1 && value >= 0 && value % 10 == 0 && left >= 10 {
                let length = batch.len() - start;
                for count in [1, 2, 4, 2] {
                    batch.extend_from_within(start..start + count * length);
                }
                for (number, digit) in batch[start..].chunks_exact_mut(length).zip(b'0'..) {
                    number[length - self.separator.len() - 1] = digit;
                }
                printed = 10;
            }
            value += step * printed;
            left -= printed.unsigned_abs();
            if batch.len() >= BATCH {
                out.write_all(&batch)?;
                batch.clear();
            }
        }
        out.write_all(&batch)?;
        writeln!(out, "{value}")
    }

    fn show(&self, value: &BigInt) -> Vec<u8> {
        let (sign, mut digits) = (if value.is_negative() { "-" } else { "" }, value.magnitude().to_string());
        let point = usize::from(self.places > 0);
        let wanted = (self.places + 1).max(self.width.saturating_sub(sign.len() + point));
        digits.insert_str(0, &"0".repeat(wanted.saturating_sub(digits.len())));
        if self.places > 0 {
            digits.insert(digits.len() - self.places, '.');
        }
        digits.insert_str(0, sign);
        let Some(format) = &self.format else { return digits.into() };
        let mut text = format.before.clone();
        format.directive.spec.float(&mut text, LongDouble::parse_prefix(digits.as_bytes()).0, format.conversion);
        text.extend_from_slice(&format.after);
        text
    }
}

struct Format {
    before: Vec<u8>,
    directive: Directive,
    conversion: u8,
    after: Vec<u8>,
}

impl Format {
    fn parse(text: &[u8]) -> Outcome<Self> {
        let invalid = |problem: &str| Failure::new(format!("format {} {problem}", curly(text)));
        let start = first_directive(text).ok_or_else(|| invalid("has no % directive"))?;
        let directive = Directive::parse(&text[start + 1..]).map_err(Failure::new)?;
        let conversion = directive.conversion.ok_or_else(|| invalid("ends in %"))?;
        if !b"efgaEFGA".contains(&conversion) || directive.width_from_argument || directive.precision_from_argument {
            return Err(invalid(&format!("has unknown %{} directive", conversion.escape_ascii())));
        }
        let after = &text[start + 1 + directive.len..];
        if first_directive(after).is_some() {
            return Err(invalid("has too many % directives"));
        }
        Ok(Self { before: text[..start].replace("%%", "%"), directive, conversion, after: after.replace("%%", "%") })
    }
}

fn first_directive(text: &[u8]) -> Option<usize> {
    text.replace("%%", "..").find_byte(b'%')
}
