//! Setting a line of text.

mod faces;
mod maths;
mod symbols;

pub(crate) use faces::glyphs;
pub use faces::{FontFile, with_fonts};
use tiny_skia::{Path, PathBuilder, Rect, Transform};
use ttf_parser::OutlineBuilder;

pub(crate) const SLANT: f32 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Sans,
    Mono,
    /// One of those given to [`with_fonts`].
    Added(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Font {
    /// The em, in pixels.
    pub size: f32,
    pub bold: bool,
    pub italic: bool,
    pub family: Family,
    /// Whether `$…$` is maths.
    pub maths: bool,
}

/// Text that has been set. It starts at the origin, on its baseline, and y points up.
#[derive(Default)]
pub struct Line {
    pub width: f32,
    pub ascent: f32,
    pub descent: f32,
    /// The first character that no outline font has, or command that is not known.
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
        glyphs(&run.text, run.font, |_, glyph, x, scale| {
            let skew = if run.font.italic { SLANT * scale } else { 0.0 };
            let height = run.font.fitted_size() / run.font.size * scale;
            pen.place = Transform::from_row(scale, 0.0, skew, -height, run.x + x, -run.y.round());
            glyph.trace(&mut pen);
        });
    }
    let rectangle = |rule: &Rule| Rect::from_xywh(rule.x, -rule.y - rule.thickness, rule.length, rule.thickness);
    line.rules.iter().filter_map(rectangle).for_each(|rectangle| pen.path.push_rect(rectangle));
    pen.path.finish()
}

/// With y pointing up.
pub(crate) fn path_of(glyph: faces::Glyph<'_>, scale: f32) -> Option<Path> {
    let mut pen = Pen { path: PathBuilder::new(), place: Transform::from_scale(scale, scale) };
    glyph.trace(&mut pen);
    pen.path.finish()
}

impl Font {
    /// The nearest size at which small letters end on a whole pixel, which makes them sharper.
    fn fitted_size(self) -> f32 {
        const X_HEIGHT: f32 = 0.547;
        if self.size < 9.0 { self.size } else { (self.size * X_HEIGHT).round() / X_HEIGHT }
    }
}

impl Line {
    fn plain(text: &str, font: Font) -> Self {
        let mut line = Self::default();
        line.width = glyphs(text, font, |letter, glyph, _, scale| {
            if glyph.is_makeshift() {
                line.lacking.get_or_insert_with(|| letter.into());
            }
            let (top, bottom) = glyph.heights();
            line.ascent = line.ascent.max(top * scale);
            line.descent = line.descent.max(-bottom * scale);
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
        let width = |text| lay_out(text, Font { family: Family::Mono, ..FONT }).width;
        assert_eq!(width("i"), width("W"));
    }

    #[test]
    fn dollars_are_plain_when_maths_is_off() {
        assert_eq!(lay_out("$x^2$", Font { maths: false, ..FONT }).runs[0].text, "$x^2$");
    }
}
