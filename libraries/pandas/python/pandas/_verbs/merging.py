"""Joining tables on keys: exactly, or by the nearest one."""

from __future__ import annotations

import functools

import _frame_objects
import _numpy
import numpy as np

from pandas._base import BOOL, any_flagged, check_choice, extension, filled, listed, same_label
from pandas._columns.algorithms import comparable, duplicated_rows, is_monotonic, joint_codes, sort_order
from pandas._columns.base import Operand, Plain, joined
from pandas._columns.categorical import Categorical
from pandas._columns.make import as_column
from pandas._columns.operators import operate
from pandas._indexes.base import Index, range_index
from pandas._indexes.verbs import coalesced, concat_indexes, index_from_parts, join_indexes, join_positions
from pandas._tables.cleaning import nearest_present
from pandas._tables.labels import key_column, renamed
from pandas._tables.table import DataFrame, Table, frame_of
from pandas._verbs.concatenation import concat
from pandas.errors import MergeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Array, Label, Labels


JOINS = ("left", "right", "inner", "outer", "left_anti", "right_anti", "cross")
UNIQUE_SIDES = {
    "one_to_one": "11",
    "one_to_many": "1m",
    "many_to_one": "m1",
    "many_to_many": "mm",
    "1:1": "11",
    "1:m": "1m",
    "m:1": "m1",
    "m:m": "mm",
}


def as_frame(table: Any) -> Any:
    if not isinstance(table, Table):
        raise TypeError(f"Can only merge Series or DataFrame objects, a {type(table)} was passed")
    if table.ndim == 1 and table._name is None:
        raise ValueError("Cannot merge a Series without a name")
    return table if table.ndim == 2 else table.to_frame()


class Side:
    """One table of a join. `names` has `None` for a key that was given as values, or is the index."""

    def __init__(self, frame: DataFrame, on: Labels, uses_index: bool) -> None:
        self.frame, self.uses_index = frame, uses_index
        given = (
            []
            if on is None
            else list(on)
            if isinstance(on, (list, tuple)) and on not in ([],) and not (isinstance(on, tuple) and on in frame)
            else [on]
        )
        self.names = (
            [None] * frame._index.nlevels
            if uses_index
            else [None if isinstance(one, (Operand, np.ndarray)) else one for one in given]
        )
        self.keys = (
            frame._index._parts()
            if uses_index
            else [
                as_column(one) if name is None else key_column(frame, one)
                for name, one in zip(self.names, given, strict=True)
            ]
        )


def sides_of(
    left: Any, right: Any, on: Labels, left_on: Labels, right_on: Labels, left_index: bool, right_index: bool
) -> tuple[Side, Side]:
    name: Label
    left, right = as_frame(left), as_frame(right)
    if left._columns.nlevels != right._columns.nlevels:
        raise MergeError(
            f"Not allowed to merge between different levels. ({left._columns.nlevels} levels on the left, "
            f"{right._columns.nlevels} on the right)"
        )
    if on is not None and (left_on is not None or right_on is not None):
        raise MergeError('Can only pass argument "on" OR "left_on" and "right_on", not a combination of both.')
    if on is left_on is right_on is None and not left_index and not right_index:
        on = [label for label in left._columns if label in right._columns]
        if not on:
            raise MergeError(
                "No common columns to perform merge on. Merge options: left_on=None, right_on=None, "
                "left_index=False, right_index=False"
            )
    left_on, right_on = (on, on) if on is not None else (left_on, right_on)
    for name, given, uses_index in (("left", left_on, left_index), ("right", right_on, right_index)):
        if given is None and not uses_index:
            raise MergeError(f'Must pass "{name}_on" OR "{name}_index".')
    ours, theirs = Side(left, left_on, left_index), Side(right, right_on, right_index)
    if len(ours.keys) != len(theirs.keys) and not (left_index and right_index):
        raise ValueError(
            'len(left_on) must equal the number of levels in the index of "right"'
            if right_index
            else "len(right_on) must equal len(left_on)"
        )
    for name, *pair in zip(ours.names, ours.keys, theirs.keys, strict=False):
        kinds = {
            "n" if kind in "iufcb" else kind
            for kind in ((one.categories._values if one._kind == "C" else one)._kind for one in pair)
        }
        is_mismatched = kinds in ({"n", "T"}, {"M", "T"}, {"M", "n"}, {"m", "n"}, {"m", "T"}) or (
            kinds == {"M"} and len({getattr(one, "tz", None) is None for one in pair}) > 1
        )
        if is_mismatched and all(map(len, pair)) and not (left_index and right_index):
            raise ValueError(
                f"You are trying to merge on {pair[0].dtype} and {pair[1].dtype} columns for key '{name}'. If you "
                "wish to proceed you should use pd.concat"
            )
    return ours, theirs


