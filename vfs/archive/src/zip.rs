//! The members of a zip archive.

use std::io::{self, Read, Seek};
use std::time::{Duration, SystemTime};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use zip::read::ZipFile;
use zip::{ExtraField, ZipArchive, ZipReadOptions};

use super::{Kind, Member};

const MAX_LINK: u64 = 4096;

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
