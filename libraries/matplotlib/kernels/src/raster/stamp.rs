//! A small shape's coverage: finer than the rasteriser gives it, and quick to draw many times.

use tiny_skia::{FillRule, Mask, Path, Pixmap, Transform};

use crate::Rgba;

/// The rasteriser takes four samples down a pixel, which is too coarse for small text.
const OVERSAMPLING: usize = 2;

pub struct Stamp {
    left: i64,
    top: i64,
    width: usize,
    coverage: Vec<u8>,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let bounds = path.bounds();
        let bounds = (bounds.width() > 0.0 && bounds.height() > 0.0).then(|| bounds.round_out())??;
        let (width, scale) = (bounds.width() as usize, OVERSAMPLING as f32);
        let mut fine = Mask::new(bounds.width() * OVERSAMPLING as u32, bounds.height() * OVERSAMPLING as u32)?;
        let place = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32).post_scale(scale, scale);
        fine.fill_path(path, FillRule::Winding, true, place);
        let mut coverage = Vec::new();
        for rows in fine.data().chunks(width * OVERSAMPLING * OVERSAMPLING) {
            let (upper, lower) = rows.split_at(width * OVERSAMPLING);
            let quads = upper.as_chunks::<OVERSAMPLING>().0.iter().zip(lower.as_chunks::<OVERSAMPLING>().0);
            let mean =
                |(&[a, b], &[c, d]): (&[u8; 2], &[u8; 2])| ([a, b, c, d].map(u16::from).iter().sum::<u16>() / 4) as u8;
            coverage.extend(quads.map(mean));
        }
        Some(Self { left: bounds.x().into(), top: bounds.y().into(), width, coverage })
    }

    pub fn blit(&self, pixmap: &mut Pixmap, clip: Option<&Mask>, x: i32, y: i32, color: Rgba) {
        let (columns, rows) = (i64::from(pixmap.width()), i64::from(pixmap.height()));
        let (left, top) = (self.left + i64::from(x), self.top + i64::from(y));
        let (first, end) = (left.max(0), (left + self.width as i64).min(columns));
        if first >= end {
            return;
        }
        let (pixels, clip) = (pixmap.data_mut().as_chunks_mut::<4>().0, clip.map(Mask::data));
        let opaque = [color[0], color[1], color[2], 255];
        for (row, line) in (top..rows).zip(self.coverage.chunks(self.width)).filter(|(row, _)| *row >= 0) {
            let span = (row * columns + first) as usize..(row * columns + end) as usize;
            for (at, &coverage) in span.zip(&line[(first - left) as usize..]) {
                let coverage = clip.map_or(coverage, |clip| coverage.min(clip[at]));
                match (u32::from(coverage) * u32::from(color[3]) + 127) / 255 {
                    0 => {}
                    255 => pixels[at] = opaque,
                    share => {
                        for (old, new) in pixels[at].iter_mut().zip(opaque) {
                            *old = ((u32::from(new) * share + u32::from(*old) * (255 - share) + 127) / 255) as u8;
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tiny_skia::{PathBuilder, Rect};

    use super::*;

    /// The alpha of each pixel of a row of three, after a stamp of that width is drawn at `x`.
    fn row(width: f32, x: i32) -> Vec<u8> {
        let stamp = Stamp::of(&PathBuilder::from_rect(Rect::from_xywh(0.0, 0.0, width, 1.0).unwrap())).unwrap();
        let mut pixmap = Pixmap::new(3, 1).unwrap();
        stamp.blit(&mut pixmap, None, x, 0, [0, 0, 0, 255]);
        pixmap.pixels().iter().map(|pixel| pixel.alpha()).collect()
    }

    #[test]
    fn a_pixel_that_is_half_covered_is_half_opaque() {
        assert_eq!(row(1.5, 0), [255, 127, 0]);
    }

    #[test]
    fn a_stamp_is_cut_off_at_the_sides() {
        assert_eq!([-1, 2, 3].map(|x| row(2.0, x)), [[255, 0, 0], [0, 0, 255], [0, 0, 0]]);
    }
}
