"""Making columns of times from strings, numbers and objects."""

from __future__ import annotations

import datetime

import _frame_dates
import _frame_objects
import numpy as np

import pandas as pd
from pandas._base import FLOAT64, INT64, MISSING, any_flagged, check_choice, filled, is_list_like, positions_of, warn
from pandas._columns.base import Plain
from pandas._columns.make import as_column, cast, put, single
from pandas._columns.masked import to_nullable
from pandas._columns.operators import operate
from pandas._dtypes import STR, unit_of
from pandas._missing import NaT
from pandas._times.columns import (
    TIME_DTYPES,
    DatetimeArray,
    PeriodArray,
    TimedeltaArray,
    datetimes,
    timedeltas,
    with_gaps,
)
from pandas._times.periods import Period
from pandas._times.reading import DURATION_UNITS, Reading, duration_unit
from pandas._times.scalars import Timedelta, Timestamp, is_time_gap
from pandas._times.zones import NANOSECONDS, UTC, as_zone, finer, moved
from pandas.errors import OutOfBoundsDatetime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._tables.table import DataFrame
    from pandas._types import Dtype


FORMAT_ADVICE = """You might want to try:
    - passing `format` if your strings have a consistent format;
    - passing `format='ISO8601'` if your strings are all ISO8601 but not necessarily in exactly the same format;
    - passing `format='mixed'`, and the format will be inferred for each element individually. \
You might want to use `dayfirst` alongside this."""
MIXED_ZONES = (
    "Mixed timezones detected. Pass utc=True in to_datetime or tz='UTC' in DatetimeIndex to convert to a common "
    "timezone."
)


def times_from_numpy(values: Any) -> Column:
    kind, unit = values.dtype.kind, values.dtype._unit
    dtype = TIME_DTYPES[kind, unit if unit in NANOSECONDS else "s"]
    return (DatetimeArray if kind == "M" else TimedeltaArray)(values.astype(dtype).view(INT64), dtype)


