//! Drawing a scene as pixels.

mod stamp;

use std::collections::HashMap;

use image::RgbaImage;
use tiny_skia::{FillRule, Mask, Paint, Path, Pixmap, PixmapPaint, Rect, Stroke, StrokeDash, Transform};

use self::stamp::Stamp;
use crate::{Area, Cancelled, Error, Item, Label, Markers, Outline, Rgba, Scene, Style, check, geometry, text};

/// Larger text and markers are drawn as paths, without a stamp.
const MAX_STAMP_SIZE: f32 = 96.0;
const MAX_CACHED_STAMPS: usize = 2048;

struct Canvas<'a> {
    pixmap: Pixmap,
    view: Area,
    dpi: f64,
    clip: Option<Clip>,
    cancelled: Cancelled<'a>,
}

struct Clip {
    mask: Mask,
    /// Set if the clip is this rectangle. What lies within it needs no mask, which is faster.
    rectangle: Option<Rect>,
}

pub fn draw(scene: &Scene, cancelled: Cancelled) -> Result<RgbaImage, Error> {
    let (width, height) = scene.view.size();
    let pixmap = Pixmap::new(width, height).ok_or(Error::Size(width, height))?;
    let mut canvas = Canvas { pixmap, view: scene.view, dpi: scene.dpi, clip: None, cancelled };
    for item in &scene.items {
        check(cancelled)?;
        match item {
            Item::Clip(outline) => canvas.clip = outline.as_ref().and_then(|outline| canvas.clip_to(outline)),
            Item::Shape(outline, style) => canvas.shape(outline, style)?,
            Item::Markers(markers) => canvas.markers(markers)?,
            Item::Label(label) => canvas.label(label),
            Item::Mesh(mesh) => {
                if let Some((x, y, cells)) = mesh.resample(scene.view, cancelled)? {
                    let (paint, mask) = (PixmapPaint::default(), canvas.clip.as_ref().map(|clip| &clip.mask));
                    canvas.pixmap.draw_pixmap(x, y, cells.as_ref(), &paint, Transform::identity(), mask);
                }
            }
        }
    }
    let is_opaque = canvas.pixmap.pixels().iter().all(|pixel| pixel.is_opaque());
    let pixels = if is_opaque { canvas.pixmap.take() } else { canvas.pixmap.take_demultiplied() };
    RgbaImage::from_raw(width, height, pixels).ok_or(Error::Size(width, height))
}

