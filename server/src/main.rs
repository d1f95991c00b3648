//! The `heimdall` program: an MCP server, and a bash and a Python for the command line.

mod cli;
mod config;
mod confine;
mod console;
mod heap;
#[cfg(feature = "http")]
mod http;
mod install;
mod mcp;
mod recovery;
mod sandbox;
mod scan;
mod settings;
mod units;

use std::error::Error;
use std::io;
use std::process::ExitCode;

use heimdall_engine::Allocator;

use crate::cli::{Cli, Command};
use crate::config::Config;
use crate::console::Language;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

type Failure = Box<dyn Error + Send + Sync>;

fn main() -> ExitCode {
    heap::tune();
    Allocator::exempt_this_thread();
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    config::use_built_in_resolvers();
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(tracing::Level::WARN);
    log.without_time().with_target(false).init();
    ExitCode::from(run(Cli::read()).unwrap_or_else(|failure| {
        eprintln!("heimdall: {failure}");
        2
    }))
}

fn run(cli: Cli) -> Result<u8, Failure> {
    let config = || Config::resolve(&cli);
    match &cli.command {
        #[cfg(feature = "http")]
        Command::Serve(serve) if let (Some(address), None) = (serve.http.http, &serve.client_folder) => {
            http::serve(address, &serve.http, &config()?)
        }
        Command::Serve(_) => mcp::serve(config()?),
        Command::Bash(program) => console::run(Language::Bash, program.arguments.clone(), &config()?),
        Command::Python(program) => console::run(Language::Python, program.arguments.clone(), &config()?),
        Command::Scan(flags) => scan::scan(flags, &cli.network),
        Command::Validate(arguments) => scan::validate(arguments, &cli.network),
        Command::Install(install) => install.run(),
        Command::Uninstall(uninstall) => uninstall.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut <Cli as clap::CommandFactory>::command(), "heimdall", &mut script);
            Ok(io::Write::write_all(&mut io::stdout(), &script).map(|()| 0)?)
        }
    }
}
