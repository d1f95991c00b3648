//! `awk` and `gawk`: POSIX awk with gawk's common extensions.
//!
//! `lexer` and `parser` turn the source into the tree of `ast`, which `interpreter` and `eval` walk.

mod array;
mod ast;
mod builtin;
mod csv;
mod dialect;
mod eval;
mod input;
mod interpreter;
mod lexer;
mod matching;
mod parser;
mod pattern;
mod printf;
mod random;
mod record;
mod redirect;
mod sort;
mod value;
mod variables;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Failure, Outcome, Utility, flags};
use heimdall_shell_common::chars::Chars;
use heimdall_shell_common::user::USER_ID;

use self::ast::{Place, Variable, special};
use self::dialect::Dialect;
use self::input::Terminator;
use self::interpreter::{Interpreter, fatal};
use self::lexer::SyntaxError;
use self::record::Splitter;
use self::value::Value;

/// The command, under each of its names.
#[rustfmt::skip]
pub const UTILITIES: &[Utility] = &[
    Utility::new("awk", run).failing_with(2),
    Utility::new("gawk", run).failing_with(2),
    Utility::new("mawk", run).failing_with(2),
    Utility::new("nawk", run).failing_with(2),
];

flags! {
    /// Runs a program of patterns and actions on each record of the files, or of standard input.
    /// It is POSIX awk with most of gawk's extensions. An operand NAME=VALUE sets a variable when it is reached.
    struct Flags: "[OPTION]... [PROGRAM] [FILE]..." {
        /// read the program from a file; may be repeated
        files: Vec<(usize, Vec<u8>)> = "-f --file=FILE",
        /// add this text to the program
        sources: Vec<(usize, Vec<u8>)> = "-e --source=PROGRAM",
        /// what separates fields: the value of FS
        field_separator: Option<Vec<u8>> = "-F --field-separator=FS",
        /// set a variable before BEGIN
        assignments: Vec<Vec<u8>> = "-v --assign=NAME=VALUE",
        /// add a file of functions; `-i inplace` makes the output replace each input file
        includes: Vec<(usize, Vec<u8>)> = "-i --include=FILE",
        /// count bytes, not characters
        bytes: bool = "-b --characters-as-bytes",
        /// read comma-separated values: quotes may hold commas and line ends
        csv: bool = "-k --csv",
        /// refuse gawk's extensions
        traditional: bool = "-c --traditional",
        /// as -c, and refuse ** and func too
        posix: bool = "-P --posix",
        /// allow {n,m} in patterns (the default)
        _intervals: bool = "-r --re-interval",
    }
}

fn run(context: &Context) -> Outcome {
    let (mut flags, mut operands) = Flags::parse_from(context, context.args(), Until::FirstOperand)?;
    if flags.files.is_empty() && flags.sources.is_empty() {
        if operands.is_empty() {
            return Err(Failure::usage("no program was given"));
        }
        flags.sources.push((usize::MAX, operands.remove(0)));
    }
    let edits_in_place =
        flags.includes.extract_if(.., |(_, name)| name == b"inplace" || name == b"inplace.awk").count() > 0;
    let source = read_source(context, &flags)?;
    let source_name = flags.files.first().map_or("cmd. line".into(), |(_, path)| path.to_str_lossy());
    let chars = if flags.bytes { Chars::Bytes } else { Chars::of(context) };
    let dialect = match (flags.posix, flags.traditional) {
        (true, _) if flags.csv => return Err(Failure::new("fatal: `--posix' and `--csv' conflict")),
        (true, _) => Dialect::Posix,
        (_, true) => Dialect::Traditional,
        _ => Dialect::Gawk,
    };
    let program = parser::parse(&source, chars.are_bytes(), dialect)
        .map_err(|error| report(context, &source, &source_name, error))?;

    let mut interpreter = Interpreter::new(context, &program, chars);
    interpreter.input.edits_in_place = edits_in_place;
    interpreter.dialect = dialect;
    if flags.csv {
        (interpreter.terminator, interpreter.splitter) = (Terminator::Csv, Splitter::Csv.into());
    }
    interpreter.run(&source_name, |interpreter| prepare(interpreter, &flags, &operands))
}

fn read_source(context: &Context, flags: &Flags) -> Outcome<Vec<u8>> {
    let mut pieces = flags.sources.clone();
    for (position, path) in flags.files.iter().chain(&flags.includes) {
        let text = context.input(path).and_then(|mut input| input.rest()).map_err(|error| {
            Failure::about(format_args!("fatal: cannot open source file `{}' for reading", path.as_bstr()), error)
        })?;
        pieces.push((*position, text));
    }
    pieces.sort();
    Ok(bstr::join("\n", pieces.into_iter().map(|(_, text)| text)))
}

/// Shows the line with the mistake, and a caret under it.
fn report(context: &Context, source: &[u8], source_name: &str, error: SyntaxError) -> Failure {
    let before = &source[..error.offset];
    let start = before.rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    let place = format!("{source_name}:{}", before.split_str("\n").count());
    context.warn(format_args!("{place}: {}", source[start..].lines().next().unwrap_or_default().as_bstr()));
    context.warn(format_args!("{place}: {}^ {}", " ".repeat(before.len() - start), error.message));
    Failure::Exit(1)
}

/// Sets the variables that come from outside the program.
fn prepare(interpreter: &mut Interpreter, flags: &Flags, operands: &[Vec<u8>]) -> interpreter::Result<()> {
    let global = |slot| Place::Variable(Variable::Global(slot));
    let context = interpreter.context;
    let arguments = interpreter.array(&global(special::ARGV))?;
    for (index, argument) in
        [context.name().as_bytes()].into_iter().chain(operands.iter().map(Vec::as_slice)).enumerate()
    {
        arguments.borrow_mut().set(index.to_string(), Value::input(argument));
    }
    interpreter.globals[special::ARGC] = Value::count(operands.len() + 1);
    if interpreter.program.uses_environ {
        let environ = interpreter.array(&global(special::ENVIRON))?;
        for (name, value) in context.environment() {
            environ.borrow_mut().set(name, Value::input(&value));
        }
    }
    if interpreter.program.uses_procinfo {
        let info = interpreter.array(&global(special::PROCINFO))?;
        let mut info = info.borrow_mut();
        for (key, text) in
            [("FS", "FS"), ("platform", "posix"), ("strftime", builtin::TIME_FORMAT), ("version", "5.2.2")]
        {
            info.set(key, text);
        }
        for key in ["uid", "euid", "gid", "egid"] {
            info.set(key, Value::Number(USER_ID.into()));
        }
        info.set("pid", Value::Number(context.pid().into()));
        if flags.csv {
            info.set("CSV", Value::flag(true));
        }
    }
    if let Some(separator) = &flags.field_separator {
        let separator: &[u8] = if separator == b"t" && flags.traditional && !flags.posix { b"\t" } else { separator };
        interpreter.assign(&global(special::FS), lexer::unescape(separator).into())?;
    }
    for assignment in &flags.assignments {
        if !interpreter.assign_argument(assignment)? {
            return fatal(format!("`{}' argument to `-v' not in `var=value' form", assignment.as_bstr()));
        }
        if let Some((b"inplace::suffix" | b"INPLACE_SUFFIX", suffix)) = assignment.split_once_str("=") {
            interpreter.input.backup_suffix = suffix.to_vec();
        }
    }
    Ok(())
}
