//! A write that was reported as done stays, and a stop destroys nothing, old or new.

use std::fs;
use std::io::{Read, Write};

use heimdall_base::CancelToken;
use heimdall_vfs::{Edit, ErrorKind, File, LockKind, Mount, OpenOptions, Vfs, WriteScope};
use rustix::fs::{XattrFlags, getxattr, setxattr};
use tempfile::TempDir;

fn mounted(mount: Mount) -> Vfs {
    Vfs::builder().mount("/w", mount).build().unwrap().enter("/w").unwrap()
}

fn on_host(folder: &TempDir) -> Vfs {
    mounted(Mount::host(folder).unwrap())
}

/// Runs `check` in memory and in a folder of the host, with "old" in the file `f`.
fn on_both(check: impl Fn(&Vfs)) {
    let folder = TempDir::new().unwrap();
    for fs in [mounted(Mount::memory()), on_host(&folder)] {
        fs.write("f", "old").unwrap();
        check(&fs);
    }
}

fn text(fs: &Vfs, path: &str) -> String {
    String::from_utf8(fs.read(path).unwrap()).unwrap()
}

fn names(fs: &Vfs) -> Vec<String> {
    fs.read_dir(".").unwrap().into_iter().map(|entry| String::from_utf8(entry.name).unwrap()).collect()
}

fn start_writing(fs: &Vfs, scope: &WriteScope, path: &str, content: &str) -> File {
    let mut file = fs.with_scope(scope.clone()).open(path, OpenOptions::REPLACE).unwrap();
    file.write_all(content.as_bytes()).unwrap();
    file
}

#[test]
fn the_host_sees_the_old_file_until_the_new_one_is_whole() {
    let folder = TempDir::new().unwrap();
    let (fs, seen) = (on_host(&folder), || fs::read_to_string(folder.path().join("f")).unwrap());
    fs.write("f", "old").unwrap();
    fs.set_mode("f", 0o751).unwrap();
    let mut file = fs.open("f", OpenOptions::REPLACE).unwrap();
    file.write_all(b"new").unwrap();
    assert_eq!((seen(), text(&fs, "f"), names(&fs)), ("old".into(), "new".into(), vec!["f".into()]));
    file.close().unwrap();
    assert_eq!((seen(), fs.metadata("f").unwrap().mode), ("new".into(), 0o751));
}

#[test]
fn the_end_of_a_call_publishes_its_open_files() {
    on_both(|fs| {
        let scope = WriteScope::default();
        let mut file = start_writing(fs, &scope, "f", "new");
        scope.finish().unwrap();
        file.write_all(b", and more").unwrap();
        assert_eq!((text(fs, "f"), scope.partial_files()), ("new, and more".into(), vec![]));
    });
}

#[test]
fn a_stop_keeps_a_new_file_and_both_contents_of_an_old_one() {
    on_both(|fs| {
        for partial in ["f.partial", "f.partial-2"] {
            let scope = WriteScope::default();
            let files = [start_writing(fs, &scope, "f", partial), start_writing(fs, &scope, "new", "so far")];
            scope.abandon();
            drop(files);
            scope.finish().unwrap();
            assert_eq!([text(fs, "f"), text(fs, partial), text(fs, "new")], ["old", partial, "so far"]);
            let reported: Vec<_> = scope.partial_files().into_iter().map(|it| (it.target, it.path)).collect();
            assert_eq!(reported, [(b"/w/f".into(), format!("/w/{partial}").into())]);
            fs.remove_file("new").unwrap();
        }
    });
}

#[test]
fn clean_up_replaces_a_file_until_it_is_stopped_too() {
    on_both(|fs| {
        let scope = WriteScope::default();
        scope.abandon();
        start_writing(fs, &scope.for_clean_up(), "f", "checkpoint").close().unwrap();
        let late = start_writing(fs, &scope.for_clean_up(), "f", "half");
        scope.abandon_clean_up();
        late.close().unwrap();
        assert_eq!([text(fs, "f"), text(fs, "f.partial")], ["checkpoint", "half"]);
    });
}

