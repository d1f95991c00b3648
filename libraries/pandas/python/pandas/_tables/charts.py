"""The methods that draw. matplotlib loads when one is first called."""

from __future__ import annotations

from pandas._base import extension
from pandas._tables.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


CHART_KINDS = "line bar barh hist box kde density area pie scatter hexbin".split()


class PlotAccessor:
    def __init__(self, table: Table) -> None:
        self._table = table

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        from pandas._charts.chart import Chart

        names = ("x", "y", "kind", "ax") if self._table.ndim == 2 else ("kind", "ax")
        return Chart(self._table, **dict(zip(names, args, strict=False)), **kwargs).draw()

    def __dir__(self) -> list[str]:
        return CHART_KINDS

    def __getattr__(self, kind: str) -> Any:
        if kind not in CHART_KINDS:
            raise AttributeError(f"'PlotAccessor' object has no attribute '{kind}'")
        names = {
            "hist": ("by", "bins"),
            "box": ("by",),
            "kde": ("bw_method", "ind"),
            "density": ("bw_method", "ind"),
            "pie": ("y",),
            "scatter": ("x", "y", "s", "c"),
            "hexbin": ("x", "y", "C"),
        }.get(kind, ("x", "y"))
        return lambda *args, **kwargs: self(kind=kind, **dict(zip(names, args, strict=False)), **kwargs)


@extension
class Charts(Table):
    @property
    def plot(self) -> PlotAccessor:
        return PlotAccessor(self)

    def hist(self, *args: Any, **kwargs: Any) -> Any:
        from pandas._charts.panels import histograms, series_histogram

        return histograms(self, *args, **kwargs) if self.ndim == 2 else series_histogram(self, *args, **kwargs)

    def boxplot(self, *args: Any, **kwargs: Any) -> Any:
        from pandas._charts.panels import boxplot

        return boxplot(self, *args, **kwargs)
