//! Setting up a [`Session`].

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(feature = "python")]
use heimdall_libraries::CATALOGUE;
#[cfg(feature = "packages")]
use heimdall_pip::{self as packages, Packages};
#[cfg(feature = "python")]
use heimdall_python::{Cells, Host, Python3, standard_library};
use heimdall_runtime::{Lane, ThreadHook, Watchdog};
use heimdall_shell::{Shell, ShellBuilder};
use heimdall_vfs::{Limit, Mount, Quota, Vfs, path};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bash::{self, Bash};
use crate::{Command, Limits, Session, Snapshot, WORKSPACE, function};

const RAISED_BY: &str = "a mount with a larger quota";
const ENTRIES: Limit = Limit::new(1_000_000, RAISED_BY);
const IN_MEMORY: Quota =
    Quota::whole(Limit::new(512 << 20, RAISED_BY), Limit::new(512 << 20, RAISED_BY)).entries(ENTRIES);
const PROJECT: Quota = Quota::added(Limit::new(2 << 30, RAISED_BY), Limit::new(10 << 30, RAISED_BY)).entries(ENTRIES);

/// Why a session could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The workspace's folder cannot be opened.
    #[error("cannot use {} as the workspace: {source}", folder.display())]
    Workspace {
        /// The folder on the host.
        folder: PathBuf,
        /// What went wrong.
        source: heimdall_vfs::Error,
    },
    /// The mounts do not fit together, or do not fit the snapshot.
    #[error("cannot set up the filesystem: {0}")]
    Filesystem(#[from] heimdall_vfs::Error),
    /// The folder of the packages cannot be opened, or an index has no valid address.
    #[error("cannot set up the packages: {0}")]
    Packages(#[source] io::Error),
    /// The system refused a thread.
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
}

/// Collects the files, commands and limits of a [`Session`].
#[must_use]
pub struct Builder {
    folder: Option<PathBuf>,
    mounts: BTreeMap<Vec<u8>, Mount>,
    start: Option<Vec<u8>>,
    shell: ShellBuilder,
    functions: Vec<String>,
    limits: Limits,
    hook: ThreadHook,
    snapshot: Option<Snapshot>,
    #[cfg(feature = "packages")]
    packages: Packages,
}

impl Default for Builder {
    fn default() -> Self {
        let mounts = [WORKSPACE, "/tmp"].map(|at| (at.into(), Mount::memory().quota(IN_MEMORY))).into();
        let (shell, limits) = (Shell::builder(), Limits::default());
        #[cfg(feature = "scanner")]
        let shell = shell.command("scan", crate::scan::run);
        #[cfg(feature = "packages")]
        let shell = shell.variable("PATH", format!("/usr/local/bin:/usr/bin:/bin:{}", packages::SCRIPTS));
        Self {
            folder: None,
            mounts,
            start: None,
            shell,
            functions: Vec::new(),
            limits,
            hook: Arc::new(|| Ok(())),
            snapshot: None,
            #[cfg(feature = "packages")]
            packages: Packages::new(),
        }
    }
}

impl Builder {
    /// Works in a folder of the host, which shows at `/workspace` and at its own path. Guest code may write files
    /// of 2 GiB there, and add 10 GiB in all.
    pub fn workspace(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().into()), ..self }
    }

    /// Puts files at an absolute path. It may replace `/workspace` or `/tmp`, which hold 512 MiB in memory each.
    pub fn mount(mut self, at: impl AsRef<[u8]>, mount: Mount) -> Self {
        self.mounts.insert(path::normalize(at.as_ref()), mount);
        self
    }

    /// Starts both languages at this other path of the workspace, if it is one.
    #[doc(hidden)]
    pub fn start_in(self, folder: impl Into<Vec<u8>>) -> Self {
        Self { start: Some(folder.into()), ..self }
    }

    /// Adds a command, which bash and Python's `subprocess` can run.
    pub fn command(self, name: impl Into<String>, command: impl Command + 'static) -> Self {
        Self { shell: self.shell.command(name, command), ..self }
    }

    /// Adds a function, which bash runs as the command `name` and Python calls as `heimdall.name(…)`.
    ///
    /// Arguments and results cross as JSON. `A` is one value, a tuple of them, or a struct, whose fields Python may
    /// also pass by name. An error is status 1 in bash, and a `RuntimeError` in Python. No limit can stop the
    /// function: one that may take long should be a [`command`](Self::command), which sees the cancel token.
    pub fn function<A: DeserializeOwned + 'static, R: Serialize + 'static, E: Display + 'static>(
        mut self,
        name: &str,
        function: impl Fn(A) -> Result<R, E> + Send + Sync + 'static,
    ) -> Self {
        self.functions.push(name.into());
        let list = function::list(self.functions.clone());
        self.command(name, function::command(function)).command(function::LIST, list)
    }

    /// Sets an environment variable in both languages. None of the host's is inherited.
    pub fn variable(self, name: impl Into<Vec<u8>>, value: impl Into<Vec<u8>>) -> Self {
        Self { shell: self.shell.variable(name, value), ..self }
    }

    /// Says where `pip install` finds packages, and where it keeps them.
    #[cfg(feature = "packages")]
    pub fn packages(self, packages: Packages) -> Self {
        Self { packages, ..self }
    }

    /// Replaces the default limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Calls `confine` on each language's thread before it runs any code. Every other thread that runs guest code
    /// descends from those, and so inherits what Landlock or seccomp took away. No caller's thread does.
    pub fn confine_threads(self, confine: impl Fn() -> io::Result<()> + Send + Sync + 'static) -> Self {
        Self { hook: Arc::new(confine), ..self }
    }

    /// Carries on from a session that had the same mounts.
    pub fn restore(self, snapshot: Snapshot) -> Self {
        Self { snapshot: Some(snapshot), ..self }
    }

    /// Builds the session. Neither language starts before it is used.
    pub fn build(self) -> Result<Session, Error> {
        let Self { folder, mut mounts, start, shell, limits, hook, snapshot, .. } = self;
        if let Some(folder) = folder {
            let mount = Mount::host(&folder).map_err(|source| Error::Workspace { folder, source })?;
            mounts.insert(WORKSPACE.into(), mount.quota(PROJECT).also_at_host_path());
        }
        let watchdog = Watchdog::start()?;
        let shell = shell.limits(limits.shell);
        #[cfg(feature = "python")]
        let host = Host::new(&CATALOGUE, watchdog.clone(), limits);
        #[cfg(feature = "python")]
        let shell = {
            mounts.entry(standard_library::FOLDER.into()).or_insert_with(standard_library::source);
            let python3 = Python3::new(host.clone());
            shell.command("python", python3.clone()).command("python3", python3)
        };
        #[cfg(feature = "packages")]
        let shell = {
            let (mount, pip) = self.packages.open(&crate::python::BuiltIn).map_err(Error::Packages)?;
            mounts.insert(packages::ROOT.into(), mount);
            let uv = packages::Uv(pip.clone());
            shell.command("pip", pip.clone()).command("pip3", pip).command("uv", uv.clone()).command("uvx", uv)
        };

        let tree = mounts.into_iter().fold(Vfs::builder(), |tree, (at, mount)| tree.mount(at, mount));
        #[cfg(feature = "packages")]
        let tree = tree.environments(packages::ENVIRONMENTS);
        let fs = tree.commands(shell.command_names()).build()?.enter(WORKSPACE)?;
        #[cfg(feature = "packages")]
        packages::recover(&fs);
        // Only another name of the workspace will do: a path of the host may mean something else here.
        let is_workspace =
            |other: &Vfs| matches!((other.metadata("."), fs.metadata(".")), (Ok(a), Ok(b)) if a.is_same_file(&b));
        let fs = start.and_then(|folder| fs.enter(folder).ok()).filter(is_workspace).unwrap_or(fs);
        let mut shell = shell.build(fs.clone());
        let mut lanes = Vec::new();
        #[cfg(feature = "python")]
        {
            let (fs, programs, environment) = (fs.clone(), shell.programs(), shell.environment());
            let start = move || Cells::new(host, fs, programs, environment);
            lanes.push(Lane::new(
                crate::python::NAME,
                start,
                limits.python_time,
                hook.clone(),
                watchdog.clone(),
                limits,
            ));
        }
        let saved_shell = Arc::new(Mutex::new(None));
        if let Some(snapshot) = snapshot {
            fs.restore(snapshot.files)?;
            saved_shell.lock().clone_from(&snapshot.shell);
            snapshot.shell.into_iter().for_each(|state| shell.restore(state));
        }

        let bash = Bash { shell, saved: saved_shell.clone() };
        lanes.extend([Lane::new(bash::NAME, move || bash, limits.bash_time, hook, watchdog.clone(), limits)]);
        Ok(Session { fs, watchdog, lanes, saved_shell })
    }
}
