//! Resampling a grid of coloured cells to pixels.

use tiny_skia::{ColorU8, Pixmap};

use crate::{Area, Cancelled, Error, Mesh, check};

/// For each pixel along one side, the cells that it shows and their weights.
type Shares = Vec<Vec<(usize, f32)>>;

impl Mesh {
    /// The pixels in view, and the place of the first.
    pub(crate) fn resample(&self, view: Area, cancelled: Cancelled) -> Result<Option<(i32, i32, Pixmap)>, Error> {
        let (columns, rows) = (self.xs.len().saturating_sub(1), self.ys.len().saturating_sub(1));
        if self.cells.is_empty() || self.cells.len() != columns * rows {
            return Ok(None);
        }
        let (left, across) =
            shares(self.xs.iter().map(|&x| view.place(x, 0.0).0).collect(), view.size().0, self.smooth);
        let (top, down) = shares(self.ys.iter().map(|&y| view.place(0.0, y).1).collect(), view.size().1, self.smooth);
        let Some(mut pixmap) = Pixmap::new(across.len() as u32, down.len() as u32) else { return Ok(None) };
        for (line, rows) in pixmap.pixels_mut().chunks_mut(across.len()).zip(&down) {
            check(cancelled)?;
            for (pixel, cells) in line.iter_mut().zip(&across) {
                let mut sum = [0.0_f32; 4];
                for &(row, height) in rows {
                    for &(column, width) in cells {
                        let [red, green, blue, alpha] = self.cells[row * columns + column].map(f32::from);
                        let weight = height * width * alpha;
                        sum = [sum[0] + red * weight, sum[1] + green * weight, sum[2] + blue * weight, sum[3] + weight];
                    }
                }
                let channel = |total: f32| (total / sum[3] + 0.5) as u8;
                let alpha = (sum[3] + 0.5) as u8;
                *pixel = ColorU8::from_rgba(channel(sum[0]), channel(sum[1]), channel(sum[2]), alpha).premultiply();
            }
        }
        Ok(Some((left, top, pixmap)))
    }
}

fn shares(mut edges: Vec<f64>, pixels: u32, smooth: bool) -> (i32, Shares) {
    let count = edges.len() - 1;
    let is_reversed = edges[0] > edges[count];
    if is_reversed {
        edges.reverse();
    }
    let cell_at = |position: f64| edges.partition_point(|&edge| edge <= position).clamp(1, count) - 1;
    let [first, end] = [edges[0], edges[count]].map(|edge| edge.round().clamp(0.0, f64::from(pixels)) as i32);
    let of_pixel = |pixel: i32| {
        let (start, middle) = (f64::from(pixel), f64::from(pixel) + 0.5);
        let cell = cell_at(middle);
        let size = edges[cell + 1] - edges[cell];
        let mut cells = if size < 2.0 {
            let overlap = |cell: usize| (edges[cell + 1].min(start + 1.0) - edges[cell].max(start)).max(1e-9);
            (cell_at(start)..=cell_at(start + 1.0)).map(|cell| (cell, overlap(cell))).collect()
        } else if smooth {
            let offset = (middle - edges[cell]) / size - 0.5;
            let neighbour = if offset < 0.0 { cell.saturating_sub(1) } else { (cell + 1).min(count - 1) };
            vec![(cell, 1.0 - offset.abs()), (neighbour, offset.abs())]
        } else {
            vec![(cell, 1.0)]
        };
        if is_reversed {
            cells.iter_mut().for_each(|(cell, _)| *cell = count - 1 - *cell);
        }
        let total: f64 = cells.iter().map(|(_, weight)| weight).sum();
        cells.into_iter().map(|(cell, weight)| (cell, (weight / total) as f32)).collect()
    };
    (first, (first..end).map(of_pixel).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Item;
    use crate::testing::*;

    fn red_and_blue(xs: [f64; 3], smooth: bool) -> Item {
        Item::Mesh(Mesh { xs: xs.into(), ys: vec![0.0, 20.0], cells: vec![RED, BLUE], smooth })
    }

    #[test]
    fn enlarged_cells_keep_a_sharp_edge() {
        let at = drawn([red_and_blue([0.0, 10.0, 20.0], false)]);
        assert_eq!([at(9, 5), at(10, 5)], [RED, BLUE]);
    }

    #[test]
    fn smooth_cells_blend_between_their_middles() {
        let at = drawn([red_and_blue([0.0, 10.0, 20.0], true)]);
        assert_eq!([at(0, 5), at(9, 5), at(19, 5)], [RED, [140, 0, 115, 255], BLUE]);
    }

    #[test]
    fn falling_edges_mirror_the_cells() {
        assert_eq!(drawn([red_and_blue([20.0, 10.0, 0.0], false)])(0, 5), BLUE);
    }

    #[test]
    fn cells_within_one_pixel_are_averaged() {
        assert_eq!(drawn([red_and_blue([0.0, 0.5, 1.0], false)])(0, 5), [128, 0, 128, 255]);
    }

    #[test]
    fn cells_that_do_not_match_the_edges_are_not_drawn() {
        let mesh = Mesh { xs: vec![0.0, 9.0], ys: vec![0.0, 9.0], cells: vec![RED, BLUE], smooth: false };
        assert!(mesh.resample(VIEW, &|| false).unwrap().is_none());
    }
}
