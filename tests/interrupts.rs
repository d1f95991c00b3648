//! A stop ends any Python code, native or not, and keeps the variables.

use serde_json::json;

use crate::client::Client;

/// A set-up, and then pieces of code that do not end, with an empty line between each two.
const ENDLESS: &str = include_str!("guests/endless.txt");

#[track_caller]
fn stop(client: &mut Client, code: &str, after_ms: u32) {
    let reply = client.call("execute_python", json!({ "code": code, "timeout_ms": after_ms }));
    assert!(reply.text.contains("timed out") && reply.text.contains("Variables are kept"), "{code}\n{}", reply.text);
}

#[test]
fn native_loops_end_at_a_stop() {
    let (mut client, mut pieces) = (Client::start(), ENDLESS.split("\n\n"));
    assert!(!client.python(pieces.next().unwrap()).is_error);
    for code in pieces {
        stop(&mut client, code, 100);
        assert_eq!(client.value("len(numbers)"), "500000", "{code}");
    }
}

#[test]
fn a_list_whose_sort_was_stopped_keeps_its_items() {
    let mut client = Client::start();
    client.python("import random; items = random.sample(range(300_000), 300_000)");
    stop(&mut client, "while True: items.sort(key=None if items[0] else str)", 300);
    assert_eq!(client.value("sorted(items) == list(range(300_000))"), "True");
}

#[test]
fn large_integers_get_the_same_results_on_another_thread() {
    let code = "a, m = 6 ** 1_500_001, 7 ** 9000
[a % 1009 == pow(6, 1_500_001, 1009), divmod(a * m + 5, m) == (a, 5), (-a) ** 3 == -a * a * a,
 pow(-5, m, -m) == -(pow(5, m, m))]";
    assert_eq!(Client::start().value(code), "[True, True, True, True]");
}

#[test]
fn a_stop_that_a_finaliser_swallows_comes_again_in_silence() {
    let code = "class Slow:\n  def __del__(self):\n    while True: pass\nSlow()\nprint('went on')";
    let reply = Client::start().call("execute_python", json!({ "code": code, "timeout_ms": 300 }));
    assert!(!reply.text.contains("ignored") && reply.data["stdout"] == "", "{reply:?}");
}

#[test]
fn a_stop_is_not_lost_in_a_callback_or_an_import() {
    let mut client = Client::start();
    client.python("import json, weakref\ndef spin(_):\n  while True: pass\nclass Spec: parent = property(spin)");
    for code in [
        "reference = weakref.ref(Spec(), spin)",
        "exec('from . import decoder', {'__package__': 'json', '__spec__': Spec()})",
    ] {
        stop(&mut client, &format!("went_on = False\n{code}\nfor _ in range(9): pass\nwent_on = True"), 300);
        assert_eq!(client.value("went_on"), "False", "{code}");
    }
    client.python("reference = weakref.ref(Spec(), lambda _: 1 / 0)").says("while calling weakref callback");
}

#[test]
fn a_package_whose_import_was_stopped_can_be_imported() {
    let mut client = Client::start();
    client.write("pkg/part.py", "");
    client.write("pkg/__init__.py", "import __main__\nfrom .part import *\nwhile __main__.stall: pass\npart");
    stop(&mut client, "stall = True; import pkg", 500);
    assert_eq!(client.value("stall = False; import pkg; pkg.part.__name__"), "'pkg.part'");
}

#[test]
fn await_works_wherever_a_stop_fell() {
    let mut client = Client::start();
    client.python("import asyncio, traceback");
    for turn in 0..300 {
        let code = "while True: await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))";
        stop(&mut client, if turn % 3 == 0 { "while True: asyncio.run(asyncio.sleep(0))" } else { code }, 1);
        assert_eq!(client.value("await asyncio.sleep(0, 7)"), "7");
    }
}

#[test]
fn a_memory_limit_keeps_the_variables() {
    let mut client =
        Client::with(&[("HEIMDALL_MAX_MEMORY", "300MB"), ("HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", "90000")]);
    client.python("import collections, io, itertools, json, traceback, zlib; mark = 1");
    for code in [
        "s = 'x'\nwhile True: s += s",
        "s = b'x'\nwhile True: s = s + s + s",
        "s = bytearray(1)\nwhile True: s += bytes(s)",
        "s = [0]\nwhile True: s += s",
        "s = (0,)\nwhile True: s += s",
        "s = 'x'\nwhile True: s = f'{s}{s}{s}'",
        "s = 'x'\nwhile True: s = s.replace('x', 'xxxxxxxxx')",
        "s = 'x'\nwhile True: s = ''.join([s] * 9)",
        "s = ('x ' * 10**7 * 4).split()",
        "import random; s = random.randbytes(10**9)",
        "s = 3\nwhile True: s <<= s.bit_length()",
        "s = []\nwhile True: s.append({'a': [1]})",
        "s = list(itertools.count())",
        "s = list(itertools.repeat(0))",
        "s = dict(zip(itertools.count(), itertools.repeat(0)))",
        "s = sorted(range(10**9), key=str)",
        "s = json.loads('[' + '[[]],' * 10**7 + '0]')",
        "s = io.StringIO()\nwhile True: s.write('x' * 10**6)",
    ] {
        let reply = client.python(code);
        assert!(reply.text.contains("HEIMDALL_MAX_MEMORY") || reply.text.contains("MemoryError"), "{code}\n{reply:?}");
        assert_eq!(client.python("s = None; mark").data["result"], "1", "{code}\n{reply:?}");
    }
}
