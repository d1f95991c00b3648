//! The tools. Each is a file with its arguments, its result and its description.

mod delete_file;
mod edit_file;
mod execute_bash;
mod execute_python;
mod install_packages;
pub mod list_files;
mod read_file;
mod repl;
mod scan_mcp_server;
mod write_file;

use std::any::TypeId;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ProgressNotificationParam, ToolAnnotations};
use rmcp::service::RequestContext;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::Server;
use super::long_output::{self, Part};
use super::wire::Queue;
use crate::cli::Toolset;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// Where in `_meta` a reply with an image has its report.
pub const REPORT_META: &str = "heimdall/result";

type Call = RequestContext<RoleServer>;

/// Implemented by a tool's arguments, whose doc comments describe them to the model.
trait Tool: DeserializeOwned + JsonSchema + 'static {
    const NAME: &str;
    const TITLE: &str;
    const EFFECT: Effect;
    const TOOLSET: Toolset = Toolset::Sandbox;
    const FETCHES: bool = false;
    const QUEUE: Queue = Queue::Quick;
    /// The structured content that every reply has, or `()`. A tool that can show an image has none: see `with_images`.
    type Report: Serialize + JsonSchema + 'static;

    fn description(server: &Server) -> String;

    /// Whether the call could touch files, and so must bring its policy under `--sandbox inherit-codex`.
    fn needs_policy(&self, _server: &Server) -> bool {
        true
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult;
}

#[derive(Eq, PartialEq)]
enum Effect {
    Reads,
    /// Doing it twice is as doing it once.
    Replaces,
    Changes,
    /// It changes things, but clients are used to not asking about each line of a REPL.
    Converses,
}

macro_rules! tools {
    ($($tool:ty),*) => {
        pub fn list(server: &Server) -> Vec<rmcp::model::Tool> {
            [$(is_listed::<$tool>(server).then(|| definition::<$tool>(server))),*].into_iter().flatten().collect()
        }

        pub fn queue(name: &str) -> Queue {
            match name {
                $(<$tool>::NAME => <$tool>::QUEUE,)*
                _ => Queue::Quick,
            }
        }

        async fn dispatch(server: &Arc<Server>, name: &str, arguments: JsonObject, call: &Call) -> CallToolResult {
            match name {
                $(<$tool>::NAME if is_listed::<$tool>(server) => parse_and_call::<$tool>(server, arguments, call).await,)*
                _ => {
                    let names: Vec<_> = list(server).into_iter().map(|tool| tool.name).collect();
                    refusal(format!("Tool {name} not found. The tools are {}", names.join(", ")))
                }
            }
        }
    };
}

tools!(
    execute_python::ExecutePython,
    execute_bash::ExecuteBash,
    read_file::ReadFile,
    write_file::WriteFile,
    edit_file::EditFile,
    list_files::ListFiles,
    delete_file::DeleteFile,
    install_packages::InstallPackages,
    scan_mcp_server::ScanMcpServer,
    repl::Repl,
    repl::ReplReset
);

fn definition<T: Tool>(server: &Server) -> rmcp::model::Tool {
    let hints = ToolAnnotations::new()
        .read_only(T::EFFECT == Effect::Reads)
        .destructive(matches!(T::EFFECT, Effect::Replaces | Effect::Changes))
        .idempotent(matches!(T::EFFECT, Effect::Reads | Effect::Replaces))
        .open_world(T::FETCHES);
    let tool = rmcp::model::Tool::new(T::NAME, T::description(server), JsonObject::new()).with_title(T::TITLE);
    let tool = tool.with_input_schema::<T>().with_annotations(hints);
    if TypeId::of::<T::Report>() == TypeId::of::<()>() { tool } else { tool.with_output_schema::<T::Report>() }
}

fn is_listed<T: Tool>(server: &Server) -> bool {
    server.config.serving.toolsets.contains(&T::TOOLSET)
}

pub async fn call(server: &Arc<Server>, name: &str, arguments: JsonObject, call: &Call) -> CallToolResult {
    server.log.event("tool_call_begin", || json!({ "call_id": call.id, "tool": name, "arguments": arguments }));
    let mut result = tokio::select! {
        biased;
        result = dispatch(server, name, arguments, call) => result,
        never = report_progress(call) => match never {},
    };
    // A message can quote an argument, however long.
    if result.is_error == Some(true)
        && let [ContentBlock::Text(block)] = &mut result.content[..]
        && block.text.len() > long_output::ERROR
    {
        block.text = Part::new(std::mem::take(&mut block.text), "error").cut(long_output::ERROR, server.session.fs());
    }
    let event = if result.is_error == Some(true) { "tool_call_error" } else { "tool_call_end" };
    server.log.event(event, || json!({ "call_id": call.id, "tool": name, "result": result }));
    result
}

/// Tells a client that asked for it that the call is still waiting, which also keeps its own deadline away.
pub async fn report_progress(call: &Call) -> std::convert::Infallible {
    let started = Instant::now();
    let Some(token) = call.meta.get_progress_token() else { return std::future::pending().await };
    loop {
        tokio::time::sleep(PROGRESS_INTERVAL).await;
        let seconds = started.elapsed().as_secs_f64();
        let notice =
            ProgressNotificationParam::new(token.clone(), seconds).with_message(format!("running for {seconds:.0} s"));
        // A client that has gone needs no notice.
        let _ = call.peer.notify_progress(notice).await;
    }
}

async fn parse_and_call<T: Tool>(server: &Arc<Server>, arguments: JsonObject, call: &Call) -> CallToolResult {
    let tool: T = match serde_path_to_error::deserialize(serde_json::Value::Object(arguments)) {
        Ok(tool) => tool,
        Err(error) => return refusal(format!("Invalid arguments for tool {}: {error}", T::NAME)),
    };
    if tool.needs_policy(server)
        && let Err(fault) = server.adopt_policy(call).await
    {
        return CallToolResult::error(vec![ContentBlock::text(format!("worker error: {fault}"))]);
    }
    tool.call(server, call).await
}

/// A result and not a protocol error, so that the model sees it and can try again.
fn refusal(reason: String) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(format!("MCP error -32602: {reason}"))])
}

/// Where there is structured content, clients show the model that and not the text. So each must say everything.
fn reply(text: impl Into<String>, report: &impl Serialize) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text.into())]);
    result.structured_content = serde_json::to_value(report).ok();
    result
}

fn failed(text: String, report: &impl Serialize) -> CallToolResult {
    let mut result = reply(text, report);
    result.is_error = Some(true);
    result
}

/// Codex drops the images of a result that has structured content, so the report moves to where no model looks.
fn with_images(mut result: CallToolResult, images: Vec<ContentBlock>) -> CallToolResult {
    if !images.is_empty() {
        result.content.extend(images);
        let report = result.structured_content.take().unwrap_or_default();
        result.meta.get_or_insert_default().0.insert(REPORT_META.into(), report);
    }
    result
}

/// The report of a tool that changes a file.
#[derive(JsonSchema, Serialize)]
struct Changed {
    success: bool,
    error: Option<String>,
}

fn changed(outcome: Result<String, String>) -> CallToolResult {
    match outcome {
        Ok(done) => reply(format!("✓ {done}"), &Changed { success: true, error: None }),
        Err(reason) => failed(format!("✗ Error: {reason}"), &Changed { success: false, error: Some(reason) }),
    }
}
