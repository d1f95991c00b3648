//! The published `rustpython-pylib`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));

/// Each file of the library: its path, its size, and its text as raw DEFLATE.
pub fn source_files() -> impl Iterator<Item = (&'static str, usize, &'static [u8])> {
    static INDEX: &str = include_str!(concat!(env!("OUT_DIR"), "/index"));
    static PACK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/pack"));
    INDEX.lines().scan(PACK, |rest, line| {
        let mut fields = line.split(' ');
        let (path, len) = (fields.next()?, fields.next()?.parse().ok()?);
        Some((path, len, rest.split_off(..fields.next()?.parse().ok()?)?))
    })
}
