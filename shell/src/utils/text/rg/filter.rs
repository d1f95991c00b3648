//! Which files `rg` searches: globs, ignore files, types and hidden names.

use bstr::ByteSlice;
use globset::{Candidate, GlobBuilder, GlobSet, GlobSetBuilder};
use heimdall_vfs::Vfs;
use heimdall_vfs::path::{basename, dirname, join, normalize, strip_prefix};

use super::flags::Flags;
use super::types;
use crate::Context;
use crate::command::{Failure, Outcome};
use crate::utils::shared::walk::Entry;
use crate::utils::text::grep::read_lines;

/// Globs in `.gitignore`'s syntax, relative to one folder.
#[derive(Default)]
struct Rules {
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
    fn new<'a>(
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
    fn lists(&self, path: &[u8], is_dir: bool) -> Option<bool> {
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
}

/// The ignore files of one folder on the way down.
struct Level {
    /// `.ignore` and `.rgignore`
    own: Rules,
    git: Rules,
    in_repository: bool,
}

pub(super) struct Filter<'a> {
    fs: &'a Vfs,
    flags: &'a Flags,
    globs: Rules,
    types: Rules,
    extra: Rules,
    levels: Vec<Level>,
    /// How many of the levels are those of the root and above.
    root_levels: usize,
}

impl<'a> Filter<'a> {
    pub fn new(context: &Context<'a>, flags: &'a Flags) -> Outcome<Self> {
        let (fs, refuse) = (context.fs(), |error| Err(Failure::new(error)));
        let mut globs: Vec<_> =
            flags.globs.iter().map(|(at, glob)| (at, (&glob[..], flags.all_globs_caseless))).collect();
        globs.extend(flags.caseless_globs.iter().map(|(at, glob)| (at, (&glob[..], true))));
        globs.sort();

        let mut types = Vec::new();
        for (names, sign) in [(&flags.types, &b""[..]), (&flags.skipped_types, b"!")] {
            for name in names {
                let count = types.len();
                let definitions =
                    types::definitions(&flags.added_types).filter(|(known, _)| known == name || name == b"all");
                types.extend(definitions.map(|(_, glob)| [sign, glob].concat()));
                if types.len() == count {
                    return Err(Failure::new(format!("unrecognized file type: {}", name.as_bstr())));
                }
            }
        }
        let extra = flags.ignore_files.iter().map(|path| read_lines(context, path)).collect::<Outcome<Vec<_>>>()?;
        Ok(Self {
            fs,
            flags,
            globs: Rules::new(&fs.cwd(), globs.into_iter().map(|(_, glob)| glob), refuse)?,
            types: Rules::new(b"/", types.iter().map(|glob| (&glob[..], false)), refuse)?,
            extra: Rules::new(&fs.cwd(), extra.iter().flatten().map(|line| (&line[..], false)), |_| Ok(()))?,
            levels: Vec::new(),
            root_levels: 0,
        })
    }

    fn absolute(&self, path: &[u8]) -> Vec<u8> {
        normalize(&self.fs.absolute(path))
    }

    /// Reads the ignore files of a folder on the command line, and of those above it.
    pub fn start_at(&mut self, root: &[u8]) -> Outcome<()> {
        let root = self.absolute(root);
        let folders: Vec<&[u8]> =
            std::iter::successors(Some(&root[..]), |path| (*path != b"/").then(|| dirname(path))).collect();
        self.levels.clear();
        for folder in folders.into_iter().rev() {
            self.enter(folder, folder == root || !self.flags.no_ignore_parent)?;
        }
        self.root_levels = self.levels.len();
        Ok(())
    }

    fn enter(&mut self, folder: &[u8], obey: bool) -> Outcome<()> {
        let flags = self.flags;
        let obey = obey && !flags.no_ignore && flags.unrestricted.is_empty();
        let read = |names: [&str; 2], wanted: bool| {
            let names = names.into_iter().filter(|_| obey && wanted);
            let texts: Vec<_> = names.filter_map(|name| self.fs.read(join(folder, name.as_bytes())).ok()).collect();
            Rules::new(folder, texts.iter().flat_map(|text| text.lines()).map(|line| (line, false)), |_| Ok(()))
        };
        let in_repository = flags.no_require_git
            || self.levels.last().is_some_and(|level| level.in_repository)
            || self.fs.metadata(join(folder, b".git")).is_ok();
        let own = read([".ignore", ".rgignore"], !flags.no_ignore_dot)?;
        let git = read([".git/info/exclude", ".gitignore"], in_repository && !flags.no_ignore_git)?;
        self.levels.push(Level { own, git, in_repository });
        Ok(())
    }

    /// Whether to search a file, or to go into a folder. Entries must come in the order of the walk.
    pub fn admits(&mut self, entry: &Entry) -> Outcome<bool> {
        self.levels.truncate(self.root_levels + entry.depth - 1);
        let path = self.absolute(&entry.path);
        let admitted = self.decide(&path, entry.is_dir());
        if admitted && entry.is_dir() {
            self.enter(&path, true)?;
        }
        Ok(admitted)
    }

    fn decide(&self, path: &[u8], is_dir: bool) -> bool {
        let is_selective = |rules: &Rules| !is_dir && rules.rules.iter().any(|rule| !rule.negated);
        match self.globs.lists(path, is_dir) {
            Some(wanted) => return wanted,
            None if is_selective(&self.globs) => return false,
            None => {}
        }
        let levels = || self.levels.iter().rev();
        let mut ignore_files =
            levels().map(|level| &level.own).chain(levels().map(|level| &level.git)).chain([&self.extra]);
        let ignored = ignore_files.find_map(|rules| rules.lists(path, is_dir));
        let of_wanted_type = if is_dir { None } else { self.types.lists(path, is_dir) };
        let shows_hidden = self.flags.hidden > self.flags.no_hidden || self.flags.unrestricted.len() > 1;
        match (ignored, of_wanted_type) {
            (Some(true), _) => false,
            (_, Some(wanted)) => wanted,
            _ if is_selective(&self.types) => false,
            (Some(false), _) => true,
            _ => shows_hidden || !basename(path).starts_with(b"."),
        }
    }
}
