//! Writes survive a kill, and other writers.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use tempfile::TempDir;

use crate::client::heimdall;

#[test]
fn after_a_kill_each_file_is_its_old_or_its_new_version() {
    let folder = TempDir::new().unwrap();
    let script = "python3 -c 'import itertools\nfor c in itertools.cycle(\"ab\"):\n  with open(\"p\", \"w\") as f:\n    \
                  for _ in range(100): f.write(c * 1000); f.flush()' &
                  until [ -e p ]; do sleep 0.01; done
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
