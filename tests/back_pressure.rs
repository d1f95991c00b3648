//! A client that sends faster than the server works, or than it reads the replies.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{CRASH, Client, heimdall};

pub fn peak_megabytes(process: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse::<u64>().unwrap() / 1000
}

/// Waits until these processes have done all that they can.
pub fn await_rest(processes: &[u32]) {
    let is_running = |process: &u32| {
        let threads = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("stat")).ok()).any(|it| !it.contains(") S "))
    };
    let mut calm = 0;
    while calm < 10 {
        calm = if processes.iter().any(is_running) { 0 } else { calm + 1 };
        thread::sleep(Duration::from_millis(10));
    }
}

fn request(id: usize, method: &str, params: &Value) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string()
}

fn tool(name: &str, arguments: Value) -> Value {
    json!({ "name": name, "arguments": arguments })
}

/// Sends the lines and reads nothing until the server rests. Held all at once, they or their replies would take about
/// 100 MB. Gives the number of replies.
#[track_caller]
fn flood(lines: impl Iterator<Item = String> + Send) -> usize {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("f"), "a".repeat(2_000_000)).unwrap();
    let mut command = heimdall();
    command.arg("serve").arg("--workspace").arg(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let me = json!({ "name": "tests", "version": "0" });
    let hello = json!({ "protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": me });
    writeln!(input, "{}", request(0, "initialize", &hello)).unwrap();
    output.next();
    await_rest(&[server.id()]);
    let before = peak_megabytes(server.id());
    let (peak, replies) = thread::scope(|scope| {
        scope.spawn(move || lines.for_each(|line| input.write_all((line + "\n").as_bytes()).unwrap()));
        await_rest(&[server.id()]);
        let peak = peak_megabytes(server.id());
        fs::write(folder.path().join("go"), "").unwrap();
        (peak, output.map(|line| line.unwrap().matches("\"jsonrpc\"").count()).sum())
    });
    assert!(server.wait().unwrap().success());
    assert!(peak - before < 60, "{before} MB became {peak} MB");
    replies
}

#[test]
fn replies_that_are_not_read_do_not_pile_up() {
    for (count, method, params) in [
        (2000, "tools/call", tool("read_file", json!({ "path": "f" }))),
        (2000, "tools/call", tool("execute_bash", json!({ "command": "head -c 24000 f" }))),
        (50, "resources/read", json!({ "uri": "workspace://file/f" })),
    ] {
        assert_eq!(flood((1..=count).map(|id| request(id, method, &params))), count);
    }
}

#[test]
fn nor_do_those_of_a_batch() {
    let batch: Vec<_> =
        (1..=50).map(|id| request(id, "resources/read", &json!({ "uri": "workspace://file/f" }))).collect();
    assert_eq!(flood([format!("[{}]", batch.join(","))].into_iter()), 50);
}

#[test]
fn requests_that_must_wait_do_not_pile_up() {
    let script = format!("until [ -e go ]; do sleep 0.3; done # {}", "a".repeat(1_000_000));
    let params = tool("execute_bash", json!({ "command": script, "timeout_ms": 600_000 }));
    assert_eq!(flood((1..=50).map(|id| request(id, "tools/call", &params))), 50);
}

#[test]
fn waiting_calls_keep_their_order_can_be_cancelled_and_hold_up_no_other_tool() {
    let mut client = Client::start();
    let first = client.begin("execute_bash", json!({ "command": "sleep 999" }));
    let calls: Vec<_> =
        (0..100).map(|n| client.begin("execute_bash", json!({ "command": format!("echo {n} >> log") }))).collect();
    client.write("other", "").says("✓");
    assert_eq!(client.value("1 + 1"), "2");
    for id in [calls[70], first] {
        client.notify("notifications/cancelled", json!({ "requestId": id }));
    }
    client.finish(calls[99]);
    assert_eq!(client.read("log").text, (0..100).filter(|&n| n != 70).map(|n| format!("{n}\n")).collect::<String>());
}

#[test]
fn a_script_sees_the_files_that_were_written_before_it() {
    let mut client = Client::start();
    for n in 0..200 {
        client.begin("write_file", json!({ "path": format!("/tmp/d/{n}"), "content": "" }));
    }
    assert_eq!(client.bash("ls /tmp/d | wc -l").text, "200\n");
}

#[test]
fn waiting_calls_last_through_a_renewal() {
    let mut client = Client::start();
    client.begin("execute_python", json!({ "code": CRASH }));
    let calls: Vec<_> = (0..80).map(|n| client.begin("execute_python", json!({ "code": format!("{n}") }))).collect();
    for (n, id) in calls.into_iter().enumerate() {
        assert_eq!(client.finish(id).data["result"], n.to_string());
    }
}
