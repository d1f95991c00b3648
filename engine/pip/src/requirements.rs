//! What was asked for, on the command line and in requirements files.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use heimdall_base::text;
use heimdall_command::Context;
use heimdall_fetch::python::{File, PackageName, Requirement, VersionOrUrl, parse_requirement};
use heimdall_fetch::{Hash, Url};
use heimdall_formats::requirements::{self, Line};
use heimdall_vfs::{Vfs, path};

use super::Failure;
use super::project::Project;
use super::wheel::Wheel;

const MAX_DEPTH: usize = 16;
const MAX_LINES: usize = 100_000;
const MAX_FILE_BYTES: u64 = 8 << 20;
pub const NO_OTHER_INDEX: &str = "only the operator chooses the index, with Heimdall's own --index-url";
const NO_URL: &str = "a package cannot come from a URL: name it, or give the path of a wheel";
const NO_BUILD: &str = "no setup.py ever runs, so a source archive must be unpacked and installed as a folder";

/// The scheme of a file that is in the session's filesystem.
const IN_SESSION: &str = "session";

#[derive(Default)]
pub struct Wanted {
    pub requirements: Vec<Requirement>,
    /// Bounds on packages, which do not ask for them.
    pub constraints: Vec<Requirement>,
    /// Each package's file must have one of these, if it has any.
    pub hashes: BTreeMap<PackageName, Vec<Hash>>,
    pub requires_hashes: bool,
    /// Wheels that were named by their path. No other file of their packages will do.
    pub named_wheels: Vec<File>,
    /// Wheels that may be used.
    pub found_wheels: Vec<File>,
    /// Projects that were named by their folder. Each is among the named wheels too.
    pub projects: Vec<Wheel>,
    pub no_index: bool,
    lines: usize,
}

impl Wanted {
    pub fn project(&self, package: &PackageName) -> Option<&Wheel> {
        self.projects.iter().find(|project| &project.metadata.package == package)
    }

    /// A project's folder, perhaps with extras.
    pub fn add_project(&mut self, text: &str, is_editable: bool, context: &Context) -> Result<(), Failure> {
        let text = text.strip_prefix("file://").or(text.strip_prefix("file:")).unwrap_or(text);
        if text.contains("://") {
            return Err(NO_URL.into());
        }
        let (folder, extras) = text.split_at(text.rfind('[').filter(|_| text.ends_with(']')).unwrap_or(text.len()));
        let project = Project::read(folder, context)?;
        let wheel = project.build(is_editable, context)?;
        for extra in extras.split(['[', ',', ']']).map(str::trim).filter(|it| !it.is_empty() && !project.has_extra(it))
        {
            context.warn(format_args!("warning: {} does not provide the extra '{extra}'", wheel.metadata.name));
        }
        let mut requirement = parse_requirement(&format!("{}{extras}", wheel.metadata.package))?;
        requirement.version_or_url =
            Some(VersionOrUrl::VersionSpecifier(format!("=={}", wheel.metadata.version).parse()?));
        self.requirements.push(requirement);
        self.named_wheels.extend(wheel_at(wheel.file_name.as_bytes(), context.fs()));
        self.projects.retain(|known| known.metadata.package != wheel.metadata.package);
        self.projects.push(wheel);
        Ok(())
    }

    /// A requirement, or the path of a wheel or of a project.
    pub fn add(&mut self, text: &str, context: &Context) -> Result<(), Failure> {
        let (text, fs) = (text.trim(), context.fs());
        let (name, extras) = text.split_at(text.rfind(".whl").map_or(text.len(), |at| at + 4));
        let is_path = text.starts_with('.')
            || text.starts_with("file:")
            || text.split(';').next().is_some_and(|it| it.contains('/'));
        let requirement = match () {
            () if text.contains("://") && !text.starts_with("file://") => {
                return Err(NO_URL.into());
            }
            () if name.ends_with(".whl") => {
                let name = name.strip_prefix("file://").unwrap_or(name);
                fs.metadata(name).map_err(|error| format!("{name}: {error}"))?;
                let file = wheel_at(name.as_bytes(), fs).ok_or(format!("{name} is not the name of a wheel"))?;
                let mut requirement = parse_requirement(&format!("{}{extras}", file.package))?;
                requirement.version_or_url =
                    Some(VersionOrUrl::VersionSpecifier(format!("=={}", file.version).parse()?));
                self.named_wheels.push(file);
                requirement
            }
            () if text.ends_with(".tar.gz") || text.ends_with(".zip") => {
                return Err(format!("{text}: {NO_BUILD}").into());
            }
            () if is_path => return self.add_project(text, false, context),
            () => parse_requirement(text)?,
        };
        self.requirements.push(requirement);
        Ok(())
    }

