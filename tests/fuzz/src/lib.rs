//! Runs a fuzzer's input in a shell that has only files in memory. A panic, or code that will not stop, is a finding.

use std::time::{Duration, Instant};

use heimdall_engine::vfs::{Limit, Mount, Quota};
use heimdall_engine::{Limits, Session};

const SAMPLE: &str = "alpha 1 2.5\nbeta,é \u{0}\n\n-3 aaa bbb\nlast";

/// Runs `script` with the input in `$INPUT`, and some lines in the file `sample`.
pub fn run(script: &str, input: &[u8]) {
    let mut limits = Limits::default();
    (limits.bash_time, limits.output) = (Some(Duration::from_millis(20)), 1 << 16);
    (limits.shell.value_bytes, limits.shell.words, limits.shell.threads) = (1 << 20, 10_000, 8);
    let small = || Mount::memory().quota(Quota::whole(Limit::new(1 << 20, ""), Limit::new(1 << 20, "")));
    let builder = Session::builder().mount("/workspace", small()).mount("/tmp", small()).limits(limits);
    let session = builder.variable("INPUT", input).build().unwrap();
    session.fs().write("sample", SAMPLE).unwrap();
    session.bash(script);
    // The fuzzer's own hooks slow it down, so code gets longer to stop here than it does in use.
    let deadline = Instant::now() + Duration::from_secs(10);
    while session.is_damaged() {
        assert!(Instant::now() < deadline, "the code did not stop");
        std::thread::sleep(Duration::from_millis(10));
    }
}
