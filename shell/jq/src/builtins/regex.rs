//! The builtins on regular expressions, with Oniguruma's flags.

use std::borrow::Cow;
use std::ops::Range;

use heimdall_base::CancelToken;
use heimdall_json::Value;
use heimdall_patterns::regex::{Captures, Options, Regex, Syntax};

use super::Builtin;
use crate::Host;
use crate::error::{Result, Stop, error, fail, too_large};
use crate::operators::MAX_ELEMENTS;

pub(super) const BUILTINS: &[Builtin] = &[
    ("test", 1, |host, input, given| Matcher::given(host, &input, given)?.test()),
    ("test", 2, |host, input, given| Matcher::given(host, &input, given)?.test()),
    ("_matches", 1, |host, input, given| Matcher::given(host, &input, given)?.describe_all()),
    ("_matches", 2, |host, input, given| Matcher::given(host, &input, given)?.describe_all()),
    ("_captures", 1, |host, input, given| Matcher::given(host, &input, given)?.capture_all()),
    ("_captures", 2, |host, input, given| Matcher::given(host, &input, given)?.capture_all()),
    ("_scan", 2, |host, input, given| Matcher::given(host, &input, given)?.scan()),
    ("_split", 2, |host, input, given| Matcher::given(host, &input, given)?.split()),
];

/// In Oniguruma the POSIX classes know all of Unicode.
const CLASSES: [(&str, &str); 9] = [
    ("[:alpha:]", r"\p{Alphabetic}"),
    ("[:alnum:]", r"\p{Alphabetic}\p{Nd}"),
    ("[:upper:]", r"\p{Uppercase}"),
    ("[:lower:]", r"\p{Lowercase}"),
    ("[:digit:]", r"\d"),
    ("[:space:]", r"\s"),
    ("[:word:]", r"\w"),
    ("[:punct:]", r"\p{P}\p{S}"),
    ("[:print:]", r"\P{C}"),
];

enum Engine {
    Shared(Regex),
    /// For the flags `n` and `l`, which change how the search itself goes.
    Special {
        regex: Box<fancy_regex::Regex>,
        longest: bool,
    },
}

/// A pattern with its flags, and the text to search.
pub(crate) struct Matcher<'a> {
    pub text: &'a str,
    engine: Engine,
    global: bool,
    cancel: &'a CancelToken,
}

/// One match.
pub(crate) struct Found {
    pub span: Range<usize>,
    groups: Vec<Option<Range<usize>>>,
}

fn failure(problem: impl std::fmt::Display) -> Stop {
    error(format_args!("Regex failure: {problem}"))
}

impl<'a> Matcher<'a> {
    pub fn new(host: &'a Host, input: &'a Value, pattern: &Value, flags: &Value) -> Result<Self> {
        let Some(text) = input.as_str() else { return fail(input, "cannot be matched, as it is not a string") };
        let Some(pattern) = pattern.as_str() else { return fail(pattern, "is not a string") };
        let letters = match flags {
            Value::Null => "",
            Value::String(letters) if letters.chars().all(|letter| "gixnmspl".contains(letter)) => letters,
            Value::String(letters) => return Err(error(format_args!("{} is not a valid modifier string", &**letters))),
            _ => return fail(flags, "is not a string"),
        };
        let mut pattern = Cow::Borrowed(pattern);
        if pattern.contains("[:") && !text.is_ascii() {
            pattern =
                CLASSES.iter().fold(pattern.into_owned(), |pattern, (name, class)| pattern.replace(name, class)).into();
        }
        for (wanted, mode) in [(letters.contains(['m', 'p']), "(?s)"), (letters.contains('x'), "(?x)")] {
            if wanted {
                pattern.to_mut().insert_str(0, mode);
            }
        }
        let (ignore_case, longest) = (letters.contains('i'), letters.contains('l'));
        let engine = if longest || letters.contains('n') {
            let mut builder = fancy_regex::RegexBuilder::new(&pattern);
            builder.case_insensitive(ignore_case).find_not_empty(letters.contains('n')).leftmost_longest(longest);
            Engine::Special { regex: Box::new(builder.oniguruma_mode(true).build().map_err(failure)?), longest }
        } else {
            let options = Options { ignore_case, final_newline: text.ends_with('\n'), ..Options::default() };
            Engine::Shared(Regex::new(pattern.as_bytes(), Syntax::Perl, options).map_err(failure)?)
        };
        Ok(Self { text, engine, global: letters.contains('g'), cancel: host.context.cancel() })
    }

    /// A pattern may also come with its flags as one argument, in an array.
    fn given(host: &'a Host, input: &'a Value, arguments: &[Value]) -> Result<Self> {
        let parts = match arguments {
            [Value::Array(parts)] if !parts.is_empty() => &parts[..],
            [Value::String(_)] | [_, _] => arguments,
            _ => return Err(error(format_args!("{} not a string or array", arguments[0].kind()))),
        };
        Self::new(host, input, &parts[0], parts.get(1).unwrap_or(&Value::Null))
    }

    fn test(&self) -> Result {
        match &self.engine {
            Engine::Shared(regex) => regex.is_match(self.text.as_bytes()).map(Value::from).map_err(failure),
            Engine::Special { regex, .. } => regex.is_match(self.text).map(Value::from).map_err(failure),
        }
    }

