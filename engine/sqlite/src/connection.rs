//! A connection: its databases, their locks, and an engine that is kept in step with their files.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::engine::{Engine, guarded};
use crate::functions::Registry;
use crate::location::Location;
use crate::storage::formats::{ENCODING, SCHEMA_COOKIE, word};
use crate::storage::{LOG_TARGET, Level, Store};
use crate::text::{quoted, statements};
use crate::{Code, Collation, Error, Function, Host, Result, Statement, Value};

/// The engine asks whether to stop after so many instructions.
const POLL_INTERVAL: u64 = 2000;
const MAX_ATTACHED: usize = 10;

type Progress = Arc<dyn Fn() -> bool + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Database {
    pub alias: Arc<str>,
    pub store: Arc<Mutex<Store>>,
}

/// One thread uses it at a time, but a user's function may use it again from within a statement.
pub struct Connection {
    pub(crate) host: Arc<dyn Host>,
    allows_uri: bool,
    /// The main one comes first.
    databases: Mutex<Arc<[Database]>>,
    engine: Mutex<Option<Arc<Engine>>>,
    pub(crate) functions: Arc<Registry>,
    progress: Arc<Mutex<Option<(u64, Progress)>>>,
    /// The engine is calling the progress handler, and cannot be given another meanwhile.
    is_polling: Arc<AtomicBool>,
    /// Statements that have started and not ended.
    pub(crate) running: AtomicUsize,
    is_interrupted: Arc<AtomicBool>,
    /// In milliseconds.
    pub(crate) timeout: AtomicU64,
    /// The pragmas that the user has set, which a new engine needs again.
    pub(crate) settings: Mutex<HashMap<String, String>>,
    /// How often someone else was seen to have changed the main database.
    pub(crate) data_version: AtomicU64,
    earlier_changes: AtomicU64,
    /// Statements that were given up while another thread had the connection.
    abandoned: Mutex<Vec<Statement>>,
}

impl Connection {
    /// Opens or makes a file, and reads none of it yet.
    pub fn open(host: Arc<dyn Host>, name: &[u8], allows_uri: bool) -> Result<Arc<Self>> {
        let store = Store::open(host.clone(), &Location::parse(name, allows_uri)?)?;
        Ok(Arc::new(Self {
            host,
            allows_uri,
            databases: Mutex::new([Database { alias: "main".into(), store: Arc::new(Mutex::new(store)) }].into()),
            engine: Mutex::default(),
            functions: Arc::new(Registry::new()),
            progress: Arc::default(),
            is_polling: Arc::default(),
            running: AtomicUsize::new(0),
            is_interrupted: Arc::default(),
            timeout: AtomicU64::new(0),
            settings: Mutex::default(),
            data_version: AtomicU64::new(0),
            earlier_changes: AtomicU64::new(0),
            abandoned: Mutex::default(),
        }))
    }

    /// Rolls back, and lets go of the files.
    pub fn close(&self) {
        self.drop_abandoned();
        self.discard_engine();
        *self.databases.lock() = Arc::new([]);
        self.functions.clear();
        let _progress = self.progress.lock().take();
    }

    /// Takes a statement from a thread that may not use the connection now. It ends before the next one starts.
    pub fn drop_later(&self, statement: Statement) {
        self.abandoned.lock().push(statement);
    }

    pub(crate) fn drop_abandoned(&self) {
        let _abandoned = std::mem::take(&mut *self.abandoned.lock());
    }

    /// Runs each statement, and drops its rows.
    pub fn execute(self: &Arc<Self>, sql: &str) -> Result<()> {
        statements(sql).try_for_each(|(_, sql)| Statement::prepare(self, sql)?.run())
    }

    pub fn query(self: &Arc<Self>, sql: &str) -> Result<Vec<Vec<Value>>> {
        let (mut statement, mut rows) = (Statement::prepare(self, sql)?, Vec::new());
        while statement.step()? {
            rows.push(statement.row().map(|value| value.to_owned()).collect());
        }
        Ok(rows)
    }

