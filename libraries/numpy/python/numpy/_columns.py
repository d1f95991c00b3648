"""Elements as words of one width, so that an array prints in columns."""

from __future__ import annotations

import _numpy

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


FORMATTER_KEYS = {
    "b": ("bool",),
    "i": ("int", "int_kind"),
    "u": ("int", "int_kind"),
    "f": ("float", "float_kind"),
    "c": ("complexfloat", "complex_kind"),
    "U": ("numpystr", "str_kind"),
    "S": ("numpystr", "str_kind"),
    "M": ("datetime",),
    "m": ("timedelta",),
    "O": ("object",),
}


def words_of(flat: ArrayLike, options: Any, is_alone: bool = False) -> list[str]:
    """A word for each element of a vector."""
    kind, formatters = flat.dtype.kind, options["formatter"] or {}
    for key in (*FORMATTER_KEYS.get(kind, ()), "all"):
        if formatters.get(key):
            return [formatters[key](x) for x in flat]
    if kind == "f":
        return float_words(flat, options, options["sign"])
    if kind == "c":
        parts = zip(float_words(flat.real, options, options["sign"]), float_words(flat.imag, options, "+"), strict=True)
        return [real + (imag.rstrip() + "j").ljust(len(imag) + 1) for real, imag in parts]
    if kind == "V":
        return record_words(flat, options)
    if kind in "Mm":
        counts = flat.view("i8").tolist()
        return aligned(
            [repr(str(x)) if kind == "M" or n == -(2**63) else str(n) for x, n in zip(flat, counts, strict=True)]
        )
    values = flat.tolist()
    if kind == "b":
        return ["False" if not x else "True" if is_alone else " True" for x in values]
    if kind in "iu":
        sign = "-" if options["sign"] == " " and min(values) < 0 else options["sign"]
        return aligned(list(map(str, values)) if sign == "-" else [format(x, sign) for x in values])
    return [f"list({x!r})" if type(x) is list else repr(x) for x in values]


def aligned(words: Any) -> list[str]:
    width = max(map(len, words))
    return [word.rjust(width) for word in words]


def needs_exponents(finite: Any, dtype: DTypeLike, suppress: Any) -> Any:
    sizes = [abs(x) for x in finite if x]
    if not sizes:
        return False
    least, most = min(sizes), max(sizes)
    return most >= {2: 1e3, 4: 1e6}.get(dtype.itemsize, 1e8) or (
        not suppress and bool(dtype.type(least) < 1e-4 or dtype.type(most / least) > 1e3)
    )


def float_words(flat: ArrayLike, options: Any, sign: Any) -> list[str]:
    values, dtype, mode = flat.tolist(), flat.dtype, options["floatmode"]
    finite = [x for x in values if x - x == 0]
    precision = None if mode == "unique" else options["precision"]
    is_scientific = needs_exponents(finite, dtype, options["suppress"])
    if is_scientific:
        shortest = [_numpy.scientific(x, dtype, precision) for x in finite]
        places = precision if mode == "fixed" else max(len(digits.partition(".")[2]) for digits, _ in shortest)
        width = max(3, 1 + max(len(str(abs(exponent))) for _, exponent in shortest))
        exact = (f"{x:#.{places}e}".split("e") for x in finite)
        texts = [f"{digits}e{int(exponent):+0{width}}" for digits, exponent in exact]
    else:
        texts = [_numpy.positional(x, dtype, precision) for x in finite]
        if mode in ("fixed", "maxprec_equal") and texts:
            places = precision if mode == "fixed" else max(len(text.partition(".")[2]) for text in texts)
            texts = [f"{x:#.{places}f}" for x in finite]
    if sign == "+" or (sign == " " and not any(text[0] == "-" for text in texts)):
        texts = [text if text[0] == "-" else sign + text for text in texts]
    parts = [text.partition(".") for text in texts]
    left, right = (max([len(part[side]) for part in parts], default=0) for side in (0, 2))
    if len(finite) == len(values):
        return [f"{whole.rjust(left)}.{fraction.ljust(right)}" for whole, _, fraction in parts]
    nan, inf, plus = options["nanstr"], options["infstr"], "+" if sign == "+" else ""
    width = max(left + 1 + right, len(nan), len(inf) + (sign != "-" or -np.inf in values))
    words = (f"{whole}.{fraction.ljust(right)}" for whole, _, fraction in parts)
    return [
        (next(words) if x - x == 0 else plus + nan if x != x else plus + inf if x > 0 else "-" + inf).rjust(width)
        for x in values
    ]


def record_words(flat: ArrayLike, options: Any) -> list[str]:
    def nested(words: Any) -> Any:
        return f"[{', '.join(map(nested, words))}]" if isinstance(words, list) else words

    columns = []
    for name in flat.dtype.names:
        field = flat[name]
        words = np.array(words_of(field.ravel(), options), object).reshape(field.shape)
        columns.append(map(nested, words.tolist()))
    return [f"({', '.join(row)}{',' if len(row) == 1 else ''})" for row in zip(*columns, strict=True)]
