"""Users' data as columns of doubles, whatever held it."""

from __future__ import annotations

from array import array

import _heimdall_plots as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from matplotlib._types import Array

    Column: TypeAlias = array[float]
    Shape: TypeAlias = tuple[int, ...]

NAN, INF = float("nan"), float("inf")
# The codes by which `native.project` knows a scale. The last two are followed by their parameters.
LOG, MASKED_LOG, SYMMETRIC_LOG, POWER = 1, 2, 3, 4


def column(packed: bytes) -> Column:
    return array("d", packed)


def is_many(value: Any) -> bool:
    shape = getattr(value, "shape", None)
    return hasattr(value, "__iter__") and not isinstance(value, str) if shape is None else shape != ()


def from_table(value: Any) -> Any:
    """An array for a frame, a series or an index of pandas. Anything else is left as it is."""
    return value.to_numpy() if hasattr(type(value), "to_numpy") and is_many(value) else value


def plain(value: Any, depth: int = 0) -> Any:
    """Nested lists of Python's own values."""
    value = from_table(value)
    if hasattr(value, "tolist"):
        kind = getattr(getattr(value, "dtype", None), "kind", "")
        if kind in ("M", "m"):
            value = value.astype(f"{kind}8[us]")
        return value.tolist()
    if depth > 4 or not is_many(value):
        return value
    if isinstance(value, range):
        native.reserve(len(value) * 80.0)
        return list(value)
    return [item if type(item) in (float, int, str) else plain(item, depth + 1) for item in value]


def read(value: Any) -> tuple[Column, Shape]:
    value = from_table(value)
    # A masked array lists what it hides as None, which is read as NaN and so leaves a gap.
    packed, shape = native.read(value.tolist() if hasattr(value, "filled") else value)
    return array("d", packed), shape


def table(value: Any) -> tuple[Column, Shape]:
    """The values row by row, and their shape."""
    try:
        return read(value)
    except (TypeError, ValueError):
        return read(plain(value))


def as_given(values: Column, given: Any) -> Any:
    """Integers again, if they came as integers: code formats what it reads back with `d`, or as it is."""
    if hasattr(given, "dtype"):
        is_whole = given.dtype.kind in "iu"
    else:
        is_whole = all(hasattr(each, "__index__") for each in (given if is_many(given) else [given]))
    # A masked value has become NaN.
    return [int(value) if value == value else value for value in values] if is_whole else values


def unmasked(value: Any) -> Column:
    """Without the values that a masked array hides."""
    return numbers(value.compressed() if hasattr(value, "compressed") else value)


def numbers(value: Any) -> Column:
    return table(value)[0]


def ramp(count: int, step: float = 1.0, start: float = 0.0) -> Column:
    return scaled(column(native.ramp(count)), step, start)


def spaced(first: float, last: float, count: int) -> Column:
    values = ramp(count, (last - first) / max(count - 1, 1), first)
    if count > 1:
        values[-1] = last
    return values


def scaled(values: Any, factor: float, offset: float = 0.0) -> Column:
    return array("d", native.project(values, (), factor, offset))


def added(first: Any, second: Any, factor: float = 1.0) -> Column:
    return array("d", native.add(first, second, factor))


def interleaved(*columns: Any) -> Column:
    """One value of each column in turn. A short column repeats."""
    return array("d", native.interleave(columns))


def broadcast(*columns: Column, names: Any = None) -> list[Column]:
    long = [(index, len(values)) for index, values in enumerate(columns) if len(values) != 1]
    for index, length in long:
        if length != long[0][1]:
            first, other = (repr(names[at]) if names else f"arg {at}" for at in (long[0][0], index))
            raise ValueError(
                "shape mismatch: objects cannot be broadcast to a single shape.  "
                f"Mismatch is between {first} with shape ({long[0][1]},) and {other} with shape ({length},)."
            )
    return [values * long[0][1] if long and len(values) == 1 else values for values in columns]


def datasets(value: Any) -> list[Any]:
    """One set of values, a list of sets, or the columns of an array."""
    if len(getattr(value, "shape", ())) == 2:
        return list(value.T)
    if hasattr(value, "shape") and getattr(getattr(value, "dtype", None), "kind", "O") != "O":
        return [value]
    items = list(value) if is_many(value) else [value]
    return items if items and is_many(items[0]) else [items]


def percentile(ordered: Column, percent: float) -> float:
    place = (len(ordered) - 1) * percent / 100
    low, high = ordered[int(place)], ordered[min(int(place) + 1, len(ordered) - 1)]
    return low + (high - low) * (place - int(place))


def as_array(values: Any, shape: Shape | None = None) -> Array:
    """For what goes back to the user. Only this loads numpy."""
    import numpy

    result: Array = numpy.array(values.tolist() if isinstance(values, array) else values)
    if shape is not None:
        result = result.reshape(shape)
    return result


def as_points(xs: Any, ys: Any) -> Array:
    return as_array(interleaved(xs, ys), (-1, 2))


def points(value: Any) -> tuple[Column, Column]:
    values, shape = table(value)
    if values and shape[-1:] != (2,):
        raise ValueError(f"points must have the shape (N, 2), not {shape}")
    return values[::2], values[1::2]
