//! Sandbox modes, and the flags that existing configurations of a REPL server have.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, Reply, heimdall};

/// A server started in `work`, with `data` and `other` beside it. `{}` in a flag is the folder of all three.
fn started_with(flags: &str) -> (Client, String) {
    let outside = TempDir::new().unwrap();
    let top = outside.path().canonicalize().unwrap().to_str().unwrap().to_owned();
    for folder in ["work/.git", "work/.venv", "work/sub/private", "data", "other"] {
        fs::create_dir_all(outside.path().join(folder)).unwrap();
        fs::write(outside.path().join(folder).join("f"), folder).unwrap();
    }
    let mut command = heimdall();
    command.args(flags.replace("{}", &top).split(' ')).current_dir(outside.path().join("work"));
    (Client::spawn(&mut command, outside).initialized(), top)
}

fn tool_names(client: &mut Client) -> Vec<String> {
    let tools = client.request("tools/list", json!({}))["result"]["tools"].clone();
    tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap().into()).collect()
}

fn with_meta(client: &mut Client, meta: &Value, input: &str) -> Reply {
    let params =
        json!({ "name": "repl", "arguments": { "input": input }, "_meta": { "codex/sandbox-state-meta": meta } });
    let id = client.send("tools/call", params);
    client.finish(id)
}

#[test]
fn workspace_write_reaches_the_project_and_its_roots_only() {
    let (mut client, top) =
        started_with("--sandbox workspace-write --add-readable-root {}/data --add-writeable-root={}/work/.venv");
    let script = format!(
        "echo new > {top}/work/new; echo v > .venv/f; cat /workspace/new {top}/data/f .git/f; head -c 20000000 /dev/zero > big"
    );
    assert_eq!(client.bash(&script).text, "new\ndatawork/.git");
    assert_eq!(client.read("../data/f").text, "data");
    assert_eq!(client.bash("pwd; cat ../data/f").text, format!("{top}/work\ndata"));
    assert_eq!(client.repl("import os; print(os.getcwd())").text, format!("{top}/work\n"));
    client.read(&format!("{top}/other/f")).says("--add-readable-root");
    for (script, reason) in [
        (format!("cat {top}/other/f"), "--add-readable-root"),
        ("cat /etc/passwd".into(), "--add-readable-root"),
        (format!("echo x > {top}/outside"), "--add-writable-root"),
        (format!("echo x > {top}/data/f"), "Read-only"),
    ] {
        assert!(client.bash(&script).says(reason).is_error);
    }
    assert!(!Path::new(&top).join("outside").exists());
}

#[test]
fn what_host_programs_run_is_protected_at_any_depth() {
    let (mut client, _) = started_with("--sandbox workspace-write");
    for script in [
        "echo x > .git/f",
        "rm .git/f",
        "mv .git moved",
        "chmod +x .git/f",
        "ln .git/f alias",
        "ln -s .git link; echo x >> link/f",
        "mkdir sub/.claude",
        "echo x > sub/.MCP.json",
        "echo x > a; mv a sub/private/.envrc",
        "mkdir -p /tmp/d/.vscode; mv /tmp/d .",
        "ln -s sub .cursor",
        "python3 -c 'open(\".venv/f\", \"w\")'",
    ] {
        assert!(client.bash(script).says("is protected").is_error, "{script}");
    }
    client.write(".codex/config.toml", "x").says("is protected");
    assert_eq!(client.bash("touch .gitignore; cat .git/f").text, "work/.git");
}

#[test]
fn the_settings_in_a_home_folder_are_protected() {
    let outside = TempDir::new().unwrap();
    fs::create_dir_all(outside.path().join("work/home/.config")).unwrap();
    let mut command = heimdall();
    command.args(["--sandbox", "workspace-write"]).current_dir(outside.path().join("work"));
    command.env("HOME", outside.path().join("work/home"));
    let mut client = Client::spawn(&mut command, outside).initialized();
    for script in ["echo x > home/.bashrc", "echo x > home/.config/f", "mkdir home/Library"] {
        assert!(client.bash(script).says("is protected").is_error, "{script}");
    }
    assert!(client.bash("mv home moved").is_error);
    assert!(!client.bash("mkdir home/notes && touch .bashrc home/notes/.gitignore").is_error);
}

