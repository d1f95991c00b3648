//! JSON-RPC batches over standard streams.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{CRASH, Client, heimdall};

fn start() -> Client {
    Client::spawn(heimdall().args(["serve", "--in-memory"]), TempDir::new().unwrap()).speaking("2025-03-26")
}

fn call(id: &str, tool: &str, arguments: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": tool, "arguments": arguments } })
}

fn cancel(id: &str) -> Value {
    json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })
}

/// The next array of replies, in the order of their ids.
fn replies(client: &mut Client) -> Vec<Value> {
    let mut replies = client.receive(Value::Null).as_array().unwrap().clone();
    replies.sort_by_key(|reply| reply["id"].to_string());
    replies
}

#[test]
fn each_request_of_a_batch_has_its_reply_in_one_array() {
    let mut client = start();
    let notice = json!({ "jsonrpc": "2.0", "method": "notifications/roots/list_changed" });
    client.send_line(json!([notice]).to_string());
    let write = call("a", "write_file", json!({ "path": "f", "content": "hi" }));
    let cat = call("b", "execute_bash", json!({ "command": "cat f" }));
    client.send_line(json!([write, notice, cat, { "id": "c" }, 1]).to_string());
    let [a, b, c, nameless] = &replies(&mut client)[..] else { panic!() };
    assert_eq!(a["result"]["structuredContent"]["success"], true);
    assert_eq!(b["result"]["content"][0]["text"], "hi");
    assert!(c["id"] == "c" && c["error"]["code"] == -32600 && nameless["error"]["code"] == -32600);

    for (line, code) in [("[]".into(), -32600), ("[{".into(), -32700), (json!(vec![1; 10_001]).to_string(), -32600)] {
        client.send_line(line);
        assert_eq!(client.receive(Value::Null)["error"]["code"], code);
    }
}

#[test]
fn a_cancelled_request_does_not_hold_its_batch_up() {
    let mut client = start();
    let sleep = |id| call(id, "execute_bash", json!({ "command": "sleep 999" }));
    client.send_line(json!([sleep("a"), sleep("b"), cancel("b"), call("c", "list_files", json!({}))]).to_string());
    client.request("ping", json!({}));
    client.send_line(cancel("a").to_string());
    let [only] = &replies(&mut client)[..] else { panic!() };
    assert_eq!(only["id"], "c");
}

#[test]
fn a_batch_lasts_through_a_renewal() {
    let mut client = start();
    let crash = call("b", "execute_python", json!({ "code": CRASH }));
    let batch =
        json!([call("a", "list_files", json!({})), crash, call("c", "execute_python", json!({ "code": "6 * 7" }))]);
    for _ in 0..2 {
        client.send_line(batch.to_string());
        let [_, b, c] = &replies(&mut client)[..] else { panic!() };
        assert!(b.to_string().contains("restart") && c["result"]["structuredContent"]["result"] == "42", "{b} {c}");
    }
}
