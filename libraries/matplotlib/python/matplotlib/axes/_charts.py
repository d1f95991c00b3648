"""An axes's kinds of chart, each of which is loaded when it is first drawn."""

from __future__ import annotations

from matplotlib import _load
from matplotlib._data import from_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Chart:
    """It stands for a function of `matplotlib._charts`, until that is used as a method."""

    def __init__(self, module: str, name: str) -> None:
        self.module, self.__name__ = module, name

    def __get__(self, axes: object, owner: type) -> object:
        # pyplot takes only the name from here.
        if owner is Charts:
            return self
        name = self.__name__
        function = getattr(_load(f"matplotlib._charts.{self.module}"), name)

        def method(axes: object, *args: Any, data: Any = None, **kwargs: Any) -> object:
            if data is not None:
                if name == "plot" and (names := [arg for arg in args if found(arg, data) is not arg]):
                    kwargs.setdefault("label", names[-1])
                kwargs = {key: value if key == "label" else found(value, data) for key, value in kwargs.items()}
                args = tuple(found(arg, data) for arg in args)
            # A table that is plotted alone goes against its index.
            if name == "plot" and args and hasattr(args[0], "iloc") and (len(args) == 1 or isinstance(args[1], str)):
                args = (args[0].index, *args)
            return function(axes, *map(from_table, args), **{key: from_table(value) for key, value in kwargs.items()})

        method.__name__, method.__doc__ = name, function.__doc__
        vars(method)["__wrapped__"] = function
        setattr(Charts, name, method)
        return method if axes is None else method.__get__(axes, owner)


class LazyModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Chart:
        return Chart(self._name, name)


def found(value: object, data: Any) -> object:
    """The column of `data` that a string names."""
    try:
        return data[value] if isinstance(value, str) else value
    except (KeyError, IndexError, ValueError):
        return value


if TYPE_CHECKING:
    from matplotlib._charts import (
        areas,
        bars,
        boxes,
        fields,
        grids,
        histograms,
        lines,
        marks,
        pies,
        spectra,
        streams,
        tables,
        triangles,
    )
else:
    areas = LazyModule("areas")
    bars = LazyModule("bars")
    boxes = LazyModule("boxes")
    fields = LazyModule("fields")
    grids = LazyModule("grids")
    histograms = LazyModule("histograms")
    lines = LazyModule("lines")
    marks = LazyModule("marks")
    pies = LazyModule("pies")
    spectra = LazyModule("spectra")
    streams = LazyModule("streams")
    tables = LazyModule("tables")
    triangles = LazyModule("triangles")


class Charts:
    plot = lines.plot
    step = lines.step
    semilogx = lines.semilogx
    semilogy = lines.semilogy
    loglog = lines.loglog
    axhline = lines.axhline
    axvline = lines.axvline
    axline = lines.axline
    axhspan = lines.axhspan
    axvspan = lines.axvspan
    text = lines.text
    annotate = lines.annotate
    arrow = lines.arrow

    bar = bars.bar
    barh = bars.barh
    bar_label = bars.bar_label
    broken_barh = bars.broken_barh
    grouped_bar = bars.grouped_bar

    scatter = marks.scatter
    errorbar = marks.errorbar
    hlines = marks.hlines
    vlines = marks.vlines
    stem = marks.stem
    eventplot = marks.eventplot

    fill = areas.fill
    fill_between = areas.fill_between
    fill_betweenx = areas.fill_betweenx
    stackplot = areas.stackplot
    stairs = areas.stairs

    hist = histograms.hist
    hist2d = histograms.hist2d
    hexbin = histograms.hexbin
    ecdf = histograms.ecdf

    boxplot = boxes.boxplot
    bxp = boxes.bxp
    violinplot = boxes.violinplot

    pie = pies.pie

    imshow = grids.imshow
    matshow = grids.matshow
    spy = grids.spy
    pcolormesh = grids.pcolormesh
    pcolor = grids.pcolor

    contour = fields.contour
    contourf = fields.contourf
    clabel = fields.clabel
    quiver = fields.quiver

    psd = spectra.psd
    specgram = spectra.specgram

    streamplot = streams.streamplot

    table = tables.table

    triplot = triangles.triplot
    tripcolor = triangles.tripcolor
    tricontour = triangles.tricontour
    tricontourf = triangles.tricontourf


CHARTS = [name for name in vars(Charts) if not name.startswith("_")]
