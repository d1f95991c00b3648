//! The rules of ignore files, for `rg` and `tree`.

use bstr::ByteSlice;
use globset::{Candidate, GlobBuilder, GlobSet, GlobSetBuilder};
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path::strip_prefix;

/// Globs in `.gitignore`'s syntax, relative to one folder.
#[derive(Default)]
pub(crate) struct Rules {
    folder: Vec<u8>,
    globs: GlobSet,
    rules: Vec<Rule>,
}

struct Rule {
    negated: bool,
    folders_only: bool,
}

impl Rules {
    /// Each line comes with whether it ignores case. `bad_glob` may let a mistake pass.
    pub fn new<'a>(
        folder: &[u8],
        lines: impl IntoIterator<Item = (&'a [u8], bool)>,
        bad_glob: fn(globset::Error) -> Outcome<()>,
    ) -> Outcome<Self> {
        let (mut globs, mut rules) = (GlobSetBuilder::new(), Vec::new());
        for (line, ignore_case) in lines {
            let line = if line.ends_with(b"\\ ") { line } else { line.trim_ascii_end() }.to_str_lossy();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let rule = Rule { negated: line.starts_with('!'), folders_only: line.ends_with('/') };
            let glob = line[usize::from(rule.negated)..].trim_end_matches('/');
            let start = if glob.contains('/') { "" } else { "**/" };
            let end = if glob.ends_with("/**") { "/*" } else { "" };
            let glob = [start, glob.trim_start_matches('/'), end].concat();
            match GlobBuilder::new(&glob).literal_separator(true).case_insensitive(ignore_case).build() {
                Ok(glob) => {
                    globs.add(glob);
                    rules.push(rule);
                }
                Err(error) => bad_glob(error)?,
            }
        }
        Ok(Self { folder: folder.to_vec(), globs: globs.build().map_err(Failure::new)?, rules })
    }

    /// Whether the last rule that fits the absolute `path` is a plain one, and not negated.
    pub fn lists(&self, path: &[u8], is_dir: bool) -> Option<bool> {
        if self.rules.is_empty() {
            return None;
        }
        let relative = strip_prefix(path, &self.folder).unwrap_or(path);
        let fitting =
            self.globs.matches_candidate(&Candidate::from_bytes(relative.strip_prefix(b"/").unwrap_or(relative)));
        let rule =
            fitting.into_iter().rev().map(|index| &self.rules[index]).find(|rule| is_dir || !rule.folders_only)?;
        Some(!rule.negated)
    }

    /// Whether it has a rule that is not negated.
    pub fn lists_any(&self) -> bool {
        self.rules.iter().any(|rule| !rule.negated)
    }
}
