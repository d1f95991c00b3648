//! The index, in versions 2 to 4.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::SystemTime;

use heimdall_command::{Failure, Outcome};
use heimdall_vfs::{ErrorKind, Metadata, OpenOptions};
use rustix::process::{getegid, geteuid};
use sha1::{Digest, Sha1};

use super::pack::take_offset;
use super::{Id, Item};
use crate::Repository;
use crate::repository::Lock;

const ASSUME_UNCHANGED: u32 = 0x8000;
const EXTENDED: u32 = 0x4000;
const SKIP_WORKTREE: u32 = 0x4000 << 16;
pub(crate) const INTENT_TO_ADD: u32 = 0x2000 << 16;

/// The times of the last change and write, the device, inode, mode, owner, group and size, as the index has them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stat([u32; 10]);

fn seconds_and_nanos(time: SystemTime) -> [u32; 2] {
    let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    [since.as_secs() as u32, since.subsec_nanos()]
}

impl Stat {
    pub fn of(file: &Metadata) -> Self {
        let ([changed, changed_nanos], [written, written_nanos]) =
            (seconds_and_nanos(file.changed), seconds_and_nanos(file.modified));
        // The host's git compares the owner too, which is nearly always whoever runs the server.
        static OWNER: LazyLock<[u32; 2]> = LazyLock::new(|| [geteuid().as_raw(), getegid().as_raw()]);
        let [user, group] = *OWNER;
        Self([
            changed,
            changed_nanos,
            written,
            written_nanos,
            file.device as u32,
            file.inode as u32,
            0,
            user,
            group,
            file.len as u32,
        ])
    }

    fn matches(&self, file: &Metadata) -> bool {
        let now = Self::of(file);
        self.0[..4] == now.0[..4] && self.0[5] == now.0[5] && self.0[9] == now.0[9]
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub path: Vec<u8>,
    pub item: Item,
    /// Zero, or in a conflict 1 for the base, 2 for ours and 3 for theirs.
    pub stage: u8,
    pub flags: u32,
    pub stat: Stat,
    /// The file was written in the same tick as the index, and may have changed again without a new time.
    pub is_racy: bool,
}

impl Entry {
    pub fn new(path: &[u8], item: Item) -> Self {
        Self { path: path.to_vec(), item, stage: 0, flags: 0, stat: Stat::default(), is_racy: false }
    }

    /// Whether the file is sure to be as it was when it was staged.
    pub fn is_fresh(&self, file: &Metadata) -> bool {
        !self.is_racy && self.stat.matches(file)
    }

    pub fn is_intended(&self) -> bool {
        self.flags & INTENT_TO_ADD != 0
    }

    /// Whether the user has told git not to look at the file.
    pub fn is_trusted(&self) -> bool {
        self.flags & (ASSUME_UNCHANGED | SKIP_WORKTREE) != 0
    }

