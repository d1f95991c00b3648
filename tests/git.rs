//! What the corpus cannot show of git: confinement, kills, and repositories that the real git has made or must read.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use heimdall_engine::Session;
use serde_json::json;
use tempfile::TempDir;

use crate::client::{Client, heimdall};

const IDENTITY: &str = "export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com}";

/// Runs a script with the real git, and gives its output.
#[track_caller]
fn real(folder: &Path, script: &str) -> String {
    let mut bash = Command::new("bash");
    bash.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(folder);
    let output = bash.args(["-ec", &format!("{IDENTITY}; {script}")]).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Both outputs of a script in Heimdall.
fn ours(folder: &Path, flags: &[&str], script: &str) -> String {
    let script = format!("exec 2>&1; {IDENTITY}; {script}");
    let output = heimdall().args(flags).args(["bash", "-c", &script]).current_dir(folder).output().unwrap();
    String::from_utf8(output.stdout).unwrap() + &String::from_utf8(output.stderr).unwrap()
}

fn repository(script: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    real(folder.path(), &format!("git init -qb main; seq 50 > a; git add a; git commit -qm one; {script}"));
    folder
}

#[test]
fn packs_packed_refs_shallow_clones_and_worktrees_read_as_with_the_real_git() {
    let folder = repository(
        "for i in $(seq 30); do sed -i \"${i}s/$/ x/\" a; git commit -qam \"step $i\"; done; git tag -am note v1 HEAD~3
         git gc -q --aggressive; git update-index --index-version 4; git clone -q --depth 3 \"file://$PWD\" shallow
         git worktree add -q linked HEAD~5; echo more >> a",
    );
    let script =
        "for d in . shallow linked; do git -C $d log -p --decorate; git -C $d status -sb; git -C $d blame a; done
                  git describe; git branch";
    assert_eq!(ours(folder.path(), &[], script), real(folder.path(), script));

    ours(
        folder.path(),
        &[],
        "git tag -d v1; cd linked; git switch -c side; echo b > b; git add b; git commit -m linked",
    );
    assert_eq!(
        real(folder.path(), "git fsck --strict --no-dangling; git tag; git log -1 --format=%s side"),
        "linked\n"
    );
}

#[test]
fn every_interface_can_commit_and_nothing_else_can_write_there() {
    let script = format!("{IDENTITY}; echo x >> a; git commit -qam two; echo x > .git/hooks/pre-commit");
    let serve = |folder: &Path, flags: &[&str]| {
        Client::with_flags(&[&["--workspace", folder.to_str().unwrap()], flags].concat(), &[]).bash(&script).text
    };
    let interfaces: [&dyn Fn(&Path) -> String; 4] = [
        &|folder| ours(folder, &[], &script),
        &|folder| serve(folder, &[]),
        &|folder| serve(folder, &["--sandbox", "workspace-write"]),
        &|folder| Session::builder().workspace(folder).build().unwrap().bash(&*script).stderr,
    ];
    for commit in interfaces {
        let folder = repository("");
        assert!(commit(folder.path()).contains(".git is protected"));
        assert_eq!(real(folder.path(), "git fsck --strict; git status -s; git log --format=%s"), "two\none\n");
    }
}

#[test]
fn a_read_only_mode_and_codex_keep_git_from_writing() {
    let folder = repository("echo x >> a");
    let (before, path) =
        (real(folder.path(), "find .git -type f | sort | xargs cksum"), folder.path().to_str().unwrap());
    let script = format!("{IDENTITY}; git status -s; git commit -am two; git branch b; git config user.name x");
    let mut client = Client::with_flags(&["--workspace", path, "--sandbox", "read-only"], &[]);
    assert_eq!(client.bash(&script).says(" M a").text.matches("Read-only").count(), 3);

    let mut client = Client::with_flags(&["--sandbox", "inherit-codex"], &[]);
    let meta =
        json!({ "codex/sandbox-state-meta": { "sandboxCwd": path, "sandboxPolicy": { "type": "workspace-write" } } });
    let id =
        client.send("tools/call", json!({ "name": "execute_bash", "arguments": { "command": script }, "_meta": meta }));
    assert_eq!(client.finish(id).says(" M a").text.matches("is protected").count(), 3);
    assert_eq!(real(folder.path(), "find .git -type f | sort | xargs cksum"), before);
}

#[test]
fn nothing_is_written_that_would_make_the_hosts_git_run_a_program() {
    let folder = repository("");
    let config = fs::read(folder.path().join(".git/config")).unwrap();
    for script in [
        "git config core.fsmonitor x",
        "git config CORE.hooksPath x",
        "git config include.path x",
        "git config alias.x '!x'",
        "git config -f .git/config user.name x",
        "GIT_CONFIG_GLOBAL=.git/config git config --global core.pager x",
        "git remote add origin ext::x",
        "git branch ../../hooks/pre-commit",
        "git tag ../../config",
        "git init .git/hooks",
        "mkdir /tmp/w; echo x > /tmp/w/.envrc; git --work-tree=/tmp/w -C /tmp/w --git-dir=/workspace/.git add .",
        "mkdir /tmp/w; cd /tmp/w; echo x > .envrc; echo 'gitdir: /workspace/.git' > .git; git add .",
        "git init -q /tmp/w; git -C /tmp/w commit -qm x --allow-empty; git clone /tmp/w copy",
    ] {
        assert!(ours(folder.path(), &[], &format!("{script} || echo refused")).ends_with("refused\n"), "{script}");
    }
    assert_eq!(fs::read(folder.path().join(".git/config")).unwrap(), config);
    assert_eq!(
        real(folder.path(), "git fsck --strict; git ls-files; find .git/hooks -type f ! -name '*.sample'"),
        "a\n"
    );
}

#[test]
fn a_checkout_a_merge_and_a_patch_plant_no_protected_name() {
    let folder = repository(
        "git switch -qc side; mkdir .vscode; echo x > .vscode/t; echo b > b; git add .; git commit -qm two; git switch -q main",
    );
    let patch = |name: &str| format!("printf -- '--- /dev/null\\n+++ b/{name}\\n@@ -0,0 +1 @@\\n+x\\n' | git apply");
    let scripts = [
        "git checkout side",
        "git merge side",
        "git cherry-pick side",
        "git reset --hard side",
        "git restore -s side .",
    ];
    let patches = [".git/hooks/x", ".GIT/config", "../x", ".envrc"].map(patch);
    for script in scripts.map(String::from).into_iter().chain(patches).chain([patch(".envrc") + " --cached"]) {
        let output = ours(folder.path(), &[], &script);
        assert!(output.contains("is protected") || output.contains("invalid path"), "{script}: {output}");
        assert_eq!(real(folder.path(), "git status -sb; ls -A"), "## main\n.git\na\n", "{script}");
    }
}

#[test]
fn what_cannot_be_done_rightly_is_an_error() {
    for (set_up, script, words) in [
        ("git config commit.gpgsign true", "git commit --allow-empty -m x", "signing"),
        ("echo '*.bin filter=lfs' > .gitattributes; echo x > b.bin", "git add .", "filter=lfs"),
        ("git init -q inner; git -C inner commit -qm x --allow-empty", "git add .", "submodules"),
        (
            "mkdir d; touch d/f; git add d; git commit -qm d; git sparse-checkout set --sparse-index e",
            "git status",
            "sparse index",
        ),
        ("touch .git/index.lock", "git add a", "Another git process"),
        ("", "git push; git fetch; git clone https://example.com/x.git", "no network"),
    ] {
        let folder = repository(set_up);
        let output = ours(folder.path(), &[], &format!("{script}; echo $?"));
        assert!(output.contains(words) && output.ends_with("128\n"), "{script}: {output}");
    }
}

#[test]
fn a_hook_is_named_and_not_run() {
    let folder =
        repository("printf '#!/bin/sh\\ntouch ran\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
    assert!(ours(folder.path(), &[], "git commit --allow-empty -m x").contains("'pre-commit' hook was not run"));
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn the_users_identity_and_ignore_rules_hold_but_their_tokens_stay_hidden() {
    let (folder, home) = (repository("touch b.swp"), TempDir::new().unwrap());
    real(home.path(), "printf '[user]\\nname=Bo\\nemail=bo@example.com\\n[http]\\nextraHeader=token\\n' > .gitconfig");
    real(home.path(), "mkdir -p .config/git; echo '*.swp' > .config/git/ignore");
    let script =
        "git commit -qm x --allow-empty; git log -1 --format=%ae; git status -s; git config -l | grep -c token";
    let output =
        heimdall().env("HOME", home.path()).args(["bash", "-c", script]).current_dir(&folder).output().unwrap();
    assert_eq!(output.stdout, b"bo@example.com\n0\n");
}

#[test]
fn the_repository_is_whole_after_a_kill_at_any_moment() {
    let folder = repository("");
    let script = format!(
        "{IDENTITY}; echo; for ((i = 0; ; i++)); do mkdir -p d$((i % 7)); echo $RANDOM > d$((i % 7))/$((i % 31)); git add -A
         git commit -m $i; git tag -fam t t$((i % 3)); echo $i >> a; git stash; git stash pop; git checkout -B b$((i % 2)); done > /dev/null"
    );
    for round in 0..12 {
        let mut command = heimdall();
        command.args(["bash", "-c", &script]).current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        thread::sleep(Duration::from_millis(60 + 7 * round));
        child.kill().and_then(|()| child.wait()).unwrap();
        real(folder.path(), "git fsck --strict --no-dangling; find .git -name '*.lock' -delete; git reset -q --hard");
    }
    assert!(real(folder.path(), "git rev-list --count --all").trim().parse::<u32>().unwrap() > 1);
}
