//! Python's manifests, but for `setup.py`, which is code.

use heimdall_formats::requirements::{self, name_in};
use heimdall_formats::{Headers, Ini};
use serde_json::Value;

use super::{Manifest, fields, is_given, parse_toml, strings};

pub fn pyproject(text: &str) -> Result<Manifest, String> {
    let root = parse_toml(text)?;
    let (project, poetry) = (&root["project"], &root["tool"]["poetry"]);
    if !matches!(project["dependencies"], Value::Null | Value::Array(_)) {
        return Err("not valid: `project.dependencies` is not an array".into());
    }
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
pub fn named_in(text: &str) -> impl Iterator<Item = String> {
    requirements::lines(text).map(|line| line.requirement).filter(|line| names_a_package(line))
}

fn names_a_package(requirement: &str) -> bool {
    let is_path = requirement[name_in(requirement).len()..].starts_with([':', '+', '/', '\\']);
    requirement.starts_with(|c: char| c.is_ascii_alphanumeric()) && !is_path
}

pub fn requirements_txt(text: &str) -> Result<Manifest, String> {
    if let Some(line) = requirements::lines(text).find(|line| !is_plausible(&line.requirement)) {
        return Err(format!("not a requirements file: line {} is no requirement, path or option", line.number));
    }
    Ok(Manifest { requirements: named_in(text).collect(), ..Manifest::default() })
}

/// Whether it starts as a requirement, a path or an address does. Versions are not checked, since old releases of pip
/// took many that PEP 440 does not.
fn is_plausible(requirement: &str) -> bool {
    let name = name_in(requirement);
    let rest = requirement[name.len()..].trim_start();
    match name {
        "" => rest.is_empty() || rest.starts_with(['/', '\\', '~', '$']),
        _ => rest.is_empty() || rest.starts_with(['[', '(', '<', '>', '=', '!', '~', ';', '@', ':', '+', '/', '\\']),
    }
}

/// `PKG-INFO`, or the `METADATA` of a `.dist-info` folder.
pub fn core_metadata(text: &str) -> Result<Manifest, String> {
    Some(metadata(text)).filter(|manifest| manifest.name.is_some()).ok_or("not valid metadata: it has no Name".into())
}

/// Any other `METADATA` need not be Python's, so it is not held to the format.
pub fn metadata(text: &str) -> Manifest {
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

pub fn setup_cfg(text: &str) -> Result<Manifest, String> {
    let ini = Ini::parse(text).check().map_err(|error| format!("not valid INI: {error}"))?;
    Ok(Manifest {
        name: ini.get("metadata", "name").map(Into::into),
        has_license: ini.get("metadata", "license").is_some() || text.contains("License ::"),
        requirements: named_in(ini.get("options", "install_requires").unwrap_or("")).collect(),
        ..Manifest::default()
    })
}