    /// Unlike in sed, an empty match may come right behind another match.
    pub fn for_each(&self, each: &mut dyn FnMut(Found) -> Result<()>) -> Result<()> {
        match &self.engine {
            Engine::Shared(regex) => {
                let (searcher, mut captures) = (regex.on(self.text.as_bytes()).map_err(failure)?, Captures::default());
                self.walk(each, |start| {
                    let span = searcher.captures_at(start, &mut captures).map_err(failure)?;
                    let groups = (1..=regex.groups()).map(|group| captures.get(group));
                    Ok(span.map(|span| Found { span, groups: groups.collect() }))
                })
            }
            Engine::Special { regex, longest } => self.walk(each, |start| self.search(regex, *longest, start)),
        }
    }

    fn walk(
        &self,
        each: &mut dyn FnMut(Found) -> Result<()>,
        mut search: impl FnMut(usize) -> Result<Option<Found>>,
    ) -> Result<()> {
        let mut start = 0;
        while start <= self.text.len()
            && let Some(found) = search(start)?
        {
            self.cancel.check()?;
            start = if found.span.is_empty() { self.after_character(found.span.end) } else { found.span.end };
            each(found)?;
            if !self.global {
                break;
            }
        }
        Ok(())
    }

    fn after_character(&self, at: usize) -> usize {
        at + self.text[at..].chars().next().map_or(1, char::len_utf8)
    }

    /// With `longest`, a longer match wins over one that starts earlier.
    fn search(&self, regex: &fancy_regex::Regex, longest: bool, mut start: usize) -> Result<Option<Found>> {
        let mut best: Option<Found> = None;
        while start <= self.text.len()
            && (longest || best.is_none())
            && let Some(captures) = regex.captures_from_pos(self.text, start).map_err(failure)?
        {
            self.cancel.check()?;
            let mut groups = captures.iter().map(|group| group.map(|group| group.range()));
            let span = groups.next().flatten().unwrap_or_default();
            start = self.after_character(span.start.max(start));
            if best.as_ref().is_none_or(|best| span.len() > best.span.len()) {
                best = Some(Found { span, groups: groups.collect() });
            }
        }
        Ok(best)
    }

    fn map(&self, mut convert: impl FnMut(Found) -> Value) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        self.for_each(&mut |found| {
            values.push(convert(found));
            if values.len() > MAX_ELEMENTS { Err(too_large()) } else { Ok(()) }
        })?;
        Ok(values)
    }

    /// The groups count from 0 here.
    fn group_name(&self, group: usize) -> Option<&str> {
        match &self.engine {
            Engine::Shared(regex) => regex.group_name(group + 1),
            Engine::Special { regex, .. } => regex.capture_names().nth(group + 1).flatten(),
        }
    }

    fn part(&self, span: &Option<Range<usize>>) -> Value {
        span.clone().and_then(|span| self.text.get(span)).map_or(Value::Null, Value::from)
    }

    /// What `capture` gives.
    pub fn named_groups(&self, found: &Found) -> Value {
        let groups = found.groups.iter().enumerate();
        Value::object(groups.filter_map(|(group, span)| Some((self.group_name(group)?, self.part(span)))))
    }

    /// What `match` gives, for each match.
    fn describe_all(&self) -> Result {
        // Characters are counted on from the last offset, so that many matches take linear time.
        let (mut counted, mut characters) = (0, 0);
        let mut offset = |at: usize| {
            if at >= counted {
                characters += self.text[counted..at].chars().count();
            } else {
                characters -= self.text[at..counted].chars().count();
            }
            counted = at;
            characters
        };
        // jq puts the length of an empty group after its string.
        let mut describe = |span: &Option<Range<usize>>, is_group: bool, last: (&str, Value)| {
            let (start, end) =
                span.as_ref().map_or((-1.0, -1.0), |span| (offset(span.start) as f64, offset(span.end) as f64));
            let mut fields =
                [("offset", start.into()), ("length", (end - start).into()), ("string", self.part(span)), last];
            if is_group && start == end {
                fields.swap(1, 2);
            }
            Value::object(fields)
        };
        let matches = self.map(|found| {
            let groups = found.groups.iter().enumerate();
            let name = |group| ("name", self.group_name(group).map_or(Value::Null, Value::from));
            let captures = groups.map(|(group, span)| describe(span, true, name(group))).collect();
            describe(&Some(found.span), false, ("captures", captures))
        });
        Ok(matches?.into())
    }

    fn capture_all(&self) -> Result {
        Ok(self.map(|found| self.named_groups(&found))?.into())
    }

    fn scan(&self) -> Result {
        let matches = self.map(|found| match &found.groups[..] {
            [] => self.part(&Some(found.span)),
            groups => groups.iter().map(|span| self.part(span)).collect(),
        });
        Ok(matches?.into())
    }

    fn split(&self) -> Result {
        let mut start = 0;
        let mut parts =
            self.map(|found| self.part(&Some(std::mem::replace(&mut start, found.span.end)..found.span.start)))?;
        parts.push(self.text[start..].into());
        Ok(parts.into())
    }
}
