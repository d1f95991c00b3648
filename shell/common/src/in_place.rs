//! Rewrites a file while it is being read, for `patch`, `sed -i`, `yq -i` and `awk -i inplace`.

use std::io;

use heimdall_command::{Context, Output, Stream};
use heimdall_vfs::{Edit, ErrorKind, OpenOptions, Vfs};

/// The new content grows in a file of its own, which takes the old one's name at the end.
/// So a read-only file can be edited, other hard links keep the old content, and a failure changes nothing.
pub struct InPlace<'a> {
    pub output: Output,
    /// The old file, open for reading.
    pub old: Stream,
    edit: Edit,
    fs: &'a Vfs,
}

impl<'a> InPlace<'a> {
    /// Waits for other edits of the file, so read it only after this. Fails with `InvalidInput` on anything but a
    /// regular file.
    pub fn start(context: &Context, fs: &'a Vfs, path: &[u8], follow_links: bool) -> heimdall_vfs::Result<Self> {
        let cancel = context.cancel();
        let started = Edit::retry(cancel, || if follow_links { fs.edit(path) } else { fs.edit_name(path) })
            .and_then(|edit| Ok((edit, fs.open(path, OpenOptions::READ)?)));
        // The name is looked up again only to explain a failure, since a run may edit thousands of files.
        let (edit, old) = match started {
            Ok((edit, old)) if old.metadata()?.is_file() => (edit, old),
            Err(error) if fs.metadata(path)?.is_file() => return Err(error),
            _ => return Err(ErrorKind::InvalidInput.into()),
        };
        let output = Output::new(Some(context.descriptors().limited(edit.create_like(&old)?.into())), cancel.clone());
        Ok(Self { output, old: old.into(), edit, fs })
    }

    pub fn finish(self, backup: Option<&[u8]>) -> io::Result<()> {
        drop(self.old);
        self.output.close()?;
        match backup {
            Some(backup) => Ok(self.edit.commit_with_backup(self.fs, backup)?),
            None => Ok(self.edit.commit()?),
        }
    }
}
