//! Running recipes, and the commands of `$(shell …)`.

use std::io;
use std::time::SystemTime;

use bstr::ByteSlice;
use foldhash::HashSet;
use heimdall_base::{CancelToken, Monitor};
use heimdall_command::{Device, Environment, Launch, Outcome, Stream};
use heimdall_vfs::OpenOptions;

use crate::expand::join;
use crate::rules::{Recipe, Step};
use crate::syntax::{logical_lines, words};
use crate::update::Input;
use crate::variables::Origin;
use crate::{Make, Place, Text};

const NOT_FOUND: u8 = 127;
const MAX_CAPTURED: usize = 256 << 20;

struct Recorder(Monitor<Text>);

impl Device for Recorder {
    fn write(&self, bytes: &[u8], _cancel: &CancelToken) -> io::Result<()> {
        if self.0.peek(Vec::len) > MAX_CAPTURED {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.0.update(|all| all.extend_from_slice(bytes));
        Ok(())
    }
}

/// A line of a recipe, expanded.
struct Command {
    text: Text,
    /// Its `@`, `-` and `+`.
    marks: Text,
    place: Place,
}

fn split_marks(line: &[u8]) -> (&[u8], &[u8]) {
    line.split_at(line.find_not_byteset("@-+ \t").unwrap_or(line.len()))
}

fn unique<'a>(paths: impl Iterator<Item = &'a Input>) -> Text {
    let mut seen = HashSet::default();
    join(paths.map(|input| &input.path).filter(|path| seen.insert(*path)))
}

