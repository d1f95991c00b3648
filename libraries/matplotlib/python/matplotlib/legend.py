"""The key to a chart."""

from __future__ import annotations

import _heimdall_plots as native

from matplotlib._data import is_many, plain
from matplotlib._lacking import cosmetic, lacking_in, one_of, warn
from matplotlib._painter import corners, padded, rounded
from matplotlib._rc import rcParams
from matplotlib._rgba import ink, is_none, is_word, several
from matplotlib.artist import Artist, canonical
from matplotlib.patches import Rectangle
from matplotlib.text import ACROSS, Text, size_in_points
from matplotlib.transforms import Bbox, box_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from matplotlib._painter import Box, Painter
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch
    from matplotlib.transforms import Transform

# In the order of their codes, which is also the order of preference.
PLACES = {
    "best": (1, 1), "upper right": (1, 1), "upper left": (0, 1), "lower left": (0, 0), "lower right": (1, 0),
    "right": (1, 0.5), "center left": (0, 0.5), "center right": (1, 0.5), "lower center": (0.5, 0),
    "upper center": (0.5, 1), "center": (0.5, 0.5),
}  # fmt: skip
SETTINGS = (
    "borderaxespad", "borderpad", "columnspacing", "edgecolor", "facecolor", "fancybox", "fontsize", "framealpha",
    "frameon", "handleheight", "handlelength", "handletextpad", "labelcolor", "labelspacing", "loc", "markerscale",
    "numpoints", "scatterpoints", "shadow", "title_fontsize",
)  # fmt: skip
# For each value of `labelcolor`, the properties of a handle to try.
FACE, EDGE = ("markerfacecolor", "facecolor"), ("markeredgecolor", "edgecolor")
LABEL_COLORS = {
    "linecolor": (*FACE, *EDGE, "color"),
    "markerfacecolor": FACE,
    "mfc": FACE,
    "markeredgecolor": EDGE,
    "mec": EDGE,
}


def anchored(box: Box, pad: float, loc: Any, width: float, height: float) -> Box:
    """The place of something of that size, at a named place in a box."""
    across, up = PLACES[list(PLACES)[loc] if isinstance(loc, int) else one_of("loc", loc, PLACES)]
    left, bottom, right, top = padded(box, -pad)
    x, y = left + (right - left - width) * across, bottom + (top - bottom - height) * up
    return x, y, x + width, y + height


