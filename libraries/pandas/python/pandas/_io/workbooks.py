"""Writing `.xlsx`: by itself, or into a workbook of openpyxl's or XlsxWriter's when the caller needs one."""

from __future__ import annotations

import collections
import datetime
import io
import itertools
import math
import numbers
import os

import _frame_objects
import numpy as np

from pandas._base import OBJECT, extension, is_bool, is_float, is_list_like, lacking, several
from pandas._columns.algorithms import mapped, row_codes
from pandas._columns.base import object_column
from pandas._columns.make import cast, put_where, single
from pandas._dtypes import STR
from pandas._indexes.base import Index, plain_value
from pandas._io.handles import path_of, write_all
from pandas._tables.table import Table
from pandas._times.scalars import Timestamp
from pandas._times.zones import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from pandas._columns.base import Column
    from pandas._types import File, Labels


XML_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
SCHEMAS = "http://schemas.openxmlformats.org"
SHEET_SPACE = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATION = f"{SCHEMAS}/officeDocument/2006/relationships"
MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
XML_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
    | {chr(code): f"_x{code:04X}_" for code in range(32) if code not in (9, 10)}
)


def column_letters(place: int) -> str:
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(65 + place % 26)


class Sheet:
    def __init__(self) -> None:
        # Each is its first row, its column, and its values.
        self.strips: list[tuple[int, int, Any]] = []
        self.merges: list[tuple[int, int, int, int]] = []
        self.frozen: Any = None
        self.filter: Any = None

    def add_labels(self, index: Labels, top: int, left: int, is_across: bool, merges: bool) -> None:
        parts = [cast(part, STR) if part._kind in "PI" else part for part in index._parts()]
        for number, part in enumerate(parts):
            starts = list(range(len(part)))
            if merges and number < len(parts) - 1:
                codes = row_codes(parts[: number + 1])[0]
                starts = _frame_objects.flagged(np.diff(codes, prepend=-1) != 0).tolist()
            elif not is_across:
                self.strips.append((top, left + number, part))
                continue
            for start, end in itertools.pairwise([*starts, len(part)]):
                row, column = (top + number, left + start) if is_across else (top + start, left + number)
                self.strips.append((row, column, part._slice(start, start + 1)))
                if end - start > 1:
                    self.merges.append(
                        (row, column, row + (end - start - 1) * (not is_across), column + (end - start - 1) * is_across)
                    )


def area(top: int, left: int, bottom: int, right: int) -> str:
    return f"{column_letters(left)}{top + 1}:{column_letters(right)}{bottom + 1}"


def cell_xml(value: Any) -> str:
    """What follows a cell's address."""
    if isinstance(value, str):
        return (
            f' t="inlineStr"><is><t xml:space="preserve">{value.translate(XML_ESCAPES)}</t></is></c>' if value else "/>"
        )
    if _frame_objects.is_na(value):
        return "/>"
    if is_bool(value):
        return f' t="b"><v>{int(value)}</v></c>'
    if isinstance(value, numbers.Number):
        return f"><v>{value}</v></c>"
    if isinstance(value, datetime.timedelta):
        return f"><v>{value.total_seconds() / 86_400}</v></c>"
    if not isinstance(value, datetime.date):
        return cell_xml(str(value))
    return f' s="{1 if isinstance(value, datetime.datetime) else 2}"><v>{Timestamp(value)._nanos / DAY + 25569}</v></c>'


def sheet_xml(sheet: Any) -> str:
    rows: dict[int, dict[int, str]] = collections.defaultdict(dict)
    for top, left, column in sheet.strips:
        letters = column_letters(left)
        for number, cell in enumerate(map(cell_xml, column.tolist()), top + 1):
            rows[number][left] = f'<c r="{letters}{number}"{cell}'
    body = "".join(
        f'<row r="{number}">{"".join(map(cells.__getitem__, sorted(cells)))}</row>'
        for number, cells in sorted(rows.items())
    )
    front = back = ""
    if sheet.frozen:
        front = (
            f'<sheetViews><sheetView workbookViewId="0"><pane xSplit="{sheet.frozen[1]}" ySplit="{sheet.frozen[0]}" '
            f'topLeftCell="{column_letters(sheet.frozen[1])}{sheet.frozen[0] + 1}" state="frozen"/></sheetView>'
            "</sheetViews>"
        )
    if sheet.filter:
        back = f'<autoFilter ref="{area(*sheet.filter)}"/>'
    if sheet.merges:
        back += (
            "<mergeCells>" + "".join(f'<mergeCell ref="{area(*merge)}"/>' for merge in sheet.merges) + "</mergeCells>"
        )
    return f"<worksheet {SHEET_SPACE}>{front}<sheetData>{body}</sheetData>{back}</worksheet>"


