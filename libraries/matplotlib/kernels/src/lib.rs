//! Draws the shapes, text and images of a chart as PNG, JPEG or SVG.
//!
//! A [`Scene`] is a list of [`Item`]s from back to front, in pixels, with y pointing up. An item is an [`Outline`] in a
//! [`Style`], a set of [`Markers`], a [`Label`], a [`Mesh`] of coloured cells, or a clip. [`Scene::render`] turns it
//! into a file of some [`Format`]. The crate knows nothing of axes or Python: `matplotlib`'s Python half lays a figure
//! out as a scene.
//!
//! ```
//! use heimdall_plots::{Area, Format, Item, Outline, Scene, Style, pictures};
//!
//! let triangle = Outline { xs: vec![0.0, 10.0, 10.0], ys: vec![0.0, 0.0, 10.0], codes: Vec::new(), closed: true };
//! let items = vec![Item::Shape(triangle, Style { fill: [255, 0, 0, 255], ..Style::default() })];
//! let scene = Scene { view: Area { left: 0.0, bottom: 0.0, right: 10.0, top: 10.0 }, dpi: 100.0, items };
//! let png = scene.render(Format::Png, &|| false)?;
//!
//! let (width, height, _, pixels) = pictures::decode(&png, 1 << 20)?;
//! assert_eq!((width, height), (10, 10));
//! // The lower right corner is red.
//! assert!(pixels.ends_with(&[255, 0, 0, 255]));
//! # Ok::<(), heimdall_plots::Error>(())
//! ```
//!
//! Work that a layout does once for each point is here too, since Python would be slow at it: [`series`] has scales,
//! bounds and histograms, [`contour`] traces heights, [`colors`] applies colour maps, [`text`] measures a line, and
//! [`least_crowded`] places a legend. [`pictures`] reads and writes image files.

// The crate is a seam within Heimdall, and promises nothing to others.
#![doc(hidden)]
#![allow(missing_docs, reason = "a seam between our own crates")]

pub mod colors;
pub mod contour;
mod crowding;
mod geometry;
mod mesh;
pub mod pdf;
pub mod pictures;
mod raster;
mod scene;
pub mod series;
mod svg;
#[cfg(test)]
mod testing;
pub mod text;

pub use crowding::least_crowded;
pub use scene::{Area, Format, Item, Label, Markers, Mesh, Outline, Rgba, Scene, Style};

/// Why nothing was drawn or read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the drawing was cancelled")]
    Cancelled,
    #[error("an image cannot be {0} by {1} pixels")]
    Size(u32, u32),
    #[error(transparent)]
    Image(#[from] image::ImageError),
}

/// Asked now and then during long work: whether to give up.
pub type Cancelled<'a> = &'a dyn Fn() -> bool;

fn check(cancelled: Cancelled) -> Result<(), Error> {
    if cancelled() { Err(Error::Cancelled) } else { Ok(()) }
}

impl Error {
    /// Whether an image would have taken more memory than was allowed.
    pub fn is_too_large(&self) -> bool {
        matches!(self, Self::Image(image::ImageError::Limits(_)))
    }
}
