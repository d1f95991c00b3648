//! One advisory, in OSV's schema.

use heimdall_analysis::manifest::Ecosystem;
use heimdall_analysis::rules::Severity;
use serde::Deserialize;
use serde_json::Value;

use super::Package;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Record {
    pub id: String,
    pub summary: String,
    pub aliases: Vec<String>,
    pub affected: Vec<Affected>,
    pub withdrawn: Option<String>,
    severity: Vec<Score>,
    database_specific: Option<Rating>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Affected {
    package: Name,
    ranges: Vec<Range>,
    versions: Vec<Box<str>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Name {
    ecosystem: String,
    name: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Range {
    r#type: String,
    events: Vec<Event>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Introduced(String),
    Fixed(String),
    LastAffected(String),
    Limit(String),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Score {
    score: Value,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Rating {
    severity: Value,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Version {
    BeforeAll,
    Npm(nodejs_semver::Version),
    Python(pep440_rs::Version),
}

impl Version {
    fn parse(ecosystem: Ecosystem, text: &str) -> Option<Self> {
        match ecosystem {
            _ if text == "0" => Some(Self::BeforeAll),
            Ecosystem::Npm => text.parse().ok().map(Self::Npm),
            Ecosystem::Python => text.parse().ok().map(Self::Python),
        }
    }
}

impl Record {
    /// OSV has said that it applies, so one that cannot be read in full still counts by its id.
    pub fn from_json(json: Value) -> Option<Self> {
        let bare = Self { id: json["id"].as_str()?.into(), ..Self::default() };
        Some(serde_json::from_value(json).unwrap_or(bare)).filter(|record| record.withdrawn.is_none())
    }

    pub fn severity(&self) -> Option<Severity> {
        // These list malware, and carry no rating.
        if self.id.starts_with("MAL-") {
            return Some(Severity::Critical);
        }
        let word = self.database_specific.as_ref().and_then(|rating| rating.severity.as_str()).unwrap_or("");
        let word = word.to_lowercase().replace("moderate", "medium");
        let number = |it: &Score| it.score.as_f64().or_else(|| it.score.as_str()?.parse().ok());
        let by_number = |score: f64| Severity::ALL[[9.0, 7.0, 4.0].iter().filter(|&&min| score < min).count()];
        let by_word = Severity::ALL.into_iter().find(|severity| severity.name() == word);
        by_word.or_else(|| self.severity.iter().find_map(number).map(by_number))
    }

    pub fn affects(&self, package: &Package) -> bool {
        let parse = |text: &str| Version::parse(package.ecosystem, text);
        let version = parse(&package.version);
        self.about(package).any(|affected| {
            affected.versions.iter().any(|it| **it == package.version || version.is_some() && parse(it) == version)
                || version
                    .as_ref()
                    .is_some_and(|version| affected.ranges().any(|it| it.holds(version, package.ecosystem)))
        })
    }

    /// The first later version that mends it.
    pub fn fixed_after(&self, package: &Package) -> Option<&str> {
        let version = Version::parse(package.ecosystem, &package.version)?;
        let events = self.about(package).flat_map(Affected::ranges).flat_map(|range| &range.events);
        let fixes = events.filter_map(|event| match event {
            Event::Fixed(text) => Some((Version::parse(package.ecosystem, text)?, text.as_str())),
            _ => None,
        });
        fixes.filter(|(fix, _)| *fix > version).min().map(|(_, text)| text)
    }

    fn about(&self, package: &Package) -> impl Iterator<Item = &Affected> {
        let key = Some(package.key());
        self.affected.iter().filter(move |affected| affected.key() == key)
    }
}

impl Affected {
    pub fn key(&self) -> Option<(Ecosystem, String)> {
        let ecosystem =
            [Ecosystem::Npm, Ecosystem::Python].into_iter().find(|it| it.osv_name() == self.package.ecosystem)?;
        Some((ecosystem, ecosystem.normal(&self.package.name)))
    }

    fn ranges(&self) -> impl Iterator<Item = &Range> {
        self.ranges.iter().filter(|range| range.r#type != "GIT")
    }
}

impl Range {
    /// The events may come in any order. The last one that `version` has reached decides.
    fn holds(&self, version: &Version, ecosystem: Ecosystem) -> bool {
        let parse = |text: &str| Version::parse(ecosystem, text);
        let reached = self.events.iter().filter_map(|event| match event {
            Event::Fixed(text) | Event::Limit(text) => parse(text).filter(|at| at <= version).map(|at| (at, 0, false)),
            Event::Introduced(text) => parse(text).filter(|at| at <= version).map(|at| (at, 1, true)),
            Event::LastAffected(text) => parse(text).filter(|at| at < version).map(|at| (at, 2, false)),
        });
        reached.max().is_some_and(|(.., is_affected)| is_affected)
    }
}
