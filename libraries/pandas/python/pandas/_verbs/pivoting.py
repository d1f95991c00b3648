"""`pivot_table` and `crosstab`."""

from __future__ import annotations

from pandas._base import filled, is_hashable, is_list_like, several
from pandas._columns.make import single
from pandas._groups.grouping import Grouper
from pandas._indexes.base import Index
from pandas._indexes.multi import MultiIndex
from pandas._tables.applying import function_name
from pandas._tables.assignment import appended
from pandas._tables.table import DataFrame, Series, frame_of
from pandas._verbs.concatenation import concat, shared_axis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._tables.table import Table
    from pandas._types import Labels


def as_keys(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, (list, tuple)) else [given]


def margin_label(name: str, levels: int) -> Any:
    return name if levels == 1 else (name, *[""] * (levels - 1))


def with_margins(
    table: Table, data: Any, rows: list[Any], columns: list[Any], values: list[Any], aggregate: Any, name: str
) -> Any:
    """`table` has the names of the values as the first level of its columns. `aggregate(keys)` groups `data`."""
    for labels in (table._index, table._columns):
        if any(name in part.tolist() for part in labels._parts()):
            raise ValueError(f'Conflicting name "{name}" in margins')
    total = aggregate([filled(len(data), 0)]).iloc[0]
    foot = total
    if columns:
        by_row, by_column = aggregate(rows).reindex(table._index), aggregate(columns)
        depth, pieces, foot = by_row._columns.nlevels, [], {}
        for top in by_row._columns.sort_values() if len(values) > 1 else by_row._columns:
            tops = top if depth > 1 else (top,)
            piece = table.loc[:, [label[:depth] == tops for label in table._columns]]
            foot |= {
                label: by_column[top].get(label[depth] if len(columns) == 1 else label[depth:])
                for label in piece._columns
            }
            label = (*tops, name, *[""] * (len(columns) - 1))
            piece[label], foot[label] = by_row[top], total[top]
            pieces.append(piece)
        table = concat(pieces, axis=1)
    last = frame_of(
        [
            appended(column, foot[label])._slice(len(table), len(table) + 1)
            if not (column._kind in "iu" and float(foot[label]).is_integer())
            else single(int(foot[label]), column.dtype)
            for label, column in zip(table._columns, table._cols, strict=True)
        ],
        Index([margin_label(name, table._index.nlevels)]).set_names(table._index._names),
        table._columns,
    )
    return concat([table, last])


def pivot_table(
    data: Any,
    values: Any = None,
    index: Labels = None,
    columns: Labels = None,
    aggfunc: Any = "mean",
    fill_value: Any = None,
    margins: bool = False,
    dropna: bool = True,
    margins_name: str = "All",
    observed: bool = True,
    sort: bool = True,
    **kwargs: Any,
) -> Any:
    if isinstance(aggfunc, list):
        tables = [
            pivot_table(
                data, values, index, columns, one, fill_value, margins, dropna, margins_name, observed, sort, **kwargs
            )
            for one in aggfunc
        ]
        return concat(tables, axis=1, keys=list(map(function_name, aggfunc)))
    rows, columns = as_keys(index), as_keys(columns)
    names = [key.key if isinstance(key, Grouper) else key for key in rows + columns if is_hashable(key)]
    chosen = [label for label in data if label not in names] if values is None else several(values)
    for label in chosen:
        if label not in data:
            raise KeyError(label)

    def aggregate(keys: Labels) -> Any:
        found = data.groupby(keys, observed=observed, sort=sort, dropna=dropna)[chosen].agg(aggfunc, **kwargs)
        return found.to_frame() if found.ndim == 1 else found

    table = found = aggregate(rows + columns)
    table = table.dropna(how="all") if dropna and table._cols else table
    if rows and columns:
        table = table.unstack(list(range(len(rows), len(rows) + len(columns))), fill_value)
    if not dropna:
        for axis in (0, 1):
            if (labels := table._labels(axis)).nlevels > 1:
                table = table.reindex(
                    MultiIndex.from_product(labels.levels, names=labels._names), axis=axis, fill_value=fill_value
                )
    if sort:
        table = table.sort_index(axis=1)
    if fill_value is not None:
        table = table.fillna(fill_value)
    if margins:
        if dropna:
            data = data.dropna(
                subset=[label for label in (*names, *chosen) if label in data] if values is not None else None
            )
        table = with_margins(table, data, rows or columns, columns if rows else [], chosen, aggregate, margins_name)
    if (
        rows
        and columns
        and ((not is_list_like(values) and values is not None) or (aggfunc == "size" and len(found._cols) == 1))
    ):
        table = table.droplevel(0, axis=1)
    table = table if rows else table.T
    return table.dropna(how="all", axis=1) if dropna else table


def normalized(table: Table, normalize: Any, has_margins: bool) -> Any:
    how = {0: "index", 1: "columns"}.get(normalize, normalize) if normalize is not True else "all"
    if how not in ("all", "index", "columns"):
        raise ValueError("Not a valid normalize argument")
    if not has_margins:
        return (
            table / table.sum().sum()
            if how == "all"
            else table / table.sum()
            if how == "columns"
            else table.div(table.sum(axis=1), axis=0)
        ).fillna(0)
    if how != "all":
        return normalized(table.iloc[:-1] if how == "columns" else table.iloc[:, :-1], how, False)
    return (table / table.iloc[:-1, :-1].sum().sum()).fillna(0)


def crosstab(
    index: Index,
    columns: Labels,
    values: Any = None,
    rownames: Any = None,
    colnames: Any = None,
    aggfunc: Any = None,
    margins: bool = False,
    margins_name: str = "All",
    dropna: bool = True,
    normalize: bool = False,
) -> Any:
    if (values is None) != (aggfunc is None):
        raise ValueError(
            "aggfunc cannot be used without values." if values is None else "values cannot be used without an aggfunc."
        )
    rows, columns = (
        list(given) if isinstance(given, (list, tuple)) and all(map(is_list_like, given)) else [given]
        for given in (index, columns)
    )
    names = [
        given
        or [
            getattr(one, "name", None) if getattr(one, "name", None) is not None else f"{prefix}_{number}"
            for number, one in enumerate(keys)
        ]
        for given, keys, prefix in ((rownames, rows, "row"), (colnames, columns, "col"))
    ]
    labelled = [one._index for one in rows + columns if isinstance(one, Series)]
    data = DataFrame(dict(enumerate(rows + columns)), shared_axis(labelled, "inner", False) if labelled else None)
    data["values"] = 0 if values is None else values
    places = list(range(len(rows) + len(columns)))
    table = pivot_table(
        data,
        "values",
        places[: len(rows)],
        places[len(rows) :],
        aggfunc or "count",
        0 if values is None else None,
        margins,
        dropna,
        margins_name,
        dropna,
    )
    table = table.rename_axis(index=names[0], columns=names[1])
    return table if normalize is False else normalized(table, normalize, margins)
