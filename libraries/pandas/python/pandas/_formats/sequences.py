"""The `repr` of an index or an array: a list that wraps, then its attributes."""

from __future__ import annotations

import numpy as np

from pandas._base import positions_of
from pandas._formats.values import format_column, justified, pretty, text_width, widest
from pandas._indexes.base import RangeIndex
from pandas._indexes.multi import MultiIndex
from pandas._inference import infer_dtype
from pandas._options import OPTIONS
from pandas._times.indexes import DatetimeIndex, TimedeltaIndex
from pandas._times.zones import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Array, Label


def summarize(texts_of: Any, length: int, name: Label, is_justified: bool = False, has_own_lines: bool = False) -> str:
    """`texts_of(rows)` gives the texts. The result ends with what leads to the next attribute."""
    width, most = OPTIONS["display.width"] or 80, OPTIONS["display.max_seq_items"] or length
    margin = "\n" + " " * (0 if name is None else len(name) + 1)
    if (
        length < 3
        and not (has_own_lines and length)
        and (len(short := f"[{', '.join(texts_of(range(length)))}], ") + len(margin) - 2 <= width or length < 2)
    ):
        return short
    half = min(most // 2, 10) if length > most else 0
    texts = texts_of([*range(half), *range(length - half, length)] if half else range(length))
    if is_justified and (half or len(", ".join(texts)) >= width):
        texts = justified(texts, widest(texts), "right")
    done, line = "", margin + " "
    for place, text in enumerate(texts):
        is_last = place == len(texts) - 1
        if half and place == half:
            done, line = f"{done}{line.rstrip()}{margin} ...", margin + " "
        if (has_own_lines and line.strip()) or (
            not has_own_lines and text_width(line.rstrip()) + text_width(text) + (not is_last) >= width - 2 * is_last
        ):
            done, line = done + line.rstrip(), margin + " "
        line += text if is_last else f"{text}, "
    done = f"{done}{line}],"
    return f"[{done[len(margin) + 1 :]}{margin if len(done) > width or has_own_lines else ' '}"


def index_repr(index: Any) -> str:
    name, attributes = type(index).__name__, []
    if type(index) is RangeIndex:
        body = ""
        attributes += [f"{part}={getattr(index, part)}" for part in ("start", "stop", "step")]
    elif index.nlevels > 1 or isinstance(index, MultiIndex):

        def tuples(rows: Array) -> list[Any]:
            parts = [label_reprs(part._take(positions_of(list(rows)))) for part in index._parts()]
            return [
                f"({', '.join(row)}{',' * (len(row) == 1)})"
                for row in zip(*(justified(texts, widest(texts), "right") for texts in parts), strict=True)
            ]

        body = summarize(tuples, len(index), name, has_own_lines=True)
    else:
        column = index._values
        values = column.categories._values if column._kind == "C" else column
        is_text = values._kind == "T" or (values._kind == "O" and infer_dtype(values, skipna=False) == "string")
        body = summarize(
            lambda rows: label_reprs(column._take(positions_of(list(rows))), column), len(index), name, not is_text
        )
        if column._kind == "C":
            shown = label_reprs(values)
            most = (OPTIONS["display.max_categories"] or 10) // 2
            attributes += [
                "categories=["
                + ", ".join(shown if len(shown) <= 2 * most else [*shown[:most], "...", *shown[-most:]])
                + "]",
                f"ordered={column.ordered}",
            ]
        attributes.append(f"dtype='{index.dtype}'")
    if any(one is not None for one in index._names):
        attributes.append(
            f"names={pretty(index._names, True)}"
            if isinstance(index, MultiIndex)
            else f"name={pretty(index.name, True)}"
        )
    if len(index) > (OPTIONS["display.max_seq_items"] or len(index)) and body:
        attributes.append(f"length={len(index)}")
    if isinstance(index, (DatetimeIndex, TimedeltaIndex)):
        attributes.append(f"freq={index.freqstr!r}")
    *lines, line = f"{name}({body}".split("\n")
    for place, text in enumerate(attributes):
        text += "," * (place < len(attributes) - 1)
        if text_width(line + text) > (OPTIONS["display.width"] or 80):
            lines, line = [*lines, *filter(None, [line.rstrip()])], " " * (len(name) + 1)
        line += f"{text} "
    return "\n".join([*lines, f"{line[:-1] if attributes else line})"])


def label_reprs(column: Column, whole: Any = None) -> list[str]:
    if column._kind == "C":
        return (
            [
                text if code >= 0 else "nan"
                for text, code in zip(
                    label_reprs(column.categories._values._take(np.maximum(column._data, 0))),
                    column._data.tolist(),
                    strict=True,
                )
            ]
            if len(column.categories)
            else ["nan"] * len(column)
        )
    if column._kind not in "MmP":
        return [pretty(value, True) for value in (column if column._kind == "f" else column.tolist())]
    whole = column if whole is None else whole
    is_short = column._kind != "P" and column.tz is None and whole._all_multiples(DAY)
    return [
        f"'{text}'" if text != "NaT" or column._kind != "m" else text
        for text in (
            format_column(column)
            if is_short or (column._kind == "m" and not whole._all_multiples(10**9))
            else map(str, column)
        )
    ]
