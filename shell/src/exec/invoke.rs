//! The command line of `bash` and `sh`.

use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_vfs::{ErrorKind, path};

use super::{Arguments, Call, Exec, Flow, Interp, MISSING_OPTIONS, Opt};
use crate::command::kind_of;
use crate::vars::Value;

const HELP: &str = "\
Usage: bash [OPTION]... [-c SCRIPT [NAME] | FILE | -s] [ARGUMENT]...
Runs a script from -c, from a file, or from standard input.

  -c          take the script from the first operand, and $0 from the second
  -s          read the script from standard input, with all operands as its arguments
  -n          check the syntax, and run nothing
  -e, -u, -x  and the other letters of `set`; + in place of - turns one off
  -o NAME     an option of `set -o`
  -O NAME     an option of `shopt`
  --version   show the version
";

const VERSION: &str = concat!(
    "GNU bash, version 5.2.15(1)-release (x86_64-pc-linux-gnu)\nThis is Heimdall ",
    env!("CARGO_PKG_VERSION"),
    ", which follows that version.\n"
);

impl Interp {
    /// Does what `bash` would with these arguments.
    pub(super) fn invoke(&mut self, name: &[u8], mut args: &[Vec<u8>]) -> Exec {
        self.script_name = name.into();
        // Scripts for `sh` expect dash's `echo`, but many use bash's syntax too, which does no harm.
        self.options.set(Opt::XpgEcho, path::basename(name) == b"sh");
        while let Some((arg, rest)) =
            args.split_first().filter(|(arg, _)| matches!(arg[..], [b'-', ..] | [b'+', _, ..]))
        {
            args = rest;
            match &arg[..] {
                b"-" | b"--" => break,
                b"--help" => return self.print(HELP).map(|()| 0),
                b"--version" => return self.print(VERSION).map(|()| 0),
                b"--posix" => self.options.set(Opt::Posix, true),
                b"--verbose" => self.options.set(Opt::Verbose, true),
                // There are no start-up files to read or to skip.
                b"--login" | b"--noprofile" | b"--norc" | b"--noediting" => {}
                b"--rcfile" | b"--init-file" => args = args.get(1..).unwrap_or_default(),
                [b'-', b'-', ..] => return Err(self.bad_invocation(arg, "invalid option", 2)),
                _ => self.invocation_letters(arg, &mut args)?,
            }
        }
        if self.options.has(Opt::Interactive) {
            self.options.set(Opt::ExpandAliases, true);
        }
        if let Some(file) = self.variable("BASH_ENV").filter(|file| self.fs.metadata(file).is_ok()) {
            self.run_builtin_named(b"source", &[file.to_vec()])?;
        }
        match args {
            [] if self.options.has(Opt::FromString) => {
                Err(self.bad_invocation(b"-c", "option requires an argument", 2))
            }
            [script, rest @ ..] if self.options.has(Opt::FromString) => {
                if let Some((name, rest)) = rest.split_first() {
                    (self.script_name, self.arguments) = (name[..].into(), Arguments::new(rest.to_vec()));
                }
                self.define("BASH_EXECUTION_STRING", Value::scalar(&script[..]));
                self.run_script(script, "-c")
            }
            [file, rest @ ..] if !self.options.has(Opt::FromStdin) => self.run_file(file, rest),
            _ => {
                self.options.set(Opt::FromStdin, true);
                self.arguments = Arguments::new(args.to_vec());
                self.run_stdin()
            }
        }
    }

    fn invocation_letters(&mut self, arg: &[u8], args: &mut &[Vec<u8>]) -> Exec<()> {
        for &letter in &arg[1..] {
            let option = match letter {
                b'c' => Opt::FromString,
                b's' => Opt::FromStdin,
                b'i' => Opt::Interactive,
                b'l' => Opt::LoginShell,
                b'o' | b'O' => {
                    let name = args.split_off_first().map_or(&[][..], |name| name);
                    let option = Opt::named(if letter == b'o' { Opt::SET } else { Opt::SHOPT }, name);
                    option.ok_or_else(|| self.bad_invocation(name, "invalid option name", 2))?
                }
                _ => {
                    Opt::lettered(letter).ok_or_else(|| self.bad_invocation(&[arg[0], letter], "invalid option", 2))?
                }
            };
            if arg[0] == b'-' && option.is_missing() {
                return Err(self.bad_invocation(arg, MISSING_OPTIONS, 2));
            }
            self.options.set(option, arg[0] == b'-' || letter == b'c');
        }
        Ok(())
    }

    fn bad_invocation(&self, subject: &[u8], problem: &str, status: u8) -> Flow {
        self.write_stderr(format!("{}: {}: {problem}\n", self.script_name.as_bstr(), subject.as_bstr()));
        Flow::Exit(status)
    }

    fn run_file(&mut self, file: &[u8], args: &[Vec<u8>]) -> Exec {
        let text = self.read_file(file).or_else(|error| self.read_file(&self.locate(file).or(Err(error))?.0));
        let text = text.map_err(|error| {
            self.bad_invocation(
                file,
                &error.to_string(),
                if kind_of(&error) == ErrorKind::NotFound { 127 } else { 126 },
            )
        })?;
        if text.lines().next().is_some_and(|line| line.contains(&0)) {
            return Err(self.bad_invocation(file, "cannot execute binary file", 126));
        }
        (self.script_name, self.arguments) = (file.into(), Arguments::new(args.to_vec()));
        self.position.call =
            Some(Arc::new(Call { function: None, source: file.into(), line: 0, caller: None, depth: 0 }));
        self.run_script(&text, "")
    }
}
