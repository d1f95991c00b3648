//! The REPL's cells, waiting and control.

use serde_json::json;

use crate::client::{Client, Reply};

pub const BUSY: &str = "<<repl status: busy, write_stdin timeout reached; elapsed_ms=";
/// Code that waits until the test makes the file `go`.
pub const AWAIT_GO: &str =
    "import os, time\nopen('started', 'a').close()\nwhile not os.path.exists('go'): time.sleep(0.002)\n";

impl Client {
    pub fn repl(&mut self, input: &str) -> Reply {
        self.call("repl", json!({ "input": input }))
    }

    pub fn repl_for(&mut self, timeout_ms: u64, input: &str) -> Reply {
        self.call("repl", json!({ "input": input, "timeout_ms": timeout_ms }))
    }

    /// Starts a cell that makes the file `started`, and gives the output until then.
    pub fn leave_running(&mut self, input: &str) -> String {
        let _ = std::fs::remove_file(self.host_path("started"));
        let first = self.repl_for(0, input).says(BUSY).text.clone();
        self.await_file("started");
        first
    }

    pub fn go(&self) {
        std::fs::write(self.host_path("go"), "").unwrap();
    }
}

#[test]
fn a_cell_runs_whole_and_displays_its_final_expression() {
    let mut client = Client::start();
    for (input, text) in [
        ("", "<<repl status: idle>>\n"),
        ("1+1", "2\n"),
        ("x = 'a'", ""),
        ("for i in range(2):\n    print(i)", "0\n1\n"),
        ("print('1+1'); _", "1+1\n2\n"),
        ("import sys; print('a', end=''); sys.stdout.flush(); print('b', file=sys.stderr); x", "a\nstderr: b\n'a'\n"),
        ("import os; os.chdir('/tmp'); os.write(1, b'\\xc3'); os.write(1, b'\\xa9\\n');", "é\n"),
        ("sys.displayhook = lambda value: print('shown', value)\nos.getcwd()", "shown /tmp\n"),
    ] {
        let reply = client.repl(input);
        assert_eq!(
            (reply.content, reply.data, reply.is_error),
            (json!([{ "type": "text", "text": text }]), json!(null), false),
            "{input}"
        );
    }
    assert!(
        !client
            .repl("1/0")
            .says("stderr: Traceback")
            .says("File \"<mcp-repl>\", line 1")
            .says("ZeroDivisionError")
            .is_error
    );
    client.repl("if x:").says("Error");
    client.repl("print((1,").says("SyntaxError");
    assert_eq!(client.repl("print('ok')").text, "ok\n");
    assert_eq!(client.value("x, os.getcwd()"), "('a', '/workspace')");
}

#[test]
fn the_tools_are_strict_and_not_marked_dangerous() {
    let mut client = Client::start();
    assert!(
        client
            .call("repl", json!({ "input": "1", "code": "1" }))
            .says("unknown field `code`")
            .says("timeout_ms")
            .is_error
    );
    assert_eq!(client.call("repl", json!({ "input": "1", "timeout_ms": null })).text, "1\n");
    let tools = client.request("tools/list", json!({}))["result"]["tools"].clone();
    let repl = tools.as_array().unwrap().iter().find(|tool| tool["name"] == "repl").unwrap();
    assert!(["readOnlyHint", "destructiveHint", "openWorldHint"].iter().all(|hint| repl["annotations"][hint] == false));
}

#[test]
fn work_goes_on_past_the_timeout_and_polls_give_only_what_is_new() {
    let mut client = Client::start();
    let mut seen = client.leave_running(&format!("print('first')\n{AWAIT_GO}print('second')"));
    seen += &client.repl_for(20, "").says(BUSY).text;
    assert_eq!(seen.matches("first").count(), 1);
    assert_eq!(client.bash("echo free").text, "free\n");
    client.write("f", "x").says("✓");
    assert_eq!(client.python("1").says("Python is busy").data["success"], false);
    client.go();
    assert_eq!(client.repl("").text.replace("<<repl status: idle>>\n", ""), "second\n");
    assert_eq!(client.repl("").text, "<<repl status: idle>>\n");
}

