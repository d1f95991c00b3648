//! Flags and variables, resolved in one place.

mod git;
mod network;
mod packages;
mod serving;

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

pub use self::network::Network;
pub use self::serving::{DebugFolder, ReplConfig, Serving, check_interpreter};
use crate::cli::{Cli, Command};
use crate::sandbox::{Access, Mode, Policy, real, unprotect};
use crate::settings::{self, Flags};
use crate::{Failure, confine};

const FONT_FOLDERS: [&str; 2] = ["/usr/share/fonts", "/usr/local/share/fonts"];

/// The most that a call may ask for, unless the operator has set a limit.
const LONGEST_CALL: Duration = Duration::from_secs(600);

pub struct Config {
    pub workspace: Workspace,
    pub serving: Serving,
    pub network: Network,
    pub limits: Limits,
    pub longest_python_call: Duration,
    pub longest_bash_call: Duration,
    pub max_request_size: usize,
    /// Where a terminal's history is kept.
    pub history_folder: Option<PathBuf>,
    pub workspace_quota: Quota,
    pub tmp_quota: Quota,
    /// The protected paths that guest code may change all the same. Relative ones are in the project.
    unprotected: Vec<PathBuf>,
    require_kernel_sandbox: bool,
}

pub enum Workspace {
    Memory,
    /// Under the user's data folder, or the network server's.
    Own(PathBuf),
    /// The user's, who may well paste its host paths.
    Named(PathBuf),
}

impl Config {
    /// It changes the environment, so it must come before any thread starts.
    pub fn resolve(cli: &Cli) -> Result<Self, Failure> {
        use_utc();
        let (flags, is_server, serving) =
            (cli.limits.or_variables()?, matches!(cli.command, Command::Serve(_)), Serving::resolve(cli)?);
        if cli.in_memory && (serving.sandbox.mode.is_some() || serving.sandbox.has_roots()) {
            return Err("--in-memory touches no file of the host, so it takes no sandbox mode and no roots".into());
        }
        let is_project = !is_server || serving.sandbox.mode.is_some();
        let named = cli.workspace.clone().or(env::var_os("HEIMDALL_WORKSPACE").map(PathBuf::from));
        let here = || env::current_dir().map_err(|error| format!("cannot find the current folder: {error}"));
        let workspace = match named.filter(|folder| !folder.as_os_str().is_empty()) {
            _ if cli.in_memory || serving.sandbox.mode == Some(Mode::InheritCodex) => Workspace::Memory,
            _ if let Some(client) = &serving.client_folder => Workspace::Own(create(&client.join("workspace"), 0o700)?),
            None if serving.is_remote => Workspace::Memory,
            Some(folder) => Workspace::Named(create(&folder, 0o777)?),
            None if !is_project => Workspace::Own(create(&own_folder("workspaces", &here()?)?, 0o700)?),
            None => Workspace::Named(here()?),
        };

        workspace.folder().inspect(|folder| serving.sandbox.check_roots(folder));

        let is_chosen = is_project || matches!(workspace, Workspace::Named(_)) && !serving.is_remote;
        let (file, total) = match (is_chosen, serving.is_remote) {
            (true, _) => (2 << 30, 10 << 30),
            (false, true) => (256 << 20, 1 << 30),
            (false, false) => (1 << 30, 4 << 30),
        };
        let file = Limit::new(flags.max_file_size.unwrap_or(file), settings::FILE_SIZE);
        let total = Limit::new(flags.max_workspace_size.unwrap_or(total), settings::WORKSPACE_SIZE);
        // A project's own files are not the guest's doing. An operator who gives a plain server a size means all of it.
        let counts_all = !is_project && (!is_chosen || flags.max_workspace_size.is_some());
        let workspace_quota = if counts_all { Quota::whole(file, total) } else { Quota::added(file, total) };
        let tmp = Limit::new(flags.max_tmp_size.unwrap_or(512 << 20), settings::TMP_SIZE);
        let files = Limit::new(flags.max_files.unwrap_or(1_000_000), settings::FILES);
        if let (Workspace::Named(folder), false) = (&workspace, serving.sandbox.has_roots())
            && let Some(outside) = cli.unprotect.iter().find(|path| !real(&folder.join(path)).starts_with(folder))
        {
            return Err(format!("--unprotect {}: it is not in {}", outside.display(), folder.display()).into());
        }
        Ok(Self {
            workspace,
            limits: limits(&flags, is_server),
            network: cli.network.clone(),
            longest_python_call: flags.python_timeout_ms.map_or(LONGEST_CALL, Duration::from_millis),
            longest_bash_call: flags.bash_timeout_ms.map_or(LONGEST_CALL, Duration::from_millis),
            history_folder: data_folder().ok().filter(|_| !cli.in_memory),
            max_request_size: count(flags.max_request_size, if serving.is_remote { 32 << 20 } else { 128 << 20 }),
            serving,
            workspace_quota: workspace_quota.entries(files),
            tmp_quota: Quota::whole(tmp, tmp).entries(files),
            unprotected: cli.unprotect.clone(),
            require_kernel_sandbox: cli.require_kernel_sandbox,
        })
    }

