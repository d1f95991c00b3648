//! The hashes that registries publish.

use data_encoding::{HEXLOWER, HEXLOWER_PERMISSIVE};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::{Error, ErrorKind, Result};

type Function = fn(&[u8]) -> Vec<u8>;

/// From the weakest to the strongest.
const ALGORITHMS: [(&str, Function); 4] = [
    ("sha1", |bytes| Sha1::digest(bytes).to_vec()),
    ("sha256", |bytes| Sha256::digest(bytes).to_vec()),
    ("sha384", |bytes| Sha384::digest(bytes).to_vec()),
    ("sha512", |bytes| Sha512::digest(bytes).to_vec()),
];

/// The greater of two hashes has the stronger algorithm.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Hash {
    algorithm: usize,
    digest: Vec<u8>,
}

impl Hash {
    /// `None` for an algorithm that we do not have.
    pub fn new(algorithm: &str, digest: Vec<u8>) -> Option<Self> {
        let algorithm = ALGORITHMS.iter().position(|(name, _)| name.eq_ignore_ascii_case(algorithm))?;
        Some(Self { algorithm, digest })
    }

    /// A digest that is not hexadecimal matches nothing, so that it cannot switch the check off.
    pub fn from_hex(algorithm: &str, digest: &str) -> Option<Self> {
        Self::new(algorithm, HEXLOWER_PERMISSIVE.decode(digest.as_bytes()).unwrap_or_default())
    }

    pub fn sha256(content: &[u8]) -> Self {
        Self { algorithm: 1, digest: Sha256::digest(content).to_vec() }
    }

    pub fn matches(&self, content: &[u8]) -> bool {
        ALGORITHMS[self.algorithm].1(content) == self.digest
    }

    /// `name` is what the error calls the content.
    pub fn check(&self, name: &str, content: &[u8]) -> Result<()> {
        if self.matches(content) {
            return Ok(());
        }
        let found = Self { digest: ALGORITHMS[self.algorithm].1(content), ..*self };
        Err(Error::new(ErrorKind::Corrupt, format!("{name} has the wrong hash: expected {self}, got {found}")))
    }
}

impl std::fmt::Display for Hash {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}", ALGORITHMS[self.algorithm].0, HEXLOWER.encode(&self.digest))
    }
}
