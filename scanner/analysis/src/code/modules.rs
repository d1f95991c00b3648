//! Which file of the target an import means.

use foldhash::HashMap;

use super::ir::{File, Id, Kind};
use crate::files::Language;

pub struct Modules {
    /// Files by path, without the ending and without a last `index` or `__init__`.
    by_stem: HashMap<(Language, String), u32>,
    imported: HashMap<Id, u32>,
}

fn stem(path: &str) -> &str {
    let has_ending = crate::files::is_source(path);
    let stem = path.rsplit_once('.').filter(|_| has_ending).map_or(path, |(stem, _)| stem);
    match stem.rsplit_once('/').unwrap_or(("", stem)) {
        (folder, "index" | "__init__") => folder,
        _ => stem,
    }
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn join(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Modules {
    pub fn new(files: &[File]) -> Self {
        let mut modules = Self { by_stem: HashMap::default(), imported: HashMap::default() };
        for (number, file) in files.iter().enumerate().filter(|(_, file)| !file.path.contains(".d.")) {
            modules.by_stem.entry((file.language, stem(&file.path).into())).or_insert(number as u32);
        }
        for file in files {
            for &import in &file.imports {
                if let Kind::Import(name) = &file.nodes[import.index as usize].kind
                    && let Some(found) = modules.find(file, name)
                {
                    modules.imported.insert(import, found);
                }
            }
        }
        modules
    }

    pub fn imported(&self, import: Id) -> Option<u32> {
        self.imported.get(&import).copied()
    }

    /// The file that `name` means when `from` imports it.
    pub fn find(&self, from: &File, name: &str) -> Option<u32> {
        let at = |path: &str| self.by_stem.get(&(from.language, path.to_owned())).copied();
        let folder = parent(&from.path);
        if from.language == Language::JavaScript {
            return name.starts_with('.').then(|| at(stem(&join(folder, name))))?;
        }
        let dotted = name.trim_start_matches('.');
        let relative = dotted.replace('.', "/");
        if let Some(levels) = (name.len() - dotted.len()).checked_sub(1) {
            return at(&join(folder, &("../".repeat(levels) + &relative)));
        }
        let ancestors = std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| parent(folder)));
        ancestors.chain(["src"]).find_map(|root| at(&join(root, &relative)))
    }

    /// The file that `from package import name` means, if `name` is a module.
    pub fn submodule(&self, from: &File, package: &str, name: &str) -> Option<u32> {
        let dot = if package.ends_with('.') { "" } else { "." };
        self.find(from, &format!("{package}{dot}{name}"))
    }

    /// The module `name` of the Python package `package`.
    pub fn within(&self, package: &File, name: &str) -> Option<u32> {
        self.by_stem.get(&(package.language, join(stem(&package.path), name))).copied()
    }
}
