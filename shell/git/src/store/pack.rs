//! Packs and their indexes. Both are read through a few cached blocks, so memory does not grow with them.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use flate2::{Decompress, FlushDecompress, Status};
use foldhash::HashMap;
use heimdall_vfs::{File, OpenOptions, Vfs};

use super::{Id, Kind, Object};

const BLOCK: usize = 4 << 10;
const BLOCKS: usize = 4096;
/// So many guesses are made from an id's value, before a search goes on by halves.
const GUESSES: usize = 6;
/// The size of each of the two generations of bases that are kept.
const BASES: usize = 16 << 20;
const MAX_CHAIN: usize = 10_000;
const FAN_OUT: u64 = 8;
const IDS: u64 = FAN_OUT + 256 * 4;

struct Blocks {
    file: File,
    slots: RefCell<Vec<(u64, Vec<u8>)>>,
}

impl Blocks {
    fn open(fs: &Vfs, path: &[u8]) -> Option<Self> {
        let file = fs.open(path, OpenOptions::READ).ok()?;
        let count = (file.metadata().ok()?.len as usize).div_ceil(BLOCK).clamp(1, BLOCKS);
        Some(Self { file, slots: RefCell::new(vec![(u64::MAX, Vec::new()); count]) })
    }

    /// Shows `reader` the bytes from `at` to the end of their block, of which there is at least one.
    fn with<T>(&self, at: u64, reader: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let (number, mut slots) = (at / BLOCK as u64, self.slots.borrow_mut());
        let slot = number as usize % slots.len();
        let (held, bytes) = &mut slots[slot];
        if *held != number {
            *held = u64::MAX;
            bytes.resize(BLOCK, 0);
            let count = self.file.read_at(bytes, number * BLOCK as u64).ok()?;
            bytes.truncate(count);
            *held = number;
        }
        reader(bytes.get(at as usize % BLOCK..).filter(|rest| !rest.is_empty())?)
    }

    fn array<const N: usize>(&self, at: u64) -> Option<[u8; N]> {
        self.with(at, |bytes| bytes.first_chunk().copied()).or_else(|| {
            let mut array = [0; N];
            (self.file.read_at(&mut array, at).ok()? == N).then_some(array)
        })
    }

    fn word(&self, at: u64) -> Option<u32> {
        self.array(at).map(u32::from_be_bytes)
    }
}

/// Recent objects by their place, since each is likely the base of the next.
#[derive(Default)]
pub(super) struct Bases {
    generations: [HashMap<(usize, u64), Object>; 2],
    size: usize,
    inflater: Option<Decompress>,
}

impl Bases {
    fn get(&self, key: (usize, u64)) -> Option<Object> {
        self.generations.iter().find_map(|generation| generation.get(&key)).cloned()
    }

    fn add(&mut self, key: (usize, u64), object: &Object) {
        self.size += object.data.len() + 100;
        if self.size > BASES {
            self.generations.swap(0, 1);
            self.generations[0].clear();
            self.size = 0;
        }
        if object.data.len() < BASES {
            self.generations[0].insert(key, object.clone());
        }
    }
}

pub(super) struct Pack {
    number: usize,
    index: Blocks,
    data: Blocks,
    count: u32,
}

/// A number with seven bits a byte, the lowest first.
fn take_size(bytes: &mut &[u8]) -> Option<usize> {
    let len = bytes.iter().take(9).position(|byte| byte & 0x80 == 0)? + 1;
    Some(bytes.split_off(..len)?.iter().rev().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f)))
}

/// A number with seven bits a byte, the highest first, in which no two spellings mean the same.
pub(super) fn take_offset(bytes: &mut &[u8]) -> Option<u64> {
    let len = bytes.iter().take(9).position(|byte| byte & 0x80 == 0)? + 1;
    Some(bytes.split_off(..len)?.iter().fold(0, |sum, byte| (sum << 7 | u64::from(byte & 0x7f)) + 1) - 1)
}

pub(crate) fn apply_delta(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let (base_len, len, mut result) = (take_size(&mut delta)?, take_size(&mut delta)?, Vec::new());
    result.try_reserve_exact(len).ok()?;
    while let Some(&code) = delta.split_off_first() {
        let mut field = |bits: std::ops::Range<u8>| {
            let mut present = bits.enumerate().filter(|(_, bit)| code >> bit & 1 == 1);
            present.try_fold(0, |value, (place, _)| Some(value | usize::from(*delta.split_off_first()?) << (8 * place)))
        };
        let piece = match code {
            0 => return None,
            1..0x80 => delta.split_off(..usize::from(code))?,
            _ => {
                let (start, size) = (field(0..4)?, field(4..7)?);
                base.get(start..start + if size == 0 { 0x10000 } else { size })?
            }
        };
        if result.len() + piece.len() > len {
            return None;
        }
        result.extend_from_slice(piece);
    }
    (base_len == base.len() && result.len() == len).then_some(result)
}

