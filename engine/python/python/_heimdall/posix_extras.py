"""The parts of the `posix` module that need no more than its native calls."""

from __future__ import annotations

import _warnings
import errno
import posix
import time
from _stat import S_IFDIR, S_IFLNK, S_IFMT, S_IFREG

import _heimdall_native as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from os import stat_result
    from typing import Any, NoReturn, Self

__all__ = (
    "DirEntry EX_CANTCREAT EX_CONFIG EX_DATAERR EX_IOERR EX_NOHOST EX_NOINPUT EX_NOPERM EX_NOUSER EX_OK EX_OSERR "
    "EX_OSFILE EX_PROTOCOL EX_SOFTWARE EX_TEMPFAIL EX_UNAVAILABLE EX_USAGE O_CLOEXEC O_NOCTTY WCOREDUMP WEXITSTATUS "
    "WIFEXITED WIFSIGNALED WIFSTOPPED WNOHANG WSTOPSIG WTERMSIG _create_environ _exit _have_functions _variables abort "
    "chown closerange cpu_count device_encoding environ error execv execve fchmod fchown fdatasync fsync "
    "get_terminal_size getegid geteuid getgid getgroups getlogin getpgid getpgrp getpid getppid getuid kill "
    "killpg lchown pathconf pathconf_names putenv register_at_fork scandir sched_getaffinity statvfs statvfs_result "
    "sysconf sysconf_names system terminal_size times times_result truncate uname uname_result unsetenv urandom utime "
    "wait waitpid waitstatus_to_exitcode"
).split()

_posix: Any = posix
USER, USER_ID = "agent", 1000
BLOCK = 4096

EX_OK = 0
EX_USAGE, EX_DATAERR, EX_NOINPUT, EX_NOUSER, EX_NOHOST, EX_UNAVAILABLE, EX_SOFTWARE, EX_OSERR = range(64, 72)
EX_OSFILE, EX_CANTCREAT, EX_IOERR, EX_TEMPFAIL, EX_PROTOCOL, EX_NOPERM, EX_CONFIG = range(72, 79)
O_NOCTTY, O_CLOEXEC = 0o400, 0o2000000
WNOHANG, SIGABRT = 1, 6
_have_functions = ["HAVE_FCHMOD", "HAVE_FTRUNCATE", "HAVE_FUTIMENS", "HAVE_LSTAT", "HAVE_LUTIMES", "HAVE_UTIMENSAT"]
environ: dict[bytes, bytes] = {}
# What children get. `putenv` changes it without changing `os.environ`.
_variables: dict[bytes, bytes] = {}
error = OSError
urandom, cpu_count, getpid, getppid = native.urandom, native.cpu_count, native.getpid, native.getppid
kill, _exit = native.kill, native._exit
# Linux's numbers.
pathconf_names = {"PC_NAME_MAX": 3, "PC_PATH_MAX": 4, "PC_PIPE_BUF": 5}
sysconf_names = {"SC_CLK_TCK": 2, "SC_OPEN_MAX": 4, "SC_PAGESIZE": 30, "SC_PAGE_SIZE": 30, "SC_NPROCESSORS_CONF": 83}
sysconf_names |= {"SC_NPROCESSORS_ONLN": 84, "SC_PHYS_PAGES": 85, "SC_AVPHYS_PAGES": 86}


def record(name: str, fields: str) -> Any:
    """A named tuple that is made from one sequence, as the C ones are."""
    names = fields.split()
    module, _, short_name = name.rpartition(".")

    def make(cls: type[tuple[object, ...]], sequence: Iterable[object]) -> object:
        if len(made := tuple.__new__(cls, sequence)) != len(names):
            raise TypeError(f"{name}() takes a {len(names)}-sequence ({len(made)}-sequence given)")
        return made

    def show(self: tuple[object, ...]) -> str:
        return f"{name}({', '.join(f'{field}={value!r}' for field, value in zip(names, self, strict=False))})"

    def getter(index: int) -> Callable[[tuple[object, ...]], object]:
        return lambda self: self[index]

    getters = {field: property(getter(index)) for index, field in enumerate(names)}
    basics = {"__module__": module, "__slots__": (), "__new__": make, "__repr__": show, "__match_args__": tuple(names)}
    made: Any = type(short_name, (tuple,), basics | getters)
    # It has done its work, and the C ones have none.
    del made.__slots__
    return made


