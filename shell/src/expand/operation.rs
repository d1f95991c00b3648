//! The operators of `${…}` that measure, cut and replace.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_patterns::pattern::{Pattern, bytes, characters, first_char};
use heimdall_shell_syntax::ast::{Arithmetic, Operation, Part, Word};

use super::parameter::{Found, Subject};
use super::{Case, Mode, change_case};
use crate::exec::{Exec, Flow, Interp, Opt};
use crate::vars::{Value, decimal};

/// Which matches `${name/pattern/replacement}` replaces.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    First,
    All,
    Start,
    End,
}

impl Found {
    /// As [`Self::map`], for a change that depends on what a character is.
    pub(super) fn map_characters(
        self,
        shell: &mut Interp,
        change: impl Fn(&Interp, &[u8]) -> Exec<Vec<u8>>,
    ) -> Exec<Self> {
        self.map(shell, |shell, text| match shell.as_characters(text) {
            Cow::Borrowed(text) => change(shell, text),
            Cow::Owned(wide) => change(shell, &wide).map(|changed| bytes::narrow(&changed)),
        })
    }

    /// Changes the value, or each of them.
    pub(super) fn map(
        self,
        shell: &mut Interp,
        mut change: impl FnMut(&mut Interp, &[u8]) -> Exec<Vec<u8>>,
    ) -> Exec<Self> {
        Ok(match self {
            Self::Unset => Self::Unset,
            Self::One(text) => Self::One(Arc::new(change(shell, &text)?)),
            Self::All(value, star) => {
                let (mut changed, mut bytes) = (Vec::with_capacity(value.len()), 0);
                for item in value.iter() {
                    let item = change(shell, item)?;
                    bytes += item.len();
                    shell.check_cancel().and_then(|()| shell.check_value_size(bytes))?;
                    changed.push(item);
                }
                Self::All(Value::list(changed), star)
            }
        })
    }
}

impl Interp {
    pub(super) fn apply_operation(&mut self, subject: Subject, operation: &Operation) -> Exec<Found> {
        match (operation, &subject.found) {
            (Operation::Transform(letter), _) => self.transform(subject, *letter),
            (Operation::Length, Found::Unset) => Ok(Found::One(Arc::new(decimal(0)))),
            (Operation::Length, Found::One(text)) => Ok(Found::One(Arc::new(decimal(self.length(text))))),
            (Operation::Length, Found::All(value, _)) => Ok(Found::One(Arc::new(decimal(value.len())))),
            (_, Found::Unset) => Ok(Found::Unset),
            (Operation::Keys, Found::All(value, star)) => Ok(Found::All(Value::list(value.keys()), *star)),
            (Operation::Slice(offset, length), _) => self.slice(subject.found, offset, length.as_ref()),
            (Operation::Strip { suffix, longest, pattern }, _) => {
                let pattern = self.word_pattern(pattern, false, false)?;
                subject.found.map_characters(self, |shell, text| {
                    Ok(if *suffix {
                        text[..pattern.suffix(text, *longest, &shell.cancel).unwrap_or(text.len())].to_vec()
                    } else {
                        text[pattern.prefix(text, *longest, &shell.cancel).unwrap_or(0)..].to_vec()
                    })
                })
            }
            (Operation::Replace { all, pattern, replacement }, _) => {
                self.replace(subject.found, *all, pattern, replacement)
            }
            (Operation::ChangeCase { operator, all, pattern }, _) => {
                let case = match operator {
                    b'^' => Case::Upper,
                    b',' => Case::Lower,
                    _ => Case::Swapped,
                };
                let only =
                    if pattern.parts.is_empty() { None } else { Some(self.word_pattern(pattern, false, false)?) };
                subject.found.map_characters(self, |shell, text| {
                    let selects =
                        |character: &[u8]| only.as_ref().is_none_or(|it| it.matches(character, &shell.cancel));
                    Ok(change_case(text, case, *all, selects))
                })
            }
            _ => Ok(subject.found),
        }
    }

    /// Expands and compiles a pattern.
    pub(crate) fn word_pattern(&mut self, word: &Word, extended: bool, folds_case: bool) -> Exec<Arc<Pattern>> {
        if let Some(text) = word.as_literal() {
            return Ok(self.pattern(text, extended, folds_case));
        }
        let text = self.expand_pattern(word)?;
        Ok(self.pattern(&text, extended, folds_case))
    }

    /// Whether each byte of `text` is a character.
    pub(crate) fn counts_bytes(&self, text: &[u8]) -> bool {
        let locale =
            || ["LC_ALL", "LC_CTYPE", "LANG"].iter().filter_map(|it| self.variable(it)).find(|it| !it.is_empty());
        text.is_ascii() || matches!(locale(), Some(b"C" | b"POSIX"))
    }

