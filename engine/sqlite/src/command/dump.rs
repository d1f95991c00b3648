//! `.schema` and `.dump`.

use heimdall_command::Outcome;

use super::Shell;
use super::dot::like;
use super::output::literal_on_one_line;
use crate::Statement;
use crate::text::{identifier, quoted};

/// The statement as SQLite's shell prints it.
fn definition(sql: &str) -> String {
    match sql.strip_prefix("CREATE TABLE ").filter(|rest| rest.starts_with(['"', '\''])) {
        Some(rest) => format!("CREATE TABLE IF NOT EXISTS {rest}"),
        None => sql.into(),
    }
}

impl Shell<'_> {
    pub(super) fn schema(&mut self, operands: &[&str]) -> Outcome<bool> {
        let (options, patterns): (Vec<&str>, Vec<&str>) = operands.iter().partition(|it| it.starts_with('-'));
        if patterns.len() > 1 || options.iter().any(|it| it.trim_start_matches('-') != "nosys") {
            return Ok(false);
        }
        let hidden = if options.is_empty() { "" } else { "AND name NOT LIKE 'sqlite_%'" };
        let sql = format!(
            "SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL {hidden} AND {} ORDER BY rowid",
            like("tbl_name", &patterns)
        );
        for object in self.connection.query(&sql)? {
            let mut text = definition(object[2].text());
            if object[0].text() == "view"
                && let Ok(view) =
                    Statement::prepare(&self.connection, &format!("SELECT * FROM {}", quoted(object[1].text(), '"')))
            {
                let columns: Vec<_> = view.columns().iter().map(|column| identifier(&column.name)).collect();
                text += &format!("\n/* {}({}) */", identifier(object[1].text()), columns.join(","));
            }
            self.print(format!("{text};"))?;
        }
        Ok(true)
    }

    pub(super) fn dump(&mut self, operands: &[&str]) -> Outcome<bool> {
        let (options, patterns): (Vec<&str>, Vec<&str>) = operands.iter().partition(|it| it.starts_with('-'));
        if options.iter().any(|it| it.trim_start_matches('-') != "data-only") {
            return Ok(false);
        }
        // One transaction, so that the tables agree with each other.
        self.connection.execute("SAVEPOINT dump")?;
        let dumped = self.dump_objects(&like("name", &patterns), options.is_empty());
        self.connection.execute("RELEASE dump")?;
        dumped.map(|()| true)
    }

    fn dump_objects(&mut self, condition: &str, has_schema: bool) -> Outcome<()> {
        let order = "type != 'table', name = 'sqlite_sequence', rowid";
        let objects = self.connection.query(&format!(
            "SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL AND {condition} ORDER BY {order}"
        ))?;
        if has_schema {
            self.print("PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;")?;
        }
        for object in &objects {
            let name = object[1].text();
            match name {
                "sqlite_sequence" if has_schema => self.print("DELETE FROM sqlite_sequence;")?,
                "sqlite_sequence" => {}
                _ if name.starts_with("sqlite_") => continue,
                _ if has_schema => self.print(format!("{};", definition(object[2].text())))?,
                _ => {}
            }
            if object[0].text().eq_ignore_ascii_case("table") && !object[2].text().starts_with("CREATE VIRTUAL") {
                let columns = self.connection.stored_columns("main", name)?.join(", ");
                let mut rows =
                    Statement::prepare(&self.connection, &format!("SELECT {columns} FROM {}", quoted(name, '"')))?;
                let name = identifier(name);
                while rows.step()? {
                    let values: Vec<_> = rows.row().map(literal_on_one_line).collect();
                    self.print(format!("INSERT INTO {name} VALUES({});", values.join(",")))?;
                }
            }
        }
        if has_schema { self.print("COMMIT;") } else { Ok(()) }
    }
}
