//! The grammar of arithmetic expressions.

use super::ast::{Name, Part};
use super::{MAX_DEPTH, is_name_byte, name_len};

/// The most expansions that a compiled expression may hold.
pub const MAX_SLOTS: usize = 8;
/// Stands for an expansion in the text given to [`compile`]. Scripts hold no NUL.
const SLOT: u8 = 0;

#[derive(Debug)]
pub enum Expr {
    Number(i64),
    /// The value of the word's nth expansion.
    Slot(usize),
    Read(Place),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Complement(Box<Expr>),
    /// Operators applied from left to right. A flat list keeps `1+1+…` from nesting.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Choose(Box<[Expr; 3]>),
    Assign(Place, Option<Operator>, Box<Expr>),
    Step {
        place: Place,
        by: i64,
        prefix: bool,
    },
}

/// A variable or an array element.
#[derive(Debug)]
pub struct Place {
    pub name: Name,
    pub subscript: Option<Box<PlaceSubscript>>,
}

/// Only the array's kind decides whether this is a key or an expression.
#[derive(Debug)]
pub struct PlaceSubscript {
    pub text: Vec<u8>,
    pub compiled: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Comma,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

/// What is wrong, and the offset of the token at fault.
#[derive(Debug)]
pub struct ArithError {
    pub message: &'static str,
    pub at: usize,
    /// The length of a bad number. Bash quotes the text no further.
    pub token_len: Option<usize>,
}

type Parsed<T = Expr> = Result<T, ArithError>;

/// Parses expanded text. Blank text is 0.
pub fn parse(text: &[u8]) -> Parsed {
    Reader { text, pos: 0, token: 0, depth: 0, slots: None }.whole()
}

/// Parses a word ahead of time, if each of its expansions stands where a number could.
pub fn compile(parts: &[Part]) -> Option<Expr> {
    let mut text = Vec::new();
    for part in parts {
        match part {
            Part::Literal(literal) => text.extend_from_slice(literal),
            _ => text.push(SLOT),
        }
    }
    Reader { text: &text, pos: 0, token: 0, depth: 0, slots: Some(0) }.whole().ok()
}

struct Reader<'a> {
    text: &'a [u8],
    pos: usize,
    /// Where the latest token starts.
    token: usize,
    depth: usize,
    /// How many slots were seen, if they are allowed.
    slots: Option<usize>,
}

impl<'a> Reader<'a> {
    fn whole(mut self) -> Parsed {
        if self.rest().is_empty() {
            return Ok(Expr::Number(0));
        }
        let expr = self.sequence()?;
        match self.rest().first() {
            None => Ok(expr),
            Some(&byte) if is_name_byte(byte) || b"()~!:".contains(&byte) => self.fail("syntax error in expression"),
            Some(_) => self.fail("syntax error: invalid arithmetic operator"),
        }
    }

    /// Skips blanks and returns the unread text.
    fn rest(&mut self) -> &'a [u8] {
        self.pos += self.text[self.pos..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n')).count();
        let rest = &self.text[self.pos..];
        if !rest.is_empty() {
            self.token = self.pos;
        }
        rest
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.pos += usize::from(found);
        found
    }

    fn fail<T>(&self, message: &'static str) -> Parsed<T> {
        Err(ArithError { message, at: self.token, token_len: None })
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth >= MAX_DEPTH {
            return self.fail("expression recursion level exceeded");
        }
        self.depth += 1;
        let expr = parse(self);
        self.depth -= 1;
        expr
    }

    fn sequence(&mut self) -> Parsed {
        let first = self.assignment()?;
        let mut rest = Vec::new();
        while self.eat(b',') {
            rest.push((Operator::Comma, self.assignment()?));
        }
        Ok(chain(first, rest))
    }

