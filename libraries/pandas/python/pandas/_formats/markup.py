"""Tables as HTML and as Markdown."""

from __future__ import annotations

import itertools
import numbers

from pandas._base import OBJECT, extension, is_bool, is_integer, lacking, several
from pandas._columns.reduce import NUMERIC
from pandas._formats.tables import Layout, fixed_width, has_names, name_texts
from pandas._formats.values import justified, level_texts, widest
from pandas._io.handles import deliver
from pandas._options import OPTIONS
from pandas._tables.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import File


def runs_of(texts: list[str]) -> list[int]:
    """For each sparse label, how many cells it covers, or 0 if one before covers it."""
    starts = [place for place, text in enumerate(texts) if text or not place]
    spans = dict(zip(starts, (end - start for start, end in itertools.pairwise([*starts, len(texts)])), strict=True))
    return [spans.get(place, 0) for place in range(len(texts))]


def html_text(layout: Any, escape: bool, bold_rows: bool, render_links: bool, attributes: str) -> str:
    import html

    shown, front = layout.shown, layout.shown._index.nlevels if layout.has_index else has_names(layout.shown._columns)

    def cell(tag: str, text: str, extra: str = "") -> str:
        text = text.strip()
        text = (html.escape(text, quote=False) if escape else text).replace("  ", "&nbsp;&nbsp;")
        if render_links and text.startswith(("http://", "https://")):
            text = f'<a href="{html.escape(html.unescape(text))}" target="_blank">{text}</a>'
        return f"      <{tag}{extra}>{text}</{tag}>"

    def row(cells: Any, tag: str, extra: str = "") -> list[Any]:
        if layout.column_cut is not None:
            cells.insert(front + layout.column_cut, cell(tag, "..."))
        return [f"    <tr{extra}>", *filter(None, cells), "    </tr>"]

    def spanned(levels: Any, tag: str, words: Any) -> list[Any]:
        spans = [
            runs_of(texts) if layout.is_sparse and number < len(levels) - 1 else [1] * len(texts)
            for number, texts in enumerate(levels)
        ]
        return [
            [span and cell(tag, text, words.format(span) if span > 1 else "") for text, span in zip(*pair, strict=True)]
            for pair in zip(levels, spans, strict=True)
        ]

    lines = [f"<table{attributes}>"]
    if layout.header:
        lines.append("  <thead>")
        levels = spanned(level_texts(shown._columns, layout.is_sparse), "th", ' colspan="{}" halign="left"')
        for name, cells in zip(name_texts(shown._columns), levels, strict=True):
            lines += row(
                [cell("th", "")] * (front - 1) + [cell("th", name)] * bool(front) + cells,
                "th",
                f' style="text-align: {layout.side};"' * (len(levels) == 1),
            )
        if layout.names_rows():
            lines += row([cell("th", text) for text in name_texts(shown._index) + [""] * len(shown._cols)], "th")
        lines.append("  </thead>")
    lines.append("  <tbody>")
    labels = (
        spanned(level_texts(shown._index, layout.is_sparse), "th" if bold_rows else "td", ' rowspan="{}" valign="top"')
        if layout.has_index
        else [[cell("th", "")] * len(shown)] * front
    )
    for place, cells in enumerate(
        zip(
            *labels,
            *(
                [cell("td", text) for text in fixed_width(layout.cells(number), "right", 0, layout.max_colwidth)]
                for number in range(len(shown._cols))
            ),
            strict=True,
        )
    ):
        if place == layout.row_cut:
            lines += row([cell("th", "...")] * front + [cell("td", "...")] * len(shown._cols), "td")
        lines += row(list(cells), "td")
    lines += ["  </tbody>", "</table>"]
    if layout.has_dimensions():
        lines.append(f"<p>{len(layout.frame)} rows \N{MULTIPLICATION SIGN} {len(layout.frame._cols)} columns</p>")
    return "\n".join(lines)


