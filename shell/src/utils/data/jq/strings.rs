//! jq's builtins on strings: conversions, `@formats` and regular expressions.

use std::fmt::Write;
use std::ops::Range;

use data_encoding::{BASE32, BASE64, Encoding};
use jaq_core::{Error, ValT};

use super::collections::items_of;
use super::operators::{Result, fail, fail_both};
use crate::CancelToken;
use crate::regex::{self, Captures, Options, Regex, Syntax};
use crate::utils::data::json::{Value, parse_one};

/// The text of a value that must be a string.
pub(super) fn text<'a>(value: &'a Value, problem: &str) -> Result<&'a str> {
    value.as_str().ok_or_else(|| Error::str(problem))
}

/// Runs `test` on two strings.
pub(super) fn both<T: Into<Value>>(left: &Value, right: &Value, name: &str, test: fn(&str, &str) -> T) -> Result {
    match (left.as_str(), right.as_str()) {
        (Some(left), Some(right)) => Ok(test(left, right).into()),
        _ if name == "split" => Err(Error::str("split input and separator must be strings")),
        _ => Err(Error::str(format_args!("{name}() requires string inputs"))),
    }
}

/// `ltrimstr` and `rtrimstr`, which leave alone whatever they do not fit.
pub(super) fn strip(value: Value, part: Value, strip: for<'a> fn(&'a str, &str) -> Option<&'a str>) -> Result {
    let stripped = value.as_str().zip(part.as_str()).and_then(|(text, part)| strip(text, part)).map(Value::from);
    Ok(stripped.unwrap_or(value))
}

pub(super) fn to_number(value: Value) -> Result {
    match value.as_str().map(|text| parse_one(text.as_bytes()).map_err(Error::str)).transpose()? {
        Some(number) if number.as_number().is_some() => Ok(number),
        None if value.as_number().is_some() => Ok(value),
        _ => fail(&value, "cannot be parsed as a number"),
    }
}

pub(super) fn from_json(value: Value) -> Result {
    value.as_str().map_or_else(
        || fail(&value, "only strings can be parsed"),
        |text| parse_one(text.as_bytes()).map_err(Error::str),
    )
}

pub(super) fn implode(value: Value) -> Result {
    let Value::Array(codes) = &value else { return Err(Error::str("implode input must be an array")) };
    let character = |code: &Value| match code.as_number() {
        Some(code) => Ok(char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER)),
        None => fail(code, "can't be imploded, unicode codepoint needs to be numeric"),
    };
    codes.iter().map(character).collect::<Result<String>>().map(Value::from)
}

pub(super) fn join(value: Value, separator: Value) -> Result {
    let mut joined = String::new();
    for (index, item) in items_of(&value)?.into_iter().enumerate() {
        match &separator {
            Value::String(separator) if index > 0 => joined.push_str(separator),
            _ if index == 0 || separator == Value::Null => {}
            _ => return fail_both(&joined.into(), &separator, "cannot be added"),
        }
        match item {
            Value::Null => {}
            Value::String(text) => joined.push_str(text),
            Value::Array(_) | Value::Object(_) => return fail_both(&joined.into(), item, "cannot be added"),
            _ => _ = write!(joined, "{item}"),
        }
    }
    Ok(joined.into())
}

/// `@name`
pub(super) fn format(value: Value, name: &str) -> Result {
    let row = |separator: &str, null: &str, quote: &dyn Fn(&str) -> String, problem: &str| {
        let cell = |item: &Value| match item {
            Value::Null => Ok(null.to_owned()),
            Value::String(text) => Ok(quote(text)),
            Value::Array(_) | Value::Object(_) => fail(item, problem),
            _ => Ok(item.to_string()),
        };
        match &value {
            Value::Array(items) => Ok(items.iter().map(cell).collect::<Result<Vec<_>>>()?.join(separator).into()),
            _ if name == "sh" => cell(&value).map(Value::from),
            _ => fail(&value, &format!("cannot be {name}-formatted, only an array can be")),
        }
    };
    match name {
        "json" => return Ok(value.to_json()),
        "csv" => {
            return row(",", "", &|text| format!("\"{}\"", text.replace('"', "\"\"")), "is not valid in a csv row");
        }
        "tsv" => {
            let escapes = [('\\', r"\\"), ('\t', r"\t"), ('\n', r"\n"), ('\r', r"\r")];
            return row("\t", "", &|text| escape(text, &escapes), "is not valid in a csv row");
        }
        "sh" => {
            return row(
                " ",
                "null",
                &|text| format!("'{}'", text.replace('\'', r"'\''")),
                "can not be escaped for shell",
            );
        }
        _ => {}
    }
    let value = value.into_string();
    let Some(text) = value.as_str() else { return fail(&value, "cannot be formatted") };
    Ok(match name {
        "text" => value,
        "html" => {
            escape(text, &[('<', "&lt;"), ('>', "&gt;"), ('&', "&amp;"), ('\'', "&apos;"), ('"', "&quot;")]).into()
        }
        "uri" => {
            let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~!*'()".contains(&byte);
            let encode = |byte: u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
            text.bytes().map(encode).collect::<String>().into()
        }
        "urid" => decode_uri(text)
            .map_or_else(|| fail(&value, "is not a valid uri encoding"), |bytes| Ok(bytes[..].into()))?,
        "base64" => BASE64.encode(text.as_bytes()).into(),
        "base32" => BASE32.encode(text.as_bytes()).into(),
        "base64d" => decode(&BASE64, text).map_or_else(|| fail(&value, "is not valid base64 data"), Ok)?,
        "base32d" => decode(&BASE32, text).map_or_else(|| fail(&value, "is not valid base32 data"), Ok)?,
        _ => return Err(Error::str(format_args!("{name} is not a valid format"))),
    })
}

