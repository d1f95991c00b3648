//! `@csv`, `@base64` and the other formats.

use std::sync::LazyLock;

use data_encoding::{BASE32, BASE64, DecodeKind, Encoding};
use heimdall_json::{MAX_TEXT, Value};

use super::Builtin;
use crate::Host;
use crate::error::{Result, error, fail, too_large, within_limits};

pub(super) const BUILTINS: &[Builtin] = &[("format", 1, format)];

type Escapes = &'static [(char, &'static str)];

/// How the items of an array become one line.
struct Row {
    separator: char,
    quote: &'static str,
    escapes: Escapes,
    null: &'static str,
    /// What is said of an item that is an array or an object.
    problem: &'static str,
}

const CSV: Row = Row {
    separator: ',',
    quote: "\"",
    escapes: &[('"', "\"\""), ('\0', r"\0")],
    null: "",
    problem: "is not valid in a csv row",
};
const TSV: Row = Row {
    separator: '\t',
    quote: "",
    escapes: &[('\\', r"\\"), ('\t', r"\t"), ('\n', r"\n"), ('\r', r"\r"), ('\0', r"\0")],
    ..CSV
};
const SHELL: Row = Row {
    separator: ' ',
    quote: "'",
    escapes: &[('\'', r"'\''"), ('\0', r"\0")],
    null: "null",
    problem: "can not be escaped for shell",
};
const HTML: Escapes = &[('<', "&lt;"), ('>', "&gt;"), ('&', "&amp;"), ('\'', "&apos;"), ('"', "&quot;"), ('\0', r"\0")];

static LENIENT_BASE64: LazyLock<Encoding> = LazyLock::new(|| lenient(&BASE64));
static LENIENT_BASE32: LazyLock<Encoding> = LazyLock::new(|| lenient(&BASE32));

pub(super) fn format(_: &Host, input: Value, name: &mut [Value]) -> Result {
    let Some(name) = name[0].as_str() else { return fail(&name[0], "is not a valid format") };
    match (name, &input) {
        ("json", _) => return Ok(input.to_json()),
        ("csv", Value::Array(items)) => return CSV.write(items),
        ("tsv", Value::Array(items)) => return TSV.write(items),
        ("csv" | "tsv", _) => return fail(&input, &format!("cannot be {name}-formatted, only array")),
        ("sh", Value::Array(items)) => return SHELL.write(items),
        ("sh", _) => return SHELL.write(&[input]),
        _ => {}
    }
    let input = within_limits(input.into_string())?;
    let (text, mut out) = (input.as_str().unwrap_or_default(), String::new());
    match name {
        "text" => return Ok(input),
        "html" => escape(text, HTML, &mut out),
        "uri" => encode_uri(text, &mut out),
        "urid" => {
            return decode_uri(text)
                .map_or_else(|| fail(&input, "is not a valid uri encoding"), |text| Ok(text.into()));
        }
        "base64" => BASE64.encode_append(text.as_bytes(), &mut out),
        "base32" => BASE32.encode_append(text.as_bytes(), &mut out),
        "base64d" => return decode(&LENIENT_BASE64, "base64", &input),
        "base32d" => return decode(&LENIENT_BASE32, "base32", &input),
        _ => return Err(error(format_args!("{name} is not a valid format"))),
    }
    if out.len() > MAX_TEXT { Err(too_large()) } else { Ok(out.into()) }
}

impl Row {
    fn write(&self, items: &[Value]) -> Result {
        let mut line = String::new();
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                line.push(self.separator);
            }
            match item {
                Value::Null => line.push_str(self.null),
                Value::Number(number) if number.is_nan() => line.push_str(self.null),
                Value::String(text) => {
                    line.push_str(self.quote);
                    escape(text, self.escapes, &mut line);
                    line.push_str(self.quote);
                }
                Value::Array(_) | Value::Object(_) => return fail(item, self.problem),
                _ => line.push_str(&item.to_string()),
            }
            if line.len() > MAX_TEXT {
                return Err(too_large());
            }
        }
        Ok(line.into())
    }
}

fn escape(text: &str, escapes: Escapes, out: &mut String) {
    for c in text.chars() {
        match escapes.iter().find(|(special, _)| *special == c) {
            Some((_, escape)) => out.push_str(escape),
            None => out.push(c),
        }
    }
}

/// The padding may be missing, as it is in a JWT.
fn lenient(encoding: &Encoding) -> Encoding {
    let mut specification = encoding.specification();
    (specification.padding, specification.check_trailing_bits) = (None, false);
    specification.encoding().expect("the symbols are those of a valid encoding")
}

fn decode(encoding: &Encoding, name: &str, input: &Value) -> Result {
    let digits = input.as_str().and_then(|text| text.split('=').next()).unwrap_or_default();
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    match encoding.decode(digits.as_bytes()) {
        Ok(bytes) => Ok(bytes[..].into()),
        Err(error) if error.kind == DecodeKind::Length && digits.bytes().all(is_digit) => {
            fail(input, &format!("trailing {name} byte found"))
        }
        Err(_) => fail(input, &format!("is not valid {name} data")),
    }
}

fn encode_uri(text: &str, out: &mut String) {
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) {
            out.push(byte.into());
        } else {
            out.push('%');
            data_encoding::HEXUPPER.encode_append(&[byte], out);
        }
    }
}

fn decode_uri(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.as_bytes().split_at_checked(2)?;
        bytes.extend(data_encoding::HEXUPPER_PERMISSIVE.decode(digits).ok()?);
        bytes.extend(rest);
    }
    String::from_utf8(bytes).ok()
}
