//! `py_freeze!` does not tell cargo which files it read.

fn main() {
    println!("cargo::rerun-if-changed=python");
    println!("cargo::rerun-if-changed=packages");
}
