//! The session API, and the ways in which the shell differs from bash on purpose.

mod common;

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use heimdall_shell::{CancelToken, Context, Io, Limits, STACK_SIZE, Script, Shell, Stream};

use self::common::Session;

fn session() -> Session {
    Session::new(Shell::builder())
}

fn silent() -> Io {
    Io::new(Stream::null(), Stream::null(), Stream::null())
}

#[test]
fn state_lasts_between_runs() {
    let mut session = session();
    session.run("x=1; declare -A m=([k]=v); f() { echo f; }; mkdir d; cd d; shopt -s nullglob; umask 077; exec 3>&1 4>log; false");
    let ran = session.run("echo $? $x ${m[k]} $(f) $PWD *.none $(umask) >&3; echo kept >&4; cat log");
    assert_eq!(ran.stdout, "1 1 v f /workspace/d 0077\nkept\n");
}

#[test]
fn ending_a_script_keeps_the_session() {
    for (ending, status) in [
        ("exit 3", 3),
        ("set -e; false", 1),
        ("set -u; : $no", 127),
        ("exec false", 1),
        ("kill $$", 143),
        ("f() { local x=2; exit; }; f", 0),
    ] {
        let mut session = session();
        let ran = session.run(&format!("x=1; {ending}; echo unreached"));
        assert_eq!((ran.status, &*ran.stdout), (Some(status), ""), "{ending}");
        assert_eq!(session.run("false; echo $x $no").stdout, "1\n", "{ending}");
    }
}

#[test]
fn traps_and_standard_redirections_end_with_the_run() {
    let mut session = session();
    assert_eq!(session.run("trap 'echo bye' EXIT; trap 'echo failed' ERR; exec 2>/dev/null").stdout, "bye\n");
    let ran = session.run("false; echo seen >&2");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("", "seen\n"));
}

#[test]
fn a_limit_ends_with_the_run() {
    let mut session = session();
    assert_eq!(session.run("exec 3>log; ulimit -f 0; echo lost >&3").status, Some(153));
    assert_eq!(session.run("ulimit -f; echo kept >&3; exec 3>&-; cat log").stdout, "unlimited\nkept\n");
}

#[test]
fn what_cannot_be_done_here_fails_with_the_reason() {
    for (script, reason) in [
        ("ulimit -v 100000", "cannot be enforced"),
        ("ulimit -t 5", "cannot be enforced"),
        ("history -w", "keeps no history"),
        ("complete -p", "keeps no completions"),
        ("find . -newerBt 2020-01-01", "birth time"),
        ("rg --sort created x .", "birth time"),
        ("touch f; cp --preserve=xattr f g", "extended attributes"),
        ("touch f; tar c --pax-option=comment=x f", "only delete= and exthdr.name="),
        ("mkdir -p $(printf 'd/%.0s' {1..300}); tree", "more than 256 levels"),
    ] {
        let ran = session().run(script);
        assert!(ran.status != Some(0) && ran.stderr.contains(reason), "{script}: {}", ran.stderr);
    }
}

#[test]
fn arguments_and_a_directory_hold_for_one_run() {
    let mut session = session();
    let script = Script::new("echo $0 $# $1 $PWD").arguments("name", ["a b"]).directory("/tmp");
    assert_eq!(session.run_with(script, &CancelToken::new()).stdout, "name 1 a b /tmp\n");
    assert_eq!(session.run("echo $0 $# $PWD").stdout, "bash 0 /workspace\n");
}

#[test]
fn an_interactive_line_keeps_its_traps_and_tells_when_it_exits() {
    let Session(mut shell) = session();
    let mut exits = |line: &str| shell.run(Script::new(line).interactive(), silent()).unwrap().exited;
    assert!(!exits("trap 'echo bye >log' EXIT; alias quit=exit"));
    assert!(!exits("[ -e log ] && exit"));
    assert!(exits("quit"));
    assert_eq!(shell.fs().read("log").unwrap(), b"bye\n");
}

#[test]
fn a_prompt_knows_what_is_incomplete() {
    let Session(mut shell) = session();
    for open in ["if true; then", "echo 'a", "a |", "a \\", "cat <<E\na", "x=$("] {
        assert!(!shell.is_complete(open.as_bytes()), "{open}");
    }
    assert!(shell.is_complete(b"echo a") && shell.is_complete(b"echo )"));
    shell.run(Script::new(r"cd /tmp; PS1='\w $((1+1))> '"), silent()).unwrap();
    assert_eq!(shell.prompt(false, &CancelToken::new()), "/tmp 2> ");
}