    /// The policy that the flags give, if they ask for more than the workspace.
    pub fn policy(&self) -> Option<Policy> {
        let sandbox = &self.serving.sandbox;
        sandbox.policy(self.workspace.folder().filter(|_| sandbox.mode.is_some() || sandbox.has_roots())?)
    }

    /// The session that these settings describe. Guest code may also read the folder `extra`.
    pub fn session(&self, policy: Option<&Policy>, extra: Option<&Path>) -> Result<Builder, Failure> {
        let host = |folder: &Path| Mount::host(folder).map_err(|error| unusable(folder, error));
        let tmp = Mount::memory().quota(self.tmp_quota);
        let plain = |workspace: Mount, tmp| {
            vec![(WORKSPACE.into(), workspace.quota(self.workspace_quota)), ("/tmp".into(), tmp)]
        };
        let mut mounts = match (policy, &self.workspace) {
            (Some(policy), _) => policy.mounts(self.workspace_quota, &self.unprotected, tmp)?,
            (None, Workspace::Memory) => plain(Mount::memory(), tmp),
            (None, Workspace::Own(folder)) => plain(host(folder)?.unprotect_all(), tmp),
            (None, Workspace::Named(folder)) => {
                let allowed = self.unprotected.iter().map(|path| real(&folder.join(path)));
                plain(unprotect(host(folder)?, folder, allowed).unprotected_by("--unprotect").also_at_host_path(), tmp)
            }
        };
        let mut grants: Vec<_> = match policy {
            Some(policy) => policy.grants().map(|(path, access)| (path.to_owned(), access == Access::Write)).collect(),
            None => self.workspace.folder().map(|folder| (folder.to_owned(), true)).into_iter().collect(),
        };
        let shows_programs = mounts.iter().any(|(at, _)| at.starts_with(b"/usr"))
            || extra.is_some_and(|folder| folder.starts_with("/usr"));
        // Charts draw with these. A policy says for itself what may be read.
        let shows_fonts = policy.is_none() && self.workspace.folder().is_some();
        let fonts = FONT_FOLDERS.iter().map(Path::new).filter(|folder| shows_fonts && folder.read_dir().is_ok());
        for folder in extra.into_iter().chain(fonts) {
            mounts.push((folder.as_os_str().as_bytes().into(), host(folder)?.read_only()));
            grants.push((folder.into(), false));
        }
        // A client of the network server is not the user, and `--in-memory` reads nothing of the host.
        if let Some(project) =
            policy.map(|it| &*it.project).or(self.workspace.folder()).filter(|_| !self.serving.is_remote)
        {
            mounts.extend(git::user_settings(project)?);
        }
        let (packages, store) = self.packages(policy)?;
        grants.extend(store);
        // Past the limit a run is asked to stop. This leaves it room to do so.
        Allocator::refuse_above(self.limits.memory.saturating_add((self.limits.memory / 2).max(128 << 20)));
        let mut builder = Session::builder()
            .limits(self.limits)
            .packages(packages)
            .confine_threads(confine::to(grants, self.require_kernel_sandbox)?);
        if let Some(policy) = policy.filter(|_| self.serving.sandbox.mode.is_some()) {
            // From its own path, `..` leads to the roots beside the project, and links that are made work on the host.
            builder = builder.start_in(policy.project.as_os_str().as_bytes());
        }
        if shows_programs {
            // The host's programs are in sight, but cannot run.
            builder = builder.variable("PATH", "/bin:/usr/local/python/site-packages/bin");
        }
        Ok(mounts.into_iter().fold(builder, |builder, (at, mount)| builder.mount(at, mount)))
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

/// A static binary cannot load the modules that the host's `nsswitch.conf` may name. glibc has these two built in.
#[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
#[allow(unsafe_code)]
pub fn use_built_in_resolvers() {
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const libc::c_char, services: *const libc::c_char) -> libc::c_int;
    }
    for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        // SAFETY: both strings end in a zero, and there is no other thread yet.
        unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
    }
}

fn data_folder() -> Result<PathBuf, etcetera::HomeDirError> {
    Ok(etcetera::choose_base_strategy()?.data_dir().join("heimdall"))
}

/// The one of this kind that belongs to the folder `start`.
fn own_folder(kind: &str, start: &Path) -> Result<PathBuf, Failure> {
    let homeless = "there is no home folder to keep a workspace in: pass --workspace DIR or --in-memory";
    let data = data_folder().map_err(|_| homeless)?;
    let name: String = start.file_name().unwrap_or("root".as_ref()).to_string_lossy().chars().take(40).collect();
    let hash = HEXLOWER.encode(&Sha256::digest(start.as_os_str().as_bytes())[..6]);
    Ok(data.join(kind).join(format!("{name}-{hash}")))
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
