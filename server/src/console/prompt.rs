//! Either language on a terminal, with line editing and history.

use heimdall_engine::Request;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::{Console, Language};
use crate::Failure;

pub(super) fn converse(language: Language, console: &Console) -> Result<u8, Failure> {
    let mut editor = DefaultEditor::new()?;
    let (mut typed, mut status) = (String::new(), 0);
    loop {
        let prompt = match language {
            Language::Bash => console.session.bash_prompt(&typed),
            Language::Python => console.session.python_prompt(&typed),
        };
        match prompt.map(|prompt| editor.readline(&prompt)) {
            Some(Ok(line)) => typed += &(line + "\n"),
            Some(Err(ReadlineError::Interrupted)) => typed.clear(),
            Some(Err(ReadlineError::Eof)) => return Ok(status),
            Some(Err(error)) => return Err(error.into()),
            None if typed.is_empty() => return Err("the interpreter no longer answers".into()),
            None => {
                let code = std::mem::take(&mut typed);
                editor.add_history_entry(code.trim_end())?;
                let request = match language {
                    Language::Bash => Request::bash(code),
                    Language::Python => Request::python(code),
                };
                let outcome = console.run(request.interactive());
                if let Some(value) = outcome.value {
                    #[expect(clippy::print_stdout, reason = "a person is reading")]
                    {
                        println!("{value}");
                    }
                }
                if outcome.exited {
                    return Ok(outcome.status);
                }
                status = if matches!(language, Language::Bash) { outcome.status } else { 0 };
            }
        }
    }
}