#[test]
fn cancelling_stops_whatever_runs_and_keeps_the_variables() {
    let endless = [
        "while :; do :; done",
        "for ((;;)); do ((1)); done",
        "sleep 999",
        "sleep 999 & wait",
        "sleep 999 &",
        "yes | sleep 999",
        "read line < <(sleep 999)",
        "y=$(sleep 999)",
        "trap '' TERM INT; trap 'sleep 999' EXIT",
        "bash -c 'until false; do :; done'",
    ];
    for script in endless {
        let cancel = CancelToken::new();
        let token = cancel.clone();
        let cancel_soon = move |_: &Context| {
            let token = token.clone();
            thread::spawn(move || token.sleep(std::time::Duration::from_millis(30)).map(|()| token.cancel()));
            Ok(0)
        };
        let mut session = Session::new(Shell::builder().command("cancel-soon", cancel_soon));
        let ran =
            session.run_with(Script::new(format!("x=1; f() {{ local x=2; cancel-soon; {script}\n}}; f")), &cancel);
        assert_eq!((ran.status, &*ran.stderr), (None, ""), "{script}");
        assert_eq!(session.run("echo $x").stdout, "1\n", "{script}");
    }
}

#[test]
fn a_snapshot_carries_the_state_to_another_shell() {
    let (mut first, mut second) = (session(), session());
    first.run(
        "a=(1 [5]=2); declare -A m=([k]=v); export e=$'\\377'; declare -n r=a; alias l=ls; cd /tmp; shopt -s extglob",
    );
    first.run("f() { case $1 in +(a)) cat <<E;; esac\n${r[5]} $1\nE\n}");
    second.run("stale=1");
    second.0.restore(first.0.snapshot());
    let probe = "declare -p a m e r; f aa; alias; pwd; shopt extglob; echo ${stale-gone}";
    let ran = second.run(probe);
    assert_eq!((ran.stdout, &*ran.stderr), (first.run(probe).stdout, ""));
}

fn shout(context: &Context) -> io::Result<u8> {
    let mut text = Vec::new();
    context.stdin()?.read_to_end(&mut text)?;
    let prefix = context.variable("PREFIX").ok_or_else(|| io::Error::other("no prefix"))?;
    context.stdout().write_all(&[prefix, context.args().concat(), text.to_ascii_uppercase()].concat())?;
    Ok(7)
}

#[test]
fn a_custom_command_is_a_program_like_any_other() {
    let mut session = Session::new(Shell::builder().command("shout", shout).variable("PREFIX", ">"));
    let ran =
        session.run("echo a | shout 1; echo $?; env PREFIX=- /bin/shout <<<b; command -v shout; unset PREFIX; shout");
    assert_eq!(ran.stdout, ">1A\n7\n-B\n/usr/bin/shout\n");
    assert_eq!((ran.status, &*ran.stderr), (Some(1), "shout: no prefix\n"));
}

#[test]
fn a_command_that_panics_fails_alone() {
    let mut session = Session::new(Shell::builder().command("crash", |_: &Context| panic!("on purpose")));
    assert_eq!(session.run("crash | cat; echo ${PIPESTATUS[@]}").stdout, "134 0\n");
}

#[test]
fn programs_start_without_the_shells_state() {
    let mut session = session();
    session.run("own=1; export shared=2");
    let Session(shell) = session;
    let run = |argv: &[&str]| {
        shell.programs().run(argv.iter().map(|&word| word.into()).collect(), shell.fs(), &shell.environment(), silent())
    };
    assert_eq!(run(&["sh", "-c", "exit $own$shared"]).unwrap(), 2);
    assert_eq!(run(&["nope"]).unwrap_err().kind(), io::ErrorKind::NotFound);
}

#[test]
fn threads_come_from_the_spawner() {
    let started = Arc::new(AtomicUsize::new(0));
    let counter = started.clone();
    let spawner = move |work: Box<dyn FnOnce() + Send>| {
        counter.fetch_add(1, Ordering::Relaxed);
        thread::Builder::new().stack_size(STACK_SIZE).spawn(work).map(drop)
    };
    let mut session = Session::new(Shell::builder().spawner(spawner));
    assert_eq!((&*session.run("echo $(echo a)").stdout, started.load(Ordering::Relaxed)), ("a\n", 0));
    assert_eq!((&*session.run("echo a | cat").stdout, started.load(Ordering::Relaxed)), ("a\n", 1));
}

