//! `pyproject.toml`, with the tables in which each build backend keeps what the standard leaves open.

use heimdall_vfs::Vfs;
use toml::Value;

use super::layout::Layout;
use super::version::VersionSource;
use super::{Declaration, is_same_name, poetry, read_text, requirement_lines};
use crate::Failure;

const NATIVE_BACKENDS: [&str; 3] = ["maturin", "mesonpy", "scikit_build"];
const MAX_GROUP_DEPTH: usize = 16;
const MAX_REQUIREMENTS: usize = 10_000;

pub struct Pyproject(Value);

/// A string, or the strings of an array.
pub(super) fn strings(value: Option<&Value>) -> Vec<String> {
    let values =
        value.map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)).unwrap_or_default();
    values.iter().filter_map(Value::as_str).map(String::from).collect()
}

impl Pyproject {
    pub fn read(file: &str, fs: &Vfs) -> Result<Self, Failure> {
        Self::parse(&read_text(fs, file)?).map_err(|error| format!("{file}: {error}").into())
    }

    /// It also serves for other TOML, such as a lock file.
    pub fn parse(text: &str) -> Result<Self, Failure> {
        Ok(Self(Value::Table(text.parse()?)))
    }

    /// `path` joins keys with dots.
    pub fn get(&self, path: &str) -> Option<&Value> {
        path.split('.').try_fold(&self.0, |value, key| value.get(key))
    }

    pub fn list(&self, path: &str) -> Vec<String> {
        strings(self.get(path))
    }

    pub(super) fn text(&self, path: &str) -> Option<String> {
        self.list(path).into_iter().next()
    }

