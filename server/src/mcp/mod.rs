//! The MCP server: its life from the handshake to its end or renewal.

mod handler;
mod lines;
mod paths;
mod port;
mod resources;
mod runs;
mod spill;
mod tools;
mod wire;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use heimdall_engine::{Allocator, Session, Snapshot};
use rmcp::service::{ServerInitializeError, serve_directly};
use rmcp::{Peer, RoleServer, ServiceExt};
use serde::{Deserialize, Serialize};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use self::lines::Lines;
use self::wire::Wire;
use crate::Failure;
use crate::config::Config;
use crate::recovery::{Fault, Faults, Renewal};

/// How often it looks for damage that was done between calls.
const INSPECTION: Duration = Duration::from_secs(1);

/// What all requests share.
struct Server {
    config: Config,
    session: Session,
    wire: Wire,
    /// Why the process is about to end. It is set before `closing` is cancelled.
    ending: OnceLock<Ending>,
    closing: CancellationToken,
    /// Python holds variables whose loss the model would have to hear of.
    python_has_state: AtomicBool,
    /// A renewal took them, and no Python call has said so yet.
    python_was_reset: AtomicBool,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Ending {
    Shutdown,
    Stuck,
    Fault(Fault),
}

/// What a renewed process starts with.
#[derive(Deserialize, Serialize)]
struct Handover {
    /// The client's side of the handshake, as JSON, if the protocol version has one.
    handshake: Option<String>,
    input: Lines,
    session: Option<Snapshot>,
    python_was_reset: bool,
}

pub fn serve(config: Config) -> Result<u8, Failure> {
    let handover = Renewal::inheritance()?;
    let renewal = Renewal::prepare()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    match runtime.block_on(live(config, &renewal, handover))? {
        Some(handover) => Err(format!("cannot renew the process: {}", renewal.renew(&handover).unwrap_err()).into()),
        None => Ok(0),
    }
}

async fn live(config: Config, renewal: &Renewal, handover: Option<Handover>) -> Result<Option<Handover>, Failure> {
    let fresh = || Handover {
        handshake: None,
        input: Lines::new(config.max_request_size),
        session: None,
        python_was_reset: false,
    };
    let Handover { handshake, input, session, python_was_reset } = handover.unwrap_or_else(fresh);
    let server = Arc::new(Server {
        session: session.into_iter().fold(config.session()?, heimdall_engine::Builder::restore).build()?,
        config,
        wire: Wire::new(renewal.streams()?, input),
        ending: OnceLock::new(),
        closing: CancellationToken::new(),
        python_has_state: AtomicBool::new(false),
        python_was_reset: AtomicBool::new(python_was_reset),
    });
    let on_fault = server.clone();
    Faults::catch()?.on_first(move |fault| on_fault.end(Ending::Fault(fault)))?;

    let peer = OnceLock::new();
    let mut conversation = std::pin::pin!(converse(server.clone(), handshake, &peer));
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    tokio::select! {
        outcome = &mut conversation => outcome?,
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        () = server.closing.cancelled() => {}
        () = server.damage() => server.end(Ending::Stuck),
    }
    server.end(Ending::Shutdown);
    if server.ending.get() == Some(&Ending::Shutdown) {
        // The client may have stopped reading.
        let _ = tokio::time::timeout(Duration::from_secs(1), server.wire.settled()).await;
        return Ok(None);
    }
    server.wire.settled().await;
    Ok(Some(Handover {
        handshake: peer.get().and_then(Peer::peer_info).map(|info| serde_json::to_string(&*info)).transpose()?,
        input: server.wire.unanswered(),
        python_was_reset: [&server.python_has_state, &server.python_was_reset]
            .iter()
            .any(|it| it.load(Ordering::SeqCst)),
        session: snapshot(server),
    }))
}

async fn converse(
    server: Arc<Server>,
    handshake: Option<String>,
    peer: &OnceLock<Peer<RoleServer>>,
) -> Result<(), Failure> {
    let (wire, handler) = (server.wire.clone(), handler::Handler(server));
    let service = match handshake {
        Some(handshake) => serve_directly(handler, wire, Some(serde_json::from_str(&handshake)?)),
        None => match handler.serve(wire).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            service => service?,
        },
    };
    peer.get_or_init(|| service.peer().clone());
    service.waiting().await?;
    Ok(())
}

/// On another thread, in case a frozen one holds a file's lock.
fn snapshot(server: Arc<Server>) -> Option<Snapshot> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        Allocator::exempt_this_thread();
        sender.send(server.session.snapshot()).is_ok()
    });
    let snapshot = receiver.recv_timeout(Duration::from_secs(10));
    snapshot.inspect_err(|_| tracing::error!("the shell's state and the files in memory could not be saved")).ok()
}

impl Server {
    /// Takes no more requests, and has those in flight answered. Only the first reason counts.
    fn end(&self, ending: Ending) {
        self.ending.get_or_init(|| ending);
        self.wire.pause();
        self.closing.cancel();
    }

    async fn damage(&self) {
        while !self.session.is_damaged() {
            tokio::time::sleep(INSPECTION).await;
        }
    }
}