fn escape(text: &str, escapes: &[(char, &str)]) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match escapes.iter().find(|(special, _)| *special == c) {
            Some((_, escape)) => out.push_str(escape),
            None => out.push(c),
        }
    }
    out
}

/// The padding may be missing, as it is in a JWT.
fn decode(encoding: &Encoding, text: &str) -> Option<Value> {
    let mut lenient = encoding.specification();
    (lenient.padding, lenient.check_trailing_bits) = (None, false);
    let bytes = lenient.encoding().ok()?.decode(text.split('=').next()?.as_bytes()).ok()?;
    Some(bytes[..].into())
}

fn decode_uri(text: &str) -> Option<Vec<u8>> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(part.get(..2)?, 16).ok()?);
        bytes.extend(part[2..].bytes());
    }
    Some(bytes)
}

/// A pattern with its flags, and the text to search.
pub(super) struct Matcher<'a> {
    pub text: &'a str,
    regex: Regex,
    global: bool,
    skip_empty: bool,
}

fn regex_failure(error: regex::Error) -> Error<Value> {
    Error::str(format_args!("Regex failure: {error}"))
}

impl<'a> Matcher<'a> {
    pub fn new(input: &'a Value, pattern: &Value, flags: &Value) -> Result<Self> {
        let Some(text) = input.as_str() else { return fail(input, "cannot be matched, as it is not a string") };
        let Some(pattern) = pattern.as_str() else { return fail(pattern, "is not a string") };
        let letters = match flags {
            Value::Null => "",
            Value::String(letters) if letters.chars().all(|letter| "gixnspl".contains(letter)) => letters,
            Value::String(letters) => return Err(Error::str(format_args!("{letters} is not a valid modifier string"))),
            _ => return fail(flags, "is not a string"),
        };
        let mode = |letter, mode| if letters.contains(letter) { mode } else { "" };
        let pattern = [mode('x', "(?x)"), mode('p', "(?s)"), pattern].concat();
        let options =
            Options { ignore_case: letters.contains('i'), final_newline: text.ends_with('\n'), ..Options::default() };
        let regex = Regex::new(pattern.as_bytes(), Syntax::Perl, options).map_err(regex_failure)?;
        Ok(Self { text, regex, global: letters.contains('g'), skip_empty: letters.contains('n') })
    }

    pub fn test(&self) -> Result {
        self.regex.is_match(self.text.as_bytes()).map(Value::from).map_err(regex_failure)
    }

    /// Each match's span and groups.
    pub fn find(&self, cancel: &CancelToken) -> Result<Vec<(Range<usize>, Captures)>> {
        let mut matches = self.regex.on(self.text.as_bytes()).map_err(regex_failure)?.matches().until(cancel);
        let (mut found, mut captures) = (Vec::new(), Captures::default());
        while (self.global || found.is_empty())
            && let Some(span) = matches.advance(Some(&mut captures)).map_err(regex_failure)?
        {
            if !(self.skip_empty && span.is_empty()) {
                found.push((span, captures.clone()));
            }
        }
        Ok(found)
    }

    fn group(&self, captures: &Captures, group: usize) -> Value {
        captures.get(group).map_or(Value::Null, |span| self.text.as_bytes()[span].into())
    }

    /// An object of the named groups.
    pub fn named_groups(&self, captures: &Captures) -> Value {
        Value::object(
            (1..=self.regex.groups())
                .filter_map(|group| Some((self.regex.group_name(group)?, self.group(captures, group)))),
        )
    }

    /// What `match` gives, for each match.
    pub fn describe_all(&self, cancel: &CancelToken) -> Result {
        let is_ascii = self.text.is_ascii();
        let count = |span: Range<usize>| {
            if is_ascii { span.len() } else { self.text.get(span).unwrap_or_default().chars().count() }
        };
        let place = |span: Range<usize>| [("offset", count(0..span.start).into()), ("length", count(span).into())];
        let describe_group = |captures: &Captures, group: usize| {
            let name = ("name", self.regex.group_name(group).map_or(Value::Null, Value::from));
            match captures.get(group) {
                Some(span) => {
                    Value::object(place(span).into_iter().chain([("string", self.group(captures, group)), name]))
                }
                None => {
                    Value::object([("offset", (-1.0).into()), ("string", Value::Null), ("length", 0.0.into()), name])
                }
            }
        };
        let describe = |(span, captures): (Range<usize>, Captures)| {
            let groups = (1..=self.regex.groups()).map(|group| describe_group(&captures, group)).collect();
            Value::object(place(span).into_iter().chain([("string", self.group(&captures, 0)), ("captures", groups)]))
        };
        Ok(self.find(cancel)?.into_iter().map(describe).collect())
    }

    pub fn split(&self, cancel: &CancelToken) -> Result {
        let (mut parts, mut start) = (Vec::new(), 0);
        for (span, _) in self.find(cancel)? {
            parts.push(self.text.as_bytes()[start..span.start].into());
            start = span.end;
        }
        parts.push(self.text.as_bytes()[start..].into());
        Ok(parts.into())
    }
}
