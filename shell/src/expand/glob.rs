//! File name patterns.

use bstr::ByteSlice;
use heimdall_patterns::pattern::{self, Pattern};
use heimdall_vfs::{DirEntry, FileKind};

use crate::exec::{Exec, Interp, Opt};

impl Interp {
    /// Replaces the fields that are patterns, given by index, with the names that they match.
    pub(super) fn expand_patterns(&self, fields: &mut Vec<Vec<u8>>, patterns: Vec<(usize, Vec<u8>)>) -> Exec<()> {
        let first = patterns.first().map_or(fields.len(), |(index, _)| *index);
        let mut patterns = patterns.into_iter().peekable();
        for (index, field) in (first..).zip(fields.split_off(first)) {
            let pattern = patterns.next_if(|(at, _)| *at == index);
            match pattern.map(|(_, pattern)| self.glob(&pattern)).transpose()?.flatten() {
                Some(names) if !names.is_empty() => fields.extend(names),
                Some(_) if self.options.has(Opt::FailGlob) => {
                    return Err(self.abort(format_args!("no match: {}", field.as_bstr())));
                }
                Some(_) if self.options.has(Opt::NullGlob) => {}
                _ => fields.push(field),
            }
            self.check_word_count(fields.len())?;
        }
        Ok(())
    }

    /// The sorted matches, or `None` if the pattern has no wildcards after all.
    pub(crate) fn glob(&self, pattern: &[u8]) -> Exec<Option<Vec<Vec<u8>>>> {
        let exact = pattern::Options { extended: self.options.has(Opt::ExtGlob), ignore_case: false };
        let compile = |text, options| Pattern::new(&self.as_characters(text), options);
        let mut components: Vec<_> = pattern.split_str("/").map(|text| (text, Pattern::new(text, exact))).collect();
        if components.iter().all(|(_, pattern)| pattern.as_literal().is_some()) {
            return Ok(None);
        }
        let is_recursive = |text: &[u8]| text == b"**" && self.options.has(Opt::GlobStar);
        components.dedup_by(|a, b| is_recursive(a.0) && is_recursive(b.0));
        // Each path but the finished ones is empty or ends in a slash.
        let mut paths = vec![Vec::new()];
        for (index, (text, pattern)) in components.iter().enumerate() {
            let last = index + 1 == components.len();
            let mut found = Vec::new();
            for folder in paths {
                self.check_cancel()?;
                if let Some(name) = pattern.as_literal() {
                    let path = [&folder[..], name, if last { b"" } else { b"/" }].concat();
                    found.extend(Some(path).filter(|path| !last || self.fs.symlink_metadata(path).is_ok()));
                } else if is_recursive(text) {
                    // Bash looks into links to folders, but no deeper, unless the pattern starts with `**/name`.
                    let with_links = index > 0 || matches!(&components[1..], [(b"", _)]);
                    self.descend(folder, last, with_links, &mut found)?;
                } else if self.options.has(Opt::NoCaseGlob) || !text.is_ascii() {
                    let ignore_case = self.options.has(Opt::NoCaseGlob);
                    let pattern = compile(text, pattern::Options { ignore_case, ..exact });
                    self.match_entries(&folder, &pattern, last, &mut found);
                } else {
                    self.match_entries(&folder, pattern, last, &mut found);
                }
                self.check_word_count(found.len())?;
            }
            paths = found;
        }
        self.drop_ignored(&mut paths, exact);
        paths.sort_unstable();
        paths.dedup();
        Ok(Some(paths))
    }

    fn entries(&self, folder: &[u8]) -> Vec<DirEntry> {
        self.fs.read_dir(if folder.is_empty() { b"." } else { folder }).unwrap_or_default()
    }

    fn shows_hidden(&self) -> bool {
        self.options.has(Opt::DotGlob) || self.variable("GLOBIGNORE").is_some_and(|it| !it.is_empty())
    }

    fn match_entries(&self, folder: &[u8], pattern: &Pattern, last: bool, found: &mut Vec<Vec<u8>>) {
        let hidden = self.shows_hidden() || pattern.admits_leading_dot();
        let mut names: Vec<_> = self.entries(folder).into_iter().map(|entry| (entry.name, entry.kind)).collect();
        if pattern.admits_leading_dot() && !self.options.has(Opt::GlobSkipDots) {
            names.extend([".", ".."].map(|name| (name.into(), FileKind::Directory)));
        }
        for (name, kind) in names {
            let fits = last || matches!(kind, FileKind::Directory | FileKind::Symlink);
            if fits && (hidden || !name.starts_with(b".")) && pattern.matches(&self.as_characters(&name), &self.cancel)
            {
                found.push([folder, &name, if last { b"" } else { b"/" }].concat());
            }
        }
    }

    /// `**`: the folder itself and the folders below it and, at the end of a pattern, the files too.
    fn descend(&self, top: Vec<u8>, last: bool, with_links: bool, found: &mut Vec<Vec<u8>>) -> Exec<()> {
        if !last || self.fs.metadata(&top).is_ok() {
            found.push(top.clone());
        }
        let (mut folders, hidden) = (vec![top], self.shows_hidden());
        while let Some(folder) = folders.pop() {
            self.check_cancel()?;
            self.check_word_count(found.len())?;
            for entry in self.entries(&folder).into_iter().filter(|entry| hidden || !entry.name.starts_with(b".")) {
                let path = [&folder[..], &entry.name, b"/"].concat();
                if last {
                    found.push(path[..path.len() - 1].to_vec());
                } else if entry.kind == FileKind::Directory || (with_links && entry.kind == FileKind::Symlink) {
                    found.push(path.clone());
                }
                if entry.kind == FileKind::Directory {
                    folders.push(path);
                }
            }
        }
        Ok(())
    }

    fn drop_ignored(&self, paths: &mut Vec<Vec<u8>>, options: pattern::Options) {
        let Some(ignored) = self.variable("GLOBIGNORE").filter(|it| !it.is_empty()) else { return };
        paths.retain(|path| !matches!(heimdall_vfs::path::basename(path), b"." | b".."));
        let mut brackets = 0;
        let at_separator = |byte: &u8| {
            brackets += i64::from(*byte == b'[') - i64::from(*byte == b']');
            *byte == b':' && brackets <= 0
        };
        for text in ignored.split(at_separator) {
            let pattern = Pattern::new(text, options);
            // A wildcard matches no slash, except for a star at the end.
            let slashes = |text: &[u8]| text.find_iter("/").count();
            let comparable = |path: &[u8]| slashes(path) == slashes(text) || text.ends_with(b"*");
            paths.retain(|path| !(comparable(path) && pattern.matches(path, &self.cancel)));
        }
    }
}
