//! CSV and TSV: a sequence with a map for each row, under the names in the first.

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use heimdall_base::CancelToken;
use heimdall_command::{Failure, Outcome};

use super::node::{Kind, Node, guess_tag};
use super::yaml;

#[derive(Clone, Copy)]
pub(super) struct Table {
    pub separator: char,
    /// A cell that is a map or a sequence in YAML becomes one.
    pub parses_cells: bool,
}

struct Reader<'a> {
    whole: &'a str,
    rest: &'a str,
    parser: csv_core::Reader,
    /// Room for the longest cell that there could be.
    cell: Vec<u8>,
}

impl Table {
    pub fn read(self, text: &str, cancel: &CancelToken) -> Outcome<Node> {
        let separator = u8::try_from(self.separator).ok().filter(u8::is_ascii);
        let separator = separator.ok_or_else(|| Failure::new("csv: only a separator in ASCII can be read"))?;
        let parser = ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\n')).build();
        let mut reader = Reader { whole: text, rest: text, parser, cell: vec![0; text.len() + 1] };
        let Some(names) = reader.record(None)? else { return Ok(Node::plain("")) };
        let mut rows = Vec::new();
        while let Some(cells) = reader.record(Some(names.len()))? {
            cancel.check()?;
            rows.push(Node::map(
                names.iter().zip(cells).map(|(name, cell)| [Node::string(name), self.value(cell, cancel)]),
            ));
        }
        Ok(Node::sequence(rows))
    }

    fn value(self, cell: String, cancel: &CancelToken) -> Node {
        let bare = if self.parses_cells { cell.trim_ascii() } else { &cell };
        if !matches!(guess_tag(bare), "!!str" | "!!merge") {
            return Node::plain(bare);
        }
        let may_be_collection = bare.starts_with(['[', '{', '-', '?'])
            || bare.ends_with(':')
            || bare.contains(": ")
            || bare.contains(":\n");
        if self.parses_cells
            && may_be_collection
            && let Ok([parsed]) = yaml::read(&cell, cancel).as_deref()
            && parsed.kind() != Kind::Scalar
            && let Ok(collection) = parsed.exploded()
        {
            return collection;
        }
        Node::string(cell)
    }

    /// The tree must have no aliases.
    pub fn write(self, node: &Node) -> Outcome<String> {
        let items = node.children();
        let rows = match (node.kind(), items.first().map(Node::kind)) {
            (Kind::Scalar, _) => return Ok(node.text() + "\n"),
            (Kind::Map, _) => return Err(Failure::new("csv encoding only works for arrays, got: !!map")),
            (_, None) => Vec::new(),
            (_, Some(Kind::Map)) => {
                let names: Vec<_> = items[0].entries().into_iter().map(|[key, _]| key).collect();
                let rows = all_of(Kind::Map, &items)?.iter().map(|item| cells(item, &names));
                [names.clone()].into_iter().chain(rows).collect()
            }
            (_, Some(Kind::Sequence)) => all_of(Kind::Sequence, &items)?.iter().map(Node::children).collect(),
            _ => vec![items],
        };
        let quoted = |cell: &Node| match cell.text() {
            text if text.contains([self.separator, '"', '\n', '\r'])
                || text.starts_with(char::is_whitespace)
                || text == r"\." =>
            {
                format!("\"{}\"", text.replace('"', "\"\""))
            }
            text => text,
        };
        let line = |row: &Vec<Node>| {
            Ok(all_of(Kind::Scalar, row)?.iter().map(quoted).collect::<Vec<_>>().join(&self.separator.to_string())
                + "\n")
        };
        rows.iter().map(line).collect()
    }
}

/// A map's values under the names. Of columns with one name, each keeps its own.
fn cells(map: &Node, names: &[Node]) -> Vec<Node> {
    let entries = map.entries();
    let cell = |(column, name): (usize, &Node)| match entries.get(column) {
        Some([key, value]) if key.get().text == name.get().text => value.clone(),
        _ => map.field(&name.text()).unwrap_or_else(|| Node::plain("")),
    };
    names.iter().enumerate().map(cell).collect()
}

fn all_of(kind: Kind, items: &[Node]) -> Outcome<&[Node]> {
    let Some(at) = items.iter().position(|item| item.kind() != kind) else { return Ok(items) };
    let rule = match kind {
        Kind::Map => {
            "object encoding only works for arrays of flat objects (string key => string/numbers/boolean value)"
        }
        _ => "encoding only works for arrays of scalars (string/numbers/booleans)",
    };
    Err(Failure::new(format!("csv {rule}, child[{at}] is a {}", items[at].tag())))
}

impl Reader<'_> {
    /// The next row that is not empty, which must have `width` cells.
    fn record(&mut self, width: Option<usize>) -> Outcome<Option<Vec<String>>> {
        self.rest = self.rest.trim_start_matches('\n');
        if self.rest.is_empty() {
            return Ok(None);
        }
        let (start, mut cells) = (self.offset(), Vec::new());
        loop {
            let (cell, is_last) = self.cell().map_err(|problem| self.error(start, problem))?;
            cells.push(cell);
            if is_last {
                break;
            }
        }
        if width.is_some_and(|width| width != cells.len()) {
            return Err(Failure::new(format!("record on line {}: wrong number of fields", self.place(start).0)));
        }
        Ok(Some(cells))
    }

    /// The next cell, and whether it ends its row. At a mistake, the reader stays there.
    fn cell(&mut self) -> Result<(String, bool), &'static str> {
        let (result, read, written) = self.parser.read_field(self.rest.as_bytes(), &mut self.cell);
        let (raw, is_last) = match result {
            ReadFieldResult::Field { record_end } => (&self.rest[..read.saturating_sub(1)], record_end),
            _ => (self.rest, true),
        };
        let cell = String::from_utf8_lossy(&self.cell[..written]).into_owned();
        // The parser makes what it can of a stray quote, so check that the cell was written as it should have been.
        let (mistake, problem) = if raw.starts_with('"') {
            let proper = format!("\"{}\"", cell.replace('"', "\"\""));
            let alike = raw.bytes().zip(proper.bytes()).take_while(|(ours, theirs)| ours == theirs).count();
            ((raw != proper).then_some(alike), "extraneous or missing \" in quoted-field")
        } else {
            (raw.find('"'), "bare \" in non-quoted-field")
        };
        self.rest = &self.rest[self.rest.floor_char_boundary(mistake.unwrap_or(read))..];
        if mistake.is_some() { Err(problem) } else { Ok((cell, is_last)) }
    }

    fn offset(&self) -> usize {
        self.whole.len() - self.rest.len()
    }

    /// The line and the column. The end of the text belongs to its last line.
    fn place(&self, offset: usize) -> (usize, usize) {
        let before = &self.whole[..offset];
        let before = if offset == self.whole.len() { before.strip_suffix('\n').unwrap_or(before) } else { before };
        (before.matches('\n').count() + 1, offset - before.rfind('\n').map_or(0, |newline| newline + 1) + 1)
    }

    fn error(&self, record_start: usize, problem: &str) -> Failure {
        let ((first_line, _), (line, column)) = (self.place(record_start), self.place(self.offset()));
        let record = if first_line == line { String::new() } else { format!("record on line {first_line}; ") };
        Failure::new(format!("{record}parse error on line {line}, column {column}: {problem}"))
    }
}
