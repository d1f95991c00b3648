//! `.import`

use std::io::{self, BufRead};

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};
use heimdall_command::{Failure, Input, Outcome};

use super::Shell;
use super::output::Mode;
use crate::text::quoted;
use crate::{Code, Statement, Value};

struct Records<'a> {
    input: Input<'a>,
    reader: Reader,
    chunk: Vec<u8>,
}

impl Records<'_> {
    /// The next record, with the line where it starts.
    fn next(&mut self) -> io::Result<Option<(u64, Vec<String>)>> {
        let (line, mut fields, mut field) = (self.reader.line(), Vec::new(), Vec::new());
        loop {
            let (result, read, written) = self.reader.read_field(self.input.fill_buf()?, &mut self.chunk);
            self.input.consume(read);
            field.extend_from_slice(&self.chunk[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } => {
                    fields.push(String::from_utf8_lossy(&field).into_owned());
                    field.clear();
                    if record_end {
                        return Ok(Some((line, fields)));
                    }
                }
                ReadFieldResult::End => return Ok(None),
            }
        }
    }
}

impl Shell<'_> {
    pub(super) fn import(&mut self, operands: &[&str]) -> Outcome<bool> {
        let (mut format, mut skipped, mut names) = (self.format.clone(), 0, Vec::new());
        let mut operands = operands.iter().copied();
        while let Some(operand) = operands.next() {
            match operand.strip_prefix('-').map(|option| option.trim_start_matches('-')) {
                None => names.push(operand),
                Some("csv") => format.set_mode(Mode::Csv, false),
                Some("ascii") => format.set_mode(Mode::Ascii, false),
                Some("skip") if let Some(Ok(count)) = operands.next().map(str::parse) => skipped = count,
                Some(_) => return Ok(false),
            }
        }
        let [file, table] = names[..] else { return Ok(false) };
        let &[separator] = format.separator.as_bytes() else {
            return Err(Failure::new("multi-character column separators not allowed for import"));
        };
        let terminator = match format.newline.as_bytes() {
            b"\n" | b"\r\n" => Terminator::CRLF,
            &[byte] => Terminator::Any(byte),
            _ => return Err(Failure::new("multi-character row separators not allowed for import")),
        };
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .terminator(terminator)
            .quoting(format.mode != Mode::Ascii)
            .build();
        let input = self.context.input(file.as_bytes()).map_err(|_| Failure::new(format!("cannot open \"{file}\"")))?;
        let mut records = Records { input, reader, chunk: vec![0; 4096] };
        for _ in 0..skipped {
            records.next()?;
        }
        if self.connection.stored_columns("main", table)?.is_empty() {
            let (_, header) = records.next()?.ok_or_else(|| Failure::new(format!("{file}: empty file")))?;
            let column = |(index, name): (usize, &String)| {
                let is_repeated = header.iter().filter(|other| other.eq_ignore_ascii_case(name)).count() > 1;
                let name = if name.is_empty() { "?" } else { name };
                quoted(&if is_repeated { format!("{name}_{}", index + 1) } else { name.into() }, '"') + " TEXT"
            };
            let columns: Vec<_> = header.iter().enumerate().map(column).collect();
            let lines: Vec<_> = columns.chunks(4).map(|line| line.join(", ")).collect();
            self.connection.execute(&format!("CREATE TABLE {}(\n{})", quoted(table, '"'), lines.join(",\n ")))?;
        }
        self.connection.execute("SAVEPOINT import")?;
        let inserted = self.insert_records(&mut records, file, table);
        if self.connection.is_in_transaction() {
            self.connection.execute(if inserted.is_ok() {
                "RELEASE import"
            } else {
                "ROLLBACK TO import; RELEASE import"
            })?;
        }
        inserted.map(|()| true)
    }

    fn insert_records(&mut self, records: &mut Records, file: &str, table: &str) -> Outcome<()> {
        let count = self.connection.stored_columns("main", table)?.len();
        let sql = format!("INSERT INTO {} VALUES ({})", quoted(table, '"'), vec!["?"; count].join(", "));
        let mut insert = Statement::prepare(&self.connection, &sql)?;
        while let Some((line, fields)) = records.next()? {
            let warn = |words: String| self.context.write_stderr(format!("{file}:{line}: {words}\n").as_bytes());
            if fields.len() != count {
                let remedy = if fields.len() < count { "filling the rest with NULL" } else { "extras ignored" };
                warn(format!("expected {count} columns but found {} - {remedy}", fields.len()));
            }
            insert.bound().iter_mut().zip(fields).for_each(|(slot, field)| *slot = Value::Text(field));
            match insert.run() {
                Err(error) if matches!(error.code.primary(), Code::CONSTRAINT | Code::MISMATCH) => {
                    warn(format!("INSERT failed: {error}"))
                }
                inserted => inserted?,
            }
        }
        Ok(())
    }
}
