//! Telling text from binary data, and finding its encoding.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::mcp::paths::shown;

pub enum Content {
    Text(&'static Encoding),
    /// What it is, in the words of `file`.
    Binary(String),
}

impl Content {
    /// `sample` is the start of the file. An encoding that the caller has `named` makes it text.
    pub fn of(sample: &[u8], is_whole: bool, named: Option<&'static Encoding>) -> Self {
        // Its little-endian mark starts with that of UTF-16.
        if named.is_none() && (sample.starts_with(b"\xff\xfe\0\0") || sample.starts_with(b"\0\0\xfe\xff")) {
            return Self::Binary("UTF-32 text, which `iconv -f UTF-32 -t UTF-8` converts".into());
        }
        let marked = Encoding::for_bom(sample).map(|(encoding, _)| encoding);
        if let Some(encoding) = marked.or(named).or_else(|| unmarked_utf16(sample)) {
            return Self::Text(encoding);
        }
        // The sample may end within a character.
        let is_utf8 = str::from_utf8(sample).err().is_none_or(|error| error.error_len().is_none() && !is_whole);
        let has_nul = sample.contains(&0);
        // A log with a stray NUL is still text.
        if is_utf8 && (!has_nul || sample.iter().filter(|&&byte| is_control(byte)).count() * 10 <= sample.len()) {
            return Self::Text(UTF_8);
        }
        match heimdall_engine::file_type(sample, is_whole) {
            // Reading it says where it stops being UTF-8.
            (_, mime) if !has_nul && (mime.starts_with("text/") || mime.ends_with("json")) => Self::Text(UTF_8),
            (description, _) => Self::Binary(description.chars().take(200).collect()),
        }
    }
}

fn is_control(byte: u8) -> bool {
    byte < 0x20 && !byte.is_ascii_whitespace() && byte != 0x1b
}

/// Without a byte-order mark, UTF-16 shows by the zero half of each Latin character.
fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    let (units, rest) = sample.as_chunks::<2>();
    if !rest.is_empty() || units.len() < 2 || !sample.contains(&0) {
        return None;
    }
    let is_text = |low: usize| {
        let latin = || units.iter().filter(|unit| unit[1 - low] == 0).map(|unit| unit[low]);
        latin().filter(u8::is_ascii).count() * 2 > units.len() && !latin().any(is_control)
    };
    [(0, UTF_16LE), (1, UTF_16BE)].into_iter().find(|&(low, _)| is_text(low)).map(|(_, encoding)| encoding)
}

/// Takes the names that browsers know, and Python's spellings of them.
pub fn encoding_named(name: &str) -> Result<&'static Encoding, String> {
    let dashed = name.trim().to_lowercase().replace('_', "-");
    let label = match dashed.as_str() {
        "utf-8-sig" => "utf-8",
        "utf16" => "utf-16",
        "utf-16-le" | "utf16le" => "utf-16le",
        "utf-16-be" | "utf16be" => "utf-16be",
        "latin-1" => "latin1",
        "mac-roman" | "macroman" => "macintosh",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        other => other,
    };
    let known = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    known(name).or_else(|| known(label)).ok_or_else(|| {
        format!(
            "the encoding {} is unknown. Known are utf-8, utf-16le, utf-16be, windows-1250 to 1258, iso-8859-N, koi8-r, \
             macintosh, shift_jis, euc-jp, euc-kr, gbk, gb18030 and big5; convert another with iconv or Python",
            shown(name)
        )
    })
}
