//! `heimdall scan` without the rest of the binary.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;
use heimdall_scanner::Scanner;
use heimdall_scanner::cli::{Arguments, EXIT_ERROR};

/// Vet an MCP server or a package without running it
#[derive(Parser)]
#[command(name = "scan", version)]
struct Command {
    #[command(flatten)]
    arguments: Arguments,
}

fn main() -> ExitCode {
    let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let run = || -> Result<u8, Box<dyn std::error::Error>> {
        let command = match Command::try_parse() {
            Ok(command) => command,
            Err(error) if error.use_stderr() => {
                return Err(error.to_string().trim_start_matches("error: ").trim_end().into());
            }
            Err(help) => help.exit(),
        };
        let outcome = command.arguments.run(Scanner::on_host(), colour)?;
        match io::stdout().write_all(outcome.output.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(outcome.exit_code),
        }
    };
    ExitCode::from(run().unwrap_or_else(|error| {
        eprintln!("heimdall: {error}");
        EXIT_ERROR
    }))
}
