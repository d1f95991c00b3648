//! What a package says about itself, in `package.json` or in any of Python's manifests.

pub mod lock;
mod needs;

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

pub use self::needs::Need;
use crate::files::Tree;
use crate::finding::NotAnalysed;
use heimdall_formats::requirements::{self, name_in};
use heimdall_formats::{Headers, Ini};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Ecosystem {
    Npm,
    #[default]
    Python,
}

impl Ecosystem {
    /// As OSV's records name it.
    pub fn osv_name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Python => "PyPI",
        }
    }

    /// The one spelling of a name that has several.
    pub fn normal(self, name: &str) -> String {
        match self {
            Self::Npm => name.into(),
            Self::Python => name.to_lowercase().replace(['_', '.'], "-"),
        }
    }
}

#[derive(Debug, Default)]
pub struct Manifest {
    pub path: String,
    pub ecosystem: Ecosystem,
    pub name: Option<String>,
    /// Only npm's is asked for this, and for an author.
    pub has_repository: bool,
    pub has_license: bool,
    pub has_author: bool,
    /// Their names.
    pub dependencies: Vec<String>,
    /// What an installer is asked for: `NAME@RANGE` for npm, and a line of PEP 508 for Python.
    pub requirements: Vec<String>,
    /// npm's scripts, by name.
    pub scripts: Vec<(String, String)>,
    /// The files that npm's `main` and `bin` name.
    pub entry_points: Vec<String>,
}

impl Manifest {
    /// The folder that holds it, with its slash.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// Whether it describes the target, and not a package inside it.
    pub fn is_root(&self) -> bool {
        self.folder().is_empty() || self.path.ends_with(".dist-info/METADATA") && self.path.matches('/').count() == 1
    }
}

/// Every manifest in the tree, and those that are broken.
pub fn read_all(tree: &Tree) -> (Vec<Manifest>, Vec<NotAnalysed>) {
    let (mut manifests, mut broken) = (Vec::new(), Vec::new());
    for file in &tree.files {
        let parse: fn(&str) -> Result<Manifest, String> = match file.path.rsplit('/').next() {
            Some("package.json") => package_json,
            Some("pyproject.toml") => pyproject,
            Some("setup.py") => |text| Ok(setup_py(text)),
            Some("setup.cfg") => |text| Ok(setup_cfg(text)),
            Some("requirements.txt") => |text| Ok(requirements_txt(text)),
            Some("METADATA" | "PKG-INFO") => |text| Ok(metadata(text)),
            _ => continue,
        };
        match file.text.as_deref().map_err(String::clone).and_then(parse) {
            Ok(mut manifest) => {
                if manifest.ecosystem == Ecosystem::Python {
                    manifest.dependencies = manifest.requirements.iter().map(|line| name_in(line).into()).collect();
                }
                manifests.push(Manifest { path: file.path.clone(), ..manifest });
            }
            Err(reason) => broken.push(NotAnalysed { path: file.path.clone(), reason }),
        }
    }
    (manifests, broken)
}

