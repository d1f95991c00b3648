//! Permission bits and file types, read and written.

use heimdall_vfs::{FileKind, Metadata};

use super::arguments::{take_byte, take_while};

/// The letter for a type in `ls -l`.
pub fn type_letter(kind: FileKind) -> char {
    match kind {
        FileKind::Directory => 'd',
        FileKind::Symlink => 'l',
        FileKind::Device => 'c',
        FileKind::Fifo => 'p',
        FileKind::Socket => 's',
        _ => '-',
    }
}

/// The type in words.
pub fn type_name(metadata: &Metadata) -> &'static str {
    match metadata.kind {
        FileKind::Directory => "directory",
        FileKind::Symlink => "symbolic link",
        FileKind::Device => "character special file",
        FileKind::Fifo => "fifo",
        FileKind::Socket => "socket",
        _ if metadata.len == 0 => "regular empty file",
        _ => "regular file",
    }
}

/// What `ls -F` puts after a name.
pub fn type_indicator(kind: FileKind, mode: u32) -> &'static str {
    match kind {
        FileKind::Directory => "/",
        FileKind::Symlink => "@",
        FileKind::Fifo => "|",
        FileKind::Socket => "=",
        FileKind::File if mode & 0o111 != 0 => "*",
        _ => "",
    }
}

/// `rwxr-xr-x`
pub fn permissions(mode: u32) -> String {
    let triple = |(shift, special, letter): (u32, u32, char)| {
        let bit = |mask: u32, shown| if (mode >> shift) & mask != 0 { shown } else { '-' };
        let last = match (mode & special != 0, bit(1, 'x')) {
            (false, plain) => plain,
            (true, 'x') => letter,
            (true, _) => letter.to_ascii_uppercase(),
        };
        [bit(4, 'r'), bit(2, 'w'), last]
    };
    [(6, 0o4000, 's'), (3, 0o2000, 's'), (0, 0o1000, 't')].into_iter().flat_map(triple).collect()
}

/// `drwxr-xr-x`
pub fn mode_string(metadata: &Metadata) -> String {
    format!("{}{}", type_letter(metadata.kind), permissions(metadata.mode))
}

/// A mode as `chmod` takes it: `644` or `u+x,go-w`.
pub struct ModeChange(Vec<Clause>);

struct Clause {
    /// The bits of `ugoa`. None of them means all that the umask allows.
    who: u32,
    operator: u8,
    bits: Bits,
}

enum Bits {
    Letters {
        bits: u32,
        search: bool,
    },
    /// Those that `u`, `g` or `o` has, at this shift.
    CopyOf(u32),
    /// With fewer than five digits, a folder keeps its set-ID bits.
    Octal {
        bits: u32,
        keeps_ids: bool,
    },
}

const SET_IDS: u32 = 0o6000;

impl ModeChange {
    pub fn parse(mut text: &[u8]) -> Option<Self> {
        if text.first()?.is_ascii_digit() {
            let bits = Bits::Octal { bits: octal(text)?, keeps_ids: text.len() < 5 };
            return Some(Self(vec![Clause { who: 0o7777, operator: b'=', bits }]));
        }
        let mut clauses = Vec::new();
        loop {
            let who = take_letters(&mut text, &[(b'u', 0o4700), (b'g', 0o2070), (b'o', 0o1007), (b'a', 0o7777)]);
            loop {
                let operator = *text.split_off_first().filter(|operator| b"+-=".contains(operator))?;
                let bits = Bits::take(&mut text)?;
                let who = if matches!(bits, Bits::Octal { .. }) { 0o7777 } else { who };
                clauses.push(Clause { who, operator, bits });
                if text.is_empty() {
                    return Some(Self(clauses));
                }
                if take_byte(&mut text, b',') {
                    break;
                }
            }
        }
    }

    pub fn apply(&self, mode: u32, is_dir: bool, umask: u32) -> u32 {
        self.0.iter().fold(mode, |mode, clause| {
            let (bits, keeps_ids) = match clause.bits {
                Bits::Letters { bits, search } if search && (is_dir || mode & 0o111 != 0) => (bits | 0o111, true),
                Bits::Letters { bits, .. } => (bits, true),
                Bits::CopyOf(shift) => (((mode >> shift) & 7) * 0o111, true),
                Bits::Octal { bits, keeps_ids } => (bits, keeps_ids),
            };
            let (bits, reach) = if clause.who == 0 { (bits & !umask, 0o7777) } else { (bits & clause.who, clause.who) };
            match clause.operator {
                b'+' => mode | bits,
                b'-' => mode & !bits,
                _ if is_dir && keeps_ids => mode & (!reach | SET_IDS) | bits,
                _ => mode & !reach | bits,
            }
        })
    }
}

impl Bits {
    fn take(text: &mut &[u8]) -> Option<Self> {
        const SEARCH: u32 = 1 << 16;
        if let Some((_, shift)) = [(b'u', 6), (b'g', 3), (b'o', 0)].into_iter().find(|(who, _)| take_byte(text, *who)) {
            return Some(Self::CopyOf(shift));
        }
        if let digits @ [_, ..] = take_while(text, u8::is_ascii_digit) {
            return Some(Self::Octal { bits: octal(digits)?, keeps_ids: false });
        }
        let letters = [(b'r', 0o444), (b'w', 0o222), (b'x', 0o111), (b's', SET_IDS), (b't', 0o1000), (b'X', SEARCH)];
        let bits = take_letters(text, &letters);
        Some(Self::Letters { bits: bits & !SEARCH, search: bits & SEARCH != 0 })
    }
}

fn take_letters(text: &mut &[u8], meanings: &[(u8, u32)]) -> u32 {
    let meaning = |byte: &u8| meanings.iter().find(|(letter, _)| letter == byte).map(|(_, bits)| *bits);
    take_while(text, |byte| meaning(byte).is_some()).iter().filter_map(meaning).fold(0, |all, bits| all | bits)
}

fn octal(digits: &[u8]) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, 8).ok().filter(|&bits| bits <= 0o7777)
}
