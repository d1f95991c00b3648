"""The x or the y of an axes: from values to pixels, with ticks, grid lines and a label."""

from __future__ import annotations

import math

from matplotlib._data import INF, NAN, as_array, interleaved, is_many, numbers, plain
from matplotlib._formatters import FixedFormatter, Formatter, FuncFormatter, NullFormatter, StrMethodFormatter
from matplotlib._lacking import lacking_in, one_of, unsupported, warn
from matplotlib._locators import AutoMinorLocator, FixedLocator, Locator, NullLocator
from matplotlib._painter import union
from matplotlib._range import Range
from matplotlib._rc import rcParams
from matplotlib._rgba import ink
from matplotlib._ticks import SIDES, Tick, Ticks, uncrowded
from matplotlib.artist import Artist
from matplotlib.scale import LogTransform, ScaleTransform, scale_factory
from matplotlib.text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._painter import Box, Painter
    from matplotlib._ticks import Mark
    from matplotlib._types import Array, ArrayLike, Properties
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D
    from matplotlib.text import Block
    from matplotlib.transforms import Transform


class Axis(Artist):
    axis_name = "x"
    # Those whose labels line up with its own.
    _aligned: Any = ()
    zorder = 1.5

    def __init__(self, axes: Axes) -> None:
        self._adopt(axes.figure, axes)
        self._is_x = self.axis_name == "x"
        self._forget_data()
        self._margin = rcParams[f"axes.{self.axis_name}margin"]
        self._range = Range(self)
        self._ticks = Ticks(self, "major"), Ticks(self, "minor")
        self.label = Text(
            color=rcParams["axes.labelcolor"], size=rcParams["axes.labelsize"], weight=rcParams["axes.labelweight"]
        )
        self.label._adopt(axes.figure, axes)._horizontalalignment = "center"
        if not self._is_x:
            self.label._rotation, self.label._rotation_mode = 90.0, "anchor"
        self.label._verticalalignment = "top" if self._is_x else "bottom"
        self.offsetText = Text()._adopt(axes.figure, axes)
        self.offsetText._color, self.offsetText._fontsize = (
            self._ticks[0]._labels[0]._color,
            self._ticks[0]._labels[0]._fontsize,
        )
        self.labelpad = rcParams["axes.labelpad"]
        self._label_side, self._label_share = 0, 0.5
        self._label_place: Any = None
        self._mapped_at = self._arranged_at = -1
        if rcParams[self.axis_name + "tick.minor.visible"]:
            self.minorticks_on()

    def _forget_data(self) -> None:
        self._low, self._high, self._least_positive = INF, -INF, INF
        self._sticky_edges: set[float] = set()

    def _include(self, bounds: tuple[float, float, float] | None) -> None:
        if bounds:
            self._low, self._high = min(self._low, bounds[0]), max(self._high, bounds[1])
            self._least_positive = min(self._least_positive, bounds[2])

    def _share(self, other: Axis) -> None:
        self._range.members.remove(self)
        self._range = other._range
        self._range.members.append(self)
        self._range.is_stale = self._range.is_stale or self._low <= self._high
        self._touch()

    def _all_sticky_edges(self) -> list[float]:
        given = [child._sticky for child in self.axes._children if child._sticky is not None]
        return [*self._sticky_edges, *(edge for edges in given for edge in getattr(edges, self.axis_name, ()))]

    def update_units(self, data: ArrayLike) -> None:
        self._range.convert(data)

    def convert_units(self, x: Any) -> Array | float:
        return as_array(*self._range.convert(x)) if is_many(x) else self._number(x)

    def get_transform(self) -> Any:
        """From data to the places along the axis, in which equal steps look equal."""
        scale = self._range.scale
        return (LogTransform if scale.name == "log" else ScaleTransform)(scale.forward, scale.inverse)

    def _numbers(self, values: Any) -> Column:
        return self._range.convert(values)[0]

    def _number(self, value: Any) -> float:
        if isinstance(value, float | int):
            return value
        values = self._numbers(value)
        if len(values) != 1:
            raise TypeError(f"one value is needed here, not {len(values)}")
        return values[0]

    def _limits(self) -> tuple[float, float]:
        return self._range.limits()

    def _mapping(self) -> tuple[float, float]:
        """The factor and the offset from scaled values to pixels."""
        if self._mapped_at != self.figure._version:
            start, end = self.axes._box()[not self._is_x :: 2]
            low, high = map(self._range.scale.forward, self._limits())
            factor = (end - start) / (high - low) if high != low else 0.0
            self._mapped, self._mapped_at = (factor, start - low * factor), self.figure._version
        return self._mapped

    def _pixel(self, value: float) -> float:
        factor, offset = self._mapping()
        return self._range.scale.forward(value) * factor + offset

    def _pixels(self, values: Any) -> Column:
        return self._range.scale.project(values, *self._mapping())

    def _value_at(self, pixel: float) -> float:
        factor, offset = self._mapping()
        return self._range.scale.inverse((pixel - offset) / factor)

    def _set_limits(self, first: Any, second: Any, auto: bool | None = False, emit: bool = True) -> tuple[float, float]:
        if not emit and len(self._range.members) > 1:
            raise unsupported("emit=False on a shared axis")
        if second is None and is_many(first):
            first, second = first
        old = self._limits()
        low, high = (
            before if given is None else float(self._number(given))
            for before, given in zip(old, (first, second), strict=True)
        )
        if not math.isfinite(low) or not math.isfinite(high):
            raise ValueError("Axis limits cannot be NaN or Inf")
        if self._range.scale.name == "log" and min(low, high) <= 0:
            warn(f"Attempt to set non-positive {self.axis_name}lim on a log-scaled axis will be ignored.")
            low, high = low if low > 0 else old[0], high if high > 0 else old[1]
        if low == high:
            warn(
                f"Attempting to set identical low and high {self.axis_name}lims makes transformation singular; "
                "automatically expanding."
            )
        ordered = self._range.apart(low, high)
        self._range.view = (ordered[1], ordered[0]) if low > high else ordered
        if auto is not None:
            self._range.is_auto = auto
        self._touch()
        return self._range.view

    def _set_scale(self, /, value: str, **options: Any) -> None:
        shared = self._range
        if value == "linear" == shared.scale.name:
            return
        shared.set_scale(scale_factory(value, **options))
        shared.is_stale = True
        if value == "log" and min(shared.view) <= 0 and not shared.is_auto:
            shared.view = shared.apart(*shared.view)
        self._touch()

    def get_scale(self) -> str:
        return self._range.scale.name

    def get_view_interval(self) -> tuple[float, float]:
        return self._limits()

    def get_data_interval(self) -> tuple[float, float]:
        return self._low, self._high

    def get_inverted(self) -> bool:
        return self._limits()[0] > self._limits()[1]

    def set_inverted(self, inverted: bool) -> None:
        low, high = sorted(self._limits(), reverse=bool(inverted))
        self._set_limits(low, high, None)

    def axis_date(self, tz: Any = None) -> None:
        self._range.expect_dates(tz)
        self._touch()

    def get_tick_space(self) -> int:
        start, end = self.axes._box()[not self._is_x :: 2]
        room = self._ticks[0]._labels[0]._fontsize * (3 if self._is_x else 2)
        return int((end - start) / self.figure._dpi * 72 / room)

    def _choose(self, index: int, ticker: Any) -> None:
        if index % 2 and not isinstance(ticker, Formatter):
            if not isinstance(ticker, str) and (not callable(ticker) or isinstance(ticker, Locator)):
                raise TypeError(f"'formatter' must be a Formatter, a string or a function, not {type(ticker).__name__}")
            ticker = StrMethodFormatter(ticker) if isinstance(ticker, str) else FuncFormatter(ticker)
        elif not index % 2 and not isinstance(ticker, Locator):
            raise TypeError(f"'locator' must be an instance of matplotlib.ticker.Locator, not {type(ticker).__name__}")
        self._range.tickers[index] = ticker
        self._range.chosen.add(index)
        ticker.set_axis(self)
        self._touch()

    def set_major_locator(self, locator: Locator) -> None:
        self._choose(0, locator)

    def set_major_formatter(self, formatter: Any) -> None:
        self._choose(1, formatter)

    def set_minor_locator(self, locator: Locator) -> None:
        self._choose(2, locator)

    def set_minor_formatter(self, formatter: Any) -> None:
        self._choose(3, formatter)

    def get_major_locator(self) -> Locator:
        locator: Locator = self._range.tickers[0]
        return locator

    def get_major_formatter(self) -> Formatter:
        formatter: Formatter = self._range.tickers[1]
        return formatter

    def get_minor_locator(self) -> Locator:
        locator: Locator = self._range.tickers[2]
        return locator

    def get_minor_formatter(self) -> Formatter:
        formatter: Formatter = self._range.tickers[3]
        return formatter

    def minorticks_on(self) -> None:
        scale = self._range.scale
        self._choose(2, scale.tickers()[2] if scale.code else AutoMinorLocator())

    def minorticks_off(self) -> None:
        self._choose(2, NullLocator())

    def _values(self, minor: bool) -> list[float]:
        values = self._range.tickers[2 * minor]()
        values = values if isinstance(values, list) else numbers(values).tolist()
        if not minor or not values:
            return values
        taken = {round(pixel, 2) for pixel in self._pixels(self._values(False))}
        return [
            value for value, pixel in zip(values, self._pixels(values), strict=True) if round(pixel, 2) not in taken
        ]

    def _labels(self, minor: bool, values: list[float]) -> list[Text]:
        labels, texts = self._ticks[minor].labels(len(values)), self._range.tickers[2 * minor + 1].format_ticks(values)
        for label, value, text in zip(labels, values, texts, strict=True):
            label._text = "" if text is None else str(text)
            label._x, label._y = (value, 0) if self._is_x else (0, value)
        return labels

    def get_ticklocs(self, *, minor: bool = False) -> Array:
        return as_array(self._values(minor))

    def get_majorticklocs(self) -> Array:
        return self.get_ticklocs()

    def get_minorticklocs(self) -> Array:
        return self.get_ticklocs(minor=True)

    def get_ticklabels(self, minor: bool = False, which: str | None = None) -> list[Text]:
        if which == "both":
            return self.get_ticklabels() + self.get_ticklabels(True)
        minor = minor or which == "minor"
        labels = self._labels(minor, self._values(minor)) if any(self._ticks[minor].labelled) else []
        return [label for label in labels if label._visible]

    def get_majorticklabels(self) -> list[Text]:
        return self.get_ticklabels()

    def get_minorticklabels(self) -> list[Text]:
        return self.get_ticklabels(True)

    def get_major_ticks(self, minor: bool = False) -> list[Tick]:
        values = self._values(minor)
        return [Tick(self._ticks[minor], *each) for each in zip(self._labels(minor, values), values, strict=True)]

    def get_minor_ticks(self) -> list[Tick]:
        return self.get_major_ticks(True)

    def get_ticklines(self, minor: bool = False) -> list[Mark]:
        return [mark for tick in self.get_major_ticks(minor) for mark in (tick.tick1line, tick.tick2line)]

    def get_majorticklines(self) -> list[Mark]:
        return self.get_ticklines()

    def get_minorticklines(self) -> list[Mark]:
        return self.get_ticklines(True)

    def get_gridlines(self) -> list[Line2D]:
        line = self._ticks[0].gridline()
        line._visible = bool(self._ticks[0].has_grid)
        return [line] * len(self._values(False))

    def set_ticks(self, /, ticks: ArrayLike, labels: Any = None, *, minor: bool = False, **props: Any) -> list[Tick]:
        if labels is None and props:
            raise ValueError(f"Incorrect use of keyword argument {next(iter(props))!r}: it needs 'labels' too.")
        values = self._numbers(ticks)
        self._choose(2 * minor, FixedLocator(values))
        if values:
            low, high = sorted(self._limits())
            least = min(values) if self._range.scale.name != "log" or min(values) > 0 else low
            low, high = min(low, least), max(high, max(values))
            self._range.view = (high, low) if self.get_inverted() else (low, high)
        if labels is not None:
            self.set_ticklabels(labels, minor=minor, **props)
        self._touch()
        return self.get_major_ticks(minor)

    def set_ticklabels(
        self, /, labels: Any, *, minor: bool = False, fontdict: Properties | None = None, **props: Any
    ) -> list[Text]:
        texts = [
            label._text if isinstance(label, Text) else str(label)
            for label in plain(list(labels) if isinstance(labels, str) else labels)
        ]
        locator = self._range.tickers[2 * minor]
        if not texts:
            self._choose(2 * minor + 1, NullFormatter())
        elif isinstance(locator, FixedLocator):
            if len(locator.locs) != len(texts):
                raise ValueError(
                    f"The number of FixedLocator locations ({len(locator.locs)}), usually from a call to set_ticks, "
                    f"does not match the number of labels ({len(texts)})."
                )
            by_value = dict(zip(locator.locs, texts, strict=True))
            self._choose(2 * minor + 1, lambda value, _: by_value.get(value, ""))
        else:
            self._choose(2 * minor + 1, FixedFormatter(texts))
        shown = self._labels(minor, self._values(minor))
        if props or fontdict:
            for label in self._ticks[minor]._labels:
                label._set({**(fontdict or {}), **props})
        return shown

    def _each(self, which: str) -> list[Ticks]:
        return [
            ticks
            for ticks in self._ticks
            if one_of("which", which, ("major", "minor", "both")) in (ticks.which, "both")
        ]

    def set_tick_params(self, which: str = "major", reset: bool = False, **params: Any) -> None:
        if reset:
            major, minor = (Ticks(self, old.which) if which in (old.which, "both") else old for old in self._ticks)
            self._ticks = major, minor
        for ticks in self._each(which):
            ticks.configure(params)
        if "labelcolor" in params or "colors" in params:
            self.offsetText._color = self._ticks[0]._labels[0]._color
        self._touch()

    def get_tick_params(self, which: str = "major") -> dict[str, Any]:
        ticks, sides = self._each(which)[0], SIDES[self.axis_name]
        shown = zip((*sides, *("label" + side for side in sides)), ticks.marked + ticks.labelled, strict=True)
        return {**dict(shown), "gridOn": ticks.has_grid}

    def grid(self, visible: bool | None = None, which: str = "major", **look: Any) -> None:
        # As in matplotlib, the grid is drawn with its axis, whatever its own zorder.
        look.pop("zorder", None)
        for ticks in self._each(which):
            ticks.has_grid = bool(look) or (not ticks.has_grid if visible is None else bool(visible))
            if ticks.has_grid:
                ticks.gridline()._set(
                    {"visible": True} | {name: value for name, value in look.items() if value is not None}
                )
        self._touch()

    def set_ticks_position(self, position: str) -> None:
        sides = SIDES[self.axis_name]
        one_of("position", position, (*sides, "both", "default", "none"))
        for ticks in self._ticks:
            ticks.marked = [position in (side, "both", "default") for side in sides]
            if position in sides:
                ticks.labelled = list(ticks.marked)
        self._touch()

    def _move_ticks(self, side: int) -> None:
        were_labelled = any(self._ticks[0].labelled)
        self.set_ticks_position(SIDES[self.axis_name][side])
        for ticks in self._ticks:
            ticks.labelled[side] = were_labelled

    def get_ticks_position(self) -> str:
        marked = self._ticks[0].marked
        return SIDES[self.axis_name][marked[1]] if sum(marked) == 1 else "default" if all(marked) else "unknown"

    def set_label_position(self, position: str) -> None:
        sides = SIDES[self.axis_name]
        self._label_side = sides.index(one_of("position", position, sides))
        self.label.set_verticalalignment("top" if self._is_x != bool(self._label_side) else "bottom")

    def get_label_position(self) -> str:
        return SIDES[self.axis_name][self._label_side]

    def set_label_coords(self, x: float, y: float, transform: Transform | None = None) -> None:
        self._label_place = (transform or self.axes.transAxes, x, y)
        self._touch()

    def set_label_text(self, label: object, fontdict: Properties | None = None, **props: Any) -> Text:
        self.label._set(
            {"text": label, **(fontdict or {}), **{name: value for name, value in props.items() if value is not None}}
        )
        return self.label

    def get_label_text(self) -> str:
        return self.label._text

    def get_label(self) -> Text:
        return self.label

    def get_offset_text(self) -> Text:
        return self.offsetText

    def get_children(self) -> list[Artist]:
        return [self.label, self.offsetText, *self.get_ticklabels()]

    def _in_view(self, minor: bool) -> list[tuple[float, Text | None]]:
        """The pixel of each tick, and its label if it has one."""
        values = self._values(minor)
        if not values:
            return []
        start, end = self.axes._box()[not self._is_x :: 2]
        is_mute = not any(self._ticks[minor].labelled) or isinstance(self._range.tickers[2 * minor + 1], NullFormatter)
        labels: Any = [None] * len(values) if is_mute else self._labels(minor, values)
        return [
            (pixel, label if label and label._text and label._visible else None)
            for pixel, label in zip(self._pixels(values), labels, strict=True)
            if start - 1e-4 <= pixel <= end + 1e-4
        ]

    def _arrange(self) -> None:
        """Finds the place of everything."""
        if self._arranged_at == self.figure._version:
            return
        is_x, point = self._is_x, self.figure._dpi / 72
        self._seen = self._in_view(False), self._in_view(True)
        self._edges = [self.axes.spines[side]._pixel() for side in SIDES[self.axis_name]]
        self._blocks: list[tuple[Text, Block]] = []
        # How far out each side's ticks and labels reach.
        outer = list(self._edges)
        for ticks, seen in zip(self._ticks, self._seen, strict=True):
            for side, sign in ((0, -1), (1, 1)) if seen else ():
                farthest, tip = max if side else min, self._edges[side] + sign * ticks.reach()[0] * point
                outer[side] = farthest(outer[side], tip) if ticks.marked[side] else outer[side]
                if ticks.labelled[side]:
                    at = tip + sign * ticks.pad * point
                    placed = [(label, pixel, at) if is_x else (label, at, pixel) for pixel, label in seen if label]
                    blocks = uncrowded(placed, is_x, "left" * (side and not is_x), ("top", "bottom")[side] * is_x)
                    outer[side] = farthest([outer[side], *(block.box[2 * side + is_x] for _, block in blocks)])
                    self._blocks += blocks
        box = self.axes._box()
        self._outer, self._arranged_at = outer, self.figure._version
        for other in self._aligned:
            other._arrange()
        self._add_offset(box, outer, point)
        self._add_label(box, [min([outer[0], *(other._outer[0] for other in self._aligned)]), outer[1]], point)
        frame = (box[0], outer[0], box[2], outer[1]) if is_x else (outer[0], box[1], outer[1], box[3])
        self._room = union([frame, *(block.box for _, block in self._blocks)])

    def _add_offset(self, box: Box, outer: list[float], point: float) -> None:
        text, labelled = self.offsetText, self._ticks[0].labelled
        text._text = self._range.tickers[1].get_offset() if any(labelled) and self._seen[0] else ""
        if text._text and text._visible:
            if self._is_x:
                block = text._lay_out(box[2], outer[0] - 3 * point, "right", "top")
            else:
                block = text._lay_out(
                    box[0 if labelled[0] else 2], box[3] + 3 * point, "left" if labelled[0] else "right", "baseline"
                )
            self._blocks.append((text, block))

    def _add_label(self, box: Box, outer: list[float], point: float) -> None:
        label, side = self.label, self._label_side
        if not label._text or not label._visible:
            return
        start, end = box[not self._is_x :: 2]
        edge = (max if side else min)(outer[side], box[2 * side + self._is_x])
        along, out = start + (end - start) * self._label_share, edge + (1 if side else -1) * self.labelpad * point
        x, y = (along, out) if self._is_x else (out, along)
        if self._label_place:
            x, y = self._label_place[0]._point(*self._label_place[1:])
        block = label._lay_out(x, y)
        # A label that the user has turned must still clear the ticks.
        overlap = (
            0.0
            if self._is_x or self._label_place
            else min(block.box[0] - edge, 0)
            if side
            else max(block.box[2] - edge, 0)
        )
        self._blocks.append(
            (label, label._lay_out(x - overlap - math.copysign(3 * point, overlap), y) if overlap else block)
        )

    def _extent(self) -> Box | None:
        if not self._visible:
            return None
        self._arrange()
        return self._room

    def _strokes(self, pixels: list[float], start: float, end: float) -> tuple[Any, Any]:
        """A line across the axis at each pixel."""
        along, across = interleaved(pixels, pixels, NAN), [start, end, NAN] * len(pixels)
        return (along, across) if self._is_x else (across, along)

    def _paint(self, painter: Painter) -> None:
        self._arrange()
        for ticks, seen in zip(self._ticks[::-1], self._seen[::-1], strict=True):
            if not seen:
                continue
            pixels = [pixel for pixel, _ in seen]
            if ticks.has_grid and ticks.gridline()._visible:
                ticks.paint_grid(painter, *self._strokes(pixels, *self.axes._box()[self._is_x :: 2]))
            out, back = ticks.reach()
            for side, step in ((0, -painter.point), (1, painter.point)):
                if ticks.marked[side] and ticks.length:
                    strokes = self._strokes(pixels, self._edges[side] - back * step, self._edges[side] + out * step)
                    painter.line(*strokes, ink(ticks.color, ticks.alpha), ticks.width)
        for label, block in self._blocks:
            label._paint_block(painter, block)


class XAxis(Axis):
    def tick_bottom(self) -> None:
        self._move_ticks(0)

    def tick_top(self) -> None:
        self._move_ticks(1)


class YAxis(Axis):
    axis_name = "y"

    def tick_left(self) -> None:
        self._move_ticks(0)

    def tick_right(self) -> None:
        self._move_ticks(1)


__getattr__ = lacking_in(__name__)
