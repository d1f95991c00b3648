//! Image files: writing, reading and scaling down.

use std::io::Cursor;

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::jpeg::{JpegEncoder, PixelDensity};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{Delay, Frame, Limits, RgbaImage};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader};

use crate::{Cancelled, Error, Format, check};

/// Models scale a larger image down themselves.
const MAX_SIDE: u32 = 1568;
/// Well within what clients accept, even in base64.
const MAX_FILE_SIZE: usize = 1 << 20;
/// The signature and the `IHDR` chunk come first, and have a fixed length.
const PNG_HEADER_END: usize = 33;

/// An image that is fit to send to a model.
pub struct Preview {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    pub size: (u32, u32),
    pub original_size: (u32, u32),
}

/// The file records `dpi`, from which a document takes the size of a picture on its page.
pub(crate) fn encode(image: RgbaImage, format: Format, dpi: Option<f64>) -> Result<Vec<u8>, Error> {
    let ((width, height), mut file) = (image.dimensions(), Vec::new());
    match format {
        Format::Rgba => return Ok(image.into_raw()),
        Format::Jpeg { quality } => {
            let on_white = |&[red, green, blue, alpha]: &[u8; 4]| {
                [red, green, blue].map(|value| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8)
            };
            let pixels: Vec<_> = image.as_chunks().0.iter().flat_map(on_white).collect();
            let mut encoder = JpegEncoder::new_with_quality(&mut file, quality);
            if let Some(dpi) = dpi {
                encoder.set_pixel_density(PixelDensity::dpi(dpi.round() as u16));
            }
            encoder.encode(&pixels, width, height, ExtendedColorType::Rgb8)?;
        }
        Format::Png | Format::Svg => {
            PngEncoder::new_with_quality(&mut file, CompressionType::Level(2), FilterType::Up).write_image(
                &image,
                width,
                height,
                ExtendedColorType::Rgba8,
            )?;
            if let Some(dpi) = dpi {
                file.splice(PNG_HEADER_END..PNG_HEADER_END, density_chunk(dpi));
            }
        }
    }
    Ok(file)
}

/// PNG's `pHYs` chunk, which the encoder has no way to write.
fn density_chunk(dpi: f64) -> Vec<u8> {
    const UNIT_IS_METRE: u8 = 1;
    let per_metre = ((dpi / 0.0254).round() as u32).to_be_bytes();
    let (body, mut crc) = ([&b"pHYs"[..], &per_metre, &per_metre, &[UNIT_IS_METRE]].concat(), flate2::Crc::new());
    crc.update(&body);
    [&9_u32.to_be_bytes()[..], &body, &crc.sum().to_be_bytes()].concat()
}

