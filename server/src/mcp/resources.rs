//! The workspace and its files, as resources.

use data_encoding::BASE64;
use heimdall_engine::WORKSPACE;
use heimdall_engine::vfs::FileKind;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::model::{CompletionInfo, ErrorData, Resource, ResourceContents, ResourceTemplate};

use super::Server;
use super::tools::{list_files, read_file};

pub const FILES: &str = "workspace://files";
const FILE: &str = "workspace://file/";
const INFO: &str = "heimdall://info";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// The protocol allows no more.
const MAX_COMPLETIONS: usize = 100;
const MAX_LISTED_FILES: usize = 100;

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
    let error = |reason: String| text(format!("Error: {reason}"));
    Ok(match source(uri)? {
        None => text(info(server)).with_mime_type("text/markdown"),
        Some(top) if uri == FILES => {
            list_files::entries(server, &top).map_or_else(error, |entries| match entries.as_slice() {
                [] => text("Workspace is empty".into()),
                entries => text(format!("# Workspace Files\n\n{}", list_files::lines(entries, "- "))),
            })
        }
        Some(path) => match read_file::content(server, &path, None) {
            Ok(bytes) => String::from_utf8(bytes).map_or_else(|binary| blob(binary.as_bytes(), uri), text),
            Err(reason) => error(reason),
        },
    })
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

pub fn file_uri(path: &str) -> String {
    format!("{FILE}{}", utf8_percent_encode(path, ESCAPED))
}

pub fn blob(bytes: &[u8], uri: &str) -> ResourceContents {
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
    let milliseconds = |time: Option<std::time::Duration>| time.unwrap_or_default().as_millis();
    let limits = &server.config.limits;
    format!(
        "# Heimdall {version}\n\n\
         - Workspace: {WORKSPACE}\n\
         - Its folder on the host: {host}\n\
         - Python 3.14 (RustPython) with its standard library. A call has {python} ms.\n\
         - bash 5.2's language, with the commands that `ls /bin` lists. A call has {bash} ms.\n\
         - Both see the same files, and keep their state between calls. /tmp is in memory.\n\
         - There is no network, and no other file or program of the host.\n",
        version = env!("CARGO_PKG_VERSION"),
        python = milliseconds(limits.python_time),
        bash = milliseconds(limits.bash_time),
    )
}
