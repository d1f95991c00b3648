//! What the engine tells its embedder on the side, where its own interfaces have no room for it.

use std::cell::{Cell, RefCell};

use turso_parser::ast::Stmt;

use crate::schema::Table;

/// Something that the compiler has met.
pub enum Sighting {
    /// Also each one inside a trigger.
    Statement(Box<Stmt>),
    /// Without a column, the table is only named in a `FROM`.
    Read {
        database: usize,
        table: String,
        column: Option<String>,
    },
    Function {
        name: String,
        arguments: usize,
    },
}

thread_local! {
    static SIGHTINGS: RefCell<Option<Vec<Sighting>>> = const { RefCell::new(None) };
    static IS_FOR_WINDOW: Cell<bool> = const { Cell::new(false) };
}

/// All that is reported while `compile` runs.
pub fn watch<T>(compile: impl FnOnce() -> T) -> (T, Vec<Sighting>) {
    let outer = SIGHTINGS.replace(Some(Vec::new()));
    (compile(), SIGHTINGS.replace(outer).unwrap_or_default())
}

pub fn report(sighting: impl FnOnce() -> Sighting) {
    SIGHTINGS.with_borrow_mut(|all| all.as_mut().map(|all| all.push(sighting())));
}

pub(crate) fn report_column(table: &Table, database: usize, column: Option<usize>) {
    // The columns of a subquery or a view are reported where that reads them.
    if let Table::BTree(_) | Table::Virtual(_) = table {
        let column = || table.columns().get(column?)?.name.clone();
        report(|| Sighting::Read { database, table: table.get_name().into(), column: column() });
    }
}

pub(crate) fn for_window<T>(call: impl FnOnce() -> T) -> T {
    IS_FOR_WINDOW.set(true);
    let result = call();
    IS_FOR_WINDOW.set(false);
    result
}

/// For a callback of an aggregate: whether its row is leaving the frame, or its result is not the last.
pub fn take_is_for_window() -> bool {
    IS_FOR_WINDOW.take()
}
