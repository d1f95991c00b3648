//! Where long output is kept: numbered files or folders, of which the oldest give way to the new.

use heimdall_engine::vfs::{FileKind, Result, Vfs, path};

/// The folder is the only state, so guest code may delete from it, and a renewed process goes on with it.
pub struct Store<'a> {
    pub fs: &'a Vfs,
    pub folder: &'a str,
    /// What comes before the number in an entry's name.
    pub prefix: &'a str,
    pub max_entries: u64,
    pub max_bytes: u64,
}

impl Store<'_> {
    /// The number that the next entry gets.
    pub fn next_number(&self) -> Result<u64> {
        self.fs.create_dir_all(self.folder)?;
        Ok(self.newest_first()?.first().map_or(1, |(newest, _)| newest + 1))
    }

    /// Removes old entries until entry `number` can have `bytes`, but spares the `spared` newest for their size.
    /// Gives the bytes of those that stay.
    pub fn make_room(&self, number: u64, bytes: u64, spared: usize) -> Result<u64> {
        let (mut kept, mut is_full) = (0, false);
        for (age, (_, entry)) in self.newest_first()?.iter().filter(|(other, _)| *other != number).enumerate() {
            let size = self.size_of(entry)?;
            is_full |= age as u64 + 1 >= self.max_entries || (age >= spared && kept + size + bytes > self.max_bytes);
            if is_full {
                self.fs.remove_all(entry)?;
            } else {
                kept += size;
            }
        }
        Ok(kept)
    }

    fn newest_first(&self) -> Result<Vec<(u64, Vec<u8>)>> {
        let number =
            |name: &[u8]| str::from_utf8(name).ok()?.strip_prefix(self.prefix)?.split('.').next()?.parse::<u32>().ok();
        let mut entries = Vec::new();
        for entry in self.fs.read_dir(self.folder)? {
            entries.extend(number(&entry.name).map(|it| (it.into(), path::join(self.folder.as_bytes(), &entry.name))));
        }
        entries.sort_by(|a, b| b.cmp(a));
        Ok(entries)
    }

    fn size_of(&self, entry: &[u8]) -> Result<u64> {
        let (mut total, mut pending) = (0, vec![entry.to_vec()]);
        while let Some(next) = pending.pop() {
            let found = self.fs.symlink_metadata(&next)?;
            if found.kind == FileKind::Directory {
                pending.extend(self.fs.read_dir(&next)?.iter().map(|inner| path::join(&next, &inner.name)));
            } else {
                total += found.len;
            }
        }
        Ok(total)
    }
}
