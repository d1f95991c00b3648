//! The working directory and the directory stack.

use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_vfs::path;

use super::Interp;
use crate::vars::Value;

/// The entry that `N`, `+N` or `-N` names in a stack of `len` entries.
pub(crate) fn stack_index(text: &[u8], len: usize) -> Option<usize> {
    let (from_end, digits) = text.strip_prefix(b"-").map_or((false, text), |digits| (true, digits));
    let number = digits.to_str().ok()?.parse::<usize>().ok().filter(|&number| number < len)?;
    Some(if from_end { len - 1 - number } else { number })
}

impl Interp {
    /// Unless `physical`, `..` undoes the name before it, even if that is a link.
    pub fn change_directory(&mut self, target: &[u8], physical: bool) -> heimdall_vfs::Result<()> {
        let pwd = if target.starts_with(b"/") { self.pwd.clone() } else { self.present_pwd() };
        let joined = path::join(&pwd, target);
        let logical = Some(path::normalize(&joined)).filter(|_| !physical);
        // Folding `..` away must not hide a folder that is missing, unless that is the one being left.
        let passes = |at: usize| {
            at <= pwd.len() && !target.starts_with(b"/") || self.fs.enter(path::normalize(&joined[..at])).is_ok()
        };
        let logical = logical.filter(|_| joined.find_iter("/..").all(passes));
        let (fs, pwd) = match logical.and_then(|logical| Some((self.fs.enter(&logical).ok()?, logical))) {
            Some(found) => found,
            None => self.fs.enter(target).map(|fs| (fs.clone(), fs.cwd().to_vec()))?,
        };
        let old = self.variable("PWD").unwrap_or(&self.pwd).to_vec();
        (self.fs, self.pwd) = (fs, pwd[..].into());
        self.define("OLDPWD", Value::scalar(old));
        self.define("PWD", Value::scalar(pwd));
        Ok(())
    }

    /// The working directory as it was named, or by its real path if it has been renamed since.
    pub fn present_pwd(&self) -> Arc<[u8]> {
        let real = self.fs.cwd();
        if real == self.pwd || self.fs.canonicalize(&self.pwd).is_ok_and(|named| *named == *real) {
            self.pwd.clone()
        } else {
            real
        }
    }

    /// The working directory, then what `pushd` has saved.
    pub fn directory_stack(&self) -> Vec<Vec<u8>> {
        [self.pwd.to_vec()].into_iter().chain(self.tables.directories.iter().cloned()).collect()
    }

    /// `path` with `~` for the home folder.
    pub fn abbreviate_home(&self, path: &[u8]) -> Vec<u8> {
        match self.variable("HOME").filter(|home| home.len() > 1).and_then(|home| path.strip_prefix(home)) {
            Some(rest @ ([] | [b'/', ..])) => [b"~", rest].concat(),
            _ => path.to_vec(),
        }
    }
}
