//! A prepared statement. Those that could lead the engine to the host, or to a format of its own, never reach it.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use turso_core::StepResult;
use turso_parser::ast::{Cmd, Stmt, TransactionType};

use crate::engine::{Engine, guarded};
use crate::pragma::Pragma;
use crate::storage::Level;
use crate::text::{Tokens, is_among};
use crate::{Code, Connection, Error, Result, Value, ValueRef};

#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// The type in the table's definition.
    pub declared_type: Option<String>,
}

enum Kind {
    /// The engine runs it as it is.
    Plain,
    /// As `Plain`, but what it means depends on the moment, so it is compiled for each run.
    Definition {
        table: Option<String>,
    },
    Begin(Level),
    /// It may end the transaction, and so write all of that.
    Commit,
    /// It needs no lock.
    Control,
    /// For these three the engine only works out the operands.
    Attach,
    Detach,
    Vacuum {
        database: String,
    },
    Pragma(Pragma),
}

enum State {
    Ready,
    Running,
    /// We have answered it ourselves. The last row is the present one.
    Answered(Vec<Vec<Value>>),
}

pub struct Statement {
    connection: Arc<Connection>,
    sql: String,
    /// What the engine compiles, where that is not the statement itself.
    substitute: Option<String>,
    kind: Kind,
    compiled: Option<(Arc<Engine>, turso_core::Statement)>,
    /// The names of the databases that it writes.
    writes: Vec<String>,
    state: State,
    columns: Arc<[Column]>,
    schema_version: u32,
    parameters: Vec<Option<String>>,
    bound: Vec<Value>,
}

/// A bare word stands for itself in `ATTACH` and `DETACH`.
fn operand(expression: &turso_parser::ast::Expr) -> String {
    match expression {
        turso_parser::ast::Expr::Id(name) | turso_parser::ast::Expr::Name(name) => {
            ValueRef::Text(name.as_str()).literal()
        }
        _ => expression.to_string(),
    }
}

fn classify(sql: &str) -> Result<(Kind, Option<String>)> {
    let first = Tokens::new(sql).next().map_or("", |(_, token)| token);
    if is_among(first, &["select", "insert", "update", "delete", "replace", "with", "values"]) {
        return Ok((Kind::Plain, None));
    }
    if first.eq_ignore_ascii_case("pragma") {
        return Ok((Kind::Pragma(Pragma::parse(sql)?), None));
    }
    let (statement, is_explained) = match guarded(|| Ok(turso_core::dialect::sqlite::parse(sql)?))?.0 {
        Some(Cmd::Stmt(statement)) => (statement, false),
        Some(Cmd::Explain(statement) | Cmd::ExplainQueryPlan { stmt: statement, .. }) => (statement, true),
        None => return Err(Error::sql("incomplete input")),
    };
    let kind = match statement {
        // Many pragmas take effect as they are compiled.
        Stmt::Pragma { .. } | Stmt::Attach { .. } | Stmt::Vacuum { .. } if is_explained => {
            return Err(Error::sql("EXPLAIN is not supported for this statement"));
        }
        _ if is_explained => Kind::Plain,
        Stmt::Attach { expr, db_name, .. } => {
            return Ok((Kind::Attach, Some(format!("SELECT {}, {}", operand(&expr), operand(&db_name)))));
        }
        Stmt::Detach { name } => return Ok((Kind::Detach, Some(format!("SELECT {}", operand(&name))))),
        Stmt::Vacuum { name, into } => {
            let database = name.map_or("main".into(), |name| name.as_str().into());
            return Ok((
                Kind::Vacuum { database },
                Some(format!("SELECT {}", into.map_or("NULL".into(), |it| operand(&it)))),
            ));
        }
        Stmt::Begin { typ: None | Some(TransactionType::Deferred), .. }
        | Stmt::Savepoint { .. }
        | Stmt::Rollback { .. } => Kind::Control,
        Stmt::Begin { typ: Some(TransactionType::Immediate), .. } => Kind::Begin(Level::Reserved),
        Stmt::Begin { typ: Some(TransactionType::Exclusive), .. } => Kind::Begin(Level::Exclusive),
        Stmt::Commit { .. } | Stmt::Release { .. } => Kind::Commit,
        Stmt::CreateTable { tbl_name, .. } => Kind::Definition { table: Some(tbl_name.name.as_str().into()) },
        Stmt::CreateVirtualTable(table) => {
            return Err(Error::sql(format!("no such module: {}", table.module_name.as_str())));
        }
        Stmt::AlterTable(_)
        | Stmt::Analyze { .. }
        | Stmt::CreateIndex { using: None, .. }
        | Stmt::CreateTrigger { .. }
        | Stmt::CreateView { .. }
        | Stmt::DropIndex { .. }
        | Stmt::DropTable { .. }
        | Stmt::DropTrigger { .. }
        | Stmt::DropView { .. }
        | Stmt::Reindex { .. } => Kind::Definition { table: None },
        // The engine's own additions would make a file that SQLite cannot read.
        _ => {
            let word = Tokens::new(sql).nth(1).map_or(first, |(_, token)| token);
            return Err(Error::sql(format!("near \"{word}\": syntax error")));
        }
    };
    Ok((kind, None))
}

