//! `find`

mod exec;
mod expression;
mod parse;
mod printf;
mod test;

use std::io::Write;

use heimdall_command::flags::print_version;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Outcome, Output};
use heimdall_shell_common::arguments::{operands_from, operands_or};
use heimdall_vfs::{ErrorKind, Metadata};

use self::expression::Expression;
use self::parse::Parser;
use crate::shared::walk::{Entry, Follow, Step, Walk};

/// What the options among the expression decide for the whole search.
struct Settings {
    follow: Follow,
    min_depth: usize,
    max_depth: usize,
    folders_last: bool,
    one_file_system: bool,
    ignore_vanished: bool,
    roots_from: Option<Vec<u8>>,
}

/// The state of a search, which actions change.
struct Search<'a> {
    context: &'a Context<'a>,
    /// The files of `-fprint` and its kin, by name.
    files: Vec<(Vec<u8>, Output)>,
    prune: bool,
    quit: bool,
    status: u8,
}

/// The file that the expression is asked about.
struct Candidate<'a> {
    entry: &'a Entry,
    root: &'a [u8],
}

pub(super) fn run(context: &Context) -> Outcome {
    let (mut args, mut follow) = (context.args(), Follow::Never);
    while let [option, rest @ ..] = args {
        match &option[..] {
            b"-P" => follow = Follow::Never,
            b"-H" => follow = Follow::Operands,
            b"-L" => follow = Follow::Always,
            [b'-', b'O', b'0'..=b'9'] | b"--" => {}
            b"--version" | b"-version" => return print_version(context),
            b"--help" | b"-help" => return Ok(context.stdout().write_all(include_bytes!("help.txt")).map(|()| 0)?),
            _ => break,
        }
        args = rest;
    }
    let starts_expression = |arg: &Vec<u8>| matches!(&arg[..], [b'-', _, ..] | b"(" | b"!");
    let (roots, words) = args.split_at(args.iter().position(starts_expression).unwrap_or(args.len()));
    let (mut expression, settings, files) = Parser::new(context, words, follow).parse()?;
    let roots = match settings.roots_from {
        Some(_) => operands_from(context, &settings.roots_from, roots.to_vec())?,
        None => operands_or(roots.to_vec(), "."),
    };
    let mut search = Search { context, files, prune: false, quit: false, status: 0 };
    roots.iter().try_for_each(|root| search.walk(root, &settings, &mut expression))?;
    expression.finish(&mut search)?;
    search.files.into_iter().try_for_each(|(_, file)| file.close())?;
    Ok(search.status)
}

impl Search<'_> {
    fn walk(&mut self, root: &[u8], settings: &Settings, expression: &mut Expression) -> Outcome<()> {
        let (context, mut root_device) = (self.context, None);
        let mut walk = Walk::new(context, root, settings.follow);
        while !self.quit
            && let Some(step) = walk.step()?
        {
            let entry = match step {
                Step::Visit(entry) if entry.is_dir() => {
                    let device =
                        settings.one_file_system.then(|| entry.metadata(context.fs()).ok().map(|it| it.device));
                    if entry.depth >= settings.max_depth || *root_device.get_or_insert(device) != device {
                        walk.skip();
                    } else if settings.folders_last {
                        continue;
                    }
                    entry
                }
                Step::Visit(entry) => entry,
                Step::Leave(entry) if settings.folders_last => entry,
                Step::Leave(_) => continue,
                Step::Unreadable(_, error) if settings.ignore_vanished && error.kind() == ErrorKind::NotFound => {
                    continue;
                }
                Step::Missing(path, error) | Step::Unreadable(path, error) => {
                    context.report(curly(&path), error)?;
                    continue;
                }
                Step::Loop { link, ancestor } => {
                    let (link, ancestor) = (curly(&link), curly(&ancestor));
                    context.complain(format!(
                        "File system loop detected; {link} is part of the same file system loop as {ancestor}."
                    ));
                    continue;
                }
            };
            if entry.depth >= settings.min_depth {
                expression.evaluate(self, &Candidate { entry: &entry, root })?;
            }
            if std::mem::take(&mut self.prune) {
                walk.skip();
            }
        }
        Ok(())
    }

    /// `None` if the file has vanished, which is reported.
    fn metadata<'e>(&self, entry: &'e Entry) -> Outcome<Option<&'e Metadata>> {
        let found = entry.metadata(self.context.fs());
        found.map(Some).or_else(|error| self.context.report(curly(&entry.path), error).map(|()| None))
    }
}
