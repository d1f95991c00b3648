#![no_main]

const SCRIPT: &str = r#"a=(1 2) x=a[1]; echo $(( $INPUT )); let "$INPUT""#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