#[test]
fn input_for_a_busy_cell_is_dropped_even_if_the_cell_then_ends() {
    let mut client = Client::start();
    client.leave_running(&format!("{AWAIT_GO}print('done')"));
    client.repl_for(0, "dropped = 1").says(BUSY).says("[repl] input discarded while worker busy");
    let waiting = client.begin("repl", json!({ "input": "dropped = 1" }));
    client.bash("touch go");
    assert_eq!(client.finish(waiting).text, "done\n[repl] input discarded while worker busy\n");
    assert_eq!(client.repl("'dropped' in dir()").text, "False\n");
}

#[test]
fn a_long_wait_reports_progress_and_returns_early() {
    let mut client = Client::start();
    client.repl("import time");
    let arguments = json!({ "input": "time.sleep(99)", "timeout_ms": 2000 });
    let id =
        client.send("tools/call", json!({ "name": "repl", "arguments": arguments, "_meta": { "progressToken": "p" } }));
    let elapsed: u64 =
        client.finish(id).text.strip_prefix(BUSY).unwrap().trim_end().trim_end_matches('>').parse().unwrap();
    assert!(elapsed >= 1700, "{elapsed}");
    assert_eq!(client.notice("notifications/progress")["progressToken"], "p");
}

#[test]
fn overlapping_calls_are_served_in_order() {
    let mut client = Client::start();
    let calls = ["import time; time.sleep(0.05); n = 1", "n += 1", "n"]
        .map(|input| client.begin("repl", json!({ "input": input })));
    assert_eq!(calls.map(|id| client.finish(id).text), ["", "", "2\n"]);
}

#[test]
fn a_thread_prints_between_cells() {
    let mut client = Client::start();
    let code = format!("{AWAIT_GO}print('late'); open('printed', 'a').close()");
    client.repl(&format!("import threading; threading.Thread(target=exec, args=[{code:?}, {{}}]).start()"));
    client.go();
    client.await_file("printed");
    assert_eq!(client.repl("").text, "late\n");
}

#[test]
fn ctrl_c_interrupts_and_keeps_the_state() {
    let mut client = Client::start();
    let started = "import os, time; x = 7; open('started', 'a').close()\n";
    for work in ["while True: pass", "time.sleep(99)", "os.system('sleep 99')"] {
        client.leave_running(&format!("{started}{work}"));
        assert!(client.repl("\u{3}x").says("KeyboardInterrupt").text.ends_with("\n7\n"));
    }
    client.repl("input('? ')");
    client.repl("\u{3}").says("KeyboardInterrupt");
    assert_eq!(client.repl("\u{3}").text, "<<repl status: idle>>\n");

    let saves = "except KeyboardInterrupt:\n  time.sleep(0.4); print(x, file=open('saved', 'w'))";
    client.leave_running(&format!("try:\n  {started}  time.sleep(99)\n{saves}"));
    assert_eq!(client.repl("\u{3}open('saved').read()").text, "'7\\n'\n");

    client.leave_running(&format!("while True:\n try:\n  {started}  time.sleep(99)\n except BaseException: pass"));
    assert!(client.repl("\u{3}x").text.ends_with("7\n"));
}

#[test]
fn cancelling_a_call_is_ctrl_c() {
    let mut client = Client::start();
    let id = client.begin("repl", json!({ "input": format!("x = 1\n{AWAIT_GO}") }));
    client.await_file("started");
    client.notify("notifications/cancelled", json!({ "requestId": id }));
    client.repl("").says("KeyboardInterrupt");
    assert_eq!(client.repl("x").text, "1\n");
}

