//! One database's file, as one connection has it.
//!
//! Reading changes nothing: a journal that a crash left, or another program's write-ahead log, is laid over the file in
//! memory. Writing follows SQLite's protocol, so that the real SQLite can share the file and can finish what a kill cut short.

pub(crate) mod formats;
mod io;
mod locks;
mod write;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Weak};
use std::time::SystemTime;

use heimdall_vfs::{File, LockKind, Mount, OpenOptions, Vfs};
use parking_lot::Mutex;

use self::formats::{HEADER_SIZE, JOURNAL_KIND, PAGE_COUNT, Pages, word};
pub(crate) use self::io::Files;
use self::locks::Locks;
use crate::location::Location;
use crate::{Code, Error, Host, Result};

/// The engine's log is emptied once it is longer than this.
pub(crate) const LOG_TARGET: usize = 4 << 20;
const DEFAULT_PAGE_SIZE: usize = 4096;
const MEMORY_PATH: &[u8] = b"/memory/database";

pub(crate) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Level {
    Unlocked,
    Shared,
    Reserved,
    Exclusive,
}

/// The engine's write-ahead log, which never leaves memory.
#[derive(Default)]
pub(crate) struct Log {
    pub bytes: Vec<u8>,
    /// How much of it is in the file.
    published: usize,
    pub has_news: bool,
    /// A transaction that is larger than this cannot fit the quota.
    limit: u64,
    /// Counts the engines that have had this store.
    epoch: u64,
}

/// Whatever differs once someone else has changed the database.
#[derive(Default, PartialEq)]
struct Stamp {
    commits: u64,
    file: Option<(u64, SystemTime)>,
    header: Vec<u8>,
    log: Option<(u64, SystemTime, [u8; 32])>,
}

pub(crate) struct Store {
    host: Arc<dyn Host>,
    /// A database in memory is the one file of a filesystem of its own.
    memory: Option<Arc<Vfs>>,
    path: Vec<u8>,
    file: Arc<File>,
    writable: Option<File>,
    /// The `-shm` file, while we hold its read marks.
    marks: Option<File>,
    locks: Arc<Mutex<Locks>>,
    reader: u64,
    pub level: Level,
    stamp: Stamp,
    /// What a journal or a log puts in the place of the file's pages.
    overlay: Option<Pages<Vec<u8>>>,
    pub header: [u8; HEADER_SIZE],
    pub page_size: usize,
    /// Zero while the file is empty.
    pub page_count: u32,
    pub log: Log,
    /// It differs from what the engine has seen of it.
    pub is_changed: bool,
    pub is_read_only: bool,
    /// Why the engine could damage this file by writing to it.
    pub hazard: Option<String>,
    pub syncs: bool,
}

fn memory_for(location: &Location, process: u64) -> Result<Arc<Vfs>> {
    type Table = HashMap<(u64, Vec<u8>), Weak<Vfs>>;
    static NAMED: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);
    let create = || -> Result<_> { Ok(Arc::new(Vfs::builder().mount("/memory", Mount::memory()).build()?)) };
    if !location.is_shared {
        return create();
    }
    let mut named = NAMED.lock();
    named.retain(|_, memory| memory.strong_count() > 0);
    let entry = named.entry((process, location.path.clone())).or_default();
    let memory = entry.upgrade().map_or_else(create, Ok)?;
    *entry = Arc::downgrade(&memory);
    Ok(memory)
}

fn copy_from(bytes: &[u8], position: u64, buffer: &mut [u8]) -> usize {
    let rest = bytes.get(position as usize..).unwrap_or_default();
    let count = rest.len().min(buffer.len());
    buffer[..count].copy_from_slice(&rest[..count]);
    count
}

