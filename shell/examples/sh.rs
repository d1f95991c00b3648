//! A small `bash` on the current folder: `sh -c SCRIPT [NAME [ARG…]]`, `sh FILE [ARG…]`, or a script on stdin.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "an embedder is what connects the shell to the host"
)]

use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::{env, thread};

use heimdall_shell::{CancelToken, Device, Io, STACK_SIZE, Script, Shell, Stream};
use heimdall_vfs::{FileKind, Mount, Vfs};

struct Stdin;

impl Device for Stdin {
    fn read(&self, buffer: &mut [u8], _cancel: &CancelToken) -> io::Result<usize> {
        io::stdin().read(buffer)
    }

    fn kind(&self) -> FileKind {
        let is_device = std::fs::read_link("/proc/self/fd/0").is_ok_and(|target| target.starts_with("/dev"));
        if is_device { FileKind::Device } else { FileKind::Fifo }
    }
}

struct Output<W>(fn() -> W);

impl<W: Write> Device for Output<W> {
    fn write(&self, bytes: &[u8], _cancel: &CancelToken) -> io::Result<()> {
        let mut output = self.0();
        output.write_all(bytes).and_then(|()| output.flush())
    }
}

fn run() -> Result<u8, Box<dyn Error + Send + Sync>> {
    let mut builder = Shell::builder();
    for name in ["LC_ALL", "TZ", "TMP"] {
        if let Ok(value) = env::var(name) {
            builder = builder.variable(name, value);
        }
    }
    let fs = Vfs::builder()
        .mount("/workspace", Mount::host(".")?.also_at_host_path())
        .mount("/tmp", Mount::memory())
        .commands(builder.command_names())
        .build()?;
    let mut shell = builder.build(fs.enter("/workspace")?);
    let args: Vec<_> = env::args_os().skip(1).map(|arg| arg.into_encoded_bytes()).collect();
    let script = match &args[..] {
        [flag, source] if flag == b"-c" => Script::new(&source[..]),
        _ => Script::new(r#"exec bash "$@""#).arguments("bash", args),
    };
    let io = Io::new(Stream::new(Stdin), Stream::new(Output(io::stdout)), Stream::new(Output(io::stderr)));
    Ok(shell.run(script, io)?.status)
}

fn main() -> Result<ExitCode, Box<dyn Error + Send + Sync>> {
    let shell = thread::Builder::new().stack_size(STACK_SIZE).spawn(run)?;
    Ok(shell.join().map_err(|_| "the shell panicked")??.into())
}
