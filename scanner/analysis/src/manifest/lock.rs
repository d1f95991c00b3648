//! The exact versions in the lock files of npm, pnpm, Yarn, Bun, uv, Poetry, PDM and Pipenv.

use std::collections::HashMap;

use serde_json::Value;

use super::{Ecosystem, npm_name};
use crate::files::Tree;

/// Every locked version of each package. The one that the project itself imports comes first, where the file tells.
pub type Locked = HashMap<(Ecosystem, String), Vec<String>>;

type Parse = fn(&str) -> Vec<(String, String)>;

/// Only the first has any effect inside a published package.
const FILES: [(&str, Ecosystem, Parse); 10] = [
    ("npm-shrinkwrap.json", Ecosystem::Npm, npm),
    ("package-lock.json", Ecosystem::Npm, npm),
    ("pnpm-lock.yaml", Ecosystem::Npm, pnpm),
    ("yarn.lock", Ecosystem::Npm, yarn),
    ("bun.lock", Ecosystem::Npm, bun),
    ("uv.lock", Ecosystem::Python, python),
    ("poetry.lock", Ecosystem::Python, python),
    ("pdm.lock", Ecosystem::Python, python),
    ("pylock.toml", Ecosystem::Python, python),
    ("Pipfile.lock", Ecosystem::Python, pipenv),
];

pub fn read(tree: &Tree, is_published: bool) -> Locked {
    let mut locked = Locked::new();
    for (file, ecosystem, parse) in &FILES[..if is_published { 1 } else { FILES.len() }] {
        for (name, version) in tree.read(file).and_then(Result::ok).as_deref().map(parse).unwrap_or_default() {
            locked.entry((*ecosystem, ecosystem.normal(&name))).or_default().push(version);
        }
    }
    locked
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn npm(text: &str) -> Vec<(String, String)> {
    let root: Value = serde_json::from_str(text).unwrap_or_default();
    let mut packages: Vec<_> = fields(&root["packages"]).filter(|(path, _)| path.contains("node_modules/")).collect();
    packages.sort_by_key(|(path, _)| path.matches("node_modules/").count());
    let entry = |(path, package): (&String, &Value)| {
        let name = package["name"].as_str().or(path.rsplit("node_modules/").next())?;
        Some((name.into(), package["version"].as_str()?.into()))
    };
    packages.into_iter().chain(fields(&root["dependencies"])).filter_map(entry).collect()
}

fn name_and_version(spec: &str) -> Option<(String, String)> {
    let name = npm_name(spec);
    Some((name.into(), spec.get(name.len() + 1..)?.into()))
}

/// Each package is a key such as `'@scope/name@1.2.3(peer@4)':`, in older files after a slash.
fn pnpm(text: &str) -> Vec<(String, String)> {
    let keys = text.lines().filter_map(|line| line.strip_prefix("  ")).filter(|line| !line.starts_with(' '));
    keys.filter_map(|key| name_and_version(key.trim_start_matches(['\'', '/']).split(['(', '\'', ':']).next()?))
        .collect()
}

fn yarn(text: &str) -> Vec<(String, String)> {
    let (mut name, mut found) = ("", Vec::new());
    for line in text.lines() {
        match line.strip_prefix("  version").filter(|rest| rest.starts_with([':', ' '])) {
            Some(version) => found.push((name.into(), version.trim_matches([':', ' ', '"']).into())),
            None if !line.starts_with(' ') => name = npm_name(line.trim_start_matches('"')),
            None => {}
        }
    }
    found
}

fn bun(text: &str) -> Vec<(String, String)> {
    let root: Value = jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or_default();
    fields(&root["packages"]).filter_map(|(_, package)| name_and_version(package[0].as_str()?)).collect()
}

fn python(text: &str) -> Vec<(String, String)> {
    let root: Value = toml::from_str(text).unwrap_or_default();
    let packages = ["package", "packages"].into_iter().filter_map(|key| root[key].as_array()).flatten();
    packages.filter_map(|it| Some((it["name"].as_str()?.into(), it["version"].as_str()?.into()))).collect()
}

fn pipenv(text: &str) -> Vec<(String, String)> {
    let root: Value = serde_json::from_str(text).unwrap_or_default();
    let version = |package: &Value| Some(package["version"].as_str()?.trim_start_matches('=').into());
    fields(&root["default"]).filter_map(|(name, package)| Some((name.clone(), version(package)?))).collect()
}
