//! Binary formats, known by how they start.

use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use heimdall_archive::codec::Codec;
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::local;
use jiff::tz::TimeZone;

use super::Guess;

/// An offset, the bytes there, a description and a MIME type.
const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
    (257, b"ustar  \0", "POSIX tar archive (GNU)", "application/x-tar"),
    (257, b"ustar\0", "POSIX tar archive", "application/x-tar"),
    (0, b"PK\x05\x06", "Zip archive data (empty)", "application/zip"),
    (0, b"7z\xbc\xaf\x27\x1c", "7-zip archive data", "application/x-7z-compressed"),
    (0, b"Rar!\x1a\x07", "RAR archive data", "application/x-rar"),
    (0, b"!<arch>\n", "current ar archive", "application/x-archive"),
    (0, b"SQLite format 3\0", "SQLite 3.x database", "application/vnd.sqlite3"),
    (0, b"PAR1", "Apache Parquet", "application/octet-stream"),
    (0, b"\x93NUMPY", "NumPy data file", "application/octet-stream"),
    (0, b"\x89HDF\r\n", "Hierarchical Data Format (version 5) data", "application/x-hdf5"),
    (0, b"\0asm", "WebAssembly (wasm) binary module version 0x1 (MVP)", "application/wasm"),
    (0, b"\xca\xfe\xba\xbe", "compiled Java class data", "application/x-java-applet"),
    (0, b"\xcf\xfa\xed\xfe", "Mach-O 64-bit", "application/x-mach-binary"),
    (0, b"MZ\x90\0", "PE32 executable, for MS Windows", "application/vnd.microsoft.portable-executable"),
    (0, b"\xd0\xcf\x11\xe0", "Composite Document File V2 Document", "application/x-ole-storage"),
    (0, b"\xff\xd8\xff", "JPEG image data", "image/jpeg"),
    (0, b"II*\0", "TIFF image data, little-endian", "image/tiff"),
    (0, b"MM\0*", "TIFF image data, big-endian", "image/tiff"),
    (8, b"WEBPVP8", "RIFF (little-endian) data, Web/P image", "image/webp"),
    (8, b"WAVEfmt", "RIFF (little-endian) data, WAVE audio", "audio/x-wav"),
    (0, b"ID3\x03", "Audio file with ID3 version 2.3.0", "audio/mpeg"),
    (0, b"ID3\x04", "Audio file with ID3 version 2.4.0", "audio/mpeg"),
    (0, b"OggS\0", "Ogg data", "audio/ogg"),
    (0, b"fLaC\0", "FLAC audio bitstream data", "audio/flac"),
    (3, b"\x18ftyp", "ISO Media", "video/mp4"),
    (3, b"\x20ftyp", "ISO Media", "video/mp4"),
    (0, b"wOFF\0", "Web Open Font Format", "font/woff"),
    (0, b"wOF2\0", "Web Open Font Format (Version 2)", "font/woff2"),
    (0, b"-----BEGIN CERTIFICATE-----", "PEM certificate", "text/plain"),
];

pub(super) fn recognize(bytes: &[u8], is_whole: bool) -> Option<Guess> {
    let known =
        SIGNATURES.iter().find(|(offset, magic, ..)| bytes.get(*offset..).is_some_and(|rest| rest.starts_with(magic)));
    known.map(|&(.., description, mime)| Guess::binary(description, mime)).or_else(|| detailed(bytes, is_whole))
}

fn little(bytes: &[u8], at: usize, size: usize) -> Option<u32> {
    Some(bytes.get(at..at + size)?.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte)))
}

