//! Finding and running programs: utilities, the embedder's commands, `bash` and scripts.

use std::borrow::Cow;
use std::io::{self, Read};
use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_base::Monitor;
use heimdall_command as command;
use heimdall_command::{Child, Command, Environment, Invocation, Launch, Launcher, Programs, kind_of, signal};
use heimdall_vfs::{Error, ErrorKind, OpenOptions, Vfs, path};

use super::{DEFAULT_PATH, Exec, Flow, Interp, Opt, Process, Run, Runtime, Traps, advice, venv};

/// The builtins that a real system also has as programs.
const BUILTIN_PROGRAMS: [&str; 8] = ["echo", "printf", "test", "[", "true", "false", "pwd", "kill"];
const SHELLS: [&str; 2] = ["bash", "sh"];
const SYSTEM_FOLDERS: [&[u8]; 3] = [b"/usr/local/bin", b"/usr/bin", b"/bin"];
/// The utilities that become the program which they start, so that a signal for them reaches it.
const WRAPPERS: [&str; 5] = ["env", "nice", "nohup", "setsid", "stdbuf"];
/// Linux reads this much of a `#!` line.
const SHEBANG_BYTES: u64 = 256;

/// Every name that `/bin` should list, apart from the embedder's.
pub(crate) fn program_names() -> impl Iterator<Item = &'static str> {
    super::utilities::names().chain(BUILTIN_PROGRAMS).chain(SHELLS)
}

pub(crate) enum Program<'a> {
    Command(&'a str, &'a dyn Command),
    Builtin(&'static str),
    Shell,
    /// An executable file.
    Script,
}

impl Runtime {
    fn system_program(&self, name: &[u8]) -> Option<Program<'_>> {
        let named = |names: &[&'static str]| names.iter().copied().find(|known| known.as_bytes() == name);
        if let Some((name, command)) = self.commands.get_key_value(name.to_str().ok()?) {
            return Some(Program::Command(name, &**command));
        }
        let utility = super::utilities::find(name).map(|utility| Program::Command(utility.name, utility));
        utility
            .or_else(|| named(&BUILTIN_PROGRAMS).map(Program::Builtin))
            .or_else(|| named(&SHELLS).map(|_| Program::Shell))
    }

    /// The program that a path leads to.
    pub fn program_at(&self, fs: &Vfs, file: &[u8]) -> io::Result<Program<'_>> {
        let in_system_folder = |file: &[u8]| {
            SYSTEM_FOLDERS.contains(&path::dirname(file)).then(|| self.system_program(path::basename(file)))?
        };
        if let Some(program) = in_system_folder(file).or_else(|| self.system_program(venv::own_program(fs, file)?)) {
            return Ok(program);
        }
        match fs.metadata(file)? {
            found if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
            found if !found.is_file() || found.mode & 0o111 == 0 => Err(ErrorKind::PermissionDenied.into()),
            found if found.len == 0 => Ok(in_system_folder(&fs.canonicalize(file)?).unwrap_or(Program::Script)),
            _ => Ok(Program::Script),
        }
    }

    /// Each file that `name` could stand for, in the order of `search_path`.
    pub fn candidates(name: &[u8], search_path: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        let has_folder = name.contains(&b'/') || name.is_empty();
        // The system folders are one, and scripts expect to find things in the second.
        let is_skipped =
            |folder: &[u8]| folder == SYSTEM_FOLDERS[0] && search_path.contains_str("/usr/local/bin:/usr/bin");
        let folders = search_path.split_str(":").filter(move |folder| !has_folder && !is_skipped(folder));
        let found = folders.map(|folder| path::join(if folder.is_empty() { b"." } else { folder }, name));
        found.chain(has_folder.then(|| name.to_vec()))
    }

    /// As `execvp` looks for a program.
    pub fn locate(&self, fs: &Vfs, name: &[u8], search_path: &[u8]) -> io::Result<(Vec<u8>, Program<'_>)> {
        let mut failure = ErrorKind::NotFound.into();
        for file in Self::candidates(name, search_path) {
            match self.program_at(fs, &file) {
                Ok(program) => return Ok((file, program)),
                Err(error) if name.contains(&b'/') || kind_of(&error) == ErrorKind::PermissionDenied => failure = error,
                Err(_) => {}
            }
        }
        let is_missing = kind_of(&failure) == ErrorKind::NotFound;
        let mut others = is_missing.then(|| venv::alternatives(fs, name, search_path)).into_iter().flatten();
        others.find_map(|file| Some((file.clone(), self.program_at(fs, &file).ok()?))).ok_or(failure)
    }
}

