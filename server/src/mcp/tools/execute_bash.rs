use std::num::NonZeroU64;
use std::sync::Arc;

use heimdall_engine::Request;
use rmcp::model::{CallToolResult, ContentBlock};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Queue, Tool, reply};
use crate::console::Language;
use crate::mcp::long_output::{self, Part};
use crate::mcp::paths::failure;
use crate::mcp::runs::Ran;
use crate::mcp::{Server, describe};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExecuteBash {
    /// The script to run.
    command: String,
    /// A folder to run in, for this call only.
    cwd: Option<String>,
    /// The time limit in milliseconds.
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
    const EFFECT: Effect = Effect::Changes;
    const QUEUE: Queue = Queue::Bash;
    type Report = Report;

    fn description(server: &Server) -> String {
        format!(
            "Run a bash script. Variables, functions and the directory last between calls; it starts in /workspace, \
             whose files Python and the file tools share. It has the usual GNU tools and grep, rg, sed, awk, jq, yq, \
             find, diff, tar, zip, git, make, sqlite3, scan, python3, pip and uv (`ls /bin` lists all). A call waits for \
             its background jobs. There is no network and no program of the host: no curl, node or apt. {} {} {} Long \
             output is cut to its head and tail, and the reply names a file that has all of it.",
            describe::packages(server),
            describe::time_limit(server, Language::Bash),
            describe::size_limits(server),
        )
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        let request = match self.cwd.filter(|cwd| !cwd.is_empty()).map(|cwd| directory(server, &cwd)).transpose() {
            Ok(directory) => directory.into_iter().fold(Request::bash(self.command), Request::directory),
            Err(reason) => {
                return CallToolResult::error(vec![ContentBlock::text(format!("Invalid working directory: {reason}"))]);
            }
        };
        let Ran { output, stop, note } =
            server.run(Language::Bash, request, self.timeout_ms.map(u64::from), call).await;
        let remarks = [output.outcome.error, stop, note].into_iter().flatten();
        let remarks = remarks.map(|remark| format!("heimdall: {remark}\n")).collect();
        let parts =
            [Part::new(output.stdout, "stdout"), Part::new(output.stderr, "stderr"), Part::new(remarks, "note")];
        let report_within = |room| {
            let [stdout, mut stderr, remarks] = long_output::share(&parts, room, server.session.fs());
            if !remarks.is_empty() && !stderr.is_empty() && !stderr.ends_with('\n') {
                stderr.push('\n');
            }
            Report { stdout, stderr: stderr + &remarks, exit_code: output.outcome.status.into() }
        };

        let report = report_within(long_output::REPLY);
        let text = match report.exit_code {
            0 if report.stdout.is_empty() && report.stderr.is_empty() => {
                "Command executed successfully (no output)".into()
            }
            0 => report.both_streams(),
            status => {
                let heading = format!("Command failed with exit code {status}\n");
                // Two line breaks may come between the parts.
                let streams = report_within(long_output::ERROR - heading.len() - 2).both_streams();
                heading + &streams
            }
        };
        let mut result = reply(text, &report);
        result.is_error = Some(report.exit_code != 0);
        result
    }
}

impl Report {
    fn both_streams(&self) -> String {
        let gap = if self.stdout.is_empty() || self.stderr.is_empty() { "" } else { "\n" };
        [&self.stdout, gap, &self.stderr].concat()
    }
}

fn directory(server: &Server, given: &str) -> Result<Vec<u8>, String> {
    let path = server.resolve(given)?;
    server.session.fs().enter(&path).map(|_| path).map_err(|error| failure(given, error))
}
