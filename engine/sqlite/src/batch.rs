//! Many runs of one `INSERT` as a few long ones, since the engine spends more on starting a statement than on a row.

use std::mem;

use crate::text::{Tokens, is_among};
use crate::{Code, Result, Statement, Value};

const ROWS: usize = 64;
const MAX_PARAMETERS: usize = 2048;
/// Triggers, functions and foreign keys could tell the long statement from the short ones.
const REVEALING_OPCODES: [&str; 3] = ["Program", "Function", "FkCounter"];
const FAULTS_OF_A_ROW: [Code; 4] = [Code::CONSTRAINT, Code::ERROR, Code::MISMATCH, Code::TOOBIG];

pub struct Batch<'a> {
    single: &'a mut Statement,
    long: Option<Statement>,
    /// The values of the rows that wait, one after another.
    waiting: Vec<Value>,
    changes: i64,
}

/// The start of `INSERT INTO t VALUES (?, ?)` up to its row, if that is just its `width` parameters in order.
fn head(sql: &str, width: usize) -> Option<&str> {
    let (places, tokens): (Vec<_>, Vec<_>) = Tokens::new(sql).filter(|(_, token)| *token != ";").unzip();
    let values = tokens.iter().position(|token| is_among(token, &["values"]))?;
    let ["(", row @ .., ")"] = &tokens[values + 1..] else { return None };
    let mut cells = row.split(|token| *token == ",");
    let is_plain = is_among(tokens[0], &["insert", "replace"])
        && !tokens[..values].iter().any(|token| is_among(token, &["fail", "rollback", "select"]))
        && cells.clone().count() == width
        && cells.all(|cell| matches!(cell, ["?"] | [":", _]));
    is_plain.then(|| &sql[..places[values].end])
}

fn lengthen(single: &Statement) -> Option<Statement> {
    let (connection, width) = (single.connection(), single.parameters().len());
    let head = head(single.sql(), width)?;
    // `ON CONFLICT` in a table's definition changes what a failure takes back.
    let fails_plainly = connection.is_in_transaction()
        && single.writes() == ["main"]
        && connection.query("SELECT 1 FROM main.sqlite_schema WHERE sql LIKE '%conflict%'").ok()?.is_empty();
    let program = connection.query(&format!("EXPLAIN {}", single.sql())).ok()?;
    if !fails_plainly
        || program.iter().any(|step| matches!(&step[1], Value::Text(opcode) if is_among(opcode, &REVEALING_OPCODES)))
    {
        return None;
    }
    let row = format!("({})", vec!["?"; width].join(","));
    let rows = vec![&*row; ROWS.min(MAX_PARAMETERS / width)].join(",");
    Statement::prepare(connection, &format!("{head} {rows}")).ok()
}

impl<'a> Batch<'a> {
    /// Nothing else may use the connection until `finish`. Any statement will do: others than a plain `INSERT` run at once.
    pub fn new(single: &'a mut Statement) -> Self {
        Self { long: lengthen(single), single, waiting: Vec::new(), changes: 0 }
    }

    /// The statement to bind the next row to.
    pub fn statement(&mut self) -> &mut Statement {
        self.single
    }

    /// Takes the row that is bound. The error may be that of an earlier row, and then no later one was inserted.
    pub fn push(&mut self) -> Result<()> {
        let Some(long) = &mut self.long else { return self.run_single() };
        let length = long.bound().len();
        self.waiting.extend(self.single.bound().iter_mut().map(|value| mem::replace(value, Value::Null)));
        // The last row always runs alone, so that `changes()` is the same afterwards.
        if self.waiting.len() > length {
            long.bound().clone_from_slice(&self.waiting[..length]);
            match long.run() {
                Ok(()) => self.changes += self.single.connection().changes(),
                // The rows before the bad one are to stay. Without a journal they have.
                Err(error) if long.has_journal() && FAULTS_OF_A_ROW.contains(&error.code.primary()) => {
                    return self.run_waiting();
                }
                Err(error) => {
                    self.waiting.clear();
                    return Err(error);
                }
            }
            self.waiting.drain(..length);
        }
        Ok(())
    }

    /// Runs the rows that wait, and gives the number of all that changed.
    pub fn finish(mut self) -> Result<i64> {
        self.run_waiting().map(|()| self.changes)
    }

    fn run_single(&mut self) -> Result<()> {
        self.single.run()?;
        self.changes += self.single.connection().changes();
        Ok(())
    }

    fn run_waiting(&mut self) -> Result<()> {
        let mut values = mem::take(&mut self.waiting).into_iter();
        while values.len() > 0 {
            self.single.bound().iter_mut().zip(&mut values).for_each(|(slot, value)| *slot = value);
            self.run_single()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::head;

    #[test]
    fn only_a_row_of_bare_parameters_is_repeated() {
        assert_eq!(head("insert into t(a, b) VALUES (?, ?); -- c", 2), Some("insert into t(a, b) VALUES"));
        assert_eq!(head("insert or ignore into t values (:a, :b)", 2), Some("insert or ignore into t values"));
        for sql in [
            "insert into t values (:a, :a, :b)",
            "insert into t values (?2, ?1)",
            "insert into t values (?, ? + 1)",
            "insert into t values (?), (?)",
            "insert into t values (?, ?) on conflict do nothing",
            "insert or fail into t values (?, ?)",
            "insert into t select 1, 2 union values (?, ?)",
        ] {
            assert_eq!(head(sql, 2), None, "{sql}");
        }
    }
}
