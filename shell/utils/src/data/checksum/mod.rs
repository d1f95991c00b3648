//! `md5sum`, `sha256sum` and their kin, `shasum` and `cksum`

mod algorithm;
mod check;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::bare;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{invalid, operands_or};

use self::algorithm::Algorithm;
use crate::shared::lines::{terminator, write_line};

flags! {
    /// Prints the checksum of each FILE, or checks a list of them.
    struct Flags: "[OPTION]... [FILE]..." {
        /// for cksum, one of crc, md5, sha1, sha224, sha256, sha384 and sha512; for shasum, 1, 224, 256, 384 or 512
        algorithm: Option<Vec<u8>> = "-a --algorithm=TYPE",
        /// put * before each name
        binary: Rank = "-b --binary",
        /// put a space before each name (the default)
        text: Rank = "-t --text",
        /// print lines such as MD5 (name) = sum
        tag: bool = "--tag",
        /// for cksum, print lines as md5sum does
        untagged: bool = "--untagged",
        /// end each line with NUL, and escape no names
        zero: bool = "-z --zero",
        /// read sums from each FILE and check them
        check: bool = "-c --check",
        /// with -c, skip files that are missing
        ignore_missing: bool = "--ignore-missing",
        /// with -c, do not name the files that match
        quiet: bool = "-q --quiet",
        /// with -c, only set the status
        status: bool = "-s --status",
        /// with -c, fail for a malformed line
        strict: bool = "--strict",
        /// with -c, name each malformed line
        warn: bool = "-w --warn",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    let named = |name: &[u8]| algorithm::named(name).ok_or_else(|| invalid(name, "algorithm"));
    let algorithm = match (context.name(), flags.algorithm.as_deref()) {
        ("cksum", None | Some(b"crc")) => None,
        ("shasum", None) if flags.check => None,
        ("cksum", Some(name)) => Some(named(name)?),
        ("shasum", bits) => Some(named(&[b"sha", bits.unwrap_or(b"1")].concat())?),
        (_, Some(_)) => return Err(Failure::usage("invalid option -- 'a'")),
        (name, None) => Some(named(name.trim_end_matches("sum").as_bytes())?),
    };
    if flags.check {
        let passed = operands_or(operands, "-")
            .iter()
            .map(|list| check::check(context, &flags, algorithm, list))
            .collect::<Outcome<Vec<_>>>()?;
        return Ok(passed.contains(&false).into());
    }
    if flags.ignore_missing || flags.quiet || flags.status || flags.strict || flags.warn {
        return Err(Failure::usage(
            "--ignore-missing, --quiet, --status, --strict and --warn are meaningful only when verifying checksums",
        ));
    }
    let (tagged, is_named) = (flags.tag || (context.name() == "cksum" && !flags.untagged), !operands.is_empty());
    for name in operands_or(operands, "-") {
        let line = context.input(&name).and_then(|mut input| match algorithm {
            Some(algorithm) => (algorithm.digest)(&mut input).map(|sum| flags.line(algorithm, &sum, &name, tagged)),
            None => algorithm::crc(&mut input).map(|(sum, length)| {
                let mut line = format!("{sum} {length}").into_bytes();
                line.extend([b' '].iter().chain(&name).filter(|_| is_named));
                line
            }),
        });
        match line {
            Ok(line) => write_line(&mut context.stdout(), &line, terminator(flags.zero))?,
            Err(error) => context.report(bare(&name), error)?,
        }
    }
    Ok(0)
}

impl Flags {
    fn line(&self, algorithm: Algorithm, sum: &str, name: &[u8], tagged: bool) -> Vec<u8> {
        let shown = if self.zero { name.to_vec() } else { escape(name) };
        let mut line = if shown == name { Vec::new() } else { b"\\".to_vec() };
        match tagged {
            true => {
                line.extend([algorithm.name.to_uppercase().as_bytes(), b" (", &shown, b") = ", sum.as_bytes()].concat())
            }
            false => {
                line.extend([sum.as_bytes(), if self.binary > self.text { b" *" } else { b"  " }, &shown].concat())
            }
        }
        line
    }
}

fn escape(name: &[u8]) -> Vec<u8> {
    name.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
}
