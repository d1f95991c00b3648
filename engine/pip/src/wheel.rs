//! A wheel, unpacked in memory as it will be installed.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use heimdall_base::CancelToken;
use heimdall_fetch::python::{File, Metadata};

use super::Failure;
use heimdall_archive::{Kind, zip};
use heimdall_base::text;
use heimdall_formats::Ini;

const LIMITS: zip::Limits = zip::Limits { members: 50_000, total_bytes: 256 << 20, ..zip::Limits::NONE };
const NATIVE: [&str; 6] = [".so", ".pyd", ".dylib", ".dll", ".exe", ".a"];
/// These would run unread.
const COMPILED: [&str; 2] = [".pyc", ".pyo"];

#[derive(Clone)]
pub struct Wheel {
    pub file_name: String,
    pub metadata: Metadata,
    /// By their path in `site-packages`.
    pub files: Arc<BTreeMap<String, Vec<u8>>>,
    /// The name of its `.dist-info` folder.
    pub info: String,
    /// It was built for a platform, and its native part is left out.
    pub is_stripped: bool,
    /// It brings a native program, which is left out.
    pub has_native_program: bool,
    /// It was put together from a project among the session's files, which guest code can import anyway.
    pub is_project: bool,
    /// The folders that such a project is imported from, if its code is not among the files.
    pub editable: Vec<String>,
}

impl Wheel {
    pub fn unpack(file: &File, content: &[u8], cancel: &CancelToken) -> Result<Self, Failure> {
        let name = &file.file_name;
        let metadata = Metadata::of_wheel(name, content)?;
        if metadata.package != file.package || metadata.version != file.version {
            return Err(format!("{name} holds another package: {} {}", metadata.package, metadata.version).into());
        }
        let (mut files, has_native_program) =
            members(content, cancel).map_err(|cause| format!("{name} is refused: {cause}"))?;
        let mut infos = files.keys().filter_map(|path| path.split_once('/')).filter(|it| it.0.ends_with(".dist-info"));
        let info = infos.clone().find(|it| it.1 == "METADATA").map_or("", |it| it.0).to_owned();
        let owner = info.split('-').next().and_then(|name| name.parse().ok());
        if infos.any(|it| it.0 != info) || owner.as_ref() != Some(&metadata.package) {
            return Err(format!("{name} is refused: it has the .dist-info folder of another package").into());
        }
        add_scripts(&mut files, &info);
        let (file_name, is_stripped, editable) = (name.clone(), !file.is_pure(), Vec::new());
        Ok(Self {
            file_name,
            metadata,
            files: files.into(),
            info,
            is_stripped,
            has_native_program,
            is_project: false,
            editable,
        })
    }

    /// What `import` could name: its public packages and modules.
    pub fn modules(&self) -> Vec<String> {
        let module =
            |path: &String| Some(path.strip_suffix("/__init__.py").or(path.strip_suffix(".py"))?.replace('/', "."));
        let modules: Vec<_> = self.files.keys().filter_map(module).filter(|name| is_dotted_name(name)).collect();
        let depth = |name: &String| name.matches('.').count();
        let top = modules.iter().map(depth).min();
        let is_public = |name: &String| !name.starts_with('_') && !matches!(name.as_str(), "test" | "tests" | "setup");
        modules.into_iter().filter(|name| Some(depth(name)) == top && is_public(name)).collect()
    }
}

fn is_dotted_name(text: &str) -> bool {
    text.split('.').all(|name| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'))
}

/// Also gives whether one of its scripts is a native program.
fn members(content: &[u8], cancel: &CancelToken) -> Result<(BTreeMap<String, Vec<u8>>, bool), Failure> {
    let mut archive = zip::Reader::new(Cursor::new(content), LIMITS)?;
    let (mut files, mut has_native_program) = (BTreeMap::new(), false);
    for (index, name) in archive.names()?.into_iter().enumerate() {
        cancel.check()?;
        let kind = archive.describe(index)?.kind;
        let is_odd =
            |part: &str| matches!(part, "" | "." | "..") || part.contains(|it: char| it == '\\' || it.is_control());
        if matches!(kind, Kind::Symlink(_)) || name.trim_end_matches('/').split('/').any(is_odd) {
            return Err(format!("its file {name:?} is a link, or has a path that leads out of the package").into());
        }
        let Some(path) = destination(&name).filter(|_| kind == Kind::File) else { continue };
        let mut bytes = archive.read(index).map_err(|error| format!("{error}, at {name:?}"))?;
        if path.starts_with("bin/") && path != name {
            has_native_program |= bytes.starts_with(b"\x7fELF");
            let Some(rest) = bytes.strip_prefix(b"#!python") else { continue };
            bytes = [b"#!/bin/python3", rest].concat();
        }
        files.insert(path, bytes);
    }
    Ok((files, has_native_program))
}

/// Where a member goes, if it is installed at all.
pub fn destination(name: &str) -> Option<String> {
    let lower = name.to_lowercase();
    if NATIVE.iter().chain(&COMPILED).any(|ending| lower.ends_with(ending)) || lower.contains(".so.") {
        return None;
    }
    if name.split('/').any(|part| part == "__pycache__" || part == ".git") || name == ".editable" {
        return None;
    }
    match name.splitn(3, '/').collect::<Vec<_>>()[..] {
        [data, "purelib" | "platlib", rest] if data.ends_with(".data") => Some(rest.into()),
        [data, "scripts", rest] if data.ends_with(".data") => Some(format!("bin/{rest}")),
        [data, _, _] if data.ends_with(".data") => None,
        _ => Some(name.into()),
    }
}

/// A program in `bin` for each entry point.
pub fn add_scripts(files: &mut BTreeMap<String, Vec<u8>>, info: &str) {
    let entry_points = files.get(&format!("{info}/entry_points.txt"));
    let text = text::decode(entry_points.map_or(&[], Vec::as_slice)).into_owned();
    let ini = Ini::parse(&text);
    for (name, target) in ini.section("console_scripts").chain(ini.section("gui_scripts")) {
        let target = target.split('[').next().and_then(|target| target.split_once(':'));
        let Some((module, function)) = target.map(|it| (it.0.trim(), it.1.trim())) else {
            continue;
        };
        if is_dotted_name(&name.replace('-', "_")) && is_dotted_name(module) && is_dotted_name(function) {
            let first = function.split('.').next().unwrap_or_default();
            let script =
                format!("#!/bin/python3 -P\nimport sys\nfrom {module} import {first}\nsys.exit({function}())\n");
            files.insert(format!("bin/{name}"), script.into());
        }
    }
}
