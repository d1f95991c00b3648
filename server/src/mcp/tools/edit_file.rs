use std::sync::Arc;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use heimdall_engine::vfs::{Edit, Error, ErrorKind};
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Changed, Effect, Tool, changed};
use crate::mcp::paths::failure;
use crate::mcp::{Server, describe};

/// The file is held in memory twice.
const LARGEST: usize = 256 << 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditFile {
    /// Absolute, or relative to /workspace.
    path: String,
    /// The exact text to replace. It must occur once, unless replace_all is set.
    old_string: String,
    /// The text to put in its place.
    new_string: String,
    /// Replace every occurrence.
    #[serde(default)]
    replace_all: bool,
}

impl Tool for EditFile {
    const NAME: &str = "edit_file";
    const TITLE: &str = "Edit a file";
    const EFFECT: Effect = Effect::Changes;
    type Report = Changed;

    fn description(server: &Server) -> String {
        format!(
            "Replace an exact string in a text file of up to {}, and leave the rest as it is.",
            describe::size(server.config.workspace_quota.max_file_size().min(LARGEST as u64))
        )
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        let edited = self.edit(server, call).await;
        changed(
            edited.map(|count| {
                format!("Replaced {count} occurrence{} in {}", if count == 1 { "" } else { "s" }, self.path)
            }),
        )
    }
}

impl EditFile {
    async fn edit(&self, server: &Server, call: &Call) -> Result<usize, String> {
        let (fs, path) = (server.session.fs(), server.resolve_file(&self.path)?);
        let change = |edit: Edit| {
            let refuse = |why: String| Error::new(ErrorKind::InvalidInput, why);
            if fs.metadata(&path)?.len > LARGEST as u64 {
                return Err(refuse(too_large()));
            }
            let (content, count) = self.apply_in_its_encoding(&fs.read(&path)?).map_err(refuse)?;
            edit.write(&content).map(|()| count)
        };
        server.edit_file(&path, &call.ct, change).await.map_err(|error| failure(&self.path, error))
    }

    /// As [`apply`](Self::apply), so that the file stays in one encoding.
    fn apply_in_its_encoding(&self, content: &[u8]) -> Result<(Vec<u8>, usize), String> {
        let convert = |why: &str| Err(format!("{why}; convert it to UTF-8 with iconv, or edit it with Python"));
        match Encoding::for_bom(content) {
            Some((encoding, _)) if encoding != UTF_8 => {
                let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(content) else {
                    return convert("the file is not valid UTF-16");
                };
                let (edited, count) = self.apply(text.as_bytes())?;
                let to_bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
                Ok((edited.to_str_lossy().encode_utf16().flat_map(to_bytes).collect(), count))
            }
            _ if content.contains(&0) => convert("the file has NUL bytes, so it is binary or UTF-16 without a mark"),
            _ if !self.new_string.is_ascii() && !content.is_utf8() => {
                convert("the file is not UTF-8, so new_string may only be ASCII")
            }
            _ => self.apply(content),
        }
    }

    /// The new content, and the number of replacements.
    fn apply(&self, content: &[u8]) -> Result<(Vec<u8>, usize), String> {
        if self.old_string.is_empty() {
            return Err("old_string is empty; write_file replaces a whole file".into());
        }
        // A model writes `\n`, whatever the file has, unless the line ends are what it means to change.
        let is_crlf = content.contains_str("\r\n") && content.find_iter("\n").all(|at| content[..at].ends_with(b"\r"));
        let [old, new] = [&self.old_string, &self.new_string].map(|text| {
            if is_crlf && !self.old_string.contains('\r') {
                text.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                text.clone()
            }
        });
        match content.find_iter(&old).count() {
            0 if !content.is_utf8() => {
                Err("old_string was not found, and the file is not UTF-8; convert it with iconv".into())
            }
            0 if content.contains_str("\r\n") && !is_crlf => {
                Err("old_string was not found; note that some of the file's lines end in \\r\\n".into())
            }
            0 => Err("old_string was not found; it must match exactly, white space included".into()),
            count @ 2.. if !self.replace_all => {
                Err(format!("old_string occurs {count} times; include more of the text around it, or set replace_all"))
            }
            1 if !self.replace_all && content.find(&old) != content.rfind(&old) => {
                Err("old_string occurs twice, overlapping itself; include more of the text around it".into())
            }
            count if count.saturating_mul(new.len()) > LARGEST => Err(too_large()),
            count => Ok((content.replace(old, new), count)),
        }
    }
}

fn too_large() -> String {
    format!("edit_file takes files of up to {}MB; use sed or Python", LARGEST >> 20)
}
