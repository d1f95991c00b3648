//! Setting a line of text in DejaVu Sans.

mod maths;
mod symbols;

use std::io::Read;
use std::sync::LazyLock;

use flate2::bufread::DeflateDecoder;
use tiny_skia::{Path, PathBuilder, Rect, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

const SLANT: f32 = 0.2;

/// Each is unpacked at its first use.
static FACES: [LazyLock<Face>; 3] = [
    LazyLock::new(|| unpack(include_bytes!(concat!(env!("OUT_DIR"), "/regular")))),
    LazyLock::new(|| unpack(include_bytes!(concat!(env!("OUT_DIR"), "/bold")))),
    LazyLock::new(|| unpack(include_bytes!(concat!(env!("OUT_DIR"), "/mono")))),
];

fn unpack(packed: &[u8]) -> Face<'static> {
    let mut font = Vec::new();
    DeflateDecoder::new(packed).read_to_end(&mut font).expect("the build packed it");
    Face::parse(font.leak(), 0).expect("the built-in fonts are valid")
}

#[derive(Clone, Copy, PartialEq)]
pub struct Font {
    /// The em, in pixels.
    pub size: f32,
    pub bold: bool,
    pub italic: bool,
    pub mono: bool,
    /// Whether `$…$` is maths.
    pub maths: bool,
}

/// Text that has been set. It starts at the origin, on its baseline, and y points up.
#[derive(Default)]
pub struct Line {
    pub width: f32,
    pub ascent: f32,
    pub descent: f32,
    /// The first character that the font lacks, or command that is not known.
    pub lacking: Option<String>,
    pub(crate) runs: Vec<Run>,
    pub(crate) rules: Vec<Rule>,
}

pub(crate) struct Run {
    pub x: f32,
    pub y: f32,
    pub font: Font,
    pub text: String,
}

pub(crate) struct Rule {
    pub x: f32,
    pub y: f32,
    pub length: f32,
    pub thickness: f32,
}

pub fn lay_out(text: &str, font: Font) -> Line {
    let mut parts = vec![String::new()];
    for (index, part) in text.split('$').enumerate() {
        match parts.last_mut() {
            Some(last) if index == 0 => last.push_str(part),
            Some(last) if last.ends_with('\\') => *last += &format!("${part}"),
            _ => parts.push(part.into()),
        }
    }
    if !font.maths {
        return Line::plain(text, font);
    }
    if parts.len() % 2 == 0 {
        return Line::plain(&text.replace("\\$", "$"), font);
    }
    let mut line = Line::default();
    for (index, part) in parts.iter().enumerate() {
        line.push(if index % 2 == 0 { Line::plain(&part.replace("\\$", "$"), font) } else { maths::set(part, font) });
    }
    line
}

/// With y pointing down, as the rasteriser has it.
pub(crate) fn outline(text: &str, font: Font) -> Option<Path> {
    let (line, mut pen) = (lay_out(text, font), Pen { path: PathBuilder::new(), place: Transform::identity() });
    for run in &line.runs {
        let (face, scale) = run.font.face();
        let skew = if run.font.italic { SLANT * scale } else { 0.0 };
        let height = run.font.fitted_size() / run.font.size * scale;
        glyphs(&run.text, run.font, |_, glyph, x| {
            pen.place = Transform::from_row(scale, 0.0, skew, -height, run.x + x, -run.y.round());
            face.outline_glyph(glyph, &mut pen);
        });
    }
    let rectangle = |rule: &Rule| Rect::from_xywh(rule.x, -rule.y - rule.thickness, rule.length, rule.thickness);
    line.rules.iter().filter_map(rectangle).for_each(|rectangle| pen.path.push_rect(rectangle));
    pen.path.finish()
}

/// Visits each character with its glyph and place, and gives the width of them all.
fn glyphs(text: &str, font: Font, mut visit: impl FnMut(char, GlyphId, f32)) -> f32 {
    let (face, scale) = font.face();
    let kerning = face.tables().kern.and_then(|table| table.subtables.into_iter().next());
    let (mut x, mut previous) = (0.0, None);
    // A variation selector only says how an emoji should look.
    for letter in text.chars().filter(|letter| !matches!(letter, '\r' | '\u{fe0f}')) {
        let glyph = face.glyph_index(if letter == '\t' { ' ' } else { letter }).unwrap_or_default();
        let kern = previous.replace(glyph).and_then(|previous| kerning.as_ref()?.glyphs_kerning(previous, glyph));
        x += f32::from(kern.unwrap_or(0)) * scale;
        visit(letter, glyph, x);
        x += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0)) * scale;
    }
    x
}

