//! Object ids, and what trees, commits and tags hold.

use std::fmt;

use bstr::ByteSlice;
use sha1::{Digest, Sha1};

pub(crate) const TREE: u32 = 0o040_000;
pub(crate) const FILE: u32 = 0o100_644;
pub(crate) const EXECUTABLE: u32 = 0o100_755;
pub(crate) const SYMLINK: u32 = 0o120_000;
pub(crate) const SUBMODULE: u32 = 0o160_000;

#[derive(Clone, Copy, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Id(pub [u8; 20]);

impl Id {
    pub const NULL: Self = Self([0; 20]);

    pub fn of(kind: Kind, content: &[u8]) -> Self {
        Self(
            Sha1::new()
                .chain_update(format!("{} {}\0", kind.name(), content.len()))
                .chain_update(content)
                .finalize()
                .into(),
        )
    }

    pub fn empty_tree() -> Self {
        Self::of(Kind::Tree, b"")
    }

    pub fn from_hex(hex: &[u8]) -> Option<Self> {
        (hex.len() == 40).then(|| Self::from_prefix(hex)).flatten()
    }

    /// The lowest id that starts with these digits.
    pub fn from_prefix(hex: &[u8]) -> Option<Self> {
        let mut id = Self::NULL;
        for (at, digit) in hex.iter().enumerate() {
            *id.0.get_mut(at / 2)? |= (char::from(*digit).to_digit(16)? as u8) << (4 - at % 2 * 4);
        }
        Some(id)
    }

    /// How many digits two ids have in common.
    pub fn shared_digits(&self, other: &Self) -> usize {
        let differing = self.0.iter().zip(other.0).position(|(a, b)| *a != b);
        differing.map_or(40, |at| at * 2 + usize::from(self.0[at] >> 4 == other.0[at] >> 4))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits: [u8; 40] =
            std::array::from_fn(|at| b"0123456789abcdef"[usize::from(self.0[at / 2] >> (4 - at % 2 * 4) & 15)]);
        formatter.pad(str::from_utf8(&digits).unwrap_or_default())
    }
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Kind {
    Commit,
    Tree,
    Blob,
    Tag,
}

impl Kind {
    /// In the order of their numbers in a pack, from 1.
    pub const ALL: [Self; 4] = [Self::Commit, Self::Tree, Self::Blob, Self::Tag];

    pub fn name(self) -> &'static str {
        ["commit", "tree", "blob", "tag"][self as usize]
    }

    pub fn named(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().as_bytes() == name)
    }
}

/// What a path holds.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) struct Item {
    pub mode: u32,
    pub id: Id,
}

impl Item {
    pub fn kind(self) -> Kind {
        match self.mode {
            TREE => Kind::Tree,
            SUBMODULE => Kind::Commit,
            _ => Kind::Blob,
        }
    }

    pub fn is_file(self) -> bool {
        matches!(self.mode, FILE | EXECUTABLE)
    }

    pub fn has_type_of(self, other: Self) -> bool {
        self.mode >> 12 == other.mode >> 12
    }
}

/// The length of the entry that a tree starts with.
pub(crate) fn entry_len(tree: &[u8]) -> Option<usize> {
    Some(tree.iter().position(|&byte| byte == 0)? + 21).filter(|&len| len <= tree.len())
}

/// Takes the first entry off a tree, unless that is damaged.
pub(crate) fn take_entry<'a>(tree: &mut &'a [u8]) -> Option<(&'a [u8], Item)> {
    let (head, id) = tree.split_off(..entry_len(tree)?)?.split_last_chunk()?;
    let (digits, name) = head[..head.len() - 1].split_once_str(" ")?;
    let mode = match digits.iter().fold(0, |mode, digit| mode << 3 | u32::from(digit & 7)) {
        // Old versions of git stored other permissions too.
        mode if mode >> 12 == FILE >> 12 => {
            if mode & 0o100 == 0 {
                FILE
            } else {
                EXECUTABLE
            }
        }
        mode => mode & 0o170_000,
    };
    Some((name, Item { mode, id: Id(*id) }))
}

/// The entries of a tree, or `None` if it is damaged.
pub(crate) fn tree_entries(mut tree: &[u8]) -> Option<Vec<(&[u8], Item)>> {
    std::iter::from_fn(|| (!tree.is_empty()).then(|| take_entry(&mut tree))).collect()
}

/// Who did something, and when.
#[derive(Clone, Default)]
pub(crate) struct Signature {
    pub name: String,
    pub email: String,
    pub time: i64,
    /// Minutes east of UTC.
    pub offset: i32,
}

impl Signature {
    pub fn parse(line: &[u8]) -> Self {
        let line = line.to_str_lossy();
        let (name, rest) = line.split_once('<').unwrap_or((&line, ""));
        let (email, date) = rest.split_once('>').unwrap_or((rest, ""));
        let mut numbers = date.split_ascii_whitespace().map(|word| word.parse::<i64>().unwrap_or(0));
        let (time, zone) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0) as i32 % 10_000);
        Self { name: name.trim().into(), email: email.into(), time, offset: zone / 100 * 60 + zone % 100 }
    }

    pub fn zone(&self) -> String {
        format!("{}{:02}{:02}", if self.offset < 0 { '-' } else { '+' }, self.offset.abs() / 60, self.offset.abs() % 60)
    }

    pub fn person(&self) -> String {
        format!("{} <{}>", self.name, self.email)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} {}", self.person(), self.time, self.zone())
    }
}

/// What a walk needs of a commit. The rest is read again when it is shown.
pub(crate) struct Commit {
    pub tree: Id,
    pub parents: Vec<Id>,
    pub time: i64,
}

/// The text of a commit or a tag.
#[derive(Clone, Copy)]
pub(crate) struct Text<'a>(pub &'a [u8]);

impl<'a> Text<'a> {
    pub fn fields(self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        let lines = self.0.split(|&byte| byte == b'\n').take_while(|line| !line.is_empty());
        lines.filter_map(move |line| line.strip_prefix(name.as_bytes())?.strip_prefix(b" "))
    }

    pub fn id(self, name: &str) -> Option<Id> {
        Id::from_hex(self.fields(name).next()?)
    }

    pub fn signature(self, role: &str) -> Signature {
        self.fields(role).next().map(Signature::parse).unwrap_or_default()
    }

    pub fn message(self) -> &'a [u8] {
        self.0.split_once_str("\n\n").map_or(b"", |(_, message)| message)
    }

    /// The first paragraph on one line, and the rest.
    pub fn subject_and_body(self) -> (String, &'a [u8]) {
        let mut lines = self.message().lines_with_terminator();
        let first: Vec<_> = lines
            .by_ref()
            .skip_while(|line| line.trim().is_empty())
            .map(|line| line.trim_end())
            .take_while(|line| !line.is_empty())
            .collect();
        let mut body = lines.as_bytes();
        while let Some(line) = body.lines_with_terminator().next().filter(|line| line.trim().is_empty()) {
            body = &body[line.len()..];
        }
        (first.join(&b' ').to_str_lossy().into_owned(), body)
    }

    pub fn commit(self) -> Option<Commit> {
        let date = self
            .fields("committer")
            .next()
            .and_then(|line| line.rsplit_once_str("> "))
            .map_or(&b""[..], |(_, date)| date);
        let time = date
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .take(18)
            .fold(0, |time, digit| time * 10 + i64::from(digit - b'0'));
        Some(Commit {
            tree: self.id("tree")?,
            parents: self.fields("parent").map(Id::from_hex).collect::<Option<_>>()?,
            time,
        })
    }
}