    /// `text` as a pattern must see it in this locale.
    pub(crate) fn as_characters<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        if !text.is_ascii() && self.counts_bytes(text) { bytes::widen(text).into() } else { text.into() }
    }

    fn length(&self, text: &[u8]) -> usize {
        if self.counts_bytes(text) { text.len() } else { characters(text).count() }
    }

    fn slice(&mut self, found: Found, offset: &Arithmetic, length: Option<&Arithmetic>) -> Exec<Found> {
        Ok(match found {
            Found::Unset => Found::Unset,
            Found::One(text) | Found::All(Value::Scalar(text), _) => {
                let (offset, count) = self.slice_bounds(offset, length)?;
                let range = character_range(self.length(&text) as i64, offset, count);
                let range = range.ok_or_else(|| self.negative_length(length))?;
                Found::One(Arc::new(if self.counts_bytes(&text) {
                    text[range].to_vec()
                } else {
                    characters(&text).take(range.end).skip(range.start).flatten().copied().collect()
                }))
            }
            Found::All(value, star) => {
                // Bash counts the elements of an associative array from 1, and never takes fewer than one.
                let is_assoc = matches!(value, Value::Assoc(_));
                let (first, count) = self.element_range(value.end() + i64::from(is_assoc), offset, length)?;
                let count = if is_assoc && first > 0 { count.max(1) } else { count };
                let items = match &value {
                    Value::Indexed(array) => Value::list(array.iter_from(first).take(count).map(|(_, item)| item)),
                    other => Value::list(other.iter().skip((first as usize).saturating_sub(1)).take(count)),
                };
                Found::All(items, star)
            }
        })
    }

    fn slice_bounds(&mut self, offset: &Arithmetic, length: Option<&Arithmetic>) -> Exec<(i64, Option<i64>)> {
        Ok((self.arithmetic(offset)?, length.map(|length| self.arithmetic(length)).transpose()?))
    }

    /// The first index and the count of a slice, in a list whose indices end before `end`.
    pub(super) fn element_range(
        &mut self,
        end: i64,
        offset: &Arithmetic,
        length: Option<&Arithmetic>,
    ) -> Exec<(i64, usize)> {
        let (offset, count) = self.slice_bounds(offset, length)?;
        let first = if offset < 0 { offset.saturating_add(end) } else { offset };
        if !(0..=end).contains(&first) {
            return Ok((0, 0));
        }
        Ok((first, count.map_or(Ok(usize::MAX), usize::try_from).map_err(|_| self.negative_length(length))?))
    }

    fn negative_length(&self, length: Option<&Arithmetic>) -> Flow {
        self.error(format_args!("{}: substring expression < 0", length.map_or(&[][..], |it| &it.word.text).as_bstr()));
        Flow::Abort
    }

    fn replace(&mut self, found: Found, all: bool, pattern: &Word, replacement: &Word) -> Exec<Found> {
        let text = self.expand_pattern(pattern)?;
        let (reach, text) = match &text[..] {
            _ if all => (Reach::All, &text[..]),
            [b'#', rest @ ..] => (Reach::Start, rest),
            [b'%', rest @ ..] => (Reach::End, rest),
            _ => (Reach::First, &text[..]),
        };
        let pattern = self.pattern(text, false, true);
        let has_ampersand = |text: &[u8]| text.find_byteset("&\\").is_some();
        let template = self.options.has(Opt::PatsubReplacement)
            && !matches!(&replacement.parts[..], [Part::Literal(text)] if !has_ampersand(text));
        let replacement = self.expand_as(replacement, if template { Mode::Replacement } else { Mode::Text })?;
        if text.is_empty() && matches!(reach, Reach::First | Reach::All) {
            return Ok(found);
        }
        found.map_characters(self, |shell, mut rest| {
            let mut out = Vec::with_capacity(rest.len());
            while let Some(range) = shell.next_match(&pattern, rest, reach) {
                out.extend_from_slice(&rest[..range.start]);
                if template {
                    fill_in(&replacement, &rest[range.clone()], &mut out);
                } else {
                    out.extend_from_slice(&replacement);
                }
                shell.check_value_size(out.len())?;
                // After an empty match, one character is passed over.
                let skipped = first_char(&rest[range.end..]).filter(|_| range.is_empty()).map_or(0, |(_, len)| len);
                out.extend_from_slice(&rest[range.end..range.end + skipped]);
                rest = &rest[range.end + skipped..];
                if reach != Reach::All || rest.is_empty() {
                    break;
                }
            }
            out.extend_from_slice(rest);
            Ok(out)
        })
    }

    fn next_match(&self, pattern: &Pattern, text: &[u8], reach: Reach) -> Option<Range<usize>> {
        match reach {
            Reach::Start => Some(0..pattern.prefix(text, true, &self.cancel)?),
            Reach::End => Some(pattern.suffix(text, true, &self.cancel)?..text.len()),
            Reach::First | Reach::All => pattern.find(text, &self.cancel),
        }
    }
}

/// The characters that a slice takes, or `None` if a negative count ends it before its start.
fn character_range(len: i64, offset: i64, count: Option<i64>) -> Option<Range<usize>> {
    let start = if offset < 0 { offset.saturating_add(len) } else { offset };
    if !(0..=len).contains(&start) {
        return Some(0..0);
    }
    let end = match count {
        Some(count @ ..0) => count.saturating_add(len),
        Some(count) => start.saturating_add(count).min(len),
        None => len,
    };
    (end >= start).then_some(start as usize..end as usize)
}

/// Appends `template` with `matched` in place of each `&`.
fn fill_in(mut template: &[u8], matched: &[u8], out: &mut Vec<u8>) {
    loop {
        template = match template {
            [] => return,
            [b'&', rest @ ..] => {
                out.extend_from_slice(matched);
                rest
            }
            [b'\\', byte @ (b'&' | b'\\'), rest @ ..] | [byte, rest @ ..] => {
                out.push(*byte);
                rest
            }
        };
    }
}
