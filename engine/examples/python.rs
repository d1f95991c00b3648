//! Runs a Python script, with the current folder as its workspace. Built with the feature `python` alone, it is the
//! quickest way to try a change to RustPython.

#![allow(clippy::disallowed_methods, reason = "this is a program of the host")]

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::{env, fs};

use heimdall_engine::Session;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let script = env::args().nth(1).ok_or("usage: python SCRIPT")?;
    let output = Session::builder().workspace(".").build()?.python(&fs::read_to_string(script)?);
    io::stdout().write_all(output.stdout.as_bytes())?;
    io::stderr().write_all(output.stderr.as_bytes())?;
    output.outcome.error.inspect(|error| eprintln!("{error}"));
    Ok(output.outcome.status.into())
}
