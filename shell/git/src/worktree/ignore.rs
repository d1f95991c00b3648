//! Ignore rules.

use std::sync::Arc;

use bstr::ByteSlice;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};
use heimdall_vfs::{OpenOptions, Vfs};

use crate::Repository;

pub(super) fn matches(pattern: &Pattern, path: &[u8], is_dir: bool, folds_case: bool) -> bool {
    let (name, case) =
        (path.rfind_byte(b'/').map(|slash| slash + 1), if folds_case { Case::Fold } else { Case::Sensitive });
    pattern.matches_repo_relative_path(
        path.as_bstr(),
        name,
        Some(is_dir),
        case,
        wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
    )
}

struct List {
    source: Vec<u8>,
    /// The length of its folder's path, with the slash.
    depth: usize,
    rules: Vec<(Pattern, usize)>,
}

/// The rules that hold in one folder, with the weakest first.
#[derive(Clone, Default)]
pub(crate) struct Ignores {
    lists: Vec<Arc<List>>,
    /// Whether each folder's `.gitignore` counts.
    reads_folders: bool,
    folds_case: bool,
}

pub(crate) struct Rule<'a> {
    pub source: &'a [u8],
    pub line: usize,
    pub pattern: &'a Pattern,
}

impl Ignores {
    pub fn add(&mut self, source: &[u8], depth: usize, text: &[u8]) {
        let rules: Vec<_> = gix_ignore::parse(text, false).map(|(pattern, line, _)| (pattern, line)).collect();
        if !rules.is_empty() {
            self.lists.push(Arc::new(List { source: source.to_vec(), depth, rules }));
        }
    }

    /// Adds the rules of a folder, whose path is empty or ends in a slash.
    pub fn enter(&mut self, fs: &Vfs, folder: &[u8]) {
        let (source, mut text) = ([folder, b".gitignore"].concat(), Vec::new());
        if self.reads_folders
            && let Ok(mut file) = fs.open(&source, OpenOptions::READ.follow(false))
            && std::io::Read::read_to_end(&mut file, &mut text).is_ok()
        {
            self.add(&source, folder.len(), &text);
        }
    }

    /// The rule that decides for an entry of the last folder entered.
    pub fn rule_for(&self, path: &[u8], is_dir: bool) -> Option<Rule<'_>> {
        self.lists.iter().rev().find_map(|list| {
            let (pattern, line) = list
                .rules
                .iter()
                .rfind(|(pattern, _)| matches(pattern, &path[list.depth..], is_dir, self.folds_case))?;
            Some(Rule { source: &list.source, line: *line, pattern })
        })
    }

    pub fn ignores(&self, path: &[u8], is_dir: bool) -> bool {
        self.rule_for(path, is_dir).is_some_and(|rule| !rule.pattern.is_negative())
    }

    /// Enters each folder on the way to `path`. Gives the part of it that decides: an ignored folder, or all of it.
    pub fn descend<'a>(&mut self, fs: &Vfs, path: &'a [u8]) -> &'a [u8] {
        self.enter(fs, b"");
        for slash in memchr::memchr_iter(b'/', path) {
            if self.ignores(&path[..slash], true) {
                return &path[..slash];
            }
            self.enter(fs, &path[..=slash]);
        }
        path
    }
}

impl Repository<'_> {
    /// The file that a setting names, or else the user's own of this name.
    pub(super) fn user_file(&self, key: &str, name: &str) -> Vec<u8> {
        match self.config.get(key) {
            Some(file) => crate::config::expand_home(file, &self.context.variable("HOME").unwrap_or_default()),
            None => format!("{}/{name}", crate::user_settings::FOLDER).into(),
        }
    }

    /// The usual rules, before any folder is entered.
    pub fn ignores(&self) -> Ignores {
        let mut ignores =
            Ignores { lists: Vec::new(), reads_folders: true, folds_case: self.config.is_on("core.ignorecase", false) };
        let file = self.user_file("core.excludesfile", "ignore");
        ignores.add(&file, 0, &self.fs.read(&file).unwrap_or_default());
        ignores.add(b".git/info/exclude", 0, &self.read("info/exclude").unwrap_or_default());
        ignores
    }

    /// The ignored file or folder that this path is, or lies in.
    pub fn ignored_part<'p>(&self, path: &'p [u8]) -> Option<&'p [u8]> {
        let mut ignores = self.ignores();
        let part = ignores.descend(&self.fs, path);
        (!path.is_empty() && ignores.ignores(part, self.fs.symlink_metadata(part).is_ok_and(|it| it.is_dir())))
            .then_some(part)
    }
}
