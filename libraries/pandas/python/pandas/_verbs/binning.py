"""`cut` and `qcut`."""

from __future__ import annotations

import math

import _numpy
import numpy as np

from pandas._base import INT64, is_integer, is_list_like
from pandas._columns.algorithms import is_monotonic, search_sorted
from pandas._columns.base import Plain
from pandas._columns.categorical import Categorical
from pandas._columns.intervals import IntervalIndex
from pandas._columns.make import as_column, cast, from_list
from pandas._columns.operators import operate
from pandas._columns.reduce import column_quantiles
from pandas._indexes.base import index_of
from pandas._tables.table import Series
from pandas._times.scalars import Timedelta
from pandas._times.zones import NANOSECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._indexes.base import Index
    from pandas._types import Labels


def rounded_edge(edge: float, precision: int) -> float:
    if not math.isfinite(edge) or not edge:
        return edge
    return float(np.round(edge, precision if abs(edge) >= 1 else precision - math.floor(math.log10(abs(edge))) - 1))


def interval_labels(edges: Column, right: bool, precision: int, include_lowest: bool) -> Index:
    breaks = edges.tolist()
    if edges._kind == "f":
        precision = next(
            (
                places
                for places in range(precision, 20)
                if len({rounded_edge(edge, places) for edge in breaks}) == len(breaks)
            ),
            precision,
        )
        breaks = [rounded_edge(edge, precision) for edge in breaks]
    if right and include_lowest:
        breaks[0] -= Timedelta._of(NANOSECONDS[edges.unit], edges.unit) if edges._kind in "Mm" else 10**-precision
    return IntervalIndex.from_breaks(breaks, "right" if right else "left")


def even_edges(column: Column, count: int, right: bool) -> Column:
    if count < 1:
        raise ValueError("`bins` should be a positive integer.")
    if not len(column):
        raise ValueError("Cannot cut empty array")
    is_time = column._kind in "Mm"
    low, high = (one._ticks if is_time else float(one) for one in (column.min(), column.max()))
    if math.isinf(low) or math.isinf(high):
        raise ValueError("cannot specify integer `bins` when input data contains infinity")
    margin = (0.001 * abs(low) or 0.001) * (low == high)
    edges = np.linspace(low - margin, high + margin, count + 1)
    edges[0 if right else -1] += (high - low) * (-0.001 if right else 0.001)
    return column._like(edges.astype(INT64)) if is_time else Plain(edges)


def binned(
    x: Any,
    column: Column,
    edges: Column,
    right: bool,
    labels: Labels,
    retbins: bool,
    precision: int,
    include_lowest: bool,
    duplicates: str,
    ordered: bool,
) -> Any:
    if duplicates not in ("raise", "drop"):
        raise ValueError("invalid value for 'duplicates' parameter, valid options are: raise, drop")
    if not ordered and labels is None:
        raise ValueError("'labels' must be provided if 'ordered = False'")
    if edges._kind == "I":
        result = Categorical.from_codes(index_of(edges).get_indexer(index_of(column)), index_of(edges), True)
    else:
        if len(edges._unique()) < len(edges) != 2:
            if duplicates == "raise":
                raise ValueError(
                    f"Bin edges must be unique: {index_of(edges, getattr(x, 'name', None))!r}.\nYou can drop "
                    "duplicate edges by setting the 'duplicates' kwarg"
                )
            edges = edges._unique()
        codes = (
            search_sorted(edges, Plain(column._floats()) if column._nullable else column, "left" if right else "right")
            - 1
        )
        if include_lowest:
            codes[operate("eq", column, edges._at(0))._data] = 0
        codes[column.isna() | (codes == len(edges) - 1)] = -1
        if labels is False:
            result = Plain(_numpy.count_up(len(edges)))._pick(codes)
        elif labels is None:
            result = Categorical.from_codes(codes, interval_labels(edges, right, precision, include_lowest), True)
        else:
            if not is_list_like(labels):
                raise ValueError("Bin labels must either be False, None or passed in as a list-like argument")
            is_distinct = len(set(labels)) == len(labels)
            if ordered and not is_distinct:
                raise ValueError("labels must be unique if ordered=True; pass ordered=False for duplicate labels")
            if len(labels) != len(edges) - 1:
                raise ValueError("Bin labels must be one fewer than the number of bin edges")
            result = Categorical(labels, labels if is_distinct else None, ordered)._pick(codes)
    result = x._with([result]) if isinstance(x, Series) else result._data if labels is False else result
    return (result, edges._data.copy() if type(edges) is Plain else index_of(edges)) if retbins else result


def values_to_cut(x: Any) -> Column:
    if np.ndim(x) != 1:
        raise ValueError("Input array must be 1 dimensional")
    column = as_column(x)
    if column._kind == "T":
        raise TypeError("'<' not supported between instances of 'int' and 'str'")
    return cast(column, INT64) if column._kind == "b" else from_list(column.tolist()) if column._kind == "O" else column


def cut(
    x: Any,
    bins: Any,
    right: bool = True,
    labels: Labels = None,
    retbins: bool = False,
    precision: int = 3,
    include_lowest: bool = False,
    duplicates: str = "raise",
    ordered: bool = True,
) -> Any:
    column = values_to_cut(x)
    edges = as_column(bins) if is_list_like(bins) else even_edges(column, bins, right)
    if edges._kind == "I" and index_of(edges).is_overlapping:
        raise ValueError("Overlapping IntervalIndex is not accepted.")
    if edges._kind != "I" and not is_monotonic([edges], True):
        raise ValueError("bins must increase monotonically.")
    return binned(x, column, edges, right, labels, retbins, precision, include_lowest, duplicates, ordered)


def qcut(
    x: Any, q: Any, labels: Labels = None, retbins: bool = False, precision: int = 3, duplicates: str = "raise"
) -> Any:
    column, shares = values_to_cut(x), q
    if is_integer(q):
        # A share that was rounded down would put a value that lies on an edge in the bin above.
        shares = [
            math.nextafter(share, 1) if share * q != place else share
            for place, share in enumerate(np.linspace(0, 1, q + 1).tolist())
        ]
    edges = column_quantiles(Plain(column._floats()) if column._nullable else column, list(shares))
    return binned(x, column, edges, True, labels, retbins, precision, True, duplicates, True)