/// The side that starts a program, as that program sees it.
pub(crate) struct Parent<'a> {
    run: &'a Arc<Run>,
    ancestors: u32,
    exports: Exports<'a>,
    /// The process that the program takes over, as after `exec`.
    process: Option<&'a Arc<Process>>,
    /// The process of the running command, if it does not share the shell's.
    own: Option<&'a Arc<Process>>,
    /// The signals that the program starts out ignoring, one bit each.
    ignored: u128,
}

/// Most utilities ask for one variable or none, so a shell's environment is only built on demand.
#[derive(Clone, Copy)]
enum Exports<'a> {
    /// With the file of the program, which that finds in `_`.
    Shell(&'a Interp, &'a [u8]),
    Listed(&'a Environment),
}

impl<'a> Parent<'a> {
    pub fn new(run: &'a Arc<Run>, environment: &'a Environment) -> Self {
        Self { run, ancestors: 0, exports: Exports::Listed(environment), process: None, own: None, ignored: 0 }
    }

    /// Runs `program`. The invocation's name and launcher are filled in here.
    fn execute(&self, program: Program, file: &[u8], argv: &[Vec<u8>], call: Invocation) -> io::Result<u8> {
        let args = argv.get(1..).unwrap_or_default();
        match program {
            Program::Command(name, command) => {
                let ignored = self.ignored | if name == "nohup" { 1 << signal::HUP } else { 0 };
                if let Some(process) = self.process {
                    process.ignore(ignored);
                }
                let process = self.process.filter(|_| WRAPPERS.contains(&name));
                let launcher = &Self { process, own: self.process, ignored, ..*self };
                command::execute(command, Invocation { name, args, launcher, ..call })
            }
            Program::Builtin(name) if name != "test" && args == [b"--help"] => {
                self.in_new_shell(call, |shell| shell.run_builtin_named(b"help", &[name.into()]))
            }
            Program::Builtin(name) => self.in_new_shell(call, |shell| shell.run_builtin_named(name.as_bytes(), args)),
            Program::Shell => self.in_new_shell(call, |shell| shell.invoke(&argv[0], args)),
            Program::Script => self.run_script(file, args, call),
        }
    }

    fn in_new_shell(&self, call: Invocation, body: impl FnOnce(&mut Interp) -> Exec) -> io::Result<u8> {
        let process = self.process.cloned().unwrap_or_else(|| Process::start(&self.run.runtime, None, call.cancel));
        process.signals.update(|signals| signals.caught = 0);
        let mut shell =
            Interp::new(self.run.clone(), process, call.fs.clone(), call.descriptors.clone(), &self.environment());
        shell.position.ancestors = self.ancestors + 1;
        if self.ignored != 0 {
            shell.process.ignore(self.ignored);
            shell.traps = Traps::ignoring(self.ignored);
        }
        let outcome = self.run.check_nesting(self.ancestors).and_then(|()| shell.run_to_end(body));
        outcome.map_err(|_| ErrorKind::Cancelled.into())
    }

