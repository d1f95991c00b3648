"""Grids of axes, and the charts that fill one: `hist`, `boxplot` and `scatter_matrix`."""

from __future__ import annotations

import itertools
import math

import _frame_objects
import matplotlib.pyplot as plt
import numpy as np

from pandas._base import is_list_like, listed
from pandas._columns.reduce import NUMERIC
from pandas._formats.values import pretty
from pandas._groups.folds import group_parts
from pandas._tables.table import DataFrame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Labels


def grid_shape(count: int, layout: Any) -> tuple[int, int]:
    if layout is None:
        columns = math.ceil(math.sqrt(count))
        return (
            (columns - 1, columns)
            if count == 2
            else (columns, columns - 1)
            if (columns - 1) * columns >= count > 4
            else (columns, columns)
        )
    rows, columns = (
        -(-count // other) if size == -1 else size for size, other in zip(layout, layout[::-1], strict=True)
    )
    if rows * columns < count:
        raise ValueError(f"Layout of {rows}x{columns} must be larger than required size {count}")
    return rows, columns


def panels(
    count: int, ax: Any, figsize: tuple[float, float] | None, layout: Any, sharex: bool = False, sharey: bool = False
) -> Any:
    """An array of at least so many axes. The spare ones are hidden."""
    if is_list_like(ax):
        if np.size(ax) != count:
            raise ValueError(f"The number of passed axes must be {count}, the same as the output plot")
        return np.asarray(ax)
    if ax is not None and count == 1:
        return _frame_objects.objects([ax])
    if ax is not None:
        ax.figure.clear()
    axes = (plt.figure(figsize=figsize) if ax is None else ax.figure).subplots(
        *grid_shape(count, layout), sharex=sharex, sharey=sharey, squeeze=False
    )
    for spare in axes.ravel()[count:]:
        spare.set_visible(False)
    return axes


def style_ticks(ax: Any, name: str, size: int, rotation: Any) -> None:
    if options := {
        key: value for key, value in (("labelsize", size), ("labelrotation", rotation)) if value is not None
    }:
        ax.tick_params(axis=name, **options)


def plotted(column: Column) -> Any:
    """Values that matplotlib takes."""
    if column._kind == "P":
        column = column.to_timestamp()
    if column._kind == "M":
        return column.tz_localize(None)._numpy()
    return (
        column.total_seconds()
        if column._kind == "m"
        else column._floats()
        if column._kind in NUMERIC
        else column._numpy()
    )


def drawable(frame: Any) -> DataFrame:
    frame = frame.infer_objects().select_dtypes(["number", "datetime", "datetimetz"])
    if frame.empty:
        raise TypeError("no numeric data to plot")
    return frame


def draw_histograms(
    titled: list[tuple[Any, Any]],
    ax: Any = None,
    grid: bool = True,
    xlabelsize: Any = None,
    xrot: Any = None,
    ylabelsize: Any = None,
    yrot: Any = None,
    sharex: bool = False,
    sharey: bool = False,
    figsize: tuple[float, float] | None = None,
    layout: Any = None,
    bins: int = 10,
    legend: bool = False,
    **kwargs: Any,
) -> Any:
    axes = panels(len(titled), ax, figsize, layout, sharex, sharey)
    for one, (title, table) in zip(axes.ravel(), titled, strict=False):
        frame = DataFrame(table)
        values, labels = [plotted(column.dropna()) for column in frame._cols], list(map(pretty, frame._columns))
        one.hist(values if len(values) > 1 else values[0], bins=bins, **({"label": labels} if legend else {}) | kwargs)
        if title is not None:
            one.set_title(pretty(title))
        if legend:
            one.legend()
        one.grid(grid)
        style_ticks(one, "x", xlabelsize, xrot)
        style_ticks(one, "y", ylabelsize, yrot)
    if len(titled) > 1:
        axes.flat[0].figure.subplots_adjust(wspace=0.3, hspace=0.3)
    return axes


def histograms(frame: Any, column: Any = None, by: Labels = None, **options: Any) -> Any:
    if by is None:
        return draw_histograms(list(drawable(frame if column is None else frame[listed(column)]).items()), **options)
    grouped = frame.groupby(by)
    groups = grouped._groups(drawable(grouped._table if column is None else frame[listed(column)]))
    return draw_histograms(list(groups), **{"grid": False, "xrot": 90} | options).squeeze()  # type: ignore[arg-type]


def series_histogram(
    series: Any, by: Labels = None, ax: Any = None, figsize: tuple[float, float] | None = None, **options: Any
) -> Any:
    if by is not None:
        return histograms(series.to_frame(), None, by, ax=ax, figsize=figsize, **options)
    if ax is None and figsize is not None:
        plt.gcf().set_size_inches(*figsize)
    return draw_histograms([(None, series)], ax or plt.gca(), **options)[0]


def draw_boxes(ax: Any, labels: list[str], columns: list[Any], color: Any = None, **kwargs: Any) -> Any:
    is_upright = kwargs.pop("vert", True) and kwargs.pop("orientation", "vertical") == "vertical"
    parts = ax.boxplot(
        [plotted(column.dropna()) for column in columns],
        tick_labels=labels,
        orientation="vertical" if is_upright else "horizontal",
        **kwargs,
    )
    for name, default in (("boxes", "C0"), ("whiskers", "C0"), ("medians", "C2"), ("caps", "C0")):
        if f"{name.removesuffix('es').removesuffix('s')}props" not in kwargs:
            for artist in parts[name]:
                artist.set_color(color.get(name, default) if isinstance(color, dict) else color or default)
    return parts


def boxplot(
    data: Any,
    column: Any = None,
    by: Labels = None,
    ax: Any = None,
    fontsize: Any = None,
    rot: int = 0,
    grid: bool = True,
    figsize: tuple[float, float] | None = None,
    layout: Any = None,
    return_type: Any = None,
    **kwargs: Any,
) -> Any:
    frame = DataFrame(data)
    grouped = None if by is None else frame.groupby(by)
    frame = frame[listed(column)] if column is not None else drawable(frame if grouped is None else grouped._table)
    if grouped is None:
        ax = ax or (plt.gca() if figsize is None else plt.figure(figsize=figsize).gca())
        axes, parts = (
            _frame_objects.objects([ax]),
            draw_boxes(ax, list(map(pretty, frame._columns)), frame._cols, **kwargs),
        )
    else:
        axes = panels(len(frame._cols), ax, figsize, layout, True, True)
        for one, (label, series) in zip(axes.ravel(), frame.items(), strict=False):
            parts = draw_boxes(
                one,
                list(map(pretty, grouped._grouping.labels)),
                group_parts(series._values, grouped._codes, grouped.ngroups),
                **kwargs,
            )
            one.set(title=pretty(label), xlabel=pretty(by))
        axes.flat[0].figure.suptitle(f"Boxplot grouped by {by}")
    for one in axes.ravel():
        one.grid(grid)
        style_ticks(one, "x", fontsize, rot or None)
        style_ticks(one, "y", fontsize, None)
    return parts if return_type == "dict" else axes.flat[0] if axes.size == 1 else axes.squeeze()


def density(values: Any, bw_method: Any = None, ind: Any = None) -> tuple[Any, Any]:
    """A Gaussian estimate, with the bandwidth of Scott or Silverman, or a factor of the deviation."""
    factor = {None: len(values) ** -0.2, "scott": len(values) ** -0.2, "silverman": (len(values) * 0.75) ** -0.2}.get(
        bw_method, bw_method
    )
    width, margin = factor * values.std(ddof=1), (values.max() - values.min()) / 2
    places = (
        np.asarray(ind) if is_list_like(ind) else np.linspace(values.min() - margin, values.max() + margin, ind or 1000)
    )
    return places, np.array([np.exp(-0.5 * ((values - place) / width) ** 2).mean() for place in places.tolist()]) / (
        width * math.sqrt(math.tau)
    )


def scatter_matrix(
    frame: DataFrame,
    alpha: float = 0.5,
    figsize: tuple[float, float] | None = None,
    ax: Any = None,
    grid: bool = False,
    diagonal: str = "hist",
    marker: str = ".",
    density_kwds: Any = None,
    hist_kwds: Any = None,
    **kwargs: Any,
) -> Any:
    frame = frame._numeric()
    count = len(frame._cols)
    axes = panels(count * count, ax, figsize, (count, count))
    axes.flat[0].figure.subplots_adjust(wspace=0, hspace=0)
    for (row, y), (place, x) in itertools.product(enumerate(frame._cols), repeat=2):
        one = axes[row, place]
        if row != place:
            one.scatter(plotted(x), plotted(y), marker=marker, alpha=alpha, **{"edgecolors": "none"} | kwargs)
        elif diagonal == "hist":
            one.hist(plotted(x.dropna()), **hist_kwds or {})
        else:
            one.plot(*density(plotted(x.dropna())), **density_kwds or {})
        margin = (x.max() - x.min()) * 0.025
        one.set(
            xlabel=pretty(frame._columns[place]),
            ylabel=pretty(frame._columns[row]),
            xlim=(x.min() - margin, x.max() + margin),
        )
        one.xaxis.set_visible(row == count - 1)
        one.yaxis.set_visible(place == 0)
        one.grid(grid)
    return axes
