//! What is known of a file besides its content.

use std::time::SystemTime;

/// A device and an inode.
pub(crate) type Identity = (u64, u64);

/// The type of a file.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum FileKind {
    /// A regular file.
    File,
    /// A folder.
    Directory,
    /// A symbolic link.
    Symlink,
    /// A character device, such as `/dev/null`.
    Device,
    /// A pipe. A named one is listed, but cannot be opened.
    Fifo,
    /// A socket in a host folder. It is listed, but cannot be opened.
    Socket,
}

impl FileKind {
    /// The type's bits in `st_mode`.
    pub fn mode_bits(self) -> u32 {
        match self {
            Self::File => 0o100_000,
            Self::Directory => 0o040_000,
            Self::Symlink => 0o120_000,
            Self::Device => 0o020_000,
            Self::Fifo => 0o010_000,
            Self::Socket => 0o140_000,
        }
    }
}

/// What `stat` reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Metadata {
    /// The type of the file.
    pub kind: FileKind,
    /// The size in bytes.
    pub len: u64,
    /// The permission bits, without the type.
    pub mode: u32,
    /// The number of hard links.
    pub links: u64,
    /// With `inode`, the file's identity.
    pub device: u64,
    /// With `device`, the file's identity.
    pub inode: u64,
    /// When it was last read.
    pub accessed: SystemTime,
    /// When its content last changed.
    pub modified: SystemTime,
    /// When its content or metadata last changed.
    pub changed: SystemTime,
}

impl Metadata {
    /// The metadata of something that is not stored, such as a pipe.
    pub fn new(kind: FileKind, mode: u32) -> Self {
        let now = SystemTime::now();
        Self { kind, len: 0, mode, links: 1, device: 0, inode: 0, accessed: now, modified: now, changed: now }
    }

    /// Whether this is a regular file.
    pub fn is_file(&self) -> bool {
        self.kind == FileKind::File
    }

    /// Whether this is a folder.
    pub fn is_dir(&self) -> bool {
        self.kind == FileKind::Directory
    }

    /// Whether this is a symbolic link.
    pub fn is_symlink(&self) -> bool {
        self.kind == FileKind::Symlink
    }

    /// Whether both describe one file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    pub(crate) fn identity(&self) -> Identity {
        (self.device, self.inode)
    }

    pub(crate) fn is_unchanged_since(&self, earlier: &Self) -> bool {
        self.is_same_file(earlier) && (self.len, self.modified) == (earlier.len, earlier.modified)
    }
}

/// One name in a folder.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct DirEntry {
    /// The name, without the folder.
    pub name: Vec<u8>,
    /// The type. A link is not followed.
    pub kind: FileKind,
}
