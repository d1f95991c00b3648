//! The `sqlite3` command.

mod dot;
mod dump;
mod import;
mod output;

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_command::{Context, Failure, Input, Outcome, Output, Utility};

use self::output::{Format, Mode, Printer};
use crate::{Confined, Connection, Error, Function, Statement, Value, ValueRef, text};

pub const UTILITIES: &[Utility] = &[Utility::new("sqlite3", run)];

const HELP: &str = "\
Usage: sqlite3 [OPTIONS] [FILE [SQL...]]
Runs SQL and dot commands on a database: those given, or else those on standard input. .help lists the dot commands.

  -ascii -box -column -csv -html -json -line -list -markdown -quote -table -tabs    set the mode
  -header, -noheader    show the names of the columns, or not
  -separator TEXT, -newline TEXT, -nullvalue TEXT
  -cmd COMMAND          run this first
  -init FILE            run this file first
  -bail                 stop at the first error
  -echo                 print each statement before it runs
  -readonly             open the database for reading only
";
const MAX_NESTING: usize = 25;

struct Shell<'a> {
    context: &'a Context<'a>,
    connection: Arc<Connection>,
    format: Format,
    /// Where `.output` or `.once` sends the results.
    redirected: Option<Output>,
    is_redirected_once: bool,
    bails: bool,
    echoes: bool,
    shows_changes: bool,
    parameters: Vec<(String, Value)>,
    nesting: usize,
    /// The status that the last failure asks for.
    status: u8,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

fn open(context: &Context, name: &[u8], is_read_only: bool) -> Outcome<Arc<Connection>> {
    let host = Confined::new(context.fs().clone(), context.cancel().clone());
    let failed = |error| Failure::new(format!("unable to open database \"{}\": {error}", name.as_bstr()));
    if is_read_only && !name.starts_with(b"file:") && name != b":memory:" && context.fs().metadata(name).is_err() {
        return Err(failed(Error::cannot_open()));
    }
    let connection = Connection::open(host, name, true).map_err(failed)?;
    connection.databases()[0].store.lock().is_read_only |= is_read_only;
    let fs = context.fs().clone();
    let read = move |arguments: &[ValueRef]| Ok(fs.read(arguments[0].to_string()).map_or(Value::Null, Value::Blob));
    connection.define_function(
        "readfile",
        Some(1),
        Function::Scalar { call: Arc::new(read), is_deterministic: false },
    )?;
    let fs = context.fs().clone();
    let write = move |arguments: &[ValueRef]| {
        let content =
            if let ValueRef::Blob(bytes) = arguments[1] { bytes.to_vec() } else { arguments[1].to_string().into() };
        fs.write(arguments[0].to_string(), &content)
            .map_err(|error| Error::sql(format!("{}: {error}", arguments[0])))?;
        Ok(Value::Integer(content.len() as i64))
    };
    connection.define_function(
        "writefile",
        Some(2),
        Function::Scalar { call: Arc::new(write), is_deterministic: false },
    )?;
    Ok(connection)
}

fn run(context: &Context) -> Outcome {
    match start(context) {
        Err(Failure::Message(message)) => {
            context.write_stderr(format!("Error: {message}\n").as_bytes());
            Ok(1)
        }
        outcome => outcome,
    }
}

fn start(context: &Context) -> Outcome {
    let (mut format, mut operands, mut first) = (Format::default(), Vec::new(), Vec::new());
    let (mut bails, mut echoes, mut is_read_only) = (false, false, false);
    let mut args = context.args().iter().map(|arg| arg.to_str_lossy().into_owned());
    while let Some(arg) = args.next() {
        let Some(option) = arg.strip_prefix("--").or(arg.strip_prefix('-')) else {
            operands.push(arg);
            continue;
        };
        let mut value = || args.next().ok_or_else(|| Failure::new(format!("missing argument to {arg}")));
        match option {
            "" => operands.extend(args.by_ref()),
            "header" | "headers" | "noheader" | "noheaders" => format.headers = Some(option.starts_with('h')),
            "separator" => format.separator = value()?,
            "newline" => format.newline = value()?,
            "nullvalue" => format.null = value()?,
            "cmd" => first.push(value()?),
            "init" => first.insert(0, format!(".read '{}'", value()?)),
            "bail" => bails = true,
            "echo" => echoes = true,
            "readonly" => is_read_only = true,
            // There is never a prompt.
            "batch" => {}
            "help" => return Ok(context.stdout().write_all(HELP.as_bytes()).map(|()| 0)?),
            "version" => return Ok(writeln!(context.stdout(), "{} (Heimdall)", crate::VERSION).map(|()| 0)?),
            _ if let Some(mode) = Mode::named(option) => format.set_mode(mode, false),
            _ => return Err(Failure::usage(format!("unknown option: {arg}"))),
        }
    }
    let connection = open(context, operands.first().map_or(":memory:", String::as_str).as_bytes(), is_read_only)?;
    let mut shell = Shell {
        context,
        connection,
        format,
        redirected: None,
        is_redirected_once: false,
        bails,
        echoes,
        shows_changes: false,
        parameters: Vec::new(),
        nesting: 0,
        status: 0,
    };
    let status = shell.run_all(&first, operands.get(1..).unwrap_or_default());
    shell.redirect(None)?;
    status
}

