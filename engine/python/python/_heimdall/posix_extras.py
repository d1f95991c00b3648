"""The parts of the `posix` module that need no more than its native calls."""

from __future__ import annotations

import errno
import posix
import sys
import time
from _stat import S_IFDIR, S_IFLNK, S_IFMT, S_IFREG

import _heimdall_native as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from os import stat_result
    from typing import Any, NoReturn, Self

__all__ = (
    "DirEntry EX_OK EX_SOFTWARE EX_USAGE O_CLOEXEC O_NOCTTY O_NONBLOCK WEXITSTATUS WIFEXITED WIFSIGNALED "
    "WIFSTOPPED WNOHANG WSTOPSIG WTERMSIG _exit _have_functions chown closerange cpu_count device_encoding environ "
    "error fchmod fchown fdatasync fsync get_inheritable get_terminal_size getegid geteuid getgid "
    "getgroups getlogin getpid getppid getuid kill lchown putenv register_at_fork scandir "
    "set_inheritable statvfs statvfs_result system terminal_size times times_result truncate uname uname_result "
    "unsetenv urandom utime waitpid waitstatus_to_exitcode"
).split()

_posix: Any = posix
USER, USER_ID, PROCESS_ID = "agent", 1000, 42
BLOCK = 4096

EX_OK, EX_USAGE, EX_SOFTWARE = 0, 64, 70
O_NOCTTY, O_NONBLOCK, O_CLOEXEC = 0o400, 0o4000, 0o2000000
WNOHANG = 1
_have_functions = ["HAVE_FCHMOD", "HAVE_FTRUNCATE", "HAVE_FUTIMENS", "HAVE_LSTAT", "HAVE_LUTIMES"]
environ: dict[bytes, bytes] = {}
error = OSError
urandom, cpu_count = native.urandom, native.cpu_count


def record(name: str, fields: str) -> Any:
    """A named tuple that is made from one sequence, as the C ones are."""
    names = fields.split()

    def show(self: tuple[object, ...]) -> str:
        return f"os.{name}({', '.join(f'{field}={value!r}' for field, value in zip(names, self, strict=False))})"

    def getter(index: int) -> Callable[[tuple[object, ...]], object]:
        return lambda self: self[index]

    getters = {field: property(getter(index)) for index, field in enumerate(names)}
    return type(name, (tuple,), {"__module__": "os", "__slots__": (), "__repr__": show, **getters})


terminal_size = record("terminal_size", "columns lines")
uname_result = record("uname_result", "sysname nodename release version machine")
times_result = record("times_result", "user system children_user children_system elapsed")
statvfs_result = record(
    "statvfs_result", "f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_flag f_namemax"
)
statvfs_result.f_fsid = 0


class DirEntry:
    """One name in a folder, as `os.scandir` yields it."""

    __module__ = "posix"
    __slots__ = ("_dir_fd", "_kind", "_stats", "name", "path")
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, name: Any, path: Any, kind: int, dir_fd: int | None) -> None:
        self.name, self.path, self._kind, self._dir_fd = name, path, kind, dir_fd
        self._stats: dict[bool, stat_result] = {}

    def __reduce__(self) -> NoReturn:
        raise TypeError("cannot pickle 'posix.DirEntry' object")

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def __fspath__(self) -> Any:
        return self.path

    def _is(self, kind: int, follow_symlinks: bool) -> bool:
        if self._kind != S_IFLNK or not follow_symlinks:
            return self._kind == kind
        try:
            return S_IFMT(self.stat().st_mode) == kind
        except FileNotFoundError:
            return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._is(S_IFDIR, follow_symlinks)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._is(S_IFREG, follow_symlinks)

    def is_symlink(self) -> bool:
        return self._kind == S_IFLNK

    def is_junction(self) -> bool:
        return False

    def stat(self, *, follow_symlinks: bool = True) -> stat_result:
        follows = follow_symlinks and self._kind == S_IFLNK
        if follows not in self._stats:
            self._stats[follows] = posix.stat(self.path, dir_fd=self._dir_fd, follow_symlinks=follows)
        return self._stats[follows]

    def inode(self) -> int:
        return self.stat(follow_symlinks=False).st_ino


class ScandirIterator:
    def __init__(self, entries: Iterator[DirEntry]) -> None:
        self._entries = entries

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> DirEntry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())


def scandir(path: Any = None) -> ScandirIterator:
    """Return an iterator of DirEntry objects for the given folder."""
    entries = _posix._entries(path)
    if isinstance(path, int):
        return ScandirIterator(iter([DirEntry(name, name, kind, path) for name, kind in entries]))
    folder = "." if path is None else posix.fspath(path)
    slash: Any = "/" if isinstance(folder, str) else b"/"
    prefix = folder if folder.endswith(slash) else folder + slash
    return ScandirIterator(iter([DirEntry(name, prefix + name, kind, None) for name, kind in entries]))


