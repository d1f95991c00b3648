//! Small scenes for the tests.

use crate::text::{Family, Font};
use crate::{Area, Format, Item, Label, Markers, Outline, Rgba, Scene, Style};

pub const CLEAR: Rgba = [0; 4];
pub const RED: Rgba = [255, 0, 0, 255];
pub const BLUE: Rgba = [0, 0, 255, 255];
pub const FONT: Font = Font { size: 20.0, bold: false, italic: false, family: Family::Sans, maths: true };
pub const VIEW: Area = Area { left: 0.0, bottom: 0.0, right: 20.0, top: 20.0 };

pub fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Outline {
    Outline { xs: vec![left, right, right, left], ys: vec![bottom, bottom, top, top], codes: Vec::new(), closed: true }
}

pub fn line(xs: &[f64], ys: &[f64]) -> Outline {
    Outline { xs: xs.into(), ys: ys.into(), codes: Vec::new(), closed: false }
}

pub fn filled(outline: Outline, fill: Rgba) -> Item {
    Item::Shape(outline, Style { fill, ..Style::default() })
}

/// A red edge, two pixels wide.
pub fn pen() -> Style {
    Style { edge: RED, width: 2.0, ..Style::default() }
}

/// Squares of four pixels.
pub fn squares(xs: &[f64], ys: &[f64], fills: &[Rgba]) -> Markers {
    let (shape, xs, ys) = (rectangle(-0.5, -0.5, 0.5, 0.5), xs.into(), ys.into());
    Markers { shape, xs, ys, sizes: vec![4.0], fills: fills.into(), edges: Vec::new(), widths: Vec::new() }
}

pub fn label(text: &str) -> Item {
    Item::Label(Label { x: 2.0, y: 2.0, angle: 0.0, text: text.into(), font: FONT, color: RED })
}

pub fn scene(items: impl Into<Vec<Item>>) -> Scene {
    Scene { view: VIEW, dpi: 72.0, items: items.into() }
}

/// Draws the items, and gives a function from a pixel's place, with y pointing up, to its colour.
pub fn drawn(items: impl Into<Vec<Item>>) -> impl Fn(usize, usize) -> Rgba {
    let pixels = scene(items).render(Format::Rgba, &|| false).unwrap();
    move |x, y| pixels.as_chunks().0[(19 - y) * 20 + x]
}
