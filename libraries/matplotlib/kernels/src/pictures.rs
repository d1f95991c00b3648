//! Image files: writing, reading and scaling down.

use std::io::Cursor;

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{Delay, Frame, Limits, RgbaImage};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader};

use crate::{Cancelled, Error, Format, check};

/// Models scale a larger image down themselves.
const LONGEST_SIDE: u32 = 1568;
/// Well within what clients accept, even in base64.
const LARGEST_FILE: usize = 1 << 20;

/// An image that is fit to send to a model.
pub struct Preview {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    pub size: (u32, u32),
    pub original_size: (u32, u32),
}

pub(crate) fn encode(image: RgbaImage, format: Format) -> Result<Vec<u8>, Error> {
    let ((width, height), mut file) = (image.dimensions(), Vec::new());
    match format {
        Format::Rgba => return Ok(image.into_raw()),
        Format::Jpeg { quality } => {
            let on_white = |&[red, green, blue, alpha]: &[u8; 4]| {
                [red, green, blue].map(|value| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8)
            };
            let pixels: Vec<_> = image.as_chunks().0.iter().flat_map(on_white).collect();
            JpegEncoder::new_with_quality(&mut file, quality).encode(
                &pixels,
                width,
                height,
                ExtendedColorType::Rgb8,
            )?;
        }
        Format::Png | Format::Svg => PngEncoder::new_with_quality(&mut file, CompressionType::Level(2), FilterType::Up)
            .write_image(&image, width, height, ExtendedColorType::Rgba8)?,
    }
    Ok(file)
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
    if longest <= LONGEST_SIDE && file.len() <= LARGEST_FILE && format != ImageFormat::Bmp {
        return Ok(Preview {
            bytes: file.into(),
            media_type: format.to_mime_type(),
            size: original_size,
            original_size,
        });
    }
    let scaled = |side| (u64::from(side) * u64::from(longest.min(LONGEST_SIDE)) / u64::from(longest)).max(1) as u32;
    let mut small = DynamicImage::from(image::imageops::thumbnail(&image.into_rgba8(), scaled(width), scaled(height)));
    small.apply_orientation(orientation);
    let small = small.into_rgba8();
    let size = small.dimensions();
    if format != ImageFormat::Jpeg {
        let bytes = encode(small.clone(), Format::Png)?;
        if bytes.len() <= LARGEST_FILE {
            return Ok(Preview { bytes, media_type: "image/png", size, original_size });
        }
    }
    Ok(Preview { bytes: encode(small, Format::Jpeg { quality: 80 })?, media_type: "image/jpeg", size, original_size })
}