#[test]
fn ctrl_d_and_repl_reset_start_a_new_session() {
    let mut client = Client::start();
    client.repl("import atexit; x = atexit.register(print, 'bye')");
    assert_eq!(client.repl("\u{4}'x' in dir()").text, "bye\n[repl] new session started\nFalse\n");
    client.repl("x = 1");
    assert_eq!(client.call("repl_reset", json!({})).text, "[repl] new session started\n");
    assert_eq!(client.value("'x' in dir()"), "False");
    for work in ["while True: pass", "sum(range(open('started', 'a').tell(), 10**12))"] {
        let early = client.leave_running(&format!("x = 1; print('last'); open('started', 'a').close()\n{work}"));
        let text = client.repl("\u{4}'x' in dir()").text;
        assert!(text.ends_with("[repl] new session started\nFalse\n") && (early + &text).contains("last\n"), "{text}");
    }
}

#[test]
fn leaving_ends_the_session_without_a_traceback() {
    let mut client = Client::start();
    for leave in ["quit()", "import sys; sys.exit(3)"] {
        client.repl("import atexit; x = atexit.register(print, 'bye')");
        assert_eq!(client.repl(leave).text, "bye\n[repl] session ended\n");
        assert_eq!(client.repl("'x' in dir()").text, "False\n");
    }
}

#[test]
fn a_crash_or_a_full_memory_is_reported_and_the_next_cell_runs() {
    let mut client = Client::with(&[("HEIMDALL_MAX_MEMORY", "400000000")]);
    client.repl("s = []\nwhile True: s.append('x' * 10000)").says("MemoryError").says("HEIMDALL_MAX_MEMORY");
    assert_eq!(client.repl("del s; 1").text, "1\n");
    client
        .repl("print('so far'); m = abs\nfor _ in range(10**6): m = staticmethod(m)\nm(1)")
        .says("so far")
        .says("new session started");
    assert_eq!(client.repl("2").text, "2\n");
}

#[test]
fn code_can_ask_for_input() {
    let mut client = Client::start();
    assert_eq!(client.repl("print('hi', input('name? '))").text, "name? ");
    assert_eq!(client.repl("").text, "<<repl status: waiting for input>>\n");
    assert_eq!(client.repl("Ada\nspare = 1").text, "hi Ada\n");
    assert_eq!(
        client.repl("import sys; [sys.stdin.readline() for _ in 'ab']").text,
        "<<repl status: waiting for input>>\n"
    );
    assert_eq!(client.repl(":q\r\nb").text, "[':q\\n', 'b\\n']\n");
    assert_eq!(client.repl("'spare' in dir()").text, "False\n");
}

#[test]
fn help_and_the_debugger_work_in_the_reply() {
    let mut client = Client::start();
    assert!(!client.repl("help(len)").says("Help on built-in function len").text.contains(['\u{8}', '\u{1b}']));
    assert!(client.repl("help()").text.ends_with("help> "));
    assert!(client.repl("abs").says("absolute value").text.ends_with("help> "));
    client.repl("q").says("leaving help");
    assert!(client.repl("def f(n):\n    breakpoint()\n    return n\nf(21)").text.ends_with("(Pdb) "));
    assert_eq!(client.repl("p n * 2").text, "42\n(Pdb) ");
    client.repl("list").says("return n");
    assert_eq!(client.repl("c").text, "21\n");
    assert!(client.repl("import pdb; pdb.set_trace()").says("-> import pdb").text.ends_with("(Pdb) "));
}

#[test]
fn images_keep_their_place_and_a_figure_shows_its_last_state() {
    let mut client = Client::start();
    client.repl("class Figure:\n  def __init__(self, png): self.png = png\n  def _repr_png_(self): return self.png");
    let reply = client
        .repl("a = Figure(b'1'); print('before'); display(a); a.png = b'2'; display(a); print('after'); Figure(b'3')");
    let blocks: Vec<_> = reply
        .content
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["text"].as_str().or(it["data"].as_str()).unwrap())
        .collect();
    assert_eq!(blocks, ["before\n", "Mg==", "after\n", "Mw=="]);
    assert_eq!(client.python("a").content[1], json!({ "type": "image", "data": "Mg==", "mimeType": "image/png" }));
}
