"""Reading one date or duration as people write it, and naming the format that it is in."""

from __future__ import annotations

import datetime
import itertools

from pandas._times.zones import DAY, EPOCH, delta_nanos
from pandas.errors import DateParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


MONTH_NAMES = "January February March April May June July August September October November December".split()
DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
NOT_A_TIME = ("", "NaT", "nat", "NAT", "nan", "NaN", "NAN")
MONTH_WORDS = {"sept": (9, None)} | {
    word.lower(): (number, letter)
    for number, name in enumerate(MONTH_NAMES, 1)
    for word, letter in ((name[:3], "%b"), (name, "%B"))
}
DAY_WORDS = {word.lower(): letter for name in DAY_NAMES for word, letter in ((name[:3], "%a"), (name, "%A"))}
FILLERS = ("h", "at", "on", "and", "of", "st", "nd", "rd", "th", "t")
DURATION_UNITS = {
    word: size
    for size, words in (
        (7 * DAY, "W w"),
        (DAY, "D d day days"),
        (3600 * 10**9, "h hr hour hours"),
        (60 * 10**9, "m min minute minutes"),
        (10**9, "s sec second seconds"),
        (10**6, "ms milli millis millisecond milliseconds"),
        (1000, "us µs micro micros microsecond microseconds"),
        (1, "ns nano nanos nanosecond nanoseconds"),
    )
    for word in words.split()
}

EARLIEST: dict[str, Any] = {"year": 1, "month": 1, "day": 1}


