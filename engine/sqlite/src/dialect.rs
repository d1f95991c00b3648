//! Where the engine asks how to read and to store SQL.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
use turso_core::hooks::{self, Sighting};
use turso_core::schema::{BTreeTable, Schema};
use turso_core::{Func, LimboError, Result, SqliteDialect};
use turso_parser::ast::{Cmd, CreateTableBody, QualifiedName, Stmt};

use crate::functions::Registry;
use crate::text::{Tokens, is_among};

pub(crate) struct Dialect {
    pub functions: Arc<Registry>,
    /// The tables that are shown to the engine as simpler than they are, by their first page.
    pub simplified: Mutex<HashSet<i64>>,
}

/// The table without the expressions of its stored generated columns, which are read as any others are.
fn without_stored_expressions(sql: &str) -> Option<String> {
    let tokens: Vec<_> = Tokens::new(sql).collect();
    let (mut text, mut copied, mut opened) = (String::new(), 0, Vec::new());
    for (index, (_, token)) in tokens.iter().enumerate() {
        if *token == "(" {
            opened.push(index);
        } else if *token == ")"
            && let Some(open @ 3..) = opened.pop()
            && let Some((stored, _)) = tokens.get(index + 1).filter(|(_, next)| next.eq_ignore_ascii_case("stored"))
        {
            let first = if tokens[open - 2].1.eq_ignore_ascii_case("always") { open - 3 } else { open - 1 };
            text.push_str(sql.get(copied..tokens[first].0.start)?);
            copied = stored.end;
        }
    }
    (copied > 0).then(|| text + &sql[copied..])
}

impl turso_core::Dialect for Dialect {
    fn name(&self) -> &'static str {
        SqliteDialect.name()
    }

    fn parse(&self, sql: &str) -> Result<(Option<Cmd>, usize)> {
        SqliteDialect.parse(sql)
    }

    fn parse_table_sql(&self, sql: &str, root_page: i64) -> Result<BTreeTable> {
        SqliteDialect.parse_table_sql(sql, root_page).or_else(|error| {
            let table = BTreeTable::from_sql(&without_stored_expressions(sql).ok_or(error)?, root_page)?;
            self.simplified.lock().insert(root_page);
            Ok(table)
        })
    }

    fn parse_table_sql_ast(&self, sql: &str) -> Result<Stmt> {
        SqliteDialect.parse_table_sql_ast(sql)
    }

    fn table_sql_for_replay(&self, sql: &str) -> Result<String> {
        SqliteDialect.table_sql_for_replay(sql)
    }

    /// SQLite keeps the text as it was written, from the table's name on.
    fn format_table_sql(&self, input: &str, name: &QualifiedName, body: &CreateTableBody) -> Result<String> {
        let tokens: Vec<_> = Tokens::new(input).filter(|(_, token)| *token != ";").collect();
        let name_at = tokens.iter().position(|(_, token)| *token == "(").and_then(|open| open.checked_sub(1));
        match (name_at, tokens.first(), tokens.last()) {
            (Some(at), Some((_, first)), Some((last, _))) if is_among(first, &["create"]) => {
                if without_stored_expressions(input).is_some() {
                    return Err(LimboError::ParseError("stored generated columns are not supported".into()));
                }
                Ok(format!("CREATE TABLE {}", &input[tokens[at].0.start..last.end]))
            }
            _ => SqliteDialect.format_table_sql(input, name, body),
        }
    }

    fn register_catalog(&self, schema: &mut Schema, enable_custom_types: bool) -> Result<()> {
        SqliteDialect.register_catalog(schema, enable_custom_types)
    }

    fn resolve_function(&self, name: &str, count: usize) -> Result<Option<Func>> {
        hooks::report(|| Sighting::Function { name: name.into(), arguments: count });
        if self.functions.find(name, count).is_some() {
            return Ok(None);
        }
        if name.eq_ignore_ascii_case("load_extension") {
            return Err(LimboError::ParseError("not authorized".into()));
        }
        match SqliteDialect.resolve_function(name, count) {
            Ok(None) if self.functions.has(name) => {
                Err(LimboError::ParseError(format!("wrong number of arguments to function {name}()")))
            }
            resolved => resolved,
        }
    }
}
