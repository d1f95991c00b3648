"""Questions about types and their limits."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._dispatch import dispatched
from numpy._dtype import as_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


LITERALS = (int, float, complex)
WITH_DTYPE = (np.ndarray, np.generic)
ScalarType = (int, float, complex, bool, bytes, str, memoryview, *np._scalars.CONCRETE)
typecodes = {
    "Integer": "bhilqp",
    "UnsignedInteger": "BHILQ",
    "AllInteger": "bBhHiIlLqQp",
    "Float": "efd",
    "Complex": "FD",
    "AllFloat": "efdFD",
}


def promoted(left: Any, right: Any, is_literal: bool = False) -> np.dtype:
    is_number_as_text = is_literal and left.kind in "US"
    common: np.dtype | None = None if is_number_as_text else _numpy.promote(left, right, is_literal)
    if common is None:
        raise np.exceptions.DTypePromotionError(f"The DTypes {left} and {right} do not have a common DType.")
    return common


def promote_types(type1: Any, type2: Any) -> np.dtype:
    return promoted(as_dtype(type1), as_dtype(type2))


@dispatched("arrays_and_dtypes")
def result_type(*arrays_and_dtypes: Any) -> np.dtype:
    common: np.dtype | None = None
    for one in arrays_and_dtypes:
        if type(one) not in LITERALS:
            dtype = one.dtype if isinstance(one, WITH_DTYPE) else as_dtype(bool if type(one) is bool else one)
            common = dtype if common is None or common is dtype else promoted(common, dtype)
    for one in arrays_and_dtypes:
        if type(one) in LITERALS:
            common = as_dtype(type(one)) if common is None else promoted(common, as_dtype(type(one)), True)
    if common is None:
        raise ValueError("at least one array or dtype is required")
    return common


@dispatched("from_")
def can_cast(from_: Any, to: Any, casting: str = "safe") -> bool:
    source, target = result_type(from_), as_dtype(to)
    if source == target or casting == "unsafe":
        return True
    if casting in ("no", "equiv"):
        return False
    if _numpy.promote(source, target, False) == target or (target.kind in "US" and not target.itemsize):
        return True
    orders = [order for order in ("buifc", "SU", "M", "m") if source.kind in order and target.kind in order]
    return casting == "same_kind" and any(order.index(source.kind) <= order.index(target.kind) for order in orders)


@dispatched("a")
def min_scalar_type(a: ArrayLike) -> np.dtype:
    a = _numpy.asarray(a)
    if a.ndim or a.dtype.kind not in "iuf":
        return as_dtype(a.dtype)
    value = a.item()
    if a.dtype.kind == "f":
        return as_dtype(next((code for code in ("f2", "f4") if abs(value) <= float(finfo(code).max)), "f8"))
    codes = (f"{'i' if value < 0 else 'u'}{size}" for size in (1, 2, 4, 8))
    return as_dtype(next(code for code in codes if iinfo(code).min <= value <= iinfo(code).max))


def issubdtype(arg1: Any, arg2: Any) -> bool:
    ours, theirs = (x if isinstance(x, type) and issubclass(x, np.generic) else as_dtype(x).type for x in (arg1, arg2))
    return issubclass(ours, theirs)


def isdtype(dtype: DTypeLike, kind: Any) -> bool:
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    families = {
        "bool": "b",
        "signed integer": "i",
        "unsigned integer": "u",
        "integral": "iu",
        "real floating": "f",
        "complex floating": "c",
        "numeric": "iufc",
    }
    return as_dtype(dtype).kind in families[kind] if isinstance(kind, str) else as_dtype(dtype) == kind


def isscalar(element: ArrayLike) -> bool:
    import numbers

    return isinstance(element, (np.generic, str, bytes, numbers.Number))


def iterable(y: ArrayLike) -> bool:
    try:
        iter(y)
    except TypeError:
        return False
    return True


def isfortran(a: ArrayLike) -> bool:
    return a.T._contiguous and not a._contiguous


@dispatched("a", "b")
def may_share_memory(a: ArrayLike, b: ArrayLike) -> bool:
    def bound(x: ArrayLike, side: Any) -> Any:
        return x._offset + sum(
            side(0, (length - 1) * stride) for length, stride in zip(x.shape, x.strides, strict=True)
        )

    if not (isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a._shares(b) and a.size and b.size):
        return False
    return bool(bound(a, min) < bound(b, max) + b.itemsize and bound(b, min) < bound(a, max) + a.itemsize)


@dispatched("a", "b")
def shares_memory(a: ArrayLike, b: ArrayLike) -> bool:
    if not may_share_memory(a, b):
        return False

    def offsets(x: ArrayLike) -> Any:
        steps = zip(np.indices(x.shape, sparse=True), x.strides, strict=True)
        return np.sort(sum((places * stride for places, stride in steps), x._offset), None)

    ours, theirs = offsets(a), offsets(b)
    return bool(np.any(theirs.searchsorted(ours - b.itemsize, "right") < theirs.searchsorted(ours + a.itemsize)))


class iinfo:
    def __init__(self, int_type: Any) -> None:
        self.dtype = result_type(int_type)
        self.kind, self.bits = self.dtype.kind, self.dtype.itemsize * 8
        if self.kind not in "iu":
            raise ValueError(f"Invalid integer data type {self.kind!r}.")
        self.min = 0 if self.kind == "u" else -(1 << self.bits - 1)
        self.max = self.min + (1 << self.bits) - 1

    def __repr__(self) -> str:
        return f"iinfo(min={self.min}, max={self.max}, dtype={self.dtype})"

    def __str__(self) -> str:
        return f"Machine parameters for {self.dtype}\n{'-' * 63}\nmin = {self.min}\nmax = {self.max}\n{'-' * 63}\n"


class finfo:
    def __init__(self, dtype: DTypeLike) -> None:
        given = result_type(dtype)
        if given.kind not in "fc":
            raise ValueError(f"data type {given!r} not compatible with finfo")
        self.dtype = np.zeros((), given).real.dtype
        self.bits, number = self.dtype.itemsize * 8, self.dtype.type
        self.nmant, self.precision = {16: (10, 3), 32: (23, 6), 64: (52, 15)}[self.bits]
        self.nexp = self.iexp = self.bits - self.nmant - 1
        self.maxexp = 1 << self.nexp - 1
        self.minexp, self.machep, self.negep = 2 - self.maxexp, -self.nmant, -self.nmant - 1
        self.eps, self.epsneg = number(2.0**self.machep), number(2.0**self.negep)
        self.max = number((2 - 2.0**self.machep) * 2.0 ** (self.maxexp - 1))
        self.min, self.resolution = -self.max, number(10.0**-self.precision)
        self.tiny = self.smallest_normal = number(2.0**self.minexp)
        self.smallest_subnormal = number(2.0 ** (self.minexp - self.nmant))

    def __str__(self) -> str:
        lines = [
            f"precision = {self.precision}   resolution = {self.resolution!s}",
            f"machep = {self.machep}   eps =        {self.eps!s}",
            f"negep =  {self.negep}   epsneg =     {self.epsneg!s}",
            f"minexp = {self.minexp}   tiny =       {self.tiny!s}",
            f"maxexp = {self.maxexp}   max =        {self.max!s}",
            f"nexp =   {self.nexp}   min =        -max",
            f"smallest_normal = {self.tiny!s}   smallest_subnormal = {self.smallest_subnormal!s}",
        ]
        return "\n".join([f"Machine parameters for {self.dtype}", "-" * 63, *lines, "-" * 63, ""])

    def __repr__(self) -> str:
        return f"finfo(resolution={self.resolution!s}, min={self.min!s}, max={self.max!s}, dtype={self.dtype})"


def common_type(*arrays: AnyArray) -> Any:
    """The least inexact type that holds them all. An integer counts as a double."""
    return np.result_type(*(a.dtype if a.dtype.kind in "fc" else np.float64 for a in arrays)).type
