"""The profiler behind `cProfile`."""

from __future__ import annotations

import sys

import _heimdall_profiler
from _heimdall.posix_extras import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

profiler_subentry = record("_lsprof.profiler_subentry", "code callcount reccallcount totaltime inlinetime")
profiler_entry = record("_lsprof.profiler_entry", "code callcount reccallcount totaltime inlinetime calls")

DISABLE = "<method 'disable' of '_lsprof.Profiler' objects>"


def label(function: Any) -> str:
    owner = getattr(function, "__self__", None)
    if hasattr(function, "__objclass__"):
        return repr(function)
    if owner is not None and not isinstance(owner, type | type(sys)) and hasattr(type(owner), function.__name__):
        return repr(getattr(type(owner), function.__name__))
    module = getattr(function, "__module__", None)
    return f"<built-in method {f'{module}.' if module else ''}{function.__name__}>"


class Profiler:
    """Counts and times calls. `timer` gives the time, in seconds unless `timeunit` says how long a unit is."""

    def __init__(
        self,
        timer: Callable[[], float] | None = None,
        timeunit: float = 0.0,
        subcalls: bool = True,
        builtins: bool = True,
    ) -> None:
        self._timer, self._unit = timer, timeunit if timer and timeunit > 0 else 1.0
        self._subcalls, self._builtins = subcalls, builtins
        self._hook: Callable[..., None] | None = None
        self.clear()

    def enable(self, subcalls: bool = True, builtins: bool = True) -> None:
        """Start counting, on this thread."""
        if isinstance(getattr(sys.getprofile(), "__self__", None), _heimdall_profiler.Tally):
            raise ValueError("Another profiling tool is already active")
        self._subcalls, self._builtins = self._subcalls and subcalls, self._builtins and builtins
        self._hook = self._tally.record
        sys.setprofile(self._hook)

    def disable(self) -> None:
        """Stop counting."""
        if self._hook is not None:
            if sys.getprofile() is self._hook:
                sys.setprofile(None)
            self._hook = None
            self._tally.stop(DISABLE if self._builtins else None)

    def clear(self) -> None:
        """Forget what was counted."""
        self._tally = _heimdall_profiler.tally(
            self._timer, lambda function: label(function) if self._builtins else None
        )
        if self._hook is not None:
            self._hook = self._tally.record
            sys.setprofile(self._hook)

    def getstats(self) -> list[Any]:
        """Return an entry for each function that was called."""

        def scaled(row: Any) -> tuple[Any, ...]:
            return *row[:3], row[3] * self._unit, row[4] * self._unit

        def callees(rows: list[Any]) -> list[Any] | None:
            return [profiler_subentry(scaled(row)) for row in rows] if rows and self._subcalls else None

        return [profiler_entry((*scaled(row), callees(rows))) for row, rows in self._tally.rows()]
