#![no_main]

use heimdall_frames::dates::{Pattern, format, parse};
use heimdall_frames::text::Text;

// The first line is a format. A time that is read from the second must be the same when written and read again.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((pattern, time)) = input.split_once('\n') else { return };
    let pattern = if pattern.is_empty() { Pattern::Iso } else { Pattern::Format(pattern.as_bytes()) };
    let Ok(parsed) = parse(&Text::collect([Some(time)]).unwrap(), &pattern) else { return };
    // Only a year of four digits is written as ISO 8601 has it.
    if parsed.per_second == 1_000_000 && parsed.ticks[0] > -30_000_000_000_000_000 {
        let written = format(&parsed.ticks, parsed.per_second, b"%Y-%m-%dT%H:%M:%S.%f").unwrap();
        assert_eq!(parse(&written, &Pattern::Iso).unwrap().ticks, parsed.ticks);
    }
});
