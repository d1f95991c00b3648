//! Where clients keep their configs and their skills.

use std::collections::HashSet;

use heimdall_analysis::report::ConfigReport;

use super::paths::join;
use crate::error::{Error, ErrorKind, Result};
use crate::scanner::Scanner;
use crate::target::config::{Config, Entry};

/// Each client with its files. `@` is the system's folder for settings, and a relative path is in the project.
const CONFIGS: [(&str, &[&str]); 8] = [
    ("Claude Desktop", &["@/Claude/claude_desktop_config.json"]),
    ("Claude Code", &["~/.claude.json", "$CLAUDE_CONFIG_DIR/.claude.json", ".mcp.json"]),
    ("Cursor", &["~/.cursor/mcp.json", ".cursor/mcp.json"]),
    (
        "VS Code",
        &[
            "@/Code/User/mcp.json",
            "@/Code/User/settings.json",
            "@/Code - Insiders/User/mcp.json",
            "~/.vscode-server/data/User/mcp.json",
            ".vscode/mcp.json",
            ".vscode/settings.json",
        ],
    ),
    ("Windsurf", &["~/.codeium/windsurf/mcp_config.json"]),
    ("Codex", &["~/.codex/config.toml", "$CODEX_HOME/config.toml", ".codex/config.toml"]),
    ("Gemini CLI", &["~/.gemini/settings.json", ".gemini/settings.json"]),
    ("Zed", &["~/.config/zed/settings.json", "@/zed/settings.json", ".zed/settings.json"]),
];
/// Under the home folder, and under the project.
const SKILLS: [&str; 7] = [
    ".claude/skills",
    ".agents/skills",
    ".codex/skills",
    ".cursor/skills",
    ".gemini/skills",
    ".github/skills",
    ".codeium/windsurf/skills",
];

impl Scanner {
    /// Scans every client's config and skills, those of the user and those of the working directory.
    pub fn scan_installed(&self) -> Result<ConfigReport> {
        let mut entries = Vec::new();
        for (client, file) in self.installed_configs() {
            match Config::read(&file, &self.files) {
                Ok(config) => {
                    entries.extend(config.into_iter().flat_map(|it| it.entries).map(|it| Entry { client, ..it }))
                }
                Err(error) if error.kind() == ErrorKind::NothingToScan => {}
                Err(error) => entries.push(Entry {
                    name: client.into(),
                    file,
                    line: 1,
                    client,
                    error: Some(error),
                    ..Entry::default()
                }),
            }
        }
        let mut seen = HashSet::new();
        for folder in SKILLS.iter().flat_map(|it| [format!("~/{it}"), (*it).into()]).flat_map(|it| self.places(&it)) {
            for name in self.files.names_in(&folder) {
                let (skill, file) = (join(&folder, &name), format!("{folder}/{name}/SKILL.md"));
                if self.files.real(&file).is_some_and(|real| seen.insert(real)) {
                    // A skill offers no tools, so it takes no part in the findings across servers.
                    let (name, target) = (format!("skill {name}"), self.files.real(&skill));
                    entries.push(Entry { name, file, line: 1, target, is_disabled: true, ..Entry::default() });
                }
            }
        }
        if entries.is_empty() {
            let problem = "no client here has an MCP server or a skill, so there is nothing to scan";
            return Err(Error::new(ErrorKind::NothingToScan, "--installed", problem));
        }
        self.scan_servers("installed", Config { entries })
    }

    /// Whether `path` is one of the configs that [`scan_installed`](Self::scan_installed) reads. Gives its full path.
    #[doc(hidden)]
    pub fn installed_config(&self, path: &str) -> Option<String> {
        let real = self.files.real(self.places(path).first()?)?;
        let mut configs = self.installed_configs().into_iter().map(|(_, file)| file);
        configs.find(|file| self.files.real(file).as_ref() == Some(&real))
    }

    fn installed_configs(&self) -> Vec<(&'static str, String)> {
        let mut seen = HashSet::new();
        let patterns = CONFIGS.iter().flat_map(|(client, files)| files.iter().map(move |file| (*client, file)));
        let files = patterns.flat_map(|(client, file)| self.places(file).into_iter().map(move |file| (client, file)));
        files.filter(|(_, file)| self.files.real(file).is_some_and(|real| seen.insert(real))).collect()
    }

    fn places(&self, pattern: &str) -> Vec<String> {
        let under = |variable: &str, path: &str| self.variables.get(variable).map(|folder| join(folder, path));
        match pattern.split_once('/') {
            Some(("~", path)) => Vec::from_iter(under("HOME", path)),
            Some(("@", path)) => ["$XDG_CONFIG_HOME", "~/.config", "~/Library/Application Support", "$APPDATA"]
                .iter()
                .flat_map(|folder| self.places(&format!("{folder}/{path}")))
                .collect(),
            Some((variable, path)) if variable.starts_with('$') => Vec::from_iter(under(&variable[1..], path)),
            _ => vec![pattern.into()],
        }
    }
}
