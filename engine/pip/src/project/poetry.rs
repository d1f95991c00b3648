//! Poetry's own way to write dependencies, as the standard's.

use toml::Value;

use super::Declaration;
use super::pyproject::{Pyproject, strings};
use crate::Failure;

/// Each bound of a constraint such as `^1.2`, as an operator and a version. Of several alternatives the last is taken.
fn bounds(constraint: &str) -> Vec<(&str, String)> {
    let mut bounds = Vec::new();
    for part in constraint
        .rsplit('|')
        .next()
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .filter(|it| !matches!(*it, "" | "*"))
    {
        let (operator, version) = part.split_at(part.find(|it: char| !"<>=!~^".contains(it)).unwrap_or(0));
        let version = version.trim();
        let numbers: Vec<u64> = version.split('.').map_while(|number| number.parse().ok()).collect();
        let raised = match operator {
            "^" => numbers.iter().position(|&number| number > 0).or(numbers.len().checked_sub(1)),
            "~" => numbers.len().min(2).checked_sub(1),
            _ => None,
        };
        match raised {
            Some(at) => {
                let limit = numbers[..at].iter().map(|number| format!("{number}.")).collect::<String>();
                bounds.extend([(">=", version.into()), ("<", format!("{limit}{}", numbers[at].saturating_add(1)))]);
            }
            None => bounds.push((if matches!(operator, "" | "=") { "==" } else { operator }, version.into())),
        }
    }
    bounds
}

fn requirement(name: &str, spec: &Value) -> Result<String, Failure> {
    if let Some(key) = ["git", "url", "path"].into_iter().find(|key| spec.get(key).is_some()) {
        return Err(format!(
            "{name} comes from a {key}, which is not supported; install with --no-deps, and the rest by name"
        )
        .into());
    }
    let text = |key: &str| spec.get(key).and_then(Value::as_str);
    let versions = bounds(spec.as_str().or(text("version")).unwrap_or_default())
        .into_iter()
        .map(|(operator, version)| format!("{operator}{version}"));
    let pythons = bounds(text("python").unwrap_or_default())
        .into_iter()
        .map(|(operator, version)| format!("python_version {operator} '{version}'"));
    let others = text("markers")
        .map(|marker| format!("({marker})"))
        .into_iter()
        .chain(text("platform").map(|it| format!("sys_platform == '{it}'")));
    let (versions, markers) =
        (versions.collect::<Vec<_>>().join(","), pythons.chain(others).collect::<Vec<_>>().join(" and "));
    let extras =
        Some(strings(spec.get("extras"))).filter(|all| !all.is_empty()).map(|all| format!("[{}]", all.join(",")));
    Ok(format!("{name}{}{versions}{}{markers}", extras.unwrap_or_default(), if markers.is_empty() { "" } else { "; " }))
}

/// The entries of a table that `is_wanted`, by their name and whether they are optional.
pub(super) fn requirements(
    table: Option<&Value>,
    is_wanted: impl Fn(&str, bool) -> bool,
) -> Result<Vec<String>, Failure> {
    let entries = table.and_then(Value::as_table).into_iter().flatten().filter(|(name, _)| *name != "python");
    let specs = entries.flat_map(|(name, spec)| {
        spec.as_array().map_or(std::slice::from_ref(spec), Vec::as_slice).iter().map(move |it| (name, it))
    });
    let wanted =
        specs.filter(|(name, spec)| is_wanted(name, spec.get("optional").and_then(Value::as_bool) == Some(true)));
    wanted.map(|(name, spec)| requirement(name, spec)).collect()
}

pub(super) fn add_dependencies(pyproject: &Pyproject, declared: &mut Declaration) -> Result<(), Failure> {
    let table = pyproject.get("tool.poetry.dependencies");
    declared.dependencies.extend(requirements(table, |_, is_optional| !is_optional)?);
    for (extra, names) in pyproject.entries("tool.poetry.extras") {
        let is_listed = |name: &str, _| strings(Some(names)).iter().any(|listed| super::is_same_name(listed, name));
        declared.extras.insert(extra.clone(), requirements(table, is_listed)?);
    }
    Ok(())
}

#[test]
fn carets_and_tildes_become_ranges() {
    for (constraint, standard) in [
        ("^1.2.3", "a>=1.2.3,<2"),
        ("^0.2", "a>=0.2,<0.3"),
        ("~1.2.3", "a>=1.2.3,<1.3"),
        ("1.*", "a==1.*"),
        ("*", "a"),
        (">= 1, < 3", "a>=1,<3"),
    ] {
        assert_eq!(requirement("a", &constraint.into()).unwrap(), standard);
    }
}
