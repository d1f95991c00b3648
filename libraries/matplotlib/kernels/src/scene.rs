//! What there is to draw. Lengths are in pixels, and y points up.

use tiny_skia::{LineCap, LineJoin};

use crate::text::Font;
use crate::{Cancelled, Error, pictures, raster, svg};

/// Not premultiplied.
pub type Rgba = [u8; 4];

pub struct Scene {
    /// The part of the plane that the file shows.
    pub view: Area,
    pub dpi: f64,
    /// From back to front.
    pub items: Vec<Item>,
}

#[derive(Clone, Copy)]
pub enum Format {
    Png,
    Jpeg {
        quality: u8,
    },
    Svg,
    /// Bare pixels.
    Rgba,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub bottom: f64,
    pub right: f64,
    pub top: f64,
}

pub enum Item {
    /// Confines the items that follow.
    Clip(Option<Outline>),
    Shape(Outline, Style),
    Markers(Markers),
    Label(Label),
    Mesh(Mesh),
}

/// A point that is not finite leaves a gap.
pub struct Outline {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// matplotlib's path code for each point. Without them, straight lines join the points.
    pub codes: Vec<u8>,
    /// Whether each run of points without codes is a polygon.
    pub closed: bool,
}

#[derive(Clone, Default)]
pub struct Style {
    pub fill: Rgba,
    pub edge: Rgba,
    pub width: f32,
    /// The lengths of dashes and gaps in turn.
    pub dashes: Vec<f32>,
    /// How far into the dashes the line starts.
    pub dash_offset: f32,
    pub cap: LineCap,
    pub join: LineJoin,
    /// matplotlib's hatch pattern, and its colour.
    pub hatch: Option<(String, Rgba)>,
    /// No anti-aliasing of the fill, so that neighbours meet without a seam.
    pub crisp: bool,
}

/// One shape at many places. Sizes, colours and widths repeat if there are too few.
pub struct Markers {
    pub shape: Outline,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    pub sizes: Vec<f64>,
    pub fills: Vec<Rgba>,
    pub edges: Vec<Rgba>,
    pub widths: Vec<f64>,
}

/// One line of text, from the start of its baseline.
pub struct Label {
    pub x: f64,
    pub y: f64,
    /// In degrees, anticlockwise.
    pub angle: f32,
    pub text: String,
    pub font: Font,
    pub color: Rgba,
}

/// Coloured cells between the given edges, row by row.
pub struct Mesh {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    pub cells: Vec<Rgba>,
    /// Whether enlarged cells blend into each other.
    pub smooth: bool,
}

pub(crate) struct Marker {
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub fill: Rgba,
    pub edge: Rgba,
    pub width: f32,
}

impl Scene {
    /// The content of a file.
    pub fn render(&self, format: Format, cancelled: Cancelled) -> Result<Vec<u8>, Error> {
        match format {
            Format::Svg => svg::write(self, cancelled).map(String::into_bytes),
            _ => pictures::encode(raster::draw(self, cancelled)?, format, Some(self.dpi)),
        }
    }
}

impl Area {
    /// In whole pixels. The allowance keeps 6.4 inches at 100 dpi from coming to 639.
    pub fn size(&self) -> (u32, u32) {
        ((self.right - self.left + 1e-6) as u32, (self.top - self.bottom + 1e-6) as u32)
    }

    /// A point as the file has it, from the top left corner.
    pub(crate) fn place(&self, x: f64, y: f64) -> (f64, f64) {
        (x - self.left, f64::from(self.size().1) - (y - self.bottom))
    }
}

impl Style {
    /// Takes the line's ends and corners by the names that SVG and matplotlib give them.
    pub fn with_ends(self, cap: &str, join: &str) -> Self {
        let cap = match cap {
            "round" => LineCap::Round,
            "projecting" => LineCap::Square,
            _ => LineCap::Butt,
        };
        let join = match join {
            "round" => LineJoin::Round,
            "bevel" => LineJoin::Bevel,
            _ => LineJoin::Miter,
        };
        Self { cap, join, ..self }
    }

    pub(crate) fn has_edge(&self) -> bool {
        self.edge[3] > 0 && self.width > 0.0
    }
}

impl Markers {
    /// Those that reach into the view, where the file has them.
    pub(crate) fn visible(&self, view: Area) -> impl Iterator<Item = Marker> {
        fn nth<T: Copy + Default>(values: &[T], index: usize) -> T {
            if values.len() > 1 { values[index % values.len()] } else { values.first().copied().unwrap_or_default() }
        }
        let (columns, rows) = view.size();
        self.xs.iter().zip(&self.ys).enumerate().filter_map(move |(index, (&x, &y))| {
            let ((x, y), size, width) = (view.place(x, y), nth(&self.sizes, index), nth(&self.widths, index));
            let reaches = |at: f64, end: u32| at > -size - width && at < f64::from(end) + size + width;
            (size > 0.0 && size.is_finite() && reaches(x, columns) && reaches(y, rows)).then(|| Marker {
                x: x as f32,
                y: y as f32,
                size: size as f32,
                fill: nth(&self.fills, index),
                edge: nth(&self.edges, index),
                width: width as f32,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{RED, VIEW, squares};

    #[test]
    fn a_size_just_short_of_a_pixel_is_not_rounded_down() {
        assert_eq!(Area { right: 640.0 - 1e-9, top: 479.9, ..VIEW }.size(), (640, 479));
    }

    #[test]
    fn markers_that_are_missing_or_out_of_view_are_skipped() {
        let markers = squares(&[-2.0, -9.0, f64::NAN, 30.0], &[5.0; 4], &[RED]);
        assert_eq!(markers.visible(VIEW).map(|marker| marker.x).collect::<Vec<_>>(), [-2.0]);
    }
}
