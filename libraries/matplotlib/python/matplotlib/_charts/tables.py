"""Tables of text."""

from __future__ import annotations

from matplotlib._data import plain
from matplotlib._lacking import cosmetic
from matplotlib.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib.axes import Axes


def table(
    axes: Axes,
    /,
    cellText: Any = None,
    cellColours: Any = None,
    cellLoc: str = "right",
    colWidths: Any = None,
    rowLabels: Any = None,
    rowColours: Any = None,
    rowLoc: str = "left",
    colLabels: Any = None,
    colColours: Any = None,
    colLoc: str = "center",
    loc: str = "bottom",
    bbox: Any = None,
    edges: str = "closed",
    **props: Any,
) -> Table:
    if cellText is None and cellColours is None:
        raise ValueError('At least one argument from "cellColours" or "cellText" must be provided to create a table.')
    if edges != "closed":
        cosmetic("a table's edges")
    rows = [[""] * len(row) for row in cellColours] if cellText is None else plain(cellText)
    count = len(rows[0])
    if any(len(row) != count for row in rows):
        raise ValueError(f"Each row in 'cellText' must have {count} columns")
    made, first = Table(axes, loc, bbox), int(colLabels is not None)
    widths, box = [1 / count] * count if colWidths is None else colWidths, axes._box()
    height = 12 * axes.figure._dpi / 72 / (box[3] - box[1])
    for column, label in enumerate(() if colLabels is None else colLabels):
        made.add_cell(
            0,
            column,
            widths[column],
            height,
            text=label,
            loc=colLoc,
            facecolor="w" if colColours is None else colColours[column],
        )
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            color = "w" if cellColours is None else cellColours[row][column]
            made.add_cell(row + first, column, widths[column], height, text=text, loc=cellLoc, facecolor=color)
    for row, label in enumerate(() if rowLabels is None else rowLabels):
        made.add_cell(
            row + first, -1, 0, height, text=label, loc=rowLoc, facecolor="w" if rowColours is None else rowColours[row]
        )
    made.auto_set_column_width(-1)
    made._set(props)
    return axes.add_artist(made)