def markdown_column(title: str, values: list[Any], floatfmt: str, intfmt: str) -> tuple[list[str], bool]:
    """The padded cells, and whether they are numbers, which line up at their decimal points."""

    import contextlib

    def number(value: Any) -> Any:
        if is_bool(value) or not isinstance(value, (str, numbers.Real)):
            return None
        for convert in (int, float) if isinstance(value, str) else ():
            with contextlib.suppress(ValueError):
                return convert(value)  # type: ignore[arg-type]
        return None if isinstance(value, str) else value

    present = [number(value) for value in values if value is not None and not (isinstance(value, str) and not value)]
    is_numeric = bool(present) and not any(value is None for value in present)
    is_whole = is_numeric and all(map(is_integer, present))
    texts = [
        ""
        if value is None
        else str(value).strip()
        if not is_numeric or value == ""
        else format(number(value), intfmt)
        if is_whole
        else format(float(value), floatfmt)
        for value in values
    ]
    if is_numeric:
        tails = [
            -1
            if "," in text and "." not in text
            else len(text) - max(at) - 1
            if max(at := (text.rfind("."), -1) if "." in text else (text.rfind("e"), -1)) >= 0
            else -1
            for text in texts
        ]
        longest = max(tails)
        texts = [text + " " * (longest - tail) for text, tail in zip(texts, tails, strict=True)]
    return justified([title, *texts], max(widest(texts), len(title) + 2), "right" if is_numeric else "left"), is_numeric


@extension
class Markup(Table):
    def to_html(
        self,
        buf: File = None,
        *,
        bold_rows: bool = True,
        classes: Any = None,
        escape: bool = True,
        notebook: bool = False,
        border: Any = None,
        table_id: Any = None,
        render_links: bool = False,
        encoding: str | None = None,
        **options: Any,
    ) -> Any:
        import html

        if "col_space" in options:
            raise lacking("to_html(col_space=)")
        names = ["dataframe", *([] if classes is None else classes.split() if isinstance(classes, str) else classes)]
        border = OPTIONS["display.html.border"] if border is None or border is True else border
        attributes = (
            f' border="{int(border)}"' * bool(border)
            + f' class="{html.escape(" ".join(names))}"'
            + (f' id="{html.escape(table_id)}"' if table_id else "")
        )
        text = html_text(Layout(self, **options), escape, bold_rows, render_links, attributes)
        return deliver(f"<div>\n{text}\n</div>" if notebook else text, buf, encoding)

    def to_markdown(self, buf: File = None, *, mode: str = "wt", index: bool = True, **kwargs: Any) -> Any:
        import importlib

        frame = self if self.ndim == 2 else self.to_frame()
        if set(kwargs) - {"floatfmt", "intfmt", "tablefmt"} or kwargs.get("tablefmt", "pipe") not in ("pipe", "github"):
            try:
                tabulate = importlib.import_module("tabulate").tabulate
            except ImportError:
                raise ImportError(
                    "These options of to_markdown need the tabulate package: pip install tabulate"
                ) from None
            return deliver(
                tabulate(frame, **{"headers": "keys", "tablefmt": "pipe", "showindex": index} | kwargs), buf, mode=mode
            )
        titles = ["" if frame._index.name is None else str(frame._index.name)] * bool(index) + list(
            map(str, frame._columns)
        )
        values, formats = (
            [frame._index.tolist()] * bool(index)
            + frame.to_numpy(None if all(column._kind in NUMERIC for column in frame._cols) else OBJECT).T.tolist(),
            several(kwargs.get("floatfmt", "g")),
        )
        formats = (
            formats * len(titles) if isinstance(kwargs.get("floatfmt", "g"), str) else formats + ["g"] * len(titles)
        )
        found = [
            markdown_column(*column, kwargs.get("intfmt", "")) for column in zip(titles, values, formats, strict=False)
        ]
        is_marked = kwargs.get("tablefmt") != "github" and len(frame)
        rules = [
            "-" * (len(texts[0]) + 2)
            if not is_marked
            else "-" * (len(texts[0]) + 1) + ":"
            if is_numeric
            else ":" + "-" * (len(texts[0]) + 1)
            for texts, is_numeric in found
        ]
        lines = [f"| {' | '.join(row)} |" for row in zip(*(texts for texts, _ in found), strict=True)]
        return deliver("\n".join([*lines[:1], f"|{'|'.join(rules)}|", *lines[1:]]), buf, mode=mode)
