//! `printf`

use bstr::ByteSlice;
use heimdall_patterns::pattern::first_char;
use heimdall_shell_common::format::{Dialect, Directive, Escape, LongDouble, Spec, decode_escape, decode_escapes};

use super::{Args, Builtin, Flags, usage_error};
use crate::exec::{Exec, Flow, Interp, Place};
use crate::vars::{decimal, quote};

pub(super) const PRINTF: Builtin = Builtin {
    name: "printf",
    synopsis: "[-v var] format [arguments]",
    help: "Formats as C does, repeating the format until the arguments are used up.
  -v       assign the result to a variable
  %b       a string with backslash escapes
  %q       a string quoted for the shell
  %(FMT)T  seconds since 1970, or -1 for now, as strftime shows them",
    run,
};

/// Output is passed on once there is this much of it.
const CHUNK: usize = 64 << 10;

struct Printer<'a> {
    shell: &'a mut Interp,
    args: Args<'a>,
    out: Vec<u8>,
    /// The output goes to a variable.
    collects: bool,
    status: u8,
}

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "v:")?;
    let variable = flags.value(b'v');
    if let Some(name) = variable.filter(|name| Place::parse(name).is_none()) {
        return Err(shell.misuse(format_args!("`{}': not a valid identifier", name.as_bstr())));
    }
    let (format, args) = flags.operands.split_first().ok_or_else(|| usage_error(shell))?;
    let mut printer = Printer { shell, args, out: Vec::with_capacity(64), collects: variable.is_some(), status: 0 };
    let outcome = printer.repeat(format);
    let Printer { mut out, status, .. } = printer;
    match variable {
        Some(name) => {
            out.truncate(out.find_byte(0).unwrap_or(out.len()));
            let place = shell.place_named(name)?;
            shell.write(&place, out, false)?;
        }
        None => shell.print(out)?,
    }
    outcome.map(|()| status)
}

impl<'a> Printer<'a> {
    fn repeat(&mut self, format: &[u8]) -> Exec<()> {
        loop {
            let unused = self.args.len();
            if !self.once(format)? || self.args.is_empty() || self.args.len() == unused {
                return Ok(());
            }
        }
    }

    /// Returns `false` if a `\c` ended the output.
    fn once(&mut self, mut format: &[u8]) -> Exec<bool> {
        while let Some(at) = memchr::memchr2(b'%', b'\\', format) {
            self.out.extend_from_slice(&format[..at]);
            let (is_escape, rest) = (format[at] == b'\\', &format[at + 1..]);
            let read =
                if is_escape { decode_escape(rest, Dialect::Format, &mut self.out) } else { self.convert(rest)? };
            let Escape::Read(len) = read else { return Ok(false) };
            format = &rest[len..];
            if self.out.len() >= CHUNK {
                self.shell.check_cancel()?;
                self.shell.check_value_size(self.out.len())?;
                self.flush()?;
            }
        }
        self.out.extend_from_slice(format);
        Ok(true)
    }

    fn flush(&mut self) -> Exec<()> {
        if self.collects { Ok(()) } else { self.shell.print(std::mem::take(&mut self.out)) }
    }

    fn fail(&mut self, message: impl std::fmt::Display) -> Flow {
        self.status = 1;
        self.warn(message);
        Flow::Fail(1)
    }

    /// The whole lines so far come before the message, as they do from bash's buffer.
    fn warn(&mut self, message: impl std::fmt::Display) {
        if let Some(end) = self.out.rfind_byte(b'\n').filter(|_| !self.collects)
            && self.shell.write_to(1, &self.out[..=end]).is_ok()
        {
            self.out.drain(..=end);
        }
        self.shell.complain(message);
    }

