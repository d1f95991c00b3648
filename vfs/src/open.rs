//! Opening files, and reading one whole.

use std::io::Read;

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
    pub(crate) sync: bool,
    pub(crate) spares_readers: bool,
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
    /// As `>`. If there is old content, the new replaces it in one step, when the file is closed.
    pub const REPLACE: Self = Self::new().write(true).create(true).truncate(true);
    /// As [`REPLACE`](Self::REPLACE), but whoever has the file open for reading goes on seeing the old content.
    pub const REBUILD: Self = Self { spares_readers: true, ..Self::REPLACE };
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
            sync: false,
            spares_readers: false,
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
        /// Flushes each write to the disk, as `O_SYNC` does.
        sync,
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
                Err(error) if error.kind() == ErrorKind::NotFound && options.create => {}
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
        // Code that outlives its call, such as a thread, is past being stopped with it.
        place.volume().open(&place, &options, self.scope.as_ref().filter(|scope| !scope.has_ended()))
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
}
