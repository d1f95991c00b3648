//! The MCP clients, and where each keeps its config.

use std::env;
use std::path::PathBuf;

use clap::ValueEnum;

use super::file::Edit;
use super::{Change, codex, json};
use crate::Failure;

#[derive(Clone, Copy, Debug, Eq, PartialEq, ValueEnum)]
pub enum Client {
    /// Claude Code
    #[value(alias = "claude-code")]
    Claude,
    ClaudeDesktop,
    Codex,
    Cursor,
    #[value(name = "vscode", alias = "vs-code")]
    VsCode,
}

pub struct Places {
    home: PathBuf,
    applications: PathBuf,
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl Places {
    pub fn find() -> Result<Self, Failure> {
        let home = variable("HOME").ok_or("HOME is not set, so the clients' configs cannot be found")?;
        let applications = match cfg!(target_os = "macos") {
            true => home.join("Library/Application Support"),
            false => variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config")),
        };
        Ok(Self { home, applications })
    }

    pub fn has(&self, client: Client) -> bool {
        self.config(client).parent().is_some_and(|folder| folder.is_dir())
    }

    fn config(&self, client: Client) -> PathBuf {
        match client {
            Client::Claude => variable("CLAUDE_CONFIG_DIR").unwrap_or(self.home.clone()).join(".claude.json"),
            Client::ClaudeDesktop => self.applications.join("Claude/claude_desktop_config.json"),
            Client::Codex => variable("CODEX_HOME").unwrap_or(self.home.join(".codex")).join("config.toml"),
            Client::Cursor => self.home.join(".cursor/mcp.json"),
            Client::VsCode => self.applications.join("Code/User/mcp.json"),
        }
    }

    /// All of a client's files are read before any is written.
    pub(super) fn plan(&self, client: Client, change: &Change) -> Result<Vec<Edit>, Failure> {
        let config = self.config(client);
        Ok(match client {
            Client::Codex if !self.has(client) && matches!(change, Change::Add(_)) => {
                let home = config.with_file_name("");
                return Err(format!(
                    "Codex's folder {} does not exist: run Codex once, or set CODEX_HOME",
                    home.display()
                )
                .into());
            }
            Client::Codex => vec![Edit::plan(config, |text| codex::edit(text, change))?],
            Client::VsCode => vec![Edit::plan(config, |text| json::servers(text, "servers", change))?],
            Client::ClaudeDesktop | Client::Cursor => {
                vec![Edit::plan(config, |text| json::servers(text, "mcpServers", change))?]
            }
            Client::Claude => {
                let servers = Edit::plan(config, |text| json::servers(text, "mcpServers", change))?;
                // Another program's entry of the same name keeps its approvals.
                let is_gone = |name: &&str| !json::has_server(servers.text(), "mcpServers", name);
                let gone = if let Change::Remove(names) = change {
                    names.iter().copied().filter(is_gone).collect()
                } else {
                    Vec::new()
                };
                let change = if matches!(change, Change::Add(_)) { change } else { &Change::Remove(gone) };
                let settings = variable("CLAUDE_CONFIG_DIR").unwrap_or(self.home.join(".claude")).join("settings.json");
                vec![servers, Edit::plan(settings, |text| json::approvals(text, change))?]
            }
        })
    }
}