impl Make<'_> {
    fn start(&mut self, command: &[u8], environment: Option<Environment>, stdout: Option<Stream>) -> Outcome {
        let flags = if self.rules.has(".POSIX") { b"-e $(.SHELLFLAGS)" } else { &b"$(.SHELLFLAGS)"[..] };
        let shell = self.expand(&[b"$(SHELL) ", flags].concat())?;
        let argv: Vec<_> = words(&shell).chain([command]).map(<[u8]>::to_vec).collect();
        let mut launch = Launch { fs: self.fs.clone(), environment, ..self.context.child(argv.clone()) };
        if stdout.is_some() {
            launch.descriptors.set(1, stdout);
        }
        self.context.run(launch).or_else(|error| {
            self.context.cancel().check()?;
            self.warn(format_args!("{}: {error}", argv[0].as_bstr()));
            Ok(NOT_FOUND)
        })
    }

    /// What a command prints, on one line.
    pub fn capture(&mut self, command: &[u8]) -> Outcome<Text> {
        let output = Monitor::new(Text::new());
        let status = self.start(command, None, Some(Stream::new(Recorder(output.clone()))))?;
        self.variables.set(".SHELLSTATUS", status.to_string(), Origin::Override);
        Ok(output.peek(|text| text.replace("\r\n", "\n").trim_end_with(|it| it == '\n').replace("\n", " ")))
    }

    /// Every line is expanded before the first is run.
    fn commands(&mut self, recipe: &Recipe) -> Outcome<Vec<Command>> {
        let is_one_script = self.rules.has(".ONESHELL");
        let lines = if is_one_script { vec![recipe.lines.join(&b'\n')] } else { recipe.lines.clone() };
        let mut commands = Vec::new();
        for (offset, line) in lines.iter().enumerate() {
            self.place = Place { line: recipe.place.line + offset, ..recipe.place.clone() };
            let expanded = self.expand(line)?;
            let is_recursive = line.contains_str("$(MAKE)") || line.contains_str("${MAKE}");
            let shared = [split_marks(line).0, if is_recursive { b"+" } else { b"" }].concat();
            let mut pieces: Vec<_> = logical_lines(&expanded)
                .into_iter()
                .map(|(_, piece)| split_marks(piece))
                .map(|(marks, text)| (marks, text.to_vec()))
                .collect();
            if is_one_script && self.value_of(b"SHELL")?.contains_str("sh") {
                pieces = vec![(pieces[0].0, bstr::join("\n", pieces.iter().map(|(_, text)| text)))];
            } else if is_one_script {
                pieces = vec![(pieces[0].0, split_marks(&expanded).1.to_vec())];
            }
            let pieces = pieces.into_iter().filter(|(_, text)| !text.trim().is_empty());
            commands.extend(pieces.map(|(marks, text)| Command {
                text,
                marks: [&shared, marks].concat(),
                place: self.place.clone(),
            }));
        }
        Ok(commands)
    }

    fn touch(&mut self, target: &[u8]) -> Outcome<()> {
        if !self.settings.is_silent {
            self.print(&[b"touch ", target].concat())?;
        }
        if !self.settings.is_dry {
            self.fs.open(target, OpenOptions::APPEND)?.close()?;
            self.fs.set_times(target, None, Some(SystemTime::now()), true)?;
        }
        Ok(())
    }

    /// The place and the status of the command that failed, if one did.
    fn run_commands(&mut self, target: &[u8], commands: &[Command]) -> Outcome<Option<String>> {
        let mut environment = None;
        for Command { text, marks, place } in commands {
            let is_forced = marks.contains(&b'+');
            self.progress.recipes_started += 1;
            self.progress.is_out_of_date |= self.settings.only_asks && !is_forced;
            if !is_forced && (self.settings.only_asks || self.settings.touches) {
                continue;
            } else if self.settings.is_dry
                || !(marks.contains(&b'@') || self.settings.is_silent || self.rules.covers(".SILENT", target))
            {
                self.print(text)?;
            }
            if self.settings.is_dry && !is_forced {
                continue;
            } else if environment.is_none() {
                environment = Some(self.environment()?);
            }
            let status = self.start(text, environment.clone(), None)?;
            let line =
                place.file.as_ref().map_or("<builtin>".into(), |file| format!("{}:{}", file.as_bstr(), place.line));
            let fault = format!("[{line}: {}] Error {status}", target.as_bstr());
            if status != 0
                && !(marks.contains(&b'-') || self.settings.ignores_errors || self.rules.covers(".IGNORE", target))
            {
                return Ok(Some(fault));
            } else if status != 0 && !self.settings.is_silent {
                self.warn(format_args!("{fault} (ignored)"));
            }
        }
        Ok(None)
    }

    /// Gives whether it succeeded.
    pub fn run_recipe(&mut self, target: &[u8], step: &Step, inputs: &[Input]) -> Outcome<bool> {
        let Some(recipe) = &step.recipe else { return Ok(true) };
        let normal = || inputs.iter().filter(|input| !input.is_order_only);
        let stem =
            step.stem.as_deref().or_else(|| self.rules.suffixes().find_map(|suffix| target.strip_suffix(suffix)));
        let bindings = [
            ("@", target.to_vec()),
            ("<", unique(normal().take(1))),
            ("^", unique(normal())),
            ("+", join(normal().map(|input| &input.path))),
            ("?", unique(normal().filter(|input| input.is_newer))),
            (
                "|",
                unique(
                    inputs.iter().filter(|input| input.is_order_only && normal().all(|other| other.path != input.path)),
                ),
            ),
            ("*", stem.unwrap_or_default().to_vec()),
        ];
        let (before, is_phony) = (self.modified(target), self.rules.lists(".PHONY", target));
        let fault = self.with_bindings(bindings.map(|(name, value)| (name.into(), value)), |make| {
            let commands = make.commands(recipe)?;
            make.run_commands(target, &commands)
        });
        self.place = Place::default();
        if self.settings.touches && !is_phony {
            self.touch(target)?;
        }
        let has_changed = self.modified(target) != before;
        self.progress.has_made_file |= has_changed;
        // What a stopped recipe left would look up to date next time.
        let is_spoiled = self.context.cancel().is_cancelled()
            || (matches!(fault, Ok(Some(_))) && self.rules.has(".DELETE_ON_ERROR"));
        let is_deleted = is_spoiled
            && has_changed
            && !is_phony
            && !self.rules.covers(".PRECIOUS", target)
            && self.fs.remove_file(target).is_ok();
        let Some(fault) = fault? else { return Ok(true) };
        let reported = self.fail(format_args!("{fault}"), false);
        if is_deleted {
            self.warn(format_args!("*** Deleting file '{}'", target.as_bstr()));
        }
        reported.map(|()| false)
    }
}
