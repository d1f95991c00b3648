//! A small MCP client, which starts the binary on a workspace of its own.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Python that overflows the native stack, so that the server renews its process.
pub const CRASH: &str = "m = abs\nfor _ in range(10**6): m = staticmethod(m)\nm(1)";

pub fn heimdall() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_heimdall"));
    command.env_clear();
    command
}

pub struct Client {
    pub child: Child,
    pub stdin: Option<ChildStdin>,
    /// It holds the workspace, and room beside it.
    pub outside: TempDir,
    /// The result of the handshake.
    pub hello: Value,
    messages: Receiver<Value>,
    notices: Vec<Value>,
    early: HashMap<String, Value>,
    last_id: u64,
}

/// A tool's result.
#[derive(Debug)]
pub struct Reply {
    pub text: String,
    /// Its structured content, which a result with an image has in `_meta`.
    pub data: Value,
    pub has_structured_content: bool,
    pub is_error: bool,
    pub content: Value,
}

impl Client {
    pub fn start() -> Self {
        // A busy test machine must not look like a slow script.
        Self::with(&[
            ("HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", "60000"),
            ("HEIMDALL_BASH_EXECUTION_TIMEOUT_MS", "60000"),
        ])
    }

    pub fn with(variables: &[(&str, &str)]) -> Self {
        Self::with_flags(&[], variables)
    }

    pub fn with_flags(flags: &[&str], variables: &[(&str, &str)]) -> Self {
        let outside = TempDir::new().unwrap();
        let mut command = heimdall();
        command
            .arg("serve")
            .args(flags)
            .env("TMPDIR", outside.path())
            .env("HEIMDALL_WORKSPACE", outside.path().join("work"))
            .envs(variables.iter().copied());
        Self::spawn(&mut command, outside).initialized()
    }

    pub fn spawn(command: &mut Command, outside: TempDir) -> Self {
        let log = fs::File::create(outside.path().join("stderr")).unwrap();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let (stdin, stdout, (sender, messages)) = (child.stdin.take(), child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            for line in BufReader::new(stdout).lines().map_while(Result::ok) {
                let _ = sender.send(serde_json::from_str(&line).unwrap_or_else(|_| panic!("not protocol: {line}")));
            }
        });
        Self {
            child,
            stdin,
            outside,
            hello: Value::Null,
            messages,
            notices: Vec::new(),
            early: HashMap::new(),
            last_id: 0,
        }
    }

    pub fn initialized(self) -> Self {
        self.speaking("2025-06-18")
    }

    pub fn speaking(mut self, version: &str) -> Self {
        let me = json!({ "name": "tests", "version": "0" });
        let hello =
            self.request("initialize", json!({ "protocolVersion": version, "capabilities": {}, "clientInfo": me }));
        assert_eq!(hello["result"]["serverInfo"]["name"], "heimdall");
        self.hello = hello["result"].clone();
        self.notify("notifications/initialized", json!({}));
        self
    }

    pub fn host_path(&self, path: &str) -> PathBuf {
        self.outside.path().join("work").join(path)
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.outside.path().join("stderr")).unwrap()
    }

    pub fn send_line(&mut self, line: impl AsRef<[u8]>) {
        self.stdin.as_ref().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send_line(json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string());
        self.last_id
    }

    pub fn receive(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into().to_string();
        while !self.early.contains_key(&id) {
            self.read_message();
        }
        self.early.remove(&id).unwrap()
    }

    /// The parameters of the next notification of this kind.
    pub fn notice(&mut self, method: &str) -> Value {
        loop {
            match self.notices.iter().position(|notice| notice["method"] == method) {
                Some(at) => return self.notices.remove(at)["params"].take(),
                None => self.read_message(),
            }
        }
    }

    fn read_message(&mut self) {
        let message = self.messages.recv_timeout(PATIENCE).unwrap_or_else(|why| panic!("{why}\n{}", self.log()));
        if message["method"].is_string() {
            return self.notices.push(message);
        }
        assert_eq!(self.early.insert(message["id"].to_string(), message), None, "a request was answered twice");
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.receive(id)
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    pub fn finish(&mut self, id: u64) -> Reply {
        let message = self.receive(id);
        let result = &message["result"];
        let blocks = result["content"].as_array().unwrap_or_else(|| panic!("{message}"));
        Reply {
            text: blocks.iter().filter_map(|block| block["text"].as_str()).collect(),
            data: result.get("structuredContent").unwrap_or(&result["_meta"]["heimdall/result"]).clone(),
            has_structured_content: result.get("structuredContent").is_some(),
            is_error: result["isError"] == true,
            content: result["content"].clone(),
        }
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let id = self.begin(tool, arguments);
        self.finish(id)
    }

    pub fn python(&mut self, code: &str) -> Reply {
        self.call("execute_python", json!({ "code": code }))
    }

    /// The `repr` of the code's final expression.
    #[track_caller]
    pub fn value(&mut self, code: &str) -> String {
        let reply = self.python(code);
        reply.data["result"].as_str().unwrap_or_else(|| panic!("{code}\n{}", reply.text)).into()
    }

    pub fn bash(&mut self, command: &str) -> Reply {
        self.call("execute_bash", json!({ "command": command }))
    }

    pub fn write(&mut self, path: &str, content: &str) -> Reply {
        self.call("write_file", json!({ "path": path, "content": content }))
    }

    pub fn read(&mut self, path: &str) -> Reply {
        self.call("read_file", json!({ "path": path }))
    }

    pub fn resource(&mut self, uri: &str) -> Value {
        self.request("resources/read", json!({ "uri": uri }))["result"]["contents"][0].clone()
    }

    /// Waits for guest code to say, by making this file, that it has got somewhere.
    pub fn await_file(&self, path: &str) {
        let deadline = std::time::Instant::now() + PATIENCE;
        while !self.host_path(path).exists() {
            assert!(std::time::Instant::now() < deadline, "{path} never appeared");
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Something that Linux tells of each of the server's threads.
    #[cfg(target_os = "linux")]
    pub fn of_threads(&self, file: &str) -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join(file)).ok()).collect()
    }

    #[track_caller]
    pub fn assert_no_child_process(&self) {
        #[cfg(target_os = "linux")]
        for process in fs::read_dir("/proc").unwrap().flatten() {
            let status = fs::read_to_string(process.path().join("status")).unwrap_or_default();
            assert!(!status.contains(&format!("\nPPid:\t{}\n", self.child.id())), "{status}");
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Reply {
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "expected {words:?} in:\n{}", self.text);
        self
    }
}
