//! From outlines to paths that are quick to draw and look sharp.

use tiny_skia::{Path, PathBuilder, Rect};

use crate::{Area, Outline, Style};

pub type Point = (f64, f64);

/// The rasteriser works in fixed point, so nothing may lie much further out than this.
const MAX_COORDINATE: f64 = 1e6;
/// An outline with more points is thinned, and never snapped.
const MANY_POINTS: usize = 1024;
/// Stroking takes time quadratic in the segments that cross one row, so a long line is drawn in pieces.
const SEGMENTS_PER_PIECE: usize = 256;
// matplotlib's path codes. Any other is a straight line.
const MOVE: u8 = 1;
const QUADRATIC: u8 = 3;
const CUBIC: u8 = 4;
const CLOSE: u8 = 79;

impl Outline {
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.xs.iter().copied().zip(self.ys.iter().copied())
    }

    fn is_rectilinear(&self) -> bool {
        let is_square = |((x, y), (next_x, next_y)): (Point, Point)| {
            (x - next_x).abs() < 1e-4 || (y - next_y).abs() < 1e-4 || (x + y + next_x + next_y).is_nan()
        };
        self.codes.is_empty() && self.xs.len() <= MANY_POINTS && self.points().zip(self.points().skip(1)).all(is_square)
    }

    /// The points as the file has them. With the `width` of its edge, an upright outline moves to whole pixels.
    fn placed(&self, view: Area, width: Option<f32>) -> Vec<Point> {
        let points = self.points().map(|(x, y)| view.place(x, y));
        match width {
            Some(width) if self.is_rectilinear() => {
                let middle = if width.round() % 2.0 == 1.0 { 0.5 } else { 0.0 };
                points.map(|(x, y)| ((x + 0.5).floor() + middle, (y + 0.5).floor() + middle)).collect()
            }
            _ if self.codes.is_empty() && self.xs.len() > MANY_POINTS => thin(points),
            _ => points.collect(),
        }
    }

    pub(crate) fn path(&self, view: Area, snap: Option<f32>) -> Option<Path> {
        build(&self.placed(view, snap), &self.codes, self.closed)
    }

    /// As a marker: about the origin, and `size` across.
    pub(crate) fn scaled(&self, size: f32) -> Option<Path> {
        let size = f64::from(size);
        build(&self.points().map(|(x, y)| (x * size, -y * size)).collect::<Vec<_>>(), &self.codes, self.closed)
    }

    /// The paths to stroke, without what lies far outside the view.
    pub(crate) fn strokes(&self, view: Area, style: &Style, snap: Option<f32>) -> Vec<Path> {
        if !self.codes.is_empty() || (self.closed && self.xs.len() <= MANY_POINTS) {
            return self.path(view, snap).into_iter().collect();
        }
        let ((columns, rows), margin) = (view.size(), f64::from(style.width) + 16.0);
        let near =
            Area { left: -margin, bottom: -margin, right: f64::from(columns) + margin, top: f64::from(rows) + margin };
        let points = self.placed(view, snap);
        // Where pieces meet, a translucent line is darker and dashes start again: only a long one is worth it.
        let piece = if points.len() > 2 * MANY_POINTS { SEGMENTS_PER_PIECE } else { usize::MAX };
        let (mut paths, mut builder, mut pen) = (Vec::new(), PathBuilder::new(), None);
        for (from, to) in points.windows(2).filter_map(|pair| cut(pair[0], pair[1], near)) {
            if builder.len() >= piece {
                paths.extend(std::mem::take(&mut builder).finish());
                pen = None;
            }
            if pen != Some(from) {
                builder.move_to(from.0 as f32, from.1 as f32);
            }
            builder.line_to(to.0 as f32, to.1 as f32);
            pen = Some(to);
        }
        paths.extend(builder.finish());
        paths
    }
}

fn build(points: &[Point], codes: &[u8], closed: bool) -> Option<Path> {
    let narrow = |(x, y): Point| {
        (x.clamp(-MAX_COORDINATE, MAX_COORDINATE) as f32, y.clamp(-MAX_COORDINATE, MAX_COORDINATE) as f32)
    };
    let (mut builder, mut is_down, mut index) = (PathBuilder::new(), false, 0);
    while let Some(&point) = points.get(index) {
        let (code, (x, y)) = (codes.get(index).copied(), narrow(point));
        let is_gap = x.is_nan() || y.is_nan();
        match (code, &points[index + 1..]) {
            _ if is_gap || code == Some(CLOSE) => {
                if is_down && (closed || code == Some(CLOSE)) {
                    builder.close();
                }
            }
            _ if !is_down || code == Some(MOVE) => builder.move_to(x, y),
            (Some(QUADRATIC), &[end, ..]) => {
                builder.quad_to(x, y, narrow(end).0, narrow(end).1);
                index += 1;
            }
            (Some(CUBIC), &[control, end, ..]) => {
                builder.cubic_to(x, y, narrow(control).0, narrow(control).1, narrow(end).0, narrow(end).1);
                index += 2;
            }
            _ => builder.line_to(x, y),
        }
        is_down = !is_gap;
        index += 1;
    }
    if closed && is_down {
        builder.close();
    }
    builder.finish()
}

