//! The `s` command's replacing.

use heimdall_base::CancelToken;
use heimdall_command::Outcome;
use heimdall_patterns::regex::{Captures, Regex};
use heimdall_shell_common::chars::Chars;

use super::lines::check_size;
use super::script::{Case, Part, Substitution};

/// Buffers that last from one substitution to the next.
#[derive(Default)]
pub(super) struct Replacer {
    result: Vec<u8>,
    captures: Captures,
}

impl Replacer {
    /// Changes `text`, and says whether anything matched.
    pub fn apply(
        &mut self,
        command: &Substitution,
        regex: &Regex,
        chars: Chars,
        cancel: &CancelToken,
        text: &mut Vec<u8>,
    ) -> Outcome<bool> {
        let needs_groups = command.replacement.iter().any(|part| matches!(part, Part::Group(1..)));
        let mut matches = regex.on(text)?.matches().until(cancel);
        let (mut count, mut copied) = (0, 0);
        self.result.clear();
        while (command.global || count < command.occurrence)
            && let Some(found) = matches.advance(needs_groups.then_some(&mut self.captures))?
        {
            count += 1;
            if count >= command.occurrence {
                self.result.extend_from_slice(&text[copied..found.start]);
                copied = found.end;
                self.expand(&command.replacement, &text[found], text, chars)?;
            }
        }
        if count < command.occurrence {
            return Ok(false);
        }
        self.result.extend_from_slice(&text[copied..]);
        std::mem::swap(text, &mut self.result);
        Ok(true)
    }

    fn expand(&mut self, replacement: &[Part], matched: &[u8], text: &[u8], chars: Chars) -> Outcome<()> {
        let (mut case_of_next, mut case) = (None, None);
        for part in replacement {
            let mut piece = match part {
                Part::Text(literal) => literal,
                Part::Group(0) => matched,
                Part::Group(group) => self.captures.text(*group, text),
                Part::CaseFromHere(new) => {
                    case = *new;
                    continue;
                }
                Part::CaseOfNext(new) => {
                    case_of_next = Some(*new);
                    continue;
                }
            };
            check_size(self.result.len() + piece.len())?;
            if let Some(case) = case_of_next.take_if(|_| !piece.is_empty()) {
                let first;
                (first, piece) = piece.split_at(chars.offset(piece, 1));
                chars.push_cased(first, case == Case::Upper, &mut self.result);
            }
            match case {
                Some(case) => chars.push_cased(piece, case == Case::Upper, &mut self.result),
                None => self.result.extend_from_slice(piece),
            }
        }
        Ok(())
    }
}
