//! The command line, as plain values.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::config::Network;
use crate::install;
use crate::sandbox::SandboxFlags;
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

    /// Let guest code change this protected path of the workspace, such as .git or .venv
    #[arg(long, global = true, value_name = "PATH")]
    pub unprotect: Vec<PathBuf>,

    /// Refuse to run code where the kernel lacks Landlock or seccomp
    #[arg(long, global = true)]
    pub require_kernel_sandbox: bool,

    #[command(flatten)]
    pub limits: Flags,

    #[command(flatten)]
    pub network: Network,

    /// For the order of the flags, which the fields do not keep.
    #[arg(skip)]
    pub matches: ArgMatches,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve MCP on standard input and output, or with --http on the network
    ///
    /// By default each starting folder gets a workspace of its own, under the user's data folder. With --sandbox or
    /// --interpreter the workspace is the current folder, and the word `serve` may be left out.
    #[command(args_override_self = true)]
    Serve(Box<Serve>),

    /// Run bash on the current folder; interactive on a terminal
    #[command(override_usage = "heimdall bash [OPTIONS] [-c SCRIPT | FILE] [ARG]...")]
    Bash(Program),

    /// Run Python on the current folder; interactive on a terminal
    #[command(alias = "python3", override_usage = "heimdall python [OPTIONS] [-c CODE | -m MODULE | FILE] [ARG]...")]
    Python(Program),

    /// Add Heimdall to the configs of MCP clients
    Install(install::Install),

    /// Remove Heimdall from the configs of MCP clients
    Uninstall(install::Uninstall),

    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },

    /// Vet an MCP server, a package, a skill or a client's config without running it; the word `scan` may be left out
    Scan(Box<crate::scan::Scan>),

    /// Run a server, call its tools, and compare what it does with what a scan says; for a throwaway machine
    Validate(heimdall_scanner::cli::ValidateArguments),
}

#[derive(Args)]
pub struct Serve {
    /// Which tools to list [default: all, or repl with --interpreter]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    pub toolset: Vec<Toolset>,

    /// Serve only the REPL, in the current folder. The language is python [env: MCP_REPL_INTERPRETER]
    #[arg(long, value_name = "LANGUAGE")]
    pub interpreter: Option<String>,

    /// What the REPL does with more output than a reply should hold
    #[arg(long, value_name = "HOW", default_value = "pager")]
    pub oversized_output: Oversized,

    /// Write logs and a trace of the protocol to a new folder in this one [env: MCP_REPL_DEBUG_DIR]
    #[arg(long, value_name = "DIR")]
    pub debug_dir: Option<PathBuf>,

    #[arg(long, hide = true)]
    pub worker_spec: Option<OsString>,

    /// This process serves one client of the network server, and keeps its files in this folder.
    #[arg(long, hide = true)]
    pub client_folder: Option<PathBuf>,

    #[command(flatten)]
    pub sandbox: SandboxFlags,

    #[cfg(feature = "http")]
    #[command(flatten)]
    pub http: crate::http::HttpFlags,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, ValueEnum)]
pub enum Toolset {
    Sandbox,
    Repl,
    Scanner,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, ValueEnum)]
pub enum Oversized {
    Pager,
    Files,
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
        if implies_serve(&arguments) {
            arguments.insert(1, "serve".into());
        }
        let program = Self::command();
        crate::scan::imply_scan(&mut arguments, &program).unwrap_or_else(|slip| refuse(&slip));
        let matches =
            crate::scan::hide_guest_options(program).try_get_matches_from(arguments).unwrap_or_else(|error| {
                error.to_string().strip_prefix("error: ").map_or_else(|| error.exit(), |cause| refuse(cause.trim_end()))
            });
        Self { matches: matches.clone(), ..Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) }
    }
}

fn refuse(cause: &str) -> ! {
    eprintln!("heimdall: {cause}");
    std::process::exit(2)
}

/// Existing configurations name no subcommand: they call `heimdall-mcp`, or start with the server's flags.
pub fn implies_serve(arguments: &[OsString]) -> bool {
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    if arguments.first().and_then(|name| Path::new(name).file_stem()) == Some("heimdall-mcp".as_ref()) {
        return !has("--version") && !has("-V") && !has("serve");
    }
    let Some(first) = arguments.get(1).map(|first| first.to_string_lossy()) else {
        return std::env::var_os("MCP_REPL_INTERPRETER").is_some();
    };
    let flag = first.strip_prefix("--").and_then(|flag| flag.split('=').next());
    let serve = Serve::augment_args(clap::Command::new("serve"));
    let mut names =
        serve.get_arguments().flat_map(|it| it.get_all_aliases().into_iter().flatten().chain(it.get_long()));
    names.any(|name| Some(name) == flag) && !has("serve")
}