    fn run_script(&self, file: &[u8], args: &[Vec<u8>], call: Invocation) -> io::Result<u8> {
        let mut head = Vec::new();
        call.fs.open(file, OpenOptions::READ)?.take(SHEBANG_BYTES).read_to_end(&mut head)?;
        let first_line = head.lines().next().unwrap_or_default();
        if first_line.contains(&0) {
            return Err(Error::new(
                ErrorKind::PermissionDenied,
                "cannot execute binary file: this shell runs no native programs",
            )
            .into());
        }
        let first_line = heimdall_shell_syntax::normalize(first_line);
        let shebang = first_line.strip_prefix(b"#!").map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let words = shebang.unwrap_or(b"/bin/bash").splitn(2, |byte| b" \t".contains(byte)).map(<[u8]>::trim_ascii);
        let argv: Vec<_> = words.chain([file]).map(<[u8]>::to_vec).chain(args.iter().cloned()).collect();
        // The environment may have been made when the project lay elsewhere.
        let beside = || path::join(path::dirname(file), path::basename(&argv[0]));
        let own = |error| {
            venv::own_program(call.fs, &beside()).and_then(|it| self.run.runtime.system_program(it)).ok_or(error)
        };
        let interpreter = self.run.runtime.program_at(call.fs, &argv[0]).or_else(own).map_err(|error| {
            Error::new(kind_of(&error), format!("cannot execute: required file not found: {}", argv[0].as_bstr()))
        })?;
        self.run.check_nesting(self.ancestors).map_err(|_| ErrorKind::Cancelled)?;
        Self { ancestors: self.ancestors + 1, ..*self }.execute(interpreter, &argv[0], &argv, call)
    }
}

impl Launcher for Parent<'_> {
    fn variable(&self, name: &[u8]) -> Option<Vec<u8>> {
        match self.exports {
            Exports::Shell(_, file) if name == b"_" => Some(file.to_vec()),
            Exports::Shell(shell, _) => shell.exported(name.to_str().ok()?),
            Exports::Listed(all) => all.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.clone()),
        }
    }

    fn environment(&self) -> Environment {
        match self.exports {
            Exports::Shell(shell, file) => {
                let mut all = shell.environment();
                all.push((b"_".to_vec(), file.to_vec()));
                all
            }
            Exports::Listed(all) => all.clone(),
        }
    }

    fn ignores(&self, signal: u8) -> bool {
        self.ignored & 1 << signal != 0
    }

    fn ignore(&self, signal: u8) {
        if let Some(process) = self.own {
            process.ignore(1 << signal);
        }
    }

    fn pid(&self) -> u32 {
        self.own.map_or_else(|| self.run.runtime.new_pid(), |own| own.pid)
    }

    fn programs(&self) -> Programs {
        Programs::new(self.run.runtime.clone())
    }

    fn run(&self, launch: Launch) -> io::Result<u8> {
        let Launch { argv, fs, descriptors, environment, cancel } = &launch;
        self.run.check_nesting(self.ancestors).map_err(|_| ErrorKind::Cancelled)?;
        let exports = environment.as_ref().map_or(self.exports, Exports::Listed);
        let parent = Parent { ancestors: self.ancestors + 1, exports, ..*self };
        let search_path = parent.variable(b"PATH").map_or(Cow::Borrowed(DEFAULT_PATH.as_bytes()), Cow::Owned);
        let name = argv.first().ok_or(ErrorKind::NotFound)?;
        let (file, program) =
            self.run.runtime.locate(fs, name, &search_path).map_err(|error| match kind_of(&error) {
                ErrorKind::IsADirectory => ErrorKind::PermissionDenied.into(),
                kind @ ErrorKind::NotFound => Error::new(kind, format!("{error}{}", advice(name))).into(),
                _ => error,
            })?;
        parent.execute(
            program,
            &file,
            argv,
            Invocation { name: "", args: &[], fs, descriptors, cancel, launcher: self },
        )
    }

    fn spawn(&self, mut launch: Launch) -> io::Result<Child> {
        let environment = launch.environment.take().unwrap_or_else(|| self.environment());
        let (run, ancestors, outcome) = (self.run.clone(), self.ancestors, Monitor::new(None));
        let process = Process::start(&run.runtime, None, &launch.cancel);
        let ignored = self.ignored;
        process.ignore(ignored);
        launch.cancel = process.cancel.clone();
        let child = Child { outcome: outcome.clone(), process: process.clone() };
        let task = move || {
            let parent = Parent { ancestors, ignored, process: Some(&process), ..Parent::new(&run, &environment) };
            let status = process.status_after(parent.run(launch));
            outcome.update(|outcome| *outcome = Some(status));
        };
        self.run.spawn(task).map_err(|_| ErrorKind::Cancelled)?;
        Ok(child)
    }
}

