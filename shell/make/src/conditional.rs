//! `ifeq`, `ifdef` and their kin.

use bstr::ByteSlice;
use heimdall_command::Outcome;

use crate::Make;
use crate::syntax::{closing_bracket, first_word, split_arguments};

/// The state of one open conditional.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Branch {
    Taken,
    /// None has been taken yet.
    Waiting,
    /// An earlier one was taken, or the whole conditional lies in a branch that was not.
    Done,
}

/// The two sides of `(a,b)` or `"a" 'b'`.
fn operands(text: &[u8]) -> Option<[&[u8]; 2]> {
    if text.starts_with(b"(") {
        let [first, second] = split_arguments(&text[1..closing_bracket(text)?], b'(', 2)[..] else { return None };
        return Some([first.trim_ascii_end(), second.trim_ascii_start()]);
    }
    let quoted = |text| match <[u8]>::trim_ascii_start(text) {
        [quote @ (b'"' | b'\''), rest @ ..] => rest.find_byte(*quote).map(|end| (&rest[..end], &rest[end + 1..])),
        _ => None,
    };
    let (first, rest) = quoted(text)?;
    Some([first, quoted(rest)?.0])
}

impl Make<'_> {
    fn test(&mut self, keyword: &[u8], rest: &[u8]) -> Outcome<Branch> {
        let holds = match (keyword, operands(rest)) {
            (b"ifdef" | b"ifndef", _) => {
                let name = self.expand(rest)?;
                self.variables.get(name.trim()).is_some_and(|variable| !variable.value.is_empty())
            }
            (b"ifeq" | b"ifneq", Some([first, second])) => self.expand(first)? == self.expand(second)?,
            _ => return Err(self.stop("invalid syntax in conditional")),
        };
        Ok(if holds != keyword.starts_with(b"ifn") { Branch::Taken } else { Branch::Waiting })
    }

    /// Gives whether the line was part of a conditional.
    pub fn read_conditional(&mut self, line: &[u8], open: &mut Vec<Branch>) -> Outcome<bool> {
        let (keyword, rest) = first_word(line);
        let branch = match keyword {
            b"ifdef" | b"ifndef" | b"ifeq" | b"ifneq" if open.iter().any(|branch| *branch != Branch::Taken) => {
                Some(Branch::Done)
            }
            b"ifdef" | b"ifndef" | b"ifeq" | b"ifneq" => Some(self.test(keyword, rest)?),
            b"else" | b"endif" => match open.pop() {
                None => return Err(self.stop(format_args!("extraneous '{}'", keyword.as_bstr()))),
                Some(_) if keyword == b"endif" => None,
                Some(Branch::Waiting) if rest.is_empty() => Some(Branch::Taken),
                Some(Branch::Waiting) => Some(self.test(first_word(rest).0, first_word(rest).1)?),
                Some(_) => Some(Branch::Done),
            },
            _ => return Ok(false),
        };
        open.extend(branch);
        Ok(true)
    }
}
