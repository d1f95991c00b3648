//! What was fetched, in a folder that can be copied to a machine without a network.
//!
//! `v1/content/ALGORITHM-DIGEST` holds each file under its hash, and `v1/answers/DIGEST.json` the last answer to each
//! question, such as which version a name stands for. A cache that cannot be read or written only costs time.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Hash;

#[derive(Clone, Default)]
pub struct Cache(Option<PathBuf>);

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self(Some(folder.join("v1")))
    }

    /// A damaged file counts as missing.
    pub fn content(&self, hash: &Hash) -> Option<Vec<u8>> {
        fs::read(self.path("content", hash, "")?).ok().filter(|content| hash.matches(content))
    }

    pub fn keep(&self, hash: &Hash, content: &[u8]) {
        self.path("content", hash, "").and_then(|path| write(path, content));
    }

    pub fn recall<T: DeserializeOwned>(&self, question: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.answer(question)?).ok()?).ok()
    }

    pub fn remember(&self, question: &str, answer: &impl Serialize) {
        self.answer(question).and_then(|path| write(path, &serde_json::to_vec(answer).ok()?));
    }

    fn answer(&self, question: &str) -> Option<PathBuf> {
        self.path("answers", &Hash::sha256(question.as_bytes()), ".json")
    }

    fn path(&self, part: &str, hash: &Hash, ending: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(part).join(hash.to_string().replace(':', "-") + ending))
    }
}

/// Whole or not at all, since other scans read it meanwhile.
fn write(path: PathBuf, content: &[u8]) -> Option<()> {
    fs::create_dir_all(path.parent()?).ok()?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
    file.write_all(content).ok()?;
    // The folder decides who may read it: a copy is often used by another user.
    #[cfg(unix)]
    file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644)).ok()?;
    file.persist(path).ok().map(drop)
}
