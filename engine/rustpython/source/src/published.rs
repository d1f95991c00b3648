//! Finding the source of a published crate on this machine.
//!
//! The stand-in lists that crate under a target that never applies. So it is locked, and `cargo fetch` and `cargo vendor`
//! take it, but a build neither compiles nor downloads it. Cargo is asked about it through a manifest of its own, since
//! the workspace that is being built may be anyone's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub(crate) struct Published {
    pub folder: PathBuf,
    pub version: String,
}

pub(crate) fn find(stand_in: &Path, scratch: &Path) -> Result<Published, String> {
    let (name, version) = named_by(stand_in)?;
    let manifest = scratch.join("Cargo.toml");
    let text = format!(
        "workspace = {{}}\n\
         package = {{ name = 'finder', edition = '2024' }}\n\
         lib = {{ path = 'absent.rs' }}\n\
         dependencies = {{ {name} = {{ version = '={version}', default-features = false }} }}\n"
    );
    fs::create_dir_all(scratch).and_then(|()| fs::write(&manifest, text)).map_err(|error| error.to_string())?;

    // Cargo takes its settings, such as a vendored source, from above the current folder. The user's project is above
    // the stand-in if that is vendored, and above the scratch folder unless the target folder was moved.
    let mut complaint = String::new();
    for (settings, is_offline) in [(stand_in, true), (scratch, true), (scratch, false)] {
        // An earlier try may have locked versions that are not here.
        _ = fs::remove_file(scratch.join("Cargo.lock"));
        match folder_of(&name, &manifest, settings, is_offline) {
            Ok(folder) => return Ok(Published { folder, version }),
            Err(error) => complaint = error,
        }
    }
    Err(format!("cannot get the source of {name} {version}; before an offline build, run `cargo fetch`\n{complaint}"))
}

/// The name and version of the dependency called `published`.
fn named_by(stand_in: &Path) -> Result<(String, String), String> {
    let text = fs::read_to_string(stand_in.join("Cargo.toml")).map_err(|error| error.to_string())?;
    let manifest: toml::Table = toml::from_str(&text).map_err(|error| error.to_string())?;
    let field =
        |key| manifest.get("target")?.get("cfg(any())")?.get("dependencies")?.get("published")?.get(key)?.as_str();
    match (field("package"), field("version").and_then(|version| version.strip_prefix('='))) {
        (Some(name), Some(version)) => Ok((name.to_owned(), version.to_owned())),
        _ => Err("the manifest must pin `published` with `=`, under [target.'cfg(any())'.dependencies]".into()),
    }
}

fn folder_of(name: &str, manifest: &Path, settings: &Path, is_offline: bool) -> Result<PathBuf, String> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest).current_dir(settings);
    if let Ok(host) = env::var("HOST") {
        cargo.args(["--filter-platform", &host]);
    }
    if is_offline {
        cargo.arg("--offline");
    }
    let output = cargo.output().map_err(|error| format!("cargo: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).map_err(|error| error.to_string())?;
    let package = metadata["packages"].as_array().into_iter().flatten().find(|package| package["name"] == name);
    let folder = package.and_then(|package| Path::new(package["manifest_path"].as_str()?).parent());
    folder.map(Path::to_owned).ok_or_else(|| format!("`cargo metadata` does not list {name}"))
}
