//! Bounds on what a document may grow to, by expat's rule.

use crate::ErrorKind;

/// An amount may be any size up to the threshold, and beyond that only a multiple of the document's own size.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// In bytes.
    pub threshold: u64,
    /// The largest multiple.
    pub factor: f64,
}

impl Limit {
    /// The default for the text that is parsed, with all entities expanded.
    pub const EXPANSION: Self = Self { threshold: 8 << 20, factor: 100.0 };
    /// The default for the memory that holds declarations and expanded values.
    pub const MEMORY: Self = Self { threshold: 64 << 20, factor: 100.0 };

    fn allows(self, amount: u64, input: u64) -> bool {
        amount < self.threshold || amount as f64 <= self.factor * input.max(1) as f64
    }
}

/// The account of a document and all its external entities.
pub(crate) struct Budget {
    pub expansion: Limit,
    pub memory: Limit,
    /// The bytes of the document itself that earlier pieces had.
    pub input: u64,
    expanded: u64,
    held: u64,
}

impl Budget {
    pub fn new() -> Self {
        let held = size_of::<crate::Parser>() as u64;
        Self { expansion: Limit::EXPANSION, memory: Limit::MEMORY, input: 0, expanded: 0, held }
    }

    /// Counts the text of an entity. `read` is how far the document's present piece has been read.
    pub fn expand(&mut self, bytes: usize, read: usize) -> Result<(), ErrorKind> {
        let input = self.input + read as u64;
        self.expanded += bytes as u64;
        if self.expansion.allows(input + self.expanded, input) {
            Ok(())
        } else {
            Err(ErrorKind::AmplificationLimitBreach)
        }
    }

    /// Counts memory that is `kept` to the end, and checks it with what is `borrowed` for now.
    pub fn hold(&mut self, kept: usize, borrowed: usize, read: usize) -> Result<(), ErrorKind> {
        self.held += kept as u64;
        if self.memory.allows(self.held + borrowed as u64, self.input + read as u64) {
            Ok(())
        } else {
            Err(ErrorKind::NoMemory)
        }
    }
}
