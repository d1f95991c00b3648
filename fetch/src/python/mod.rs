//! Python's packages: where the indexes are ([`Settings`]), what they hold ([`Index`]), and which versions fit
//! together (`resolve`).

mod file;
mod index;
mod listing;
mod metadata;
mod range;
mod resolve;
mod settings;

pub use file::{File, Tags};
pub use index::Index;
pub use metadata::Metadata;
pub use pep440_rs::{Version, VersionSpecifiers};
pub use pep508_rs::{ExtraName, MarkerEnvironment, PackageName, VersionOrUrl};
pub use resolve::{Candidate, Catalog, Resolved, resolve};
pub use settings::{DEFAULT_INDEX, Settings};

use crate::{Error, Result};

/// With a plain `Url`: the parser's default kind would fill in `${NAME}` from this process's environment.
pub type Requirement = pep508_rs::Requirement<url::Url>;

/// The marker parser recurses on brackets.
const MAX_REQUIREMENT_LEN: usize = 1000;

pub fn parse_requirement(text: &str) -> Result<Requirement> {
    if text.len() > MAX_REQUIREMENT_LEN || text.matches('(').count() > 32 {
        return Err(Error::invalid(format!("a requirement is longer or deeper than any real one: {text:.60}…")));
    }
    text.parse().map_err(|error: pep508_rs::Pep508Error<url::Url>| {
        Error::invalid(format!("{text:?} is not a valid requirement: {}", error.message))
    })
}

/// What markers see on 64-bit Linux, under this version of CPython (`3.14.0`).
pub fn linux(python: &Version) -> MarkerEnvironment {
    let full = python.to_string();
    let short = Version::new(python.release().iter().take(2)).to_string();
    let markers = pep508_rs::MarkerEnvironmentBuilder {
        implementation_name: "cpython",
        implementation_version: &full,
        os_name: "posix",
        platform_machine: std::env::consts::ARCH,
        platform_python_implementation: "CPython",
        platform_release: "",
        platform_system: "Linux",
        platform_version: "",
        python_full_version: &full,
        python_version: &short,
        sys_platform: "linux",
    };
    markers.try_into().expect("a version's own text is a version")
}
