//! Draws the shapes, text and images of a chart as PNG, JPEG or SVG.
//!
//! This is the native half of Heimdall's `matplotlib`, and no interface of its own. The Python half lays a figure out
//! as a [`Scene`]: a list of [`Item`]s in pixels. Whatever it would have to do once for each point is here too.
//!
//! ```
//! use heimdall_plots::{Area, Format, Item, Outline, Scene, Style};
//!
//! let triangle = Outline { xs: vec![0.0, 9.0, 9.0], ys: vec![0.0, 0.0, 9.0], codes: Vec::new(), closed: true };
//! let items = vec![Item::Shape(triangle, Style { fill: [255, 0, 0, 255], ..Style::default() })];
//! let scene = Scene { view: Area { left: 0.0, bottom: 0.0, right: 10.0, top: 10.0 }, dpi: 100.0, items };
//! assert!(scene.render(Format::Png, &|| false)?.starts_with(b"\x89PNG"));
//! # Ok::<(), heimdall_plots::Error>(())
//! ```

#![doc(hidden)]
#![allow(missing_docs, reason = "a seam between our own crates")]

pub mod colors;
pub mod contour;
mod crowding;
mod geometry;
mod mesh;
pub mod pictures;
mod raster;
mod scene;
pub mod series;
mod svg;
pub mod text;

pub use crowding::crowding;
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
