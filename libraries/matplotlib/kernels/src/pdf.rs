//! Writing scenes as the pages of a PDF, in which shapes scale and text can be searched.
//!
//! Glyphs go into Type 3 fonts, which take the outlines of any typeface and need no subsetting.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use tiny_skia::{LineCap, LineJoin, Path, PathSegment, Pixmap, Point, Transform};

use crate::text::{self, Family, Font};
use crate::{Cancelled, Error, Item, Label, Outline, Rgba, Scene, Style, check, geometry};

/// The units in the em of a glyph, and the glyphs in one font.
const EM: f32 = 1000.0;
const FONT_SIZE: usize = 256;

struct Glyph {
    letter: char,
    width: f32,
    path: Option<Path>,
}

struct Book {
    pdf: Pdf,
    last_id: Ref,
    glyphs: Vec<Glyph>,
    numbers: HashMap<(char, Family, bool), usize>,
    /// The opacities of fills and of edges that are used together.
    opacities: BTreeSet<(u8, u8)>,
    images: Vec<Ref>,
}

pub fn write(scenes: &[Scene], cancelled: Cancelled) -> Result<Vec<u8>, Error> {
    let (glyphs, numbers, opacities, images) = Default::default();
    let mut book = Book { pdf: Pdf::new(), last_id: Ref::new(1), glyphs, numbers, opacities, images };
    let (catalogue, tree) = (book.id(), book.id());
    let mut pages = Vec::new();
    for scene in scenes {
        let (page, drawing) = (book.id(), book.draw(scene, cancelled)?);
        let (content, (width, height)) = (book.stream(drawing), scene.view.size());
        let points = |pixels| (f64::from(pixels) * 72.0 / scene.dpi) as f32;
        book.pdf
            .page(page)
            .parent(tree)
            .media_box(Rect::new(0.0, 0.0, points(width), points(height)))
            .contents(content);
        pages.push(page);
    }
    let glyphs = std::mem::take(&mut book.glyphs);
    let fonts: Vec<_> = glyphs.chunks(FONT_SIZE).map(|glyphs| book.font(glyphs)).collect();
    book.pdf.catalog(catalogue).pages(tree);
    let mut tree = book.pdf.pages(tree);
    let mut resources = tree.count(pages.len() as i32).kids(pages).resources();
    for (kind, prefix, ids) in [(&b"Font"[..], 'F', &fonts), (b"XObject", 'I', &book.images)] {
        let mut names = resources.insert(Name(kind)).dict();
        for (number, id) in ids.iter().enumerate() {
            names.pair(Name(format!("{prefix}{number}").as_bytes()), *id);
        }
    }
    let mut states = resources.ext_g_states();
    for &(fill, edge) in &book.opacities {
        let name = format!("A{fill}-{edge}");
        states.insert(Name(name.as_bytes())).dict().pair(Name(b"ca"), share(fill)).pair(Name(b"CA"), share(edge));
    }
    states.finish();
    resources.finish();
    tree.finish();
    Ok(book.pdf.finish())
}

fn share(channel: u8) -> f32 {
    f32::from(channel) / 255.0
}

fn deflated(data: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(data).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}

fn concat(out: &mut Content, by: Transform) {
    out.transform([by.sx, by.ky, by.kx, by.sy, by.tx, by.ty]);
}

fn trace(out: &mut Content, paths: &[Path]) {
    let mut last = Point::zero();
    for segment in paths.iter().flat_map(Path::segments) {
        last = match segment {
            PathSegment::MoveTo(to) => (out.move_to(to.x, to.y), to).1,
            PathSegment::LineTo(to) => (out.line_to(to.x, to.y), to).1,
            PathSegment::CubicTo(first, second, to) => {
                (out.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y), to).1
            }
            PathSegment::QuadTo(control, to) => {
                let [first, second] =
                    [last, to].map(|end| [end.x + 2.0 * control.x, end.y + 2.0 * control.y].map(|sum| sum / 3.0));
                out.cubic_to(first[0], first[1], second[0], second[1], to.x, to.y);
                to
            }
            PathSegment::Close => (out.close_path(), last).1,
        };
    }
}

