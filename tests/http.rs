//! The network server: its gate, its limits, and the wall between its clients.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{CRASH, heimdall};

const TOKEN: &str = "Authorization: Bearer open-sesame";
const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";

struct Server {
    child: Child,
    address: String,
    log: String,
    tmp: TempDir,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Answer {
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{}", self.body))
    }
}

impl Server {
    fn start(flags: &[&str]) -> Self {
        Self::with_token(&[&["--token", "open-sesame"], flags].concat())
    }

    fn with_token(flags: &[&str]) -> Self {
        let (tmp, mut command) = (TempDir::new().unwrap(), heimdall());
        command.args(["serve", "--http", "0", "--python-timeout-ms", "60000"]).args(flags).env("TMPDIR", tmp.path());
        let (mut child, mut log) = (command.stderr(Stdio::piped()).spawn().unwrap(), String::new());
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        while !log.contains("/mcp") {
            assert!(stderr.read_line(&mut log).unwrap() > 0, "{log}");
        }
        thread::spawn(move || std::io::copy(&mut stderr, &mut std::io::sink()));
        let address = log.split("http://").nth(1).unwrap().replace("/mcp\n", "");
        Self { child, address, log, tmp }
    }

    fn open(&self, line: &str, headers: &[&str], body: &str) -> (BufReader<TcpStream>, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let host = if headers.iter().any(|it| it.starts_with("Host")) { "" } else { "Host: localhost\r\n" };
        let fixed = "Content-Type: application/json\r\nAccept: application/json, text/event-stream";
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let version = if headers.contains("Upgrade") { "1.1" } else { "1.0" };
        write!(
            stream,
            "{line} HTTP/{version}\r\n{host}{headers}{fixed}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
        (reader, head)
    }

    fn send(&self, line: &str, headers: &[&str], body: &str) -> Answer {
        let ((mut reader, head), mut body) = (self.open(line, headers, body), String::new());
        reader.read_to_string(&mut body).unwrap();
        Answer { status: head[9..12].parse().unwrap(), head, body }
    }

    fn status(&self, line: &str, headers: &[&str]) -> u16 {
        self.open(line, headers, "").1[9..12].parse().unwrap()
    }

    fn hello(&self) -> Answer {
        self.send("POST /mcp", &[TOKEN], &hello().to_string())
    }

    /// The header that names a new session.
    fn session(&self) -> String {
        self.hello().head.lines().find(|line| line.starts_with("mcp-session-id")).unwrap().into()
    }

    fn call(&self, session: &str, tool: &str, arguments: Value) -> Value {
        self.send("POST /mcp", &[TOKEN, session], &call(tool, arguments).to_string()).json()["result"].take()
    }

    /// Under protocol 2026-07-28, whose clients copy the argument `sandbox` into a header.
    fn call_without_session(&self, path: &str, tool: &str, arguments: Value, key_in_header: Option<&str>) -> Answer {
        let (mut message, prefix) = (call(tool, arguments), "io.modelcontextprotocol");
        message["params"]["_meta"] =
            json!({format!("{prefix}/protocolVersion"): "2026-07-28", format!("{prefix}/clientCapabilities"): {}});
        let (name, key) = (format!("Mcp-Name: {tool}"), key_in_header.map(|key| format!("Mcp-Param-Sandbox: {key}")));
        let mut headers = vec![TOKEN, "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", &name];
        headers.extend(key.as_deref());
        self.send(&format!("POST {path}"), &headers, &message.to_string())
    }

    fn bash(&self, session: &str, command: &str) -> Value {
        self.call(session, "execute_bash", json!({"command": command}))["structuredContent"]["stdout"].take()
    }

    fn websocket(&self) -> WebSocket {
        let (reader, head) = self.open("GET /ws?access_token=open-sesame", &[UPGRADE], "");
        assert!(head.starts_with("HTTP/1.1 101"), "{head}");
        let mut socket = WebSocket(reader);
        socket.ask(&hello());
        socket
    }

    fn folders(&self) -> usize {
        fs::read_dir(self.tmp.path()).unwrap().map(|root| fs::read_dir(root.unwrap().path()).unwrap().count()).sum()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct WebSocket(BufReader<TcpStream>);

impl WebSocket {
    fn send(&mut self, message: &Value) {
        let text = serde_json::to_string_pretty(message).unwrap();
        let frame = [&[0x81, 0xfe][..], &(text.len() as u16).to_be_bytes(), &[0; 4], text.as_bytes()].concat();
        self.0.get_mut().write_all(&frame).unwrap();
    }

    fn ask(&mut self, message: &Value) -> Value {
        self.send(message);
        serde_json::from_slice(&self.frame()).unwrap()
    }

    fn frame(&mut self) -> Vec<u8> {
        let mut take = |count| {
            let mut bytes = vec![0; count];
            self.0.read_exact(&mut bytes).map(|()| bytes).unwrap()
        };
        let length = match take(2)[1] {
            long @ 126.. => {
                take(if long == 126 { 2 } else { 8 }).iter().fold(0, |sum, &byte| sum * 256 + usize::from(byte))
            }
            short => short.into(),
        };
        take(length)
    }
}

fn hello() -> Value {
    let params =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "tests", "version": "0"}});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

fn until(condition: impl Fn() -> bool) {
    assert!((0..6000).any(|_| condition() || {
        thread::sleep(Duration::from_millis(10));
        false
    }));
}

#[test]
fn each_refusal_has_its_status() {
    let flags = [
        "--max-clients",
        "2",
        "--max-request-size",
        "2000",
        "--http-host",
        "box.test",
        "--http-origin",
        "https://app.test",
    ];
    let server = Server::start(&flags);
    assert!(server.address.starts_with("127.0.0.1:"));
    for (line, headers, status) in [
        ("GET /health", &["Host: anything"][..], 200),
        ("POST /mcp", &[], 401),
        ("POST /mcp", &["Authorization: Bearer open-sesam"], 401),
        ("POST /mcp?access_token=open-sesame", &[], 401),
        ("GET /ws", &[UPGRADE], 401),
        ("POST /mcp", &[TOKEN, "Origin: https://other.test"], 403),
        ("GET /ws", &[TOKEN, UPGRADE, "Origin: null"], 403),
        ("POST /mcp", &[TOKEN, "Host: localhost.other.test"], 403),
        ("OPTIONS /mcp", &["Host: box.test:443", "Origin: https://app.test"], 204),
        ("POST /mcp", &[TOKEN, "Mcp-Session-Id: guess"], 404),
        ("GET /mcp", &[TOKEN], 405),
    ] {
        assert_eq!(server.status(line, headers), status, "{line} {headers:?}");
    }
    assert_eq!(server.send("POST /mcp", &[TOKEN], &" ".repeat(2001)).status, 413);
    assert!(server.send("POST /mcp", &[TOKEN], r#"{"method": "initialize"}"#).status >= 400);

    let (session, _socket) = (server.session(), server.websocket());
    assert_eq!((server.hello().status, server.status("GET /ws", &[TOKEN, UPGRADE])), (503, 503));
    assert_eq!(server.status("DELETE /mcp", &[TOKEN, &session]), 200);
    assert_eq!((server.status("POST /mcp", &[TOKEN, &session]), server.hello().status), (404, 200));
}

#[test]
fn a_token_is_made_if_none_is_given() {
    let server = Server::with_token(&[]);
    let token = server.log.lines().find_map(|line| line.strip_prefix("heimdall: token ")).unwrap();
    assert_eq!(server.status("POST /sandboxes", &[&format!("Authorization: Bearer {token}")]), 201);
    assert_eq!(server.status("POST /sandboxes", &["Authorization: Bearer "]), 401);
}

#[test]
fn one_clients_files_crash_and_runaway_never_reach_another() {
    let server = Server::start(&[]);
    let (first, second, mut third) = (server.session(), server.session(), server.websocket());
    server.bash(&first, "echo mine > file; echo mine > /tmp/file");
    server.call(&second, "execute_python", json!({"code": "kept = 42"}));
    let look = "find /workspace /tmp -type f; ls /";
    assert_eq!(server.bash(&second, look), "bin\ndev\ntmp\nworkspace\n");
    assert_eq!(
        third.ask(&call("execute_bash", json!({"command": look})))["result"]["structuredContent"]["stdout"],
        "bin\ndev\ntmp\nworkspace\n"
    );

    let crash = server.call(&first, "execute_python", json!({"code": CRASH}));
    assert!(crash.to_string().contains("restart"), "{crash}");
    assert_eq!(server.bash(&first, "cat file"), "mine\n");
    assert_eq!(server.call(&second, "execute_python", json!({"code": "kept"}))["structuredContent"]["result"], "42");

    let info = json!({"jsonrpc": "2.0", "id": 1, "method": "resources/read", "params": {"uri": "heimdall://info"}});
    let info = server.send("POST /mcp", &[TOKEN, &second], &info.to_string()).body;
    assert!(info.contains("/workspace") && !info.contains(server.tmp.path().to_str().unwrap()), "{info}");
    let beside = server.tmp.path().join("server.py");
    fs::write(&beside, "print(1)").unwrap();
    let scan = server.call(&second, "scan_mcp_server", json!({"target": beside}));
    assert_eq!(scan["isError"], true, "{scan}");
}

#[test]
fn a_key_carries_the_state_where_there_are_no_sessions() {
    let server = Server::start(&["--node", "b"]);
    let bash = |path: &str, arguments: Value| {
        let key = arguments["sandbox"].as_str().map(String::from);
        server.call_without_session(path, "execute_bash", arguments, key.as_deref()).json()["result"].take()
    };
    let first = bash("/mcp", json!({"command": "x=1"}));
    let key = first["structuredContent"]["sandbox"].as_str().unwrap();
    assert!(key.starts_with("b.") && key.len() == 50);
    assert_eq!(bash("/mcp", json!({"command": "echo $x", "sandbox": key}))["content"][0]["text"], "1\n");
    assert_eq!(bash(&format!("/mcp?sandbox={key}"), json!({"command": "echo $x"}))["content"][0]["text"], "1\n");
    assert_eq!(bash("/mcp", json!({"command": "echo $x"}))["content"][0]["text"], "\n");
    assert_eq!(bash("/mcp", json!({"command": "true", "sandbox": "b.guess"}))["isError"], true);
}

#[test]
fn the_key_and_its_use_are_in_whichever_part_a_client_shows() {
    let server = Server::start(&[]);
    let chart = "import matplotlib.pyplot as plt; plt.plot([1, 2]);";
    for (code, report) in [("1", "/structuredContent"), (chart, "/_meta/heimdall~1result")] {
        let result =
            server.call_without_session("/mcp", "execute_python", json!({"code": code}), None).json()["result"].take();
        let advice = format!("pass \"sandbox\": {} in each later call", result["_meta"]["heimdall/sandbox"]);
        let (text, report) =
            (&result["content"].as_array().unwrap().last().unwrap()["text"], result.pointer(report).unwrap());
        assert!([text, &report["sandboxNote"]].iter().all(|it| it.as_str().unwrap().contains(&advice)), "{result}");
        assert_eq!(result.get("structuredContent").is_none(), code == chart);
    }
}

#[test]
fn a_key_in_the_header_must_be_that_of_the_body() {
    let server = Server::start(&[]);
    let [mine, other] = [(); 2].map(|()| server.send("POST /sandboxes", &[TOKEN], "").json()["sandbox"].take());
    let (mine, other) = (mine.as_str(), other.as_str());
    let run = |command: &str, in_body: Option<&str>, in_header| {
        server.call_without_session("/mcp", "execute_bash", json!({"command": command, "sandbox": in_body}), in_header)
    };
    for (in_body, in_header) in [(mine, other), (mine, None), (None, mine)] {
        let answer = run("touch ran", in_body, in_header);
        assert_eq!((answer.status, &answer.json()["error"]["code"]), (400, &json!(-32020)), "{}", answer.body);
    }
    for key in [mine, other] {
        assert_eq!(run("ls", key, key).json()["result"]["structuredContent"]["stdout"], "");
    }
}

#[test]
fn a_batch_is_answered_under_the_protocol_that_has_them() {
    let server = Server::start(&[]);
    let mut hello = hello();
    hello["params"]["protocolVersion"] = "2025-03-26".into();
    let head = server.send("POST /mcp", &[TOKEN], &hello.to_string()).head;
    let session = head.lines().find(|line| line.starts_with("mcp-session-id")).unwrap();
    let notice = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let mut slow = call("execute_bash", json!({"command": "sleep 1.2; cat f"}));
    slow["params"]["_meta"] = json!({"progressToken": 1});
    slow["id"] = "slow".into();
    let batch = json!([notice, call("write_file", json!({"path": "f", "content": "hi"})), slow, 5]);
    let check = |replies: Value| {
        let by_id = |id: Value| replies.as_array().unwrap().iter().find(|reply| reply["id"] == id).unwrap();
        assert_eq!(replies.as_array().unwrap().len(), 3, "{replies}");
        assert_eq!(by_id("slow".into())["result"]["content"][0]["text"], "hi");
        assert_eq!(by_id(Value::Null)["error"]["code"], -32600);
    };
    check(server.send("POST /mcp", &[TOKEN, session], &batch.to_string()).json());
    for (headers, body, status) in [
        (&[TOKEN, session][..], &json!([notice]), 202),
        (&[TOKEN, session], &json!([]), 400),
        (&[TOKEN, session, "MCP-Protocol-Version: 2025-06-18"], &batch, 400),
        (&[TOKEN], &batch, 400),
        (&[TOKEN, "Mcp-Session-Id: guess"], &batch, 404),
    ] {
        assert_eq!(server.send("POST /mcp", headers, &body.to_string()).status, status, "{headers:?} {body}");
    }

    let mut socket = WebSocket(server.open("GET /ws", &[TOKEN, UPGRADE], "").0);
    socket.ask(&hello);
    let mut answer = socket.ask(&batch);
    while answer["method"] == "notifications/progress" {
        answer = serde_json::from_slice(&socket.frame()).unwrap();
    }
    check(answer);
}

#[cfg(target_os = "linux")]
#[test]
fn a_websocket_client_that_does_not_read_holds_its_requests_back() {
    use crate::back_pressure::{await_rest, peak_megabytes};

    let server = Server::start(&[]);
    let mut socket = server.websocket();
    socket.ask(&call("execute_bash", json!({"command": "printf %2000000s > f"})));
    let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", server.child.id())).unwrap();
    let processes: Vec<u32> =
        children.split_whitespace().map(|id| id.parse().unwrap()).chain([server.child.id()]).collect();
    let peak = || processes.iter().map(|&id| peak_megabytes(id)).sum::<u64>();
    let before = peak();
    for id in 0..50 {
        socket.send(
            &json!({"jsonrpc": "2.0", "id": id, "method": "resources/read", "params": {"uri": "workspace://file/f"}}),
        );
    }
    await_rest(&processes);
    assert!(peak() - before < 60, "{before} MB became {} MB", peak());
    assert!((0..50).all(|_| socket.frame().len() > 2_000_000));
}

#[test]
fn a_call_can_be_cancelled_and_a_change_is_announced() {
    let server = Server::start(&[]);
    let session = server.session();
    let post = |message: Value| server.send("POST /mcp", &[TOKEN, &session], &message.to_string());
    let (mut events, _) = server.open("GET /mcp", &[TOKEN, &session], "");
    post(json!({"jsonrpc": "2.0", "id": 1, "method": "resources/subscribe", "params": {"uri": "workspace://file/a"}}));
    thread::scope(|scope| {
        scope.spawn(|| {
            post(call("execute_bash", json!({"command": "echo > a; sleep 100; rm a", "timeout_ms": 200_000})))
        });
        assert!((&mut events).lines().any(|line| line.unwrap().contains("workspace://file/a")));
        post(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 7}}));
    });
    assert_eq!(server.bash(&session, "ls"), "a\n");
}

#[test]
fn an_idle_client_is_removed_but_a_busy_one_is_not() {
    let server = Server::start(&["--idle-timeout", "2"]);
    let session = server.session();
    assert_eq!(server.bash(&session, "sleep 3; echo here"), "here\n");
    assert!(String::from_utf8_lossy(&server.websocket().frame()).contains("idle"));
    until(|| server.folders() == 1);
    assert_eq!(server.status("POST /mcp", &[TOKEN, &session]), 404);
}

#[test]
fn sigterm_lets_a_call_finish_and_leaves_nothing() {
    let mut server = Server::start(&[]);
    let session = server.session();
    let root = fs::read_dir(server.tmp.path()).unwrap().next().unwrap().unwrap().path();
    let started = || fs::read_dir(&root).unwrap().any(|client| client.unwrap().path().join("workspace/begun").exists());
    thread::scope(|scope| {
        let call = scope.spawn(|| server.bash(&session, "touch begun; sleep 1; echo done"));
        until(started);
        kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
        assert_eq!(call.join().unwrap(), "done\n");
    });
    assert!(server.child.wait().unwrap().success());
    assert_eq!(fs::read_dir(server.tmp.path()).unwrap().count(), 0);
}
