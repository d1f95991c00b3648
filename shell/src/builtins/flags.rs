//! The options of builtins: single letters, before the operands.

use super::{Args, usage_error};
use crate::exec::{Exec, Interp};

pub(super) struct Flags<'a> {
    /// Each sign, letter and value, in the order given.
    given: Vec<(u8, u8, &'a [u8])>,
    pub operands: Args<'a>,
}

impl<'a> Flags<'a> {
    /// `known` is as for `getopts`. If it starts with `+`, so may an option.
    pub fn parse(shell: &Interp, mut args: Args<'a>, known: &str) -> Exec<Self> {
        let (known, mut given) = (known.as_bytes(), Vec::new());
        while let Some(&[sign, ref letters @ ..]) = args.first().map(Vec::as_slice) {
            if letters.is_empty() || !(sign == b'-' || (sign == b'+' && known.starts_with(b"+"))) {
                break;
            }
            args = &args[1..];
            if (sign, letters) == (b'-', b"-") {
                break;
            }
            let mut letters = letters;
            while let Some(&letter) = letters.split_off_first() {
                let refuse = |problem: &str| {
                    shell.complain(format_args!("{}{}: {problem}", char::from(sign), letter.escape_ascii()));
                    usage_error(shell)
                };
                let at = known.iter().position(|&it| it == letter && !b":+".contains(&it));
                let value = match known.get(at.ok_or_else(|| refuse("invalid option"))? + 1) {
                    Some(b':') if letters.is_empty() => {
                        args.split_off_first().ok_or_else(|| refuse("option requires an argument"))?
                    }
                    Some(b':') => std::mem::take(&mut letters),
                    _ => &[][..],
                };
                given.push((sign, letter, value));
            }
        }
        Ok(Self { given, operands: args })
    }

    pub fn has(&self, letter: u8) -> bool {
        self.value(letter).is_some()
    }

    pub fn value(&self, letter: u8) -> Option<&'a [u8]> {
        self.given.iter().rfind(|it| (it.0, it.1) == (b'-', letter)).map(|it| it.2)
    }

    /// The letters that came with `sign`, and their values.
    pub fn signed(&self, sign: u8) -> impl Iterator<Item = (u8, &'a [u8])> {
        self.given.iter().filter(move |it| it.0 == sign).map(|it| (it.1, it.2))
    }

    /// Which of these letters came last.
    pub fn last_of(&self, letters: &[u8]) -> Option<u8> {
        self.given.iter().map(|it| it.1).rfind(|letter| letters.contains(letter))
    }

    /// The value of an option as a number. `problem` describes one that is none.
    pub fn number<T: TryFrom<i64>>(&self, shell: &Interp, letter: u8, problem: &str) -> Exec<Option<T>> {
        self.value(letter)
            .map(|text| super::number(text).ok_or_else(|| super::refuse(shell, text, problem)))
            .transpose()
    }
}
