//! `mkdir`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::quote::{curly, quoted};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_shell_common::mode::ModeChange;
use heimdall_vfs::ErrorKind;

flags! {
    /// Makes folders.
    struct Flags: "[OPTION]... DIRECTORY..." {
        /// give the folder this mode, as chmod would
        mode: Option<Vec<u8>> = "-m --mode=MODE",
        /// make missing parents too, and accept a folder that exists
        parents: bool = "-p --parents",
        /// name each folder that is made
        verbose: bool = "-v --verbose",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, folders) = Flags::parse(context)?;
    expect_operands(&folders, 1, usize::MAX)?;
    let parse_mode = |text: &Vec<u8>| match ModeChange::parse(text) {
        Some(change) => Ok(change.apply(0o777, true, context.fs().umask())),
        None => Err(Failure::new(format!("invalid mode {}", curly(text)))),
    };
    let mode = flags.mode.as_ref().map(parse_mode).transpose()?;
    let maker = FolderMaker { context, parents: flags.parents, announcement: flags.verbose.then_some("created") };
    for folder in &folders {
        maker.make(folder, mode)?;
    }
    Ok(0)
}

pub(super) struct FolderMaker<'a> {
    pub context: &'a Context<'a>,
    pub parents: bool,
    /// The verb with which each new folder is announced.
    pub announcement: Option<&'static str>,
}

impl FolderMaker<'_> {
    /// Says whether the folder is there now. If not, that has been reported.
    pub fn make(&self, folder: &[u8], mode: Option<u32>) -> Outcome<bool> {
        if self.parents {
            let last_name = folder.iter().rposition(|&byte| byte != b'/').unwrap_or(0);
            for end in (1..last_name).filter(|&at| folder[at] == b'/' && folder[at - 1] != b'/') {
                let mode = 0o777 & !self.context.fs().umask() | 0o300;
                if !self.make_one(&folder[..end], Some(mode), true)? {
                    return Ok(false);
                }
            }
        }
        self.make_one(folder, mode, false)
    }

    fn make_one(&self, folder: &[u8], mode: Option<u32>, is_parent: bool) -> Outcome<bool> {
        let fs = self.context.fs();
        let made = match mode {
            Some(mode) => fs.with_umask(0).create_dir(folder, mode),
            None => fs.create_dir(folder, 0o777),
        };
        let Err(error) = made else {
            if let Some(verb) = self.announcement {
                writeln!(self.context.stdout(), "{}: {verb} directory {}", self.context.name(), quoted(folder))?;
            }
            return Ok(true);
        };
        let error = match fs.metadata(folder) {
            Ok(found) if self.parents && found.is_dir() => return Ok(true),
            Ok(_) if is_parent => ErrorKind::NotADirectory.into(),
            _ => error,
        };
        self.context.report(format!("cannot create directory {}", curly(folder)), error)?;
        Ok(false)
    }
}
