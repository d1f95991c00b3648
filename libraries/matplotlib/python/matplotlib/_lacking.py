"""Saying what this subset lacks: an error if the result would differ, and one warning if only the look would."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any, TypeVar

    T = TypeVar("T")

SUBSET = "Heimdall's matplotlib, which is a subset"

warned: set[str] = set()


def missing(owner: str, name: str) -> AttributeError:
    return AttributeError(f"{owner} has no attribute {name!r}" + ("" if name.startswith("_") else f" in {SUBSET}"))


def lacking_in(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`."""

    def refuse(name: str) -> Any:
        raise missing(f"module {module!r}", name)

    return refuse


def exported(namespace: dict[str, Any], *lazy: str) -> list[str]:
    """What `import *` takes from a module that loads some names at their first use."""
    return [*(name for name in namespace if not name.startswith("_")), *lazy]


def unsupported(what: str) -> NotImplementedError:
    return NotImplementedError(f"{what} is not in {SUBSET}")


def warn(message: str) -> None:
    """Points at the caller's line, not at ours."""
    import warnings

    frame: Any = sys._getframe()
    level = 1
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(("matplotlib", "mpl_toolkits")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)


def warn_once(message: str) -> None:
    if message not in warned:
        warned.add(message)
        warn(message)


def cosmetic(what: str) -> None:
    warn_once(f"{what} is ignored: it is not in {SUBSET}")


def one_of(name: str, value: T, allowed: Collection[object]) -> T:
    if value not in allowed:
        choices = ", ".join(map(repr, allowed))
        raise ValueError(f"{value!r} is not a valid value for {name}; supported values are {choices}")
    return value
