"""What NumPy's functions and ufuncs make of a masked array. One that is not named here sees only the data."""

from __future__ import annotations

import numpy as np
from numpy._arguments import deliver
from numpy._masked_array import (
    MaskedArray,
    apply,
    getdata,
    getmask,
    getmaskarray,
    joint_mask,
    nomask,
    result_of,
    shrunk,
)
from numpy._overrides import METHODS, REDUCTIONS, bind, by_default, overrides_ufuncs, parameters
from numpy._statistics import weights_along

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from numpy._dispatch import Function
    from numpy._overrides import Arguments, Keywords
    from numpy.typing import AnyArray, ArrayLike, Axes


def call_ufunc(ufunc: Any, method: str, inputs: Arguments, options: Keywords) -> Any:
    out = options.pop("out", None)
    if any(overrides_ufuncs(one) and not isinstance(one, MaskedArray) for one in (*inputs, *(out or ()))):
        return NotImplemented
    options = {name: getdata(value) for name, value in options.items()}
    if out:
        options["out"] = tuple(map(getdata, out))
    if method == "outer":
        left, right = map(MaskedArray, inputs)
        method, inputs = "__call__", (left.reshape(left.shape + (1,) * right.ndim), right)
    if method == "__call__" and ufunc.signature is None:
        values, mask = apply(ufunc, inputs, options)
        mask = shrunk(mask) if ufunc.nin > 1 else mask
    else:
        values, mask = getattr(ufunc, method)(*map(getdata, inputs), **options), nomask
    results = [result_of(one, mask) for one in (values if ufunc.nout > 1 else (values,))]
    for place, target in enumerate(out or ()):
        if isinstance(target, MaskedArray):
            target._mask = getmaskarray(target)
            target._mask[...] = mask
        if target is not None:
            results[place] = target
    return tuple(results) if ufunc.nout > 1 else results[0]


