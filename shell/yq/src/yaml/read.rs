//! The structure of a YAML text: documents, collections, anchors and comments.

use std::collections::HashMap;

use heimdall_base::CancelToken;
use heimdall_command::{Failure, Outcome};

use crate::node::{Kind, Node, Style, check_depth};

/// A comment on a line of its own.
struct Comment<'a> {
    text: &'a str,
    column: isize,
    line: usize,
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub at: usize,
    /// From 1, and where it starts.
    line: usize,
    line_start: usize,
    cancel: &'a CancelToken,
    depth: usize,
    anchors: HashMap<&'a str, Node>,
    /// Comments that no node has claimed yet.
    pending: Vec<Comment<'a>>,
    /// The node that a comment further along this line belongs to, and the line on which it ended.
    last: Option<Node>,
    last_line: usize,
}

/// Every document of a text.
pub(crate) fn read(text: &str, cancel: &CancelToken) -> Outcome<Vec<Node>> {
    let is_header =
        |line: &&str| line.trim().is_empty() || line.trim_start().starts_with(['#', '%']) || line.trim_end() == "---";
    let header = &text[..text.split_inclusive('\n').take_while(is_header).map(str::len).sum()];
    let (mut reader, mut documents) = (Reader::new(text, cancel), Vec::new());
    reader.advance(header.len());
    while documents.is_empty() || !reader.rest().is_empty() {
        let document = reader.node(-1, false, true)?;
        reader.skip()?;
        if !reader.at_boundary() {
            return Err(reader.error("did not find expected <document start>"));
        }
        document.edit().comments.foot = reader.take_comments(usize::MAX);
        documents.push(document);
        for marker in ["...", "---"] {
            reader.skip()?;
            reader.advance(if reader.rest().starts_with(marker) { marker.len() } else { 0 });
        }
    }
    documents[0].edit().header = header.into();
    Ok(documents)
}

/// JSON values, one after another.
pub(crate) fn read_json(text: &str, cancel: &CancelToken) -> Outcome<Vec<Node>> {
    let (mut reader, mut values) = (Reader::new(text, cancel), Vec::new());
    while reader.skip().map(|()| !reader.rest().is_empty())? {
        let value = reader.flow_node(isize::MAX, true)?;
        for node in value.descendants(true)? {
            node.edit().style = Style::Plain;
            if let Some(number) = node.number().filter(|_| node.tag() == "!!float") {
                node.assign(&Node::plain(number))?;
            }
        }
        values.push(value);
    }
    Ok(values)
}

