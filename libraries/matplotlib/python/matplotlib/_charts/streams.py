"""The paths that a flow takes."""

from __future__ import annotations

import math

from matplotlib._arrows import FancyArrowPatch
from matplotlib._charts.fields import grid_of
from matplotlib._data import is_many, numbers, table
from matplotlib._rc import rcParams
from matplotlib.collections import LineCollection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import ArrayLike, ColormapLike, Colors, NormLike, Properties
    from matplotlib.axes import Axes


class Flow:
    """Places are shares of the grid's width and height. No two lines pass through one cell of a coarser grid."""

    def __init__(self, us: Column, vs: Column, shape: tuple[int, ...], cells: list[int]) -> None:
        self.us, self.vs, (self.rows, self.columns), self.cells = us, vs, shape, cells
        self.taken: set[tuple[int, int]] = set()

    def sample(self, values: Column, x: float, y: float) -> float:
        x, y = min(max(x, 0), 1) * (self.columns - 1), min(max(y, 0), 1) * (self.rows - 1)
        column, row = min(int(x), self.columns - 2), min(int(y), self.rows - 2)
        first, x, y = row * self.columns + column, x - column, y - row
        above = first + self.columns
        return (values[first] * (1 - x) + values[first + 1] * x) * (1 - y) + (
            values[above] * (1 - x) + values[above + 1] * x
        ) * y

    def move(self, x: float, y: float, length: float) -> tuple[float, float]:
        u, v = self.sample(self.us, x, y), self.sample(self.vs, x, y)
        speed = math.hypot(u, v)
        return (u / speed * length, v / speed * length) if speed > 0 else (0.0, 0.0)

    def cell(self, x: float, y: float) -> tuple[int, int]:
        return round(x * (self.cells[0] - 1)), round(y * (self.cells[1] - 1))

    def trace(self, x: float, y: float) -> list[tuple[float, float]]:
        """The line through a point. It is empty if there is no room for a long one."""
        if self.cell(x, y) in self.taken:
            return []
        own, halves, step = {self.cell(x, y)}, [], 0.5 / max(self.cells)
        for length in (-step, step):
            points, last = [(x, y)], self.cell(x, y)
            while len(points) * step < 2:
                at_x, at_y = points[-1]
                half_x, half_y = self.move(at_x, at_y, length / 2)
                dx, dy = self.move(at_x + half_x, at_y + half_y, length)
                # Only every other step claims a cell, so a line that merely cuts a corner does not block others.
                cell = last if len(points) % 2 else self.cell(at_x + dx, at_y + dy)
                is_blocked = cell != last and (cell in self.taken or cell in own)
                if is_blocked or dx * half_x + dy * half_y <= 0 or not (0 <= at_x + dx <= 1 and 0 <= at_y + dy <= 1):
                    break
                own.add(last := cell)
                points.append((at_x + dx, at_y + dy))
            halves.append(points)
        line = halves[0][:0:-1] + halves[1]
        if (len(line) - 1) * step < 0.1:
            return []
        self.taken |= own
        return line


def spiral(columns: int, rows: int) -> list[tuple[int, int]]:
    """Every cell, anticlockwise from the lower left and inwards, since lines from the sides are the longest."""
    cells = []
    for ring in range((min(columns, rows) + 1) // 2):
        across, up = range(ring, columns - ring), range(ring, rows - ring)
        cells += [(x, up[0]) for x in across] + [(across[-1], y) for y in up]
        cells += [(x, up[-1]) for x in across[::-1]] + [(across[0], y) for y in up[::-1]]
    return list(dict.fromkeys(cells))


class StreamplotSet:
    def __init__(self, lines: LineCollection, arrows: list[FancyArrowPatch]) -> None:
        self.lines, self.arrows = lines, arrows


def streamplot(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    u: ArrayLike,
    v: ArrayLike,
    *,
    density: Any = 1,
    linewidth: Any = None,
    color: Colors | None = None,
    cmap: ColormapLike | None = None,
    norm: NormLike | None = None,
    arrowsize: float = 1,
    arrowstyle: str = "-|>",
    zorder: float = 2,
) -> StreamplotSet:
    (us, shape), (vs, other_shape) = table(u), table(v)
    if len(shape) != 2 or shape != other_shape:
        raise ValueError("'u' and 'v' must match the shape of the (x, y) grid")
    xs, ys = grid_of(axes, (x, y), shape)
    width, height, cells = (
        xs[-1] - xs[0],
        ys[-1] - ys[0],
        [max(int(30 * each), 2) for each in (numbers(density) * 2)[:2]],
    )
    flow = Flow(numbers([each / width for each in us]), numbers([each / height for each in vs]), shape, cells)
    seeds = [(across / (cells[0] - 1), up / (cells[1] - 1)) for across, up in spiral(*cells)]
    traces = [line for seed in seeds if (line := flow.trace(*seed))]
    paths = [[(xs[0] + across * width, ys[0] + up * height) for across, up in line] for line in traces]
    color = axes._next_color("line") if color is None else color
    shades = numbers(color) if is_many(color) and table(color)[1] == shape else None
    widths = numbers(rcParams["lines.linewidth"] if linewidth is None else linewidth)
    if shades is None and len(widths) == 1:
        lines = LineCollection(paths, color=color, linewidth=widths, zorder=zorder)
    else:
        pieces = [path[at : at + 2] for path in paths for at in range(len(path) - 1)]
        starts = [point for line in traces for point in line[:-1]]
        lines = LineCollection(pieces, color=color if shades is None else None, capstyle="round", zorder=zorder)
        lines.set_linewidth(widths if len(widths) == 1 else [flow.sample(widths, *point) for point in starts])
        if shades is not None:
            lines._color_by(cmap, norm, None, None)
            lines.set_array([flow.sample(shades, *point) for point in starts])
    arrows = []
    for line, path in zip(traces, paths, strict=True):
        middle = len(path) // 2
        own = color if shades is None else lines.to_rgba(flow.sample(shades, *line[middle]))
        look: Properties = {"arrowstyle": arrowstyle, "mutation_scale": 10 * arrowsize, "color": own, "zorder": zorder}
        arrows.append(axes.add_artist(FancyArrowPatch(path[middle - 1], path[middle], shrinkA=0, shrinkB=0, **look)))
    axes._include(xs, ys)
    axes.xaxis._sticky_edges.update((xs[0], xs[-1]))
    axes.yaxis._sticky_edges.update((ys[0], ys[-1]))
    return StreamplotSet(axes.add_collection(lines), arrows)
