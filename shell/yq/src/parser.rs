//! Parses yq's expressions. They look like jq's, but bind otherwise: see [`OPERATORS`].

use heimdall_command::{Failure, Outcome};

use super::functions;
use super::node::{Node, check_depth};

/// Each with its strength, and longest first. Those of one strength group from the right, as in the real yq.
const OPERATORS: &[(&str, u8)] = &[
    ("|=", 40),
    ("+=", 40),
    ("-=", 40),
    ("*=", 40),
    ("==", 40),
    ("!=", 40),
    ("<=", 40),
    (">=", 40),
    ("//", 42),
    (",", 10),
    ("or", 20),
    ("and", 20),
    ("|", 30),
    ("ireduce", 35),
    ("as", 40),
    ("ref", 40),
    ("=", 40),
    ("<", 40),
    (">", 40),
    ("+", 42),
    ("-", 42),
    ("*", 42),
    ("/", 42),
    ("%", 42),
];
const COMMA: u8 = 10;
const ASSIGNMENT: u8 = 40;
/// What `PATH style = "double"` and its kin can set.
const PROPERTIES: &[&str] =
    &["style", "tag", "type", "anchor", "alias", "comments", "head_comment", "line_comment", "foot_comment"];

pub(super) enum Expr {
    Identity,
    /// `..`, and with keys `...`
    Descend(bool),
    Literal(Node),
    /// A string with `\(...)` in it.
    Template(Vec<Expr>),
    Variable(String),
    /// A value, and the steps into it. Each has whether a `?` forgives it.
    Path(Box<Expr>, Vec<(Step, bool)>),
    Array(Option<Box<Expr>>),
    Object(Vec<[Expr; 2]>),
    /// With the letters that tune a merge, as in `*+`.
    Binary(&'static str, String, Box<[Expr; 2]>),
    /// `source as $name | body`. With `ref` the variable is the node itself, not a copy.
    Bind {
        name: String,
        by_reference: bool,
        parts: Box<[Expr; 2]>,
    },
    /// `source as $name ireduce (start; update)`
    Reduce(String, Box<[Expr; 3]>),
    SetProperty {
        property: String,
        is_relative: bool,
        parts: Box<[Expr; 2]>,
    },
    Call(String, Vec<Expr>),
}

pub(super) enum Step {
    Index(Expr),
    Each,
    Slice([Option<Expr>; 2]),
}

pub(super) fn parse(source: &str) -> Outcome<Expr> {
    let mut parser = Parser { rest: source, depth: 0 };
    let expr = if parser.peek().is_empty() { Expr::Identity } else { parser.expression(0)? };
    if parser.peek().is_empty() { Ok(expr) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// `lineComment` is `line_comment`.
fn snake_case(name: &str) -> String {
    name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()])).collect()
}