/// A GIF that shows each of our own PNG files in turn, for ever.
pub fn animate(frames: &[&[u8]], milliseconds: u32, cancelled: Cancelled) -> Result<Vec<u8>, Error> {
    /// From 1 to 30. A chart has few colours, so a quick choice of them is a good one.
    const SPEED: i32 = 20;
    let (mut file, delay) = (Vec::new(), Delay::from_numer_denom_ms(milliseconds, 1));
    let mut encoder = GifEncoder::new_with_speed(&mut file, SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    for frame in frames {
        check(cancelled)?;
        encoder.encode_frame(Frame::from_parts(image::load_from_memory(frame)?.into_rgba8(), 0, 0, delay))?;
    }
    drop(encoder);
    Ok(file)
}

/// Whether a file starts as an image of a kind that can be read.
pub fn is_image(file: &[u8]) -> bool {
    image::guess_format(file).is_ok_and(|format| format.reading_enabled())
}

/// Refuses, from its header alone, an image whose pixels would take more than `memory` bytes.
fn open(file: &[u8], memory: u64) -> Result<(DynamicImage, Orientation), ImageError> {
    let (mut reader, mut limits) = (ImageReader::new(Cursor::new(file)).with_guessed_format()?, Limits::default());
    limits.max_alloc = Some(memory);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    limits.reserve(decoder.total_bytes().max((u64::from(width) * u64::from(height)).saturating_mul(4)))?;
    let orientation = decoder.orientation()?;
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

/// The width, the height, the number of channels and their bytes.
pub fn decode(file: &[u8], memory: u64) -> Result<(u32, u32, u8, Vec<u8>), Error> {
    let (image, _) = open(file, memory)?;
    let (width, height, color) = (image.width(), image.height(), image.color());
    let channels = if color.has_alpha() { 4 } else { color.channel_count() };
    let pixels =
        image.into_rgba8().as_chunks::<4>().0.iter().flat_map(|pixel| &pixel[..channels.into()]).copied().collect();
    Ok((width, height, channels, pixels))
}

/// The file itself if it will do, and otherwise a smaller copy.
pub fn preview(file: &[u8], memory: u64) -> Result<Preview, Error> {
    let (format, (image, orientation)) = (image::guess_format(file)?, open(file, memory)?);
    let original_size @ (width, height) = (image.width(), image.height());
    let longest = width.max(height).max(1);
    if longest <= MAX_SIDE && file.len() <= MAX_FILE_SIZE && format != ImageFormat::Bmp {
        return Ok(Preview {
            bytes: file.into(),
            media_type: format.to_mime_type(),
            size: original_size,
            original_size,
        });
    }
    let scaled = |side| (u64::from(side) * u64::from(longest.min(MAX_SIDE)) / u64::from(longest)).max(1) as u32;
    let mut small = DynamicImage::from(image::imageops::thumbnail(&image.into_rgba8(), scaled(width), scaled(height)));
    small.apply_orientation(orientation);
    let small = small.into_rgba8();
    let size = small.dimensions();
    if format != ImageFormat::Jpeg {
        let bytes = encode(small.clone(), Format::Png, None)?;
        if bytes.len() <= MAX_FILE_SIZE {
            return Ok(Preview { bytes, media_type: "image/png", size, original_size });
        }
    }
    Ok(Preview {
        bytes: encode(small, Format::Jpeg { quality: 80 }, None)?,
        media_type: "image/jpeg",
        size,
        original_size,
    })
}

#[cfg(test)]
mod tests {
    use image::AnimationDecoder;
    use image::codecs::gif::GifDecoder;

    use super::*;

    const MEMORY: u64 = 1 << 24;

    fn png(width: u32, height: u32, color: [u8; 4]) -> Vec<u8> {
        encode(RgbaImage::from_pixel(width, height, color.into()), Format::Png, Some(100.0)).unwrap()
    }

    #[test]
    fn a_png_keeps_its_pixels() {
        assert_eq!(decode(&png(1, 2, [1, 2, 3, 4]), MEMORY).unwrap(), (1, 2, 4, [1, 2, 3, 4].repeat(2)));
    }

    #[test]
    fn a_png_records_its_dpi() {
        // As matplotlib writes it for 100 dpi.
        assert_eq!(png(1, 1, [0; 4])[33..54], *b"\0\0\0\x09pHYs\0\0\x0fa\0\0\x0fa\x01\xa8?\xa7i");
    }

    #[test]
    fn a_jpeg_is_white_where_the_picture_is_clear() {
        let jpeg = encode(RgbaImage::new(1, 1), Format::Jpeg { quality: 90 }, None).unwrap();
        assert_eq!(decode(&jpeg, MEMORY).unwrap().3, [255; 3]);
    }

    #[test]
    fn an_image_past_the_memory_limit_is_refused() {
        assert!(decode(&png(100, 100, [0; 4]), 39_999).unwrap_err().is_too_large());
    }

    #[test]
    fn a_small_image_is_its_own_preview() {
        let file = png(9, 9, [0; 4]);
        assert_eq!(preview(&file, MEMORY).unwrap().bytes, file);
    }

    #[test]
    fn a_long_image_is_scaled_down_in_proportion() {
        let preview = preview(&png(2 * MAX_SIDE, 4, [0; 4]), MEMORY).unwrap();
        assert_eq!((preview.size, preview.original_size), ((MAX_SIDE, 2), (2 * MAX_SIDE, 4)));
    }

    #[test]
    fn a_gif_has_each_frame_with_its_delay() {
        let gif = animate(&[&png(2, 2, [255; 4]), &png(2, 2, [0, 0, 0, 255])], 250, &|| false).unwrap();
        let frames = GifDecoder::new(Cursor::new(gif)).unwrap().into_frames();
        assert_eq!(frames.map(|frame| frame.unwrap().delay().numer_denom_ms()).collect::<Vec<_>>(), [(250, 1); 2]);
    }
}
