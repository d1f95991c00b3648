//! The compression formats.

use std::io::{self, BufRead, Read, Write};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use heimdall_base::CancelToken;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::damaged;

/// The most memory that an xz or zstd stream may ask of its decoder.
const MAX_WINDOW: u32 = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

/// What gzip remembers of the original file.
#[derive(Default)]
pub struct Origin<'a> {
    pub name: Option<&'a [u8]>,
    pub modified: u32,
}

impl Codec {
    pub const ALL: [Self; 4] = [Self::Gzip, Self::Bzip2, Self::Xz, Self::Zstd];

    pub fn detect(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["gzip", "bzip2", "xz", "zstd"][self as usize]
    }

    /// The usual suffix, and the one that stands for `.tar` and it.
    pub fn suffixes(self) -> [&'static str; 2] {
        [[".gz", ".tgz"], [".bz2", ".tbz2"], [".xz", ".txz"], [".zst", ".tzst"]][self as usize]
    }

    /// The format that `input` starts with, and all of `input` still to be read.
    pub fn sniff<R: BufRead>(mut input: R) -> io::Result<(Option<Self>, impl BufRead + use<R>)> {
        let mut start = Vec::new();
        input.by_ref().take(6).read_to_end(&mut start)?;
        Ok((Self::detect(&start), io::Cursor::new(start).chain(input)))
    }

    /// The content of `input`, compressed or not.
    pub fn unwrap<'a>(input: impl BufRead + 'a, cancel: &CancelToken) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match Self::sniff(input)? {
            (Some(codec), input) => Box::new(codec.decoder(input, cancel)?),
            (None, input) => Box::new(input),
        })
    }

    /// Gives the content of `input`, compressed or not, to `read`. Garbage after gzip is an error once that is done.
    pub fn read_whole<T, E: From<io::Error>>(
        input: impl BufRead,
        cancel: &CancelToken,
        read: impl FnOnce(&mut dyn Read) -> Result<T, E>,
    ) -> Result<T, E> {
        let (codec, mut input) = Self::sniff(input)?;
        let Some(codec) = codec else { return read(&mut input) };
        let mut content = codec.decoder(&mut input, cancel)?;
        let result = read(&mut content)?;
        io::copy(&mut content, &mut io::sink())?;
        drop(content);
        match codec.garbage_warning(input)? {
            Some(warning) if codec == Self::Gzip => Err(damaged(warning).into()),
            _ => Ok(result),
        }
    }

    /// What the real tool says of `rest`, which its [`decoder`](Self::decoder) left unread. Zeros after gzip are padding.
    pub fn garbage_warning(self, mut rest: impl BufRead) -> io::Result<Option<&'static str>> {
        while let chunk @ [_, ..] = rest.fill_buf()? {
            match self {
                Self::Gzip if chunk.iter().all(|byte| *byte == 0) => {}
                Self::Gzip => return Ok(Some("decompression OK, trailing garbage ignored")),
                _ => return Ok(Some("trailing garbage after EOF ignored")),
            }
            let length = chunk.len();
            rest.consume(length);
        }
        Ok(None)
    }

    /// Reads one compressed stream after the other. For gzip and bzip2 it stops before anything else.
    pub fn decoder<'a, R: BufRead + 'a>(self, input: R, cancel: &CancelToken) -> io::Result<impl Read + use<'a, R>> {
        let inner: Box<dyn Read + 'a> = match self {
            Self::Gzip => Box::new(Frames(Some(GzDecoder::new(input)))),
            Self::Bzip2 => Box::new(Frames(Some(BzDecoder::new(input)))),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(input, true, MAX_WINDOW >> 10)),
            Self::Zstd => Box::new(Frames(zstd_frame(input)?)),
        };
        Ok(Cancellable { inner, cancel: cancel.clone() })
    }

    /// `level` is from 1 to 9.
    pub fn encoder<W: Write>(self, out: W, level: u32, origin: Origin) -> io::Result<Encoder<W>> {
        Ok(match self {
            Self::Gzip => {
                let header = flate2::GzBuilder::new().mtime(origin.modified).operating_system(3);
                let header = origin.name.into_iter().fold(header, flate2::GzBuilder::filename);
                Encoder::Gzip(Box::new(header.write(out, flate2::Compression::new(level))))
            }
            Self::Bzip2 => Encoder::Bzip2(bzip2::write::BzEncoder::new(out, bzip2::Compression::new(level))),
            // Higher presets ask for hundreds of megabytes.
            Self::Xz => {
                Encoder::Xz(Box::new(lzma_rust2::XzWriter::new(out, lzma_rust2::XzOptions::with_preset(level.min(6)))?))
            }
            Self::Zstd => Encoder::Zstd(out, Vec::new()),
        })
    }
}

