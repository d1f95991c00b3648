"""Files as sequences of bytes. Nothing is mapped: each use reads or writes the part of the file that it needs."""

from __future__ import annotations

import errno as _errno
import os as _os
import stat as _stat
from _operator import index as _index

import _heimdall_system as _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

ACCESS_DEFAULT, ACCESS_READ, ACCESS_WRITE, ACCESS_COPY = range(4)
PROT_READ, PROT_WRITE, PROT_EXEC = 1, 2, 4
MAP_SHARED, MAP_PRIVATE, MAP_ANON, MAP_ANONYMOUS, MAP_POPULATE = 1, 2, 32, 32, 32768
MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED, MADV_DONTNEED = range(5)
PAGESIZE = ALLOCATIONGRANULARITY = 4096

error = OSError

# A search reads a little at first, since a line is short, and then more at a time.
_FIRST_STEP, _LONGEST_STEP = 256, 1 << 20
_ACCESS_NAMES = "ACCESS_DEFAULT", "ACCESS_READ", "ACCESS_WRITE", "ACCESS_COPY"


def _access_of(flags: int, prot: int, access: int) -> int:
    if access != ACCESS_DEFAULT and (flags != MAP_SHARED or prot != PROT_READ | PROT_WRITE):
        raise ValueError("mmap can't specify both access and flags, prot.")
    if access not in range(4):
        raise ValueError("mmap invalid access parameter.")
    return access or (ACCESS_READ if not prot & PROT_WRITE else ACCESS_COPY if flags & MAP_PRIVATE else access)


def _length_in_file(fileno: int, length: int, offset: int, access: int) -> int:
    status = _os.fstat(fileno)
    if not _stat.S_ISREG(status.st_mode):
        raise OSError(_errno.ENODEV, "No such device")
    if length == 0 and status.st_size == 0:
        raise ValueError("cannot mmap an empty file")
    if length == 0 and offset >= status.st_size:
        raise ValueError("mmap offset is greater than file size")
    if offset + length > status.st_size:
        raise ValueError("mmap length is greater than file size")
    reads, writes, _ = _system.access_mode(fileno)
    if not reads or (not writes and access in (ACCESS_DEFAULT, ACCESS_WRITE)):
        raise PermissionError(_errno.EACCES, "Permission denied")
    return length or status.st_size - offset