impl Store {
    pub fn open(host: Arc<dyn Host>, location: &Location) -> Result<Self> {
        let memory = location.is_in_memory.then(|| memory_for(location, host.process())).transpose()?;
        let (fs, path) = match &memory {
            Some(memory) => (Vfs::clone(memory), MEMORY_PATH),
            None => (host.fs()?, &location.path[..]),
        };
        if fs.metadata(path).is_err() && (memory.is_some() || !location.must_exist) {
            let create = OpenOptions::new().write(true).create(true).mode(0o644);
            fs.open(path, create).map_err(|_| Error::cannot_open())?;
        }
        let path = fs.canonicalize(path).map_err(|_| Error::cannot_open())?;
        let file = fs.open(&path, OpenOptions::READ).map_err(|_| Error::cannot_open())?;
        let metadata = file.metadata().ok().filter(|it| it.is_file()).ok_or_else(Error::cannot_open)?;
        Ok(Self {
            host,
            syncs: memory.is_none(),
            memory,
            path,
            file: Arc::new(file),
            writable: None,
            marks: None,
            locks: Locks::of(&metadata),
            reader: unique_number(),
            level: Level::Unlocked,
            stamp: Stamp::default(),
            overlay: None,
            header: [0; HEADER_SIZE],
            page_size: DEFAULT_PAGE_SIZE,
            page_count: 0,
            log: Log { limit: u64::MAX, ..Log::default() },
            is_changed: true,
            is_read_only: location.is_read_only,
            hazard: None,
        })
    }

    /// Empty for a database in memory.
    pub fn path(&self) -> &[u8] {
        if self.memory.is_some() { b"" } else { &self.path }
    }

    fn fs(&self) -> Result<Vfs> {
        self.memory.as_ref().map_or_else(|| self.host.fs(), |memory| Ok(Vfs::clone(memory)))
    }

    fn beside(&self, suffix: &str) -> Vec<u8> {
        [&self.path, suffix.as_bytes()].concat()
    }

    pub fn uses_log(&self) -> bool {
        self.header[JOURNAL_KIND] == 2
    }

    /// The size that the engine sees. It is given a first page even for an empty file, and so never writes one itself.
    fn len(&self) -> u64 {
        u64::from(self.page_count.max(1)) * self.page_size as u64
    }

    /// Raises the lock, or fails at once if someone is in the way.
    pub fn lock(&mut self, level: Level) -> Result<()> {
        if self.level == Level::Unlocked && level >= Level::Shared {
            self.locks.lock().add_reader(self.reader, &self.file)?;
            self.level = Level::Shared;
            self.refresh().inspect_err(|_| self.unlock(Level::Unlocked))?;
        }
        if self.level == Level::Shared && level >= Level::Reserved {
            self.reserve()?;
        }
        if let (Level::Reserved, Level::Exclusive, Some(writable)) = (self.level, level, &self.writable) {
            self.locks.lock().exclude(writable, self.uses_log() || self.memory.is_some())?;
            self.level = Level::Exclusive;
        }
        Ok(())
    }

    /// Lowers the lock to `Shared` or to nothing.
    pub fn unlock(&mut self, level: Level) {
        if self.level <= level {
            return;
        }
        let mut locks = self.locks.lock();
        if let Some(writable) = self.writable.take() {
            locks.remove_writer(writable);
        }
        if level == Level::Unlocked {
            locks.remove_reader(self.reader);
            self.marks = None;
        }
        self.level = level;
    }

    /// Makes the next lock look at the file afresh, and cuts off the present engine.
    pub fn forget_engine(&mut self) {
        self.log = Log { epoch: self.log.epoch + 1, limit: self.log.limit, ..Log::default() };
        self.is_changed = true;
    }

    fn stamp(&self, commits: u64) -> Result<Stamp> {
        let mut stamp = Stamp { commits, ..Stamp::default() };
        if self.memory.is_none() || commits != self.stamp.commits || self.stamp.file.is_none() {
            let metadata = self.file.metadata()?;
            stamp.file = Some((metadata.len, metadata.modified));
            stamp.header.resize(HEADER_SIZE, 0);
            let count = self.file.read_at(&mut stamp.header, 0)?;
            stamp.header.truncate(count);
        } else {
            (stamp.file, stamp.header) = (self.stamp.file, self.stamp.header.clone());
        }
        Ok(stamp)
    }

