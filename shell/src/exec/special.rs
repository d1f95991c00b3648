//! The variables that a new shell starts with, and those whose values the shell computes.

use std::cell::Cell;
use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_command::{Descriptors, Environment};
use heimdall_shell_syntax::{as_name, print};
use heimdall_vfs::Vfs;
use jiff::Timestamp;

use super::{Call, Current, DEFAULT_PATH, HOST, Interp, Opt, Place, Process, Run};
use crate::arith::plain_integer;
use crate::vars::{Attributes, Key, Value, decimal};

const VERSION: [&str; 6] = ["5", "2", "15", "1", "release", "x86_64-pc-linux-gnu"];
const USER_ID: &str = "1000";

/// Each variable with the letters of its attributes and its first value. Those without one are computed.
const VARIABLES: &[(&str, &str, Option<&str>)] = &[
    ("BASH", "", Some("/bin/bash")),
    ("BASHOPTS", "r", None),
    ("BASHPID", "i", None),
    ("BASH_ALIASES", "A", None),
    ("BASH_ARGC", "a", None),
    ("BASH_ARGV", "a", None),
    ("BASH_ARGV0", "", None),
    ("BASH_CMDS", "A", None),
    ("BASH_COMMAND", "", None),
    ("BASH_LINENO", "a", None),
    ("BASH_SOURCE", "a", None),
    ("BASH_SUBSHELL", "", None),
    ("BASH_VERSINFO", "ar", None),
    ("BASH_VERSION", "", Some("5.2.15(1)-release")),
    ("DIRSTACK", "a", None),
    ("EPOCHREALTIME", "", None),
    ("EPOCHSECONDS", "", None),
    ("EUID", "ir", Some(USER_ID)),
    ("FUNCNAME", "a", None),
    ("GROUPS", "a", None),
    ("IFS", "", Some(" \t\n")),
    ("LINENO", "", None),
    ("OPTERR", "", Some("1")),
    ("OPTIND", "i", Some("1")),
    ("PIPESTATUS", "a", None),
    ("PPID", "ir", Some("1")),
    ("RANDOM", "i", None),
    ("SECONDS", "i", None),
    ("SHELLOPTS", "r", None),
    ("SRANDOM", "i", None),
    ("UID", "ir", Some(USER_ID)),
    ("_", "", None),
];

/// Set unless the environment has them.
const FALLBACKS: [(&str, &str); 8] = [
    ("HOSTNAME", HOST),
    ("HOSTTYPE", "x86_64"),
    ("MACHTYPE", VERSION[5]),
    ("OSTYPE", "linux-gnu"),
    ("PATH", DEFAULT_PATH),
    ("PS4", "+ "),
    ("SHELL", "/bin/bash"),
    ("TERM", "dumb"),
];

/// Bash's generator, so that a script that seeds `RANDOM` gets the same numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Random {
    /// `None` until it is first used or seeded.
    seed: Option<u32>,
    last: u32,
}

impl Random {
    fn next(self) -> Self {
        let mut seed = self.seed.unwrap_or_else(|| fastrand::u32(..));
        loop {
            let previous = if seed == 0 { 123_459_876 } else { u64::from(seed) };
            seed = (previous * 16_807 % 0x7fff_ffff) as u32;
            let value = ((seed >> 16) ^ (seed & 0xffff)) & 0x7fff;
            if value != self.last {
                return Self { seed: Some(seed), last: value };
            }
        }
    }
}

impl Interp {
    /// A shell as a new bash would be.
    pub fn new(
        run: Arc<Run>,
        process: Arc<Process>,
        fs: Vfs,
        descriptors: Descriptors,
        environment: &Environment,
    ) -> Self {
        let mut shell = Self {
            run,
            cancel: process.cancel.clone(),
            shell_pid: process.pid,
            process,
            pwd: fs.cwd(),
            fs,
            descriptors,
            vars: Default::default(),
            tables: Default::default(),
            hashed: Default::default(),
            parent: None,
            options: Default::default(),
            traps: Default::default(),
            jobs: Default::default(),
            script_name: b"bash"[..].into(),
            arguments: Default::default(),
            status: 0,
            pipe_status: Vec::new(),
            last_argument: b"bash".into(),
            line: 0,
            position: Default::default(),
            random: Cell::default(),
            started: Timestamp::now().as_millisecond(),
            getopts_offset: 0,
            arithmetic_depth: 0,
            scratch: Default::default(),
        };
        for (name, value) in FALLBACKS {
            shell.define(name, Value::scalar(value));
        }
        shell.import(environment);
        for &(name, letters, value) in VARIABLES {
            let var = shell.vars.entry(name);
            letters.bytes().for_each(|letter| var.add(Attributes::from_letter(letter)));
            var.value = value.map_or(Value::Unset, Value::scalar);
            var.special = value.is_none() || name == "OPTIND";
        }
        shell
    }

    fn import(&mut self, environment: &Environment) {
        for (name, value) in environment {
            if name == b"_" {
                self.last_argument.clone_from(value);
            } else if let Some(name) = as_name(name) {
                self.export(name, Value::scalar(&value[..]));
            } else if let Some(name) = name.strip_prefix(b"BASH_FUNC_").and_then(|name| name.strip_suffix(b"%%")) {
                self.import_function(name, value);
            } else {
                self.tables_mut().foreign_variables.push((name.clone(), value.clone()));
            }
        }
        if self.vars.get("POSIXLY_CORRECT").is_some() {
            self.options.set(Opt::Posix, true);
        }
        for (variable, table) in [("SHELLOPTS", Opt::SET), ("BASHOPTS", Opt::SHOPT)] {
            let names = self.variable(variable).unwrap_or_default().to_vec();
            names.split_str(":").filter_map(|name| Opt::named(table, name)).for_each(|it| self.options.set(it, true));
        }
        let is_here =
            |path: &&[u8]| path.starts_with(b"/") && self.fs.enter(path).is_ok_and(|fs| fs.cwd() == self.fs.cwd());
        if let Some(pwd) = self.variable("PWD").filter(is_here) {
            self.pwd = pwd.into();
        }
        let level = self.variable("SHLVL").and_then(plain_integer).unwrap_or(0) + 1;
        self.export("SHLVL", Value::scalar(decimal(level)));
        self.export("PWD", Value::scalar(&*self.pwd));
        self.vars.entry("OLDPWD").add(Attributes::EXPORT);
    }