    pub fn is_sparse(&self) -> bool {
        self.flags & SKIP_WORKTREE != 0
    }
}

#[derive(Default)]
pub(crate) struct Index {
    /// By path, and then by stage.
    pub entries: Vec<Entry>,
    /// git's record of the trees that the entries make, for as long as they are not changed.
    tree_cache: Vec<u8>,
    /// Some files only seemed changed, so that saving would spare the next command from reading them.
    pub is_refreshed: bool,
    lock: Option<Lock>,
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Index, &'static str> {
    const CORRUPT: &str = "index file corrupt";
    let word = |bytes: &[u8], at: usize| u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
    let mut rest =
        bytes.get(12..bytes.len().saturating_sub(20)).filter(|_| bytes.starts_with(b"DIRC")).ok_or(CORRUPT)?;
    let (version, count) = (word(bytes, 4), word(bytes, 8) as usize);
    let mut entries: Vec<Entry> = Vec::with_capacity(count.min(rest.len() / 62));
    for _ in 0..count {
        let mut read = || {
            let (before, fixed) = (rest.len(), rest.split_off(..62)?);
            let stat = Stat(std::array::from_fn(|field| word(fixed, field * 4)));
            let mut flags = word(fixed, 58) & 0xffff;
            if flags & EXTENDED != 0 {
                flags |= u32::from(u16::from_be_bytes(rest.split_off(..2)?.try_into().ok()?)) << 16;
            }
            let previous = entries.last().map_or(&[][..], |entry| &entry.path);
            let kept = if version == 4 { previous.len().checked_sub(take_offset(&mut rest)? as usize)? } else { 0 };
            let path = [&previous[..kept], rest.split_off(..memchr::memchr(0, rest)?)?].concat();
            rest.split_off(..if version == 4 { 1 } else { 8 - (before - rest.len()) % 8 })?;
            let item = Item { mode: stat.0[6], id: Id(fixed[40..60].try_into().ok()?) };
            Some(Entry { path, item, stage: (flags >> 12 & 3) as u8, flags: flags & !0x7fff, stat, is_racy: false })
        };
        let entry = read().filter(|_| (2..=4).contains(&version)).ok_or(CORRUPT)?;
        entries.push(entry);
    }
    // An extension in capitals is a cache, which git makes again. Any other changes what the entries mean.
    let mut tree_cache = Vec::new();
    while let Some(header) = rest.split_off(..8) {
        match &header[..4] {
            b"sdir" => return Err("a sparse index is not supported"),
            b"link" => return Err("a split index is not supported"),
            b"TREE" => tree_cache = rest.split_off(..word(header, 4) as usize).ok_or(CORRUPT)?.to_vec(),
            [b'A'..=b'Z', ..] => _ = rest.split_off(..word(header, 4) as usize).ok_or(CORRUPT)?,
            _ => return Err("the index uses an extension that is not supported"),
        }
    }
    Ok(Index { entries, tree_cache, ..Index::default() })
}

impl Index {
    /// One that can never be saved.
    pub fn of(entries: Vec<Entry>) -> Self {
        Self { entries, ..Self::default() }
    }

    /// The tree that git has recorded for all the entries, unless it has marked that record as stale.
    pub fn cached_tree(&self) -> Option<Id> {
        let record = self.tree_cache.strip_prefix(b"\0").filter(|record| !record.starts_with(b"-"))?;
        Some(Id(*record[memchr::memchr(b'\n', record)? + 1..].first_chunk()?))
    }

