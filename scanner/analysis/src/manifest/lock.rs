//! The exact versions in the lock files of npm, pnpm, Yarn, Bun, uv, Poetry, PDM and Pipenv.

use std::collections::HashMap;

use serde_json::Value;

use super::{Ecosystem, fields, npm_name, parse_object, parse_toml};
use crate::files::Tree;
use crate::finding::NotAnalysed;
use crate::yaml;

/// Every locked version of each package. The one that the project itself imports comes first, where the file tells.
pub type Locked = HashMap<(Ecosystem, String), Vec<String>>;

/// Names with their versions, or what is wrong with the file.
type Pins = Result<Vec<(String, String)>, String>;
type Parse = fn(&str) -> Pins;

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

/// The versions in the target's lock files, and those of the files that are broken.
pub fn read(tree: &Tree, is_published: bool) -> (Locked, Vec<NotAnalysed>) {
    let (mut locked, mut broken) = (Locked::new(), Vec::new());
    for &(file, ecosystem, parse) in &FILES[..if is_published { 1 } else { FILES.len() }] {
        match tree.read(file).map(|text| parse(&text?)) {
            Some(Ok(pins)) => {
                for (name, version) in pins {
                    locked.entry((ecosystem, ecosystem.normal(&name))).or_default().push(version);
                }
            }
            Some(Err(reason)) => broken.push(NotAnalysed { path: file.into(), reason }),
            None => {}
        }
    }
    (locked, broken)
}

/// The entries of a table that may be missing, but may not be anything else.
fn table<'a>(root: &'a Value, key: &str) -> Result<impl Iterator<Item = (&'a String, &'a Value)>, String> {
    match &root[key] {
        table @ (Value::Null | Value::Object(_)) => Ok(fields(table)),
        _ => Err(format!("not a lock file: `{key}` is not a table")),
    }
}

fn npm(text: &str) -> Pins {
    let root = parse_object(text)?;
    let mut packages: Vec<_> = table(&root, "packages")?.filter(|(path, _)| path.contains("node_modules/")).collect();
    packages.sort_by_key(|(path, _)| path.matches("node_modules/").count());
    let entry = |(path, package): (&String, &Value)| {
        let name = package["name"].as_str().or(path.rsplit("node_modules/").next())?;
        Some((name.into(), package["version"].as_str()?.into()))
    };
    Ok(packages.into_iter().chain(table(&root, "dependencies")?).filter_map(entry).collect())
}

fn name_and_version(spec: &str) -> Option<(String, String)> {
    let name = npm_name(spec);
    Some((name.into(), spec.get(name.len() + 1..)?.into()))
}

/// Each package is a key such as `@scope/name@1.2.3(peer@4)`, in older files after a slash. Before version 6 of the
/// format it was `/@scope/name/1.2.3_peer@4`.
fn pnpm(text: &str) -> Pins {
    let mut pins = Vec::new();
    for root in yaml::parse(text)? {
        if !root.is_object() {
            return Err("not a YAML mapping".into());
        }
        let version = root["lockfileVersion"].as_str().and_then(|version| version.parse::<f32>().ok());
        let is_old = version.is_some_and(|version| version < 6.0);
        for (key, _) in table(&root, "packages")?.chain(table(&root, "snapshots")?) {
            let key = key.trim_start_matches('/');
            pins.extend(if is_old {
                let pin = key.rsplit_once('/').and_then(|(name, rest)| Some((name, rest.split('_').next()?)));
                pin.map(|(name, version)| (name.into(), version.into()))
            } else {
                key.split(['(', ':']).next().and_then(name_and_version)
            });
        }
    }
    Ok(pins)
}

fn yarn(text: &str) -> Pins {
    if !text.lines().any(|line| line.starts_with("__metadata:")) {
        return yarn_classic(text);
    }
    let documents = yaml::parse(text)?;
    let entry = |(specs, package): (&String, &Value)| {
        // The pins are part of a key in the cache, in which this entry has its colon.
        let name = if specs == "__metadata" { "__metadata:" } else { npm_name(specs) };
        Some((name.into(), package["version"].as_str()?.into()))
    };
    Ok(documents.iter().flat_map(fields).filter_map(entry).collect())
}

/// Yarn 1's format is not YAML: a line such as `"a@^1", "a@^1.2":` heads indented fields such as `version "1.2.3"`.
fn yarn_classic(text: &str) -> Pins {
    let (mut pins, mut unpinned) = (Vec::new(), None);
    for (line, number) in text.lines().map(str::trim_end).zip(1..) {
        if let Some(version) = line.strip_prefix("  version ") {
            pins.extend(unpinned.take().map(|name: &str| (name.into(), version.trim_matches([' ', '"']).into())));
        } else if !line.is_empty() && !line.starts_with([' ', '#']) {
            if !line.ends_with(':') || unpinned.is_some() {
                return Err(format!("not a lock file of Yarn's: line {number} is out of place"));
            }
            unpinned = Some(npm_name(line.trim_start_matches('"')));
        }
    }
    if unpinned.is_some() { Err("not a lock file of Yarn's: its last entry has no version".into()) } else { Ok(pins) }
}

fn bun(text: &str) -> Pins {
    let root = jsonc_parser::parse_to_serde_value(text, &Default::default());
    let root: Value = root.map_err(|error| format!("not valid JSON: {error}"))?;
    if !root.is_object() {
        return Err("not a JSON object".into());
    }
    Ok(table(&root, "packages")?.filter_map(|(_, package)| name_and_version(package[0].as_str()?)).collect())
}

fn python(text: &str) -> Pins {
    let (root, mut pins) = (parse_toml(text)?, Vec::new());
    for key in ["package", "packages"].into_iter().filter(|&key| !root[key].is_null()) {
        let packages = root[key].as_array().ok_or(format!("not a lock file: `{key}` is not an array"))?;
        pins.extend(
            packages.iter().filter_map(|it| Some((it["name"].as_str()?.into(), it["version"].as_str()?.into()))),
        );
    }
    Ok(pins)
}

fn pipenv(text: &str) -> Pins {
    let root = parse_object(text)?;
    let version = |package: &Value| Some(package["version"].as_str()?.trim_start_matches('=').into());
    Ok(table(&root, "default")?.filter_map(|(name, package)| Some((name.clone(), version(package)?))).collect())
}

#[test]
fn each_version_of_the_yaml_formats_gives_its_pins() {
    let formats: [(Parse, &str); 5] = [
        (pnpm, "lockfileVersion: 5.4\npackages:\n  /@s/a/1.2.3_b@4.0.0:\n    dev: false\n"),
        (pnpm, "lockfileVersion: '6.0'\r\npackages:\r\n    /@s/a@1.2.3(b@4.0.0): {}\r\n"),
        (pnpm, "lockfileVersion: '9.0'\noverrides:\n  c@1: 2\npackages: {\"@s/a@1.2.3\": {}}\n"),
        (yarn, "# yarn lockfile v1\r\n\r\n\"@s/a@^1\", \"@s/a@^1.2\":\r\n  version \"1.2.3\"\r\n"),
        (yarn, "__metadata: {}\n\"@s/a@npm:^1\":\n    version: 1.2.3\n"),
    ];
    for (parse, text) in formats {
        assert_eq!(parse(text).unwrap(), [("@s/a".to_owned(), "1.2.3".to_owned())], "{text}");
    }
}
