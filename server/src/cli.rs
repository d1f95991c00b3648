//! The command line, as plain values.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};

use crate::settings::Flags;

/// A Python and a bash for AI agents, on one confined workspace.
#[derive(Parser)]
#[command(name = "heimdall", bin_name = "heimdall", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// The folder that guest code sees as /workspace; it is made if missing [env: HEIMDALL_WORKSPACE]
    #[arg(long, global = true, value_name = "DIR")]
    pub workspace: Option<PathBuf>,

    /// Keep the workspace in memory, and touch no file of the host
    #[arg(long, global = true, conflicts_with = "workspace")]
    pub in_memory: bool,

    /// Refuse to run code where the kernel lacks Landlock or seccomp
    #[arg(long, global = true)]
    pub require_kernel_sandbox: bool,

    #[command(flatten)]
    pub limits: Flags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve MCP on standard input and output
    ///
    /// By default each starting folder gets a workspace of its own, under the user's data folder.
    Serve,

    /// Run bash on the current folder; interactive on a terminal
    #[command(override_usage = "heimdall bash [OPTIONS] [-c SCRIPT | FILE] [ARG]...")]
    Bash(Program),

    /// Run Python on the current folder; interactive on a terminal
    #[command(alias = "python3", override_usage = "heimdall python [OPTIONS] [-c CODE | -m MODULE | FILE] [ARG]...")]
    Python(Program),
}

#[derive(Args)]
pub struct Program {
    /// The arguments, as the real program takes them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "ARG")]
    pub arguments: Vec<OsString>,
}

impl Cli {
    pub fn read() -> Self {
        let mut arguments: Vec<_> = std::env::args_os().collect();
        let is_server = arguments.first().and_then(|name| Path::new(name).file_stem()) == Some("heimdall-mcp".as_ref());
        if is_server && !arguments.iter().any(|argument| argument == "--version" || argument == "-V") {
            arguments.insert(1, "serve".into());
        }
        Self::parse_from(arguments)
    }
}
