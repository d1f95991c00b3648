use std::num::NonZeroU64;
use std::sync::Arc;

use heimdall_engine::Request;
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Queue, Tool, install_packages, reply, with_images};
use crate::console::Language;
use crate::mcp::long_output::{self, Part};
use crate::mcp::repl::image_block;
use crate::mcp::runs::Ran;
use crate::mcp::{Server, describe};

const BUSY: &str = "Python is busy with a repl cell, so nothing ran. Call repl with empty input to wait for it, or \
                    with \\u0003 to interrupt it.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExecutePython {
    /// The code to run.
    code: String,
    /// Pure-Python packages to install first. If one cannot be, the code still runs, and the reply says why.
    #[serde(default)]
    packages: Option<Vec<String>>,
    /// The time limit in milliseconds.
    timeout_ms: Option<NonZeroU64>,
}

#[derive(Default, Serialize)]
struct Report {
    success: bool,
    stdout: String,
    stderr: String,
    /// The repr of the final expression.
    result: Option<String>,
    /// The traceback, or the limit that was reached.
    error: Option<String>,
    /// What was kept and what was lost, if anything was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// Where the charts in this reply are saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    figures: Vec<String>,
}

impl Tool for ExecutePython {
    const NAME: &str = "execute_python";
    const TITLE: &str = "Run Python";
    const EFFECT: Effect = Effect::Changes;
    const QUEUE: Queue = Queue::Python;
    type Report = ();

    fn description(server: &Server) -> String {
        format!(
            "Run Python 3.14 and get its output and the value of a final expression. Variables and imports last \
             between calls. Each call starts in /workspace, whose files bash and the file tools share. The standard \
             library and top-level await work, and subprocess runs the sandbox's bash. There is no network and no \
             input(). {} New or changed figures come back as images. {} {} {} Long output is cut to its head and tail, \
             and the reply names a file that has all of it.",
            describe::libraries(),
            describe::time_limit(server, Language::Python),
            describe::memory_limit(server),
            describe::size_limits(server),
        )
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        if server.repl.is_busy() {
            let report = Report { error: Some(BUSY.into()), ..Report::default() };
            return reply(report.text(), &report);
        }
        let packages = match self.packages.filter(|names| !names.is_empty()) {
            Some(names) => match install_packages::install(&names, server, call).await {
                Ok(installed) => Some(installed.warnings).filter(|warnings| !warnings.is_empty()),
                Err(reason) => Some(format!("No package was installed: {reason}")),
            },
            None => None,
        };
        let timeout = self.timeout_ms.map(u64::from);
        let Ran { output, stop, note } = server.run(Language::Python, Request::python(self.code), timeout, call).await;
        let outcome = output.outcome;
        let (error, stopped_at) = if stop.is_some() { (stop, outcome.error) } else { (outcome.error, None) };
        let (has_result, has_error) = (outcome.value.is_some(), error.is_some());
        let notes: Vec<_> = [packages, note, stopped_at].into_iter().flatten().collect();
        let parts = [
            Part::new(output.stdout, "stdout"),
            Part::new(output.stderr, "stderr"),
            Part::new(outcome.value.unwrap_or_default(), "result"),
            Part::new(error.unwrap_or_default(), "error"),
            Part::new(notes.join("\n"), "note"),
        ];
        let [stdout, stderr, result, error, note] = long_output::share(&parts, long_output::REPLY, server.session.fs());
        let report = Report {
            success: outcome.status == 0,
            stdout,
            stderr,
            result: has_result.then_some(result),
            error: has_error.then_some(error),
            note: (!note.is_empty()).then_some(note),
            figures: output.images.iter().filter_map(|image| image.path.clone()).collect(),
        };
        with_images(reply(report.text(), &report), output.images.iter().map(|image| image_block(&image.png)).collect())
    }
}

impl Report {
    fn text(&self) -> String {
        let parts = [
            ("Output:\n", Some(&self.stdout)),
            ("Stderr:\n", Some(&self.stderr)),
            ("Result: ", self.result.as_ref()),
            ("Error:\n", self.error.as_ref()),
            ("Note: ", self.note.as_ref()),
        ];
        let present =
            parts.into_iter().filter_map(|(label, text)| Some((label, text.filter(|text| !text.is_empty())?)));
        let present = present.chain(self.figures.iter().map(|path| ("Figure saved: ", path)));
        match present.map(|(label, text)| format!("{label}{text}\n")).collect::<String>() {
            text if text.is_empty() => "Code executed successfully (no output)".into(),
            text => text,
        }
    }
}
