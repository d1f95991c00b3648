"""A series or a frame as lines of text."""

from __future__ import annotations

import io
import os

from pandas._base import extension, is_list_like, positions_of
from pandas._columns.reduce import NUMERIC
from pandas._formats.values import adjoined, format_column, justified, level_texts, pretty, text_width, widest
from pandas._io.handles import deliver
from pandas._options import OPTIONS
from pandas._tables.table import DataFrame, Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._indexes.base import Index
    from pandas._tables.table import Table
    from pandas._types import File, Labels


def fixed_width(texts: list[str], side: str, least: int, most: int) -> list[str]:
    width = max(widest(texts), least)
    if most is not None and width > most:
        width = most
        if most > 3:
            texts = [text[: most - 3] + "..." if text_width(text) > most else text for text in texts]
    return justified(texts, width, side)


def ends_of(table: Table, most: int | None, axis: int) -> tuple[Any, Any]:
    """The first and last rows or columns, and the place of the cut if there is one."""
    count = len(table._labels(axis))
    if not most or count <= most:
        return table, None
    half = most // 2
    return table._take_along(positions_of([*range(half or 1), *range(count - half, count)]), axis), half or 1


def rows_to_show(length: int, max_rows: int | None, min_rows: int | None) -> Any:
    if max_rows == 0:
        max_rows = terminal_size()[1] - 3
    return min(min_rows, max_rows) if max_rows and min_rows and length > max_rows else max_rows


def terminal_size() -> tuple[int, int]:
    return int(os.environ.get("COLUMNS") or 80), int(os.environ.get("LINES") or 24)


def name_texts(index: Index) -> list[str]:
    return ["" if name is None else pretty(name) for name in index._names]


def has_names(index: Index) -> bool:
    return any(name is not None for name in index._names)


