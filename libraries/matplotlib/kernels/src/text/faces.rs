//! Which typeface draws a character.
//!
//! That is the one that was asked for, or else DejaVu Sans, or else one that the user added. Last comes GNU Unifont,
//! which is coarse but has all of Chinese, Japanese and Korean.

use std::cell::RefCell;
use std::io::Read;
use std::sync::{Arc, LazyLock};

use flate2::bufread::DeflateDecoder;
use ttf_parser::{Face, GlyphId, OutlineBuilder, name_id};

use super::{Family, Font};

/// Unifont's pixels in an em, and how many of them lie above the baseline.
const BITMAP_SIZE: u8 = 16;
const BITMAP_ASCENT: f32 = 14.0;

/// Each is unpacked at its first use.
static BUILT_IN: [LazyLock<Face>; 3] = [
    LazyLock::new(|| unpack(include_bytes!(concat!(env!("OUT_DIR"), "/regular")))),
    LazyLock::new(|| unpack(include_bytes!(concat!(env!("OUT_DIR"), "/bold")))),
    LazyLock::new(|| unpack(include_bytes!(concat!(env!("OUT_DIR"), "/mono")))),
];

thread_local! {
    static ADDED: RefCell<Vec<FontFile>> = const { RefCell::new(Vec::new()) };
}

fn unpack(packed: &[u8]) -> Face<'static> {
    let mut font = Vec::new();
    DeflateDecoder::new(packed).read_to_end(&mut font).expect("the build packed it");
    Face::parse(font.leak(), 0).expect("the built-in fonts are valid")
}

/// A TrueType or OpenType file. Of a collection, only the first face is used.
#[derive(Clone, Debug)]
pub struct FontFile {
    data: Arc<[u8]>,
    pub family: String,
}

impl FontFile {
    pub fn parse(data: &[u8]) -> Option<Self> {
        let names = Face::parse(data, 0).ok()?.names().into_iter();
        let family = names.filter(|name| name.name_id == name_id::FAMILY).find_map(|name| name.to_string())?;
        Some(Self { data: data.into(), family })
    }
}

/// Runs `work` with these as the added fonts, which [`Family::Added`] counts through.
pub fn with_fonts<T>(fonts: &[FontFile], work: impl FnOnce() -> T) -> T {
    let before = ADDED.replace(fonts.to_vec());
    let result = work();
    ADDED.set(before);
    result
}

/// The shape of one character, in units of its own.
#[derive(Clone, Copy)]
pub(crate) enum Glyph<'a> {
    Outlined(&'a Face<'a>, GlyphId),
    Bitmap(&'static unifont::Glyph),
}

impl Glyph<'_> {
    pub fn units_per_em(self) -> f32 {
        match self {
            Self::Outlined(face, _) => face.units_per_em().into(),
            Self::Bitmap(_) => BITMAP_SIZE.into(),
        }
    }

    pub fn advance(self) -> f32 {
        match self {
            Self::Outlined(face, id) => face.glyph_hor_advance(id).unwrap_or(0).into(),
            Self::Bitmap(bitmap) => bitmap.get_width() as f32,
        }
    }

    /// Its top and its bottom, above the baseline.
    pub fn heights(self) -> (f32, f32) {
        match self {
            Self::Outlined(face, id) => {
                face.glyph_bounding_box(id).map_or((0.0, 0.0), |bounds| (bounds.y_max.into(), bounds.y_min.into()))
            }
            Self::Bitmap(_) => (BITMAP_ASCENT, BITMAP_ASCENT - f32::from(BITMAP_SIZE)),
        }
    }

    /// Whether a better font for this character could be added.
    pub fn is_makeshift(self) -> bool {
        matches!(self, Self::Bitmap(_) | Self::Outlined(_, GlyphId(0)))
    }

    fn kerning(self, next: Self) -> Option<i16> {
        let (Self::Outlined(face, left), Self::Outlined(other, right)) = (self, next) else { return None };
        face.tables()
            .kern
            .filter(|_| std::ptr::eq(face, other))?
            .subtables
            .into_iter()
            .next()?
            .glyphs_kerning(left, right)
    }

    pub fn trace(self, pen: &mut dyn OutlineBuilder) {
        let bitmap = match self {
            Self::Outlined(face, id) => {
                face.outline_glyph(id, pen);
                return;
            }
            Self::Bitmap(bitmap) => bitmap,
        };
        for row in 0..BITMAP_SIZE {
            for column in (0..BITMAP_SIZE).filter(|&column| bitmap.get_pixel(column.into(), row.into())) {
                let (x, y) = (f32::from(column), BITMAP_ASCENT - f32::from(row));
                pen.move_to(x, y);
                pen.line_to(x + 1.0, y);
                pen.line_to(x + 1.0, y - 1.0);
                pen.line_to(x, y - 1.0);
                pen.close();
            }
        }
    }
}

/// Visits each character with its glyph, its place and the pixels in a unit of the glyph. Gives the width of them all.
pub(crate) fn glyphs(text: &str, font: Font, mut visit: impl FnMut(char, Glyph<'_>, f32, f32)) -> f32 {
    let files = ADDED.with_borrow(Vec::clone);
    let added: Vec<_> = files.iter().filter_map(|file| Face::parse(&file.data, 0).ok()).collect();
    let built_in: &Face = &BUILT_IN[if font.family == Family::Mono { 2 } else { font.bold.into() }];
    let asked = if let Family::Added(number) = font.family { added.get(number) } else { None };
    let (mut x, mut previous) = (0.0, None::<Glyph>);
    // A variation selector only says how an emoji should look.
    for letter in text.chars().filter(|letter| !matches!(letter, '\r' | '\u{fe0f}')) {
        let shown = if letter == '\t' { ' ' } else { letter };
        let mut faces = asked.into_iter().chain([built_in]).chain(&added);
        let outlined = faces.find_map(|face| Some(Glyph::Outlined(face, face.glyph_index(shown)?)));
        let glyph = outlined.or_else(|| unifont::get_glyph(shown).map(Glyph::Bitmap));
        let glyph = glyph.unwrap_or(Glyph::Outlined(built_in, GlyphId(0)));
        let scale = font.size / glyph.units_per_em();
        x += f32::from(previous.replace(glyph).and_then(|previous| previous.kerning(glyph)).unwrap_or(0)) * scale;
        visit(letter, glyph, x, scale);
        x += glyph.advance() * scale;
    }
    x
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::FONT;

    #[test]
    fn each_east_asian_script_has_a_glyph_one_em_wide() {
        let width = glyphs("销あ한", FONT, |_, glyph, _, _| assert!(matches!(glyph, Glyph::Bitmap(_))));
        assert_eq!(width, 3.0 * FONT.size);
    }

    #[test]
    fn other_bytes_are_no_font() {
        assert!(FontFile::parse(b"not a font").is_none());
    }
}
