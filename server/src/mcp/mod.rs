//! The MCP server: its life from the handshake to its end or renewal.

mod debug_log;
mod describe;
mod edits;
mod handler;
mod long_output;
mod paths;
mod prompts;
mod repl;
mod resources;
mod runs;
mod subscriptions;
mod tools;
pub mod wire;

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use heimdall_engine::{Allocator, Session, Snapshot};
use rmcp::service::{ServerInitializeError, serve_directly};
use rmcp::{Peer, RoleServer, ServiceExt};
use serde::{Deserialize, Serialize};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use self::debug_log::DebugLog;
use self::edits::EditQueues;
pub use self::repl::BundleQuota;
use self::repl::Repl;
use self::subscriptions::{Interests, Subscriptions};
#[cfg(feature = "http")]
pub use self::tools::{REPORT_META, report_progress};
use self::wire::{Backlog, Wire};
use crate::Failure;
use crate::config::Config;
use crate::recovery::{Fault, Faults, Renewal};
use crate::sandbox::Policy;

/// How often it looks for damage that was done between calls.
const INSPECTION: Duration = Duration::from_secs(1);

/// What all requests share.
struct Server {
    config: Config,
    session: Session,
    wire: Wire,
    log: DebugLog,
    repl: Repl,
    subscriptions: Subscriptions,
    edit_queues: EditQueues,
    policy: Option<Policy>,
    /// The policy that a call has brought, for the next process.
    next_policy: OnceLock<Policy>,
    /// Why the process is about to end. It is set before `closing` is cancelled.
    ending: OnceLock<Ending>,
    closing: CancellationToken,
    /// Python holds variables whose loss the model would have to hear of.
    python_has_state: AtomicBool,
    /// A renewal took them, and no Python call has said so yet.
    python_was_reset: AtomicBool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Ending {
    Shutdown,
    Stuck,
    NewPolicy,
    Fault(Fault),
}

/// What a renewed process starts with.
#[derive(Deserialize, Serialize)]
struct Handover {
    /// The client's side of the handshake, as JSON, if the protocol version has one.
    handshake: Option<String>,
    input: Backlog,
    session: Option<Snapshot>,
    python_was_reset: bool,
    inherited_policy: Option<Policy>,
    repl: repl::Saved,
    interests: Interests,
    bundle_folder: Option<PathBuf>,
    log: DebugLog,
}

impl Handover {
    /// What the first process starts with.
    fn first(config: &Config) -> Result<Self, Failure> {
        let log = DebugLog::create(config.serving.debug_folder.as_ref())?;
        let create = |parent: &PathBuf| {
            tempfile::Builder::new()
                .prefix("mcp-repl-output-")
                .permissions(PermissionsExt::from_mode(0o700))
                .tempdir_in(parent.canonicalize()?)
        };
        let bundle_folder = config.serving.repl.bundles_under.as_ref().map(create).transpose();
        let bundle_folder = bundle_folder
            .map_err(|error| format!("cannot make a folder for long output: {error}"))?
            .map(|it| it.keep());
        Ok(Self {
            handshake: None,
            input: Backlog::new(config.max_request_size),
            session: None,
            python_was_reset: false,
            inherited_policy: None,
            repl: repl::Saved::new(&config.serving.repl, bundle_folder.as_deref()),
            interests: Interests::default(),
            bundle_folder,
            log,
        })
    }
}

pub fn serve(config: Config) -> Result<u8, Failure> {
    let handover = Renewal::inheritance()?.map_or_else(|| Handover::first(&config), Ok)?;
    let bundle_folder = handover.bundle_folder.clone();
    let ended = serve_until_renewed(config, handover);
    bundle_folder.map(std::fs::remove_dir_all).transpose()?;
    ended.map(|()| 0)
}

fn serve_until_renewed(config: Config, handover: Handover) -> Result<(), Failure> {
    let renewal = Renewal::prepare()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    match runtime.block_on(live(config, &renewal, handover))? {
        Some(handover) => Err(format!("cannot renew the process: {}", renewal.renew(&handover).unwrap_err()).into()),
        None => Ok(()),
    }
}

async fn live(config: Config, renewal: &Renewal, handover: Handover) -> Result<Option<Handover>, Failure> {
    let Handover { handshake, input, session, python_was_reset, inherited_policy, repl, interests, bundle_folder, log } =
        handover;
    let policy = inherited_policy.clone().or_else(|| config.policy());
    let builder = config.session(policy.as_ref(), bundle_folder.as_deref())?;
    log.line("startup.log", || format!("heimdall {} started: {:?}", env!("CARGO_PKG_VERSION"), config.limits));
    log.line("worker-startup.log", || "there is no worker process: Python runs in the server".into());
    log.record("sandbox-state.jsonl", "sandbox_state", || serde_json::to_value(&policy).unwrap_or_default());
    let server = Arc::new(Server {
        session: session.into_iter().fold(builder, heimdall_engine::Builder::restore).build()?,
        wire: Wire::new(renewal.streams()?, input, log.clone()),
        repl: Repl::new(repl),
        subscriptions: Subscriptions::new(interests),
        edit_queues: EditQueues::default(),
        config,
        log,
        policy,
        next_policy: OnceLock::new(),
        ending: OnceLock::new(),
        closing: CancellationToken::new(),
        python_has_state: AtomicBool::new(false),
        python_was_reset: AtomicBool::new(python_was_reset),
    });
    let take_snapshot = snapshot_taker(server.clone())?;
    let on_fault = server.clone();
    Faults::catch()?.on_first(move |fault| on_fault.end(Ending::Fault(fault)))?;

    let peer = OnceLock::new();
    let mut conversation = std::pin::pin!(converse(server.clone(), handshake, &peer));
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    tokio::select! {
        outcome = &mut conversation => outcome?,
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        _ = hangup.recv() => {}
        () = server.wire.client_gone() => {}
        () = server.closing.cancelled() => {}
        () = server.damage() => server.end(Ending::Stuck),
    }
    server.end(Ending::Shutdown);
    server.repl.idle().await;
    server.close_python_files().await;
    server.log.event("end", || format!("{:?}", server.ending.get()).into());
    if server.ending.get() == Some(&Ending::Shutdown) {
        // The client may have stopped reading.
        let _ = tokio::time::timeout(Duration::from_secs(1), server.wire.settled()).await;
        return Ok(None);
    }
    server.wire.settled().await;
    let (mut repl, next_policy) = (server.repl.save(), server.next_policy.get().cloned());
    if next_policy.is_some() && inherited_policy.is_some() {
        repl.notices.push("[repl] sandbox policy changed; new session started".into());
    }
    Ok(Some(Handover {
        handshake: peer.get().and_then(Peer::peer_info).map(|info| serde_json::to_string(&*info)).transpose()?,
        input: server.wire.unanswered(),
        python_was_reset: [&server.python_has_state, &server.python_was_reset]
            .iter()
            .any(|it| it.load(Ordering::SeqCst)),
        repl,
        interests: server.subscriptions.interests.lock().clone(),
        bundle_folder,
        log: server.log.clone(),
        // Nothing that one policy allowed is carried into the next.
        session: if next_policy.is_some() { None } else { take_snapshot() },
        inherited_policy: next_policy.or(inherited_policy),
    }))
}

async fn converse(
    server: Arc<Server>,
    handshake: Option<String>,
    peer: &OnceLock<Peer<RoleServer>>,
) -> Result<(), Failure> {
    let (wire, handler) = (server.wire.clone(), handler::Handler(server.clone()));
    let service = match handshake {
        Some(handshake) => serve_directly(handler, wire, Some(serde_json::from_str(&handshake)?)),
        None => match handler.serve(wire).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            service => service?,
        },
    };
    peer.get_or_init(|| service.peer().clone());
    tokio::spawn(server.notify_subscriber(service.peer().clone()));
    service.waiting().await?;
    Ok(())
}

