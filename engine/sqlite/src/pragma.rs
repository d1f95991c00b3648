//! `PRAGMA`. The engine runs only those that are known to be harmless, and those about the file are answered here.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::storage::formats::{self, word};
use crate::text::{Tokens, is_among, quoted, unquoted};
use crate::{Connection, Error, Result, Value};

const ENGINE_QUERIES: [&str; 17] = [
    "application_id",
    "foreign_key_list",
    "freelist_count",
    "function_list",
    "index_info",
    "index_list",
    "index_xinfo",
    "integrity_check",
    "max_page_count",
    "module_list",
    "page_count",
    "quick_check",
    "schema_version",
    "table_info",
    "table_list",
    "table_xinfo",
    "user_version",
];
const ENGINE_SETTINGS: [&str; 7] = [
    "cache_size",
    "count_changes",
    "foreign_keys",
    "full_column_names",
    "ignore_check_constraints",
    "query_only",
    "short_column_names",
];
/// Each tunes something that we do not have, and changes no result. It is remembered. These are SQLite's defaults.
const TUNING: [(&str, i64); 12] = [
    ("analysis_limit", 0),
    ("automatic_index", 1),
    ("cell_size_check", 0),
    ("fullfsync", 0),
    ("journal_size_limit", -1),
    ("mmap_size", 0),
    ("read_uncommitted", 0),
    ("synchronous", 2),
    ("temp_store", 0),
    ("threads", 0),
    ("trusted_schema", 1),
    ("wal_autocheckpoint", 1000),
];
/// Each would change what statements do, and can only be off.
const ALWAYS_OFF: [&str; 7] = [
    "case_sensitive_like",
    "defer_foreign_keys",
    "legacy_alter_table",
    "recursive_triggers",
    "reverse_unordered_selects",
    "secure_delete",
    "writable_schema",
];

pub(crate) fn is_engine_setting(name: &str) -> bool {
    ENGINE_SETTINGS.contains(&name)
}

pub(crate) struct Pragma {
    database: String,
    name: String,
    value: Option<String>,
}

