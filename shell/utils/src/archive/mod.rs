//! Utilities that pack and unpack.

mod compress;
mod lists;
mod saving;
mod tar;
mod unzip;
mod zgrep;
mod zip;

use heimdall_command::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
    Utility::new("bunzip2", compress::run),
    Utility::new("bzcat", compress::run),
    Utility::new("bzip2", compress::run),
    Utility::new("gunzip", compress::run),
    Utility::new("gzip", compress::run),
    Utility::new("tar", tar::run).failing_with(tar::TROUBLE),
    Utility::new("unxz", compress::run),
    Utility::new("unzip", unzip::run).failing_with(unzip::BAD_ARGUMENTS),
    Utility::new("unzstd", compress::run),
    Utility::new("xz", compress::run),
    Utility::new("xzcat", compress::run),
    Utility::new("zcat", compress::run),
    Utility::new("zgrep", zgrep::run).failing_with(zgrep::TROUBLE),
    Utility::new("zip", zip::run).failing_with(zip::BAD_ARGUMENTS),
    Utility::new("zipinfo", unzip::run).failing_with(unzip::BAD_ARGUMENTS),
    Utility::new("zstd", compress::run),
    Utility::new("zstdcat", compress::run),
];