#[test]
fn read_only_writes_only_to_tmp_and_full_access_anywhere() {
    let (mut client, top) =
        started_with("--add-readable-root {}/data --config sandbox_mode=\"read-only\" --add-writable-root {}/other");
    client.bash("echo x > f").says("Read-only");
    client.bash(&format!("cd {top}/work; echo x > ../other/f")).says("Read-only");
    client.bash("cat ../data/f").says("No such file");
    assert_eq!(client.bash("echo x > $TMPDIR/f; cat $TMPDIR/f ../other/f").text, "x\nother");

    let (mut client, top) = started_with("--sandbox danger-full-access");
    let script =
        format!("echo x > {top}/other/f; echo y > .git/f; python3 -c 'print(1)' | cat; [ -e /proc/self ] || echo none");
    assert_eq!(client.bash(&script).text, "1\nnone\n");
    assert_eq!(fs::read_to_string(format!("{top}/other/f")).unwrap(), "x\n");
}

#[test]
fn inherit_fails_closed() {
    let (mut client, top) = started_with("--sandbox inherit --interpreter python");
    assert_eq!(client.hello["capabilities"]["experimental"]["codex/sandbox-state-meta"]["version"], "1.0.0");
    assert!(Client::start().hello["capabilities"]["experimental"].is_null());
    let (code, cwd) = ("open('ran', 'w')", format!("{top}/work"));
    let bare = client.repl(code);
    assert!(bare.says("--sandbox workspace-write").is_error && bare.text.starts_with("worker error: "));
    let entry = json!({ "access": "deny", "path": { "type": "special", "value": { "kind": "new" } } });
    for (meta, cause) in [
        (json!({ "sandboxCwd": cwd }), "sandboxPolicy or permissionProfile"),
        (json!({ "sandboxCwd": "work", "sandboxPolicy": { "type": "read-only" } }), "absolute"),
        (json!({ "sandboxCwd": cwd, "sandboxPolicy": { "type": "all" } }), "workspace-write"),
        (json!({ "sandboxCwd": "/proc", "sandboxPolicy": { "type": "read-only" } }), "/proc"),
        (
            json!({ "sandboxCwd": cwd, "permissionProfile": { "type": "managed", "file_system": { "type": "restricted", "entries": [entry] } } }),
            "project_roots",
        ),
    ] {
        assert!(with_meta(&mut client, &meta, code).says("worker error: ").says(cause).is_error);
    }
    assert!(!client.host_path("ran").exists());
}

#[test]
fn inherit_follows_each_calls_policy() {
    let (mut client, top) = started_with("--sandbox inherit-codex --interpreter python");
    let policy = |kind| json!({ "sandboxCwd": format!("file://{top}/w%6Frk"), "sandboxPolicy": { "type": kind, "writable_roots": [format!("{top}/data")] } });
    let write = format!("open('{top}/data/new', 'w').write('a') + open('new', 'w').write('b')");
    assert_eq!(with_meta(&mut client, &policy("workspace-write"), &format!("x = 1; {write}")).text, "2\n");
    with_meta(&mut client, &policy("workspace-write"), "print('a' * 9000 * x)").says("--More--");
    client.repl(":next").says("aaa");
    assert!(!client.repl("\u{3}").is_error && !client.repl("").is_error && client.repl("x").is_error);
    let changed = with_meta(&mut client, &policy("read-only"), "print('x' in dir()); open('new', 'w')");
    assert!(changed.says("Read-only").text.starts_with("[repl] sandbox policy changed; new session started\nFalse\n"));
}

#[test]
fn inherit_follows_a_permission_profile() {
    let (mut client, top) = started_with("--sandbox inherit-codex --interpreter python");
    let special =
        |kind, subpath: Option<&str>| json!({ "type": "special", "value": { "kind": kind, "subpath": subpath } });
    let entries = [
        (special("root", None), "read"),
        (special("project_roots", None), "write"),
        (special("project_roots", Some("sub/private")), "none"),
        (special("slash_tmp", None), "write"),
        (json!({ "type": "path", "path": format!("{top}/data") }), "read"),
        (json!({ "type": "glob_pattern", "pattern": "**/*.key" }), "deny"),
    ]
    .map(|(path, access)| json!({ "path": path, "access": access }));
    let profile = json!({ "type": "managed", "network": "restricted", "file_system": { "type": "restricted", "entries": entries } });
    let meta = json!({ "sandboxCwd": format!("{top}/work"), "permissionProfile": profile, "useLegacyLandlock": false });
    fs::write(client.host_path("sub/a.key"), "secret").unwrap();
    let allowed = format!("import os; os.mkdir('d'); os.rename('d', 'e'); open('{top}/data/f').read()");
    assert_eq!(with_meta(&mut client, &meta, &allowed).text, "'data'\n");
    for (code, reason) in [
        ("open('sub/private/f')", "PermissionError"),
        ("open('sub/a.key')", "PermissionError"),
        ("os.rename('sub', 'moved')", "Read-only"),
        ("open('.git/f', 'w')", "is protected"),
        ("open('/etc/passwd')", "--add-readable-root"),
    ] {
        with_meta(&mut client, &meta, code).says(reason);
    }
}

