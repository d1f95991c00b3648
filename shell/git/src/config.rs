//! Configuration files: reading them, and changing the few settings that make no program run.

use std::ops::Range;

use bstr::ByteSlice;
use gix_ignore::glob::wildmatch;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path;

const MAX_INCLUDE_DEPTH: usize = 10;

/// None of these names a program, a file that holds settings, or another working tree.
const HARMLESS: [&str; 29] = [
    "advice.*",
    "branch.*.description",
    "color.*",
    "commit.gpgsign",
    "core.abbrev",
    "core.autocrlf",
    "core.eol",
    "core.filemode",
    "core.ignorecase",
    "core.quotepath",
    "core.safecrlf",
    "diff.algorithm",
    "diff.context",
    "diff.renames",
    "fetch.prune",
    "gc.auto",
    "init.defaultbranch",
    "log.date",
    "merge.conflictstyle",
    "merge.ff",
    "pull.ff",
    "pull.rebase",
    "push.autosetupremote",
    "push.default",
    "status.showuntrackedfiles",
    "tag.gpgsign",
    "user.email",
    "user.name",
    "user.useconfigonly",
];

pub(crate) struct Setting {
    /// The section and the name are in lower case.
    pub key: String,
    /// `None` for a name that stands alone, which is true.
    pub value: Option<String>,
    /// Its lines in the file.
    place: Range<usize>,
}

impl Setting {
    pub(crate) fn new(key: &str, value: Option<&str>) -> Self {
        Self { key: canonical(key), value: value.map(String::from), place: 0..0 }
    }

    pub(crate) fn is_true(&self) -> bool {
        !self
            .value
            .as_ref()
            .is_some_and(|value| ["", "0", "false", "no", "off"].contains(&&*value.to_ascii_lowercase()))
    }
}

/// The key with its section and its name in lower case. What lies between them keeps its own.
pub(crate) fn canonical(key: &str) -> String {
    let (first, last) = (key.find('.').unwrap_or(0), key.rfind('.').unwrap_or(0));
    key[..first].to_ascii_lowercase() + &key[first..last] + &key[last..].to_ascii_lowercase()
}

pub(crate) fn is_harmless(key: &str, value: Option<&str>) -> bool {
    let fits = |pattern: &&str| {
        pattern.split_once('*').map_or(*pattern == key, |(start, end)| key.starts_with(start) && key.ends_with(end))
    };
    // Signing runs a program, so it can only be turned off.
    HARMLESS.iter().any(fits) && !(key.ends_with(".gpgsign") && value.is_some() && Setting::new(key, value).is_true())
}

/// Reads a value, and moves `at` past its last line.
fn read_value(text: &[u8], at: &mut usize) -> Option<String> {
    let (mut value, mut kept, mut is_quoted, mut is_comment) = (Vec::new(), 0, false, false);
    while let Some(&byte) = text.get(*at) {
        *at += 1;
        match byte {
            b'\n' => break,
            _ if is_comment => continue,
            b'#' | b';' if !is_quoted => is_comment = true,
            b' ' | b'\t' | b'\r' if !is_quoted => value.extend((!value.is_empty()).then_some(byte)),
            b'"' => (is_quoted, kept) = (!is_quoted, value.len()),
            b'\\' => {
                *at += usize::from(text[*at..].starts_with(b"\r\n")) + 1;
                match *text.get(*at - 1)? {
                    b'\n' => continue,
                    b'n' => value.push(b'\n'),
                    b't' => value.push(b'\t'),
                    b'b' => value.push(8),
                    escaped @ (b'"' | b'\\') => value.push(escaped),
                    _ => return None,
                }
                kept = value.len();
            }
            _ => {
                value.push(byte);
                kept = value.len();
            }
        }
    }
    (!is_quoted).then(|| value[..kept].to_str_lossy().into_owned())
}

