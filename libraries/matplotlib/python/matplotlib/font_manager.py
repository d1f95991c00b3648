"""Fonts by their properties. DejaVu Sans and DejaVu Sans Mono are built in."""

from __future__ import annotations

from matplotlib import _fonts
from matplotlib._lacking import cosmetic, lacking_in
from matplotlib.text import size_in_points

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike
    from typing import Any


class FontProperties:
    def __init__(
        self,
        family: Any = None,
        style: str | None = None,
        variant: str | None = None,
        weight: Any = None,
        stretch: Any = None,
        size: Any = None,
        fname: Any = None,
    ) -> None:
        if variant or stretch:
            cosmetic("a font's variant or stretch")
        family = _fonts.add(fname) if fname else family
        self._values = {"family": family, "style": style, "weight": weight, "size": size}

    def __getattr__(self, name: str) -> Any:
        verb, key = name[:4], name[4:]
        if verb not in ("set_", "get_") or key not in ("family", "style", "weight"):
            raise AttributeError(f"'FontProperties' object has no attribute {name!r}")
        if verb == "set_":
            return lambda value: self._values.update({key: value})
        return lambda: self._values[key] or (["sans-serif"] if key == "family" else "normal")

    def set_size(self, size: Any) -> None:
        self._values["size"] = size

    def get_size(self) -> float:
        return size_in_points(self._values["size"] or "medium")

    get_size_in_points = get_size

    def get_name(self) -> str:
        family = self._values["family"]
        return str(family) if family in _fonts.families else "DejaVu Sans"


class FontEntry:
    def __init__(self, name: str, fname: str = "") -> None:
        self.name, self.fname = name, fname


class FontManager:
    @property
    def ttflist(self) -> list[FontEntry]:
        return [FontEntry("DejaVu Sans"), FontEntry("DejaVu Sans Mono"), *map(FontEntry, _fonts.families, _fonts.paths)]

    def get_font_names(self) -> list[str]:
        return [font.name for font in self.ttflist]

    def addfont(self, path: str | PathLike[str]) -> None:
        _fonts.add(path)


fontManager = FontManager()
get_font_names = fontManager.get_font_names


def findSystemFonts(fontpaths: Any = None, fontext: str = "ttf") -> list[str]:
    folders = [fontpaths] if isinstance(fontpaths, str) else fontpaths or _fonts.FOLDERS
    return _fonts.files_in(folders, (".afm",)) if fontext == "afm" else _fonts.files_in(folders)


__getattr__ = lacking_in(__name__)
