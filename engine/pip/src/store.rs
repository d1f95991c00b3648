//! The installed packages: an ordinary `site-packages`, which changes all at once or not at all.
//!
//! A change builds the next one beside it, from hard links, and swaps the two by renaming. No lock is held, so a
//! killed process blocks nobody: whoever finds that another change came first gives way.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use heimdall_base::CancelToken;
use heimdall_fetch::python::{Metadata, PackageName};
use heimdall_vfs::{Error, ErrorKind, FileKind, Intent, Limit, Mount, Quota, Vfs, path};

use super::Failure;
use super::built_in::BuiltIn;
use super::wheel::Wheel;

/// Where the packages are mounted.
pub const ROOT: &str = "/usr/local/python";
pub const SITE: &str = "/usr/local/python/site-packages";
/// The folder of the packages' programs, for `PATH`.
pub const SCRIPTS: &str = "/usr/local/python/site-packages/bin";
/// What stands in for the `.venv` of a folder where that name is protected.
pub const ENVIRONMENTS: &str = "/usr/local/python/environments";
/// The parts that guest code may write: compiled modules, and those.
const OPEN: [&[u8]; 2] = [b"cache", b"environments"];
/// The folders that editable packages are imported from: on each line a package, a tab and a folder.
const EDITABLE: &str = ".editable";
/// The name of the change that made this `site-packages`.
const STAMP: &str = ".change";
const ABANDONED: Duration = Duration::from_secs(3600);
const RAISED_BY: &str = "uninstalling packages";

thread_local!(static IS_INSTALLER: Cell<bool> = const { Cell::new(false) });

pub fn guarded(mount: Mount) -> Mount {
    let quota = Quota::added(Limit::new(256 << 20, RAISED_BY), Limit::new(2 << 30, RAISED_BY));
    mount.quota(quota.entries(Limit::new(1_000_000, RAISED_BY))).guard(|inside, intent| {
        let may_change = IS_INSTALLER.get() || path::components(inside).next().is_some_and(|top| OPEN.contains(&top));
        match intent {
            Intent::Change if !may_change => Err(Error::new(ErrorKind::ReadOnly, "Read-only file system (use pip)")),
            _ => Ok(()),
        }
    })
}

fn as_installer<T>(action: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_INSTALLER.set(self.0);
        }
    }
    let _restore = Restore(IS_INSTALLER.replace(true));
    action()
}

pub struct Installed {
    pub metadata: Metadata,
    /// The folders of the project that it is imported from, if it is editable.
    pub editable: Vec<String>,
    info: String,
}

/// What was installed at one moment.
pub struct Store {
    fs: Vfs,
    stamp: Option<Vec<u8>>,
    pub packages: BTreeMap<PackageName, Installed>,
    pub built_in: BuiltIn,
}

/// The next `site-packages`. Dropping it changes nothing.
pub struct Change<'a> {
    store: &'a Store,
    name: String,
}

impl Store {
    pub fn open(fs: &Vfs, built_in: BuiltIn) -> Result<Self, Failure> {
        let fs = fs.with_umask(0o022).enter(ROOT)?;
        recover(&fs);
        let (stamp, mut packages) = (fs.read(format!("{SITE}/{STAMP}")).ok(), BTreeMap::new());
        let editable = fs.read(format!("{SITE}/{EDITABLE}")).unwrap_or_default().to_str_lossy().into_owned();
        for entry in fs.read_dir(SITE).unwrap_or_default().iter().filter(|it| it.name.ends_with(b".dist-info")) {
            let info = entry.name.to_str_lossy().into_owned();
            let metadata = Metadata::parse(&info, &fs.read(format!("{SITE}/{info}/METADATA"))?)?;
            let folders = editable.lines().filter_map(|line| line.strip_prefix(&format!("{}\t", metadata.package)));
            let editable = folders.map(String::from).collect();
            packages.insert(metadata.package.clone(), Installed { metadata, editable, info });
        }
        Ok(Self { fs, stamp, packages, built_in })
    }

    pub fn files_of(&self, package: &Installed) -> Result<Vec<String>, Failure> {
        let record = self.fs.read(format!("{SITE}/{}/RECORD", package.info))?;
        let path = |line: &str| line.rsplitn(3, ',').last().unwrap_or_default().trim_matches('"').replace("\"\"", "\"");
        Ok(record.to_str_lossy().lines().map(path).collect())
    }

    /// Whether installing this editable project would change nothing.
    pub fn has_editable(&self, project: &Wheel) -> bool {
        let is_there = |(file, content): (&String, &Vec<u8>)| {
            self.fs.read(format!("{SITE}/{file}")).is_ok_and(|it| it == *content)
        };
        let installed = self.packages.get(&project.metadata.package).filter(|it| !it.editable.is_empty());
        installed.is_some_and(|it| it.editable == project.editable) && project.files.iter().all(is_there)
    }

