//! What guest code may know of the settings in the user's home folder.
//!
//! Those files can hold tokens, so only the settings that decide what a commit holds are passed on.

use bstr::ByteSlice;
use heimdall_vfs::path;

use crate::config;

/// Where the files that [`gather`] gives belong.
pub const FOLDER: &str = "/usr/local/etc/git";

const SHARED: [&str; 10] = [
    "commit.gpgsign",
    "core.autocrlf",
    "core.eol",
    "init.defaultbranch",
    "merge.conflictstyle",
    "merge.ff",
    "tag.gpgsign",
    "user.email",
    "user.name",
    "user.useconfigonly",
];

/// The files for [`FOLDER`], by name. `read` reads a file of the host, and `git_dir` decides conditional includes.
pub fn gather(
    files: &[Vec<u8>],
    home: &[u8],
    config_home: &[u8],
    git_dir: &[u8],
    read: impl Fn(&[u8]) -> Vec<u8>,
) -> Vec<(&'static str, Vec<u8>)> {
    let mut all = config::Config::default();
    let sources = config::Sources { home, git_dir, read: &read };
    for file in files {
        // The user's git reports a broken file. What came before it still counts.
        _ = all.load(file, &sources, 0);
    }
    let mut text = Vec::new();
    for key in SHARED {
        if let Some(value) = all.get(key) {
            text = config::edit(&text, key, Some(value), false).unwrap_or(text);
        }
    }
    let listed = |key, name: &str| match all.get(key) {
        Some(file) => read(&config::expand_home(file, home)),
        None => read(&path::join(config_home, format!("git/{name}").as_bytes())),
    };
    let files = [
        ("config", text),
        ("ignore", listed("core.excludesfile", "ignore")),
        ("attributes", listed("core.attributesfile", "attributes")),
    ];
    files.into_iter().filter(|(_, content)| !content.trim().is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_identity_is_passed_on_and_a_token_is_not() {
        let read = |file: &[u8]| match file {
            b"/h/.gitconfig" => {
                b"[user]\nname=A\n[http]\nextraHeader=secret\n[includeIf \"gitdir:~/job/\"]\npath=job".to_vec()
            }
            b"/h/job" => b"[user]\nemail=a@job.example".to_vec(),
            _ => Vec::new(),
        };
        let config = |git_dir: &[u8]| gather(&[b"/h/.gitconfig".into()], b"/h", b"/h/.config", git_dir, read);
        assert_eq!(config(b"/h/job/x/.git"), [("config", b"[user]\n\temail = a@job.example\n\tname = A\n".to_vec())]);
        assert_eq!(config(b"/h/x/.git"), [("config", b"[user]\n\tname = A\n".to_vec())]);
    }
}