class Layout:
    """The cells of a frame, with the arguments of `to_string`."""

    def __init__(
        self,
        frame: Any,
        columns: Labels = None,
        col_space: Any = None,
        header: Any = True,
        index: bool = True,
        na_rep: str = "NaN",
        formatters: Any = None,
        float_format: Any = None,
        sparsify: Any = None,
        index_names: bool = True,
        justify: Any = None,
        max_rows: int | None = None,
        max_cols: int | None = None,
        show_dimensions: bool = False,
        decimal: str = ".",
        line_width: Any = None,
        min_rows: int | None = None,
        max_colwidth: Any = None,
    ) -> None:
        self.frame = frame = frame if columns is None else frame[list(columns)]
        if is_list_like(header) and len(header) != len(frame._cols):
            raise ValueError(f"Writing {len(frame._cols)} cols but got {len(header)} aliases")
        self.formatters, self.spaces = (
            dict(zip(frame._columns, given, strict=True))
            if isinstance(given, (list, tuple))
            else given
            if isinstance(given, dict)
            else {}
            if given is None
            else dict.fromkeys(["", *frame._columns], given)
            for given in (formatters, col_space)
        )
        self.header, self.has_index, self.index_names, self.max_cols, self.line_width, self.max_colwidth = (
            header,
            index,
            index_names,
            max_cols,
            line_width,
            max_colwidth,
        )
        self.style = {"na_rep": na_rep, "float_format": float_format, "has_space": index, "decimal": decimal}
        self.is_sparse, self.side = (
            OPTIONS["display.multi_sparse"] if sparsify is None else sparsify,
            justify or OPTIONS["display.colheader_justify"],
        )
        self.show_dimensions = show_dimensions
        self.shown, self.row_cut = ends_of(frame, rows_to_show(len(frame), max_rows, min_rows), 0)
        self.shown, self.column_cut = ends_of(self.shown, terminal_size()[0] if max_cols == 0 else max_cols, 1)

    def cells(self, place: int) -> list[str]:
        return format_column(
            self.shown._cols[place], formatter=self.formatters.get(self.shown._columns[place]), **self.style
        )

    def names_rows(self) -> bool:
        return bool(self.has_index and self.index_names and has_names(self.frame._index))

    def has_dimensions(self) -> bool:
        return self.show_dimensions is True or (
            self.show_dimensions == "truncate" and (self.row_cut or self.column_cut) is not None  # type: ignore[comparison-overlap]
        )

    def headers(self) -> list[list[str]]:
        columns = self.shown._columns
        if self.header is False:
            return [[] for _ in columns]
        if is_list_like(self.header):
            return [[alias] for alias in self.header]
        found = [list(texts) for texts in zip(*level_texts(columns, self.is_sparse), strict=True)]
        if columns.nlevels == 1:
            found = [
                [" " * (column._kind in NUMERIC and label not in self.formatters) + text]
                for (text,), column, label in zip(found, self.shown._cols, columns, strict=True)
            ]
        return [texts + [""] * self.names_rows() for texts in found]

    def index_texts(self) -> list[str]:
        index, columns = self.shown._index, self.shown._columns
        levels = [
            [name] * self.names_rows() + texts
            for name, texts in zip(name_texts(index), level_texts(index, self.is_sparse), strict=True)
        ]
        lines = adjoined(1, [fixed_width(texts, "left", self.spaces.get("", 0), self.max_colwidth) for texts in levels])
        return (
            lines
            if self.header is False
            else (name_texts(columns) if self.index_names else [""] * columns.nlevels) + lines
        )

    def text_columns(self) -> list[list[str]]:
        found = []
        for place, header in enumerate(self.headers()):
            cells = fixed_width(
                fixed_width(self.cells(place), "right", 0, self.max_colwidth),
                self.side,
                max(widest(header), self.spaces.get(self.shown._columns[place], 0)),
                self.max_colwidth,
            )
            found.append(justified(header, max(widest(cells), widest(header)), self.side) + cells)
        if self.has_index:
            found.insert(0, self.index_texts())
        height, dots_place = (
            max(map(len, found)),
            None if self.column_cut is None else self.column_cut + bool(self.has_index),
        )
        if dots_place is not None:
            found.insert(dots_place, [" ..."] * height)
        if self.row_cut is not None:
            for place, texts in enumerate(found):
                width = text_width(texts[self.row_cut])
                dots = justified(
                    ["..." if width > 3 else ".."], width, "left" if not place and self.has_index else "right"
                )
                texts.insert(self.row_cut + len(texts) - len(self.shown), dots[0])
        return found

    def fitted_columns(self, found: list[list[str]]) -> list[list[str]]:
        """Leaves out columns from the middle until the rest fit the terminal."""
        widths = list(map(widest, found))
        excess = sum(widths) + len(widths) - terminal_size()[0]
        if excess <= 0:
            return found
        excess += len(" ... ")
        while excess > 0 and len(widths) > 1:
            excess -= widths.pop(round(len(widths) / 2)) + 1
        most = max(len(widths) - bool(self.has_index), 2)
        if most >= len(found) - bool(self.has_index):
            return found
        self.column_cut = most // 2
        return [*found[: most // 2 + bool(self.has_index)], [" ..."] * len(found[0]), *found[-(most // 2) :]]

    def wrapped(self, found: list[list[str]]) -> str:
        blocks: list[list[Any]]
        front = [found.pop(0)] if self.has_index else []
        room, blocks, used = self.line_width - sum(widest(texts) + 1 for texts in front), [[]], 0
        for place, texts in enumerate(found):
            used += widest(texts) + 1
            if place and used + (1 if place == len(found) - 1 else 2) > room:
                blocks, used = [*blocks, []], widest(texts) + 1
            blocks[-1].append(texts)
        height = len(found[0])
        marks = [[[" \\", *["  "] * (height - 1)]]] * (len(blocks) - 1) + [[[" "] * height] * (len(blocks) > 1)]
        return "\n\n".join(
            "\n".join(adjoined(1, front + block + mark)) for block, mark in zip(blocks, marks, strict=True)
        )

    def text(self) -> str:
        frame = self.frame
        if frame.empty:
            text = f"Empty DataFrame\nColumns: {pretty(frame._columns)}\nIndex: {pretty(frame._index)}"
        elif self.line_width is None:
            text = "\n".join(adjoined(1, self.text_columns()))
        else:
            text = (
                "\n".join(adjoined(1, self.fitted_columns(self.text_columns())))
                if self.max_cols == 0
                else self.wrapped(self.text_columns())
            )
        return f"{text}\n\n[{len(frame)} rows x {len(frame._cols)} columns]" if self.has_dimensions() else text


def series_text(
    series: Series,
    na_rep: str,
    float_format: Any,
    header: bool,
    index: bool,
    length: Any,
    dtype: bool,
    name: bool,
    max_rows: int | None,
    min_rows: int | None,
) -> str:
    shown, cut = ends_of(series, rows_to_show(len(series), max_rows, min_rows), 0)
    labels, freq = shown._index, getattr(series._index, "freqstr", None)
    notes = [
        (freq, f"Freq: {freq}"),
        (name and series._name is not None, f"Name: {pretty(series._name)}"),
        (length is True or (length == "truncate" and cut), f"Length: {len(series)}"),
        (dtype, f"dtype: {series.dtype}"),
    ]
    footer = ", ".join(text for is_wanted, text in notes if is_wanted)
    if series._values._kind == "C":
        footer = f"{footer}\n{series._values._footer()}".lstrip()
    if not len(series):
        return f"Series([], {footer})"
    cells = fixed_width(
        format_column(shown._values, na_rep, float_format, has_space=index), "right", 0, OPTIONS["display.max_colwidth"]
    )
    levels = level_texts(labels, OPTIONS["display.multi_sparse"])
    is_named = has_names(labels)
    title, *rows = (
        adjoined(
            2, [[text if is_named else "", *texts] for text, texts in zip(name_texts(labels), levels, strict=True)]
        )
        if labels.nlevels > 1
        else [*name_texts(labels), *levels[0]]
    )
    if cut is not None:
        width = text_width(cells[cut - 1])
        cells.insert(cut, ("..." if width > 3 else "..").center(width))
        rows.insert(cut, "")
    return "\n".join(
        [*[title] * (header and is_named), *adjoined(3, [rows, cells] if index else [cells]), *[footer] * bool(footer)]
    )


def display_settings() -> dict[str, Any]:
    return {
        "max_rows": OPTIONS["display.max_rows"],
        "min_rows": OPTIONS["display.min_rows"],
        "max_cols": OPTIONS["display.max_columns"],
        "show_dimensions": OPTIONS["display.show_dimensions"],
        "max_colwidth": OPTIONS["display.max_colwidth"],
    }


@extension
class SeriesText(Series):
    def __repr__(self) -> str:
        return series_text(
            self,
            "NaN",
            None,
            True,
            True,
            OPTIONS["display.show_dimensions"],
            True,
            True,
            OPTIONS["display.max_rows"],
            OPTIONS["display.min_rows"],
        )

    def to_string(
        self,
        buf: File = None,
        na_rep: str = "NaN",
        float_format: Any = None,
        header: bool = True,
        index: bool = True,
        length: bool = False,
        dtype: bool = False,
        name: bool = False,
        max_rows: int | None = None,
        min_rows: int | None = None,
    ) -> Any:
        return deliver(
            series_text(self, na_rep, float_format, header, index, length, dtype, name, max_rows, min_rows), buf
        )


@extension
class FrameText(DataFrame):
    def __repr__(self) -> str:
        if OPTIONS["display.large_repr"] == "info" and len(self) > (OPTIONS["display.max_rows"] or len(self)):
            self.info(buf=(out := io.StringIO()))
            return out.getvalue()
        return Layout(
            self,
            line_width=(OPTIONS["display.width"] or terminal_size()[0])
            if OPTIONS["display.expand_frame_repr"]
            else None,
            **display_settings(),
        ).text()

    def to_string(self, buf: File = None, *, encoding: str | None = None, **options: Any) -> Any:
        return deliver(Layout(self, **options).text(), buf, encoding)
