use std::sync::Arc;

use heimdall_engine::vfs::path;
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool, failed, reply};
use crate::mcp::paths::failure;
use crate::mcp::{Server, long_output};

/// The bytes of JSON that an entry takes besides its name.
const ENTRY_SIZE: usize = 48;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFiles {
    /// A folder, absolute or relative to /workspace. By default the workspace itself.
    path: Option<String>,
}

#[derive(JsonSchema, Serialize)]
pub struct Report {
    success: bool,
    files: Vec<Entry>,
    error: Option<String>,
    /// Where the whole list is, if `files` is only its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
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
    const EFFECT: Effect = Effect::Reads;
    type Report = Report;

    fn description(_: &Server) -> String {
        "List one folder, with the size of each file. A long list is cut, and the reply names a file that has all of it.".into()
    }

    async fn call(self, server: &Arc<Server>, _: &Call) -> CallToolResult {
        let mut files = match entries(server, &self.path.unwrap_or_default()) {
            Ok(files) => files,
            Err(reason) => {
                let text = format!("Error: {reason}");
                return failed(text, &Report { success: false, files: Vec::new(), error: Some(reason), note: None });
            }
        };
        let (total, mut used) = (files.len(), 0);
        let fits = |entry: &&Entry| {
            used += long_output::json_size(entry.name.as_bytes()) + ENTRY_SIZE;
            used <= long_output::REPLY
        };
        let shown = files.iter().take_while(fits).count();
        let note = (shown < total).then(|| {
            let rest = long_output::keep(&(lines(&files, "") + "\n"), "list", server.session.fs());
            format!("The first {shown} of {total} entries are shown; {rest}")
        });
        files.truncate(shown);
        let text = match &note {
            _ if total == 0 => "Directory is empty".into(),
            Some(note) => format!("{}\n...[{note}]...", lines(&files, "")),
            None => lines(&files, ""),
        };
        reply(text, &Report { success: true, files, error: None, note })
    }
}

pub fn entries(server: &Server, given: &str) -> Result<Vec<Entry>, String> {
    let (fs, folder) = (server.session.fs(), server.resolve(given)?);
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
