"""What to do about division by zero, overflow and invalid results."""

from __future__ import annotations

from _thread import _local

from numpy._arguments import unsupported, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


DEFAULTS = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}
state = _local()


def geterr() -> dict[str, str]:
    return dict(getattr(state, "actions", DEFAULTS))


def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> dict[str, str]:
    old = geterr()
    given = {"divide": divide, "over": over, "under": under, "invalid": invalid}
    new = {kind: given[kind] or all or old[kind] for kind in old}
    for action in new.values():
        if action not in ("ignore", "warn", "raise", "print"):
            raise unsupported(f"the error mode {action!r}")
    state.actions = new
    return old


class errstate:
    def __init__(self, **actions: Any) -> None:
        self.actions = actions

    def __enter__(self) -> None:
        self.old = seterr(**self.actions)

    def __exit__(self, *_error: object) -> None:
        state.actions = self.old

    def __call__(self, function: Any) -> Any:
        import functools

        @functools.wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            with errstate(**self.actions):
                return function(*args, **kwargs)

        return guarded


def report(operation: str, divide: Any, overflow: Any, invalid: Any) -> None:
    actions = getattr(state, "actions", DEFAULTS)
    faults = (divide, "divide", "divide by zero"), (overflow, "over", "overflow"), (invalid, "invalid", "invalid value")
    for happened, kind, words in faults:
        if happened and actions[kind] == "raise":
            raise FloatingPointError(f"{words} encountered in {operation}")
        if happened and actions[kind] != "ignore":
            warn(f"{words} encountered in {operation}")