impl Font {
    /// With the pixels in one of its units.
    fn face(self) -> (&'static Face<'static>, f32) {
        let face = &*FACES[if self.mono { 2 } else { usize::from(self.bold) }];
        (face, self.size / f32::from(face.units_per_em()))
    }

    /// The nearest size at which small letters end on a whole pixel, which makes them sharper.
    fn fitted_size(self) -> f32 {
        const X_HEIGHT: f32 = 0.547;
        if self.size < 9.0 { self.size } else { (self.size * X_HEIGHT).round() / X_HEIGHT }
    }
}

impl Line {
    fn plain(text: &str, font: Font) -> Self {
        let ((face, scale), mut line) = (font.face(), Self::default());
        line.width = glyphs(text, font, |letter, glyph, _| {
            if glyph.0 == 0 {
                line.lacking.get_or_insert_with(|| letter.into());
            }
            if let Some(bounds) = face.glyph_bounding_box(glyph) {
                line.ascent = line.ascent.max(f32::from(bounds.y_max) * scale);
                line.descent = line.descent.max(-f32::from(bounds.y_min) * scale);
            }
        });
        line.runs.extend((!text.is_empty()).then(|| Run { x: 0.0, y: 0.0, font, text: text.into() }));
        line
    }

    fn push(&mut self, next: Self) {
        self.put(next, self.width, 0.0);
    }

    fn put(&mut self, other: Self, x: f32, y: f32) {
        self.width = self.width.max(x + other.width);
        self.ascent = self.ascent.max(y + other.ascent);
        self.descent = self.descent.max(other.descent - y);
        self.lacking = self.lacking.take().or(other.lacking);
        self.runs.extend(other.runs.into_iter().map(|run| Run { x: run.x + x, y: run.y + y, ..run }));
        self.rules.extend(other.rules.into_iter().map(|rule| Rule { x: rule.x + x, y: rule.y + y, ..rule }));
    }
}

struct Pen {
    path: PathBuilder,
    place: Transform,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> tiny_skia::Point {
        let mut point = tiny_skia::Point { x, y };
        self.place.map_point(&mut point);
        point
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, to) = (self.at(x1, y1), self.at(x, y));
        self.path.quad_to(control.x, control.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::FONT;

    fn letters(text: &str) -> String {
        lay_out(text, FONT).runs.into_iter().map(|run| run.text).collect()
    }

    #[test]
    fn only_paired_dollars_are_maths() {
        assert_eq!(letters(r"Cost ($), \$5"), "Cost ($), $5");
        assert_eq!(letters(r"$\alpha^2$ in \$"), "α2 in $");
    }

    #[test]
    fn scripts_are_smaller_and_leave_the_baseline() {
        let runs = lay_out("$x_i^{2}$", FONT).runs;
        assert!(runs[1].y < 0.0 && runs[2].y > 0.0 && runs[1].x == runs[2].x && runs[2].font.size < FONT.size);
    }

    #[test]
    fn what_is_lacking_is_named() {
        assert_eq!(lay_out("a 日", FONT).lacking.as_deref(), Some("日"));
        assert_eq!(lay_out(r"$\nosuch$", FONT).lacking.as_deref(), Some(r"\nosuch"));
    }

    #[test]
    fn deep_nesting_ends() {
        assert!(letters(&format!("${}x$", r"{\sqrt".repeat(20_000))).contains('x'));
    }

    #[test]
    fn kerning_draws_a_pair_together() {
        let width = |text| lay_out(text, FONT).width;
        assert!(width("AV") < width("A") + width("V") - 1.0);
    }

    #[test]
    fn monospaced_letters_are_equally_wide() {
        let width = |text| lay_out(text, Font { mono: true, ..FONT }).width;
        assert_eq!(width("i"), width("W"));
    }

    #[test]
    fn dollars_are_plain_when_maths_is_off() {
        assert_eq!(lay_out("$x^2$", Font { maths: false, ..FONT }).runs[0].text, "$x^2$");
    }
}
