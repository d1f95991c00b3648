//! What a statement would do, in the terms in which SQLite asks an authorizer.

use std::sync::Arc;

use turso_core::hooks::{self, Sighting};
use turso_parser::ast::{Cmd, InsertBody, QualifiedName, ResultColumn, Stmt, UpsertDo};

use crate::engine::{Engine, guarded};
use crate::text::{Tokens, quoted, unquoted};
use crate::{Connection, Result};

pub struct Action {
    /// The name of SQLite's constant, without `SQLITE_`.
    pub kind: String,
    pub first: Option<String>,
    pub second: Option<String>,
    pub database: Option<String>,
    /// How many a function is called with.
    pub arguments: usize,
}

impl Action {
    fn new(kind: &str, first: Option<&str>, second: Option<&str>) -> Self {
        Self {
            kind: kind.into(),
            first: first.map(Into::into),
            second: second.map(Into::into),
            database: None,
            arguments: 0,
        }
    }

    fn on(kind: &str, object: &QualifiedName, second: Option<&str>) -> Self {
        let database = object.db_name.as_ref().map_or("main", |name| name.as_str());
        Self { database: Some(database.into()), ..Self::new(kind, Some(object.name.as_str()), second) }
    }

    fn creating(what: &str, is_temporary: bool, object: &QualifiedName, table: Option<&str>) -> Self {
        match is_temporary {
            true => Self { database: Some("temp".into()), ..Self::on(&format!("CREATE_TEMP_{what}"), object, table) },
            false => Self::on(&format!("CREATE_{what}"), object, table),
        }
    }
}

fn actions_of(statement: &Stmt) -> Vec<Action> {
    let savepoint = |verb, name: &str| Action::new("SAVEPOINT", Some(verb), Some(name));
    vec![match statement {
        Stmt::Select(_) => Action::new("SELECT", None, None),
        Stmt::Insert { tbl_name, .. } => Action::on("INSERT", tbl_name, None),
        Stmt::Delete { tbl_name, .. } => Action::on("DELETE", tbl_name, None),
        Stmt::Update(update) => {
            let columns = update.sets.iter().flat_map(|set| &set.col_names);
            return columns.map(|column| Action::on("UPDATE", &update.tbl_name, Some(column.as_str()))).collect();
        }
        Stmt::CreateTable { temporary, tbl_name, .. } => Action::creating("TABLE", *temporary, tbl_name, None),
        Stmt::CreateView { temporary, view_name, .. } => Action::creating("VIEW", *temporary, view_name, None),
        Stmt::CreateIndex { idx_name, tbl_name, .. } => {
            Action::creating("INDEX", false, idx_name, Some(tbl_name.as_str()))
        }
        Stmt::CreateTrigger { temporary, trigger_name, tbl_name, .. } => {
            Action::creating("TRIGGER", *temporary, trigger_name, Some(tbl_name.name.as_str()))
        }
        Stmt::DropTable { tbl_name, .. } => Action::on("DROP_TABLE", tbl_name, None),
        Stmt::DropView { view_name, .. } => Action::on("DROP_VIEW", view_name, None),
        Stmt::DropIndex { idx_name, .. } => Action::on("DROP_INDEX", idx_name, None),
        Stmt::DropTrigger { trigger_name, .. } => Action::on("DROP_TRIGGER", trigger_name, None),
        Stmt::AlterTable(alter) => {
            let Action { first, database, .. } = Action::on("", &alter.name, None);
            Action::new("ALTER_TABLE", database.as_deref(), first.as_deref())
        }
        Stmt::Analyze { name } => Action::new("ANALYZE", name.as_ref().map(|it| it.name.as_str()), None),
        Stmt::Reindex { name } => Action::new("REINDEX", name.as_ref().map(|it| it.name.as_str()), None),
        Stmt::Begin { .. } => Action::new("TRANSACTION", Some("BEGIN"), None),
        Stmt::Commit { .. } => Action::new("TRANSACTION", Some("COMMIT"), None),
        Stmt::Rollback { savepoint_name: None, .. } => Action::new("TRANSACTION", Some("ROLLBACK"), None),
        Stmt::Rollback { savepoint_name: Some(name), .. } => savepoint("ROLLBACK", name.as_str()),
        Stmt::Savepoint { name } => savepoint("BEGIN", name.as_str()),
        Stmt::Release { name } => savepoint("RELEASE", name.as_str()),
        Stmt::Attach { expr, .. } | Stmt::Vacuum { into: Some(expr), .. } => {
            Action::new("ATTACH", Some(&unquoted(&expr.to_string())), None)
        }
        Stmt::Vacuum { .. } => Action::new("ATTACH", Some(""), None),
        Stmt::Detach { name } => Action::new("DETACH", Some(&unquoted(&name.to_string())), None),
        Stmt::Pragma { name, body } => {
            let value = body.as_ref().map(|body| unquoted(body.to_string().trim_matches(['=', ' ', '(', ')'])));
            Action::new("PRAGMA", Some(name.name.as_str()), value.as_deref())
        }
        // The engine's own additions are refused before they run.
        _ => return Vec::new(),
    }]
}

