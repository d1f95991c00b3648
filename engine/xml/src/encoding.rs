//! Bytes into text. What is not a character becomes NUL, which XML forbids, so the scanner reports it in its place.

use crate::{ErrorKind, Handler};

/// The character for each byte of an encoding, if it has one.
pub type ByteTable = [Option<char>; 256];

const INVALID: char = '\0';

enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
    Bytes(Box<ByteTable>),
}

/// How much input a character took.
#[derive(Clone, Copy)]
pub(crate) enum Width {
    Utf8,
    Utf16,
    Byte,
}

impl Width {
    pub fn bytes_of(self, text: &str) -> usize {
        match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => 2 * text.encode_utf16().count(),
            Self::Byte => text.chars().count(),
        }
    }
}

impl Encoding {
    fn built_in(name: &str) -> Option<Self> {
        let bytes_up_to =
            |last| Self::Bytes(Box::new(std::array::from_fn(|byte| (byte <= last).then_some(char::from(byte as u8)))));
        Some(match name.to_ascii_uppercase().as_str() {
            "UTF-8" => Self::Utf8,
            "UTF-16" | "UTF-16BE" => Self::Utf16 { is_big_endian: true },
            "UTF-16LE" => Self::Utf16 { is_big_endian: false },
            "ISO-8859-1" => bytes_up_to(0xFF),
            "US-ASCII" => bytes_up_to(0x7F),
            _ => return None,
        })
    }

    /// Markup must be where ASCII has it, since the declaration was read that way.
    fn from_handler(name: &str, handler: &mut dyn Handler) -> Result<Self, ErrorKind> {
        let is_markup = |it: char| matches!(it, '\t' | '\n' | '\r' | ' '..='~') && !"$@\\^`{}~".contains(it);
        let table = handler.encoding(name)?;
        let fits = (0..=u8::MAX).map(char::from).zip(*table).all(|(ascii, character)| {
            character == Some(ascii) || !(is_markup(ascii) || character.is_some_and(is_markup))
        });
        if fits { Ok(Self::Bytes(table)) } else { Err(ErrorKind::UnknownEncoding) }
    }
}

pub(crate) struct Decoder {
    /// It is unknown until the first bytes are in.
    encoding: Option<Encoding>,
    /// The bytes of a character that is not whole yet.
    rest: Vec<u8>,
    /// The caller named the encoding, which overrides the document's declaration.
    is_imposed: bool,
}

impl Decoder {
    pub fn new() -> Self {
        Self { encoding: None, rest: Vec::new(), is_imposed: false }
    }

    pub fn has_encoding(&self) -> bool {
        self.encoding.is_some()
    }

    /// Settles the encoding if `bytes`, with those before them, are enough to tell. If not, it keeps them.
    pub fn detect(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        imposed: Option<&str>,
        handler: &mut dyn Handler,
    ) -> Result<(), ErrorKind> {
        self.is_imposed = imposed.is_some();
        let name = imposed.unwrap_or("UTF-8");
        let Some(assumed) = Encoding::built_in(name) else {
            self.encoding = Some(Encoding::from_handler(name, handler)?);
            return Ok(());
        };
        let start: Vec<u8> = self.rest.iter().chain(bytes).take(3).copied().collect();
        self.encoding = Some(match start[..] {
            [] | [_] | [0xEF, 0xBB] if !is_last => {
                self.rest = start;
                return Ok(());
            }
            [0xEF, 0xBB, 0xBF] => Encoding::Utf8,
            [0xFE, 0xFF, ..] | [0, _, ..] => Encoding::Utf16 { is_big_endian: true },
            [0xFF, 0xFE, ..] | [_, 0, ..] => Encoding::Utf16 { is_big_endian: false },
            _ => assumed,
        });
        Ok(())
    }

    /// Takes up the encoding that the document declares.
    pub fn declare(&mut self, name: &str, handler: &mut dyn Handler) -> Result<(), ErrorKind> {
        if self.is_imposed {
            return Ok(());
        }
        let declared = match Encoding::built_in(name) {
            Some(encoding) => encoding,
            None => Encoding::from_handler(name, handler)?,
        };
        match (&self.encoding, &declared) {
            (Some(Encoding::Utf16 { is_big_endian: found }), Encoding::Utf16 { is_big_endian })
                if found == is_big_endian || name.eq_ignore_ascii_case("UTF-16") => {}
            (Some(Encoding::Utf16 { .. }), _) | (_, Encoding::Utf16 { .. }) => {
                return Err(ErrorKind::IncorrectEncoding);
            }
            _ => self.encoding = Some(declared),
        }
        Ok(())
    }

    pub fn width(&self) -> Width {
        match self.encoding {
            None | Some(Encoding::Utf8) => Width::Utf8,
            Some(Encoding::Utf16 { .. }) => Width::Utf16,
            Some(Encoding::Bytes(_)) => Width::Byte,
        }
    }

    /// What is wrong if the input ends here, in the middle of a character.
    pub fn unfinished(&self) -> Option<ErrorKind> {
        match (self.rest.len(), self.width()) {
            (0, _) => None,
            (1, Width::Utf16) => Some(ErrorKind::UnclosedToken),
            _ => Some(ErrorKind::PartialChar),
        }
    }

    pub fn decode(&mut self, bytes: &[u8], text: &mut String) {
        let mut joined = std::mem::take(&mut self.rest);
        let bytes = if joined.is_empty() {
            bytes
        } else {
            joined.extend(bytes);
            &joined
        };
        let rest = match &self.encoding {
            None => bytes,
            Some(Encoding::Utf8) => decode_utf8(bytes, text),
            Some(Encoding::Utf16 { is_big_endian }) => decode_utf16(bytes, *is_big_endian, text),
            Some(Encoding::Bytes(table)) => {
                text.extend(bytes.iter().map(|&byte| table[usize::from(byte)].unwrap_or(INVALID)));
                &[]
            }
        };
        self.rest = rest.to_vec();
    }
}

fn decode_utf8<'a>(bytes: &'a [u8], text: &mut String) -> &'a [u8] {
    let length_from = |lead| match lead {
        0xC2..=0xDF => 2,
        0xE0..=0xEF => 3,
        0xF0..=0xF4 => 4,
        _ => 1,
    };
    let cut = (bytes.len().saturating_sub(3)..bytes.len()).find(|&at| at + length_from(bytes[at]) > bytes.len());
    let (whole, rest) = bytes.split_at(cut.unwrap_or(bytes.len()));
    match str::from_utf8(whole) {
        Ok(valid) => text.push_str(valid),
        Err(_) => {
            for chunk in whole.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|_| INVALID));
            }
        }
    }
    rest
}

fn decode_utf16<'a>(bytes: &'a [u8], is_big_endian: bool, text: &mut String) -> &'a [u8] {
    let unit = |pair: &[u8; 2]| if is_big_endian { u16::from_be_bytes(*pair) } else { u16::from_le_bytes(*pair) };
    let mut pairs = bytes.as_chunks::<2>().0;
    if let [whole @ .., last] = pairs
        && (0xD800..0xDC00).contains(&unit(last))
    {
        pairs = whole;
    }
    text.extend(char::decode_utf16(pairs.iter().map(unit)).map(|it| it.unwrap_or(INVALID)));
    &bytes[2 * pairs.len()..]
}
