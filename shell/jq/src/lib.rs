//! `jq`, as version 1.8 behaves. `syntax` compiles a program, `eval` runs it, and `builtins` is its library.

mod arguments;
mod builtins;
mod error;
mod eval;
mod inputs;
mod operators;
mod paths;
mod syntax;

use std::cell::{OnceCell, RefCell};
use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::{Context, Failure, Outcome, Utility};
use heimdall_json::{Map, Palette, Style, Value};
use heimdall_vfs::path::dirname;

use self::arguments::{Arguments, Flags};
use self::error::{Stop, error, too_large};
use self::eval::Machine;
use self::inputs::{Inputs, Reading};
use self::syntax::ast::Program;
use self::syntax::modules::Library;

/// The command, under each of its names.
#[rustfmt::skip]
pub const UTILITIES: &[Utility] = &[
    Utility::new("jq", run).failing_with(2),
];

const BAD_INPUT: u8 = 2;
const BAD_PROGRAM: u8 = 3;
const NO_OUTPUT: u8 = 4;
const RUNTIME_ERROR: u8 = 5;

const VERSION: &str = "jq-1.8.2";
const BUILD: &str = concat!("Heimdall ", env!("CARGO_PKG_VERSION"));
const LIBRARY_FOLDERS: [&str; 3] = ["~/.jq", "$ORIGIN/../lib/jq", "$ORIGIN/../lib"];
const COLOURS: Palette = ["0;90", "0;39", "0;39", "0;39", "0;32", "1;39", "1;39", "1;34"];

/// What a running program can reach.
pub(crate) struct Host<'a> {
    context: &'a Context<'a>,
    library: Library<'a>,
    style: Style<'a>,
    inputs: RefCell<Inputs<'a>>,
    environment: OnceCell<Value>,
}

impl Host<'_> {
    fn next_input(&self) -> error::Result<Option<Value>> {
        self.inputs.borrow_mut().advance()?.transpose().map_err(error)
    }

    fn environment(&self) -> Value {
        let entry = |(name, value): (Vec<u8>, Vec<u8>)| (name.to_str_lossy().into(), value[..].into());
        let read = || self.context.environment().into_iter().map(entry).collect::<Map>().into();
        self.environment.get_or_init(read).clone()
    }
}

fn run(context: &Context) -> Outcome {
    let Arguments { flags, mut named, positional, mut operands, indent } = Arguments::parse(context)?;
    if flags.version {
        return Ok(writeln!(context.stdout(), "{VERSION} ({BUILD})").map(|()| 0)?);
    } else if flags.build_configuration {
        return Ok(writeln!(context.stdout(), "{BUILD}").map(|()| 0)?);
    } else if flags.from_file && operands.is_empty() {
        return Err(Failure::usage("-f needs the file that holds the filter"));
    }
    let filter = if operands.is_empty() { b".".to_vec() } else { operands.remove(0) };
    if operands.is_empty() {
        operands.push(b"-".to_vec());
    }
    let library = library(context, &flags, if flags.from_file { dirname(&filter) } else { b"." });
    let source = if flags.from_file { library.read(&filter).map_err(Failure::new)? } else { filter };
    named.insert("ARGS".into(), Value::object([("positional", positional.into()), ("named", named.clone().into())]));
    let program = compile(&source.to_str_lossy(), &named, &library)?;

    let colours = context.variable("JQ_COLORS").unwrap_or_default();
    let palette = palette(&colours).unwrap_or_else(|| {
        context.write_stderr(b"Failed to set $JQ_COLORS\n");
        COLOURS
    });
    let suits_colour = context.descriptors().get(1).is_ok_and(|out| out.is_terminal())
        && context.variable("NO_COLOR").is_none_or(|value| value.is_empty());
    let palette = ((flags.colour || suits_colour) && !flags.monochrome).then_some(&palette);
    let style = Style { indent, sort_keys: flags.sort_keys, ascii: flags.ascii, palette };
    let reading = Reading {
        raw: flags.raw_input,
        slurp: flags.slurp,
        stream: flags.stream || flags.stream_errors,
        stream_errors: flags.stream_errors,
        sequence: flags.sequence,
    };
    let inputs = RefCell::new(Inputs::new(context, &operands, reading));
    let status = process(&Host { context, library, style, inputs, environment: OnceCell::new() }, &flags, &program)?;
    Ok(if context.has_complained() { BAD_INPUT } else { status })
}

