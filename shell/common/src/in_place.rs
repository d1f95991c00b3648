//! Rewrites a file while it is being read, for `patch`, `sed -i`, `yq -i` and `awk -i inplace`.

use std::io;

use heimdall_command::{Context, Output};
use heimdall_vfs::{Edit, ErrorKind, OpenOptions, Vfs};

/// The new content grows in a file of its own, which takes the old one's name at the end.
/// So a read-only file can be edited, other hard links keep the old content, and a failure changes nothing.
pub struct InPlace<'a> {
    pub output: Output,
    edit: Edit,
    fs: &'a Vfs,
}

impl<'a> InPlace<'a> {
    /// Waits for other edits of the file, so read it only after this. Fails with `InvalidInput` on anything but a
    /// regular file.
    pub fn start(context: &Context, fs: &'a Vfs, path: &[u8], follow_links: bool) -> heimdall_vfs::Result<Self> {
        if !fs.metadata(path)?.is_file() {
            return Err(ErrorKind::InvalidInput.into());
        }
        let cancel = context.cancel();
        let edit = Edit::retry(cancel, || if follow_links { fs.edit(path) } else { fs.edit_name(path) })?;
        let file = edit.create_like(&fs.open(path, OpenOptions::READ)?)?;
        Ok(Self { output: Output::new(Some(context.descriptors().limited(file.into())), cancel.clone()), edit, fs })
    }

    pub fn finish(self, backup: Option<&[u8]>) -> io::Result<()> {
        self.output.close()?;
        match backup {
            Some(backup) => Ok(self.edit.commit_with_backup(self.fs, backup)?),
            None => Ok(self.edit.commit()?),
        }
    }
}
