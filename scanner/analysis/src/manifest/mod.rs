//! What a package says about itself, in `package.json` or in any of Python's manifests.

pub mod lock;
mod needs;
mod python;
mod setup_py;

use serde_json::Value;

pub use self::needs::Need;
use crate::files::Tree;
use crate::finding::NotAnalysed;
use heimdall_formats::requirements::name_in;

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
            Some("pyproject.toml") => python::pyproject,
            Some("setup.py") => |text| Ok(setup_py::read(text)),
            Some("setup.cfg") => python::setup_cfg,
            Some("requirements.txt") => python::requirements_txt,
            Some("PKG-INFO") => python::core_metadata,
            Some("METADATA") if file.path.ends_with(".dist-info/METADATA") => python::core_metadata,
            Some("METADATA") => |text| Ok(python::metadata(text)),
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

fn parse_object(text: &str) -> Result<Value, String> {
    let root: Value = serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
    if root.is_object() { Ok(root) } else { Err("not a JSON object".into()) }
}

fn parse_toml(text: &str) -> Result<Value, String> {
    toml::from_str(text).map_err(|error| format!("not valid TOML: {}", error.message()))
}

fn package_json(text: &str) -> Result<Manifest, String> {
    let root = parse_object(text)?;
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

/// The name in `NAME@RANGE`.
pub fn npm_name(spec: &str) -> &str {
    spec.char_indices().skip(1).find(|&(_, c)| c == '@').map_or(spec, |(at, _)| &spec[..at])
}
