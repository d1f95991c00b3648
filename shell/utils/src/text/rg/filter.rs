//! Which files `rg` searches: globs, ignore files, types and hidden names.

use bstr::ByteSlice;
use heimdall_command::{Context, Failure, Outcome};
use heimdall_vfs::Vfs;
use heimdall_vfs::path::{basename, dirname, join, normalize};

use super::flags::Flags;
use super::types;
use crate::shared::ignore::Rules;
use crate::shared::walk::Entry;
use crate::text::grep::read_lines;

/// The ignore files of one folder on the way down.
struct Level {
    /// `.ignore` and `.rgignore`
    own: Rules,
    git: Rules,
    in_repository: bool,
}

pub(super) struct Filter<'a> {
    context: &'a Context<'a>,
    fs: &'a Vfs,
    flags: &'a Flags,
    globs: Rules,
    types: Rules,
    extra: Rules,
    /// Those of git's settings, once a repository has been met.
    global: Option<Rules>,
    levels: Vec<Level>,
    /// How many of the levels are those of the root and above.
    root_levels: usize,
}

impl<'a> Filter<'a> {
    pub fn new(context: &'a Context<'a>, flags: &'a Flags) -> Outcome<Self> {
        let fs = context.fs();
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
        let extra = flags
            .ignore_files
            .iter()
            .map(|path| read_lines(context, path).map(|lines| lines.join(&b'\n')))
            .collect::<Outcome<Vec<_>>>()?;
        Ok(Self {
            context,
            fs,
            flags,
            globs: Rules::of_globs(&fs.cwd(), globs.into_iter().map(|(_, glob)| glob))?,
            types: Rules::of_globs(b"/", types.iter().map(|glob| (&glob[..], false)))?,
            extra: Rules::of_files(&fs.cwd(), &extra)?,
            global: None,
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
            Rules::of_files(folder, &texts)
        };
        let in_repository = flags.no_require_git
            || self.levels.last().is_some_and(|level| level.in_repository)
            || self.fs.metadata(join(folder, b".git")).is_ok();
        let own = read([".ignore", ".rgignore"], !flags.no_ignore_dot)?;
        let git = read([".git/info/exclude", ".gitignore"], in_repository && !flags.no_ignore_git)?;
        if in_repository && obey && !flags.no_ignore_git && !flags.no_ignore_global && self.global.is_none() {
            let text = global_ignore_file(self.context).and_then(|path| self.fs.read(path).ok()).unwrap_or_default();
            self.global = Some(Rules::of_files(&self.absolute(b"."), &[text])?);
        }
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
        let is_selective = |rules: &Rules| !is_dir && rules.lists_any();
        match self.globs.lists(path, is_dir) {
            Some(wanted) => return wanted,
            None if is_selective(&self.globs) => return false,
            None => {}
        }
        let levels = || self.levels.iter().rev();
        let global = self.global.as_ref().filter(|_| self.levels.last().is_some_and(|level| level.in_repository));
        let git = levels().map(|level| &level.git).chain(global);
        let mut ignore_files = levels().map(|level| &level.own).chain(git).chain([&self.extra]);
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

/// What git's `core.excludesFile` names, or else its default.
fn global_ignore_file(context: &Context) -> Option<Vec<u8>> {
    let home = context.variable("HOME")?;
    let config = context.variable("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
    let config = config.unwrap_or_else(|| join(&home, b".config"));
    let setting = |path: Vec<u8>| {
        let text = context.fs().read(path).ok()?;
        let mut pairs = text.lines().filter_map(|line| line.split_once_str("="));
        let (_, value) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(b"excludesfile"))?;
        Some(value.trim().replacen("~", &home, 1))
    };
    let named = [join(&home, b".gitconfig"), join(&config, b"git/config")].into_iter().find_map(setting);
    named.or_else(|| Some(join(&config, b"git/ignore")))
}
