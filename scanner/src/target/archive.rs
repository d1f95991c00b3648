//! Unpacking a target into memory, within bounds.

use std::io::{BufRead, Seek};

use heimdall_archive::{Skipped, unpack};
use heimdall_base::CancelToken;
use heimdall_vfs::ErrorKind::{Cancelled, FileTooLarge, NoSpace};
use heimdall_vfs::{Limit, Mount, Quota, Vfs};

use crate::error::{Error, ErrorKind, Result, read_error};

const MAX_UNPACKED: u64 = 512 << 20;
const MAX_RATIO: u64 = 100;
/// What any archive may unpack to, however small it is.
const MIN_UNPACKED: u64 = 16 << 20;
const MAX_MEMBERS: u64 = 100_000;

/// The package's own folder, and the members that were left out.
pub fn open(typed: &str, packed: impl BufRead + Seek, size: u64, cancel: &CancelToken) -> Result<(Vfs, Vec<Skipped>)> {
    let max = size.saturating_mul(MAX_RATIO).clamp(MIN_UNPACKED, MAX_UNPACKED);
    let open = || -> heimdall_vfs::Result<_> {
        let quota = Quota::added(Limit::new(max, ""), Limit::new(max, "")).entries(Limit::new(MAX_MEMBERS, ""));
        let memory = Vfs::builder().mount("/target", Mount::memory().quota(quota)).build()?.enter("/target")?;
        let skipped = unpack(packed, &memory, cancel)?;
        // npm and source archives wrap the package in one folder; a wheel does not.
        match &memory.read_dir(".")?[..] {
            [only] if memory.symlink_metadata(&only.name)?.is_dir() => Ok((memory.enter(&only.name)?, skipped)),
            _ => Ok((memory, skipped)),
        }
    };
    open().map_err(|error| match error.kind() {
        FileTooLarge | NoSpace => {
            let problem = format!(
                "unpacks to more than {} MiB or {MAX_MEMBERS} files, the limit for an archive of its size",
                max >> 20
            );
            Error::new(ErrorKind::TooLarge, typed, problem)
        }
        Cancelled => read_error(typed, error),
        _ => Error::new(ErrorKind::Unreadable, typed, format_args!("cannot be unpacked: {error}")),
    })
}
