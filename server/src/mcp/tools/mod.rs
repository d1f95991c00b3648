//! The tools. Each is a file with its arguments, its result and its description.

mod delete_file;
mod edit_file;
mod execute_bash;
mod execute_python;
mod install_packages;
pub mod list_files;
pub mod read_file;
mod write_file;

use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ToolAnnotations};
use rmcp::service::RequestContext;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Server;

type Call = RequestContext<RoleServer>;

/// Implemented by a tool's arguments, whose doc comments describe them to the model.
trait Tool: DeserializeOwned + JsonSchema + 'static {
    const NAME: &str;
    const TITLE: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;
    /// Its structured content.
    type Report: Serialize + JsonSchema + 'static;

    async fn call(self, server: &Server, call: &Call) -> CallToolResult;
}

#[derive(Eq, PartialEq)]
enum Effect {
    Reads,
    /// Doing it twice is as doing it once.
    Replaces,
    Changes,
}

macro_rules! tools {
    ($($tool:ty),*) => {
        pub fn list() -> Vec<rmcp::model::Tool> {
            vec![$(definition::<$tool>()),*]
        }

        pub async fn call(server: &Server, name: &str, arguments: JsonObject, call: &Call) -> CallToolResult {
            match name {
                $(<$tool>::NAME => parse_and_call::<$tool>(server, arguments, call).await,)*
                _ => refusal(format!("Tool {name} not found. The tools are {}", [$(<$tool>::NAME),*].join(", "))),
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
    install_packages::InstallPackages
);

fn definition<T: Tool>() -> rmcp::model::Tool {
    let hints = ToolAnnotations::new()
        .read_only(T::EFFECT == Effect::Reads)
        .destructive(T::EFFECT != Effect::Reads)
        .idempotent(T::EFFECT != Effect::Changes)
        .open_world(false);
    let tool = rmcp::model::Tool::new(T::NAME, T::DESCRIPTION, JsonObject::new()).with_title(T::TITLE);
    tool.with_input_schema::<T>().with_output_schema::<T::Report>().with_annotations(hints)
}

async fn parse_and_call<T: Tool>(server: &Server, arguments: JsonObject, call: &Call) -> CallToolResult {
    match serde_path_to_error::deserialize::<_, T>(serde_json::Value::Object(arguments)) {
        Ok(tool) => tool.call(server, call).await,
        Err(error) => refusal(format!("Invalid arguments for tool {}: {error}", T::NAME)),
    }
}

/// A result and not a protocol error, so that the model sees it and can try again.
fn refusal(reason: String) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(format!("MCP error -32602: {reason}"))])
}

fn reply(text: impl Into<String>, report: &impl Serialize) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text.into())]);
    result.structured_content = serde_json::to_value(report).ok();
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
        Err(reason) => reply(format!("✗ Error: {reason}"), &Changed { success: false, error: Some(reason) }),
    }
}
