#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    heimdall_make::parse_everything(input);
    heimdall_fuzz::run(r#"printf %s "$INPUT" > Makefile; make -n SHELL=false"#, input);
});
