//! Every rule: its id, how bad a finding of it is, and what a report says about it.

use std::fmt;

use serde::Serialize;

macro_rules! rules {
    ($($name:ident = $id:literal, $severity:ident, $confidence:ident, $class:ident, $title:literal, $advice:expr;)*) => {
        $(pub static $name: Rule = Rule {
            id: $id,
            severity: Severity::$severity,
            confidence: Confidence::$confidence,
            class: Class::$class,
            title: $title,
            advice: $advice,
        };)*
        pub(super) static RULES: &[&Rule] = &[$(&$name),*];
    };
}

mod code;
mod general;

pub use self::code::*;
pub use self::general::*;

/// How bad a finding is. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Severity {
    Critical,
    High,
    Medium,
    Low,
    Info,
}

impl Severity {
    /// All of them, the worst first.
    pub const ALL: [Self; 5] = [Self::Critical, Self::High, Self::Medium, Self::Low, Self::Info];

    /// As reports and policies spell it.
    pub fn name(self) -> &'static str {
        ["critical", "high", "medium", "low", "info"][self as usize]
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How rarely a rule is wrong. It plays no part in the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Confidence {
    High,
    Medium,
    Low,
}

/// What a finding does to the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// It fails every policy.
    Gate,
    /// It warns or fails by its severity.
    Anomaly,
    /// It only describes the target.
    Profile,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    pub confidence: Confidence,
    pub class: Class,
    pub title: &'static str,
    /// What the reader should do about it.
    pub advice: &'static str,
}

/// Each capability, with its severity and its meaning.
pub const CAPABILITIES: [(&str, Severity, &str); 8] = [
    ("fs-read", Severity::Low, "Opens or lists files"),
    ("fs-write", Severity::Medium, "Creates, changes or removes files"),
    ("net-egress", Severity::Low, "Uses the network"),
    ("exec", Severity::High, "Starts processes"),
    ("dynamic-eval", Severity::High, "Turns strings into running code"),
    ("secret-access", Severity::High, "Opens a store of credentials"),
    ("dotenv-access", Severity::Low, "Loads a .env file"),
    ("env-access", Severity::Info, "Reads environment variables"),
];

/// The profile findings that say where a capability is used.
const CAPABILITY_IDS: &[&str] = &[
    "capability/fs-read",
    "capability/fs-write",
    "capability/net-egress",
    "capability/exec",
    "capability/dynamic-eval",
    "capability/secret-ssh",
    "capability/secret-aws",
    "capability/secret-cloud",
    "capability/secret-keychain",
    "capability/secret-dotenv",
    "capability/env-access",
    "capability/py-fs-read",
    "capability/py-fs-write",
    "capability/py-net",
    "capability/py-exec",
    "capability/py-eval",
    "capability/py-secret",
    "capability/py-dotenv",
    "capability/py-env",
];

/// The rules that JavaScript, TypeScript and Python can break.
pub fn on_code() -> &'static [&'static Rule] {
    code::RULES
}

/// Every id that a policy may name, with whether its findings are always profile findings.
pub fn ids() -> impl Iterator<Item = (&'static str, bool)> {
    let rules = general::RULES.iter().chain(on_code()).map(|rule| (rule.id, rule.class == Class::Profile));
    rules.chain(CAPABILITY_IDS.iter().map(|&id| (id, true)))
}