    /// A wheel takes the place of its package's installed version.
    pub fn prepare(&self, add: &[Wheel], remove: &[PackageName], cancel: &CancelToken) -> Result<Change<'_>, Failure> {
        let is_going = |name| remove.contains(name) || add.iter().any(|wheel| &wheel.metadata.package == name);
        let staying = self.packages.iter().filter(|(name, _)| !is_going(name)).map(|(name, it)| (name, &it.editable));
        let editable = add.iter().map(|wheel| (&wheel.metadata.package, &wheel.editable)).chain(staying);
        let editable: String =
            editable.flat_map(|(name, all)| all.iter().map(move |it| format!("{name}\t{it}\n"))).collect();
        let mut kept = BTreeSet::new();
        for (_, package) in self.packages.iter().filter(|(name, _)| !is_going(name)) {
            kept.extend(self.files_of(package)?);
        }
        let change = Change { store: self, name: format!("{:016x}", fastrand::u64(..)) };
        as_installer(|| {
            let (folder, mut made) = (change.folder(), BTreeSet::new());
            let mut place = |file: &str| -> Result<String, Failure> {
                cancel.check()?;
                let file = format!("{folder}/{file}");
                if made.insert(path::dirname(file.as_bytes()).to_vec()) {
                    self.fs.create_dir_all(path::dirname(file.as_bytes()))?;
                }
                Ok(file)
            };
            self.fs.write(place(STAMP)?, &change.name)?;
            for wheel in add {
                let own = [(format!("{}/INSTALLER", wheel.info), b"heimdall\n".to_vec()), record_of(wheel)];
                for (file, content) in wheel.files.iter().chain(own.iter().map(|(file, content)| (file, content))) {
                    kept.remove(file);
                    let target = place(file).and_then(|target| Ok(self.fs.write(&target, content).map(|()| target)?));
                    let target =
                        target.map_err(|error| format!("cannot write {file} of {}: {error}", wheel.file_name))?;
                    if file.starts_with("bin/") {
                        self.fs.set_mode(target, 0o755)?;
                    }
                }
            }
            for file in kept {
                let (from, to) = (format!("{SITE}/{file}"), place(&file)?);
                match self.fs.hard_link(&from, &to) {
                    Err(error) if error.kind() != ErrorKind::NotFound => {
                        // Not every filesystem has hard links.
                        self.fs.write(&to, self.fs.read(&from)?)?;
                        self.fs.set_mode(&to, self.fs.metadata(&from)?.mode)?;
                    }
                    _ => {}
                }
            }
            if !editable.is_empty() {
                self.fs.write(place(EDITABLE)?, &editable)?;
            }
            Ok::<_, Failure>(())
        })?;
        Ok(change)
    }
}

impl Change<'_> {
    pub fn folder(&self) -> String {
        format!("{ROOT}/new-{}", self.name)
    }

    pub fn commit(self) -> Result<(), Failure> {
        let (fs, old) = (&self.store.fs, format!("old-{}", self.name));
        let overtaken = "another pip changed the packages meanwhile, so this one changed nothing: run it again";
        as_installer(|| {
            match fs.rename(SITE, &old) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
                _ => {}
            }
            if fs.read(format!("{old}/{STAMP}")).ok() != self.store.stamp || fs.rename(self.folder(), SITE).is_err() {
                _ = fs.rename(&old, SITE);
                return Err(overtaken.into());
            }
            // Renamed first, so that a half-removed one is never taken for the last good one.
            _ = fs.rename(&old, self.folder());
            Ok(())
        })
    }
}

impl Drop for Change<'_> {
    fn drop(&mut self) {
        _ = as_installer(|| self.store.fs.remove_all(self.folder()));
    }
}

/// Undoes what a killed process left.
pub fn recover(fs: &Vfs) {
    for entry in fs.read_dir(ROOT).unwrap_or_default().iter().filter(|entry| entry.kind == FileKind::Directory) {
        let (folder, is_old) = (path::join(ROOT.as_bytes(), &entry.name), entry.name.starts_with(b"old-"));
        let age = || SystemTime::now().duration_since(fs.metadata(&folder).ok()?.modified).ok();
        if is_old && fs.metadata(SITE).is_err() {
            _ = as_installer(|| fs.rename(&folder, SITE));
        } else if (is_old || entry.name.starts_with(b"new-")) && age() > Some(ABANDONED) {
            _ = as_installer(|| fs.remove_all(&folder));
        }
    }
}

/// The list of a package's files, in the standard's CSV.
fn record_of(wheel: &Wheel) -> (String, Vec<u8>) {
    let own = ["INSTALLER", "RECORD"].map(|name| format!("{}/{name}", wheel.info));
    let files: BTreeSet<_> = wheel.files.keys().chain(&own).collect();
    let line = |file: &String| match file.contains([',', '"']) {
        true => format!("\"{}\",,\n", file.replace('"', "\"\"")),
        false => format!("{file},,\n"),
    };
    (own[1].clone(), files.into_iter().map(line).collect::<String>().into())
}
