"""The locales C and C.UTF-8, which differ only in their encoding."""

from __future__ import annotations

import os as _os

__all__ = ["CHAR_MAX", "Error", "getencoding", "localeconv", "nl_langinfo", "setlocale", "strcoll", "strxfrm"]

CHAR_MAX = 127
LC_CTYPE, LC_NUMERIC, LC_TIME, LC_COLLATE, LC_MONETARY, LC_MESSAGES, LC_ALL = range(7)
CODESET = 14

_CATEGORIES = "LC_CTYPE LC_NUMERIC LC_TIME LC_COLLATE LC_MONETARY LC_MESSAGES".split()
_OTHER_CATEGORIES = "LC_PAPER LC_NAME LC_ADDRESS LC_TELEPHONE LC_MEASUREMENT LC_IDENTIFICATION".split()
_DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
_MONTHS = "January February March April May June July August September October November December".split()
# Each with glibc's number for it.
_ITEMS = {
    **{f"ABDAY_{n + 1}": (0x20000 + n, day[:3]) for n, day in enumerate(_DAYS)},
    **{f"DAY_{n + 1}": (0x20007 + n, day) for n, day in enumerate(_DAYS)},
    **{f"ABMON_{n + 1}": (0x2000E + n, month[:3]) for n, month in enumerate(_MONTHS)},
    **{f"MON_{n + 1}": (0x2001A + n, month) for n, month in enumerate(_MONTHS)},
    "AM_STR": (0x20026, "AM"),
    "PM_STR": (0x20027, "PM"),
    "D_T_FMT": (0x20028, "%a %b %e %H:%M:%S %Y"),
    "D_FMT": (0x20029, "%m/%d/%y"),
    "T_FMT": (0x2002A, "%H:%M:%S"),
    "T_FMT_AMPM": (0x2002B, "%I:%M:%S %p"),
    "ERA": (0x2002C, ""),
    "ERA_D_FMT": (0x2002E, ""),
    "ALT_DIGITS": (0x2002F, ""),
    "ERA_D_T_FMT": (0x20030, ""),
    "ERA_T_FMT": (0x20031, ""),
    "RADIXCHAR": (0x10000, "."),
    "THOUSEP": (0x10001, ""),
    "CRNCYSTR": (0x4000F, "-"),
    "YESEXPR": (0x50000, "^[yY]"),
    "NOEXPR": (0x50001, "^[nN]"),
}
_TEXTS = dict(_ITEMS.values())
globals().update({name: number for name, (number, _) in _ITEMS.items()})
__all__ += [*_ITEMS, *_CATEGORIES, "CODESET", "LC_ALL"]

_current = dict.fromkeys(_CATEGORIES + _OTHER_CATEGORIES, "C") | {"LC_CTYPE": "C.UTF-8"}


class Error(Exception):
    __module__ = "locale"


def _known(name: str) -> str | None:
    if name in ("C", "POSIX"):
        return "C"
    return name if name.startswith("C.") and name[2:].lower().replace("-", "") == "utf8" else None


def _from_environment(category: str) -> str:
    """A locale that is not here gives way to C.UTF-8, so that a program that only asks for the user's still runs."""
    name = _os.environ.get("LC_ALL") or _os.environ.get(category) or _os.environ.get("LANG")
    return _known(name or ("C.UTF-8" if category == "LC_CTYPE" else "C")) or "C.UTF-8"


def setlocale(category: int, locale: str | None = None, /) -> str:
    """Set the locale of a category, or only return it."""
    if category not in range(LC_ALL + 1):
        raise Error("locale query failed" if locale is None else "unsupported locale setting")
    if not isinstance(locale, str | None):
        raise TypeError(f"setlocale() argument 2 must be str or None, not {type(locale).__name__}")
    chosen = list(_current) if category == LC_ALL else [_CATEGORIES[category]]
    if locale is not None:
        parts = dict(part.partition("=")[::2] for part in locale.split(";")) if "=" in locale else {}
        names = {it: _known(parts.get(it, locale)) if locale else _from_environment(it) for it in chosen}
        if None in names.values():
            raise Error("unsupported locale setting")
        _current.update({it: str(name) for it, name in names.items()})
    if len({_current[it] for it in chosen}) == 1:
        return _current[chosen[0]]
    return ";".join(f"{it}={_current[it]}" for it in chosen)


def getencoding() -> str:
    """Return the encoding of the present locale."""
    return "ANSI_X3.4-1968" if _current["LC_CTYPE"] == "C" else "UTF-8"


def nl_langinfo(key: int, /) -> str:
    """Return one of the locale's words or formats."""
    if key != CODESET and key not in _TEXTS:
        raise ValueError("unsupported langinfo constant")
    return getencoding() if key == CODESET else _TEXTS[key]


def localeconv() -> dict[str, object]:
    """Return how the locale writes numbers and money."""
    counts = "int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space"
    return {
        **dict.fromkeys(["int_curr_symbol", "currency_symbol", "mon_decimal_point", "mon_thousands_sep"], ""),
        "mon_grouping": [],
        **dict.fromkeys(["positive_sign", "negative_sign"], ""),
        **dict.fromkeys([*counts.split(), "p_sign_posn", "n_sign_posn"], CHAR_MAX),
        "decimal_point": ".",
        "thousands_sep": "",
        "grouping": [],
    }


def strxfrm(string: str, /) -> str:
    """Return a key that sorts as the locale does, which is by code point."""
    if not isinstance(string, str):
        raise TypeError(f"argument must be str, not {type(string).__name__}")
    if "\0" in string:
        raise ValueError("embedded null character")
    return string


def strcoll(os1: str, os2: str, /) -> int:
    """Compare two strings as the locale does."""
    return (strxfrm(os1) > strxfrm(os2)) - (os1 < os2)
