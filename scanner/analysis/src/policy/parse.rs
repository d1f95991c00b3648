//! Reading a policy file. A slip in one would silently let things pass, so each is an error.

use globset::GlobBuilder;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::{Map, Value};

use super::{FACTS, Policy, Waiver};
use crate::error::{Error, parse_json};
use crate::rules::{CAPABILITIES, Severity};
use crate::{rules, text};

const FIELDS: [&str; 7] = ["name", "gate", "denyCapabilities", "require", "failOnSeverity", "warnOnSeverity", "allow"];
const WAIVER_FIELDS: [&str; 4] = ["id", "reason", "expires", "path"];

impl Policy {
    /// The default policy with the fields of a JSON object laid over it. `name` serves unless it has one of its own.
    pub fn from_json(name: &str, json: &str) -> Result<Self, Error> {
        let Value::Object(mut fields) = parse_json(name, json)? else {
            return Err(Error::invalid(name, "a policy is a JSON object"));
        };
        migrate(&mut fields);
        let mut policy = Self { name: text::line(name, 400), ..Self::default() };
        for (key, value) in fields.iter().filter(|(key, _)| !is_remark(key)) {
            let key = one_of("field", key, FIELDS).map_err(|problem| Error::invalid(name, problem))?;
            policy.set(key, value).map_err(|problem| Error::invalid(name, format_args!("{key}: {problem}")))?;
        }
        Ok(policy)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        match key {
            "name" => self.name = text::line(string(value)?, 400),
            "gate" => self.gate = each(value, |id| gate(string(id)?))?,
            "denyCapabilities" => {
                self.deny_capabilities =
                    each(value, |name| one_of("capability", string(name)?, CAPABILITIES.map(|c| c.0)))?;
            }
            "require" => self.require = each(value, |name| one_of("fact", string(name)?, FACTS.map(|fact| fact.0)))?,
            "failOnSeverity" => self.fail_on = level(value)?,
            "warnOnSeverity" => self.warn_on = level(value)?,
            _ => self.allow = each(value, waiver)?,
        }
        Ok(())
    }
}

/// A stored policy may name this id of the old scanner. No scan reports it, so the policy means the same without it.
fn migrate(fields: &mut Map<String, Value>) {
    const RETIRED: &str = "capability/scope-mismatch";
    for (_, list) in fields.iter_mut().filter(|(key, _)| matches!(key.as_str(), "gate" | "allow")) {
        if let Some(entries) = list.as_array_mut() {
            entries.retain(|entry| entry != RETIRED && entry["id"] != RETIRED);
        }
    }
}

/// JSON has no comments, so people write them as fields.
fn is_remark(key: &str) -> bool {
    key.starts_with(['$', '_', '/']) || matches!(key, "description" | "comment")
}

fn string(value: &Value) -> Result<&str, String> {
    value.as_str().ok_or_else(|| format!("expected a string, found {value}"))
}

fn each<T>(value: &Value, read: impl Fn(&Value) -> Result<T, String>) -> Result<Vec<T>, String> {
    value.as_array().ok_or_else(|| format!("expected an array, found {value}"))?.iter().map(read).collect()
}

fn one_of(what: &str, word: &str, known: impl IntoIterator<Item = &'static str>) -> Result<&'static str, String> {
    let known: Vec<_> = known.into_iter().collect();
    if let Some(found) = known.iter().find(|&&name| name == word) {
        return Ok(found);
    }
    let begun =
        || known.iter().copied().find(|name| word.len() > 3 && (name.starts_with(word) || name.ends_with(word)));
    Err(match text::closest(word, known.iter().copied()).or_else(begun) {
        Some(meant) => format!("unknown {what} `{word}`; did you mean `{meant}`?"),
        None if known.len() > 10 => format!("unknown {what} `{word}`; use the id that a report gives"),
        None => format!("unknown {what} `{word}`; use one of {}", known.join(", ")),
    })
}

fn level(value: &Value) -> Result<Option<Severity>, String> {
    let name = one_of("severity", string(value)?, Severity::ALL.map(Severity::name).into_iter().chain(["none"]))?;
    Ok(Severity::ALL.into_iter().find(|severity| severity.name() == name))
}

fn gate(id: &str) -> Result<&'static str, String> {
    let id = one_of("rule", id, rules::ids().map(|(id, _)| id))?;
    if rules::ids().filter(|(other, _)| *other == id).all(|(_, is_profile)| is_profile) {
        return Err(format!("`{id}` only describes a target and cannot be a gate; use denyCapabilities or require"));
    }
    Ok(id)
}

fn waiver(value: &Value) -> Result<Waiver, String> {
    for key in value.as_object().into_iter().flat_map(|fields| fields.keys()).filter(|key| !is_remark(key)) {
        one_of("field", key, WAIVER_FIELDS)?;
    }
    let id = value.as_str().or(value["id"].as_str()).ok_or("a waiver is an id, or an object with an `id`")?;
    let optional = |key: &str| Some(&value[key]).filter(|value| !value.is_null()).map(string).transpose();
    let glob = |path: &str| {
        let glob =
            GlobBuilder::new(path.trim_start_matches("./").trim_end_matches('/')).literal_separator(true).build();
        glob.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
    };
    Ok(Waiver {
        id: one_of("rule", id, rules::ids().map(|(id, _)| id))?.into(),
        expires: optional("expires")?.map(moment).transpose()?,
        path: optional("path")?.map(glob).transpose()?,
    })
}

/// A date, or a time that names no zone, is in UTC.
fn moment(text: &str) -> Result<Timestamp, String> {
    let in_utc = |_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?);
    text.parse().or_else(in_utc).map_err(|_| format!("`{text}` is not a date such as 2030-01-31, or an ISO timestamp"))
}
