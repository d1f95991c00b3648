//! The build script of each crate that stands in for one of RustPython's, or for Turso.
//!
//! [`Source::changed`] reads the published crate that the stand-in's manifest names, and applies the files in its folder
//! `changes`, each of which is a [`Change`]. [`Source::write`] puts the result where the stand-in's `lib.rs` includes it
//! from. [`prepare`] does both:
//!
//! ```text
//! fn main() {
//!     heimdall_rustpython_source::prepare();
//! }
//! ```

mod change;
mod item;
mod published;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

pub use change::Change;

/// The text of each file, by its path in the crate.
pub type Files = BTreeMap<String, String>;

/// The Rust and Python files of a published crate.
pub struct Source {
    /// With our changes.
    pub files: Files,
    /// The published crate's version.
    pub version: String,
}

/// The whole of a build script.
pub fn prepare() {
    Source::changed().write();
}

impl Source {
    /// Ends the build, with a message, if the crate cannot be had or a change does not fit it.
    #[allow(clippy::print_stdout, reason = "that is how a build script speaks to cargo")]
    pub fn changed() -> Self {
        // The whole folder, because `changes` need not exist.
        println!("cargo::rerun-if-changed=.");
        Self::read(&folder("CARGO_MANIFEST_DIR")).unwrap_or_else(|error| fail(&error))
    }

    fn read(stand_in: &Path) -> Result<Self, String> {
        let published = published::find(stand_in, &folder("OUT_DIR").join("finder"))?;
        let mut files = Files::new();
        for part in ["src", "Lib"] {
            files.extend(read_tree(&published.folder, part, &["rs", "py"]).map_err(|error| error.to_string())?);
        }
        // Turso keeps its modules beside its manifest.
        if files.is_empty() {
            let tree = read_tree(&published.folder, ".", &["rs"]).map_err(|error| error.to_string())?;
            files.extend(tree.into_iter().map(|(name, text)| (name.replacen('.', "src", 1), text)));
        }
        let texts = read_tree(stand_in, "changes", &["change"]).map_err(|error| error.to_string())?;
        let changes = texts.iter().map(|(name, text)| Change::parse(name, text)).collect::<Result<Vec<_>, _>>()?;
        Change::apply(&changes, &mut files)?;
        if let Some(root) = files.get_mut("src/lib.rs") {
            *root = includable(root);
        }
        Ok(Self { files, version: published.version })
    }

    /// Rust will stop accepting a path to a `#[macro_export]` macro that `include!` brought in. So this defines each as
    /// `exported_NAME`, and the stand-in's `lib.rs` imports it under its own name.
    pub fn rename_macros(&mut self, macros: &[&str]) {
        for (_, text) in self.files.iter_mut().filter(|(name, _)| name.ends_with(".rs")) {
            for name in macros {
                *text = by_path(text, name);
            }
        }
    }

    /// Writes the files to `OUT_DIR/source`.
    pub fn write(&self) {
        let root = folder("OUT_DIR").join("source");
        self.write_to(&root).unwrap_or_else(|error| fail(&format!("{}: {error}", root.display())));
    }

    fn write_to(&self, root: &Path) -> io::Result<()> {
        let mut old = read_tree(root, "src", &["rs", "py"])?;
        old.extend(read_tree(root, "Lib", &["py"])?);
        for (name, text) in &self.files {
            if old.remove(name).as_ref() != Some(text) {
                let path = root.join(name);
                fs::create_dir_all(path.parent().unwrap_or(root))?;
                fs::write(path, text)?;
            }
        }
        old.keys().try_for_each(|name| fs::remove_file(root.join(name)))
    }
}

fn folder(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| fail(&format!("{variable} is not set: only cargo can run this"))).into()
}

fn fail(message: &str) -> ! {
    eprintln!("{message}");
    process::exit(1)
}

/// The files beneath `root/part`, which need not exist.
fn read_tree(root: &Path, part: &str, extensions: &[&str]) -> io::Result<Files> {
    let mut files = Files::new();
    let mut pending = Vec::from_iter(root.join(part).is_dir().then(|| part.to_owned()));
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(root.join(&folder))? {
            let entry = entry?;
            let (path, name) = (entry.path(), format!("{folder}/{}", entry.file_name().display()));
            if path.is_dir() {
                pending.push(name);
            } else if path.extension().is_some_and(|it| extensions.iter().any(|wanted| it == *wanted)) {
                let text = fs::read_to_string(&path);
                files.insert(name, text.map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?);
            }
        }
    }
    Ok(files)
}

/// Blanks what `include!` cannot take from a crate's root: its inner attributes and comments, and `extern crate`.
fn includable(root: &str) -> String {
    let mut lines: Vec<&str> = root.lines().collect();
    let mut is_in_attribute = false;
    for index in 0..lines.len() {
        let line = lines[index];
        if is_in_attribute || line.starts_with("#![") {
            is_in_attribute = !line.split(" // ").next().unwrap_or(line).ends_with(']');
            lines[index] = "";
        } else if line.starts_with("//!") {
            lines[index] = "";
        } else if line.starts_with("extern crate ") {
            let attributes = lines[..index].iter().rev().take_while(|above| above.starts_with("#[")).count();
            lines[index - attributes..=index].fill("");
        }
    }
    lines.join("\n")
}

/// Renames the macro's definition, and has each call go through the crate's root.
fn by_path(text: &str, name: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for (at, _) in text.match_indices(name) {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_inside = |next: char| next.is_alphanumeric() || next == '_' || next == ':';
        let prefix = if before.ends_with("macro_rules! ") && !after.starts_with(is_inside) {
            "exported_"
        } else if after.starts_with('!') && !before.ends_with(is_inside) {
            "crate::"
        } else {
            continue;
        };
        result.extend([&text[done..at], prefix]);
        done = at;
    }
    result + &text[done..]
}
