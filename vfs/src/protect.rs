//! The names in a host folder that guest code may not change, because programs of the host read or run them unasked.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::backend::Backend;
use crate::{Error, ErrorKind, FileKind, Result, path};

const NAMES: [&str; 9] = [".git", ".codex", ".agents", ".claude", ".cursor", ".vscode", ".mcp.json", ".envrc", ".venv"];

/// A home folder that holds one of these belongs to someone who logs in. No list could name all that their programs run.
const SIGNS_OF_A_LOGIN: [&str; 7] = [".bash_profile", ".bashrc", ".config", ".profile", ".ssh", ".zshrc", "Library"];
/// What else is protected in any other home folder, such as a container's or a test's, which may well be the project.
const START_UP_NAMES: [&str; 22] = [
    ".bash_aliases",
    ".bash_login",
    ".bash_logout",
    ".cache",
    ".cargo",
    ".claude.json",
    ".cshrc",
    ".gemini",
    ".gitconfig",
    ".kshrc",
    ".local",
    ".login",
    ".npmrc",
    ".pam_environment",
    ".tcshrc",
    ".tmux.conf",
    ".vimrc",
    ".xprofile",
    ".zlogin",
    ".zlogout",
    ".zprofile",
    ".zshenv",
];

/// All paths are relative to the mount.
pub(crate) struct Protection {
    /// In these, and on the way to them, no name counts. Those below them still do.
    pub allowed: Vec<Vec<u8>>,
    /// What the user passes to allow a name.
    pub setting: &'static str,
    /// Whether every name in the home folder that starts with a dot is protected, even with no sign of a login.
    pub covers_all_of_home: bool,
    /// Whether the `git` command may change `.git`.
    pub admits_git: bool,
    /// The host's name for the mount, without symlinks.
    root: PathBuf,
    /// Taken before the first change, since a short run may make none.
    survey: OnceLock<Survey>,
}

/// What the folder on the host adds to the list of names.
struct Survey {
    /// The home folder, if the mount holds it.
    home: Option<Vec<u8>>,
    has_login: bool,
    /// Each protected name at the top that is a symlink, with its target.
    links: Vec<(&'static str, Vec<u8>)>,
}

impl Survey {
    fn of(root: &Path) -> Self {
        let inside =
            |path: &Path| Some(path.canonicalize().ok()?.strip_prefix(root).ok()?.as_os_str().as_bytes().to_vec());
        let links = NAMES.into_iter().filter(|name| root.join(name).is_symlink());
        let links = links.filter_map(|name| Some((name, inside(&root.join(name)).filter(|it| !it.is_empty())?)));
        let home = std::env::home_dir().and_then(|home| inside(&home));
        let has_login = home.as_ref().is_some_and(|home| {
            SIGNS_OF_A_LOGIN.iter().any(|name| root.join(OsStr::from_bytes(home)).join(name).exists())
        });
        Self { home, has_login, links: links.collect() }
    }
}

impl Protection {
    pub fn new(root: &Path) -> Self {
        let (allowed, setting, root) = (Vec::new(), "Mount::unprotect", root.into());
        Self { allowed, setting, covers_all_of_home: false, admits_git: true, root, survey: OnceLock::new() }
    }

    pub fn check_change(&self, path: &[u8], is_for_git: bool) -> Result<()> {
        // Below `.git` a name means nothing to the host, and a branch may well be called `.vscode`.
        if is_for_git
            && self.admits_git
            && let names = path::components(path).collect::<Vec<_>>()
            && let Some(depth) = names.iter().rposition(|name| *name == b".git")
        {
            return self.check_change(&names[..depth].join(&b'/'), false);
        }
        self.protected_name(path).map_or(Ok(()), |name| Err(self.refusal(name, "")))
    }

    /// Packages ship such names by mistake, and `rm -rf node_modules` must work all the same.
    pub fn check_removal(&self, path: &[u8], is_for_git: bool) -> Result<()> {
        let outside_packages: Vec<_> = path::components(path).take_while(|name| *name != b"node_modules").collect();
        self.check_change(&outside_packages.join(&b'/'), is_for_git)
    }

    /// A folder takes along all that it holds, so none of that may be protected at either end.
    pub fn check_move(&self, backend: &dyn Backend, from: &[u8], to: &[u8]) -> Result<()> {
        let mut folders = vec![Vec::new()];
        while let Some(folder) = folders.pop() {
            for entry in backend.list(&path::join(from, &folder))? {
                let inner = path::join(&folder, &entry.name);
                for end in [from, to] {
                    if let Some(name) = self.protected_name(&path::join(end, &inner)) {
                        return Err(self.refusal(name, " inside"));
                    }
                }
                if entry.kind == FileKind::Directory {
                    folders.push(inner);
                }
            }
        }
        Ok(())
    }

    fn protected_name<'a>(&self, path: &'a [u8]) -> Option<&'a [u8]> {
        let rests = self.allowed.iter().filter_map(|allowed| below(path, allowed));
        let rest = rests.min_by_key(|rest| rest.len()).unwrap_or(path);
        if let Some(name) = path::components(rest).find(|name| is_among(name, &NAMES)) {
            return Some(name);
        }
        let Survey { home, has_login, links } = self.survey.get_or_init(|| Survey::of(&self.root));
        if let Some(in_home) = home.as_ref().and_then(|home| below(path, home))
            && in_home.len() <= rest.len()
            && let Some(name) = path::components(in_home).next()
            && ((self.covers_all_of_home || *has_login) && name.starts_with(b".")
                || is_among(name, &SIGNS_OF_A_LOGIN)
                || is_among(name, &START_UP_NAMES))
        {
            return Some(name);
        }
        let leads_here = |(name, target): &&(&str, Vec<u8>)| {
            below(path, target).is_some_and(|in_target| in_target.len() < rest.len())
                && !self.allowed.iter().any(|allowed| allowed == name.as_bytes())
        };
        links.iter().find(leads_here).map(|(name, _)| name.as_bytes())
    }

    fn refusal(&self, name: &[u8], place: &str) -> Error {
        let (kind, name) = (ErrorKind::PermissionDenied, String::from_utf8_lossy(name));
        let why = format!("{name}{place} is protected, since host programs run what it holds");
        Error::new(kind, format!("{} ({why}; the user can allow it with {})", kind.message(), self.setting))
    }
}

/// Some filesystems ignore case.
fn is_among(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|listed| name.eq_ignore_ascii_case(listed.as_bytes()))
}

/// What follows `folder` in `path`. The empty folder is the top of the mount.
fn below<'a>(path: &'a [u8], folder: &[u8]) -> Option<&'a [u8]> {
    if folder.is_empty() { Some(path) } else { path::strip_prefix(path, folder) }
}