def call(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    # The handlers find the arrays by position, however they were given.
    kwargs = dict(kwargs)
    for name in parameters(function)[len(args) :]:
        if name not in kwargs:
            break
        args = (*args, kwargs.pop(name))
    name = f"{function.__module__}.{function.__name__}".removeprefix("numpy.")
    if name in REPLACED:
        return REPLACED[name](*args, **kwargs)
    return HANDLERS.get(name, on_data)(function, args, kwargs)


def with_parts(part: Callable[[Any], Any], function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """Runs the function with some part of each masked array in its place."""
    takes_sequence = "*" in "".join(function._relevant)

    def replaced(value: Any) -> Any:
        if takes_sequence and type(value) in (list, tuple):
            return type(value)(map(replaced, value))
        return part(value) if isinstance(value, MaskedArray) else value

    return function._implementation(*map(replaced, args), **{name: replaced(value) for name, value in kwargs.items()})


def on_data(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    return with_parts(getdata, function, args, kwargs)


def on_present(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """A masked element counts as zero."""
    return with_parts(lambda a: a.filled(0), function, args, kwargs)


def as_it_is(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """The function heeds the mask by itself, as it uses only the array's methods and operators."""
    return function._implementation(*args, **kwargs)


def by_method(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    bound = bind(function, args, kwargs)
    if isinstance(bound.get("a"), MaskedArray):
        return by_default(function, args, kwargs)
    return (as_it_is if function.__name__ == "clip" else on_data)(function, args, kwargs)


def paired(data: Any, mask: Any, has_mask: bool = True) -> Any:
    """Joins a result for the data and one for the masks, either of which may be several arrays."""
    if isinstance(data, (list, tuple)):
        return type(data)(paired(part, its_mask, has_mask) for part, its_mask in zip(data, mask, strict=True))
    return MaskedArray(data, mask if has_mask else nomask) if isinstance(data, np.ndarray) else result_of(data, mask)


def rearranged(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """The mask of the first array moves as its elements do."""
    first, *others = args
    if not isinstance(first, MaskedArray):
        return on_data(function, args, kwargs)
    data, mask = (on_data(function, (part, *others), kwargs) for part in (first.data, getmaskarray(first)))
    return paired(data, mask, first.mask is not nomask)


def each_rearranged(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """There is one result for each array."""
    data, masks = (function._implementation(*map(part, args), **kwargs) for part in (getdata, getmaskarray))
    if not isinstance(data, tuple):
        return paired(data, masks)
    return tuple(
        paired(*parts) if isinstance(a, MaskedArray) else parts[0] for a, *parts in zip(args, data, masks, strict=True)
    )


def elementwise(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    return result_of(on_data(function, args, kwargs), joint_mask(args[:2]))


def spreading(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """A result is masked if a masked element went into it, which a NaN in that element's place shows."""

    def stand_in(a: MaskedArray, marker: float) -> AnyArray:
        return np.where(getmask(a), marker, np.arange(1.0, a.size + 1).reshape(a.shape))

    def mask_of(marked: Any, unmarked: Any) -> Any:
        if isinstance(marked, tuple):
            return tuple(map(mask_of, marked, unmarked))
        return np.isnan(marked) & ~np.isnan(unmarked)

    has_mask = any(getmask(one) is not nomask for one in (*args, *kwargs.values()))
    in_floats = {name: value for name, value in kwargs.items() if name != "dtype"}
    with np.errstate(all="ignore"):
        marked = with_parts(lambda a: stand_in(a, np.nan), function, args, in_floats)
        unmarked = with_parts(lambda a: stand_in(a, 0.5), function, args, in_floats)
        return paired(on_data(function, args, kwargs), mask_of(marked, unmarked), has_mask)


def losing_mask(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """NumPy gives a masked array with nothing masked. `numpy.ma` has the functions that keep the mask."""
    return result_of(on_data(function, args, kwargs), nomask)


def passing_nan(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    a, name = MaskedArray(args[0], copy=True), function.__name__.removeprefix("nan")
    if name.endswith(("sum", "prod")):
        a.data[a.data != a.data] = int(name.endswith("prod"))
    else:
        # A lane that has only NaN keeps it, to give NaN and not `masked`.
        is_nan, axis = a.data != a.data, bind(function, args, kwargs).get("axis")
        a.mask = a.mask | is_nan & ~np.all(is_nan | a.mask, axis, keepdims=True)
    result = getattr(np, name)(a, *args[1:], **kwargs)
    return result_of(result.data, shrunk(result.mask)) if name == "mean" and np.ndim(result) else result


def distinct(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """All masked elements are one value, which comes last."""
    a, *others = args
    if bind(function, args, kwargs).get("axis") is not None:
        return on_data(function, args, kwargs)
    values = np.ma.unique(a)
    ranks = np.where(getmask(a), len(values) - 1, values.compressed().searchsorted(a.data))
    found = function._implementation(ranks, *others, **kwargs)
    if not isinstance(found, tuple):
        return values
    return (values, *found[1:]) if type(found) is tuple else type(found)(values, *found[1:])


def sort(a: MaskedArray, axis: Axes = -1, kind: Any = None, order: Any = None, *, stable: Any = None) -> AnyArray:
    return np.ma.sort(a, axis, kind, order, stable=stable)


def ptp(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False) -> AnyArray:
    return MaskedArray(a).ptp(axis, out, keepdims=keepdims)


def put(a: ArrayLike, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    a.put(getdata(ind), v if isinstance(a, MaskedArray) else getdata(v), mode)


def extract(condition: ArrayLike, arr: ArrayLike) -> AnyArray:
    return np.take(np.ravel(arr), np.flatnonzero(condition))


def count_nonzero(a: MaskedArray, axis: Axes = None, *, keepdims: bool = False) -> AnyArray:
    return np.count_nonzero(a.data) if axis is None and not keepdims else a.astype(bool).sum(axis, keepdims=keepdims)


def polyval(p: ArrayLike, x: ArrayLike) -> AnyArray:
    return result_of(np.polyval(getdata(p), getdata(x)), getmask(x))


def allclose(a: ArrayLike, b: ArrayLike, *args: Any, **options: Any) -> bool:
    return bool(np.all(np.isclose(a, b, *args, **options)))


def average(
    a: ArrayLike, axis: Axes = None, weights: ArrayLike = None, returned: bool = False, *, keepdims: bool = False
) -> Any:
    """As in NumPy, the weights of masked elements stay in the divisor. `ma.average` leaves them out."""
    a = MaskedArray(a)
    if weights is None:
        result = a.mean(axis, keepdims=keepdims)
        total = np.float64(a.size / result.size)
    else:
        weights = weights_along(np.asanyarray(weights), a.shape, axis) * 1.0
        total = weights.sum(axis, keepdims=keepdims)
        if np.any(total == 0):
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        result = (a * weights).sum(axis, keepdims=keepdims) / total
    return (result, total + np.zeros(np.shape(result))) if returned else result


def apply_along_axis(func1d: Any, axis: Axes, arr: MaskedArray, *args: Any, **kwargs: Any) -> AnyArray:
    flat, results = arr.ravel(), []

    def data_of(places: np.ndarray) -> AnyArray:
        results.append(func1d(flat[places], *args, **kwargs))
        return getdata(results[-1])

    places = np.arange(arr.size).reshape(arr.shape)
    data, masks = np.apply_along_axis(data_of, axis, places), map(getmaskarray, results)
    return MaskedArray(data, shrunk(np.apply_along_axis(lambda _: next(masks), axis, places)))


def median(
    a: ArrayLike, axis: Axes = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False
) -> AnyArray:
    return deliver(np.ma.median(a, axis, None, overwrite_input, keepdims), out)


REPLACED: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (allclose, apply_along_axis, average, count_nonzero, extract, median, polyval, ptp, put, sort)
}

# fmt: off
NAMES_BY_HANDLER: dict[Callable[[Function, Arguments, Keywords], Any], tuple[str, ...]] = {
    by_method: (*REDUCTIONS, *(name for name in METHODS if name not in ("argpartition", "searchsorted"))),
    as_it_is: (
        "angle", "astype", "broadcast_arrays", "broadcast_to", "empty_like", "fix", "full_like", "imag", "isneginf",
        "isposinf", "isreal", "ix_", "lib.stride_tricks.sliding_window_view", "ones_like", "real", "trapezoid",
        "trim_zeros", "zeros_like",
    ),
    on_present: ("argwhere", "flatnonzero", "trace"),
    rearranged: (
        "array_split", "diagonal", "dsplit", "expand_dims", "flip", "fliplr", "flipud", "hsplit", "linalg.diagonal",
        "matrix_transpose", "moveaxis", "ravel", "roll", "rollaxis", "rot90", "split", "take_along_axis", "tile",
        "unstack", "vsplit",
    ),
    each_rearranged: ("atleast_1d", "atleast_2d", "atleast_3d", "meshgrid"),
    elementwise: ("isclose", "nan_to_num", "real_if_close"),
    spreading: (
        "diff", "ediff1d", "geomspace", "gradient", "kron", "linspace", "logspace", "polyadd", "polysub",
    ),
    passing_nan: (
        "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmedian", "nanmin", "nanprod",
        "nanstd", "nansum", "nanvar",
    ),
    distinct: ("unique", "unique_all", "unique_counts", "unique_inverse", "unique_values"),
    losing_mask: (
        "append", "block", "column_stack", "concatenate", "cumulative_prod", "cumulative_sum", "delete", "diagflat",
        "dstack", "hstack", "insert", "intersect1d", "linalg.inv", "linalg.pinv", "linalg.solve", "piecewise",
        "resize", "setdiff1d", "setxor1d", "stack", "union1d", "vstack",
    ),
}
# fmt: on
HANDLERS = {name: handler for handler, names in NAMES_BY_HANDLER.items() for name in names}
HANDLERS["diag"] = lambda function, args, kwargs: (rearranged if args[0].ndim == 2 else on_data)(function, args, kwargs)
