//! The commands that start with a dot.

use std::time::Duration;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::OpenOptions;

use super::output::Mode;
use super::{MAX_NESTING, Shell, open};
use crate::text::{is_among, quoted};
use crate::{Value, ValueRef};

/// Each name, with its operands. An abbreviation stands for the first that it fits.
const COMMANDS: [(&str, &str); 33] = [
    ("backup", "?DB? FILE"),
    ("bail", "on|off"),
    ("changes", "on|off"),
    ("clone", "FILE"),
    ("databases", ""),
    ("dump", "?--data-only? ?PATTERN...?"),
    ("echo", "on|off"),
    ("exit", "?STATUS?"),
    ("fullschema", ""),
    ("headers", "on|off"),
    ("help", ""),
    ("import", "?--csv? ?--skip N? FILE TABLE"),
    ("indexes", "?TABLE?"),
    ("indices", "?TABLE?"),
    ("mode", "MODE ?TABLE? ?--wrap N?"),
    ("nullvalue", "TEXT"),
    ("output", "?FILE?"),
    ("once", "FILE"),
    ("open", "?--readonly? ?FILE?"),
    ("print", "TEXT..."),
    ("parameter", "set NAME VALUE | unset NAME | list | clear | init"),
    ("quit", ""),
    ("read", "FILE"),
    ("restore", "?DB? FILE"),
    ("schema", "?PATTERN?"),
    ("save", "FILE"),
    ("separator", "COLUMN ?ROW?"),
    ("shell", "COMMAND..."),
    ("system", "COMMAND..."),
    ("tables", "?PATTERN?"),
    ("timeout", "MILLISECONDS"),
    ("version", ""),
    ("width", "NUMBER..."),
];

fn words(line: &str) -> Vec<String> {
    let (mut words, mut characters) = (Vec::new(), line.chars().peekable());
    while characters.peek().is_some() {
        if characters.next_if(|it| it.is_whitespace()).is_some() {
            continue;
        }
        let (mut word, quote) = (String::new(), characters.next_if(|it| matches!(it, '"' | '\'')));
        while let Some(character) =
            characters.next().filter(|it| quote.map_or(!it.is_whitespace(), |quote| *it != quote))
        {
            word.push(match characters.next_if(|_| character == '\\' && quote != Some('\'')) {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                other => other.unwrap_or(character),
            });
        }
        words.push(word);
    }
    words
}

fn is_on(word: &str) -> bool {
    is_among(word, &["on", "yes", "true"]) || word.parse::<i64>().is_ok_and(|number| number != 0)
}

/// A condition that holds if the column is like one of the patterns, or if there is none.
pub(super) fn like(column: &str, patterns: &[&str]) -> String {
    let tests: Vec<_> = patterns.iter().map(|it| format!("{column} LIKE {}", quoted(it, '\''))).collect();
    if tests.is_empty() { "1".into() } else { format!("({})", tests.join(" OR ")) }
}

