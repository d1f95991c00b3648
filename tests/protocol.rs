//! The main job, and the protocol around it.

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{CRASH, Client, heimdall};

#[test]
fn an_agent_moves_data_between_the_tools_in_one_process() {
    let mut client = Client::start();
    assert_eq!(client.write("in/sales.csv", "city,n\nOslo,3\nCafé,4\nOslo,5\n").text, "✓ Written to in/sales.csv");
    client.bash("source=in/sales.csv; tail -n +2 $source | sort | tr , '\\t' > sales.tsv");
    client.python(
        "import collections, csv\n\
         totals = collections.Counter()\n\
         for city, n in csv.reader(open('sales.tsv'), delimiter='\\t'): totals[city] += int(n)\n\
         with open('/workspace/totals.txt', 'w') as out: print(*totals.items(), file=out)",
    );
    assert_eq!(client.bash("cat /workspace/totals.txt; echo $source").text, "('Café', 4) ('Oslo', 8)\nin/sales.csv\n");
    assert_eq!(client.value("totals['Oslo']"), "8");
    client.assert_no_child_process();
}

#[test]
fn bad_calls_name_their_cause() {
    let mut client = Client::start();
    for (tool, arguments, cause) in [
        ("execute_python", json!({}), "missing field `code`"),
        ("execute_bash", json!({ "command": 3 }), "command: invalid type"),
        ("execute_bash", json!({ "command": ":", "timeout_ms": 0 }), "timeout_ms"),
        ("execute_perl", json!({}), "execute_python"),
    ] {
        let reply = client.call(tool, arguments);
        assert!(reply.says(cause).is_error && reply.text.starts_with("MCP error -32602:"), "{reply:?}");
    }
}

