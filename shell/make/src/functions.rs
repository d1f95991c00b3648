//! The built-in functions.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::RangeInclusive;

use bstr::ByteSlice;
use heimdall_command::Outcome;
use heimdall_vfs::{OpenOptions, path};

use crate::expand::{join, substitute};
use crate::syntax::{first_word, quoted_words, stem, words};
use crate::variables::Origin;
use crate::{Make, Text};

/// How many arguments the function of this name takes.
pub(crate) fn arity(name: &[u8]) -> Option<RangeInclusive<usize>> {
    Some(match name {
        b"abspath" | b"basename" | b"dir" | b"error" | b"eval" | b"firstword" | b"flavor" | b"info" | b"lastword" => {
            1..=1
        }
        b"notdir" | b"origin" | b"realpath" | b"shell" | b"sort" | b"strip" | b"suffix" | b"value" | b"warning" => {
            1..=1
        }
        b"wildcard" | b"words" => 1..=1,
        b"addprefix" | b"addsuffix" | b"filter" | b"filter-out" | b"findstring" | b"join" | b"word" => 2..=2,
        b"foreach" | b"patsubst" | b"subst" | b"wordlist" => 3..=3,
        b"file" => 1..=2,
        b"if" => 2..=3,
        b"and" | b"call" | b"or" => 1..=usize::MAX,
        _ => return None,
    })
}

fn name_start(path: &[u8]) -> usize {
    path.rfind_byte(b'/').map_or(0, |slash| slash + 1)
}

fn suffix_start(path: &[u8]) -> usize {
    path.rfind_byte(b'.').filter(|&dot| dot >= name_start(path)).unwrap_or(path.len())
}

fn filter(patterns: &[u8], text: &[u8], keeps_matches: bool) -> Text {
    let (wild, plain): (foldhash::HashSet<_>, foldhash::HashSet<_>) =
        words(patterns).partition(|pattern| pattern.contains(&b'%'));
    join(words(text).filter(|word| {
        (plain.contains(word) || wild.iter().any(|pattern| stem(pattern, word).is_some())) == keeps_matches
    }))
}

/// The functions that only look at their arguments.
fn call_pure(name: &[u8], args: &[Text]) -> Option<Text> {
    let all = words(args.last()?);
    Some(match (name, args) {
        (b"subst", [from, to, text]) if from.is_empty() => [&text[..], to].concat(),
        (b"subst", [from, to, text]) => text.replace(from, to),
        (b"patsubst", [pattern, replacement, text]) => substitute(pattern, replacement, text),
        (b"findstring", [wanted, text]) => {
            if text.contains_str(wanted) {
                wanted.clone()
            } else {
                Text::new()
            }
        }
        (b"filter" | b"filter-out", [patterns, text]) => filter(patterns, text, name == b"filter"),
        (b"addprefix", [prefix, _]) => join(all.map(|word| [prefix, word].concat())),
        (b"addsuffix", [suffix, _]) => join(all.map(|word| [word, suffix].concat())),
        (b"join", [first, _]) => {
            let (mut first, mut second) = (words(first), all);
            let pairs =
                std::iter::repeat_with(|| [first.next(), second.next()].map(Option::unwrap_or_default).concat());
            join(pairs.take_while(|pair| !pair.is_empty()))
        }
        (b"strip", _) => join(all),
        (b"sort", _) => join(all.collect::<BTreeSet<_>>()),
        (b"words", _) => all.count().to_string().into(),
        (b"firstword", _) => join(all.take(1)),
        (b"lastword", _) => join(all.rev().take(1)),
        (b"dir", _) => join(all.map(|word| if word.contains(&b'/') { &word[..name_start(word)] } else { b"./" })),
        (b"notdir", _) => bstr::join(" ", all.map(|word| &word[name_start(word)..])),
        (b"suffix", _) => join(all.map(|word| &word[suffix_start(word)..])),
        (b"basename", _) => bstr::join(" ", all.map(|word| &word[..suffix_start(word)])),
        _ => return None,
    })
}