    fn next(&mut self) -> &'a [u8] {
        self.args.split_off_first().map_or(&[], |arg| arg)
    }

    /// Carries out the conversion that follows a `%`.
    fn convert(&mut self, text: &[u8]) -> Exec<Escape> {
        let directive = Directive::parse(text).map_err(|error| self.fail(error))?;
        let Directive { mut spec, conversion, mut len, .. } = directive;
        if directive.width_from_argument {
            spec.set_width(self.signed()).map_err(|error| self.fail(error))?;
        }
        if directive.precision_from_argument {
            spec.set_precision(self.signed()).map_err(|error| self.fail(error))?;
        }
        match conversion.ok_or_else(|| self.fail(format_args!("`%{}': missing format character", text.as_bstr())))? {
            b'%' if len == 1 => self.out.push(b'%'),
            b'd' | b'i' => {
                let value = self.signed();
                spec.signed(&mut self.out, value);
            }
            letter @ (b'u' | b'o' | b'x' | b'X') => {
                let value = self.integer(-i128::from(u64::MAX), u64::MAX.into());
                spec.unsigned(&mut self.out, value as u64, letter);
            }
            letter @ (b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G') => {
                let value = self.float();
                spec.float(&mut self.out, value, letter);
            }
            letter @ (b's' | b'c' | b'b' | b'q' | b'Q') => {
                if !self.string(spec, letter) {
                    return Ok(Escape::Stop);
                }
            }
            b'(' if let Some(end) = text[len..].find(")T") => {
                let format = if end == 0 { b"%X" } else { &text[len..len + end] };
                let seconds = if self.args.is_empty() { -1 } else { self.signed() };
                let seconds =
                    if seconds == -2 { Some(self.shell.started / 1000) } else { Some(seconds).filter(|&it| it != -1) };
                spec.string(&mut self.out, &self.shell.format_time(format, seconds));
                len += end + 2;
            }
            b'n' => {
                let name = self.next();
                let place = self.shell.place_named(name)?;
                self.shell.write(&place, decimal(self.out.len()), false)?;
            }
            letter => return Err(self.fail(format_args!("`{}': invalid format character", [letter].as_bstr()))),
        }
        Ok(Escape::Read(len))
    }

    /// Returns `false` after a `\c`.
    fn string(&mut self, spec: Spec, letter: u8) -> bool {
        let (arg, uncut) = (self.next(), Spec { precision: None, ..spec });
        match letter {
            b's' => spec.string(&mut self.out, arg),
            b'c' => uncut.string(&mut self.out, arg.get(..1).unwrap_or(b"\0")),
            b'q' | b'Q' => {
                let (spec, most) = if letter == b'Q' { (uncut, spec.precision) } else { (spec, None) };
                let arg = most.and_then(|most| arg.get(..most)).unwrap_or(arg);
                let is_binary = !arg.is_ascii() && self.shell.counts_bytes(arg);
                spec.string(&mut self.out, &if is_binary { quote::bytewise(arg) } else { quote::backslashed(arg) });
            }
            _ => {
                let mut text = Vec::new();
                let goes_on = decode_escapes(arg, Dialect::Argument, &mut text);
                spec.string(&mut self.out, &text);
                return goes_on;
            }
        }
        true
    }

    /// The code of the character after a leading quote.
    fn character_code(&self, arg: &[u8]) -> Option<u32> {
        let [b'\'' | b'"', rest @ ..] = arg else { return None };
        Some(match first_char(rest) {
            Some((code, 2..)) if !self.shell.counts_bytes(rest) => code,
            _ => rest.first().copied().unwrap_or(0).into(),
        })
    }

    fn signed(&mut self) -> i64 {
        self.integer(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// The next argument as `strtol` reads it.
    fn integer(&mut self, least: i128, most: i128) -> i128 {
        let arg = self.next();
        if let Some(code) = self.character_code(arg) {
            return code.into();
        }
        let (sign, unsigned) = match arg.trim_ascii_start() {
            [b'-', rest @ ..] => (-1, rest),
            [b'+', rest @ ..] | rest => (1, rest),
        };
        let (radix, kind, digits) = match unsigned {
            [b'0', b'x' | b'X', rest @ ..] => (16, "hex ", rest),
            [b'0', b'0'..=b'9', ..] => (8, "octal ", unsigned),
            _ => (10, "", unsigned),
        };
        let values = digits.iter().map_while(|&byte| char::from(byte).to_digit(radix));
        let add = |(value, len): (i128, usize), digit: u32| {
            (value.saturating_mul(radix.into()).saturating_add(digit.into()), len + 1)
        };
        let (magnitude, len) = values.fold((0, 0), add);
        if len < digits.len() || (len == 0 && !arg.is_empty()) {
            self.fail(format_args!("{}: invalid {kind}number", arg.as_bstr()));
        } else if !(least..=most).contains(&(sign * magnitude)) {
            self.warn(format_args!("warning: {}: Numerical result out of range", arg.as_bstr()));
            return if sign < 0 && least == i64::MIN.into() { least } else { most };
        }
        (sign * magnitude).clamp(least, most)
    }

    fn float(&mut self) -> LongDouble {
        let arg = self.next();
        if let Some(code) = self.character_code(arg) {
            return LongDouble::parse_prefix(&decimal(code)).0;
        }
        let (value, len) = LongDouble::parse_prefix(arg);
        if len < arg.len() {
            self.fail(format_args!("{}: invalid number", arg.as_bstr()));
        }
        value
    }
}
