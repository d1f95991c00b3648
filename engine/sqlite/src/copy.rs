//! Whole databases: serialising, backups and `VACUUM`.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::storage::Level;
use crate::storage::formats::{self, Pages, SCHEMA_COOKIE, set_word, word};
use crate::text::quoted;
use crate::{Code, Connection, Error, Result, Statement, Value};

impl Connection {
    /// The bytes of a database's file, as this connection sees it.
    pub fn serialize(&self, alias: &str) -> Result<Vec<u8>> {
        let database = self.database(alias)?;
        self.reading(|engine| {
            if alias == "main" && engine.connection.is_in_write_tx() {
                return uncommitted(&engine.connection);
            }
            let store = database.store.lock();
            let (mut image, len) = (Vec::new(), store.page_count.max(1) as usize * store.page_size);
            image
                .try_reserve_exact(len)
                .map_err(|_| Error::new(Code::TOOBIG, "the database does not fit in memory"))?;
            image.resize(len, 0);
            for (index, page) in image.chunks_mut(store.page_size).enumerate() {
                store.read((index * store.page_size) as u64, page)?;
            }
            Ok(image)
        })
    }

    /// Replaces all that a database holds, in one step.
    pub fn restore(&self, alias: &str, image: &[u8]) -> Result<()> {
        let size = formats::page_size(image)
            .filter(|size| image.len().is_multiple_of(*size))
            .ok_or_else(Error::not_a_database)?;
        if self.is_in_transaction() || self.running.load(Relaxed) > 0 {
            return Err(Error::sql("destination database is in use"));
        }
        let database = self.database(alias)?;
        let restored = self.lock(&database, Level::Exclusive).and_then(|()| {
            let mut store = database.store.lock();
            // Other connections read the schema again only if this number has grown.
            let mut first = image[..size].to_vec();
            set_word(
                &mut first,
                SCHEMA_COOKIE,
                word(&store.header, SCHEMA_COOKIE).max(word(image, SCHEMA_COOKIE)).wrapping_add(1),
            );
            let content = (1..).zip([&first[..]].into_iter().chain(image.chunks(size).skip(1))).collect();
            let uses_log = store.uses_log();
            store.is_changed = true;
            store.commit(Pages { size, count: (image.len() / size) as u32, content }, uses_log)
        });
        self.settle().and(restored)
    }

    /// Makes this a connection to a copy of `image` in memory.
    pub fn deserialize(&self, alias: &str, image: &[u8]) -> Result<()> {
        if self.is_in_transaction() || self.running.load(Relaxed) > 0 {
            return Err(Error::busy());
        }
        let database = self.database(alias)?;
        formats::page_size(image).ok_or_else(Error::not_a_database)?;
        self.discard_engine();
        let memory = crate::storage::Store::open(self.host.clone(), &crate::location::Location::parse(b"", false)?)?;
        let _old = std::mem::replace(&mut *database.store.lock(), memory);
        self.restore(alias, image)
    }

    pub(crate) fn vacuum(self: &Arc<Self>, alias: &str, into: Option<String>) -> Result<()> {
        if self.is_in_transaction() {
            return Err(Error::sql("cannot VACUUM from within a transaction"));
        }
        if self.running.load(Relaxed) > 0 {
            return Err(Error::sql("cannot VACUUM - SQL statements in progress"));
        }
        if let Some(path) = into {
            if self.host.fs()?.metadata(&path).is_ok_and(|found| found.len > 0) {
                return Err(Error::sql("output file already exists"));
            }
            let image = self.serialize(alias)?;
            let copy = Self::open(self.host.clone(), path.as_bytes(), false)?;
            copy.restore("main", &image)?;
            // A copy that cannot be made smaller is a whole copy all the same.
            return copy
                .vacuum("main", None)
                .or_else(|error| if error.code == Code::READONLY { Ok(()) } else { Err(error) });
        }
        // The lock is held from the first read to the last write, so that nobody's commit falls in between.
        let database = self.database(alias)?;
        self.reading(|_| Ok(()))?;
        self.execute("BEGIN")?;
        let rebuilt = self.lock(&database, Level::Exclusive).and_then(|()| self.rebuilt(alias));
        self.present_engine().iter().try_for_each(|engine| engine.query("ROLLBACK").map(drop))?;
        let restored = rebuilt.and_then(|image| self.restore(alias, &image));
        self.settle().and(restored)
    }

