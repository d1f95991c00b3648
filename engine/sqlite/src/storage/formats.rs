//! The formats of SQLite's files: the header, the rollback journal and the write-ahead log.

use std::collections::BTreeMap;

pub(crate) const MAGIC: &[u8; 16] = b"SQLite format 3\0";
pub(crate) const HEADER_SIZE: usize = 100;
/// Two bytes, which are 1 for a rollback journal and 2 for a write-ahead log.
pub(crate) const JOURNAL_KIND: usize = 18;
pub(crate) const CHANGE_COUNTER: usize = 24;
pub(crate) const PAGE_COUNT: usize = 28;
pub(crate) const SCHEMA_COOKIE: usize = 40;
pub(crate) const SCHEMA_FORMAT: usize = 44;
pub(crate) const AUTO_VACUUM: usize = 52;
pub(crate) const ENCODING: usize = 56;
/// The value of the change counter for which the page count is right.
pub(crate) const VALID_FOR: usize = 92;

pub(super) const LOG_HEADER_SIZE: usize = 32;
pub(super) const FRAME_HEADER_SIZE: usize = 24;

const JOURNAL_MAGIC: [u8; 8] = [0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7];
const SECTOR: usize = 512;

pub(crate) fn word(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |word| u32::from_be_bytes(*word))
}

pub(crate) fn set_word(bytes: &mut [u8], at: usize, value: u32) {
    bytes[at..at + 4].copy_from_slice(&value.to_be_bytes());
}

pub(crate) fn is_page_size(size: usize) -> bool {
    size.is_power_of_two() && (512..=65536).contains(&size)
}

/// The page size, if this is the header of a database.
pub(crate) fn page_size(header: &[u8]) -> Option<usize> {
    let size = match word(header, 16) >> 16 {
        1 => 65536,
        size => size as usize,
    };
    (header.len() >= HEADER_SIZE && header.starts_with(MAGIC) && is_page_size(size)).then_some(size)
}

/// The one page of a database that holds nothing.
pub(crate) fn first_page(size: usize) -> Vec<u8> {
    let mut page = vec![0; size];
    page[..16].copy_from_slice(MAGIC);
    page[16..24].copy_from_slice(&[(size >> 8) as u8, (size >> 16) as u8, 1, 1, 0, 64, 32, 32]);
    for (at, value) in [(PAGE_COUNT, 1), (SCHEMA_FORMAT, 4), (ENCODING, 1), (96, 3_050_004)] {
        set_word(&mut page, at, value);
    }
    // The schema is an empty leaf of a table, whose cells would start at the end of the page.
    page[100] = 13;
    page[105..107].copy_from_slice(&(size as u16).to_be_bytes());
    page
}

/// Pages that take the place of those in a file, and the size that it has with them.
#[derive(Default)]
pub(crate) struct Pages<T> {
    pub size: usize,
    pub count: u32,
    pub content: BTreeMap<u32, T>,
}

fn journal_checksum(nonce: u32, page: &[u8]) -> u32 {
    let sampled = (200..page.len()).step_by(200).map(|back| u32::from(page[page.len() - back]));
    sampled.fold(nonce, u32::wrapping_add)
}

pub(super) fn write_journal(old: &Pages<Vec<u8>>) -> Vec<u8> {
    let nonce = fastrand::u32(..);
    let mut journal = JOURNAL_MAGIC.to_vec();
    for field in [old.content.len() as u32, nonce, old.count, SECTOR as u32, old.size as u32] {
        journal.extend(field.to_be_bytes());
    }
    journal.resize(SECTOR, 0);
    for (number, page) in &old.content {
        journal.extend(number.to_be_bytes());
        journal.extend(page);
        journal.extend(journal_checksum(nonce, page).to_be_bytes());
    }
    journal
}

/// What rolling back would restore. A journal is a row of segments, each with a header on a sector of its own.
pub(crate) fn read_journal(journal: &[u8]) -> Option<Pages<Vec<u8>>> {
    let (sector, size) = (word(journal, 20) as usize, word(journal, 24) as usize);
    if !journal.starts_with(&JOURNAL_MAGIC) || !is_page_size(size) || !sector.is_power_of_two() || sector < 32 {
        return None;
    }
    let mut old = Pages { size, count: word(journal, 16), content: BTreeMap::new() };
    let mut at = 0;
    while journal.get(at..).is_some_and(|rest| rest.starts_with(&JOURNAL_MAGIC)) {
        let (records, nonce) = (word(journal, at + 8), word(journal, at + 12));
        at += sector;
        for _ in 0..records {
            let Some(record) = journal.get(at..at + size + 8) else { return Some(old) };
            let (number, page) = (word(record, 0), &record[4..4 + size]);
            if number == 0 || word(record, size + 4) != journal_checksum(nonce, page) {
                return Some(old);
            }
            if number <= old.count {
                old.content.entry(number).or_insert_with(|| page.to_vec());
            }
            at += record.len();
        }
        at = at.next_multiple_of(sector);
    }
    Some(old)
}

/// Whether it belongs to a transaction over several files, whose fate another file records.
pub(super) fn names_super_journal(journal: &[u8]) -> bool {
    journal.len() > SECTOR && journal.ends_with(&JOURNAL_MAGIC)
}

/// The pages of the transactions that these frames commit, and how many bytes those take.
pub(super) fn committed(frames: &[u8], size: usize) -> Option<(Pages<&[u8]>, usize)> {
    let frames = frames.chunks_exact(FRAME_HEADER_SIZE + size);
    let (last, commit) = frames.clone().enumerate().rfind(|(_, frame)| word(frame, 4) != 0)?;
    let count = word(commit, 4);
    let pages = frames.take(last + 1).map(|frame| (word(frame, 0), &frame[FRAME_HEADER_SIZE..]));
    let mut content = BTreeMap::new();
    content.extend(pages.filter(|(number, _)| (1..=count).contains(number)));
    Some((Pages { size, count, content }, (last + 1) * commit.len()))
}

/// What the log of another program has committed. It ends at the first frame that does not continue the checksum.
pub(crate) fn read_log(log: &[u8]) -> Option<Pages<Vec<u8>>> {
    let (header, frames) = log.split_at_checked(LOG_HEADER_SIZE)?;
    let (magic, size) = (word(header, 0), word(header, 8) as usize);
    let decode = if magic & 1 == 1 { u32::from_be_bytes } else { u32::from_le_bytes };
    let add = |sums: (u32, u32), bytes: &[u8]| {
        bytes.as_chunks::<4>().0.as_chunks::<2>().0.iter().fold(sums, |(first, second), [a, b]| {
            let first = first.wrapping_add(decode(*a)).wrapping_add(second);
            (first, second.wrapping_add(decode(*b)).wrapping_add(first))
        })
    };
    let mut sums = add((0, 0), &header[..24]);
    if magic & !1 != 0x377f_0682 || !is_page_size(size) || sums != (word(header, 24), word(header, 28)) {
        return None;
    }
    let valid = frames.chunks_exact(FRAME_HEADER_SIZE + size).take_while(|frame| {
        sums = add(add(sums, &frame[..8]), &frame[FRAME_HEADER_SIZE..]);
        frame[8..16] == header[16..24] && sums == (word(frame, 16), word(frame, 20))
    });
    let (pages, _) = committed(&frames[..valid.count() * (FRAME_HEADER_SIZE + size)], size)?;
    let content = pages.content.into_iter().map(|(number, page)| (number, page.to_vec())).collect();
    Some(Pages { size, count: pages.count, content })
}
