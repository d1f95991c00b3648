//! The characters and rules of one kind of CSV.

use crate::is_line_end;

/// Which fields are quoted, by Python's numbers.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Quoting {
    /// Those that hold a special character.
    Minimal,
    /// Every one.
    All,
    /// All but numbers.
    NonNumeric,
    /// None: special characters are escaped.
    None,
    /// Strings, and those that hold a special character.
    Strings,
    /// All but nulls.
    NotNull,
}

impl Quoting {
    /// Every rule, in the order of their numbers.
    pub const ALL: [Self; 6] = [Self::Minimal, Self::All, Self::NonNumeric, Self::None, Self::Strings, Self::NotNull];

    /// Whether an empty field without quotes is a null, and not an empty string.
    pub fn tells_nulls(self) -> bool {
        matches!(self, Self::Strings | Self::NotNull)
    }
}

/// What a [`Dialect`] is made from. The default is Excel's.
#[derive(Clone, Debug)]
pub struct Format {
    /// The character between fields.
    pub delimiter: Vec<u8>,
    /// The character around a quoted field.
    pub quote: Option<Vec<u8>>,
    /// The character that makes the next one ordinary.
    pub escape: Option<Vec<u8>>,
    /// Whether two quotes in a quoted field stand for one.
    pub doubles_quotes: bool,
    /// Whether spaces at the start of a field are dropped.
    pub skips_initial_spaces: bool,
    /// What ends a written record. Reading takes any of CR, LF and CRLF.
    pub terminator: Vec<u8>,
    /// Which fields are quoted.
    pub quoting: Quoting,
    /// Whether a stray or missing quote is an error.
    pub is_strict: bool,
}

impl Default for Format {
    fn default() -> Self {
        Self {
            delimiter: ",".into(),
            quote: Some("\"".into()),
            escape: None,
            doubles_quotes: true,
            skips_initial_spaces: false,
            terminator: "\r\n".into(),
            quoting: Quoting::Minimal,
            is_strict: false,
        }
    }
}

/// The bytes at which a run of ordinary characters may end.
#[derive(Debug)]
pub(crate) struct Stops([bool; 256]);

impl Stops {
    fn at<'a>(texts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut table = [false; 256];
        texts
            .into_iter()
            .flatten()
            .filter(|&&byte| byte & 0xC0 != 0x80)
            .for_each(|&byte| table[usize::from(byte)] = true);
        Self(table)
    }

    /// The ordinary start of the text, and the rest.
    pub fn split<'a>(&self, text: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        text.split_at(text.iter().position(|&byte| self.0[usize::from(byte)]).unwrap_or(text.len()))
    }
}

/// A [`Format`] whose characters do not clash.
#[derive(Debug)]
pub struct Dialect {
    pub(crate) format: Format,
    pub(crate) in_plain_field: Stops,
    pub(crate) in_quoted_field: Stops,
    pub(crate) in_writing: Stops,
}

impl Dialect {
    /// The error says, in Python's words, which characters cannot be used.
    pub fn new(format: Format) -> Result<Self, String> {
        let (delimiter, escape, quote) =
            (Some(&format.delimiter[..]), format.escape.as_deref(), format.quote.as_deref());
        let named = [("delimiter", delimiter), ("escapechar", escape), ("quotechar", quote)];
        let named: Vec<_> = named.into_iter().filter_map(|(name, character)| Some((name, character?))).collect();
        for &(name, character) in &named {
            let is_skipped = character == b" " && format.skips_initial_spaces && name != "delimiter";
            if character.is_empty() || is_line_end(character) || is_skipped {
                return Err(format!("bad {name} value"));
            }
            if format.is_in_terminator(character) {
                return Err(format!("bad {name} or lineterminator value"));
            }
        }
        for (index, (name, character)) in named.iter().enumerate() {
            if let Some((other, _)) = named[index + 1..].iter().find(|other| other.1 == *character) {
                return Err(format!("bad {name} or {other} value"));
            }
        }
        let line_ends = Some(&b"\r\n"[..]);
        Ok(Self {
            in_plain_field: Stops::at([delimiter, escape, line_ends].into_iter().flatten()),
            in_quoted_field: Stops::at([quote, escape].into_iter().flatten()),
            in_writing: Stops::at(
                [delimiter, escape, quote, line_ends, Some(&format.terminator)].into_iter().flatten(),
            ),
            format,
        })
    }

    /// What it was made from.
    pub fn format(&self) -> &Format {
        &self.format
    }
}

/// Compares the first bytes apart, since a call to `memcmp` for each character would take most of the time.
fn is_same(one: &[u8], other: &[u8]) -> bool {
    one.first() == other.first() && one.len() == other.len() && (one.len() == 1 || one == other)
}

impl Format {
    pub(crate) fn is_delimiter(&self, character: &[u8]) -> bool {
        is_same(&self.delimiter, character)
    }

    pub(crate) fn is_quote(&self, character: &[u8]) -> bool {
        self.quote.as_ref().is_some_and(|quote| is_same(quote, character))
    }

    pub(crate) fn is_escape(&self, character: &[u8]) -> bool {
        self.escape.as_ref().is_some_and(|escape| is_same(escape, character))
    }

    pub(crate) fn is_in_terminator(&self, character: &[u8]) -> bool {
        self.terminator.windows(character.len()).any(|part| part == character)
    }
}
