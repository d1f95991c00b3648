use std::num::NonZeroU64;
use std::sync::Arc;

use heimdall_engine::Request;
use rmcp::model::{CallToolResult, ContentBlock};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool, reply};
use crate::console::Language;
use crate::mcp::paths::{Purpose, failure};
use crate::mcp::runs::Ran;
use crate::mcp::{Server, spill};

#[derive(Deserialize, JsonSchema)]
pub struct ExecuteBash {
    /// The script to run.
    command: String,
    /// A folder of the workspace to run in, for this call only.
    cwd: Option<String>,
    /// The time limit in milliseconds. By default 30000, and at most 600000.
    timeout_ms: Option<NonZeroU64>,
}

#[derive(JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    stdout: String,
    stderr: String,
    exit_code: i32,
}

impl Tool for ExecuteBash {
    const NAME: &str = "execute_bash";
    const TITLE: &str = "Run bash";
    const DESCRIPTION: &str = "Run a bash script. Variables, functions and the directory last between calls; it starts \
        in /workspace, whose files Python and the file tools share. It has the usual GNU tools and grep, rg, sed, awk, \
        jq, yq, find, diff, tar, zip, scan and python3 (`ls /bin` lists all). A call waits for its background jobs. There \
        is no network and no program of the host: no curl, git, node or package manager.";
    const EFFECT: Effect = Effect::Changes;
    type Report = Report;

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        let request = match self.cwd.filter(|cwd| !cwd.is_empty()).map(|cwd| directory(server, &cwd)).transpose() {
            Ok(directory) => directory.into_iter().fold(Request::bash(self.command), Request::directory),
            Err(reason) => {
                return CallToolResult::error(vec![ContentBlock::text(format!("Invalid working directory: {reason}"))]);
            }
        };
        let Ran { output, stop, note } =
            server.run(Language::Bash, request, self.timeout_ms.map(u64::from), call).await;
        let shorten = |text, kind| spill::shorten(text, kind, server.session.fs());
        let (stdout, mut stderr) = (shorten(output.stdout, "stdout"), shorten(output.stderr, "stderr"));
        for remark in [output.outcome.error, stop, note].into_iter().flatten() {
            let gap = if stderr.is_empty() || stderr.ends_with('\n') { "" } else { "\n" };
            stderr += &format!("{gap}heimdall: {remark}\n");
        }

        let status = output.outcome.status;
        let both =
            [&stdout, &stderr].into_iter().filter(|text| !text.is_empty()).cloned().collect::<Vec<_>>().join("\n");
        let text = match status {
            0 if both.is_empty() => "Command executed successfully (no output)".into(),
            0 => both,
            _ => format!("Command failed with exit code {status}\n{both}"),
        };
        let mut result = reply(text, &Report { stdout, stderr, exit_code: status.into() });
        result.is_error = Some(status != 0);
        result
    }
}

fn directory(server: &Server, given: &str) -> Result<Vec<u8>, String> {
    let path = server.resolve(given, Purpose::Change)?;
    server.session.fs().enter(&path).map(|_| path).map_err(|error| failure(given, error))
}
