//! The configured indexes and folders of wheels, as one source.

use std::fs;
use std::path::Path;

use heimdall_base::CancelToken;
use url::Url;

use super::{DEFAULT_INDEX, File, Metadata, PackageName, Settings, listing};
use crate::{Client, Error, ErrorKind, Result, shown};

const MAX_PAGE_BYTES: u64 = 64 << 20;

#[derive(Clone)]
pub struct Index {
    client: Client,
    /// In the order in which they are asked. Each ends in a slash, and holds no login.
    indexes: Vec<Url>,
    /// Folders, and pages of links.
    links: Vec<Url>,
}

impl Index {
    pub fn new(mut client: Client, settings: &Settings) -> Result<Self> {
        client = settings.roots.iter().cloned().fold(client, Client::trusting);
        let indexes = settings.extra_indexes.iter().chain(&settings.index).filter(|_| !settings.no_index);
        let mut indexes: Vec<_> = indexes.map(|text| address(text, true)).collect::<Result<_>>()?;
        let mut links: Vec<_> = settings.find_links.iter().map(|text| address(text, false)).collect::<Result<_>>()?;
        client = indexes.iter_mut().chain(&mut links).fold(client, Client::login_from);
        Ok(Self { client, indexes, links })
    }

    #[must_use]
    pub fn cancel_on(self, cancel: CancelToken) -> Self {
        Self { client: self.client.cancel_on(cancel), ..self }
    }

    /// Every file of a project: those of the folders, then those of the first index that has it. A later index is
    /// not asked, so that it cannot offer a higher version under a private name.
    pub fn files(&self, package: &PackageName) -> Result<Vec<File>> {
        let is_usable = |url: &&Url| url.scheme() == "file" || self.client.why_offline().is_none();
        let mut files = Vec::new();
        for link in self.links.iter().filter(is_usable) {
            files.extend(self.list(link)?.into_iter().filter(|file| &file.package == package));
        }
        for index in self.indexes.iter().filter(is_usable) {
            let page = index.join(&format!("{package}/")).map_err(|error| Error::invalid(error.to_string()))?;
            let is_excluded = index.as_str() == DEFAULT_INDEX && !files.is_empty();
            match self.list(&page) {
                Ok(listed) if !listed.is_empty() => {
                    files.extend(listed.into_iter().filter(|file| &file.package == package));
                    break;
                }
                // A folder of wheels is enough on a machine without a network, where nobody asked for an index.
                Err(error) if error.kind() == ErrorKind::Unavailable && is_excluded => {}
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        if files.is_empty() { Err(self.unknown(package)) } else { Ok(files) }
    }

    /// Its content, which has the hash that the index gave.
    pub fn download(&self, file: &File) -> Result<Vec<u8>> {
        let content = match file.url.to_file_path() {
            Ok(path) if file.url.scheme() == "file" => fs::read(&path).map_err(|error| unreadable(&path, &error))?,
            _ => self.client.get(file.url.clone()).listed_by_registry().send()?.body,
        };
        if let Some(hash) = &file.hash {
            hash.check(&file.file_name, &content)?;
        }
        Ok(content)
    }

    /// A wheel's metadata, without the wheel if the index serves it apart.
    pub fn metadata(&self, wheel: &File) -> Result<Metadata> {
        if !wheel.has_metadata {
            return Metadata::of_wheel(&wheel.file_name, &self.download(wheel)?);
        }
        let mut url = wheel.url.clone();
        url.set_path(&format!("{}.metadata", wheel.url.path()));
        let text = self.client.get(url).listed_by_registry().max_bytes(MAX_PAGE_BYTES).send()?.body;
        if let Some(hash) = &wheel.metadata_hash {
            hash.check(&format!("{}.metadata", wheel.file_name), &text)?;
        }
        Metadata::parse(&wheel.file_name, &text)
    }

    /// The indexes and pages that were configured.
    pub fn addresses(&self) -> impl Iterator<Item = &Url> {
        self.indexes.iter().chain(&self.links)
    }

    fn list(&self, url: &Url) -> Result<Vec<File>> {
        match url.to_file_path() {
            Ok(folder) if url.scheme() == "file" => list_folder(&folder),
            _ => {
                let request = self.client.get(url.clone()).listed_by_registry().max_bytes(MAX_PAGE_BYTES);
                listing::parse(&request.header("Accept", listing::ACCEPT).send()?)
            }
        }
    }

    fn unknown(&self, package: &PackageName) -> Error {
        let (kind, cause) = match (self.client.why_offline(), self.indexes.last()) {
            (Some(reason), _) => (ErrorKind::NotAllowed, format!("fetching is off: {reason}")),
            (None, None) => (ErrorKind::NotAllowed, "the settings allow no package index".into()),
            (None, Some(index)) => (ErrorKind::NotFound, format!("{} has no package of that name", shown(index))),
        };
        Error::new(kind, format!("{package} was not found: {cause}"))
    }
}

fn list_folder(folder: &Path) -> Result<Vec<File>> {
    let entries = fs::read_dir(folder).map_err(|error| unreadable(folder, &error))?;
    let file = |entry: fs::DirEntry| File::named(entry.file_name().to_str()?, Url::from_file_path(entry.path()).ok()?);
    Ok(entries.flatten().filter_map(file).collect())
}

fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    let kind = if error.kind() == std::io::ErrorKind::NotFound { ErrorKind::NotFound } else { ErrorKind::Unavailable };
    Error::new(kind, format!("cannot read {}: {error}", path.display()))
}

/// A URL, or the path of a folder.
fn address(text: &str, is_index: bool) -> Result<Url> {
    let url = match Url::parse(text) {
        Ok(url) => Some(url).filter(|url| matches!(url.scheme(), "http" | "https" | "file")),
        Err(_) if text.contains("://") || is_index && !Path::new(text).is_dir() => None,
        Err(_) => std::path::absolute(text).ok().and_then(|path| Url::from_directory_path(path).ok()),
    };
    // It may hold a password.
    let name = text.rsplit('@').next().unwrap_or_default();
    let mut url = url.ok_or_else(|| Error::invalid(format!("{name:?} is neither an HTTP address nor a folder")))?;
    if is_index && !url.path().ends_with('/') {
        url.set_path(&format!("{}/", url.path()));
    }
    Ok(url)
}
