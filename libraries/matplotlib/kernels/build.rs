//! Compresses the fonts, which halves the room that they take in the binary.

#![expect(clippy::disallowed_methods, reason = "it runs on the machine that builds, not in the sandbox")]

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for (name, font) in
        [("regular", dejavu::sans::regular()), ("bold", dejavu::sans::bold()), ("mono", dejavu::sans_mono::regular())]
    {
        fs::write(folder.join(name), miniz_oxide::deflate::compress_to_vec(font, 9))?;
    }
    Ok(())
}
