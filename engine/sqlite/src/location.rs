//! What the name of a database stands for: a file, or memory.

use bstr::ByteSlice;
use percent_encoding::percent_decode;

use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct Location {
    pub path: Vec<u8>,
    pub is_in_memory: bool,
    /// Other connections reach the same memory by this name.
    pub is_shared: bool,
    pub is_read_only: bool,
    pub must_exist: bool,
}

impl Location {
    pub fn parse(name: &[u8], allows_uri: bool) -> Result<Self> {
        let mut location = Self { path: name.to_vec(), ..Self::default() };
        if let Some(uri) = name.strip_prefix(b"file:").filter(|_| allows_uri) {
            let uri = uri.split_once_str("#").map_or(uri, |(before, _)| before);
            let (mut path, query) = uri.split_once_str("?").unwrap_or((uri, b""));
            if let Some(rest) = path.strip_prefix(b"//") {
                let authority;
                (authority, path) = rest.split_at(rest.find_byte(b'/').unwrap_or(rest.len()));
                if !matches!(authority, b"" | b"localhost") {
                    return Err(Error::sql(format!("invalid uri authority: {}", authority.as_bstr())));
                }
            }
            location.path = percent_decode(path).collect();
            for pair in query.split_str("&").filter_map(|pair| pair.split_once_str("=")) {
                location.apply(pair)?;
            }
        }
        location.is_in_memory |= matches!(&location.path[..], b"" | b":memory:");
        Ok(location)
    }

    /// As in SQLite, a parameter that means nothing here is passed over.
    fn apply(&mut self, parameter: (&[u8], &[u8])) -> Result<()> {
        match parameter {
            (b"mode", b"ro") | (b"immutable", b"1" | b"true" | b"yes" | b"on") => {
                (self.is_read_only, self.must_exist) = (true, true);
            }
            (b"mode", b"rw") => self.must_exist = true,
            (b"mode", b"memory") => self.is_in_memory = true,
            (b"mode", b"rwc") | (b"vfs", b"unix" | b"unix-none" | b"unix-dotfile" | b"unix-excl") => {}
            (b"mode", mode) => return Err(Error::sql(format!("no such access mode: {}", mode.as_bstr()))),
            (b"cache", cache) => self.is_shared = cache == b"shared",
            (b"vfs", b"memdb") => (self.is_in_memory, self.is_shared) = (true, self.path.starts_with(b"/")),
            (b"vfs", name) => return Err(Error::sql(format!("no such vfs: {}", name.as_bstr()))),
            _ => {}
        }
        Ok(())
    }
}
