//! Carrying a commit into the file, so that a kill at any moment leaves the old database or the new one.

use std::collections::BTreeMap;

use heimdall_vfs::{ErrorKind, File, OpenOptions, Vfs, path};

use super::formats::{self, CHANGE_COUNTER, HEADER_SIZE, JOURNAL_KIND, LOG_HEADER_SIZE, Pages, set_word, word};
use super::{Level, Store, locks};
use crate::{Code, Error, Result};

/// Neighbouring pages go out in one write, up to this size.
const BATCH: usize = 1 << 20;

fn remove_if_there(fs: &Vfs, path: &[u8]) -> Result<()> {
    match fs.remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

fn write_pages(file: &File, pages: &Pages<impl AsRef<[u8]>>, syncs: bool) -> Result<()> {
    let (mut batch, mut start) = (Vec::new(), 0);
    for (&number, page) in &pages.content {
        let position = u64::from(number - 1) * pages.size as u64;
        if position != start + batch.len() as u64 || batch.len() >= BATCH {
            file.write_at(&batch, start)?;
            batch.clear();
            start = position;
        }
        batch.extend_from_slice(page.as_ref());
    }
    file.write_at(&batch, start)?;
    let len = u64::from(pages.count) * pages.size as u64;
    if file.metadata()?.len != len {
        file.set_len(len)?;
    }
    if syncs { Ok(file.sync()?) } else { Ok(()) }
}

impl Store {
    fn check_safe(&self) -> Result<()> {
        let hazard = if word(&self.header, formats::AUTO_VACUUM) != 0 {
            Some("it uses auto_vacuum")
        } else if self.header[20] != 0 {
            Some("an extension keeps data at the end of its pages")
        } else if self.header[JOURNAL_KIND] > 2 || !matches!(word(&self.header, formats::SCHEMA_FORMAT), 0 | 4) {
            Some("it has a format of another age")
        } else {
            self.hazard.as_deref()
        };
        hazard.map_or(Ok(()), |hazard| {
            let message =
                format!("attempt to write a readonly database: this one can only be read here, since {hazard}");
            Err(Error::new(Code::READONLY, message))
        })
    }

    pub(super) fn reserve(&mut self) -> Result<()> {
        if self.is_read_only {
            return Err(Error::read_only());
        }
        self.check_safe()?;
        let fs = self.fs()?;
        let writable =
            fs.open(&self.path, OpenOptions::new().read(true).write(true)).map_err(|_| Error::read_only())?;
        if !writable.metadata()?.is_same_file(&self.file.metadata()?) {
            return Err(Error::read_only());
        }
        let mut locks = self.locks.lock();
        if locks.commits != self.stamp.commits {
            return Err(Error::busy());
        }
        locks.reserve(&writable)?;
        (self.writable, self.level) = (Some(writable), Level::Reserved);
        Ok(())
    }

    /// Bounds the log by the quota. Asking for that can cost a walk, so it waits until a transaction is large.
    pub fn limit_log(&mut self) {
        if self.log.limit == u64::MAX && self.log.bytes.len() > super::LOG_TARGET * 2 && self.memory.is_none() {
            let quota = self.fs().ok().and_then(|fs| fs.usage(&self.path).ok()).map_or(u64::MAX, |(_, quota)| quota);
            self.log.limit = quota.saturating_mul(2).min(u64::MAX - 1);
        }
    }

    /// Writes what the engine has committed since the last call.
    pub fn publish(&mut self) -> Result<()> {
        self.log.has_news = false;
        let (log, start) = (std::mem::take(&mut self.log.bytes), self.log.published.max(LOG_HEADER_SIZE));
        let written = match formats::committed(log.get(start..).unwrap_or_default(), self.page_size) {
            Some((pages, len)) => self.commit(pages, self.uses_log()).map(|()| self.log.published = start + len),
            None => Ok(()),
        };
        self.log.bytes = log;
        written
    }

    /// Replaces these pages in one step.
    pub fn commit(&mut self, new: Pages<&[u8]>, uses_log: bool) -> Result<()> {
        self.lock(Level::Exclusive)?;
        let mut first = vec![0; new.size];
        match new.content.get(&1) {
            Some(page) => first.copy_from_slice(page),
            None => _ = self.read(0, &mut first)?,
        }
        let counter = word(&self.header, CHANGE_COUNTER).wrapping_add(1);
        first[JOURNAL_KIND..JOURNAL_KIND + 2].fill(if uses_log { 2 } else { 1 });
        for (at, value) in [(CHANGE_COUNTER, counter), (formats::VALID_FOR, counter), (formats::PAGE_COUNT, new.count)]
        {
            set_word(&mut first, at, value);
        }
        let mut new = Pages { size: new.size, count: new.count, content: new.content };
        new.content.insert(1, &first);

        let (fs, shared) = (self.fs()?, self.locks.clone());
        let mut locks = shared.lock();
        let Some(file) = &self.writable else { return Err(Error::read_only()) };
        if self.memory.is_none() {
            self.settle(&fs, file)?;
        }
        let needs_old = self.memory.is_none() || locks.readers.len() > 1;
        let old = if needs_old { self.pages_lost_to(&new)? } else { Pages::default() };
        match self.memory {
            Some(_) => write_pages(file, &new, false)?,
            None => self.write_with_journal(&fs, file, &old, &new)?,
        }
        for (_, kept) in locks.readers.iter_mut().filter(|(reader, _)| **reader != self.reader) {
            for (number, page) in &old.content {
                kept.entry(*number).or_insert_with(|| page.clone());
            }
        }
        locks.commits += 1;
        self.header.copy_from_slice(&first[..HEADER_SIZE]);
        (self.page_size, self.page_count, self.overlay) = (new.size, new.count, None);
        self.stamp = self.stamp(locks.commits)?;
        Ok(())
    }

    /// Makes the file alone hold the database, by finishing what a crash or another program left beside it.
    fn settle(&self, fs: &Vfs, file: &File) -> Result<()> {
        if let Some((len, modified, _)) = self.stamp.log {
            let log = fs.metadata(self.beside("-wal"));
            if !log.is_ok_and(|log| (log.len, log.modified) == (len, modified)) {
                return Err(Error::busy());
            }
        }
        // A writer with a log takes no lock on the file itself, so one may have come and gone since we began to read.
        if self.uses_log() {
            let has_new_log = self.stamp.log.is_none() && fs.metadata(self.beside("-wal")).is_ok_and(|log| log.len > 0);
            if has_new_log || self.stamp(self.stamp.commits)?.file != self.stamp.file {
                return Err(Error::busy());
            }
        }
        self.overlay.iter().try_for_each(|overlay| write_pages(file, overlay, true))?;
        let leftovers =
            if self.uses_log() || self.page_count == 0 { &["-journal", "-wal", "-shm"][..] } else { &["-journal"] };
        leftovers.iter().try_for_each(|suffix| remove_if_there(fs, &self.beside(suffix)))
    }

    fn pages_lost_to(&self, new: &Pages<&[u8]>) -> Result<Pages<Vec<u8>>> {
        let (size, count) = (self.page_size, self.page_count);
        let kept = if new.size == size { new.count } else { 0 };
        let numbers =
            new.content.keys().copied().take_while(|&number| number <= count.min(kept)).chain(kept + 1..=count);
        let mut content = BTreeMap::new();
        for number in numbers {
            let position = u64::from(number - 1) * size as u64;
            if position != locks::PENDING.start {
                let mut page = vec![0; size];
                self.file.read_at(&mut page, position)?;
                content.insert(number, page);
            }
        }
        Ok(Pages { size, count, content })
    }

    fn write_with_journal(&self, fs: &Vfs, file: &File, old: &Pages<Vec<u8>>, new: &Pages<&[u8]>) -> Result<()> {
        let name = self.beside("-journal");
        let journal = fs.open(&name, OpenOptions::new().write(true).create_new(true).mode(file.metadata()?.mode))?;
        let mut saved = journal.write_at(&formats::write_journal(old), 0);
        if self.syncs {
            saved = saved.and_then(|()| journal.sync()).and_then(|()| fs.sync(path::dirname(&name)));
        }
        if let Err(error) = saved.and(journal.close()) {
            remove_if_there(fs, &name)?;
            return Err(error.into());
        }
        let written = write_pages(file, new, self.syncs);
        if written.is_err() {
            // If this fails too, the journal stays for the next reader.
            write_pages(file, old, self.syncs)?;
        }
        remove_if_there(fs, &name).and(written)
    }
}