def utime(
    path: Any,
    times: tuple[float, float] | None = None,
    *,
    ns: tuple[int, int] | None = None,
    dir_fd: int | None = None,
    follow_symlinks: bool = True,
) -> None:
    """Set the access and modification times of a file."""
    if times is not None:
        if ns is not None:
            raise ValueError("utime: you may specify either 'times' or 'ns' but not both")
        if not isinstance(times, tuple) or len(times) != 2:
            raise TypeError("utime: 'times' must be either a tuple of two ints or None")
        accessed, modified = (int(seconds // 1) * 10**9 + int(seconds % 1 * 1e9) for seconds in times)
    else:
        accessed, modified = (time.time_ns(),) * 2 if ns is None else ns
    _posix._set_times(accessed, modified, path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)


def truncate(path: Any, length: int) -> None:
    """Cut or extend a file to the given length."""
    if isinstance(path, int):
        return posix.ftruncate(path, length)
    descriptor = posix.open(path, posix.O_WRONLY)
    try:
        return posix.ftruncate(descriptor, length)
    finally:
        posix.close(descriptor)


def statvfs(path: Any) -> Any:
    """Describe the quota of the mount that holds the path."""
    used, limit = _posix._usage(path)
    free = max(limit - used, 0) // BLOCK
    return statvfs_result((BLOCK, BLOCK, limit // BLOCK, free, free, 0, 0, 0, 0, 255))


def fchmod(fd: int, mode: int) -> None:
    posix.chmod(fd, mode)


def chown(path: Any, uid: int, gid: int, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> None:
    """There is one user, who owns every file."""
    posix.stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)
    if not hasattr(uid, "__index__") or not hasattr(gid, "__index__"):
        raise TypeError("uid and gid should be integers")
    if not {uid, gid} <= {-1, USER_ID}:
        raise PermissionError(errno.EPERM, "Operation not permitted", path)


def lchown(path: Any, uid: int, gid: int) -> None:
    chown(path, uid, gid, follow_symlinks=False)


fchown = chown


def fsync(fd: Any) -> None:
    """Flush a file, or a folder's names, to the disk."""
    _posix._sync(fd if isinstance(fd, int) else fd.fileno())


fdatasync = fsync


def closerange(low: int, high: int, /) -> None:
    for descriptor in range(low, min(high, 1024)):
        try:  # noqa: SIM105
            posix.close(descriptor)
        except OSError:
            pass


def get_inheritable(fd: int, /) -> bool:
    posix.fstat(fd)
    return fd < 3


def set_inheritable(fd: int, inheritable: bool, /) -> None:
    """A child gets the descriptors that `subprocess` is told to pass."""
    posix.fstat(fd)


def device_encoding(fd: int) -> str | None:
    return "UTF-8" if posix.isatty(fd) else None


def get_terminal_size(fd: int = 1, /) -> NoReturn:
    raise OSError(errno.ENOTTY, "Inappropriate ioctl for device")


def putenv(name: bytes, value: bytes, /) -> None:
    """Children get `os.environ`, so there is only the checking to do."""
    if not isinstance(name, bytes) or not isinstance(value, bytes):
        return
    if b"=" in name or not name:
        raise ValueError("illegal environment variable name")
    if b"\0" in name + value:
        raise ValueError("embedded null byte")


def unsetenv(name: bytes, /) -> None:
    putenv(name, b"")


def getuid() -> int:
    return USER_ID


geteuid = getgid = getegid = getuid


def getgroups() -> list[int]:
    return [USER_ID]


def getlogin() -> str:
    return USER


def getpid() -> int:
    return PROCESS_ID


def getppid() -> int:
    return 1


def uname() -> Any:
    return uname_result(("Linux", "heimdall", "6.0.0", "#1", "x86_64"))


def times() -> Any:
    return times_result((time.process_time(), 0.0, 0.0, 0.0, time.monotonic()))


def register_at_fork(**hooks: object) -> None:
    """Nothing ever forks."""


def _exit(status: int) -> NoReturn:
    sys.exit(status)


def system(command: str | bytes) -> int:
    """Run a command in the sandbox's own shell, and return its wait status."""
    script = command if isinstance(command, bytes) else command.encode(errors="surrogateescape")
    variables = [name + b"=" + value for name, value in environ.items()]
    return waitpid(native.spawn([b"sh", b"-c", script], variables, b".", [0, 0, 1, 1, 2, 2]), 0)[1]


def waitpid(pid: int, options: int, /) -> tuple[int, int]:
    status = native.wait(pid, not options & WNOHANG)
    return (0, 0) if status is None else (pid, status)


def kill(pid: int, signal: int, /) -> None:
    if pid != PROCESS_ID:
        native.kill(pid, signal)
    elif signal:
        from signal import raise_signal

        raise_signal(signal)


def WTERMSIG(status: int) -> int:
    return status & 0x7F


def WEXITSTATUS(status: int) -> int:
    return status >> 8 & 0xFF


def WIFEXITED(status: int) -> bool:
    return WTERMSIG(status) == 0


def WIFSIGNALED(status: int) -> bool:
    return WTERMSIG(status) != 0


def WIFSTOPPED(status: int) -> bool:
    return False


WSTOPSIG = WEXITSTATUS


def waitstatus_to_exitcode(status: int) -> int:
    return WEXITSTATUS(status) if WIFEXITED(status) else -WTERMSIG(status)
