//! From the words of a launch line to files.

use std::sync::LazyLock;

use heimdall_analysis::files::Kind;
use heimdall_analysis::report::TargetKind;
use regex::{Captures, Regex};

use super::launch::Launch;
use super::options::is_among;
use super::paths::{join, name, parent};
use crate::error::{Error, ErrorKind};
use crate::target::Source;

/// The folders in which clients keep a project's config.
const CLIENT_FOLDERS: &[&str] =
    &[".vscode", ".cursor", ".codex", ".gemini", ".zed", ".claude", ".windsurf", ".devcontainer"];
const MANIFESTS: [&str; 4] = ["package.json", "pyproject.toml", "setup.py", "requirements.txt"];
/// Folders that hold all sorts of things. A file in one is scanned alone.
const SHARED: &[&str] = &["bin", "sbin", "tmp", "Desktop", "Downloads", "Documents", "site-packages", "dist-packages"];

impl Launch<'_> {
    fn project(&self) -> &str {
        let folder = parent(&self.entry.file);
        self.entry.project.as_deref().unwrap_or(if is_among(name(folder), CLIENT_FOLDERS) {
            parent(folder)
        } else {
            folder
        })
    }

    /// A client starts a project's servers in the project. For any other config only the working directory is known.
    pub fn starting_folders(&self) -> Vec<String> {
        let is_of_project = self.project() != parent(&self.entry.file) || name(&self.entry.file) == ".mcp.json";
        if is_of_project { [self.project(), "."] } else { [".", self.project()] }.map(String::from).into()
    }

    pub fn enter(&mut self, folder: &str) {
        self.folders = vec![self.find(folder).unwrap_or_else(|| self.expand(folder))];
    }

    /// Fills in the variables that name the project or the home. No other is read, since its value may be a secret.
    pub fn expand(&self, word: &str) -> String {
        static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\$\{(?:env:)?([A-Za-z_/]+)(?::-([^}]*))?\}|\$([A-Za-z_]+)|%([A-Z]+)%|^(~)(?:/|$)")
                .expect("a valid pattern")
        });
        let fill = |found: &Captures| {
            let home = self.scanner.variables.get("HOME");
            let value = match [1, 3, 4, 5].iter().find_map(|&group| found.get(group)).map_or("", |name| name.as_str()) {
                "~" => home.map(|home| format!("{home}/")),
                "HOME" | "userHome" | "USERPROFILE" => home.cloned(),
                "workspaceFolder" | "workspaceRoot" | "CLAUDE_PROJECT_DIR" | "CLAUDE_PLUGIN_ROOT" | "extensionPath" => {
                    self.scanner.files.real(self.project())
                }
                "pathSeparator" | "/" => Some("/".into()),
                _ => found.get(2).map(|default| default.as_str().into()),
            };
            value.unwrap_or_else(|| found[0].into())
        };
        VARIABLE.replace_all(word, fill).into()
    }

    pub fn find(&self, word: &str) -> Option<String> {
        let word = self.expand(word.trim_start_matches("file://")).replace('\\', "/");
        self.folders.iter().map(|folder| join(folder, &word)).find(|path| self.scanner.files.exists(path))
    }

    /// As [`find`](Self::find), for a file that the server cannot start without.
    pub fn require(&mut self, word: &str) -> Option<String> {
        let found = self.find(word);
        match &found {
            Some(_) => {}
            None if self.expand(word).contains(['$', '%']) || self.folders.iter().all(|it| it.contains('$')) => {
                self.cannot_see(TargetKind::Command, word, "The path depends on a variable");
            }
            // It may stand in a branch that is never taken.
            None if !self.scripts.is_empty() => {
                self.cannot_see(TargetKind::Command, word, "A script names a missing file")
            }
            None => self.fail(Error::new(ErrorKind::NotFound, word, "No such file or directory")),
        }
        found
    }

    pub fn on_path(&self, program: &str) -> Option<String> {
        if program.contains(['/', '\\']) {
            return self.find(program);
        }
        let own = self.variable(&["PATH"]).map(|path| self.expand(&path));
        let folders = own.iter().chain(self.scanner.variables.get("PATH")).flat_map(|path| path.split(':'));
        folders.filter(|it| it.starts_with('/')).map(|it| join(it, program)).find(|it| self.scanner.files.exists(it))
    }

    pub fn has_manifest(&self, folder: &str) -> bool {
        MANIFESTS.iter().any(|manifest| self.scanner.files.exists(&join(folder, manifest)))
    }

    /// Scans a file that an interpreter runs, with the package that it is a part of.
    pub fn script(&mut self, word: &str, ending: &'static str) {
        let files = &self.scanner.files;
        let guessed = ["", ".js", ".mjs", ".cjs"].iter().find_map(|end| self.find(&format!("{word}{end}")));
        let Some(typed) = guessed.or_else(|| self.require(word)) else { return };
        if files.is_folder(&typed) {
            return self.add(Source::Path(typed));
        }
        let Some(real) = files.real(&typed) else { return };
        // The path stays as it was written, unless it is a link into another folder.
        let file = if files.real(parent(&typed)).as_deref() == Some(parent(&real)) && name(&typed) == name(&real) {
            typed
        } else {
            real
        };
        let home = self.scanner.variables.get("HOME").and_then(|home| files.real(home));
        let is_shared = |folder: &str| {
            let real = files.real(folder).unwrap_or_default();
            real == "/" || Some(&real) == home.as_ref() || is_among(name(&real), SHARED)
        };
        let is_inner = |folder: &str| {
            is_among(name(folder), &["dist", "build", "out", "lib", "src", "bin", "esm", "cjs", "server", "mcp"])
                || files.exists(&join(folder, "__init__.py"))
        };
        let upwards =
            std::iter::successors(Some(parent(&file)), |&folder| is_inner(folder).then(|| parent(folder))).take(8);
        let package = upwards.filter(|folder| !is_shared(folder)).find(|folder| self.has_manifest(folder));
        let folder = package.or(Some(parent(&file)).filter(|folder| !is_shared(folder))).map(String::from);
        let file = if folder.as_deref() == Some(".") && !file.starts_with("./") { format!("./{file}") } else { file };
        self.add(Source::Program { file, folder, kind: Kind::Script(ending) });
    }

    /// Scans the project in the working directory, whose manifest names what is run.
    pub fn project_here(&mut self, command: &str) {
        match self.folders.iter().find(|folder| self.has_manifest(folder)) {
            Some(folder) => self.add(Source::Path(folder.clone())),
            None => self.cannot_see(TargetKind::Command, command, "The project that it runs in was not found"),
        }
    }
}
