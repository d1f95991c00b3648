//! Just enough of an MCP client: lines of JSON-RPC over a child's standard streams.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use heimdall_base::CancelToken;
use serde_json::{Value, json};

use super::Start;
use super::process::Process;
use crate::error::{Error, ErrorKind, Result, read_error};
use crate::scanner::Scanner;

const MAX_LINE_BYTES: u64 = 16 << 20;
const MAX_ITEMS: usize = 10_000;
const MAX_PAGES: usize = 1000;
/// How often a wait looks at the cancel token.
const TICK: Duration = Duration::from_millis(50);

pub struct Session {
    pub process: Process,
    name: String,
    requests: SyncSender<String>,
    messages: Receiver<Vec<u8>>,
    complaint: Receiver<String>,
    capabilities: Value,
    last_id: u64,
    time: Duration,
    started: Instant,
    cancel: CancelToken,
}

impl Session {
    /// Starts the server and initialises it. It has `time` for that and for all that follows.
    pub fn open(name: &str, start: &Start, is_recorded: bool, time: Duration, scanner: &Scanner) -> Result<Self> {
        let program = start.words.first().map_or("", String::as_str);
        let unstarted =
            |error: io::Error| Error::new(ErrorKind::Probe, name, format!("cannot start {program}: {error}"));
        let registries = scanner.fetcher.iter().flat_map(|fetcher| fetcher.registries()).collect();
        let mut process = Process::start(start, registries, is_recorded).map_err(unstarted)?;
        let ((requests, unsent), (received, messages)) = (mpsc::sync_channel::<String>(64), mpsc::sync_channel(1));
        let (complained, complaint) = mpsc::channel();
        let child = &mut process.child;
        let (Some(mut input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(unstarted(io::ErrorKind::BrokenPipe.into()));
        };
        // A server may stop reading or writing at any point, so nothing that keeps the time waits on a pipe.
        let spawn =
            |work: Box<dyn FnOnce() + Send>| thread::Builder::new().name("probe".into()).spawn(work).map_err(unstarted);
        spawn(Box::new(move || _ = unsent.iter().try_for_each(|line| writeln!(input, "{line}"))))?;
        spawn(Box::new(move || _ = lines(output).try_for_each(|line| received.send(line))))?;
        spawn(Box::new(move || {
            let texts =
                lines(errors).map(|line| String::from_utf8_lossy(&line).trim().to_owned()).filter(|it| !it.is_empty());
            _ = complained.send(texts.max_by_key(|line| line.contains("Error")).unwrap_or_default());
        }))?;
        let (name, started, cancel) = (name.into(), Instant::now(), scanner.cancel.clone());
        let mut session = Self {
            process,
            name,
            requests,
            messages,
            complaint,
            capabilities: Value::Null,
            last_id: 0,
            time,
            started,
            cancel,
        };
        let client = json!({"name": "heimdall", "version": env!("CARGO_PKG_VERSION")});
        let hello = json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client});
        let reply = session.request("initialize", hello, time)?;
        session.capabilities = reply.ok_or_else(|| session.error("refused to initialise"))?["capabilities"].clone();
        session.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        Ok(session)
    }

    /// Every page of each list, as a tools dump.
    pub fn surface(&mut self) -> Result<Value> {
        let mut surface = json!({"tools": self.list("tools")?});
        for kind in ["resources", "prompts"] {
            // A server need not answer for what it has not announced, but it may.
            let is_announced = !self.capabilities[kind].is_null();
            let patience = if is_announced { self.time } else { Duration::from_secs(1) };
            surface[kind] =
                self.pages(kind, patience).or_else(|it| if is_announced { Err(it) } else { Ok(Vec::new()) })?.into();
        }
        Ok(surface)
    }

    pub fn list(&mut self, kind: &str) -> Result<Vec<Value>> {
        self.pages(kind, self.time)
    }

    fn pages(&mut self, kind: &str, patience: Duration) -> Result<Vec<Value>> {
        let (mut items, mut parameters) = (Vec::new(), json!({}));
        for _ in 0..MAX_PAGES {
            let Some(page) = self.request(&format!("{kind}/list"), parameters, patience)? else {
                let is_expected = !items.is_empty() || kind == "tools" && !self.capabilities[kind].is_null();
                return if is_expected { Err(self.error(&format!("refused to list its {kind}"))) } else { Ok(items) };
            };
            items.extend(page[kind].as_array().into_iter().flatten().cloned());
            match page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()) {
                _ if items.len() > MAX_ITEMS => break,
                Some(cursor) => parameters = json!({ "cursor": cursor }),
                None => return Ok(items),
            }
        }
        Err(self.error(&format!("its list of {kind} does not end")))
    }

    pub fn has_time(&self) -> bool {
        self.started.elapsed() < self.time && !self.cancel.is_cancelled()
    }

    /// The result, or `None` if the server answered with an error.
    pub fn request(&mut self, method: &str, parameters: Value, patience: Duration) -> Result<Option<Value>> {
        self.last_id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters}));
        let asked = Instant::now();
        while self.has_time() && asked.elapsed() < patience {
            let message: Value = match self.messages.recv_timeout(TICK) {
                // Many a server prints other things too.
                Ok(line) => serde_json::from_slice(&line).unwrap_or_default(),
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    let complaint = self.complaint.recv_timeout(4 * TICK).unwrap_or_default();
                    return Err(self.error(
                        format!("ended before it answered {method}: {complaint:.200}").trim_end_matches([':', ' ']),
                    ));
                }
            };
            match (message["method"].as_str(), &message["id"]) {
                (None, id) if *id == self.last_id => return Ok(message.get("result").cloned()),
                (None, _) | (_, Value::Null) => {}
                (Some("ping"), id) => self.send(json!({"jsonrpc": "2.0", "id": id, "result": {}})),
                (_, id) => self.send(
                    json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32601, "message": "Method not found"}}),
                ),
            }
        }
        self.cancel.check().map_err(|error| read_error(&self.name, error))?;
        Err(self
            .error(&format!("did not answer {method} within {} s; --timeout gives it longer", self.time.as_secs_f32())))
    }

    fn send(&self, message: Value) {
        _ = self.requests.try_send(message.to_string());
    }

    fn error(&self, problem: &str) -> Error {
        Error::new(ErrorKind::Probe, &self.name, problem)
    }
}

/// A longer line comes in pieces.
fn lines(stream: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut reader = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&count| count > 0).map(|_| line)
    })
}