impl Make<'_> {
    fn number(&self, text: &[u8], function: &str) -> Outcome<usize> {
        let number = text.trim().to_str().ok().and_then(|digits| digits.parse().ok());
        number.ok_or_else(|| {
            self.stop(format_args!("non-numeric argument to '{function}' function: '{}'", text.as_bstr()))
        })
    }

    fn word_range(&self, first: &[u8], last: &[u8], text: &[u8], function: &str) -> Outcome<Text> {
        let zero = || self.stop(format_args!("first argument to '{function}' function must be greater than 0"));
        let skipped = self.number(first, function)?.checked_sub(1).ok_or_else(zero)?;
        // The blanks between the words are kept as they are.
        let after =
            |count: usize| (0..count.min(text.len())).fold(text.trim_ascii_start(), |rest, _| first_word(rest).1);
        let (rest, beyond) = (after(skipped), after(self.number(last, function)?));
        Ok(rest[..rest.len().saturating_sub(beyond.len())].trim_ascii_end().to_vec())
    }

    fn call_variable(&mut self, args: Vec<Text>) -> Outcome<Text> {
        let name = args[0].trim_ascii().to_vec();
        if arity(&name).is_some() {
            return self.call_function(&name, &args[1..].iter().map(Vec::as_slice).collect::<Vec<_>>(), true);
        }
        // The arguments of an outer call must not show through.
        let is_bound = |number: &usize| {
            self.variables.get(number.to_string().as_bytes()).is_some_and(|it| it.origin == Origin::Automatic)
        };
        let count = (args.len()..).find(|number| !is_bound(number)).unwrap_or(args.len());
        let values = args.into_iter().chain(std::iter::repeat(Text::new()));
        self.with_bindings((0..count).map(|number| number.to_string().into()).zip(values), |make| {
            make.value_within(&name, make.variables.scopes.len())
        })
    }

    fn access_file(&mut self, operation: &[u8], text: Option<&Text>) -> Outcome<Text> {
        let (sign, name) = operation.trim_ascii().split_at(operation.trim_ascii().find_not_byteset("<>").unwrap_or(0));
        let options = match sign {
            b"<" => {
                return Ok(self
                    .fs
                    .read(name.trim())
                    .map(|text| text.strip_suffix(b"\n").unwrap_or(&text).to_vec())
                    .unwrap_or_default());
            }
            b">" => OpenOptions::REPLACE,
            b">>" => OpenOptions::APPEND,
            _ => return Err(self.stop(format_args!("file: invalid file operation: {}", operation.as_bstr()))),
        };
        let line = text.map(|text| [text.strip_suffix(b"\n").unwrap_or(text), b"\n"].concat()).unwrap_or_default();
        let written = self
            .context
            .output(&self.fs.absolute(name.trim()), options)
            .and_then(|mut file| file.write_all(&line).and_then(|()| file.close()));
        written
            .map(|()| Text::new())
            .map_err(|error| self.stop(format_args!("open: {}: {error}", name.trim().as_bstr())))
    }

    /// The functions that expand only some of their arguments.
    fn call_lazy(&mut self, name: &[u8], args: &[&[u8]]) -> Outcome<Option<Text>> {
        let mut value = Text::new();
        match (name, args) {
            (b"if", [condition, branches @ ..]) => {
                let branch = branches.get(usize::from(self.expand(condition.trim_ascii())?.is_empty()));
                value = self.expand(branch.copied().unwrap_or_default())?;
            }
            (b"and" | b"or", _) => {
                for arg in args {
                    value = self.expand(arg.trim_ascii())?;
                    if value.is_empty() == (name == b"and") {
                        break;
                    }
                }
            }
            (b"foreach", [variable, list, body]) => {
                let (variable, list) = (self.expand(variable)?.trim_ascii().to_vec(), self.expand(list)?);
                for word in words(&list) {
                    value.extend(self.with_bindings([(variable.clone(), word.to_vec())], |make| make.expand(body))?);
                    value.push(b' ');
                    self.check_size(value.len())?;
                }
                value.pop();
            }
            _ => return Ok(None),
        }
        Ok(Some(value))
    }

    pub fn call_function(&mut self, name: &[u8], args: &[&[u8]], are_expanded: bool) -> Outcome<Text> {
        let arity = arity(name).unwrap_or(0..=0);
        if args.len() < *arity.start() {
            return Err(self.stop(format_args!(
                "insufficient number of arguments ({}) to function '{}'",
                args.len(),
                name.as_bstr()
            )));
        }
        let args = &args[..args.len().min(*arity.end())];
        if let Some(value) = self.call_lazy(name, args)? {
            return Ok(value);
        }
        let args: Vec<_> = args
            .iter()
            .map(|arg| if are_expanded { Ok(arg.to_vec()) } else { self.expand(arg) })
            .collect::<Outcome<_>>()?;
        if let Some(value) = call_pure(name, &args) {
            return Ok(value);
        }
        let (first, variable) = (&args[0], self.variables.get(&args[0]));
        Ok(match name {
            b"word" => self.word_range(first, first, &args[1], "word")?,
            b"wordlist" => self.word_range(first, &args[1], &args[2], "wordlist")?,
            b"wildcard" => join(quoted_words(first).iter().flat_map(|pattern| self.glob(pattern))),
            b"realpath" => join(words(first).filter_map(|name| self.fs.canonicalize(name).ok())),
            b"abspath" => join(words(first).map(|name| path::normalize(&self.fs.absolute(name)))),
            b"value" => variable.map(|variable| variable.value.to_vec()).unwrap_or_default(),
            b"flavor" => variable.map_or("undefined", |it| if it.is_recursive { "recursive" } else { "simple" }).into(),
            b"origin" => variable.map_or("undefined", |variable| variable.origin.name()).into(),
            b"shell" => self.capture(first)?,
            b"file" => self.access_file(first, args.get(1))?,
            b"call" => self.call_variable(args)?,
            b"eval" => self.read_text(first, self.place.clone(), Origin::File).map(|()| Text::new())?,
            b"info" => self.print(first).map(|()| Text::new())?,
            b"warning" => {
                self.warn_at(&self.place, first.as_bstr());
                Text::new()
            }
            _ => return Err(self.stop(first.as_bstr())),
        })
    }
}
