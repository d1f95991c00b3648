//! Mounts, and the `vfs` crate at the edge.

use std::io::Write;

use heimdall_vfs::{ErrorKind, Mount, OpenOptions, Vfs};
use tempfile::TempDir;

fn mounted(mount: Mount) -> Vfs {
    Vfs::builder().mount("/w", mount).build().unwrap().enter("/w").unwrap()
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

#[test]
fn a_host_folder_under_tmp_is_reachable_but_not_emptied_with_it() {
    let outer = TempDir::new_in("/tmp").unwrap();
    let project = outer.path().canonicalize().unwrap().join("project");
    std::fs::create_dir(&project).unwrap();
    let tree = Vfs::builder().mount("/tmp", Mount::memory());
    let fs = tree.mount("/w", Mount::host(&project).unwrap().also_at_host_path()).build().unwrap();
    fs.write(format!("{}/f", project.display()), "kept").unwrap();
    fs.write("/tmp/scratch", "").unwrap();
    let names: Vec<_> = fs.read_dir("/tmp").unwrap().into_iter().map(|entry| entry.name).collect();
    assert_eq!(names, [b"scratch"]);
    assert!(fs.remove_all("/tmp").is_err());
    assert_eq!(fs.read("/w/f").unwrap(), b"kept");
}

#[test]
fn a_working_directory_follows_a_rename() {
    let folder = TempDir::new().unwrap();
    let fs = mounted(Mount::host(&folder).unwrap());
    fs.create_dir_all("a/b").unwrap();
    fs.write("a/b/f", "here").unwrap();
    let inside = fs.enter("a/b").unwrap();
    fs.rename("a", "c").unwrap();
    assert_eq!((&*inside.cwd(), inside.read("f").unwrap()), (&b"/w/c/b"[..], b"here".into()));

    inside.hold_cwd();
    std::fs::rename(folder.path().join("c"), folder.path().join("d")).unwrap();
    inside.find_cwd();
    assert_eq!(&*inside.cwd(), b"/w/d/b");
}
