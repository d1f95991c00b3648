//! The network server. It runs no guest code: it relays each client to a `heimdall serve` process of its own,
//! because one process is one trust domain.

mod batches;
mod flags;
mod gate;
mod process;
mod proxy;
mod routes;
mod sandbox;
mod sandboxes;
mod unsent;
mod websocket;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

pub use self::flags::HttpFlags;
use self::gate::Gate;
use self::process::Launcher;
use self::sandboxes::Sandboxes;
use crate::Failure;
use crate::config::Config;

/// For a request's head, and between two requests. It is longer than load balancers keep an idle connection.
const SILENCE: Duration = Duration::from_secs(75);
/// What calls in flight get to finish, after SIGTERM.
const GRACE: Duration = Duration::from_secs(5);
const CONNECTIONS_PER_CLIENT: usize = 16;

/// What all connections share.
struct Relay {
    gate: Gate,
    launcher: Arc<Launcher>,
    sandboxes: Sandboxes,
    mcp: proxy::Service,
    max_request_size: usize,
    idle_time: Duration,
    stopping: CancellationToken,
}

pub fn serve(address: SocketAddr, flags: &HttpFlags, config: &Config) -> Result<u8, Failure> {
    if config.serving.repl.bundles_under.is_some() {
        return Err("--oversized-output files gives out paths of the host, so it cannot go with --http".into());
    }
    let limit = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(run(address, flags, config)).map(|()| 0)
}

async fn run(address: SocketAddr, flags: &HttpFlags, config: &Config) -> Result<(), Failure> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let listener = listen(address).map_err(|error| format!("cannot listen on {address}: {error}"))?;
    let token = match flags.token().as_deref().map(str::trim) {
        Some("") => return Err("the token is empty: give one, or leave it out to have one made".into()),
        Some(token) => token.to_owned(),
        None => secret()?,
    };
    let launcher = Arc::new(Launcher::new(flags.max_clients.into(), config)?);
    let stopping = CancellationToken::new();
    let sandboxes = Sandboxes::start(launcher.clone(), flags.node.clone()).await?;
    let relay = Arc::new(Relay {
        gate: Gate::new(&token, flags),
        mcp: proxy::service(sandboxes.greeting().clone(), config.max_request_size),
        launcher,
        sandboxes,
        max_request_size: config.max_request_size,
        idle_time: Duration::from_secs(flags.idle_timeout.into()),
        stopping: stopping.clone(),
    });
    if flags.token().is_none() {
        eprintln!("heimdall: token {token}");
    }
    if !address.ip().is_loopback() {
        eprintln!("heimdall: this is plain HTTP; put TLS in front of it, or the token can be read on the way");
    }
    eprintln!("heimdall: listening on http://{}/mcp", listener.local_addr()?);

    let most_connections = CONNECTIONS_PER_CLIENT * (usize::from(flags.max_clients) + 16);
    let connections = Arc::new(Semaphore::new(most_connections));
    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        never = accept(listener, &relay, &connections) => match never {},
        never = relay.sandboxes.expire(relay.idle_time) => match never {},
    }
    stopping.cancel();
    _ = timeout(GRACE, connections.acquire_many(u32::try_from(most_connections)?)).await;
    relay.launcher.end_all().await;
    Ok(())
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(1024)
}

async fn accept(listener: TcpListener, relay: &Arc<Relay>, connections: &Arc<Semaphore>) -> Infallible {
    loop {
        let permit = connections.clone().acquire_owned().await;
        let Ok((stream, _)) = listener.accept().await else {
            // Out of descriptors, most likely.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let relay = relay.clone();
        tokio::spawn(async move {
            let answer = |request: hyper::Request<_>| {
                let relay = relay.clone();
                async move { Ok::<_, Infallible>(routes::answer(&relay, request.map(Body::new)).await) }
            };
            let mut builder = http1::Builder::new();
            builder.timer(TokioTimer::new()).header_read_timeout(SILENCE);
            let mut connection =
                std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service_fn(answer)).with_upgrades());
            if relay.stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                _ = connection.await;
            }
            drop(permit);
        });
    }
}

/// 192 random bits.
fn secret() -> std::io::Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(data_encoding::HEXLOWER.encode(&bytes))
}
