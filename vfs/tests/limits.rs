//! Quotas and protected names.

use std::io::Write;

use heimdall_vfs::{ErrorKind, Limit, Mount, OpenOptions, Quota, Result, Vfs};
use tempfile::TempDir;

const HUNDRED: Limit = Limit::new(100, "SETTING");

fn mounted(mount: Mount) -> Vfs {
    Vfs::builder().mount("/w", mount).build().unwrap().enter("/w").unwrap()
}

fn kind<T>(outcome: Result<T>) -> Option<ErrorKind> {
    outcome.err().map(|error| error.kind())
}

#[test]
fn an_unlinked_file_counts_until_it_is_closed() {
    for quota in [Quota::whole(HUNDRED, HUNDRED), Quota::added(HUNDRED, HUNDRED)] {
        let folder = TempDir::new().unwrap();
        for mount in [Mount::memory(), Mount::host(&folder).unwrap()] {
            let fs = mounted(mount.quota(quota));
            let mut file = fs.open("hidden", OpenOptions::REPLACE).unwrap();
            file.write_all(&[0; 40]).unwrap();
            fs.remove_file("hidden").unwrap();
            file.write_all(&[0; 40]).unwrap();
            assert_eq!(kind(fs.write("f", [0; 40])), Some(ErrorKind::NoSpace));
            drop(file);
            fs.write("f", [0; 100]).unwrap();
        }
    }
}

#[test]
fn a_named_pipe_counts_as_a_file() {
    let fs = mounted(Mount::memory().quota(Quota::whole(HUNDRED, HUNDRED).entries(Limit::new(1, "SETTING"))));
    fs.create_fifo("a", 0o600).unwrap();
    assert_eq!(kind(fs.create_fifo("b", 0o600)), Some(ErrorKind::NoSpace));
}

#[test]
fn what_was_added_still_counts_after_a_snapshot() {
    let folder = TempDir::new().unwrap();
    let open = || mounted(Mount::host(&folder).unwrap().quota(Quota::added(HUNDRED, HUNDRED)));
    let (first, second) = (open(), open());
    first.write("a", [0; 60]).unwrap();
    second.restore(first.snapshot()).unwrap();
    assert_eq!(kind(second.write("b", [0; 60])), Some(ErrorKind::NoSpace));
}

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    for inner in [".git/hooks", "vendor/lib/.git", "plain/hooks"] {
        std::fs::create_dir_all(folder.path().join(inner)).unwrap();
    }
    std::fs::write(folder.path().join(".git/config"), "safe").unwrap();
    folder
}

#[test]
fn protected_names_cannot_be_changed_by_any_route() {
    let folder = project();
    let fs = mounted(Mount::host(&folder).unwrap());
    fs.symlink(".git", "link").unwrap();
    for outcome in [
        fs.write(".git/hooks/pre-commit", "x"),
        fs.write("link/config", "x"),
        fs.write("plain/.ENVRC", "x"),
        fs.open(".git/config", OpenOptions::APPEND).map(drop),
        fs.set_mode(".git/config", 0o777),
        fs.hard_link(".git/config", "copy"),
        fs.remove_all(".git"),
        fs.rename(".git", "moved"),
        fs.rename("plain", ".vscode"),
        fs.rename("vendor", "moved"),
        fs.symlink("plain", "plain/.git"),
    ] {
        assert!(outcome.unwrap_err().to_string().contains("is protected"));
    }
    assert_eq!(fs.read(".git/config").unwrap(), b"safe");
    fs.rename("plain", "moved").unwrap();
}

#[test]
fn one_protected_path_can_be_allowed() {
    let folder = project();
    let fs = mounted(Mount::host(&folder).unwrap().unprotect(".git"));
    fs.write(".git/config", "changed").unwrap();
    assert_eq!(kind(fs.write("vendor/lib/.git/config", "x")), Some(ErrorKind::PermissionDenied));
}

#[test]
fn protected_names_inside_packages_can_be_removed_but_not_written() {
    let folder = project();
    std::fs::create_dir_all(folder.path().join("node_modules/p/.vscode")).unwrap();
    let fs = mounted(Mount::host(&folder).unwrap());
    assert_eq!(kind(fs.write("node_modules/p/.vscode/tasks.json", "x")), Some(ErrorKind::PermissionDenied));
    fs.remove_all("node_modules").unwrap();
}
