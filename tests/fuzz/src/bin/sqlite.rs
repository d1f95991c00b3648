#![no_main]

// The input is a script, and then a journal and a log that a crash has left beside a database.
const SCRIPT: &str = r#"
printf %s "$INPUT" | sqlite3
sqlite3 a.db 'pragma journal_mode = wal; create table t(a)'
for left in journal wal; do printf %s "$INPUT" > a.db-$left; sqlite3 a.db 'select * from t'; done
"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| heimdall_fuzz::run(SCRIPT, input));