impl Shell<'_> {
    pub(super) fn dot_command(&mut self, line: &str) -> Outcome<()> {
        if self.echoes {
            self.print(line)?;
        }
        let words = words(&line[1..]);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let [word, operands @ ..] = &words[..] else { return Ok(()) };
        let Some((name, usage)) = COMMANDS.iter().find(|(name, _)| name.starts_with(word)) else {
            return self.fail(
                format!("Error: unknown command or invalid arguments:  \"{word}\". Enter \".help\" for help"),
                1,
            );
        };
        let was_redirected_once = self.is_redirected_once;
        match self.dispatch(name, operands) {
            Ok(true) => {}
            Ok(false) => self.fail(format!("Usage: .{name} {usage}"), 1)?,
            Err(Failure::Message(message)) => self.fail(format!("Error: {message}"), 1)?,
            Err(failure) => return Err(failure),
        }
        if was_redirected_once && *name != "once" { self.redirect(None) } else { Ok(()) }
    }

    /// Says whether the operands made sense.
    fn dispatch(&mut self, name: &str, operands: &[&str]) -> Outcome<bool> {
        let context = self.context;
        let cannot_open = |file: &str| Failure::new(format!("cannot open \"{file}\""));
        let alias = if let [alias, _] = operands { *alias } else { "main" };
        match (name, operands) {
            ("bail", [switch]) => self.bails = is_on(switch),
            ("changes", [switch]) => self.shows_changes = is_on(switch),
            ("echo", [switch]) => self.echoes = is_on(switch),
            ("headers", [switch]) => self.format.headers = Some(is_on(switch)),
            ("nullvalue", [text]) => self.format.null = (*text).into(),
            ("separator", [column]) => self.format.separator = (*column).into(),
            ("separator", [column, row]) => {
                (self.format.separator, self.format.newline) = ((*column).into(), (*row).into())
            }
            ("width", _) => {
                self.format.widths = operands.iter().map(|it| it.parse().unwrap_or(0).clamp(-9999, 9999)).collect()
            }
            ("timeout", [time]) => self.connection.set_timeout(Duration::from_millis(time.parse().unwrap_or(0))),
            ("mode", []) => self.print(format!("current output mode: {}", self.format.mode.name()))?,
            ("mode", [mode, rest @ ..]) => {
                let known =
                    "mode should be one of: ascii box column csv html insert json line list markdown quote table tabs";
                self.format.set_mode(Mode::named(mode).ok_or_else(|| Failure::new(known))?, true);
                match rest {
                    [] => self.format.table = "table".into(),
                    ["--wrap" | "-wrap", width] => self.format.wrap = width.parse().ok().filter(|&width| width > 0),
                    [table] if !table.starts_with('-') => self.format.table = (*table).into(),
                    _ => return Ok(false),
                }
            }
            ("print", _) => self.print(operands.join(" "))?,
            ("version", []) => self.print(format!("SQLite {} (Heimdall)", crate::VERSION))?,
            ("help", _) => {
                COMMANDS.iter().try_for_each(|(name, usage)| self.print(format!(".{name} {usage}").trim_end()))?
            }
            ("exit" | "quit", _) => {
                return Err(Failure::Exit(operands.first().map_or(self.status.min(1), |it| it.parse().unwrap_or(0))));
            }
            ("output", [] | ["stdout"]) => self.redirect(None)?,
            ("output" | "once", [file]) if !file.starts_with(['|', '-']) => {
                self.redirect(Some(
                    context.output(file.as_bytes(), OpenOptions::REPLACE).map_err(|_| cannot_open(file))?,
                ))?;
                self.is_redirected_once = name == "once";
            }
            ("read", [file]) => {
                if self.nesting == MAX_NESTING {
                    return Err(Failure::new(format!("input nesting limit ({MAX_NESTING}) reached")));
                }
                let mut input = context.input(file.as_bytes()).map_err(|_| cannot_open(file))?;
                self.nesting += 1;
                let ran = self.run_input(&mut input);
                self.nesting -= 1;
                ran?;
            }
            ("open", [] | [_] | ["--readonly" | "-readonly", _]) => {
                self.connection =
                    open(context, operands.last().unwrap_or(&":memory:").as_bytes(), operands.len() == 2)?;
            }
            ("backup" | "save" | "clone", [file] | [_, file]) => {
                open(context, file.as_bytes(), false)?.restore("main", &self.connection.serialize(alias)?)?;
            }
            ("restore", [file] | [_, file]) => {
                self.connection.restore(alias, &open(context, file.as_bytes(), true)?.serialize("main")?)?
            }
            ("shell" | "system", [_, ..]) => {
                let status = context.run(context.child(vec!["sh".into(), "-c".into(), operands.join(" ").into()]))?;
                if status != 0 {
                    context.write_stderr(format!("System command returns {}\n", u32::from(status) << 8).as_bytes());
                }
            }
            ("databases", []) => {
                for database in self.connection.databases().iter() {
                    let store = database.store.lock();
                    let path = if store.path().is_empty() { b"\"\"" } else { store.path() };
                    self.print(format!(
                        "{}: {} {}",
                        database.alias,
                        path.as_bstr(),
                        if store.is_read_only { "r/o" } else { "r/w" }
                    ))?;
                }
            }
            ("tables", [] | [_]) => {
                self.list(&format!(
                    "type IN ('table', 'view') AND name NOT LIKE 'sqlite_%' AND {}",
                    like("name", operands)
                ))?;
            }
            ("indexes" | "indices", [] | [_]) => {
                self.list(&format!("type = 'index' AND {}", like("tbl_name", operands)))?
            }
            ("schema" | "fullschema", _) => return self.schema(operands),
            ("dump", _) => return self.dump(operands),
            ("import", _) => return self.import(operands),
            ("parameter", ["init"]) => {}
            ("parameter", ["clear"]) => self.parameters.clear(),
            ("parameter", ["list"]) => {
                let width = self.parameters.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
                for (name, value) in self.parameters.clone() {
                    self.print(format!("{name:width$} {}", value.as_ref().literal()))?;
                }
            }
            ("parameter", ["unset", name]) => self.parameters.retain(|(known, _)| known != name),
            ("parameter", ["set", name, text]) => {
                let value = self.connection.query(&format!("SELECT {text}")).ok().and_then(|rows| rows.concat().pop());
                self.parameters.retain(|(known, _)| known != name);
                self.parameters.push(((*name).into(), value.unwrap_or(ValueRef::Text(text).to_owned())));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Prints the names of these objects in columns, as `ls` would.
    fn list(&mut self, condition: &str) -> Outcome<()> {
        let mut names = Vec::new();
        let databases = self.connection.databases();
        for alias in databases.iter().map(|database| &*database.alias).chain(["temp"]) {
            let rows = self
                .connection
                .query(&format!("SELECT name FROM {}.sqlite_schema WHERE {condition}", quoted(alias, '"')))?;
            let name =
                |name: &Value| if alias == "main" { name.text().into() } else { format!("{alias}.{}", name.text()) };
            names.extend(rows.iter().flatten().map(name));
        }
        names.sort();
        let width = names.iter().map(String::len).max().unwrap_or(0);
        let height = names.len().div_ceil((80 / (width + 2)).max(1));
        for row in 0..height {
            let cells: Vec<_> = names.iter().skip(row).step_by(height).map(|name| format!("{name:width$}")).collect();
            self.print(cells.join("  "))?;
        }
        Ok(())
    }
}
