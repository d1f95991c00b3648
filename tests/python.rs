//! `execute_python`, and the cases in `corpus/python`.

use std::fs;
use std::path::Path;

use heimdall_engine::{Request, Session};
use serde_json::{Value, json};

use crate::client::Client;

#[test]
fn a_cell_gives_its_output_and_final_value() {
    let mut client = Client::start();
    for (code, text) in [
        ("import re; re.findall('a', 'aa')", "Result: ['a', 'a']\n"),
        ("x = 1", "Code executed successfully (no output)"),
        ("print('a'); print('b')", "Output:\na\nb\n\n"),
        ("print('x', end='')", "Output:\nx\n"),
        (
            "import sys; print(1); print(2, file=sys.stderr); {'a': 2.0, 'b': True}",
            "Output:\n1\n\nStderr:\n2\n\nResult: {'a': 2.0, 'b': True}\n",
        ),
        ("*'ab', 1", "Result: ('a', 'b', 1)\n"),
        ("# é\nz = 'é'; (z +\n '!')  # done\n\n", "Result: 'é!'\n"),
        ("\n\n'only text'", "Result: 'only text'\n"),
        ("(walrus := 3)", "Result: 3\n"),
        ("x;  # quiet", "Code executed successfully (no output)"),
        ("for i in range(2):\n    print(i)", "Output:\n0\n1\n\n"),
        ("def g(): yield 7\nlist(g()), next(x for x in [4, 5])", "Result: ([7], 4)\n"),
        (r"len('a\nb')", "Result: 3\n"),
        ("\u{feff}if x:\r\n    y = '''a\r\nb'''\r\ny\r\n", "Result: 'a\\nb'\n"),
        ("import asyncio\nawait asyncio.sleep(0.01)\nawait asyncio.to_thread(len, 'ab')", "Result: 2\n"),
        ("async def f(): return 3\nasyncio.run(f())", "Result: 3\n"),
        ("import os; os.chdir('/tmp')", "Code executed successfully (no output)"),
        ("os.getcwd(), sys.path[0]", "Result: ('/workspace', '/workspace')\n"),
    ] {
        assert_eq!(client.python(code).text, text, "{code}");
    }
    assert_eq!(
        client.python("x").data,
        json!({ "success": true, "stdout": "", "stderr": "", "result": "1", "error": null })
    );
}

#[test]
fn tracebacks_show_the_users_lines_and_none_of_ours() {
    let mut client = Client::start();
    client.write("lib.py", "def load():\n    return open('missing')\n");
    client.python("import lib\ndef earlier():\n    lib.load()");
    let reply = client.python("print('so far')\nearlier()");
    assert!(!reply.is_error && reply.data["success"] == false && reply.data["stdout"] == "so far\n");
    let lines: Vec<_> = reply.data["error"].as_str().unwrap().lines().filter(|line| !line.contains('^')).collect();
    let expected = [
        "Traceback (most recent call last):",
        "  File \"<exec>\", line 2, in <module>",
        "    earlier()",
        "  File \"<exec>\", line 3, in earlier",
        "    lib.load()",
        "  File \"/workspace/lib.py\", line 2, in load",
        "    return open('missing')",
        "FileNotFoundError: [Errno 2] No such file or directory: 'missing'",
    ];
    assert_eq!(lines, expected);
    client.python("a = 1; a + None").says("    a = 1; a + None\n           ~~^~~~~~\n");
    client.python(&format!("{}1{}", "(".repeat(500_000), ")".repeat(500_000))).says("too many nested");
    client.python("x = 1\nif x\n").says("line 2").says("    if x\n").says("SyntaxError");
    client.python("import js").says("ModuleNotFoundError");
    client.python("input('name? ')").says("OSError").says("no standard input");
    client.python("raise SystemExit(3)").says("SystemExit: 3");
    assert_eq!(client.value("earlier.__name__"), "'earlier'");
}

#[test]
fn what_cannot_be_here_says_why_and_what_to_use() {
    let mut client = Client::start();
    for (code, advice) in [
        ("try: import ctypes\nexcept ImportError as error: print(error)", "use struct"),
        ("import psycopg2", "use sqlite3"),
        ("import polars", "C extensions cannot load; use the built-in pandas"),
        ("import importlib.util; importlib.util.find_spec('polars') is None", "Result: True"),
        ("import multiprocessing.shared_memory", "use multiprocessing.Array"),
        ("import fcntl; fcntl.lockf(open('f', 'w'), fcntl.LOCK_EX, 10)", "only a whole file"),
        ("import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 20, -1))", "cannot be enforced"),
        ("import ssl; ssl.create_default_context().wrap_socket(None)", "no network"),
    ] {
        client.python(code).says(advice);
    }
}

#[test]
fn the_host_and_python_see_each_others_changes_at_once() {
    let mut client = Client::start();
    fs::write(client.host_path("kept"), "1").unwrap();
    let path = client.host_path("kept");
    let before = fs::metadata(&path).unwrap().modified().unwrap();
    assert_eq!(client.value("import os; open('kept').read()"), "'1'");
    assert_eq!(fs::metadata(&path).unwrap().modified().unwrap(), before);
    client.python("os.remove('kept'); log = open('log', 'w'); print('first', file=log, flush=True)");
    assert!(!path.exists());
    assert_eq!(fs::read_to_string(client.host_path("log")).unwrap(), "first\n");
    client.python("print('second', file=log); log.close()");
    assert_eq!(fs::read_to_string(client.host_path("log")).unwrap(), "first\nsecond\n");
}