impl Shell<'_> {
    fn run_all(&mut self, first: &[String], commands: &[String]) -> Outcome {
        for (index, command) in first.iter().chain(commands).enumerate() {
            self.status = 0;
            if command.starts_with('.') { self.dot_command(command) } else { self.run_sql(command, None) }?;
            if self.status != 0 && (self.bails || index >= first.len()) {
                return Ok(self.status);
            }
        }
        if commands.is_empty() {
            self.status = 0;
            self.run_input(&mut self.context.input(b"-")?)?;
        }
        Ok(self.status.min(1))
    }

    fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        match &mut self.redirected {
            Some(file) => Ok(file.write_all(bytes)?),
            None => Ok(self.context.stdout().write_all(bytes)?),
        }
    }

    fn print(&mut self, line: impl Display) -> Outcome<()> {
        self.write(format!("{line}\n").as_bytes())
    }

    fn redirect(&mut self, file: Option<Output>) -> Outcome<()> {
        self.is_redirected_once = false;
        Ok(std::mem::replace(&mut self.redirected, file).map_or(Ok(()), Output::close)?)
    }

    fn fail(&mut self, message: impl Display, status: u8) -> Outcome<()> {
        self.context.cancel().check()?;
        self.context.write_stderr(format!("{message}\n").as_bytes());
        self.status = status;
        Ok(())
    }

    fn run_input(&mut self, input: &mut Input) -> Outcome<()> {
        let (mut sql, mut number, mut first_line) = (String::new(), 0, 0);
        while let Some(line) = input.line(b'\n')? {
            let line = line.to_str_lossy();
            let line = line.trim_end_matches(['\n', '\r']).trim_start_matches('\u{feff}');
            number += 1;
            if text::is_blank(&sql) && line.starts_with(['.', '#']) {
                if line.starts_with('.') {
                    self.dot_command(line)?;
                }
            } else {
                if text::is_blank(&sql) {
                    sql.clear();
                    first_line = number;
                }
                sql = sql + line + "\n";
                if line.contains(';') && text::is_complete(&sql) {
                    self.run_sql(std::mem::take(&mut sql).trim_end(), Some(first_line))?;
                }
            }
            if self.bails && self.status != 0 {
                return Ok(());
            }
        }
        if text::is_blank(&sql) { Ok(()) } else { self.run_sql(sql.trim_end(), Some(first_line)) }
    }

    /// `line` is where the text starts, if it comes from a file.
    fn run_sql(&mut self, sql: &str, line: Option<usize>) -> Outcome<()> {
        if self.echoes {
            self.print(sql)?;
        }
        for (_, statement) in text::statements(sql) {
            let Some((error, has_started)) = self.run_statement(statement)? else { continue };
            let code = error.code.primary().0;
            let words = if code > 1 { format!("{error} ({code})") } else { error.to_string() };
            let message = match (line, has_started) {
                (Some(line), false) => format!("Parse error near line {line}: {words}"),
                (Some(line), true) => format!("Runtime error near line {line}: {words}"),
                (None, false) => format!("Error: in prepare, {words}"),
                (None, true) => format!("Error: stepping, {words}"),
            };
            self.fail(message, code as u8)?;
            break;
        }
        if self.shows_changes && line.is_some() {
            self.print(format!(
                "changes: {}   total_changes: {}",
                self.connection.changes(),
                self.connection.total_changes()
            ))?;
        }
        if self.is_redirected_once { self.redirect(None) } else { Ok(()) }
    }

    /// Gives the statement's error, and whether it came after the statement had been compiled.
    fn run_statement(&mut self, sql: &str) -> Outcome<Option<(Error, bool)>> {
        let mut statement = match Statement::prepare(&self.connection, sql) {
            Ok(statement) => statement,
            Err(error) => return Ok(Some((error, false))),
        };
        for (name, value) in &self.parameters {
            if let Some(index) = statement.parameters().iter().position(|it| it.as_ref() == Some(name)) {
                statement.bound()[index] = value.clone();
            }
        }
        let is_plan = text::Tokens::new(sql).take(2).map(|(_, it)| it.to_ascii_lowercase()).eq(["explain", "query"]);
        let mut printer =
            Printer::new(Format { mode: if is_plan { Mode::Plan } else { self.format.mode }, ..self.format.clone() });
        let failure = loop {
            match statement.step() {
                Ok(true) => printer.row(statement.columns(), statement.row()),
                ended => break ended.err(),
            }
            self.write(&printer.text)?;
            printer.text.clear();
        };
        self.write(&printer.finish())?;
        Ok(failure.map(|error| (error, statement.has_compiled())))
    }
}
