"""Marks the functions that the class of an argument can override.

The native half lets plain arguments straight through. `_overrides.py` has the rules, and is loaded only for others.
"""

from __future__ import annotations

import _numpy

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    F = TypeVar("F", bound=Callable[..., object])


class Function(_numpy.Dispatcher):
    """A function that the class of an argument can override."""

    _relevant: tuple[str, ...]

    def __getattr__(self, name: str) -> Any:
        return self._implementation if name == "__wrapped__" else getattr(self._implementation, name)

    def __get__(self, instance: object, _owner: type | None = None) -> Any:
        from types import MethodType

        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return str(self.__name__)

    def __repr__(self) -> str:
        return f"<function {self.__name__} at {id(self):#x}>"

    def _dispatch(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        from numpy import _overrides

        return _overrides.override_function(self, args, kwargs)


def dispatched(*relevant: str) -> Callable[[F], F]:
    """Lets the named arguments override a function. `*name` is a list of arrays, and `**name` is nested lists."""

    names = "".join(relevant)

    def wrap(implementation: Any) -> Any:
        function = Function(implementation, 2 if "**" in names else 1 if "*" in names else 0)
        # These must be quick to find, as RustPython looks the names up for each call that unpacks its arguments.
        function.__dict__ = {
            "_relevant": relevant,
            "__qualname__": implementation.__qualname__,
            "__module__": implementation.__module__.partition("._")[0],
            "__doc__": implementation.__doc__,
        }
        return function

    return wrap


def undispatched(function: F) -> F:
    """The function's own code, which is what the methods of `ndarray` run."""
    return function._implementation  # type: ignore[attr-defined, no-any-return]


def in_class_of(source: object, result: np.ndarray) -> np.ndarray:
    """What `subok` asks for: the result in the class of its source, if that is a subclass of `ndarray`."""
    if type(source) is np.ndarray or not isinstance(source, np.ndarray):
        return result
    return np._hooks.adopt(result, source)
