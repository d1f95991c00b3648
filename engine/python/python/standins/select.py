"""Waiting on pipes."""

from __future__ import annotations

import time

import _heimdall_native as _native
from _heimdall.file_io import Function as _Function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

error = OSError
PIPE_BUF = 4096
_LONGEST_PAUSE = 0.002


def _number(file: Any) -> int:
    return file if isinstance(file, int) else int(file.fileno())


@_Function
def select(
    rlist: Iterable[Any], wlist: Iterable[Any], xlist: Iterable[Any], timeout: float | None = None, /
) -> tuple[list[Any], list[Any], list[Any]]:
    """Wait until some of the files are ready for reading or writing."""
    if timeout is not None and timeout < 0:
        raise ValueError("timeout must be non-negative")
    readers, writers = list(rlist), list(wlist)
    deadline, pause = time.monotonic() + (timeout or 0), 0.00005
    while True:
        readable = [file for file in readers if _native.wait_readable(_number(file), 0)]
        writable = [file for file in writers if _native.is_writable(_number(file))]
        left = None if timeout is None else deadline - time.monotonic()
        if readable or writable or (left is not None and left <= 0):
            return readable, writable, []
        # Only one pipe can wake this thread, so it comes back now and then for the others.
        pause = min(pause * 2, _LONGEST_PAUSE)
        step = pause if left is None else min(pause, left)
        if readers:
            _native.wait_readable(_number(readers[0]), step if len(readers) + len(writers) > 1 else left)
        else:
            time.sleep(step)
