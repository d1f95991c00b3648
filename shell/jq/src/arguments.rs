//! jq's command line.

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Positioned, Until};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_json::{Map, Value, parse_one};

use super::inputs::read_values;

flags! {
    /// Runs a filter on each JSON value of the files, or of standard input, and prints the results.
    /// These set $NAME: --arg NAME TEXT, --argjson NAME JSON, --slurpfile NAME FILE and --rawfile NAME FILE.
    /// After --args or --jsonargs, further operands go into $ARGS.positional.
    pub(super) struct Flags: "[OPTION]... FILTER [FILE]..." {
        /// run once, on null; `input` and `inputs` can still read
        null_input: bool = "-n --null-input",
        /// read each line as a string
        raw_input: bool = "-R --raw-input",
        /// read everything into one array, or with -R one string
        slurp: bool = "-s --slurp",
        /// read each value as its paths and leaves
        stream: bool = "--stream",
        /// as --stream, and malformed input becomes an array of the message and the path
        stream_errors: bool = "--stream-errors",
        /// print each result on one line
        compact: Positioned = "-c --compact-output",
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
        tab: Positioned = "--tab",
        /// indent with N spaces, at most 7
        indent: Positioned = "--indent=N",
        /// read and write JSON text sequences, where a record separator starts each value
        sequence: bool = "--seq",
        /// flush after each result
        unbuffered: bool = "--unbuffered",
        /// end with 1 if the last result is false or null, and with 4 if there is none
        exit_status: bool = "-e --exit-status",
        /// the first operand names a file that holds the filter
        from_file: bool = "-f --from-file",
        /// look for modules in FOLDER
        library: Vec<Vec<u8>> = "-L --library-path=FOLDER",
        /// write newlines as they are, which only jq for Windows does not do anyway
        _binary: bool = "-b --binary",
        /// show how this jq was built
        build_configuration: bool = "--build-configuration",
        /// show the version
        version: bool = "-V --version",
    }
}

#[derive(Default)]
pub(super) struct Arguments {
    pub flags: Flags,
    pub named: Map,
    pub positional: Vec<Value>,
    /// The filter, and then the files.
    pub operands: Vec<Vec<u8>>,
    /// One level's indentation, unless all is on one line.
    pub indent: Option<&'static str>,
}

impl Arguments {
    /// Takes out the arguments that `flags!` cannot express, and leaves the rest to it.
    pub fn parse(context: &Context) -> Outcome<Self> {
        let (mut parsed, mut options) = (Self::default(), Vec::new());
        let mut args = context.args().iter();
        let (mut positional_kind, mut options_ended) = (None, false);
        while let Some(arg) = args.next() {
            match &arg[..] {
                // A filter may start with a minus, as in `-.x`.
                _ if options_ended || !matches!(arg[..], [b'-', b'-' | b'a'..=b'z' | b'A'..=b'Z', ..]) => {
                    match positional_kind.filter(|_| !parsed.operands.is_empty()) {
                        Some(kind) => parsed.positional.push(convert(context, kind, "", arg)?),
                        None => parsed.operands.push(arg.clone()),
                    }
                }
                b"--" => options_ended = true,
                kind @ (b"--args" | b"--jsonargs") => positional_kind = Some(kind),
                kind @ (b"--arg" | b"--argjson" | b"--slurpfile" | b"--rawfile" | b"--argfile") => {
                    let (Some(name), Some(text)) = (args.next(), args.next()) else {
                        let option = kind.as_bstr();
                        return Err(Failure::usage(format!(
                            "{option} takes two parameters (e.g. {option} varname value)"
                        )));
                    };
                    // Of two values for one name, the first counts.
                    let name = name.to_str_lossy();
                    if parsed.named.get(&name).is_none() {
                        parsed.named.insert(name.as_ref().into(), convert(context, kind, &name, text)?);
                    }
                }
                b"--indent" => {
                    let width = args.next().ok_or_else(|| Failure::usage("--indent takes one parameter"))?;
                    options.push([b"--indent=", &width[..]].concat());
                }
                _ if arg == b"--library-path" || (arg[1] != b'-' && arg.find("L") == Some(arg.len() - 1)) => {
                    options.extend([arg].into_iter().chain(args.next()).cloned());
                }
                b"-h" => options.push(b"--help".to_vec()),
                _ => options.push(arg.clone()),
            }
        }
        parsed.flags = Flags::parse_from(context, &options, Until::DoubleDash)?.0;
        parsed.indent = indent(&parsed.flags)?;
        Ok(parsed)
    }
}

/// The last of `-c`, `--tab` and `--indent` counts.
fn indent(flags: &Flags) -> Outcome<Option<&'static str>> {
    let (position, width) = flags.indent.last().map_or((0, &b"2"[..]), |(position, width)| (*position, width));
    let stated = match width.to_str_lossy().parse::<i8>() {
        Ok(-1) => "\t",
        Ok(width @ 0..=7) => &"       "[..width as usize],
        _ => return Err(Failure::usage("--indent takes a number between -1 and 7")),
    };
    let switches = [(&flags.compact, None), (&flags.tab, Some("\t"))];
    let switches = switches.into_iter().filter_map(|(uses, indent)| Some((uses.last()?.0, indent)));
    Ok(switches.chain([(position, Some(stated))]).max().and_then(|(_, indent)| indent))
}

/// The value that the option `kind` makes of `text`.
fn convert(context: &Context, kind: &[u8], name: &str, text: &[u8]) -> Outcome<Value> {
    let option = kind.as_bstr();
    match kind {
        b"--arg" | b"--args" => Ok(text.into()),
        b"--argjson" | b"--jsonargs" => {
            parse_one(text).map_err(|_| Failure::usage(format!("invalid JSON text passed to {option}")))
        }
        _ => match read_values(context, text, kind == b"--rawfile") {
            Ok(Value::Array(values)) if kind == b"--argfile" && values.len() == 1 => Ok(values[0].clone()),
            Ok(content) => Ok(content),
            Err(error) => Err(Failure::new(format!("Bad JSON in {option} {name} {}: {error}", text.as_bstr()))),
        },
    }
}
