//! The shell's `scan`. It sees the session's files and no others, and fetches nothing.

use std::io::{self, Write};

use clap::Parser;
use heimdall_scanner::Scanner;
use heimdall_scanner::cli::{Arguments, EXIT_ERROR};

use crate::Context;

/// Vet an MCP server, a package, a skill or a client's config in the workspace, without running it
#[derive(Parser)]
#[command(name = "scan", version, no_binary_name = true, bin_name = "scan")]
#[command(mut_arg("target", |it| it.help("A folder, a source file, an archive, a tools dump or a client's config")))]
#[command(mut_arg("installed", |it| it.help("Scan the configs and the skills that clients keep in this folder")))]
struct Command {
    #[command(flatten)]
    arguments: Arguments,
}

pub(crate) fn run(context: &Context) -> io::Result<u8> {
    let words = context.args().iter().map(|word| String::from_utf8_lossy(word).into_owned());
    let outcome = match Command::try_parse_from(words) {
        Err(help) if !help.use_stderr() => return write!(context.stdout(), "{help}").map(|()| 0),
        Err(error) => Err(error.to_string().trim_start_matches("error: ").trim_end().to_owned()),
        Ok(Command { arguments }) => {
            let scanner = Scanner::new(context.fs().clone()).cancel_on(context.cancel().clone());
            arguments.run(scanner, false, &mut context.stdout()).map_err(|it| it.to_string())
        }
    };
    context.cancel().check()?;
    Ok(outcome.unwrap_or_else(|cause| {
        context.warn(cause);
        EXIT_ERROR
    }))
}
