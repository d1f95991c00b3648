//! The rules of ignore files, for `rg` and `tree`. The `ignore` crate is given lines and paths, and never opens a file.

use bstr::ByteSlice;
use heimdall_base::text;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path::strip_prefix;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Globs in `.gitignore`'s syntax, relative to one folder.
#[derive(Default)]
pub(crate) struct Rules {
    folder: Vec<u8>,
    matcher: Option<Gitignore>,
}

impl Rules {
    /// The rules in the contents of some ignore files. As for git, a line that is no valid glob is skipped.
    pub fn of_files(folder: &[u8], contents: &[Vec<u8>]) -> Outcome<Self> {
        let mut builder = GitignoreBuilder::new(".");
        for content in contents {
            for line in text::decode(content).lines() {
                _ = builder.add_line(None, line);
            }
        }
        Self::build(folder, &builder)
    }

    /// Globs from a command line, each with whether it ignores case. One that is not valid is an error.
    pub fn of_globs<'a>(folder: &[u8], globs: impl IntoIterator<Item = (&'a [u8], bool)>) -> Outcome<Self> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for (glob, ignore_case) in globs {
            let builder = builder.case_insensitive(ignore_case).map_err(Failure::new)?;
            builder.add_line(None, &glob.to_str_lossy()).map_err(Failure::new)?;
        }
        Self::build(folder, &builder)
    }

    fn build(folder: &[u8], builder: &GitignoreBuilder) -> Outcome<Self> {
        let matcher = builder.build().map_err(Failure::new)?;
        Ok(Self { folder: folder.to_vec(), matcher: Some(matcher).filter(|matcher| !matcher.is_empty()) })
    }

    /// Whether the last rule that fits the absolute `path` is a plain one, and not negated.
    pub fn lists(&self, path: &[u8], is_dir: bool) -> Option<bool> {
        let matcher = self.matcher.as_ref()?;
        let relative = strip_prefix(path, &self.folder).unwrap_or(path);
        match matcher.matched(relative.strip_prefix(b"/").unwrap_or(relative).to_path_lossy(), is_dir) {
            Match::None => None,
            Match::Ignore(_) => Some(true),
            Match::Whitelist(_) => Some(false),
        }
    }

    /// Whether it has a rule that is not negated.
    pub fn lists_any(&self) -> bool {
        self.matcher.as_ref().is_some_and(|matcher| matcher.num_ignores() > 0)
    }
}
