"""The counting behind `cProfile`: src/profiler.rs."""

from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, TypeAlias

Row: TypeAlias = tuple[CodeType | str, int, int, float, float]

class Tally:
    def record(self, frame: FrameType, event: str, value: object, /) -> None: ...
    def stop(self, label: str | None, /) -> None: ...
    def rows(self) -> list[tuple[Row, list[Row]]]: ...

def tally(timer: Callable[[], float] | None, label: Callable[[Any], str | None], /) -> Tally: ...
