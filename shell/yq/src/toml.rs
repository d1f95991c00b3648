//! Reads TOML into a tree.

use heimdall_base::CancelToken;
use heimdall_command::{Failure, Outcome};

use super::node::{Kind, Node, check_depth, guess_tag};
use super::yaml;

struct Reader<'a> {
    whole: &'a str,
    rest: &'a str,
    cancel: &'a CancelToken,
}

pub(super) fn read(text: &str, cancel: &CancelToken) -> Outcome<Node> {
    let (mut reader, root) = (Reader { whole: text, rest: text, cancel }, Node::map([]));
    let mut table = root.clone();
    while reader.skip().map(|()| !reader.rest.is_empty())? {
        if reader.eat("[[") {
            let array = reader.key(&root, "]]", || Node::sequence(Vec::new()))?;
            if array.kind() != Kind::Sequence {
                return Err(reader.error("a key is defined twice"));
            }
            table = Node::map([]);
            array.extend([table.clone()]);
        } else if reader.eat("[") {
            table = reader.key(&root, "]", || Node::map([]))?;
        } else {
            reader.entry(&table, 0)?;
        }
    }
    Ok(root)
}

impl Reader<'_> {
    fn error(&self, problem: &str) -> Failure {
        let line = self.whole[..self.whole.len() - self.rest.len()].split('\n').count();
        Failure::new(format!("toml: line {line}: {problem}"))
    }

    fn skip(&mut self) -> Outcome<()> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        Ok(self.cancel.check()?)
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.trim_start_matches([' ', '\t']).strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self, is_part: impl Fn(char) -> bool) -> Outcome<String> {
        let (word, rest) = self.rest.split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        if word.is_empty() { Err(self.error("expected a key or a value")) } else { Ok(word.trim_end().into()) }
    }

    /// Follows a dotted key up to `end`. What is not there yet becomes a table, or at the last step `new`.
    fn key(&mut self, table: &Node, end: &str, new: fn() -> Node) -> Outcome<Node> {
        let mut node = table.clone();
        loop {
            check_depth(node.lineage().count())?;
            self.skip()?;
            let name = self.string()?.map_or_else(|| self.word(|c| c.is_alphanumeric() || c == '_' || c == '-'), Ok)?;
            let is_last = self.eat(end);
            let last_table = node.get().children.last().cloned().filter(|_| node.kind() == Kind::Sequence);
            let parent = last_table.unwrap_or(node);
            if parent.kind() != Kind::Map || !(is_last || self.eat(".")) {
                return Err(self.error(&format!("expected the key of a table, and then '{end}'")));
            }
            node = parent.field(&name).unwrap_or_else(|| {
                let child = if is_last { new() } else { Node::map([]) };
                parent.extend([Node::string(name), child.clone()]);
                child
            });
            if is_last {
                return Ok(node);
            }
        }
    }

    fn entry(&mut self, table: &Node, depth: usize) -> Outcome<()> {
        let place = self.key(table, "=", Node::null)?;
        if place.is_null() { place.assign(&self.value(depth)?) } else { Err(self.error("a key is defined twice")) }
    }

    fn value(&mut self, depth: usize) -> Outcome<Node> {
        check_depth(depth)?;
        self.skip()?;
        let (collection, close) = if let Some(text) = self.string()? {
            return Ok(Node::string(text));
        } else if self.eat("[") {
            (Node::sequence(Vec::new()), "]")
        } else if self.eat("{") {
            (Node::map([]), "}")
        } else {
            let word = self.word(|c| !",]}#\n".contains(c))?;
            let is_valid =
                guess_tag(&word) == "!!bool" || word.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
            return if is_valid { Ok(Node::plain(word)) } else { Err(self.error(&format!("'{word}' is not a value"))) };
        };
        while self.skip().map(|()| !self.eat(close))? {
            if close == "]" {
                collection.extend([self.value(depth + 1)?])
            } else {
                self.entry(&collection, depth + 1)?
            }
            self.skip()?;
            if !self.eat(",") && !self.rest.starts_with(close) {
                return Err(self.error(&format!("expected ',' or '{close}'")));
            }
        }
        Ok(collection)
    }

    fn string(&mut self) -> Outcome<Option<String>> {
        let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return Ok(None);
        };
        let mut text = String::new();
        self.rest = self.rest.strip_prefix('\n').filter(|_| quote.len() > 1).unwrap_or(self.rest);
        while !self.rest.starts_with(quote) || (quote.len() > 1 && self.rest[1..].starts_with(quote)) {
            let next = self
                .rest
                .chars()
                .next()
                .filter(|c| *c != '\n' || quote.len() > 1)
                .ok_or_else(|| self.error("a string has no end"))?;
            self.rest = &self.rest[next.len_utf8()..];
            if next != '\\' || quote.starts_with('\'') {
                text.push(next);
            } else if self.rest.starts_with([' ', '\n']) {
                self.rest = self.rest.trim_start();
            } else {
                let meaning;
                (meaning, self.rest) = yaml::unescape(self.rest).ok_or_else(|| self.error("unknown escape"))?;
                text.push(meaning);
            }
        }
        self.rest = &self.rest[quote.len()..];
        Ok(Some(text))
    }
}