    pub(super) fn entries(&self, path: &str) -> impl Iterator<Item = (&String, &Value)> + use<'_> {
        self.get(path).and_then(Value::as_table).into_iter().flatten()
    }

    pub(super) fn native_backend(&self) -> Option<&'static str> {
        let backend = self.text("build-system.build-backend").unwrap_or_default();
        let extensions = self.get("tool.setuptools.ext-modules").map(|_| "extension modules");
        NATIVE_BACKENDS.into_iter().find(|name| backend.starts_with(name)).or(extensions)
    }

    pub fn groups(&self) -> Vec<String> {
        self.entries("dependency-groups")
            .chain(self.entries("tool.poetry.group"))
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// The requirements of a dependency group.
    pub fn group(&self, name: &str) -> Result<Vec<String>, Failure> {
        let (mut requirements, mut pending) = (Vec::new(), vec![(name, 0)]);
        while let Some((name, depth)) = pending.pop() {
            let find = |table| self.entries(table).find(|(known, _)| is_same_name(known, name)).map(|(_, value)| value);
            if depth > MAX_GROUP_DEPTH || requirements.len() + pending.len() > MAX_REQUIREMENTS {
                return Err(format!("the dependency group {name} includes itself, or is too large").into());
            } else if let Some(items) = find("dependency-groups").and_then(Value::as_array) {
                requirements.extend(items.iter().filter_map(Value::as_str).map(String::from));
                pending.extend(items.iter().filter_map(|item| Some((item.get("include-group")?.as_str()?, depth + 1))));
            } else if let Some(group) = find("tool.poetry.group") {
                requirements.extend(poetry::requirements(group.get("dependencies"), |_, _| true)?);
            } else {
                return Err(
                    format!("there is no dependency group {name}; there are: {}", self.groups().join(", ")).into()
                );
            }
        }
        Ok(requirements)
    }

    fn version(&self) -> VersionSource {
        let version_files = [
            "tool.setuptools_scm.version_file",
            "tool.setuptools_scm.write_to",
            "tool.hatch.build.hooks.vcs.version-file",
        ];
        let source = self.text("tool.hatch.version.source").or(self.text("tool.pdm.version.source"));
        let files = ["tool.setuptools.dynamic.version.file", "tool.hatch.version.path", "tool.pdm.version.path"];
        match () {
            () if let Some(text) = self.text("project.version").or(self.text("tool.poetry.version")) => {
                VersionSource::Literal(text)
            }
            () if let Some(dotted) = self.text("tool.setuptools.dynamic.version.attr") => {
                VersionSource::Attribute(dotted)
            }
            () if self.get("tool.setuptools_scm").is_some() || matches!(source.as_deref(), Some("vcs" | "scm")) => {
                VersionSource::Tag(version_files.iter().find_map(|key| self.text(key)))
            }
            () => files.iter().find_map(|key| self.text(key)).map_or(VersionSource::Unknown, VersionSource::File),
        }
    }

    fn layout(&self) -> Result<Layout, Failure> {
        let all = |keys: &[&str]| keys.iter().flat_map(|key| self.list(key)).collect();
        let mut layout = Layout {
            roots: all(&[
                "tool.setuptools.packages.find.where",
                "tool.uv.build-backend.module-root",
                "tool.pdm.build.package-dir",
            ]),
            included: all(&[
                "tool.setuptools.packages",
                "tool.setuptools.packages.find.include",
                "tool.setuptools.py-modules",
                "tool.flit.module.name",
                "tool.uv.build-backend.module-name",
            ]),
            excluded: all(&["tool.setuptools.packages.find.exclude"]),
        };
        for (package, folder) in self.entries("tool.setuptools.package-dir") {
            layout.add_folder(package, folder.as_str().unwrap_or_default())?;
        }
        for key in ["tool.hatch.build.targets.wheel.packages", "tool.hatch.build.packages"] {
            self.list(key).iter().for_each(|path| layout.add_path(path));
        }
        for package in self.get("tool.poetry.packages").and_then(Value::as_array).into_iter().flatten() {
            let [root, name] = ["from", "include"].map(|key| package.get(key).and_then(Value::as_str).unwrap_or("."));
            layout.add_path(&format!("{root}/{}", name.split('/').next().unwrap_or(name)));
        }
        Ok(layout)
    }

    /// `None` if it only has settings for tools.
    pub(super) fn declaration(&self, fs: &Vfs) -> Result<Option<Declaration>, Failure> {
        let either = |key: &str| self.text(&format!("project.{key}")).or(self.text(&format!("tool.poetry.{key}")));
        let Some(name) = either("name") else { return Ok(None) };
        let from_files = |source: Option<&Value>| {
            let texts: Vec<_> = strings(source.and_then(|it| it.get("file")))
                .iter()
                .map(|file| read_text(fs, file))
                .collect::<Result<_, _>>()?;
            Ok::<_, Failure>(requirement_lines(&texts.join("\n")))
        };
        let mut declared = Declaration {
            name,
            version: self.version(),
            summary: either("description").unwrap_or_default(),
            requires_python: self.text("project.requires-python").unwrap_or_default(),
            dependencies: [
                self.list("project.dependencies"),
                from_files(self.get("tool.setuptools.dynamic.dependencies"))?,
            ]
            .concat(),
            extras: self
                .entries("project.optional-dependencies")
                .map(|(name, list)| (name.clone(), strings(Some(list))))
                .collect(),
            layout: self.layout()?,
            ..Declaration::default()
        };
        for (name, source) in self.entries("tool.setuptools.dynamic.optional-dependencies") {
            declared.extras.insert(name.clone(), from_files(Some(source))?);
        }
        if self.get("project.dependencies").is_none() {
            poetry::add_dependencies(self, &mut declared)?;
        }
        if declared.dependencies.is_empty() && self.list("project.dynamic").iter().any(|field| field == "dependencies")
        {
            return Err(format!("only a build could tell what {} needs; {}", declared.name, super::IN_PLACE).into());
        }
        let scripts = [
            ("console_scripts", "project.scripts"),
            ("gui_scripts", "project.gui-scripts"),
            ("console_scripts", "tool.poetry.scripts"),
        ];
        let scripts = scripts.into_iter().filter_map(|(group, key)| Some((group, self.get(key)?)));
        let others = self
            .entries("project.entry-points")
            .chain(self.entries("tool.poetry.plugins"))
            .map(|(group, table)| (&group[..], table));
        for (group, table) in scripts.chain(others) {
            let lines = table
                .as_table()
                .into_iter()
                .flatten()
                .filter_map(|(name, target)| Some(format!("{name} = {}", target.as_str()?)));
            declared.entry_points.entry(group.into()).or_default().extend(lines);
        }
        Ok(Some(declared))
    }
}
