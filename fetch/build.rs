//! Takes the default index of Python packages from pip, whose wheel comes with Python's standard library.

use std::error::Error;
use std::fs::{self, File};
use std::io;
use std::path::Path;

const MODULE: &str = "pip/_internal/models/index.py";
const DEFINITION: &str = "\nPyPI = PackageIndex(";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = Path::new(rustpython_pylib::LIB_PATH).join("ensurepip/_bundled");
    let entries = fs::read_dir(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let wheel = entries.flatten().find(|entry| entry.file_name().to_string_lossy().starts_with("pip-"));
    let wheel = wheel.ok_or_else(|| format!("{} has no wheel of pip", folder.display()))?;
    let source = io::read_to_string(zip::ZipArchive::new(File::open(wheel.path())?)?.by_name(MODULE)?)?;

    let site = source.split_once(DEFINITION).and_then(|(_, arguments)| arguments.split('"').nth(1));
    let site = site.filter(|site| site.starts_with("https://"));
    let site = site.ok_or_else(|| format!("pip's {MODULE} no longer defines its index as expected"))?;
    println!("cargo::rustc-env=PIP_DEFAULT_INDEX={}/simple/", site.trim_end_matches('/'));
    Ok(())
}
