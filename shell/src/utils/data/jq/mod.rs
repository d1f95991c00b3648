//! `jq`, on jaq's parser and interpreter. The values and the builtins are ours, so that they act as jq's.

mod collections;
mod dates;
mod inputs;
mod natives;
mod operators;
mod program;
mod rewrite;
mod strings;

use std::io::Write;

use bstr::ByteSlice;
use jaq_core::Vars;

use super::json::{Map, Style, Value, parse_one};
use crate::Context;
use crate::command::flags::{Options, Rank, Until};
use crate::command::{Failure, Outcome, flags};
use inputs::{Files, Inputs};
use program::{Ending, Program};

const BAD_INPUT: u8 = 2;
const BAD_PROGRAM: u8 = 3;
const BAD_JSON: u8 = 4;
const NO_OUTPUT: u8 = 4;
const RUNTIME_ERROR: u8 = 5;

flags! {
    /// Runs a filter on each JSON value of the files, or of standard input, and prints the results.
    /// These set $NAME: --arg NAME TEXT, --argjson NAME JSON, --slurpfile NAME FILE and --rawfile NAME FILE.
    /// After --args or --jsonargs, further operands go into $ARGS.positional.
    struct Flags: "[OPTION]... FILTER [FILE]..." {
        /// run once, on null; `input` and `inputs` can still read
        null_input: bool = "-n --null-input",
        /// read each line as a string
        raw_input: bool = "-R --raw-input",
        /// read everything into one array, or with -R one string
        slurp: bool = "-s --slurp",
        /// read each value as its paths and leaves
        stream: bool = "--stream",
        /// print each result on one line
        compact: Rank = "-c --compact-output",
        /// print strings without quotes
        raw_output: bool = "-r --raw-output",
        /// as -r, with no newline after each result
        join_output: bool = "-j --join-output",
        /// as -r, with NUL after each result
        nul_output: bool = "--raw-output0",
        /// escape all that is not ASCII
        ascii: bool = "-a --ascii-output",
        /// print the keys of objects in order
        sort_keys: bool = "-S --sort-keys",
        /// print in colour
        colour: bool = "-C --color-output",
        /// print without colour
        monochrome: bool = "-M --monochrome-output",
        /// indent with tabs
        tab: bool = "--tab",
        /// indent with N spaces, at most 7
        indent: Option<Vec<u8>> = "--indent=N",
        /// put a record separator before each result
        sequence: bool = "--seq",
        /// flush after each result
        unbuffered: bool = "--unbuffered",
        /// end with 1 if the last result is false or null, and with 4 if there is none
        exit_status: bool = "-e --exit-status",
        /// the first operand names a file that holds the filter
        from_file: bool = "-f --from-file",
        /// show this text
        help: bool = "-h",
        /// show the version
        version: bool = "-V --version",
    }
}

/// The arguments that `flags!` cannot express, apart from the rest.
#[derive(Default)]
struct Arguments {
    named: Map,
    positional: Vec<Value>,
    options: Vec<Vec<u8>>,
    operands: Vec<Vec<u8>>,
}

impl Arguments {
    fn sort_out(context: &Context) -> Outcome<Self> {
        let mut sorted = Self::default();
        let mut args = context.args().iter();
        let (mut positional_kind, mut options_ended) = (None, false);
        while let Some(arg) = args.next() {
            match &arg[..] {
                // A filter may start with a minus, as in `-.x`.
                _ if options_ended || !matches!(arg[..], [b'-', b'-' | b'a'..=b'z' | b'A'..=b'Z', ..]) => {
                    match positional_kind {
                        Some(kind) if !sorted.operands.is_empty() => {
                            sorted.positional.push(convert(context, kind, "", arg)?)
                        }
                        _ => sorted.operands.push(arg.clone()),
                    }
                }
                b"--" => options_ended = true,
                kind @ (b"--args" | b"--jsonargs") => positional_kind = Some(kind),
                kind @ (b"--arg" | b"--argjson" | b"--slurpfile" | b"--rawfile" | b"--argfile") => {
                    let (Some(name), Some(text)) = (args.next(), args.next()) else {
                        return Err(Failure::usage(format!(
                            "{0} takes two parameters (e.g. {0} varname value)",
                            kind.as_bstr()
                        )));
                    };
                    let name = name.to_str_lossy();
                    sorted.named.insert(name.as_ref().into(), convert(context, kind, &name, text)?);
                }
                b"--indent" => sorted.options.extend([arg].into_iter().chain(args.next()).cloned()),
                _ => sorted.options.push(arg.clone()),
            }
        }
        Ok(sorted)
    }
}

/// The value that the option `kind` makes of `text`.
fn convert(context: &Context, kind: &[u8], name: &str, text: &[u8]) -> Outcome<Value> {
    let option = kind.as_bstr();
    match kind {
        b"--arg" | b"--args" => return Ok(text.into()),
        b"--argjson" | b"--jsonargs" => {
            return parse_one(text).map_err(|_| Failure::usage(format!("invalid JSON text passed to {option}")));
        }
        _ => {}
    }
    let paths = [text.to_vec()];
    let content = Files::new(context, &paths, kind == b"--rawfile", true, false).advance()?;
    match content.transpose().map(Option::unwrap_or_default) {
        _ if context.has_complained() => Err(Failure::Exit(BAD_INPUT)),
        Ok(Value::Array(values)) if kind == b"--argfile" && values.len() == 1 => Ok(values[0].clone()),
        content => {
            content.map_err(|error| Failure::new(format!("Bad JSON in {option} {name} {}: {error}", text.as_bstr())))
        }
    }
}

