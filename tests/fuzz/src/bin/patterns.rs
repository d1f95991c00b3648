#![no_main]

const SCRIPT: &str = r#"shopt -s extglob; s=$(head -1 sample); echo ${s//$INPUT/x} ${s%%$INPUT} $INPUT
    [[ $s =~ $INPUT ]]; for k in G E P; do grep -o$k -e "$INPUT" sample; done"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