def relations(targets: list[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATION}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def workbook_bytes(sheets: dict[str, Any], formats: tuple[str, str]) -> bytes:
    import zipfile

    paths = [f"worksheets/sheet{number + 1}.xml" for number in range(len(sheets))]
    kinds = {"workbook.xml": "sheet.main", "styles.xml": "styles"} | dict.fromkeys(paths, "worksheet")
    overrides = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in kinds.items()
    )
    listing = "".join(
        f'<sheet name="{name.translate(XML_ESCAPES)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(sheets, 1)
    )
    codes = "".join(
        f'<numFmt numFmtId="{number}" formatCode="{code.translate(XML_ESCAPES)}"/>'
        for number, code in enumerate(formats, 164)
    )
    styles = "".join(
        f'<xf numFmtId="{number}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
        for number in (0, 164, 165)
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{overrides}</Types>",
        "_rels/.rels": relations([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook {SHEET_SPACE} xmlns:r="{RELATION}"><sheets>{listing}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations([*(("worksheet", path) for path in paths), ("styles", "styles.xml")]),
        "xl/styles.xml": f"<styleSheet {SHEET_SPACE}><numFmts>{codes}</numFmts>"
        '<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>'
        '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
        f"<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>{styles}</cellXfs>"
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
    } | {f"xl/{path}": sheet_xml(sheet) for path, sheet in zip(paths, sheets.values(), strict=True)}
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, XML_HEAD + text)
    return out.getvalue()


class ExcelWriter:
    __module__ = "pandas"

    def __init__(
        self,
        path: File,
        engine: str | None = None,
        date_format: str | None = None,
        datetime_format: Any = None,
        mode: str = "w",
        if_sheet_exists: Any = None,
    ) -> None:
        if engine not in (None, "openpyxl", "xlsxwriter"):
            raise lacking(f"the Excel engine {engine!r}")
        if (name := path_of(path)) and not name.lower().endswith((".xlsx", ".xlsm")):
            raise ValueError(f"No engine for filetype: '{os.path.splitext(name)[1][1:]}'")
        if if_sheet_exists and mode != "a":
            raise ValueError("if_sheet_exists is only valid in append mode (mode='a')")
        self._path, self.engine, self._mode, self._if_exists = (
            path,
            engine or "openpyxl",
            mode,
            if_sheet_exists or "error",
        )
        self._formats = (datetime_format or "YYYY-MM-DD HH:MM:SS", date_format or "YYYY-MM-DD")
        self._pending: dict[str, Any] = {}
        self._book: Any = None
        self._is_closed = False

    @property
    def book(self) -> Any:
        """The engine's own workbook, with all that has been written so far."""
        import importlib

        if self._book is None:
            try:
                engine = importlib.import_module(self.engine)
            except ImportError:
                raise ImportError(
                    f"Appending to a workbook, or changing its cells and styles, needs {self.engine}: pip install "
                    f"{self.engine}"
                ) from None
            self._book = (
                engine.Workbook(self._path)
                if self.engine == "xlsxwriter"
                else engine.load_workbook(self._path)
                if self._mode == "a"
                else engine.Workbook()
            )
            if self.engine == "openpyxl" and self._mode != "a":
                self._book.remove(self._book.active)
        while self._pending:
            self._hand_over(name := next(iter(self._pending)), self._pending.pop(name))
        return self._book

    @property
    def sheets(self) -> Any:
        return (
            dict(self.book.sheetnames)
            if self.engine == "xlsxwriter"
            else {name: self.book[name] for name in self.book.sheetnames}
        )

    def _hand_over(self, name: str, sheet: Any) -> None:
        book, is_openpyxl = self._book, self.engine == "openpyxl"
        target = (
            (book[name] if name in book else book.create_sheet(name))
            if is_openpyxl
            else book.get_worksheet_by_name(name) or book.add_worksheet(name)
        )
        styles = self._formats if is_openpyxl else [book.add_format({"num_format": code}) for code in self._formats]
        for merge in sheet.merges:
            target.merge_cells(area(*merge)) if is_openpyxl else target.merge_range(*merge, "")
        for top, left, column in sheet.strips:
            for row, value in enumerate(column.tolist(), top):
                if _frame_objects.is_na(value):
                    continue
                value = (
                    value.total_seconds() / 86_400
                    if isinstance(value, datetime.timedelta)
                    else plain_value(value)
                    if isinstance(value, (numbers.Number, np.bool_, datetime.date))
                    else str(value)
                )
                style = styles[not isinstance(value, datetime.datetime)] if isinstance(value, datetime.date) else None
                if not is_openpyxl:
                    target.write_string(row, left, value) if isinstance(value, str) else target.write(
                        row, left, value, style
                    )
                else:
                    cell = target.cell(row + 1, left + 1, value)
                    if isinstance(value, str):
                        cell.data_type = "s"
                    if style:
                        cell.number_format = style
        if sheet.frozen and is_openpyxl:
            target.freeze_panes = target.cell(sheet.frozen[0] + 1, sheet.frozen[1] + 1)
        elif sheet.frozen:
            target.freeze_panes(*sheet.frozen)
        if sheet.filter and is_openpyxl:
            target.auto_filter.ref = area(*sheet.filter)
        elif sheet.filter:
            target.autofilter(*sheet.filter)

    def _sheet(self, name: str) -> Sheet:
        if wrong := next((letter for letter in name if letter in "\\/*?:[]"), None):
            raise ValueError(f"Invalid character {wrong} found in sheet title")
        if self._mode == "a" and name in (book := self.book) and self._if_exists != "overlay":
            if self._if_exists == "error":
                raise ValueError(f"Sheet '{name}' already exists and if_sheet_exists is set to 'error'.")
            place = book.sheetnames.index(name) if self._if_exists == "replace" else None
            if place is not None:
                book.remove(book[name])
            name = book.create_sheet(name, place).title
        return self._pending.setdefault(name, Sheet())

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        if self._book is not None:
            self.book.close() if self.engine == "xlsxwriter" else self.book.save(self._path)
        elif self._pending:
            write_all(workbook_bytes(self._pending, self._formats), self._path)
        elif self._mode != "a":
            raise IndexError("At least one sheet must be visible")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: str, *_error: Any) -> None:
        if kind is None or self._pending or self._book is not None:
            self.close()


