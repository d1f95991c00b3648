//! A project in a folder, as a wheel. No build backend runs, so all of it must be declared in `pyproject.toml` or
//! `setup.cfg`.

mod layout;
mod poetry;
mod pyproject;
mod setup_cfg;
mod version;

use std::collections::BTreeMap;

use bstr::{ByteSlice, ByteVec};
use heimdall_base::text;
use heimdall_command::Context;
use heimdall_fetch::python::{Metadata, PackageName, Version};
use heimdall_vfs::Vfs;

use self::layout::Layout;
pub use self::pyproject::Pyproject;
use self::version::VersionSource;
use crate::wheel::{Wheel, add_scripts};
use crate::{Failure, PYTHON};

const MAX_FILE_BYTES: u64 = 8 << 20;
const IN_PLACE: &str = "to use it in place, put its folder on PYTHONPATH, and install what it needs by name";

/// What a project says of itself.
#[derive(Default)]
struct Declaration {
    name: String,
    version: VersionSource,
    summary: String,
    requires_python: String,
    dependencies: Vec<String>,
    extras: BTreeMap<String, Vec<String>>,
    /// The lines of `entry_points.txt`, by group.
    entry_points: BTreeMap<String, Vec<String>>,
    layout: Layout,
}

pub struct Project {
    /// The files, from its folder.
    fs: Vfs,
    declared: Declaration,
}

pub fn read_text(fs: &Vfs, file: &str) -> Result<String, Failure> {
    let unreadable = |error| format!("{file}: {error}");
    if fs.metadata(file).map_err(unreadable)?.len > MAX_FILE_BYTES {
        return Err(format!("{file} is larger than {} MiB", MAX_FILE_BYTES >> 20).into());
    }
    Ok(text::decode(&fs.read(file).map_err(unreadable)?).into_owned())
}

/// The requirements in a list of lines, without comments.
fn requirement_lines(text: &str) -> Vec<String> {
    let lines = text.lines().filter_map(|line| line.split(" #").next()).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '-'])).map(String::from).collect()
}

/// Extras and groups are compared as the names of packages are.
fn is_same_name(a: &str, b: &str) -> bool {
    a.parse::<PackageName>().is_ok_and(|a| b.parse().is_ok_and(|b: PackageName| a == b))
}

impl Project {
    pub fn read(folder: &str, context: &Context) -> Result<Self, Failure> {
        let fs = context.fs().enter(folder).map_err(|error| format!("{folder}: {error}"))?;
        let has = |file: &str| fs.metadata(file).is_ok();
        let pyproject = has("pyproject.toml").then(|| Pyproject::read("pyproject.toml", &fs)).transpose()?;
        if let Some(backend) = pyproject.as_ref().and_then(Pyproject::native_backend) {
            return Err(
                format!("{folder} is built with {backend}, so it needs native code, which cannot load here").into()
            );
        }
        let mut declared = pyproject.as_ref().map(|it| it.declaration(&fs)).transpose()?.flatten();
        if declared.is_none() && has("setup.cfg") {
            declared = setup_cfg::declaration(&fs)?;
        }
        match declared {
            Some(declared) => Ok(Self { fs, declared }),
            None if has("setup.py") => {
                Err(format!("{folder} declares itself only in setup.py, which never runs; {IN_PLACE}").into())
            }
            None => Err(format!("{folder} has no pyproject.toml or setup.cfg that names a project; {IN_PLACE}").into()),
        }
    }

    pub fn has_extra(&self, name: &str) -> bool {
        self.declared.extras.keys().any(|known| is_same_name(known, name))
    }

    pub fn extras(&self) -> Vec<String> {
        self.declared.extras.keys().cloned().collect()
    }

    /// What it needs with these extras.
    pub fn requirements(&self, extras: &[String]) -> Vec<String> {
        let chosen =
            self.declared.extras.iter().filter(|(name, _)| extras.iter().any(|extra| is_same_name(name, extra)));
        self.declared.dependencies.iter().chain(chosen.flat_map(|(_, all)| all)).cloned().collect()
    }

    fn metadata_text(&self, version: &Version) -> String {
        let Declaration { name, summary, requires_python, dependencies, extras, .. } = &self.declared;
        let mut fields =
            vec![("Metadata-Version", "2.1".into()), ("Name", name.clone()), ("Version", version.to_string())];
        fields.extend([("Summary", summary.clone()), ("Requires-Python", requires_python.clone())]);
        fields.extend(dependencies.iter().map(|requirement| ("Requires-Dist", requirement.clone())));
        for (extra, requirements) in extras {
            let conditional = |requirement: &String| match requirement.split_once(';') {
                Some((name, marker)) => format!("{name}; ({}) and extra == \"{extra}\"", marker.trim()),
                None => format!("{requirement}; extra == \"{extra}\""),
            };
            fields.push(("Provides-Extra", extra.clone()));
            fields.extend(requirements.iter().map(|requirement| ("Requires-Dist", conditional(requirement))));
        }
        let filled = fields.iter().filter(|(_, value)| !value.is_empty());
        filled.map(|(field, value)| format!("{field}: {}\n", value.replace(['\r', '\n'], " "))).collect()
    }

    pub fn build(&self, is_editable: bool, context: &Context) -> Result<Wheel, Failure> {
        let Self { fs, declared } = self;
        let (folder, roots) = (fs.cwd().to_str_lossy().into_owned(), declared.layout.roots(fs)?);
        // Metadata passes over a bad requirement of an extra, but here its author can mend it.
        self.requirements(&self.extras())
            .iter()
            .try_for_each(|text| heimdall_fetch::python::parse_requirement(text).map(drop))?;
        let text = self.metadata_text(&declared.version.resolve(&declared.name, &roots, fs, context)?);
        let metadata = Metadata::parse(&folder, text.as_bytes())?;
        if let Some(python) = metadata.requires_python.as_ref().filter(|python| !python.contains(&Version::new(PYTHON)))
        {
            context.warn(format_args!("warning: {} asks for Python {python}, and this is 3.14", metadata.name));
        }
        let stem = format!("{}-{}", metadata.package.as_dist_info_name(), metadata.version);
        let mut files = if is_editable {
            BTreeMap::new()
        } else {
            declared.layout.files(&declared.name, &roots, fs, context.cancel())?
        };
        let info = format!("{stem}.dist-info");
        let origin = serde_json::json!({"url": format!("file://{folder}"), "dir_info": {"editable": is_editable}});
        let entry_points: String =
            declared.entry_points.iter().map(|(group, lines)| format!("[{group}]\n{}\n\n", lines.join("\n"))).collect();
        for (name, content) in
            [("METADATA", text), ("direct_url.json", origin.to_string()), ("entry_points.txt", entry_points)]
        {
            files.insert(format!("{info}/{name}"), content.into());
        }
        add_scripts(&mut files, &info);
        let mut editable = Vec::new();
        for root in roots.iter().filter(|_| is_editable) {
            let path = fs.canonicalize(root).map_err(|error| format!("{root}: {error}"))?.into_string_lossy();
            editable.push(
                Some(path)
                    .filter(|it| !it.contains(char::is_control))
                    .ok_or("the project's path has a control character")?,
            );
        }
        let (file_name, is_stripped, has_native_program) = (format!("{stem}-py3-none-any.whl"), false, false);
        Ok(Wheel {
            file_name,
            metadata,
            files: files.into(),
            info,
            is_stripped,
            has_native_program,
            is_project: true,
            editable,
        })
    }
}
