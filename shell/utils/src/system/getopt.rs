//! `getopt`

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Failure, Outcome, flags};

use crate::shared::lines::write_line;

flags! {
    /// Puts a script's arguments in a plain order, quoted for `eval set --`. A colon after an option means that it
    /// takes a value, and two that it may.
    struct Flags: "[OPTION]... -o OPTSTRING [--] ARG..." {
        /// the short options, as in ab:c::; a leading + stops at the first operand
        short: Option<Vec<u8>> = "-o --options=OPTSTRING",
        /// the long options, as in all,file:
        long: Vec<Vec<u8>> = "-l --longoptions=LIST",
        /// a long option may start with one dash
        alternative: bool = "-a --alternative",
        /// use NAME in errors
        name: Option<Vec<u8>> = "-n --name=NAME",
        /// print no errors
        quiet: bool = "-q --quiet",
        /// print nothing else
        quiet_output: bool = "-Q --quiet-output",
        /// only end with status 4, to show that long options work
        test: bool = "-T --test",
        /// do not quote
        unquoted: bool = "-u --unquoted",
    }
}

/// The status for trouble with `getopt`'s own options.
pub(super) const MISUSE: u8 = 2;

struct Parser<'a> {
    short: &'a [u8],
    /// Each name, and the number of colons after it.
    long: Vec<(&'a [u8], usize)>,
    args: &'a [Vec<u8>],
    quotes: bool,
    words: Vec<Vec<u8>>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, mut args) = Flags::parse_from(context, context.args(), Until::FirstOperand)?;
    if flags.test {
        return Ok(4);
    }
    let short = flags.short.clone().or_else(|| (!args.is_empty()).then(|| args.remove(0)));
    let short = short.ok_or_else(|| Failure::usage("missing optstring argument"))?;
    let long =
        flags.long.iter().flat_map(|list| list.split(|byte| b", \t\n".contains(byte))).filter(|item| !item.is_empty());
    let long = long
        .map(|item| (item.trim_end_with(|last| last == ':'), item.iter().filter(|&&byte| byte == b':').count()))
        .collect();
    let quotes = !flags.unquoted && context.args().first().is_some_and(|first| first.starts_with(b"-"));
    let mut parser = Parser {
        short: short.trim_start_with(|first| "+-:".contains(first)),
        long,
        args: &args,
        quotes,
        words: Vec::new(),
    };
    let (mut operands, mut status) = (Vec::new(), 0);
    while let Some(arg) = parser.args.split_off_first().filter(|arg| *arg != b"--") {
        let problems = match &arg[..] {
            [b'-', b'-', text @ ..] => Vec::from_iter(parser.long(text).err()),
            [b'-', text @ ..]
                if flags.alternative
                    && text.len() > 1
                    && parser.long.iter().any(|(name, _)| name.starts_with(name_of(text))) =>
            {
                Vec::from_iter(parser.long(text).err())
            }
            [b'-', letters @ ..] if !letters.is_empty() => parser.short(letters),
            _ => {
                operands.push(arg);
                if short.starts_with(b"+") { break } else { continue }
            }
        };
        status |= u8::from(!problems.is_empty());
        for problem in problems.iter().filter(|_| !flags.quiet && !short.starts_with(b":")) {
            context.write_stderr(
                format!("{}: {problem}\n", flags.name.as_deref().unwrap_or(b"getopt").as_bstr()).as_bytes(),
            );
        }
    }
    parser.words.push(b"--".into());
    operands.into_iter().chain(parser.args).for_each(|operand| parser.push_value(operand));
    if !flags.quiet_output {
        write_line(&mut context.stdout(), &[b" ", &parser.words.join(&b' ')[..]].concat(), b'\n')?;
    }
    Ok(status)
}

fn name_of(text: &[u8]) -> &[u8] {
    text.split_once_str("=").map_or(text, |(name, _)| name)
}

impl Parser<'_> {
    fn push_value(&mut self, value: &[u8]) {
        self.words.push(if self.quotes {
            [b"'", &value.replace("'", "'\\''")[..], b"'"].concat()
        } else {
            value.to_vec()
        });
    }

    /// Says whether the option got the value that it needs.
    fn push_option(&mut self, option: Vec<u8>, colons: usize, attached: Option<&[u8]>) -> bool {
        let Some(value) =
            attached.or_else(|| if colons == 1 { self.args.split_off_first().map(Vec::as_slice) } else { Some(b"") })
        else {
            return false;
        };
        self.words.push(option);
        if colons > 0 {
            self.push_value(value);
        }
        true
    }

    fn long(&mut self, text: &[u8]) -> Result<(), String> {
        let (given, attached) = (name_of(text), text.split_once_str("=").map(|(_, value)| value));
        let mut candidates: Vec<_> = self.long.iter().copied().filter(|(name, _)| name.starts_with(given)).collect();
        candidates.sort_by_key(|(name, _)| name.len());
        let (name, colons) = match candidates[..] {
            [] => return Err(format!("unrecognized option '--{}'", text.as_bstr())),
            [(name, _), _, ..] if name != given => return Err(format!("option '--{}' is ambiguous", given.as_bstr())),
            [first, ..] => first,
        };
        match (colons, attached) {
            (0, Some(_)) => Err(format!("option '--{}' doesn't allow an argument", name.as_bstr())),
            _ if self.push_option([b"--", name].concat(), colons, attached) => Ok(()),
            _ => Err(format!("option '--{}' requires an argument", name.as_bstr())),
        }
    }

    fn short(&mut self, mut letters: &[u8]) -> Vec<String> {
        let mut problems = Vec::new();
        while let Some(&letter) = letters.split_off_first() {
            let Some(at) = self.short.find_byte(letter).filter(|_| letter != b':') else {
                problems.push(format!("invalid option -- '{}'", letter.escape_ascii()));
                continue;
            };
            let colons = self.short[at + 1..].iter().take_while(|&&byte| byte == b':').count();
            let attached = (colons > 0 && !letters.is_empty()).then(|| std::mem::take(&mut letters));
            if !self.push_option(vec![b'-', letter], colons, attached) {
                problems.push(format!("option requires an argument -- '{}'", letter.escape_ascii()));
            }
        }
        problems
    }
}
