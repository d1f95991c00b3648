"""Every element-wise function. Those not spelled out here are native."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import unwrapped
from numpy._ufunc import map_elements, ufunc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


# fmt: off
BINARY = (
    "add", "subtract", "multiply", "divide", "floor_divide", "remainder", "fmod", "power", "maximum", "minimum", "fmax",
    "fmin", "bitwise_and", "bitwise_or", "bitwise_xor", "left_shift", "right_shift", "gcd", "lcm", "arctan2", "hypot",
    "copysign", "logaddexp", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal", "logical_and",
    "logical_or", "logical_xor",
)
# fmt: on
IDENTITIES: dict[str, float] = {
    "add": 0,
    "multiply": 1,
    "bitwise_and": -1,
    "bitwise_or": 0,
    "bitwise_xor": 0,
    "gcd": 0,
    "hypot": 0,
}
IDENTITIES |= {"logical_and": True, "logical_or": False, "logical_xor": False, "logaddexp": -np.inf}
made: dict[str, ufunc] = {}


def floats(x: ArrayLike) -> Any:
    x = np.asarray(x)
    return x if x.dtype.kind in "fc" else x.astype(float)


def cube_root(x: ArrayLike) -> Any:
    """Exact for a perfect cube, which the C library's is not."""
    root = _numpy.apply("cbrt", x)
    if root.dtype != np.float64:
        return root
    with np.errstate(all="ignore"):
        short = root.astype("f4").astype("f8")
        return unwrapped(np.where(short * short * short == x, short, root))


def step_towards(x: ArrayLike, y: ArrayLike) -> Any:
    dtype = np.result_type(floats(x), y)
    x, y = np.broadcast_arrays(np.asarray(x, dtype), np.asarray(y, dtype))
    bits = x.copy().view(f"i{dtype.itemsize}")
    moved = np.asarray(bits + np.where((y > x) == (x > 0), 1, -1), bits.dtype).view(dtype)
    moved = np.where(x == 0, np.copysign(np.finfo(dtype).smallest_subnormal, y), moved)
    return unwrapped(np.where(np.isnan(x) | np.isnan(y), np.nan, np.where(x == y, y, moved)))


def split_exponent(x: ArrayLike) -> Any:
    import math

    pairs, shape = map_elements(math.frexp, [x])
    parts = np.array(pairs).reshape(*shape, 2)
    return unwrapped(parts[..., 0].astype(floats(x).dtype)), unwrapped(parts[..., 1].astype("i4"))


def is_not_a_time(x: ArrayLike) -> Any:
    x = np.asarray(x)
    if x.dtype.kind not in "Mm":
        raise TypeError("ufunc 'isnat' is only defined for np.datetime64 and np.timedelta64.")
    return x.view("i8") == -(2**63)


def count_bits(x: ArrayLike) -> Any:
    counts, shape = map_elements(int.bit_count, [x])
    return unwrapped(np.array(counts, "u1").reshape(shape))


# The inputs, the outputs and the function.
COMPOSED = {
    "cbrt": (1, 1, cube_root),
    "float_power": (2, 1, lambda x, y: np.power(np.multiply(x, np.float64(1)), y)),
    "logaddexp2": (2, 1, lambda x, y: np.maximum(x, y) + np.log2(1 + np.exp2(-abs(np.subtract(x, y))))),
    "heaviside": (2, 1, lambda x, y: unwrapped(np.where(np.equal(x, 0), y, np.maximum(np.sign(floats(x)), 0)))),
    "ldexp": (2, 1, lambda x, y: floats(x) * np.asarray(np.exp2(np.asarray(y, float)), floats(x).dtype)),
    "nextafter": (2, 1, step_towards),
    "spacing": (1, 1, lambda x: step_towards(x, np.copysign(np.inf, floats(x))) - x),
    "divmod": (2, 2, lambda x, y: (np.floor_divide(x, y), np.remainder(x, y))),
    "modf": (1, 2, lambda x: (np.copysign(np.fmod(np.where(np.isinf(x), 0, floats(x)), 1), x), np.trunc(floats(x)))),
    "frexp": (1, 2, split_exponent),
    "isnat": (1, 1, is_not_a_time),
    "bitwise_count": (1, 1, count_bits),
}


def __getattr__(name: str) -> Any:
    if np._names.HOME_OF.get(name) != "_ufunc_table":
        raise AttributeError(name)
    if name not in made:
        inputs, outputs, function = COMPOSED.get(name, (2 if name in BINARY else 1, 1, None))
        made[name] = ufunc(name, inputs, IDENTITIES.get(name), function, outputs)
    return made[name]
