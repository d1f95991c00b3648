"""Text, and annotations."""

from __future__ import annotations

import math

import _heimdall_plots as native

from matplotlib import _fonts
from matplotlib._data import is_many
from matplotlib._fonts import family_number, measured
from matplotlib._lacking import cosmetic, lacking_in, one_of, warn_once
from matplotlib._painter import around, padded
from matplotlib._rc import rcParams
from matplotlib._rgba import ink
from matplotlib.artist import Artist, canonical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from matplotlib._painter import Box, Painter
    from matplotlib._types import Color, Value
    from matplotlib.font_manager import FontProperties
    from matplotlib.patches import FancyBboxPatch
    from matplotlib.transforms import Transform

    Font: TypeAlias = tuple[float, bool, bool, int, bool]

SIZES = {
    "xx-small": 0.579, "x-small": 0.694, "small": 0.833, "medium": 1.0, "large": 1.2, "x-large": 1.44,
    "xx-large": 1.728, "larger": 1.2, "smaller": 0.833,
}  # fmt: skip
ALIASES = {
    "c": "color", "size": "fontsize", "weight": "fontweight", "style": "fontstyle", "family": "fontfamily",
    "fontname": "fontfamily", "name": "fontfamily", "ha": "horizontalalignment", "va": "verticalalignment",
    "ma": "multialignment", "font": "fontproperties", "font_properties": "fontproperties",
}  # fmt: skip
BOLD = ("semibold", "demibold", "demi", "bold", "heavy", "extra bold", "black")
THIN = ("ultralight", "light", "normal", "regular", "book", "medium", "roman")
ACROSS = {"left": 0.0, "center": 0.5, "right": 1.0}
UP = {"bottom": 0.0, "center": 0.5, "top": 1.0, "baseline": 0.0, "center_baseline": 0.5}
# In ems: the least that a line reaches above and below its baseline.
ASCENT, DESCENT = 0.76, 0.24
FIRST_EAST_ASIAN = "\u2e80"


def size_in_points(size: Any) -> float:
    if isinstance(size, str) and not size.replace(".", "").isdigit():
        return SIZES[one_of("fontsize", size, SIZES)] * float(rcParams["font.size"])
    return max(float(size), 1.0)


def measure(line: str, font: Font) -> tuple[float, float, float]:
    """The width, the ascent and the descent."""
    if (found := measured.get((line, font))) is None:
        width, ascent, descent, lacking = native.measure(line, font, _fonts.files)
        if lacking and len(lacking) == 1 and FIRST_EAST_ASIAN <= lacking <= "\uffff" and _fonts.add_east_asian():
            return measure(line, font)
        if lacking and len(lacking) > 1:
            cosmetic(f"the maths command {lacking}")
        elif lacking:
            warn_once("DejaVu Sans lacks some glyphs, so they are coarse or missing. fontManager.addfont adds a font")
        if len(measured) > 4000:
            measured.clear()
        found = measured[line, font] = width, max(ascent, ASCENT * font[0]), max(descent, DESCENT * font[0])
    return found


class Block:
    """Text that has its place, in pixels."""

    __slots__ = ("angle", "box", "font", "lines", "origin", "size")
    angle: float
    box: Box
    font: Font
    # Each with the start of its baseline.
    lines: list[tuple[float, float, str]]
    # The lower left corner, and the sides, before the rotation.
    origin: tuple[float, float]
    size: tuple[float, float]


