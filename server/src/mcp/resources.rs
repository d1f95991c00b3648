//! The workspace and its files, as resources.

use std::io::Read;

use data_encoding::BASE64;
use heimdall_engine::WORKSPACE;
use heimdall_engine::vfs::{ErrorKind, FileKind, OpenOptions};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::model::{CompletionInfo, ErrorData, Resource, ResourceContents, ResourceTemplate};
use serde_json::json;

use super::paths::failure;
use super::tools::list_files;
use super::{Server, describe, long_output};
use crate::console::Language;

pub const FILES: &str = "workspace://files";
const FILE: &str = "workspace://file/";
const INFO: &str = "heimdall://info";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// The protocol allows no more.
const MAX_COMPLETIONS: usize = 100;
const MAX_LISTED_FILES: usize = 100;
const MAX_FILE_SIZE: u64 = 16 << 20;

/// The two fixed ones, and the files at the top of the workspace.
pub fn list(server: &Server) -> Vec<Resource> {
    let files =
        server.session.fs().read_dir(WORKSPACE).unwrap_or_default().into_iter().filter(|it| it.kind == FileKind::File);
    let names = files.filter_map(|file| String::from_utf8(file.name).ok()).filter(|name| !name.starts_with('.'));
    let fixed = [
        Resource::new(FILES, "workspace-files")
            .with_description("The top of the workspace")
            .with_mime_type("text/plain"),
        Resource::new(INFO, "heimdall-info")
            .with_description("What this sandbox offers")
            .with_mime_type("text/markdown"),
    ];
    fixed.into_iter().chain(names.take(MAX_LISTED_FILES).map(|name| Resource::new(file_uri(&name), name))).collect()
}

pub fn templates() -> Vec<ResourceTemplate> {
    let file = ResourceTemplate::new(format!("{FILE}{{path}}"), "workspace-file");
    vec![file.with_description("A file of the workspace; a binary one is a blob").with_mime_type("text/plain")]
}

pub fn read(server: &Server, uri: &str) -> Result<ResourceContents, ErrorData> {
    let text = |text: String| ResourceContents::text(text, uri).with_mime_type("text/plain");
    Ok(match source(uri)? {
        None => text(info(server)).with_mime_type("text/markdown"),
        Some(top) if uri == FILES => {
            match list_files::entries(server, &top).map_err(|reason| ErrorData::internal_error(reason, None))? {
                entries if entries.is_empty() => text("Workspace is empty".into()),
                entries => text(format!("# Workspace Files\n\n{}", list_files::lines(&entries, "- "))),
            }
        }
        Some(path) => match String::from_utf8(file(server, &path, uri)?) {
            // Each control character takes six bytes of JSON.
            Ok(content) if long_output::json_size(content.as_bytes()) > 3 * content.len() => {
                blob(content.as_bytes(), uri)
            }
            Ok(content) => text(content),
            Err(binary) => blob(binary.as_bytes(), uri),
        },
    })
}

fn file(server: &Server, given: &str, uri: &str) -> Result<Vec<u8>, ErrorData> {
    let not_found = |reason| ErrorData::resource_not_found(reason, Some(json!({ "uri": uri })));
    let path = server.resolve_file(given).map_err(not_found)?;
    let file = server.session.fs().open(&path, OpenOptions::READ).map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => not_found(failure(given, error)),
        _ => ErrorData::internal_error(failure(given, error), None),
    })?;
    let mut bytes = Vec::new();
    match file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes) {
        Err(error) => Err(ErrorData::internal_error(failure(given, error), None)),
        Ok(size) if size as u64 > MAX_FILE_SIZE => {
            let limit = describe::size(MAX_FILE_SIZE);
            let reason = format!("a resource has at most {limit}; the tool read_file reads text in parts");
            Err(ErrorData::invalid_params(failure(given, reason), None))
        }
        Ok(_) => Ok(bytes),
    }
}

/// The path that a resource shows, if it shows one.
pub fn source(uri: &str) -> Result<Option<String>, ErrorData> {
    match (uri, uri.strip_prefix(FILE)) {
        (INFO, _) => Ok(None),
        (FILES, _) => Ok(Some(WORKSPACE.into())),
        (_, Some(path)) => Ok(Some(percent_decode_str(path).decode_utf8_lossy().into())),
        _ => {
            let message = format!("Resource {uri} not found: there are {FILES}, {FILE}{{path}} and {INFO}");
            Err(ErrorData::resource_not_found(message, None))
        }
    }
}

fn file_uri(path: &str) -> String {
    format!("{FILE}{}", utf8_percent_encode(path, ESCAPED))
}

fn blob(bytes: &[u8], uri: &str) -> ResourceContents {
    ResourceContents::blob(BASE64.encode(bytes), uri).with_mime_type("application/octet-stream")
}

pub fn complete_path(server: &Server, typed: &str) -> CompletionInfo {
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |at| at + 1));
    let entries = list_files::entries(server, folder).unwrap_or_default();
    let matches = entries.iter().filter(|entry| entry.name.starts_with(start));
    let paths = matches.map(|entry| format!("{folder}{}{}", entry.name, if entry.is_directory { "/" } else { "" }));
    let mut paths: Vec<_> = paths.collect();
    let total = paths.len();
    paths.truncate(MAX_COMPLETIONS);
    CompletionInfo::with_pagination(paths, total.try_into().ok(), total > MAX_COMPLETIONS).unwrap_or_default()
}

fn info(server: &Server) -> String {
    let project = server.policy.as_ref().map(|policy| policy.project.as_path());
    let host = project
        .or(server.config.workspace.folder())
        .map_or("none, it is in memory".into(), |it| it.display().to_string());
    let host = if server.config.serving.is_remote { "not shown over the network".into() } else { host };
    format!(
        "# Heimdall {version}\n\n\
         - Workspace: {WORKSPACE}\n\
         - Its folder on the host: {host}\n\
         - Python 3.14 (RustPython) with its standard library. {python}\n\
         - bash 5.2's language, with the commands that `ls /bin` lists. {bash}\n\
         - Both see the same files, and keep their state between calls.\n\
         - {sizes} {memory}\n\
         - Code has no network, and runs no program of the host. {packages}\n",
        version = env!("CARGO_PKG_VERSION"),
        python = describe::time_limit(server, Language::Python),
        bash = describe::time_limit(server, Language::Bash),
        sizes = describe::size_limits(server),
        memory = describe::memory_limit(server),
        packages = describe::packages(server),
    )
}
