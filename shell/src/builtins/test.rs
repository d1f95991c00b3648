//! `test` and `[`.

use bstr::ByteSlice;
use heimdall_shell_syntax::{BINARY_TESTS, UNARY_TESTS};

use super::{Args, Builtin, number};
use crate::exec::{Exec, Flow, Interp};

pub(super) const TEST: Builtin = Builtin {
    name: "test",
    synopsis: "[expr]",
    help: "Succeeds if a condition holds.
  -e -f -d -L -s -r -w -x FILE  it exists, is a file, a directory, a link, not empty, readable, writable, executable
  A -nt B, -ot, -ef             newer, older, the same file
  -z -n TEXT                    empty, not empty
  A = B, !=, <, >               as text
  A -eq B, -ne -lt -le -gt -ge  as integers
  -v NAME, -o OPTION            it is set
  ! A, A -a B, A -o B, ( A )    not, and, or, grouping",
    run: |shell, args| Ok((!by_count(shell, args)?).into()),
};
pub(super) const BRACKET: Builtin = Builtin { name: "[", synopsis: "arg... ]", run: bracket, ..TEST };

fn bracket(shell: &mut Interp, args: Args) -> Exec {
    match args.split_last() {
        Some((last, args)) if last == b"]" => Ok((!by_count(shell, args)?).into()),
        _ => Err(shell.misuse("missing `]'")),
    }
}

fn unary_operator(word: &[u8]) -> Option<u8> {
    match *word {
        [b'-', letter] if UNARY_TESTS.contains(&letter) => Some(letter),
        _ => None,
    }
}

fn binary_operator(word: &[u8]) -> Option<&'static str> {
    BINARY_TESTS.into_iter().find(|operator| operator.as_bytes() == word)
}

fn bad_word(shell: &Interp, word: &[u8], problem: &str) -> Flow {
    shell.misuse(format_args!("{}: {problem}", word.as_bstr()))
}

fn compare(shell: &mut Interp, left: &[u8], operator: &str, right: &[u8]) -> Exec<bool> {
    shell.binary_test(left, operator, right, |shell, text| {
        number(text).ok_or_else(|| bad_word(shell, text, "integer expression expected"))
    })
}

/// Up to four arguments, POSIX goes by their number, so that an operand may look like an operator.
fn by_count(shell: &mut Interp, args: Args) -> Exec<bool> {
    match args {
        [] => Ok(false),
        [word] => Ok(!word.is_empty()),
        [left, operator, right] if let Some(operator) = binary_operator(operator) => {
            compare(shell, left, operator, right)
        }
        [left, operator, right] if operator == b"-a" => Ok(!left.is_empty() && !right.is_empty()),
        [left, operator, right] if operator == b"-o" => Ok(!left.is_empty() || !right.is_empty()),
        [not, rest @ ..] if not == b"!" && rest.len() <= 3 => Ok(!by_count(shell, rest)?),
        [operator, operand] => {
            let letter =
                unary_operator(operator).ok_or_else(|| bad_word(shell, operator, "unary operator expected"))?;
            shell.unary_test(letter, operand)
        }
        [open, inside @ .., close] if open == b"(" && close == b")" && inside.len() <= 2 => by_count(shell, inside),
        [_, operator, _] => Err(bad_word(shell, operator, "binary operator expected")),
        _ => {
            let mut expression = Expression { shell, rest: args };
            let value = expression.any()?;
            let rest = expression.rest;
            match rest.first() {
                None => Ok(value),
                Some(word) if word.starts_with(b"-") => {
                    Err(shell.misuse(format_args!("syntax error: `{}' unexpected", word.as_bstr())))
                }
                Some(_) => Err(shell.misuse("too many arguments")),
            }
        }
    }
}

struct Expression<'a, 'b> {
    shell: &'a mut Interp,
    rest: Args<'b>,
}

impl Expression<'_, '_> {
    fn eat(&mut self, word: &str) -> bool {
        self.rest.first().is_some_and(|first| first == word.as_bytes()) && self.rest.split_off_first().is_some()
    }

    fn any(&mut self) -> Exec<bool> {
        let mut value = self.all()?;
        while self.eat("-o") {
            value |= self.all()?;
        }
        Ok(value)
    }

    fn all(&mut self) -> Exec<bool> {
        let mut value = self.term()?;
        while self.eat("-a") {
            value &= self.term()?;
        }
        Ok(value)
    }

    fn term(&mut self) -> Exec<bool> {
        self.shell.check_stack()?;
        if self.eat("!") {
            return Ok(!self.term()?);
        }
        if self.eat("(") {
            let value = self.any()?;
            return if self.eat(")") { Ok(value) } else { Err(self.shell.misuse("`)' expected")) };
        }
        let (value, used) = match self.rest {
            [] => return Err(self.shell.misuse("argument expected")),
            [left, operator, right, ..] if let Some(operator) = binary_operator(operator) => {
                (compare(self.shell, left, operator, right)?, 3)
            }
            [operator, operand, ..] if let Some(letter) = unary_operator(operator) => {
                (self.shell.unary_test(letter, operand)?, 2)
            }
            [word, ..] => (!word.is_empty(), 1),
        };
        self.rest = &self.rest[used..];
        Ok(value)
    }
}
