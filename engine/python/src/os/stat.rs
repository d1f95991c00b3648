//! `os.stat_result`, and the times in it.

use std::time::{Duration, SystemTime};

use heimdall_vfs::Metadata;
use rustpython_vm::pystruct_sequence_data;

/// The one user and group.
const OWNER: u32 = 1000;
const NANOS_PER_SECOND: i128 = 1_000_000_000;

#[derive(Debug)]
#[pystruct_sequence_data]
pub(super) struct StatData {
    st_mode: u32,
    st_ino: u64,
    st_dev: u64,
    st_nlink: u64,
    st_uid: u32,
    st_gid: u32,
    st_size: u64,
    #[pystruct_sequence(unnamed)]
    whole_atime: i128,
    #[pystruct_sequence(unnamed)]
    whole_mtime: i128,
    #[pystruct_sequence(unnamed)]
    whole_ctime: i128,
    #[pystruct_sequence(skip)]
    st_atime: f64,
    #[pystruct_sequence(skip)]
    st_mtime: f64,
    #[pystruct_sequence(skip)]
    st_ctime: f64,
    #[pystruct_sequence(skip)]
    st_atime_ns: i128,
    #[pystruct_sequence(skip)]
    st_mtime_ns: i128,
    #[pystruct_sequence(skip)]
    st_ctime_ns: i128,
    #[pystruct_sequence(skip)]
    st_blksize: u64,
    #[pystruct_sequence(skip)]
    st_blocks: u64,
    #[pystruct_sequence(skip)]
    st_rdev: u64,
}

impl From<Metadata> for StatData {
    fn from(file: Metadata) -> Self {
        let [accessed, modified, changed] = [file.accessed, file.modified, file.changed].map(to_nanos);
        let whole = |nanos: i128| nanos.div_euclid(NANOS_PER_SECOND);
        let seconds = |nanos: i128| whole(nanos) as f64 + nanos.rem_euclid(NANOS_PER_SECOND) as f64 * 1e-9;
        Self {
            st_mode: file.kind.mode_bits() | file.mode,
            st_ino: file.inode,
            st_dev: file.device,
            st_nlink: file.links,
            st_uid: OWNER,
            st_gid: OWNER,
            st_size: file.len,
            whole_atime: whole(accessed),
            whole_mtime: whole(modified),
            whole_ctime: whole(changed),
            st_atime: seconds(accessed),
            st_mtime: seconds(modified),
            st_ctime: seconds(changed),
            st_atime_ns: accessed,
            st_mtime_ns: modified,
            st_ctime_ns: changed,
            st_blksize: 4096,
            st_blocks: file.len.div_ceil(4096) * 8,
            st_rdev: 0,
        }
    }
}

fn to_nanos(time: SystemTime) -> i128 {
    match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    }
}

pub(super) fn from_nanos(nanos: i128) -> Option<SystemTime> {
    let seconds = u64::try_from((nanos / NANOS_PER_SECOND).unsigned_abs()).ok()?;
    let distance = Duration::new(seconds, (nanos % NANOS_PER_SECOND).unsigned_abs() as u32);
    if nanos < 0 { SystemTime::UNIX_EPOCH.checked_sub(distance) } else { SystemTime::UNIX_EPOCH.checked_add(distance) }
}
