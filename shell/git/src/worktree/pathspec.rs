//! Pathspecs, and paths as git prints them.

use bstr::ByteSlice;
use gix_ignore::glob::wildmatch;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path;

use crate::Repository;

#[derive(Clone)]
pub(crate) struct Pattern {
    pub given: Vec<u8>,
    /// From the top of the working tree.
    pub path: Vec<u8>,
    /// How much of that holds no wildcard.
    literal: usize,
    pub is_exclusion: bool,
    mode: wildmatch::Mode,
}

impl Pattern {
    pub fn matches(&self, path: &[u8]) -> bool {
        let Some(start) = path.get(..self.literal) else { return false };
        let ignores_case = self.mode.contains(wildmatch::Mode::IGNORE_CASE);
        let is_same = |a: &[u8], b: &[u8]| if ignores_case { a.eq_ignore_ascii_case(b) } else { a == b };
        let is_within = || {
            path.get(..self.path.len()).is_some_and(|it| is_same(it, &self.path))
                && (self.path.is_empty() || path.get(self.path.len()).is_none_or(|&next| next == b'/'))
        };
        is_same(start, &self.path[..self.literal])
            && (is_within()
                || (self.literal < self.path.len() && wildmatch(self.path.as_bstr(), path.as_bstr(), self.mode)))
    }
}

/// With no patterns it matches everything.
#[derive(Clone, Default)]
pub(crate) struct Pathspec(pub Vec<Pattern>);

impl Pathspec {
    pub const ALL: &'static Self = &Self(Vec::new());

