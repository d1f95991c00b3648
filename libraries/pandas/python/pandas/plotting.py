"""Charts that are not methods of a table."""

from __future__ import annotations

import math

import matplotlib.pyplot as plt
import numpy as np

from pandas._base import FLOAT64
from pandas._charts.panels import boxplot, plotted, scatter_matrix
from pandas._formats.values import pretty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._tables.table import DataFrame, Series
    from pandas._types import Labels


__all__ = [
    "autocorrelation_plot",
    "boxplot",
    "lag_plot",
    "parallel_coordinates",
    "register_matplotlib_converters",
    "scatter_matrix",
]


def register_matplotlib_converters() -> None:
    """matplotlib reads the types of pandas already."""


def lag_plot(series: Series, lag: int = 1, ax: Any = None, **kwargs: Any) -> Any:
    ax, values = ax or plt.gca(), plotted(series._values)
    ax.scatter(values[:-lag], values[lag:], **kwargs)
    ax.set(xlabel="y(t)", ylabel=f"y(t + {lag})")
    return ax


def autocorrelation_plot(series: Series, ax: Any = None, **kwargs: Any) -> Any:
    ax, values = ax or plt.gca(), np.asarray(series, FLOAT64) - np.mean(series)
    for score, style in ((2.575829, "--"), (1.959964, "-"), (0, "-"), (-1.959964, "-"), (-2.575829, "--")):
        ax.axhline(score / math.sqrt(len(values)), linestyle=style, color="grey" if score else "black")
    ax.plot(
        np.arange(1, len(values) + 1),
        np.append(np.correlate(values, values, "full")[len(values) :], 0) / values.dot(values),
        **kwargs,
    )
    ax.set(xlabel="Lag", ylabel="Autocorrelation", xlim=(1, len(values)), ylim=(-1, 1))
    ax.grid(True)
    return ax


def parallel_coordinates(
    frame: DataFrame, class_column: Any, cols: Labels = None, ax: Any = None, color: Any = None, **kwargs: Any
) -> Any:
    ax, values = ax or plt.gca(), frame.drop(columns=class_column) if cols is None else frame[cols]
    for number, (label, group) in enumerate(values.groupby(frame[class_column], sort=False)):
        ax.plot(group.to_numpy().T, color=f"C{number}" if color is None else color[number % len(color)], **kwargs)[
            0
        ].set_label(pretty(label))
    ax.set_xticks(range(len(values._cols)), list(map(pretty, values._columns)))
    ax.legend(loc="upper right")
    return ax
