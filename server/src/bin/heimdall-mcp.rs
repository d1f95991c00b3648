//! `heimdall serve`, under the name that existing configurations call. A link to `heimdall` does the same.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let program = std::env::current_exe().unwrap_or_default().with_file_name("heimdall");
    let error = Command::new(&program).arg0("heimdall-mcp").args(std::env::args_os().skip(1)).exec();
    eprintln!("heimdall-mcp: cannot run {}: {error}", program.display());
    ExitCode::from(2)
}