/// A few bytes of input can stand for gigabytes, so it is the output that checks the token.
struct Cancellable<R> {
    inner: R,
    cancel: CancelToken,
}

impl<R: Read> Read for Cancellable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancel.check()?;
        self.inner.read(buffer)
    }
}

/// A decoder of one of several streams that follow each other.
trait Frame: Read + Sized {
    fn next(self) -> io::Result<Option<Self>>;
}

struct Frames<F>(Option<F>);

impl<F: Frame> Read for Frames<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.0 {
            match frame.read(buffer)? {
                0 if !buffer.is_empty() => self.0 = self.0.take().map_or(Ok(None), F::next)?,
                count => return Ok(count),
            }
        }
        Ok(0)
    }
}

impl<R: BufRead> Frame for GzDecoder<R> {
    fn next(self) -> io::Result<Option<Self>> {
        let mut input = self.into_inner();
        Ok(matches!(input.fill_buf()?, [0x1f] | [0x1f, 0x8b, ..]).then(|| Self::new(input)))
    }
}

impl<R: BufRead> Frame for BzDecoder<R> {
    fn next(self) -> io::Result<Option<Self>> {
        let mut input = self.into_inner();
        Ok(matches!(input.fill_buf()?, [b'B'] | [b'B', b'Z', ..]).then(|| Self::new(input)))
    }
}

impl<R: BufRead> Frame for StreamingDecoder<R, FrameDecoder> {
    fn next(self) -> io::Result<Option<Self>> {
        let (input, decoder) = self.into_parts();
        match decoder.get_checksum_from_data().zip(decoder.get_calculated_checksum()) {
            Some((stored, found)) if stored != found => Err(damaged("the data does not match its checksum")),
            _ => zstd_frame(input),
        }
    }
}

fn zstd_frame<R: BufRead>(mut input: R) -> io::Result<Option<StreamingDecoder<R, FrameDecoder>>> {
    while let Some(&first) = input.fill_buf()?.first() {
        if first == 0x28 {
            let decoder = StreamingDecoder::new_with_max_window_size(input, MAX_WINDOW.into());
            return decoder.map(Some).map_err(|error| damaged(error.to_string()));
        }
        let Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) =
            FrameDecoder::new().init(&mut input)
        else {
            return Err(damaged("unsupported format"));
        };
        io::copy(&mut input.by_ref().take(length.into()), &mut io::sink())?;
    }
    Ok(None)
}

pub enum Encoder<W: Write> {
    Plain(W),
    Gzip(Box<flate2::write::GzEncoder<W>>),
    Bzip2(bzip2::write::BzEncoder<W>),
    Xz(Box<lzma_rust2::XzWriter<W>>),
    /// The crate compresses only what it can read to the end, so each full buffer becomes a frame.
    Zstd(W, Vec<u8>),
}

const ZSTD_FRAME: usize = 4 << 20;

impl<W: Write> Encoder<W> {
    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::Plain(out) => Ok(out),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Bzip2(encoder) => encoder.finish(),
            Self::Xz(encoder) => encoder.finish(),
            Self::Zstd(mut out, held) => {
                out.write_all(&compress_to_vec(&held[..], CompressionLevel::Fastest)).map(|()| out)
            }
        }
    }
}

impl<W: Write> Write for Encoder<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(out) => out.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
            Self::Bzip2(encoder) => encoder.write(bytes),
            Self::Xz(encoder) => encoder.write(bytes),
            Self::Zstd(out, held) => {
                if held.len() >= ZSTD_FRAME {
                    out.write_all(&compress_to_vec(held.drain(..).as_slice(), CompressionLevel::Fastest))?;
                }
                held.write(bytes)
            }
        }
    }

    /// Nothing is of use to a reader before [`finish`](Self::finish).
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
