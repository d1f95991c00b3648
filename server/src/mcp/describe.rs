//! Sentences that tell the model of the limits and settings in force.

use std::time::Duration;

use super::Server;
use crate::console::Language;
use crate::sandbox::Mode;

pub fn time_limit(server: &Server, language: Language) -> String {
    let limits = &server.config.limits;
    let longest = server.longest_call(language);
    let usual = if language == Language::Python { limits.python_time } else { limits.bash_time };
    let usual = usual.unwrap_or(longest);
    if usual < longest {
        format!("A call is stopped after {}; timeout_ms gives it up to {}.", seconds(usual), seconds(longest))
    } else {
        format!("A call is stopped after {}; timeout_ms can only shorten that.", seconds(usual))
    }
}

pub fn size_limits(server: &Server) -> String {
    let (workspace, tmp) = (server.config.workspace_quota, server.config.tmp_quota);
    let (file, total) = (size(workspace.max_file_size()), size(workspace.max_total_size()));
    let counted = if workspace.counts_existing_files() { "in" } else { "added to" };
    let mut sentences = format!("Size limits: {file} a file, and {total} {counted} the workspace.");
    let may_be_the_hosts = server.config.serving.sandbox.mode == Some(Mode::InheritCodex)
        || server.policy.as_ref().is_some_and(|policy| policy.roots().contains(&"/tmp".into()));
    if !may_be_the_hosts {
        sentences += &format!(" /tmp is in memory, and holds {}.", size(tmp.max_total_size()));
    }
    sentences
}

pub fn memory_limit(server: &Server) -> String {
    format!("The sandbox has {} of memory.", size(server.config.limits.memory as u64))
}

/// Which libraries are built in, and which of the most wanted ones cannot be had.
pub fn libraries() -> String {
    let built_in: Vec<_> = heimdall_engine::libraries().map(|library| library.name).collect();
    let absent: Vec<_> =
        ["pandas", "scipy", "pillow", "lxml"].into_iter().filter(|it| !built_in.contains(it)).collect();
    let (built_in, absent) = (built_in.join(", "), absent.join(", "));
    format!("Built in, as our own subsets: {built_in}. Packages that need native code ({absent}) cannot work.")
}

/// What `pip` can do.
pub fn packages(server: &Server) -> String {
    let (network, mode) = (&server.config.network, server.config.serving.sandbox.mode);
    // Under Codex each call brings its own policy, and the client keeps this text for all of them.
    let policy = server.policy.as_ref().filter(|_| mode != Some(Mode::InheritCodex));
    match network.why_offline(policy) {
        _ if mode == Some(Mode::ReadOnly) => "No package can be installed, because the sandbox is read-only.".into(),
        Some(reason) => format!("pip installs only pure-Python wheels that are at hand, because {reason}."),
        None if mode == Some(Mode::InheritCodex) => {
            "pip downloads and installs pure-Python packages, if Codex's sandbox allows the network.".into()
        }
        None => "pip downloads and installs pure-Python packages.".into(),
    }
}

fn seconds(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}

/// In the largest unit that gives it exactly.
pub fn size(bytes: u64) -> String {
    for (unit, name) in [(1 << 30, "GiB"), (1_000_000_000, "GB"), (1 << 20, "MiB"), (1_000_000, "MB")] {
        if bytes >= unit && bytes.is_multiple_of(unit) {
            return format!("{} {name}", bytes / unit);
        }
    }
    format!("{bytes} bytes")
}
