//! How much of a chart a legend would hide.

use crate::geometry::{Point, cut};
use crate::{Area, Item, Outline, text};

/// The index of the area that hides least of what `items` draw. Of equal ones it is the first.
pub fn least_crowded(items: &[Item], areas: impl IntoIterator<Item = Area>) -> usize {
    let (mut least, mut best) = (usize::MAX, 0);
    for (index, area) in areas.into_iter().enumerate() {
        match crowding(items, area) {
            0 => return index,
            count if count < least => (least, best) = (count, index),
            _ => {}
        }
    }
    best
}

/// A measure of what `items` draw in `area`: zero if it is clear.
fn crowding(items: &[Item], area: Area) -> usize {
    let of_item = |item: &Item| match item {
        Item::Shape(outline, style) => {
            let closing = outline.points().take(usize::from(outline.closed));
            let segments = outline.points().zip(outline.points().skip(1).chain(closing));
            let middle = ((area.left + area.right) / 2.0, (area.bottom + area.top) / 2.0);
            segments.filter(|&(from, to)| cut(from, to, area).is_some()).count()
                + usize::from(style.fill[3] > 0 && encloses(outline, middle))
        }
        Item::Markers(markers) => {
            let is_near = |((x, y), size): &((&f64, &f64), &f64)| {
                let reach = *size / 2.0;
                (area.left - reach..area.right + reach).contains(*x)
                    && (area.bottom - reach..area.top + reach).contains(*y)
            };
            markers.xs.iter().zip(&markers.ys).zip(markers.sizes.iter().cycle()).filter(is_near).count()
        }
        Item::Label(label) => {
            let line = text::lay_out(&label.text, label.font);
            let (sin, cos) = f64::from(label.angle).to_radians().sin_cos();
            let at = |x: f64, y: f64| (label.x + x * cos - y * sin, label.y + x * sin + y * cos);
            let crosses = |&y: &f64| cut(at(0.0, y), at(line.width.into(), y), area).is_some();
            [0.0, line.ascent.into()].into_iter().filter(crosses).count()
        }
        Item::Clip(_) | Item::Mesh(_) => 0,
    };
    items.iter().map(of_item).sum()
}

fn encloses(outline: &Outline, (x, y): Point) -> bool {
    let points: Vec<_> = outline.points().collect();
    let crossings = |ring: &[Point]| {
        let is_crossed = |(from, to): &(&Point, &Point)| {
            (from.1 > y) != (to.1 > y) && x < from.0 + (y - from.1) / (to.1 - from.1) * (to.0 - from.0)
        };
        ring.iter().zip(ring.iter().cycle().skip(1)).filter(is_crossed).count()
    };
    points.split(|point| (point.0 + point.1).is_nan()).map(crossings).sum::<usize>() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const LEFT: Area = Area { right: 10.0, ..VIEW };
    const RIGHT: Area = Area { left: 10.0, ..VIEW };

    #[test]
    fn the_first_clear_area_wins() {
        assert_eq!(least_crowded(&[Item::Shape(line(&[1.0, 5.0], &[1.0, 5.0]), pen())], [LEFT, RIGHT, RIGHT]), 1);
    }

    #[test]
    fn without_a_clear_area_the_one_with_fewest_markers_wins() {
        let markers = squares(&[2.0, 3.0, 17.0], &[5.0; 3], &[RED]);
        assert_eq!(least_crowded(&[Item::Markers(markers)], [LEFT, RIGHT, VIEW]), 1);
    }

    #[test]
    fn the_inside_of_a_shape_counts_only_if_it_is_filled() {
        let around = || rectangle(-9.0, -9.0, 99.0, 99.0);
        assert_eq!(crowding(&[filled(around(), RED)], VIEW), 1);
        assert_eq!(crowding(&[Item::Shape(around(), pen())], VIEW), 0);
    }

    #[test]
    fn a_label_counts_as_far_as_it_reaches() {
        assert_eq!([crowding(&[label("i")], RIGHT), crowding(&[label("wide")], RIGHT)], [0, 2]);
    }
}