    fn assignment(&mut self) -> Parsed {
        let left = self.choice()?;
        let rest = self.rest();
        let (operator, len) = match binary_operator(rest) {
            Some((operator, _, len)) if rest.get(len) == Some(&b'=') => (Some(operator), len + 1),
            _ if rest.starts_with(b"=") => (None, 1),
            _ => return Ok(left),
        };
        let Expr::Read(place) = left else { return self.fail("attempted assignment to non-variable") };
        self.pos += len;
        Ok(Expr::Assign(place, operator, Box::new(self.nested(Self::assignment)?)))
    }

    fn choice(&mut self) -> Parsed {
        let condition = self.binary(0)?;
        if !self.eat(b'?') {
            return Ok(condition);
        }
        let chosen = self.nested(Self::sequence)?;
        if !self.eat(b':') {
            return self.fail("`:' expected for conditional expression");
        }
        Ok(Expr::Choose(Box::new([condition, chosen, self.nested(Self::choice)?])))
    }

    fn binary(&mut self, weakest: u8) -> Parsed {
        let first = self.unary()?;
        let mut rest = Vec::new();
        loop {
            let text = self.rest();
            let Some((operator, strength, len)) = binary_operator(text) else { break };
            if strength < weakest || (text.get(len) == Some(&b'=') && operator != Operator::Power) {
                break;
            }
            self.pos += len;
            let right_weakest = if operator == Operator::Power { strength } else { strength + 1 };
            rest.push((operator, self.nested(|reader| reader.binary(right_weakest))?));
        }
        Ok(chain(first, rest))
    }

    fn unary(&mut self) -> Parsed {
        let wrap: fn(Box<Expr>) -> Expr = match self.rest() {
            [sign @ (b'+' | b'-'), again, tail @ ..] if sign == again && name_len(tail.trim_ascii_start()) > 0 => {
                self.pos += 2;
                return Ok(Expr::Step { place: self.place()?, by: step(*sign), prefix: true });
            }
            [b'+', ..] => |operand| *operand,
            [b'-', ..] => Expr::Negate,
            [b'!', ..] => Expr::Not,
            [b'~', ..] => Expr::Complement,
            _ => return self.operand(),
        };
        self.pos += 1;
        Ok(wrap(Box::new(self.nested(Self::unary)?)))
    }

    fn operand(&mut self) -> Parsed {
        match (self.rest(), self.slots) {
            ([b'(', ..], _) => {
                self.pos += 1;
                let inner = self.nested(Self::sequence)?;
                if self.eat(b')') { Ok(inner) } else { self.fail("missing `)'") }
            }
            (text @ [b'0'..=b'9', ..], _) => {
                let len = text.iter().take_while(|&&byte| is_name_byte(byte) || matches!(byte, b'#' | b'@')).count();
                self.pos += len;
                number(&text[..len]).map(Expr::Number).map_err(|message| ArithError {
                    message,
                    at: self.token,
                    token_len: Some(len),
                })
            }
            ([SLOT, ..], Some(slot)) if slot < MAX_SLOTS => {
                self.pos += 1;
                self.slots = Some(slot + 1);
                Ok(Expr::Slot(slot))
            }
            (text, _) if name_len(text) > 0 => {
                let place = self.place()?;
                match self.rest() {
                    [sign @ (b'+' | b'-'), again, ..] if sign == again => {
                        self.pos += 2;
                        Ok(Expr::Step { place, by: step(*sign), prefix: false })
                    }
                    _ => Ok(Expr::Read(place)),
                }
            }
            _ => self.fail("syntax error: operand expected"),
        }
    }

    fn place(&mut self) -> Parsed<Place> {
        let text = self.rest();
        let (name, tail) = text.split_at(name_len(text));
        let name = Name::from(String::from_utf8_lossy(name));
        self.pos += name.len();
        if !tail.starts_with(b"[") {
            return Ok(Place { name, subscript: None });
        }
        let inside = closing_bracket(tail).map(|end| &tail[1..end]).filter(|inside| !inside.contains(&SLOT));
        let Some(text) = inside else { return self.fail("bad array subscript") };
        self.pos += text.len() + 2;
        if self.depth >= MAX_DEPTH {
            return self.fail("expression recursion level exceeded");
        }
        let compiled = Reader { text, pos: 0, token: 0, depth: self.depth + 1, slots: None }.whole().ok();
        Ok(Place { name, subscript: Some(Box::new(PlaceSubscript { text: text.to_vec(), compiled })) })
    }
}

