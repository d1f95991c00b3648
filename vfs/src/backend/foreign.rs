//! An embedder's [`VfsPath`] as a backend.
//!
//! That trait has no links, modes or read-write handles. So an open file is held in memory, shared by
//! its handles, and written back when one of them is flushed.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use parking_lot::Mutex;
use vfs::{VfsError, VfsFileType, VfsPath, error::VfsErrorKind};

use super::{Access, Backend, Handle, Times};
use crate::metadata::Identity;
use crate::{DirEntry, Error, ErrorKind, FileKind, Metadata, Result, path};

pub(crate) struct Foreign {
    root: VfsPath,
    device: u64,
    open: Mutex<HashMap<Vec<u8>, Weak<Mutex<Loaded>>>>,
    /// A made-up inode number for each path that was seen. It moves with a rename.
    inodes: Mutex<HashMap<Vec<u8>, u64>>,
}

struct Loaded {
    /// Where to write back to, unless the file has been removed.
    home: Option<VfsPath>,
    metadata: Metadata,
    content: Vec<u8>,
    dirty: bool,
}

impl Foreign {
    pub fn new(root: VfsPath) -> Self {
        Self { root, device: super::new_device_number(), open: Mutex::default(), inodes: Mutex::default() }
    }

    fn locate(&self, path: &[u8]) -> Result<VfsPath> {
        let path =
            str::from_utf8(path).map_err(|_| Error::new(ErrorKind::InvalidInput, "this mount needs UTF-8 names"))?;
        self.root.join(path).map_err(convert)
    }

    fn loaded(&self, path: &[u8]) -> Option<Arc<Mutex<Loaded>>> {
        self.open.lock().get(path)?.upgrade()
    }

    fn forget(&self, path: &[u8]) {
        self.inodes.lock().remove(path);
        if let Some(file) = self.open.lock().remove(path).and_then(|file| file.upgrade()) {
            file.lock().home = None;
        }
    }

    fn load(&self, path: &[u8]) -> Result<Arc<Mutex<Loaded>>> {
        let (home, metadata, mut content) = (self.locate(path)?, self.stat(path)?, Vec::new());
        if metadata.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        home.open_file().map_err(convert)?.read_to_end(&mut content)?;
        let file = Arc::new(Mutex::new(Loaded { home: Some(home), metadata, content, dirty: false }));
        let mut open = self.open.lock();
        open.retain(|_, file| file.strong_count() > 0);
        open.insert(path.to_vec(), Arc::downgrade(&file));
        Ok(file)
    }

    /// The place for a new file, in a folder that exists.
    fn vacancy(&self, path: &[u8]) -> Result<VfsPath> {
        match (self.stat(path::split(path).0)?.is_dir(), self.stat(path)) {
            (false, _) => Err(ErrorKind::NotADirectory.into()),
            (true, Ok(_)) => Err(ErrorKind::AlreadyExists.into()),
            (true, Err(_)) => self.locate(path),
        }
    }

    fn check_empty_dir(&self, path: &[u8]) -> Result<()> {
        if self.list(path)?.is_empty() { Ok(()) } else { Err(ErrorKind::NotEmpty.into()) }
    }
}

impl Backend for Foreign {
    fn stat(&self, path: &[u8]) -> Result<Metadata> {
        if let Some(file) = self.loaded(path) {
            return Ok(file.lock().metadata());
        }
        let theirs = self.locate(path)?.metadata().map_err(convert)?;
        let (kind, mode) = match theirs.file_type {
            VfsFileType::File => (FileKind::File, 0o644),
            VfsFileType::Directory => (FileKind::Directory, 0o755),
        };
        let inode = *self.inodes.lock().entry(path.to_vec()).or_insert_with(|| fastrand::u64(..));
        let modified = theirs.modified.unwrap_or(SystemTime::UNIX_EPOCH);
        let accessed = theirs.accessed.unwrap_or(modified);
        let (len, device) = (theirs.len, self.device);
        Ok(Metadata { kind, len, mode, links: 1, device, inode, accessed, modified, changed: modified })
    }

    fn list(&self, path: &[u8]) -> Result<Vec<DirEntry>> {
        if !self.stat(path)?.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        let entry = |child: VfsPath| {
            let kind = if child.is_dir().map_err(convert)? { FileKind::Directory } else { FileKind::File };
            Ok(DirEntry { name: child.filename().into(), kind })
        };
        self.locate(path)?.read_dir().map_err(convert)?.map(entry).collect()
    }

    fn open(&self, path: &[u8], access: Access) -> Result<Box<dyn Handle>> {
        if access.create.is_some() {
            self.vacancy(path)?.create_file().map_err(convert)?.flush()?;
        }
        let file = self.loaded(path).map_or_else(|| self.load(path), Ok)?;
        Ok(Box::new(ForeignFile { file, append: access.append }))
    }

