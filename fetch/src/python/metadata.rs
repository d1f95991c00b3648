//! A distribution's `METADATA`.

use std::io::{Cursor, Read};

use super::{PackageName, Requirement, Version, VersionSpecifiers, parse_requirement};
use crate::{Error, Result};

const LARGEST: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub struct Metadata {
    pub package: PackageName,
    /// As its author spells it.
    pub name: String,
    pub version: Version,
    pub summary: String,
    pub requires: Vec<Requirement>,
    pub requires_python: Option<VersionSpecifiers>,
}

impl Metadata {
    /// `source` is what errors call it.
    pub fn parse(source: &str, text: &str) -> Result<Self> {
        let headers = text.trim_start_matches('\u{feff}').lines().take_while(|line| !line.is_empty());
        let headers: Vec<_> = headers.filter_map(|line| line.split_once(':')).collect();
        let all = |name| headers.iter().filter(move |it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1.trim());
        let one = |name| all(name).next().unwrap_or_default();
        let lacks = |field| Error::invalid(format!("the metadata of {source} has no valid {field}"));
        // Old releases have odd requirements under extras that nobody asks for.
        let requirement = |text: &str| match parse_requirement(text) {
            Err(_) if text.contains("extra") => None,
            parsed => Some(parsed.map_err(|error| Error::invalid(format!("in the metadata of {source}, {error}")))),
        };
        Ok(Self {
            package: one("Name").parse().ok().filter(|_| !one("Name").is_empty()).ok_or_else(|| lacks("Name"))?,
            name: one("Name").into(),
            version: one("Version").parse().map_err(|_| lacks("Version"))?,
            summary: one("Summary").into(),
            requires: all("Requires-Dist").filter_map(requirement).collect::<Result<_>>()?,
            requires_python: one("Requires-Python").parse().ok(),
        })
    }

    pub fn of_wheel(file_name: &str, wheel: &[u8]) -> Result<Self> {
        let damaged = |error: &dyn std::fmt::Display| Error::invalid(format!("{file_name} is not a wheel: {error}"));
        let mut archive = zip::ZipArchive::new(Cursor::new(wheel)).map_err(|error| damaged(&error))?;
        let is_metadata =
            |name: &str| name.split_once('/').is_some_and(|it| it.0.ends_with(".dist-info") && it.1 == "METADATA");
        let found: Vec<_> = archive
            .file_names()
            .enumerate()
            .filter(|(_, name)| name.as_ref().is_ok_and(|name| is_metadata(name)))
            .map(|it| it.0)
            .collect();
        let [index] = found[..] else {
            return Err(damaged(&"it must have one .dist-info folder with a METADATA file"));
        };
        let mut text = Vec::new();
        let member = archive.by_index(index).map_err(|error| damaged(&error))?;
        member.take(LARGEST).read_to_end(&mut text).map_err(|error| damaged(&error))?;
        Self::parse(file_name, &String::from_utf8_lossy(&text))
    }
}
