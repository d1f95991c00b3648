//! Turso, set up so that it reaches nothing but our stores. All that it holds can be made again from those, but for
//! temporary tables.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::Mutex;
use turso_core::schema::BTreeTable;
use turso_core::storage::database::DatabaseFile;
use turso_core::{
    CheckpointMode, Database, DatabaseOpts, IO, OpenFlags, OpenOptions, SymbolTable, SyncMode, TempStore,
};

use crate::dialect::Dialect;
use crate::functions::Registry;
use crate::storage::{Files, Store};
use crate::text::quoted;
use crate::{Code, Error, Result, Value, ValueRef};

/// In KiB, as a negative number says.
const CACHE_SIZE: i32 = -32_000;

pub(crate) struct Engine {
    pub connection: Arc<turso_core::Connection>,
    files: Arc<Files>,
    dialect: Arc<Dialect>,
}

/// Runs the engine's code, which asserts much of a file that may be damaged.
pub(crate) fn guarded<T>(action: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(action)).unwrap_or_else(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Err(Error::new(
            Code::INTERNAL,
            format!("the SQL engine failed, and rolled back: {}", words.unwrap_or("no reason")),
        ))
    })
}

impl Engine {
    pub fn open(store: &Arc<Mutex<Store>>, functions: &Arc<Registry>) -> Result<Self> {
        let files = Arc::new(Files::default());
        let dialect = Arc::new(Dialect { functions: functions.clone(), simplified: Mutex::default() });
        let name = files.add(store);
        let storage = Arc::new(DatabaseFile::new(files.open_file(&name, OpenFlags::Create, false)?));
        let features = DatabaseOpts::new().with_attach(true).with_generated_columns(true).with_without_rowid(true);
        let options = OpenOptions::new(dialect.clone()).storage(storage).db_opts(features);
        let connection = Database::open(files.clone(), &name, options)?.connect()?;
        // With any other setting, large sorts and temporary tables go to a folder of the host.
        connection.set_temp_store(TempStore::Memory);
        connection.set_sync_mode(SyncMode::Off);
        // The log may be emptied only after its frames are in the file.
        connection.wal_auto_actions_disable();
        functions.install_all(&connection);
        let engine = Self { connection, files, dialect };
        engine.query(&format!("PRAGMA cache_size = {CACHE_SIZE}"))?;
        store.lock().hazard = None;
        let hazard = engine.survey("main")?;
        store.lock().hazard = hazard;
        Ok(engine)
    }

    /// For SQL of our own, which is not vetted and takes no lock.
    pub fn query(&self, sql: &str) -> Result<Vec<Vec<Value>>> {
        let rows = self.connection.prepare(sql)?.run_collect_rows()?;
        Ok(rows.iter().map(|row| row.iter().map(|value| ValueRef::of(value).to_owned()).collect()).collect())
    }

    pub fn attach(&self, alias: &str, store: &Arc<Mutex<Store>>) -> Result<()> {
        self.query(&format!("ATTACH '{}' AS {}", self.files.add(store), quoted(alias, '"')))?;
        let hazard = self.survey(alias)?;
        store.lock().hazard = hazard;
        Ok(())
    }

    /// Empties the log of a database, all of which is in the file by now.
    pub fn empty_log(&self, alias: &str) -> Result<()> {
        match alias {
            "main" => _ = self.connection.checkpoint(CheckpointMode::Truncate { upper_bound_inclusive: None })?,
            _ => _ = self.query(&format!("PRAGMA {}.wal_checkpoint(TRUNCATE)", quoted(alias, '"')))?,
        }
        Ok(())
    }

    /// Forgets what it has read of the main database, after someone else has changed that.
    pub fn drop_cache(&self) {
        let pager = self.connection.get_pager();
        pager.clear_page_cache(false);
        pager.set_schema_cookie(None);
    }

    /// Finds what in a schema the engine would not keep up to date.
    pub fn survey(&self, alias: &str) -> Result<Option<String>> {
        let rows = self
            .query(&format!("SELECT type, name, tbl_name, rootpage, sql FROM {}.sqlite_schema", quoted(alias, '"')))?;
        let schema = self.connection.current_schema();
        if let Some(row) = rows.iter().find(|row| row[0].text() == "table" && row[3] == Value::Integer(0)) {
            if alias == "main" {
                self.read_past_virtual_tables(&rows)?;
            }
            return Ok(Some(format!("it has the virtual table {}", row[1].text())));
        }
        let is_without_rowid = |table: &str| {
            let sql = rows.iter().find(|row| row[1].text().eq_ignore_ascii_case(table)).map_or("", |row| row[4].text());
            crate::text::Tokens::new(sql)
                .map(|(_, token)| token)
                .collect::<Vec<_>>()
                .windows(2)
                .any(|pair| pair[0].eq_ignore_ascii_case("without") && pair[1].eq_ignore_ascii_case("rowid"))
        };
        for row in &rows {
            let (name, table) = (row[1].text(), row[2].text());
            let Value::Integer(root) = row[3] else { continue };
            let is_known = || alias != "main" || schema.get_indices(table).any(|index| index.root_page == root);
            match row[0].text() {
                "table" if self.dialect.simplified.lock().contains(&root) => {
                    return Ok(Some(format!("the table {name} has a stored generated column")));
                }
                "index" if !is_known() || is_without_rowid(table) => {
                    return Ok(Some(format!("the index {name} could not be kept up to date")));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// The engine stops reading a schema at the first virtual table, so the rest is handed to it here.
    fn read_past_virtual_tables(&self, rows: &[Vec<Value>]) -> Result<()> {
        self.connection.with_schema_mut(|schema| {
            for row in rows {
                let (kind, name) = (row[0].text(), row[1].text());
                let root = if let Value::Integer(root) = row[3] { root } else { 0 };
                if kind == "view" || (kind == "table" && root != 0 && schema.get_btree_table(name).is_none()) {
                    // What cannot be understood stays unknown, and using it is an error. Queries need no index.
                    let _ = schema.handle_schema_row(
                        kind,
                        name,
                        row[2].text(),
                        root,
                        Some(row[4].text()),
                        &SymbolTable::new(),
                        &mut Default::default(),
                        &mut Default::default(),
                        &mut Default::default(),
                        &mut Default::default(),
                        &mut Default::default(),
                        &|_| None,
                        &*self.dialect,
                    );
                }
            }
        })?;
        Ok(())
    }

    /// Prepares a `CREATE TABLE`. For `AUTOINCREMENT` the engine would add a table of its own to the file, which it needs
    /// only in a mode that we never use. It does not if it believes that table to be there.
    pub fn prepare_table(&self, sql: &str, table: &str) -> Result<turso_core::Statement> {
        let sequence = turso_core::schema::autoincrement_sequence_name(&table.to_ascii_lowercase());
        let name = format!("{}{sequence}", turso_core::schema::SEQ_BACKING_TABLE_PREFIX);
        let stand_in = Arc::new(BTreeTable::from_sql(&format!("CREATE TABLE {} (value)", quoted(&name, '"')), 0)?);
        self.connection.maybe_update_schema();
        let is_added = self.connection.with_schema_mut(|schema| schema.add_btree_table(stand_in))?.is_ok();
        let prepared = self.connection.prepare(sql);
        if is_added {
            self.connection.with_schema_mut(|schema| schema.remove_table(&name))?;
        }
        Ok(prepared?)
    }
}