impl Interp {
    /// The file that a command name stands for, and the program there.
    pub fn locate(&self, name: &[u8]) -> io::Result<(Vec<u8>, Program<'_>)> {
        let name = self.hashed_file(name).unwrap_or(name);
        self.run.runtime.locate(&self.fs, name, self.variable("PATH").unwrap_or_default())
    }

    pub(super) fn run_program(&mut self, words: &[Vec<u8>], is_final: bool) -> Exec {
        let name = &words[0];
        let runtime = self.run.runtime.clone();
        let search_path = self.variable("PATH").unwrap_or_default();
        let found = runtime.locate(&self.fs, self.hashed_file(name).unwrap_or(name), search_path);
        let is_folder = |shell: &Self| shell.fs.metadata(name).is_ok_and(|found| found.is_dir());
        if found.is_err() && self.options.has(Opt::AutoCd) && self.options.has(Opt::Interactive) && is_folder(self) {
            return self.run_builtin_named(b"cd", &[b"--".to_vec(), name.clone()]);
        }
        // What a subshell remembers is of no use after its last command, and would cost a copy of the table.
        let remembers = !is_final && self.options.has(Opt::HashAll) && !name.contains(&b'/');
        if let Ok((file, _)) = &found
            && remembers
            && self.vars.get("PATH").is_some_and(|var| !var.is_temporary())
        {
            self.hash_program(name, file, 1);
        }
        let ran = found.and_then(|found| self.start_program(found, words, None, is_final));
        if self.traps.is_armed(signal::CHLD) {
            self.process.send(signal::CHLD);
        }
        let handler = match ran {
            Ok(status) => return Ok(status),
            Err(_) if self.cancel.is_cancelled() => return Err(Flow::Cancelled),
            Err(error) if name.contains(&b'/') || error.to_string() != ErrorKind::NotFound.message() => {
                self.error(format_args!("{}: {error}{}", name.as_bstr(), advice(name)));
                return Ok(if kind_of(&error) == ErrorKind::NotFound { 127 } else { 126 });
            }
            Err(_) => self.tables.functions.get(&b"command_not_found_handle"[..]).cloned(),
        };
        if let Some(handler) = handler {
            return self.fork()?.run_to_end(|child| child.call_function(handler, words.to_vec()));
        }
        self.error(format_args!("{}: command not found{}", name.as_bstr(), advice(name)));
        Ok(127)
    }

    /// Runs a program that [`Self::locate`] found, with the exported variables or else with `environment`.
    /// With `is_final` it takes over this shell's process.
    pub fn start_program(
        &self,
        (file, program): (Vec<u8>, Program),
        argv: &[Vec<u8>],
        environment: Option<&Environment>,
        is_final: bool,
    ) -> io::Result<u8> {
        if is_final {
            self.process.signals.update(|signals| signals.caught = 0);
        }
        // A signal for the whole group must be able to end the program while the shell lives on in its trap.
        let own = self.process.catches_any().then(|| Process::start(&self.run.runtime, None, &self.cancel));
        let process = if is_final { Some(&self.process) } else { own.as_ref() };
        let exports = environment.map_or(Exports::Shell(self, &file), Exports::Listed);
        let ignored = self.process.ignored();
        let parent =
            Parent { run: &self.run, ancestors: self.position.ancestors, exports, process, own: None, ignored };
        let (fs, descriptors, cancel) =
            (&self.fs, &self.descriptors, own.as_ref().map_or(&self.cancel, |own| &own.cancel));
        let call = Invocation { name: "", args: &[], fs, descriptors, cancel, launcher: &parent };
        let ran = parent.execute(program, &file, argv, call);
        match &own {
            Some(own) => own.status_after(ran),
            None => ran,
        }
    }
}
