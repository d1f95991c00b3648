#![no_main]

use heimdall_regex::{Encoding, Matcher, Mode, Regex, Search};

// Any code is refused or runs. A match lies between characters, and is the same in ASCII however that is read.
libfuzzer_sys::fuzz_target!(|input: (&[u8], &str)| {
    let (bytes, text) = input;
    let code: Vec<u32> = bytes.iter().map(|&byte| if byte == u8::MAX { u32::MAX } else { byte.into() }).collect();
    let Some(regex) = Regex::new(&code, 2) else { return };
    let find = |encoding| {
        let search = Search { subject: text.as_bytes(), encoding, start: 0, mode: Mode::Anywhere, must_advance: false };
        let mut matcher = Matcher::default();
        let is_found = matcher.find(&regex, search, &mut || true).ok()?;
        Some(is_found.then(|| [0, 1, 2].map(|group| matcher.group(group).map(|span| &text[span]))))
    };
    if let Some(found) = find(Encoding::Utf8)
        && text.is_ascii()
    {
        assert!(find(Encoding::Bytes).is_none_or(|narrow| narrow == found));
    }
});