fn style(context: &Context, flags: &Flags) -> Outcome<Style> {
    let width = flags.indent.as_ref().map(|width| width.to_str_lossy().parse().unwrap_or(usize::MAX));
    let spaces =
        "       ".get(..width.unwrap_or(2)).ok_or_else(|| Failure::usage("--indent takes a number between 0 and 7"))?;
    Ok(Style {
        indent: if flags.compact.is_set() {
            ""
        } else if flags.tab {
            "\t"
        } else {
            spaces
        },
        sort_keys: flags.sort_keys,
        ascii: flags.ascii,
        coloured: !flags.monochrome
            && (flags.colour || context.descriptors().get(1).is_ok_and(|out| out.is_terminal())),
    })
}

fn compile(context: &Context, source: &str, names: &[&str]) -> Outcome<Program> {
    let compiled = program::parse(source).map_err(|error| vec![error]).and_then(|body| Program::compile(body, names));
    compiled.map_err(|errors| {
        for error in &errors {
            context.warn(format_args!("error: {error} at <top-level>, line 1:\n{source}"));
        }
        context.warn(format_args!("{} compile error{}", errors.len(), if errors.len() == 1 { "" } else { "s" }));
        Failure::Exit(BAD_PROGRAM)
    })
}

pub(super) fn run(context: &Context) -> Outcome {
    let Arguments { mut named, positional, options, mut operands } = Arguments::sort_out(context)?;
    let (flags, _) = Flags::parse_from(context, &options, Until::DoubleDash)?;
    if flags.help {
        Flags::parse_from(context, &[b"--help".to_vec()], Until::DoubleDash)?;
    } else if flags.version {
        return Ok(writeln!(context.stdout(), "jq-1.6 (Heimdall {})", env!("CARGO_PKG_VERSION")).map(|()| 0)?);
    }
    let mut source = if operands.is_empty() { b".".to_vec() } else { operands.remove(0) };
    if flags.from_file {
        source = context
            .input(&source)
            .and_then(|mut file| file.rest())
            .map_err(|error| Failure::about(source.as_bstr(), error))?;
    }
    if operands.is_empty() {
        operands.push(b"-".to_vec());
    }
    named.insert("ARGS".into(), Value::object([("positional", positional.into()), ("named", named.clone().into())]));
    named.insert("__loc__".into(), Value::object([("file", "<top-level>".into()), ("line", 1.0.into())]));
    let names: Vec<String> = named.keys().map(|name| format!("${name}")).collect();
    let program = compile(context, &source.to_str_lossy(), &names.iter().map(String::as_str).collect::<Vec<_>>())?;
    let inputs = Files::new(context, &operands, flags.raw_input, flags.slurp, flags.stream);
    process(context, &flags, &program, &inputs, &Vars::new(named.into_values()))
}

fn process(context: &Context, flags: &Flags, program: &Program, inputs: &Files, variables: &Vars<Value>) -> Outcome {
    let style = style(context, flags)?;
    let is_raw = (flags.raw_output || flags.join_output || flags.nul_output) && !flags.ascii;
    let (mut out, mut text) = (context.stdout(), Vec::new());
    let mut status = 0;
    loop {
        let input = match if flags.null_input { Some(Ok(Value::Null)) } else { inputs.advance()? } {
            Some(Ok(input)) => input,
            Some(Err(message)) => {
                context.write_stderr(format!("parse error: {message}\n").as_bytes());
                return Ok(BAD_JSON);
            }
            None => break,
        };
        let mut last_is_true = None;
        let ending = program.run(context, inputs, variables, input, &mut |value| {
            text.clear();
            text.extend(flags.sequence.then_some(0x1e));
            match &value {
                Value::String(raw) if is_raw => text.extend_from_slice(raw.as_bytes()),
                _ if style.write(&value, &mut text) => {}
                _ => return Err(Failure::new("error: a value is past the limits of size and nesting")),
            }
            text.extend(if flags.nul_output { Some(0) } else { (!flags.join_output).then_some(b'\n') });
            last_is_true = Some(value.is_true());
            out.write_all(&text)?;
            Ok(if flags.unbuffered { out.flush() } else { Ok(()) }?)
        })?;
        status = match ending {
            Ending::Halted(status) => return Ok(status),
            Ending::Failed(error) => report(context, inputs, &error),
            Ending::Finished if flags.exit_status => last_is_true.map_or(NO_OUTPUT, |is_true| u8::from(!is_true)),
            Ending::Finished => 0,
        };
        if flags.null_input {
            break;
        }
    }
    Ok(if context.has_complained() { BAD_INPUT } else { status })
}

fn report(context: &Context, inputs: &Files, error: &Value) -> u8 {
    let place = inputs.file_name().map_or("<unknown>".into(), |name| format!("{}:{}", name.as_bstr(), inputs.line()));
    match error.as_str() {
        Some(message) => context.warn(format_args!("error (at {place}): {message}")),
        None => context.warn(format_args!("error (at {place}) (not a string): {error}")),
    }
    RUNTIME_ERROR
}