def side_by_side_frames(
    left: Any, right: Any, left_rows: Array, right_rows: Array, index: Index, suffixes: Any
) -> DataFrame:
    labels = [left._columns, right._columns]
    if shared := [label for label in labels[0] if label in labels[1]]:
        if not any(suffixes):
            raise ValueError(f"columns overlap but no suffix specified: {Index(shared)}")
        tops = {label[0] if labels[0].nlevels > 1 else label for label in shared}
        labels = [
            renamed(one, {top: f"{top}{suffix}" for top in tops if suffix is not None}, 0)
            for one, suffix in zip(labels, suffixes, strict=True)
        ]
    cols = [
        column if rows is None else column._pick(rows)
        for frame, rows in ((left, left_rows), (right, right_rows))
        for column in frame._cols
    ]
    return frame_of(cols, index, concat_indexes(labels))


def joined_frames(ours: Side, theirs: Side, left_rows: Any, right_rows: Any, suffixes: Any) -> DataFrame:
    left, right, levels, extra = ours.frame.copy(), theirs.frame, {}, {}
    keys = {}
    for number, (name, other, *pair) in enumerate(zip(ours.names, theirs.names, ours.keys, theirs.keys, strict=True)):

        def both(pair: Any = pair) -> Any:
            column = coalesced(pair[0], pair[1], left_rows, right_rows)
            return column._decoded() if column._kind == "C" and pair[1].dtype != column.dtype else column

        is_same = name is not None and same_label(name, other)
        if is_same and other in right._columns:
            right = right.drop(columns=[other])
        if is_same and name in ours.frame._index._names and name in theirs.frame._index._names:
            levels[name] = both()
        elif is_same and name not in left._columns:
            extra[name] = both()
        elif name is None and other is None:
            extra[f"key_{number}"] = both()
        elif is_same or (other is None and name in left._columns):
            keys[left._columns.get_loc(name)] = both()
        elif name is None and other in right._columns:
            keys[len(left._cols) + right._columns.get_loc(other)] = both()
    if levels:
        index = index_from_parts(list(levels.values()), list(levels))
    elif ours.uses_index != theirs.uses_index:
        index = left._index._pick(left_rows) if theirs.uses_index else right._index._pick(right_rows)
    else:
        index = range_index(range(len(left_rows)))
    is_unmoved = len(left_rows) == len(left) and not any_flagged(left_rows != _numpy.count_up(len(left)))
    result = side_by_side_frames(left, right, None if is_unmoved else left_rows, right_rows, index, suffixes)
    for place, column in keys.items():
        result._cols[place] = column
    for place, (name, column) in enumerate(extra.items()):
        result.insert(place, name, column)
    return result


def check_unique(ours: Side, theirs: Side, validate: str) -> None:
    if validate not in UNIQUE_SIDES:
        raise ValueError(f'"{validate}" is not a valid argument. Valid arguments are: {list(UNIQUE_SIDES)}')
    marks = UNIQUE_SIDES[validate]
    faulty = [
        name
        for name, side, mark in zip(("left", "right"), (ours, theirs), marks, strict=True)
        if mark == "1" and any_flagged(duplicated_rows(side.keys, "first"))
    ]
    if faulty:
        raise MergeError(
            f"Merge keys are not unique in {'either ' * (len(faulty) > 1)}{' or '.join(faulty)} dataset; not a "
            f"{'-to-'.join('one' if mark == '1' else 'many' for mark in marks)} merge"
        )


