//! Opening files, and reading or writing one whole.

use std::io::{Read, Write};

use crate::backend::Access;
use crate::resolve::Follow;
use crate::{ErrorKind, File, FileKind, Result, Vfs};

/// How to open a file: the flags of `open(2)`.
#[derive(Clone, Copy, Debug)]
pub struct OpenOptions {
    read: bool,
    write: bool,
    append: bool,
    create: bool,
    follow: bool,
    pub(crate) truncate: bool,
    pub(crate) create_new: bool,
    pub(crate) mode: u32,
}

macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub const fn $name(mut self, on: bool) -> Self {
            self.$name = on;
            self
        }
    )*};
}

impl OpenOptions {
    /// As `<`.
    pub const READ: Self = Self::new().read(true);
    /// As `>`: the new content replaces the old atomically, when the file is closed.
    pub const REPLACE: Self = Self::new().write(true).create(true).truncate(true);
    /// As `>>`.
    pub const APPEND: Self = Self::new().append(true).create(true);

    /// No access yet, following links, and mode 666 for a new file.
    pub const fn new() -> Self {
        Self {
            read: false,
            write: false,
            append: false,
            create: false,
            follow: true,
            truncate: false,
            create_new: false,
            mode: 0o666,
        }
    }

    switches! {
        /// Allows reading.
        read,
        /// Allows writing.
        write,
        /// Allows writing, always at the end.
        append,
        /// Makes the file if it is missing.
        create,
        /// Makes the file, and fails if it exists.
        create_new,
        /// Starts empty. Others see the old content until the file is closed.
        truncate,
        /// Follows a symlink in the last place.
        follow,
    }

    /// The mode of a new file, before the umask.
    #[must_use]
    pub const fn mode(mut self, mode: u32) -> Self {
        self.mode = mode;
        self
    }

    /// Whether it allows reading.
    pub const fn reads(&self) -> bool {
        self.read
    }

    /// Whether it allows writing.
    pub const fn writes(&self) -> bool {
        self.write || self.append
    }

    pub(crate) fn access(&self) -> Access {
        Access { read: self.read, write: self.writes(), append: self.append, create: None }
    }
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// How often an open starts again when another thread makes or removes the file under it.
const ATTEMPTS: usize = 8;

impl Vfs {
    /// As `open(2)`. A folder cannot be opened.
    pub fn open(&self, path: impl AsRef<[u8]>, options: OpenOptions) -> Result<File> {
        for _ in 1..ATTEMPTS {
            match self.try_open(path.as_ref(), options) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists && !options.create_new => {}
                opened => return opened,
            }
        }
        self.try_open(path.as_ref(), options)
    }

    fn try_open(&self, path: &[u8], options: OpenOptions) -> Result<File> {
        let follow = if options.follow && !options.create_new { Follow::Yes } else { Follow::No };
        let place = self.resolve(path, follow)?;
        let access = options.access();
        match &place.found {
            Some(_) if options.create_new => return Err(ErrorKind::AlreadyExists.into()),
            Some(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(found) if found.kind == FileKind::Symlink => return Err(ErrorKind::SymlinkLoop.into()),
            // Even a brief open would wake a program of the host that waits at the other end.
            Some(found) if found.kind == FileKind::Fifo && found.device != 0 => return Err(ErrorKind::NoDevice.into()),
            Some(found) => {
                if access.write && found.is_file() {
                    place.check_writable()?;
                }
                if (access.read && found.mode & 0o444 == 0) || (access.write && found.mode & 0o222 == 0) {
                    return Err(ErrorKind::PermissionDenied.into());
                }
            }
            None if !options.create && !options.create_new => return Err(ErrorKind::NotFound.into()),
            None if place.must_be_dir => return Err(ErrorKind::IsADirectory.into()),
            None => place.check_creatable()?,
        }
        let options = options.mode(options.mode & 0o7777 & !self.umask());
        place.volume().open(place.relative(), place.found.as_ref(), &options, self.scope.as_ref())
    }

    /// The whole content of a regular file.
    pub fn read(&self, path: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        let file = self.open(path, OpenOptions::READ)?;
        let (metadata, mut content) = (file.metadata()?, Vec::new());
        // A device has no size and may have no end.
        if metadata.is_file() {
            content.try_reserve_exact(metadata.len as usize).map_err(|_| ErrorKind::OutOfMemory)?;
            (&file).read_to_end(&mut content)?;
        }
        Ok(content)
    }

    /// Replaces a file's content. If that fails, the old content stays.
    pub fn write(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Result<()> {
        let (path, content) = (path.as_ref(), content.as_ref());
        let _lock = self.lock(path)?;
        let place = self.resolve(path, Follow::Yes)?;
        place.volume().ledger.quota.check_file_size(content.len() as u64)?;
        let replaceable = place.volume().is_replaceable(place.found.as_ref());
        let mut file = self.open(path, OpenOptions::REPLACE.truncate(replaceable))?;
        // Where the file must be written in place, it is cut only after the quota has allowed the write.
        file.write_all(content)?;
        if file.metadata()?.len > content.len() as u64 {
            file.set_len(content.len() as u64)?;
        }
        file.close()
    }
}