    pub fn find_links(&mut self, folder: &str, fs: &Vfs) -> Result<(), Failure> {
        if folder.contains("://") && !folder.starts_with("file://") {
            return Err(format!("--find-links takes a folder: {NO_OTHER_INDEX}").into());
        }
        let folder = folder.strip_prefix("file://").unwrap_or(folder);
        let fs = fs.enter(folder).map_err(|error| format!("{folder}: {error}"))?;
        self.found_wheels.extend(fs.read_dir(".")?.iter().filter_map(|entry| wheel_at(&entry.name, &fs)));
        Ok(())
    }

    pub fn read(&mut self, file: &str, is_constraints: bool, context: &Context) -> Result<(), Failure> {
        self.read_nested(file, is_constraints, context.fs(), context, 0)
    }

    /// Files that it names are found from `beside`, and wheels from the command's folder, as with pip.
    fn read_nested(
        &mut self,
        file: &str,
        bounds: bool,
        beside: &Vfs,
        context: &Context,
        depth: usize,
    ) -> Result<(), Failure> {
        let unreadable = |error| format!("{file}: {error}");
        if depth > MAX_DEPTH || beside.metadata(file).map_err(unreadable)?.len > MAX_FILE_BYTES {
            return Err(format!("{file} includes itself, or is larger than {} MiB", MAX_FILE_BYTES >> 20).into());
        }
        let content = beside.read(file).map_err(unreadable)?;
        let beside = beside.enter(path::dirname(file.as_bytes()))?;
        for line in requirements::lines(&text::decode(&content)) {
            let taken = self.take_line(&line, bounds, &beside, context, depth);
            taken.map_err(|error| if depth > 1 { error } else { format!("{file}:{}: {error}", line.number).into() })?;
        }
        Ok(())
    }

    fn take_line(
        &mut self,
        line: &Line,
        bounds: bool,
        beside: &Vfs,
        context: &Context,
        depth: usize,
    ) -> Result<(), Failure> {
        self.lines += 1;
        if self.lines > MAX_LINES {
            return Err(format!("more than {MAX_LINES} lines of requirements").into());
        }
        if line.requirement.is_empty() {
            return line.options.iter().try_for_each(|option| self.take_option(option, bounds, beside, context, depth));
        }
        self.add(&line.requirement, context)?;
        let package = self.requirements[self.requirements.len() - 1].name.clone();
        for (option, text) in &line.options {
            if option != "--hash" {
                return Err(format!("the option {option} is not supported").into());
            }
            let hash = text.split_once(':').and_then(|(algorithm, digest)| Hash::from_hex(algorithm, digest));
            self.hashes.entry(package.clone()).or_default().push(hash.ok_or(format!("{text:?} is not a hash"))?);
        }
        if bounds {
            self.constraints.extend(self.requirements.pop());
        }
        Ok(())
    }

    fn take_option(
        &mut self,
        (option, value): &(String, String),
        bounds: bool,
        beside: &Vfs,
        context: &Context,
        depth: usize,
    ) -> Result<(), Failure> {
        match option.as_str() {
            "-r" | "--requirement" => self.read_nested(value, bounds, beside, context, depth + 1)?,
            "-c" | "--constraint" => self.read_nested(value, true, beside, context, depth + 1)?,
            "-f" | "--find-links" => {
                self.find_links(value, if beside.metadata(value).is_ok() { beside } else { context.fs() })?
            }
            "--no-index" => self.no_index = true,
            "--require-hashes" => self.requires_hashes = true,
            "--only-binary" | "--prefer-binary" => {}
            "-i" | "--index-url" | "--extra-index-url" | "--trusted-host" => {
                return Err(format!("remove {option}: {NO_OTHER_INDEX}").into());
            }
            "-e" | "--editable" => self.add_project(value, true, context)?,
            "--no-binary" => return Err(format!("{option}: {NO_BUILD}").into()),
            _ => return Err(format!("the option {option} is not supported").into()),
        }
        Ok(())
    }
}

fn wheel_at(file: &[u8], fs: &Vfs) -> Option<File> {
    let whole = fs.absolute(file);
    let url = Url::parse(&format!("{IN_SESSION}:{}", data_encoding::HEXLOWER.encode(&whole))).ok()?;
    File::named(path::basename(file).to_str().ok()?, url).filter(|file| file.tags.is_some())
}

/// Where a wheel is in the session's filesystem, if it is not the index's.
pub fn path_of(file: &File) -> Option<Vec<u8>> {
    data_encoding::HEXLOWER.decode(file.url.path().as_bytes()).ok().filter(|_| file.url.scheme() == IN_SESSION)
}
