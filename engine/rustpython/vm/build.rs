//! Applies our changes to the published source, and sets the variables that it reads.

use heimdall_rustpython_source::Source;

const MACROS: [&str; 9] = [
    "__cfg_doc",
    "atomic_func",
    "extend_class",
    "identifier",
    "match_class",
    "py_class",
    "py_namespace",
    "raise_if_stop",
    "set_attrs",
];

fn main() {
    let mut source = Source::changed();
    source.rename_macros(&MACROS);
    source.write();
    let docstrings = xz::decode_all(rustpython_doc::BLOB).expect("its own build script packed them");
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(out.join("docstrings.txt"), docstrings).expect("the build's folder can be written");

    let [major, minor, patch] = source.version.split('.').collect::<Vec<_>>()[..] else {
        panic!("{} is no plain version", source.version)
    };
    let target = std::env::var("TARGET").expect("cargo sets it");
    for (variable, value) in [
        ("MAJOR_CPY", "3"),
        ("MINOR_CPY", "14"),
        ("MICRO_CPY", "0"),
        ("RELEASE_LEVEL_CPY", "final"),
        ("RELEASE_LEVEL_N_CPY", "15"),
        ("SERIAL_CPY", "0"),
        ("CARGO_PKG_VERSION_MAJOR", major),
        ("CARGO_PKG_VERSION_MINOR", minor),
        ("CARGO_PKG_VERSION_PATCH", patch),
        ("RUSTPYTHON_RELEASE_LEVEL", "final"),
        ("RUSTPYTHON_RELEASE_LEVEL_N", "15"),
        ("RUSTPYTHON_RELEASE_SERIAL", "0"),
        ("RUSTPYTHON_GIT_HASH", ""),
        ("RUSTPYTHON_GIT_IDENTIFIER", ""),
        ("RUSTPYTHON_BUILD_INFO", "main"),
        ("RUSTPYTHON_VERSION_LEFT", "3.14.0 (main)"),
        ("RUSTPYTHON_VERSION_RIGHT", &format!("[RustPython {} in Heimdall]", source.version)),
        ("RUSTPYTHON_TARGET_TRIPLE", &target),
    ] {
        println!("cargo::rustc-env={variable}={value}");
    }
}
