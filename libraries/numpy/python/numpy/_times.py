"""Dates and durations. Each is a count of its unit in an `int64`, whose least value means "not a time"."""

from __future__ import annotations

import datetime
import re

import numpy as np
from numpy._arguments import unwrapped
from numpy._dispatch import dispatched
from numpy._fallback import COMPARISONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


NAT = -(2**63)
DAY = 86400 * 10**9
NANOSECONDS = {"W": 7 * DAY, "D": DAY, "h": 3600 * 10**9, "m": 60 * 10**9, "s": 10**9, "ms": 10**6, "us": 1000, "ns": 1}
# A duration in years or months is of the mean length.
MEAN_NANOSECONDS = NANOSECONDS | {"Y": DAY * 146097 // 400, "M": DAY * 146097 // 4800}
WORDS = {"Y": "years", "M": "months", "W": "weeks", "D": "days", "h": "hours", "m": "minutes", "s": "seconds"}
WORDS |= {"ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds", "generic": "generic time units"}
TIME = r"(\d\d)(?::(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?)?(?:Z|([+-])(\d\d):?(\d\d)?)?"
ISO = rf"(-?\d+)(?:-(\d\d)(?:-(\d\d)(?:[T ]{TIME})?)?)?"
EPOCH = datetime.datetime(1970, 1, 1)
MICROSECOND = datetime.timedelta(microseconds=1)
# The kind of each operation's result, by the kinds of its operands.
RESULT_KINDS = {
    "add": {"Mm": "M", "mM": "M", "Mi": "M", "iM": "M", "mm": "m", "mi": "m", "im": "m"},
    "subtract": {"Mm": "M", "Mi": "M", "MM": "m", "mm": "m", "mi": "m", "im": "m"},
    "multiply": {"mi": "m", "im": "m", "mf": "m", "fm": "m"},
    "divide": {"mi": "m", "mf": "m"},
    "floor_divide": {"mi": "m", "mf": "m"},
    "remainder": {"mm": "m"},
    "maximum": {"MM": "M", "mm": "m"},
    "minimum": {"MM": "M", "mm": "m"},
}


def days_of_months(months: Any) -> Any:
    """The first day of each month, both counted from 1970. It takes integers or arrays, as does its inverse."""
    # Years that start in March have their leap day last.
    year, month = divmod(months + 1970 * 12 - 2, 12)
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 719468


def months_of_days(days: Any) -> Any:
    guess = (days + 15) * 4800 // 146097
    return guess - (days_of_months(guess) > days)


def rescaled(counts: Any, source: Any, target: Any, is_date: bool) -> Any:
    if source == target or "generic" in (source, target):
        return counts
    if is_date and source in ("Y", "M"):
        months = counts * 12 if source == "Y" else counts
        if target in ("Y", "M"):
            return months // 12 if target == "Y" else months
        return rescaled(days_of_months(months), "D", target, True)
    if is_date and target in ("Y", "M"):
        return rescaled(months_of_days(rescaled(counts, source, "D", True)), "M", target, True)
    import math

    common = math.gcd(MEAN_NANOSECONDS[source], MEAN_NANOSECONDS[target])
    return counts * (MEAN_NANOSECONDS[source] // common) // (MEAN_NANOSECONDS[target] // common)


def parse(text: str) -> Any:
    """The count and the unit."""
    if text.lower() in ("", "nat"):
        return NAT, "generic"
    if text.lower() in ("now", "today"):
        now = datetime.datetime.now(datetime.UTC).isoformat()
        return parse(now[:19] if text.lower() == "now" else now[:10])
    if not (match := re.fullmatch(ISO, text.strip())):
        start = re.match(ISO, text)
        raise ValueError(f'Error parsing datetime string "{text}" at position {start.end() if start else 0}')
    *parts, fraction, sign, zone_hours, zone_minutes = match.groups()
    given = [int(part) for part in parts if part]
    year, month, day, hour, minute, second = given + [0, 1, 1, 0, 0, 0][len(given) :]
    months = (year - 1970) * 12 + month - 1
    days = days_of_months(months) + day - 1
    checks = {
        "Month": 1 <= month <= 12,
        "Day": day and days < days_of_months(months + 1),
        "Hours": hour < 24,
        "Minutes": minute < 60,
        "Seconds": second < 60,
    }
    for name, is_valid in checks.items():
        if not is_valid:
            raise ValueError(f'{name} out of range in datetime string "{text}"')
    minute -= int(sign + "1") * (int(zone_hours) * 60 + int(zone_minutes or 0)) if sign else 0
    unit = ("ms", "us", "ns")[(len(fraction) - 1) // 3] if fraction else "YMDhms"[len(given) - 1]
    nanoseconds = days * DAY + ((hour * 60 + minute) * 60 + second) * 10**9 + int((fraction or "").ljust(9, "0"))
    return rescaled(nanoseconds, "ns", unit, True), unit


def from_python(value: Any, is_date: bool) -> Any:
    """The count and the unit."""
    if isinstance(value, (np.datetime64, np.timedelta64)):
        return value._plain, value._dtype._unit
    if value is None or (isinstance(value, str) and value.lower() == "nat"):
        return NAT, "generic"
    if isinstance(value, (int, np.integer)) or (isinstance(value, str) and not is_date):
        return int(value), "generic"
    if isinstance(value, (str, bytes)):
        return parse(value if isinstance(value, str) else value.decode())
    if is_date and isinstance(value, datetime.datetime):
        return (value.replace(tzinfo=None) - (value.utcoffset() or 0 * MICROSECOND) - EPOCH) // MICROSECOND, "us"
    if is_date and isinstance(value, datetime.date):
        return value.toordinal() - EPOCH.toordinal(), "D"
    if not is_date and isinstance(value, datetime.timedelta):
        return value // MICROSECOND, "us"
    raise ValueError(f"Could not convert object to NumPy {'datetime' if is_date else 'timedelta'}")


def to_python(count: Any, dtype: DTypeLike) -> Any:
    unit = dtype._unit
    if count == NAT:
        return None
    if unit in ("ns", "generic") or (dtype.kind == "m" and unit in ("Y", "M")):
        return count
    try:
        span = rescaled(count, unit, "us", dtype.kind == "M") * MICROSECOND
        return span if dtype.kind == "m" else (EPOCH + span).date() if unit in ("Y", "M", "W", "D") else EPOCH + span
    except OverflowError:
        return count


def date_text(count: Any, unit: str) -> str:
    if count == NAT:
        return "NaT"
    days, rest = divmod(rescaled(count, unit, "ns", True), DAY)
    months, (seconds, fraction) = months_of_days(days), divmod(rest, 10**9)
    date = f"-{months % 12 + 1:02}-{days - days_of_months(months) + 1:02}"
    time = f"T{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"
    length = {"Y": 0, "M": 3, "W": 6, "D": 6, "h": 9, "m": 12, "s": 15, "ms": 19, "us": 22}.get(unit)
    return f"{1970 + months // 12:04}{(date + time)[:length]}"


def duration_text(count: Any, unit: str) -> str:
    return "NaT" if count == NAT else f"{count} {WORDS[unit]}"


def scalar_repr(x: ArrayLike) -> str:
    is_date, unit = x._dtype.kind == "M", x._dtype._unit
    value = repr(str(x)) if is_date or x._plain == NAT else x._plain
    has_unit = unit == "h" or x._plain == NAT if is_date else unit != "generic"
    return f"np.{type(x).__name__}({value}{f',{unit!r}' if has_unit else ''})"


def cast(a: ArrayLike, dtype: DTypeLike) -> Any:
    is_date, unit = dtype.kind == "M", dtype._unit
    if a.dtype.kind not in "Mm":
        if a.dtype.kind in "biuf":
            return np.where(a == a, a, NAT).astype("i8").view(dtype)
        pairs = [from_python(value, is_date) for value in a.ravel().tolist()]
        if unit == "generic":
            unit = min({own for _, own in pairs} - {"generic"}, key=MEAN_NANOSECONDS.__getitem__, default="generic")
        counts = [count if count == NAT else rescaled(count, own, unit, is_date) for count, own in pairs]
        return np.array(counts, "i8").reshape(a.shape).view(f"{dtype.kind}8[{unit}]")
    counts = a.view("i8")
    if dtype.kind in "Mm":
        unit = a.dtype._unit if unit == "generic" else unit
        moved = rescaled(np.where(counts == NAT, 0, counts), a.dtype._unit, unit, a.dtype.kind == "M")
        return np.where(counts == NAT, NAT, moved).view(f"{dtype.kind}8[{unit}]")
    if dtype.kind == "O":
        return np.fromiter([to_python(count, a.dtype) for count in counts.ravel().tolist()], object).reshape(a.shape)
    if dtype.kind in "US":
        if not dtype.itemsize:
            dtype = np.dtype(f"{dtype.kind}{len(date_text(0, a.dtype._unit)) + 18 if a.dtype.kind == 'M' else 21}")
        return np.array([str(x) for x in a.ravel()], dtype).reshape(a.shape)
    return counts.astype(dtype)


def apply(name: str, operands: Any) -> Any:
    """`None` if the operation has no meaning for these types."""
    kinds = "".join(a.dtype.kind for a in operands)
    if len(operands) == 1:
        counts, missing = operands[0].view("i8"), np.isnat(operands[0])
        if kinds == "m" and name in ("negative", "positive", "absolute"):
            return np.asarray(getattr(np, name)(counts)).view(operands[0].dtype)
        return {"isnan": missing, "isfinite": ~missing, "isinf": missing & False}.get(name)
    unit = np.result_type(*(a for a in operands if a.dtype.kind in "Mm"))._unit
    fixed = {a.dtype._unit in NANOSECONDS for a in operands if a.dtype._unit not in ("", "generic")}
    if len(fixed) > 1 and any(a.dtype.kind == "m" and a.dtype._unit in ("Y", "M") for a in operands):
        raise TypeError(f"ufunc '{name}' cannot mix a duration in months or years with the unit [{unit}]")
    x, y = (a.astype(f"{a.dtype.kind}8[{unit}]").view("i8") if a.dtype.kind in "Mm" else a for a in operands)
    missing, kinds, function = (x == NAT) | (y == NAT), kinds.replace("u", "i").replace("b", "i"), getattr(np, name)
    if name in COMPARISONS and kinds in ("MM", "mm", "mi", "im"):
        return np.where(missing, name == "not_equal", function(x, y))
    if kinds == "mm" and name in ("divide", "floor_divide"):
        return np.where(missing, np.nan if name == "divide" else 0, function(x, y))
    kind = RESULT_KINDS.get(name, {}).get(kinds)
    if kind is None:
        return None
    with np.errstate(all="ignore"):
        is_whole_division = name in ("divide", "floor_divide") and kinds == "mi"
        counts = np.asarray((x - np.fmod(x, y)) // y if is_whole_division else function(x, y))
        return np.where(missing | (counts != counts), NAT, counts.astype("i8")).view(f"{kind}8[{unit}]")


def arange(start: Any, stop: Any, step: Any, dtype: DTypeLike) -> np.ndarray:
    are_durations = isinstance(stop, (np.timedelta64, datetime.timedelta)) and not isinstance(start, np.datetime64)
    kind = dtype.kind if dtype else "m" if are_durations else "M"
    start, step = np.asarray(start, f"{kind}8"), np.asarray(step, "m8")
    stop = np.asarray(start + stop if kind == "M" and isinstance(stop, (int, np.timedelta64)) else stop, f"{kind}8")
    unit = dtype._unit if dtype and dtype._unit != "generic" else np.result_type(start, stop, step)._unit
    counts = (a.astype(f"{a.dtype.kind}8[{unit}]").view("i8").item() for a in (start, stop, step))
    return np.arange(*counts).view(f"{kind}8[{unit}]")


@dispatched("arr")
def datetime_as_string(arr: ArrayLike, unit: str | None = None) -> AnyArray:
    return unwrapped(np.asarray(arr, f"M8[{unit or 'generic'}]").astype(str))


def datetime_data(dtype: DTypeLike) -> tuple[str, int]:
    return np.dtype(dtype)._unit, 1
