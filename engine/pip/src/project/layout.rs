//! Where a project's code is.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use globset::Glob;
use heimdall_base::CancelToken;
use heimdall_vfs::{FileKind, Vfs};

use crate::Failure;
use crate::wheel::destination;

const MAX_FILES: usize = 50_000;
const MAX_BYTES: usize = 256 << 20;
/// What lies beside a project's package, and is no part of it.
const NOT_PACKAGES: [&str; 16] = [
    "benchmarks",
    "build",
    "conftest",
    "dist",
    "doc",
    "docs",
    "example",
    "examples",
    "manage",
    "noxfile",
    "scripts",
    "setup",
    "tasks",
    "test",
    "tests",
    "tools",
];

/// Whatever is left empty is found by looking.
#[derive(Default)]
pub(super) struct Layout {
    /// The folders that its packages are in.
    pub roots: Vec<String>,
    /// Patterns for the names of its packages and modules.
    pub included: Vec<String>,
    pub excluded: Vec<String>,
}

impl Layout {
    /// Takes in the path of a package or a module.
    pub fn add_path(&mut self, path: &str) {
        let (root, name) = path.trim_end_matches('/').rsplit_once('/').unwrap_or((".", path.trim_end_matches('/')));
        self.roots.push(root.into());
        self.included.push(name.trim_end_matches(".py").into());
    }

    /// Takes in an entry of setuptools's `package_dir`.
    pub fn add_folder(&mut self, package: &str, folder: &str) -> Result<(), Failure> {
        let root = format!("./{}", folder.trim_end_matches('/'));
        let root = if package.is_empty() {
            Some(&root[..])
        } else {
            root.strip_suffix(&format!("/{}", package.replace('.', "/")))
        };
        self.roots.push(
            root.ok_or(format!(
                "the package {package} lies in a folder of another name, {folder}, which is not supported"
            ))?
            .into(),
        );
        Ok(())
    }

    pub fn roots(&self, fs: &Vfs) -> Result<Vec<String>, Failure> {
        let mut roots = Vec::new();
        for root in &self.roots {
            let path = fs
                .canonicalize(format!("./{root}"))
                .map_err(|error| format!("{root}: {error}"))?
                .to_str_lossy()
                .into_owned();
            roots.extend((!roots.contains(&path)).then_some(path));
        }
        let is_beside = |name: &String| fs.metadata(name.split('.').next().unwrap_or(name)).is_ok();
        let has_src =
            fs.enter("src").is_ok() && fs.metadata("src/__init__.py").is_err() && !self.included.iter().any(is_beside);
        Ok(if roots.is_empty() { vec![if has_src { "src" } else { "." }.into()] } else { roots })
    }

    /// The entries of a root that belong to the project.
    fn top_level(&self, project: &str, root: &Vfs, is_flat: bool) -> Result<Vec<String>, Failure> {
        let fits =
            |pattern: &str, name: &str| Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name));
        let stem = |entry: &str| entry.trim_end_matches(".py").to_owned();
        let mut entries: Vec<_> =
            root.read_dir(".")?.iter().map(|entry| entry.name.to_str_lossy().into_owned()).collect();
        entries
            .retain(|entry| !stem(entry).contains(['.', '-']) && (entry.ends_with(".py") || root.enter(entry).is_ok()));
        entries.retain(|entry| !self.excluded.iter().any(|pattern| fits(pattern, &stem(entry))));
        let is_namesake = |entry: &String| stem(entry).eq_ignore_ascii_case(&project.replace(['-', '.'], "_"));
        let is_package = |entry: &String| root.metadata(format!("{entry}/__init__.py")).is_ok();
        if !self.included.is_empty() {
            entries
                .retain(|entry| self.included.iter().any(|it| fits(it.split('.').next().unwrap_or(it), &stem(entry))));
        } else if is_flat {
            entries.retain(|entry| !NOT_PACKAGES.contains(&&*stem(entry)));
            let has_package = entries.iter().any(is_package);
            entries.retain(|entry| {
                is_namesake(entry) || if has_package { is_package(entry) } else { entry.ends_with(".py") }
            });
        }
        Ok(entries)
    }

    /// The files to install, by their path in `site-packages`.
    pub fn files(
        &self,
        project: &str,
        roots: &[String],
        fs: &Vfs,
        cancel: &CancelToken,
    ) -> Result<BTreeMap<String, Vec<u8>>, Failure> {
        let (mut files, mut bytes) = (BTreeMap::new(), 0);
        for root in roots {
            let root = fs.enter(root)?;
            let mut pending = self.top_level(project, &root, root.cwd() == fs.cwd())?;
            while let Some(path) = pending.pop() {
                cancel.check()?;
                if root.symlink_metadata(&path)?.kind == FileKind::Directory {
                    pending
                        .extend(root.read_dir(&path)?.iter().map(|entry| format!("{path}/{}", entry.name.as_bstr())));
                } else if let Some(found) =
                    root.metadata(&path).ok().filter(|it| it.is_file() && destination(&path).is_some())
                {
                    bytes += found.len as usize;
                    if files.len() >= MAX_FILES || bytes > MAX_BYTES {
                        return Err(format!(
                            "{project} has more than {MAX_FILES} files or {} MiB; install it with -e",
                            MAX_BYTES >> 20
                        )
                        .into());
                    }
                    files.insert(path.clone(), root.read(&path)?);
                }
            }
        }
        if files.is_empty() {
            Err(format!("no package or module of {project} was found; install it with -e").into())
        } else {
            Ok(files)
        }
    }
}