impl Statement {
    /// `sql` is one statement.
    pub fn prepare(connection: &Arc<Connection>, sql: &str) -> Result<Self> {
        let (kind, substitute) = classify(sql)?;
        let mut statement = Self {
            connection: connection.clone(),
            sql: sql.into(),
            substitute,
            kind,
            compiled: None,
            writes: Vec::new(),
            state: State::Ready,
            columns: Arc::new([]),
            schema_version: 0,
            parameters: Vec::new(),
            bound: Vec::new(),
        };
        match (&statement.kind, connection.present_engine()) {
            (Kind::Pragma(_) | Kind::Definition { .. }, _) => {}
            (Kind::Control | Kind::Commit, Some(engine)) => guarded(|| statement.compile(&engine))?,
            _ => connection.reading(|engine| statement.compile(engine))?,
        }
        Ok(statement)
    }

    fn compile(&mut self, engine: &Arc<Engine>) -> Result<()> {
        let sql = self.substitute.as_ref().unwrap_or(&self.sql);
        let compiled = match &self.kind {
            Kind::Definition { table: Some(table) }
                if Tokens::new(sql).any(|(_, it)| is_among(it, &["autoincrement"])) =>
            {
                engine.prepare_table(sql, table)?
            }
            _ => engine.connection.prepare(sql)?,
        };
        let program = compiled.get_program();
        let written: Vec<usize> = program.write_databases.iter().collect();
        self.writes = match written[..] {
            [] => Vec::new(),
            [0] => vec!["main".into()],
            _ => {
                let all = engine.connection.list_all_databases().into_iter();
                all.filter(|(number, name, _)| written.contains(number) && name != "temp")
                    .map(|(_, name, _)| name)
                    .collect()
            }
        };
        let name = |index| NonZero::new(index).and_then(|index| compiled.parameters().name(index));
        self.parameters =
            (1..=compiled.parameters_count()).map(|index| name(index).filter(|it| !it.starts_with('?'))).collect();
        self.bound.resize(self.parameters.len(), Value::Null);
        self.compiled = Some((engine.clone(), compiled));
        self.describe();
        Ok(())
    }

    fn describe(&mut self) {
        let Some((engine, compiled)) = &self.compiled else { return };
        self.schema_version = engine.connection.current_schema().schema_version;
        if matches!(self.kind, Kind::Plain | Kind::Pragma(_)) {
            let column = |index| Column {
                name: compiled.get_column_name(index).into(),
                declared_type: compiled.get_column_decltype(index),
            };
            self.columns = (0..compiled.num_columns()).map(column).collect();
        }
    }

    pub fn sql(&self) -> &str {
        &self.sql
    }

    /// They are final after the first step.
    pub fn columns(&self) -> &Arc<[Column]> {
        &self.columns
    }

    /// The name of each parameter that has one, with its sign.
    pub fn parameters(&self) -> &[Option<String>] {
        &self.parameters
    }

    /// The values for the next run, which uses them up.
    pub fn bound(&mut self) -> &mut [Value] {
        &mut self.bound
    }

    pub(crate) fn connection(&self) -> &Arc<Connection> {
        &self.connection
    }

    pub(crate) fn writes(&self) -> &[String] {
        &self.writes
    }

    /// Whether a failure takes back the rows that it had written.
    pub(crate) fn has_journal(&self) -> bool {
        self.compiled.as_ref().is_some_and(|(_, it)| it.get_program().needs_stmt_subtransactions.load(Relaxed))
    }

    pub(crate) fn has_compiled(&self) -> bool {
        self.compiled.is_some()
    }

