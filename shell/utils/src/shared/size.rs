//! Sizes with suffixes, read and written.

use heimdall_command::Outcome;
use heimdall_shell_common::arguments::{invalid, parse, take_while};
use heimdall_vfs::{FileKind, Metadata};

/// The suffixes, from the first power up.
pub(crate) const UNITS: &[u8] = b"KMGTPEZY";
/// The block size that `stat` reports.
pub(crate) const BLOCK: u64 = 4096;

/// Reads `10`, `10K`, `10KiB`, `10KB`, `10b` or `K`. A size that is too large becomes the largest.
pub(crate) fn parse_size(mut text: &[u8]) -> Option<u64> {
    let count = match take_while(&mut text, u8::is_ascii_digit) {
        [] if text.is_empty() => return None,
        [] => 1,
        digits => parse(digits).unwrap_or(u64::MAX),
    };
    let factor = match text {
        [] => 1,
        b"b" => 512,
        [unit, rest @ ..] => {
            let power = UNITS.iter().position(|known| *known == unit.to_ascii_uppercase())? as u32 + 1;
            match rest {
                [] | b"iB" => 1024_u64.saturating_pow(power),
                b"B" => 1000_u64.saturating_pow(power),
                _ => return None,
            }
        }
    };
    Some(count.saturating_mul(factor))
}

/// A size, or the failure `invalid WHAT: ‘text’`.
pub(crate) fn size(text: &[u8], what: &str) -> Outcome<u64> {
    parse_size(text).ok_or_else(|| invalid(text, what))
}

/// The bytes that a file would take on a disk with blocks of 4 KiB.
pub(crate) fn disk_usage(metadata: &Metadata) -> u64 {
    match metadata.kind {
        FileKind::File | FileKind::Directory => metadata.len.div_ceil(BLOCK).saturating_mul(BLOCK),
        _ => 0,
    }
}

/// How `ls`, `du` and `df` show a size. It is always rounded up.
#[derive(Clone, PartialEq)]
pub(crate) enum Scale {
    Human { base: u64 },
    Blocks { size: u64, suffix: String },
}

impl Scale {
    pub const BINARY: Self = Self::Human { base: 1024 };
    pub const DECIMAL: Self = Self::Human { base: 1000 };

    pub const fn blocks(size: u64) -> Self {
        Self::Blocks { size, suffix: String::new() }
    }

    /// From `--block-size`. A unit without a number is also shown after each size.
    pub fn parse(text: &[u8]) -> Outcome<Self> {
        let text = text.strip_prefix(b"'").unwrap_or(text);
        let size = parse_size(text).filter(|&size| size > 0).ok_or_else(|| invalid(text, "block size"))?;
        let suffix = match text {
            [b'0'..=b'9', ..] => String::new(),
            b"KB" | b"kB" => "kB".into(),
            _ => String::from_utf8_lossy(text).to_uppercase().replace('I', "i"),
        };
        Ok(Self::Blocks { size, suffix })
    }

    pub fn show(&self, bytes: u64) -> String {
        match self {
            Self::Blocks { size, suffix } => format!("{}{suffix}", bytes.div_ceil(*size)),
            Self::Human { base } => human(bytes.into(), (*base).into()),
        }
    }
}

fn human(bytes: u128, base: u128) -> String {
    if bytes < base {
        return bytes.to_string();
    }
    let power = (1..).find(|&power| bytes.div_ceil(base.pow(power)) < base).unwrap_or(1);
    let unit = if (power, base) == (1, 1000) { 'k' } else { char::from(UNITS[power as usize - 1]) };
    match (bytes * 10).div_ceil(base.pow(power)) {
        tenths @ ..100 => format!("{}.{}{unit}", tenths / 10, tenths % 10),
        _ => format!("{}{unit}", bytes.div_ceil(base.pow(power))),
    }
}
