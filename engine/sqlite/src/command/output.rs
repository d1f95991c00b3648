//! The modes in which rows are printed.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::{identifier, quoted};
use crate::{Column, ValueRef};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Ascii,
    Boxed,
    Column,
    Csv,
    Html,
    Insert,
    Json,
    Line,
    List,
    Markdown,
    /// The tree of `EXPLAIN QUERY PLAN`.
    Plan,
    Quote,
    Table,
    Tabs,
}

const MODES: [(&str, Mode); 13] = [
    ("ascii", Mode::Ascii),
    ("box", Mode::Boxed),
    ("column", Mode::Column),
    ("csv", Mode::Csv),
    ("html", Mode::Html),
    ("insert", Mode::Insert),
    ("json", Mode::Json),
    ("line", Mode::Line),
    ("list", Mode::List),
    ("markdown", Mode::Markdown),
    ("quote", Mode::Quote),
    ("table", Mode::Table),
    ("tabs", Mode::Tabs),
];
/// Where the cells of a grid are broken, unless `.width` says otherwise.
const WRAP: usize = 60;

impl Mode {
    /// The start of a name will do, and so will its plural.
    pub fn named(word: &str) -> Option<Self> {
        let is_meant =
            |name: &str| !word.is_empty() && (name.starts_with(word) || word.strip_suffix('s') == Some(name));
        MODES.iter().find(|(name, _)| is_meant(name)).map(|(_, mode)| *mode)
    }

    pub fn name(self) -> &'static str {
        MODES.iter().find(|(_, mode)| *mode == self).map_or("", |(name, _)| name)
    }
}

#[derive(Clone)]
pub(super) struct Format {
    pub mode: Mode,
    /// `None` until the user has chosen.
    pub headers: Option<bool>,
    pub separator: String,
    pub newline: String,
    pub null: String,
    /// A negative one aligns to the right.
    pub widths: Vec<isize>,
    pub wrap: Option<usize>,
    /// The table of the insert mode.
    pub table: String,
}

impl Default for Format {
    fn default() -> Self {
        let (separator, newline, table) = ("|".into(), "\n".into(), "table".into());
        Self {
            mode: Mode::List,
            headers: None,
            separator,
            newline,
            null: String::new(),
            widths: Vec::new(),
            wrap: None,
            table,
        }
    }
}

impl Format {
    /// `.mode` sets a little more than the option of the same name does.
    pub fn set_mode(&mut self, mode: Mode, is_dot_command: bool) {
        self.mode = mode;
        let (separator, newline) = match mode {
            Mode::Ascii => ("\x1f", "\x1e"),
            Mode::Csv if is_dot_command => (",", "\r\n"),
            Mode::Csv | Mode::Quote => (",", "\n"),
            Mode::Tabs => ("\t", "\n"),
            Mode::List if is_dot_command => ("|", "\n"),
            _ => (&self.separator[..], if is_dot_command { "\n" } else { &self.newline[..] }),
        };
        (self.separator, self.newline) = (separator.into(), newline.into());
        if is_dot_command {
            self.wrap = Some(WRAP);
            if mode == Mode::Column {
                self.headers.get_or_insert(true);
            }
        }
    }
}

pub(super) struct Printer {
    format: Format,
    /// What is ready to be written.
    pub text: Vec<u8>,
    count: usize,
    /// The names and then the rows, in the modes that need them all before the first line.
    grid: Vec<Vec<String>>,
}

fn json_string(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            '\n' | '\r' | '\t' => json.extend(character.escape_default()),
            '\x08' => json.push_str("\\b"),
            '\x0c' => json.push_str("\\f"),
            '\0'..' ' => json.push_str(&format!("\\u{:04x}", character as u32)),
            _ => json.push(character),
        }
    }
    json + "\""
}

/// A literal that keeps to one line.
pub(super) fn literal_on_one_line(value: ValueRef) -> String {
    let mut literal = value.literal();
    for (character, escape) in [('\r', "\\r"), ('\n', "\\n")] {
        if literal.contains(character) && !literal.contains(escape) {
            literal = format!("replace({},'{escape}',char({}))", literal.replace(character, escape), character as u8);
        }
    }
    literal
}

