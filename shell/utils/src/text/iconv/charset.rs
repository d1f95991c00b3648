//! Encodings, read and written one character at a time.

use encoding_rs::{DecoderResult, EncoderResult, Encoding};

pub(super) const NAMES: &str = "ASCII BIG5 CP866 CP932 CP1250 CP1251 CP1252 CP1253 CP1254 CP1255 CP1256 CP1257 CP1258 \
    EUC-JP EUC-KR GB18030 GB2312 GBK ISO-8859-1 ISO-8859-2 ISO-8859-3 ISO-8859-4 ISO-8859-5 ISO-8859-6 ISO-8859-7 \
    ISO-8859-8 ISO-8859-9 ISO-8859-10 ISO-8859-13 ISO-8859-14 ISO-8859-15 ISO-8859-16 KOI8-R KOI8-U LATIN1 MACINTOSH \
    SHIFT_JIS UTF-8 UTF-16 UTF-16BE UTF-16LE UTF-32 UTF-32BE UTF-32LE WINDOWS-1250 WINDOWS-1251 WINDOWS-1252";

#[derive(Clone, Copy)]
pub(super) enum Charset {
    Utf8,
    /// The first so many code points, a byte each.
    Prefix(u32),
    /// UTF-16 and UTF-32. `marked` text starts with a byte order mark.
    Wide {
        unit: usize,
        big_endian: bool,
        marked: bool,
    },
    Legacy(&'static Encoding),
}

impl Charset {
    pub fn named(name: &str) -> Option<Self> {
        let plain = name.replace(['-', '_'], "");
        let wide = |unit| Self::Wide {
            unit,
            big_endian: plain.ends_with("BE"),
            marked: matches!(&plain[..], "UTF16" | "UTF32"),
        };
        Some(match &plain[..] {
            "" | "UTF8" => Self::Utf8,
            "ASCII" | "USASCII" | "ANSIX3.41968" => Self::Prefix(0x80),
            "LATIN1" | "L1" | "ISO88591" => Self::Prefix(0x100),
            "UTF16" | "UTF16LE" | "UTF16BE" | "UCS2" | "UCS2LE" | "UCS2BE" => wide(2),
            "UTF32" | "UTF32LE" | "UTF32BE" | "UCS4LE" | "UCS4BE" => wide(4),
            "CP932" => Self::Legacy(encoding_rs::SHIFT_JIS),
            "LATIN9" => Self::Legacy(encoding_rs::ISO_8859_15),
            _ => Self::Legacy(Encoding::for_label(name.as_bytes()).filter(|found| found.is_ascii_compatible())?),
        })
    }
}

pub(super) struct Decoder(Charset);

/// The bytes are no character.
pub(super) struct Illegal;

impl Decoder {
    pub fn new(charset: Charset) -> Self {
        Self(charset)
    }

    pub fn keeps_ascii(&self) -> bool {
        !matches!(self.0, Charset::Wide { .. })
    }

    /// The first character, which a byte order mark is not, and its length. `None` asks for more bytes.
    #[inline]
    pub fn next(&mut self, bytes: &[u8]) -> Option<(Result<Option<char>, Illegal>, usize)> {
        let first = *bytes.first()?;
        let (character, length) = match self.0 {
            Charset::Wide { unit, big_endian, marked } => {
                let value = |at: usize| {
                    let value = bytes.get(at..at + unit)?.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
                    Some(if big_endian { value } else { value.swap_bytes() >> (32 - 8 * unit) })
                };
                let code = value(0)?;
                let is_swapped_mark = code == 0xfeff_u32.swap_bytes() >> (32 - 8 * unit);
                self.0 = Charset::Wide { unit, big_endian: big_endian || (marked && is_swapped_mark), marked: false };
                match code {
                    _ if marked && (code == 0xfeff || is_swapped_mark) => return Some((Ok(None), unit)),
                    0xd800..0xdc00 if unit == 2 => match char::decode_utf16([code as u16, value(2)? as u16]).next()? {
                        Ok(character) => (Some(character), 4),
                        Err(_) => (None, 2),
                    },
                    _ => (char::from_u32(code), unit),
                }
            }
            _ if first.is_ascii() => (Some(first.into()), 1),
            Charset::Prefix(count) => ((u32::from(first) < count).then_some(first.into()), 1),
            Charset::Utf8 => match bstr::decode_utf8(bytes) {
                (None, length) if length == bytes.len() && (0xc2..0xf5).contains(&first) => return None,
                decoded => decoded,
            },
            Charset::Legacy(encoding) => {
                let (mut decoder, mut text) = (encoding.new_decoder_without_bom_handling(), [0; 16]);
                (0..bytes.len()).find_map(|at| {
                    match decoder.decode_to_utf8_without_replacement(&bytes[at..=at], &mut text, false) {
                        (DecoderResult::InputEmpty, _, 0) => None,
                        (DecoderResult::InputEmpty, ..) => Some((bstr::decode_utf8(text).0, at + 1)),
                        _ => Some((None, 1)),
                    }
                })?
            }
        };
        Some((character.map(Some).ok_or(Illegal), length))
    }
}

pub(super) struct Encoder(Charset);

impl Encoder {
    pub fn new(charset: Charset) -> Self {
        Self(charset)
    }

    pub fn keeps_ascii(&self) -> bool {
        !matches!(self.0, Charset::Wide { .. })
    }

    /// Says whether the encoding has the character.
    #[inline]
    pub fn push(&mut self, character: char, out: &mut Vec<u8>) -> bool {
        match self.0 {
            Charset::Wide { unit, big_endian, marked } => {
                self.0 = Charset::Wide { unit, big_endian, marked: false };
                let mut push = |code: u32| match big_endian {
                    true => out.extend_from_slice(&code.to_be_bytes()[4 - unit..]),
                    false => out.extend_from_slice(&code.to_le_bytes()[..unit]),
                };
                if marked {
                    push(0xfeff);
                }
                match unit {
                    2 => character.encode_utf16(&mut [0; 2]).iter().for_each(|&code| push(code.into())),
                    _ => push(character.into()),
                }
            }
            _ if character.is_ascii() => out.push(character as u8),
            Charset::Utf8 => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            Charset::Prefix(count) if u32::from(character) < count => out.push(character as u8),
            Charset::Prefix(_) => return false,
            Charset::Legacy(encoding) => {
                let mut bytes = [0; 16];
                let (result, _, length) = encoding.new_encoder().encode_from_utf8_without_replacement(
                    character.encode_utf8(&mut [0; 4]),
                    &mut bytes,
                    true,
                );
                out.extend_from_slice(&bytes[..length]);
                return result == EncoderResult::InputEmpty;
            }
        }
        true
    }
}