#[test]
fn malformed_messages_get_an_error_and_the_next_one_works() {
    let mut client = Client::with(&[("HEIMDALL_MAX_REQUEST_SIZE", "100000")]);
    let long = "x".repeat(200_000);
    let deep = "[".repeat(50_000);
    for (line, id, code, cause) in [
        ("not json".to_owned(), Value::Null, -32700, "Parse error"),
        (r#"{"jsonrpc":"2.0","id":"cut","method":"ping","par"#.into(), json!("cut"), -32700, "EOF"),
        (
            format!(r#"{{"jsonrpc":"2.0","id":"deep","method":"ping","params":{deep}"#),
            json!("deep"),
            -32700,
            "recursion",
        ),
        ("[]".into(), Value::Null, -32600, "batches"),
        (r#"{"id":"old","method":"ping"}"#.into(), json!("old"), -32600, "jsonrpc"),
        (r#"{"jsonrpc":"2.0","id":"none"}"#.into(), json!("none"), -32600, "method"),
        (
            format!(r#"{{"method":"ping","params":{{"id":"{long}"}},"id":"last"}}"#),
            json!("last"),
            -32600,
            "HEIMDALL_MAX_REQUEST_SIZE",
        ),
    ] {
        client.send_line(line);
        let error = client.receive(id)["error"].clone();
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(cause), "{error}");
    }
    client.send_line("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":\"saved\",\"method\":\"ping\"}\r\n");
    assert_eq!(client.receive("saved")["result"], json!({}));
}

#[test]
fn calls_in_flight_keep_their_own_output() {
    let mut client = Client::start();
    let calls: Vec<_> = (0..40)
        .map(|n| match n % 2 {
            0 => client.begin("execute_python", json!({ "code": format!("for _ in range(50): print({n})") })),
            _ => client.begin("execute_bash", json!({ "command": format!("for _ in {{1..50}}; do echo {n}; done") })),
        })
        .collect();
    for (n, id) in calls.into_iter().enumerate() {
        assert_eq!(client.finish(id).data["stdout"], format!("{n}\n").repeat(50));
    }
}

#[test]
fn a_cancelled_call_stops_and_keeps_its_variables() {
    let mut client = Client::start();
    let python = client.begin("execute_python", json!({ "code": "x = 1; open('p', 'a').close()\nwhile True: pass" }));
    let bash = client.begin("execute_bash", json!({ "command": "y=2; : >> b; sleep 999" }));
    for (id, file) in [(python, "p"), (bash, "b")] {
        client.await_file(file);
        client.notify("notifications/cancelled", json!({ "requestId": id }));
    }
    assert_eq!(client.value("x"), "1");
    assert_eq!(client.bash("echo $y").text, "2\n");
}

#[test]
fn long_output_is_cut_and_kept_whole_in_a_file() {
    let mut client = Client::start();
    let reply = client.python("for n in range(50_000): print('é', n)");
    assert!(reply.says("é 0\n").says("é 49999\n").text.len() < 25_000);
    let path = reply.text.split("full output: ").nth(1).unwrap().split(']').next().unwrap();
    assert_eq!(client.bash(&format!("wc -l < {path}")).text, "50000\n");
    assert_eq!(
        client.call("read_file", json!({ "path": path, "start_line": 20_001, "end_line": 20_001 })).text,
        "é 20000\n"
    );
}

#[test]
fn resources_show_the_workspace() {
    let mut client = Client::start();
    assert_eq!(client.resource("workspace://files")["text"], "Workspace is empty");
    client.python("import os; os.mkdir('d'); open('d/a b', 'w').write('hi'); open('o.bin', 'wb').write(b'\\0\\xff')");
    assert_eq!(client.resource("workspace://files")["text"], "# Workspace Files\n\n- 📁 d\n- 📄 o.bin (2 bytes)");
    assert_eq!(client.resource("workspace://file/d/a%20b")["text"], "hi");
    assert_eq!(client.resource("workspace://file/o.bin")["blob"], "AP8=");
    assert!(client.resource("heimdall://info")["text"].as_str().unwrap().contains("Heimdall"));
    let template = json!({ "type": "ref/resource", "uri": "workspace://file/{path}" });
    let found = client
        .request("completion/complete", json!({ "ref": template, "argument": { "name": "path", "value": "d/a" } }));
    assert_eq!(found["result"]["completion"]["values"], json!(["d/a b"]));
}

#[test]
fn a_missing_resource_is_an_error() {
    let mut client = Client::start();
    client.write("d/f", "");
    for (uri, cause) in [
        ("workspace://file/missing", "No such file"),
        ("workspace://file/d", "Is a directory"),
        ("workspace://file/../x", "Invalid path"),
        ("other://x", "not found"),
    ] {
        let error = client.request("resources/read", json!({ "uri": uri }))["error"].take();
        assert!(error["code"] == -32002 && error["message"].as_str().unwrap().contains(cause), "{uri}: {error}");
    }
}

#[test]
fn the_end_of_input_ends_the_server_after_its_answers() {
    let mut client = Client::start();
    let id = client.begin("execute_bash", json!({ "command": "sleep 0.2; echo late" }));
    client.stdin = None;
    assert_eq!(client.finish(id).text, "late\n");
    assert!(client.child.wait().unwrap().success());
}

#[test]
fn python_leaves_the_servers_signals_alone() {
    let mut client = Client::start();
    client.python("import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)");
    rustix::process::kill_process(rustix::process::Pid::from_child(&client.child), rustix::process::Signal::INT)
        .unwrap();
    assert!(client.child.wait().unwrap().success());
}

#[test]
fn under_its_old_name_it_serves_one_workspace_for_each_folder() {
    let home = TempDir::new().unwrap();
    symlink(heimdall().get_program(), home.path().join("heimdall-mcp")).unwrap();
    let start = |folder: &str| {
        std::fs::create_dir_all(home.path().join(folder)).unwrap();
        let mut command = Command::new(home.path().join("heimdall-mcp"));
        command.env_clear().env("HOME", home.path()).current_dir(home.path().join(folder)).stderr(Stdio::null());
        Client::spawn(&mut command, TempDir::new().unwrap()).initialized()
    };
    start("a").write("f", "kept");
    assert_eq!(start("a").read("f").text, "kept");
    start("b").read("f").says("No such file");
    assert!(!home.path().join("a/f").exists());
}

#[test]
fn prompts_quote_their_argument() {
    let mut client = Client::start();
    assert_eq!(client.request("prompts/list", json!({}))["result"]["prompts"].as_array().unwrap().len(), 2);
    let prompt = client.request("prompts/get", json!({ "name": "explore_data", "arguments": { "path": "a\"\nb" } }));
    assert!(prompt["result"]["messages"][0]["content"]["text"].as_str().unwrap().contains(r#"path "a\"\nb" in"#));
    assert_eq!(client.request("prompts/get", json!({ "name": "vet_server" }))["error"]["code"], -32602);
}

#[test]
fn subscribers_hear_of_changes_by_guest_and_host_even_after_a_renewal() {
    let mut client = Client::start();
    client.write("d/f", "1");
    client.request("resources/subscribe", json!({ "uri": "workspace://file/d/f" }));
    client.bash("echo 2 >> d/f");
    assert_eq!(client.notice("notifications/resources/updated")["uri"], "workspace://file/d/f");
    client.call("execute_python", json!({ "code": CRASH })).says("restart");
    std::fs::remove_file(client.host_path("d/f")).unwrap();
    client.notice("notifications/resources/updated");
    client.write("top", "");
    client.notice("notifications/resources/list_changed");
    assert_eq!(client.request("resources/list", json!({}))["result"]["resources"][2]["uri"], "workspace://file/top");
}

#[test]
fn a_client_without_a_handshake_listens_for_changes() {
    let mut client = Client::spawn(heimdall().args(["serve", "--in-memory"]), TempDir::new().unwrap());
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "tests", "version": "0" },
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let listen = json!({ "_meta": meta, "notifications": { "resourceSubscriptions": ["workspace://file/f"] } });
    let write = json!({ "_meta": meta, "name": "write_file", "arguments": { "path": "f", "content": "" } });
    // Sent together, so that the change comes as early as it can.
    let requests = [("subscriptions/listen", listen), ("tools/call", write)].map(|(method, params)| {
        json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }).to_string()
    });
    client.send_line(requests.join("\n"));
    client.notice("notifications/subscriptions/acknowledged");
    assert_eq!(client.notice("notifications/resources/updated")["uri"], "workspace://file/f");
    client.stdin = None;
    assert!(client.child.wait().unwrap().success());
}
