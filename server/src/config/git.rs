//! The user's own settings for git.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use heimdall_engine::vfs::{self, Mount};
use heimdall_git::user_settings::{FOLDER, gather};

/// A mount with those that guest code may see, if there are any.
pub fn user_settings(project: &Path) -> vfs::Result<Option<(Vec<u8>, Mount)>> {
    let Some(home) = env::home_dir() else { return Ok(None) };
    let config_home = env::var_os("XDG_CONFIG_HOME").map_or(home.join(".config"), PathBuf::from);
    let files = match env::var_os("GIT_CONFIG_GLOBAL") {
        Some(file) => vec![file.into()],
        None => vec![config_home.join("git/config"), home.join(".gitconfig")],
    };
    // Guest code could have written a file in the project, and so have any file of the host read.
    let is_guests = |file: &Path| {
        file.canonicalize().is_ok_and(|file| file.starts_with(project) && !is_start_up_file(&file, &home))
    };
    let read = |file: &[u8]| {
        let file = Path::new(OsStr::from_bytes(file));
        if is_guests(file) { Vec::new() } else { fs::read(file).unwrap_or_default() }
    };
    let bytes = |path: &Path| path.as_os_str().as_bytes().to_vec();
    let files: Vec<_> = files.iter().map(|file| bytes(file)).collect();
    let shared = gather(&files, &bytes(&home), &bytes(&config_home), &bytes(&project.join(".git")), read);
    (!shared.is_empty()).then(|| Ok((FOLDER.into(), Mount::fixed(shared)?))).transpose()
}

/// These are protected names wherever the home folder is.
fn is_start_up_file(file: &Path, home: &Path) -> bool {
    file == home.join(".gitconfig") || file.starts_with(home.join(".config"))
}