#[test]
fn a_later_call_can_go_on_with_a_file_that_was_set_aside() {
    on_both(|fs| {
        let scope = WriteScope::default();
        let mut log = start_writing(fs, &scope, "f", "one ");
        scope.abandon();
        scope.finish().unwrap();
        assert!(log.is_set_aside());
        log.resume().unwrap();
        log.write_all(b"two").unwrap();
        assert_eq!((text(fs, "f"), names(fs)), ("one two".into(), vec!["f".into()]));
    });
}

#[test]
fn going_on_with_a_file_does_not_undo_a_later_write() {
    on_both(|fs| {
        let scope = WriteScope::default();
        let mut log = start_writing(fs, &scope, "f", "one ");
        scope.abandon();
        scope.finish().unwrap();
        fs.write("f", "later").unwrap();
        log.resume().unwrap();
        log.write_all(b"two").unwrap();
        assert_eq!([text(fs, "f"), text(fs, "f.partial")], ["later", "one two"]);
    });
}

#[test]
fn an_append_is_not_taken_back_when_another_call_is_stopped() {
    on_both(|fs| {
        let scope = WriteScope::default();
        let file = start_writing(fs, &scope, "f", "new");
        fs.with_scope(WriteScope::default()).open("f", OpenOptions::APPEND).unwrap().write_all(b" done").unwrap();
        scope.abandon();
        drop(file);
        assert_eq!(text(fs, "f"), "new done");
    });
}

#[test]
fn an_edit_waits_for_a_call_that_is_writing_the_file() {
    on_both(|fs| {
        let scope = WriteScope::default();
        let mut file = start_writing(fs, &scope, "f", "a long first line");
        assert_eq!(fs.edit("f").err().map(|error| error.kind()), Some(ErrorKind::WouldBlock));
        scope.finish().unwrap();
        fs.write("f", "short").unwrap();
        file.write_all(b"+").unwrap();
        assert_eq!(text(fs, "f"), "short+");
    });
}

#[test]
fn an_edit_notices_a_write_that_took_no_lock() {
    on_both(|fs| {
        let edit = fs.edit("f").unwrap();
        fs.open("f", OpenOptions::APPEND).unwrap().write_all(b"er").unwrap();
        assert_eq!(edit.write(b"lost").unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!((text(fs, "f"), names(fs)), ("older".into(), vec!["f".into()]));
    });
}

#[test]
fn edits_through_separate_trees_lose_nothing() {
    let folder = TempDir::new().unwrap();
    on_host(&folder).write("n", "0").unwrap();
    let count = || {
        let fs = on_host(&folder);
        let add_one = || {
            let edit = fs.edit("n")?;
            let number: u32 = text(&fs, "n").parse().unwrap();
            std::thread::yield_now();
            edit.write((number + 1).to_string().as_bytes())
        };
        for _ in 0..100 {
            Edit::retry(&CancelToken::new(), add_one).unwrap();
        }
    };
    std::thread::scope(|scope| drop([(); 4].map(|()| scope.spawn(count))));
    assert_eq!((text(&on_host(&folder), "n"), fs::read_dir(&folder).unwrap().count()), ("400".into(), 1));
}

#[test]
fn an_open_reader_sees_a_rewrite() {
    on_both(|fs| {
        let mut reader = fs.open("f", OpenOptions::READ).unwrap();
        start_writing(fs, &WriteScope::default(), "f", "new").close().unwrap();
        let mut seen = String::new();
        reader.read_to_string(&mut seen).unwrap();
        assert_eq!(seen, "new");
    });
}

#[test]
fn a_rewrite_reaches_every_name_of_the_file() {
    on_both(|fs| {
        fs.hard_link("f", "g").unwrap();
        start_writing(fs, &WriteScope::default(), "f", "new").close().unwrap();
        assert_eq!(text(fs, "g"), "new");
        fs.write("g", "newer").unwrap();
        assert_eq!((text(fs, "f"), names(fs).len()), ("newer".into(), 2));
    });
}

#[test]
fn a_flush_puts_the_new_content_under_its_name() {
    let folder = TempDir::new().unwrap();
    let (fs, scope) = (on_host(&folder), WriteScope::default());
    fs.write("f", "old").unwrap();
    let file = start_writing(&fs, &scope, "f", "new");
    file.sync().unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("f")).unwrap(), "new");
}

