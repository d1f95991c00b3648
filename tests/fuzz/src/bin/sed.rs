#![no_main]

const SCRIPT: &str = r#"sed "$INPUT" sample; sed -En "$INPUT" sample"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
