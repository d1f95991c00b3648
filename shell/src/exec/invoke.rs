//! The command line of `bash` and `sh`.

use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_command::kind_of;
use heimdall_vfs::{ErrorKind, path};

use super::{Arguments, Call, Exec, Flow, Interp, Opt};
use crate::vars::Value;

const HELP: &str = "\
Usage: bash [OPTION]... [-c SCRIPT [NAME] | FILE | -s] [ARGUMENT]...
Runs a script from -c, from a file, or from standard input.

  -c          take the script from the first operand, and $0 from the second
  -s          read the script from standard input, with all operands as its arguments
  -l          first run ~/.bash_profile, ~/.bash_login or ~/.profile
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
        let home = self.variable("HOME").unwrap_or_default().to_vec();
        let (mut reads_profile, mut rc_file) = (true, Some(path::join(&home, b".bashrc")));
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
                b"--login" => self.options.set(Opt::LoginShell, true),
                b"--noprofile" => reads_profile = false,
                b"--norc" => rc_file = None,
                b"--rcfile" | b"--init-file" => rc_file = args.split_off_first().cloned(),
                // Lines are never edited.
                b"--noediting" => {}
                [b'-', b'-', ..] => return Err(self.bad_invocation(arg, "invalid option", 2)),
                _ => self.invocation_letters(arg, &mut args)?,
            }
        }
        if self.options.has(Opt::Interactive) {
            self.options.set(Opt::ExpandAliases, true);
        }
        if self.options.has(Opt::LoginShell) && reads_profile {
            self.source_first([b"/etc/profile".to_vec()])?;
            self.source_first([".bash_profile", ".bash_login", ".profile"].map(|it| path::join(&home, it.as_bytes())))?;
        }
        if !self.options.has(Opt::Interactive) {
            self.source_first(self.variable("BASH_ENV").map(<[u8]>::to_vec))?;
        } else if !self.options.has(Opt::LoginShell) {
            self.source_first(rc_file)?;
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

    /// Runs the first of these start-up files that exists.
    fn source_first(&mut self, files: impl IntoIterator<Item = Vec<u8>>) -> Exec {
        match files.into_iter().find(|file| self.fs.metadata(file).is_ok()) {
            Some(file) => self.run_builtin_named(b"source", &[file]),
            None => Ok(0),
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
            if let Some(problem) = option.refusal().filter(|_| arg[0] == b'-') {
                return Err(self.bad_invocation(arg, problem, 2));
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
        self.position.call = Some(Arc::new(Call {
            function: None,
            source: file.into(),
            line: 0,
            caller: None,
            depth: 0,
            outer_arguments: None,
        }));
        self.run_script(&text, "")
    }
}
