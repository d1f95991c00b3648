#![no_main]

use heimdall_formats::{Headers, Ini, requirements};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = Headers::parse(text).get("Name");
    _ = Ini::parse(text).get("global", "index-url");
    for line in requirements::lines(text) {
        assert!(!line.requirement.is_empty() || !line.options.is_empty());
    }
});
