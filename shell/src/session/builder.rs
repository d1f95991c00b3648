//! Setting up a [`Shell`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use heimdall_base::CancelToken;
use heimdall_command::{Command, Descriptors, Environment, Limits};
use heimdall_vfs::Vfs;

use crate::exec::{DEFAULT_PATH, HOME, Interp, Process, Run, Runtime, USER, program_names};
use crate::{Shell, Spawner};

/// Collects the commands, environment and limits of a [`Shell`].
pub struct ShellBuilder {
    commands: BTreeMap<String, Box<dyn Command>>,
    environment: Environment,
    limits: Limits,
    spawner: Option<Box<dyn Spawner>>,
}

impl Default for ShellBuilder {
    fn default() -> Self {
        let environment = [
            ("HOME", HOME),
            ("USER", USER),
            ("LOGNAME", USER),
            ("PATH", DEFAULT_PATH),
            ("TMPDIR", "/tmp"),
            ("LANG", "C.UTF-8"),
        ];
        let environment = environment.map(|(name, value)| (name.into(), value.into())).into();
        Self { commands: BTreeMap::new(), environment, limits: Limits::default(), spawner: None }
    }
}

impl ShellBuilder {
    /// Adds a command, or replaces a utility of that name.
    #[must_use]
    pub fn command(mut self, name: impl Into<String>, command: impl Command + 'static) -> Self {
        self.commands.insert(name.into(), Box::new(command));
        self
    }

    /// Adds an exported variable, or replaces a default one.
    #[must_use]
    pub fn variable(mut self, name: impl Into<Vec<u8>>, value: impl Into<Vec<u8>>) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    /// Replaces the default limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Takes threads from `spawner` instead of starting them directly.
    #[must_use]
    pub fn spawner(self, spawner: impl Spawner + 'static) -> Self {
        Self { spawner: Some(Box::new(spawner)), ..self }
    }

    /// The names of all programs, sorted, for the filesystem's `/bin`.
    pub fn command_names(&self) -> Vec<String> {
        let names: BTreeSet<_> = program_names().map(String::from).chain(self.commands.keys().cloned()).collect();
        names.into_iter().collect()
    }

    /// A shell that starts in the working directory of `fs`.
    pub fn build(self, fs: Vfs) -> Shell {
        let run = Run::new(Arc::new(Runtime::new(self.commands, self.limits, self.spawner)), &CancelToken::new(), None);
        let process = Process::start(&run.runtime, None, &run.cancel);
        Shell { interp: Interp::new(run, process, fs, Descriptors::default(), &self.environment), copies: Vec::new() }
    }
}
