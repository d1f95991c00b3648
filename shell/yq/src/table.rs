//! CSV and TSV: a sequence with a map for each row, under the names in the first.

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
    separator: char,
}

impl Table {
    pub fn read(self, text: &str, cancel: &CancelToken) -> Outcome<Node> {
        let mut reader = Reader { whole: text, rest: text, separator: self.separator };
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
            cells.push(self.cell().map_err(|problem| self.error(start, problem))?);
            match self.rest.strip_prefix(self.separator) {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        if width.is_some_and(|width| width != cells.len()) {
            return Err(Failure::new(format!("record on line {}: wrong number of fields", self.place(start).0)));
        }
        Ok(Some(cells))
    }

    /// Stops before what ends the cell, or at the mistake.
    fn cell(&mut self) -> Result<String, &'static str> {
        let Some(mut rest) = self.rest.strip_prefix('"') else {
            let cell;
            (cell, self.rest) =
                self.rest.split_at(self.rest.find([self.separator, '\n', '"']).unwrap_or(self.rest.len()));
            return if self.rest.starts_with('"') { Err("bare \" in non-quoted-field") } else { Ok(cell.into()) };
        };
        let mut cell = String::new();
        loop {
            let (text, quote) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
            cell.push_str(text);
            match quote.strip_prefix('"') {
                Some(after) if after.starts_with('"') => {
                    cell.push('"');
                    rest = &after[1..];
                }
                Some(after) if after.is_empty() || after.starts_with([self.separator, '\n']) => {
                    self.rest = after;
                    return Ok(cell);
                }
                _ => {
                    self.rest = quote;
                    return Err("extraneous or missing \" in quoted-field");
                }
            }
        }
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
