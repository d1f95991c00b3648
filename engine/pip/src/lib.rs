//! Python packages: `pip`, which scans each wheel before any of it can be imported.
//!
//! [`Packages`] holds the settings, and opens into the mount that packages are kept in and the command, [`Pip`]. This
//! crate knows no Python: an [`Interpreter`] tells it what is built in, and it tries an import by running `python3`.

mod built_in;
mod catalog;
mod command;
mod fetcher;
mod install;
mod output;
mod project;
mod requirements;
mod store;
mod vet;
mod wheel;

use std::io;
use std::path::{Path, PathBuf};

use heimdall_fetch::Client;
use heimdall_fetch::python::{DEFAULT_INDEX, Index, Settings};
use heimdall_scanner::Policy;
use heimdall_vfs::Mount;

use self::built_in::BuiltIn;
pub use self::built_in::Interpreter;
pub use self::command::{Pip, Uv};
use self::fetcher::Fetcher;
pub use self::store::{ENVIRONMENTS, ROOT, SCRIPTS, recover};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The version of CPython that RustPython follows.
const PYTHON: [u64; 3] = [3, 14, 0];

/// Where `pip install` finds packages, what they must pass, and where it keeps them.
///
/// By default it installs only wheels that are among the session's files, and keeps them in memory.
#[derive(Clone, Default)]
#[must_use]
pub struct Packages {
    folder: Option<PathBuf>,
    settings: Settings,
    client: Client,
    policy: Policy,
    why_frozen: Option<String>,
}

impl Packages {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps them in this folder of the host, which must exist, so that later sessions have them too.
    pub fn kept_in(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().into()), ..self }
    }

    /// Fetches from this simple index. Guest code cannot choose another.
    pub fn index(mut self, url: impl Into<String>) -> Self {
        self.settings.index = Some(url.into());
        self
    }

    /// Fetches from the index that pip itself asks by default.
    pub fn default_index(self) -> Self {
        self.index(DEFAULT_INDEX)
    }

    /// Also installs from this folder of wheels on the host.
    pub fn find_links(mut self, folder: impl AsRef<Path>) -> Self {
        self.settings.find_links.push(folder.as_ref().to_string_lossy().into());
        self
    }

    /// Judges each wheel by this policy, not the scanner's default one.
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    #[doc(hidden)]
    pub fn sources(self, client: Client, settings: Settings) -> Self {
        Self { client, settings, ..self }
    }

    /// Refuses every change, for this reason.
    #[doc(hidden)]
    pub fn frozen(self, reason: impl Into<String>) -> Self {
        Self { why_frozen: Some(reason.into()), ..self }
    }

    /// The mount for [`ROOT`], and the command. The calling thread must not be confined.
    #[doc(hidden)]
    pub fn open(self, interpreter: &'static dyn Interpreter) -> io::Result<(Mount, Pip)> {
        let Self { folder, settings, client, policy, why_frozen } = self;
        let mount = match folder {
            Some(folder) => Mount::host(&folder)
                .map_err(|error| io::Error::other(format!("{}: {error}", folder.display())))?
                .unprotect_all(),
            None => Mount::memory(),
        };
        let index = Index::new(client, &settings).map_err(|error| io::Error::other(error.to_string()))?;
        let mount = if why_frozen.is_some() { mount.read_only() } else { store::guarded(mount) };
        Ok((mount, Pip::new(Fetcher::start(index)?, policy, BuiltIn(interpreter), why_frozen)))
    }
}
