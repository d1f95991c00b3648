"""pdb, with the source of cells. All cells share one file name, so pdb cannot find their lines by that."""

import contextlib
import linecache
import pdb
from collections.abc import Iterator
from types import FrameType


@contextlib.contextmanager
def source_of(frame: FrameType | None) -> Iterator[None]:
    lines = vars(linecache)["_getlines_from_code"](frame.f_code) if frame else None
    if not frame or not lines:
        yield
        return
    name, earlier = frame.f_code.co_filename, dict(linecache.cache)
    linecache.cache[name] = (0, None, lines, name)
    try:
        yield
    finally:
        linecache.cache.clear()
        linecache.cache.update(earlier)


class Debugger(pdb.Pdb):
    def onecmd(self, line: str) -> bool:
        with source_of(self.curframe):
            return super().onecmd(line)

    def format_stack_entry(self, frame_lineno: tuple[FrameType, int], lprefix: str = ": ") -> str:
        with source_of(frame_lineno[0]):
            return super().format_stack_entry(frame_lineno, lprefix)
