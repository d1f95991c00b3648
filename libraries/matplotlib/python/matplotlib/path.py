"""Outlines of straight and curved pieces."""

from __future__ import annotations

import math

from matplotlib._data import as_array, as_points, points
from matplotlib._lacking import lacking_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import Array
    from matplotlib.transforms import Bbox, Transform


class Path:
    STOP, MOVETO, LINETO, CURVE3, CURVE4, CLOSEPOLY = 0, 1, 2, 3, 4, 79

    def __init__(self, vertices: Any, codes: Any = None, closed: bool = False, readonly: bool = False) -> None:
        del readonly
        self._given = points(vertices)
        # Once the caller has these, it may change them in place.
        self._vertices: Array | None = None
        self._codes = b"" if codes is None else bytes(map(int, codes))
        if self._codes and len(self._codes) != len(self._xs):
            raise ValueError("'codes' must be a 1D list or array with the same length of 'vertices'")
        if closed and not self._codes and len(self._xs) > 1:
            self._codes = bytes([1, *[2] * (len(self._xs) - 2), 79])

    @property
    def _xs(self) -> Column:
        return self._given[0] if self._vertices is None else points(self._vertices)[0]

    @property
    def _ys(self) -> Column:
        return self._given[1] if self._vertices is None else points(self._vertices)[1]

    @property
    def vertices(self) -> Array:
        if self._vertices is None:
            self._vertices = as_points(*self._given)
        return self._vertices

    def transformed(self, transform: Transform) -> Path:
        return Path(as_points(*transform._apply(self._xs, self._ys)), self._codes or None)

    @property
    def codes(self) -> Array | None:
        return as_array(list(self._codes)) if self._codes else None

    def __len__(self) -> int:
        return len(self._xs)

    def get_extents(self) -> Bbox:
        from matplotlib.transforms import Bbox

        return Bbox.from_extents(min(self._xs), min(self._ys), max(self._xs), max(self._ys))

    def contains_point(self, point: Any) -> bool:
        """Curves count as the polygon of their control points."""
        x, y = point
        ring = [it for at, it in enumerate(zip(self._xs, self._ys, strict=True)) if self._codes[at : at + 1] != b"O"]
        sides = zip(ring, ring[1:] + ring[:1], strict=True)
        return sum((b > y) != (d > y) and x < a + (y - b) / (d - b) * (c - a) for (a, b), (c, d) in sides) % 2 == 1

    def contains_points(self, points: Any) -> Array:
        return as_array([self.contains_point(point) for point in points])


def arc(start: float, end: float, radius: float = 1.0) -> tuple[list[float], list[float]]:
    """About the origin, from one angle in degrees to another."""
    steps = min(max(int(abs(end - start) / 3), 2), 240)
    angles = [math.radians(start + (end - start) * step / steps) for step in range(steps + 1)]
    return [radius * math.cos(angle) for angle in angles], [radius * math.sin(angle) for angle in angles]


__getattr__ = lacking_in(__name__)
