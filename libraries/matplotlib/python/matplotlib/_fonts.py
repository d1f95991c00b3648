"""The fonts that were added to the built-in ones, by the user or for characters that those lack."""

from __future__ import annotations

import os

import _heimdall_plots as native

from matplotlib._lacking import cosmetic
from matplotlib._rc import rcParams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from matplotlib._painter import Box

FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts")
# A part of the file's name, for each common font of Chinese, Japanese or Korean. Earlier ones cover more.
EAST_ASIAN = ("sanscjk-regular", "sourcehansans", "wqy", "droidsansfallback", "cjk", "ipa", "nanum", "uming")
SANS, MONO = 0, 1

files: list[native.FontFile] = []
families: list[str] = []
paths: list[str] = []
# The sizes of lines of text, which an added font may change.
measured: dict[Any, tuple[float, float, float]] = {}


def add(path: str | os.PathLike[str]) -> str:
    """Gives the name of its family."""
    if (path := os.path.abspath(path)) not in paths:
        with open(path, "rb") as file:
            font, family = native.load_font(file.read())
        files.append(font)
        families.append(family)
        paths.append(path)
        measured.clear()
    return families[paths.index(path)]


def files_in(folders: Iterable[str], endings: tuple[str, ...] = (".otf", ".ttc", ".ttf")) -> list[str]:
    found = (os.path.join(parent, name) for folder in folders for parent, _, names in os.walk(folder) for name in names)
    return sorted(os.path.abspath(file) for file in found if file.lower().endswith(endings))


def add_east_asian() -> bool:
    """Adds the host's next best font for those scripts, if it has another."""
    unused = [file for file in files_in(FOLDERS) if file not in paths]
    best = next((file for part in EAST_ASIAN for file in unused if part in os.path.basename(file).lower()), None)
    return best is not None and bool(add(best))


def family_number(names: Sequence[str]) -> int:
    """The first of these families that is here, as the kernels count them."""
    for name in names:
        for choice in rcParams.get(f"font.{name}", [name]) if families else ():
            if choice in families:
                return families.index(choice) + MONO + 1
        if any(sign in name.lower() for sign in ("mono", "courier", "consolas")):
            return MONO
        if name.lower() in ("sans-serif", "sans serif", "sans", "dejavu sans"):
            return SANS
    cosmetic(f"the font family {names[0]!r}")
    return SANS


def render(items: Sequence[Any], view: Box, dpi: float, kind: str, quality: int) -> bytes:
    return native.render(items, view, dpi, kind, quality, files)