    /// The image of a new database with the same content.
    fn rebuilt(self: &Arc<Self>, alias: &str) -> Result<Vec<u8>> {
        let (copy, source) = (Self::open(self.host.clone(), b"", false)?, quoted(alias, '"'));
        for setting in ["page_size", "user_version", "application_id"] {
            let value = self.query(&format!("PRAGMA {source}.{setting}"))?.concat();
            value.iter().try_for_each(|value| copy.execute(&format!("PRAGMA {setting} = {}", value.as_ref())))?;
        }
        copy.execute("PRAGMA ignore_check_constraints = 1; BEGIN")?;
        let objects = self
            .query(&format!("SELECT type, name, sql FROM {source}.sqlite_schema WHERE sql NOT NULL ORDER BY rowid"))?;
        let (tables, others): (Vec<_>, Vec<_>) = objects.iter().partition(|object| object[0].text() == "table");
        let (internal, tables): (Vec<_>, Vec<_>) =
            tables.into_iter().partition(|table| table[1].text().starts_with("sqlite_"));
        for table in &tables {
            copy.execute(table[2].text())?;
            self.copy_rows(&copy, &source, table[1].text())?;
        }
        let has_counters = !copy.query("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_sequence'")?.is_empty();
        if has_counters && internal.iter().any(|table| table[1].text() == "sqlite_sequence") {
            copy.execute("DELETE FROM sqlite_sequence")?;
            self.copy_rows(&copy, &source, "sqlite_sequence")?;
        }
        others.iter().try_for_each(|object| copy.execute(object[2].text()))?;
        copy.execute("COMMIT")?;
        copy.serialize("main")
    }

    /// The columns of a table that hold values of their own, quoted.
    pub(crate) fn stored_columns(self: &Arc<Self>, source: &str, table: &str) -> Result<Vec<String>> {
        let columns = self.query(&format!("PRAGMA {source}.table_xinfo({})", quoted(table, '"')))?;
        Ok(columns.iter().filter(|it| it[6] == Value::Integer(0)).map(|it| quoted(it[1].text(), '"')).collect())
    }

    fn copy_rows(self: &Arc<Self>, copy: &Arc<Self>, source: &str, table: &str) -> Result<()> {
        let (columns, table) = (self.stored_columns(source, table)?, quoted(table, '"'));
        let (names, marks) = (columns.join(", "), vec!["?"; columns.len()].join(", "));
        let mut rows = Statement::prepare(self, &format!("SELECT {names} FROM {source}.{table}"))?;
        let mut insert = Statement::prepare(copy, &format!("INSERT INTO {table} ({names}) VALUES ({marks})"))?;
        while rows.step()? {
            insert.bound().iter_mut().zip(rows.row()).for_each(|(slot, value)| *slot = value.to_owned());
            insert.run()?;
        }
        Ok(())
    }
}

/// The main database with the changes of the open transaction, which only the engine has.
fn uncommitted(connection: &Arc<turso_core::Connection>) -> Result<Vec<u8>> {
    use turso_core::IOExt;
    let (pager, mut image, mut number) = (connection.get_pager(), Vec::new(), 1);
    while number == 1 || number <= word(&image, formats::PAGE_COUNT) {
        let (page, _) = pager.io.block(|| pager.read_page(number.into()))?;
        image.extend_from_slice(page.get_contents().as_ptr());
        number += 1;
    }
    image[formats::JOURNAL_KIND..formats::JOURNAL_KIND + 2].fill(1);
    let counter = word(&image, formats::CHANGE_COUNTER);
    set_word(&mut image, formats::VALID_FOR, counter);
    Ok(image)
}
