//! The `pip` command.

mod change;
mod query;
mod uv;

use std::io::{self, Write};
use std::sync::Arc;

use bstr::ByteSlice;
use clap::{Args, Parser, Subcommand};
use heimdall_command::{Command, Context};
use heimdall_scanner::Policy;

pub use self::uv::Uv;
use super::Failure;
use super::built_in::{BuiltIn, PIP_VERSION};
use super::fetcher::Fetcher;
use super::store::{SITE, Store};

/// The command.
#[derive(Clone)]
pub struct Pip(Arc<Installer>);

struct Installer {
    fetcher: Fetcher,
    policy: Policy,
    built_in: BuiltIn,
    why_frozen: Option<String>,
}

/// Install pure-Python packages. Each wheel is scanned first, and no setup.py ever runs.
#[derive(Parser)]
#[command(name = "pip", arg_required_else_help = true, args_override_self = true)]
struct Line {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print the version
    #[arg(short = 'V', long)]
    version: bool,
    /// Print only warnings and errors
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    quiet: u8,
    #[command(flatten)]
    _without_effect: WithoutEffect,
}

#[derive(Subcommand)]
enum Action {
    /// Install packages with their dependencies: all of them, or none
    Install(change::Install),
    /// Remove packages
    Uninstall(change::Uninstall),
    /// List the installed packages
    List(query::List),
    /// List the installed packages as requirements
    Freeze,
    /// Describe installed packages
    Show(query::Show),
}

/// What pip does anyway here, or has no reason to do.
#[derive(Args)]
struct WithoutEffect {
    #[arg(short = 'v', long = "verbose", global = true, hide = true, action = clap::ArgAction::Count, aliases = [
        "break-system-packages", "disable-pip-version-check", "no-cache-dir", "no-build-isolation", "no-color", "no-compile", "no-input",
        "no-warn-script-location", "prefer-binary", "use-pep517", "user",
    ])]
    _switches: u8,
    #[arg(long = "progress-bar", global = true, hide = true, aliases = ["only-binary", "retries", "root-user-action", "timeout"])]
    _settings: Vec<String>,
}

impl Pip {
    pub(super) fn new(fetcher: Fetcher, policy: Policy, built_in: BuiltIn, why_frozen: Option<String>) -> Self {
        Self(Arc::new(Installer { fetcher, policy, built_in, why_frozen }))
    }

    fn print(&self, line: Line, context: &Context) -> Result<u8, Failure> {
        let text = self.perform(line, context)?;
        Ok(context.stdout().write_all(inert(&text).as_bytes()).map(|()| 0)?)
    }

    /// Gives what to print.
    fn perform(&self, line: Line, context: &Context) -> Result<String, Failure> {
        let store = Store::open(context.fs(), self.0.built_in)?;
        let unless_quiet = |text| if line.quiet > 0 { String::new() } else { text };
        match (line.action, self.0.why_frozen.as_deref()) {
            (Some(Action::Install(_) | Action::Uninstall(_)), Some(reason)) => Err(reason.into()),
            (Some(Action::Install(it)), _) => it.run(&self.0, &store, context).map(unless_quiet),
            (Some(Action::Uninstall(it)), _) => it.run(&store, context).map(unless_quiet),
            (Some(Action::List(it)), _) => Ok(it.run(&store)),
            (Some(Action::Freeze), _) => Ok(query::freeze(&store)),
            (Some(Action::Show(it)), _) => it.run(&store),
            (None, _) if line.version => {
                Ok(format!("pip {PIP_VERSION} from {SITE} (python 3.14; Heimdall's own subset)\n"))
            }
            (None, _) => Err("name a command: install, uninstall, list, freeze or show".into()),
        }
    }
}

impl Command for Pip {
    fn run(&self, context: &Context) -> io::Result<u8> {
        let line = Line::try_parse_from(["pip".into()].into_iter().chain(arguments(context)));
        finish(context, line.map_err(Failure::from).and_then(|line| self.print(line, context)))
    }
}

fn arguments(context: &Context) -> impl Iterator<Item = String> {
    context.args().iter().map(|argument| argument.to_str_lossy().into_owned())
}

/// Prints the help, or the fault in the arguments, that a command ended with.
fn finish(context: &Context, outcome: Result<u8, Failure>) -> io::Result<u8> {
    match outcome.map_err(|failure| failure.downcast::<clap::Error>()) {
        Ok(status) => Ok(status),
        Err(Ok(help)) if !help.use_stderr() => context.stdout().write_all(help.to_string().as_bytes()).map(|()| 0),
        Err(Ok(error)) => {
            context.warn(error.to_string().trim_start_matches("error: ").trim_end());
            Ok(2)
        }
        Err(Err(failure)) => Err(failure
            .downcast::<io::Error>()
            .map_or_else(|other| io::Error::other(inert(&other.to_string())), |it| *it)),
    }
}

/// A package's own words must not drive the terminal.
fn inert(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\n', "\u{fffd}")
}
