//! The members of a zip archive.

use std::io::{self, Read, Seek};
use std::time::{Duration, SystemTime};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use zip::read::ZipFile;
use zip::{ExtraField, ZipArchive, ZipReadOptions};

use super::{Kind, Member, damaged};

const MAX_LINK: u64 = 4096;

/// What a [`Reader`] may unpack. Past a limit it fails with [`io::ErrorKind::FileTooLarge`].
#[derive(Clone, Copy)]
pub struct Limits {
    pub members: usize,
    /// Of one member that is read.
    pub member_bytes: u64,
    /// Of all the members that are read.
    pub total_bytes: u64,
}

impl Limits {
    /// For a caller whose output is bounded in another way, as by a quota.
    pub const NONE: Self = Self { members: usize::MAX, member_bytes: u64::MAX, total_bytes: u64::MAX };
}

/// Reads members within [`Limits`]. Each is charged its declared size before any of it is unpacked, and is an error
/// unless it has just that size.
pub struct Reader<R> {
    archive: ZipArchive<R>,
    limits: Limits,
    charged: u64,
}

impl<R: Read + Seek> Reader<R> {
    pub fn new(source: R, limits: Limits) -> io::Result<Self> {
        let archive = ZipArchive::new(source)?;
        if archive.len() > limits.members {
            return Err(too_large(format!("it has more than {} files", limits.members)));
        }
        Ok(Self { archive, limits, charged: 0 })
    }

    /// The name of each member, in the order of their indexes. A folder's ends in a slash.
    pub fn names(&self) -> io::Result<Vec<String>> {
        self.archive.file_names().map(|name| Ok(name?.into_owned())).collect()
    }

    /// What is known of a member without unpacking it.
    pub fn describe(&mut self, index: usize) -> io::Result<Member> {
        Ok(describe(&self.archive.by_index_raw(index)?, &TimeZone::UTC))
    }

    /// The whole content of a member.
    pub fn read(&mut self, index: usize) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        self.open(index)?.1.read_to_end(&mut content)?;
        Ok(content)
    }

    /// Calls `each` on the members in turn.
    pub fn for_each(&mut self, mut each: impl FnMut(&Member, &mut dyn Read) -> io::Result<()>) -> io::Result<()> {
        for index in 0..self.archive.len() {
            let (member, mut content) = self.open(index)?;
            each(&member, &mut content)?;
        }
        Ok(())
    }

    fn open(&mut self, index: usize) -> io::Result<(Member, impl Read)> {
        let (member, content) = open(&mut self.archive, index, &TimeZone::UTC, None)?;
        let Limits { member_bytes, total_bytes, .. } = self.limits;
        self.charged = self.charged.saturating_add(member.size);
        if member.size > member_bytes {
            return Err(too_large(format!("one of its files unpacks to more than {} MiB", member_bytes >> 20)));
        }
        if self.charged > total_bytes {
            return Err(too_large(format!("it unpacks to more than {} MiB", total_bytes >> 20)));
        }
        // A link's content has been read already, as its target.
        let left = if matches!(member.kind, Kind::Symlink(_)) { 0 } else { member.size };
        Ok((member, Exact { content, left }))
    }
}

fn too_large(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// Content that must end after `left` bytes. It is read to its end, which is where the checksum is checked.
struct Exact<R> {
    content: R,
    left: u64,
}

impl<R: Read> Read for Exact<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.read(buffer)?;
        let ends_early = count == 0 && self.left > 0 && !buffer.is_empty();
        let left = self.left.checked_sub(count as u64).filter(|_| !ends_early);
        self.left = left.ok_or_else(|| damaged("a file is not of the size that the archive gives"))?;
        Ok(count)
    }
}

/// A member and its content. `zone` is that of the times which name none.
pub fn open<'a, R: Read + Seek>(
    archive: &'a mut ZipArchive<R>,
    index: usize,
    zone: &TimeZone,
    password: Option<&'a [u8]>,
) -> io::Result<(Member, ZipFile<'a, R>)> {
    let mut file = archive.by_index_with_options(index, ZipReadOptions::new().password(password))?;
    let mut member = describe(&file, zone);
    if let Kind::Symlink(target) = &mut member.kind {
        file.by_ref().take(MAX_LINK).read_to_end(target)?;
    }
    Ok((member, file))
}

/// What is known without reading the content, where a link keeps its target.
pub fn describe(file: &ZipFile<impl Read>, zone: &TimeZone) -> Member {
    let (kind, default_mode) = match (file.is_dir(), file.is_symlink()) {
        (true, _) => (Kind::Folder, 0o755),
        (_, true) => (Kind::Symlink(Vec::new()), 0o777),
        _ => (Kind::File, 0o644),
    };
    let exact = file.extra_data_fields().find_map(|field| match field {
        ExtraField::ExtendedTimestamp(times) => {
            Some(SystemTime::UNIX_EPOCH + Duration::from_secs(times.mod_time()?.into()))
        }
        _ => None,
    });
    let local = || {
        let time = file.last_modified()?;
        let [month, day, hour, minute, second] =
            [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(u8::cast_signed);
        let civil = DateTime::new(time.year().cast_signed(), month, day, hour, minute, second, 0).ok()?;
        zone.to_timestamp(civil).ok()?.try_into().ok()
    };
    let mode = file.unix_mode().map(|mode| mode & 0o7777).filter(|&mode| mode > 0).unwrap_or(default_mode);
    let modified = exact.or_else(local).unwrap_or(SystemTime::UNIX_EPOCH);
    Member { name: file.name_raw().to_vec(), kind, mode, size: file.size(), modified }
}
