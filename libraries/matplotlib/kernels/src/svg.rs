//! Writing a scene as SVG, in which text stays text.

use std::fmt::{self, Display, Formatter, Write};

use data_encoding::BASE64;
use image::RgbaImage;
use tiny_skia::{LineCap, LineJoin, Path, PathSegment};

use crate::{Cancelled, Error, Format, Item, Label, Outline, Rgba, Scene, Style, check, geometry, pictures, text};

/// Writing to a string cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => { _ = writeln!($out, $($format)*) };
}

pub fn write(scene: &Scene, cancelled: Cancelled) -> Result<String, Error> {
    let (view, mut out, mut is_clipped) = (scene.view, String::new(), false);
    let (width, height) = view.size();
    let points = |pixels| Number((f64::from(pixels) * 72.0 / scene.dpi) as f32);
    put!(out, r#"<?xml version="1.0" encoding="utf-8"?>"#);
    put!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#);
    put!(out, r#" width="{}pt" height="{}pt" viewBox="0 0 {width} {height}">"#, points(width), points(height));
    for (id, item) in scene.items.iter().enumerate() {
        check(cancelled)?;
        match item {
            Item::Clip(outline) => {
                if std::mem::replace(&mut is_clipped, outline.is_some()) {
                    put!(out, "</g>");
                }
                if let Some(outline) = outline {
                    open_clip(&mut out, id, outline.path(view, None).as_slice());
                }
            }
            Item::Shape(outline, style) => shape(&mut out, id, outline, style, scene),
            Item::Markers(markers) => {
                let (mut size, mut count) = (f32::NAN, 0);
                for marker in markers.visible(view) {
                    check(cancelled)?;
                    if marker.size != size {
                        (size, count) = (marker.size, count + 1);
                        let path = markers.shape.scaled(size);
                        put!(out, r#"<defs><path id="m{id}-{count}" d="{}"/></defs>"#, Data(path.as_slice()));
                    }
                    let [x, y, width] = [marker.x, marker.y, marker.width].map(Number);
                    let (fill, edge) = (Paint("fill", marker.fill), Paint("stroke", marker.edge));
                    put!(
                        out,
                        r##"<use xlink:href="#m{id}-{count}" x="{x}" y="{y}" {fill} {edge} stroke-width="{width}"/>"##
                    );
                }
            }
            Item::Label(text) => label(&mut out, text, scene),
            Item::Mesh(mesh) => {
                let Some((x, y, pixmap)) = mesh.resample(view, cancelled)? else { continue };
                let (width, height) = (pixmap.width(), pixmap.height());
                let image = RgbaImage::from_raw(width, height, pixmap.take_demultiplied());
                let png =
                    BASE64.encode(&pictures::encode(image.ok_or(Error::Size(width, height))?, Format::Png, None)?);
                put!(out, r#"<image x="{x}" y="{y}" width="{width}" height="{height}""#);
                put!(out, r#" xlink:href="data:image/png;base64,{png}"/>"#);
            }
        }
    }
    put!(out, "{}</svg>", if is_clipped { "</g>" } else { "" });
    Ok(out)
}

fn open_clip(out: &mut String, id: usize, paths: &[Path]) {
    put!(out, r#"<clipPath id="c{id}"><path d="{}"/></clipPath><g clip-path="url(#c{id})">"#, Data(paths));
}

fn shape(out: &mut String, id: usize, outline: &Outline, style: &Style, scene: &Scene) {
    let has_face = style.fill[3] > 0 || style.hatch.is_some();
    if let Some(face) = has_face.then(|| outline.path(scene.view, None)).flatten() {
        let (bounds, face) = (face.bounds(), [face]);
        let rendering = if style.crisp { r#" shape-rendering="crispEdges""# } else { "" };
        put!(out, r#"<path d="{}" {}{rendering}/>"#, Data(&face), Paint("fill", style.fill));
        if let Some((pattern, color)) = &style.hatch {
            let lines = geometry::hatching(pattern, bounds, scene.view, scene.dpi);
            let (paint, width) = (Paint("stroke", *color), Number(scene.dpi as f32 / 72.0));
            open_clip(out, id, &face);
            put!(out, r#"<path d="{}" fill="none" {paint} stroke-width="{width}"/></g>"#, Data(lines.as_slice()));
        }
    }
    if !style.has_edge() {
        return;
    }
    let cap = match style.cap {
        LineCap::Butt => "butt",
        LineCap::Round => "round",
        LineCap::Square => "square",
    };
    let join = match style.join {
        LineJoin::Round => "round",
        LineJoin::Bevel => "bevel",
        _ => "miter",
    };
    let (paint, width) = (Paint("stroke", style.edge), Number(style.width));
    let dashes: Vec<_> = style.dashes.iter().map(|&length| Number(length).to_string()).collect();
    let dashes = if dashes.is_empty() {
        String::new()
    } else {
        format!(r#" stroke-dasharray="{}" stroke-dashoffset="{}""#, dashes.join(" "), Number(style.dash_offset))
    };
    put!(out, r#"<path d="{}" fill="none" {paint}"#, Data(&outline.strokes(scene.view, style, None)));
    put!(out, r#" stroke-width="{width}" stroke-linecap="{cap}" stroke-linejoin="{join}"{dashes}/>"#);
}

fn label(out: &mut String, label: &Label, scene: &Scene) {
    let ((x, y), line) = (scene.view.place(label.x, label.y), text::lay_out(&label.text, label.font));
    let ([x, y, angle], paint) = ([x as f32, y as f32, -label.angle].map(Number), Paint("fill", label.color));
    let family = if label.font.family == text::Family::Mono {
        "DejaVu Sans Mono, monospace"
    } else {
        "DejaVu Sans, Verdana, sans-serif"
    };
    put!(out, r#"<g transform="translate({x} {y}) rotate({angle})" {paint} font-family="{family}">"#);
    for run in &line.runs {
        let [x, y, size] = [run.x, -run.y, run.font.size].map(Number);
        let weight = if run.font.bold { r#" font-weight="bold""# } else { "" };
        let slant = if run.font.italic { r#" font-style="oblique""# } else { "" };
        let text = Escaped(&run.text);
        put!(out, r#"<text x="{x}" y="{y}" font-size="{size}"{weight}{slant} xml:space="preserve">{text}</text>"#);
    }
    for rule in &line.rules {
        let [x, y, width, height] = [rule.x, -rule.y - rule.thickness, rule.length, rule.thickness].map(Number);
        put!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"/>"#);
    }
    put!(out, "</g>");
}

struct Number(f32);
/// An attribute's name, and its colour.
struct Paint(&'static str, Rgba);
struct Data<'a>(&'a [Path]);
struct Escaped<'a>(&'a str);

impl Display for Number {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        // Adding zero drops the sign of a negative one.
        write!(out, "{}", if self.0.is_finite() { (self.0 * 100.0).round() / 100.0 + 0.0 } else { 0.0 })
    }
}

impl Display for Paint {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(name, [red, green, blue, alpha]) = *self;
        if alpha == 0 {
            return write!(out, r#"{name}="none""#);
        }
        write!(out, r##"{name}="#{red:02x}{green:02x}{blue:02x}""##)?;
        if alpha < 255 { write!(out, r#" {name}-opacity="{}""#, Number(f32::from(alpha) / 255.0)) } else { Ok(()) }
    }
}

impl Display for Data<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for segment in self.0.iter().flat_map(Path::segments) {
            let (letter, points): (_, &[_]) = match segment {
                PathSegment::MoveTo(to) => ('M', &[to]),
                PathSegment::LineTo(to) => ('L', &[to]),
                PathSegment::QuadTo(control, to) => ('Q', &[control, to]),
                PathSegment::CubicTo(first, second, to) => ('C', &[first, second, to]),
                PathSegment::Close => ('Z', &[]),
            };
            out.write_char(letter)?;
            points.iter().try_for_each(|point| write!(out, "{} {} ", Number(point.x), Number(point.y)))?;
        }
        Ok(())
    }
}

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            // XML cannot hold these at all.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.write_char(' '),
            _ => out.write_char(letter),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{RED, label, line, pen, rectangle, scene, squares};

    fn svg(items: impl Into<Vec<Item>>) -> String {
        write(&scene(items), &|| false).unwrap()
    }

    #[test]
    fn markup_and_control_characters_in_a_label_stay_text() {
        assert!(svg([label("<a> & \0b")]).contains(">&lt;a&gt; &amp;  b</text>"));
    }

    #[test]
    fn the_size_is_in_points() {
        let sharp = Scene { dpi: 144.0, ..scene([]) };
        assert!(write(&sharp, &|| false).unwrap().contains(r#"width="10pt" height="10pt" viewBox="0 0 20 20""#));
    }

    #[test]
    fn every_clip_is_closed() {
        let clip = || Item::Clip(Some(rectangle(0.0, 0.0, 5.0, 5.0)));
        let text = svg([clip(), clip(), Item::Clip(None), clip()]);
        assert_eq!([text.matches("<g ").count(), text.matches("</g>").count()], [3, 3]);
    }

    #[test]
    fn markers_of_one_size_share_a_path() {
        let text = svg([Item::Markers(squares(&[3.0, 9.0], &[5.0; 2], &[RED]))]);
        assert_eq!([text.matches("<path ").count(), text.matches("<use ").count()], [1, 2]);
    }

    #[test]
    fn dashes_keep_their_offset() {
        let style = Style { dashes: vec![4.0, 2.0], dash_offset: 1.0, ..pen() };
        let text = svg([Item::Shape(line(&[0.0, 9.0], &[0.0, 9.0]), style)]);
        assert!(text.contains(r#"stroke-dasharray="4 2" stroke-dashoffset="1""#));
    }

    #[test]
    fn a_translucent_colour_has_an_opacity() {
        assert_eq!(Paint("fill", [255, 0, 16, 51]).to_string(), r##"fill="#ff0010" fill-opacity="0.2""##);
    }

    #[test]
    fn numbers_are_short_and_always_finite() {
        assert_eq!([1.236, -0.001, f32::NAN].map(|value| Number(value).to_string()), ["1.24", "0", "0"]);
    }
}
