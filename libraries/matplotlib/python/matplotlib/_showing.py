"""Returning figures to the agent as images: when they are shown or saved, and when a cell ends."""

from __future__ import annotations

import os
import sys

import _heimdall_native as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib.figure import Figure

FOLDER = "/tmp/heimdall-figures"
MAX_FILES = 50
# Models scale a larger image down themselves.
MAX_SIDE = 1568
# In a cell, so that a loop that saves hundreds does not flood the reply.
MAX_SAVED = 10

# Only the session's own interpreter has cells. `python3` in the shell shows nothing.
cell: Any = sys.modules.get("_heimdall.cell")
open_figures: dict[int, Figure] = {}
saved_count = 0
files: list[str] = []


def has_news(figure: Figure) -> bool:
    return figure._version != figure._shown_version and not figure._is_blank()


def keep(png: bytes, number: int) -> str | None:
    path = f"{FOLDER}/figure-{number + 1}.png"
    try:
        os.makedirs(FOLDER, exist_ok=True)
        with open(path, "wb") as file:
            file.write(png)
        files[:] = [*(earlier for earlier in files if earlier != path), path]
        if len(files) > MAX_FILES:
            os.remove(files.pop(0))
    except OSError:
        # The picture is what matters.
        return path if path in files else None
    return path


def show(figure: Figure, png: bytes | None = None, path: str | None = None, again: bool = False) -> None:
    try:
        png = png or figure._snapshot(MAX_SIDE)
    finally:
        figure._mark_seen()
    if hash(png) == figure._shown_hash and not again:
        return
    if figure._image_number is None:
        figure._image_number = next(cell.figure_numbers)
    figure._shown_hash = hash(png)
    cell.boot.flush_standard_streams()
    native.show_image(figure._image_number, png, path or keep(png, figure._image_number))


def show_saved(figure: Figure, png: bytes | None, path: str) -> None:
    """It may well be closed before the cell ends."""
    global saved_count
    if cell and has_news(figure) and saved_count < MAX_SAVED:
        saved_count += figure._image_number is None
        fits = png is not None and max(int.from_bytes(png[16:20]), int.from_bytes(png[20:24])) <= MAX_SIDE
        show(figure, png if fits else None, os.path.abspath(path))


def show_open() -> None:
    for figure in sorted(open_figures.values(), key=lambda figure: figure.number):
        if has_news(figure):
            show(figure)


def end_cell() -> None:
    global saved_count
    saved_count = 0
    show_open()


if cell:
    cell.presenters.append(end_cell)