    pub fn is_read_only(&self) -> bool {
        self.compiled.as_ref().is_some_and(|(_, compiled)| compiled.get_program().readonly)
            && matches!(self.kind, Kind::Plain)
    }

    /// The statement, with its values in the place of its parameters.
    pub fn expanded(&self) -> String {
        let (mut text, mut copied, mut highest) = (String::new(), 0, 0);
        let mut tokens = Tokens::new(&self.sql).peekable();
        while let Some((mut place, token)) = tokens.next() {
            if matches!(token, "?" | ":" | "@") {
                let is_name = |(next, word): &(std::ops::Range<usize>, &str)| {
                    next.start == place.end && (token != "?" || word.parse::<usize>().is_ok())
                };
                place.end = tokens.next_if(is_name).map_or(place.end, |(next, _)| next.end);
            }
            let name = &self.sql[place.clone()];
            let number = match name.strip_prefix('?') {
                Some(digits) => Some(digits.parse().unwrap_or(highest + 1)),
                None => self.parameters.iter().position(|it| it.as_deref() == Some(name)).map(|index| index + 1),
            };
            if let Some((number, value)) =
                number.and_then(|number| Some((number, self.bound.get(number.checked_sub(1)?)?)))
            {
                text = text + &self.sql[copied..place.start] + &value.as_ref().literal();
                (copied, highest) = (place.end, highest.max(number));
            }
        }
        text + &self.sql[copied..]
    }

    /// Runs it to its end, and drops the rows.
    pub fn run(&mut self) -> Result<()> {
        while self.step()? {}
        Ok(())
    }

    /// Goes on to the next row, and says whether there is one. After the last, or an error, it is ready to run again.
    pub fn step(&mut self) -> Result<bool> {
        if let State::Answered(rows) = &mut self.state {
            rows.pop();
        } else if let State::Ready = self.state {
            let started = guarded(|| self.start());
            if started.is_err() {
                // The error that matters is the first.
                let _ = self.connection.settle();
            }
            started?;
        }
        if let State::Answered(rows) = &self.state {
            if rows.is_empty() {
                self.state = State::Ready;
            }
            return Ok(!matches!(self.state, State::Ready));
        }
        match guarded(|| self.advance()) {
            Ok(true) => Ok(true),
            Ok(false) => self.reset().map(|()| false),
            Err(error) => {
                let error = self.connection.functions.failure.lock().take().unwrap_or(error);
                // What an engine holds cannot be trusted once it has failed in the middle of a change.
                if matches!(error.code, Code::INTERNAL | Code::FULL) {
                    self.connection.discard_engine();
                }
                let _ = self.reset();
                Err(error)
            }
        }
    }

