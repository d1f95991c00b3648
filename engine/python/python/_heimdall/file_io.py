"""`io.FileIO` and `open`. RustPython's buffered and text layers work on top of them."""

from __future__ import annotations

import _io
import _warnings
import errno
import posix
import sys
from _stat import S_ISDIR

import _heimdall_native as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from os import PathLike
    from typing import Any, NoReturn

    from _typeshed import ReadableBuffer, WriteableBuffer

    File = int | str | bytes | PathLike[str] | PathLike[bytes]
    Opener = Callable[[Any, int], int]

# The flags, and the mode as `FileIO.mode` gives it.
MODES = {
    "r": (0, "rb", "rb+"),
    "w": (posix.O_CREAT | posix.O_TRUNC, "wb", "rb+"),
    "a": (posix.O_CREAT | posix.O_APPEND, "ab", "ab+"),
    "x": (posix.O_CREAT | posix.O_EXCL, "xb", "xb+"),
}
CHUNK = 1 << 20


def read_mode(mode: str) -> tuple[int, str, bool, bool]:
    """The flags, the mode as `FileIO.mode` gives it, and whether the file is for reading and for writing."""
    if not set(mode) <= set("rwaxb+"):
        raise ValueError(f"invalid mode: {mode}")
    kind = mode.replace("b", "").replace("+", "", 1)
    if kind not in MODES:
        raise ValueError("Must have exactly one of create/read/write/append mode and at most one plus")
    flags, plain_mode, updating_mode = MODES[kind]
    if "+" in mode:
        return flags | posix.O_RDWR, updating_mode, True, True
    return flags | (posix.O_RDONLY if kind == "r" else posix.O_WRONLY), plain_mode, kind == "r", kind != "r"


USUAL_MODES = {mode: read_mode(mode) for mode in ("r", "rb", "w", "wb", "a")}


class FileIO(_io._RawIOBase):
    """An open file without a buffer."""

    __module__ = "_io"
    _descriptor = -1
    _blksize = _io.DEFAULT_BUFFER_SIZE
    closefd = True

    def __init__(self, file: File, mode: str = "r", closefd: bool = True, opener: Opener | None = None) -> None:
        if not isinstance(mode, str):
            raise TypeError(f"FileIO() argument 'mode' must be str, not {type(mode).__name__}")
        flags, shown_mode, self._readable, self._writable = USUAL_MODES.get(mode) or read_mode(mode)

        if isinstance(file, int):
            if isinstance(file, bool):
                _warnings.warn("bool is used as a file descriptor", RuntimeWarning, 2)
                file = int(file)
            if file < 0:
                raise ValueError("negative file descriptor")
            descriptor = file
        elif not closefd:
            raise ValueError("Cannot use closefd=False with file name")
        else:
            descriptor = posix.open(file, flags, 0o666) if opener is None else opener(file, flags)
            if not isinstance(descriptor, int):
                raise TypeError("expected integer from opener")
            if descriptor < 0:
                raise ValueError(f"opener returned {descriptor}")
        if S_ISDIR(posix.fstat(descriptor).st_mode):
            if descriptor is not file:
                posix.close(descriptor)
            raise IsADirectoryError(errno.EISDIR, "Is a directory", file)

        self._descriptor = descriptor
        self.name, self.mode, self.closefd = file, shown_mode, bool(closefd)
        if "a" in mode and self.seekable():
            self.seek(0, 2)

    def __repr__(self) -> str:
        if self._descriptor < 0:
            return "<_io.FileIO [closed]>"
        return f"<_io.FileIO name={self.name!r} mode={self.mode!r} closefd={self.closefd}>"

    def __getstate__(self) -> NoReturn:
        raise TypeError(f"cannot pickle {type(self).__name__!r} instances")

    def __reduce_ex__(self, protocol: object) -> Any:
        if type(self).__getstate__ is FileIO.__getstate__ and type(self).__reduce__ is object.__reduce__:
            self.__getstate__()
        return super().__reduce_ex__(protocol)  # type: ignore[arg-type]

    def _dealloc_warn(self, source: object, stacklevel: int = 2, /) -> None:
        """The layers above call this when they are freed while open."""
        if self._descriptor >= 0 and self.closefd:
            try:
                _warnings.warn(f"unclosed file {source!r}", ResourceWarning, stacklevel, source)
            except ResourceWarning as error:
                native.report_unraisable(error, source)

    def __del__(self) -> None:
        if self._descriptor >= 0:
            self._dealloc_warn(self, 3)
            try:  # noqa: SIM105
                self.close()
            except OSError:
                pass  # Its script has ended, and closed it.

    def fileno(self) -> int:
        if self._descriptor < 0:
            raise ValueError("I/O operation on closed file")
        return self._descriptor

    def _checked(self, allowed: bool, purpose: str) -> int:
        descriptor = self.fileno()
        if not allowed:
            raise _io.UnsupportedOperation(f"File not open for {purpose}")
        return descriptor

    # Each of these gives None where a descriptor that must not block would.

    def read(self, size: int | None = -1, /) -> bytes | None:
        if size is None or size < 0:
            return self.readall()
        try:
            return posix.read(self._checked(self._readable, "reading"), size)
        except BlockingIOError:
            return None

    def readall(self) -> bytes | None:  # type: ignore[override]
        descriptor = self._checked(self._readable, "reading")
        size, chunks = min(max(posix.fstat(descriptor).st_size, 1 << 16), 16 * CHUNK), []
        try:
            while chunk := posix.read(descriptor, size):
                chunks.append(chunk)
        except BlockingIOError:
            return b"".join(chunks) or None
        return b"".join(chunks)

    def readinto(self, buffer: WriteableBuffer, /) -> int | None:
        try:
            return posix.readinto(self._checked(self._readable, "reading"), buffer)
        except BlockingIOError:
            return None

    def write(self, data: ReadableBuffer, /) -> int | None:
        try:
            return posix.write(self._checked(self._writable, "writing"), data)
        except BlockingIOError:
            return None

    def seek(self, position: int, whence: int = 0, /) -> int:
        return posix.lseek(self.fileno(), position, whence)

    def tell(self) -> int:
        return posix.lseek(self.fileno(), 0, 1)

    def truncate(self, size: int | None = None, /) -> int:
        descriptor = self._checked(self._writable, "writing")
        size = self.tell() if size is None else size
        posix.ftruncate(descriptor, size)
        return size

    def readable(self) -> bool:
        self.fileno()
        return self._readable

    def writable(self) -> bool:
        self.fileno()
        return self._writable

    def seekable(self) -> bool:
        try:
            self.tell()
        except OSError:
            return False
        return True

    def isatty(self) -> bool:
        return posix.isatty(self.fileno())

    def close(self) -> None:
        try:
            super().close()
        finally:
            descriptor, self._descriptor = self._descriptor, -1
            if descriptor >= 0 and self.closefd:
                posix.close(descriptor)


