"""The artists that one call made."""

from __future__ import annotations

from matplotlib._data import as_array
from matplotlib._lacking import lacking_in
from matplotlib.artist import flattened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box, Painter
    from matplotlib._types import Array
    from matplotlib.artist import Artist
    from matplotlib.legend import Legend


class Container(tuple["Any", ...]):
    _label: str | None = None
    _home: Any = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object of {len(self)} artists>"

    def get_label(self) -> str | None:
        return self._label

    def set_label(self, s: object) -> None:
        self._label = None if s is None else str(s)

    def get_children(self) -> list[Artist]:
        return [child for child in flattened(self) if child is not None]

    def remove(self) -> None:
        for child in self.get_children():
            child.remove()
        self._home.remove(self)


class BarContainer(Container):
    errorbar: Any = None
    orientation = "vertical"
    _lengths: Any = ()

    patches = property(list)

    @property
    def datavalues(self) -> Array:
        return as_array(self._lengths)

    def _paint_key(self, painter: Painter, box: Box, legend: Legend) -> None:
        for bar in self[:1]:
            bar._paint_key(painter, box, legend)


class ErrorbarContainer(Container):
    """The line, the caps and the bars."""

    has_xerr = has_yerr = False
    lines = property(tuple)

    def _paint_key(self, painter: Painter, box: Box, legend: Legend) -> None:
        (line, caps, bars), x, y = self, (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        reach = (box[3] - box[1]) * 0.7
        ends = [((x - reach, x + reach), (y, y))] * self.has_xerr + [((x, x), (y - reach, y + reach))] * self.has_yerr
        for index, (bar, (xs, ys)) in enumerate(zip(bars, ends, strict=True)):
            bar._paint_shapes(painter, [(xs, ys, b"")])
            for cap in caps[2 * index : 2 * index + 1]:
                cap._paint_markers(painter, xs, ys)
        if line is not None:
            line._paint_key(painter, box, legend)


class StemContainer(Container):
    markerline = property(lambda self: self[0])
    stemlines = property(lambda self: self[1])
    baseline = property(lambda self: self[2])

    def _paint_key(self, painter: Painter, box: Box, _legend: Legend) -> None:
        x = (box[0] + box[2]) / 2
        self.stemlines._paint_shapes(painter, [((x, x), box[1::2], b"")])
        self.baseline._paint_line(painter, box[::2], (box[1], box[1]))
        self.markerline._paint_markers(painter, [x], [box[3]])


__getattr__ = lacking_in(__name__)
