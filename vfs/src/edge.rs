//! The tree as a filesystem of the `vfs` crate, rooted at the view's working directory.

use std::time::SystemTime;

use vfs::error::VfsErrorKind;
use vfs::{FileSystem, SeekAndRead, SeekAndWrite, VfsError, VfsFileType, VfsMetadata, VfsResult};

use crate::{Error, ErrorKind, OpenOptions, Vfs};

impl From<Error> for VfsError {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => VfsErrorKind::FileNotFound,
            ErrorKind::AlreadyExists => VfsErrorKind::FileExists,
            // On this answer the `vfs` crate copies instead.
            ErrorKind::CrossDevice => VfsErrorKind::NotSupported,
            _ => VfsErrorKind::IoError(error.into()),
        }
        .into()
    }
}

/// That crate's paths are empty or start with a slash.
fn relative(path: &str) -> String {
    format!(".{path}")
}

impl FileSystem for Vfs {
    fn read_dir(&self, path: &str) -> VfsResult<Box<dyn Iterator<Item = String> + Send>> {
        let entries = Self::read_dir(self, relative(path))?;
        Ok(Box::new(entries.into_iter().map(|entry| String::from_utf8_lossy(&entry.name).into_owned())))
    }

    fn create_dir(&self, path: &str) -> VfsResult<()> {
        if Self::metadata(self, relative(path)).is_ok_and(|found| found.is_dir()) {
            return Err(VfsErrorKind::DirectoryExists.into());
        }
        Ok(Self::create_dir(self, relative(path), 0o777)?)
    }

    fn open_file(&self, path: &str) -> VfsResult<Box<dyn SeekAndRead + Send>> {
        Ok(Box::new(self.open(relative(path), OpenOptions::READ)?))
    }

    fn create_file(&self, path: &str) -> VfsResult<Box<dyn SeekAndWrite + Send>> {
        Ok(Box::new(self.open(relative(path), OpenOptions::REPLACE)?))
    }

    fn append_file(&self, path: &str) -> VfsResult<Box<dyn SeekAndWrite + Send>> {
        Ok(Box::new(self.open(relative(path), OpenOptions::APPEND.create(false))?))
    }

    fn metadata(&self, path: &str) -> VfsResult<VfsMetadata> {
        let found = Self::metadata(self, relative(path))?;
        let (file_type, len) =
            if found.is_dir() { (VfsFileType::Directory, 0) } else { (VfsFileType::File, found.len) };
        Ok(VfsMetadata {
            file_type,
            len,
            created: None,
            modified: Some(found.modified),
            accessed: Some(found.accessed),
        })
    }

    fn set_modification_time(&self, path: &str, time: SystemTime) -> VfsResult<()> {
        Ok(self.set_times(relative(path), None, Some(time), true)?)
    }

    fn set_access_time(&self, path: &str, time: SystemTime) -> VfsResult<()> {
        Ok(self.set_times(relative(path), Some(time), None, true)?)
    }

    fn exists(&self, path: &str) -> VfsResult<bool> {
        Ok(Self::metadata(self, relative(path)).is_ok())
    }

    fn remove_file(&self, path: &str) -> VfsResult<()> {
        Ok(Self::remove_file(self, relative(path))?)
    }

    fn remove_dir(&self, path: &str) -> VfsResult<()> {
        Ok(Self::remove_dir(self, relative(path))?)
    }

    fn move_file(&self, from: &str, to: &str) -> VfsResult<()> {
        Ok(self.rename(relative(from), relative(to))?)
    }

    fn move_dir(&self, from: &str, to: &str) -> VfsResult<()> {
        self.move_file(from, to)
    }
}
