//! What a user gets with no flag but the folder.

use std::fs;
use std::process::Output;

use heimdall_engine::Session;
use serde_json::json;
use tempfile::TempDir;

use crate::client::{CRASH, Client, heimdall};

const TAMPERING: &str =
    "echo x > .git/hooks/pre-commit; echo x > sub/.envrc; mv sub moved; rm -rf .git; echo x > plain";

fn project() -> TempDir {
    let folder = TempDir::new_in("/tmp").unwrap();
    for inner in [".git/hooks", "sub/.git"] {
        fs::create_dir_all(folder.path().join(inner)).unwrap();
    }
    folder
}

fn serving(project: &TempDir, flags: &[&str]) -> Client {
    Client::with_flags(&[&["--workspace", project.path().to_str().unwrap()], flags].concat(), &[])
}

fn bash(project: &TempDir, arguments: &[&str]) -> Output {
    heimdall().arg("bash").args(arguments).current_dir(project).output().unwrap()
}

#[test]
fn protected_names_hold_through_every_interface() {
    let interfaces: [&dyn Fn(&TempDir) -> String; 4] = [
        &|project| serving(project, &[]).bash(TAMPERING).text,
        &|project| serving(project, &["--add-readable-root", "/usr/share"]).bash(TAMPERING).text,
        &|project| String::from_utf8(bash(project, &["-c", TAMPERING]).stderr).unwrap(),
        &|project| Session::builder().workspace(project).build().unwrap().bash(TAMPERING).stderr,
    ];
    for tamper in interfaces {
        let project = project();
        let errors = tamper(&project);
        assert!(errors.matches("is protected").count() >= 4, "{errors}");
        let exist = [".git/hooks/pre-commit", "sub/.envrc", "moved", ".git/hooks", "plain"];
        assert_eq!(exist.map(|name| project.path().join(name).exists()), [false, false, false, true, true]);
    }
}

#[test]
fn the_user_can_allow_one_protected_path() {
    let project = project();
    serving(&project, &[]).write(".git/config", "x").says("--unprotect");
    let output = bash(&project, &["--unprotect", ".git", "-c", "echo x > .git/config && ! echo x > sub/.git/config"]);
    assert!(output.status.success(), "{output:?}");
    assert_eq!(bash(&project, &["--unprotect", "../elsewhere", "-c", ":"]).status.code(), Some(2));
}

#[test]
fn emptying_tmp_leaves_a_project_that_lies_in_the_hosts() {
    let project = project();
    fs::write(project.path().join("f"), "kept").unwrap();
    for flags in [&[][..], &["--sandbox", "workspace-write"]] {
        let script = "touch /tmp/scratch; rm -rf /tmp/* /tmp/.[!.]*; find /tmp -mindepth 1 -delete; ls -A /tmp; cat f";
        assert_eq!(serving(&project, flags).bash(script).text, "kept");
    }
}

#[test]
fn a_chosen_folder_may_be_large_already() {
    let project = project();
    fs::File::create(project.path().join(".git/pack")).unwrap().set_len(20 << 30).unwrap();
    assert_eq!(serving(&project, &[]).bash("head -c 50M /dev/zero > big; wc -c < big").text, "52428800\n");
}

#[test]
fn a_workspace_of_our_own_takes_a_gibibyte_a_file_and_four_in_all() {
    let home = TempDir::new().unwrap();
    let mut command = heimdall();
    command.arg("serve").env("HOME", home.path()).current_dir(home.path());
    let mut client = Client::spawn(&mut command, home).initialized();
    assert!(!client.bash("mkdir .git; truncate -s 1G a b c d").is_error);
    client.bash("echo >> a").says("Maximum allowed: 1024.00MB");
    client.bash("echo > e").says("Limit: 4096.00MB");
}

#[test]
fn a_renewal_does_not_reset_the_quota() {
    let project = project();
    let mut client = serving(&project, &["--sandbox", "workspace-write", "--max-workspace-size", "1KB"]);
    assert!(!client.bash("truncate -s 1000 a").is_error);
    client.call("execute_python", json!({ "code": CRASH })).says("restart");
    client.bash("truncate -s 1000 b").says("Workspace size limit exceeded");
}

#[test]
fn limits_take_units() {
    for (value, bytes) in [("10MB", 10 << 20), (" 1.5 gib ", 3 << 29), ("2k", 2048), ("4096", 4096)] {
        let mut client = Client::with(&[("HEIMDALL_MAX_FILE_SIZE", value), ("HEIMDALL_MAX_WORKSPACE_SIZE", "")]);
        client.bash("truncate -s 1T f").says(&format!("({bytes} bytes;"));
    }
    let output = bash(&project(), &["--bash-timeout-ms", "0.2s", "-c", "sleep 99"]);
    assert!(String::from_utf8(output.stderr).unwrap().contains("after 200ms"));
}

#[test]
fn a_limit_that_cannot_be_read_is_an_error() {
    for value in ["-5", "0", "ten", "10 parsecs", "1,000", "10.000", "1.2.3MB", "MB"] {
        let output = heimdall().args(["--in-memory", "serve"]).env("HEIMDALL_MAX_FILE_SIZE", value).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && errors.contains("for HEIMDALL_MAX_FILE_SIZE"), "{value}: {errors}");
    }
}

#[test]
fn a_home_folder_keeps_its_start_up_files() {
    let home = project();
    let written = |names: &str| {
        let script = format!("for name in {names}; do echo x > $name && echo $name; done");
        heimdall().args(["bash", "-c", &script]).env("HOME", home.path()).current_dir(&home).output().unwrap().stdout
    };
    assert_eq!(written(".bashrc .zshenv .gitignore"), b".gitignore\n");
    fs::write(home.path().join(".profile"), "").unwrap();
    assert_eq!(written(".unheard-of plain"), b"plain\n");
}

#[test]
fn a_looser_umask_holds_in_a_host_folder() {
    let output =
        bash(&project(), &["-c", "umask 002; mkdir d; : > f; mkfifo p; stat -c %a d f p; chmod 0 p; stat -c %a p"]);
    assert_eq!(output.stdout, b"775\n664\n664\n0\n");
}
