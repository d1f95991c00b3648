//! `${name@Q}` and its kin, and changes of case.

use std::sync::Arc;

use heimdall_patterns::pattern::characters;
use heimdall_shell_common::format::{Dialect, decode_escapes};

use super::parameter::{Found, Subject};
use crate::exec::{Exec, Interp};
use crate::vars::{Attributes, Value, Var, quote};

#[derive(Clone, Copy)]
pub(crate) enum Case {
    Upper,
    Lower,
    Swapped,
}

/// Changes the first character, or all of them, where `selects` agrees.
pub(crate) fn change_case(text: &[u8], case: Case, all: bool, selects: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for (index, bytes) in characters(text).enumerate() {
        let Some(character) = bstr::decode_utf8(bytes).0.filter(|_| (all || index == 0) && selects(bytes)) else {
            out.extend_from_slice(bytes);
            continue;
        };
        let raise = matches!(case, Case::Upper) || (matches!(case, Case::Swapped) && character.is_lowercase());
        if let [byte] = bytes {
            out.push(if raise { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() });
            continue;
        }
        // As in C, one character never becomes two: `ß` stays.
        let changed = match character.to_uppercase() {
            _ if !raise => character.to_lowercase().next(),
            mut upper if upper.len() == 1 => upper.next(),
            _ => None,
        };
        out.extend_from_slice(changed.unwrap_or(character).encode_utf8(&mut [0; 4]).as_bytes());
    }
    out
}

impl Interp {
    pub(super) fn transform(&mut self, subject: Subject, letter: u8) -> Exec<Found> {
        let variable = subject.place.as_ref().and_then(|place| Some((&*place.name, self.var_at(place)?)));
        match (letter, subject.found) {
            (b'a', found) => {
                let letters = variable.map(|(_, var)| var.attributes.letters()).unwrap_or_default();
                match found {
                    Found::All(ref value, _) if value.len() > 0 => found.map(self, |_, _| Ok(letters.clone())),
                    Found::All(..) if letters.is_empty() => Ok(found),
                    _ => Ok(Found::One(Arc::new(letters))),
                }
            }
            (b'A', Found::All(value, star)) if subject.place.is_none() => {
                let quoted = value.items().into_iter().map(|item| quote::always(&item));
                let words = [b"set".to_vec(), b"--".to_vec()].into_iter().filter(|_| value.len() > 0).chain(quoted);
                Ok(Found::All(Value::list(words), star))
            }
            (b'A', found) => Ok(variable.map_or(Found::Unset, |(name, var)| assignment(name, var, found))),
            (b'K' | b'k', Found::All(value @ (Value::Indexed(_) | Value::Assoc(_)), star)) if variable.is_some() => {
                let pairs = value.keys().into_iter().zip(value.items());
                if letter == b'k' {
                    return Ok(Found::All(Value::list(pairs.flat_map(<[_; 2]>::from)), star));
                }
                let mut text = bstr::join(" ", pairs.flat_map(|(key, item)| [quote::key(&key), quote::double(&item)]));
                if matches!(value, Value::Assoc(_)) && !text.is_empty() {
                    text.push(b' ');
                }
                Ok(Found::One(Arc::new(text)))
            }
            (b'P', found) => found.map(self, Self::expand_prompt),
            (b'E', found) => found.map(self, |_, text| {
                let mut out = Vec::new();
                decode_escapes(text, Dialect::AnsiC, &mut out);
                Ok(out)
            }),
            (b'U' | b'u', found) => {
                found.map_characters(self, |_, text| Ok(change_case(text, Case::Upper, letter == b'U', |_| true)))
            }
            (b'L', found) => found.map_characters(self, |_, text| Ok(change_case(text, Case::Lower, true, |_| true))),
            (_, found) => found.map(self, |shell, text| {
                Ok(if !text.is_ascii() && shell.counts_bytes(text) {
                    quote::bytewise(text)
                } else {
                    quote::always(text)
                })
            }),
        }
    }
}

/// The command that would make the variable again.
fn assignment(name: &str, var: &Var, found: Found) -> Found {
    let mut var = var.clone();
    var.value = match found {
        Found::Unset if var.attributes == Attributes::NONE => return Found::Unset,
        Found::Unset => Value::Unset,
        Found::One(text) => Value::Scalar(text),
        Found::All(value, _) => value,
    };
    Found::One(Arc::new(if var.attributes == Attributes::NONE {
        [name.as_bytes(), &quote::assigned(&var.value, quote::always)].concat()
    } else {
        quote::declaration(name, &var, quote::always)
    }))
}