    fn export(&mut self, name: &str, value: Value) {
        let var = self.vars.entry(name);
        (var.value, var.attributes) = (value, Attributes::EXPORT);
    }

    /// The computed value of a special variable. `None` means that the stored one holds.
    pub fn special_value(&self, name: &str) -> Option<Value> {
        let number = |number: i64| Value::scalar(decimal(number));
        let calls = || Call::stack(&self.position.call);
        Some(match name {
            "BASHOPTS" => Value::scalar(self.options.names(Opt::SHOPT)),
            "BASHPID" => number(self.process.pid.into()),
            "BASH_ALIASES" => Value::Assoc(Arc::new((*self.tables.aliases).clone().into_iter().collect())),
            "BASH_ARGV0" => Value::scalar(&*self.script_name),
            "BASH_ARGC" => Value::list(self.argument_stack().iter().map(|arguments| decimal(arguments.len()))),
            "BASH_ARGV" => Value::list(self.argument_stack().iter().flat_map(|it| it.iter().rev().cloned())),
            "BASH_CMDS" => {
                let pairs = self.hashed_programs().iter().map(|entry| (entry.name.clone(), entry.file.clone()));
                Value::Assoc(Arc::new(pairs.collect()))
            }
            "BASH_COMMAND" => match &self.position.command {
                Some(Current::Command(command)) => Value::scalar(print::command(command)),
                Some(Current::Head(text)) => Value::Scalar(text.clone()),
                None => Value::scalar(""),
            },
            "BASH_LINENO" => Value::list(calls().map(|call| decimal(call.line))),
            "BASH_SOURCE" => Value::list(calls().map(|call| &*call.source)),
            "BASH_SUBSHELL" => number(self.position.level.into()),
            "BASH_VERSINFO" => Value::list(VERSION),
            "DIRSTACK" => Value::list(self.directory_stack()),
            "EPOCHREALTIME" => {
                let now = Timestamp::now();
                Value::scalar(format!("{}.{:06}", now.as_second(), now.subsec_microsecond()))
            }
            "EPOCHSECONDS" => number(Timestamp::now().as_second()),
            "FUNCNAME" if self.vars.in_function() => Value::list(calls().map(|call| call.name())),
            "FUNCNAME" => Value::Unset,
            "GROUPS" => Value::list([USER_ID]),
            "LINENO" => number(self.line.into()),
            "PIPESTATUS" => Value::list(self.pipe_status.iter().map(|status| decimal(*status))),
            "RANDOM" => {
                self.random.update(Random::next);
                number(self.random.get().last.into())
            }
            "SECONDS" => number(Timestamp::now().as_millisecond().saturating_sub(self.started) / 1000),
            "SHELLOPTS" => Value::scalar(self.options.names(Opt::SET)),
            "SRANDOM" => number(fastrand::u32(..).into()),
            "_" => Value::scalar(&*self.last_argument),
            _ => return None,
        })
    }

    pub(super) fn special_assigned(&mut self, place: &Place, text: &[u8]) {
        let number = plain_integer(text).unwrap_or(0);
        match (&*place.name, &place.key) {
            ("BASH_ALIASES", Some(Key::Name(name))) => {
                Arc::make_mut(&mut self.tables_mut().aliases).insert(name.clone(), text.to_vec());
            }
            ("BASH_CMDS", Some(Key::Name(name))) => self.hash_program(name, text, 0),
            ("BASH_ARGV0", _) => self.script_name = text.into(),
            ("OPTIND", _) => self.getopts_offset = 0,
            ("RANDOM", _) => self.random.set(Random { seed: Some(number as u32), last: 0 }),
            ("SECONDS", _) => {
                self.started = Timestamp::now().as_millisecond().saturating_sub(number.saturating_mul(1000))
            }
            _ => {}
        }
    }

    /// What a program inherits.
    pub fn environment(&self) -> Environment {
        let variables = self.vars.sorted().into_iter();
        let variables = variables.filter_map(|(name, _)| Some((name.as_bytes().to_vec(), self.exported(name)?)));
        let functions = self.tables.functions.iter().filter(|(_, it)| it.attributes.has(Attributes::EXPORT));
        let functions = functions.map(|(name, definition)| {
            let text = print::function(&definition.function);
            ([b"BASH_FUNC_", &name[..], b"%%"].concat(), text[name.len() + 1..].replacen("\n", "", 1))
        });
        variables.chain(functions).chain(self.tables.foreign_variables.iter().cloned()).collect()
    }

    pub(super) fn exported(&self, name: &str) -> Option<Vec<u8>> {
        let Some(var) = self.vars.get(name).filter(|_| name != "_") else {
            let foreign = self.tables.foreign_variables.iter().find(|(known, _)| known == name.as_bytes());
            return foreign.map(|(_, value)| value.clone());
        };
        if var.special && var.is(Attributes::EXPORT) {
            return self.read(&Place::whole(name)).map(|text| text.to_vec());
        }
        var.exported().map(<[u8]>::to_vec)
    }
}