    /// The stages of a path.
    pub fn range(&self, path: &[u8]) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.path[..] < *path);
        start..start + self.entries[start..].iter().take_while(|entry| entry.path == path).count()
    }

    pub fn stages(&self, path: &[u8]) -> &[Entry] {
        &self.entries[self.range(path)]
    }

    pub fn get(&self, path: &[u8]) -> Option<&Entry> {
        self.stages(path).first().filter(|entry| entry.stage == 0)
    }

    /// What lies in a folder, at any depth.
    pub fn below(&self, folder: &[u8]) -> &[Entry] {
        let prefix = [folder, b"/"].concat();
        let rest = &self.entries[self.entries.partition_point(|entry| entry.path < prefix)..];
        &rest[..rest.partition_point(|entry| entry.path.starts_with(&prefix))]
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries.chunk_by(|a, b| a.stage != 0 && a.path == b.path).filter(|stages| stages[0].stage != 0)
    }

    /// Drops some paths, and puts these entries in the place of whatever they cannot stand beside.
    pub fn update(&mut self, removed: &[Vec<u8>], added: Vec<Entry>) {
        if removed.is_empty() && added.is_empty() {
            return;
        }
        self.tree_cache.clear();
        let mut is_dropped = vec![false; self.entries.len()];
        for path in removed.iter().chain(added.iter().map(|entry| &entry.path)) {
            is_dropped[self.range(path)].fill(true);
        }
        for entry in added.iter().filter(|entry| entry.stage == 0) {
            let folders = memchr::memchr_iter(b'/', &entry.path).map(|slash| &entry.path[..slash]);
            for path in folders.chain(self.below(&entry.path).iter().map(|inner| &inner.path[..])) {
                is_dropped[self.range(path)].fill(true);
            }
        }
        let mut is_dropped = is_dropped.into_iter();
        self.entries.retain(|_| is_dropped.next() == Some(false));
        self.entries.extend(added);
        self.entries.sort_by(|a, b| (&a.path, a.stage).cmp(&(&b.path, b.stage)));
    }

    /// A copy that can never be saved.
    pub fn draft(&self) -> Self {
        Self::of(self.entries.clone())
    }

    /// Writes it, and gives up its lock.
    fn save(&mut self) -> Outcome<()> {
        let lock = self.lock.take().ok_or_else(|| Failure::new("the index is not locked"))?;
        let version: u32 = if self.entries.iter().any(|entry| entry.flags >> 16 != 0) { 3 } else { 2 };
        let mut bytes = [*b"DIRC", version.to_be_bytes(), (self.entries.len() as u32).to_be_bytes()].concat();
        for entry in &self.entries {
            let (start, mut stat, extended) = (bytes.len(), entry.stat.0, (entry.flags >> 16) as u16);
            stat[6] = entry.item.mode;
            bytes.extend_from_slice(stat.map(u32::to_be_bytes).as_flattened());
            bytes.extend_from_slice(&entry.item.id.0);
            let flags = entry.flags & ASSUME_UNCHANGED | if extended == 0 { 0 } else { EXTENDED };
            bytes.extend(
                (flags as u16 | u16::from(entry.stage) << 12 | entry.path.len().min(0xfff) as u16).to_be_bytes(),
            );
            if extended != 0 {
                bytes.extend(extended.to_be_bytes());
            }
            bytes.extend_from_slice(&entry.path);
            bytes.resize(start + (bytes.len() - start + 1).next_multiple_of(8), 0);
        }
        if !self.tree_cache.is_empty() {
            bytes.extend([b"TREE", &(self.tree_cache.len() as u32).to_be_bytes()[..], &self.tree_cache].concat());
        }
        let checksum = Sha1::digest(&bytes);
        bytes.extend_from_slice(&checksum);
        lock.commit(&bytes)
    }
}

impl Repository<'_> {
    pub fn index(&self) -> Outcome<Index> {
        let file = match self.fs.open(self.path("index"), OpenOptions::READ) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Index::default()),
            opened => opened?,
        };
        let (metadata, mut bytes) = (file.metadata()?, Vec::new());
        bytes.reserve_exact(metadata.len as usize + 1);
        std::io::Read::read_to_end(&mut &file, &mut bytes)?;
        let (mut index, written) = (parse(&bytes).map_err(Failure::new)?, seconds_and_nanos(metadata.modified));
        index.entries.iter_mut().for_each(|entry| entry.is_racy = entry.stat.0[2..4] >= written[..]);
        Ok(index)
    }

    /// What tells whether the index has been replaced since.
    pub fn index_stamp(&self) -> Option<(u64, SystemTime)> {
        self.fs.metadata(self.path("index")).ok().map(|file| (file.inode, file.changed))
    }

    /// Writes an index that was read without its lock, unless another has taken its place.
    pub fn save_refreshed(&self, index: &mut Index, stamp: Option<(u64, SystemTime)>) -> Outcome<()> {
        let lock = self.lock("index")?;
        if self.index_stamp() != stamp {
            return Ok(());
        }
        index.lock = Some(lock);
        self.save_index(index)
    }

    /// Writes an index that was locked.
    pub fn save_index(&self, index: &mut Index) -> Outcome<()> {
        // The new index will be younger than these files, so one that did change must be marked now.
        for entry in index.entries.iter_mut().filter(|entry| entry.is_racy) {
            let file = self.fs.symlink_metadata(&entry.path).ok().filter(|file| entry.stat.matches(file));
            if self.working_item(&entry.path, file.as_ref(), Some(entry.item)).ok() != Some(Some(entry.item)) {
                entry.stat = Stat::default();
            }
        }
        index.save()
    }

    /// The index, which nobody else can change until it is saved or dropped.
    pub fn locked_index(&self) -> Outcome<Index> {
        self.require_work_tree()?;
        let lock = Some(self.lock("index")?);
        Ok(Index { lock, ..self.index()? })
    }
}
