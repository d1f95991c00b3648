//! Utilities for structured data, numbers, dates and checksums.

mod base;
mod bc;
mod checksum;
mod date;
mod expr;
mod factor;
mod numfmt;
mod seq;
mod uuidgen;

use heimdall_command::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
    Utility::new("base32", base::run),
    Utility::new("base64", base::run),
    Utility::new("basenc", base::run),
    Utility::new("bc", bc::run),
    Utility::new("cksum", checksum::run),
    Utility::new("date", date::run),
    Utility::new("expr", expr::run).failing_with(2),
    Utility::new("factor", factor::run),
    Utility::new("md5sum", checksum::run),
    Utility::new("numfmt", numfmt::run),
    Utility::new("seq", seq::run),
    Utility::new("sha1sum", checksum::run),
    Utility::new("sha224sum", checksum::run),
    Utility::new("sha256sum", checksum::run),
    Utility::new("sha384sum", checksum::run),
    Utility::new("sha512sum", checksum::run),
    Utility::new("shasum", checksum::run),
    Utility::new("uuidgen", uuidgen::run),
];
