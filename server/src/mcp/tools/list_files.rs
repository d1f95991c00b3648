use std::sync::Arc;

use heimdall_engine::vfs::path;
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool, reply};
use crate::mcp::paths::{Purpose, failure};
use crate::mcp::{Server, spill};

#[derive(Deserialize, JsonSchema)]
pub struct ListFiles {
    /// A folder, relative to /workspace. By default the workspace itself.
    path: Option<String>,
}

#[derive(JsonSchema, Serialize)]
pub struct Report {
    success: bool,
    files: Vec<Entry>,
    error: Option<String>,
}

#[derive(JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: String,
    pub is_directory: bool,
    size: i64,
}

impl Tool for ListFiles {
    const NAME: &str = "list_files";
    const TITLE: &str = "List a folder";
    const DESCRIPTION: &str = "List one folder of the workspace, with the size of each file.";
    const EFFECT: Effect = Effect::Reads;
    type Report = Report;

    async fn call(self, server: &Arc<Server>, _: &Call) -> CallToolResult {
        let (text, files, error) = match entries(server, &self.path.unwrap_or_default()) {
            Ok(files) if files.is_empty() => ("Directory is empty".into(), files, None),
            Ok(files) => (spill::shorten(lines(&files, ""), "list", server.session.fs()), files, None),
            Err(reason) => (format!("Error: {reason}"), Vec::new(), Some(reason)),
        };
        reply(text, &Report { success: error.is_none(), files, error })
    }
}

pub fn entries(server: &Server, given: &str) -> Result<Vec<Entry>, String> {
    let (fs, folder) = (server.session.fs(), server.resolve(given, Purpose::Read)?);
    let describe = |name: Vec<u8>| {
        let path = path::join(&folder, &name);
        let file = fs.metadata(&path).or_else(|_| fs.symlink_metadata(&path)).ok()?;
        let size = if file.is_dir() { 0 } else { file.len.cast_signed() };
        Some(Entry { name: String::from_utf8_lossy(&name).into(), is_directory: file.is_dir(), size })
    };
    let found = fs.read_dir(&folder).map_err(|error| failure(given, error))?;
    Ok(found.into_iter().filter_map(|entry| describe(entry.name)).collect())
}

pub fn lines(entries: &[Entry], prefix: &str) -> String {
    let line = |Entry { name, is_directory, size }: &Entry| {
        // A name with a line break must not pass for two entries.
        let name = if name.contains(char::is_control) { format!("{name:?}") } else { name.clone() };
        if *is_directory { format!("{prefix}📁 {name}") } else { format!("{prefix}📄 {name} ({size} bytes)") }
    };
    entries.iter().map(line).collect::<Vec<_>>().join("\n")
}
