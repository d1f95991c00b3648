"""`df.plot`."""

from __future__ import annotations

import importlib
import itertools

import _frame_objects
import matplotlib.pyplot as plt
import numpy as np

from pandas._base import any_flagged, is_hashable, is_integer, is_list_like, listed
from pandas._charts.panels import boxplot, density, draw_boxes, draw_histograms, drawable, panels, plotted, style_ticks
from pandas._columns.base import Column
from pandas._formats.tables import has_names, name_texts
from pandas._formats.values import pretty
from pandas._indexes.multi import level_of
from pandas._tables.charts import CHART_KINDS
from pandas._tables.table import DataFrame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from pandas._tables.table import Table
    from pandas._types import Label


def for_series(given: Any, place: int, label: Label) -> Any:
    """One series' share of an argument that may be given for each."""
    if isinstance(given, (dict, DataFrame)):
        return given.get(label)
    return given[place % len(given)] if isinstance(given, list) else given


class Chart:
    secondary: Any

    def __init__(
        self,
        table: Table,
        x: Any = None,
        y: Any = None,
        kind: str = "line",
        ax: Any = None,
        subplots: bool = False,
        sharex: Any = None,
        sharey: bool = False,
        layout: Any = None,
        figsize: tuple[float, float] | None = None,
        use_index: bool = True,
        title: Any = None,
        grid: Any = None,
        legend: Any = None,
        style: Any = None,
        logx: bool = False,
        logy: bool = False,
        loglog: bool = False,
        xticks: Any = None,
        yticks: Any = None,
        xlim: Any = None,
        ylim: Any = None,
        xlabel: Any = None,
        ylabel: Any = None,
        rot: Any = None,
        fontsize: Any = None,
        colormap: Any = None,
        secondary_y: bool = False,
        mark_right: bool = True,
        stacked: Any = None,
        label: Label = None,
        color: Any = None,
        xerr: Any = None,
        yerr: Any = None,
        **kwargs: Any,
    ) -> None:
        if kind not in CHART_KINDS:
            raise ValueError(f"{kind} is not a valid plot kind. Valid plot kinds: {tuple(CHART_KINDS)}")
        self.kind, self.kwargs, self.is_series = "kde" if kind == "density" else kind, kwargs, table.ndim == 1

        def named(key: Any) -> Any:
            return table._columns[key] if is_integer(key) and key not in table else key

        if kind in ("scatter", "hexbin"):
            if self.is_series or x is None or y is None:
                raise ValueError(
                    f"plot kind {kind} can only be used for data frames"
                    if self.is_series
                    else f"{kind} requires an x and y column"
                )
            self.frame, self.x, self.y = table, named(x), named(y)
        else:
            if not self.is_series:
                xerr, yerr = (table[error].to_numpy() if isinstance(error, str) else error for error in (xerr, yerr))
                self.by = None if (by := kwargs.pop("by", None)) is None else table.groupby(by)
                table = table if x is None else table.set_index(named(x))
                if (y := kwargs.pop("column", y)) is not None:
                    table = table[list(map(named, listed(y)))]
                if kind == "pie" and y is None and not subplots:
                    raise ValueError("pie requires either y column or 'subplots=True'")
            frame = table.to_frame(table._name) if self.is_series else table
            self.frame = drawable(frame if label is None else frame.set_axis(listed(label), axis=1))
        self.ax, self.subplots, self.use_index, self.style, self.label, self.errors = (
            ax,
            subplots,
            use_index,
            style,
            label,
            {"xerr": xerr, "yerr": yerr},
        )
        self.grid_options = (
            figsize,
            layout,
            ax is None and kind not in ("box", "pie") if sharex is None else sharex,
            sharey,
        )
        self.title, self.grid, self.legend, self.fontsize = (
            title,
            grid,
            not self.is_series and kind != "box" if legend is None else legend,
            fontsize,
        )
        self.rot, self.stacked, self.secondary, self.mark_right = (
            90 if rot is None and kind == "bar" else rot,
            kind == "area" if stacked is None else stacked,
            secondary_y,
            mark_right,
        )
        self.color, self.colormap = kwargs.pop("colors", color), kwargs.pop("cmap", colormap)
        scales = {
            f"{name}scale": "symlog" if given == "sym" else "log"  # type: ignore[comparison-overlap]
            for name, given in (("x", logx or loglog), ("y", logy or loglog))
            if given
        }
        self.settings = scales | {
            name: value
            for name, value in (
                ("xticks", xticks),
                ("yticks", yticks),
                ("xlim", xlim),
                ("ylim", ylim),
                ("xlabel", xlabel),
                ("ylabel", ylabel),
            )
            if value is not None
        }

    by: Any = None

    def axes(self) -> Any:
        count, figsize = len(self.frame._cols), self.grid_options[0]
        if self.subplots:
            _, layout, *shares = self.grid_options
            return panels(
                count, self.ax, figsize, layout or ((1, count) if self.kind in ("box", "pie") else (count, 1)), *shares
            )
        ax = self.ax or (
            plt.gca() if self.is_series and plt.get_fignums() else plt.figure(figsize=figsize).add_subplot()
        )
        if figsize is not None:
            ax.figure.set_size_inches(*figsize)
        return _frame_objects.objects([ax])

    def colors(self, count: int) -> list[Any]:
        given = self.color
        if given is None and self.colormap is not None:
            return [plt.get_cmap(self.colormap)(share) for share in np.linspace(0, 1, count).tolist()]
        if isinstance(given, dict):
            return [
                given.get(label)
                for label in (self.frame._columns if count == len(self.frame._cols) else self.frame._index)
            ]
        if (
            given is None
            or isinstance(given, str)
            or (isinstance(given, tuple) and not isinstance(given[0], (str, tuple)))
        ):
            return [given] * count
        return list(itertools.islice(itertools.cycle(given), count))

    def each_series(self, axes: Any) -> Iterator[Any]:
        """The axes, the values and the options of each series."""
        twins: dict[Any, Any] = {}
        for place, (label, column, color) in enumerate(
            zip(self.frame._columns, self.frame._cols, self.colors(len(self.frame._cols)), strict=True)
        ):
            ax = base = axes.flat[place if self.subplots else 0]
            is_right = (
                label in self.secondary
                if is_list_like(self.secondary)
                else self.secondary is True or label == self.secondary is not False
            )
            if is_right:
                ax = base.right_ax = twins[base] = twins.get(base) or getattr(base, "right_ax", None) or base.twinx()
                ax.left_ax = base
            self.last = ax
            if color is None and (self.subplots or self.secondary or self.kind in ("bar", "barh", "area")):
                color = f"C{place + (len(base.get_lines()) if is_right and not place else 0)}"
            text = (
                ""
                if label is None
                else pretty(label) + " (right)" * (is_right and self.mark_right and bool(self.legend))
            )
            errors = {
                name: np.asarray(error)
                for name, given in self.errors.items()
                if (error := given if isinstance(given, list) else for_series(given, place, label)) is not None
            }
            yield (
                ax,
                place,
                plotted(column),
                ({"color": color} if color is not None else {}) | {"label": text} | errors | self.kwargs,
            )

    def index_name(self) -> str:
        return ",".join(name_texts(self.frame._index)) if self.use_index and has_names(self.frame._index) else ""

    def positions(self, axes: Any) -> Any:
        index = self.frame._index
        if self.use_index and index.nlevels == 1 and index._values._kind in "iufMmP":
            return plotted(index._values)
        step = -(-len(index) // 10)
        for ax in axes.ravel()[: len(self.frame._cols) * self.use_index]:
            ax.set_xticks(range(0, len(index), step), list(map(pretty, index[::step])))
        return np.arange(len(index))

    def line(self, axes: Any) -> None:
        if self.frame._index._values._kind in "MP":
            self.frame = self.frame.sort_index()
        places, base = self.positions(axes), 0.0
        for ax, place, values, options in self.each_series(axes):
            style, low = for_series(self.style, place, self.frame._columns[place]), base
            if self.stacked or self.kind == "area":
                values = np.nan_to_num(values) + base
            if self.stacked and not self.subplots:
                base = values
            if style and any(letter in style for letter in "bgrcmykw") and self.color is None:
                options.pop("color", None)
            if self.kind == "area":
                ax.plot(places, values, color=options.get("color"))
                ax.fill_between(places, low, values, **{"alpha": None if self.stacked else 0.5} | options)
            elif options.keys() & self.errors.keys():
                ax.errorbar(places, values, fmt=style or "", **options)
            else:
                ax.plot(places, values, *filter(None, [style]), **options)
            ax.set_xlabel(self.index_name() or ax.get_xlabel())
            if getattr(self.frame._index, "freq", None) is not None:
                ax.margins(x=0)
        if self.kind == "area" and (self.frame >= 0).all(axis=None):
            self.settings.setdefault("ylim", (0, None))

    area = line

    def bar(self, axes: Any) -> None:
        width, position, is_upright = (
            self.kwargs.pop("width", 0.5),
            self.kwargs.pop("position", 0.5),
            self.kind == "bar",
        )
        count, ticks = 1 if self.stacked or self.subplots else len(self.frame._cols), np.arange(len(self.frame))
        above = below = np.zeros(len(ticks))
        for ax, place, values, options in self.each_series(axes):
            values = np.nan_to_num(values)
            if (
                len(self.frame._cols) == 1
                and (is_list_like(self.color) or (self.is_series and self.colormap is not None))
                and not (isinstance(self.color, dict) and self.frame._columns[0] in self.color)
            ):
                options["color"] = self.colors(len(ticks))
            places, start = (
                ticks - width * position + (place % count + 0.5) * width / count,
                np.where(values < 0, below, above),
            )
            (ax.bar if is_upright else ax.barh)(places, values, width / count, start, **options)
            if self.stacked and not self.subplots:
                above, below = above + np.maximum(values, 0), below + np.minimum(values, 0)
            name, labels = "x" if is_upright else "y", list(map(pretty, self.frame._index if self.use_index else ticks))
            getattr(ax, f"set_{name}ticks")(ticks, labels)
            getattr(ax, "left_ax", ax).set(
                **{
                    f"{name}lim": (-width * position - 0.25, len(ticks) - 0.75 + width * (1 - position)),
                    f"{name}label": self.index_name(),
                }
            )

    barh = bar

    def hist(self, axes: Any) -> None:
        base: Any
        bins, base = self.kwargs.pop("bins", 10), 0
        whole = np.concatenate([plotted(column.dropna()) for column in self.frame._cols])
        edges = bins if is_list_like(bins) else np.histogram_bin_edges(whole, bins, self.kwargs.pop("range", None))
        for ax, _, values, options in self.each_series(axes):
            counts = ax.hist(values[values == values], edges, **({"bottom": base} if self.stacked else {}) | options)[0]
            base = base + np.asarray(counts) * (not self.subplots)
            (ax.set_xlabel if options.get("orientation") == "horizontal" else ax.set_ylabel)("Frequency")

    def kde(self, axes: Any) -> None:
        rule = self.kwargs.pop("bw_method", None), self.kwargs.pop("ind", None)
        for ax, _, values, options in self.each_series(axes):
            ax.plot(*density(values[values == values], *rule), *filter(None, [self.style]), **options)
            ax.set_ylabel("Density")

    def box(self, axes: Any) -> None:
        labels = list(map(pretty, self.frame._columns))
        for place, ax in enumerate(axes.ravel()[: len(labels)]):
            part = slice(place, place + 1) if self.subplots else slice(None)
            draw_boxes(ax, labels[part], self.frame._cols[part], self.color, **self.kwargs)

    def pie(self, axes: Any) -> None:
        colors = self.colors(len(self.frame))
        for ax, column in zip(axes.ravel(), self.frame._cols, strict=False):
            if any_flagged((values := np.nan_to_num(plotted(column))) < 0):
                raise ValueError("pie plot doesn't allow negative values")
            labels = [pretty(label) if value else "" for label, value in zip(self.frame._index, values, strict=True)]
            ax.pie(
                values,
                **{"labels": labels, "colors": colors if colors[0] is not None else None}
                | ({"textprops": {"fontsize": self.fontsize}} if self.fontsize else {})
                | self.kwargs,
            )

    def column_or_given(self, name: str) -> Any:
        given = self.kwargs.pop(name, None)
        return (
            (self.frame[given]._values, given)
            if is_hashable(given) and given is not None and given in self.frame
            else (given, None)
        )

    def scatter(self, axes: Any) -> None:
        ax, options = axes.flat[0], self.kwargs
        (sizes, _), (colors, title), has_bar = (
            self.column_or_given("s"),
            self.column_or_given("c"),
            options.pop("colorbar", None),
        )
        if isinstance(colors, Column) and colors._kind in "CT":
            is_literal = colors._kind == "T" and all(
                map(importlib.import_module("matplotlib.colors").is_color_like, colors._unique().tolist())
            )
            level, codes = level_of(colors)
            colors, title = colors.tolist() if is_literal else [f"C{code}" for code in codes.tolist()], None
            if not is_literal:
                ax.legend([ax.scatter([], [], c=f"C{code}") for code in range(len(level))], list(map(pretty, level)))
        colors, sizes = (plotted(one) if isinstance(one, Column) else one for one in (colors, sizes))
        is_mapped = is_list_like(colors) and np.asarray(colors).dtype.kind in "iuf" and np.ndim(colors) == 1
        options |= ({"cmap": self.colormap or "Greys"} if is_mapped else {}) | (
            {} if self.label is None else {"label": self.label}
        )
        places = [plotted(self.frame[label]._values) for label in (self.x, self.y)]
        marks = ax.scatter(
            *places,
            s=20 if sizes is None else sizes,
            **({"color": self.color or "C0"} if colors is None else {"c": colors}),
            **options,
        )
        if is_mapped and (title is not None or self.colormap is not None if has_bar is None else has_bar):
            ax.figure.colorbar(marks, ax=ax, label=title or "")
        if errors := {
            name: self.frame[error] if isinstance(error, str) else error
            for name, error in self.errors.items()
            if error is not None
        }:
            ax.errorbar(*places, linestyle="none", **errors)
        ax.set(xlabel=pretty(self.x), ylabel=pretty(self.y))

    def hexbin(self, axes: Any) -> None:
        ax, (heights, _), has_bar = axes.flat[0], self.column_or_given("C"), self.kwargs.pop("colorbar", True)
        cells = ax.hexbin(
            *(plotted(self.frame[label]._values) for label in (self.x, self.y)),
            C=plotted(heights) if isinstance(heights, Column) else heights,
            cmap=self.colormap,
            **self.kwargs,
        )
        if has_bar:
            ax.figure.colorbar(cells, ax=ax)
        ax.set(xlabel=pretty(self.x), ylabel=pretty(self.y))

    def add_legend(self, ax: Any) -> None:
        pairs = [one.get_legend_handles_labels() for one in (ax, getattr(ax, "right_ax", None)) if one is not None]
        handles, labels = (
            [item for pair in pairs for item in pair[part]][:: -1 if self.legend == "reverse" else 1] for part in (0, 1)
        )
        title = (
            ",".join(name_texts(self.frame._columns))
            if has_names(self.frame._columns) and self.kind != "scatter"
            else None
        )
        if handles:
            ax.legend(handles, labels, title=title)

    def draw(self) -> Any:
        if self.by is not None:
            if self.kind == "box":
                return boxplot(
                    self.frame,
                    by=self.by._grouping.labels._take(self.by._codes),
                    ax=self.ax,
                    figsize=self.grid_options[0],
                    grid=bool(self.grid),
                    **self.kwargs,
                )
            return draw_histograms(
                list(self.by._groups(self.frame)),
                self.ax,
                False,
                figsize=self.grid_options[0],
                layout=(-1, 1),
                legend=True,
                **self.kwargs,
            )
        axes = self.axes()
        self.last = axes.flat[0]
        getattr(self, self.kind)(axes)
        for place, ax in enumerate(axes.ravel()[: len(self.frame._cols)]):
            (self.last if self.secondary is True else ax).set(**self.settings)
            if self.grid is not None:
                ax.grid(self.grid)
            if self.legend:
                self.add_legend(ax)
            if is_list_like(self.title):
                ax.set_title(self.title[place])
            for name in "xy":
                style_ticks(ax, name, self.fontsize, self.rot if (name == "y") == (self.kind == "barh") else None)
        if isinstance(self.title, str):
            axes.flat[0].figure.suptitle(self.title) if self.subplots else axes.flat[0].set_title(self.title)
        return (
            (axes if self.grid_options[1] else axes.ravel())
            if self.subplots
            else self.last
            if self.secondary is True
            else axes.flat[0]
        )
