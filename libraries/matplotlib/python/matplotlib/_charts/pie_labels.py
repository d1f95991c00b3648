"""The labels of a pie, which make way for each other when they are drawn."""

from __future__ import annotations

import math

from matplotlib._painter import padded
from matplotlib._rgba import ink
from matplotlib.text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, TypeAlias

    from matplotlib._painter import Box, Painter
    from matplotlib.figure import Figure

    Point: TypeAlias = tuple[float, float]

# No arrangement makes more than these readable.
MAX_MOVED = 60
# In degrees round the pie.
MAX_SLIDE = 60


def overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


class PieLabel(Text):
    def __init__(
        self, siblings: PieLabels, wedge: Any, angle: float, reach: float, words: object, **props: Any
    ) -> None:
        """`angle` is in radians, and `reach` in radii."""
        self._siblings, self._wedge, self._angle, self._reach = siblings, wedge, angle, reach
        self._usual = self._at(angle, reach)
        super().__init__(*self._usual, words, **props)
        siblings.labels.append(self)

    def _at(self, angle: float, reach: float) -> Point:
        (x, y), length = self._wedge.center, reach * self._wedge.r
        return x + length * math.cos(angle), y + length * math.sin(angle)

    def _places(self) -> Iterator[Point]:
        """The best first: round the rim for a label outside, and along its wedge for one inside."""
        if self._rotation or self.get_position() != self._usual:
            return
        if self._reach > 1:
            away_from_pole = -1 if math.sin(2 * self._angle) > 0 else 1
            for degrees in range(1, MAX_SLIDE):
                yield self._at(self._angle + away_from_pole * math.radians(degrees), self._reach)
        else:
            inner = 1 - self._wedge.width / self._wedge.r if self._wedge.width else 0.2
            reaches = [step / 50 for step in range(math.ceil(inner * 50) + 2, 47)]
            for reach in sorted(reaches, key=lambda reach: abs(reach - self._reach)):
                yield self._at(self._angle, reach)

    def _clear_place(self, taken: list[Box]) -> Point | None:
        """Where it must move to, in pixels, if anywhere. Its room joins `taken`."""
        x, y = super()._anchor()
        box = padded(self._lay_out(x, y).box, self._font()[0] * 0.02)
        if any(overlap(box, other) for other in taken):
            for place in self._places():
                to_x, to_y = self.get_transform()._point(*place)
                moved = box[0] + to_x - x, box[1] + to_y - y, box[2] + to_x - x, box[3] + to_y - y
                if not any(overlap(moved, other) for other in taken):
                    taken.append(moved)
                    return to_x, to_y
        taken.append(box)
        return None

    def _anchor(self) -> Point:
        return self._siblings.moves().get(self) or super()._anchor()

    def _paint(self, painter: Painter) -> None:
        place = self._siblings.moves().get(self)
        if place and self._reach > 1 and math.dist(place, super()._anchor()) > self._font()[0] / 2:
            x, y = self.get_transform()._point(*self._at(self._angle, 1))
            painter.line([x, place[0]], [y, place[1]], ink(self._color, 0.5), 0.6, "-")
        super()._paint(painter)


class PieLabels:
    """All the labels of one pie."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.version = figure, -1
        self.labels: list[PieLabel] = []
        self.moved: dict[PieLabel, Point] = {}

    def moves(self) -> dict[PieLabel, Point]:
        if self.version != self.figure._version:
            shown = [label for label in self.labels if label._text and label._visible and label in (label._home or ())]
            # Those nearest the top and the bottom stay, so that sliding keeps the order.
            shown.sort(key=lambda label: abs(math.cos(label._angle)))
            taken: list[Box] = []
            movable = shown if len(shown) <= MAX_MOVED else []
            self.moved = {label: place for label in movable if (place := label._clear_place(taken))}
            self.version = self.figure._version
        return self.moved