def merge(
    left: Any,
    right: Any,
    how: str = "inner",
    on: Labels = None,
    left_on: Labels = None,
    right_on: Labels = None,
    left_index: bool = False,
    right_index: bool = False,
    sort: bool = False,
    suffixes: Any = ("_x", "_y"),
    copy: bool | None = None,
    indicator: bool = False,
    validate: Any = None,
) -> Any:
    del copy
    if how not in JOINS:
        raise ValueError(
            f"'{how}' is not a valid Merge type: left, right, inner, outer, left_anti, right_anti, cross, asof"
        )
    if how == "cross":
        if left_index or right_index or not on is left_on is right_on is None:
            raise MergeError("Can not pass on, right_on, left_on or set right_index=True or left_index=True")
        rows = _numpy.count_up(len(left) * len(right))
        left_rows, right_rows = rows // max(len(right), 1), rows % max(len(right), 1)
        result = side_by_side_frames(
            as_frame(left), as_frame(right), left_rows, right_rows, range_index(range(len(rows))), suffixes
        )
    else:
        ours, theirs = sides_of(left, right, on, left_on, right_on, left_index, right_index)
        if validate is not None:
            check_unique(ours, theirs, validate)
        if left_index and right_index:
            if (
                left._index.equals(right._index)
                and left._index.is_unique
                and not sort
                and how in ("left", "right", "inner")
            ):
                index, left_rows, right_rows = (right if how == "right" else left)._index, None, None
            else:
                index, left_rows, right_rows = join_indexes(left._index, right._index, how, None, sort)
            result = side_by_side_frames(ours.frame, theirs.frame, left_rows, right_rows, index, suffixes)
        else:
            left_rows, right_rows = join_positions(ours.keys, theirs.keys, how, sort)
            result = joined_frames(ours, theirs, left_rows, right_rows, suffixes)
            if how.endswith("anti") and not left_index and not right_index:
                whole = join_positions(ours.keys, theirs.keys, how.removesuffix("_anti"), sort)
                result.index = _frame_objects.flagged((whole[0] < 0) | (whole[1] < 0))
    if indicator:
        if (name := "_merge" if indicator is True else indicator) in result:
            raise ValueError("Cannot use name of an existing column for indicator column")
        has_left, has_right = (
            filled(len(result), True, BOOL) if rows is None else rows >= 0 for rows in (left_rows, right_rows)
        )
        result[name] = Categorical.from_codes(has_left + 2 * has_right - 1, ["left_only", "right_only", "both"])
    return result


def nearest_rows(ours: Column, theirs: Column, groups: Any, is_backward: bool, allows_equal: bool) -> Any:
    """For each left row, the closest right row of its group on one side, or -1."""
    is_left = _numpy.count_up(len(ours) + len(theirs)) < len(ours)
    order = sort_order([comparable(ours, theirs), Plain(is_left == (is_backward == allows_equal))])
    found = _frame_objects.take(
        order, nearest_present(is_left[order], is_backward, None, groups[0][order], groups[1]), -1
    )
    rows = filled(len(order), -1)
    rows[order] = np.maximum(found - len(ours), -1)
    return rows[: len(ours)]