fn lines_of(cell: &str, limit: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for part in cell.lines() {
        let (mut line, mut width) = (String::new(), 0);
        for character in part.chars() {
            if width >= limit {
                lines.push(std::mem::take(&mut line));
                width = 0;
            }
            let (shown, count) = if character == '\t' { (' ', 8 - width % 8) } else { (character, 1) };
            line.extend(std::iter::repeat_n(shown, count));
            width += count * shown.width().unwrap_or(0);
        }
        lines.push(line);
    }
    lines
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, text: Vec::new(), count: 0, grid: Vec::new() }
    }

    fn plain(&self, value: ValueRef) -> String {
        if value == ValueRef::Null { self.format.null.clone() } else { value.to_string() }
    }

    fn cell(&self, value: ValueRef) -> String {
        match (self.format.mode, value) {
            (Mode::Quote, _) => value.literal(),
            (Mode::Insert, _) => literal_on_one_line(value),
            (Mode::Json, ValueRef::Null) => "null".into(),
            (Mode::Json, ValueRef::Text(_) | ValueRef::Blob(_)) => json_string(&value.to_string()),
            (Mode::Json, _) => value.literal(),
            (Mode::Csv, ValueRef::Text(_) | ValueRef::Blob(_)) => {
                let text = value.to_string();
                let is_odd = |byte| !matches!(byte, b'!'..=b'~') || matches!(byte, b'"' | b'\'');
                let needs_quotes = text.is_empty() || text.bytes().any(is_odd) || text.contains(&self.format.separator);
                if needs_quotes { quoted(&text, '"') } else { text }
            }
            (Mode::Html, _) => {
                let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
                escapes.iter().fold(self.plain(value), |text, (character, escape)| text.replace(*character, escape))
            }
            _ => self.plain(value),
        }
    }

    fn line(&self, cells: &[String], tag: &str) -> String {
        match self.format.mode {
            Mode::Html => {
                format!("<TR>{}</TR>\n", cells.iter().map(|it| format!("<{tag}>{it}</{tag}>\n")).collect::<String>())
            }
            _ => cells.join(&self.format.separator) + &self.format.newline,
        }
    }

    pub fn row<'a>(&mut self, columns: &[Column], values: impl Iterator<Item = ValueRef<'a>>) {
        let (names, is_first) = (columns.iter().map(|column| column.name.as_str()), self.count == 0);
        let cells: Vec<_> = values.map(|value| self.cell(value)).collect();
        let has_headers = self.format.headers == Some(true);
        self.count += 1;
        let text = match self.format.mode {
            Mode::Boxed | Mode::Column | Mode::Markdown | Mode::Plan | Mode::Table => {
                if is_first {
                    self.grid.push(names.map(String::from).collect());
                }
                return self.grid.push(cells);
            }
            Mode::Json => {
                let members: Vec<_> =
                    names.zip(&cells).map(|(name, cell)| format!("{}:{cell}", json_string(name))).collect();
                format!("{}{{{}}}", if is_first { "[" } else { ",\n" }, members.join(","))
            }
            Mode::Line => {
                let width = names.clone().map(|name| name.chars().count()).fold(5, usize::max);
                let lines: String =
                    names.zip(&cells).map(|(name, cell)| format!("{name:>width$} = {cell}\n")).collect();
                if is_first { lines } else { format!("\n{lines}") }
            }
            Mode::Insert => {
                let list = if has_headers {
                    format!("({})", names.map(identifier).collect::<Vec<_>>().join(","))
                } else {
                    String::new()
                };
                format!("INSERT INTO {}{list} VALUES({});\n", identifier(&self.format.table), cells.join(","))
            }
            _ if is_first && has_headers => {
                let names: Vec<_> = names.map(|name| self.cell(ValueRef::Text(name))).collect();
                self.line(&names, "TH") + &self.line(&cells, "TD")
            }
            _ => self.line(&cells, "TD"),
        };
        self.text.extend_from_slice(text.as_bytes());
    }

    pub fn finish(self) -> Vec<u8> {
        match self.format.mode {
            Mode::Json if self.count > 0 => "]\n".into(),
            _ if self.grid.is_empty() => Vec::new(),
            Mode::Plan => format!("QUERY PLAN\n{}", self.plan("0", "")).into(),
            _ => self.draw().into(),
        }
    }

    fn plan(&self, parent: &str, indent: &str) -> String {
        let mut steps = self.grid[1..].iter().filter(|step| step[1] == parent && step[0] != parent).peekable();
        let mut text = String::new();
        while let Some(step) = steps.next() {
            let (branch, below) = if steps.peek().is_some() { ("|--", "|  ") } else { ("`--", "   ") };
            text += &format!("{indent}{branch}{}\n{}", step[3], self.plan(&step[0], &format!("{indent}{below}")));
        }
        text
    }

    fn draw(&self) -> String {
        let Format { mode, ref widths, wrap, .. } = self.format;
        let chosen = |column: usize| widths.get(column).copied().unwrap_or(0);
        let limit = |column| Some(chosen(column).unsigned_abs()).filter(|&it| it > 0).or(wrap).unwrap_or(usize::MAX);
        let split =
            |row: &Vec<String>| row.iter().enumerate().map(|(column, cell)| lines_of(cell, limit(column))).collect();
        let mut rows: Vec<Vec<Vec<String>>> = self.grid.iter().map(split).collect();
        rows[0].iter_mut().for_each(|name| name.truncate(1));
        let widest =
            |column: usize| rows.iter().flat_map(|row| &row[column]).map(|line| line.width()).max().unwrap_or(0);
        let sizes: Vec<_> =
            (0..rows[0].len()).map(|column| widest(column).max(chosen(column).unsigned_abs())).collect();
        let rule = |[left, middle, right, dash]: [&str; 4]| {
            let padding = if mode == Mode::Column { 0 } else { 2 };
            format!(
                "{left}{}{right}\n",
                sizes.iter().map(|size| dash.repeat(size + padding)).collect::<Vec<_>>().join(middle)
            )
        };
        let (edges, top, under, bottom) = match mode {
            Mode::Boxed => (
                ["│ ", " │ ", " │"],
                rule(["┌", "┬", "┐", "─"]),
                rule(["├", "┼", "┤", "─"]),
                rule(["└", "┴", "┘", "─"]),
            ),
            Mode::Table => (
                ["| ", " | ", " |"],
                rule(["+", "+", "+", "-"]),
                rule(["+", "+", "+", "-"]),
                rule(["+", "+", "+", "-"]),
            ),
            Mode::Markdown => (["| ", " | ", " |"], String::new(), rule(["|", "|", "|", "-"]), String::new()),
            _ => (["", "  ", ""], String::new(), rule(["", "  ", "", "-"]), String::new()),
        };
        let is_tall = rows.iter().flatten().any(|cell| cell.len() > 1);
        let mut text = top;
        for (index, row) in
            rows.iter().enumerate().skip(usize::from(mode == Mode::Column && self.format.headers != Some(true)))
        {
            for line in 0..row.iter().map(Vec::len).fold(1, usize::max) {
                let padded = |(column, cell): (usize, &Vec<String>)| {
                    let content = cell.get(line).map_or("", String::as_str);
                    let room = sizes[column] - content.width();
                    let before = if index == 0 && mode != Mode::Column {
                        room / 2
                    } else if chosen(column) < 0 {
                        room
                    } else {
                        0
                    };
                    format!("{}{content}{}", " ".repeat(before), " ".repeat(room - before))
                };
                text += &format!(
                    "{}{}{}\n",
                    edges[0],
                    row.iter().enumerate().map(padded).collect::<Vec<_>>().join(edges[1]),
                    edges[2]
                );
            }
            match mode {
                _ if index == 0 => text += &under,
                Mode::Boxed | Mode::Table if is_tall && index + 1 < rows.len() => text += &under,
                Mode::Column if is_tall && index + 1 < rows.len() => text += "\n",
                _ => {}
            }
        }
        text + &bottom
    }
}