def sheet_values(column: Column, na_rep: str, inf_rep: str, float_format: Any) -> Column:
    if getattr(column, "tz", None) is not None:
        raise ValueError(
            "Excel does not support datetimes with timezones. Please ensure that datetimes are timezone unaware "
            "before writing to Excel."
        )
    if column._kind == "f" and float_format is not None:
        column = mapped(column, lambda value: float(float_format % value), "ignore")
    if column._kind in "fO":
        column = object_column(
            [
                ("-" * (value < 0) + inf_rep) if is_float(value) and math.isinf(value) else value
                for value in column.tolist()
            ]
        )
    return put_where(cast(column, OBJECT), column.isna(), na_rep) if na_rep else column


@extension
class Workbooks(Table):
    def to_excel(
        self,
        excel_writer: File,
        *,
        sheet_name: str = "Sheet1",
        na_rep: str = "",
        float_format: Any = None,
        columns: Labels = None,
        header: Any = True,
        index: bool = True,
        index_label: Labels = None,
        startrow: int = 0,
        startcol: int = 0,
        engine: str | None = None,
        merge_cells: bool = True,
        inf_rep: str = "inf",
        freeze_panes: Any = None,
        autofilter: bool = False,
    ) -> None:
        frame = self.to_frame() if self.ndim == 1 else self if columns is None else self[list(columns)]
        if len(frame) > MOST_ROWS or len(frame._cols) > MOST_COLUMNS:
            raise ValueError(
                f"This sheet is too large! Your sheet size is: {len(frame)}, {len(frame._cols)} Max sheet size "
                f"is: {MOST_ROWS}, {MOST_COLUMNS}"
            )
        labels, has_header = (
            Index(list(header)) if is_list_like(header) else frame._columns,
            is_list_like(header) or bool(header),
        )
        if labels.nlevels > 1 and not index:
            raise NotImplementedError(
                "Writing to Excel with MultiIndex columns and no index ('index'=False) is not yet implemented."
            )
        cols = [
            sheet_values(column, na_rep, inf_rep, float_format)
            for column in (*(frame._index._parts() if index else ()), *frame._cols)
        ][frame._index.nlevels * bool(index) :]
        writer = excel_writer if isinstance(excel_writer, ExcelWriter) else ExcelWriter(excel_writer, engine)
        sheet, left = writer._sheet(sheet_name), startcol + frame._index.nlevels * bool(index)
        top = startrow + has_header * (labels.nlevels + (labels.nlevels > 1))
        if has_header:
            sheet.add_labels(labels, startrow, left, True, bool(merge_cells))
        if has_header and labels.nlevels > 1:
            sheet.strips.append((startrow, left - 1, object_column(labels._names)))
        if index:
            sheet.add_labels(frame._index, top, startcol, False, merge_cells is True)
            if has_header:
                sheet.strips += [
                    (top - 1, startcol + place, single(name))
                    for place, name in enumerate(frame._index._names if index_label is None else several(index_label))
                ]
        sheet.strips += [(top, left + place, column) for place, column in enumerate(cols)]
        sheet.frozen, sheet.filter = (
            freeze_panes or sheet.frozen,
            (top - 1, startcol, top + len(frame) - 1, left + len(cols) - 1) if autofilter else sheet.filter,
        )
        if writer is not excel_writer:
            writer.close()
