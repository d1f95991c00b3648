"""The warnings that CPython 3.14 gives for ways of passing arguments that 3.15 will refuse."""

import functools
from collections.abc import Callable, Sequence


def listed(names: Sequence[str]) -> str:
    *others, last = map(repr, names)
    return f"{', '.join(others)} and {last}" if others else last


def warn(usage: str, names: Sequence[str], kind: str) -> None:
    import warnings

    subject = f"Parameter{'s' * (len(names) > 1)} {listed(names)}"
    noun = " parameters" * (kind == "keyword")
    message = f"Passing {usage} is deprecated. {subject} will become {kind}-only{noun} in Python 3.15."
    warnings.warn(message, DeprecationWarning, stacklevel=3)


def soon_positional[**P, R](*names: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    def decorate(method: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(method)
        def checked(*arguments: P.args, **options: P.kwargs) -> R:
            if not options.keys().isdisjoint(names):
                what = f"keyword argument{'s' * (len(names) > 1)} {listed(names)}"
                warn(f"{what} to _sqlite3.Connection.{method.__name__}()", names, "positional")
            return method(*arguments, **options)

        return checked

    return decorate
