//! The operators and actions of an expression.

use std::io::Write;

use heimdall_command::Outcome;
use heimdall_command::quote::curly;
use heimdall_vfs::path;

use super::exec::Exec;
use super::printf::Template;
use super::test::Test;
use super::{Candidate, Search};

pub(super) enum Expression {
    And(Vec<Self>),
    Or(Vec<Self>),
    /// `a , b`
    List(Vec<Self>),
    Not(Box<Self>),
    Test(Test),
    /// To one of [`Search::files`], or to standard output.
    Print(Template, Option<usize>),
    Exec(Exec),
    Delete,
    Prune,
    Quit,
}

impl Expression {
    pub fn evaluate(&mut self, search: &mut Search, candidate: &Candidate) -> Outcome<bool> {
        if search.quit {
            return Ok(false);
        }
        let (context, entry) = (search.context, candidate.entry);
        match self {
            Self::And(parts) => return Self::any_gives(false, parts, search, candidate).map(|failed| !failed),
            Self::Or(parts) => return Self::any_gives(true, parts, search, candidate),
            Self::List(parts) => return parts.iter_mut().try_fold(true, |_, part| part.evaluate(search, candidate)),
            Self::Not(part) => return Ok(!part.evaluate(search, candidate)?),
            Self::Test(test) => return test.holds(search, entry),
            Self::Exec(exec) => return exec.add(search, &entry.path),
            Self::Print(template, file) => {
                let text = template.render(search, candidate)?;
                match file {
                    Some(index) => search.files[*index].1.write_all(&text)?,
                    None => context.stdout().write_all(&text)?,
                }
            }
            Self::Delete if path::basename(&entry.path) == b"." => {}
            Self::Delete => {
                let (fs, path) = (context.fs(), &entry.path);
                let is_folder = entry.is_dir() && fs.read_link(path).is_err();
                if let Err(error) = if is_folder { fs.remove_dir(path) } else { fs.remove_file(path) } {
                    return context.report(format_args!("cannot delete {}", curly(path)), error).map(|()| false);
                }
            }
            Self::Prune => search.prune = true,
            Self::Quit => search.quit = true,
        }
        Ok(true)
    }

    fn any_gives(wanted: bool, parts: &mut [Self], search: &mut Search, candidate: &Candidate) -> Outcome<bool> {
        for part in parts {
            if part.evaluate(search, candidate)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs the commands that still wait for more files.
    pub fn finish(&mut self, search: &mut Search) -> Outcome<()> {
        match self {
            Self::And(parts) | Self::Or(parts) | Self::List(parts) => {
                parts.iter_mut().try_for_each(|part| part.finish(search))
            }
            Self::Not(part) => part.finish(search),
            Self::Exec(exec) => exec.run_batch(search),
            _ => Ok(()),
        }
    }
}