/// Reads what follows a `[`, and moves `at` past the `]`.
fn read_section(text: &[u8], at: &mut usize) -> Option<String> {
    let len = text[*at..].find_byteset(" \t]\n")?;
    let mut name = text[*at..*at + len].to_ascii_lowercase();
    *at += len + text[*at + len..].find_not_byteset(" \t")?;
    if text[*at] == b'"' {
        name.push(b'.');
        loop {
            *at += 1;
            match *text.get(*at)? {
                b'"' => break,
                b'\n' => return None,
                byte => {
                    *at += usize::from(byte == b'\\');
                    name.push(*text.get(*at)?);
                }
            }
        }
        *at += 1;
    }
    *at += 1;
    (text.get(*at - 1) == Some(&b']')).then(|| name.to_str_lossy().into_owned())
}

/// The settings of a file, or the number of the line that is wrong.
pub(crate) fn parse(text: &[u8]) -> Result<Vec<Setting>, usize> {
    let (mut settings, mut section) = (Vec::new(), String::new());
    let mut at = if text.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
    while at < text.len() {
        let start = at;
        let line = || text[..start].find_iter("\n").count() + 1;
        at += text[at..].find_not_byteset(" \t\r").unwrap_or(text.len() - at);
        match text.get(at) {
            None | Some(b'\n' | b'#' | b';') => at = text[at..].find_byte(b'\n').map_or(text.len(), |end| at + end + 1),
            Some(b'[') => {
                at += 1;
                section = read_section(text, &mut at).ok_or_else(line)?;
            }
            Some(first) if first.is_ascii_alphabetic() => {
                let len = text[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'-').count();
                let key = format!("{section}.{}", text[at..at + len].to_ascii_lowercase().as_bstr());
                at += len + text[at + len..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
                let has_value = text.get(at) == Some(&b'=');
                at += usize::from(has_value);
                let value = read_value(text, &mut at).filter(|value| has_value || value.is_empty()).ok_or_else(line)?;
                settings.push(Setting { key, value: has_value.then_some(value), place: start..at });
            }
            Some(_) => return Err(line()),
        }
    }
    Ok(settings)
}

/// The file with `key` set to `value`, or without it. With `adds`, the values that it has stay.
pub(crate) fn edit(text: &[u8], key: &str, value: Option<&str>, adds: bool) -> Outcome<Vec<u8>> {
    let invalid = || Failure::new(format!("invalid key: {key}"));
    let (section, name) = key.rsplit_once('.').ok_or_else(invalid)?;
    let (title, subsection) = section.split_once('.').map_or((section, None), |(title, rest)| (title, Some(rest)));
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_alphabetic())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    if !is_word(title)
        || !is_word(name)
        || key.contains(char::is_control)
        || value.is_some_and(|value| value.contains(['\0', '\r']))
    {
        return Err(invalid());
    }
    let settings = parse(text).map_err(|line| Failure::new(format!("bad config line {line}")))?;
    let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\t', "\\t");
    let mut line = value.map_or(String::new(), |value| {
        let quote = if value.contains(['#', ';']) || value.trim() != value { "\"" } else { "" };
        format!("\t{name} = {quote}{}{quote}\n", escape(value))
    });
    let key = canonical(key);
    let is_neighbour =
        |setting: &&Setting| setting.key.rsplit_once('.').map(|it| it.0) == key.rsplit_once('.').map(|it| it.0);
    let place =
        match (settings.iter().rfind(|setting| setting.key == key && !adds), settings.iter().rfind(is_neighbour)) {
            (Some(old), _) => old.place.clone(),
            _ if value.is_none() => return Ok(text.to_vec()),
            (_, Some(neighbour)) => neighbour.place.end..neighbour.place.end,
            _ => {
                line = format!(
                    "[{title}{}]\n{line}",
                    subsection.map_or(String::new(), |name| format!(" \"{}\"", escape(name)))
                );
                text.len()..text.len()
            }
        };
    let separator = if place.start == 0 || text[place.start - 1] == b'\n' { "" } else { "\n" };
    let edited = [&text[..place.start], separator.as_bytes(), line.as_bytes(), &text[place.end..]].concat();
    // Whatever the file was like, no other setting may come of this.
    let others = |settings: Vec<Setting>| {
        settings.into_iter().filter(|it| it.key != key).map(|it| (it.key, it.value)).collect::<Vec<_>>()
    };
    if parse(&edited).map(others) == Ok(others(settings)) { Ok(edited) } else { Err(invalid()) }
}