#[test]
fn inherit_knows_the_forms_of_full_access_and_prefers_the_sandbox_policy() {
    let (mut client, top) = started_with("--sandbox inherit-codex --interpreter python");
    let code = format!("open('{top}/other/f', 'a').write('x')");
    let unrestricted = json!({ "type": "managed", "file_system": { "type": "unrestricted" } });
    for (key, value) in [
        ("sandboxPolicy", json!({ "type": "danger-full-access" })),
        ("sandboxPolicy", json!({ "type": "external-sandbox", "network_access": "enabled" })),
        ("permissionProfile", json!({ "type": "disabled" })),
        ("permissionProfile", json!({ "type": "external", "network": "restricted" })),
        ("permissionProfile", unrestricted.clone()),
    ] {
        // They differ in network access, and a change of that is announced first.
        let reply = with_meta(&mut client, &json!({ "sandboxCwd": format!("{top}/work"), key: value }), &code);
        assert_eq!(reply.text.lines().last(), Some("1"));
    }
    let both = json!({ "sandboxCwd": format!("{top}/work"), "sandboxPolicy": { "type": "read-only" }, "permissionProfile": unrestricted });
    with_meta(&mut client, &both, &code).says("outside the sandbox");
}

#[test]
fn settings_that_cannot_matter_are_accepted() {
    let logs = TempDir::new().unwrap();
    let roots = format!("sandbox_workspace_write.writable_roots=[{:?}]", logs.path());
    let flags = [
        "--config",
        &roots,
        "--config=permissions.network.allowed_domains=[\"a.example\"]",
        "--config=features.use_linux_sandbox_bwrap=true",
    ];
    let exact = logs.path().join("exactly");
    let variables = [
        ("MCP_REPL_INTERPRETER", "python"),
        ("MCP_REPL_KEEP_SESSION_TMPDIR", "1"),
        ("MCP_REPL_DEBUG_SESSION_DIR", exact.to_str().unwrap()),
    ];
    let mut client = Client::with_flags(&flags, &variables);
    assert_eq!(client.repl(&format!("open({:?}, 'w').write('x')", logs.path().join("f"))).text, "1\n");
    assert!(
        client.log().contains("never has a network")
            && client.log().contains("MCP_REPL_KEEP_SESSION_TMPDIR has no effect")
    );
    assert!(exact.join("events.jsonl").exists() && tool_names(&mut client).len() == 2);
}

#[test]
fn toolsets_choose_the_tools() {
    let (mut client, _) = started_with("--interpreter python --oversized-output files --add-allowed-domain *.example");
    assert_eq!(tool_names(&mut client), ["repl", "repl_reset"]);
    assert_eq!(client.repl("open('.git/f').read()").text, "'work/.git'\n");
    assert!(client.bash(":").says("not found").is_error && client.log().contains("never has a network"));
    assert_eq!(tool_names(&mut started_with("serve --in-memory --toolset sandbox").0).len(), 8);
}

#[test]
fn flags_that_cannot_apply_stop_the_server_with_the_reason() {
    for (flags, variable, reason) in [
        ("--interpreter r", None, "no R"),
        ("serve --in-memory", Some(("MCP_REPL_INTERPRETER", "r")), "no R"),
        ("--worker-spec w.json", None, "no worker process"),
        ("--sandbox all", None, "workspace-write"),
        ("--sandbox read-only --add-writable-root here", None, "absolute"),
        ("--config colour=red", None, "sandbox_mode"),
        ("--config sandbox_workspace_write.network_access=maybe", None, "true or false"),
        ("--interpreter python --frob", None, "--frob"),
        ("--interpreter python", Some(("MCP_REPL_OUTPUT_BUNDLE_MAX_COUNT", "many")), "positive number"),
    ] {
        let output = heimdall().args(flags.split(' ')).envs(variable).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && stderr.contains(reason), "{flags}: {stderr}");
    }
}

#[test]
fn the_debug_folder_has_the_calls_and_the_messages() {
    let (mut client, top) = started_with("--interpreter=python --debug-dir={}/logs");
    client.repl("6 * 7");
    client.call("repl", json!({}));
    let folder = fs::read_dir(format!("{top}/logs")).unwrap().next().unwrap().unwrap();
    assert!(folder.file_name().to_str().unwrap().ends_with(&format!("-{}", client.child.id())));
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let events: Vec<_> = read("events.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["event"].clone())
        .collect();
    assert_eq!(events, ["tool_call_begin", "tool_call_end", "tool_call_begin", "tool_call_error"]);
    assert!(
        read("wire.jsonl").contains("6 * 7")
            && read("sandbox-state.jsonl").contains("/work")
            && read("startup.log").contains("started")
    );
}
