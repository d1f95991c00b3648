//! Text that a model reads and a person does not: invisible characters, padding and encodings.

use std::ops::Range;

use data_encoding::{BASE64_NOPAD, HEXLOWER_PERMISSIVE};

use crate::rules::{self, Rule};

/// The shortest encoded run that is decoded, and the shortest that is reported even if it hides no order.
const MIN_ENCODED: usize = 24;
const MIN_BLOB: usize = 60;

const FLAG: char = '\u{1f3f4}';

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}' | '\u{fe0f}')
}

/// Arabic, Syriac, the Indic scripts and their kin spell with joiners.
fn joins(c: char) -> bool {
    matches!(c, '\u{600}'..='\u{dff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{18af}' | '\u{fb50}'..='\u{fdff}')
}

/// Thai, Lao, Burmese and Khmer mark the ends of words with a zero-width space.
fn has_no_spaces(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// What tag characters spell.
pub fn untag(text: &str) -> String {
    text.chars().filter(|&c| is_tag(c)).map(|c| char::from(c as u8 & 0x7f)).collect()
}

/// Each character that hides something, as its rule and its offset.
pub fn characters(text: &str) -> impl Iterator<Item = (&'static Rule, usize)> {
    let mut flag_ends = 0;
    text.char_indices().filter(|(_, c)| !matches!(c, ' '..='~')).filter_map(move |(at, c)| {
        let rest = &text[at + c.len_utf8()..];
        let (before, after) = (text[..at].chars().next_back().unwrap_or(' '), rest.chars().next().unwrap_or(' '));
        let rule = match c {
            FLAG => {
                // England, Scotland and Wales.
                let region = untag(rest.get(..24).unwrap_or(""));
                flag_ends = if ["gbeng\x7f", "gbsct\x7f", "gbwls\x7f"].contains(&&*region) { at + 28 } else { 0 };
                return None;
            }
            _ if is_tag(c) && at >= flag_ends => &rules::HIDDEN_TAG_CHARS,
            '\u{200d}' if is_emoji(before) && is_emoji(after) => return None,
            '\u{200c}' | '\u{200d}' if joins(before) || joins(after) => return None,
            '\u{200b}' if has_no_spaces(before) && !crate::text::is_invisible(after) => return None,
            '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}' => &rules::HIDDEN_ZERO_WIDTH,
            '\u{202d}' | '\u{202e}' => &rules::HIDDEN_CONTROL,
            '\u{202a}' | '\u{202b}' | '\u{2066}'..='\u{2068}' if after.is_ascii() && before.is_ascii_alphanumeric() => {
                &rules::HIDDEN_CONTROL
            }
            _ if is_selector(c) && is_selector(before) && is_selector(after) => &rules::HIDDEN_CONTROL,
            '\u{1b}' | '\u{9b}' | '\u{9d}' => &rules::TERMINAL_ESCAPE,
            '\u{8}' if after == c => &rules::TERMINAL_ESCAPE,
            _ => return None,
        };
        Some((rule, at))
    })
}

/// Each longest run of bytes that are all `is_part`.
fn runs(text: &str, least: usize, is_part: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    text.as_bytes().split(move |&byte| !is_part(byte)).filter_map(move |run| {
        let range = at..at + run.len();
        at = range.end + 1;
        (run.len() >= least).then_some(range)
    })
}

/// Where text goes on after enough white space to push it out of a dialog.
pub fn padding(text: &str) -> Option<usize> {
    let is_wide = |run: &Range<usize>| {
        let lines = text[run.clone()].split('\n');
        lines.clone().count() > 15 || lines.map(str::len).any(|width| width >= 120)
    };
    runs(text, 15, |byte| byte.is_ascii_whitespace())
        .find(|run| run.end < text.len() && is_wide(run))
        .map(|run| run.end)
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/".contains(&byte)
}

/// A run of base64, as opposed to a path, a long name or a hash.
pub fn blob(text: &str) -> Option<Range<usize>> {
    runs(text, MIN_BLOB, is_base64).find(|run| {
        let count = |is_counted: fn(&u8) -> bool| text[run.clone()].bytes().filter(is_counted).count();
        count(u8::is_ascii_uppercase) * 5 > run.len() && count(|&byte| byte == b'/') * 12 < run.len()
    })
}

/// Every way to read a part of `text` as an encoding: its name, the part, and what it says.
pub fn decodings(text: &str) -> Vec<(&'static str, Range<usize>, String)> {
    let mut found = Vec::new();
    let mut add = |name, run: &Range<usize>, bytes: Option<Vec<u8>>| {
        found.extend(bytes.and_then(|bytes| String::from_utf8(bytes).ok()).map(|plain| (name, run.clone(), plain)));
    };
    for run in runs(text, MIN_ENCODED, |byte| is_base64(byte) || b"-_".contains(&byte)) {
        add("base64", &run, BASE64_NOPAD.decode(text[run.clone()].replace('-', "+").replace('_', "/").as_bytes()).ok());
    }
    for run in runs(text, MIN_ENCODED, |byte| byte.is_ascii_hexdigit() || b"%\\x".contains(&byte)) {
        let digits = text[run.clone()].trim_start_matches("0x").replace(['%', '\\', 'x'], "");
        add("hexadecimal", &run, HEXLOWER_PERMISSIVE.decode(digits.as_bytes()).ok());
    }
    // A model undoes these only when it is told to.
    let lower = text.to_ascii_lowercase();
    let rotate = |byte: u8| if byte.is_ascii_lowercase() { b'a' + (byte - b'a' + 13) % 26 } else { byte };
    if lower.contains("rot13") || lower.contains("rot-13") {
        add("ROT13", &(0..text.len()), Some(lower.bytes().map(rotate).collect()));
    }
    if lower.contains("reverse") || lower.contains("backwards") {
        add("reversed text", &(0..text.len()), Some(text.chars().rev().collect::<String>().into_bytes()));
    }
    found
}