fn step(sign: u8) -> i64 {
    if sign == b'+' { 1 } else { -1 }
}

fn chain(first: Expr, rest: Vec<(Operator, Expr)>) -> Expr {
    if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) }
}

/// The offset of the `]` that closes the `[` with which `text` starts.
pub fn closing_bracket(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0usize, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\\' => at += 1,
            b'\'' | b'"' => at += memchr::memchr(byte, &text[at + 1..]).map_or(0, |end| end + 1),
            b'[' => depth += 1,
            b']' if depth <= 1 => return Some(at),
            b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    None
}

/// The operator that `text` starts with, how tightly it binds, and its length.
fn binary_operator(text: &[u8]) -> Option<(Operator, u8, usize)> {
    Some(match text {
        [b'|', b'|', ..] => (Operator::Or, 1, 2),
        [b'&', b'&', ..] => (Operator::And, 2, 2),
        [b'|', ..] => (Operator::BitOr, 3, 1),
        [b'^', ..] => (Operator::BitXor, 4, 1),
        [b'&', ..] => (Operator::BitAnd, 5, 1),
        [b'=', b'=', ..] => (Operator::Equal, 6, 2),
        [b'!', b'=', ..] => (Operator::NotEqual, 6, 2),
        [b'<', b'<', ..] => (Operator::ShiftLeft, 8, 2),
        [b'>', b'>', ..] => (Operator::ShiftRight, 8, 2),
        [b'<', b'=', ..] => (Operator::LessEqual, 7, 2),
        [b'>', b'=', ..] => (Operator::GreaterEqual, 7, 2),
        [b'<', ..] => (Operator::Less, 7, 1),
        [b'>', ..] => (Operator::Greater, 7, 1),
        [b'+', ..] => (Operator::Add, 9, 1),
        [b'-', ..] => (Operator::Subtract, 9, 1),
        [b'*', b'*', ..] => (Operator::Power, 11, 2),
        [b'*', ..] => (Operator::Multiply, 10, 1),
        [b'/', ..] => (Operator::Divide, 10, 1),
        [b'%', ..] => (Operator::Remainder, 10, 1),
        _ => return None,
    })
}

/// Reads `255`, `0377`, `0xff` or `16#ff`. It wraps on overflow, as in bash.
fn number(text: &[u8]) -> Result<i64, &'static str> {
    let (base, digits) = match (text, memchr::memchr(b'#', text)) {
        ([b'0', ..], Some(_)) => return Err("invalid number"),
        (_, Some(at)) => match in_base(&text[..at], 10)? {
            _ if at + 1 == text.len() => return Err("invalid integer constant"),
            base @ 2..=64 => (base as u8, &text[at + 1..]),
            _ => return Err("invalid arithmetic base"),
        },
        ([b'0', b'x' | b'X', digits @ ..], _) => (16, digits),
        ([b'0', digits @ ..], _) => (8, digits),
        _ => (10, text),
    };
    in_base(digits, base)
}

fn in_base(digits: &[u8], base: u8) -> Result<i64, &'static str> {
    digits.iter().try_fold(0i64, |value, &byte| {
        let digit = match byte {
            b'0'..=b'9' => byte - b'0',
            b'a'..=b'z' => byte - b'a' + 10,
            b'A'..=b'Z' => byte - b'A' + if base <= 36 { 10 } else { 36 },
            b'@' => 62,
            b'_' => 63,
            _ => return Err("invalid number"),
        };
        if digit >= base {
            return Err("value too great for base");
        }
        Ok(value.wrapping_mul(base.into()).wrapping_add(digit.into()))
    })
}
