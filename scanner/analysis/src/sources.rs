//! The code that goes to [`code::analyse`], and the way back from its places to the target's files.
//!
//! The analysis tells a language by the ending of a path. Code that has no such path (a script with only a `#!` line,
//! the argument of `node -e`) gets a made-up one beside its file.

use std::collections::{HashMap, HashSet};

use crate::code::{self, Facts, Source};
use crate::files::{File, Kind, MARK, Tree, file_of};
use crate::finding::{Finding, Place, SourceLine};
use crate::text;

/// How much of a line a report shows, and how much of that lies before the place.
const WIDTH: usize = 160;
const LEAD: usize = 40;

#[derive(Default)]
pub struct Sources {
    /// By made-up path: code that is a string in another file, and where that string is.
    inline: indexmap::IndexMap<String, (Place, String)>,
    at_install: HashSet<String>,
}

impl Sources {
    pub fn name_of(file: &File) -> String {
        match file.kind {
            Kind::Script(ending) => format!("{}{MARK}.{ending}", file.path),
            _ => file.path.clone(),
        }
    }

    pub fn inline(&mut self, place: Place, ending: &str, code: &str) -> String {
        let name = format!("{}{MARK}{}.{ending}", place.path, self.inline.len());
        self.inline.insert(name.clone(), (place, code.into()));
        name
    }

    pub fn run_at_install(&mut self, names: impl IntoIterator<Item = String>) {
        self.at_install.extend(names);
    }

    pub fn analyse(&self, tree: &Tree) -> Facts {
        let files = tree.texts().filter(|(file, _)| matches!(file.kind, Kind::Source | Kind::Script(_)));
        let files: Vec<_> = files.map(|(file, text)| (Self::name_of(file), text)).collect();
        let inline = self.inline.iter().map(|(name, (_, code))| (name, code.as_str()));
        let all = files.iter().map(|(name, text)| (name, *text)).chain(inline);
        let sources = all.map(|(path, text)| Source { path, text, runs_at_install: self.at_install.contains(path) });
        code::analyse(&sources.collect::<Vec<_>>())
    }

    pub fn resolve(&self, place: &Place) -> Place {
        match self.inline.get(&place.path) {
            Some((home, _)) => home.clone(),
            None => Place { path: file_of(&place.path).into(), ..*place },
        }
    }

    /// Gives each finding its real file, the text of its lines and, if it has none, a location.
    pub fn quote(&self, tree: &Tree, findings: &mut [Finding]) {
        let mut lines = HashMap::<String, Vec<&str>>::new();
        let mut quote = |source: &mut SourceLine| {
            let place = self.resolve(&Place { path: source.file.clone(), line: source.line, column: source.column });
            let lines = lines.entry(place.path.clone());
            let lines = lines.or_insert_with_key(|path| tree.text(path).unwrap_or("").lines().collect());
            let line = lines.get((place.line as usize).saturating_sub(1)).copied().unwrap_or("");
            let start = if line.len() > WIDTH { (place.column as usize).saturating_sub(LEAD) } else { 0 };
            source.text = text::excerpt(line, start..line.len(), WIDTH);
            (source.file, source.line) = (text::path(&place.path), place.line);
        };
        for finding in findings {
            finding.flow.iter_mut().for_each(|step| quote(&mut step.source));
            if let Some(source) = &mut finding.source {
                quote(source);
                finding.location.get_or_insert_with(|| format!("{}:{}", source.file, source.line));
            }
        }
    }
}