impl Pack {
    /// `stem` is the path without its extension.
    pub fn open(fs: &Vfs, stem: &[u8], number: usize) -> Option<Self> {
        let (index, data) =
            (Blocks::open(fs, &[stem, b".idx"].concat())?, Blocks::open(fs, &[stem, b".pack"].concat())?);
        let count = index.word(IDS - 4).filter(|_| index.array(0) == Some(*b"\xfftOc\0\0\0\x02"))?;
        Some(Self { number, index, data, count })
    }

    pub fn id_at(&self, position: u32) -> Option<Id> {
        (position < self.count).then(|| self.index.array(IDS + u64::from(position) * 20)).flatten().map(Id)
    }

    /// The position of the first id that is not lower.
    pub fn position(&self, id: &Id) -> Option<u32> {
        let first = u64::from(id.0[0]);
        let mut low = if first == 0 { 0 } else { self.index.word(FAN_OUT + (first - 1) * 4)? };
        let mut high = self.index.word(FAN_OUT + first * 4)?;
        // Ids are spread evenly, so a value tells nearly where it is, and few blocks are touched.
        let value = |id: &Id| u64::from(u32::from_be_bytes([id.0[1], id.0[2], id.0[3], id.0[4]]));
        let (mut floor, mut ceiling, mut guesses) = (0, 1 << 32, 0);
        while low < high {
            let share =
                u64::from(high - low) * value(id).saturating_sub(floor) / ceiling.max(floor + 1).abs_diff(floor);
            let middle =
                if guesses < GUESSES { low + share.min(u64::from(high - low - 1)) as u32 } else { low.midpoint(high) };
            let found = self.id_at(middle)?;
            match found.cmp(id) {
                Ordering::Less => (low, floor) = (middle + 1, value(&found)),
                Ordering::Equal => return Some(middle),
                Ordering::Greater => (high, ceiling) = (middle, value(&found)),
            }
            guesses += 1;
        }
        Some(low)
    }

    pub fn offset_of(&self, id: &Id) -> Option<u64> {
        let position = self.position(id).filter(|&position| self.id_at(position) == Some(*id))?;
        let offsets = IDS + u64::from(self.count) * 24;
        match self.index.word(offsets + u64::from(position) * 4)? {
            short @ ..0x8000_0000 => Some(short.into()),
            long => self
                .index
                .array(offsets + u64::from(self.count) * 4 + u64::from(long & 0x7fff_ffff) * 8)
                .map(u64::from_be_bytes),
        }
    }

    fn inflate(&self, at: u64, len: usize, bases: &mut Bases) -> Option<Vec<u8>> {
        let (inflater, mut data) = (bases.inflater.get_or_insert_with(|| Decompress::new(true)), Vec::new());
        inflater.reset(true);
        // With room to spare, the inflater can stay on its fast path to the end.
        data.try_reserve_exact(len.checked_add(300)?).ok()?;
        data.resize(len + 300, 0);
        loop {
            let (read, written) = (inflater.total_in(), inflater.total_out() as usize);
            match self
                .data
                .with(at + read, |bytes| inflater.decompress(bytes, &mut data[written..], FlushDecompress::None).ok())?
            {
                Status::StreamEnd => break,
                _ if inflater.total_in() == read => return None,
                _ => {}
            }
        }
        data.truncate(len);
        (inflater.total_out() == len as u64).then_some(data)
    }

    /// Gives `None` if the pack is damaged.
    pub fn read(&self, mut offset: u64, bases: &mut Bases) -> Option<Object> {
        let mut deltas = Vec::new();
        let mut object = loop {
            if let Some(object) = bases.get((self.number, offset)) {
                break object;
            }
            // The checksum at the end of the pack makes sure that there is so much.
            let header: [u8; 32] = self.data.array(offset).or_else(|| {
                let short: [u8; 28] = self.data.array(offset)?;
                Some(std::array::from_fn(|at| short.get(at).copied().unwrap_or(0)))
            })?;
            let (code, mut rest) = (header[0] >> 4 & 7, &header[1..]);
            let len = usize::from(header[0] & 15)
                | if header[0] & 0x80 == 0 { 0 } else { take_size(&mut rest)?.checked_mul(16)? };
            let base = match code {
                6 => Some(offset.checked_sub(take_offset(&mut rest)?)?),
                7 => Some(self.offset_of(&Id(rest.split_off(..20)?.try_into().ok()?))?),
                _ => None,
            };
            let start = offset + (header.len() - rest.len()) as u64;
            let Some(base) = base else {
                let kind = *Kind::ALL.get(usize::from(code).checked_sub(1)?)?;
                let object = Object { kind, data: Rc::new(self.inflate(start, len, bases)?) };
                if !deltas.is_empty() || kind != Kind::Blob {
                    bases.add((self.number, offset), &object);
                }
                break object;
            };
            deltas.push((offset, start, len));
            offset = Some(base).filter(|_| deltas.len() < MAX_CHAIN)?;
        };
        for (offset, start, len) in deltas.into_iter().rev() {
            object.data = Rc::new(apply_delta(&object.data, &self.inflate(start, len, bases)?)?);
            bases.add((self.number, offset), &object);
        }
        Some(object)
    }
}
