//! `heimdall bash` and `heimdall python`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::client::heimdall;

fn run(folder: &Path, arguments: &[&str], stdin: &[u8]) -> (Vec<u8>, String, i32) {
    let piped = Stdio::piped;
    let mut child =
        heimdall().args(arguments).current_dir(folder).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.stdout, String::from_utf8(output.stderr).unwrap(), output.status.code().unwrap())
}

#[test]
fn both_programs_take_the_real_ones_arguments_streams_and_status() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("s.sh"), "\u{feff}echo \"$0 $*\"\r\nexit 3\r\n").unwrap();
    fs::write(folder.path().join("s.py"), "\u{feff}import sys\r\nprint(sys.argv)\r\nsys.exit(3)\r\n").unwrap();
    // The arguments, the input, the output and the status.
    type Case<'a> = (&'a [&'a str], &'a [u8], &'a [u8], i32);
    let cases: [Case; 10] = [
        (&["bash", "-c", "cat; echo $0 $1", "a", "--help"], b"\xff\0", b"\xff\0a --help\n", 0),
        (&["bash", "-eu", "-o", "pipefail", "-c", "false | true; echo no"], b"", b"", 1),
        (&["bash", "s.sh", "--workspace", "x"], b"", b"s.sh --workspace x\n", 3),
        (&["bash"], b"echo piped", b"piped\n", 0),
        (&["bash", "missing.sh"], b"", b"", 127),
        (&["python", "s.py", "-h"], b"", b"['s.py', '-h']\n", 3),
        (&["python", "-c", "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())"], b"\xff", b"\xff", 0),
        (&["python", "-m", "s"], b"", b"['/workspace/s.py']\n", 3),
        (&["python"], b"print(1); 1/0", b"1\n", 1),
        (&["python", "missing.py"], b"", b"", 2),
    ];
    for (arguments, stdin, stdout, status) in cases {
        let (got, stderr, got_status) = run(folder.path(), arguments, stdin);
        assert_eq!((&*got, got_status), (stdout, status), "{arguments:?}: {stderr}");
    }
}

#[test]
fn the_workspace_is_the_current_folder_unless_told_otherwise() {
    let folder = TempDir::new().unwrap();
    run(folder.path(), &["bash", "-c", "echo 1 > here"], b"");
    run(folder.path(), &["bash", "--workspace", "new/dir", "-c", "echo 1 > there"], b"");
    run(folder.path(), &["--in-memory", "bash", "-c", "echo 1 > nowhere"], b"");
    assert_eq!(["here", "new/dir/there", "nowhere"].map(|it| folder.path().join(it).exists()), [true, true, false]);
    let (_, stderr, status) = run(folder.path(), &["bash", "--workspace", "here", "-c", ":"], b"");
    assert!(status == 2 && stderr.contains("here as the workspace: Not a directory"), "{stderr}");
}

#[test]
fn limits_apply_when_asked_for() {
    let folder = TempDir::new().unwrap();
    let (_, stderr, status) =
        run(folder.path(), &["python", "--python-timeout-ms", "200", "-c", "sum(range(10**12))"], b"");
    assert!(status == 124 && stderr.contains("timed out after 200ms"), "{stderr}");
    let (_, stderr, status) =
        run(folder.path(), &["python", "--max-memory", "100000000", "-c", "s = 'x'\nwhile 1: s += s"], b"");
    assert!(status != 0 && (stderr.contains("HEIMDALL_MAX_MEMORY") || stderr.contains("MemoryError")), "{stderr}");
}

#[test]
fn a_signal_stops_the_script_and_loses_nothing() {
    for (signal, status) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("f"), "old").unwrap();
        let script = "trap 'echo done > trapped' EXIT; { echo new; echo ready >&2; sleep 999; } > f";
        let mut child =
            heimdall().args(["bash", "-c", script]).current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
        let mut errors = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        errors.find(|line| line == "ready").unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(status));
        assert!(errors.any(|line| line.ends_with("is in /workspace/f.partial")));
        let contents = ["f", "f.partial", "trapped"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
        assert_eq!(contents, ["old", "new\n", "done\n"]);
    }
}

#[test]
fn it_has_help_and_a_version() {
    let text = |arguments: &[&str]| String::from_utf8(run(Path::new("/"), arguments, b"").0).unwrap();
    assert_eq!(text(&["--version"]), format!("heimdall {}\n", env!("CARGO_PKG_VERSION")));
    let help = text(&["serve", "--help"]);
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/limits.md")).unwrap();
    let variables: Vec<_> = help.split([' ', ']']).filter(|word| word.starts_with("HEIMDALL_")).collect();
    assert!(variables.len() > 10 && variables.iter().all(|variable| manual.contains(variable)), "{variables:?}");
}
