#![no_main]

const SCRIPT: &str = r#"eval "$INPUT""#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