#[test]
fn runaway_scripts_are_refused() {
    let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(5000), close.repeat(5000));
    let scripts = [
        ("echo {1..999999999}".into(), "more words"),
        (format!("echo {}", "{a,b}".repeat(80)), "more words"),
        ("a=(1); while :; do a+=(\"${a[@]}\"); done".into(), "more words"),
        ("mapfile a < <(yes)".into(), "more words"),
        ("s=x; while :; do s+=$s; done".into(), "longer than the limit"),
        ("x=$(yes)".into(), "longer than the limit"),
        ("read x < <(yes | tr -d '\\n')".into(), "longer than the limit"),
        ("printf %999999999999s x".into(), "over the limit"),
        ("f() { f; }; f".into(), "nesting level exceeded"),
        ("echo '. ./s' >s; . ./s".into(), "nesting level exceeded"),
        ("f() { echo $(f); }; f".into(), "nested too deeply"),
        ("x='eval \"$x\"'; eval \"$x\"".into(), "nested too deeply"),
        ("echo ./s >s; chmod +x s; ./s".into(), "nested too deeply"),
        ("x='${x@P}'; echo ${x@P}".into(), "nested too deeply"),
        ("f() { f | f & }; f".into(), "would run at once"),
        ("x=x; echo $((x))".into(), "recursion level exceeded"),
        (format!("echo $(({}))", nested("(", ")")), "recursion level exceeded"),
        (nested("$( ", ")"), "levels deep"),
        (nested("{ ", "; }"), "levels deep"),
        (nested("${x:-", "}"), "levels deep"),
        (nested("{a,", "}"), "levels deep"),
        (format!("[[ {} ]]", nested("( ", " )")), "levels deep"),
    ];
    let mut limits = Limits::default();
    (limits.words, limits.value_bytes, limits.threads, limits.call_depth) = (10_000, 1 << 20, 2, 1000);
    for (script, message) in scripts {
        let mut session = Session::new(Shell::builder().limits(limits));
        let ran = session.run(&script);
        let refused = ran.status.is_some_and(|status| status > 0) && ran.stderr.contains(message);
        assert!(refused, "{script:.60}: {:?} {:.200}", ran.status, ran.stderr);
        assert_eq!(session.run("echo alive").stdout, "alive\n");
    }
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_do_no_harm() {
    let clean = "#!/bin/bash\nif true; then\n  echo a \\\n    b\nfi\ncat <<E\nc\nE\n";
    for dirty in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}")] {
        let mut session = session();
        session.0.fs().write("s", dirty.as_bytes()).unwrap();
        for script in [&dirty, "bash s", "chmod +x s; ./s", ". ./s", "bash <s"] {
            let ran = session.run(script);
            assert_eq!((&*ran.stdout, &*ran.stderr), ("a b\nc\n", ""), "{script}");
        }
    }
}

#[test]
fn host_programs_fail_with_one_line_of_advice() {
    for (script, advice) in [
        ("curl x", "no network"),
        ("hg status", "git is the only"),
        ("env wget x", "no network"),
        ("/usr/bin/curl x", "no network"),
        ("exec svn", "git is the only"),
    ] {
        let ran = session().run(script);
        assert_eq!((ran.status, ran.stderr.lines().count()), (Some(127), 1), "{script}");
        assert!(ran.stderr.contains(advice), "{script}: {}", ran.stderr);
    }
}

#[test]
fn only_a_long_or_late_writer_meets_a_closed_pipe() {
    let mut session = session();
    let ran = session.run("set -o pipefail; yes | true; echo $?; while sleep 0.01; do echo; done | true; echo $?");
    assert_eq!(ran.stdout, "141\n141\n");
    // The writer waits until the reader has gone. On a busy machine that can take too long, so it has many tries.
    let early = "for i in {1..50}; do rm -f gone; { until [ -e gone ]; do :; done; echo a; } | { exec <&-; : >gone; } && break; done";
    assert_eq!(session.run(&format!("set -o pipefail; {early}; ((i < 50))")).status, Some(0));
}

#[test]
fn what_is_not_supported_says_so() {
    for script in [
        "set -k",
        "set -o onecmd",
        "shopt -so keyword",
        "bash -k -c :",
        "set -o history",
        "shopt -s compat43",
        "awk 'BEGIN {print length(SYMTAB)}'",
        "touch f; tar c --xattrs f",
        r"printf 'diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+f\n' | patch -p1 >&2",
    ] {
        let ran = session().run(script);
        assert!(ran.status != Some(0) && ran.stderr.contains("not supported"), "{script}");
    }
}