class Reading:
    """The parts of a written time. `format` is `None` where `strptime` has no way to say it."""

    offset: int | None
    fields: dict[str, Any]

    def __init__(self, text: str, dayfirst: bool = False, yearfirst: bool = False) -> None:
        self.fields: dict[str, int] = {}
        self.nanos, self.offset, self.precision = 0, None, "year"
        self.tokens = [
            "".join(run)
            for _, run in itertools.groupby(
                text.strip(), lambda one: (one.isdigit(), one.isalpha(), one if not one.isalnum() else "")
            )
        ]
        self.letters: list[Any] = [token.replace("%", "%%") for token in self.tokens]
        try:
            if not self._read_quarter(text.strip().upper()):
                self._place_date(self._read_tokens(), dayfirst, yearfirst)
            self.time = datetime.datetime(**EARLIEST | self.fields, microsecond=self.nanos // 1000)
        except (KeyError, IndexError):
            raise DateParseError(f"Unknown datetime string format, unable to parse: {text}") from None
        except (ValueError, OverflowError) as error:
            raise DateParseError(f"{error}: {text}") from None
        self.format = None if None in self.letters else "".join(self.letters)
        if self.precision == "year":
            self.precision = next(
                name for name in ("second", "minute", "hour", "day", "month", "year") if name in self.fields
            )

    def _read_quarter(self, text: str) -> bool:
        left, letter, right = text.replace("-", "").replace(" ", "").partition("Q")
        year, quarter = (right, left) if len(left) == 1 else (right[1:], right[:1]) if not left else (left, right)
        if not (letter and year.isdigit() and len(year) in (2, 4) and quarter in ("1", "2", "3", "4")):
            return False
        self.fields, self.precision, self.letters = (
            {"year": int(year) + 2000 * (len(year) == 2), "month": 3 * int(quarter) - 2},
            "quarter",
            [None],
        )
        return True

    def _next(self, place: int) -> str:
        return self.tokens[place].lower() if place < len(self.tokens) else ""

    def _read_tokens(self) -> list[int]:
        """Takes the time of day and the words, and gives the places of the numbers of the date."""
        dates: list[Any]
        dates, place = [], 0
        while place < len(self.tokens):
            token, has_clock = self._next(place), "hour" in self.fields
            half = self._next(place + 1 + (self._next(place + 1) == " "))
            if token.isdigit():
                if not has_clock and (
                    self._next(place + 1) == ":" or half in ("am", "pm", "h") or len(dates) == 3 or "day" in self.fields
                ):
                    place = self._read_clock(place)
                elif len(token) in (8, 12, 14) and not self.fields and not dates:
                    self._unpack(place, "YmdHMS")
                else:
                    dates.append(place)
            elif token in MONTH_WORDS:
                self.letters[place] = MONTH_WORDS[token][1]
                dates.append(place)
            elif token in DAY_WORDS:
                self.letters[place] = DAY_WORDS[token]
            elif token in ("am", "pm") and self.fields["hour"] <= 12:
                self.fields["hour"] = self.fields["hour"] % 12 + 12 * (token == "pm")
                self.letters = [
                    "%p" if at == place else "%I" if letter == "%H" else letter
                    for at, letter in enumerate(self.letters)
                ]
            elif token in ("z", "utc", "gmt") and has_clock:
                self.offset, self.letters[place] = 0, "%z" if token == "z" else "%Z"
            elif (
                token in ("+", "-")
                and has_clock
                and self._next(place + 1).isdigit()
                and (len(dates) == 3 or "day" in self.fields or not dates)
            ):
                place = self._read_offset(place)
            elif token in FILLERS:
                self.letters[place] = self.letters[place] if token == "t" else None
            elif token.strip(" ,./-'\t;"):
                raise KeyError(token)
            place += 1
        return dates

    def _unpack(self, place: int, letters: str) -> None:
        rest, self.letters[place] = self.tokens[place], ""
        names = dict(zip("YmdHMS", ("year", "month", "day", "hour", "minute", "second"), strict=True))
        for letter in letters:
            if rest:
                width = 4 if letter == "Y" else 2
                self.fields[names[letter]], rest = int(rest[:width]), rest[width:]
                self.letters[place] += f"%{letter}"
        if rest:
            raise KeyError(rest)

    def _read_clock(self, place: int) -> int:
        self._unpack(place, "HMS")
        for letter in "MS":
            if self._next(place + 1) == ":":
                place += 2
                self._unpack(place, letter)
        if "second" in self.fields and self._next(place + 1) in (".", ",") and self._next(place + 2).isdigit():
            place += 2
            digits = self.tokens[place]
            self.nanos, self.letters[place] = int(digits[:9].ljust(9, "0")), "%f"
            self.precision = "millisecond" if len(digits) <= 3 else "microsecond" if len(digits) <= 6 else "nanosecond"
        return place

    def _read_offset(self, place: Any) -> int:
        last = place + (3 if self._next(place + 2) == ":" else 1)
        hours, minutes = (
            (self.tokens[place + 1], self.tokens[last])
            if last > place + 1
            else (self.tokens[last][:2], self.tokens[last][2:])
        )
        self.letters[place : last + 1] = ["%z" if self.offset is None else None] + [""] * (last - place)
        self.offset = int(f"{self.tokens[place]}1") * (int(hours) * 3600 + int(minutes or 0) * 60)
        return last

    def _place_date(self, places: list[int], dayfirst: bool, yearfirst: bool) -> None:
        words = [self._next(place) for place in places]
        if not words and "year" not in self.fields:
            today, _ = datetime.date.today(), self.fields["hour"]
            self.fields |= {"year": today.year, "month": today.month, "day": today.day}
            self.letters.append(None)
        if not words:
            return
        if len(words) == 1 and len(words[0]) == 6 and words[0].isdigit():
            self.letters[places[0]] = None
            words, places = [words[0][:2], words[0][2:4], words[0][4:]], []
        orders = {1: ["Y", "m"], 2: ["Ym", "mY", "md", "dm"], 3: ["mdY", "dmY", "Ymd", "Ydm", "mYd", "dYm"]}[len(words)]
        if len(words) == 3:
            if not words[1].isdigit():
                orders = ["dmY", "Ymd"]
            orders.sort(
                key=lambda order: (yearfirst and order[0] != "Y", dayfirst and order.index("d") > order.index("m"))
            )

        def fits(letter: str, word: Any) -> Any:
            if not word.isdigit():
                return letter == "m"
            if letter == "Y":
                return len(word) == 4 or (len(word) == 2 and (len(words) == 3 or (len(words) == 2 and int(word) > 31)))
            return len(word) <= 2 and len(words) > 1 and 1 <= int(word) <= (12 if letter == "m" else 31)

        order = next((order for order in orders if all(map(fits, order, words))), None)
        if order is None:
            if len(words) < 3 or not all(map(str.isdigit, words)):
                raise KeyError(words)
            order = "Ymd" if len(words[0]) == 4 else "mdY"
        for number, (letter, word) in enumerate(zip(order, words, strict=True)):
            value = int(word) if word.isdigit() else MONTH_WORDS[word][0]
            if letter == "Y" and len(word) == 2:
                this_year = datetime.date.today().year
                value = this_year - 50 + (value - this_year + 50) % 100
            self.fields[{"Y": "year", "m": "month", "d": "day"}[letter]] = value
            if places and word.isdigit():
                self.letters[places[number]] = None if letter == "Y" and len(word) == 2 else f"%{letter}"
        if "year" not in self.fields:
            self.letters.append(None)

    def clock_nanos(self) -> int:
        return delta_nanos(self.time - EPOCH) + self.nanos % 1000


def duration_unit(unit: str) -> int:
    if unit in ("M", "Y", "y"):
        raise ValueError(
            "Units 'M', 'Y', and 'y' are no longer supported, as they do not represent unambiguous timedelta "
            "values durations."
        )
    size = DURATION_UNITS.get(unit if len(unit) == 1 else unit.lower())
    if size is None:
        raise ValueError(f"invalid unit abbreviation: {unit}")
    return size


def scaled(number: str, size: int) -> int:
    whole, _, fraction = number.partition(".")
    return (
        int(whole or 0) * size + (int(fraction) * size * 2 // 10 ** len(fraction) + 1) // 2
        if fraction
        else int(whole) * size
    )


def read_duration(text: str) -> int:
    """The nanoseconds in "1 days 02:00:00", "1h30min" or "PT5M"."""
    import re

    rest = text.strip().replace(",", "")
    sign, rest = (-1, rest[1:]) if rest.startswith("-") else (1, rest.removeprefix("+"))
    if rest.startswith("P"):
        days, _, clock = rest[1:].partition("T")
        rest = days + clock.lower()
    if rest.isdigit():
        return sign * int(rest)
    total, end = 0, 0
    for found in re.finditer(r"\s*(?:(\+?)(\d+):(\d+):([\d.]+)|([\d.]+)\s*([^\W\d]+))\s*", rest):
        if found.start() != end:
            break
        end = found.end()
        if found[5]:
            total += sign * scaled(found[5], duration_unit(found[6]))
        else:
            total += (1 if found.start() else sign) * (
                (int(found[2]) * 60 + int(found[3])) * 60 * 10**9 + scaled(found[4], 10**9)
            )
    if end < len(rest) or not end:
        raise ValueError(
            "expected hh:mm:ss format"
            if ":" in rest
            else "unit abbreviation w/o a number"
            if rest[end:].isalpha()
            else f"Could not convert '{text}' to a duration"
        )
    return total