class Legend(Artist):
    _stored = Artist._stored | {"alignment", "ncols"}
    _clip_on = False
    # The side of the figure that a layout keeps free for it.
    _outside: int | None = None
    # The box of each handle, once they have been asked for.
    _keys: Sequence[Any] = ()
    zorder = 5

    def __init__(
        self,
        parent: Any,
        handles: Any,
        labels: Any,
        *,
        title: object = None,
        ncols: int = 1,
        ncol: int = 1,
        bbox_to_anchor: Any = None,
        bbox_transform: Transform | None = None,
        prop: Any = None,
        title_fontproperties: Any = None,
        mode: str | None = None,
        alignment: str = "center",
        markerfirst: bool = True,
        reverse: bool = False,
        **options: Any,
    ) -> None:
        self.parent: Axes | Figure = parent
        self._adopt(parent.figure, None if parent is parent.figure else parent)
        for name in ("handler_map", "scatteryoffsets", "draggable"):
            if options.pop(name, None):
                cosmetic(f"a legend's {name}")
        width = options.pop("linewidth", None)
        if unknown := [name for name in options if name not in SETTINGS]:
            raise TypeError(f"Legend.__init__() got an unexpected keyword argument {unknown[0]!r}")
        self._settings = settings = {name: rcParams["legend." + name] for name in SETTINGS} | canonical(options)
        self.numpoints, self.scatterpoints, self.markerscale = (
            settings[name] for name in ("numpoints", "scatterpoints", "markerscale")
        )
        self._ncols, self._is_expanded, self._alignment, self._is_key_first = (
            max(ncols, ncol),
            mode == "expand",
            alignment,
            markerfirst,
        )
        entries = [entry for entry in zip(handles, labels, strict=False) if can_show(entry[0])][:: -1 if reverse else 1]
        self.legend_handles = [key_of(handle, self.figure) for handle, _ in entries]
        self.texts = [
            Text(0, 0, label, size=settings["fontsize"], fontproperties=prop)._adopt(self.figure, None)
            for _, label in entries
        ]
        self._em = self.texts[0]._fontsize if self.texts else size_in_points(settings["fontsize"])
        self._title = Text(0, 0, title, size=settings["title_fontsize"], fontproperties=title_fontproperties)._adopt(
            self.figure, None
        )
        self._color_labels(settings["labelcolor"])
        face, edge = (
            rcParams["axes." + name] if is_word(settings[name], "inherit") else settings[name]
            for name in ("facecolor", "edgecolor")
        )
        alpha = 1 if settings["shadow"] and options.get("framealpha") is None else settings["framealpha"]
        self.legendPatch = Rectangle(
            (0, 0), 1, 1, fc=face, ec=edge, lw=width, alpha=alpha, visible=settings["frameon"]
        )._adopt(self.figure, None)
        self.set_loc(settings["loc"])
        self.set_bbox_to_anchor(bbox_to_anchor, bbox_transform)

    def _color_labels(self, color: Any) -> None:
        if color is None:
            return
        for index, (text, handle) in enumerate(zip(self.texts, self.legend_handles, strict=True)):
            if not is_word(color, *LABEL_COLORS):
                text.set_color(several(color)[index % len(several(color))])
                continue
            part = handle[0] if isinstance(handle, tuple) else handle
            getters = (getattr(part, "get_" + name, list) for name in LABEL_COLORS[color])
            shown = [own for getter in getters for own in several(getter())[:1] if ink(own)[3]]
            if shown:
                text.set_color(shown[0])

    def set_loc(self, loc: Any = None) -> None:
        loc = list(PLACES)[loc] if isinstance(loc, int) else loc or "best"
        if isinstance(loc, str) and loc.startswith("outside "):
            words = loc.split()[1:]
            self._outside = ("left", "lower", "right", "upper").index(words[words[0] == "center"])
            loc = " ".join(words[::-1] if words[0] in ("left", "right") else words)
        self._loc = one_of("loc", loc, PLACES) if isinstance(loc, str) else tuple(loc)
        self._touch()

    def set_bbox_to_anchor(self, bbox: Any, transform: Transform | None = None) -> None:
        self._anchor_box, self._anchor_transform = None if bbox is None else box_of(bbox), transform
        self._touch()

    def get_bbox_to_anchor(self) -> Bbox:
        return Bbox.from_extents(*self._target())

    def set_title(self, title: object, prop: Any = None) -> None:
        self._title._set(canonical({"text": title, "fontproperties": prop}))

    def get_title(self) -> Text:
        return self._title

    def get_texts(self) -> list[Text]:
        return self.texts

    def get_lines(self) -> list[Line2D]:
        return [handle for handle in self.legend_handles if hasattr(handle, "_marker")]

    def get_patches(self) -> list[Patch]:
        return [handle for handle in self.legend_handles if hasattr(handle, "_fill")]

    def get_frame(self) -> Rectangle:
        return self.legendPatch

    def set_frame_on(self, b: bool) -> None:
        self.legendPatch.set_visible(b)

    def get_frame_on(self) -> bool:
        return self.legendPatch._visible

    def get_children(self) -> list[Artist]:
        from matplotlib.offsetbox import OffsetBox, VPacker

        handles = (handle if type(handle) is tuple else [handle] for handle in self.legend_handles)
        self._keys = self._keys or [OffsetBox([it for it in parts if isinstance(it, Artist)]) for parts in handles]
        rows = [OffsetBox([key, OffsetBox([text])]) for key, text in zip(self._keys, self.texts, strict=True)]
        return [VPacker(rows), self._title, self.legendPatch]

    def set_draggable(self, state: bool) -> None:
        if state:
            cosmetic("a legend's draggable")

    def remove(self) -> None:
        if self.axes is not None and self.axes.legend_ is self:
            self.axes.legend_ = None
        if self._home is not None:
            self._home.remove(self)
        self._touch()

    def _length(self, name: str) -> float:
        return float(self._settings[name]) * self._em * self.figure._dpi / 72

    def _marker_places(self, left: float, right: float, count: int) -> list[float]:
        shares = [0.5] if count < 2 else [0.15 + 0.7 * index / (count - 1) for index in range(count)]
        return [left + (right - left) * share for share in shares]

    def _target(self) -> Box:
        if self._anchor_box is None:
            return self.parent._box()
        return (self._anchor_transform or (self.axes.transAxes if self.axes else self.figure.transFigure))._box(
            self._anchor_box
        )

    def _arrange(self) -> tuple[float, float, list[tuple[float, float, float, float]], tuple[float, float]]:
        """Its size; each entry's left, top, height and text width; and the title's place. All from the upper left."""
        pad, spacing, between = self._length("borderpad"), self._length("labelspacing"), self._length("columnspacing")
        key = self._length("handlelength") + self._length("handletextpad")
        sizes = [text._lay_out(0, 0).size for text in self.texts]
        title_width, title_height = self._title._lay_out(0, 0).size if self._title._text else (0.0, -spacing)
        count = max(min(self._ncols, len(sizes)), 1)
        rows, longer = divmod(len(sizes), count)
        starts = [index * rows + min(index, longer) for index in range(count + 1)]
        columns = [sizes[starts[index] : starts[index + 1]] for index in range(count)]
        widths = [max((key + width for width, _ in column), default=0.0) for column in columns]
        if self._is_expanded:
            room = self._target()[2] - self._target()[0] - 2 * self._length("borderaxespad") - 2 * pad
            between, title_width = (room - sum(widths)) / max(count - 1, 1), title_width if count > 1 else room
        body = sum(widths) + between * (count - 1)
        inner, share = max(body, title_width), ACROSS[self._alignment]
        entries, x, height = [], pad + (inner - body) * share, pad + title_height
        for column, width in zip(columns, widths, strict=True):
            y = pad + title_height
            for _, tall in column:
                tall = max(tall, self._length("handleheight"))
                entries.append((x, y + spacing, tall, width - key))
                y += spacing + tall
            x, height = x + width + between, max(height, y)
        return inner + 2 * pad, max(height, pad) + pad, entries, (pad + (inner - title_width) * share, pad)

    def _place(self, width: float, height: float) -> Box:
        left, bottom, right, top = target = self._target()
        if not isinstance(self._loc, str):
            x, y = left + (right - left) * self._loc[0], bottom + (top - bottom) * self._loc[1]
            return x, y, x + width, y + height
        left, bottom, right, top = padded(target, -self._length("borderaxespad"))
        if self._outside == 3 and (caption := self.figure._suptitle) and (above := caption._outline_box()):
            top = min(top, above[1])
        is_free = self._loc == "best" and self.axes is not None
        places = list(PLACES)[1:] if is_free else [self._loc]
        boxes = [anchored((left, bottom, right, top), 0, place, width, height) for place in places]
        return boxes[native.least_crowded(self.axes._data_items(), boxes) if is_free else 0]

    def _outline_box(self) -> Box:
        return self._place(*self._arrange()[:2])

    def _extent(self) -> Box | None:
        # Finding the best place is slow, and it is inside the axes.
        return None if self._loc == "best" and self.axes and self._anchor_box is None else self._outline_box()

    def _paint(self, painter: Painter) -> None:
        width, height, entries, (title_x, title_y) = self._arrange()
        left, _, _, top = box = self._place(width, height)
        em, frame = self._em * painter.point, self.legendPatch
        if frame._visible and (entries or self._title._text):
            xs, ys, codes = rounded(box, 0.2 * em) if self._settings["fancybox"] else (*corners(box), b"")
            if self._settings["shadow"] and not is_none(frame._facecolor):
                shift = 2 * painter.point
                painter.shape([x + shift for x in xs], [y - shift for y in ys], ink("0.3", 0.5), codes=codes)
            frame._paint_outline(painter, xs, ys, codes)
        if self._title._text and self._title._visible:
            self._title._paint_block(painter, self._title._lay_out(left + title_x, top - title_y, "left", "top"))
        length, gap, tall = self._length("handlelength"), self._length("handletextpad"), self._length("handleheight")
        headings = [text for key, text in zip(self._keys, self.texts, strict=False) if key.width == 0]
        for handle, text, (x, y, room, text_width) in zip(self.legend_handles, self.texts, entries, strict=True):
            start, middle = left + x + (0 if self._is_key_first else text_width + gap), top - y - room / 2
            for part in handle if type(handle) is tuple else [handle]:
                if getattr(part, "_visible", True):
                    part._paint_key(
                        painter,
                        (start, middle + 0.09 * em - tall / 2, start + length, middle + 0.09 * em + tall / 2),
                        self,
                    )
            indent = 0 if text in headings else length
            words = (start + indent + gap, "left") if self._is_key_first else (start - gap, "right")
            if text._visible:
                text._paint_block(painter, text._lay_out(words[0], middle, words[1], "center"))


