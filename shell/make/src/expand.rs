//! Replacing each `$…` in a text.

use bstr::ByteSlice;
use heimdall_command::Outcome;

use crate::syntax::{closing_bracket, first_word, split_arguments, stem, with_stem, words};
use crate::variables::{Origin, Variable};
use crate::{Make, Text, functions};

/// The longest text that an expansion may give.
const MAX_TEXT: usize = 256 << 20;

pub(crate) fn join<T: AsRef<[u8]>>(words: impl IntoIterator<Item = T>) -> Text {
    bstr::join(" ", words.into_iter().filter(|word| !word.as_ref().is_empty()))
}

pub(crate) fn substitute(pattern: &[u8], replacement: &[u8], text: &[u8]) -> Text {
    join(words(text).map(|word| match stem(pattern, word) {
        Some(stem) if pattern.contains(&b'%') => with_stem(replacement, stem),
        Some(_) => replacement.to_vec(),
        None => word.to_vec(),
    }))
}

impl Make<'_> {
    pub fn check_size(&self, len: usize) -> Outcome<()> {
        if len > MAX_TEXT {
            Err(self.stop(format_args!("an expansion is longer than {} MiB", MAX_TEXT >> 20)))
        } else {
            Ok(())
        }
    }

    pub fn expand(&mut self, mut text: &[u8]) -> Outcome<Text> {
        let mut out = Text::new();
        while let Some((literal, rest)) = text.split_once_str("$") {
            out.extend_from_slice(literal);
            self.check_depth()?;
            let (value, len) = match rest {
                [] | [b'$', ..] => (b"$".to_vec(), rest.len().min(1)),
                [open @ (b'(' | b'{'), ..] => {
                    let end = closing_bracket(rest).ok_or_else(|| self.stop("unterminated variable reference"))?;
                    (self.expand_reference(&rest[1..end], *open)?, end + 1)
                }
                [name, ..] => (self.value_of(&[*name])?, 1),
            };
            out.extend(value);
            self.check_size(out.len())?;
            text = &rest[len..];
        }
        out.extend_from_slice(text);
        Ok(out)
    }

    fn expand_reference(&mut self, inside: &[u8], open: u8) -> Outcome<Text> {
        let (name, rest) = first_word(inside);
        if let Some(arity) = functions::arity(name).filter(|_| inside.starts_with(name) && inside.len() > name.len()) {
            return self.call_function(name, &split_arguments(rest, open, *arity.end()), false);
        }
        let inside = self.expand(inside)?;
        let Some((name, (from, to))) =
            inside.split_once_str(":").and_then(|(name, rest)| Some((name, rest.split_once_str("=")?)))
        else {
            return self.value_of(&inside);
        };
        let start: &[u8] = if from.contains(&b'%') { b"" } else { b"%" };
        Ok(substitute(&[start, from].concat(), &[start, to].concat(), &self.value_of(name)?))
    }

    pub fn value_of(&mut self, name: &[u8]) -> Outcome<Text> {
        if self.variables.expanding.iter().any(|known| known == name)
            && let Some(variable) = self.variables.get(name).filter(|it| it.is_recursive)
        {
            self.place = variable.place.clone();
            return Err(
                self.stop(format_args!("Recursive variable '{}' references itself (eventually)", name.as_bstr()))
            );
        }
        match (name, self.variables.get(name).is_some()) {
            (b".VARIABLES", _) => return Ok(join(self.variables.global.keys())),
            ([automatic, part @ (b'D' | b'F')], false) if b"@<^+?*|".contains(automatic) => {
                let template: &[u8] = if *part == b'D' { b"$(patsubst %/,%,$(dir $_))" } else { b"$(notdir $_)" };
                return self.expand(&template.replace("_", [*automatic]));
            }
            (_, false) if self.settings.warns_of_undefined && self.place.file.is_some() => {
                self.warn_at(&self.place, format_args!("warning: undefined variable '{}'", name.as_bstr()));
            }
            _ => {}
        }
        self.variables.expanding.push(name.to_vec());
        let value = self.value_within(name, self.variables.scopes.len());
        self.variables.expanding.pop();
        value
    }

    /// The value as the first `depth` scopes have it.
    pub fn value_within(&mut self, name: &[u8], depth: usize) -> Outcome<Text> {
        let Some((variable, below)) = self.variables.find(name, depth).map(|(it, below)| (it.clone(), below)) else {
            return Ok(Text::new());
        };
        let start =
            below.filter(|_| variable.appends).map_or(Ok(Text::new()), |below| self.value_within(name, below))?;
        let own = if variable.is_recursive { self.expand(&variable.value)? } else { variable.value.to_vec() };
        Ok(if start.is_empty() { own } else { [start, own].join(&b' ') })
    }

    /// Does `work` with some automatic variables.
    pub fn with_bindings<T>(
        &mut self,
        bindings: impl IntoIterator<Item = (Text, Text)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.variables.scopes.push(
            bindings.into_iter().map(|(name, value)| (name, Variable::simple(value, Origin::Automatic))).collect(),
        );
        let result = work(self);
        self.variables.scopes.pop();
        result
    }
}
