//! What the host's filesystem would not do: atomic replacement, locks, and the `vfs` crate at the edge.

use std::fs;
use std::io::Write;

use heimdall_vfs::{ErrorKind, Mount, OpenOptions, Vfs, WriteScope};
use tempfile::TempDir;

fn mounted(mount: Mount) -> Vfs {
    Vfs::builder().mount("/w", mount).build().unwrap().enter("/w").unwrap()
}

#[test]
fn the_host_sees_the_old_file_until_the_new_one_is_whole() {
    let folder = TempDir::new().unwrap();
    let (fs, on_host) =
        (mounted(Mount::host(&folder).unwrap()), || fs::read_to_string(folder.path().join("f")).unwrap());
    fs.write("f", "old").unwrap();
    fs.set_mode("f", 0o751).unwrap();
    let mut file = fs.open("f", OpenOptions::REPLACE).unwrap();
    file.write_all(b"new").unwrap();
    assert_eq!((on_host(), fs.read("f").unwrap(), fs.read_dir(".").unwrap().len()), ("old".into(), b"new".into(), 1));
    file.close().unwrap();
    assert_eq!((on_host(), fs.metadata("f").unwrap().mode), ("new".into(), 0o751));
}

#[test]
fn a_scope_publishes_its_open_files_or_drops_them() {
    let fs = mounted(Mount::memory());
    for (abandoned, expected) in [(true, "old"), (false, "new, and more")] {
        fs.write("f", "old").unwrap();
        let scope = WriteScope::default();
        let mut file = fs.with_scope(scope.clone()).open("f", OpenOptions::REPLACE).unwrap();
        file.write_all(b"new").unwrap();
        if abandoned {
            scope.abandon();
        }
        scope.finish().unwrap();
        assert_eq!(file.write_all(b", and more").is_err(), abandoned);
        assert_eq!(fs.read("f").unwrap(), expected.as_bytes());
    }
}

#[test]
fn a_lock_keeps_read_and_write_together() {
    let fs = mounted(Mount::memory());
    fs.write("n", "0").unwrap();
    let count = || {
        for _ in 0..200 {
            let _lock = fs.lock("n").unwrap();
            let number: u32 = String::from_utf8(fs.read("n").unwrap()).unwrap().parse().unwrap();
            std::thread::yield_now();
            fs.write("n", (number + 1).to_string()).unwrap();
        }
    };
    std::thread::scope(|scope| drop([(); 4].map(|()| scope.spawn(count))));
    assert_eq!(fs.read("n").unwrap(), b"800");
}

#[test]
fn a_filesystem_of_the_vfs_crate_can_be_mounted() {
    let root = vfs::VfsPath::new(vfs::MemoryFS::new());
    root.join("given").unwrap().create_file().unwrap().write_all(b"in").unwrap();
    let fs = mounted(Mount::foreign(root.clone()));
    fs.create_dir_all("d/e").unwrap();
    fs.write("d/e/made", fs.read("given").unwrap()).unwrap();
    fs.open("d/e/made", OpenOptions::APPEND).unwrap().write_all(b" and out").unwrap();
    assert_eq!(root.join("d/e/made").unwrap().read_to_string().unwrap(), "in and out");
    assert_eq!(mounted(Mount::foreign(root).read_only()).remove_file("given").unwrap_err().kind(), ErrorKind::ReadOnly);
}

#[test]
fn the_tree_is_a_filesystem_of_the_vfs_crate() {
    let fs = mounted(Mount::memory());
    let folder = vfs::VfsPath::new(fs.clone()).join("a/b").unwrap();
    folder.create_dir_all().unwrap();
    folder.join("f").unwrap().create_file().unwrap().write_all(b"through").unwrap();
    assert_eq!(fs.read("/w/a/b/f").unwrap(), b"through");
    assert_eq!(folder.root().walk_dir().unwrap().count(), 3);
}

#[test]
fn the_hosts_special_folders_are_never_mounted() {
    assert!(["/proc", "/sys", "/dev"].into_iter().all(|folder| Mount::host(folder).is_err()));
    assert!(mounted(Mount::host("/").unwrap().read_only()).read("proc/self/environ").is_err());
}
