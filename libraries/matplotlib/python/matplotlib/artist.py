"""What everything in a figure shares: properties with `set_` and `get_` methods."""

from __future__ import annotations

from matplotlib._data import is_many
from matplotlib._lacking import cosmetic, lacking_in, missing
from matplotlib._rgba import checked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

    from matplotlib._painter import Box, Painter
    from matplotlib._types import ArrayLike, MaybeNone
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox, Transform

ALIASES = {
    "c": "color", "lw": "linewidth", "ls": "linestyle", "fc": "facecolor", "ec": "edgecolor", "ms": "markersize",
    "mec": "markeredgecolor", "mew": "markeredgewidth", "mfc": "markerfacecolor", "ds": "drawstyle",
    "aa": "antialiased",
}  # fmt: skip
COSMETIC = (
    "agg_filter", "antialiased", "antialiaseds", "clip_box", "clip_path", "fontstretch", "fontvariant", "gapcolor",
    "hatch_linewidth", "markerfacecoloralt", "math_fontfamily", "path_effects", "sketch_params", "stretch", "usetex",
    "variant",
)  # fmt: skip
NO_PROPERTIES = ("get_tightbbox", "get_window_extent")


def canonical(values: dict[str, Any], aliases: dict[str, str] = ALIASES) -> dict[str, Any]:
    """By their full names, and without those that are None."""
    return {aliases.get(name, name): value for name, value in values.items() if value is not None}


class StickyEdges:
    """The values on each axis that no margin passes."""

    def __init__(self) -> None:
        self.x: list[float] = []
        self.y: list[float] = []


class Artist:
    # A property named here is kept as `_name`, and needs no methods of its own.
    _stored = frozenset({
        "alpha",
        "animated",
        "clip_on",
        "gid",
        "in_layout",
        "label",
        "mouseover",
        "picker",
        "rasterized",
        "snap",
        "url",
        "visible",
    })  # fmt: skip
    _aliases = ALIASES
    _alpha: Any = None
    _label: Any = ""
    _transform: Transform | None = None
    _sticky: StickyEdges | None = None
    _visible = _clip_on = _in_layout = True
    _animated = _rasterized = _mouseover = False
    _gid = _picker = _snap = _url = None
    # The list that it is in.
    _home: list[Any] | None = None
    axes: Axes | MaybeNone = None
    figure: Figure | MaybeNone = None
    zorder: float = 0
    # Nothing waits to be drawn again: a figure is painted afresh each time.
    stale = False

    if TYPE_CHECKING:
        # `__getattr__` makes these.
        def get_alpha(self) -> float | None: ...
        def set_alpha(self, alpha: ArrayLike | None) -> None: ...
        def get_visible(self) -> bool: ...
        def set_visible(self, b: bool) -> None: ...

    def __getattr__(self, name: str) -> Any:
        verb, key = name[:4], self._aliases.get(name[4:], name[4:])
        if verb in ("set_", "get_"):
            if hasattr(type(self), verb + key):
                return getattr(self, verb + key)
            if verb == "get_" and key in self._stored:
                return lambda: getattr(self, "_" + key)
            if verb == "set_" and (key in self._stored or key in COSMETIC):
                return lambda value=None, **named: self._set({key: next(iter(named.values()), value)})
        raise missing(f"{type(self).__name__!r} object", name)

    def _set(self, values: dict[str, Any]) -> None:
        kind = type(self)
        for name, value in values.items():
            key = self._aliases.get(name, name)
            if setter := getattr(kind, "set_" + key, None):
                setter(self, value)
            elif key in self._stored:
                if key == "alpha" and value is not None and not is_many(value) and not 0 <= value <= 1:
                    raise ValueError(f"alpha ({value}) is outside 0-1 range")
                if key in ("gid", "url") and value is not None:
                    cosmetic(f"in an SVG, {key}")
                setattr(self, "_" + key, checked(value) if key.endswith("color") else value)
            elif key not in COSMETIC:
                raise AttributeError(f"{kind.__name__}.set() got an unexpected keyword argument {name!r}")
            elif bool(value) != key.startswith("antialiased"):
                cosmetic(key)
        self._touch()

    def _warn_of(self, **is_given: object) -> None:
        """For properties that others of its base class draw, and it does not."""
        for name, value in is_given.items():
            if value:
                cosmetic(f"the {name} of a {type(self).__name__}")

    def _touch(self) -> None:
        if self.figure is not None:
            self.figure._version += 1

    def _paint(self, _painter: Painter, /) -> None:
        """Adds itself to the picture."""

    def draw(self, renderer: Painter) -> None:
        """What its axes calls, so that a library can change an artist just before it is painted."""
        self._paint(renderer)

    @property
    def sticky_edges(self) -> StickyEdges:
        self._sticky = self._sticky or StickyEdges()
        return self._sticky

    def properties(self) -> dict[str, Any]:
        getters = {name[4:] for name in dir(type(self)) if name.startswith("get_") and name not in NO_PROPERTIES}
        return {name: getattr(self, "get_" + name)() for name in sorted(getters | self._stored)}

    def _extent(self) -> Box | None:
        """The room that a layout must leave for it."""
        return None

    def _outline_box(self) -> Box | None:
        return self._extent()

    def _adopt(self, figure: Figure, axes: Axes | None) -> Self:
        self.figure, self.axes = figure, axes
        return self

    def set(self, **values: Any) -> None:
        self._set(values)

    def update(self, props: dict[str, Any]) -> None:
        self._set(props)

    def set_label(self, s: object) -> None:
        self._label = None if s is None else str(s)
        self._touch()

    def set_zorder(self, level: float | None) -> None:
        self.zorder = type(self).zorder if level is None else level
        self._touch()

    def get_zorder(self) -> float:
        return self.zorder

    def set_transform(self, t: Transform) -> None:
        self._transform = t
        self._touch()

    def get_transform(self) -> Transform:
        if self._transform is not None:
            return self._transform
        if self.axes is not None:
            return self.axes.transData
        from matplotlib.transforms import IdentityTransform

        return IdentityTransform()

    def get_figure(self, root: bool = False) -> Figure | None:
        return self.figure._root if root and self.figure else self.figure

    def get_children(self) -> list[Artist]:
        return []

    def findobj(self, match: Any = None, include_self: bool = True) -> list[Artist]:
        found = [each for child in self.get_children() for each in child.findobj(match)]
        is_match = match is None or (isinstance(self, match) if isinstance(match, type) else match(self))
        return [*found, self] if include_self and is_match else found

    def get_window_extent(self, renderer: object = None) -> Bbox:
        del renderer
        from matplotlib.transforms import Bbox

        return Bbox.from_extents(*self._outline_box() or (0, 0, 0, 0))

    def get_tightbbox(self, renderer: object = None) -> Bbox:
        del renderer
        from matplotlib.transforms import Bbox

        return Bbox.from_extents(*self._extent() or self._outline_box() or (0, 0, 0, 0))

    def remove(self) -> None:
        if self._home is None:
            raise NotImplementedError("cannot remove artist")
        self._home.remove(self)
        self._touch()


def flattened(items: Any) -> Iterator[Any]:
    if isinstance(items, Artist) or not is_many(items):
        yield items
    else:
        for item in items:
            yield from flattened(item)


def setp(obj: Any, *pairs: Any, **values: Any) -> None:
    for artist in flattened(obj):
        artist._set(dict(zip(pairs[::2], pairs[1::2], strict=True)) | values)


def getp(obj: Any, property: str) -> Any:
    return getattr(obj, "get_" + property)()


get = getp


__getattr__ = lacking_in(__name__)
