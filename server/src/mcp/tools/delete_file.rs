use std::sync::Arc;

use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Changed, Effect, Tool, changed};
use crate::mcp::Server;
use crate::mcp::paths::failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteFile {
    /// Absolute, or relative to /workspace.
    path: String,
}

impl Tool for DeleteFile {
    const NAME: &str = "delete_file";
    const TITLE: &str = "Delete a file";
    const EFFECT: Effect = Effect::Replaces;
    type Report = Changed;

    fn description(_: &Server) -> String {
        "Delete a file or an empty folder. For a whole tree, use rm -r in bash.".into()
    }

    async fn call(self, server: &Arc<Server>, _: &Call) -> CallToolResult {
        let fs = server.session.fs();
        changed(server.resolve(&self.path).and_then(|path| {
            if fs.mount_points().any(|at| at == path) {
                return Err(failure(&self.path, "the workspace and its roots cannot be deleted"));
            }
            let is_folder = fs.symlink_metadata(&path).is_ok_and(|file| file.is_dir());
            let removed = if is_folder { fs.remove_dir(&path) } else { fs.remove_file(&path) };
            removed.map(|()| format!("Deleted {}", self.path)).map_err(|error| failure(&self.path, error))
        }))
    }
}
