//! `execute_bash`, and Python inside the shell.

use serde_json::json;

use crate::client::Client;

#[test]
fn the_text_and_the_data_follow_the_status() {
    let mut client = Client::start();
    assert_eq!(client.bash(":").text, "Command executed successfully (no output)");
    assert_eq!(client.bash("echo out; echo err >&2").text, "out\n\nerr\n");
    let failed = client.bash("echo out; exit 3");
    assert_eq!((&*failed.text, failed.is_error), ("Command failed with exit code 3\nout\n", true));
    assert_eq!(failed.data, json!({ "stdout": "out\n", "stderr": "", "exitCode": 3 }));
    client.bash("nosuch").says("exit code 127").says("nosuch: command not found");
    client.bash("echo a\nif then").says("line 2").says("syntax error");
    assert_eq!(client.bash("\u{feff}if true; then\r\n  echo saved\r\nfi\r\n").text, "saved\n");
}

#[test]
fn commands_work_as_they_do_outside_the_server() {
    let mut client = Client::start();
    assert_eq!(client.bash("echo needle > f; rg needle").text, "f:needle\n");
    assert_eq!(client.value("import os; os.popen('rg -c needle').read()"), "'f:1\\n'");
    assert_eq!(
        client.bash("mkfifo p; echo piped > p & cat p; chmod 600 f; touch -d @5 f; stat -c '%a %Y' f").text,
        "piped\n600 5\n"
    );
    let mute = client.bash("for c in /bin/*; do [ $c = /bin/test ] || $c --help 2>&1 | grep -q . || echo $c; done");
    assert_eq!(mute.data["stdout"], "");
}

#[test]
fn state_lasts_but_a_cwd_is_for_one_call() {
    let mut client = Client::start();
    client.bash("mkdir a b; cd a; declare -A seen=([k]=v); hello() { echo hi $1; }; set -e; false");
    assert_eq!(client.call("execute_bash", json!({ "command": "pwd", "cwd": "b" })).text, "/workspace/b\n");
    assert_eq!(client.bash("false; pwd; hello ${seen[k]}").text, "/workspace/a\nhi v\n");
    client
        .call("execute_bash", json!({ "command": "pwd", "cwd": "c" }))
        .says("Invalid working directory")
        .says("No such");
}

#[test]
fn python3_is_a_command_like_any_other() {
    let mut client = Client::start();
    client.write("up.py", "#!/usr/bin/env python3\nimport sys\nfor line in sys.stdin: print(line.upper(), end='')\n");
    for (script, expected) in [
        ("echo a | python3 up.py | python3 -c 'print(input() * 2)'", "AA\n"),
        ("python3 -c 'import os; os.chmod(\"up.py\", 0o755)'; echo b | ./up.py", "B\n"),
        (
            "N=7 python3 - x <<E\nimport os, sys; print(os.environ['N'], sys.argv); sys.exit(4)\nE\necho $?",
            "7 ['-', 'x']\n4\n",
        ),
        (
            "cd /tmp; echo '{\"a\":1}' | python3 -m json.tool --compact; python3 -c 'import os; print(os.getcwd())'",
            "{\"a\":1}\n/tmp\n",
        ),
        ("python3 -c 'while True: print(1)' 2>/dev/null | head -1", "1\n"),
        ("python3 -c 'import os; os.system(\"python3 -c \\\"print(2)\\\"\")'", "2\n"),
        ("python3 -c 'open(\"left\", \"w\").write(\"open\")'; cat left", "open"),
    ] {
        assert_eq!(client.bash(script).text, expected, "{script}");
    }
}

#[test]
fn python3_never_sees_the_last_script() {
    let mut client = Client::start();
    let leave = "import builtins, json, mine, os, sys; x = builtins.y = json.z = 1; os.environ['W'] = '1'; sys.path.append('p')";
    let look = "import builtins, json, mine, os, sys; print('x' in dir(), hasattr(builtins, 'y'), hasattr(json, 'z'), \
                'W' in os.environ, 'p' in sys.path, mine.n)";
    let reply =
        client.bash(&format!("echo n=1 > mine.py; python3 -c \"{leave}\"; echo n=2 > mine.py; python3 -c \"{look}\""));
    assert_eq!(reply.text, "False False False False False 2\n");
}
