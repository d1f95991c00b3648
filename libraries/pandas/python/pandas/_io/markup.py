"""`read_html`, on the HTML parser of the standard library."""

from __future__ import annotations

import itertools

from pandas._io.delimited import Source, parser_for
from pandas._io.parsing import is_skipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import File


def html_tables(text: str) -> list[Any]:
    """Each table's attributes and rows.

    A row is its section and its cells, each a tag, attributes and pieces of text.
    """
    import importlib

    stack: list[Any]
    hidden: list[Any]
    tables, stack, hidden = [], [], []

    def start(tag: str, attributes: Any) -> None:
        attributes = dict(attributes)
        if (
            tag in ("script", "style")
            or "display:none" in (attributes.get("style") or "").replace(" ", "")
            or (hidden and tag == hidden[-1])
        ):
            hidden.append(tag)
        if hidden:
            return
        if tag == "table":
            stack.append({"attributes": attributes, "rows": [], "section": "tbody", "cell": None})
            tables.append(stack[-1])
        elif stack and tag in ("thead", "tbody", "tfoot"):
            stack[-1]["section"] = tag
        elif stack and tag in ("tr", "td", "th"):
            table = stack[-1]
            if tag == "tr" or not table["rows"]:
                table["rows"].append((table["section"], []))
            table["cell"] = None if tag == "tr" else []
            if tag != "tr":
                table["rows"][-1][1].append((tag, attributes, table["cell"]))
        elif tag == "br":
            data(" ")

    def end(tag: str) -> None:
        if hidden:
            if tag == hidden[-1]:
                hidden.pop()
        elif stack and tag == "table":
            stack.pop()
        elif stack and tag in ("td", "th", "tr", "thead"):
            stack[-1].update(cell=None, section="tbody" if tag == "thead" else stack[-1]["section"])

    def data(piece: Any) -> None:
        for table in stack:
            if table["cell"] is not None and not hidden:
                table["cell"].append(piece)

    parser = importlib.import_module("html.parser").HTMLParser()
    vars(parser).update(handle_starttag=start, handle_endtag=end, handle_data=data)
    parser.feed(text)
    return tables


def spread_cells(rows: list[Any]) -> list[list[str]]:
    """A cell that spans rows or columns is repeated in each."""
    import re

    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, (_, cells) in enumerate(rows):
        place = 0
        for _, attributes, pieces in cells:
            while place in grid[number]:
                place += 1
            height, width = (
                min(int(span), 1000) if (span := attributes.get(name) or "").isdigit() else 1
                for name in ("rowspan", "colspan")
            )
            for row in grid[number : number + height]:
                row.update(
                    dict.fromkeys(range(place, place + width), re.sub(r"[\r\n]+|\s{2,}", " ", "".join(pieces).strip()))
                )
    width = max(max(row, default=-1) for row in grid) + 1
    return [[row.get(place, "") for place in range(width)] for row in grid]


def read_html(
    io: File,
    *,
    match: str = ".+",
    header: Any = None,
    skiprows: Any = None,
    attrs: Any = None,
    thousands: str = ",",
    encoding: str | None = None,
    flavor: Any = None,
    **options: Any,
) -> list[Any]:
    import re

    del flavor
    frames = []
    for table in html_tables(Source(io, None, encoding, "replace").text()):
        rows = sorted(table["rows"], key=lambda row: ("thead", "tbody", "tfoot").index(row[0]))
        if not rows or not (attrs or {}).items() <= table["attributes"].items():
            continue
        grid, count = (
            spread_cells(rows),
            sum(section == "thead" for section, _ in rows)
            or len(list(itertools.takewhile(lambda row: all(cell[0] == "th" for cell in row[1]), rows))),
        )
        if any(re.search(match, text) for row in grid for text in row):
            heads = header if header is not None else [number for number in range(count) if any(grid[number])] or None
            frames.append(
                parser_for("read_html", options | {"header": heads, "thousands": thousands}).frame_from_rows(
                    [row for number, row in enumerate(grid) if not is_skipped(skiprows)(number)]
                )
            )
    if not frames:
        raise ValueError("No tables found" + f" matching pattern {match!r}" * (match != ".+"))
    return frames
