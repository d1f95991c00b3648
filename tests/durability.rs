//! Writes survive a kill, and other writers.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::client::{Client, heimdall};

#[test]
fn after_a_kill_each_file_is_its_old_or_its_new_version() {
    let folder = TempDir::new().unwrap();
    for name in ["p", "s"] {
        fs::write(folder.path().join(name), "c".repeat(100_000)).unwrap();
    }
    let script = "python3 -c 'import itertools\nfor c in itertools.cycle(\"ab\"):\n  with open(\"p\", \"w\") as f:\n    \
                  for _ in range(100): f.write(c * 1000); f.flush()' &
                  while grep -q c p; do sleep 0.01; done
                  while :; do for c in a b; do for n in {1..100}; do printf \"$c%.0s\" {1..1000}; done > s; echo; done; done";
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..6 {
        let mut child =
            heimdall().args(["bash", "-c", script]).current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        std::thread::sleep(Duration::from_millis(random.u64(..60)));
        child.kill().unwrap();
        child.wait().unwrap();
        for name in ["p", "s"] {
            let content = fs::read(folder.path().join(name)).unwrap();
            assert!(content.len() == 100_000 && content.iter().all(|&byte| byte == content[0]), "{name} is torn");
        }
    }
    // A staging file counts as left over once it is two seconds old.
    assert_eq!(
        heimdall()
            .args(["bash", "-c", "ls -A; sleep 2.1; ls > /dev/null"])
            .current_dir(&folder)
            .output()
            .unwrap()
            .stdout,
        b"p\ns\n"
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "staging files were not cleared");
}

#[test]
fn two_processes_lose_no_appended_line() {
    let folder = TempDir::new().unwrap();
    let bash = ["bash", "-c", "for n in {1..2000}; do echo bash $n >> log; done"];
    let python = ["python", "-c", "for n in range(2000):\n  with open('log', 'a') as f: print('python', n, file=f)"];
    let other = ["bash", "-c", "for n in {1..2000}; do echo other $n >> log; done"];
    for mut child in
        [python, bash, other].map(|arguments| heimdall().args(arguments).current_dir(&folder).spawn().unwrap())
    {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap().lines().collect::<BTreeSet<_>>().len(), 6000);
}

#[test]
fn two_servers_lose_no_edit() {
    let mut first = Client::start();
    let workspace = first.host_path("").display().to_string();
    let mut second = Client::with_flags(&["--workspace", &workspace], &[]);
    first.write("list", &(0..200).map(|n| format!("<a{n}> <b{n}>\n")).collect::<String>());
    let edit_all = |client: &mut Client, letter: char| {
        for n in 0..200 {
            let edit = json!({ "path": "list", "old_string": format!("<{letter}{n}>"), "new_string": "done" });
            client.call("edit_file", edit).says("Replaced 1");
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| edit_all(&mut first, 'a'));
        edit_all(&mut second, 'b');
    });
    assert_eq!(fs::read_to_string(first.host_path("list")).unwrap(), "done done\n".repeat(200));
}

#[test]
fn an_edit_beside_sed_keeps_both_changes() {
    let mut client = Client::start();
    for _ in 0..3 {
        client.bash("{ echo first; seq 200000; echo last; } > big; rm -f started");
        let sed = client.begin("execute_bash", json!({ "command": ": > started; sed -i s/first/sed/ big" }));
        client.await_file("started");
        client.call("edit_file", json!({ "path": "big", "old_string": "last", "new_string": "tool" })).says("Replaced");
        assert!(!client.finish(sed).is_error);
        assert_eq!(client.bash("grep '[a-z]' big").text, "sed\ntool\n");
    }
}

#[test]
fn a_write_beside_a_running_redirection_stays_whole() {
    let mut client = Client::start();
    client.write("g", "old");
    for (timeout, ending) in [(500, "sleep 99"), (60_000, "sleep 0.3; echo more")] {
        let command = format!("rm -f started; {{ echo a long first line; : > started; {ending}; }} > g");
        client.bash("rm -f started");
        let holder = client.begin("execute_bash", json!({ "command": command, "timeout_ms": timeout }));
        client.await_file("started");
        client.write("g", "tool").says("Written");
        client.finish(holder);
        assert_eq!(fs::read_to_string(client.host_path("g")).unwrap(), "tool");
    }
}

#[test]
fn noclobber_and_flock_exclude_other_processes() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("n"), "0").unwrap();
    let script = "for i in {1..100}; do (set -C; : > lock$i) 2> /dev/null && echo $i >> won
                  (flock 9; echo $(($(< n) + 1)) > n) 9> guard; done";
    for mut child in [(); 3].map(|()| heimdall().args(["bash", "-c", script]).current_dir(&folder).spawn().unwrap()) {
        assert!(child.wait().unwrap().success());
    }
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!((read("won").lines().count(), read("n")), (100, "300\n".into()));
}

#[test]
fn a_flush_reaches_the_host_while_the_file_is_still_open() {
    let mut client = Client::start();
    let wait = "open('flushed', 'w').close(); time.sleep(99)";
    let python = |code: &str| ("execute_python", json!({ "code": format!("import os, time\n{code}\n{wait}") }));
    let bash =
        |script: &str| ("execute_bash", json!({ "command": format!("{{ {script}; : > flushed; sleep 99; }} > f") }));
    for (tool, arguments) in [
        python("f = open('f', 'w'); f.write('new'); f.flush(); os.fsync(f); os.fsync(os.open('.', os.O_RDONLY))"),
        python("os.write(os.open('f', os.O_WRONLY | os.O_TRUNC | os.O_SYNC), b'new')"),
        python("os.write(os.open('f', os.O_WRONLY | os.O_TRUNC), b'new'); os.sync()"),
        bash("printf new; sync"),
        bash("printf new; sync f"),
        bash("printf new | dd conv=fsync status=none"),
    ] {
        client.bash("rm -f f flushed; echo old > f");
        let id = client.begin(tool, arguments.clone());
        client.await_file("flushed");
        assert_eq!(fs::read_to_string(client.host_path("f")).unwrap(), "new", "{arguments}");
        client.notify("notifications/cancelled", json!({ "requestId": id }));
        client.python("pass");
    }
    client.python("os.fsync(os.pipe()[1])").says("Invalid argument");
}

#[test]
fn a_refused_copy_leaves_its_target() {
    let mut client = Client::with(&[("HEIMDALL_MAX_FILE_SIZE", "1KB")]);
    client.bash("seq 1000 > /tmp/big; echo old > f; tar cf /tmp/a.tar -C /tmp --transform s/big/f/ big");
    for command in ["install /tmp/big f", "cp --remove-destination /tmp/big f", "mv /tmp/big f", "tar xf /tmp/a.tar"] {
        client.bash(command).says("File too large");
        assert_eq!(client.bash("cat f; ls -A").text, "old\nf\n", "{command}");
    }
}