/// The names of the columns, and the rows.
type Answer = (Vec<&'static str>, Vec<Vec<Value>>);

fn number(value: &str) -> i64 {
    const WORDS: [&[&str]; 3] = [&["on", "yes", "true", "normal", "file"], &["full", "memory"], &["extra"]];
    value
        .parse()
        .unwrap_or_else(|_| WORDS.iter().position(|words| is_among(value, words)).map_or(0, |at| at as i64 + 1))
}

impl Pragma {
    pub fn parse(sql: &str) -> Result<Self> {
        let tokens: Vec<_> = Tokens::new(sql).skip(1).map(|(_, token)| token).filter(|token| *token != ";").collect();
        let (database, rest) = match &tokens[..] {
            [database, ".", rest @ ..] => (unquoted(database), rest),
            rest => ("main".into(), rest),
        };
        let (name, value) = match rest {
            [name] => (name, None),
            [name, "=", value @ ..] | [name, "(", value @ .., ")"] if !value.is_empty() => {
                (name, Some(unquoted(&value.concat())))
            }
            [] | [_, "=" | "("] => return Err(Error::sql("incomplete input")),
            [_, other, ..] => return Err(Error::sql(format!("near \"{other}\": syntax error"))),
        };
        Ok(Self { database, name: unquoted(name).to_ascii_lowercase(), value })
    }

    /// Gives `None` if it is the engine's to run.
    pub fn answer(&self, connection: &Arc<Connection>) -> Result<Option<Answer>> {
        let (name, value) = (self.name.as_str(), self.value.as_deref());
        let one = |column, value| Ok(Some((vec![column], vec![vec![value]])));
        let nothing = Ok(Some(Answer::default()));
        if is_engine_setting(name) {
            if name == "foreign_keys" && value.is_some() && connection.is_in_transaction() {
                return nothing;
            }
            value.inspect(|value| _ = connection.settings.lock().insert(name.into(), number(value).to_string()));
            return Ok(None);
        }
        if ENGINE_QUERIES.contains(&name) {
            return Ok(None);
        }
        if let Some(&(column, default)) = TUNING.iter().find(|(known, _)| *known == name) {
            let Some(value) = value else {
                return one(
                    column,
                    Value::Integer(connection.settings.lock().get(name).map_or(default, |it| number(it))),
                );
            };
            if name == "synchronous" {
                let database = connection.database(&self.database)?;
                let mut store = database.store.lock();
                store.syncs = number(value) != 0 && !store.path().is_empty();
            }
            connection.settings.lock().insert(name.into(), value.into());
            let echoes = matches!(
                name,
                "analysis_limit" | "journal_size_limit" | "mmap_size" | "threads" | "wal_autocheckpoint"
            );
            return if echoes { one(column, Value::Integer(number(value))) } else { nothing };
        }
        if let Some(column) = ALWAYS_OFF.iter().find(|known| **known == name) {
            return match value.map(number) {
                None => one(column, Value::Integer(0)),
                Some(0) => nothing,
                Some(_) => Err(Error::sql(format!("PRAGMA {name} is not supported"))),
            };
        }
        let header = |at| {
            let database = connection.database(&self.database)?;
            connection.reading(|_| Ok(word(&database.store.lock().header, at)))
        };
        match (name, value) {
            ("journal_mode", _) => one("journal_mode", Value::Text(self.journal_mode(connection)?)),
            ("locking_mode", _) => one("locking_mode", "normal".into()),
            ("encoding", None) => one("encoding", "UTF-8".into()),
            ("encoding", Some(value)) if !is_among(value, &["utf-8", "utf8"]) => {
                Err(Error::sql(format!("unsupported encoding: {value}")))
            }
            ("auto_vacuum", None) => one(
                "auto_vacuum",
                Value::Integer(i64::from(header(formats::AUTO_VACUUM)? != 0) + i64::from(header(64)? != 0)),
            ),
            ("busy_timeout", _) => {
                value.inspect(|value| connection.timeout.store(number(value).max(0) as u64, Relaxed));
                one("timeout", Value::Integer(connection.timeout.load(Relaxed) as i64))
            }
            ("data_version", _) => one(
                "data_version",
                Value::Integer(connection.reading(|_| Ok(connection.data_version.load(Relaxed) as i64))?),
            ),
            ("page_size", _) => {
                let database = connection.database(&self.database)?;
                let (size, count) = connection.reading(|_| {
                    let store = database.store.lock();
                    Ok((store.page_size, store.page_count))
                })?;
                let Some(wanted) = value.map(|value| number(value) as usize) else {
                    return one("page_size", Value::Integer(size as i64));
                };
                if count == 0 && wanted != size && formats::is_page_size(wanted) && !connection.is_in_transaction() {
                    connection.discard_engine();
                    database.store.lock().empty(wanted);
                }
                nothing
            }
            ("database_list", _) => {
                let row = |(index, database): (usize, &crate::connection::Database)| {
                    let path = String::from_utf8_lossy(database.store.lock().path()).into_owned();
                    vec![
                        Value::Integer(if index == 0 { 0 } else { index as i64 + 1 }),
                        (*database.alias).into(),
                        Value::Text(path),
                    ]
                };
                Ok(Some((vec!["seq", "name", "file"], connection.databases().iter().enumerate().map(row).collect())))
            }
            // Each commit is in the file already.
            ("wal_checkpoint", _) => {
                let frames = Value::Integer(if header(formats::JOURNAL_KIND)? >> 24 == 2 { 0 } else { -1 });
                Ok(Some((vec!["busy", "log", "checkpointed"], vec![vec![Value::Integer(0), frames.clone(), frames]])))
            }
            ("foreign_key_check", _) => Ok(Some((vec!["table", "rowid", "parent", "fkid"], self.orphans(connection)?))),
            // SQLite, too, passes over a pragma that it does not know.
            _ => nothing,
        }
    }

    fn journal_mode(&self, connection: &Arc<Connection>) -> Result<String> {
        let database = connection.database(&self.database)?;
        let wanted = self.value.as_ref().map(|mode| mode.to_ascii_lowercase());
        let wanted = wanted.filter(|mode| is_among(mode, &["delete", "truncate", "persist", "memory", "wal", "off"]));
        if database.store.lock().path().is_empty() {
            return Ok(wanted.filter(|mode| mode == "off").unwrap_or("memory".into()));
        }
        let uses_log = connection.reading(|_| Ok(database.store.lock().uses_log()))?;
        let Some(wanted) = wanted else {
            let remembered = connection.settings.lock().get("journal_mode").filter(|mode| *mode != "wal").cloned();
            return Ok(if uses_log { "wal".into() } else { remembered.unwrap_or("delete".into()) });
        };
        if uses_log != (wanted == "wal") {
            if connection.is_in_transaction() {
                let way = if uses_log { "out of" } else { "into" };
                return Err(Error::sql(format!("cannot change {way} wal mode from within a transaction")));
            }
            let changed = connection.lock(&database, crate::storage::Level::Exclusive).and_then(|()| {
                let mut store = database.store.lock();
                let unchanged =
                    formats::Pages { size: store.page_size, count: store.page_count.max(1), content: [].into() };
                store.commit(unchanged, !uses_log)
            });
            connection.settle().and(changed)?;
        }
        connection.settings.lock().insert("journal_mode".into(), wanted.clone());
        Ok(wanted)
    }

    /// The rows whose parent is missing.
    fn orphans(&self, connection: &Arc<Connection>) -> Result<Vec<Vec<Value>>> {
        let name = |text: &str| quoted(text, '"');
        let database = name(&self.database);
        let tables = match &self.value {
            Some(table) => vec![vec![Value::Text(table.clone())]],
            None => connection
                .query(&format!("SELECT name FROM {database}.sqlite_schema WHERE type = 'table' AND rootpage"))?,
        };
        let mut orphans = Vec::new();
        for table in tables.concat() {
            let references =
                connection.query(&format!("PRAGMA {database}.foreign_key_list({})", name(table.text())))?;
            for key in references.chunk_by(|a, b| a[0] == b[0]) {
                let parent = name(key[0][2].text());
                let parent_columns = connection.query(&format!("PRAGMA {database}.table_info({parent})"))?;
                let (mut filled, mut matches) = (Vec::new(), Vec::new());
                for (place, part) in (1..).zip(key) {
                    let primary = parent_columns.iter().find(|column| column[5] == Value::Integer(place));
                    let to =
                        Some(part[4].text()).filter(|it| !it.is_empty()).or(primary.map(|column| column[1].text()));
                    filled.push(format!("child.{} IS NOT NULL", name(part[3].text())));
                    matches.push(format!("parent.{} = child.{}", name(to.unwrap_or("rowid")), name(part[3].text())));
                }
                if !parent_columns.is_empty() {
                    filled.push(format!(
                        "NOT EXISTS (SELECT 1 FROM {database}.{parent} parent WHERE {})",
                        matches.join(" AND ")
                    ));
                }
                let sql = format!(
                    "SELECT child.rowid FROM {database}.{} child WHERE {}",
                    name(table.text()),
                    filled.join(" AND ")
                );
                let found = connection.query(&sql)?.concat().into_iter();
                orphans.extend(found.map(|row| vec![table.clone(), row, key[0][2].clone(), key[0][0].clone()]));
            }
        }
        Ok(orphans)
    }
}