pub(super) fn starts_with_word(text: &str, word: &str) -> bool {
    text.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\n']))
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, cancel: &'a CancelToken) -> Self {
        let (anchors, pending) = Default::default();
        Self { text, at: 0, line: 1, line_start: 0, cancel, depth: 0, anchors, pending, last: None, last_line: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn rest_of_line(&self) -> &'a str {
        let rest = self.rest();
        &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())]
    }

    pub fn advance(&mut self, length: usize) {
        for newline in memchr::memchr_iter(b'\n', &self.rest().as_bytes()[..length]) {
            (self.line, self.line_start) = (self.line + 1, self.at + newline + 1);
        }
        self.at += length;
    }

    pub fn error(&self, problem: &str) -> Failure {
        Failure::new(format!("yaml: line {}, column {}: {problem}", self.line, self.column() + 1))
    }

    fn column(&self) -> isize {
        (self.at - self.line_start) as isize
    }

    fn starts_line(&self) -> bool {
        self.text[self.line_start..self.at].trim_end_matches([' ', '\t']).is_empty()
    }

    fn sees(&self, word: &str) -> bool {
        starts_with_word(self.rest(), word)
    }

    fn eat(&mut self, sign: char) -> bool {
        let found = self.rest().starts_with(sign);
        self.at += usize::from(found);
        found
    }

    /// The end of the text, or of a document.
    fn at_boundary(&self) -> bool {
        self.rest().is_empty() || (self.column() == 0 && (self.sees("---") || self.sees("...")))
    }

    /// Moves to the next token, and notes the comments on the way.
    fn skip(&mut self) -> Outcome<()> {
        loop {
            self.advance(self.rest().len() - self.rest().trim_start_matches([' ', '\t', '\n']).len());
            if !self.rest().starts_with('#') {
                return Ok(self.cancel.check()?);
            }
            let text = self.rest_of_line();
            match &self.last {
                Some(last) if self.last_line == self.line => last.edit().comments.line = text.trim_end().into(),
                _ => self.pending.push(Comment { text: text.trim_end(), column: self.column(), line: self.line }),
            }
            self.at += text.len();
        }
    }

    /// The first `count` pending comments, with an empty line wherever some stood between them.
    fn take_comments(&mut self, count: usize) -> String {
        let taken: Vec<_> = self.pending.drain(..count.min(self.pending.len())).collect();
        let block = |block: &[Comment]| block.iter().map(|comment| comment.text).collect::<Vec<_>>().join("\n");
        taken.chunk_by(|above, below| above.line + 1 == below.line).map(block).collect::<Vec<_>>().join("\n\n")
    }

    fn take_head(&mut self) -> String {
        let stands_apart = self.pending.last().is_some_and(|last| last.line + 1 < self.line);
        self.take_comments(usize::MAX) + if stands_apart { "\n" } else { "" }
    }

    /// The comments that close an entry at `indent`: they cling to it and not to the next, or end its collection.
    fn take_foot(&mut self, indent: isize) -> String {
        let clinging =
            (self.last_line + 1..).zip(&self.pending).take_while(|(line, comment)| comment.line == *line).count();
        let next_line = self.pending.get(clinging).map_or(self.line, |comment| comment.line);
        let count = if self.at_boundary() || self.column() < indent {
            self.pending.iter().take_while(|comment| indent > 0 && comment.column >= indent).count()
        } else if next_line > self.last_line + clinging + 1 {
            clinging
        } else {
            0
        };
        self.take_comments(count)
    }

    fn finished(&mut self, node: Node) -> Node {
        (self.last, self.last_line) = (Some(node.clone()), self.line);
        node
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Outcome<Node>) -> Outcome<Node> {
        let line = self.line;
        self.depth += 1;
        check_depth(self.depth)?;
        let node = read(self)?;
        node.edit().line = line;
        self.depth -= 1;
        Ok(node)
    }

    /// A node indented further than `parent`. A map's value may be a sequence that `is_level` with it.
    /// Only after a dash may a collection start in the middle of a line.
    fn node(&mut self, parent: isize, may_be_level: bool, after_dash: bool) -> Outcome<Node> {
        self.skip()?;
        let (column, starts_line) = (self.column(), self.starts_line());
        if self.at_boundary() || (starts_line && column + isize::from(may_be_level && self.sees("-")) <= parent) {
            return Ok(Node::plain(""));
        }
        self.nested(|reader| match (reader.sees("-"), reader.sees("?") || reader.sees_key()) {
            (true, _) if starts_line || after_dash => reader.block_collection(Node::sequence(Vec::new())),
            (true, _) => Err(reader.error("block sequence entries are not allowed in this context")),
            (_, true) if starts_line || after_dash => reader.block_collection(Node::map([])),
            (_, true) => Err(reader.error("mapping values are not allowed in this context")),
            _ if reader.rest().starts_with(['&', '!']) => {
                reader.with_property(|reader| reader.node(parent, may_be_level, false))
            }
            _ if reader.rest().starts_with(['|', '>']) => {
                let node = reader.block_scalar(parent)?;
                (reader.last, reader.last_line) = (None, reader.line - 1);
                Ok(node)
            }
            _ => reader.flow_node(parent, false),
        })
    }

    /// The name of an anchor, an alias or a tag, with its sign.
    fn name(&mut self) -> &'a str {
        let name = self.rest().split([' ', '\t', '\n', ',', ']', '}']).next().unwrap_or_default();
        self.at += name.len();
        name
    }

    /// Reads an anchor or a tag, and gives it to the node that follows.
    fn with_property(&mut self, read: impl FnOnce(&mut Self) -> Outcome<Node>) -> Outcome<Node> {
        let (name, node) = (self.name(), read(self)?);
        if let Some(anchor) = name.strip_prefix('&') {
            self.anchors.insert(anchor, node.resolved());
            node.edit().anchor = anchor.into();
        } else {
            node.edit().tag = name.to_owned().into();
            node.edit().shows_tag = true;
        }
        Ok(node)
    }

    fn block_collection(&mut self, collection: Node) -> Outcome<Node> {
        let (indent, is_map) = (self.column(), collection.kind() == Kind::Map);
        loop {
            if self.text[self.line_start..self.at].starts_with('\t') {
                return Err(self.error("found a tab where spaces must indent"));
            }
            let head = self.take_head();
            let entry = if is_map { self.block_entry(indent)?.to_vec() } else { vec![self.marked_node(indent)?] };
            self.skip()?;
            entry[0].edit().comments.head = head;
            entry[0].edit().comments.foot = self.take_foot(indent);
            collection.extend(entry);
            let goes_on = !self.at_boundary() && self.column() >= indent;
            if goes_on && (self.column() > indent || !self.starts_line()) {
                return Err(self.error(if is_map {
                    "did not find expected key"
                } else {
                    "did not find expected '-' indicator"
                }));
            } else if !goes_on || !(is_map || self.sees("-")) {
                return Ok(collection);
            }
        }
    }

    /// The node behind a `-`, a `?` or the `:` that answers it.
    fn marked_node(&mut self, indent: isize) -> Outcome<Node> {
        (self.at, self.last, self.last_line) = (self.at + 1, None, self.line);
        self.node(indent, false, true)
    }

    fn block_entry(&mut self, indent: isize) -> Outcome<[Node; 2]> {
        if self.sees("?") {
            let key = self.marked_node(indent)?;
            self.skip()?;
            return Ok([key, if self.sees(":") { self.marked_node(indent)? } else { Node::plain("") }]);
        }
        if !self.sees_key() {
            return Err(self.error("could not find expected ':'"));
        }
        let key = self.nested(|reader| reader.flow_node(isize::MAX, false))?;
        self.skip()?;
        self.eat(':');
        Ok([key, self.node(indent, true, false)?])
    }

    fn flow_node(&mut self, parent: isize, in_flow: bool) -> Outcome<Node> {
        let node = match self.rest().chars().next() {
            Some('&' | '!') => self.with_property(|reader| {
                reader.skip().and_then(|()| reader.nested(|reader| reader.flow_node(parent, in_flow)))
            })?,
            Some('*') => {
                let name = &self.name()[1..];
                Node::alias(
                    name,
                    self.anchors.get(name).ok_or_else(|| self.error(&format!("unknown anchor '{name}' referenced")))?,
                )
            }
            Some('[') => self.nested(|reader| reader.flow_collection(Node::sequence(Vec::new()), ']'))?,
            Some('{') => self.nested(|reader| reader.flow_collection(Node::map([]), '}'))?,
            Some('"' | '\'') => self.quoted_scalar()?,
            Some('@' | '`' | '%' | '|' | '>') => return Err(self.error("found character that cannot start any token")),
            None | Some(',' | ']' | '}') => return Err(self.error("did not find expected node content")),
            _ => self.plain_scalar(parent, in_flow)?,
        };
        Ok(self.finished(node))
    }

    fn flow_collection(&mut self, collection: Node, close: char) -> Outcome<Node> {
        self.at += 1;
        self.last = None;
        while self.skip().map(|()| !self.eat(close))? {
            let (head, first) = (self.take_head(), self.flow_node(-1, true)?);
            first.edit().comments.head = head;
            self.skip()?;
            let has_colon = self.eat(':');
            self.skip()?;
            let second = if has_colon && !self.rest().starts_with([',', close]) {
                self.flow_node(-1, true)?
            } else {
                Node::plain("")
            };
            collection.extend(match collection.kind() {
                Kind::Map => vec![first, second],
                _ if has_colon => vec![Node::map([[first, second]])],
                _ => vec![first],
            });
            self.skip()?;
            if !self.eat(',') && !self.rest().starts_with(close) {
                return Err(self.error(&format!("did not find expected ',' or '{close}'")));
            }
        }
        collection.edit().style = Style::Flow;
        Ok(collection)
    }
}
