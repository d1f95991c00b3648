//! The programs of Python's virtual environments.
//!
//! The `python` of the user's own one leads to a program of the host, and one that was made here holds no packages.

use heimdall_vfs::{Vfs, path};

use super::Runtime;

fn is_in_environment(fs: &Vfs, file: &[u8]) -> bool {
    let folder = path::dirname(file);
    path::basename(folder) == b"bin" && fs.metadata(path::join(folder, b"../pyvenv.cfg")).is_ok()
}

/// Our program that stands in for an environment's `python` or `pip`, of whichever version.
pub(super) fn own_program(fs: &Vfs, file: &[u8]) -> Option<&'static [u8]> {
    let is_version = |rest: &[u8]| rest.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
    let names: [&[u8]; 2] = [b"python", b"pip"];
    let name = names.into_iter().find(|name| path::basename(file).strip_prefix(*name).is_some_and(is_version));
    name.filter(|_| is_in_environment(fs, file))
}

/// Where else a program that was not found may be: a bare name in the project's `.venv`, and one of an environment
/// wherever pip has put it.
pub(super) fn alternatives(fs: &Vfs, name: &[u8], search_path: &[u8]) -> Vec<Vec<u8>> {
    if is_in_environment(fs, name) {
        return Runtime::candidates(path::basename(name), search_path).collect();
    }
    let cwd = fs.cwd();
    let folders = std::iter::successors(Some(&cwd[..]), |folder| Some(path::dirname(folder)).filter(|it| *it != b"/"));
    folders.filter(|_| !name.contains(&b'/')).map(|folder| [folder, b"/.venv/bin/", name].concat()).collect()
}