terminal_size = record("os.terminal_size", "columns lines")
uname_result = record("posix.uname_result", "sysname nodename release version machine")
times_result = record("posix.times_result", "user system children_user children_system elapsed")
statvfs_result = record(
    "os.statvfs_result", "f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_flag f_namemax"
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
    _is_open = False

    def __init__(self, entries: Iterator[DirEntry]) -> None:
        self._entries, self._is_open = entries, True

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> DirEntry:
        if (entry := next(self._entries, None)) is None:
            self._is_open = False
            raise StopIteration
        return entry

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries, self._is_open = iter(()), False

    def __del__(self) -> None:
        if self._is_open:
            self._is_open = False
            _warnings.warn(f"unclosed scandir iterator {self!r}", ResourceWarning, 2, self)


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
    elif ns is not None and (not isinstance(ns, tuple) or len(ns) != 2):
        raise TypeError("utime: 'ns' must be a tuple of two ints")
    else:
        accessed, modified = (time.time_ns(),) * 2 if ns is None else ns
    if isinstance(path, int) and (dir_fd is not None or not follow_symlinks):
        raise ValueError(
            "utime: can't specify both dir_fd and fd"
            if follow_symlinks
            else "utime: cannot use fd and follow_symlinks together"
        )
    _posix._set_times(accessed, modified, path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)


def truncate(path: Any, length: int) -> None:
    """Cut or extend a file to the given length."""
    if isinstance(path, int):
        return posix.ftruncate(descriptor_of(path), length)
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


def descriptor_of(file: Any) -> int:
    """Of a number, or of anything with a `fileno` method."""
    if isinstance(file, bool):
        _warnings.warn("bool is used as a file descriptor", RuntimeWarning, 3)
    if not isinstance(file, int) and not hasattr(file, "fileno"):
        raise TypeError("argument must be an int, or have a fileno() method.")
    if not isinstance(number := file if isinstance(file, int) else file.fileno(), int):
        raise TypeError("fileno() returned a non-integer")
    if number < 0:
        raise ValueError(f"file descriptor cannot be a negative integer ({number})")
    return int(number)


def fsync(fd: Any) -> None:
    """Flush a file, or a folder's names, to the disk."""
    _posix._sync(descriptor_of(fd))


fdatasync = fsync


def closerange(low: int, high: int, /) -> None:
    for descriptor in range(low, min(high, 1024)):
        try:  # noqa: SIM105
            posix.close(descriptor)
        except OSError:
            pass


def device_encoding(fd: int) -> str | None:
    return "UTF-8" if posix.isatty(fd) else None


def get_terminal_size(fd: int = 1, /) -> NoReturn:
    raise OSError(errno.ENOTTY, "Inappropriate ioctl for device")


def as_bytes(text: Any) -> bytes:
    text = posix.fspath(text)
    if b"\0" in (encoded := text if isinstance(text, bytes) else text.encode(errors="surrogateescape")):
        raise ValueError("embedded null byte")
    return encoded


def putenv(name: str | bytes, value: str | bytes, /) -> None:
    """Set a variable for the children that start from now on."""
    if b"=" in (name := as_bytes(name)):
        raise ValueError("illegal environment variable name")
    if not name:
        raise OSError(errno.EINVAL, "Invalid argument")
    _variables[name] = as_bytes(value)


def unsetenv(name: str | bytes, /) -> None:
    """Remove a variable for the children that start from now on."""
    if b"=" in (name := as_bytes(name)) or not name:
        raise OSError(errno.EINVAL, "Invalid argument")
    _variables.pop(name, None)


def _create_environ() -> dict[bytes, bytes]:
    return dict(_variables)


def child_environment() -> list[bytes]:
    return [name + b"=" + value for name, value in list(_variables.items())]


def configuration(name: str | int, names: dict[str, int], values: dict[int, int]) -> int:
    if not isinstance(name, str | int):
        raise TypeError("configuration names must be strings or integers")
    if isinstance(name, str) and name not in names:
        raise ValueError("unrecognized configuration name")
    if (value := values.get(names[name] if isinstance(name, str) else name)) is None:
        raise OSError(errno.EINVAL, "Invalid argument")
    return value


def pathconf(path: Any, name: str | int) -> int:
    """Return a limit on the names of files."""
    posix.stat(path)
    return configuration(name, pathconf_names, {3: 255, 4: 4096, 5: 4096})


def sysconf(name: str | int, /) -> int:
    """Return a figure of the system. Its memory is the session's limit."""
    from _heimdall_system import session_limits

    files, memory, free = session_limits()
    values = {2: 100, 4: files, 30: BLOCK, 83: cpu_count(), 84: cpu_count(), 85: memory // BLOCK, 86: free // BLOCK}
    return configuration(name, sysconf_names, values)


def sched_getaffinity(pid: int, /) -> set[int]:
    """Return the processors that a script may run on."""
    kill(pid, 0)
    return set(range(cpu_count()))


def getpgid(pid: int) -> int:
    """Each child leads a group of its own: what it has started ends with it."""
    kill(pid, 0)
    return pid or getpid()


killpg, getpgrp = kill, getpid


def getuid() -> int:
    return USER_ID


geteuid = getgid = getegid = getuid


def getgroups() -> list[int]:
    return [USER_ID]


def getlogin() -> str:
    return USER


def uname() -> Any:
    return uname_result(("Linux", "heimdall", "6.0.0", "#1", "x86_64"))


def times() -> Any:
    return times_result((time.process_time(), 0.0, 0.0, 0.0, time.monotonic()))


def register_at_fork(**hooks: object) -> None:
    """Nothing ever forks."""


def abort() -> None:
    """End the script at once, as if by SIGABRT."""
    from _heimdall_system import set_disposition

    set_disposition(SIGABRT, 0)
    kill(getpid(), SIGABRT)


def execv(path: Any, argv: Any, /) -> NoReturn:
    """Run a program in the place of this script."""
    execve(path, argv, _variables)


def execve(path: Any, argv: Any, env: Any) -> NoReturn:
    """Run a program in the place of this script, with the given variables."""
    from _heimdall.posix_programs import replace

    replace(path, argv, env)


def system(command: str | bytes) -> int:
    """Run a command in the sandbox's own shell, and return its wait status."""
    return waitpid(native.spawn([b"sh", b"-c", as_bytes(command)], child_environment(), b".", [], True), 0)[1]


def waitpid(pid: int, options: int, /) -> tuple[int, int]:
    """Wait for a child to end, or with -1 for any. Return its id and its status."""
    return native.wait(pid, not options & WNOHANG)


def wait() -> tuple[int, int]:
    """Wait for any child to end. Return its id and its status."""
    return native.wait(-1, True)


def WTERMSIG(status: int) -> int:
    return status & 0x7F


def WEXITSTATUS(status: int) -> int:
    return status >> 8 & 0xFF


def WIFEXITED(status: int) -> bool:
    return WTERMSIG(status) == 0


def WIFSIGNALED(status: int) -> bool:
    return WTERMSIG(status) != 0


def WCOREDUMP(status: int) -> bool:
    return bool(status & 0x80)


def WIFSTOPPED(status: int) -> bool:
    return False


WSTOPSIG = WEXITSTATUS


def waitstatus_to_exitcode(status: int) -> int:
    return WEXITSTATUS(status) if WIFEXITED(status) else -WTERMSIG(status)
