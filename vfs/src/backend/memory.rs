//! Files in memory: one flat table of inodes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::RwLock;
use serde::{Deserialize, Serialize};

use super::{Access, Backend, Handle, Times};
use crate::metadata::Identity;
use crate::staging::is_staging_name;
use crate::{DirEntry, ErrorKind, FileKind, Metadata, Result, path};

const ROOT: u64 = 1;
/// What ext4 reports, and so what scripts expect.
const DIRECTORY_SIZE: u64 = 4096;

type Entries = BTreeMap<Vec<u8>, u64>;

#[derive(Clone, Deserialize, Serialize)]
enum Content {
    File(Vec<u8>),
    Directory(Entries),
    Symlink(Vec<u8>),
    Fifo,
}

/// Nanoseconds from 1970. Unlike a `SystemTime`, it can be serialised when it is earlier.
#[derive(Clone, Copy, Deserialize, Serialize)]
struct Stamp(i128);

impl From<SystemTime> for Stamp {
    fn from(time: SystemTime) -> Self {
        Self(match time.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        })
    }
}

impl From<Stamp> for SystemTime {
    fn from(Stamp(nanos): Stamp) -> Self {
        let distance = Duration::from_nanos_u128(nanos.unsigned_abs());
        if nanos < 0 { Self::UNIX_EPOCH - distance } else { Self::UNIX_EPOCH + distance }
    }
}

#[derive(Clone, Deserialize, Serialize)]
struct Inode {
    content: Content,
    mode: u32,
    /// The names that lead here.
    links: u64,
    #[serde(skip)]
    handles: u64,
    accessed: Stamp,
    modified: Stamp,
    changed: Stamp,
}

impl Inode {
    fn new(content: Content, mode: u32) -> Self {
        let now = SystemTime::now().into();
        Self { content, mode, links: 1, handles: 0, accessed: now, modified: now, changed: now }
    }

    fn kind(&self) -> FileKind {
        match self.content {
            Content::File(_) => FileKind::File,
            Content::Directory(_) => FileKind::Directory,
            Content::Symlink(_) => FileKind::Symlink,
            Content::Fifo => FileKind::Fifo,
        }
    }

    fn entries(&self) -> Result<&Entries> {
        match &self.content {
            Content::Directory(entries) => Ok(entries),
            _ => Err(ErrorKind::NotADirectory.into()),
        }
    }

    fn touch(&mut self) {
        self.modified = SystemTime::now().into();
        self.changed = self.modified;
    }

    fn set_mode(&mut self, mode: u32) {
        self.mode = mode;
        self.changed = SystemTime::now().into();
    }

    fn set_times(&mut self, times: Times) {
        self.accessed = times.accessed.map_or(self.accessed, Stamp::from);
        self.modified = times.modified.map_or(self.modified, Stamp::from);
        self.changed = SystemTime::now().into();
    }
}

/// Every inode, and nothing else: a copy of this is a snapshot.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Table {
    inodes: HashMap<u64, Inode>,
    next: u64,
    /// Includes files that are unlinked but still open.
    bytes: u64,
}

impl Table {
    fn inode(&self, number: u64) -> &Inode {
        &self.inodes[&number]
    }

    fn inode_mut(&mut self, number: u64) -> &mut Inode {
        self.inodes.get_mut(&number).expect("an inode outlives its names and handles")
    }

    fn find(&self, path: &[u8]) -> Result<u64> {
        path::components(path).try_fold(ROOT, |folder, name| {
            self.inode(folder).entries()?.get(name).copied().ok_or(ErrorKind::NotFound.into())
        })
    }

