"""Assertions about arrays."""

from __future__ import annotations

import operator

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


__getattr__ = np._names.absent_from(__name__)


def _report(
    header: str, remarks: Any, err_msg: Any, operands: Any, verbose: Any, names: Any = ("ACTUAL", "DESIRED")
) -> Any:
    note = str(err_msg) + remarks
    is_short = "\n" not in note and len(note) < 79 - len(header)
    lines = ["", header + ((" " if is_short else "\n") + note if note else "")]
    for name, operand in zip(names, operands if verbose else (), strict=False):
        text = np.array_repr(operand, precision=6) if isinstance(operand, np.ndarray) else repr(operand)
        lines.append(f" {name}: " + ("\n".join(text.splitlines()[:3]) + "..." if text.count("\n") > 3 else text))
    return AssertionError("\n".join(lines))


def _differences(x: ArrayLike, y: ArrayLike, is_wrong: Any, names: Any) -> Any:
    x, y, is_wrong = np.broadcast_arrays(x, y, is_wrong)
    count = int(is_wrong.sum())
    lines = ["", f"Mismatched elements: {count} / {x.size} ({100 * count / x.size:.3g}%)"]
    if x.ndim:
        lines.append(
            "Mismatch at index:"
            if count == 1
            else "Mismatch at indices:"
            if count <= 5
            else "First 5 mismatches are at indices:"
        )
        lines += [
            f" {place}: {x[tuple(place)]!s} ({names[0]}), {y[tuple(place)]!s} ({names[1]})"
            for place in np.argwhere(is_wrong)[:5].tolist()
        ]
    if x.dtype.kind in "iufc" and y.dtype.kind in "iufc":
        x, y = x[is_wrong], y[is_wrong]
        gaps = np.minimum(x - y, y - x) if (x - y).dtype.kind == "u" else abs(x - y)
        shares = (gaps[y != 0] / abs(y[y != 0])).max() if y.any() else np.inf
        lines.append(f"Max absolute difference among violations: {np.array2string(gaps.max())}")
        lines.append(f"Max relative difference among violations: {np.array2string(shares)}")
    return "\n".join(lines)


def _compare(
    holds: Any,
    actual: ArrayLike,
    desired: ArrayLike,
    header: str,
    err_msg: Any,
    verbose: Any,
    strict: bool = False,
    equal_nan: bool = True,
    names: Any = ("ACTUAL", "DESIRED"),
) -> None:
    x, y, remarks = np.asarray(actual), np.asarray(desired), None
    is_masked = np.ma.getmask(actual) | np.ma.getmask(desired)
    if x.shape != y.shape and (strict or (x.ndim and y.ndim)):
        remarks = f"\n(shapes {x.shape}, {y.shape} mismatch)"
    elif strict and x.dtype != y.dtype:
        remarks = f"\n(dtypes {x.dtype}, {y.dtype} mismatch)"
    elif equal_nan and np.any(((x != x) != (y != y)) & ~is_masked):
        remarks = "\nnan location mismatch:"
    else:
        with np.errstate(all="ignore"):
            if np.any(is_wrong := np.logical_not(holds(x, y) | (equal_nan & (x != x)) | is_masked)):
                remarks = _differences(x, y, is_wrong, names)
    if remarks:
        raise _report(header, remarks, err_msg, (x, y), verbose, names)


def assert_allclose(
    actual: ArrayLike,
    desired: ArrayLike,
    rtol: Any = 1e-07,
    atol: Any = 0,
    equal_nan: bool = True,
    err_msg: str = "",
    verbose: bool = True,
    *,
    strict: bool = False,
) -> None:
    header = f"Not equal to tolerance rtol={rtol:g}, atol={atol:g}"
    _compare(lambda x, y: np.isclose(x, y, rtol, atol), actual, desired, header, err_msg, verbose, strict, equal_nan)


def assert_array_equal(
    actual: ArrayLike, desired: ArrayLike, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    _compare(operator.eq, actual, desired, "Arrays are not equal", err_msg, verbose, strict)


def assert_array_less(
    x: ArrayLike, y: ArrayLike, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    _compare(operator.lt, x, y, "Arrays are not strictly ordered `x < y`", err_msg, verbose, strict, names=("x", "y"))


def assert_array_almost_equal(
    actual: ArrayLike, desired: ArrayLike, decimal: int = 6, err_msg: str = "", verbose: bool = True
) -> None:
    header = f"Arrays are not almost equal to {decimal} decimals"
    _compare(
        lambda x, y: (x == y) | (abs(x * 1.0 - y) < 1.5 * 10.0**-decimal), actual, desired, header, err_msg, verbose
    )


def assert_almost_equal(
    actual: ArrayLike, desired: ArrayLike, decimal: int = 7, err_msg: str = "", verbose: bool = True
) -> None:
    try:
        assert_array_almost_equal(actual, desired, decimal, err_msg, verbose)
    except AssertionError:
        if np.ndim(actual) or np.ndim(desired):
            raise
        raise _report(
            f"Arrays are not almost equal to {decimal} decimals", "", err_msg, (actual, desired), verbose
        ) from None


def assert_approx_equal(
    actual: ArrayLike, desired: ArrayLike, significant: int = 7, err_msg: str = "", verbose: bool = True
) -> None:
    if actual != desired and not abs(actual - desired) < 10.0 ** (
        np.floor(np.log10((abs(actual) + abs(desired)) / 2)) - significant + 1
    ):
        raise _report(
            f"Items are not equal to {significant} significant digits:", "", err_msg, (actual, desired), verbose
        )


def assert_equal(
    actual: ArrayLike, desired: ArrayLike, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    if isinstance(actual, dict) and isinstance(desired, dict) and actual.keys() == desired.keys():
        for key in desired:
            assert_equal(actual[key], desired[key], f"key={key!r}\n{err_msg}", verbose)
    elif isinstance(actual, (list, tuple)) and isinstance(desired, (list, tuple)) and len(actual) == len(desired):
        for n, pair in enumerate(zip(actual, desired, strict=True)):
            assert_equal(*pair, f"item={n}\n{err_msg}", verbose)
    elif isinstance(actual, np.ndarray) or isinstance(desired, np.ndarray):
        assert_array_equal(actual, desired, err_msg, verbose, strict=strict)
    elif np.any(actual != desired) and not (actual != actual and desired != desired):
        raise _report("Items are not equal:", "", err_msg, (actual, desired), verbose)


def assert_(val: ArrayLike, msg: str = "") -> None:
    if not val:
        raise AssertionError(msg)


def _case() -> Any:
    import unittest

    return unittest.TestCase()


def assert_raises(*args: Any, **kwargs: Any) -> Any:
    return _case().assertRaises(*args, **kwargs)


def assert_raises_regex(*args: Any, **kwargs: Any) -> Any:
    return _case().assertRaisesRegex(*args, **kwargs)