fn clip(out: &mut Content, paths: &[Path]) {
    trace(out, paths);
    if paths.is_empty() {
        out.rect(0.0, 0.0, 0.0, 0.0);
    }
    out.clip_nonzero().end_path();
}

impl Book {
    fn id(&mut self) -> Ref {
        self.last_id.bump()
    }

    fn stream(&mut self, content: Content) -> Ref {
        let id = self.id();
        self.pdf.stream(id, &deflated(&content.finish())).filter(Filter::FlateDecode);
        id
    }

    fn colors(&mut self, out: &mut Content, fill: Rgba, edge: Rgba) {
        self.opacities.insert((fill[3], edge[3]));
        out.set_parameters(Name(format!("A{}-{}", fill[3], edge[3]).as_bytes()));
        out.set_fill_rgb(share(fill[0]), share(fill[1]), share(fill[2]));
        out.set_stroke_rgb(share(edge[0]), share(edge[1]), share(edge[2]));
    }

    /// It draws in pixels from the top left corner, as the other formats do.
    fn draw(&mut self, scene: &Scene, cancelled: Cancelled) -> Result<Content, Error> {
        let (view, scale, mut out) = (scene.view, (72.0 / scene.dpi) as f32, Content::new());
        out.transform([scale, 0.0, 0.0, -scale, 0.0, view.size().1 as f32 * scale]).save_state();
        for item in &scene.items {
            check(cancelled)?;
            if let Item::Clip(outline) = item {
                out.restore_state().save_state();
                if let Some(outline) = outline {
                    clip(&mut out, outline.path(view, None).as_slice());
                }
                continue;
            }
            out.save_state();
            match item {
                Item::Shape(outline, style) => self.shape(&mut out, outline, style, scene),
                Item::Label(label) => self.label(&mut out, label, scene),
                Item::Markers(markers) => {
                    let mut colors = None;
                    for marker in markers.visible(view) {
                        check(cancelled)?;
                        let edge = if marker.width > 0.0 { marker.edge } else { [0; 4] };
                        if colors.replace((marker.fill, edge)) != Some((marker.fill, edge)) {
                            self.colors(&mut out, marker.fill, edge);
                        }
                        let moved = |path: Path| path.transform(Transform::from_translate(marker.x, marker.y));
                        if let Some(path) = markers.shape.scaled(marker.size).and_then(moved) {
                            trace(out.set_line_width(marker.width), &[path]);
                            out.fill_nonzero_and_stroke();
                        }
                    }
                }
                Item::Mesh(mesh) => {
                    if let Some((x, y, pixmap)) = mesh.resample(view, cancelled)? {
                        let (width, height) = (pixmap.width() as f32, pixmap.height() as f32);
                        out.transform([width, 0.0, 0.0, -height, x as f32, y as f32 + height]);
                        out.x_object(Name(format!("I{}", self.images.len()).as_bytes()));
                        self.image(pixmap);
                    }
                }
                Item::Clip(_) => {}
            }
            out.restore_state();
        }
        out.restore_state();
        Ok(out)
    }

    fn shape(&mut self, out: &mut Content, outline: &Outline, style: &Style, scene: &Scene) {
        self.colors(out, style.fill, style.edge);
        if let Some(face) =
            (style.fill[3] > 0 || style.hatch.is_some()).then(|| outline.path(scene.view, None)).flatten()
        {
            let (bounds, face) = (face.bounds(), [face]);
            trace(out, &face);
            out.fill_nonzero();
            if let Some((pattern, color)) = &style.hatch {
                clip(out.save_state(), &face);
                self.colors(out, style.fill, *color);
                out.set_line_width(scene.dpi as f32 / 72.0);
                trace(out, geometry::hatching(pattern, bounds, scene.view, scene.dpi).as_slice());
                out.stroke().restore_state();
            }
        }
        if style.has_edge() {
            out.set_line_width(style.width).set_dash_pattern(style.dashes.iter().copied(), style.dash_offset);
            out.set_line_cap(match style.cap {
                LineCap::Butt => LineCapStyle::ButtCap,
                LineCap::Round => LineCapStyle::RoundCap,
                LineCap::Square => LineCapStyle::ProjectingSquareCap,
            });
            out.set_line_join(match style.join {
                LineJoin::Round => LineJoinStyle::RoundJoin,
                LineJoin::Bevel => LineJoinStyle::BevelJoin,
                _ => LineJoinStyle::MiterJoin,
            });
            trace(out, &outline.strokes(scene.view, style, None));
            out.stroke();
        }
    }

