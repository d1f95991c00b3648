"""Giving an axes its kinds of chart, each of which is loaded when it is first drawn."""

from __future__ import annotations

from matplotlib import _load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CHARTS = {
    "lines": "plot step semilogx semilogy loglog axhline axvline axline axhspan axvspan text annotate arrow",
    "bars": "bar barh bar_label broken_barh grouped_bar",
    "marks": "scatter errorbar hlines vlines stem eventplot",
    "areas": "fill fill_between fill_betweenx stackplot stairs",
    "histograms": "hist hist2d hexbin ecdf",
    "boxes": "boxplot bxp violinplot",
    "pies": "pie",
    "grids": "imshow matshow spy pcolormesh pcolor",
    "fields": "contour contourf clabel quiver",
    "spectra": "psd specgram",
    "streams": "streamplot",
    "tables": "table",
}


class Chart:
    def __init__(self, module: str, name: str) -> None:
        self.module, self.name = module, name

    def __get__(self, axes: Any, owner: type) -> Any:
        function = getattr(_load(f"matplotlib._charts.{self.module}"), self.name)

        def method(axes: Any, *args: Any, data: Any = None, **kwargs: Any) -> Any:
            if data is None:
                return function(axes, *args, **kwargs)
            if self.name == "plot" and (names := [arg for arg in args if found(arg, data) is not arg]):
                kwargs.setdefault("label", names[-1])
            named = {key: value if key == "label" else found(value, data) for key, value in kwargs.items()}
            return function(axes, *(found(arg, data) for arg in args), **named)

        method.__name__, method.__doc__ = self.name, function.__doc__
        vars(method)["__wrapped__"] = function
        setattr(owner, self.name, method)
        return getattr(owner if axes is None else axes, self.name)


def found(value: Any, data: Any) -> Any:
    """The column of `data` that a string names."""
    try:
        return data[value] if isinstance(value, str) else value
    except (KeyError, IndexError, ValueError):
        return value


def add_to(kind: type) -> None:
    for module, names in CHARTS.items():
        for name in names.split():
            setattr(kind, name, Chart(module, name))
