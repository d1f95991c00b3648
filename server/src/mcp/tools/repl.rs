use std::sync::Arc;
use std::time::Duration;

use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Queue, Tool, Toolset};
use crate::mcp::Server;
use crate::mcp::repl::CTRL_D;

const DEFAULT_WAIT: Duration = Duration::from_secs(60);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repl {
    /// A whole cell of code, or the answer to a prompt. Empty input polls.
    input: String,
    /// How long to wait, in milliseconds; 60000 by default. The work goes on after it.
    timeout_ms: Option<u64>,
}

impl Tool for Repl {
    const NAME: &str = "repl";
    const TITLE: &str = "Python REPL";
    const EFFECT: Effect = Effect::Converses;
    const TOOLSET: Toolset = Toolset::Repl;
    const QUEUE: Queue = Queue::Python;
    type Report = ();

    fn description(_: &Server) -> String {
        format!(
            "Run a cell in a lasting Python 3.14 session, for long or interactive work. If timeout_ms passes, the work \
             goes on: send empty input to poll, and nothing else until it ends. Start the input with \\u0003 to \
             interrupt, or \\u0004 to restart. When the code waits for input(), pdb or help(), the next input is its \
             answer. Long output either opens a pager (empty input for more, :help, :q) or is saved to a file that the \
             reply names. A cell has no time limit and no network. {} New or changed figures come back as \
             images.",
            crate::mcp::describe::libraries(),
        )
    }

    fn needs_policy(&self, server: &Server) -> bool {
        !server.repl.runs_nothing(&self.input)
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        server.repl_call(&self.input, self.timeout_ms.map_or(DEFAULT_WAIT, Duration::from_millis), call).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReplReset {}

impl Tool for ReplReset {
    const NAME: &str = "repl_reset";
    const TITLE: &str = "Restart Python";
    const EFFECT: Effect = Effect::Converses;
    const TOOLSET: Toolset = Toolset::Repl;
    const QUEUE: Queue = Queue::Python;
    type Report = ();

    fn description(_: &Server) -> String {
        "Stop any running cell and start a new Python session. Variables are lost; files are kept.".into()
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        server.repl_call(&CTRL_D.to_string(), DEFAULT_WAIT, call).await
    }
}