    fn label(&mut self, out: &mut Content, label: &Label, scene: &Scene) {
        let ((x, y), line) = (scene.view.place(label.x, label.y), text::lay_out(&label.text, label.font));
        self.colors(out, label.color, label.color);
        concat(out, Transform::from_translate(x as f32, y as f32).pre_rotate(-label.angle).pre_scale(1.0, -1.0));
        out.begin_text();
        for run in &line.runs {
            let Font { size, bold, italic, family, .. } = run.font;
            text::glyphs(&run.text, run.font, |letter, glyph, x, _| {
                let number = *self.numbers.entry((letter, family, bold)).or_insert_with(|| {
                    let scale = EM / glyph.units_per_em();
                    self.glyphs.push(Glyph {
                        letter,
                        width: glyph.advance() * scale,
                        path: text::path_of(glyph, scale),
                    });
                    self.glyphs.len() - 1
                });
                out.set_font(Name(format!("F{}", number / FONT_SIZE).as_bytes()), size);
                out.set_text_matrix([1.0, 0.0, if italic { text::SLANT } else { 0.0 }, 1.0, run.x + x, run.y]);
                out.show(Str(&[(number % FONT_SIZE) as u8]));
            });
        }
        out.end_text();
        for rule in &line.rules {
            out.rect(rule.x, rule.y, rule.length, rule.thickness).fill_nonzero();
        }
    }

    fn image(&mut self, pixmap: Pixmap) {
        let (id, mask, width, height) = (self.id(), self.id(), pixmap.width() as i32, pixmap.height() as i32);
        let pixels = pixmap.take_demultiplied();
        for (target, channels) in [(id, 0..3), (mask, 3..4)] {
            let plane: Vec<_> = pixels.chunks_exact(4).flat_map(|pixel| &pixel[channels.clone()]).copied().collect();
            let packed = deflated(&plane);
            let mut image = self.pdf.image_xobject(target, &packed);
            image.width(width).height(height).bits_per_component(8).filter(Filter::FlateDecode);
            if target == id {
                image.s_mask(mask).color_space().device_rgb();
            } else {
                image.color_space().device_gray();
            }
        }
        self.images.push(id);
    }

    fn font(&mut self, glyphs: &[Glyph]) -> Ref {
        let bounds = Rect::new(-EM, -EM, 2.0 * EM, 2.0 * EM);
        let system = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"UCS"), supplement: 0 };
        let (mut letters, mut drawings) = (UnicodeCmap::<u8>::new(Name(b"Letters"), system), Vec::new());
        for (code, glyph) in (0..=u8::MAX).zip(glyphs) {
            let mut out = Content::new();
            out.start_shape_glyph(glyph.width, bounds.x1, bounds.y1, bounds.x2, bounds.y2);
            if glyph.path.is_some() {
                trace(&mut out, glyph.path.as_slice());
                out.fill_nonzero();
            }
            drawings.push((format!("g{code}"), self.stream(out)));
            letters.pair(code, glyph.letter);
        }
        let (id, map) = (self.id(), self.id());
        self.pdf.cmap(map, &letters.finish());
        let mut font = self.pdf.type3_font(id);
        font.bbox(bounds).matrix([1.0 / EM, 0.0, 0.0, 1.0 / EM, 0.0, 0.0]).to_unicode(map);
        font.first_char(0).last_char((glyphs.len() - 1) as u8).widths(glyphs.iter().map(|glyph| glyph.width));
        font.encoding_custom().differences().consecutive(0, drawings.iter().map(|(name, _)| Name(name.as_bytes())));
        font.char_procs().pairs(drawings.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{label, scene};

    #[test]
    fn each_letter_is_stored_once_with_its_code_point() {
        let pages = [scene([label("a销")]), scene([label("销")])];
        let file = String::from_utf8_lossy(&write(&pages, &|| false).unwrap()).into_owned();
        assert!(file.contains("/Count 2") && file.contains("<01> <9500>") && file.contains("/LastChar 1"));
    }
}
