#![no_main]

// Its crate needs all of RustPython, and it needs nothing.
#[path = "../../../../engine/rustpython/stdlib/src/heimdall/time_text.rs"]
mod time_text;

// The text of a time with its format, and the same two as a path with the URI of its prefixes.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, other) = input.split_once('\n').unwrap_or((input, "%Y-%m-%d %I:%M:%S.%f %p%z"));
    if let Some(time_text::Moment { fields: [_, month, day, hour, ..], offset }) =
        time_text::parse(text.as_bytes(), other.as_bytes())
    {
        assert!(
            (1..=12).contains(&month) && (1..=31).contains(&day) && hour < 24 && offset.unwrap_or(0).abs() < 86_400
        );
    }
    heimdall_xml::path::parse(text, &[("", other), ("a", other)]);
});
