#![no_main]

const SCRIPT: &str = r#"printf %s "$INPUT" | awk --csv '{ $1 = $NF; print split($0, parts) }'"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
