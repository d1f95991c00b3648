"""Tracebacks as the user wants them: with source lines, and without our own frames."""

from __future__ import annotations

import sys

import _heimdall_native as native

from _heimdall import absent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType

OUR_MODULES = ("_heimdall.", "_posixsubprocess", "_socket")


def remember_source(code: CodeType, source: str) -> None:
    """Lets tracebacks and `inspect` show the lines of code that is in no file."""
    import linecache

    vars(linecache)["_register_code"](code, source, code.co_filename)


def is_ours(entry: TracebackType) -> bool:
    frame = entry.tb_frame
    is_importing = frame.f_code.co_filename.startswith(("<frozen importlib._bootstrap", "_frozen_importlib"))
    module = str(frame.f_globals.get("__name__"))
    return is_importing or f"{module}.".startswith(OUR_MODULES) or native.hides_frames(module)


def hide_our_frames(error: BaseException) -> None:
    """Removes our frames, and the event loop's if they only led to the user's code."""
    seen: set[int] = set()
    pending: list[BaseException | None] = [error]
    while pending:
        current = pending.pop()
        if current is None or id(current) in seen:
            continue
        seen.add(id(current))
        pending += current.__cause__, current.__context__, *getattr(current, "exceptions", ())
        kept: list[TracebackType] = []
        entry = current.__traceback__
        while entry is not None:
            if entry.tb_frame.f_code.co_name == "run_awaiting" and is_ours(entry):
                kept = []
            elif not is_ours(entry):
                kept.append(entry)
            entry = entry.tb_next
        for entry, following in zip(kept, [*kept[1:], None], strict=False):
            entry.tb_next = following
        current.__traceback__ = kept[0] if kept else None


def describe(error: BaseException) -> str:
    # A `token.py` of the user's must not keep them from seeing their error.
    search_path, sys.path = sys.path, []
    try:
        import traceback

        hide_our_frames(error)
        text = "".join(traceback.format_exception(error))
        if isinstance(error, ModuleNotFoundError) and (advice := absent.advice_on_package(error.name)):
            text += f"{error.name} is not here: {advice}\n"
    finally:
        sys.path = search_path
    return text.encode(errors="backslashreplace").decode()


def exit_status(request: SystemExit) -> int:
    """What `sys.exit` asked for. A message instead of a number is printed."""
    if request.code is None or isinstance(request.code, int):
        code = request.code or 0
        return code & 0xFF if -(1 << 63) <= code < 1 << 63 else 0xFF
    print(request.code, file=sys.stderr)
    return 1