    fn create_dir(&self, path: &[u8], _mode: u32) -> Result<()> {
        self.vacancy(path)?.create_dir().map_err(convert)
    }

    fn remove_dir(&self, path: &[u8]) -> Result<()> {
        self.check_empty_dir(path)?;
        self.locate(path)?.remove_dir().map_err(convert)
    }

    fn remove_file(&self, path: &[u8]) -> Result<()> {
        if self.stat(path)?.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        self.locate(path)?.remove_file().map_err(convert)?;
        self.forget(path);
        Ok(())
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        let is_dir = self.stat(from)?.is_dir();
        match path::strip_prefix(to, from) {
            Some([]) => return Ok(()),
            Some(_) => return Err(ErrorKind::InvalidInput.into()),
            None => {}
        }
        if self.stat(to).is_ok() {
            if is_dir { self.remove_dir(to) } else { self.remove_file(to) }?;
        }
        let (source, destination) = (self.locate(from)?, self.vacancy(to)?);
        if is_dir { source.move_dir(&destination) } else { source.move_file(&destination) }.map_err(convert)?;

        let mut inodes = self.inodes.lock();
        let moved: Vec<_> = match is_dir {
            true => inodes.extract_if(|path, _| path::strip_prefix(path, from).is_some()).collect(),
            false => inodes.remove_entry(from).into_iter().collect(),
        };
        inodes.extend(moved.into_iter().map(|(old, inode)| ([to, &old[from.len()..]].concat(), inode)));
        drop(inodes);

        let mut open = self.open.lock();
        let moved: Vec<_> = open.extract_if(|path, _| path::strip_prefix(path, from).is_some()).collect();
        for (old, file) in moved {
            let new = [to, &old[from.len()..]].concat();
            if let Some(loaded) = file.upgrade() {
                let mut loaded = loaded.lock();
                loaded.home = Some(self.locate(&new)?);
                loaded.write_back()?;
            }
            open.insert(new, file);
        }
        Ok(())
    }

    fn clear_leftover(&self, staging: &[u8]) {
        if self.loaded(staging).is_none() {
            // Mostly there is none.
            let _ = self.remove_file(staging);
        }
    }

    /// Accepted and forgotten, as on FAT, so that `cp -p` and `shutil.copy` work.
    fn set_mode(&self, path: &[u8], _mode: u32) -> Result<()> {
        self.stat(path).map(drop)
    }

    fn set_times(&self, path: &[u8], times: Times) -> Result<()> {
        let Some(modified) = times.modified else { return Ok(()) };
        match self.locate(path)?.set_modification_time(modified).map_err(convert) {
            Err(error) if error.kind() == ErrorKind::Unsupported => Ok(()),
            done => done,
        }
    }
}

impl Loaded {
    fn metadata(&self) -> Metadata {
        Metadata { len: self.content.len() as u64, ..self.metadata.clone() }
    }

    fn write_back(&mut self) -> Result<()> {
        if let (true, Some(home)) = (self.dirty, &self.home) {
            let mut file = home.create_file().map_err(convert)?;
            file.write_all(&self.content)?;
            file.flush()?;
        }
        self.dirty = false;
        Ok(())
    }

    fn change(&mut self) -> &mut Vec<u8> {
        self.dirty = true;
        self.metadata.modified = SystemTime::now();
        &mut self.content
    }
}

struct ForeignFile {
    file: Arc<Mutex<Loaded>>,
    append: bool,
}

impl Handle for ForeignFile {
    fn identity(&self) -> Identity {
        self.file.lock().metadata.identity()
    }

    fn metadata(&self) -> Result<Metadata> {
        Ok(self.file.lock().metadata())
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> Result<usize> {
        Ok(super::read_from(&self.file.lock().content, buffer, offset))
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        let mut file = self.file.lock();
        let content = file.change();
        super::write_into(content, bytes, if self.append { content.len() as u64 } else { offset })
    }

    fn set_len(&self, len: u64) -> Result<()> {
        super::resize(self.file.lock().change(), len)
    }

    fn flush(&self) -> Result<()> {
        self.file.lock().write_back()
    }
}

fn convert(error: VfsError) -> Error {
    match error.kind() {
        VfsErrorKind::IoError(error) => error.into(),
        VfsErrorKind::FileNotFound => ErrorKind::NotFound.into(),
        VfsErrorKind::InvalidPath => ErrorKind::InvalidInput.into(),
        VfsErrorKind::DirectoryExists | VfsErrorKind::FileExists => ErrorKind::AlreadyExists.into(),
        VfsErrorKind::NotSupported => ErrorKind::Unsupported.into(),
        other => Error::new(ErrorKind::Io, other.to_string()),
    }
}
