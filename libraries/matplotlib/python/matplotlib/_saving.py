"""A figure as the content of a file."""

from __future__ import annotations

import os

import _heimdall_plots as native

from matplotlib import _fonts, _layout, _showing
from matplotlib._lacking import cosmetic, unsupported
from matplotlib._painter import Painter, around, padded, union
from matplotlib._rc import rcParams
from matplotlib._rgba import is_word, to_rgba
from matplotlib.transforms import Bbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from matplotlib._painter import Box
    from matplotlib._types import Color, Properties
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

FORMATS = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "svg": "svg", "pdf": "pdf", "raw": "rgba", "rgba": "rgba"}
OTHER_FORMATS = ("avif", "eps", "gif", "pgf", "ps", "svgz", "tif", "tiff", "webp")
MAX_SIDE = 1 << 23


def draw(
    figure: Figure,
    dpi: float,
    bbox: Any = None,
    pad: float = 0.1,
    face: Any = None,
    is_transparent: bool = False,
    edge: Any = None,
    extra_artists: Iterable[Artist] = (),
) -> tuple[list[Any], Box]:
    """The items of the scene, and the part of the plane to show. The figure is left as it was."""
    was_shown = figure._shown_version == figure._version
    own_dpi, figure._dpi = figure._dpi, dpi
    figure._touch()
    before = {}
    try:
        _, _, width, height = view = figure._box()
        if max(width, height) >= MAX_SIDE:
            raise ValueError(
                f"Image size of {width:.0f}x{height:.0f} pixels is too large. It must be less than 2^23 in each "
                "direction."
            )
        if min(width, height) <= 0:
            raise ValueError(f"a figure of {width:g} by {height:g} pixels cannot be drawn")
        native.reserve(width * height * 4)
        for part in figure._parts():
            part._settle()
            before[part] = dict(vars(part.subplotpars))
            # A cropped picture takes in whatever passes the figure's sides.
            is_cropped = is_word(bbox, "tight") and part is figure and not figure._captions
            _layout.fit(part, 4, (6, 6), None, part._adjusted | set(_layout.SIDES if is_cropped else ()))
        figure._keep_aspects()
        if is_word(bbox, "tight"):
            view = padded(
                union([figure._extent(), *(each._extent() for each in extra_artists if each._visible)]) or view,
                pad * dpi,
            )
        elif is_word(bbox, "whole"):
            whole = around(view, figure._extent())
            view = padded(whole, pad * dpi) if max(abs(a - b) for a, b in zip(view, whole, strict=True)) > 2 else view
        elif isinstance(bbox, Bbox):
            view = bbox.x0 * dpi, bbox.y0 * dpi, bbox.x1 * dpi, bbox.y1 * dpi
        elif bbox is not None:
            raise ValueError(f"bbox_inches must be 'tight' or a Bbox, not {bbox!r}")
        painter = Painter(dpi)
        figure._paint_on(painter, view, face, edge, is_transparent)
        return painter.items, view
    finally:
        for part, params in before.items():
            vars(part.subplotpars).update(params)
        figure._dpi = own_dpi
        figure._touch()
        if was_shown:
            figure._shown_version = figure._version


def snapshot(figure: Figure, longest: int) -> bytes:
    """A PNG with nothing cut off, no larger than a model can use."""
    dpi = min(figure._dpi, longest / max(figure._size))
    face = "white" if to_rgba(figure.patch._facecolor, figure.patch._alpha)[3] < 1 else None
    items, view = draw(figure, dpi, "whole", face=face)
    if max(view[2] - view[0], view[3] - view[1]) > 1.6 * longest:
        items, view = draw(figure, dpi, face=face)
    return _fonts.render(items, view, dpi, "png", 0)


def kind_of(target: Any, given: str | None) -> tuple[Any, str]:
    """The path or file to write, and its format."""
    target = os.fspath(target) if isinstance(target, os.PathLike) else target
    if given is None and isinstance(target, str):
        given = os.path.splitext(target)[1][1:]
        if not given:
            target = f"{target.rstrip('.')}.{rcParams['savefig.format']}"
    name = (given or rcParams["savefig.format"]).lower()
    if name in OTHER_FORMATS:
        raise unsupported(f"the format {name!r} (use png, jpg, svg or pdf)")
    if name not in FORMATS:
        raise ValueError(f"Format {name!r} is not supported (supported formats: {', '.join(sorted(FORMATS))})")
    return target, FORMATS[name]


def write(target: Any, content: bytes) -> None:
    if isinstance(target, str | bytes):
        with open(target, "wb") as file:
            file.write(content)
    else:
        import io

        target.write(content.decode() if isinstance(target, io.TextIOBase) else content)


def save(
    figure: Figure,
    target: Any,
    *,
    dpi: Any = None,
    format: str | None = None,
    bbox_inches: Any = None,
    pad_inches: Any = None,
    facecolor: Color | None = None,
    edgecolor: Color | None = None,
    transparent: bool | None = None,
    pil_kwargs: Properties | None = None,
    metadata: Any = None,
    backend: Any = None,
    orientation: Any = None,
    bbox_extra_artists: Any = None,
) -> None:
    del backend, orientation
    is_book = hasattr(target, "_add_page")
    target, kind = (target, "pdf") if is_book else kind_of(target, format)
    dpi = rcParams["savefig.dpi"] if dpi is None else dpi
    dpi = figure._dpi if dpi == "figure" else float(dpi)
    if dpi <= 0:
        raise ValueError("dpi must be positive")
    if metadata:
        cosmetic("savefig's metadata")
    is_transparent = rcParams["savefig.transparent"] if transparent is None else transparent
    face = rcParams["savefig.facecolor"] if facecolor is None else facecolor
    face = ("none" if is_transparent else None) if is_word(face, "auto") else face
    edge = rcParams["savefig.edgecolor"] if edgecolor is None else edgecolor
    edge = ("none" if is_transparent else None) if is_word(edge, "auto") else edge
    pad = rcParams["savefig.pad_inches"] if pad_inches in (None, "layout") else pad_inches
    # Lengths in these are in points whatever the dpi. The images in a PDF must bear printing.
    dpi = 144 if kind == "svg" else max(dpi, 200) if kind == "pdf" else dpi
    bbox = rcParams["savefig.bbox"] if bbox_inches is None else bbox_inches
    items, view = draw(
        figure,
        dpi,
        None if is_word(bbox, "standard") else bbox,
        pad,
        face,
        is_transparent,
        edge,
        bbox_extra_artists or (),
    )
    if kind == "pdf":
        from matplotlib.backends.backend_pdf import PdfPages

        book = target if is_book else PdfPages(target)
        book._add_page(items, view, dpi)
        if not is_book:
            book.close()
        target, content = book._target, b""
    else:
        try:
            content = _fonts.render(items, view, dpi, kind, (pil_kwargs or {}).get("quality", 90))
        except KeyboardInterrupt:
            # Showing it would use up the next call's time too.
            figure._mark_seen()
            raise
        write(target, content)
    if isinstance(target, str):
        is_opaque = to_rgba(figure.patch.get_facecolor() if face is None else face)[3] == 1
        _showing.show_saved(figure, content if kind == "png" and is_opaque else None, target)