/// Of each run of points within a sliver of a column, keeps the first, the extremes and the last.
fn thin(points: impl Iterator<Item = Point>) -> Vec<Point> {
    const SLIVER: f64 = 0.4;
    let mut kept = Vec::new();
    let mut keep = |run: Option<[(usize, Point); 4]>| {
        let Some(mut run) = run else { return };
        run.sort_unstable_by_key(|&(index, _)| index);
        kept.extend(run.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].1));
    };
    let mut run: Option<[(usize, Point); 4]> = None;
    for entry @ (_, (x, y)) in points.enumerate() {
        match &mut run {
            Some([(_, first), low, high, last]) if (x - first.0).abs() < SLIVER && (y + first.1).is_finite() => {
                *last = entry;
                if y < low.1.1 {
                    *low = entry;
                } else if y > high.1.1 {
                    *high = entry;
                }
            }
            _ => keep(run.replace([entry; 4])),
        }
    }
    keep(run);
    kept
}

/// The part of a segment that lies in `area`.
pub fn cut(from: Point, to: Point, area: Area) -> Option<(Point, Point)> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    if !(dx + dy).is_finite() {
        return None;
    }
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (start, step, low, high) in [(from.0, dx, area.left, area.right), (from.1, dy, area.bottom, area.top)] {
        if step != 0.0 {
            let (a, b) = ((low - start) / step, (high - start) / step);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if start < low || start > high {
            return None;
        }
    }
    let at = |share: f64| if share == 1.0 { to } else { (from.0 + dx * share, from.1 + dy * share) };
    (enter <= leave).then(|| (at(enter), at(leave)))
}

/// The lines of a hatch pattern over as much of `bounds` as is in view. A repeated sign makes them denser.
pub fn hatching(pattern: &str, bounds: Rect, view: Area, dpi: f64) -> Option<Path> {
    let (columns, rows) = view.size();
    let bounds = bounds.intersect(&Rect::from_xywh(0.0, 0.0, columns as f32, rows as f32)?)?;
    let (left, top, right, bottom) = (bounds.left(), bounds.top(), bounds.right(), bounds.bottom());
    let gap = |signs: &str| (dpi as f32 / 6.0 / pattern.matches(|sign| signs.contains(sign)).count() as f32).max(2.0);
    let steps = |gap: f32, from: f32, to: f32| {
        let range = if gap.is_finite() { (from / gap).floor() as i32..(to / gap).ceil() as i32 + 1 } else { 0..0 };
        range.map(move |step| step as f32 * gap)
    };
    let mut builder = PathBuilder::new();
    let mut line = |x, y, to_x, to_y| {
        builder.move_to(x, y);
        builder.line_to(to_x, to_y);
    };
    steps(gap("-+"), top, bottom).for_each(|y| line(left, y.round() + 0.5, right, y.round() + 0.5));
    steps(gap("|+"), left, right).for_each(|x| line(x.round() + 0.5, top, x.round() + 0.5, bottom));
    steps(2.0 * gap("/xX"), left + top, right + bottom).for_each(|sum| line(sum - top, top, sum - bottom, bottom));
    steps(2.0 * gap("\\xX"), left - bottom, right - top).for_each(|lead| line(lead + top, top, lead + bottom, bottom));
    for (sign, radius) in [(".", 0.07), ("o", 0.2), ("O", 0.35), ("*", 0.12)] {
        let gap = gap(sign);
        for y in steps(gap, top, bottom) {
            let shift = (y / gap).round() % 2.0 * gap / 2.0;
            steps(gap, left - gap, right).for_each(|x| builder.push_circle(x + shift, y, radius * gap));
        }
    }
    builder.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{VIEW, line, pen};

    #[test]
    fn thinning_keeps_spikes_and_gaps() {
        let height = |index| match index {
            5_003 => 99.0,
            7_001 => f64::NAN,
            _ => f64::from(index % 3),
        };
        let kept = thin((0..10_000).map(|index| (f64::from(index) / 1000.0, height(index))));
        assert!(kept.len() < 120);
        assert!(kept.contains(&(5.003, 99.0)) && kept.iter().any(|point| point.1.is_nan()));
    }

    #[test]
    fn a_segment_keeps_its_slope_when_cut() {
        let area = Area { left: 0.0, bottom: 0.0, right: 10.0, top: 10.0 };
        assert_eq!(cut((-10.0, 0.0), (30.0, 8.0), area), Some(((0.0, 2.0), (10.0, 4.0))));
        assert_eq!(cut((-1.0, 0.0), (-1.0, 5.0), area), None);
    }

    #[test]
    fn an_upright_line_of_odd_width_snaps_to_the_middle_of_a_pixel() {
        let upright = line(&[3.2, 3.2], &[0.0, 10.0]);
        assert_eq!([1.0, 2.0].map(|width| upright.placed(VIEW, Some(width))[0].0), [3.5, 3.0]);
    }

    #[test]
    fn a_sloping_line_is_not_snapped() {
        assert_eq!(line(&[3.25, 9.0], &[0.0, 10.0]).placed(VIEW, Some(1.0))[0], (3.25, 20.0));
    }

    #[test]
    fn a_stroke_ends_soon_after_it_leaves_the_view() {
        let paths = line(&[0.0, 1e12], &[5.0, 6.0]).strokes(VIEW, &pen(), None);
        assert_eq!(paths[0].bounds().right(), 38.0);
    }

    #[test]
    fn a_repeated_sign_makes_a_denser_hatch() {
        let bounds = Rect::from_xywh(0.0, 0.0, 20.0, 20.0).unwrap();
        let segments = |pattern| hatching(pattern, bounds, VIEW, 72.0).map_or(0, |path| path.len() / 2);
        assert_eq!(["", "-", "---"].map(segments), [0, 3, 6]);
    }
}
