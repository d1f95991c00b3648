//! Decides when a crate's Python half, the folder `python` beside its manifest, is compiled again.
//!
//! Every build freezes that folder into the program. A release does so again after any edit. A development build does
//! not: the program finds the files that were [edited since](Folder::modules), and compiles those as it starts. So an
//! edit to a Python file is tested with no Rust compiled.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

/// The whole of a build script.
#[allow(clippy::print_stdout, reason = "that is how a build script speaks to cargo")]
pub fn track() {
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=python");
    } else {
        println!("cargo::rerun-if-changed=src");
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        println!("cargo::rustc-env=HEIMDALL_FROZEN_AT={}", now.as_secs());
    }
}

/// The calling crate's [`Folder`] in a development build, and `None` in a release.
#[macro_export]
macro_rules! folder {
    () => {
        match option_env!("HEIMDALL_FROZEN_AT") {
            Some(frozen_at) => Some($crate::Folder { path: concat!(env!("CARGO_MANIFEST_DIR"), "/python"), frozen_at }),
            None => None,
        }
    };
}

/// Where a Python half was frozen from.
#[derive(Clone, Copy)]
pub struct Folder {
    /// Its path on the machine that built the program.
    pub path: &'static str,
    /// A moment before it was frozen, in seconds since 1970.
    pub frozen_at: &'static str,
}

/// One file of a Python half.
pub struct Module {
    /// Its dotted name.
    pub name: String,
    /// Whether it is an `__init__.py`.
    pub is_package: bool,
    /// Its path.
    pub file: PathBuf,
    /// Whether it was made, changed or renamed after the folder was frozen.
    pub is_edited: bool,
}

impl Folder {
    /// The modules that the folder holds now. It fails on a machine that has only the program.
    pub fn modules(&self) -> io::Result<Vec<Module>> {
        let frozen_at = SystemTime::UNIX_EPOCH + Duration::from_secs(self.frozen_at.parse().unwrap_or(0));
        let (mut modules, mut folders) = (Vec::new(), vec![PathBuf::from(self.path)]);
        while let Some(folder) = folders.pop() {
            // A rename changes the time of the folder, and not that of the file.
            let has_new_names = folder.metadata()?.modified()? >= frozen_at;
            for entry in fs::read_dir(folder)? {
                let file = entry?.path();
                if file.is_dir() {
                    folders.push(file);
                } else if file.extension().is_some_and(|extension| extension == "py") {
                    let is_edited = has_new_names || file.metadata()?.modified()? >= frozen_at;
                    modules.push(self.module(file, is_edited));
                }
            }
        }
        Ok(modules)
    }

    fn module(&self, file: PathBuf, is_edited: bool) -> Module {
        let inside = file.strip_prefix(Path::new(self.path)).unwrap_or(&file).with_extension("");
        let dotted = inside.to_string_lossy().replace('/', ".");
        let package = dotted.strip_suffix(".__init__");
        Module { name: package.unwrap_or(&dotted).to_owned(), is_package: package.is_some(), file, is_edited }
    }
}

impl Module {
    /// Reads the file.
    pub fn source(&self) -> io::Result<String> {
        fs::read_to_string(&self.file)
    }
}
