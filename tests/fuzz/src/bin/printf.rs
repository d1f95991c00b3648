#![no_main]

const SCRIPT: &str = r#"printf "$INPUT" 1 -2.5 é; awk "BEGIN { printf ENVIRON[\"INPUT\"], 1, -2.5, \"é\" }""#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
