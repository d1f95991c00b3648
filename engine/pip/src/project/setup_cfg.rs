//! setuptools's `setup.cfg`.

use heimdall_formats::Ini;
use heimdall_vfs::Vfs;

use super::layout::Layout;
use super::version::VersionSource;
use super::{Declaration, read_text, requirement_lines};
use crate::Failure;

fn items(value: &str) -> Vec<String> {
    value
        .split(['\n', ','])
        .map(str::trim)
        .filter(|item| !item.is_empty() && !item.starts_with("find"))
        .map(String::from)
        .collect()
}

fn requirements(value: &str, fs: &Vfs) -> Result<Vec<String>, Failure> {
    let Some(files) = value.strip_prefix("file:") else { return Ok(requirement_lines(value)) };
    let texts: Vec<_> = items(files).iter().map(|file| read_text(fs, file)).collect::<Result<_, _>>()?;
    Ok(requirement_lines(&texts.join("\n")))
}

/// `None` if it only has settings for tools.
pub(super) fn declaration(fs: &Vfs) -> Result<Option<Declaration>, Failure> {
    let text = read_text(fs, "setup.cfg")?;
    let ini = Ini::parse(&text).check().map_err(|problem| format!("setup.cfg: {problem}"))?;
    let (Some(name), get) = (ini.get("metadata", "name"), |section, key| ini.get(section, key).unwrap_or_default())
    else {
        return Ok(None);
    };
    let version = match get("metadata", "version") {
        "" => VersionSource::Tag(None),
        text if let Some(dotted) = text.strip_prefix("attr:") => VersionSource::Attribute(dotted.trim().into()),
        text if let Some(file) = text.strip_prefix("file:") => VersionSource::File(file.trim().into()),
        text => VersionSource::Literal(text.into()),
    };
    let [roots, included, excluded] =
        ["where", "include", "exclude"].map(|key| items(get("options.packages.find", key)));
    let included = [included, items(get("options", "packages")), items(get("options", "py_modules"))].concat();
    let mut layout = Layout { roots, included, excluded };
    for (package, folder) in items(get("options", "package_dir")).iter().filter_map(|item| item.split_once('=')) {
        layout.add_folder(package.trim(), folder.trim())?;
    }
    let extras = ini.section("options.extras_require").map(|(name, value)| Ok((name.into(), requirements(value, fs)?)));
    Ok(Some(Declaration {
        name: name.into(),
        version,
        summary: get("metadata", "description").into(),
        requires_python: get("options", "python_requires").into(),
        dependencies: requirements(get("options", "install_requires"), fs)?,
        extras: extras.collect::<Result<_, Failure>>()?,
        entry_points: ini
            .section("options.entry_points")
            .map(|(group, lines)| (group.into(), requirement_lines(lines)))
            .collect(),
        layout,
    }))
}
