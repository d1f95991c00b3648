//! OSV's downloadable archives: one zip of JSON records for each ecosystem.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufReader};
use std::sync::Arc;

use heimdall_analysis::manifest::Ecosystem;
use heimdall_archive::zip;
use heimdall_base::{CancelToken, text};
use heimdall_vfs::{FileKind, OpenOptions, Vfs};

use super::{Package, Record};
use crate::error::{Error, ErrorKind, Result, read_error};
use crate::target::{self, Files};

/// OSV's own archives unpack to a few times their size.
const MAX_RATIO: u64 = 100;
const MAX_RECORD: u64 = 32 << 20;

#[derive(Clone)]
pub struct Advisories(Arc<Index>);

#[derive(Default)]
struct Index {
    by_package: HashMap<(Ecosystem, String), Vec<Arc<Record>>>,
    ecosystems: HashSet<Ecosystem>,
}

impl Advisories {
    pub fn load(typed: &str, files: &Files, cancel: &CancelToken) -> Result<Self> {
        let (fs, name) = files.locate(typed)?;
        let mut index = Index::default();
        let mut pending = vec![name.map_or((b".".to_vec(), true), |name| (name, false))];
        while let Some((path, is_folder)) = pending.pop() {
            Error::if_cancelled(typed, cancel)?;
            let shown = path.strip_prefix(b".").filter(|rest| rest.starts_with(b"/")).unwrap_or_default();
            let shown = format!("{typed}{}", String::from_utf8_lossy(shown));
            let has_ending = |name: &[u8], ending: &str| name.to_ascii_lowercase().ends_with(ending.as_bytes());
            if is_folder {
                for entry in fs.read_dir(&path).map_err(|error| read_error(&shown, error))? {
                    let is_folder = entry.kind == FileKind::Directory;
                    let is_wanted = is_folder || has_ending(&entry.name, ".json") || has_ending(&entry.name, ".zip");
                    if is_wanted && !entry.name.starts_with(b".") {
                        pending.push(([&path[..], b"/", &entry.name].concat(), is_folder));
                    }
                }
            } else if has_ending(&path, ".json") {
                index.add(&shown, &target::read(&fs, &path).map_err(|error| read_error(&shown, error))?)?;
            } else {
                index.add_zip(&shown, &fs, &path, cancel)?;
            }
        }
        if index.ecosystems.is_empty() {
            return Err(Error::invalid(typed, "holds no OSV record for npm or PyPI; it should be OSV's all.zip"));
        }
        Ok(Self(Arc::new(index)))
    }

    pub fn covers(&self, ecosystem: Ecosystem) -> bool {
        self.0.ecosystems.contains(&ecosystem)
    }

    pub fn about(&self, package: &Package) -> Vec<Record> {
        let records = self.0.by_package.get(&package.key()).into_iter().flatten();
        records.filter(|record| record.affects(package)).map(|record| Record::clone(record)).collect()
    }
}

impl Index {
    fn add(&mut self, name: &str, json: &str) -> Result<()> {
        let record = serde_json::from_str::<Record>(json);
        let record = Arc::new(record.map_err(|error| Error::invalid(name, format!("not an OSV record: {error}")))?);
        for key in record.affected.iter().filter_map(|affected| affected.key()) {
            self.ecosystems.insert(key.0);
            if record.withdrawn.is_none() {
                self.by_package.entry(key).or_default().push(record.clone());
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, name: &str, fs: &Vfs, path: &[u8], cancel: &CancelToken) -> Result<()> {
        let refused = |error: io::Error| match error.kind() {
            io::ErrorKind::FileTooLarge => {
                Error::new(ErrorKind::TooLarge, name, "unpacks to far more than OSV's archives do")
            }
            _ => Error::new(ErrorKind::Unreadable, name, format!("not a whole zip: {error}")),
        };
        let opened = fs.metadata(path).and_then(|found| Ok((fs.open(path, OpenOptions::READ)?, found.len)));
        let (file, size) = opened.map_err(|error| read_error(name, error))?;
        let total_bytes = size.saturating_mul(MAX_RATIO).max(MAX_RECORD);
        let limits = zip::Limits { member_bytes: MAX_RECORD, total_bytes, ..zip::Limits::NONE };
        let mut archive = zip::Reader::new(BufReader::new(file), limits).map_err(refused)?;
        for (index, inner) in archive.names().map_err(refused)?.iter().enumerate() {
            Error::if_cancelled(name, cancel)?;
            if inner.ends_with(".json") && !inner.starts_with("__MACOSX/") {
                self.add(&format!("{name}: {inner}"), &text::decode(&archive.read(index).map_err(refused)?))?;
            }
        }
        Ok(())
    }
}