fn is_given(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
        _ => false,
    }
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> + Clone {
    value.as_object().into_iter().flatten()
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn package_json(text: &str) -> Result<Manifest, String> {
    let root: Value = serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
    if !root.is_object() {
        return Err("not a JSON object".into());
    }
    let dependencies = fields(&root["dependencies"]).chain(fields(&root["optionalDependencies"]));
    let is_wanted = |(name, _): &(&String, &Value)| root["peerDependenciesMeta"][name]["optional"] != true;
    let installed = dependencies.clone().chain(fields(&root["peerDependencies"]).filter(is_wanted));
    let programs = [&root["main"], &root["bin"]].into_iter().chain(fields(&root["bin"]).map(|(_, path)| path));
    Ok(Manifest {
        ecosystem: Ecosystem::Npm,
        name: root["name"].as_str().map(Into::into),
        has_repository: is_given(&root["repository"]),
        has_license: is_given(&root["license"]) || is_given(&root["licenses"]),
        has_author: is_given(&root["author"]) || is_given(&root["maintainers"]),
        dependencies: dependencies.map(|(name, _)| name.clone()).collect(),
        requirements: installed.map(|(name, range)| format!("{name}@{}", range.as_str().unwrap_or(""))).collect(),
        scripts: fields(&root["scripts"])
            .filter_map(|(name, line)| Some((name.clone(), line.as_str()?.into())))
            .collect(),
        entry_points: programs.filter_map(Value::as_str).map(Into::into).collect(),
        ..Manifest::default()
    })
}

fn pyproject(text: &str) -> Result<Manifest, String> {
    let root: Value = toml::from_str(text).map_err(|error| format!("not valid TOML: {}", error.message()))?;
    let (project, poetry) = (&root["project"], &root["tool"]["poetry"]);
    let gives = |keys: &[&str]| keys.iter().any(|&key| is_given(&project[key]) || is_given(&poetry[key]));
    let of_poetry = fields(&poetry["dependencies"]).filter(|(name, _)| *name != "python").map(poetry_requirement);
    Ok(Manifest {
        name: project["name"].as_str().or(poetry["name"].as_str()).map(Into::into),
        has_license: gives(&["license", "license-files"])
            || strings(&project["classifiers"]).any(|line| line.starts_with("License ::")),
        requirements: strings(&project["dependencies"]).flat_map(named_in).chain(of_poetry).collect(),
        ..Manifest::default()
    })
}

/// Poetry writes `^1.2` and `~1.2` for ranges, and a bare version for an exact one.
fn poetry_requirement((name, wanted): (&String, &Value)) -> String {
    let range = wanted.as_str().or(wanted["version"].as_str()).unwrap_or("*").trim();
    let least = range.trim_start_matches(['^', '~']);
    let parts: Vec<_> = least.split('.').collect();
    let series = |length: usize| format!("{name}>={least},=={}.*", parts[..length.min(parts.len())].join("."));
    match range.as_bytes() {
        [] | [b'*'] => name.clone(),
        [b'^', ..] => series(parts.iter().position(|&part| part != "0").map_or(parts.len(), |index| index + 1)),
        [b'~', b'0'..=b'9', ..] => series(2),
        [b'0'..=b'9', ..] => format!("{name}=={range}"),
        _ => format!("{name}{range}"),
    }
}

/// The requirements in `text` that name a package, without comments and options.
fn named_in(text: &str) -> impl Iterator<Item = String> {
    requirements::lines(text).map(|line| line.requirement).filter(|line| names_a_package(line))
}

fn names_a_package(requirement: &str) -> bool {
    let is_path = requirement[name_in(requirement).len()..].starts_with([':', '+', '/', '\\']);
    requirement.starts_with(|c: char| c.is_ascii_alphanumeric()) && !is_path
}

fn requirements_txt(text: &str) -> Manifest {
    Manifest { requirements: named_in(text).collect(), ..Manifest::default() }
}

fn metadata(text: &str) -> Manifest {
    let headers = Headers::parse(text);
    let is_license = |(name, value): (&str, &str)| {
        name.starts_with("License") && !matches!(value, "" | "UNKNOWN") || value.starts_with("License ::")
    };
    let needed = headers.all("Requires-Dist").filter(|line| !line.contains("extra =="));
    Manifest {
        name: headers.get("Name").map(Into::into),
        has_license: headers.iter().any(is_license),
        requirements: needed.flat_map(named_in).collect(),
        ..Manifest::default()
    }
}

fn setup_cfg(text: &str) -> Manifest {
    let ini = Ini::parse(text);
    Manifest {
        name: ini.get("metadata", "name").map(Into::into),
        has_license: ini.get("metadata", "license").is_some() || text.contains("License ::"),
        requirements: named_in(ini.get("options", "install_requires").unwrap_or("")).collect(),
        ..Manifest::default()
    }
}

/// Only literal arguments are read here. What the file does is for the install hooks to judge.
fn setup_py(text: &str) -> Manifest {
    static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([a-z_]+) *= *(\[(?:"[^"]*"|'[^']*'|[^\]"'])*\]|"[^"]*"|'[^']*'|\{)"#).expect("a valid pattern")
    });
    let arguments: Vec<_> = ARGUMENT.captures_iter(text).map(|found| found.extract::<2>().1).collect();
    let value = |key: &str| arguments.iter().rfind(|[name, _]| *name == key).map(|[_, value]| *value);
    let quoted = |key: &str| value(key).unwrap_or("").split(['"', '\'']).skip(1).step_by(2);
    Manifest {
        name: quoted("name").next().map(Into::into),
        has_license: value("license").is_some() || text.contains("License ::"),
        requirements: quoted("install_requires").flat_map(named_in).collect(),
        ..Manifest::default()
    }
}

/// The name in `NAME@RANGE`.
pub fn npm_name(spec: &str) -> &str {
    spec.char_indices().skip(1).find(|&(_, c)| c == '@').map_or(spec, |(at, _)| &spec[..at])
}
