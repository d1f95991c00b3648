//! The command that starts a target.

use heimdall_analysis::analysis::Analysis;
use heimdall_analysis::files::{Kind, Tree};
use heimdall_analysis::report::TargetKind;
use serde_json::Value;

use crate::error::{Error, ErrorKind, Result};
use crate::scanner::Scanner;
use crate::target::{Remote, Source};

#[derive(Default)]
pub struct Start {
    pub words: Vec<String>,
    /// Without one it starts in a scratch folder.
    pub folder: Option<String>,
    pub variables: Vec<(String, String)>,
    /// The server's own files and folders, which it may read.
    pub own: Vec<String>,
}

impl Start {
    /// For a package, the very version that was scanned.
    pub fn of(source: &Source, analysis: &Analysis, scanner: &Scanner) -> Result<Self> {
        let cannot = |problem: &str| Error::new(ErrorKind::Probe, &source.to_string(), problem);
        let start = |words: &[&str], own: &[&str]| {
            let [words, own] = [words, own].map(|list| list.iter().map(|&word| word.into()).collect());
            Ok(Self { words, own, ..Self::default() })
        };
        let path = match (source, &analysis.release) {
            (Source::Remote(Remote::Npm(..)), Some(it)) => {
                return start(&["npx", "-y", "--", &format!("{}@{}", it.name, it.version)], &[]);
            }
            (Source::Remote(Remote::Pypi(..)), Some(it)) => {
                return start(&["uvx", &format!("{}=={}", it.name, it.version)], &[]);
            }
            (Source::Remote(_), Some(it)) if analysis.kind == TargetKind::Github => {
                return start(&["npx", "-y", &format!("git+{}#{}", it.name, it.version)], &[]);
            }
            (Source::Path(path), _) => scanner.files.real(path).ok_or_else(|| cannot("No such file or directory"))?,
            _ => return Err(cannot("cannot be started from its address; download it first")),
        };
        let Some(tree) = &analysis.tree else { return Err(cannot("has no code")) };
        let is_python =
            |file: &str| file.ends_with(".py") || tree.get(file).is_some_and(|it| it.kind == Kind::Script("py"));
        match analysis.kind {
            TargetKind::Npm => start(&["npx", "-y", &format!("file:{path}")], &[&path]),
            TargetKind::Pypi => start(&["uvx", &path], &[&path]),
            TargetKind::File => {
                let (folder, file) = path.rsplit_once('/').unwrap_or_default();
                start(
                    &[if is_python(file) { "python3" } else { "node" }, &path],
                    &[if folder.is_empty() { &path } else { folder }],
                )
            }
            TargetKind::Dir => {
                let own_python = format!("{path}/.venv/bin/python");
                let python = if scanner.files.exists(&own_python) { &own_python } else { "python3" };
                match (main_file(tree), python_entry(tree)) {
                    (Some(file), _) if !is_python(&file) => start(&["node", &format!("{path}/{file}")], &[&path]),
                    (_, Some((module, function))) => {
                        let code = format!(
                            "import sys; sys.path[:0] = {:?}; from {module} import {function}; {function}()",
                            [&path, &format!("{path}/src")]
                        );
                        start(&[python, "-c", &code], &[&path])
                    }
                    (Some(file), None) => start(&[python, &format!("{path}/{file}")], &[&path]),
                    (None, None) => Err(cannot("has no bin, main, index.js, script, server.py or main.py to start")),
                }
            }
            _ => Err(cannot("is not a server that can be started")),
        }
    }
}

fn main_file(tree: &Tree) -> Option<String> {
    let manifest: Value =
        tree.text("package.json").and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
    let bin = manifest["bin"].as_object().and_then(|programs| programs.values().next()).unwrap_or(&manifest["bin"]);
    let usual = ["index.js", "index.mjs", "server.js", "server.py", "main.py", "__main__.py"];
    let mut named = [bin, &manifest["main"]].into_iter().filter_map(Value::as_str).chain(usual);
    named.find(|file| tree.read(file).is_some_and(|text| text.is_ok())).map(String::from)
}

/// The module and the function of the project's first script.
fn python_entry(tree: &Tree) -> Option<(String, String)> {
    let project: Value = toml::from_str(tree.text("pyproject.toml")?).ok()?;
    let (module, function) = project["project"]["scripts"].as_object()?.values().next()?.as_str()?.split_once(':')?;
    Some((module.trim().into(), function.trim().into()))
}
