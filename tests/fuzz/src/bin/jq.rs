#![no_main]

/// The input as a program, as JSON, and as a time and its format.
const SCRIPT: &str = r#"
jq -c -- "$INPUT" <<<'{"a": [1, 2.50, {"b": null}], "s": "é x"}'
for flag in -c --stream --seq; do jq "$flag" . <<<"$INPUT"; done
jq -n '$ENV.INPUT / "|" as [$time, $format] | $time | strptime($format)'
"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
