//! Python's threads take turns, and each belongs to the cell that started it.

use serde_json::json;

use crate::client::Client;

fn prepared() -> Client {
    let mut client = Client::start();
    client.python(
        "import functools, itertools, os, queue, subprocess, sys, threading, time, traceback
def start(target, *args):
    thread = threading.Thread(target=target, args=args)
    thread.start()
    return thread
def together(target):
    for thread in [start(target) for _ in range(6)]: thread.join()",
    );
    client
}

fn time_out(client: &mut Client, code: &str) {
    client.call("execute_python", json!({ "code": code, "timeout_ms": 300 })).says("timed out").says("are kept");
}

#[test]
fn no_update_is_lost() {
    let code = "sys.setswitchinterval(1e-5)
class Box: n = 0
n, table, box = 0, {'n': 0}, Box()
def count():
    global n
    for _ in range(50_000): n += 1; table['n'] += 1; box.n += 1
together(count)
n, table['n'], box.n";
    assert_eq!(prepared().value(code), "(300000, 300000, 300000)");
}

#[test]
fn a_native_call_is_one_step() {
    let code = "table, failures = {}, []
def churn():
    for i in range(20_000):
        table[i % 50, threading.get_ident()] = i
        try: sorted(table.items()); table.popitem()
        except RuntimeError as error: failures.append(error)
together(churn)
failures";
    assert_eq!(prepared().value(code), "[]");
}

#[test]
fn threads_share_a_file_and_a_cache() {
    let code = "class Key(int):
    def __hash__(self): time.sleep(0); return 1
    def __eq__(self, other): time.sleep(0); return int(self) == int(other)
double, done = functools.lru_cache(3)(lambda key: 2 * key), queue.SimpleQueue()
with open('f', 'w', buffering=1) as file:
    together(lambda: [done.put(file.write(f'{double(Key(i % 5))}\\n')) for i in range(300)])
sum(map(int, open('f'))), done.qsize()";
    assert_eq!(prepared().value(code), "(7200, 1800)");
}

#[test]
fn a_stop_ends_its_own_threads_and_no_others() {
    let mut client = prepared();
    client.python(
        "go_on, ended = True, []
def spin():
    try:
        while go_on: pass
    finally: ended.append('spin')
def write():
    while not os.path.exists('begun'): time.sleep(0.01)
    with open('old', 'w') as file:
        ended.append(subprocess.call('until [ -e end ]; do sleep 0.01; done', shell=True))
        file.write('new')
open('old', 'w').close()
earlier = [start(spin), start(write), start(time.sleep, 999)]",
    );
    time_out(&mut client, "ours = [start(spin), start(time.sleep, 99)]; open('begun', 'w').close(); time.sleep(99)");
    let state = "[thread.is_alive() for thread in earlier + ours], ended";
    assert_eq!(client.value(state), "([True, True, True, False, False], ['spin'])");
    assert_eq!(client.value("open('end', 'w').close(); earlier[1].join(); open('old').read(), ended[1]"), "('new', 0)");
}

#[test]
fn a_cell_runs_and_stops_beside_an_endless_native_call() {
    let mut client = prepared();
    client.python("endless = start(sum, itertools.count())");
    time_out(&mut client, "while True: pass");
    assert_eq!(client.value("endless.is_alive()"), "True");
}

#[test]
fn what_a_thread_prints_between_cells_comes_with_the_next() {
    let mut client = prepared();
    client.python(
        "def speak():
    while not os.path.exists('now'): time.sleep(0.01)
    print('late'); print('warning', file=sys.stderr); open('said', 'w').close()
start(speak);",
    );
    client.write("now", "");
    client.await_file("said");
    let reply = client.python("print('next')");
    assert_eq!([&reply.data["stdout"], &reply.data["stderr"]], ["late\nnext\n", "warning\n"]);
}

#[test]
fn a_thread_that_computes_for_too_long_between_cells_is_stopped() {
    let mut client = Client::with(&[("HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", "1000")]);
    client.python("import _thread\ndef spin():\n  while True: pass\n_thread.start_new_thread(spin, ())");
    let reply = (0..100).find_map(|_| {
        client.bash("sleep 1.5");
        Some(client.python("'spin' in dir()")).filter(|reply| reply.data["stderr"] != "")
    });
    reply.unwrap().says("a thread was stopped between calls").says("Result: True");
}

#[test]
fn python3_does_not_wait_for_a_cell() {
    let mut client = prepared();
    let cell = client.begin("execute_python", json!({ "code": "open('begun', 'w').close(); sum(itertools.count())" }));
    client.await_file("begun");
    assert_eq!(client.bash("python3 -c 'import gc, json; gc.collect(); print(1)'").text, "1\n");
    client.notify("notifications/cancelled", json!({ "requestId": cell }));
    assert_eq!(client.value("together.__name__"), "'together'");
}

#[test]
fn a_daemon_thread_ends_with_its_script() {
    let mut client = prepared();
    let script = "import threading; threading.Thread(target=sum, args=[range(10**15)], daemon=True).start()";
    assert_eq!(client.bash(&format!("for i in 1 2 3; do python3 -c '{script}'; done; echo $?")).text, "0\n");
    assert_eq!(client.value("together.__name__"), "'together'");
}

#[test]
fn interpreters_do_not_see_each_others_changes_to_native_classes() {
    let mut client = prepared();
    let setup = "import ast, weakref, zlib
class Secret(Exception): pass
zlib.error.note = ast.Name.note = Secret()
reference = weakref.ref(int, print)
";
    let look = "import ast, weakref, zlib
print(hasattr(zlib.error, 'note'), hasattr(ast.Name, 'note'), 'Secret' in str(Exception.__subclasses__()))
print(any(it.__callback__ is print for it in weakref.getweakrefs(int)))";
    client.python(&format!("{setup}{look}")).says("True True True");
    client.bash(&format!("python3 <<'END'\n{look}\nEND")).says("False False False\nFalse");
}
