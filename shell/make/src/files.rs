//! Finding files: wildcards, `VPATH`, and times.

use std::time::SystemTime;

use bstr::ByteSlice;
use heimdall_command::Outcome;
use heimdall_patterns::pattern::{Options, Pattern};
use heimdall_vfs::path;

use crate::syntax::{quoted_words, stem, target_name};
use crate::{Make, Text};

impl Make<'_> {
    /// The files that a pattern matches, in order.
    pub fn glob(&self, pattern: &[u8]) -> Vec<Text> {
        let home = |rest: &[u8]| path::join(&self.context.variable("HOME").unwrap_or_default(), rest);
        let (pattern, mut found) = (pattern.strip_prefix(b"~/").map_or(pattern.to_vec(), home), vec![Text::new()]);
        for part in pattern.split_inclusive(|&byte| byte == b'/') {
            let (name, slash) = part.split_at(part.len() - usize::from(part.ends_with(b"/")));
            if name.find_byteset("*?[").is_none() {
                found.iter_mut().for_each(|path| path.extend_from_slice(part));
                continue;
            }
            let matcher = Pattern::new(name, Options::default());
            let fits = |name: &[u8]| {
                (matcher.admits_leading_dot() || !name.starts_with(b"."))
                    && matcher.matches(name, self.context.cancel())
            };
            let inside = |folder: Text| {
                let entries = self.fs.read_dir(if folder.is_empty() { b"." } else { &folder[..] }).unwrap_or_default();
                entries
                    .into_iter()
                    .filter(|entry| fits(&entry.name))
                    .map(move |entry| [&folder, &entry.name, slash].concat())
            };
            found = found.into_iter().flat_map(inside).collect();
        }
        found.retain(|path| self.fs.symlink_metadata(path).is_ok());
        found
    }

    /// The names in a rule or an `include`. A pattern that matches nothing stays as it is.
    pub fn file_names(&self, text: &[u8]) -> Vec<Text> {
        let expand = |word: Text| {
            let matches = if word.find_byteset("*?[~").is_some() { self.glob(target_name(&word)) } else { Vec::new() };
            if matches.is_empty() { vec![target_name(&word).to_vec()] } else { matches }
        };
        quoted_words(text).into_iter().flat_map(expand).collect()
    }

    pub fn modified(&self, path: &[u8]) -> Option<SystemTime> {
        self.fs.metadata(path).ok().map(|file| file.modified)
    }

    /// Where a file is, here or in a folder of `vpath` or `VPATH`, and when it was written.
    pub fn locate(&mut self, name: &[u8]) -> Outcome<Option<(Text, SystemTime)>> {
        if let Some(time) = self.modified(name) {
            return Ok(Some((name.to_vec(), time)));
        }
        let general = self.value_within(b"VPATH", 0)?;
        let lists = self
            .rules
            .search_paths
            .iter()
            .filter(|(pattern, _)| stem(pattern, name).is_some())
            .map(|(_, folders)| folders);
        let folders = lists
            .chain([&general])
            .flat_map(|list| list.split(|byte| b": \t".contains(byte)))
            .filter(|it| !it.is_empty());
        Ok(folders.map(|folder| path::join(folder, name)).find_map(|path| Some((path.clone(), self.modified(&path)?))))
    }
}

/// Waits until a file that is written from now on is newer than all that have been.
///
/// The kernel's clock for files moves every few milliseconds. A command here takes less than that, so an edit right
/// after a build would otherwise look no newer than what was built.
pub(crate) fn wait_for_next_tick() {
    #[cfg(target_os = "linux")]
    {
        use rustix::time::{ClockId, clock_gettime};

        let start = clock_gettime(ClockId::RealtimeCoarse);
        while clock_gettime(ClockId::RealtimeCoarse) == start {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
    }
}
