//! Read-only files that are compressed inside the program. Nothing is listed or inflated before it is asked for.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use super::{Access, Backend, Handle, new_device_number, read_from};
use crate::metadata::Identity;
use crate::{DirEntry, ErrorKind, FileKind, Metadata, Result};

/// Every file's age: the start of 2026. Zip archives cannot hold a time before 1980.
const MODIFIED: Duration = Duration::from_secs(1_767_225_600);

/// A file of a [packed mount](crate::Mount::packed).
#[derive(Clone, Copy)]
pub struct PackedFile {
    /// Relative to the mount. Its folders follow from it.
    pub path: &'static str,
    /// Its size when inflated.
    pub len: usize,
    /// Its content, as raw DEFLATE.
    pub deflated: &'static [u8],
}

pub(crate) struct Packed {
    files: fn() -> Vec<PackedFile>,
    nodes: OnceLock<BTreeMap<&'static [u8], Node>>,
    device: u64,
}

struct Node {
    inode: u64,
    /// A folder has none.
    file: Option<PackedFile>,
}

impl Node {
    fn kind(&self) -> FileKind {
        if self.file.is_some() { FileKind::File } else { FileKind::Directory }
    }
}

impl Packed {
    pub fn new(files: fn() -> Vec<PackedFile>) -> Self {
        Self { files, nodes: OnceLock::new(), device: new_device_number() }
    }

    fn nodes(&self) -> &BTreeMap<&'static [u8], Node> {
        self.nodes.get_or_init(|| {
            let mut nodes = BTreeMap::from([(&b""[..], Node { inode: 1, file: None })]);
            for file in (self.files)() {
                let folders = file.path.match_indices('/').map(|(end, _)| (&file.path[..end], None));
                for (path, file) in folders.chain([(file.path, Some(file))]) {
                    let inode = nodes.len() as u64 + 1;
                    nodes.entry(path.as_bytes()).or_insert(Node { inode, file });
                }
            }
            nodes
        })
    }

    fn find(&self, path: &[u8]) -> Result<&Node> {
        self.nodes().get(path).ok_or(ErrorKind::NotFound.into())
    }
}

impl Backend for Packed {
    fn stat(&self, path: &[u8]) -> Result<Metadata> {
        let (node, time) = (self.find(path)?, SystemTime::UNIX_EPOCH + MODIFIED);
        let (len, mode) = node.file.map_or((0, 0o755), |file| (file.len as u64, 0o644));
        let (kind, device, inode) = (node.kind(), self.device, node.inode);
        Ok(Metadata { kind, len, mode, links: 1, device, inode, accessed: time, modified: time, changed: time })
    }

    fn list(&self, path: &[u8]) -> Result<Vec<DirEntry>> {
        if self.find(path)?.file.is_some() {
            return Err(ErrorKind::NotADirectory.into());
        }
        let prefix = if path.is_empty() { Vec::new() } else { [path, b"/"].concat() };
        let below = self.nodes().iter().filter_map(|(path, node)| Some((path.strip_prefix(&prefix[..])?, node)));
        let inside = below.filter(|(name, _)| !name.is_empty() && !name.contains(&b'/'));
        Ok(inside.map(|(name, node)| DirEntry { name: name.to_vec(), kind: node.kind() }).collect())
    }

    fn open(&self, path: &[u8], _access: Access) -> Result<Box<dyn Handle>> {
        let file = self.find(path)?.file.ok_or(ErrorKind::IsADirectory)?;
        let content = miniz_oxide::inflate::decompress_to_vec(file.deflated).map_err(|_| ErrorKind::Io)?;
        Ok(Box::new(Inflated { content, metadata: self.stat(path)? }))
    }
}

struct Inflated {
    content: Vec<u8>,
    metadata: Metadata,
}

impl Handle for Inflated {
    fn identity(&self) -> Identity {
        self.metadata.identity()
    }

    fn metadata(&self) -> Result<Metadata> {
        Ok(self.metadata.clone())
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> Result<usize> {
        Ok(read_from(&self.content, buffer, offset))
    }

    fn write_at(&self, _bytes: &[u8], _offset: u64) -> Result<()> {
        Err(ErrorKind::BadDescriptor.into())
    }

    fn set_len(&self, _len: u64) -> Result<()> {
        Err(ErrorKind::BadDescriptor.into())
    }
}
