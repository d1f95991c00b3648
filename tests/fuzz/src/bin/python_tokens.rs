#![no_main]

use heimdall_tokenizer::{Kind, Tokenizer};

libfuzzer_sys::fuzz_target!(|source: &str| {
    for is_for_tools in [false, true] {
        let (mut tokenizer, mut lines) = (Tokenizer::new(is_for_tools), source.split_inclusive('\n').map(String::from));
        while let Ok(token) = tokenizer.next_token(&mut || lines.next())
            && token.kind != Kind::ENDMARKER
        {
            assert!(token.start <= token.end && token.lines.contains(token.text), "{token:?}");
        }
    }
});
