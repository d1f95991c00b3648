//! Utilities that show binary data.

mod hexdump;
mod od;
mod source;
mod strings;
mod xxd;

use heimdall_command::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
    Utility::new("hd", hexdump::run),
    Utility::new("hexdump", hexdump::run),
    Utility::new("od", od::run),
    Utility::new("strings", strings::run),
    Utility::new("xxd", xxd::run),
];
