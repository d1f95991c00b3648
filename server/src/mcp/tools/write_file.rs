use std::sync::Arc;

use heimdall_engine::vfs::{ErrorKind, path};
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Changed, Effect, Tool, changed};
use crate::mcp::paths::failure;
use crate::mcp::{Server, describe};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WriteFile {
    /// Absolute, or relative to /workspace.
    path: String,
    /// The whole new content.
    content: String,
}

impl Tool for WriteFile {
    const NAME: &str = "write_file";
    const TITLE: &str = "Write a file";
    const EFFECT: Effect = Effect::Replaces;
    type Report = Changed;

    fn description(server: &Server) -> String {
        format!(
            "Create a UTF-8 text file, or replace all of one; to append, use >> in bash. Missing folders are made. {}",
            describe::size_limits(server)
        )
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        changed(self.write(server, call).await.map(|()| format!("Written to {}", self.path)))
    }
}

impl WriteFile {
    async fn write(&self, server: &Server, call: &Call) -> Result<(), String> {
        let (fs, file) = (server.session.fs(), server.resolve_file(&self.path)?);
        if self.path.ends_with('/') {
            return Err(failure(&self.path, "a file's name cannot end in a slash"));
        }
        let folder = path::dirname(&file);
        if fs.metadata(folder).is_err() {
            fs.create_dir_all(folder).map_err(|error| failure(&self.path, error))?;
        }
        let written = server.edit_file(&file, &call.ct, |edit| edit.write(self.content.as_bytes())).await;
        written.map_err(|error| match error.kind() {
            // These begin with the words that clients look for.
            ErrorKind::FileTooLarge | ErrorKind::NoSpace => error.to_string(),
            _ => failure(&self.path, error),
        })
    }
}