class Text(Artist):
    _stored = Artist._stored | {
        "color",
        "fontsize",
        "fontweight",
        "fontstyle",
        "fontfamily",
        "horizontalalignment",
        "verticalalignment",
        "multialignment",
        "rotation",
        "rotation_mode",
        "linespacing",
        "wrap",
        "parse_math",
        "text",
        "path_effects",
    }  # fmt: skip
    _aliases = ALIASES
    _horizontalalignment, _verticalalignment, _rotation_mode = "left", "baseline", "default"
    _multialignment: str | None = None
    _linespacing: Any = None
    _path_effects: Any = None
    _bbox_patch: FancyBboxPatch | None = None
    _rotation = 0.0
    _clip_on = _wrap = False
    zorder = 3

    if TYPE_CHECKING:
        # `Artist.__getattr__` makes these.
        def get_text(self) -> str: ...
        def get_color(self) -> Color: ...
        def get_fontsize(self) -> float: ...
        def get_fontweight(self) -> str | int: ...
        def get_rotation(self) -> float: ...
        def get_horizontalalignment(self) -> str: ...
        def get_verticalalignment(self) -> str: ...
        def set_color(self, value: Color, /) -> None: ...

    def __init__(self, x: Any = 0, y: Any = 0, text: object = "", **props: Any) -> None:
        self._x, self._y, self._text = x, y, "" if text is None else str(text)
        self._color, self._fontsize = rcParams["text.color"], rcParams["font.size"]
        self._fontweight, self._fontstyle = rcParams["font.weight"], rcParams["font.style"]
        self._fontfamily, self._parse_math = rcParams["font.family"], rcParams["text.parse_math"]
        if props:
            self._set(canonical(props, self._aliases))

    def __repr__(self) -> str:
        return f"Text({self._x}, {self._y}, {self._text!r})"

    def set_text(self, s: object) -> None:
        self._text = "" if s is None else str(s)
        self._touch()

    def set_fontsize(self, fontsize: Any) -> None:
        self._fontsize = size_in_points(fontsize or "medium")
        self._touch()

    def set_fontweight(self, weight: Any) -> None:
        self._fontweight = weight if str(weight).isdigit() else one_of("weight", weight, THIN + BOLD)
        self._touch()

    def set_fontfamily(self, fontname: Any) -> None:
        self._fontfamily = list(fontname) if is_many(fontname) else [fontname]
        self._touch()

    def get_fontname(self) -> str:
        return ("DejaVu Sans", "DejaVu Sans Mono", *_fonts.families)[family_number(self._fontfamily)]

    def get_fontproperties(self) -> FontProperties:
        from matplotlib.font_manager import FontProperties

        return FontProperties(self._fontfamily, self._fontstyle, weight=self._fontweight, size=self._fontsize)

    def set_fontproperties(self, fp: Any) -> None:
        self._set(canonical({"family": fp} if isinstance(fp, str) else getattr(fp, "_values", fp), self._aliases))

    def set_fontdict(self, fontdict: dict[str, Any] | None) -> None:
        self._set(fontdict or {})

    def set_horizontalalignment(self, align: str) -> None:
        self._horizontalalignment = one_of("align", align, ACROSS)
        self._touch()

    def set_verticalalignment(self, align: str) -> None:
        self._verticalalignment = one_of("align", align, UP)
        self._touch()

    def set_rotation(self, s: Any) -> None:
        self._rotation = float({"vertical": 90, "horizontal": 0, None: 0}.get(s, s)) % 360
        self._touch()

    def set_position(self, xy: Any) -> None:
        self._x, self._y = xy
        self._touch()

    def set_x(self, x: Any) -> None:
        self.set_position((x, self._y))

    def set_y(self, y: Any) -> None:
        self.set_position((self._x, y))

    def get_position(self) -> tuple[Value, Value]:
        return self._x, self._y

    def set_bbox(self, rectprops: dict[str, Any] | None) -> None:
        from matplotlib.patches import text_box

        self._bbox_patch = None if rectprops is None else text_box(dict(rectprops), self._fontsize)
        if self._bbox_patch:
            self._bbox_patch.figure = self.figure
        self._touch()

    def get_bbox_patch(self) -> FancyBboxPatch | None:
        return self._bbox_patch

    def set_backgroundcolor(self, color: Color) -> None:
        self.set_bbox({"facecolor": color, "edgecolor": color})

    def _font(self) -> Font:
        weight, family = self._fontweight, self._fontfamily
        is_bold = weight != "normal" and (weight in BOLD or (weight not in THIN and int(weight) >= 600))
        face = family_number(family) if family[0] != "sans-serif" or _fonts.files else _fonts.SANS
        return self._fontsize * self.figure._dpi / 72, is_bold, self._fontstyle != "normal", face, self._parse_math

    def _widest(self, x: float, across: str) -> float:
        left, _, right, _ = self.figure._box()
        return {"left": right - x, "right": x - left, "center": 2 * min(x - left, right - x)}[across]

    def _wrapped(self, x: float, font: Font, across: str) -> list[str]:
        room, lines = self._widest(x, across), []
        for paragraph in self._text.split("\n"):
            is_kept = paragraph.count("$") > 1 or measure(paragraph, font)[0] <= room
            line, *words = [paragraph] if is_kept else paragraph.split(" ")
            for word in words:
                if measure(f"{line} {word}", font)[0] > room:
                    lines.append(line)
                    line = word
                else:
                    line += " " + word
            lines.append(line)
        return lines

    def _lay_out(self, x: float, y: float, across: str = "", up: str = "", angle: float | None = None) -> Block:
        across, up = across or self._horizontalalignment, up or self._verticalalignment
        mode = self._rotation_mode if angle is None else "xtick"
        block = Block()
        block.angle = angle = self._rotation if angle is None else angle
        block.font = font = self._font()
        rows, width, height, descent = [], 0.0, 0.0, 0.0
        lines = self._wrapped(x, font, across) if self._wrap and not angle else self._text.split("\n")
        for line in lines:
            length, ascent, descent = measure(line, font)
            if self._linespacing not in (None, "normal"):
                lead = (self._linespacing * font[0] - ascent - descent) / 2
            else:
                lead = 0.1 * font[0] if len(lines) > 1 else 0.0
            descent += lead
            rows.append((length, height + ascent + lead, line))
            width, height = max(width, length), height + ascent + lead + descent
        if mode == "xtick" and angle % 180:
            # The end of the text points at its tick.
            rises = angle < 180
            across, up, mode = "right" if rises == (up == "top") else "left", "center", "anchor"
            y += font[0] * 0.4 * abs(math.cos(math.radians(angle))) * (-1 if rises == (across == "right") else 1)
        cos, sin = (math.cos(math.radians(angle)), math.sin(math.radians(angle))) if angle else (1.0, 0.0)
        left, right = min(0, width * cos) + min(0, -height * sin), max(0, width * cos) + max(0, -height * sin)
        bottom, top = min(0, width * sin) + min(0, height * cos), max(0, width * sin) + max(0, height * cos)
        lift = descent if up == "baseline" else descent / 2 if up == "center_baseline" else 0.0
        if mode == "anchor":
            along, above = width * ACROSS[across], height * UP[up] + lift
            x, y = x - along * cos + above * sin, y - along * sin - above * cos
        else:
            x, y = x - left - (right - left) * ACROSS[across], y - bottom - (top - bottom) * UP[up] - lift
        block.origin, block.size, block.box = (x, y), (width, height), (x + left, y + bottom, x + right, y + top)
        share = ACROSS[self._multialignment or across]
        block.lines = []
        for length, depth, line in rows:
            along, above = (width - length) * share, height - depth
            block.lines.append((x + along * cos - above * sin, y + along * sin + above * cos, line))
        return block

    def _anchor(self) -> tuple[float, float]:
        x, y = self._x, self._y
        if self.axes is not None:
            x, y = self.axes.xaxis._number(x), self.axes.yaxis._number(y)
        return self.get_transform()._point(x, y)

    def _block(self) -> Block | None:
        if not self._text or not self._visible or self.figure is None:
            return None
        x, y = self._anchor()
        return self._lay_out(x, y) if math.isfinite(x + y) else None

    def _room(self, block: Block) -> Box:
        return padded(block.box, self._bbox_patch._pad() * block.font[0]) if self._bbox_patch else block.box

    def _extent(self) -> Box | None:
        block = None if self._clip_on else self._block()
        return self._room(block) if block else None

    def _outline_box(self) -> Box | None:
        block = self._block()
        return block.box if block else None

    def _paint(self, painter: Painter) -> None:
        if block := self._block():
            self._paint_block(painter, block)

    def _paint_block(self, painter: Painter, block: Block) -> None:
        if self._bbox_patch and self._bbox_patch._visible:
            self._bbox_patch._paint_behind(painter, block)
        copies = [(0.0, 0.0, ink(self._color, self._alpha))]
        for effect in self._path_effects or ():
            copies[-1:-1] = effect._text_copies(self._color)
        for dx, dy, color in copies:
            dx, dy = dx * painter.point, dy * painter.point
            for x, y, line in block.lines:
                painter.items.append(("label", x + dx, y + dy, block.angle, line, block.font, color))


