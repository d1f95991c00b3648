"""Floats as text."""

from __future__ import annotations

import _numpy

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


def real_text(value: Any, dtype: DTypeLike) -> str:
    """The fewest digits that give the value back in its type."""
    if value - value != 0:
        return repr(value)
    if value == 0 or 1e-4 <= abs(value) < {2: 1e3, 4: 1e6}.get(dtype.itemsize, 1e16):
        digits = _numpy.positional(value, dtype, None)
        return digits + "0" if digits.endswith(".") else digits
    digits, exponent = _numpy.scientific(value, dtype, None)
    return f"{digits.rstrip('.')}e{exponent:+03}"


def scalar_text(x: ArrayLike) -> str:
    if x.dtype.kind == "f":
        return real_text(x.item(), x.dtype)
    real, imag = (real_text(part.item(), part.dtype).removesuffix(".0") for part in (x.real, x.imag))
    return f"{imag}j" if real == "0" else f"({real}{'' if imag.startswith('-') else '+'}{imag}j)"


def trimmed(digits: Any, trim: Any, least: Any) -> str:
    whole, _, fraction = digits.partition(".")
    fraction = fraction.ljust(least or 0, "0") if trim == "k" else fraction.rstrip("0")
    return whole if trim == "-" and not fraction else f"{whole}.{fraction or ('0' if trim == '0' else '')}"


def float_type(x: ArrayLike) -> Any:
    return x.dtype if isinstance(x, np.floating) else np.dtype(float)


def format_float_positional(
    x: ArrayLike,
    precision: Any = None,
    unique: bool = True,
    fractional: bool = True,
    trim: str = "k",
    sign: bool = False,
    pad_left: Any = None,
    pad_right: Any = None,
    min_digits: Any = None,
) -> str:
    value = float(x)
    if value - value != 0:
        return repr(value)
    if precision is not None and not fractional:
        value = float(f"{value:.{precision - 1}e}")
        precision = max(precision - 1 - int(f"{value:e}".partition("e")[2]), 0)
    digits = _numpy.positional(value, float_type(x), precision) if unique else f"{value:#.{precision}f}"
    whole, point, fraction = trimmed(digits, trim, min_digits).partition(".")
    whole = "+" + whole if sign and not whole.startswith("-") else whole
    return whole.rjust(pad_left or 0) + point + fraction.ljust(pad_right or 0)


def format_float_scientific(
    x: ArrayLike,
    precision: Any = None,
    unique: bool = True,
    trim: str = "k",
    sign: bool = False,
    pad_left: Any = None,
    exp_digits: Any = None,
    min_digits: Any = None,
) -> str:
    value = float(x)
    if value - value != 0:
        return repr(value)
    digits, exponent = (
        _numpy.scientific(value, float_type(x), precision) if unique else f"{value:#.{precision}e}".split("e")
    )
    whole, point, fraction = trimmed(digits, trim, min_digits).partition(".")
    whole = "+" + whole if sign and not whole.startswith("-") else whole
    return f"{whole.rjust(pad_left or 0)}{point}{fraction}e{int(exponent):+0{(exp_digits or 2) + 1}}"