/// Gives a way to take the session's snapshot on another thread, in case a frozen one holds a file's lock.
/// That thread starts now, because there may be no memory for it then.
fn snapshot_taker(server: Arc<Server>) -> std::io::Result<impl FnOnce() -> Option<Snapshot>> {
    let ((ask, asked), (give, given)) = (mpsc::channel(), mpsc::channel());
    std::thread::Builder::new().name("snapshot".into()).spawn(move || {
        Allocator::exempt_this_thread();
        asked.recv().is_ok_and(|()| give.send(server.session.snapshot()).is_ok())
    })?;
    Ok(move || {
        let snapshot = ask.send(()).ok().and_then(|()| given.recv_timeout(Duration::from_secs(10)).ok());
        if snapshot.is_none() {
            tracing::error!("the shell's state and the files in memory could not be saved");
        }
        snapshot
    })
}

impl Server {
    /// Takes no more requests, and has those in flight answered. Only the first reason counts.
    fn end(&self, ending: Ending) {
        self.ending.get_or_init(|| ending);
        self.wire.pause();
        self.closing.cancel();
    }

    fn is_renewing(&self) -> bool {
        self.ending.get().is_some_and(|&ending| ending != Ending::Shutdown)
    }

    async fn damage(&self) {
        while !self.session.is_damaged() {
            tokio::time::sleep(INSPECTION).await;
        }
    }
}