/// Whether two outputs differ only in the last digits of their numbers, and in the padding that goes with those.
fn is_close(got: &str, want: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        text.replace('[', " [ ").replace(']', " ] ").split_whitespace().map(str::to_owned).collect()
    };
    let (got, want) = (words(got), words(want));
    got.len() == want.len()
        && got.iter().zip(&want).all(|(got, want)| match (got.parse::<f64>(), want.parse::<f64>()) {
            (Ok(got), Ok(want)) if want.is_finite() => (got - want).abs() <= 1e-12 * want.abs().max(1.0),
            _ => got == want,
        })
}

/// `CASES=text` picks the cases whose `file/name` holds that text.
#[test]
fn the_corpus_matches_cpython() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/python");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let workspace = tempfile::TempDir::new().unwrap();
    let session = Session::builder().workspace(workspace.path()).build().unwrap();
    let (filter, mut count, mut failures) = (std::env::var("CASES").unwrap_or_default(), 0, Vec::new());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "py")) {
        let recorded: Value = serde_json::from_slice(&fs::read(file.with_extension("json")).unwrap()).unwrap();
        for case in format!("\n{}", fs::read_to_string(&file).unwrap()).split("\n#### ").skip(1) {
            let (name, code) = case.split_once('\n').unwrap();
            if !format!("{}/{name}", file.file_stem().unwrap().display()).contains(&filter) {
                continue;
            }
            // Once on the host's disk, and once in memory, unless the subject is arrays.
            for mount in &["/workspace", "/tmp"][usize::from(code.starts_with("import numpy"))..] {
                count += 1;
                let folder = format!("{mount}/{count}");
                session.fs().create_dir_all(&folder).unwrap();
                let output =
                    session.start(Request::program(["python3", "-c", code]).directory(folder).timeout(None)).wait();
                let want = recorded[name]["stdout"].as_str().unwrap();
                let is_same =
                    output.stdout == want || name.ends_with("(approximately)") && is_close(&output.stdout, want);
                if !is_same || recorded[name]["status"] != output.outcome.status {
                    failures.push(format!(
                        "{name}, in {mount}\nwant {}\ngot  {:?}\n{}",
                        recorded[name], output.stdout, output.stderr
                    ));
                }
            }
        }
    }
    assert!(count > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn scripts_in_a_row_leave_no_modules_behind_and_break_none() {
    let script = "import gc; print(len(gc.get_objects()))
import asyncio, dataclasses, datetime, decimal, json, logging, typing
asyncio.run(asyncio.sleep(0)), datetime.datetime.strptime('1999', '%Y'), json.loads('[1]'), decimal.Decimal(1) / 3";
    let session = Session::builder().build().unwrap();
    let run = |code: &str| {
        let output = session.start(Request::program(["python3", "-c", code]).timeout(None)).wait();
        assert_eq!((output.outcome.status, output.stderr.as_str()), (0, ""));
        output.stdout
    };
    let objects: Vec<usize> = (0..4).map(|_| run(script).trim().parse().unwrap()).collect();
    // One script's modules are over 10,000 objects.
    assert!(objects[3] < objects[1] + 4000, "{objects:?}");
    for _ in 0..2 {
        assert_eq!(run("print('bücher'.encode('idna'), 'é'.encode('utf-7'))"), "b'xn--bcher-kva' b'+AOk-'\n");
        run(script);
    }
}

#[test]
fn each_library_in_the_catalogue_is_known_everywhere() {
    let mut client = Client::start();
    let (tools, listed) =
        (client.request("tools/list", json!({})).to_string(), client.bash("pip list --format freeze"));
    assert!(heimdall_engine::libraries().count() >= 2);
    for heimdall_engine::Library { name, version, .. } in heimdall_engine::libraries() {
        let versions = format!("import {name}, importlib.metadata as m; {name}.__version__, m.version('{name}')");
        assert_eq!(client.value(&versions), format!("('{version}', '{version}')"));
        client.python(&format!("import {name}.absent")).says(&format!("Heimdall's {name} is a subset"));
        client.bash(&format!("pip install {name}")).says("already satisfied");
        listed.says(&format!("{name}=={version}\n"));
        assert!(tools.contains(name));
    }
}

#[test]
fn a_script_leaves_none_of_its_modules_behind() {
    let script = "import asyncio, dataclasses, decimal, logging, unittest, xml.etree.ElementTree";
    let count = "import gc; gc.collect(); print(len(gc.get_objects()))";
    let turns = format!("for i in 1 2 3 4; do python3 -c '{script}'; python3 -c '{count}'; done");
    let text = Client::start().bash(&turns).text;
    let counts: Vec<i64> = text.lines().map(|line| line.parse().unwrap()).collect();
    // These modules have some ten thousand objects.
    assert!(counts[3] - counts[1] < 200, "{counts:?}");
}

#[test]
fn deeply_nested_iterators_raise_an_error() {
    let code = "it = iter([1])\nfor _ in range(3_000_000): it = map(abs, it)\nnext(it)";
    Client::start().python(code).says("RecursionError");
}
