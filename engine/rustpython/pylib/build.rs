//! Applies our changes to the published source, and packs that source for guest code to read.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use heimdall_rustpython_source::Source;

/// They need a display, and are a fifth of the library.
const LEFT_OUT: [&str; 2] = ["Lib/idlelib/", "Lib/turtledemo/"];

fn main() {
    let mut source = Source::changed();
    source.files.retain(|name, _| !LEFT_OUT.iter().any(|folder| name.starts_with(folder)));
    source.write();

    let (mut index, mut pack) = (String::new(), Vec::new());
    for (name, text) in &source.files {
        if let Some(path) = name.strip_prefix("Lib/") {
            let deflated = miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 6);
            writeln!(index, "{path} {} {}", text.len(), deflated.len()).expect("a string takes anything");
            pack.extend(deflated);
        }
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(folder.join("index"), index).expect("OUT_DIR is writable");
    fs::write(folder.join("pack"), pack).expect("OUT_DIR is writable");
}