impl Canvas<'_> {
    fn mask_of(&self, path: Option<&Path>, is_smooth: bool) -> Option<Mask> {
        let mut mask = Mask::new(self.pixmap.width(), self.pixmap.height())?;
        if let Some(path) = path {
            mask.fill_path(path, FillRule::Winding, is_smooth, Transform::identity());
        }
        Some(mask)
    }

    fn clip_to(&self, outline: &Outline) -> Option<Clip> {
        let path = outline.path(self.view, Some(0.0));
        let rectangle = path.as_ref().filter(|_| outline.xs.len() == 4).map(Path::bounds);
        Some(Clip { mask: self.mask_of(path.as_ref(), rectangle.is_none())?, rectangle })
    }

    fn fill(&mut self, path: &Path, color: Rgba, is_smooth: bool) {
        if color[3] == 0 {
            return;
        }
        let bounds = path.bounds();
        let is_needed = |clip: &&Clip| clip.rectangle.and_then(|clip| clip.intersect(&bounds)) != Some(bounds);
        let mask = self.clip.as_ref().filter(is_needed).map(|clip| &clip.mask);
        let paint = Paint { anti_alias: is_smooth, ..paint(color) };
        self.pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), mask);
    }

    fn shape(&mut self, outline: &Outline, style: &Style) -> Result<(), Error> {
        let snap = Some(if style.has_edge() { style.width } else { 0.0 }).filter(|_| !style.crisp);
        if style.fill[3] > 0 || style.hatch.is_some() {
            // A bar that is thinner than a pixel must not be snapped away.
            let has_area = |path: &Path| path.bounds().width() > 0.0 && path.bounds().height() > 0.0;
            let snapped = outline.path(self.view, snap).filter(has_area);
            if let Some(path) = snapped.or_else(|| outline.path(self.view, None).filter(has_area)) {
                self.fill(&path, style.fill, !style.crisp);
                if let Some((pattern, color)) = &style.hatch {
                    self.hatch(&path, pattern, *color);
                }
            }
        }
        if style.has_edge() {
            let stroke = Stroke { width: style.width, line_cap: style.cap, line_join: style.join, ..Stroke::default() };
            let dash = StrokeDash::new(style.dashes.clone(), style.dash_offset);
            for path in outline.strokes(self.view, style, snap) {
                check(self.cancelled)?;
                let dashed = dash.as_ref().and_then(|dash| path.dash(dash, 1.0));
                if let Some(edge) = dashed.unwrap_or(path).stroke(&stroke, 1.0) {
                    self.fill(&edge, style.edge, true);
                }
            }
        }
        Ok(())
    }

    fn hatch(&mut self, path: &Path, pattern: &str, color: Rgba) -> Option<()> {
        let lines = geometry::hatching(pattern, path.bounds(), self.view, self.dpi)?;
        let mut mask = self.mask_of(Some(path), false)?;
        if let Some(clip) = &self.clip {
            mask.data_mut().iter_mut().zip(clip.mask.data()).for_each(|(own, &clip)| *own = clip.min(*own));
        }
        let stroke = Stroke { width: self.dpi as f32 / 72.0, ..Stroke::default() };
        self.pixmap.stroke_path(&lines, &paint(color), &stroke, Transform::identity(), Some(&mask));
        Some(())
    }

    fn blit(&mut self, stamp: Option<&Stamp>, x: f32, y: f32, color: Rgba) {
        if let Some(stamp) = stamp.filter(|_| color[3] > 0) {
            stamp.blit(&mut self.pixmap, self.clip.as_ref().map(|clip| &clip.mask), x as i32, y as i32, color);
        }
    }

    fn markers(&mut self, markers: &Markers) -> Result<(), Error> {
        const STEPS_PER_PIXEL: f32 = 8.0;
        let paths = |size: f32, width: f32| {
            let face = markers.shape.scaled(size);
            let stroke = Stroke { width, miter_limit: 3.0, ..Stroke::default() };
            let edge = face.as_ref().filter(|_| width > 0.0).and_then(|face| face.stroke(&stroke, 2.0));
            [face, edge]
        };
        let mut stamps = HashMap::new();
        for marker in markers.visible(self.view) {
            check(self.cancelled)?;
            let colors = [marker.fill, marker.edge];
            if marker.size + marker.width > MAX_STAMP_SIZE {
                for (path, color) in paths(marker.size, marker.width).into_iter().zip(colors) {
                    if let Some(path) =
                        path.and_then(|path| path.transform(Transform::from_translate(marker.x, marker.y)))
                    {
                        self.fill(&path, color, true);
                    }
                }
                continue;
            }
            if stamps.len() > MAX_CACHED_STAMPS {
                stamps.clear();
            }
            let key = [marker.size, marker.width].map(|length| (length * STEPS_PER_PIXEL).round() as u16);
            let pair = stamps.entry(key).or_insert_with(|| {
                let [size, width] = key.map(|steps| f32::from(steps) / STEPS_PER_PIXEL);
                paths(size, width).map(|path| Stamp::of(&path?.transform(Transform::from_translate(0.5, 0.5))?))
            });
            for (stamp, color) in pair.iter().zip(colors) {
                self.blit(stamp.as_ref(), marker.x.round(), marker.y.round(), color);
            }
        }
        Ok(())
    }

    fn label(&mut self, label: &Label) {
        let (x, y) = self.view.place(label.x, label.y);
        let place = Transform::from_rotate(-label.angle).post_translate(x.round() as f32, y.round() as f32);
        let Some(path) = text::outline(&label.text, label.font).and_then(|path| path.transform(place)) else { return };
        let bounds = path.bounds();
        if label.font.size > MAX_STAMP_SIZE || bounds.width() * bounds.height() > 1e5 {
            self.fill(&path, label.color, true);
        } else {
            self.blit(Stamp::of(&path).as_ref(), 0.0, 0.0, label.color);
        }
    }
}

