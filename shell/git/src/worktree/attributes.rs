//! `.gitattributes`, and the conversion of line endings between the working tree and the repository.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;
use foldhash::HashMap;
use gix_ignore::glob::Pattern;
use heimdall_command::{Failure, Outcome};
use sha2::{Digest, Sha256};

use crate::Repository;
use crate::store::{Id, Item, Kind};

/// A pattern, and what it sets: `true`, `false`, another value, or nothing again.
type Rule = (Pattern, Vec<(String, Option<String>)>);

/// The rules of each file that has been read, by its path.
#[derive(Default)]
pub(crate) struct Attributes(RefCell<HashMap<Vec<u8>, Rc<Vec<Rule>>>>);

fn parse(text: &[u8]) -> Vec<Rule> {
    let rule = |line: &[u8]| {
        let mut words = line.fields();
        let pattern = Pattern::from_bytes_without_negation(words.next().filter(|first| !first.starts_with(b"#"))?)?;
        let words = words
            .flat_map(|word| if word == b"binary" { vec![&b"-diff"[..], b"-merge", b"-text"] } else { vec![word] });
        let setting = |word: &[u8]| match &*word.to_str_lossy() {
            word if let Some(name) = word.strip_prefix('-') => (name.into(), Some("false".into())),
            word if let Some(name) = word.strip_prefix('!') => (name.into(), None),
            word if let Some((name, value)) = word.split_once('=') => (name.into(), Some(value.into())),
            word => (word.into(), Some("true".into())),
        };
        Some((pattern, words.map(setting).collect()))
    };
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text).lines().filter_map(rule).collect()
}

/// git's guess when it must decide whether to convert, which is stricter than that of a diff.
fn looks_binary(content: &[u8]) -> bool {
    let controls =
        content.iter().filter(|&&byte| byte == 0x7f || (byte < b' ' && !b"\x08\t\x1b\x0c\r\n".contains(&byte))).count();
    let controls = controls - usize::from(content.ends_with(b"\x1a"));
    content.contains(&0)
        || content.find_iter("\r").any(|at| content.get(at + 1) != Some(&b'\n'))
        || (content.len() - controls) >> 7 < controls
}

struct Endings {
    /// Whether the content decides if the file is text.
    guesses: bool,
    writes_crlf: bool,
}

impl Repository<'_> {
    pub fn attribute(&self, path: &[u8], name: &str) -> Option<String> {
        let files = &self.attributes.get_or_init(Attributes::default).0;
        let folders = memchr::memrchr_iter(b'/', path).map(|slash| slash + 1).chain([0]);
        let sources = [(self.path("info/attributes"), 0)]
            .into_iter()
            .chain(folders.map(|end| ([&path[..end], b".gitattributes"].concat(), end)));
        for (file, start) in sources.chain([(self.user_file("core.attributesfile", "attributes"), 0)]) {
            let read = |file: &Vec<u8>| Rc::new(parse(&self.fs.read(file).unwrap_or_default()));
            let rules = files.borrow_mut().entry(file).or_insert_with_key(read).clone();
            let matching =
                rules.iter().rev().filter(|(pattern, _)| super::ignore::matches(pattern, &path[start..], false, false));
            if let Some((_, value)) =
                matching.flat_map(|(_, settings)| settings.iter().rev()).find(|(known, _)| known == name)
            {
                return value.clone();
            }
        }
        None
    }

    /// Has the rules of this `.gitattributes` be those of the content that it is about to get.
    pub fn expect_attributes(&self, file: &[u8], content: &[u8]) {
        self.attributes.get_or_init(Attributes::default).0.borrow_mut().insert(file.to_vec(), Rc::new(parse(content)));
    }

    /// Fails for a file whose content only another program could convert.
    pub fn check_unfiltered(&self, path: &[u8]) -> Outcome<()> {
        for name in ["filter", "working-tree-encoding", "ident"] {
            if let Some(value) =
                self.attribute(path, name).filter(|value| value != "false" && !value.eq_ignore_ascii_case("utf-8"))
            {
                return Err(Failure::new(format!(
                    "{}: the attribute {name}={value} is not supported; ask the user to run git for this file",
                    path.as_bstr()
                )));
            }
        }
        Ok(())
    }

    /// Whether a file is what a filter makes of the staged item. Only for Git LFS can that be told without the filter.
    pub(super) fn is_filtered_form(&self, path: &[u8], staged: Item, content: &[u8]) -> Outcome<bool> {
        if self.attribute(path, "filter").as_deref() != Some("lfs") {
            return self.check_unfiltered(path).map(|()| false);
        }
        let digest: String = Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(self.blob(staged)?.contains_str(format!("\noid sha256:{digest}\n")))
    }

    fn endings(&self, path: &[u8]) -> Option<Endings> {
        let (text, ending) =
            (self.attribute(path, "text").or_else(|| self.attribute(path, "crlf")), self.attribute(path, "eol"));
        let (is_automatic, only_inward) =
            (self.config.is_on("core.autocrlf", false), self.config.get("core.autocrlf") == Some("input"));
        let guesses = match text.as_deref() {
            Some("false") => return None,
            Some(text) => text == "auto",
            None if ending.is_some() => false,
            None => is_automatic.then_some(true)?,
        };
        let by_default = if is_automatic { !only_inward } else { self.config.get("core.eol") == Some("crlf") };
        Some(Endings { guesses, writes_crlf: ending.map_or(by_default, |ending| ending == "crlf") })
    }

    /// The content as the repository has it. `staged` is what the index has for the path.
    pub fn to_stored(&self, path: &[u8], content: Vec<u8>, staged: Option<Id>) -> Vec<u8> {
        let Some(endings) = content.contains_str("\r\n").then(|| self.endings(path)).flatten() else { return content };
        let was_stored_so = || {
            staged
                .and_then(|id| self.object(id, Kind::Blob).ok())
                .is_some_and(|it| it.data.contains_str("\r\n") && !looks_binary(&it.data))
        };
        if endings.guesses && (looks_binary(&content) || was_stored_so()) {
            content
        } else {
            content.replace("\r\n", "\n")
        }
    }

    pub fn to_working<'a>(&self, path: &[u8], content: &'a [u8]) -> Cow<'a, [u8]> {
        match self.endings(path).filter(|endings| endings.writes_crlf) {
            Some(endings) if !(endings.guesses && (content.contains(&b'\r') || looks_binary(content))) => {
                content.replace("\r\n", "\n").replace("\n", "\r\n").into()
            }
            _ => content.into(),
        }
    }
}
