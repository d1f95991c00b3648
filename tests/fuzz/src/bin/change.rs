#![no_main]

use heimdall_rustpython_source::{Change, Files};

// The text before the first zero byte is the change, and the rest is the source that it is applied to.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let (edits, source) = input.split_once('\0').unwrap_or((input, ""));
    let mut files = Files::from(["a.rs", "a.py"].map(|name| (name.to_owned(), source.to_owned())));
    if let Ok(change) = Change::parse("fuzzed", &format!("# Test\n{edits}")) {
        _ = Change::apply(&[change], &mut files);
    }
});