class mmap:
    """A file, or with -1 for its descriptor a piece of memory."""

    _descriptor = -1
    # The content, where no file holds it.
    _memory: bytearray | None = None
    # What the buffer protocol last gave of a file, and the state of the file then.
    _copy: tuple[object, bytes] | None = None
    closed = True
    _access = _length = _offset = _position = 0
    _tracks_file = True

    def __new__(
        cls,
        fileno: int,
        length: int,
        flags: int = MAP_SHARED,
        prot: int = PROT_READ | PROT_WRITE,
        access: int = ACCESS_DEFAULT,
        offset: int = 0,
        *,
        trackfd: bool = True,
    ) -> Self:
        fileno, length, offset = _index(fileno), _index(length), _index(offset)
        if length < 0 or offset < 0:
            raise OverflowError(f"memory mapped {'length' if length < 0 else 'offset'} must be positive")
        self = super().__new__(cls)
        self._access, self._offset, self._tracks_file = _access_of(flags, prot, access), offset, trackfd
        self._length = length if fileno == -1 else _length_in_file(fileno, length, offset, self._access)
        if not self._length or offset % PAGESIZE:
            raise OSError(_errno.EINVAL, "Invalid argument")
        if fileno == -1:
            self._memory = bytearray(length)
        else:
            self._descriptor = _os.dup(fileno)
            if self._access == ACCESS_COPY:
                self._memory = bytearray(_os.pread(fileno, self._length, offset))
        self.closed = False
        return self

    def __repr__(self) -> str:
        name = "mmap.mmap" if type(self) is mmap else type(self).__name__
        if self.closed:
            return f"<{name} closed=True>"
        place = f"length={self._length}, pos={self._position}, offset={self._offset}"
        return f"<{name} closed=False, access={_ACCESS_NAMES[self._access]}, {place}>"

    def __reduce__(self) -> str:
        raise TypeError("cannot pickle 'mmap.mmap' object")

    def close(self) -> None:
        descriptor, self._descriptor, self.closed, self._memory, self._copy = self._descriptor, -1, True, None, None
        if descriptor >= 0:
            _os.close(descriptor)

    def __del__(self) -> None:
        try:  # noqa: SIM105
            mmap.close(self)
        except OSError:
            pass  # Its script has ended, and closed it.

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self.closed:
            raise ValueError("mmap closed or invalid")

    def _check_writable(self) -> None:
        self._check_open()
        if self._access == ACCESS_READ:
            raise TypeError("mmap can't modify a readonly memory map.")

    def _get(self, start: int, stop: int) -> bytes:
        self._check_open()
        stop = min(stop, self._length)
        if self._memory is not None:
            return bytes(self._memory[start:stop])
        return _os.pread(self._descriptor, max(stop - start, 0), self._offset + start)

    def _put(self, start: int, data: bytes) -> None:
        self._check_writable()
        if start + len(data) > self._length:
            raise ValueError("data out of range")
        if self._memory is not None:
            self._memory[start : start + len(data)] = data
        else:
            self._copy = None
            _os.pwrite(self._descriptor, data, self._offset + start)

    def __buffer__(self, flags: int) -> memoryview:
        """Of a file, this is a copy that cannot be written to."""
        self._check_open()
        if self._memory is not None:
            return memoryview(self._memory).toreadonly() if self._access == ACCESS_READ else memoryview(self._memory)
        status = _os.fstat(self._descriptor)
        if self._copy is None or self._copy[0] != (status.st_mtime_ns, status.st_size):
            self._copy = (status.st_mtime_ns, status.st_size), self._get(0, self._length)
        return memoryview(self._copy[1])

    def __len__(self) -> int:
        self._check_open()
        return self._length

    def __iter__(self) -> Iterator[bytes]:
        for start in range(0, len(self), PAGESIZE):
            yield from (bytes([byte]) for byte in self._get(start, start + PAGESIZE))

    def _position_of(self, index: Any) -> int:
        if not hasattr(index, "__index__"):
            raise TypeError("mmap indices must be integers")
        if not -len(self) <= _index(index) < self._length:
            raise IndexError("mmap index out of range")
        return _index(index) % self._length

    def _cover(self, index: slice) -> tuple[range, int, int]:
        """The positions of a slice, and the stretch that holds them."""
        span = range(len(self))[index]
        return (span, min(span[0], span[-1]), max(span[0], span[-1]) + 1) if span else (span, 0, 0)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            span, start, stop = self._cover(index)
            return self._get(start, stop)[:: span.step]
        return self._get(position := self._position_of(index), position + 1)[0]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._check_writable()
        if not isinstance(index, slice):
            position = self._position_of(index)
            if not hasattr(value, "__index__"):
                raise TypeError("mmap item value must be an int")
            if not 0 <= _index(value) < 256:
                raise ValueError("mmap item value must be in range(0, 256)")
            return self._put(position, bytes([value]))
        (span, start, stop), data = self._cover(index), memoryview(value).tobytes()
        if len(data) != len(span):
            raise IndexError("mmap slice assignment is wrong size")
        if span.step != 1:
            stretch = bytearray(self._get(start, stop))
            stretch[:: span.step] = data
            data = bytes(stretch)
        return self._put(start, data)

    def __delitem__(self, index: Any) -> None:
        raise TypeError(f"mmap doesn't support {'slice' if isinstance(index, slice) else 'item'} deletion")

    def _bounds(self, start: int | None, end: int | None) -> tuple[int, int]:
        return slice(self._position if start is None else start, end).indices(len(self))[:2]

    def find(self, sub: Any, start: int | None = None, end: int | None = None, /) -> int:
        wanted, (start, end), step = memoryview(sub).tobytes(), self._bounds(start, end), _FIRST_STEP
        while start + len(wanted) <= end:
            if (found := self._get(start, min(start + step + len(wanted), end)).find(wanted)) >= 0:
                return start + found
            start, step = start + step, min(step * 4, _LONGEST_STEP)
        return -1

    def rfind(self, sub: Any, start: int | None = None, end: int | None = None, /) -> int:
        wanted, (start, end), step = memoryview(sub).tobytes(), self._bounds(start, end), _FIRST_STEP
        while start + len(wanted) <= end:
            low = max(end - step - len(wanted), start)
            if (found := self._get(low, end).rfind(wanted)) >= 0:
                return low + found
            end, step = end - step, min(step * 4, _LONGEST_STEP)
        return -1

    def read(self, n: int | None = None, /) -> bytes:
        if n is not None and not hasattr(n, "__index__"):
            raise TypeError(f"argument should be integer or None, not {type(n).__name__!r}")
        size = self._length if n is None or _index(n) < 0 else _index(n)
        data = self._get(self._position, self._position + size)
        self._position += len(data)
        return data

    def read_byte(self) -> int:
        if not (data := self.read(1)):
            raise ValueError("read byte out of range")
        return data[0]

    def readline(self) -> bytes:
        line, newline, _ = self._get(self._position, self._position + _FIRST_STEP).partition(b"\n")
        if newline:
            self._position += len(line) + 1
            return line + newline
        end = self.find(b"\n")
        return self.read(None if end < 0 else end + 1 - self._position)

    def write(self, bytes: Any, /) -> int:
        self._put(self._position, data := memoryview(bytes).tobytes())
        self._position += len(data)
        return len(data)

    def write_byte(self, byte: int, /) -> None:
        self._check_writable()
        if self._position >= self._length:
            raise ValueError("write byte out of range")
        self.write(_index(byte).to_bytes())

    def move(self, dest: int, src: int, count: int, /) -> None:
        dest, src, count = _index(dest), _index(src), _index(count)
        self._check_writable()
        if min(dest, src, count) < 0 or max(dest, src) + count > self._length:
            raise ValueError("source, destination, or count out of range")
        self._put(dest, self._get(src, src + count))

    def seek(self, pos: int, whence: int = 0, /) -> int:
        if whence not in (0, 1, 2):
            raise ValueError("unknown seek type")
        if not 0 <= (position := (0, self._position, len(self))[whence] + _index(pos)) <= self._length:
            raise ValueError("seek out of range")
        self._position = position
        return position

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        self._check_open()
        return self._position

    def size(self) -> int:
        """Return the length of the file, which may be more than that of the map."""
        self._check_open()
        return _os.fstat(self._descriptor if self._tracks_file else -1).st_size

    def resize(self, newsize: int, /) -> None:
        self._check_open()
        if not self._tracks_file:
            raise ValueError("mmap can't resize with trackfd=False.")
        if self._access == ACCESS_READ or (self._access == ACCESS_COPY and self._descriptor >= 0):
            raise TypeError("mmap can't resize a readonly or copy-on-write memory map.")
        if _index(newsize) <= 0:
            raise ValueError("new size out of range")
        if self._memory is None:
            _os.ftruncate(self._descriptor, self._offset + newsize)
        else:
            self._memory.resize(newsize)
        self._length, self._copy = newsize, None

    def flush(self, offset: int = 0, size: int | None = None, /) -> None:
        if offset < 0 or not 0 <= (size or 0) <= len(self) - offset:
            raise ValueError("flush values out of range")
        if offset % PAGESIZE:
            raise OSError(_errno.EINVAL, "Invalid argument")
        if self._memory is None and self._access != ACCESS_READ:
            _os.fsync(self._descriptor)

    def madvise(self, option: int, start: int = 0, length: int | None = None, /) -> None:
        """Advice changes nothing that the caller can see."""
        if not 0 <= start < len(self):
            raise ValueError("madvise start out of bounds")
        if length is not None and length < 0:
            raise ValueError("madvise length invalid")
        if _index(option) not in range(MADV_DONTNEED + 1):
            raise OSError(_errno.EINVAL, "Invalid argument")