    fn refresh(&mut self) -> Result<()> {
        let locks = self.locks.clone();
        let locks = locks.lock();
        let mut stamp = self.stamp(locks.commits)?;
        let len = stamp.file.map_or(0, |(len, _)| len);
        let (mut journal, mut log) = (None, None);
        if self.memory.is_none() && len > 0 {
            let fs = self.fs()?;
            if let Ok(bytes) = fs.read(self.beside("-journal"))
                && !locks.is_reserved_by_host(&self.file)
            {
                if formats::names_super_journal(&bytes) {
                    let why = "a transaction over several files was cut short; open it once with the real SQLite";
                    return Err(Error::new(Code::CANTOPEN, format!("unable to open database file: {why}")));
                }
                journal = formats::read_journal(&bytes);
            }
            if stamp.header.get(JOURNAL_KIND) == Some(&2) {
                self.marks = fs.open(self.beside("-shm"), OpenOptions::READ).ok();
                self.marks.iter().try_for_each(|it| it.try_lock_range(Some(LockKind::Shared), locks::READ_MARKS))?;
                if let Ok(file) = fs.open(self.beside("-wal"), OpenOptions::READ) {
                    let (metadata, mut header) = (file.metadata()?, [0; 32]);
                    file.read_at(&mut header, 0)?;
                    // Until the marks were held, a checkpoint could still change the file.
                    stamp =
                        Stamp { log: Some((metadata.len, metadata.modified, header)), ..self.stamp(locks.commits)? };
                    log = Some(fs);
                }
            }
        }
        if stamp == self.stamp && journal.is_none() {
            return Ok(());
        }
        self.overlay = match (journal, log) {
            (None, Some(fs)) => formats::read_log(&fs.read(self.beside("-wal"))?),
            (journal, _) => journal,
        };
        let first = self.overlay.as_ref().and_then(|overlay| overlay.content.get(&1)).unwrap_or(&stamp.header);
        if len == 0 || self.overlay.as_ref().is_some_and(|overlay| overlay.count == 0) {
            self.empty(self.page_size);
        } else {
            self.page_size = formats::page_size(first).ok_or_else(Error::not_a_database)?;
            self.header.copy_from_slice(&first[..HEADER_SIZE]);
            let is_counted = word(first, formats::VALID_FOR) == word(first, formats::CHANGE_COUNTER);
            self.page_count = match (&self.overlay, word(first, PAGE_COUNT)) {
                (Some(overlay), _) => overlay.count,
                (None, count @ 1..) if is_counted => count,
                _ => len.div_ceil(self.page_size as u64) as u32,
            };
        }
        (self.stamp, self.is_changed) = (stamp, true);
        Ok(())
    }

    /// Takes the file to hold nothing yet.
    pub fn empty(&mut self, page_size: usize) {
        self.header.copy_from_slice(&formats::first_page(page_size)[..HEADER_SIZE]);
        (self.page_size, self.page_count) = (page_size, 0);
    }

    /// Reads within one page, as the database was when this reader began.
    pub fn read(&self, position: u64, buffer: &mut [u8]) -> Result<usize> {
        if self.page_count == 0 {
            return Ok(copy_from(&formats::first_page(self.page_size), position, buffer));
        }
        let (number, offset) = ((position / self.page_size as u64) as u32 + 1, position % self.page_size as u64);
        let locks = self.locks.lock();
        let overlaid = self.overlay.as_ref().and_then(|overlay| overlay.content.get(&number));
        match overlaid.or_else(|| locks.readers.get(&self.reader)?.get(&number)) {
            Some(page) => Ok(copy_from(page, offset, buffer)),
            None => Ok(self.file.read_at(buffer, position)?),
        }
    }

    fn read_for_engine(&self, position: u64, buffer: &mut [u8]) -> Result<usize> {
        let count = self.read(position, buffer)?;
        if position == 0 && count >= HEADER_SIZE {
            // The engine knows only the write-ahead log, and would convert any other file.
            buffer[JOURNAL_KIND..JOURNAL_KIND + 2].fill(2);
            formats::set_word(buffer, PAGE_COUNT, self.page_count.max(1));
            // SQLite leaves these at zero until there is a schema. Pointer maps matter only to a writer.
            for (at, default) in [(formats::SCHEMA_FORMAT, 4), (formats::ENCODING, 1)] {
                if word(buffer, at) == 0 {
                    formats::set_word(buffer, at, default);
                }
            }
            formats::set_word(buffer, formats::AUTO_VACUUM, 0);
        }
        Ok(count)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.unlock(Level::Unlocked);
    }
}
