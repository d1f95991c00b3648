//! Where the bytes of a target's files come from.

use std::borrow::Cow;
use std::collections::BTreeMap;

/// The largest file that is read.
pub const MAX_FILE: u64 = 32 << 20;

/// The content of each file, by its path from the target's folder, with `/` between the parts.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A target's files, by relative path. The analysis asks only for those that matter, so a caller that has a large
/// folder need not read all of it into [`Files`].
pub trait Store: Send + Sync {
    /// Whether `path` exists and, with its links followed, lies in the target.
    fn holds(&self, path: &[u8]) -> bool;

    /// `None` unless it is a regular file.
    fn size(&self, path: &[u8]) -> Option<u64>;

    /// At most `count` bytes from the start of a file.
    fn start(&self, path: &[u8], count: usize) -> Option<Vec<u8>>;

    /// A whole file, or why it cannot be read.
    fn read(&self, path: &[u8]) -> Result<Cow<'_, [u8]>, String>;
}

impl Store for Files {
    fn holds(&self, path: &[u8]) -> bool {
        find(self, path).is_some()
    }

    fn size(&self, path: &[u8]) -> Option<u64> {
        find(self, path).map(|content| content.len() as u64)
    }

    fn start(&self, path: &[u8], count: usize) -> Option<Vec<u8>> {
        find(self, path).map(|content| content[..count.min(content.len())].into())
    }

    fn read(&self, path: &[u8]) -> Result<Cow<'_, [u8]>, String> {
        find(self, path).map(Cow::Borrowed).ok_or_else(|| "No such file or directory".into())
    }
}

fn find<'a>(files: &'a Files, path: &[u8]) -> Option<&'a [u8]> {
    let path = str::from_utf8(path).ok()?;
    files.get(path).or_else(|| files.get(&normalize(path)?)).map(Vec::as_slice)
}

/// The path without `.` and `..`, unless it climbs out of the target.
pub(super) fn normalize(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
