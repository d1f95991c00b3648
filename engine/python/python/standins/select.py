"""Waiting on pipes."""

from __future__ import annotations

import _heimdall_system as _system
from _heimdall.file_io import Function as _Function
from _heimdall.posix_extras import descriptor_of as _descriptor_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

error = OSError
PIPE_BUF = 4096


@_Function
def select(
    rlist: Iterable[Any], wlist: Iterable[Any], xlist: Iterable[Any], timeout: float | None = None, /
) -> tuple[list[Any], list[Any], list[Any]]:
    """Wait until some of the files are ready for reading or writing."""
    if timeout is not None and timeout < 0:
        raise ValueError("timeout must be non-negative")
    readers, writers = list(rlist), list(wlist)
    ready = iter(_system.select([*map(_descriptor_of, readers)], [*map(_descriptor_of, writers)], timeout))
    return [file for file in readers if next(ready)], [file for file in writers if next(ready)], []