fn paint([red, green, blue, alpha]: Rgba) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn everything(fill: Rgba) -> Item {
        filled(rectangle(0.0, 0.0, 20.0, 20.0), fill)
    }

    fn level(style: Style) -> Item {
        Item::Shape(line(&[0.0, 20.0], &[10.0, 10.0]), style)
    }

    #[test]
    fn a_later_item_covers_an_earlier_one() {
        let at = drawn([everything(RED), filled(rectangle(0.0, 0.0, 20.0, 5.0), BLUE)]);
        assert_eq!([at(3, 4), at(3, 5)], [BLUE, RED]);
    }

    #[test]
    fn a_clip_confines_what_follows_until_it_is_lifted() {
        let clip = Item::Clip(Some(rectangle(0.0, 0.0, 5.0, 5.0)));
        let at = drawn([clip, everything(RED), Item::Clip(None), filled(rectangle(9.0, 9.0, 12.0, 12.0), BLUE)]);
        assert_eq!([at(4, 4), at(5, 5), at(10, 10)], [RED, CLEAR, BLUE]);
    }

    #[test]
    fn a_nan_leaves_a_gap_in_a_line() {
        let at = drawn([Item::Shape(line(&[0.0, 5.0, f64::NAN, 15.0, 20.0], &[10.0; 5]), pen())]);
        assert_eq!([at(2, 10), at(10, 10), at(17, 10)], [RED, CLEAR, RED]);
    }

    #[test]
    fn dashes_start_at_their_offset() {
        let dashed = |dash_offset| drawn([level(Style { dashes: vec![4.0, 4.0], dash_offset, ..pen() })]);
        assert_eq!([0.0, 4.0].map(dashed).map(|at| [at(1, 10), at(5, 10)]), [[RED, CLEAR], [CLEAR, RED]]);
    }

    #[test]
    fn a_bar_thinner_than_a_pixel_still_shows() {
        assert!(drawn([filled(rectangle(5.0, 0.0, 5.4, 20.0), RED)])(5, 10)[3] > 0);
    }

    #[test]
    fn a_hatch_stays_within_its_shape() {
        let style = Style { hatch: Some(("|".into(), RED)), ..Style::default() };
        let at = drawn([Item::Shape(rectangle(0.0, 0.0, 10.0, 20.0), style)]);
        assert_eq!([at(0, 10), at(5, 10), at(12, 10)], [RED, CLEAR, CLEAR]);
    }

    #[test]
    fn markers_take_their_colours_in_turn() {
        let at = drawn([Item::Markers(squares(&[3.0, 9.0, 15.0], &[10.0; 3], &[RED, BLUE]))]);
        assert_eq!([at(3, 10), at(9, 10), at(15, 10), at(3, 15)], [RED, BLUE, RED, CLEAR]);
    }

    #[test]
    fn a_marker_too_large_for_a_stamp_is_drawn() {
        let markers = Markers { sizes: vec![200.0], ..squares(&[110.0], &[10.0], &[RED]) };
        let at = drawn([Item::Markers(markers)]);
        assert_eq!([at(9, 10), at(10, 10)], [CLEAR, RED]);
    }

    #[test]
    fn a_label_stands_on_its_baseline() {
        let at = drawn([label("I")]);
        assert_eq!([1, 2, 10, 19].map(|y| at(4, y)[3] > 200), [false, true, true, false]);
    }

    #[test]
    fn drawing_stops_when_it_is_cancelled() {
        assert!(matches!(draw(&scene([everything(RED)]), &|| true), Err(Error::Cancelled)));
    }

    #[test]
    fn an_empty_view_is_an_error() {
        let empty = Scene { view: Area { right: 0.0, ..VIEW }, ..scene([]) };
        assert!(matches!(draw(&empty, &|| false), Err(Error::Size(0, 20))));
    }
}