    pub fn literal(path: &[u8]) -> Self {
        Self(vec![Pattern {
            given: path.into(),
            path: path.into(),
            literal: path.len(),
            is_exclusion: false,
            mode: wildmatch::Mode::empty(),
        }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn included(&self) -> impl Iterator<Item = &Pattern> {
        self.0.iter().filter(|pattern| !pattern.is_exclusion)
    }

    pub fn matches(&self, path: &[u8]) -> bool {
        self.is_empty()
            || (self.included().any(|it| it.matches(path))
                && !self.0.iter().any(|it| it.is_exclusion && it.matches(path)))
    }

    pub fn may_match_below(&self, folder: &[u8]) -> bool {
        self.is_empty()
            || self.included().any(|pattern| {
                let shared = folder.len().min(pattern.literal);
                let meets = match pattern.path[..pattern.literal].get(shared) {
                    Some(&next) => next == b'/',
                    None => pattern.literal < pattern.path.len() || pattern.matches(folder),
                };
                meets && folder[..shared].eq_ignore_ascii_case(&pattern.path[..shared])
            })
    }

    /// The first pattern that matches none of these paths.
    pub fn unmatched<'a>(&self, paths: impl Iterator<Item = &'a [u8]> + Clone) -> Option<&Pattern> {
        self.included().find(|pattern| !paths.clone().any(|path| pattern.matches(path)))
    }
}

/// Whether a pattern covers all of a name. A star also matches slashes.
pub(crate) fn glob(pattern: &[u8], name: &[u8]) -> bool {
    wildmatch(pattern.as_bstr(), name.as_bstr(), wildmatch::Mode::empty())
}

const ESCAPED: &[u8] = b"\x07\x08\t\n\x0b\x0c\r\"\\";
const ESCAPES: &[u8] = b"abtnvfr\"\\";

/// Undoes [`quote`] for the name that a text starts with, if that is in quotes.
pub(crate) fn unquote(text: &[u8]) -> Option<Vec<u8>> {
    let (mut rest, mut path) = (text.strip_prefix(b"\"")?, Vec::new());
    loop {
        match *rest.split_off_first()? {
            b'"' => return Some(path),
            b'\\' if let Some(at) = ESCAPES.find_byte(*rest.first()?) => {
                path.push(rest.split_off_first().map(|_| ESCAPED[at])?)
            }
            b'\\' => path.push(u8::from_str_radix(rest.split_off(..3)?.to_str().ok()?, 8).ok()?),
            byte => path.push(byte),
        }
    }
}

/// In quotes with C's escapes, if it has any byte that needs one.
pub(crate) fn quote(path: &[u8], escapes_unicode: bool) -> String {
    let escapes_unicode = escapes_unicode || !path.is_utf8();
    let is_odd = |byte: u8| byte < b' ' || matches!(byte, b'"' | b'\\' | 0x7f) || (byte > 0x7f && escapes_unicode);
    if !path.iter().copied().any(is_odd) {
        return path.to_str_lossy().into_owned();
    }
    let mut text = vec![b'"'];
    for &byte in path {
        match ESCAPED.find_byte(byte) {
            Some(at) => text.extend([b'\\', ESCAPES[at]]),
            None if is_odd(byte) => text.extend(format!("\\{byte:03o}").bytes()),
            None => text.push(byte),
        }
    }
    text.to_str_lossy().into_owned() + "\""
}

impl Repository<'_> {
    /// The path from the top of the working tree, for one that the user gave.
    pub fn resolve_path(&self, given: &[u8]) -> Outcome<Vec<u8>> {
        let top = self.fs.cwd();
        let absolute = path::normalize(&path::join(&path::join(&top, &self.prefix), given));
        // The same folder may be mounted under a second name.
        let by_identity = || {
            let own = self.fs.metadata(".").ok()?;
            let mut ends = memchr::memchr_iter(b'/', &absolute).chain([absolute.len()]);
            let end = ends.find(|&end| self.fs.metadata(&absolute[..end]).is_ok_and(|it| it.is_same_file(&own)))?;
            Some(absolute.get(end + 1..).unwrap_or_default())
        };
        let outside =
            || Failure::new(format!("{0}: '{0}' is outside repository at '{1}'", given.as_bstr(), top.as_bstr()));
        Ok(path::strip_prefix(&absolute, &top).or_else(by_identity).ok_or_else(outside)?.to_vec())
    }

    pub fn pathspec(&self, operands: &[Vec<u8>]) -> Outcome<Pathspec> {
        let mut patterns = Vec::new();
        for given in operands {
            let (magic, rest): (Vec<&[u8]>, &[u8]) = match &given[..] {
                [] => {
                    return Err(Failure::new(
                        "empty string is not a valid pathspec. please use . instead if you meant to match all paths",
                    ));
                }
                rest if self.invocation.has_literal_pathspecs => (vec![b"literal"], rest),
                [b':', b'(', rest @ ..] if let Some((words, rest)) = rest.split_once_str(")") => {
                    (words.split_str(",").collect(), rest)
                }
                [b':', rest @ ..] => {
                    let (signs, rest) = rest.split_at(rest.find_not_byteset("/!^").unwrap_or(rest.len()));
                    let word = |sign: &u8| if *sign == b'/' { &b"top"[..] } else { b"exclude" };
                    (signs.iter().map(word).collect(), rest.strip_prefix(b":").unwrap_or(rest))
                }
                rest => (Vec::new(), rest),
            };
            if let Some(word) =
                magic.iter().find(|word| !matches!(**word, b"top" | b"exclude" | b"glob" | b"icase" | b"literal"))
            {
                return Err(Failure::new(format!(
                    "Invalid pathspec magic '{}' in '{}'",
                    word.as_bstr(),
                    given.as_bstr()
                )));
            }
            let has = |word: &str| magic.contains(&word.as_bytes());
            let path = if has("top") { path::normalize(rest)[1..].to_vec() } else { self.resolve_path(rest)? };
            let fixed = if path.starts_with(&self.prefix) { self.prefix.len() } else { 0 };
            let literal =
                path[fixed..].find_byteset("*?[\\").filter(|_| !has("literal")).map_or(path.len(), |at| fixed + at);
            let mut mode = wildmatch::Mode::empty();
            mode.set(wildmatch::Mode::NO_MATCH_SLASH_LITERAL, has("glob"));
            mode.set(wildmatch::Mode::IGNORE_CASE, has("icase"));
            patterns.push(Pattern { given: given.clone(), path, literal, is_exclusion: has("exclude"), mode });
        }
        if !patterns.is_empty() && patterns.iter().all(|pattern| pattern.is_exclusion) {
            patterns.extend(self.pathspec(&[b".".into()])?.0);
        }
        Ok(Pathspec(patterns))
    }

    /// As [`pathspec`](Self::pathspec), but with no operands it is the command's folder.
    pub fn pathspec_or_here(&self, operands: &[Vec<u8>]) -> Outcome<Pathspec> {
        if operands.is_empty() && !self.prefix.is_empty() {
            self.pathspec(&[b".".into()])
        } else {
            self.pathspec(operands)
        }
    }

    pub fn quote(&self, path: &[u8]) -> String {
        quote(path, path.is_ascii() || self.config.is_on("core.quotepath", true))
    }

    /// The path as seen from the command's folder.
    pub fn relative(&self, path: &[u8]) -> Vec<u8> {
        let shared = self.prefix.iter().zip(path).take_while(|(a, b)| a == b).count();
        let shared = self.prefix[..shared].rfind_byte(b'/').map_or(0, |slash| slash + 1);
        let relative = [&b"../".repeat(self.prefix[shared..].find_iter("/").count()), &path[shared..]].concat();
        if relative.is_empty() { b"./".into() } else { relative }
    }

    pub fn shown(&self, path: &[u8]) -> String {
        self.quote(&self.relative(path))
    }

    /// The path and what ends its record: quoted and a newline, or for `-z` as it is and a NUL.
    pub fn record(&self, path: &[u8], ends_in_nul: bool) -> Vec<u8> {
        if ends_in_nul { [path, b"\0"].concat() } else { (self.quote(path) + "\n").into() }
    }
}