    pub fn set_timeout(&self, timeout: Duration) {
        self.timeout.store(timeout.as_millis() as u64, Relaxed);
    }

    pub fn is_in_transaction(&self) -> bool {
        self.engine.lock().as_ref().is_some_and(|engine| !engine.connection.get_auto_commit())
    }

    pub fn changes(&self) -> i64 {
        self.engine.lock().as_ref().map_or(0, |engine| engine.connection.changes())
    }

    pub fn total_changes(&self) -> i64 {
        let present = self.engine.lock().as_ref().map_or(0, |engine| engine.connection.total_changes());
        present + self.earlier_changes.load(Relaxed) as i64
    }

    pub fn last_row_id(&self) -> i64 {
        self.engine.lock().as_ref().map_or(0, |engine| engine.connection.last_insert_rowid())
    }

    /// Stops the statements that are running. Any thread may call it.
    pub fn interrupt(&self) {
        self.is_interrupted.store(self.running.load(Relaxed) > 0, Relaxed);
    }

    pub(crate) fn check_interrupt(&self) -> Result<()> {
        if self.is_interrupted.load(Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// `count` is the number of arguments, if that is fixed.
    pub fn define_function(&self, name: &str, count: Option<usize>, function: Function) -> Result<()> {
        self.redefine(name, || self.functions.define(name, count, function))
    }

    pub fn define_collation(&self, name: &str, collation: Option<Collation>) -> Result<()> {
        self.redefine(name, || self.functions.define_collation(name, collation))
    }

    fn redefine(&self, name: &str, change: impl FnOnce()) -> Result<()> {
        if self.running.load(Relaxed) > 0 && (self.functions.has(name) || self.functions.has_collation(name)) {
            return Err(Error::new(Code::BUSY, "unable to delete/modify user-function due to active statements"));
        }
        change();
        self.present_engine().inspect(|engine| self.functions.install(name, &engine.connection));
        Ok(())
    }

    /// Has `handler` called after each so many instructions. It stops the statement by returning true.
    pub fn set_progress_handler(&self, handler: Option<(u64, Progress)>) {
        let _old = std::mem::replace(&mut *self.progress.lock(), handler);
        self.present_engine().filter(|_| !self.is_polling.load(Relaxed)).inspect(|engine| self.watch(engine));
    }

    fn watch(&self, engine: &Engine) {
        let (host, is_interrupted) = (self.host.clone(), self.is_interrupted.clone());
        let (progress, is_polling, steps) = (self.progress.clone(), self.is_polling.clone(), AtomicU64::new(0));
        let interval = progress.lock().as_ref().map_or(POLL_INTERVAL, |(every, _)| POLL_INTERVAL.min(*every));
        let main = self.databases().first().map(|main| Arc::downgrade(&main.store)).unwrap_or_default();
        let poll = move || {
            main.upgrade().inspect(|store| store.lock().limit_log());
            if is_interrupted.load(Relaxed) || host.should_stop() {
                return true;
            }
            let Some((every, ask)) = progress.lock().clone() else { return false };
            if steps.fetch_add(interval, Relaxed) % every + interval < every {
                return false;
            }
            let was_polling = is_polling.swap(true, Relaxed);
            let stops = ask();
            is_polling.store(was_polling, Relaxed);
            stops
        };
        engine.connection.set_progress_handler(interval, Some(Box::new(poll)));
    }

    pub(crate) fn databases(&self) -> Arc<[Database]> {
        self.databases.lock().clone()
    }

    pub(crate) fn database(&self, alias: &str) -> Result<Database> {
        let found = self.databases().iter().find(|it| it.alias.eq_ignore_ascii_case(alias)).cloned();
        found.ok_or_else(|| Error::sql(format!("unknown database {alias}")))
    }

    pub(crate) fn present_engine(&self) -> Option<Arc<Engine>> {
        self.engine.lock().clone()
    }

    pub(crate) fn has_engine(&self, engine: &Arc<Engine>) -> bool {
        self.engine.lock().as_ref().is_some_and(|present| Arc::ptr_eq(present, engine))
    }

    /// Raises a lock, and waits for it as long as the timeout allows.
    pub(crate) fn lock(&self, database: &Database, level: Level) -> Result<()> {
        let (mut deadline, mut pause) = (None, Duration::from_micros(500));
        loop {
            let mut store = database.store.lock();
            let before = store.level;
            match store.lock(level) {
                Err(error) if error.code == Code::BUSY => {
                    // A reader that waited to write would hold up the very writer that it waits for.
                    let is_stuck = before == Level::Shared && store.level == Level::Shared;
                    if store.level < Level::Reserved {
                        store.unlock(before);
                    }
                    drop(store);
                    let timeout = Duration::from_millis(self.timeout.load(Relaxed));
                    if is_stuck || Instant::now() >= *deadline.get_or_insert_with(|| Instant::now() + timeout) {
                        return Err(error);
                    }
                    self.host.sleep(pause)?;
                    pause = (pause * 2).min(Duration::from_millis(20));
                }
                locked => return locked,
            }
        }
    }

    /// Takes the readers' locks, and gives an engine that has seen what the files now hold.
    pub(crate) fn begin_reading(&self) -> Result<Arc<Engine>> {
        let databases = self.databases();
        if databases.is_empty() {
            return Err(Error::sql("the database is closed"));
        }
        databases.iter().try_for_each(|database| self.lock(database, Level::Shared))?;
        if let Some(engine) = self.present_engine() {
            if databases.iter().all(|database| !database.store.lock().is_changed) {
                return Ok(engine);
            }
            if guarded(|| self.catch_up(&engine, &databases)).is_ok() {
                return Ok(engine);
            }
        }
        guarded(|| self.start_engine(&databases))
    }

    fn catch_up(&self, engine: &Engine, databases: &[Database]) -> Result<()> {
        for database in databases.iter().filter(|database| database.store.lock().is_changed) {
            if &*database.alias != "main" {
                engine.query(&format!("DETACH {}", quoted(&database.alias, '"')))?;
                database.store.lock().forget_engine();
                engine.attach(&database.alias, &database.store)?;
            } else {
                let (cookie, page_size, has_log) = {
                    let store = database.store.lock();
                    (word(&store.header, SCHEMA_COOKIE), store.page_size, !store.log.bytes.is_empty())
                };
                let known = engine.connection.current_schema().schema_version;
                if cookie < known || page_size != engine.connection.get_page_size().get() as usize {
                    return Err(Error::sql("another database has taken this one's place"));
                }
                if has_log {
                    engine.empty_log("main")?;
                }
                engine.drop_cache();
                if cookie > known {
                    engine.connection.maybe_reparse_schema()?;
                    let hazard = engine.survey("main")?;
                    database.store.lock().hazard = hazard;
                }
                self.data_version.fetch_add(1, Relaxed);
            }
            database.store.lock().is_changed = false;
        }
        Ok(())
    }

    fn start_engine(&self, databases: &[Database]) -> Result<Arc<Engine>> {
        // A transaction that has touched nothing yet goes on in the new engine.
        let was_begun = self.is_in_transaction();
        self.drop_engine();
        for database in databases {
            let mut store = database.store.lock();
            if word(&store.header, ENCODING) > 1 {
                return Err(Error::sql("databases in UTF-16 are not supported"));
            }
            store.forget_engine();
        }
        let engine = Arc::new(Engine::open(&databases[0].store, &self.functions)?);
        for database in &databases[1..] {
            engine.attach(&database.alias, &database.store)?;
        }
        for (name, value) in self.settings.lock().iter().filter(|(name, _)| crate::pragma::is_engine_setting(name)) {
            engine.query(&format!("PRAGMA {name} = {value}"))?;
        }
        if was_begun {
            engine.query("BEGIN")?;
        }
        databases.iter().for_each(|database| database.store.lock().is_changed = false);
        self.data_version.fetch_add(1, Relaxed);
        self.watch(&engine);
        *self.engine.lock() = Some(engine.clone());
        Ok(engine)
    }

    fn drop_engine(&self) {
        let engine = self.engine.lock().take();
        if let Some(engine) = engine {
            self.earlier_changes.fetch_add(engine.connection.total_changes() as u64, Relaxed);
            engine.connection.set_progress_handler(0, None);
            let _ = guarded(|| {
                drop(engine);
                Ok(())
            });
        }
    }

    /// Gives up the engine, and with it all that has not reached the files.
    pub(crate) fn discard_engine(&self) {
        for database in self.databases().iter() {
            let mut store = database.store.lock();
            store.forget_engine();
            store.unlock(Level::Unlocked);
        }
        self.drop_engine();
    }

    /// After a statement: writes what it committed, and lets go of the locks that are no longer needed.
    pub(crate) fn settle(&self) -> Result<()> {
        if self.is_in_transaction() {
            return Ok(());
        }
        let (databases, is_idle) = (self.databases(), self.running.load(Relaxed) == 0);
        for database in databases.iter() {
            let mut store = database.store.lock();
            let published = if store.log.has_news { store.publish() } else { Ok(()) };
            let is_long = store.log.bytes.len() > LOG_TARGET && store.level > Level::Unlocked;
            drop(store);
            published.inspect_err(|_| self.discard_engine())?;
            if let Some(engine) = self.present_engine().filter(|_| is_long && is_idle) {
                // If this fails, the log only stays long.
                let _ = guarded(|| engine.empty_log(&database.alias));
            }
            database.store.lock().unlock(if is_idle { Level::Unlocked } else { Level::Shared });
        }
        if is_idle {
            self.is_interrupted.store(false, Relaxed);
            self.functions.clear_groups();
        }
        Ok(())
    }

    /// Runs `action` as a statement would: with the readers' locks, which are let go afterwards.
    pub(crate) fn reading<T>(&self, action: impl FnOnce(&Arc<Engine>) -> Result<T>) -> Result<T> {
        let unlocked: Vec<_> =
            self.databases().iter().filter(|it| it.store.lock().level == Level::Unlocked).cloned().collect();
        let outcome = self.begin_reading().and_then(|engine| guarded(|| action(&engine)));
        let settled = self.settle();
        if !self.present_engine().is_some_and(|engine| engine.connection.is_in_write_tx()) {
            unlocked.iter().for_each(|database| database.store.lock().unlock(Level::Unlocked));
        }
        settled.and(outcome)
    }

    pub(crate) fn attach(&self, name: &[u8], alias: &str) -> Result<()> {
        if self.databases().len() > MAX_ATTACHED {
            return Err(Error::sql(format!("too many attached databases - max {MAX_ATTACHED}")));
        }
        if self.database(alias).is_ok() || alias.eq_ignore_ascii_case("temp") {
            return Err(Error::sql(format!("database {alias} is already in use")));
        }
        let store = Store::open(self.host.clone(), &Location::parse(name, self.allows_uri)?).map_err(|error| {
            Error::new(error.code, format!("unable to open database: {}", String::from_utf8_lossy(name)))
        })?;
        let database = Database { alias: alias.into(), store: Arc::new(Mutex::new(store)) };
        self.reading(|engine| {
            self.lock(&database, Level::Shared)?;
            engine.attach(alias, &database.store)?;
            database.store.lock().is_changed = false;
            let all = self.databases().iter().cloned().chain([database]).collect();
            *self.databases.lock() = all;
            Ok(())
        })
    }

    pub(crate) fn detach(&self, alias: &str) -> Result<()> {
        self.reading(|engine| engine.query(&format!("DETACH {}", quoted(alias, '"'))))?;
        let rest = self.databases().iter().filter(|it| !it.alias.eq_ignore_ascii_case(alias)).cloned().collect();
        *self.databases.lock() = rest;
        Ok(())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
    }
}
