//! The policy that Codex sends with each call. What is not understood is refused, never guessed.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

use super::{Access, Policy};

/// The key in a request's `_meta`, and the name of the capability.
pub const KEY: &str = "codex/sandbox-state-meta";
const ADVICE: &str = "--sandbox inherit-codex works only with Codex. With another client, start the server with \
                      --sandbox workspace-write, read-only or danger-full-access";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct State {
    sandbox_cwd: String,
    sandbox_policy: Option<SandboxPolicy>,
    permission_profile: Option<Value>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum SandboxPolicy {
    ReadOnly,
    WorkspaceWrite {
        #[serde(default)]
        writable_roots: Vec<String>,
    },
    DangerFullAccess,
    ExternalSandbox,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Profile {
    Managed { file_system: FileSystem },
    Disabled,
    External,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum FileSystem {
    Unrestricted,
    Restricted { entries: Vec<Entry> },
}

#[derive(Deserialize)]
struct Entry {
    path: Target,
    access: Access,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Target {
    Path { path: String },
    GlobPattern { pattern: String },
    Special { value: Special },
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Special {
    Root,
    Minimal,
    #[serde(alias = "current_working_directory")]
    ProjectRoots {
        subpath: Option<PathBuf>,
    },
    Tmpdir,
    SlashTmp,
}

pub fn policy(metadata: Option<&Value>) -> Result<Policy, String> {
    let metadata = metadata.ok_or_else(|| format!("the call has no _meta[\"{KEY}\"], so nothing ran. {ADVICE}"))?;
    read(metadata).map_err(|cause| format!("_meta[\"{KEY}\"] is malformed, so nothing ran: {cause}. {ADVICE}"))
}

fn read(metadata: &Value) -> Result<Policy, crate::Failure> {
    let state: State = serde_path_to_error::deserialize(metadata)?;
    let project = absolute(&state.sandbox_cwd)?;
    if !project.is_dir() {
        return Err(format!("sandboxCwd {} is not a folder", project.display()).into());
    }
    let mut policy = Policy::new(&project);
    // Codex asks its user before anything writes there.
    policy.bars_git = true;
    let network = [("sandboxPolicy", "network_access"), ("permissionProfile", "network")];
    let network =
        network.iter().find_map(|(holder, key)| metadata.get(holder).filter(|it| it.is_object()).map(|it| &it[key]));
    match (state.sandbox_policy, state.permission_profile) {
        (Some(SandboxPolicy::ReadOnly), _) => policy.set(&project, Access::Read),
        (Some(SandboxPolicy::WorkspaceWrite { writable_roots }), _) => {
            policy.set(&project, Access::Write);
            for root in writable_roots {
                policy.set(&absolute(&root)?, Access::Write);
            }
        }
        (Some(SandboxPolicy::DangerFullAccess | SandboxPolicy::ExternalSandbox), _) => {
            policy = Policy::unrestricted(&project)
        }
        (None, Some(profile)) => {
            match serde_json::from_value(profile).map_err(|error| format!("permissionProfile: {error}"))? {
                Profile::Managed { file_system: FileSystem::Restricted { entries } } => restrict(&mut policy, entries)?,
                _ => policy = Policy::unrestricted(&project),
            }
        }
        (None, None) => return Err("it needs sandboxPolicy or permissionProfile".into()),
    }
    match network {
        Some(Value::Null) | None => {}
        Some(access) => policy.has_network = access == true || access == "enabled",
    }
    Ok(policy)
}

fn restrict(policy: &mut Policy, entries: Vec<Entry>) -> Result<(), crate::Failure> {
    let mut reads_project = false;
    for Entry { path, access } in entries {
        match path {
            Target::Path { path } if Path::new(&path) == Path::new("/") && access == Access::Read => {
                reads_project = true
            }
            Target::Path { path } => policy.set(&absolute(&path)?, access),
            Target::GlobPattern { pattern } if access == Access::Write => {
                return Err(format!("the pattern {pattern} gives write access; a pattern can only restrict").into());
            }
            Target::GlobPattern { pattern } => policy.restrict(&pattern, access)?,
            Target::Special { value: Special::ProjectRoots { subpath } } => {
                policy.set(&subpath.unwrap_or_default(), access)
            }
            // Reading never reaches the whole disk.
            Target::Special { value: Special::Root } if access == Access::Read => reads_project = true,
            Target::Special { value: Special::Root } => policy.set(Path::new("/"), access),
            // The sandbox has its own programs, and its own /tmp.
            Target::Special { value: Special::Minimal | Special::Tmpdir | Special::SlashTmp } => {}
        }
    }
    if reads_project {
        policy.widen(Path::new(""), Access::Read);
    }
    Ok(())
}

/// A path, or a `file:` URI.
fn absolute(text: &str) -> Result<PathBuf, crate::Failure> {
    let path = match text.strip_prefix("file://") {
        Some(rest) => percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8()?.as_ref().into(),
        None => PathBuf::from(text),
    };
    if path.is_absolute() {
        Ok(path)
    } else {
        Err(format!("{text:?} is neither an absolute path nor a file URI").into())
    }
}
