use std::sync::Arc;

use heimdall_engine::Request;
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Queue, Tool, reply};
use crate::console::Language;
use crate::mcp::long_output::{self, Part};
use crate::mcp::runs::Ran;
use crate::mcp::{Server, describe};

const MIN_REASON: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InstallPackages {
    /// Names, requirements such as "rich>=13", or paths of wheels in the workspace.
    packages: Vec<String>,
}

#[derive(JsonSchema, Serialize)]
pub struct Report {
    results: Vec<Installation>,
    /// What pip installed, and what the scan warned of.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(JsonSchema, Serialize)]
struct Installation {
    package: String,
    success: bool,
    error: Option<String>,
}

pub struct Installed {
    pub summary: String,
    pub warnings: String,
}

/// Runs the shell's `pip`. The error is its reason.
pub async fn install(packages: &[String], server: &Server, call: &Call) -> Result<Installed, String> {
    let argv = ["/bin/pip", "install", "--"].into_iter().chain(packages.iter().map(String::as_str));
    let Ran { output, stop, note } = server.run(Language::Bash, Request::program(argv), Some(u64::MAX), call).await;
    let said = |text: &str| {
        text.lines()
            .map(|line| line.split_once("pip: ").filter(|it| it.0.len() < 6).map_or(line, |it| it.1))
            .collect::<Vec<_>>()
            .join("\n")
    };
    match stop {
        Some(stop) => Err(format!("{stop}. {}", note.unwrap_or_default())),
        None if output.outcome.status != 0 => Err(said(&output.stderr)),
        None => Ok(Installed { summary: said(&output.stdout), warnings: said(&output.stderr) }),
    }
}

impl Tool for InstallPackages {
    const NAME: &str = "install_packages";
    const TITLE: &str = "Install Python packages";
    const EFFECT: Effect = Effect::Replaces;
    const FETCHES: bool = true;
    const QUEUE: Queue = Queue::Bash;
    type Report = Report;

    fn description(server: &Server) -> String {
        format!(
            "Install Python packages with their dependencies, as `pip install` in bash does: all of them, or none. {} \
             Each is scanned for malicious code first, and lasts as long as the workspace. {}",
            describe::packages(server),
            describe::libraries(),
        )
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        if self.packages.is_empty() {
            return reply("No package was named", &Report { results: Vec::new(), note: None });
        }
        let cut = |text, room| Part::new(text, "pip").cut(room, server.session.fs());
        let (errors, note) = match install(&self.packages, server, call).await {
            Ok(done) => {
                (Vec::new(), Some(cut([done.summary, done.warnings].join("\n").trim().into(), long_output::REPLY)))
            }
            Err(reason) => {
                // Each package may get all of it.
                let room = (long_output::REPLY / self.packages.len()).max(MIN_REASON);
                (apportion(&cut(reason, room), &self.packages), None)
            }
        };
        let (mut errors, mut lines) = (errors.into_iter(), Vec::new());
        let result = |package: String| {
            let error = errors.next();
            lines.push(error.as_ref().map_or(format!("{package}: ✓ installed"), |it| format!("{package}: ✗ {it}")));
            Installation { package, success: error.is_none(), error }
        };
        let results = self.packages.into_iter().map(result).collect();
        lines.extend(note.clone());
        reply(lines.join("\n"), &Report { results, note })
    }
}

/// The reason goes to the packages that it names, or to all.
fn apportion(reason: &str, packages: &[String]) -> Vec<String> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '.'], "-");
    let words = plain(reason);
    let is_named = |package: &String| {
        let name = plain(package.rsplit('/').next().unwrap_or_default());
        let is_boundary = |it: char| !it.is_alphanumeric() && it != '-';
        words.split(is_boundary).any(|word| Some(word) == name.trim().split(is_boundary).next())
    };
    let names_any = packages.iter().any(is_named);
    let error = |package| match is_named(package) || !names_any {
        true => reason.to_owned(),
        false => "not installed, because another package of this call failed".into(),
    };
    packages.iter().map(error).collect()
}
