use std::num::NonZeroU64;
use std::sync::Arc;

use heimdall_engine::Request;
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool, install_packages, reply};
use crate::console::Language;
use crate::mcp::repl::image_block;
use crate::mcp::runs::Ran;
use crate::mcp::{Server, spill};

const BUSY: &str = "Python is busy with a repl cell, so nothing ran. Call repl with empty input to wait for it, or \
                    with \\u0003 to interrupt it.";

#[derive(Deserialize, JsonSchema)]
pub struct ExecutePython {
    /// The code to run.
    code: String,
    /// Pure-Python packages to install first. If one cannot be, the code still runs, and the reply says why.
    #[serde(default)]
    packages: Option<Vec<String>>,
    /// The time limit in milliseconds. By default 5000, and at most 600000.
    timeout_ms: Option<NonZeroU64>,
}

#[derive(Default, JsonSchema, Serialize)]
pub struct Report {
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
    const DESCRIPTION: &str = "Run Python 3.14 and get its output and the value of a final expression. Variables and \
        imports last between calls. Each call starts in /workspace, whose files bash and the file tools share. The \
        standard library and top-level await work, and subprocess runs the sandbox's bash. There is no network, no \
        input(), and no C extension (no pandas, scipy or sqlite3). numpy and matplotlib are built in, as our own \
        subsets. New or changed figures come back as images.";
    const EFFECT: Effect = Effect::Changes;
    type Report = Report;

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
        let shorten = |text, kind| spill::shorten(text, kind, server.session.fs());
        let outcome = output.outcome;
        let traceback = outcome.error.map(|text| shorten(text, "error"));
        let (error, stopped_at) = if stop.is_some() { (stop, traceback) } else { (traceback, None) };
        let notes: Vec<_> = [packages, note, stopped_at].into_iter().flatten().collect();
        let report = Report {
            success: outcome.status == 0,
            stdout: shorten(output.stdout, "stdout"),
            stderr: shorten(output.stderr, "stderr"),
            result: outcome.value.map(|text| shorten(text, "result")),
            error,
            note: (!notes.is_empty()).then(|| notes.join("\n")),
            figures: output.images.iter().filter_map(|image| image.path.clone()).collect(),
        };
        let mut result = reply(report.text(), &report);
        result.content.extend(output.images.iter().map(|image| image_block(&image.png)));
        result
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
