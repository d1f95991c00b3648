//! The embedding API.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use heimdall_engine::vfs::Mount;
use heimdall_engine::{Context, Event, Limits, Request, Run, Session, Stop};

fn session() -> Session {
    let mut limits = Limits::default();
    (limits.python_time, limits.bash_time) = (None, None);
    Session::builder().limits(limits).build().unwrap()
}

fn next(run: &Run) -> Event {
    run.next_event(None).unwrap()
}

#[test]
fn a_command_of_the_embedders_serves_both_languages() {
    let shout = |context: &Context| {
        let text = io::read_to_string(context.stdin()?)?.to_uppercase();
        context.stdout().write_all(text.as_bytes()).map(|()| 0)
    };
    let session = Session::builder().command("shout", shout).variable("WORD", "hi").build().unwrap();
    assert_eq!(session.bash("echo $WORD | shout").stdout, "HI\n");
    let code = "import os, subprocess; subprocess.check_output('shout', input=os.environ['WORD'], text=True)";
    assert_eq!(session.start(Request::python(code).timeout(None)).wait().outcome.value.unwrap(), "'HI'");
}

#[test]
fn a_panic_fails_only_its_command() {
    let session =
        Session::builder().command("boom", |_: &Context| -> io::Result<u8> { panic!("on purpose") }).build().unwrap();
    assert_eq!(session.bash("x=1; boom; echo $? $x").stdout, "134 1\n");
}

#[test]
fn events_come_in_order_and_input_can_be_fed() {
    let session = session();
    let code = "import sys; print('a'); print('b', file=sys.stderr); input().upper()";
    let run = session.start(Request::python(code).open_stdin());
    assert_eq!(
        [(); 3].map(|()| next(&run)),
        [Event::Stdout("a\n".into()), Event::Stderr("b\n".into()), Event::AwaitingInput]
    );
    assert_eq!(run.next_event(Instant::now()), None);
    assert_eq!(session.bash("echo bash is free").stdout, "bash is free\n");
    run.feed("yes\nspare\n");
    assert_eq!(next(&run), Event::InputRead("yes\n".into()));
    assert!(matches!(next(&run), Event::Ended(outcome) if outcome.value.as_deref() == Some("'YES'")));
}

#[test]
fn a_run_can_be_cancelled_before_or_after_it_starts() {
    let session = session();
    session.bash("echo old > f");
    let running = session.start(Request::bash("x=1; { echo new; echo ready >&2; sleep 999; } > f"));
    let waiting = session.start(Request::bash("x=2"));
    assert_eq!(next(&running), Event::Stderr("ready\n".into()));
    for run in [&waiting, &running] {
        run.cancel();
        assert_eq!(run.wait().outcome.stopped, Some(Stop::Cancelled));
    }
    assert!(running.has_started() && !waiting.has_started());
    assert_eq!(session.bash("echo $x; cat f").stdout, "1\nold\n");
}

#[test]
fn collected_output_is_limited_and_streamed_output_is_not() {
    let mut limits = Limits::default();
    limits.output = 1000;
    let session = Session::builder().limits(limits).build().unwrap();
    let collected = session.bash("while :; do echo 123456789; done");
    assert_eq!((collected.stdout.len(), collected.outcome.stopped), (1000, Some(Stop::Output(1000))));
    let run = session.start(Request::bash("printf %50000s"));
    let chunks = std::iter::from_fn(|| if let Event::Stdout(bytes) = next(&run) { Some(bytes.len()) } else { None });
    assert_eq!(chunks.sum::<usize>(), 50_000);
}

#[test]
fn a_run_can_be_awaited() {
    let session = session();
    let run = session.start(Request::bash("cat; sleep 999").stdin("so far").timeout(Duration::from_millis(300)));
    let output = tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(run);
    assert_eq!((&*output.stdout, output.outcome.status), ("so far", 124));
}

#[test]
fn sessions_share_nothing() {
    let (first, second) = (session(), session());
    first.python("x = 1; open('f', 'w').close()");
    assert_eq!(second.python("import os; 'x' in dir(), os.listdir()").outcome.value.unwrap(), "(False, [])");
}

#[test]
fn a_read_only_mount_refuses_both_languages() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("f"), "data").unwrap();
    let session = Session::builder().mount("/data", Mount::host(folder.path()).unwrap().read_only()).build().unwrap();
    let output = session.bash("cat /data/f; rm /data/f; python3 -c 'open(\"/data/g\", \"w\")'");
    assert_eq!((&*output.stdout, output.stderr.matches("Read-only file system").count()), ("data", 2));
}

#[test]
fn a_snapshot_carries_the_shell_and_the_files() {
    let first = session();
    first.bash("cd /tmp; echo hi > f; a=(1 2); f() { cat f; }");
    let second = Session::builder().restore(first.snapshot()).build().unwrap();
    assert_eq!(second.bash("f; echo ${a[1]}").stdout, "hi\n2\n");
}

#[test]
fn bash_alone_starts_one_thread_and_no_python() {
    let started = Arc::new(AtomicUsize::new(0));
    let count = started.clone();
    let session =
        Session::builder().confine_threads(move || Ok(_ = count.fetch_add(1, Ordering::SeqCst))).build().unwrap();
    session.bash("echo a | cat");
    assert_eq!(started.load(Ordering::SeqCst), 1);
    let refused =
        Session::builder().confine_threads(|| Err(io::Error::other("no wall"))).build().unwrap().bash("echo ran");
    assert!(refused.stdout.is_empty() && refused.outcome.error.unwrap().contains("no wall"));
}

#[test]
fn a_cancel_ends_the_threads_of_its_run_and_keeps_the_interpreter() {
    let session = session();
    let code = "import threading\ndef spin():\n  print('go')\n  while True: pass\nt = threading.Thread(target=spin); t.start(); t.join()";
    let run = session.start(Request::python(code));
    next(&run);
    run.cancel();
    assert!(!run.wait().outcome.python_was_reset && !session.is_damaged());
    assert_eq!(session.python("t.is_alive()").outcome.value.unwrap(), "False");
}

#[test]
fn a_rust_function_is_called_from_both_languages() {
    #[derive(serde::Deserialize)]
    struct Order {
        item: String,
        count: u32,
    }
    let price = |Order { item, count }| if item == "tea" { Ok(3 * count) } else { Err(format!("no {item}")) };
    let shout = |text: String| Ok::<_, String>(text.to_uppercase());
    let session = Session::builder().function("price", price).function("shout", shout).build().unwrap();
    assert_eq!(
        session.bash("price tea 2; shout 1e3; price cake 1; echo $?; price tea; echo $?").stdout,
        "6\n1E3\n1\n2\n"
    );
    let run = |code: &str| session.start(Request::python(code).timeout(Duration::from_secs(60))).wait().outcome;
    let calls =
        "from heimdall import price, shout\nprice('tea', 2), price(count=1, item='tea'), len(shout('é' * 200_000))";
    assert_eq!(run(calls).value.as_deref(), Some("(6, 3, 200000)"));
    assert!(run("price('cake', 1)").error.unwrap().contains("RuntimeError: price: no cake"));
    assert!(run("price(1, 1)").error.unwrap().contains("TypeError"));
    assert!(run("from heimdall import ls").error.unwrap().contains("ImportError"));
}
