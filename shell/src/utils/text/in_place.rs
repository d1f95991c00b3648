//! Rewrites a file while it is being read, for `patch`, `sed -i`, `yq -i` and `awk -i inplace`.

use std::io;

use heimdall_vfs::path::{dirname, join};
use heimdall_vfs::{ErrorKind, OpenOptions, Vfs};

use crate::CancelToken;
use crate::command::Output;

/// The new content grows in a file of its own, which takes the old one's name at the end.
/// So a read-only file can be edited, other hard links keep the old content, and a failure changes nothing.
pub(crate) struct InPlace<'a> {
    pub output: Output,
    draft: Draft<'a>,
    path: Vec<u8>,
}

/// Removes the file unless it has been renamed.
struct Draft<'a> {
    fs: &'a Vfs,
    path: Option<Vec<u8>>,
}

impl<'a> InPlace<'a> {
    /// Fails with `InvalidInput` on anything but a regular file.
    pub fn start(fs: &'a Vfs, cancel: &CancelToken, path: &[u8], follow_links: bool) -> heimdall_vfs::Result<Self> {
        let original = fs.metadata(path)?;
        if !original.is_file() {
            return Err(ErrorKind::InvalidInput.into());
        }
        let mut path = path.to_vec();
        while follow_links && let Ok(target) = fs.read_link(&path) {
            path = join(dirname(&path), &target);
        }
        let draft = join(dirname(&path), format!(".edit{:016x}", fastrand::u64(..)).as_bytes());
        let options = OpenOptions::new().write(true).create_new(true).mode(original.mode);
        let file = fs.with_umask(0).open(&draft, options)?;
        let output = Output::new(Some(file.into()), cancel.clone());
        Ok(Self { output, draft: Draft { fs, path: Some(draft) }, path })
    }

    pub fn finish(mut self, backup: Option<&[u8]>) -> io::Result<()> {
        self.output.close()?;
        if let Some(backup) = backup {
            self.draft.fs.rename(&self.path, backup)?;
        }
        self.draft.path.iter().try_for_each(|draft| self.draft.fs.rename(draft, &self.path))?;
        self.draft.path = None;
        Ok(())
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        // The failure that brought us here is the one to report.
        let _ = self.path.take().map(|path| self.fs.remove_file(path));
    }
}
