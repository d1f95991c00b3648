//! A stop destroys nothing, old or new, and clean-up gets its turn.

use std::fs;

use serde_json::json;

use crate::client::{CRASH, Client, Reply};

const PARTIAL: &str = "/workspace/f keeps its old content, and what was written is in /workspace/f.partial.";

/// A server with "old" in the file `f`, and with what the tests import already loaded.
fn prepared() -> Client {
    let mut client = Client::start();
    client.write("f", "old");
    client.python("import gzip, logging, subprocess, time, traceback, zipfile");
    client.bash("python3 -c 'import time'");
    client
}

#[track_caller]
fn stopped(client: &mut Client, tool: &str, code: &str) -> Reply {
    let argument = if tool == "execute_python" { "code" } else { "command" };
    let reply = client.call(tool, json!({ argument: code, "timeout_ms": 1000 }));
    reply.says("timed out");
    reply
}

#[track_caller]
fn on_host(client: &Client, name: &str) -> String {
    fs::read_to_string(client.host_path(name)).unwrap()
}

#[test]
fn a_new_log_keeps_what_a_command_had_printed() {
    let mut client = prepared();
    for command in [
        "{ echo so far; sleep 99; } > log",
        "{ echo so far; sleep 99; } 2>&1 | tee log",
        "python3 -c 'import time; print(\"so far\"); time.sleep(99)' > log",
        "awk 'BEGIN { print \"so far\"; while (1); }' > log",
    ] {
        stopped(&mut client, "execute_bash", command);
        assert_eq!(client.bash("cat log; rm log").text, "so far\n", "{command}");
    }
}

#[test]
fn an_old_log_stays_and_the_reply_names_the_partial_one() {
    let mut client = prepared();
    for command in ["{ echo new; sleep 99; } > f", "{ echo new; sleep 99; } | tee f"] {
        stopped(&mut client, "execute_bash", command).says(PARTIAL);
        assert_eq!(client.bash("cat f f.partial; rm f.partial; ls -A").text, "oldnew\nf\n");
    }
}

#[test]
fn pythons_buffers_are_saved_at_a_stop() {
    for stall in ["time.sleep(99)", "sum(range(10**12))"] {
        let mut client = prepared();
        let code = format!("g = open('g', 'w'); g.write('begun')\nwith open('f', 'w') as f: f.write('new'); {stall}");
        stopped(&mut client, "execute_python", &code).says(PARTIAL);
        assert_eq!(["f", "f.partial", "g"].map(|name| on_host(&client, name)), ["old", "new", "begun"]);
    }
}

#[test]
fn a_finally_block_can_save_a_checkpoint() {
    let save = "try: time.sleep(99)\nfinally:\n  with open('f', 'w') as f: f.write('checkpoint')\n  \
                subprocess.run('echo child > g', shell=True)";
    let script = format!("python3 <<'E'\nimport subprocess, time\n{save}\nE");
    for (tool, code) in [("execute_python", save), ("execute_bash", &script)] {
        let mut client = prepared();
        let argument = if tool == "execute_python" { "code" } else { "command" };
        client.call(tool, json!({ argument: code, "timeout_ms": 3000 })).says("timed out");
        assert_eq!(["f", "g"].map(|name| on_host(&client, name)), ["checkpoint", "child\n"], "{tool}");
    }
}

#[test]
fn clean_up_that_is_stopped_too_keeps_the_old_file() {
    let mut client = prepared();
    let code = "try: time.sleep(99)\nfinally:\n  with open('f', 'w') as f: f.write('half'); time.sleep(99)";
    stopped(&mut client, "execute_python", code).says(PARTIAL);
    assert_eq!(["f", "f.partial"].map(|name| on_host(&client, name)), ["old", "half"]);
}

#[test]
fn traps_run_at_a_stop() {
    let mut client = prepared();
    let script = "trap 'echo term' TERM; trap 'echo saved > f' EXIT; (trap 'echo inner > g' EXIT; sleep 99)";
    stopped(&mut client, "execute_bash", script).says("term\n");
    assert_eq!(["f", "g"].map(|name| on_host(&client, name)), ["saved\n", "inner\n"]);
}

#[test]
fn a_log_handler_goes_on_in_the_next_call() {
    let mut client = prepared();
    let start = "logging.basicConfig(filename='f', filemode='w', format='%(message)s'); logging.error('one')";
    stopped(&mut client, "execute_python", &format!("{start}; time.sleep(99)")).says(PARTIAL);
    assert_eq!(client.python("logging.error('two')").data["stderr"], "");
    assert_eq!(client.bash("cat f; ls").text, "one\ntwo\nf\n");
}

#[test]
fn dropping_an_unfinished_archive_does_not_replace_the_old_file() {
    let mut client = prepared();
    stopped(&mut client, "execute_python", "z = zipfile.ZipFile('f', 'w'); z.writestr('a', 'a'); time.sleep(99)");
    assert_eq!(client.value("del z; zipfile.ZipFile('f.partial').namelist()"), "['a']");
    assert_eq!(on_host(&client, "f"), "old");
}

#[test]
fn a_file_that_is_left_open_is_saved_at_a_renewal() {
    let mut client = prepared();
    client.python("f = open('f', 'w'); f.write('new')");
    client.python(CRASH).says("restart");
    assert_eq!(on_host(&client, "f"), "new");
}

#[test]
fn files_that_are_left_open_are_closed_at_shutdown() {
    let mut client = prepared();
    client.python("f = open('f', 'w'); f.write('new'); z = gzip.open('z.gz', 'wt'); z.write('packed')");
    client.stdin = None;
    assert!(client.child.wait().unwrap().success());
    assert_eq!(on_host(&client, "f"), "new");
    let mut reader = crate::client::heimdall();
    let unpacked = reader.args(["bash", "-c", "zcat z.gz"]).current_dir(client.host_path("")).output().unwrap();
    assert_eq!(unpacked.stdout, b"packed");
}

#[test]
fn a_buffer_that_cannot_be_saved_fails_one_call() {
    let mut client = Client::with(&[("HEIMDALL_MAX_FILE_SIZE", "10")]);
    client.python("f = open('f', 'w'); f.write('more than ten bytes')").says("File too large").says("left open");
    assert_eq!(client.value("1"), "1");
}

#[test]
fn ctrl_c_in_the_repl_keeps_the_old_file() {
    for code in [
        "with open('f', 'w') as f: f.write('new'); go()",
        "subprocess.run('{ printf new; : > go; sleep 99; } > f', shell=True)",
    ] {
        let mut client = prepared();
        client.python("def go(): open('go', 'w').close(); time.sleep(99)");
        client.call("repl", json!({ "input": code, "timeout_ms": 0 }));
        client.await_file("go");
        client.call("repl", json!({ "input": "\u{3}" })).says("KeyboardInterrupt").says(PARTIAL);
        assert_eq!(["f", "f.partial"].map(|name| on_host(&client, name)), ["old", "new"]);
    }
}

#[test]
fn the_reply_does_not_promise_an_old_file_that_clean_up_removed() {
    let reply = stopped(&mut prepared(), "execute_bash", "trap 'rm f' EXIT; { echo new; sleep 99; } > f");
    reply
        .says("/workspace/f was changed or removed by other code, and what this call wrote is in /workspace/f.partial");
}
