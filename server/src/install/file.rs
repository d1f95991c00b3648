//! Changing a config file without ever leaving half of it.

use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::{fs, os};

use crate::Failure;

const MARK: &str = "\u{feff}";

pub struct Edit {
    pub path: PathBuf,
    before: String,
    after: String,
}

impl Edit {
    /// `change` sees the text without a byte-order mark and with plain line ends. Both are put back.
    pub fn plan(path: PathBuf, change: impl FnOnce(&str) -> Result<String, Failure>) -> Result<Self, Failure> {
        let untouched = |cause: &dyn std::fmt::Display| format!("{} was left as it is: {cause}", path.display());
        let before = read(&path).map_err(|error| untouched(&error))?;
        let plain = before.trim_start_matches(MARK).replace("\r\n", "\n");
        let after = match change(&plain).map_err(|failure| untouched(&failure))? {
            same if same == plain => before.clone(),
            text => {
                let text = if before.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
                [if before.starts_with(MARK) { MARK } else { "" }, &text].concat()
            }
        };
        Ok(Self { path, before, after })
    }

    pub fn text(&self) -> &str {
        self.after.trim_start_matches(MARK)
    }

    pub fn is_needed(&self) -> bool {
        self.before != self.after
    }

    pub fn save(&self) -> Result<(), Failure> {
        Ok(self.replace().map_err(|error| format!("{} was left as it is: {error}", self.path.display()))?)
    }

    fn replace(&self) -> io::Result<()> {
        // People keep their configs as links into a repository.
        let linked = fs::read_link(&self.path).map(|target| self.path.with_file_name("").join(target));
        let path = self.path.canonicalize().or(linked).unwrap_or(self.path.clone());
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(self.after.as_bytes())?;
        if let Ok(old) = fs::metadata(&path) {
            file.as_file().set_permissions(old.permissions())?;
            // Only root can, and only root has to.
            _ = os::unix::fs::fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        file.as_file().sync_all()?;
        if read(&path)? != self.before {
            return Err(io::Error::other("another program changed it meanwhile; run this again"));
        }
        file.persist(path).map(drop).map_err(|failure| failure.error)
    }
}

fn read(path: &std::path::Path) -> io::Result<String> {
    fs::read_to_string(path)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(String::new()) } else { Err(error) })
}
