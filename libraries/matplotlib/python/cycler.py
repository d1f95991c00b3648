"""The part of `cycler` that sets the colours and line styles of a chart."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class Cycler:
    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self._rows = rows

    @property
    def keys(self) -> set[str]:
        return {key for row in self._rows for key in row}

    def by_key(self) -> dict[str, list[Any]]:
        return {key: [row[key] for row in self._rows] for key in (self._rows[0] if self._rows else ())}

    def concat(self, other: Cycler) -> Cycler:
        return Cycler([*self, *other])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(dict, self._rows)

    def __call__(self) -> Iterator[dict[str, Any]]:
        import itertools

        return itertools.cycle(self)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, part: slice) -> Cycler:
        return Cycler(self._rows[part])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cycler) and self._rows == other._rows

    def __add__(self, other: Cycler) -> Cycler:
        if len(self) != len(other):
            raise ValueError(f"Can only add equal length cycles, not {len(self)} and {len(other)}")
        return Cycler([left | right for left, right in zip(self, other, strict=True)])

    def __mul__(self, other: Cycler | int) -> Cycler:
        if isinstance(other, int):
            return Cycler(self._rows * other)
        return Cycler([left | right for left in self for right in other])

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return " + ".join(f"cycler({key!r}, {values!r})" for key, values in self.by_key().items())


def cycler(*args: Any, **columns: Any) -> Cycler:
    if len(args) == 1:
        return Cycler(list(args[0]))
    first, *rest = (Cycler([{key: value} for value in values]) for key, values in ([args] if args else columns.items()))
    return sum(rest, first)
