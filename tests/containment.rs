//! Code that will not stop, or that crashes its interpreter, ends in an error, and the next call works.

use serde_json::json;

use crate::client::{CRASH, Client, Reply};

const MEMORY: (&str, &str) = ("HEIMDALL_MAX_MEMORY", "200000000");
const FILE_SIZE: (&str, &str) = ("HEIMDALL_MAX_FILE_SIZE", "10MB");
const TIMED_OUT: &str = "Execution timed out after 300ms";
const KEPT: &str = "Variables are kept";
const RESTARTED: &str = "The sandbox had to restart";

/// A server with state of every kind.
fn prepared(variables: &[(&str, &str)]) -> Client {
    let patient = [("HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", "60000"), ("HEIMDALL_BASH_EXECUTION_TIMEOUT_MS", "60000")];
    let mut client = Client::with(&[&patient, variables].concat());
    client.bash("cd /tmp; echo scratch > file; word=kept; say() { echo $word $(< file); }");
    client.python("import threading, time, traceback; mark = 1");
    client
}

/// Checks that what the reply says was kept is there, and that what it says was lost is not.
#[track_caller]
fn assert_truthful(client: &mut Client, reply: &Reply) {
    assert_eq!(client.bash("say").text, "kept scratch\n", "after {reply:?}");
    let expected = if reply.text.contains(RESTARTED) { "False" } else { "True" };
    assert_eq!(client.value("'mark' in dir()"), expected, "after {reply:?}");
    client.assert_no_child_process();
    client.python("import threading, time, traceback; mark = 1");
}

fn briefly(client: &mut Client, tool: &str, code: &str) -> Reply {
    let argument = if tool == "execute_python" { "code" } else { "command" };
    client.call(tool, json!({ argument: code, "timeout_ms": 300 }))
}

#[test]
fn python_that_can_be_interrupted_keeps_its_variables() {
    let mut client = prepared(&[]);
    for code in [
        "while True: pass",
        "while True:\n  try:\n    while True: pass\n  except BaseException: pass",
        "try:\n  while True: pass\nfinally:\n  while True: pass",
        "time.sleep(99)",
        "lock = threading.Lock(); lock.acquire(); lock.acquire()",
        "import queue; queue.SimpleQueue().get()",
        "import os; os.read(os.pipe()[0], 1)",
        "import os; os.system('sleep 99')",
        "t = threading.Thread(target=time.sleep, args=[99]); t.start(); t.join()",
        "class A:\n  def __repr__(self):\n    while True: pass\nA()",
        "class B:\n  def __del__(self):\n    while True: pass\nB();",
        "class E(Exception):\n  def __str__(self):\n    while True: pass\nraise E",
    ] {
        let reply = briefly(&mut client, "execute_python", &format!("print('so far')\n{code}"));
        assert!(reply.data["error"] == TIMED_OUT && reply.data["stdout"] == "so far\n", "{code}\n{reply:?}");
        assert_truthful(&mut client, reply.says(KEPT).says("timeout_ms"));
    }
}

#[test]
fn python_that_fills_the_memory_is_stopped() {
    let mut client = prepared(&[MEMORY]);
    for code in [
        "s = 'x'\nwhile True: s += s",
        "s = []\nwhile True: s.append('x' * 10000)",
        "s = []\nwhile True:\n  try: s.append(bytes(10000))\n  except MemoryError: pass",
        "s = 'x' * 10**11",
        "s = [0] * 10**10",
        "s = list(range(10**9))",
    ] {
        let reply = client.python(code);
        assert!(reply.text.contains("HEIMDALL_MAX_MEMORY") || reply.text.contains("MemoryError"), "{code}\n{reply:?}");
        assert_eq!(client.python("s = None").data["success"], true);
        assert_truthful(&mut client, &reply);
    }
}

#[test]
fn python_that_crashes_its_interpreter_gets_an_error() {
    let mut client = prepared(&[]);
    for code in [
        CRASH,
        "d = []\nfor _ in range(10**6): d = [d]\nrepr(d)",
        "d = {}\nfor _ in range(10**6): d = {0: d}\nimport json; json.dumps(d)",
        "d = ()\nfor _ in range(10**6): d = (d,)\nhash(d); 1/0",
        "def f(): pass\nf.__code__ = f.__code__.replace(co_consts=(), co_code=f.__code__.co_code[-2:] * 2); f(); 1/0",
        "eval('(' * 10**6)",
        "eval('-' * 10**6 + '1')",
    ] {
        let reply = client.call("execute_python", json!({ "code": code, "timeout_ms": 5000 }));
        assert_eq!(reply.data["success"], false, "{code}\n{reply:?}");
        assert_truthful(&mut client, &reply);
    }
}

