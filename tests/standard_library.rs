//! What CPython cannot be asked about: the library's files, and workers and signals in cells and at a limit.

use serde_json::json;

use crate::client::Client;

#[test]
fn the_librarys_source_is_there_for_every_tool_and_cannot_change() {
    let mut client = Client::start();
    client
        .bash("grep -c 'def dedent' /usr/lib/python3.14/textwrap.py; ls /usr/lib/python3.14/json")
        .says("1\n__init__.py");
    client.bash("echo > /usr/lib/python3.14/os.py").says("Read-only file system");
    client
        .python("import json; json.loads('{')")
        .says("File \"/usr/lib/python3.14/json/decoder.py\"")
        .says("self.scan_once");
}

#[test]
fn a_pool_runs_a_cells_functions_and_outlives_the_cell() {
    let mut client = Client::with_flags(&["--bash-timeout-ms", "200"], &[]);
    client.python("import multiprocessing\ncalls, step, lines = [], 10, (line for line in [])");
    client.python("def shift(n):\n    calls.append(n)\n    return 1 // n + step\ndef first(): return next(lines)");
    assert_eq!(client.value("pool = multiprocessing.Pool(2); pool.map(shift, [1, 2]), calls"), "([11, 10], [])");
    let workers = client.value("sorted(it.pid for it in multiprocessing.active_children())");
    // Other children would be ended by now.
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(client.value("sorted(it.pid for it in multiprocessing.active_children())"), workers);
    client.python("pool.map(shift, [0])").says("ZeroDivisionError").says("return 1 // n + step");
    client.python("pool.apply(first)").says("the global 'lines' could not be copied");
}

#[test]
fn a_worker_that_computes_between_cells_is_ended() {
    let mut client = Client::with_flags(&["--bash-timeout-ms", "200"], &[]);
    client.python(
        "import multiprocessing\ndef spin():\n    while True: pass\nworker = multiprocessing.Process(target=spin)",
    );
    client.python("worker.start()");
    let has_ended = |_| {
        std::thread::sleep(std::time::Duration::from_secs(2));
        client.value("worker.exitcode") == "-9"
    };
    assert!((0..10).any(has_ended));
}

#[test]
fn a_timeout_ends_the_workers_and_keeps_the_variables() {
    let mut client = Client::start();
    client.python("import concurrent.futures, multiprocessing.pool\ndef spin(_):\n    while True: pass");
    for pool in ["multiprocessing.Pool(3)", "concurrent.futures.ProcessPoolExecutor(3)"] {
        let code = format!("with {pool} as pool: list(pool.map(spin, range(2)))");
        let reply = client.call("execute_python", json!({ "code": code, "timeout_ms": 3000 }));
        assert!(!reply.says("timed out").text.contains("Process "), "{}", reply.text);
        let left = "[it.join(5) for it in multiprocessing.active_children()]; multiprocessing.active_children(), spin.__name__";
        assert_eq!(client.value(left), "([], 'spin')");
    }
    client.assert_no_child_process();
}

#[test]
fn workers_count_against_the_limit_on_children() {
    let mut client = Client::with_flags(&["--max-threads", "3"], &[]);
    client.python("import multiprocessing; multiprocessing.Pool(4)").says("3 children are running");
    assert_eq!(client.value("multiprocessing.active_children()"), "[]");
}

#[test]
fn a_sudden_end_ends_only_its_cell() {
    let mut client = Client::start();
    client.python("import os, signal, time; kept = 1");
    client.python("try: os._exit(3)\nfinally: kept = 2").says("SystemExit: 3");
    client.python("signal.setitimer(signal.ITIMER_REAL, 0.01); time.sleep(20); kept = 2").says("SystemExit: 142");
    assert_eq!(client.value("kept"), "1");
}

#[test]
fn an_alarm_that_no_cell_heard_is_dropped_and_a_handler_can_be_stopped() {
    let mut client = Client::start();
    // On a busy machine this import can outlast the time that a stopped cell has to describe its error.
    client.python("import traceback");
    client.python(
        "import signal\ndef spin(*_):\n    while True: pass\nsignal.signal(signal.SIGALRM, spin); signal.alarm(1)",
    );
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert_eq!(client.value("import time; time.sleep(0.05); 1"), "1");
    let code = "signal.setitimer(signal.ITIMER_REAL, 0.01)\nwhile True: pass";
    client.call("execute_python", json!({ "code": code, "timeout_ms": 1000 })).says("timed out").says("in spin");
    assert_eq!(client.value("spin.__name__"), "'spin'");
}

#[test]
fn a_file_left_open_beside_a_daemon_thread_is_flushed() {
    let script = "import threading, time
threading.Thread(target=lambda: time.sleep(60), daemon=True).start()
file = open('left', 'w'); file.write('kept')";
    Client::start().bash(&format!("python3 -c \"{script}\"; cat left")).says("kept");
}

#[test]
fn the_library_has_the_repairs_of_later_releases() {
    let mut client = Client::start();
    client.python("import annotationlib, linecache, queue, sys, threading, zipfile");
    client.python("threading.Event().wait(float('nan'))").says("ValueError");
    client.python("queue._PySimpleQueue().get(False, -1)").says("Empty");
    assert_eq!(client.value("annotationlib.type_repr([].append)"), "'list.append'");
    client.python("with zipfile.ZipFile('a.zip', 'w') as archive: archive.writestr('packed.py', 'x = 1')");
    client.python("sys.path.append('/workspace/a.zip'); import packed");
    assert_eq!(client.value("linecache.getlines(packed.__file__)"), r"['x = 1\n']");
}

#[test]
fn a_sudden_end_leaves_no_exception_for_the_next_cell() {
    let mut client = Client::start();
    client.python(
        "import os, sys\ndef end(status):\n    try: status and os._exit(status)\n    finally: turns.append(status)",
    );
    client.python("turns = []\nfor status in [0] * 99 + [3]: end(status)").says("SystemExit: 3");
    assert_eq!(client.value("len(turns), sys.exception()"), "(99, None)");
}
