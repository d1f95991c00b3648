"""The classes of `_decimal` that are written in Python. `engine/python/src/decimal` has the rest."""

import numbers
from _collections_abc import MutableMapping
from _contextvars import ContextVar
from collections import namedtuple


class DecimalException(ArithmeticError):
    """The base of all signals."""


class Clamped(DecimalException):
    """An exponent was changed to fit the context."""


class InvalidOperation(DecimalException):
    """The operation has no result. Unless this is trapped, it gives a NaN."""


class ConversionSyntax(InvalidOperation):
    """Text was no number."""


class DivisionImpossible(InvalidOperation):
    """A whole quotient has more digits than the precision."""


class DivisionUndefined(InvalidOperation, ZeroDivisionError):
    """Zero was divided by zero."""


class InvalidContext(InvalidOperation):
    """A context is invalid. Its attributes are checked as they are set, so nothing raises this."""


class DivisionByZero(DecimalException, ZeroDivisionError):
    """A finite number other than zero was divided by zero."""


class FloatOperation(DecimalException, TypeError):
    """A float was made into a Decimal, or compared with one."""


class Inexact(DecimalException):
    """Rounding changed the value."""


class Rounded(DecimalException):
    """Digits were dropped, if only zeros."""


class Subnormal(DecimalException):
    """The result is too small to have the full precision."""


class Overflow(Inexact, Rounded):
    """The result is too large for the context."""


class Underflow(Inexact, Rounded, Subnormal):
    """The result is subnormal and inexact."""


DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent")
PUBLIC = {name: it for name, it in globals().items() if isinstance(it, type) and it.__module__ == __name__}


class Helpers:
    """All that the native half looks up by name."""

    def __init__(self, decimal: type, context: type, signal_dict: type) -> None:
        for public in PUBLIC.values():
            public.__module__ = "decimal"
        vars(self).update(PUBLIC)
        self.Decimal, self.Context, self.Rational = decimal, context, numbers.Rational
        self.SignalDict = type("SignalDict", (signal_dict, MutableMapping), {"__slots__": (), "__module__": "abc"})
        self.variable: ContextVar[object] = ContextVar("current_context")

    def announce(self) -> list[str]:
        """Runs at each import of `_decimal`, and says which attributes that takes."""
        __import__("numbers").Number.register(self.Decimal)
        return ["Decimal", "Context", *PUBLIC]
