"""Element-wise operations that no native kernel takes: those on objects, text, times and records."""

from __future__ import annotations

import math
import operator

import numpy as np
from numpy._arguments import unwrapped
from numpy._ufunc import map_elements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


COMPARISONS = {
    "equal": "eq",
    "not_equal": "ne",
    "less": "lt",
    "less_equal": "le",
    "greater": "gt",
    "greater_equal": "ge",
}
# fmt: off
OPERATORS = {
    "add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv", "floor_divide": "floordiv",
    "remainder": "mod", "power": "pow", "bitwise_and": "and_", "bitwise_or": "or_", "bitwise_xor": "xor",
    "left_shift": "lshift", "right_shift": "rshift", "negative": "neg", "positive": "pos", "absolute": "abs",
    "invert": "invert",
}
# fmt: on
ON_OBJECTS = {name: getattr(operator, ours) for name, ours in OPERATORS.items()}
ON_OBJECTS |= {name: getattr(operator, ours) for name, ours in COMPARISONS.items()}
ON_OBJECTS |= {"maximum": max, "minimum": min, "fmax": max, "fmin": min, "gcd": math.gcd, "lcm": math.lcm}
ON_OBJECTS |= {"floor": math.floor, "ceil": math.ceil, "trunc": math.trunc, "square": lambda x: x * x}
ON_OBJECTS |= {"sign": lambda x: (x > 0) - (x < 0), "reciprocal": lambda x: 1 / x, "logical_not": operator.not_}
ON_OBJECTS |= {"logical_and": lambda x, y: x and y, "logical_or": lambda x, y: x or y}


def apply(name: str, operands: Any) -> Any:
    kinds = "".join(a.dtype.kind for a in operands)
    result = None
    if "O" in kinds and not name.startswith("is"):
        result = on_objects(name, operands)
    elif "M" in kinds or "m" in kinds:
        from numpy import _times

        result = _times.apply(name, operands)
    elif name.startswith("logical") and set(kinds) & {"U", "S"}:
        result = getattr(np, name)(*(a.astype(bool) for a in operands))
    elif kinds in ("UU", "SS") and name == "add":
        joined, shape = map_elements(operator.add, operands)
        length = sum(a.itemsize for a in operands) // (4 if kinds == "UU" else 1)
        result = np.array(joined, f"{kinds[0]}{length}").reshape(shape)
    elif kinds == "VV" and name in ("equal", "not_equal"):
        same, shape = map_elements(ON_OBJECTS[name], operands)
        result = np.array(same, bool).reshape(shape)
    if result is None and name in ("equal", "not_equal"):
        result = np.full(np.broadcast_shapes(*(a.shape for a in operands)), name == "not_equal")
    if result is None:
        raise refusal(name, operands)
    return unwrapped(np.asarray(result))


def refusal(name: str, operands: Any) -> Any:
    kinds, types = {a.dtype.kind for a in operands}, [repr(a.dtype) for a in operands]
    if len(operands) == 2 and kinds & {"M", "m"}:
        return np.exceptions.UFuncTypeError(f"ufunc '{name}' cannot use operands with types {' and '.join(types)}")
    if kinds & {"U", "S"} and (name in COMPARISONS or name in ("add", "subtract", "multiply", "maximum", "minimum")):
        return np.exceptions.UFuncTypeError(
            f"ufunc '{name}' did not contain a loop with signature matching types ({', '.join(types)}) -> None"
        )
    return TypeError(
        f"ufunc '{name}' not supported for the input types, and the inputs could not be safely coerced to any "
        "supported types according to the casting rule ''safe''"
    )


def on_objects(name: str, operands: Any) -> Any:
    def by_method(x: ArrayLike, *others: Any) -> Any:
        if not hasattr(x, name):
            raise TypeError(
                f"loop of ufunc does not support argument 0 of type {type(x).__name__} which has no callable "
                f"{name} method"
            )
        return getattr(x, name)(*others)

    results, shape = map_elements(ON_OBJECTS.get(name, by_method), operands)
    return np.fromiter(results, bool if name in COMPARISONS else object).reshape(shape)
