//! One file of a release: a wheel or a source archive.

use url::Url;

use super::{PackageName, Version, VersionSpecifiers};
use crate::Hash;

#[derive(Clone, Debug)]
pub struct File {
    pub file_name: String,
    pub package: PackageName,
    pub version: Version,
    /// `None` for a source archive.
    pub tags: Option<Tags>,
    /// Its scheme is `file` only if the file was found in a folder.
    pub url: Url,
    pub hash: Option<Hash>,
    pub requires_python: Option<VersionSpecifiers>,
    pub is_yanked: bool,
    /// Whether the index serves its `METADATA` apart (PEP 658).
    pub has_metadata: bool,
    pub metadata_hash: Option<Hash>,
}

/// What a wheel is built for. Each part is a set, joined by dots.
#[derive(Clone, Debug)]
pub struct Tags {
    pub python: String,
    pub abi: String,
    pub platform: String,
}

impl File {
    /// All that the name tells. `None` if it is neither kind of file.
    pub fn named(file_name: &str, url: Url) -> Option<Self> {
        if !file_name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.+!".contains(&byte)) {
            return None;
        }
        let (package, version, tags) = match file_name.strip_suffix(".whl") {
            Some(stem) => match stem.split('-').collect::<Vec<_>>()[..] {
                [package, version, python, abi, platform] | [package, version, _, python, abi, platform] => {
                    (package, version, Some(Tags { python: python.into(), abi: abi.into(), platform: platform.into() }))
                }
                _ => return None,
            },
            None => {
                let stem = [".tar.gz", ".zip", ".tar.bz2", ".tgz"].iter().find_map(|it| file_name.strip_suffix(it))?;
                stem.rsplit_once('-').map(|(package, version)| (package, version, None))?
            }
        };
        Some(Self {
            file_name: file_name.into(),
            package: package.parse().ok()?,
            version: version.parse().ok()?,
            tags,
            url,
            hash: None,
            requires_python: None,
            is_yanked: false,
            has_metadata: false,
            metadata_hash: None,
        })
    }

    /// Whether it is a wheel with no native part.
    pub fn is_pure(&self) -> bool {
        self.tags.as_ref().is_some_and(|tags| tags.abi == "none" && tags.platform == "any")
    }

    /// How well a wheel suits 64-bit Linux: more is better. `None` for a source archive, or a wheel for Python 2.
    pub fn fitness(&self) -> Option<impl Ord + use<>> {
        let tags = self.tags.as_ref()?;
        let minors = tags.python.split('.').filter_map(|tag| tag.get(2..)?.strip_prefix('3'));
        let minor = minors.map(|minor| minor.parse().unwrap_or(u32::MAX)).max()?;
        let is_ours = tags.platform.contains(std::env::consts::ARCH);
        Some((self.is_pure(), tags.platform.contains("linux"), tags.python.starts_with("cp"), is_ours, minor))
    }

    pub fn allows_python(&self, python: &Version) -> bool {
        self.requires_python.as_ref().is_none_or(|wanted| wanted.contains(python))
    }
}
