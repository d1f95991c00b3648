"""Locks on whole files, and the flags of descriptors."""

from __future__ import annotations

import errno as _errno
import os as _os

import _heimdall_system as _system
from _heimdall.posix_extras import descriptor_of as _descriptor_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOCK_SH, LOCK_EX, LOCK_NB, LOCK_UN = 1, 2, 4, 8
F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW = range(8)
F_RDLCK, F_WRLCK, F_UNLCK = range(3)
F_DUPFD_CLOEXEC, FD_CLOEXEC = 1030, 1

_FIONBIO, _FIONCLEX, _FIOCLEX = 21537, 21584, 21585
# A lock of `lockf` belongs to the script, so it is taken through one descriptor for each file.
_holders: dict[tuple[int, int], int] = {}


def _identity(descriptor: int) -> tuple[int, int]:
    status = _os.fstat(descriptor)
    return status.st_dev, status.st_ino


def flock(fd: Any, operation: int, /) -> None:
    """Lock or unlock an open file."""
    if (kind := operation & ~LOCK_NB) not in (LOCK_SH, LOCK_EX, LOCK_UN):
        raise OSError(_errno.EINVAL, "Invalid argument")
    _system.lock(_descriptor_of(fd), None if kind == LOCK_UN else kind == LOCK_EX, not operation & LOCK_NB)


def lockf(fd: Any, cmd: int, len: int = 0, start: int = 0, whence: int = 0, /) -> None:
    """Lock or unlock a file, for this script."""
    descriptor = _descriptor_of(fd)
    if cmd != LOCK_UN and not cmd & (LOCK_SH | LOCK_EX):
        raise ValueError("unrecognized lockf argument")
    origin = _os.lseek(descriptor, 0, 1) if whence == 1 else _os.fstat(descriptor).st_size if whence == 2 else 0
    if len or origin + start:
        raise OSError(_errno.ENOLCK, "only a whole file can be locked here: leave out the length and the start")
    reads, writes, _ = _system.access_mode(descriptor)
    if cmd != LOCK_UN and not (reads if cmd & LOCK_SH else writes):
        raise OSError(_errno.EBADF, "Bad file descriptor")
    file = _identity(descriptor)
    try:
        is_held = _identity(_holders[file]) == file
    except (KeyError, OSError):
        is_held = False
    flock(_holders[file] if is_held else descriptor, cmd)
    if cmd == LOCK_UN:
        _holders.pop(file, None)
    elif not is_held:
        _holders[file] = descriptor


def _duplicate(descriptor: int, lowest: int) -> int:
    copies = [_os.dup(descriptor)]
    try:
        while copies[-1] < lowest:
            copies.append(_os.dup(descriptor))
        return copies.pop()
    finally:
        for copy in copies:
            _os.close(copy)


def fcntl(fd: Any, cmd: int, arg: Any = 0, /) -> int:
    """Get or set the flags of a descriptor, or copy it."""
    descriptor = _descriptor_of(fd)
    reads, writes, appends = _system.access_mode(descriptor)
    if cmd in (F_DUPFD, F_DUPFD_CLOEXEC):
        _os.set_inheritable(copy := _duplicate(descriptor, arg), cmd == F_DUPFD)
        return copy
    if cmd == F_GETFD:
        return 0 if _os.get_inheritable(descriptor) else FD_CLOEXEC
    if cmd == F_GETFL:
        access = _os.O_RDWR if reads and writes else _os.O_WRONLY if writes else _os.O_RDONLY
        return access | _os.O_APPEND * appends | _os.O_NONBLOCK * (not _os.get_blocking(descriptor))
    if cmd == F_SETFD:
        _os.set_inheritable(descriptor, not arg & FD_CLOEXEC)
    elif cmd == F_SETFL and (appends or not arg & _os.O_APPEND):
        _os.set_blocking(descriptor, not arg & _os.O_NONBLOCK)
    else:
        raise OSError(_errno.EINVAL, "this fcntl command is not supported here; to lock a file, use flock or lockf")
    return 0


def ioctl(fd: Any, request: int, arg: Any = 0, mutate_flag: bool = True, /) -> Any:
    """No descriptor is a device that takes requests, so only those that any file takes work."""
    _os.fstat(descriptor := _descriptor_of(fd))
    if request in (_FIOCLEX, _FIONCLEX):
        _os.set_inheritable(descriptor, request == _FIONCLEX)
        return 0
    if request == _FIONBIO and not isinstance(arg, int):
        _os.set_blocking(descriptor, not any(bytes(arg)))
        return arg if isinstance(arg, bytes) else 0
    raise OSError(_errno.ENOTTY, "Inappropriate ioctl for device")
