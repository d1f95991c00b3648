//! How much of a chart a legend would hide.

use crate::geometry::{Point, cut};
use crate::{Area, Item, Outline, text};

/// A measure of what `items` draw in `area`: zero if it is clear.
pub fn crowding(items: &[Item], area: Area) -> usize {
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
