//! `sed`

mod editor;
mod lines;
mod parser;
mod script;
mod substitute;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_patterns::regex::Syntax;
use heimdall_shell_common::chars::Chars;
use heimdall_shell_common::in_place::InPlace;
use heimdall_vfs::ErrorKind;
use heimdall_vfs::path::{basename, dirname, join};

use self::editor::Editor;
use self::lines::Lines;
use self::parser::ParseError;

/// The status when an input file cannot be read.
const BAD_INPUT: u8 = 2;
/// The status when sed cannot go on.
const PANIC: u8 = 4;

flags! {
    /// Edits each line of its input with a script. Without -e or -f, the first operand is the script.
    struct Flags: "[OPTION]... [SCRIPT] [FILE]..." {
        /// print only what the script prints
        quiet: bool = "-n --quiet --silent",
        /// add these commands to the script
        expressions: Vec<(usize, Vec<u8>)> = "-e --expression=SCRIPT",
        /// add this file's commands to the script
        script_files: Vec<(usize, Vec<u8>)> = "-f --file=FILE",
        /// with -i, edit the file that a link leads to
        follow_links: bool = "--follow-symlinks",
        /// edit the files themselves, keeping a copy if there is a SUFFIX
        in_place: Option<Vec<u8>> = "-i --in-place[=SUFFIX]",
        /// where the l command wraps lines
        line_length: Option<Vec<u8>> = "-l --line-length=N",
        /// turn GNU's extensions off
        posix: bool = "--posix",
        /// patterns are extended regular expressions
        extended: bool = "-E -r --regexp-extended",
        /// number lines, and find the last, in each file apart
        separate: bool = "-s --separate",
        /// refuse the e, r and w commands
        sandbox: bool = "--sandbox",
        /// flush after each line
        unbuffered: bool = "-u --unbuffered",
        /// lines end with NUL
        nul_lines: bool = "-z --null-data --zero-terminated",
        /// has no effect
        _binary: bool = "-b --binary",
    }
}

/// One `-e` or `-f`.
struct Piece<'a> {
    text: Vec<u8>,
    file: Option<&'a [u8]>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (mut flags, mut operands) = Flags::parse(context)?;
    if flags.expressions.is_empty() && flags.script_files.is_empty() {
        if operands.is_empty() {
            return Err(Failure::usage("no script was given"));
        }
        flags.expressions.push((0, operands.remove(0)));
    }
    let pieces = read_pieces(context, &flags)?;
    let source = bstr::join("\n", pieces.iter().map(|piece| &piece.text));
    let syntax = if flags.extended { Syntax::Extended } else { Syntax::Basic };
    let chars = Chars::of(context);
    let script = parser::parse(&source, syntax, chars, &flags).map_err(|error| locate(context, error, &pieces))?;

    if operands.is_empty() {
        if flags.in_place.is_some() {
            return Err(panic(context, Failure::new("no input files")));
        }
        operands.push(b"-".to_vec());
    }
    let mut editor = Editor::new(context, &flags, &script, chars)?;
    let mut status = 0;
    for files in operands.chunks(if flags.separate || flags.in_place.is_some() { 1 } else { operands.len() }) {
        let mut lines = Lines::new(context, files, editor.terminator);
        let quit = match &flags.in_place {
            Some(suffix) => edit_in_place(context, &mut editor, &mut lines, &files[0], suffix, flags.follow_links)?,
            None => editor.edit(&mut lines, &mut context.stdout())?,
        };
        if lines.failed {
            status = BAD_INPUT;
        }
        if let Some(code) = quit {
            status = if status == 0 { code } else { status };
            break;
        }
    }
    editor.close()?;
    Ok(status)
}

/// Ends sed with its status for serious trouble.
fn panic(context: &Context, failure: Failure) -> Failure {
    let Failure::Message(message) = failure else { return failure };
    context.warn(message);
    Failure::Exit(PANIC)
}

fn cannot_open(context: &Context, path: &[u8], error: impl Into<std::io::Error>) -> Failure {
    panic(context, Failure::about(format_args!("couldn't open file {}", path.as_bstr()), error))
}

fn read_pieces<'a>(context: &Context, flags: &'a Flags) -> Outcome<Vec<Piece<'a>>> {
    let mut pieces = Vec::new();
    pieces
        .extend(flags.expressions.iter().map(|(position, text)| (position, Piece { text: text.clone(), file: None })));
    for (position, path) in &flags.script_files {
        let text = context
            .input(path)
            .and_then(|mut input| input.rest())
            .map_err(|error| cannot_open(context, path, error))?;
        pieces.push((position, Piece { text, file: Some(path) }));
    }
    pieces.sort_by_key(|(position, _)| *position);
    Ok(pieces.into_iter().map(|(_, piece)| piece).collect())
}

/// Says in which piece of the script, and where, a mistake lies.
fn locate(context: &Context, error: ParseError, pieces: &[Piece]) -> Failure {
    let (Some(mut offset), message) = (error.offset, &error.message) else {
        return panic(context, Failure::new(error.message));
    };
    let mut expression = 0;
    for piece in pieces {
        expression += usize::from(piece.file.is_none());
        match (piece.text.get(..offset), piece.file) {
            (None, _) => offset -= piece.text.len() + 1,
            (Some(_), None) => return Failure::new(format!("-e expression #{expression}, char {offset}: {message}")),
            (Some(read), Some(file)) => {
                return Failure::new(format!(
                    "file {} line {}: {message}",
                    file.as_bstr(),
                    read.split_str("\n").count()
                ));
            }
        }
    }
    Failure::new(message)
}

fn edit_in_place(
    context: &Context,
    editor: &mut Editor,
    lines: &mut Lines,
    path: &[u8],
    suffix: &[u8],
    follow_links: bool,
) -> Outcome<Option<u8>> {
    let mut edit = match InPlace::start(context, context.fs(), path, follow_links) {
        Ok(edit) => edit,
        Err(error) if error.kind() == ErrorKind::InvalidInput => {
            return Err(panic(context, Failure::new(format!("couldn't edit {}: not a regular file", path.as_bstr()))));
        }
        Err(error) => return lines.skip_unreadable(path, error.into()).map(|()| None),
    };
    lines.take_over(edit.old.clone());
    let quit = editor.edit(lines, &mut edit.output)?;
    let backup = match suffix {
        b"" => None,
        _ if suffix.contains(&b'*') => Some(join(dirname(path), &suffix.replace("*", basename(path)))),
        _ => Some([path, suffix].concat()),
    };
    let finished = edit.finish(backup.as_deref());
    finished
        .map_err(|error| panic(context, Failure::about(format_args!("couldn't edit {}", path.as_bstr()), error)))?;
    Ok(quit)
}
