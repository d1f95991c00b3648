//! `expr`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_patterns::regex::{self, Regex, Syntax};
use heimdall_shell_common::chars::Chars;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

const MAX_NESTING: usize = 1000;
/// From the loosest to the tightest.
const LEVELS: [&[&str]; 6] =
    [&["|"], &["&"], &["<", "<=", "=", "==", "!=", ">=", ">"], &["+", "-"], &["*", "/", "%"], &[":"]];

flags! {
    /// Prints the value of an expression. Each operator and each operand is an argument of its own.
    /// From loose to tight: |, &, comparisons, + and -, * / and %, and STRING : REGEX.
    /// Also ( ), match STRING REGEX, substr STRING POS LENGTH, index STRING CHARS, length STRING and + TOKEN.
    /// The status is 1 if the value is empty or 0, and 2 if the expression is invalid.
    struct Flags: "EXPRESSION" {}
}

pub(super) fn run(context: &Context) -> Outcome {
    let words = match context.args() {
        [only] if only == b"--help" || only == b"--version" => return Flags::parse(context).map(|_| 0),
        [first, rest @ ..] if first == b"--" => rest,
        words => words,
    };
    if words.is_empty() {
        return Err(Failure::usage("missing operand"));
    }
    let mut evaluator = Evaluator { words, next: 0, depth: 0, chars: Chars::of(context) };
    let value = evaluator.binary(0, true)?;
    if let Some(extra) = words.get(evaluator.next) {
        return Err(Failure::new(format!("syntax error: unexpected argument {}", curly(extra))));
    }
    context.stdout().write_all(&[&value[..], b"\n"].concat())?;
    Ok(is_null(&value).into())
}

fn integer(text: &[u8]) -> Option<BigInt> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    BigInt::parse_bytes(text, 10).filter(|_| digits.iter().all(u8::is_ascii_digit))
}

fn is_null(value: &[u8]) -> bool {
    value.is_empty() || integer(value).is_some_and(|number| number.is_zero())
}

fn spell(number: impl ToString) -> Vec<u8> {
    number.to_string().into()
}

struct Evaluator<'a> {
    words: &'a [Vec<u8>],
    next: usize,
    depth: usize,
    chars: Chars,
}

impl<'a> Evaluator<'a> {
    fn word(&mut self, missing: &str) -> Outcome<&'a [u8]> {
        let ended = || Failure::new(format!("syntax error: {missing} after {}", curly(&self.words[self.next - 1])));
        let word = self.words.get(self.next).ok_or_else(ended)?;
        self.next += 1;
        Ok(word)
    }

    /// An operand that `|` or `&` has made needless is read but is not `wanted`.
    fn binary(&mut self, level: usize, wanted: bool) -> Outcome<Vec<u8>> {
        let Some(operators) = LEVELS.get(level) else { return self.operand(wanted) };
        let mut left = self.binary(level + 1, wanted)?;
        while let Some(&operator) =
            self.words.get(self.next).and_then(|word| operators.iter().find(|known| known.as_bytes() == word))
        {
            self.next += 1;
            let is_settled = (operator == "|" && !is_null(&left)) || (operator == "&" && is_null(&left));
            let right = self.binary(level + 1, wanted && !is_settled)?;
            if wanted {
                left = self.apply(operator, left, right)?;
            }
        }
        Ok(left)
    }

    fn apply(&self, operator: &str, left: Vec<u8>, right: Vec<u8>) -> Outcome<Vec<u8>> {
        Ok(match (operator, integer(&left).zip(integer(&right))) {
            ("|", _) => [left, right].into_iter().find(|value| !is_null(value)).unwrap_or(spell(0)),
            ("&", _) => {
                if is_null(&left) || is_null(&right) {
                    spell(0)
                } else {
                    left
                }
            }
            (":", _) => self.matching(&left, &right)?,
            ("/" | "%", Some((_, divisor))) if divisor.is_zero() => return Err(Failure::new("division by zero")),
            ("+", Some((left, right))) => spell(left + right),
            ("-", Some((left, right))) => spell(left - right),
            ("*", Some((left, right))) => spell(left * right),
            ("/", Some((left, right))) => spell(left / right),
            ("%", Some((left, right))) => spell(left % right),
            ("+" | "-" | "*" | "/" | "%", None) => return Err(Failure::new("non-integer argument")),
            (_, numbers) => {
                let order = numbers.map_or_else(|| left.cmp(&right), |(left, right)| left.cmp(&right));
                let sign = if order.is_lt() {
                    '<'
                } else if order.is_gt() {
                    '>'
                } else {
                    '='
                };
                spell(u8::from(if operator == "!=" { order.is_ne() } else { operator.contains(sign) }))
            }
        })
    }

    fn matching(&self, text: &[u8], pattern: &[u8]) -> Outcome<Vec<u8>> {
        let options = regex::Options { bytes: self.chars.are_bytes(), ..regex::Options::default() };
        let regex = Regex::new(pattern, Syntax::Basic, options)?;
        let found =
            regex.captures(text)?.filter(|found| found.get(0).is_some_and(|span| span.start == 0)).unwrap_or_default();
        Ok(if regex.groups() > 0 { found.text(1, text).to_vec() } else { spell(self.chars.count(found.text(0, text))) })
    }

    fn operand(&mut self, wanted: bool) -> Outcome<Vec<u8>> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Failure::new(format!("the expression nests more than {MAX_NESTING} levels deep")));
        }
        let chars = self.chars;
        let value = match self.word("missing argument")? {
            b"+" => self.word("missing argument")?.to_vec(),
            b"length" => spell(chars.count(&self.operand(wanted)?)),
            b"match" => {
                let (text, pattern) = (self.operand(wanted)?, self.operand(wanted)?);
                if wanted { self.matching(&text, &pattern)? } else { text }
            }
            b"index" => {
                let (text, set) = (self.operand(wanted)?, self.operand(wanted)?);
                let found = chars.split(&text).position(|unit| chars.split(&set).any(|member| member == unit));
                spell(found.map_or(0, |index| index + 1))
            }
            b"substr" => {
                let text = self.operand(wanted)?;
                let mut count = || self.operand(wanted).map(|word| integer(&word)?.min(usize::MAX.into()).to_usize());
                let (start, length) = (count()?.and_then(|start| start.checked_sub(1)), count()?.unwrap_or(0));
                chars.split(&text).skip(start.unwrap_or(text.len())).take(length).flatten().copied().collect()
            }
            b"(" => {
                let value = self.binary(0, wanted)?;
                match self.word("expecting ')'")? {
                    b")" => value,
                    other => {
                        return Err(Failure::new(format!("syntax error: expecting ')' instead of {}", curly(other))));
                    }
                }
            }
            b")" => return Err(Failure::new("syntax error: unexpected ')'")),
            word => word.to_vec(),
        };
        self.depth -= 1;
        Ok(value)
    }
}
