"""Integers as bits and digits."""

from __future__ import annotations

import numpy as np
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


def bit_places(bitorder: Any) -> Any:
    return np.arange(8, dtype="u1")[:: -1 if bitorder == "big" else 1]


@dispatched("a")
def packbits(a: ArrayLike, axis: Axes = None, bitorder: str = "big") -> AnyArray:
    bits = np.moveaxis(np.ravel(a) if axis is None else a, axis or 0, -1) != 0
    bits = np.pad(bits, [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 8)])
    octets = bits.reshape(*bits.shape[:-1], bits.shape[-1] // 8, 8) << bit_places(bitorder)
    return np.moveaxis(octets.sum(-1, "u1"), -1, axis or 0)


@dispatched("a")
def unpackbits(a: ArrayLike, axis: Axes = None, count: Any = None, bitorder: str = "big") -> AnyArray:
    if np.asarray(a).dtype != "u1":
        raise TypeError("Expected an input array of unsigned byte data type")
    octets = np.moveaxis(np.ravel(a) if axis is None else a, axis or 0, -1)
    bits = (octets[..., None] >> bit_places(bitorder) & 1).reshape(*octets.shape[:-1], octets.shape[-1] * 8)
    return np.moveaxis(bits[..., :count], -1, axis or 0)


def binary_repr(num: Any, width: Any = None) -> str:
    num = int(num)
    if width is None:
        return format(num, "b")
    if (needed := (~num).bit_length() + 1 if num < 0 else num.bit_length()) > width:
        raise ValueError(f"Insufficient bit width={width} provided for binwidth={needed}")
    return format(num % (1 << width), f"0{width}b")


def base_repr(number: int, base: Any = 2, padding: int = 0) -> str:
    if not 2 <= base <= 36:
        raise ValueError("Bases greater than 36 or less than 2 not handled in base_repr.")
    rest, digits = abs(int(number)), ""
    while rest:
        rest, digit = divmod(rest, base)
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[digit] + digits
    return "-" * (number < 0) + ("0" * padding + digits or "0")
