"""Reading delimited text that has gaps, a header or columns of several types."""

from __future__ import annotations

import numpy as np
from numpy._arguments import unsupported, warn
from numpy._text_files import assembled, lines_of, parser, rows_of, splitter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, DTypeLike


def truth(cell: Any) -> Any:
    return bool(("FALSE", "TRUE").index(cell.strip().upper()))


def guessed_type(cells: Any) -> Any:
    for parse, cls in ((truth, bool), (int, int), (float, float), (complex, complex)):
        try:
            for cell in cells:
                parse(cell)
        except ValueError:
            continue
        return np.dtype(cls)
    return np.dtype(f"U{max(map(len, cells))}")


def lenient_column(cells: Any, dtype: DTypeLike, missing: Any, filler: Any) -> Any:
    """The values, where what is missing or unreadable is filled, and their type."""
    dtype = guessed_type([cell for cell in cells if cell.strip() not in missing]) if dtype is None else dtype
    parse, values = truth if dtype.kind == "b" else parser(dtype), []
    if filler is None:
        filler = {"b": False, "i": -1, "u": 0, "f": np.nan, "c": np.nan, "M": "NaT"}.get(dtype.kind, "")
    for cell in cells:
        try:
            values.append(parse(cell))
        except ValueError:
            values.append(filler)
    return values, dtype


def for_column(setting: Any, place: Any, number: int, name: str | None) -> Any:
    if isinstance(setting, dict):
        return setting.get(place, setting.get(name, setting.get(None)))
    return setting[number] if isinstance(setting, (list, tuple)) and number < len(setting) else setting


def field_names(names: Any) -> Any:
    clean = ["".join(c for c in name.strip().replace(" ", "_") if c.isalnum() or c == "_") for name in names]
    clean = [name + "_" if name in ("return", "file", "print") else name for name in clean]
    return [f"{name}_{clean[:n].count(name)}" if name and name in clean[:n] else name for n, name in enumerate(clean)]


def names_and_rows(lines: Any, first: int, comments: Any, delimiter: Any, names: Any) -> Any:
    split = splitter(delimiter)
    if names is True:
        header = next((n for n, line in enumerate(lines) if line.strip()), 0)
        names, lines[header] = split(lines[header].strip().removeprefix(comments or "")), ""
    is_delimited = delimiter is None or isinstance(delimiter, str)
    rows = rows_of(lines, first, comments, (lambda line: split(line.strip(" "))) if is_delimited else split)
    return field_names(names.split(",") if isinstance(names, str) else names or ()), rows


def chosen_places(usecols: Any, names: Any, count: int) -> list[int]:
    if usecols is None:
        return list(range(len(names) or count))
    chosen = [usecols] if isinstance(usecols, (int, str)) else usecols
    return [names.index(place) if isinstance(place, str) else place for place in chosen]


def complete_rows(numbered: Any, places: list[int], is_exact: bool, must_raise: bool) -> Any:
    rows, faults = [], ""
    for number, cells in numbered:
        if len(cells) == len(places) if is_exact else len(cells) > max(places):
            rows.append(cells)
        else:
            faults += f"\n    Line #{number} (got {len(cells)} columns instead of {len(places)})"
    if faults and must_raise:
        raise ValueError("Some errors were detected !" + faults)
    if faults:
        warn("Some errors were detected !" + faults, UserWarning)
    return rows


def missing_marks(given: Any) -> set[str]:
    if given is None:
        return {""}
    return {"", *(given.split(",") if isinstance(given, str) else map(str, np.ravel(given)))}


def table_type(names: Any, types: Any) -> Any:
    if names or len({own.kind for own in types}) > 1:
        return np.dtype(list(zip(names or [""] * len(types), types, strict=True)))
    return np.result_type(*types)


def genfromtxt(
    fname: Any,
    dtype: DTypeLike = float,
    comments: Any = "#",
    delimiter: Any = None,
    skip_header: int = 0,
    skip_footer: int = 0,
    converters: Any = None,
    missing_values: Any = None,
    filling_values: Any = None,
    usecols: Any = None,
    names: Any = None,
    *,
    autostrip: bool = False,
    unpack: bool = False,
    usemask: bool = False,
    invalid_raise: bool = True,
    max_rows: Any = None,
    encoding: Any = None,
    ndmin: int = 0,
) -> AnyArray:
    names, numbered = names_and_rows(lines_of(fname, encoding)[skip_header:], skip_header, comments, delimiter, names)
    numbered = numbered[: len(numbered) - skip_footer][:max_rows]
    if not numbered:
        warn(f'genfromtxt: Empty input file: "{fname}"', UserWarning)
        return np.zeros(0, dtype)
    places = chosen_places(usecols, names, len(numbered[0][1]))
    rows = complete_rows(numbered, places, usecols is None, invalid_raise)
    if isinstance(dtype, (list, tuple)) and not isinstance(dtype[0], tuple):
        dtype = [("", one) for one in dtype]
    dtype = None if dtype is None else np.dtype(dtype)
    if len(names) > len(places):
        names = [names[place] for place in places]
    names = names or getattr(dtype, "names", None)

    columns, types, masks = [], [], []
    for number, place in enumerate(places):
        cells = [row[place].strip() if autostrip else row[place] for row in rows]
        column = place, number, names[number] if names else None
        own = dtype[number] if dtype and dtype.names else dtype
        missing = missing_marks(for_column(missing_values, *column))
        if convert := for_column(converters, *column):
            values = list(map(convert, cells))
            own = own or np.array(values).dtype
        else:
            values, own = lenient_column(cells, own, missing, for_column(filling_values, *column))
        columns.append(values)
        types.append(own)
        if usemask:
            masks.append([cell.strip() in missing for cell in cells])
    table = assembled(columns, table_type(names, types), ndmin, unpack)
    if usemask and table_type(names, types).names:
        raise unsupported("genfromtxt(usemask=True) with names or columns of several types")
    return np.ma.array(table, mask=assembled(masks, np.dtype(bool), ndmin, unpack)) if usemask else table
