//! `heimdall scan` without the rest of the binary.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::Parser;
use heimdall_scanner::cli::{Arguments, EXIT_ERROR};
use heimdall_scanner::{Fetcher, Scanner};

/// Vet an MCP server or a package without running it
#[derive(Parser)]
#[command(name = "scan", version)]
struct Command {
    #[command(flatten)]
    arguments: Arguments,
    /// Also scan the dependencies
    #[arg(long)]
    deps: bool,
}

fn main() -> ExitCode {
    let Command { arguments, deps } = Command::parse();
    let scanner = Scanner::on_host().fetcher(Fetcher::new()).dependencies(deps);
    ExitCode::from(arguments.run(scanner, io::stdout().is_terminal(), &mut io::stdout()).unwrap_or_else(|error| {
        eprintln!("heimdall: {error}");
        EXIT_ERROR
    }))
}