/// The compiler does not report the columns of `RETURNING *` and of an upsert, so here any that they name counts as read.
fn unreported(engine: &Engine, statement: &Stmt) -> Result<Vec<Action>> {
    let (table, returning, upsert) = match statement {
        Stmt::Insert { tbl_name, returning, body: InsertBody::Select(_, upsert), .. } => {
            (tbl_name, returning, upsert.as_deref())
        }
        Stmt::Insert { tbl_name, returning, .. } | Stmt::Delete { tbl_name, returning, .. } => {
            (tbl_name, returning, None)
        }
        Stmt::Update(update) => (&update.tbl_name, &update.returning, None),
        _ => return Ok(Vec::new()),
    };
    let (mut actions, mut text) = (Vec::new(), String::new());
    for upsert in std::iter::successors(upsert, |upsert| upsert.next.as_deref()) {
        if let UpsertDo::Set { sets, where_clause } = &upsert.do_clause {
            actions.extend(
                sets.iter()
                    .flat_map(|set| &set.col_names)
                    .map(|column| Action::on("UPDATE", table, Some(column.as_str()))),
            );
            text.extend(
                sets.iter().map(|set| &set.expr).chain(where_clause).map(|expression| format!("{expression} ")),
            );
        }
    }
    let returns_all = returning.iter().any(|column| !matches!(column, ResultColumn::Expr(..)));
    if returns_all || !text.is_empty() {
        let database = table.db_name.as_ref().map_or(String::new(), |name| quoted(name.as_str(), '"') + ".");
        let columns = engine.query(&format!("PRAGMA {database}table_xinfo({})", quoted(table.name.as_str(), '"')))?;
        let is_read = |column: &&str| {
            returns_all || Tokens::new(&text).any(|(_, token)| unquoted(token).eq_ignore_ascii_case(column))
        };
        actions.extend(
            columns
                .iter()
                .map(|row| row[1].text())
                .filter(is_read)
                .map(|column| Action::on("READ", table, Some(column))),
        );
    }
    Ok(actions)
}

impl Connection {
    /// `sql` is one statement that [`Statement::prepare`](crate::Statement::prepare) has accepted.
    pub fn actions(self: &Arc<Self>, sql: &str) -> Result<Vec<Action>> {
        let statement = match guarded(|| Ok(turso_core::dialect::sqlite::parse(sql)?))?.0 {
            Some(Cmd::Stmt(statement) | Cmd::Explain(statement) | Cmd::ExplainQueryPlan { stmt: statement, .. }) => {
                statement
            }
            None => return Ok(Vec::new()),
        };
        // Only these read tables, and compiling some of the others would already carry them out.
        if !matches!(
            statement,
            Stmt::Select(_) | Stmt::Insert { .. } | Stmt::Update(_) | Stmt::Delete { .. } | Stmt::CreateTable { .. }
        ) {
            return Ok(actions_of(&statement));
        }
        self.reading(|engine| {
            let (compiled, sightings) = hooks::watch(|| guarded(|| Ok(engine.connection.prepare(sql)?)));
            let (databases, mut actions) = (compiled.map(|_| engine.connection.list_all_databases())?, Vec::new());
            let has_column = |name: &str| {
                sightings.iter().any(|it| matches!(it, Sighting::Read { table, column: Some(_), .. } if table == name))
            };
            for sighting in &sightings {
                match sighting {
                    Sighting::Statement(statement) => {
                        actions.extend(actions_of(statement).into_iter().chain(unreported(engine, statement)?))
                    }
                    Sighting::Function { name, arguments } => {
                        actions.push(Action { arguments: *arguments, ..Action::new("FUNCTION", None, Some(name)) })
                    }
                    Sighting::Read { table, column: None, .. } if has_column(table) => {}
                    Sighting::Read { database, table, column } => {
                        let database =
                            databases.iter().find(|(number, ..)| number == database).map(|(_, name, _)| name.clone());
                        actions.push(Action {
                            database,
                            ..Action::new("READ", Some(table), Some(column.as_deref().unwrap_or("")))
                        });
                    }
                }
            }
            // A table has the name that its definition gives it, however the statement spells it.
            let schema = engine.connection.current_schema();
            for name in actions.iter_mut().filter_map(|action| action.first.as_mut()) {
                *name = schema.spellings.get(&name.to_ascii_lowercase()).unwrap_or(name).clone();
            }
            Ok(actions)
        })
    }
}
