//! Making scanned text safe to show.

use std::fmt::Write;
use std::ops::Range;

use crate::keys;

/// No secret that is masked needs more context than this to be recognised.
const MARGIN: usize = 400;

/// Whether the character shows as nothing, or changes how its neighbours show.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
        | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}')
}

/// One line of at most `max` characters: secrets masked, white space collapsed, invisible characters spelt out.
pub fn line(text: &str, max: usize) -> String {
    excerpt(text, 0..text.len(), max)
}

/// A file's path, whole.
pub fn path(path: &str) -> String {
    line(path, 4096)
}

/// A target as it was typed, but for the login in an address: a token may stand there in the place of a user.
pub fn target(typed: &str) -> String {
    let parts = typed.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.split_once('@')?)));
    match parts.filter(|(_, (login, _))| !login.contains('/') && *login != "git") {
        Some((scheme, (_, rest))) => path(&format!("{scheme}://{rest}")),
        None => path(typed),
    }
}

/// As [`line`], for a part of `text`. A secret that the range cuts in two is still masked.
pub fn excerpt(text: &str, range: Range<usize>, max: usize) -> String {
    let from = text.floor_char_boundary(range.start.saturating_sub(MARGIN));
    let start = text.floor_char_boundary(range.start);
    let end = text.ceil_char_boundary(range.end.max(start));
    let until = text.ceil_char_boundary(end.min(start + max * 64) + MARGIN);
    let hidden = keys::to_mask(&text[from..until]);
    let (mut shown, mut count, mut masking) = (String::new(), 0, false);
    for (at, c) in text[start..end.min(until)].char_indices() {
        let was_masking = masking;
        masking = hidden.iter().any(|range| range.contains(&(start + at - from)));
        let before = shown.len();
        match c {
            _ if masking => shown.push_str(if was_masking { "" } else { "****" }),
            '\u{fe0f}' => {}
            _ if c.is_whitespace() && (shown.is_empty() || shown.ends_with(' ')) => {}
            _ if c.is_whitespace() => shown.push(' '),
            _ if c.is_control() || is_invisible(c) => _ = write!(shown, "\\u{{{:x}}}", u32::from(c)),
            _ => shown.push(c),
        }
        count += shown[before..].chars().count();
        if count > max {
            return shown.chars().take(max - 1).chain(['…']).collect();
        }
    }
    shown.truncate(shown.trim_end().len());
    shown
}

/// The number of the line that holds the byte at `offset`, and its column in bytes. Both start at 1.
pub fn position(text: &str, offset: usize) -> (u32, u32) {
    let before = &text.as_bytes()[..offset];
    let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    (memchr::memchr_iter(b'\n', before).count() as u32 + 1, (offset - start) as u32 + 1)
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    let scored = candidates.into_iter().map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    scored.min().filter(|(distance, _)| *distance <= (word.len() / 3).clamp(1, 4)).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_short_and_inert() {
        assert_eq!(line(" a\n\t b\u{1b}[2J\u{202e} ", 40), r"a b\u{1b}[2J\u{202e}");
        assert_eq!(line("ééééé", 4), "ééé…");
    }

    #[test]
    fn a_cut_secret_stays_masked() {
        let text = ["x = gh", "p_Zk3Qw8Lm2Vb7Nc1Xr5Ty9Hd4Js6Fg0Pa8Ue2 + y"].concat();
        assert_eq!(line(&text, 80), "x = ghp_Zk**** + y");
        assert_eq!(excerpt(&text, 20..text.len(), 80), "**** + y");
    }
}
