//! git, on the virtual filesystem.
//!
//! A `Repository` is a store of objects and references (`store`) with a working tree (`worktree`). `diff`, `merge` and
//! `history` compute on those, and each subcommand is a file of `commands`. No program is ever started: not a hook, a
//! filter, an editor or a pager.
//!
//! ```
//! assert_eq!(heimdall_git::UTILITIES[0].name, "git");
//! ```

#![allow(missing_docs, reason = "it is public only for Heimdall's other crates")]

/// Prints a line on standard output, or returns the error.
macro_rules! say {
    ($repo:expr, $($format:tt)*) => {
        std::io::Write::write_fmt(&mut $repo.context.stdout(), format_args!("{}\n", format_args!($($format)*)))?
    };
}

/// Prints a line on standard error.
macro_rules! note {
    ($repo:expr, $($format:tt)*) => {
        $repo.context.write_stderr((format!($($format)*) + "\n").as_bytes())
    };
}

mod args;
mod commands;
mod config;
mod dates;
mod diff;
mod history;
mod identity;
mod merge;
mod repository;
mod store;
pub mod user_settings;
mod worktree;

use bstr::ByteSlice;
use heimdall_command::{Context, Failure, Outcome, Utility};

use self::args::Args;
use self::repository::{Invocation, Repository};

pub const UTILITIES: &[Utility] = &[Utility::new("git", git).failing_with(FATAL)];

const FATAL: u8 = 128;
const MISUSE: u8 = 129;
/// The release of git whose behaviour this follows.
const VERSION: &str = "2.47.3";

fn git(context: &Context) -> Outcome {
    let (prefix, message, status) = match start(context) {
        Err(Failure::Message(message)) => ("fatal", message, FATAL),
        Err(Failure::Usage(message)) => ("error", message, MISUSE),
        outcome => return outcome,
    };
    context.write_stderr(format!("{prefix}: {message}\n").as_bytes());
    Ok(status)
}

/// Reads the options before the subcommand, and runs that.
fn start(context: &Context) -> Outcome {
    let mut invocation = Invocation::new(context, context.fs().clone());
    let mut args = context.args();
    while let Some(arg) = args.split_off_first() {
        let (name, attached) = match arg.split_once_str("=") {
            Some((name, value)) if name.starts_with(b"--") => (name, Some(value.to_vec())),
            _ => (&arg[..], None),
        };
        let value = || {
            let value = attached.or_else(|| args.split_off_first().cloned());
            value.ok_or_else(|| Failure::usage(format!("no value given for '{}' option", name.as_bstr())))
        };
        match name {
            b"-C" => {
                let folder = value()?;
                let refusal = |error| Failure::about(format_args!("cannot change to '{}'", folder.as_bstr()), error);
                if !folder.is_empty() {
                    invocation.fs = invocation.fs.enter(&folder).map_err(refusal)?;
                }
            }
            b"-c" => invocation.settings.push(value()?.to_str_lossy().into_owned()),
            b"--git-dir" => invocation.git_dir = Some(value()?),
            b"--work-tree" => invocation.work_tree = Some(value()?),
            b"--no-optional-locks" => invocation.takes_optional_locks = false,
            b"--literal-pathspecs" => invocation.has_literal_pathspecs = true,
            // Output never goes to a pager, and no object is ever replaced.
            b"-P" | b"--no-pager" | b"-p" | b"--paginate" | b"--no-replace-objects" => {}
            b"-v" | b"--version" => return commands::run(&invocation, b"version", args),
            b"-h" | b"--help" => return commands::run(&invocation, b"help", args),
            [b'-', ..] => return Err(Failure::usage(format!("unknown option: {}", arg.as_bstr()))),
            _ => return commands::run(&invocation, arg, args),
        }
    }
    commands::run(&invocation, b"help", &[]).map(|_| 1)
}

/// Gives any bytes to each parser of a format, for the fuzzer.
#[doc(hidden)]
pub fn parse_everything(bytes: &[u8]) {
    let (first, second) = bytes.split_at(bytes.len() / 2);
    _ = (config::parse(bytes), store::index::parse(bytes), store::pack::apply_delta(first, second));
    _ = (store::tree_entries(bytes), store::Text(bytes).commit(), store::Signature::parse(bytes));
    _ = diff::parse::parse(bytes, Default::default());
}
