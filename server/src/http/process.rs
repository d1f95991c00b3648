//! A client's own `heimdall serve`, with its own folder.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::{env, io};

use axum::http::StatusCode;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::{Semaphore, mpsc};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::gate::Refusal;
use crate::Failure;
use crate::config::Config;

/// Messages that wait for a slow reader, in each direction. Each may be large, and the process has its own queues.
const QUEUE: usize = 1;
/// The server's own process for listing tools.
const LOBBIES: usize = 1;

pub struct Launcher {
    program: PathBuf,
    /// Holds each client's folder.
    root: TempDir,
    most_clients: usize,
    clients: Arc<Semaphore>,
    /// Held until a process is gone, and its files.
    leftovers: Arc<Semaphore>,
    ending: CancellationToken,
}

/// One message a line, each way. Dropping `life` ends the process.
pub struct Process {
    pub input: mpsc::Sender<Vec<u8>>,
    pub output: mpsc::Receiver<Vec<u8>>,
    pub life: Life,
}

pub struct Life {
    _end: DropGuard,
    _place: tokio::sync::OwnedSemaphorePermit,
}

const MAX_LEFTOVERS: u32 = 1 << 20;

impl Launcher {
    pub fn new(most_clients: usize, config: &Config) -> Result<Self, Failure> {
        let parent = config.workspace.folder().map_or_else(env::temp_dir, Path::to_owned);
        let root = tempfile::Builder::new()
            .prefix("heimdall-")
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in(&parent);
        // This name stays good when the file is replaced by an upgrade.
        let own = PathBuf::from("/proc/self/exe");
        Ok(Self {
            program: if own.exists() { own } else { crate::recovery::own_path() },
            root: root
                .map_err(|error| format!("cannot make a folder for the workspaces in {}: {error}", parent.display()))?,
            most_clients,
            clients: Arc::new(Semaphore::new(most_clients + LOBBIES)),
            leftovers: Arc::new(Semaphore::new(MAX_LEFTOVERS as usize)),
            ending: CancellationToken::new(),
        })
    }

    pub fn launch(&self) -> Result<Process, Refusal> {
        let unavailable = |reason| Refusal(StatusCode::SERVICE_UNAVAILABLE, reason);
        let full =
            format!("the server has its limit of {} clients (--max-clients); try again later", self.most_clients);
        let place = self.clients.clone().try_acquire_owned().map_err(|_| unavailable(full.clone()))?;
        let leftover = self.leftovers.clone().try_acquire_owned().map_err(|_| unavailable(full))?;
        let (folder, mut child) =
            self.spawn().map_err(|error| unavailable(format!("cannot start a sandbox: {error}")))?;
        let ((input, requests), (replies, output)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
        let end = self.ending.child_token();
        let life = Life { _end: end.clone().drop_guard(), _place: place };
        tokio::spawn(async move {
            if let (Some(stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) {
                tokio::select! {
                    _ = write(requests, stdin) => {}
                    _ = read(stdout, replies) => {}
                    () = end.cancelled() => {}
                }
            }
            // It has nothing to save.
            _ = child.kill().await;
            _ = tokio::task::spawn_blocking(move || remove(folder)).await;
            drop(leftover);
        });
        Ok(Process { input, output, life })
    }

    pub async fn end_all(&self) {
        self.ending.cancel();
        _ = self.leftovers.acquire_many(MAX_LEFTOVERS).await;
    }

    /// It gets this process's own flags, and so the same limits.
    fn spawn(&self) -> io::Result<(TempDir, Child)> {
        let folder = tempfile::tempdir_in(&self.root)?;
        let mut arguments = env::args_os();
        let mut command = Command::new(&self.program);
        command.arg0(arguments.next().unwrap_or_default()).args(arguments);
        command.arg(OsString::from_iter(["--client-folder=".as_ref(), folder.path().as_os_str()]));
        command
            .env_remove("HEIMDALL_TOKEN")
            .env_remove("MCP_REPL_INTERPRETER")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        // Ctrl-C at the terminal is for the server alone, which lets the calls finish.
        Ok((folder, command.process_group(0).kill_on_drop(true).spawn()?))
    }
}

async fn write(mut requests: mpsc::Receiver<Vec<u8>>, mut stdin: ChildStdin) -> io::Result<()> {
    while let Some(mut line) = requests.recv().await {
        line.push(b'\n');
        stdin.write_all(&line).await?;
    }
    Ok(())
}

async fn read(stdout: ChildStdout, replies: mpsc::Sender<Vec<u8>>) -> io::Result<()> {
    let mut lines = BufReader::new(stdout).split(b'\n');
    while let Some(line) = lines.next_segment().await?
        && replies.send(line).await.is_ok()
    {}
    Ok(())
}

/// Guest code may have taken away the permissions that removing needs.
fn remove(folder: TempDir) {
    if std::fs::remove_dir_all(&folder).is_ok() {
        return;
    }
    let mut pending = vec![folder.path().to_owned()];
    while let Some(path) = pending.pop() {
        _ = std::fs::set_permissions(&path, PermissionsExt::from_mode(0o700));
        let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
        pending.extend(entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir())).map(|it| it.path()));
    }
}