impl<'a> Parser<'a> {
    /// The text from the next token on.
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        self.rest
    }

    fn unexpected(&mut self) -> Failure {
        match self.peek() {
            "" => Failure::new("bad expression: it ends too early"),
            rest => Failure::new(format!("invalid input text {:?}", &rest[..rest.floor_char_boundary(30)])),
        }
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.peek().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Outcome<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn closed_by(&mut self, sign: &str) -> Outcome<Expr> {
        let expr = self.expression(0)?;
        self.expect(sign).map(|()| expr)
    }

    /// An expression with no operator weaker than `floor`.
    fn expression(&mut self, floor: u8) -> Outcome<Expr> {
        let outer = self.depth;
        self.depth += 1;
        check_depth(self.depth)?;
        let mut left = self.path()?;
        loop {
            let rest = self.peek();
            let word = rest.split(|c| !is_name_part(c)).next().unwrap_or_default();
            if floor <= ASSIGNMENT && PROPERTIES.contains(&&*snake_case(word)) {
                self.expect(word)?;
                let is_relative = self.eat("|");
                self.expect("=")?;
                left = Expr::SetProperty {
                    property: snake_case(word),
                    is_relative,
                    parts: Box::new([left, self.expression(ASSIGNMENT)?]),
                };
            } else if let Some(&(operator, strength)) = OPERATORS.iter().find(|(sign, _)| rest.starts_with(sign))
                && strength >= floor
            {
                self.expect(operator)?;
                left = match operator {
                    "as" | "ref" => self.binding(left, operator == "ref")?,
                    "ireduce" => return Err(Failure::new("ireduce needs `EXPRESSION as $name` before it")),
                    _ => {
                        let letters = self.take_while(|c| operator.starts_with('*') && "+?dnc".contains(c));
                        Expr::Binary(operator, letters.into(), Box::new([left, self.expression(strength)?]))
                    }
                };
            } else {
                self.depth = outer;
                return Ok(left);
            }
            self.depth += 1;
        }
    }

    fn binding(&mut self, source: Expr, by_reference: bool) -> Outcome<Expr> {
        self.expect("$")?;
        let name = self.take_while(is_name_part).to_owned();
        if self.eat("ireduce") {
            self.expect("(")?;
            return Ok(Expr::Reduce(name, Box::new([source, self.closed_by(";")?, self.closed_by(")")?])));
        }
        self.expect("|")?;
        Ok(Expr::Bind { name, by_reference, parts: Box::new([source, self.expression(30)?]) })
    }

    fn path(&mut self) -> Outcome<Expr> {
        let base = match self.peek() {
            rest if rest.starts_with("..") => Expr::Descend(self.take_while(|c| c == '.').len() > 2),
            rest if rest.starts_with('.') => Expr::Identity,
            _ => self.operand()?,
        };
        let mut steps = Vec::new();
        loop {
            let step = if self.eat("[") {
                self.bracket_step()?
            } else if !self.eat(".") {
                return Ok(if steps.is_empty() { base } else { Expr::Path(Box::new(base), steps) });
            } else if self.rest.starts_with('"') {
                Step::Index(self.operand()?)
            } else {
                match self.take_while(|c| !c.is_whitespace() && !";{}:[],|.()=!?".contains(c)) {
                    "" => continue,
                    name if name.parse::<usize>().is_ok() => Step::Index(Expr::Literal(Node::plain(name))),
                    name => Step::Index(Expr::Literal(Node::string(name))),
                }
            };
            steps.push((step, self.eat("?")));
        }
    }

    fn bracket_step(&mut self) -> Outcome<Step> {
        let bound =
            |parser: &mut Self| (!parser.peek().starts_with([':', ']'])).then(|| parser.expression(0)).transpose();
        let first = bound(self)?;
        let step =
            if self.eat(":") { Step::Slice([first, bound(self)?]) } else { first.map_or(Step::Each, Step::Index) };
        self.expect("]").map(|()| step)
    }

    fn operand(&mut self) -> Outcome<Expr> {
        let start = self.peek();
        Ok(if self.eat("(") {
            self.closed_by(")")?
        } else if self.eat("[") {
            Expr::Array((!self.eat("]")).then(|| self.closed_by("]").map(Box::new)).transpose()?)
        } else if self.eat("{") {
            let mut entries = Vec::new();
            while !self.eat("}") {
                self.expect(if entries.is_empty() { "" } else { "," })?;
                let key = self.expression(COMMA + 1)?;
                self.expect(":")?;
                entries.push([key, self.expression(COMMA + 1)?]);
            }
            Expr::Object(entries)
        } else if self.eat("$") {
            Expr::Variable(self.take_while(is_name_part).into())
        } else if self.eat("\"") {
            self.string()?
        } else if start.strip_prefix('-').unwrap_or(start).starts_with(|c: char| c.is_ascii_digit()) {
            self.eat("-");
            self.take_while(|c| c.is_ascii_alphanumeric() || c == '.');
            let number = Node::plain(&start[..start.len() - self.rest.len()]);
            if number.number().is_none() {
                self.rest = start;
                return Err(self.unexpected());
            }
            Expr::Literal(number)
        } else {
            self.call()?
        })
    }

    fn call(&mut self) -> Outcome<Expr> {
        let start = self.rest;
        let name = snake_case(self.take_while(|c| is_name_part(c) || "@~".contains(c)));
        if ["true", "false", "null", "~"].contains(&&*name) {
            return Ok(Expr::Literal(Node::plain(name)));
        }
        let mut arguments = Vec::new();
        if self.eat("(") {
            if name == "env" || name == "strenv" {
                arguments.push(Expr::Literal(Node::string(self.take_while(|c| c != ')').trim())));
            }
            while !self.eat(")") {
                self.expect(if arguments.is_empty() { "" } else { ";" })?;
                arguments.push(self.expression(0)?);
            }
        }
        // `sub("a", "b")` is as good as `sub("a"; "b")`.
        if name == "sub"
            && arguments.len() == 1
            && let Some(Expr::Binary(",", _, parts)) = arguments.pop()
        {
            arguments.extend(*parts);
        }
        match functions::arity(&name) {
            Some(arity) if arity.contains(&arguments.len()) => Ok(Expr::Call(name, arguments)),
            Some(arity) => {
                Err(Failure::new(format!("'{name}' expects {} args but got {}", arity.end(), arguments.len())))
            }
            None => {
                self.rest = start;
                Err(self.unexpected())
            }
        }
    }

    /// Only `\"`, `\\`, `\n`, `\t` and `\r` are escapes, so a pattern's `\d` needs no second backslash.
    fn string(&mut self) -> Outcome<Expr> {
        let (mut parts, mut text) = (Vec::new(), String::new());
        loop {
            text += self.take_while(|c| c != '"' && c != '\\');
            let (meaning, length) = match self.rest.as_bytes() {
                [] => return Err(self.unexpected()),
                [b'"', ..] => break,
                [_, b'(', ..] => {
                    self.rest = &self.rest[2..];
                    parts.extend([Expr::Literal(Node::string(std::mem::take(&mut text))), self.closed_by(")")?]);
                    continue;
                }
                [_, b'n', ..] => ('\n', 2),
                [_, b't', ..] => ('\t', 2),
                [_, b'r', ..] => ('\r', 2),
                [_, sign @ (b'"' | b'\\'), ..] => (char::from(*sign), 2),
                _ => ('\\', 1),
            };
            text.push(meaning);
            self.rest = &self.rest[length..];
        }
        self.rest = &self.rest[1..];
        let last = Expr::Literal(Node::string(text));
        Ok(if parts.is_empty() { last } else { Expr::Template(parts.into_iter().chain([last]).collect()) })
    }
}
