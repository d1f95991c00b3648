"""Values as text. A number has a space where its sign would be, and the floats of a column share their decimals."""

from __future__ import annotations

import itertools

import numpy as np

from pandas._base import is_float
from pandas._columns.base import Operand, object_column
from pandas._options import OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._indexes.base import Index


ESCAPES = str.maketrans({"\t": "\\t", "\r": "\\r", "\n": "\\n"})


def pretty(value: Any, quotes: bool = False, depth: int = 0) -> str:
    if isinstance(value, str):
        return f"'{value.translate(ESCAPES)}'" if quotes else value.translate(ESCAPES)
    is_sequence = isinstance(value, (list, tuple, set, frozenset, dict, range, np.ndarray, Operand)) and bool(
        getattr(value, "ndim", 1)
    )
    if not is_sequence or depth >= 3:
        return str(value).translate(ESCAPES)
    most = OPTIONS["display.max_seq_items"] or len(value)
    if isinstance(value, dict):
        items = [
            f"{pretty(key, True, depth + 1)}: {pretty(item, True, depth + 1)}"
            for key, item in itertools.islice(value.items(), most)
        ]
    else:
        items = [pretty(item, quotes, depth + 1) for item in itertools.islice(value, most)]
    body = ", ".join(items) + (
        ", ..." if len(value) > most else "," if isinstance(value, tuple) and len(value) == 1 else ""
    )
    return (
        f"frozenset({{{body}}})"
        if isinstance(value, frozenset)
        else f"{{{body}}}"
        if isinstance(value, (dict, set))
        else f"({body})"
        if isinstance(value, (tuple, range))
        else f"[{body}]"
    )


def text_width(text: str) -> int:
    import unicodedata

    if not OPTIONS["display.unicode.east_asian_width"] or text.isascii():
        return len(text)
    wide = ("W", "F", "A") if OPTIONS["display.unicode.ambiguous_as_wide"] else ("W", "F")
    return len(text) + sum(unicodedata.east_asian_width(letter) in wide for letter in text)


def justified(texts: list[str], width: int, side: str) -> list[str]:
    pad = {"left": str.ljust, "center": str.center}.get(side, str.rjust)
    return [pad(text, width - text_width(text) + len(text)) for text in texts]


def widest(texts: list[str]) -> int:
    return max(map(text_width, texts), default=0)


def adjoined(gap: int, columns: list[list[str]]) -> list[str]:
    height = max(map(len, columns))
    padded = [
        justified([""] * (height - len(texts)) + texts, widest(texts) + gap * (place < len(columns) - 1), "left")
        for place, texts in enumerate(columns)
    ]
    return list(map("".join, zip(*padded, strict=True)))


def without_shared_zeros(texts: list[str]) -> list[str]:
    spare = min(
        (min(len(text) - len(text.rstrip("0")), len(text) - text.index(".") - 2) for text in texts if "." in text),
        default=0,
    )
    return [text[:-spare] if "." in text else text for text in texts] if spare else texts


def float_texts(values: list[float], na_rep: str, sign: str) -> list[str]:
    digits, chop = OPTIONS["display.precision"], OPTIONS["display.chop_threshold"]
    if chop is not None:
        values = [0.0 if abs(value) <= chop else value for value in values]
    sizes = [abs(value) for value in values if value == value]
    texts = without_shared_zeros([format(value, f"{sign}.{digits}f") for value in values])
    if any(0 < size < 10**-digits for size in sizes) or (
        any(size > 1e6 for size in sizes) and widest(texts) > digits + 6
    ):
        texts = [format(value, f"{sign}.{digits}e") for value in values]
    return [text if value == value else na_rep for text, value in zip(texts, values, strict=True)]


def object_text(value: Any, na_rep: str, float_format: Any, sign: str) -> str:
    if not is_float(value):
        return sign + pretty(value)
    if value != value:
        return sign + na_rep
    if float_format is not None:
        return str(float_format(value))
    return without_shared_zeros([format(value, f"{sign}.{OPTIONS['display.precision']}f")])[0]


def format_column(
    column: Column,
    na_rep: str = "NaN",
    float_format: Any = None,
    formatter: Any = None,
    has_space: bool = True,
    decimal: str = ".",
) -> list[str]:
    kind, sign, float_format = column._kind, " " * has_space, float_format or OPTIONS["display.float_format"]
    if isinstance(float_format, str):
        float_format = float_format.format if "{" in float_format else float_format.__mod__
    if kind == "C":
        is_whole = column.categories._values._kind in "iu" and column._hasna()
        return format_column(
            object_column(column.tolist()) if is_whole else column._decoded(),
            na_rep,
            float_format,
            formatter,
            has_space,
            decimal,
        )
    if formatter is not None:
        return [
            str(formatter(value)) if not gap else na_rep if is_float(value) else str(value)
            for value, gap in zip(column, column.isna().tolist(), strict=True)
        ]
    if kind in "Mm":
        return [text or "NaT" for text in column._texts().tolist(None)]
    values = column.tolist()
    if kind == "c":
        parts = float_texts([part for value in values for part in (value.real, value.imag)], "NaN", " ")
        return [
            f"{real}{imaginary.replace(' ', '+', 1)}j" for real, imaginary in zip(parts[::2], parts[1::2], strict=True)
        ]
    if column._nullable or kind not in "iuf":
        return [object_text(value, na_rep, float_format, sign) for value in values]
    if kind != "f":
        return [format(value, f"{sign}d") for value in values]
    texts = (
        float_texts(values, na_rep, sign)
        if float_format is None
        else [str(float_format(value)) if value == value else na_rep for value in values]
    )
    return texts if decimal == "." else [text.replace(".", decimal, 1) for text in texts]


def label_texts(index: Index) -> list[str]:
    """The labels of one level, with no space in front."""
    column = index._values
    texts = format_column(column)
    if column._kind == "f":
        texts = [f" {text}" if text == "NaN" else text for text in texts]
    if column._kind in "iufb":
        texts = justified(texts, widest(texts), "left")
    spare = min((len(text) - len(text.lstrip(" ")) for text in texts), default=0)
    return [text[spare:] for text in texts]


def level_texts(index: Index, is_sparse: bool) -> list[list[str]]:
    """The labels of each level. With `is_sparse`, those that repeat the row above are blank."""
    if index.nlevels == 1:
        return [label_texts(index)]
    index = index.remove_unused_levels()
    levels = [[*label_texts(level), "NaT" if level._values._kind in "Mm" else "NaN"] for level in index._levels]
    texts = [[level[code] for code in codes.tolist()] for level, codes in zip(levels, index._codes, strict=True)]
    rows = list(zip(*texts, strict=True))
    for row in range(1, len(rows) * is_sparse):
        for level in range(index.nlevels - 1):
            if rows[row][level] != rows[row - 1][level]:
                break
            texts[level][row] = ""
    return texts
