"""The spellings of a colour."""

from __future__ import annotations

from matplotlib._data import is_many, plain
from matplotlib._rc import TAB10, rcParams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    Rgba: TypeAlias = tuple[float, float, float, float]

CLEAR = bytes(4)
BASE = {
    "b": (0, 0, 1), "g": (0, 0.5, 0), "r": (1, 0, 0), "c": (0, 0.75, 0.75), "m": (0.75, 0, 0.75),
    "y": (0.75, 0.75, 0), "k": (0, 0, 0), "w": (1, 1, 1),
}  # fmt: skip
TABLEAU = {
    f"tab:{name}": value
    for name, value in zip(
        ("blue", "orange", "green", "red", "purple", "brown", "pink", "gray", "olive", "cyan"), TAB10, strict=True
    )
}

parsed: dict[str, Rgba] = {"black": (0.0, 0.0, 0.0, 1.0), "white": (1.0, 1.0, 1.0, 1.0)}
packed: dict[tuple[str, float | None], bytes] = {}


def is_none(color: Any) -> bool:
    return isinstance(color, str) and color.lower() == "none"


def is_word(value: Any, *words: str) -> bool:
    """Safe on arrays, which compare item by item."""
    return isinstance(value, str) and value in words


def is_nth(color: str) -> bool:
    return color[:1] == "C" and color[1:].isdigit()


def checked(color: Any) -> Any:
    if color is not None and not is_word(color, "auto", "face", "inherit"):
        to_rgba(color)
    return color


def parse(text: str) -> Rgba:
    name = text.lower()
    if text in BASE:
        return to_rgba(BASE[text])
    if name.startswith("xkcd:"):
        from matplotlib._tables.xkcd import XKCD

        name = XKCD.get(name[5:].replace("gray", "grey"), "")
    elif name.startswith("tab:"):
        name = TABLEAU.get(name.replace("grey", "gray"), name)
    elif name.isalpha():
        from matplotlib._tables.names import CSS

        name = CSS.get(name, "").lower()
    digits = name[1:]
    if name[:1] == "#" and len(digits) in (3, 4, 6, 8) and not digits.strip("0123456789abcdef"):
        digits = digits if len(digits) > 4 else "".join(digit * 2 for digit in digits)
        red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
        return red / 255, green / 255, blue / 255, alpha / 255
    if name.replace(".", "", 1).isdigit() and float(name) <= 1:
        return float(name), float(name), float(name), 1.0
    raise ValueError(f"{text!r} is not a valid value for color: give a name, '#rrggbb', 'C0', or RGB from 0 to 1")


def to_rgba(c: Any, alpha: float | None = None) -> Rgba:
    if alpha is not None and not 0 <= alpha <= 1:
        raise ValueError("'alpha' must be between 0 and 1, inclusive")
    if isinstance(c, str):
        if is_nth(c):
            colors = rcParams["axes.prop_cycle"].by_key().get("color", ["k"])
            return to_rgba(colors[int(c[1:]) % len(colors)], alpha)
        if is_none(c):
            return 0.0, 0.0, 0.0, 0.0
        color = parsed.get(c) or parsed.setdefault(c, parse(c))
        return color if alpha is None else (color[0], color[1], color[2], float(alpha))
    parts = plain(c) if is_many(c) else []
    if len(parts) == 1 and is_many(parts[0]):
        parts = parts[0]
    if len(parts) == 2 and isinstance(parts[1], int | float) and not isinstance(parts[0], int | float):
        return to_rgba(parts[0], parts[1] if alpha is None else alpha)
    if len(parts) not in (3, 4) or not all(isinstance(part, int | float) for part in parts):
        raise ValueError(f"{c!r} is not a valid color value.")
    if min(parts) < 0 or max(parts) > 1:
        raise ValueError("RGBA values should be within 0-1 range")
    own = parts[3] if len(parts) == 4 else 1
    return float(parts[0]), float(parts[1]), float(parts[2]), float(own if alpha is None else alpha)


def is_color_like(c: Any) -> bool:
    try:
        to_rgba(c)
    except (ValueError, TypeError):
        return False
    return True


def several(colors: Any) -> list[Any]:
    """One colour or many, as a list."""
    if not is_many(colors) or (hasattr(colors, "__len__") and len(colors) <= 4 and is_color_like(colors)):
        return [colors]
    return [tuple(color) if isinstance(color, list) else color for color in plain(colors)]


def ink(color: Any, alpha: float | None = None) -> bytes:
    """As the painter takes it."""
    is_lasting = isinstance(color, str) and color[:1] != "C" and len(color) > 1
    if is_lasting and (found := packed.get((color, alpha))):
        return found
    result = CLEAR if color is None else bytes([int(part * 255 + 0.5) for part in to_rgba(color, alpha)])
    if is_lasting and len(packed) < 1000:
        packed[color, alpha] = result
    return result
