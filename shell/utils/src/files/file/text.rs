//! Text: its encoding, its line ends and its language.

use std::sync::LazyLock;

use bstr::ByteSlice;
use heimdall_vfs::path;
use regex::bytes::RegexSet;

use super::Guess;

/// So much of a text decides its encoding, line ends and language.
const SAMPLE: usize = 64 << 10;
const LONG_LINE: usize = 300;

/// A pattern, a description with `{}` for the encoding, and a MIME type. The first that matches wins.
const LANGUAGES: &[(&str, &str, &str)] = &[
    (r"\A(<\?xml[^>]*>\s*)?<svg\b", "SVG Scalable Vector Graphics image", "image/svg+xml"),
    (r"\A<\?xml version", "XML 1.0 document, {}", "text/xml"),
    (r"\A<\?php", "PHP script, {}", "text/x-php"),
    (r"\Adiff ", "diff output, {}", "text/x-diff"),
    (r"\A--- .*\n\+\+\+ .*\n@@", "unified diff output, {}", "text/x-diff"),
    (r"(?i)<!doctype html|<(html|head|title|script|style|table)[ >]|<a href=", "HTML document, {}", "text/html"),
    (r"(?m)^#include\s*<(iostream|vector|string)>|^using namespace |^template\s*<", "C++ source, {}", "text/x-c++"),
    (r#"(?m)^#\s*include\s*[<"]|^(int|void|static \w+) \w+\(.*\)\s*\{"#, "C source, {}", "text/x-c"),
    (
        r#"(?m)\A"""|^from [\w.]+ import |^import [\w.]+( as \w+)?$|^\s*def \w+ ?\([\w, ]*\):$|^class \w+(\(.*\))?:$|^if __name__"#,
        "Python script, {} executable",
        "text/x-script.python",
    ),
    (r"(?m)^import .*;$", "Java source, {}", "text/x-java"),
    (r"(?m)^(CFLAGS|LDFLAGS|all:|\.PRECIOUS|\.SUFFIXES)", "makefile script, {}", "text/x-makefile"),
    (r"\\documentclass", "LaTeX 2e document, {}", "text/x-tex"),
];

pub(super) fn recognize(bytes: &[u8], is_whole: bool) -> Option<Guess> {
    let (text, name, encoding) = decode(&bytes[..bytes.len().min(SAMPLE)], is_whole && bytes.len() <= SAMPLE)?;
    let plain = |description: &str, mime| Some(Guess { description: description.into(), mime, encoding });
    match is_whole.then(|| json_values(bytes)).flatten() {
        Some(1) => return plain("JSON text data", "application/json"),
        Some(_) => return plain("New Line Delimited JSON text data", "application/x-ndjson"),
        None if is_csv(&text) => return plain("CSV text", "text/csv"),
        None => {}
    }
    static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
        let set =
            regex::bytes::RegexSetBuilder::new(LANGUAGES.iter().map(|(pattern, ..)| pattern)).unicode(false).build();
        set.expect("the patterns are valid")
    });
    let language =
        || PATTERNS.matches(&text).iter().next().map(|index| (LANGUAGES[index].1.into(), LANGUAGES[index].2));
    let (template, mime) = script(&text).or_else(language).unwrap_or(("{}".into(), "text/plain"));
    plain(&(template.replace("{}", name) + &if template.contains("{}") { remarks(&text) } else { String::new() }), mime)
}