def ticks_of(scalars: list[Any]) -> tuple[Any, str]:
    unit = finer("s", *{one._unit for one in scalars if one is not NaT})
    size = NANOSECONDS[unit]
    return positions_of([MISSING if one is NaT else one._nanos // size for one in scalars]), unit


def datetimes_from_objects(items: list[Any]) -> Column | None:
    """Gives `None` if they are in several zones."""
    times = list(map(Timestamp, items))
    zones = {str(time.tzinfo): time.tzinfo for time in times if time is not NaT}
    return datetimes(*ticks_of(times), *zones.values()) if len(zones) < 2 else None


def timedeltas_from_objects(items: list[Any]) -> Column:
    return timedeltas(*ticks_of(list(map(Timedelta, items))))


def ticks_from_numbers(column: Column, unit: str | None) -> tuple[Any, str]:
    size, missing = duration_unit(unit or "ns"), column.isna()
    values = with_gaps(column._data, missing, 0)
    whole = values.astype(INT64)
    stored = "ns" if size == 1 or any_flagged(whole != values) else "us"
    scale = size // NANOSECONDS[stored]
    if any_flagged(abs(values) > -MISSING // scale - 1):
        raise OutOfBoundsDatetime(f"cannot convert input with unit '{unit}'")
    ticks = whole * scale
    if stored == "ns" and size > 1:
        ticks += np.rint(np.round(values - whole, len(str(size)) - 1) * size).astype(INT64)
    return with_gaps(ticks, missing, MISSING), stored


def each_distinct_time(column: Column, convert: Any, errors: str) -> tuple[list[Any], Any]:
    """`convert` of each distinct value, and the code of each row."""

    def attempt(item: Any) -> Any:
        try:
            return NaT if is_time_gap(item) else convert(item)
        except (ValueError, TypeError):
            if errors == "raise":
                raise
            return NaT

    codes, firsts = column._factorize()
    return list(map(attempt, column._take(firsts).tolist())), codes


def guessed_format(column: Column, dayfirst: bool, yearfirst: bool) -> Any:
    first = next(
        (
            item
            for item in map(column._at, range(len(column)))
            if not is_time_gap(item) and item not in ("now", "today")
        ),
        None,
    )
    if not isinstance(first, str):
        return None
    try:
        found = Reading(first, dayfirst, yearfirst).format
    except ValueError:
        found = None
    if found is None:
        if len(column) > 1:
            warn(
                "Could not infer format, so each element will be parsed individually, falling back to `dateutil`. "
                "To ensure parsing is consistent and as-expected, please specify a format."
            )
    elif found.startswith("%d") and "%m" in found and not dayfirst:
        warn(
            f"Parsing dates in {found} format when dayfirst=False (the default) was specified. Pass "
            "`dayfirst=True` or specify a format to silence this warning."
        )
    return found


def by_format(text: str, format: str, exact: bool) -> Timestamp:
    if text in ("now", "today"):
        return Timestamp.now()
    if format == "ISO8601":
        raise ValueError(f"Time data {text} is not ISO8601 format. {FORMAT_ADVICE}")
    complaint = f'time data "{text}" doesn\'t match format "{format}"'
    for start in range(1 if exact else len(text)):
        try:
            time = datetime.datetime.strptime(text[start:], format)
            return Timestamp(time, tz=UTC if "%Z" in format else None)
        except ValueError as error:
            head, _, rest = str(error).partition("unconverted data remains: ")
            if not head and not exact:
                return by_format(text[start : -len(rest)], format, True)
            if not head:
                complaint = f'unconverted data remains when parsing with format "{format}": "{rest}"'
            elif "match" not in head:
                complaint = head
    raise ValueError(f"{complaint}. {FORMAT_ADVICE}")


def in_one_zone(times: list[Any], utc: bool) -> Column:
    found = datetimes(*ticks_of(times), UTC) if utc else datetimes_from_objects(times)
    if found is None:
        raise ValueError(MIXED_ZONES)
    return found


def natively_parsed(column: Column, format: str, utc: bool) -> Column | None:
    parsed = _frame_dates.parse(column._text, None if format == "ISO8601" else format)
    if parsed is None:
        return None
    ticks, unit, offsets = parsed
    if offsets is None:
        return datetimes(ticks, unit, UTC if utc else None)
    distinct = Plain(offsets[ticks != MISSING])._unique().tolist()
    if len(distinct) > 1 and not utc:
        raise ValueError(MIXED_ZONES)
    return datetimes(
        moved(ticks, np.where(offsets == MISSING, 0, offsets) * -(10**9 // NANOSECONDS[unit])),
        unit,
        UTC if utc else as_zone(distinct[0]),
    )


def to_datetimes(
    column: Column,
    errors: str = "raise",
    dayfirst: bool = False,
    yearfirst: bool = False,
    utc: bool = False,
    format: str | None = None,
    exact: bool = True,
    unit: str | None = None,
) -> Column:
    if column._kind == "C":
        return to_datetimes(column.categories._values, errors, dayfirst, yearfirst, utc, format, exact, unit)._pick(
            column._data
        )
    if column._kind == "O" and (inferred := as_column(column.tolist()))._kind in "TMiuf":
        column = inferred
    if column._kind in "mbP" and errors == "raise":
        raise TypeError(f"dtype {column.dtype} cannot be converted to datetime64[ns]")
    if column._kind == "T" and unit is not None:
        column = as_column(pd.to_numeric(column, errors))
    if column._kind in "iuf":
        if format is None:
            column = (
                datetimes(*ticks_from_numbers(column, unit))
                if not column._all_na() or not len(column)
                else datetimes(filled(len(column), MISSING), "s")
            )
        else:
            column = cast(to_nullable(column), STR)
    if column._kind == "M":
        return column if not utc else column.tz_convert(UTC) if column.tz else column.tz_localize(UTC)
    if format is None:
        format = guessed_format(column, dayfirst, yearfirst)

    def convert(item: Any) -> Any:
        if not isinstance(item, str) or item in ("now", "today"):
            return Timestamp(item, unit=unit)
        if format not in (None, "mixed"):
            return by_format(item, format, exact)
        read = Reading(item, dayfirst, yearfirst)
        return Timestamp._of(
            read.clock_nanos() - (read.offset or 0) * 10**9,
            "ns" if read.precision == "nanosecond" else "us",
            as_zone(read.offset),
        )

    if (
        column._kind == "T"
        and format is not None
        and (found := natively_parsed(column, "ISO8601" if format == "mixed" else format, utc)) is not None
    ):
        failed = _frame_objects.flagged(found.isna() ^ column.isna())
        if not len(failed) or (errors == "coerce" and exact and format != "mixed"):
            return found
        if len(failed) < len(column):
            times, codes = each_distinct_time(column._take(failed), convert, errors)
            rest = in_one_zone(times, utc)._pick(codes)
            if not rest._all_na() and str(rest.tz) != str(found.tz):
                raise ValueError(MIXED_ZONES)
            return put(found, failed, rest, True)
    times, codes = each_distinct_time(column, convert, errors)
    return in_one_zone(times, utc)._pick(codes)


def to_timedeltas(column: Column, unit: str | None = None, errors: str = "raise") -> Column:
    if column._kind == "O" and (inferred := as_column(column.tolist()))._kind in "miuf":
        column = inferred
    if column._kind == "m":
        return column
    if column._kind in "iuf":
        return timedeltas(*ticks_from_numbers(column, unit))
    if column._kind == "M":
        raise TypeError(f"dtype {column.dtype} cannot be converted to timedelta64[ns]")
    if column._kind == "T" and unit is not None:
        raise ValueError("unit must not be specified if the input contains a str")
    durations, codes = each_distinct_time(column, lambda item: Timedelta(item, unit), errors)
    return timedeltas(*ticks_of(durations))._pick(codes)


def cast_to_times(column: Any, dtype: Dtype, keeps_unit: bool = False) -> Column:
    unit, tz = unit_of(dtype), getattr(dtype, "tz", None)
    if unit == "generic":
        raise ValueError(f"The '{dtype}' dtype has no unit. Please pass in '{dtype}[ns]' instead.")
    if unit not in NANOSECONDS:
        raise (TypeError if dtype.kind == "M" else ValueError)(
            f"Cannot cast {type(column).__name__} to dtype {dtype}. Supported resolutions are 's', 'ms', 'us', 'ns'"
        )
    if column._kind in "iuf":
        ticks = with_gaps(with_gaps(column._data, column.isna(), 0).astype(INT64), column.isna(), MISSING)
        return datetimes(ticks, unit, tz) if dtype.kind == "M" else timedeltas(ticks, unit)
    if dtype.kind == "m":
        found = to_timedeltas(column)
    else:
        if column._kind == "M" and (column.tz is None) != (tz is None):
            change, advice = (
                ("naive dtype to timezone-aware", "obj.tz_localize instead or series.dt.tz_localize instead")
                if tz
                else (
                    "aware dtype to timezone-naive",
                    "obj.tz_localize(None) or obj.tz_convert('UTC').tz_localize(None) instead.",
                )
            )
            raise TypeError(f"Cannot use .astype to convert from timezone-{change} dtype. Use {advice}")
        found = column.to_timestamp() if column._kind == "P" else to_datetimes(column, format="mixed")
        found = found.tz_localize(tz) if found.tz is None else found.tz_convert(tz) if tz or not keeps_unit else found
    return found if keeps_unit else found.as_unit(unit)


def to_periods(column: Column, dtype: Dtype) -> Column:
    if column._kind == "M":
        return column.to_period(dtype.freq)
    if column._kind == "P":
        return column.asfreq(dtype.span)
    periods, codes = each_distinct_time(column, lambda item: Period(item, dtype.span), "raise")
    return PeriodArray(positions_of([getattr(one, "ordinal", MISSING) for one in periods]), dtype)._pick(codes)


def assembled(frame: DataFrame, errors: str, utc: bool) -> Any:
    parts = {
        {"ms": "ms", "us": "us", "ns": "ns"}.get(str(name).lower(), str(name).lower().removesuffix("s")): pd.to_numeric(
            values, errors
        )
        for name, values in frame.items()
    }
    if absent := sorted({"year", "month", "day"} - set(parts)):
        raise ValueError(
            f"to assemble mappings requires at least that [year, month, day] be specified: [{','.join(absent)}] "
            "is missing"
        )
    if extra := sorted(set(parts) - {"year", "month", *DURATION_UNITS}):
        raise ValueError(f"extra keys have been passed to the datetime assemblage: [{','.join(extra)}]")
    year, month, day = (parts.pop(name).astype(FLOAT64) for name in ("year", "month", "day"))
    result = to_datetime(year * 10_000 + month * 100 + day, errors, utc=utc, format="%Y%m%d")
    for name, values in parts.items():
        result = result + to_timedelta(values, name)
    return result.rename(None)


def converted(arg: Any, convert: Any) -> Any:
    """A function of a column, applied to a series, a list or a scalar."""
    if isinstance(arg, pd.Series):
        return arg._with([convert(arg._values)])
    if is_list_like(arg):
        return pd._late.index_of(convert(as_column(arg)), getattr(arg, "name", None))
    return convert(single(arg))._at(0)


def to_datetime(
    arg: Any,
    errors: str = "raise",
    dayfirst: bool = False,
    yearfirst: bool = False,
    utc: bool = False,
    format: str | None = None,
    exact: bool = True,
    unit: str | None = None,
    origin: Any = "unix",
    cache: bool = True,
) -> Any:
    del cache
    check_choice("errors", errors, "raise", "coerce")
    if isinstance(arg, (dict, pd.DataFrame)):
        return assembled(pd.DataFrame(arg), errors, utc)
    if isinstance(arg, pd.DatetimeIndex) and not utc:
        return arg
    if isinstance(origin, str) and origin == "unix":
        return converted(
            arg, lambda column: to_datetimes(column, errors, dayfirst, yearfirst, utc, format, exact, unit)
        )
    if isinstance(origin, str) and origin == "julian":
        return to_datetime(np.subtract(arg, 2440587.5), errors, utc=utc, unit=unit)
    return converted(
        arg,
        lambda column: operate(
            "add", to_timedeltas(column, unit, errors), Timestamp(origin, unit=unit, tz=UTC if utc else None)
        ),
    )


def to_timedelta(arg: Any, unit: str | None = None, errors: str = "raise") -> Any:
    check_choice("errors", errors, "raise", "coerce")
    return converted(arg, lambda column: to_timedeltas(column, unit, errors))
