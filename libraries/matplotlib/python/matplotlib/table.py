"""A grid of text."""

from __future__ import annotations

from matplotlib._lacking import lacking_in, one_of
from matplotlib._painter import corners
from matplotlib.artist import Artist
from matplotlib.patches import Rectangle
from matplotlib.text import ACROSS, Text, measure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box, Painter
    from matplotlib._types import Color
    from matplotlib.axes import Axes


class Cell(Rectangle):
    """Its width and height are shares of the axes."""

    PAD = 0.1

    def __init__(self, width: float, height: float, text: object, loc: str, facecolor: Color) -> None:
        super().__init__((0, 0), width, height, facecolor=facecolor, edgecolor="k")
        self._text, self._loc = Text(0, 0, text, size=10, va="center"), loc

    def get_text(self) -> Text:
        return self._text

    def set_text_props(self, **props: Any) -> None:
        self._text._set(props)
        self._loc = props.get("ha", props.get("horizontalalignment", self._loc))

    def set_fontsize(self, size: float) -> None:
        self._text.set_fontsize(size)

    def _needed_width(self) -> float:
        return max(measure(line, self._text._font())[0] for line in self._text._text.split("\n")) * (1 + 2 * self.PAD)


class Table(Artist):
    _clip_on = False

    def __init__(self, ax: Axes, loc: str | None = None, bbox: Any = None) -> None:
        self._adopt(ax.figure, ax)
        self._loc, self._bounds = loc or "bottom", bbox
        self._cells: dict[tuple[int, int], Cell] = {}
        self._fitted_columns: set[int] = set()
        self._fits_font = True

    def add_cell(
        self,
        row: int,
        col: int,
        width: float,
        height: float,
        *,
        text: object = "",
        loc: str = "right",
        facecolor: Color = "w",
    ) -> Cell:
        cell = self._cells[row, col] = Cell(width, height, text, one_of("loc", loc, ACROSS), facecolor)
        cell.figure = cell._text.figure = self.figure
        return cell

    def __getitem__(self, position: tuple[int, int]) -> Cell:
        return self._cells[position]

    def get_celld(self) -> dict[tuple[int, int], Cell]:
        return self._cells

    def get_children(self) -> list[Artist]:
        return list(self._cells.values())

    def auto_set_font_size(self, value: bool = True) -> None:
        self._fits_font = value

    def auto_set_column_width(self, col: Any) -> None:
        self._fitted_columns.update([col] if isinstance(col, int) else col)

    def set_fontsize(self, size: float) -> None:
        for cell in self._cells.values():
            cell.set_fontsize(size)

    def scale(self, xscale: float, yscale: float) -> None:
        for cell in self._cells.values():
            cell.set(width=cell._width * xscale, height=cell._height * yscale)

    def _boxes(self) -> dict[tuple[int, int], Box]:
        left, bottom, right, top = self.axes._box()
        widths: dict[int, float] = {}
        heights: dict[int, float] = {}
        for (row, column), cell in self._cells.items():
            width = cell._needed_width() if column in self._fitted_columns else cell._width * (right - left)
            widths[column], heights[row] = (
                max(widths.get(column, 0), width),
                max(heights.get(row, 0), cell._height * (top - bottom)),
            )
        # The labels of the rows hang outside.
        width, height = sum(each for column, each in widths.items() if column >= 0), sum(heights.values())
        if self._bounds is not None:
            from matplotlib.transforms import box_of

            x, y, far_x, far_y = self.axes.transAxes._box(box_of(self._bounds))
            widths = {column: each * (far_x - x) / width for column, each in widths.items()}
            heights, y = {row: each * (far_y - y) / height for row, each in heights.items()}, far_y
        else:
            x, y = (left + right - width) / 2, (bottom + top + height) / 2
            words = self._loc.split()
            is_inside = len(words) == 2 and words[0] not in ("top", "bottom")
            x = (
                (left if is_inside else left - width)
                if "left" in words
                else (right - width if is_inside else right)
                if "right" in words
                else x
            )
            y = {"upper": top, "lower": bottom + height, "top": top + height, "bottom": bottom}.get(words[0], y)
        lefts = {
            column: x - widths.get(-1, 0) + sum(each for other, each in widths.items() if other < column)
            for column in widths
        }
        tops = {row: y - sum(each for other, each in heights.items() if other < row) for row in heights}
        return {
            (row, col): (lefts[col], tops[row] - heights[row], lefts[col] + widths[col], tops[row])
            for row, col in self._cells
        }

    def _extent(self) -> Box | None:
        from matplotlib._painter import union

        return union(self._boxes().values())

    def _paint(self, painter: Painter) -> None:
        boxes = self._boxes()
        if self._fits_font:
            excess = max(
                (
                    cell._needed_width() / (boxes[at][2] - boxes[at][0])
                    for at, cell in self._cells.items()
                    if cell._text._text
                ),
                default=0,
            )
            for cell in self._cells.values() if excess > 1.001 else ():
                cell._text._fontsize /= excess
        for at, cell in self._cells.items():
            if cell._visible:
                left, bottom, right, top = boxes[at]
                cell._paint_outline(painter, *corners(boxes[at]))
                x = left + (right - left) * (cell.PAD + (1 - 2 * cell.PAD) * ACROSS[cell._loc])
                cell._text._paint_block(painter, cell._text._lay_out(x, (bottom + top) / 2, cell._loc))


__getattr__ = lacking_in(__name__)