/// What the files' includes are resolved with.
pub(crate) struct Sources<'a> {
    pub home: &'a [u8],
    pub git_dir: &'a [u8],
    /// A file that cannot be read is empty.
    pub read: &'a dyn Fn(&[u8]) -> Vec<u8>,
}

pub(crate) fn expand_home(name: &str, home: &[u8]) -> Vec<u8> {
    name.strip_prefix("~/").map_or(name.into(), |rest| path::join(home, rest.as_bytes()))
}

/// Whether an `includeIf "gitdir:…"` applies.
fn is_in_folder(pattern: &str, sources: &Sources) -> bool {
    let end: &[u8] = if pattern.ends_with('/') { b"**" } else { b"" };
    let pattern = [&path::join(b"**", &expand_home(pattern, sources.home)), end].concat();
    wildmatch(pattern.as_bstr(), sources.git_dir.as_bstr(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
}

/// All the settings, with the weakest first.
#[derive(Default)]
pub(crate) struct Config(pub Vec<Setting>);

impl Config {
    /// Adds the settings of a file, and of those that it includes.
    pub fn load(&mut self, file: &[u8], sources: &Sources, depth: usize) -> Outcome<()> {
        let broken = |line| Failure::new(format!("bad config line {line} in file {}", file.as_bstr()));
        if depth > MAX_INCLUDE_DEPTH {
            return Err(Failure::new(format!("exceeded maximum include depth while including {}", file.as_bstr())));
        }
        for setting in parse(&(sources.read)(file)).map_err(broken)? {
            let condition = setting.key.strip_prefix("includeif.gitdir:").and_then(|rest| rest.strip_suffix(".path"));
            let is_include = setting.key == "include.path" || condition.is_some_and(|it| is_in_folder(it, sources));
            let included = setting.value.as_ref().filter(|_| is_include).map(|name| expand_home(name, sources.home));
            self.0.push(setting);
            if let Some(name) = included {
                self.load(&path::join(path::dirname(file), &name), sources, depth + 1)?;
            }
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|setting| setting.key == key).map(|setting| setting.value.as_deref().unwrap_or("true"))
    }

    pub fn is_on(&self, key: &str, default: bool) -> bool {
        self.0.iter().rfind(|setting| setting.key == key).map_or(default, Setting::is_true)
    }

    /// The names of the subsections, such as the remotes.
    pub fn subsections(&self, section: &str) -> Vec<&str> {
        let names =
            self.0.iter().filter_map(|it| Some(it.key.strip_prefix(section)?.strip_prefix('.')?.rsplit_once('.')?.0));
        names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_value_or_name_becomes_another_setting() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["\n", "\"", "\\", "]", "[core]", " ", "#", ";", "pager = x", "\t", "a"];
        for _ in 0..2000 {
            let [name, value] =
                [(); 2].map(|()| (0..4).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>());
            let key = format!("branch.{name}.description");
            if let Ok(text) = edit(b"[user]\n\tname = A", &key, Some(&value), false) {
                let read: Vec<_> = parse(&text).unwrap().into_iter().map(|it| (it.key, it.value.unwrap())).collect();
                assert_eq!(read, [("user.name".into(), "A".into()), (key, value)]);
            } else {
                assert!(name.contains(['\n', '\t']));
            }
        }
    }
}