#[test]
fn an_interpreter_is_replaced_only_when_it_is_past_use() {
    let mut client = prepared(&[]);
    client.python("import sys; sys.stdout.close(); sys.__stderr__ = None; del sys.stdin");
    assert_eq!(client.python("print(mark)").data["stdout"], "1\n");
    client.python("sys.modules.clear(); 1/0").says("Python was restarted");
    assert_eq!(client.value("'mark' in dir()"), "False");
}

#[test]
fn runaway_shell_code_is_stopped() {
    let mut client = prepared(&[MEMORY, ("HEIMDALL_MAX_OUTPUT", "1000000"), FILE_SIZE]);
    for script in [
        "while :; do :; done",
        "trap '' INT TERM; trap 'while :; do :; done' EXIT; sleep 99",
        "sleep 99 & sleep 99 | cat",
        "awk 'BEGIN { while (1); }'",
        "echo a | sed ':a; ba'",
        "jq -n 'last(repeat(1))'",
        "python3 -c 'while True: pass'",
        "python3 -c 'sum(range(10**12))'",
    ] {
        let reply = briefly(&mut client, "execute_bash", &format!("echo so far; {script}"));
        assert_truthful(&mut client, reply.says("exit code 124\nso far\n").says(TIMED_OUT));
    }
    for (script, cause) in [
        ("yes", "HEIMDALL_MAX_OUTPUT"),
        ("yes > /workspace/f", "HEIMDALL_MAX_FILE_SIZE"),
        ("bomb() { bomb | bomb & }; bomb", "HEIMDALL_MAX_"),
        ("f() { f; }; f", "HEIMDALL_MAX_RECURSION"),
        ("f() { echo $(f); }; f", "recursion"),
        (
            "while :; do exec {fd}< file || break; done; for n in {10..1023}; do exec {n}<&-; done; false",
            "HEIMDALL_MAX_OPEN_FILES",
        ),
        ("awk 'function f() { f() } BEGIN { f() }'", ""),
        ("jq -n 'def f: [f]; f'", ""),
        ("(x=$(yes))", "limit"),
        ("(x=x; while :; do x+=$x; done)", "limit"),
        ("awk 'BEGIN { x = \"x\"; while (1) x = x x }'", ""),
        ("yes | sort", ""),
    ] {
        let reply = client.bash(script);
        assert!(reply.says(cause).is_error && !reply.text.contains("timed out"), "{script}\n{reply:?}");
        assert_truthful(&mut client, &reply);
    }
}

#[test]
fn an_archive_cannot_pass_the_quota() {
    let mut client = Client::with(&[FILE_SIZE]);
    client.bash("head -c 12000000 /dev/zero > /tmp/big; cd /tmp; zip -q b.zip big; tar czf b.tgz big; cd /workspace");
    for script in ["unzip /tmp/b.zip", "tar xf /tmp/b.tgz"] {
        assert!(client.bash(script).says("HEIMDALL_MAX_FILE_SIZE").is_error);
        assert!(!client.host_path("big").exists());
    }
}

#[test]
fn pythons_files_threads_and_output_are_limited() {
    let mut client =
        prepared(&[("HEIMDALL_MAX_THREADS", "4"), ("HEIMDALL_MAX_OPEN_FILES", "20"), ("HEIMDALL_MAX_OUTPUT", "99999")]);
    client.python("while True: print('x' * 100)").says("HEIMDALL_MAX_OUTPUT").says(KEPT);
    client.python("while True: threading.Thread(target=time.sleep, args=[99]).start()").says("HEIMDALL_MAX_THREADS");
    client.python("import subprocess\nwhile True: subprocess.Popen(['sleep', '99'])").says("HEIMDALL_MAX_THREADS");
    client.python("[open('/tmp/file') for _ in range(30)]").says("HEIMDALL_MAX_OPEN_FILES");
}

#[test]
fn a_renewal_answers_every_call_in_flight() {
    let mut client = prepared(&[]);
    let bystander = client.begin("execute_bash", json!({ "command": "echo so far; sleep 99" }));
    let crash = client.begin("execute_python", json!({ "code": format!("time.sleep(0.3)\n{CRASH}") }));
    let queued_python = client.begin("execute_python", json!({ "code": "6 * 7" }));
    let queued_bash = client.begin("execute_bash", json!({ "command": "say" }));
    client.finish(crash).says(RESTARTED);
    client.finish(bystander).says("so far").says(RESTARTED);
    assert_eq!(client.finish(queued_python).data["result"], "42");
    assert_eq!(client.finish(queued_bash).text, "kept scratch\n");
}

#[cfg(target_os = "linux")]
#[test]
fn renewals_leave_no_descriptors_or_threads_behind() {
    let mut client = prepared(&[]);
    let mut renew = || {
        client.python(CRASH).says(RESTARTED);
        client.bash(":");
        (std::fs::read_dir(format!("/proc/{}/fd", client.child.id())).unwrap().count(), client.of_threads("comm").len())
    };
    assert_eq!([renew(), renew()], [renew(); 2]);
}
