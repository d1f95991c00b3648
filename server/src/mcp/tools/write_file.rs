use std::sync::Arc;

use heimdall_engine::vfs::{ErrorKind, path};
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Changed, Effect, Tool, changed};
use crate::mcp::Server;
use crate::mcp::paths::{Purpose, failure};

#[derive(Deserialize, JsonSchema)]
pub struct WriteFile {
    /// Relative to /workspace.
    path: String,
    /// The whole new content.
    content: String,
}

impl Tool for WriteFile {
    const NAME: &str = "write_file";
    const TITLE: &str = "Write a file";
    const DESCRIPTION: &str = "Create or replace a text file in the workspace. Missing folders are made.";
    const EFFECT: Effect = Effect::Replaces;
    type Report = Changed;

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        changed(self.write(server, call).await.map(|()| format!("Written to {}", self.path)))
    }
}

impl WriteFile {
    async fn write(&self, server: &Server, call: &Call) -> Result<(), String> {
        let (fs, file) = (server.session.fs(), server.resolve(&self.path, Purpose::Change)?);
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