/// The text without a byte order mark, and the two names of its encoding.
fn decode(bytes: &[u8], is_whole: bool) -> Option<(Vec<u8>, &'static str, &'static str)> {
    let wide =
        |encoding: &'static encoding_rs::Encoding| encoding.decode_with_bom_removal(bytes).0.into_owned().into_bytes();
    let is_utf8 = str::from_utf8(bytes).map_or_else(|error| !is_whole && error.error_len().is_none(), |_| true);
    let (text, name, encoding) = match bytes {
        [0xff, 0xfe, ..] => (wide(encoding_rs::UTF_16LE), "Unicode text, UTF-16, little-endian text", "utf-16le"),
        [0xfe, 0xff, ..] => (wide(encoding_rs::UTF_16BE), "Unicode text, UTF-16, big-endian text", "utf-16be"),
        [0xef, 0xbb, 0xbf, rest @ ..] if is_utf8 => (rest.to_vec(), "Unicode text, UTF-8 (with BOM) text", "utf-8"),
        _ if bytes.is_ascii() => (bytes.to_vec(), "ASCII text", "us-ascii"),
        _ if is_utf8 => (bytes.to_vec(), "Unicode text, UTF-8 text", "utf-8"),
        _ if bytes.iter().any(|byte| (0x80..0xa0).contains(byte)) => {
            (bytes.to_vec(), "Non-ISO extended-ASCII text", "unknown-8bit")
        }
        _ => (bytes.to_vec(), "ISO-8859 text", "iso-8859-1"),
    };
    text.iter().all(|byte| !byte.is_ascii_control() || matches!(byte, 7..=13 | 27)).then_some((text, name, encoding))
}

fn json_values(bytes: &[u8]) -> Option<usize> {
    if !matches!(bytes.trim_ascii_start().first()?, b'{' | b'[') {
        return None;
    }
    let (mut reader, mut count) = (heimdall_json::Reader::default(), 0);
    reader.feed(bytes);
    while reader.advance().ok()?.is_some() {
        count += 1;
    }
    reader.finish().ok().map(|()| count)
}

/// The first lines, three or more, have the same number of fields, two or more.
fn is_csv(text: &[u8]) -> bool {
    let (mut counts, mut commas, mut is_quoted) = (Vec::new(), 0, false);
    for byte in text {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b',' if !is_quoted => commas += 1,
            b'\n' if !is_quoted && counts.len() < 10 => counts.push(std::mem::take(&mut commas)),
            _ => {}
        }
    }
    counts.len() > 2 && counts[0] > 0 && counts.iter().all(|&count| count == counts[0])
}

fn script(text: &[u8]) -> Option<(String, &'static str)> {
    let line = text.lines().next()?.strip_prefix(b"#!")?.trim_ascii();
    let command = line.strip_prefix(b"/usr/bin/env ").unwrap_or(line);
    let (description, mime) = match path::basename(command.fields().next()?) {
        b"bash" => ("Bourne-Again shell script, {} executable", "text/x-shellscript"),
        b"sh" if command == line => ("POSIX shell script, {} executable", "text/x-shellscript"),
        b"node" => ("Node.js script, {} executable", "application/javascript"),
        b"perl" => ("Perl script text executable", "text/x-perl"),
        b"ruby" => ("Ruby script, {} executable", "text/x-ruby"),
        b"awk" => ("awk script, {} executable", "text/x-awk"),
        name if name.starts_with(b"python") => ("Python script, {} executable", "text/x-script.python"),
        _ => return Some((format!("a {} script, {{}} executable", command.as_bstr()), "text/plain")),
    };
    Some((description.into(), mime))
}

fn remarks(text: &[u8]) -> String {
    let longest = text.split(|byte| b"\r\n".contains(byte)).map(|line| line.chars().count()).max().unwrap_or(0);
    let count = |end: &str| text.find_iter(end).count();
    let ends = [(count("\r\n"), "CRLF"), (count("\r") - count("\r\n"), "CR"), (count("\n") - count("\r\n"), "LF")];
    let ends: Vec<_> = ends.into_iter().filter(|(count, _)| *count > 0).map(|(_, name)| name).collect();
    let remarks = [
        (longest > LONG_LINE, format!("very long lines ({longest})")),
        (ends != ["LF"], format!("{} line terminators", if ends.is_empty() { "no".into() } else { ends.join(", ") })),
        (text.contains(&27), "escape sequences".into()),
        (text.contains(&8), "overstriking".into()),
    ];
    remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| format!(", with {remark}")).collect()
}
