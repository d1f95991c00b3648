//! The scanner through its public API.

mod corpus;
mod fetching;
mod git;
mod mock;
#[cfg(feature = "probe")]
mod probing;
mod reports;
mod targets;

use heimdall_vfs::{Mount, Vfs, path};

/// A workspace in memory with these files.
fn workspace<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Vfs {
    let fs = Vfs::builder().mount("/w", Mount::memory()).build().unwrap().enter("/w").unwrap();
    for (name, content) in files {
        fs.create_dir_all(path::dirname(name.as_bytes())).unwrap();
        fs.write(name, content).unwrap();
    }
    fs
}
