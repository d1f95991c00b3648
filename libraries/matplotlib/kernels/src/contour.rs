//! Contours of a grid, by marching squares. Each function gives the xs and the ys of its runs, with a NaN after each.

use std::collections::{BTreeMap, BTreeSet};

/// The place and the height of each point, row by row.
pub struct Grid {
    pub points: Vec<[f64; 3]>,
    pub columns: usize,
}

const GAP: [f64; 3] = [f64::NAN; 3];

impl Grid {
    /// The corners of each cell that has all its heights, in order round it.
    fn cells(&self) -> impl Iterator<Item = [usize; 4]> {
        let columns = self.columns.max(1);
        (0..self.points.len().saturating_sub(columns + 1))
            .filter(move |first| first % columns != columns - 1)
            .map(move |first| [first, first + 1, first + columns + 1, first + columns])
            .filter(|corners| corners.iter().all(|&corner| self.points[corner][2].is_finite()))
    }

    /// The lines at one height.
    pub fn lines(&self, level: f64) -> (Vec<f64>, Vec<f64>) {
        // From the side of a cell where a line enters it, to the side where it leaves.
        let mut next = BTreeMap::new();
        for corners in self.cells() {
            let is_high = |side: usize| self.points[corners[side % 4]][2] > level;
            let ends = |side: usize| {
                let (from, to) = (corners[side % 4], corners[(side + 1) % 4]);
                (from.min(to), from.max(to))
            };
            for side in (0..4).filter(|&side| is_high(side) && !is_high(side + 1)) {
                next.extend((side + 1..side + 4).find(|&exit| is_high(exit + 1)).map(|exit| (ends(side), ends(exit))));
            }
        }
        let entered: BTreeSet<_> = next.values().copied().collect();
        let (rings, open): (Vec<_>, Vec<_>) = next.keys().copied().partition(|side| entered.contains(side));
        let mut points = Vec::new();
        for start in open.into_iter().chain(rings) {
            if next.contains_key(&start) {
                let sides = std::iter::successors(Some(start), |side| next.remove(side));
                points.extend(sides.map(|(from, to)| crossing(self.points[from], self.points[to], level)).chain([GAP]));
            }
        }
        points.into_iter().map(|[x, y, _]| (x, y)).unzip()
    }

    /// The polygons that cover what lies between two heights.
    pub fn band(&self, low: f64, high: f64) -> (Vec<f64>, Vec<f64>) {
        let mut points = Vec::new();
        for corners in self.cells().map(|corners| corners.map(|corner| self.points[corner])) {
            if corners.iter().any(|corner| corner[2] >= low) && corners.iter().any(|corner| corner[2] <= high) {
                points.extend(trim(&trim(&corners, low, 1.0), high, -1.0).into_iter().chain([GAP]));
            }
        }
        points.into_iter().map(|[x, y, _]| (x, y)).unzip()
    }
}

fn crossing(from: [f64; 3], to: [f64; 3], level: f64) -> [f64; 3] {
    let share = (level - from[2]) / (to[2] - from[2]);
    [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1]), level]
}

/// The part of a polygon above `level`, or below it if `side` is negative.
fn trim(polygon: &[[f64; 3]], level: f64, side: f64) -> Vec<[f64; 3]> {
    let is_kept = |point: [f64; 3]| (point[2] - level) * side >= 0.0;
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if is_kept(from) {
            kept.push(from);
        }
        if is_kept(from) != is_kept(to) {
            kept.push(crossing(from, to, level));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peak_has_one_closed_ring() {
        let points = (0..9).map(|index| [index % 3, index / 3, i32::from(index == 4)].map(f64::from)).collect();
        let (xs, ys) = Grid { points, columns: 3 }.lines(0.5);
        assert_eq!((xs.len(), xs[0], ys[0]), (6, xs[4], ys[4]));
        assert!(xs.iter().zip(&ys).take(5).all(|(x, y)| (x - 1.0).abs() + (y - 1.0).abs() == 0.5));
    }

    /// Two rows, each of which rises by one from column to column.
    fn slope(columns: u8) -> Grid {
        let points = (0..2).flat_map(|y| (0..columns).map(move |x| [x, y, x].map(f64::from))).collect();
        Grid { points, columns: columns.into() }
    }

    #[test]
    fn a_line_crosses_a_slope_where_the_height_is_its_level() {
        let (xs, ys) = slope(3).lines(1.25);
        assert_eq!((&xs[..2], ys[0] + ys[1]), (&[1.25, 1.25][..], 1.0));
        assert!(xs[2].is_nan());
    }

    #[test]
    fn a_level_above_every_height_has_no_line() {
        assert!(slope(3).lines(9.0).0.is_empty());
    }

    #[test]
    fn a_cell_with_a_missing_height_is_left_out() {
        let mut grid = slope(3);
        grid.points[0][2] = f64::NAN;
        assert_eq!((grid.lines(0.5).0.len(), grid.lines(1.5).0.len()), (0, 3));
    }

    #[test]
    fn a_band_covers_what_lies_between_its_levels() {
        assert_eq!(slope(2).band(0.25, 0.75).0[..4], [0.25, 0.75, 0.75, 0.25]);
    }
}
