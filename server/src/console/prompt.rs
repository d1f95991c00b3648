//! Either language on a terminal, with history, multi-line editing and completion.

use std::fs;
use std::path::Path;

use heimdall_engine::{Request, Session};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Editor, Helper};

use super::{Console, Language};
use crate::Failure;

pub(super) fn converse(language: Language, console: &Console, history_folder: Option<&Path>) -> Result<u8, Failure> {
    let settings = rustyline::Config::builder().completion_type(CompletionType::List).max_history_size(2000)?;
    let mut editor = Editor::<_, FileHistory>::with_config(settings.auto_add_history(true).build())?;
    let assistant = Assistant { language, session: &console.session };
    editor.set_helper(Some(assistant));
    let name = if language == Language::Bash { "bash_history" } else { "python_history" };
    let history = history_folder.filter(|folder| fs::create_dir_all(folder).is_ok()).map(|folder| folder.join(name));
    // A history that cannot be read or written is no reason to refuse the prompt.
    let _ = history.as_ref().map(|file| editor.load_history(file));
    let mut status = 0;
    loop {
        let code = match editor.readline(&assistant.prompt("").ok_or("the interpreter has stopped answering")?) {
            Ok(code) => code + "\n",
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) if language == Language::Python => {
                return Ok(console.run(Request::python_reset()).status);
            }
            Err(ReadlineError::Eof) => return Ok(status),
            Err(error) => return Err(error.into()),
        };
        let _ = history.as_ref().map(|file| editor.append_history(file));
        let request =
            if language == Language::Bash { Request::bash(code) } else { Request::python(code).file_name("<stdin>") };
        let outcome = console.run(request.interactive());
        if outcome.exited {
            return Ok(outcome.status);
        }
        status = outcome.status;
    }
}

#[derive(Clone, Copy)]
struct Assistant<'a> {
    language: Language,
    session: &'a Session,
}

impl Assistant<'_> {
    /// `None` if `typed` is ready to run.
    fn prompt(&self, typed: &str) -> Option<String> {
        match self.language {
            Language::Bash => self.session.bash_prompt(typed),
            Language::Python => self.session.python_prompt(typed),
        }
    }
}

impl Completer for Assistant<'_> {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let before = match self.language {
            Language::Bash => {
                line[..cursor].trim_end_matches(|it: char| !it.is_whitespace() && !"|&;<>()".contains(it))
            }
            Language::Python => line[..cursor].trim_end_matches(|it: char| it.is_alphanumeric() || "_.".contains(it)),
        };
        let word = &line[before.len()..cursor];
        let candidates = match self.language {
            Language::Python if word.is_empty() => vec!["    ".into()],
            Language::Python => self.session.python_completions(word),
            Language::Bash => {
                let is_command =
                    before.trim_end().chars().last().is_none_or(|last| "|&;(".contains(last)) && !word.contains('/');
                let files = r#"for f in "$1"*; do [ -d "$f" ] && f+=/; [ -e "$f" ] && printf '%q\n' "$f"; done"#;
                let script = if is_command { r#"compgen -c -- "$1" | sort -u"# } else { files };
                self.session
                    .start(Request::program(["bash", "-c", script, "bash", word]))
                    .wait()
                    .stdout
                    .lines()
                    .map(String::from)
                    .collect()
            }
        };
        // Names come from guest code, and must not steer the terminal.
        Ok((before.len(), candidates.into_iter().filter(|name: &String| !name.contains(char::is_control)).collect()))
    }
}

impl Validator for Assistant<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let needs_more = self.prompt(&format!("{}\n", context.input())).is_some();
        Ok(if needs_more { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for Assistant<'_> {
    type Hint = String;
}

impl Highlighter for Assistant<'_> {}

impl Helper for Assistant<'_> {}