fn library<'a>(context: &'a Context<'a>, flags: &Flags, program_folder: &[u8]) -> Library<'a> {
    let absolute = |folder: &[u8]| context.fs().canonicalize(folder).unwrap_or_else(|_| folder.to_vec());
    let folders = match &flags.library[..] {
        [] => LIBRARY_FOLDERS.map(Vec::from).into(),
        stated => stated.iter().map(|folder| absolute(folder)).collect(),
    };
    Library { context, folders, program_folder: absolute(program_folder) }
}

fn compile(source: &str, globals: &Map, library: &Library) -> Outcome<Program> {
    syntax::compile(source, globals, library).map_err(|errors| {
        for error in &errors {
            library.context.warn(format_args!("error: {error}"));
        }
        let plural = if errors.len() == 1 { "" } else { "s" };
        library.context.warn(format_args!("{} compile error{plural}", errors.len()));
        Failure::Exit(BAD_PROGRAM)
    })
}

/// The colours that `JQ_COLORS` asks for, if it is well formed.
fn palette(colours: &[u8]) -> Option<Palette<'_>> {
    let mut palette = COLOURS;
    for (colour, code) in palette.iter_mut().zip(colours.to_str().ok()?.split_terminator(':')) {
        *colour = Some(code).filter(|code| code.bytes().all(|byte| byte.is_ascii_digit() || byte == b';'))?;
    }
    Some(palette)
}

/// Runs the program on each input. The last input decides the status.
fn process(host: &Host, flags: &Flags, program: &Program) -> Outcome {
    let (context, machine) = (host.context, Machine::new(program, host));
    let (mut out, mut text) = (context.stdout(), Vec::new());
    let (mut failed, mut last_is_true) = (false, None);
    while !context.has_complained() {
        let next = if flags.null_input { Some(Ok(Value::Null)) } else { host.inputs.borrow_mut().advance()? };
        let input = match next {
            Some(Ok(input)) => input,
            Some(Err(message)) if flags.sequence => {
                context.warn(format_args!("ignoring parse error: {message}"));
                continue;
            }
            Some(Err(message)) => {
                context.warn(format_args!("parse error: {message}"));
                return Ok(RUNTIME_ERROR);
            }
            None => break,
        };
        let ending = machine.process(input, &mut |value| {
            text.clear();
            render(&value, host.style, flags, &mut text)?;
            last_is_true = Some(value.is_true());
            out.write_all(&text)?;
            Ok(if flags.unbuffered { out.flush() } else { Ok(()) }?)
        });
        failed = ending.is_err();
        match ending {
            Ok(()) | Err(Stop::Enough) => {}
            Err(Stop::Error(error)) => report(host, &error),
            Err(Stop::Fatal(failure)) => return Err(*failure),
        }
        if flags.null_input {
            break;
        }
    }
    Ok(match last_is_true {
        _ if failed => RUNTIME_ERROR,
        None if flags.exit_status => NO_OUTPUT,
        Some(false) if flags.exit_status => 1,
        _ => 0,
    })
}

/// One output, with what ends it.
fn render(value: &Value, style: Style, flags: &Flags, text: &mut Vec<u8>) -> error::Result<()> {
    let raw = value.as_str().filter(|_| flags.raw_output || flags.join_output || flags.nul_output);
    match raw {
        Some(raw) if flags.ascii => heimdall_json::write_string(raw.as_bytes(), true, text),
        Some(raw) if flags.nul_output && raw.contains('\0') => {
            return Err(error("Cannot dump a string containing NUL with --raw-output0 option"));
        }
        Some(raw) => text.extend_from_slice(raw.as_bytes()),
        None => {
            text.extend(flags.sequence.then_some(0x1e));
            if !style.write(value, text) {
                return Err(too_large());
            }
        }
    }
    text.extend(if flags.nul_output { Some(0) } else { (!flags.join_output).then_some(b'\n') });
    Ok(())
}

fn report(host: &Host, error: &Value) {
    let mut inputs = host.inputs.borrow_mut();
    let line = inputs.line();
    let place = inputs.file_name().map_or("<unknown>".into(), |name| format!("{}:{line}", name.as_bstr()));
    match error.as_str() {
        Some(message) => host.context.warn(format_args!("error (at {place}): {message}")),
        None => host.context.warn(format_args!("error (at {place}) (not a string): {error}")),
    }
}