    /// The present row.
    pub fn row(&self) -> impl Iterator<Item = ValueRef<'_>> {
        let (ours, theirs) = match &self.state {
            State::Answered(rows) => (rows.last(), None),
            _ => (None, self.compiled.as_ref().and_then(|(_, compiled)| compiled.row())),
        };
        ours.into_iter()
            .flatten()
            .map(Value::as_ref)
            .chain(theirs.into_iter().flat_map(|row| row.get_values()).map(ValueRef::of))
    }

    /// Ends the present run.
    pub fn reset(&mut self) -> Result<()> {
        if !matches!(std::mem::replace(&mut self.state, State::Ready), State::Running) {
            return Ok(());
        }
        let reset = self.compiled.as_mut().map_or(Ok(()), |(_, compiled)| guarded(|| Ok(compiled.reset()?)));
        self.connection.running.fetch_sub(1, Relaxed);
        self.connection.settle().and(reset)
    }

    fn start(&mut self) -> Result<()> {
        self.connection.drop_abandoned();
        if let Kind::Pragma(pragma) = &self.kind
            && let Some((names, mut rows)) = pragma.answer(&self.connection)?
        {
            rows.reverse();
            self.columns = names.iter().map(|&name| Column { name: name.into(), declared_type: None }).collect();
            self.state = State::Answered(rows);
            return Ok(());
        }
        let engine = self.take_locks()?;
        let Some((_, compiled)) = &mut self.compiled else { return Ok(()) };
        for (index, value) in self.bound.iter_mut().enumerate() {
            compiled.bind_at(
                NonZero::<usize>::MIN.saturating_add(index),
                std::mem::replace(value, Value::Null).into_engine(),
            )?;
        }
        if self.substitute.is_none() {
            self.connection.running.fetch_add(1, Relaxed);
            self.state = State::Running;
            return Ok(());
        }
        let operands = compiled.run_collect_rows();
        compiled.reset()?;
        drop(engine);
        let operands = operands?.concat();
        let text = |index: usize| ValueRef::of(&operands[index]).to_string();
        self.state = State::Answered(Vec::new());
        let done = match &self.kind {
            Kind::Attach => self.connection.attach(text(0).as_bytes(), &text(1)),
            Kind::Vacuum { database } => {
                self.connection.vacuum(database, Some(text(0)).filter(|path| !path.is_empty()))
            }
            _ => self.connection.detach(&text(0)),
        };
        done.inspect_err(|_| self.state = State::Ready)
    }

    /// Locks what the statement needs, and leaves it compiled for the engine that it returns.
    fn take_locks(&mut self) -> Result<Arc<Engine>> {
        let connection = self.connection.clone();
        let is_in_transaction = connection.is_in_transaction();
        let lock_for_writing = |writes: &[String]| {
            // Outside a transaction it commits by itself, and by then it is too late to be refused.
            let level = if is_in_transaction { Level::Reserved } else { Level::Exclusive };
            writes
                .iter()
                .filter_map(|alias| connection.database(alias).ok())
                .try_for_each(|it| connection.lock(&it, level))
        };
        let unlocked: Vec<_> = match self.kind {
            Kind::Definition { .. } | Kind::Pragma(_) => {
                connection.databases().iter().filter(|it| it.store.lock().level == Level::Unlocked).cloned().collect()
            }
            _ => Vec::new(),
        };
        match self.kind {
            Kind::Plain => lock_for_writing(&self.writes)?,
            Kind::Begin(level) if !is_in_transaction => {
                for database in connection.databases().iter().filter(|it| !it.store.lock().is_read_only) {
                    let keeps_readers = database.store.lock().uses_log();
                    connection.lock(database, if keeps_readers { Level::Reserved } else { level })?;
                }
            }
            Kind::Commit if !Tokens::new(&self.sql).next().is_some_and(|(_, it)| is_among(it, &["release"])) => {
                for database in connection.databases().iter().filter(|it| it.store.lock().level == Level::Reserved) {
                    connection.lock(database, Level::Exclusive)?;
                }
            }
            _ => {}
        }
        let mut engine = match (&self.kind, connection.present_engine()) {
            (Kind::Control | Kind::Commit, Some(engine)) => engine,
            _ => connection.begin_reading()?,
        };
        if let Kind::Definition { .. } | Kind::Pragma(_) = self.kind {
            self.compile(&engine)?;
            if !self.writes.is_empty() {
                // Only one who holds nothing can wait for another writer, who may change the schema meanwhile.
                unlocked.iter().for_each(|database| database.store.lock().unlock(Level::Unlocked));
                lock_for_writing(&self.writes)?;
                let version = connection.data_version.load(Relaxed);
                engine = connection.begin_reading()?;
                if version != connection.data_version.load(Relaxed) {
                    self.compile(&engine)?;
                }
            }
        } else if !self.compiled.as_ref().is_some_and(|(own, _)| Arc::ptr_eq(own, &engine)) {
            self.compile(&engine)?;
        }
        Ok(engine)
    }

    fn advance(&mut self) -> Result<bool> {
        let Some((engine, compiled)) = self.compiled.as_mut().filter(|(engine, _)| self.connection.has_engine(engine))
        else {
            return Err(Error::new(Code::ABORT, "abort due to ROLLBACK"));
        };
        self.connection.check_interrupt()?;
        let is_first = compiled.row().is_none();
        let has_row = loop {
            match compiled.step()? {
                StepResult::Row => break true,
                StepResult::Done => break false,
                StepResult::IO | StepResult::Yield => {}
                StepResult::Interrupt => return Err(Error::interrupted()),
                StepResult::Busy | StepResult::Sleep { .. } => return Err(Error::busy()),
            }
        };
        // The engine compiles it again by itself after a change of the schema.
        if is_first
            && compiled.num_columns() > 0
            && engine.connection.current_schema().schema_version != self.schema_version
        {
            self.describe();
        }
        Ok(has_row)
    }
}

impl Drop for Statement {
    fn drop(&mut self) {
        // Whoever cares about the outcome calls `reset`.
        let _ = self.reset();
        let _ = guarded(|| {
            self.compiled = None;
            Ok(())
        });
    }
}
