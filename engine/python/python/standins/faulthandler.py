"""Test runners switch this on. The server reports crashes by itself, so it only keeps the switch."""

from typing import Any

_enabled = False


def enable(*args: object, **kwargs: object) -> None:
    global _enabled
    _enabled = True


def disable() -> None:
    global _enabled
    _enabled = False


def is_enabled() -> bool:
    return _enabled


def dump_traceback(file: Any = None, all_threads: bool = True) -> None:
    """Print the stack of this thread."""
    import traceback

    traceback.print_stack(file=file)


def dump_traceback_later(*args: object, **kwargs: object) -> None:
    """A call that is stopped at its time limit shows its traceback anyway."""


def cancel_dump_traceback_later() -> None:
    """Nothing is pending."""
