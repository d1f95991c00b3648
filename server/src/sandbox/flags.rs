//! The sandbox's flags. They apply in order, and choosing a mode forgets what came before.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, ValueEnum};

use super::{Access, Policy};

const NO_NETWORK: &str = "has no effect: guest code never has a network";
const KEYS: &str = "sandbox_mode, sandbox_workspace_write.{writable_roots, network_access, exclude_tmpdir_env_var, \
                    exclude_slash_tmp}, permissions.network.{allowed_domains, denied_domains, allow_local_binding} and \
                    features.use_linux_sandbox_bwrap";

#[derive(Clone, Copy, Debug, Eq, PartialEq, ValueEnum)]
pub enum Mode {
    /// Read the current folder, and write only to /tmp
    ReadOnly,
    /// Change the current folder, but not .git and its kin
    WorkspaceWrite,
    /// Read and change every file of the host
    DangerFullAccess,
    /// Follow the policy that Codex sends with each call
    #[value(alias = "inherit")]
    InheritCodex,
}

#[derive(Args)]
#[command(next_help_heading = "Sandbox")]
pub struct SandboxFlags {
    /// Work in the current folder, in this mode
    #[arg(long, value_name = "MODE")]
    sandbox: Vec<Mode>,

    /// Let guest code change this absolute path too
    #[arg(long, alias = "add-writeable-root", value_name = "PATH")]
    add_writable_root: Vec<PathBuf>,

    /// Let guest code read this absolute path too
    #[arg(long, value_name = "PATH")]
    add_readable_root: Vec<PathBuf>,

    /// One of Codex's sandbox settings, such as sandbox_mode=read-only
    #[arg(long, value_name = "KEY=VALUE")]
    config: Vec<String>,

    #[arg(long, hide = true)]
    add_allowed_domain: Vec<String>,
}

/// What the flags come to.
#[derive(Default)]
pub struct Sandbox {
    pub mode: Option<Mode>,
    roots: Vec<(PathBuf, Access)>,
    has_network: bool,
}

enum Step<'a> {
    Mode(Mode),
    Root(&'a Path, Access),
    Setting(&'a str),
}

impl SandboxFlags {
    pub fn resolve(&self, matches: &ArgMatches) -> Result<Sandbox, String> {
        if !self.add_allowed_domain.is_empty() {
            tracing::warn!("--add-allowed-domain {NO_NETWORK}");
        }
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let mut steps: Vec<_> = (places("sandbox").zip(self.sandbox.iter().copied().map(Step::Mode)))
            .chain(
                places("add_writable_root").zip(self.add_writable_root.iter().map(|it| Step::Root(it, Access::Write))),
            )
            .chain(
                places("add_readable_root").zip(self.add_readable_root.iter().map(|it| Step::Root(it, Access::Read))),
            )
            .chain(places("config").zip(self.config.iter().map(|it| Step::Setting(it))))
            .collect();
        steps.sort_by_key(|(place, _)| *place);
        let mut sandbox = Sandbox::default();
        steps.into_iter().try_for_each(|(_, step)| sandbox.apply(step))?;
        if sandbox.mode == Some(Mode::ReadOnly) && sandbox.roots.iter().any(|(_, access)| *access == Access::Write) {
            tracing::warn!("in read-only mode a writable root can only be read");
        }
        Ok(sandbox)
    }
}

impl Sandbox {
    fn apply(&mut self, step: Step) -> Result<(), String> {
        match step {
            Step::Mode(mode) => {
                if !self.roots.is_empty() {
                    tracing::warn!("a sandbox mode forgets the roots before it: put it first");
                }
                *self = Self { mode: Some(mode), ..Self::default() };
            }
            Step::Root(path, _) if !path.is_absolute() => {
                return Err(format!("a root must be an absolute path: {}", path.display()));
            }
            Step::Root(path, access) => self.roots.push((path.into(), access)),
            Step::Setting(setting) => {
                self.configure(setting).map_err(|cause| format!("--config {setting}: {cause}"))?
            }
        }
        Ok(())
    }

    fn configure(&mut self, setting: &str) -> Result<(), String> {
        let (key, value) =
            setting.split_once('=').map(|(key, value)| (key.trim(), value.trim())).ok_or("expected KEY=VALUE")?;
        let switch = || value.parse::<bool>().map_err(|_| "expected true or false");
        let list = || serde_json::from_str::<Vec<String>>(value).map_err(|_| r#"expected a list such as ["a", "b"]"#);
        let wants_network = match key {
            "sandbox_mode" => {
                let modes = "expected read-only, workspace-write, danger-full-access or inherit-codex";
                return self
                    .apply(Step::Mode(Mode::from_str(value.trim_matches(['"', '\'']), false).map_err(|_| modes)?));
            }
            "sandbox_workspace_write.writable_roots" => {
                self.roots.retain(|(_, access)| *access != Access::Write);
                return list()?.iter().try_for_each(|root| self.apply(Step::Root(root.as_ref(), Access::Write)));
            }
            "sandbox_workspace_write.network_access" => {
                self.has_network = switch()?;
                false
            }
            "permissions.network.allow_local_binding" => switch()?,
            "permissions.network.allowed_domains" => !list()?.is_empty(),
            "permissions.network.denied_domains" => list().map(|_| false)?,
            // The host's temporary folders are never open, and there is no process to wrap.
            "sandbox_workspace_write.exclude_tmpdir_env_var"
            | "sandbox_workspace_write.exclude_slash_tmp"
            | "features.use_linux_sandbox_bwrap" => switch().map(|_| false)?,
            _ => return Err(format!("unknown key; the keys are {KEYS}")),
        };
        if wants_network {
            tracing::warn!("--config {key} {NO_NETWORK}");
        }
        Ok(())
    }

    pub fn has_roots(&self) -> bool {
        !self.roots.is_empty()
    }

    /// `None` when each call brings its own.
    pub fn policy(&self, project: &Path) -> Option<Policy> {
        let (mut policy, access) = match self.mode {
            Some(Mode::InheritCodex) => return None,
            Some(Mode::DangerFullAccess) => return Some(Policy::unrestricted(project)),
            Some(Mode::ReadOnly) => (Policy::new(project), Access::Read),
            Some(Mode::WorkspaceWrite) | None => (Policy::new(project), Access::Write),
        };
        policy.set(project, access);
        policy.has_network = self.mode.is_none() || self.has_network && access == Access::Write;
        Some(self.with_roots(policy))
    }

    /// A policy that allows no writing stays so.
    pub fn with_roots(&self, mut policy: Policy) -> Policy {
        let most = policy.grants().map(|(_, access)| access).max().unwrap_or(Access::Read);
        self.roots.iter().for_each(|(root, access)| policy.widen(root, most.min(*access)));
        policy
    }

    /// Warns of the roots that cannot be mounted.
    pub fn check_roots(&self, project: &Path) {
        for (root, _) in self.roots.iter().filter(|(root, _)| !root.is_dir() && !root.starts_with(project)) {
            tracing::warn!(
                "{} is left out of the sandbox: a root outside the project must be a folder",
                root.display()
            );
        }
    }
}