    /// The folder that holds `path` and may be changed, the last name, and the inode of that name.
    fn slot<'a>(&self, path: &'a [u8]) -> Result<(u64, &'a [u8], Option<u64>)> {
        let (parent, name) = path::split(path);
        let folder = self.find(parent)?;
        let occupant = self.inode(folder).entries()?.get(name).copied();
        if self.inode(folder).mode & 0o222 == 0 {
            return Err(ErrorKind::PermissionDenied.into());
        }
        Ok((folder, name, occupant))
    }

    fn set_entry(&mut self, folder: u64, name: &[u8], number: Option<u64>) {
        let folder = self.inode_mut(folder);
        folder.touch();
        if let Content::Directory(entries) = &mut folder.content {
            match number {
                Some(number) => entries.insert(name.to_vec(), number),
                None => entries.remove(name),
            };
        }
    }

    fn link(&mut self, path: &[u8], number: u64) -> Result<()> {
        let (folder, name, None) = self.slot(path)? else { return Err(ErrorKind::AlreadyExists.into()) };
        self.set_entry(folder, name, Some(number));
        Ok(())
    }

    fn create(&mut self, path: &[u8], content: Content, mode: u32) -> Result<u64> {
        let number = self.next;
        self.link(path, number)?;
        self.next += 1;
        self.inodes.insert(number, Inode::new(content, mode));
        Ok(number)
    }

    /// Checks that `number` can make way for a folder, or for something else.
    fn check_removable(&self, number: u64, as_directory: bool) -> Result<()> {
        match (&self.inode(number).content, as_directory) {
            (Content::Directory(entries), true) if !entries.is_empty() => Err(ErrorKind::NotEmpty.into()),
            (Content::Directory(_), false) => Err(ErrorKind::IsADirectory.into()),
            (Content::File(_) | Content::Symlink(_) | Content::Fifo, true) => Err(ErrorKind::NotADirectory.into()),
            _ => Ok(()),
        }
    }

    fn remove(&mut self, path: &[u8], as_directory: bool) -> Result<()> {
        let (folder, name, Some(number)) = self.slot(path)? else { return Err(ErrorKind::NotFound.into()) };
        self.check_removable(number, as_directory)?;
        self.set_entry(folder, name, None);
        self.unlink(number);
        Ok(())
    }

    fn unlink(&mut self, number: u64) {
        self.inode_mut(number).links -= 1;
        self.collect(number);
    }

    fn collect(&mut self, number: u64) {
        if let Inode { links: 0, handles: 0, .. } = self.inode(number)
            && let Some(Inode { content: Content::File(bytes), .. }) = self.inodes.remove(&number)
        {
            self.bytes -= bytes.len() as u64;
        }
    }

    fn metadata(&self, number: u64, device: u64) -> Metadata {
        let inode = self.inode(number);
        let (len, links) = match &inode.content {
            Content::File(bytes) | Content::Symlink(bytes) => (bytes.len() as u64, inode.links),
            Content::Fifo => (0, inode.links),
            // Counting the subfolders would make a `stat` cost as much as a listing. Btrfs says 1 too.
            Content::Directory(_) => (DIRECTORY_SIZE, 1),
        };
        let (accessed, modified, changed) = (inode.accessed.into(), inode.modified.into(), inode.changed.into());
        Metadata {
            kind: inode.kind(),
            len,
            mode: inode.mode,
            links,
            device,
            inode: number,
            accessed,
            modified,
            changed,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Memory {
    table: Arc<RwLock<Table>>,
    device: u64,
}

impl Memory {
    pub fn new() -> Self {
        let root = Inode::new(Content::Directory(Entries::new()), 0o755);
        let table = Table { inodes: HashMap::from([(ROOT, root)]), next: ROOT + 1, bytes: 0 };
        Self { table: Arc::new(RwLock::new(table)), device: super::new_device_number() }
    }

    pub fn snapshot(&self) -> Table {
        self.table.read().clone()
    }

    pub fn restore(&self, mut saved: Table) -> Result<()> {
        let mut table = self.table.write();
        if table.inodes.values().any(|inode| inode.handles > 0) {
            return Err(ErrorKind::Busy.into());
        }
        for number in saved.inodes.keys().copied().collect::<Vec<_>>() {
            saved.inode_mut(number).handles = 0;
            saved.collect(number);
        }
        let mut unfinished = Vec::new();
        for inode in saved.inodes.values_mut() {
            if let Content::Directory(entries) = &mut inode.content {
                unfinished.extend(entries.extract_if(.., |name, _| is_staging_name(name)).map(|(_, number)| number));
            }
        }
        unfinished.into_iter().for_each(|number| saved.unlink(number));
        *table = saved;
        Ok(())
    }

    fn update(&self, path: &[u8], change: impl FnOnce(&mut Inode)) -> Result<()> {
        let mut table = self.table.write();
        let number = table.find(path)?;
        change(table.inode_mut(number));
        Ok(())
    }
}

impl Backend for Memory {
    fn stat(&self, path: &[u8]) -> Result<Metadata> {
        let table = self.table.read();
        Ok(table.metadata(table.find(path)?, self.device))
    }

    fn list(&self, path: &[u8]) -> Result<Vec<DirEntry>> {
        let table = self.table.read();
        let entries = table.inode(table.find(path)?).entries()?.iter();
        Ok(entries.map(|(name, &number)| DirEntry { name: name.clone(), kind: table.inode(number).kind() }).collect())
    }

    fn open(&self, path: &[u8], access: Access) -> Result<Box<dyn Handle>> {
        let mut table = self.table.write();
        let number = match access.create {
            Some(mode) => table.create(path, Content::File(Vec::new()), mode)?,
            None => table.find(path)?,
        };
        match table.inode(number).kind() {
            FileKind::File => table.inode_mut(number).handles += 1,
            FileKind::Directory => return Err(ErrorKind::IsADirectory.into()),
            _ => return Err(ErrorKind::SymlinkLoop.into()),
        }
        Ok(Box::new(MemoryFile { memory: self.clone(), number, append: access.append }))
    }

    fn create_dir(&self, path: &[u8], mode: u32) -> Result<()> {
        self.table.write().create(path, Content::Directory(Entries::new()), mode).map(drop)
    }

    fn create_fifo(&self, path: &[u8], mode: u32) -> Result<()> {
        self.table.write().create(path, Content::Fifo, mode).map(drop)
    }

    fn remove_dir(&self, path: &[u8]) -> Result<()> {
        self.table.write().remove(path, true)
    }

    fn remove_file(&self, path: &[u8]) -> Result<()> {
        self.table.write().remove(path, false)
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        let mut table = self.table.write();
        let (old_folder, old_name, moved) = table.slot(from)?;
        let (new_folder, new_name, replaced) = table.slot(to)?;
        let moved = moved.ok_or(ErrorKind::NotFound)?;
        if replaced == Some(moved) {
            return Ok(());
        }
        if path::strip_prefix(to, from).is_some() {
            return Err(ErrorKind::InvalidInput.into());
        }
        if path::strip_prefix(from, to).is_some() {
            return Err(ErrorKind::NotEmpty.into());
        }
        if let Some(replaced) = replaced {
            table.check_removable(replaced, table.inode(moved).kind() == FileKind::Directory)?;
            table.unlink(replaced);
        }
        table.set_entry(old_folder, old_name, None);
        table.set_entry(new_folder, new_name, Some(moved));
        Ok(())
    }

    fn hard_link(&self, existing: &[u8], new: &[u8]) -> Result<()> {
        let mut table = self.table.write();
        let number = table.find(existing)?;
        if table.inode(number).kind() == FileKind::Directory {
            return table.slot(new).and(Err(ErrorKind::NotPermitted.into()));
        }
        table.link(new, number)?;
        table.inode_mut(number).links += 1;
        Ok(())
    }

    fn symlink(&self, target: &[u8], link: &[u8]) -> Result<()> {
        self.table.write().create(link, Content::Symlink(target.to_vec()), 0o777).map(drop)
    }

    fn read_link(&self, path: &[u8]) -> Result<Vec<u8>> {
        let table = self.table.read();
        match &table.inode(table.find(path)?).content {
            Content::Symlink(target) => Ok(target.clone()),
            _ => Err(ErrorKind::InvalidInput.into()),
        }
    }

    fn set_mode(&self, path: &[u8], mode: u32) -> Result<()> {
        self.update(path, |inode| inode.set_mode(mode))
    }

    fn set_times(&self, path: &[u8], times: Times) -> Result<()> {
        self.update(path, |inode| inode.set_times(times))
    }

    fn live_usage(&self) -> Option<u64> {
        Some(self.table.read().bytes)
    }

    fn as_memory(&self) -> Option<&Memory> {
        Some(self)
    }
}

struct MemoryFile {
    memory: Memory,
    number: u64,
    append: bool,
}

impl MemoryFile {
    fn change(&self, change: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
        let mut table = self.memory.table.write();
        let inode = table.inode_mut(self.number);
        let Content::File(bytes) = &mut inode.content else { return Err(ErrorKind::BadDescriptor.into()) };
        let before = bytes.len() as u64;
        change(bytes)?;
        let after = bytes.len() as u64;
        inode.touch();
        table.bytes = table.bytes + after - before;
        Ok(())
    }
}

impl Handle for MemoryFile {
    fn identity(&self) -> Identity {
        (self.memory.device, self.number)
    }

    fn metadata(&self) -> Result<Metadata> {
        Ok(self.memory.table.read().metadata(self.number, self.memory.device))
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> Result<usize> {
        match &self.memory.table.read().inode(self.number).content {
            Content::File(bytes) => Ok(super::read_from(bytes, buffer, offset)),
            _ => Err(ErrorKind::BadDescriptor.into()),
        }
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        self.change(|content| {
            super::write_into(content, bytes, if self.append { content.len() as u64 } else { offset })
        })
    }

    fn set_len(&self, len: u64) -> Result<()> {
        self.change(|content| super::resize(content, len))
    }

    fn set_mode(&self, mode: u32) -> Result<()> {
        self.memory.table.write().inode_mut(self.number).set_mode(mode);
        Ok(())
    }

    fn set_times(&self, times: Times) -> Result<()> {
        self.memory.table.write().inode_mut(self.number).set_times(times);
        Ok(())
    }
}

impl Drop for MemoryFile {
    fn drop(&mut self) {
        let mut table = self.memory.table.write();
        table.inode_mut(self.number).handles -= 1;
        table.collect(self.number);
    }
}