class Annotation(Text):
    def __init__(
        self,
        text: object,
        xy: Any,
        xytext: Any = None,
        xycoords: Any = "data",
        textcoords: Any = None,
        arrowprops: dict[str, Any] | None = None,
        annotation_clip: bool | None = None,
        **props: Any,
    ) -> None:
        self.xy, self.xycoords, self._annotation_clip = xy, xycoords, annotation_clip
        self.anncoords = xycoords if textcoords is None or xytext is None else textcoords
        self.arrow_patch: Any = None
        if arrowprops is not None:
            from matplotlib._arrows import pointer

            self.arrow_patch = pointer(dict(arrowprops))
        x, y = xy if xytext is None else xytext
        super().__init__(x, y, text, **props)

    xyann = property(Text.get_position, Text.set_position)

    def _resolve(self, x: Any, y: Any, system: Any) -> tuple[float, float]:
        if isinstance(system, tuple):
            return self._resolve(x, y, system[0])[0], self._resolve(x, y, system[1])[1]
        x, y = self.axes.xaxis._number(x), self.axes.yaxis._number(y)
        if isinstance(system, Artist):
            left, bottom, right, top = system._outline_box() or (0, 0, 0, 0)
            return left + x * (right - left), bottom + y * (top - bottom)
        if not isinstance(system, str):
            transform: Transform = system
            return transform._point(x, y)
        if system in ("data", "polar"):
            return self.axes.transData._point(*((x, y) if system == "data" else (y * math.cos(x), y * math.sin(x))))
        origin, _, unit = system.partition(" ")
        point = self.figure._dpi / 72
        sizes = {"points": point, "pixels": 1.0, "fontsize": self._fontsize * point, "fraction": 0.0}
        if origin not in ("offset", "axes", "figure", "subfigure") or unit not in sizes:
            raise ValueError(f"{system!r} is not a valid coordinate")
        left, bottom, right, top = (self.axes if origin == "axes" else self.figure)._box()
        if origin == "offset":
            left, bottom = self._target()
        return left + x * (sizes[unit] or right - left), bottom + y * (sizes[unit] or top - bottom)

    def _target(self) -> tuple[float, float]:
        return self._resolve(self.xy[0], self.xy[1], self.xycoords)

    def _anchor(self) -> tuple[float, float]:
        return self._resolve(self._x, self._y, self.anncoords)

    def _is_in_view(self) -> bool:
        if self._annotation_clip is False or (self._annotation_clip is None and self.xycoords != "data"):
            return True
        (x, y), (left, bottom, right, top) = self._target(), padded(self.axes._box(), 1)
        return left <= x <= right and bottom <= y <= top

    def _extent(self) -> Box | None:
        if not self._is_in_view():
            return None
        if self.arrow_patch is None:
            return super()._extent()
        x, y = self._target()
        return around((x, y, x, y), super()._extent()) if math.isfinite(x + y) else None

    def _paint(self, painter: Painter) -> None:
        if not self._is_in_view():
            return
        block = self._block()
        if self.arrow_patch is not None and self.arrow_patch._visible:
            room = block and (self._room(block) if self._bbox_patch else padded(block.box, 2 * painter.point))
            self.arrow_patch._paint_from(painter, room or self._anchor() * 2, self._target(), self._fontsize)
        if block:
            self._paint_block(painter, block)


__getattr__ = lacking_in(__name__)
