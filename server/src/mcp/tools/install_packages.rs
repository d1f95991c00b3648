use std::sync::Arc;

use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool, reply};
use crate::mcp::Server;

pub const REASON: &str = "this version cannot install packages yet; use the standard library, or import pure-Python \
                          code from /workspace";

#[derive(Deserialize, JsonSchema)]
pub struct InstallPackages {
    /// The names of the packages.
    packages: Vec<String>,
}

#[derive(JsonSchema, Serialize)]
pub struct Report {
    results: Vec<Installation>,
}

#[derive(JsonSchema, Serialize)]
struct Installation {
    package: String,
    success: bool,
    error: Option<String>,
}

impl Tool for InstallPackages {
    const NAME: &str = "install_packages";
    const TITLE: &str = "Install Python packages";
    const DESCRIPTION: &str = "Not available yet: this version cannot install packages, and reports each as failed. \
        Python has its standard library, and imports pure-Python code from /workspace.";
    const EFFECT: Effect = Effect::Replaces;
    type Report = Report;

    async fn call(self, _: &Arc<Server>, _: &Call) -> CallToolResult {
        let lines: Vec<_> = self.packages.iter().map(|name| format!("{name}: ✗ {REASON}")).collect();
        let refused = |package| Installation { package, success: false, error: Some(REASON.into()) };
        let text = if lines.is_empty() { "No package was named".into() } else { lines.join("\n") };
        reply(text, &Report { results: self.packages.into_iter().map(refused).collect() })
    }
}
