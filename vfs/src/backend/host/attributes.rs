//! Carrying a file's owner, mode, ACL and extended attributes over to the file that replaces it.

use std::fs::{File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};
use rustix::io::Errno;

use super::SET_ID_BITS;
use crate::{ErrorKind, Result};

const ACL: &[u8] = b"system.posix_acl_access";
/// Linux allows 64 KiB, and other systems more.
const MAX_ATTRIBUTE: usize = 16 << 20;
/// These vouch for the old content, and a write in place would drop or renew them too.
const OF_THE_CONTENT: [&[u8]; 3] = [b"security.capability", b"security.ima", b"security.evm"];

/// `new` is still private. It gets as much as can be carried over, and is never left more open than `old`.
pub(super) fn carry_over(old: &File, new: &File) -> Result<()> {
    let (theirs, ours) = (old.metadata()?, new.metadata()?);
    let mut outcome = Ok(());
    if theirs.dev() != ours.dev() {
        // A file that is a mount point, as containers have them, cannot be renamed over.
        outcome = Err(ErrorKind::CrossDevice.into());
    }
    let mut mode = theirs.mode() & 0o7777 & !SET_ID_BITS;
    if (theirs.uid(), theirs.gid()) != (ours.uid(), ours.gid())
        && let Err(error) = fchown(new, Some(theirs.uid()), Some(theirs.gid()))
    {
        outcome = Err(error.into());
        if fchown(new, None, Some(theirs.gid())).is_err() {
            // Our group must get no more than it had as one of the others.
            mode &= !0o070 | (mode & 0o007) << 3;
        }
    }
    let old_names = names(old)?;
    for name in old_names.iter().filter(|name| *name != ACL && !OF_THE_CONTENT.contains(&name.as_slice())) {
        outcome = outcome.and(copy(old, new, name));
    }
    // The ACL goes last because it changes the mode. One that the folder handed down is not the old file's.
    if old_names.iter().any(|name| name == ACL) {
        copy(old, new, ACL)?;
    } else if names(new)?.iter().any(|name| name == ACL) {
        fremovexattr(new, ACL)?;
    }
    new.set_permissions(Permissions::from_mode(mode))?;
    outcome
}

pub(super) fn copy_acl(old: &File, new: &File) -> Result<()> {
    if names(old)?.iter().any(|name| name == ACL) { copy(old, new, ACL) } else { Ok(()) }
}

fn copy(old: &File, new: &File, name: &[u8]) -> Result<()> {
    let value = read(|buffer| fgetxattr(old, name, buffer))?;
    // Setting a security label can be forbidden even when it changes nothing.
    if read(|buffer| fgetxattr(new, name, buffer)).is_ok_and(|present| present == value) {
        return Ok(());
    }
    Ok(fsetxattr(new, name, &value, XattrFlags::empty())?)
}

fn names(file: &File) -> Result<Vec<Vec<u8>>> {
    match read(|buffer| flistxattr(file, buffer)) {
        Ok(list) => Ok(list.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(<[u8]>::to_vec).collect()),
        Err(Errno::NOTSUP | Errno::NOSYS) => Ok(Vec::new()),
        Err(errno) => Err(errno.into()),
    }
}

/// Calls it with a larger buffer for as long as that is too small.
fn read(call: impl Fn(&mut [u8]) -> rustix::io::Result<usize>) -> rustix::io::Result<Vec<u8>> {
    let mut buffer = vec![0; 256];
    loop {
        match call(&mut buffer) {
            Err(Errno::RANGE) if buffer.len() < MAX_ATTRIBUTE => buffer.resize(buffer.len() * 16, 0),
            read => return read.map(|len| buffer[..len].to_vec()),
        }
    }
}