class Function:
    """Like a built-in function, it stays unbound in a class: `class Store: open = open`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__wrapped__ = function
        self.__name__ = self.__qualname__ = function.__name__
        self.__doc__, self.__module__ = function.__doc__, function.__module__.replace(__name__, "_io")

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        return self.__wrapped__(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<built-in function {self.__name__}>"

    def __reduce__(self) -> str:
        return self.__name__


def check_mode(mode: str, *, encoding: str | None, errors: str | None, newline: str | None) -> None:
    if not isinstance(mode, str):
        raise TypeError(f"open() argument 'mode' must be str, not {type(mode).__name__}")
    if mode not in USUAL_MODES:
        letters = set(mode)
        if not letters <= set("rwaxbt+") or len(letters) != len(mode):
            raise ValueError(f"invalid mode: {mode!r}")
        if "b" in mode and "t" in mode:
            raise ValueError("can't have text and binary mode at once")
        if len(letters & set("rwax")) > 1:
            raise ValueError("must have exactly one of create/read/write/append mode")
    if "b" in mode:
        for name, value in ("an encoding", encoding), ("an errors", errors), ("a newline", newline):
            if value is not None:
                raise ValueError(f"binary mode doesn't take {name} argument")
    elif "r" not in mode and (encoding not in (None, "utf-8") or newline not in (None, "", "\n")):
        # Fail now, while the old file is still whole.
        _io.TextIOWrapper(_io.BytesIO(), encoding, errors, newline)


@Function
def open(
    file: File,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Opener | None = None,
) -> Any:
    """Open a file and return a stream. Raise OSError on failure."""
    check_mode(mode, encoding=encoding, errors=errors, newline=newline)
    if buffering == 0 and "b" not in mode:
        raise ValueError("can't have unbuffered text I/O")
    if encoding is None and "b" not in mode and sys.flags.warn_default_encoding:
        _warnings.warn("'encoding' argument not specified", EncodingWarning, 3)
    name = file if isinstance(file, int) else posix.fspath(file)
    raw = FileIO(name, mode.replace("t", ""), closefd, opener)
    if buffering == 0:
        return raw
    if buffering == 1 and "b" in mode:
        message = "line buffering (buffering=1) isn't supported in binary mode, the default buffer size will be used"
        _warnings.warn(message, RuntimeWarning, 3)
    try:
        layer: Any = _io.BufferedRandom if "+" in mode else _io.BufferedReader if "r" in mode else _io.BufferedWriter
        stream: Any = layer(raw, buffering if buffering > 1 else _io.DEFAULT_BUFFER_SIZE)
        if "b" not in mode:
            stream = _io.TextIOWrapper(stream, encoding or "utf-8", errors, newline, buffering == 1 or raw.isatty())
            stream.mode = mode
        if raw._writable:
            native.add_writer(stream, raw._descriptor)
    except BaseException:
        raw.close()
        raise
    return stream


@Function
def open_code(path: str) -> Any:
    """Open a file that will be run."""
    return open(path, "rb")


def standard_stream(descriptor: int, name: str, *, errors: str, line_buffered: bool) -> Any:
    mode = "r" if descriptor == 0 else "w"
    try:
        raw: Any = FileIO(descriptor, mode, closefd=False)
    except OSError:
        return None
    raw.name = name
    if mode == "w":
        # A bound native function, so that a `print` runs no Python code of ours.
        raw.write = type(raw.tell)(posix.write, descriptor)
    buffer: Any = _io.BufferedReader(raw) if mode == "r" else _io.BufferedWriter(raw)
    text: Any = _io.TextIOWrapper(buffer, "utf-8", errors, "\n", line_buffered or raw.isatty())
    text.mode = mode
    return text
