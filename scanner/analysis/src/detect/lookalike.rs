//! Package names that are one slip from a well-known one.

use crate::finding::Finding;
use crate::manifest::{Ecosystem, Manifest};
use crate::rules::LOOKALIKE_NAME;

/// Below this length too many honest names are one slip from each other.
const MIN_LENGTH: usize = 5;

pub fn detect(manifest: &Manifest) -> impl Iterator<Item = Finding> {
    let own = manifest.name.iter().filter(|_| manifest.is_root()).map(|name| ("The package's name", name, ""));
    let section = if manifest.ecosystem == Ecosystem::Npm { ":dependencies" } else { "" };
    let dependencies = manifest.dependencies.iter().map(move |name| ("The dependency", name, section));
    own.chain(dependencies).filter_map(|(subject, name, section)| {
        let detail = format!("{subject} `{name}` looks like `{}`.", imitated(name, manifest.ecosystem)?);
        Some(Finding::new(&LOOKALIKE_NAME, detail).evidence(name).location(format!("{}{section}", manifest.path)))
    })
}

fn imitated(name: &str, ecosystem: Ecosystem) -> Option<&'static str> {
    let (list, name) = match ecosystem {
        Ecosystem::Npm => (include_str!("well_known/npm.txt"), name.to_lowercase()),
        Ecosystem::Python => (include_str!("well_known/pypi.txt"), name.to_lowercase().replace(['_', '.'], "-")),
    };
    let mut known = list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    // Only its owner can publish under a scope.
    let scope = name.find('/').map(|slash| &name[..=slash]);
    if known.clone().any(|known| known == name || scope.is_some_and(|scope| known.starts_with(scope))) {
        return None;
    }
    let letters = |name: &str| name.replace(['@', '/', '-', '_', '.'], "").replace("rn", "m");
    let own_letters = letters(&name);
    // A digit at the end is a version, as in `sqlite3`.
    let is_version_of =
        |known: &str| name.trim_end_matches(char::is_numeric) == known.trim_end_matches(char::is_numeric);
    known.find(|known| {
        let is_typo = known.len().abs_diff(name.len()) <= 2 && strsim::osa_distance(known, &name) == 1;
        known.len() >= MIN_LENGTH && (is_typo && !is_version_of(known) || letters(known) == own_letters)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_neighbours() {
        let npm = |name| imitated(name, Ecosystem::Npm);
        assert_eq!(npm("@modelcontextprotocl/sdk"), Some("@modelcontextprotocol/sdk"));
        assert_eq!(npm("modelcontextprotocol-sdk"), Some("@modelcontextprotocol/sdk"));
        assert_eq!(npm("crossenv"), Some("cross-env"));
        assert_eq!([npm("preact"), npm("gaxios"), npm("mssql"), npm("@modelcontextprotocol/sdks")], [None; 4]);
        assert_eq!(imitated("reqeusts", Ecosystem::Python), Some("requests"));
        assert_eq!(imitated("Python_DotEnv", Ecosystem::Python), None);
    }
}
