use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;
use std::{env, thread};

use heimdall_engine::vfs::{Mount, Vfs};
use heimdall_scanner::{CancelToken, Error, ErrorKind, Format, Policy, Scanner};
use rmcp::model::{CallToolResult, ContentBlock};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::{Semaphore, oneshot};

use super::{Call, Effect, Queue, Tool};
use crate::cli::Toolset;
use crate::config::Workspace;
use crate::mcp::Server;

/// Each scan uses every core, and can take hundreds of megabytes.
static TURNS: Semaphore = Semaphore::const_new(2);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScanMcpServer {
    /// A folder, a file, an archive, a tools/list reply saved as JSON, a client's config, an npm package (name or
    /// name@version), pypi:name, or a GitHub URL.
    target: String,
    /// strict also fails on running commands, on reading credentials and on anything unchecked.
    policy: Option<Preset>,
    /// Also send the names and versions of its dependencies to OSV, and report known vulnerabilities.
    online: Option<bool>,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Preset {
    Default,
    Strict,
}

impl Tool for ScanMcpServer {
    const NAME: &str = "scan_mcp_server";
    const TITLE: &str = "Vet an MCP server";
    const EFFECT: Effect = Effect::Reads;
    const TOOLSET: Toolset = Toolset::Scanner;
    const FETCHES: bool = true;
    const QUEUE: Queue = Queue::Scan;
    type Report = ();

    fn description(_: &Server) -> String {
        "Vet an MCP server, a package, an agent skill or a client's whole config without running \
        it. The reply is a verdict (PASS, WARN or FAIL), a risk score, the capabilities, and where each finding is: \
        prompt injection, leaks of credentials, install hooks and the like. It never repeats the scanned text."
            .into()
    }

    async fn call(self, server: &Arc<Server>, call: &Call) -> CallToolResult {
        let cancel = CancelToken::new();
        let scanned = async {
            let turn = TURNS.acquire().await;
            let ((give, given), server, cancel) = (oneshot::channel(), server.clone(), cancel.clone());
            // This thread descends from the server's, so unlike a lane's it has the network.
            let thread = thread::Builder::new().name("scan".into()).stack_size(8 << 20);
            let scan = move || _ = (give.send(self.scan(&server, &cancel).map_err(|error| error.to_string())), turn);
            thread.spawn(scan).map_err(|error| format!("cannot start a thread: {error}"))?;
            given.await.unwrap_or_else(|_| Err("the scan crashed".into()))
        };
        let outcome = tokio::select! {
            outcome = scanned => outcome,
            () = call.ct.cancelled() => Err("the scan was cancelled".into()),
            () = server.closing.cancelled() => Err("the server is restarting or ending; call again".into()),
        };
        cancel.cancel();
        match outcome {
            Ok(report) => CallToolResult::success(vec![ContentBlock::text(report)]),
            Err(cause) => CallToolResult::error(vec![ContentBlock::text(format!("Not scanned: {cause}"))]),
        }
    }
}

impl ScanMcpServer {
    fn scan(&self, server: &Server, cancel: &CancelToken) -> Result<String, Error> {
        let (config, workspace, target) = (&server.config, server.session.fs(), self.target.trim());
        let has_files = !matches!(config.workspace, Workspace::Memory) || server.policy.is_some();
        let scan = |scanner: Scanner, target: &str| {
            let fetcher = config.network.fetcher(server.policy.as_ref(), has_files);
            let scanner = scanner.fetcher(fetcher.only_known_hosts(config.network.allow_host.clone()));
            let policy = if self.policy == Some(Preset::Strict) { Policy::strict() } else { Policy::default() };
            let scanner = scanner.policy(policy).online(self.online == Some(true)).cancel_on(cancel.clone());
            Ok(scanner.scan_any(target)?.render(Format::Model))
        };
        let sees_host = has_files && !config.serving.is_remote;
        let host = Scanner::on_host();
        // A config that guest code can write could name any path of the host.
        let is_theirs = |path: &String| {
            let real = Path::new(path).canonicalize().unwrap_or_default();
            let inside = config.workspace.folder().and_then(|folder| real.strip_prefix(folder).ok());
            !workspace.is_writable(inside.unwrap_or(&real).as_os_str().as_bytes())
        };
        if let Some(path) = sees_host.then(|| host.installed_config(target)).flatten().filter(is_theirs) {
            return scan(host, &path);
        }
        // Under a sandbox mode the starting folder is the workspace, with the mode's rules.
        let start = (sees_host && config.serving.sandbox.mode.is_none()).then(starting_folder).flatten();
        let in_start =
            |start| Ok(scan(Scanner::new(start), target)? + "Paths are in the folder that the server started in.\n");
        let has = |fs: &Vfs| fs.metadata(target).is_ok();
        match start {
            Some(start) if has(&start) && !has(workspace) => in_start(start),
            Some(start) if has(&start) => scan(Scanner::new(workspace.clone()), target).or_else(|error: Error| {
                if error.kind() == ErrorKind::NothingToScan { in_start(start) } else { Err(error) }
            }),
            Some(start) if !has(workspace) => {
                // Without a fetcher this fails at once, and says so if the target is a slip for a path there.
                match Scanner::new(start).scan(target) {
                    Err(slip) if slip.kind() == ErrorKind::NotFound => Err(slip),
                    _ => scan(Scanner::new(workspace.clone()), target),
                }
            }
            _ => scan(Scanner::new(workspace.clone()), target),
        }
    }
}

/// Read-only, at its own path. Some clients start their servers in `/`, which is nobody's project.
fn starting_folder() -> Option<Vfs> {
    let folder = env::current_dir().ok().filter(|folder| folder.parent().is_some())?;
    let path = folder.as_os_str().as_bytes();
    Vfs::builder().mount(path, Mount::host(&folder).ok()?.read_only()).build().ok()?.enter(path).ok()
}
