//! What the real SQLite cannot be asked about: stops, limits and confinement.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::client::{Client, heimdall};

const FOREVER: &str = "with recursive n(i) as (select 1 union all select i + 1 from n)";

fn with_table() -> Client {
    let mut client = Client::start();
    client.python("import sqlite3; db = sqlite3.connect('a.db')");
    client.python("db.executescript('create table t(a); insert into t values (1)')");
    client
}

#[test]
fn a_stop_rolls_a_statement_back_and_keeps_the_connection() {
    let mut client = with_table();
    let insert = format!("insert into t {FOREVER} select i from n");
    let code = format!("with db: db.execute('{insert}')");
    client.call("execute_python", json!({ "code": code, "timeout_ms": 300 })).says("timed out");
    let command = format!("sqlite3 a.db '{insert}'");
    client.call("execute_bash", json!({ "command": command, "timeout_ms": 300 })).says("timed out");
    assert_eq!(client.value("db.execute('select * from t').fetchall()"), "[(1,)]");
    client.bash("sqlite3 a.db 'insert into t values (2)' 'select sum(a) from t'; ls").says("3\na.db\n");
}

#[test]
fn a_commit_past_the_quota_leaves_the_old_database() {
    let mut client = Client::with(&[("HEIMDALL_MAX_FILE_SIZE", "1MB")]);
    client.bash("sqlite3 a.db 'create table t(a); insert into t values (1)'");
    let before = fs::read(client.host_path("a.db")).unwrap();
    client.bash("sqlite3 a.db 'insert into t values (zeroblob(2000000))'").says("database or disk is full");
    assert!(fs::read(client.host_path("a.db")).unwrap() == before);
    client.bash("ls; sqlite3 a.db 'select count(*) from t'").says("a.db\n1\n");
}

#[test]
fn no_statement_reaches_a_path_of_the_host() {
    let outside = tempfile::tempdir().unwrap();
    let target = outside.path().join("made.db");
    // The library has no Landlock behind the virtual filesystem.
    let session = heimdall_engine::Session::builder().build().unwrap();
    for sql in ["vacuum into 'PATH'", "attach 'PATH' as b; create table b.t(a)", "attach 'file:PATH?mode=rwc' as b"] {
        let sql = sql.replace("PATH", target.to_str().unwrap());
        let output = session.bash(format!("sqlite3 :memory: \"create table t(a); {sql}\""));
        assert!(output.stderr.contains("unable to open database"), "{sql}: {output:?}");
    }
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
}

#[test]
fn a_file_that_the_engine_could_damage_is_only_read() {
    let mut client = with_table();
    client.python("db.close()");
    // This word of the header says that the file has the pointer maps of `auto_vacuum`.
    let mut bytes = fs::read(client.host_path("a.db")).unwrap();
    bytes[55] = 2;
    fs::write(client.host_path("a.db"), &bytes).unwrap();
    client.bash("sqlite3 a.db 'select a + 41 from t' 'delete from t'").says("42").says("since it uses auto_vacuum");
    assert!(fs::read(client.host_path("a.db")).unwrap() == bytes);
}

#[test]
fn a_database_is_whole_after_a_kill_during_a_write() {
    let folder = tempfile::tempdir().unwrap();
    let script = "import sqlite3\ndb = sqlite3.connect('a.db')\n\
                  db.executescript('create table if not exists t(a, b); create index if not exists i on t(a)')\nprint(flush=True)\n\
                  while True:\n    with db: db.executemany('insert into t values (random(), zeroblob(3000))', [()] * 20)";
    let check = "import sqlite3\ndb = sqlite3.connect('a.db')\n\
                 print(*db.execute('pragma integrity_check'), *db.execute('select count(*) % 20 from t'))";
    for round in 0..8 {
        let mut child =
            heimdall().args(["python", "-c", script]).current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(50 + 13 * round));
        child.kill().and_then(|()| child.wait()).unwrap();
        // The real SQLite judges it.
        let output = Command::new("python3").args(["-c", check]).current_dir(&folder).output().unwrap();
        assert_eq!(output.stdout, b"('ok',) (0,)\n", "{output:?}");
    }
}
