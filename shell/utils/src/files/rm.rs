//! `rm`

use std::io::Write;

use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::{choose, confirm, expect_operands};
use heimdall_shell_common::mode::type_name;
use heimdall_vfs::{ErrorKind, path};

use crate::shared::walk::{Entry, Follow, Step, Walk};

flags! {
    /// Removes files. A folder needs -r, or -d if it is empty.
    struct Flags: "[OPTION]... [FILE]..." {
        /// ignore files that are missing, and never ask
        force: Rank = "-f --force",
        /// ask before each removal
        ask_each: Rank = "-i",
        /// ask once, before removing more than three files or a tree
        ask_once: Rank = "-I",
        /// ask never, once or always
        interactive: Option<Vec<u8>> = "--interactive[=WHEN]",
        /// leave what lies on another mount
        one_file_system: bool = "--one-file-system",
        /// allow removing what / holds
        no_preserve_root: bool = "--no-preserve-root",
        /// refuse to remove / (the default)
        _preserve_root: bool = "--preserve-root",
        /// remove folders with all that they hold
        recursive: bool = "-r -R --recursive",
        /// remove empty folders
        empty_folders: bool = "-d --dir",
        /// name each file that is removed
        verbose: bool = "-v --verbose",
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Ask {
    Never,
    Once,
    Always,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    let ask = match flags.interactive.as_deref() {
        Some(b"") => Ask::Always,
        Some(when) => {
            choose(when, "--interactive", &[("never", Ask::Never), ("once", Ask::Once), ("always", Ask::Always)])?
        }
        None => Rank::latest([(flags.force, Ask::Never), (flags.ask_once, Ask::Once), (flags.ask_each, Ask::Always)])
            .unwrap_or(Ask::Never),
    };
    let force = flags.force > flags.ask_each.max(flags.ask_once);
    expect_operands(&operands, usize::from(!force), usize::MAX)?;
    if ask == Ask::Once && (flags.recursive || operands.len() > 3) {
        let plural = if operands.len() == 1 { "" } else { "s" };
        let manner = if flags.recursive { " recursively" } else { "" };
        if !confirm(context, format_args!("remove {} argument{plural}{manner}", operands.len()))? {
            return Ok(0);
        }
    }
    let remover = Remover { context, flags, force, ask: ask == Ask::Always };
    operands.iter().try_for_each(|operand| remover.remove_tree(operand))?;
    Ok(0)
}

struct Remover<'a> {
    context: &'a Context<'a>,
    flags: Flags,
    force: bool,
    ask: bool,
}

impl Remover<'_> {
    fn remove_tree(&self, root: &[u8]) -> Outcome<()> {
        let mut walk = Walk::new(self.context, root, Follow::Never);
        // So many of the folders that the walk is in hold something that stays.
        let mut kept_folders = 0;
        while let Some(step) = walk.step()? {
            match step {
                Step::Visit(entry) if entry.is_dir() && self.flags.recursive => {
                    if !self.may_enter(&entry, root)? {
                        walk.skip();
                        kept_folders = entry.depth;
                    }
                }
                Step::Visit(entry) if entry.is_dir() && !self.flags.empty_folders => {
                    return self.fail(root, ErrorKind::IsADirectory.into());
                }
                Step::Leave(entry) if entry.depth < kept_folders => kept_folders = entry.depth,
                Step::Visit(entry) | Step::Leave(entry) => {
                    walk.skip();
                    if !self.remove(&entry)? {
                        kept_folders = entry.depth;
                    }
                }
                Step::Missing(_, error)
                    if self.force && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Step::Missing(path, error) => self.fail(&path, error)?,
                // Removing the folder is tried all the same, and says what is wrong.
                Step::Unreadable(..) | Step::Loop { .. } => {}
            }
        }
        Ok(())
    }

    fn may_enter(&self, folder: &Entry, root: &[u8]) -> Outcome<bool> {
        let (fs, name) = (self.context.fs(), quoted(&folder.path));
        let device = |path| fs.metadata(path).map(|found| found.device).ok();
        let refusal = if matches!(path::basename(&folder.path), b"." | b"..") {
            format!("refusing to remove '.' or '..' directory: skipping {name}")
        } else if folder.depth == 0 && !self.flags.no_preserve_root && fs.canonicalize(root).is_ok_and(|it| it == b"/")
        {
            format!(
                "it is dangerous to operate recursively on {name}\nrm: use --no-preserve-root to override this failsafe"
            )
        } else if self.flags.one_file_system && device(&folder.path[..]) != device(root) {
            format!("skipping {name}, since it's on a different device")
        } else if self.ask && fs.read_dir(&folder.path).is_ok_and(|entries| !entries.is_empty()) {
            return Ok(confirm(self.context, format_args!("descend into directory {name}"))?);
        } else {
            return Ok(true);
        };
        self.context.complain(refusal);
        Ok(false)
    }

    /// Says whether the file is gone.
    fn remove(&self, entry: &Entry) -> Outcome<bool> {
        let (fs, path) = (self.context.fs(), &entry.path);
        if self.ask
            && !confirm(self.context, format_args!("remove {} {}", type_name(entry.metadata(fs)?), quoted(path)))?
        {
            return Ok(false);
        }
        if let Err(error) = if entry.is_dir() { fs.remove_dir(path) } else { fs.remove_file(path) } {
            return self.fail(path, error).map(|()| false);
        }
        if self.flags.verbose {
            writeln!(
                self.context.stdout(),
                "removed {}{}",
                if entry.is_dir() { "directory " } else { "" },
                quoted(path)
            )?;
        }
        Ok(true)
    }

    fn fail(&self, path: &[u8], error: heimdall_vfs::Error) -> Outcome<()> {
        self.context.report(format_args!("cannot remove {}", quoted(path)), error)
    }
}