def merge_asof(
    left: Any,
    right: Any,
    on: Labels = None,
    left_on: Labels = None,
    right_on: Labels = None,
    left_index: bool = False,
    right_index: bool = False,
    by: Labels = None,
    left_by: Labels = None,
    right_by: Labels = None,
    suffixes: Any = ("_x", "_y"),
    tolerance: Any = None,
    allow_exact_matches: bool = True,
    direction: str = "backward",
) -> DataFrame:
    if direction not in ("backward", "forward", "nearest"):
        raise MergeError(f"direction invalid: {direction}")
    ours, theirs = sides_of(left, right, on, left_on, right_on, left_index, right_index)
    if len(ours.keys) != 1:
        raise MergeError("can only asof on a key for left")
    (times,), (others,) = ours.keys, theirs.keys
    if times.dtype != others.dtype:
        raise MergeError(f"incompatible merge keys [0] {times.dtype!r} and {others.dtype!r}, must be the same type")
    for name, column in (("left", times), ("right", others)):
        if column._hasna():
            raise ValueError(f"Merge keys contain null values on {name} side")
        if not is_monotonic([column], True):
            raise ValueError(f"{name} keys must be sorted")
    groups = filled(len(times) + len(others), 0), 1
    if by is not None or left_by is not None:
        left_groups, right_groups = sides_of(left, right, by, left_by, right_by, False, False)
        *codes, count = joint_codes(left_groups.keys, right_groups.keys)
        groups = joined(codes), count
        theirs.frame = theirs.frame.drop(
            columns=[name for name, other in zip(left_groups.names, right_groups.names, strict=True) if name == other]
        )

    def distance(rows: Array) -> Any:
        return abs(operate("sub", times, others._pick(rows)))

    rows = nearest_rows(times, others, groups, direction != "forward", allow_exact_matches)
    if direction == "nearest":
        after = nearest_rows(times, others, groups, False, allow_exact_matches)
        rows = np.where((rows < 0) | (distance(after) < distance(rows)), after, rows)
    if tolerance is not None:
        rows = np.where(distance(rows) <= tolerance, rows, -1)
    if left_index:
        return side_by_side_frames(ours.frame, theirs.frame, None, rows, left._index, suffixes)
    return joined_frames(ours, theirs, _numpy.count_up(len(times)), rows, suffixes)


def merge_ordered(
    left: Any,
    right: Any,
    on: Labels = None,
    left_on: Labels = None,
    right_on: Labels = None,
    left_by: Labels = None,
    right_by: Labels = None,
    fill_method: str | None = None,
    suffixes: Any = ("_x", "_y"),
    how: str = "outer",
) -> Any:
    check_choice("fill_method", fill_method, None, "ffill")
    if left_by is not None or right_by is not None:
        by, pieces = listed(left_by or right_by), []
        for key, part in (left if left_by else right).groupby(by, sort=False):
            other = right if left_by else left
            if all(name in other for name in by):
                other = other[(other[by] == list(key)).all(axis=1)].drop(columns=by)
            pieces.append(
                merge_ordered(
                    *((part, other) if left_by else (other, part)),
                    on,
                    left_on,
                    right_on,
                    None,
                    None,
                    fill_method,
                    suffixes,
                    how,
                ).assign(**dict(zip(by, key, strict=True)))
            )
        return concat(pieces, ignore_index=True)
    ours, theirs = sides_of(left, right, on, left_on, right_on, False, False)
    left_rows, right_rows = join_positions(ours.keys, theirs.keys, how, True)
    result = joined_frames(ours, theirs, left_rows, right_rows, suffixes)
    if fill_method is None:
        return result
    carried_rows = [
        _frame_objects.take(rows, nearest_present(rows < 0, True, None, filled(len(rows), 0), 1), -1)
        for rows in (left_rows, right_rows)
    ]
    return joined_frames(ours, theirs, carried_rows[0], carried_rows[1], suffixes).assign(  # type: ignore[arg-type]
        **{name: result[name] for name in ours.names if name in theirs.names}
    )


@extension
class Merging(DataFrame):
    def merge(self, right: Any, *args: Any, **kwargs: Any) -> Any:
        return merge(self, right, *args, **kwargs)

    def join(
        self,
        other: Any,
        on: Labels = None,
        how: str = "left",
        lsuffix: str = "",
        rsuffix: str = "",
        sort: bool = False,
        validate: Any = None,
        *,
        suffixes: Any = None,
    ) -> Any:
        lsuffix, rsuffix = suffixes or (lsuffix, rsuffix)
        if not isinstance(other, Table):
            if on is not None or lsuffix or rsuffix:
                raise ValueError(
                    "Joining multiple DataFrames only supported for joining on index, and without suffixes"
                )
            return functools.reduce(
                lambda whole, one: merge(
                    whole, one, how, left_index=True, right_index=True, sort=sort, validate=validate
                ),
                other,
                self,
            )
        if other.ndim == 1 and other._name is None:
            raise ValueError("Other Series must have a name")
        is_keyed = how != "cross"
        return merge(
            self,
            other,
            how,
            left_on=on,
            left_index=on is None and is_keyed,
            right_index=is_keyed,
            sort=sort,
            suffixes=(lsuffix, rsuffix),
            validate=validate,
        )
