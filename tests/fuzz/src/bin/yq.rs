#![no_main]

/// The input as an expression, and as a file in each format.
const SCRIPT: &str = r#"
yq --expression "$INPUT" <<<'{a: [1, {b: null}], s: x}'
for format in yaml json xml csv props toml; do yq -p "$format" -o "$format" <<<"$INPUT"; done
"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
