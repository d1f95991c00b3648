//! The members of a tar archive.

use std::cell::Cell;
use std::io::{self, Read};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use heimdall_base::Cancelled;
use tar::{Archive, Entry, EntryType, Header};

use super::{Kind, Member, damaged};

pub const BLOCK: usize = 512;
/// The most that one member's long names and attributes may take. The crate holds them in memory.
const MAX_HEADERS: u64 = 1 << 20;

const NO_ARCHIVE: &str = "This does not look like a tar archive";

/// A member's content. It fails if the archive ends first.
pub struct Content<'a> {
    reader: &'a mut dyn Read,
    left: u64,
    pub header: &'a Header,
    /// Where the member's content ends in the archive.
    pub end: u64,
}

impl Read for Content<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.reader.read(buffer)? {
            0 if self.left > 0 && !buffer.is_empty() => Err(damaged("Unexpected EOF in archive")),
            count => {
                self.left = self.left.saturating_sub(count as u64);
                Ok(count)
            }
        }
    }
}

/// Calls `each` on the members in turn. With `ignore_zeros` it reads on past the mark at the end of an archive.
pub fn for_each<E: From<io::Error>>(
    reader: impl Read,
    ignore_zeros: bool,
    mut each: impl FnMut(Member, &mut Content) -> Result<(), E>,
) -> Result<(), E> {
    let limit = Cell::new(MAX_HEADERS);
    let mut archive = Archive::new(Bounded { reader, position: 0, limit: &limit });
    archive.set_ignore_zeros(ignore_zeros);
    for (index, entry) in archive.entries()?.enumerate() {
        let mut entry = entry.map_err(|error| match error.kind() {
            _ if Cancelled::is(&error) => error,
            io::ErrorKind::Other if error.get_ref().is_some_and(|cause| cause.is::<heimdall_vfs::Error>()) => error,
            io::ErrorKind::Other if index == 0 => damaged(NO_ARCHIVE),
            io::ErrorKind::Other if error.to_string().contains("EOF") => damaged("Unexpected EOF in archive"),
            _ => error,
        })?;
        let header = entry.header().clone();
        let stored = if header.entry_type().is_gnu_sparse() { header.entry_size()? } else { entry.size() };
        let end = entry.raw_file_position().saturating_add(stored);
        limit.set(end.saturating_add(MAX_HEADERS));
        if let Some(member) = member(&entry) {
            let mut content = Content { left: member.size, reader: &mut entry, header: &header, end };
            each(member, &mut content)?;
        }
    }
    let Bounded { reader, position: 1.., .. } = archive.into_inner() else { return Err(damaged(NO_ARCHIVE).into()) };
    // A compressed stream has its checksum at the very end.
    io::copy(&mut reader.take(MAX_HEADERS), &mut io::sink())?;
    Ok(())
}

fn member(entry: &Entry<impl Read>) -> Option<Member> {
    let (header, name) = (entry.header(), entry.path_bytes().into_owned());
    let target = || entry.link_name_bytes().unwrap_or_default().into_owned();
    let kind = match header.entry_type() {
        EntryType::XGlobalHeader => return None,
        EntryType::Directory => Kind::Folder,
        EntryType::Symlink => Kind::Symlink(target()),
        EntryType::Link => Kind::HardLink(target()),
        EntryType::Char => Kind::Special('c'),
        EntryType::Block => Kind::Special('b'),
        EntryType::Fifo => Kind::Special('p'),
        _ if name.contains_str("GNUSparseFile.") => Kind::Special('-'),
        _ if name.ends_with(b"/") => Kind::Folder,
        _ => Kind::File,
    };
    let modified = SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(header.mtime().unwrap_or(0)));
    let mode = header.mode().unwrap_or(0o644) & 0o7777;
    Some(Member { name, kind, mode, size: entry.size(), modified: modified.unwrap_or(SystemTime::UNIX_EPOCH) })
}

struct Bounded<'a, R> {
    reader: R,
    position: u64,
    limit: &'a Cell<u64>,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position > self.limit.get() {
            return Err(damaged("a member's headers are larger than the limit of 1 MiB"));
        }
        self.reader.read(buffer).inspect(|&count| self.position += count as u64)
    }
}
