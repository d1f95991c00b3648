"""Subplots from a drawing of their arrangement."""

from __future__ import annotations

from matplotlib._data import is_many
from matplotlib._lacking import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable
    from typing import Any

    from matplotlib._types import Properties
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def subplot_mosaic(
    figure: Figure,
    mosaic: Any,
    *,
    sharex: bool = False,
    sharey: bool = False,
    width_ratios: Any = None,
    height_ratios: Any = None,
    empty_sentinel: Any = ".",
    subplot_kw: Properties | None = None,
    per_subplot_kw: Any = None,
    gridspec_kw: Properties | None = None,
) -> dict[Hashable, Axes]:
    lines = mosaic.replace(";", "\n").split() if isinstance(mosaic, str) else mosaic
    rows = [list(line) for line in lines]
    if any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("All of the rows must be the same length")
    places: dict[Any, list[tuple[int, int]]] = {}
    for down, row in enumerate(rows):
        for across, name in enumerate(row):
            if is_many(name) and not isinstance(name, tuple):
                raise unsupported("a nested mosaic")
            if name != empty_sentinel:
                places.setdefault(name, []).append((down, across))
    options = {"width_ratios": width_ratios, "height_ratios": height_ratios} | (gridspec_kw or {})
    grid = figure.add_gridspec(len(rows), len(rows[0]), **options)
    made: dict[Any, Any] = {}
    for name, cells in places.items():
        downs, acrosses = zip(*cells, strict=True)
        cell = grid[min(downs) : max(downs) + 1, min(acrosses) : max(acrosses) + 1]
        if len(cells) != len(cell.rowspan) * len(cell.colspan):
            raise ValueError(f"the label {name!r} specifies a non-rectangular or non-contiguous area")
        props = {"label": str(name)} | (subplot_kw or {})
        for names, own in (per_subplot_kw or {}).items():
            if name == names or ((isinstance(names, tuple) or isinstance(mosaic, str)) and name in names):
                props |= own
        first = next(iter(made.values()), None)
        made[name] = figure.add_subplot(
            cell, sharex=first if sharex else None, sharey=first if sharey else None, **props
        )
        made[name]._hide_inner_labels(sharex, sharey)
    return made
