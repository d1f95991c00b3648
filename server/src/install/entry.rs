//! What we write for one client: a name, a command line, and the tools that need no approval.

use std::path::Path;

use clap::Parser;

use super::clients::Client;
use crate::Failure;
use crate::cli::Cli;

/// Not `install_packages` or `scan_mcp_server`, whose work is to reach outside.
pub const STAY_INSIDE: [&str; 9] = [
    "execute_python",
    "execute_bash",
    "read_file",
    "write_file",
    "edit_file",
    "list_files",
    "delete_file",
    "repl",
    "repl_reset",
];
/// With one of these, a tool can change more than the project.
const WAYS_OUT: [&str; 4] = ["danger-full-access", "--add-writable-root", "--add-writeable-root", "writable_roots"];

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Kind {
    Everything,
    /// What mcp-repl writes.
    Repl,
}

impl Kind {
    pub fn name(self) -> &'static str {
        if self == Self::Repl { "python" } else { "heimdall" }
    }
}

pub struct Entry {
    pub name: &'static str,
    pub program: String,
    pub arguments: Vec<String>,
    /// The tools that need no approval, where `*` is all of them.
    pub approved: &'static [&'static str],
}

impl Entry {
    pub fn new(kind: Kind, client: Client, program: &str, given: &[String]) -> Result<Self, Failure> {
        let mentions = |word: &str| given.iter().any(|argument| argument.contains(word));
        let mut arguments = given.to_vec();
        let mut add = |words: &[&str]| arguments.extend(words.iter().copied().map(String::from));
        match (kind, client) {
            (Kind::Everything, _) => {}
            // These start a server in no project, so it gets a workspace of its own.
            (Kind::Repl, Client::ClaudeDesktop | Client::Cursor) if !mentions("--sandbox") => {
                add(&["--toolset", "repl"])
            }
            (Kind::Repl, _) => {
                if !mentions("--sandbox") && !mentions("sandbox_mode") {
                    add(&["--sandbox", if client == Client::Codex { "inherit-codex" } else { "workspace-write" }]);
                }
                if !mentions("--oversized-output") {
                    add(&["--oversized-output", "files"]);
                }
                add(&["--interpreter", "python"]);
            }
        }
        let serve = ["heimdall", "serve"].map(String::from);
        Cli::try_parse_from(serve.iter().chain(&arguments)).map_err(|error| {
            let cause = error.to_string().lines().next().unwrap_or_default().replace("error: ", "");
            format!("the server would not start with these --arg values: {cause}")
        })?;
        let bare: Vec<_> = [program].into_iter().chain(arguments.iter().map(String::as_str)).map(Into::into).collect();
        if kind == Kind::Everything || !crate::cli::implies_serve(&bare) {
            arguments.insert(0, "serve".into());
        }
        let approved = match kind {
            _ if WAYS_OUT.into_iter().any(mentions) => &[][..],
            Kind::Repl if !mentions("--toolset") => &["*"],
            _ => &STAY_INSIDE,
        };
        Ok(Self { name: kind.name(), program: program.into(), arguments, approved })
    }

    /// In the form of Claude's `permissions.allow`.
    pub fn approvals(&self) -> Vec<String> {
        self.approved.iter().map(|tool| format!("mcp__{}__{tool}", self.name)).collect()
    }
}

/// Whether we could have written this approval for the entry.
pub fn is_our_approval(approval: &str, name: &str) -> bool {
    let tool = approval.strip_prefix("mcp__").and_then(|it| it.strip_prefix(name)?.strip_prefix("__"));
    tool.is_some_and(|tool| STAY_INSIDE.contains(&tool) || tool == "*" && name == Kind::Repl.name())
}

/// Whether an entry's command is Heimdall, wherever it has been moved to since.
pub fn is_our_program(command: &str) -> bool {
    let name = Path::new(command).file_name().unwrap_or_default();
    name.to_string_lossy().starts_with("heimdall") || std::env::current_exe().is_ok_and(|own| own == Path::new(command))
}