#[test]
fn a_lock_holds_against_the_host_and_outlasts_a_rewrite() {
    let folder = TempDir::new().unwrap();
    let fs = on_host(&folder);
    fs.write("f", "old").unwrap();
    let holder = fs.open("f", OpenOptions::READ).unwrap();
    holder.try_lock(LockKind::Exclusive).unwrap();
    fs.write("f", "new").unwrap();
    let is_free = || fs::File::open(folder.path().join("f")).unwrap().try_lock().is_ok();
    assert!(!is_free());
    let second = fs.open("f", OpenOptions::REPLACE).unwrap();
    assert_eq!(second.try_lock(LockKind::Shared).unwrap_err().kind(), ErrorKind::WouldBlock);
    drop(holder);
    assert!(is_free());
}

/// The owner may read and write, user 12345 may read, and the group and others may do nothing.
fn acl() -> Vec<u8> {
    let entries: [(u16, u16, u32); 5] = [(1, 6, !0), (2, 4, 12345), (4, 0, !0), (0x10, 4, !0), (0x20, 0, !0)];
    let entries =
        entries.map(|(tag, rights, id)| [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    [&2u32.to_le_bytes()[..], &entries.concat()].concat()
}

#[cfg(target_os = "linux")]
#[test]
fn a_replaced_file_keeps_its_acl_and_attributes() {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (fs, path) = (on_host(&folder), folder.path().join("f"));
    fs.write("f", "old").unwrap();
    let attributes = [("system.posix_acl_access", acl()), ("user.note", b"kept".to_vec())];
    for (name, value) in &attributes {
        setxattr(&path, *name, value, XattrFlags::empty()).unwrap();
    }
    let copy = fs.open("copy", OpenOptions::REPLACE).unwrap();
    copy.copy_acl(&fs.open("f", OpenOptions::READ).unwrap()).unwrap();
    assert_eq!(getxattr(folder.path().join("copy"), attributes[0].0, &mut [0; 100]), Ok(acl().len()));
    let by_renaming = || {
        let edit = fs.edit("f").unwrap();
        edit.create_like(&fs.open("f", OpenOptions::READ).unwrap()).unwrap().close().unwrap();
        edit.commit().unwrap();
    };
    let by_truncating = || start_writing(&fs, &WriteScope::default(), "f", "new").close().unwrap();
    for replace in [&by_truncating as &dyn Fn(), &|| fs.write("f", "newer").unwrap(), &by_renaming] {
        replace();
        for (name, value) in &attributes {
            let mut buffer = [0; 100];
            let len = getxattr(&path, *name, &mut buffer).unwrap();
            assert_eq!(&buffer[..len], value);
        }
    }
}

#[test]
fn a_slow_replacement_does_not_undo_another_programs_write() {
    let folder = TempDir::new().unwrap();
    let (ours, theirs) = (on_host(&folder), on_host(&folder));
    ours.write("f", "old").unwrap();
    let file = start_writing(&ours, &WriteScope::default(), "f", "ours");
    std::thread::sleep(std::time::Duration::from_millis(150));
    theirs.open("f", OpenOptions::APPEND).unwrap().write_all(b" and theirs").unwrap();
    assert!(file.close().unwrap_err().to_string().contains("/w/f.partial"));
    assert_eq!([text(&ours, "f"), text(&ours, "f.partial")], ["old and theirs", "ours"]);
}

#[test]
fn a_log_goes_on_after_another_process_has_rewritten_it() {
    let folder = TempDir::new().unwrap();
    let (ours, theirs) = (on_host(&folder), on_host(&folder));
    let mut log = ours.open("log", OpenOptions::APPEND).unwrap();
    log.write_all(b"1").unwrap();
    theirs.write("log", "2").unwrap();
    log.write_all(b"3").unwrap();
    ours.remove_file("log").unwrap();
    ours.write("log", "4").unwrap();
    log.write_all(b"5").unwrap();
    assert_eq!((log.metadata().unwrap().len, text(&ours, "log")), (3, "4".into()));
}
