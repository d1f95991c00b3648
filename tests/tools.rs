//! What all tools have in common: their arguments, their descriptions, and replies that clients pass on whole.

use serde_json::{Value, json};

use crate::client::Client;

fn tools(client: &mut Client) -> Vec<Value> {
    client.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
}

fn description(client: &mut Client, name: &str) -> String {
    tools(client).iter().find(|tool| tool["name"] == name).unwrap()["description"].as_str().unwrap().into()
}

/// Those that the tool requires.
fn arguments(tool: &Value) -> Value {
    let values = json!({
        "path": "f", "content": "a", "old_string": "a", "new_string": "b", "code": "1", "command": ":", "packages": [],
        "input": "1", "target": "./f",
    });
    let required = tool["inputSchema"]["required"].as_array().into_iter().flatten().map(|name| name.as_str().unwrap());
    required.map(|name| (name, values[name].clone())).collect()
}

#[test]
fn every_tool_is_described_and_reports_what_its_schema_requires() {
    let mut client = Client::start();
    let tools = tools(&mut client);
    let mut names: Vec<_> = tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    let expected = "delete_file edit_file execute_bash execute_python install_packages list_files read_file repl repl_reset scan_mcp_server write_file";
    assert_eq!(names.join(" "), expected);
    for tool in &tools {
        let name = tool["name"].as_str().unwrap();
        assert_eq!(tool["annotations"]["openWorldHint"], ["install_packages", "scan_mcp_server"].contains(&name));
        // Claude Code cuts a longer one.
        assert!(tool["title"].is_string() && tool["description"].as_str().unwrap().len() < 2048, "{tool}");
        for field in tool["outputSchema"]["required"].as_array().into_iter().flatten() {
            let reply = client.call(name, arguments(tool));
            assert!(reply.has_structured_content && reply.data.get(field.as_str().unwrap()).is_some(), "{reply:?}");
        }
    }
}

#[test]
fn an_unknown_argument_is_an_error_that_lists_the_valid_ones() {
    let mut client = Client::start();
    client.write("f", "as it was");
    for tool in tools(&mut client) {
        assert_eq!(tool["inputSchema"]["additionalProperties"], false, "{tool}");
        let mut arguments = arguments(&tool);
        arguments["append"] = true.into();
        let reply = client.call(tool["name"].as_str().unwrap(), arguments);
        assert!(reply.says("unknown field `append`").is_error);
        for (name, _) in tool["inputSchema"]["properties"].as_object().into_iter().flatten() {
            reply.says(&format!("`{name}`"));
        }
    }
    assert_eq!(client.read("f").text, "as it was");
}

#[test]
fn descriptions_name_the_limits_in_force() {
    let mut client = Client::with(&[
        ("HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", "7500"),
        ("HEIMDALL_BASH_EXECUTION_TIMEOUT_MS", "9000"),
        ("HEIMDALL_MAX_FILE_SIZE", "3000000"),
        ("HEIMDALL_MAX_WORKSPACE_SIZE", "5242880"),
        ("HEIMDALL_MAX_TMP_SIZE", "7000000"),
        ("HEIMDALL_MAX_MEMORY", "1073741824"),
    ]);
    for (tool, limits) in [
        ("execute_python", &["7.5 s", "1 GiB of memory", "3 MB a file", "5 MiB"][..]),
        ("execute_bash", &["9 s", "3 MB a file", "5 MiB", "7 MB"]),
        ("write_file", &["3 MB a file", "5 MiB"]),
        ("edit_file", &["3 MB"]),
        ("read_file", &["24000 bytes"]),
    ] {
        let description = description(&mut client, tool);
        assert!(limits.iter().all(|limit| description.contains(limit)), "{description}");
    }
}

#[test]
fn the_description_of_bash_is_true() {
    let mut client = Client::start();
    let text = description(&mut client, "execute_bash");
    let named = |after: &str, before: &str| {
        let list = text.split_once(after).unwrap().1.split_once(before).unwrap().0;
        list.replace(" and ", " ").replace(" or ", " ").replace(',', "")
    };
    let (present, absent) = (named("GNU tools and ", " ("), named("of the host: no ", "."));
    assert!(present.contains("pip") && absent.contains("curl") && text.contains("pip downloads"), "{text}");
    let script = format!("for c in {present} {absent}; do command -v $c > /dev/null || printf '%s ' $c; done");
    assert_eq!(client.bash(&script).text.trim(), absent);

    for flags in [&["--offline"][..], &["--sandbox", "workspace-write"], &["--sandbox", "read-only"]] {
        let text = description(&mut Client::with_flags(flags, &[]), "execute_bash");
        assert!(!text.contains("pip downloads") && text.contains(", because "), "{text}");
    }
}

#[test]
fn an_error_fits_what_claude_code_shows_and_names_the_rest() {
    let mut client = Client::start();
    let reply = client.bash("seq 100000; seq 50000 >&2; echo the cause >&2; exit 3");
    assert!(reply.says("exit code 3\n1\n").says("\n100000\n").says("the cause").is_error && reply.text.len() < 10_000);
    let path = reply.text.split("full output: ").nth(1).unwrap().split(']').next().unwrap();
    assert_eq!(client.bash(&format!("wc -l < {path}")).text, "100000\n");

    let reply = client.call("execute_bash", json!({ "command": "seq 5000; sleep 999", "timeout_ms": 2000 }));
    assert!(reply.says("timed out").text.len() < 10_000);
    let reply = client.call("execute_bash", json!({ "command": ":", "timeout_ms": "9".repeat(50_000) }));
    assert!(reply.says("expected").text.len() < 10_000);
}

#[test]
fn a_whole_reply_fits_what_the_clients_show() {
    let mut client = Client::start();
    for reply in [
        client.python(
            "import sys; print('\"' * 10**5); print('\\1' * 10**5, file=sys.stderr); raise OSError('e' * 10**5)",
        ),
        client.bash("yes '' | head -n 100000; seq 100000 >&2"),
    ] {
        let report = reply.data.to_string();
        assert!(report.len() < 42_000 && reply.text.len() < 42_000, "{} {}", report.len(), reply.text.len());
        assert!(report.matches("full output: ").count() >= 2);
    }
}