def can_show(handle: Any) -> bool:
    if all(hasattr(part, "_paint_key") for part in (handle if type(handle) is tuple else [handle])):
        return True
    warn(f"Legend does not support handles for {type(handle).__name__} instances. A proxy artist may be used instead.")
    return False


def key_of(handle: Any, figure: Figure) -> Any:
    """A copy, so that restyling the key leaves the chart alone."""
    if type(handle) is tuple:
        return tuple(key_of(part, figure) for part in handle)
    if hasattr(handle, "_lengths") and len(handle):
        handle = handle[0]
    if not isinstance(handle, Artist):
        return handle
    key = object.__new__(type(handle))
    vars(key).update(vars(handle), figure=figure)
    return key


def make(parent: Any, sources: list[Any], args: tuple[Any, ...], options: dict[str, Any]) -> Legend:
    """From the arguments of `legend()`."""
    if len(args) > 2:
        raise TypeError(f"legend() takes from 0 to 2 positional arguments but {len(args)} were given")
    handles = args[0] if len(args) == 2 else options.pop("handles", None)
    labels = args[-1] if args else options.pop("labels", None)
    if labels is not None:
        labels = list(labels) if not is_many(labels) or not hasattr(labels, "tolist") else plain(labels)
        if any(isinstance(label, Artist) for label in labels):
            raise TypeError(
                "A single argument passed to legend() must be a list of labels, but found an Artist in there."
            )
    if handles is None and labels is None:
        handles = [handle for axes in sources for handle in axes.get_legend_handles_labels()[0]]
        if not handles:
            warn(
                "No artists with labels found to put in legend.  Note that artists whose label start with an "
                "underscore are ignored when legend() is called with no argument."
            )
    elif handles is None:
        every = [each for axes in sources for each in axes._children + axes.containers]
        handles = [each for each in every if hasattr(each, "_paint_key") and each._label != "_nolegend_"]
    handles = list(handles)
    return Legend(parent, handles, [handle.get_label() for handle in handles] if labels is None else labels, **options)


__getattr__ = lacking_in(__name__)
