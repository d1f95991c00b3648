//! A distribution's `METADATA`.

use std::io::{self, Cursor};

use heimdall_archive::zip;
use heimdall_base::text;
use heimdall_formats::Headers;

use super::{PackageName, Requirement, Version, VersionSpecifiers, parse_requirement};
use crate::{Error, Result};

const LIMITS: zip::Limits = zip::Limits { member_bytes: 16 << 20, ..zip::Limits::NONE };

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
    pub fn parse(source: &str, content: &[u8]) -> Result<Self> {
        let text = text::decode(content);
        let headers = Headers::parse(&text);
        let one = |name| headers.get(name).unwrap_or_default();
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
            requires: headers.all("Requires-Dist").filter_map(requirement).collect::<Result<_>>()?,
            requires_python: one("Requires-Python").parse().ok(),
        })
    }

    pub fn of_wheel(file_name: &str, wheel: &[u8]) -> Result<Self> {
        let content = file_in(wheel).map_err(|error| Error::invalid(format!("{file_name} is not a wheel: {error}")))?;
        Self::parse(file_name, &content)
    }
}

fn file_in(wheel: &[u8]) -> io::Result<Vec<u8>> {
    let mut archive = zip::Reader::new(Cursor::new(wheel), LIMITS)?;
    let names = archive.names()?;
    let is_metadata =
        |name: &str| name.split_once('/').is_some_and(|it| it.0.ends_with(".dist-info") && it.1 == "METADATA");
    let mut found = (0..names.len()).filter(|&index| is_metadata(&names[index]));
    match (found.next(), found.next()) {
        (Some(index), None) => archive.read(index),
        _ => Err(io::Error::other("it must have one .dist-info folder with a METADATA file")),
    }
}
