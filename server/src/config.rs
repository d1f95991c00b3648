//! Flags and variables, resolved in one place.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use data_encoding::HEXLOWER;
use etcetera::BaseStrategy;
use heimdall_engine::vfs::{Limit, Mount, Quota};
use heimdall_engine::{Allocator, Builder, Limits, Session, WORKSPACE};
use sha2::{Digest, Sha256};

use crate::cli::{Cli, Command};
use crate::settings::{self, Flags};
use crate::{Failure, confine};

/// The most that a call may ask for, unless the operator has set a limit.
const LONGEST_CALL: Duration = Duration::from_secs(600);

pub struct Config {
    pub workspace: Workspace,
    pub limits: Limits,
    pub longest_python_call: Duration,
    pub longest_bash_call: Duration,
    pub max_request_size: usize,
    workspace_quota: Quota,
    tmp_quota: Quota,
    require_kernel_sandbox: bool,
}

pub enum Workspace {
    Memory,
    /// Under the user's data folder.
    Own(PathBuf),
    /// The user's, who may well paste its host paths.
    Named(PathBuf),
}

impl Config {
    /// It changes the environment, so it must come before any thread starts.
    pub fn resolve(cli: &Cli) -> Result<Self, Failure> {
        use_utc();
        let (flags, serving) = (cli.limits.or_variables(), matches!(cli.command, Command::Serve));
        let named = cli.workspace.clone().or(env::var_os("HEIMDALL_WORKSPACE").map(PathBuf::from));
        let here = || env::current_dir().map_err(|error| format!("cannot find the current folder: {error}"));
        let workspace = match named.filter(|folder| !folder.as_os_str().is_empty()) {
            _ if cli.in_memory => Workspace::Memory,
            Some(folder) => Workspace::Named(create(&folder, 0o777)?),
            None if serving => Workspace::Own(create(&own_folder(&here()?)?, 0o700)?),
            None => Workspace::Named(here()?),
        };

        let size = |flag: Option<u64>, setting, when_serving, otherwise| {
            Limit::new(flag.unwrap_or(if serving { when_serving } else { otherwise }), setting)
        };
        let file = size(flags.max_file_size, settings::FILE_SIZE, 10 << 20, 2 << 30);
        let total = size(flags.max_workspace_size, settings::WORKSPACE_SIZE, 100 << 20, 10 << 30);
        let tmp = Limit::new(flags.max_tmp_size.unwrap_or(512 << 20), settings::TMP_SIZE);
        let files = Limit::new(flags.max_files.unwrap_or(1_000_000), settings::FILES);
        Ok(Self {
            workspace,
            limits: limits(&flags, serving),
            longest_python_call: flags.python_timeout_ms.map_or(LONGEST_CALL, Duration::from_millis),
            longest_bash_call: flags.bash_timeout_ms.map_or(LONGEST_CALL, Duration::from_millis),
            max_request_size: count(flags.max_request_size, 128 << 20),
            workspace_quota: if serving { Quota::whole(file, total) } else { Quota::added(file, total) }.entries(files),
            tmp_quota: Quota::whole(tmp, tmp).entries(files),
            require_kernel_sandbox: cli.require_kernel_sandbox,
        })
    }

    /// The session that these settings describe.
    pub fn session(&self) -> Result<Builder, Failure> {
        let host = |folder: &Path| Mount::host(folder).map_err(|error| unusable(folder, error));
        let workspace = match &self.workspace {
            Workspace::Memory => Mount::memory(),
            Workspace::Own(folder) => host(folder)?,
            Workspace::Named(folder) => host(folder)?.also_at_host_path(),
        };
        // Past the limit a run is asked to stop. This leaves it room to do so.
        Allocator::refuse_above(self.limits.memory.saturating_add((self.limits.memory / 2).max(128 << 20)));
        Ok(Session::builder()
            .mount(WORKSPACE, workspace.quota(self.workspace_quota))
            .mount("/tmp", Mount::memory().quota(self.tmp_quota))
            .limits(self.limits)
            .confine_threads(confine::to(self.workspace.folder(), self.require_kernel_sandbox)?))
    }
}

impl Workspace {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Memory => None,
            Self::Own(folder) | Self::Named(folder) => Some(folder),
        }
    }
}

fn limits(flags: &Flags, serving: bool) -> Limits {
    let mut limits = Limits::default();
    let time = |flag: Option<u64>, default: Option<_>| flag.map(Duration::from_millis).or(default.filter(|_| serving));
    limits.python_time = time(flags.python_timeout_ms, limits.python_time);
    limits.bash_time = time(flags.bash_timeout_ms, limits.bash_time);
    limits.memory = count(flags.max_memory, limits.memory);
    limits.output = count(flags.max_output, limits.output);
    limits.open_files = count(flags.max_open_files, limits.open_files);
    limits.python_threads = count(flags.max_threads, limits.python_threads);
    limits.shell.threads = count(flags.max_jobs, limits.shell.threads);
    limits.shell.call_depth = count(flags.max_recursion, limits.shell.call_depth);
    limits.shell.nesting = count(flags.max_nesting, limits.shell.nesting);
    limits.shell.open_files = limits.open_files;
    limits.shell.setting_name = settings::name_of;
    limits
}

fn count<T: TryFrom<u64>>(flag: Option<u64>, default: T) -> T {
    // Too large for its type is as good as no limit.
    flag.and_then(|flag| T::try_from(flag).or(T::try_from(u32::MAX.into())).ok()).unwrap_or(default)
}

/// Python's `time` asks the C library, which would tell the host's zone.
#[allow(unsafe_code)]
fn use_utc() {
    // SAFETY: there is no other thread yet.
    unsafe { env::set_var("TZ", "UTC0") };
}

fn own_folder(start: &Path) -> Result<PathBuf, Failure> {
    let homeless = "there is no home folder to keep a workspace in: pass --workspace DIR or --in-memory";
    let data = etcetera::choose_base_strategy().map_err(|_| homeless)?.data_dir();
    let name: String = start.file_name().unwrap_or("root".as_ref()).to_string_lossy().chars().take(40).collect();
    let hash = HEXLOWER.encode(&Sha256::digest(start.as_os_str().as_bytes())[..6]);
    Ok(data.join("heimdall/workspaces").join(format!("{name}-{hash}")))
}

fn create(folder: &Path, mode: u32) -> Result<PathBuf, String> {
    if !folder.exists() {
        fs::DirBuilder::new().recursive(true).mode(mode).create(folder).map_err(|error| unusable(folder, error))?;
    }
    folder.canonicalize().map_err(|error| unusable(folder, error))
}

fn unusable(folder: &Path, error: impl std::fmt::Display) -> String {
    format!("cannot use {} as the workspace: {error}", folder.display())
}