fn detailed(bytes: &[u8], is_whole: bool) -> Option<Guess> {
    let (description, mime) = match (Codec::detect(bytes), bytes) {
        (Some(Codec::Gzip), _) => (gzip(bytes, is_whole)?, "application/gzip"),
        (Some(Codec::Bzip2), _) => {
            (format!("bzip2 compressed data, block size = {}00k", char::from(bytes[3])), "application/x-bzip2")
        }
        (Some(Codec::Xz), _) => (
            format!("XZ compressed data, checksum {}", if bytes.get(7)? == &1 { "CRC32" } else { "CRC64" }),
            "application/x-xz",
        ),
        (Some(Codec::Zstd), _) => ("Zstandard compressed data (v0.8+), Dictionary ID: None".into(), "application/zstd"),
        (_, [b'P', b'K', 3, 4, ..]) => return zip(bytes),
        (_, [0x89, b'P', b'N', b'G', ..]) => (png(bytes).unwrap_or("PNG image data".into()), "image/png"),
        (_, [b'G', b'I', b'F', b'8', version @ (b'7' | b'9'), b'a', ..]) => {
            let size =
                little(bytes, 6, 2).zip(little(bytes, 8, 2)).map(|(width, height)| format!(" {width} x {height}"));
            (format!("GIF image data, version 8{}a,{}", char::from(*version), size.unwrap_or_default()), "image/gif")
        }
        (_, [b'%', b'P', b'D', b'F', b'-', ..]) => {
            (format!("PDF document, version {}", bytes.get(5..8)?.as_bstr()), "application/pdf")
        }
        (_, [0x7f, b'E', b'L', b'F', class, order, ..]) => {
            let (kind, mime) = match little(bytes, 16, 2) {
                Some(1) => (" relocatable", "application/x-object"),
                Some(2) => (" executable", "application/x-executable"),
                Some(3) if bytes.contains_str("/ld-") => (" pie executable", "application/x-pie-executable"),
                Some(3) => (" shared object", "application/x-sharedlib"),
                _ => ("", "application/octet-stream"),
            };
            let machine = [(0x3e, ", x86-64"), (0xb7, ", ARM aarch64")]
                .into_iter()
                .find(|(code, _)| little(bytes, 18, 2) == Some(*code));
            let (bits, order) = (if *class == 1 { 32 } else { 64 }, if *order == 1 { "LSB" } else { "MSB" });
            (format!("ELF {bits}-bit {order}{kind}{}", machine.map_or("", |(_, name)| name)), mime)
        }
        _ => return None,
    };
    Some(Guess::binary(description, mime))
}

fn gzip(bytes: &[u8], is_whole: bool) -> Option<String> {
    let decoder = flate2::bufread::GzDecoder::new(bytes);
    let (header, mut parts) = (decoder.header()?, vec!["gzip compressed data".to_owned()]);
    parts.extend(header.filename().map(|name| format!("was \"{}\"", name.as_bstr())));
    if header.mtime() > 0 {
        let time = local(SystemTime::UNIX_EPOCH + Duration::from_secs(header.mtime().into()), &TimeZone::UTC);
        parts.push(format!("last modified: {}", strftime(b"%c", &time).as_bstr()));
    }
    parts.extend(
        [(2, "max compression"), (4, "max speed")]
            .into_iter()
            .filter(|(flag, _)| bytes[8] == *flag)
            .map(|(_, text)| text.into()),
    );
    parts.extend((header.operating_system() == 3).then(|| "from Unix".into()));
    parts.extend(
        little(bytes, bytes.len() - 4, 4).filter(|_| is_whole).map(|size| format!("original size modulo 2^32 {size}")),
    );
    Some(parts.join(", "))
}

fn png(bytes: &[u8]) -> Option<String> {
    let (width, height) = (little(bytes, 16, 4)?.swap_bytes(), little(bytes, 20, 4)?.swap_bytes());
    let &[depth, color, _, _, interlace] = bytes.get(24..29)? else { return None };
    let color =
        [" grayscale", "", "/color RGB", " colormap", " gray+alpha", "", "/color RGBA"].get(usize::from(color))?;
    Some(format!(
        "PNG image data, {width} x {height}, {depth}-bit{color}, {}interlaced",
        if interlace == 0 { "non-" } else { "" }
    ))
}

fn zip(bytes: &[u8]) -> Option<Guess> {
    let documents = [
        (
            "word/document.xml",
            "Microsoft Word 2007+",
            "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        ),
        (
            "xl/workbook.xml",
            "Microsoft Excel 2007+",
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        ),
        (
            "ppt/presentation.xml",
            "Microsoft PowerPoint 2007+",
            "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        ),
        ("META-INF/MANIFEST.MF", "Java archive data (JAR)", "application/java-archive"),
    ];
    if let Some((_, description, mime)) = documents.into_iter().find(|(member, ..)| bytes.contains_str(member)) {
        return Some(Guess::binary(description, mime));
    }
    let (version, method) = (bytes.get(4)?, if little(bytes, 8, 2)? == 0 { "store" } else { "deflate" });
    let description = format!(
        "Zip archive data, at least v{}.{} to extract, compression method={method}",
        version / 10,
        version % 10
    );
    Some(Guess::binary(description, "application/zip"))
}
