//! The digests that the checksum utilities know.

use std::io;

use data_encoding::HEXLOWER;
use heimdall_command::Input;
use sha2::Digest;

#[derive(Clone, Copy)]
pub(super) struct Algorithm {
    /// As in `sha256sum`.
    pub name: &'static str,
    pub digits: usize,
    pub digest: fn(&mut Input) -> io::Result<String>,
}

pub(super) const ALGORITHMS: [Algorithm; 6] = [
    Algorithm { name: "md5", digits: 32, digest: digest::<md5::Md5> },
    Algorithm { name: "sha1", digits: 40, digest: digest::<sha1::Sha1> },
    Algorithm { name: "sha224", digits: 56, digest: digest::<sha2::Sha224> },
    Algorithm { name: "sha256", digits: 64, digest: digest::<sha2::Sha256> },
    Algorithm { name: "sha384", digits: 96, digest: digest::<sha2::Sha384> },
    Algorithm { name: "sha512", digits: 128, digest: digest::<sha2::Sha512> },
];

pub(super) fn named(name: &[u8]) -> Option<Algorithm> {
    ALGORITHMS.into_iter().find(|algorithm| name.eq_ignore_ascii_case(algorithm.name.as_bytes()))
}

fn digest<D: Digest>(input: &mut Input) -> io::Result<String> {
    let mut state = D::new();
    while let Some(chunk) = input.chunk()? {
        state.update(chunk);
    }
    Ok(HEXLOWER.encode(&state.finalize()))
}

/// POSIX's CRC and the length. It is zlib's CRC with the bits in the other order, of the bytes and then their count.
pub(super) fn crc(input: &mut Input) -> io::Result<(u32, u64)> {
    let (mut state, mut length, mut mirrored) = (crc32fast::Hasher::new_with_initial(u32::MAX), 0_u64, Vec::new());
    let mut update = |bytes: &[u8]| {
        mirrored.clear();
        mirrored.extend(bytes.iter().map(|byte| byte.reverse_bits()));
        state.update(&mirrored);
    };
    while let Some(chunk) = input.chunk()? {
        update(chunk);
        length += chunk.len() as u64;
    }
    update(&length.to_le_bytes()[..(u64::BITS - length.leading_zeros()).div_ceil(8) as usize]);
    Ok((state.finalize().reverse_bits(), length))
}
