//! Wildcards in the options of utilities.

use heimdall_base::CancelToken;
use heimdall_command::Context;
use heimdall_patterns::pattern::{Options, Pattern};

/// Matches what any of its patterns matches. A slash or a leading dot is nothing special.
pub(crate) struct Globs {
    patterns: Vec<Pattern>,
    cancel: CancelToken,
}

impl Globs {
    pub fn new(context: &Context, patterns: impl IntoIterator<Item: AsRef<[u8]>>, ignore_case: bool) -> Self {
        let options = Options { ignore_case, ..Options::default() };
        let patterns = patterns.into_iter().map(|text| Pattern::new(text.as_ref(), options)).collect();
        Self { patterns, cancel: context.cancel().clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn matches(&self, text: &[u8]) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(text, &self.cancel))
    }

    /// Whether `path` matches, or what follows one of its slashes.
    pub fn matches_a_tail(&self, path: &[u8]) -> bool {
        self.matches(path) || memchr::memchr_iter(b'/', path).any(|slash| self.matches(&path[slash + 1..]))
    }
}
