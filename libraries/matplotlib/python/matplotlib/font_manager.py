"""Fonts by their properties. There are two families: DejaVu Sans, and DejaVu Sans Mono."""

from __future__ import annotations

from matplotlib._lacking import cosmetic, lacking_in
from matplotlib.text import size_in_points

TYPE_CHECKING = False
if TYPE_CHECKING:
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
        if fname or variant or stretch:
            cosmetic("a font's file, variant or stretch")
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
        return "DejaVu Sans"


class FontEntry:
    def __init__(self, name: str) -> None:
        self.name, self.fname = name, ""


class FontManager:
    def __init__(self) -> None:
        self.ttflist = [FontEntry("DejaVu Sans"), FontEntry("DejaVu Sans Mono")]

    def get_font_names(self) -> list[str]:
        return [font.name for font in self.ttflist]

    def addfont(self, path: object) -> None:
        cosmetic(f"the font file {path}")


fontManager = FontManager()
get_font_names = fontManager.get_font_names


def findSystemFonts(fontpaths: Any = None, fontext: str = "ttf") -> list[str]:
    """There are none without `fontpaths`: the built-in fonts are in the program, not in files."""
    import os

    endings = (".afm",) if fontext == "afm" else (".otf", ".ttc", ".ttf")
    folders = [fontpaths] if isinstance(fontpaths, str) else fontpaths or ()
    files = (os.path.join(parent, name) for folder in folders for parent, _, names in os.walk(folder) for name in names)
    return [os.path.abspath(file) for file in files if file.lower().endswith(endings)]


__getattr__ = lacking_in(__name__)
