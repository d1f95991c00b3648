"""Runs the session's code, one cell after another, in one lasting `__main__`."""

from __future__ import annotations

import _ast
import builtins
import posix
import sys

import _heimdall_native as native

from _heimdall import boot, errors, packages, repairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Task
    from collections.abc import Callable, Coroutine
    from types import CodeType
    from typing import Any

CO_COROUTINE = 0x80
# Such a cell is compiled whole first, which refuses nesting too deep for the parser that finds its last expression.
LONG_CELL = 50_000

namespace: dict[str, object] = {}
loop: AbstractEventLoop | None = None
cell_task: object = None
is_interactive = False
# The running cell's figures, by id. Each is kept, so that no other gets its id.
shown: dict[int, tuple[int, object]] = {}
figure_numbers = iter(range(1 << 62))
# Each shows what it has still to show, as a cell ends.
presenters: list[Callable[[], None]] = []


def start(environment: dict[bytes, bytes]) -> None:
    global namespace
    boot.set_environment(environment)
    # Line buffering keeps the order between the two streams.
    boot.open_standard_streams(line_buffered=True)
    vars(sys).update(argv=[""], path=[posix.getcwd(), *packages.folders()])
    vars(builtins).update(display=display)
    namespace = boot.new_main()


def run(source: str, name: str, interactive: bool, has_input: bool) -> str | None:
    """Gives the `repr` of a final expression, unless that is None, ends in a semicolon, or was displayed."""
    global is_interactive
    is_interactive = interactive
    if has_input:
        # What an earlier cell left in the buffer is not this cell's input.
        boot.open_standard_input()
    source = boot.plain_source(source)
    statements, expression = compile_cell(source, name)
    try:
        if statements is not None:
            evaluate(statements, source)
        result = conclude(None if expression is None else evaluate(expression, source))
    except (Exception, SystemExit):
        # The cell's own error says more than one from a chart that it left half made.
        try:  # noqa: SIM105
            present()
        except Exception:
            pass
        raise
    present()
    return result


def present() -> None:
    for presenter in presenters:
        presenter()


def conclude(value: object) -> str | None:
    if value is None:
        return None
    if hasattr(type(value), "_repr_png_"):
        display(value)
    elif is_interactive:
        sys.displayhook(value)
    else:
        vars(builtins)["_"] = value
        return repr(value).encode(errors="backslashreplace").decode()
    return None


def display(*values: Any) -> None:
    """Show each value: as an image if it has a `_repr_png_` method, and as its `repr` otherwise."""
    for value in values:
        if hasattr(type(value), "_heimdall_display_"):
            value._heimdall_display_()
            continue
        png = value._repr_png_() if hasattr(type(value), "_repr_png_") else None
        if not isinstance(png, bytes):
            print(repr(value))
            continue
        boot.flush_standard_streams()
        native.show_image(shown.setdefault(id(value), (next(figure_numbers), value))[0], png, None)


def compile_cell(source: str, name: str) -> tuple[CodeType | None, CodeType | None]:
    flags = _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        if len(source) > LONG_CELL:
            compile(source, name, "exec", flags, dont_inherit=True)
        statements, expression = native.split_last_expression(source) or (source, "")
        return (
            compile(statements, name, "exec", flags, dont_inherit=True) if statements else None,
            compile(expression, name, "eval", flags, dont_inherit=True) if expression else None,
        )
    except SyntaxError as error:
        if error.lineno:
            error.text = "".join(source.split("\n")[error.lineno - 1 : error.lineno])
        raise


def evaluate(code: CodeType, source: str) -> object:
    errors.remember_source(code, source)
    value = eval(code, namespace)
    return wait_for(value) if code.co_flags & CO_COROUTINE else value


def wait_for(coroutine: Coroutine[Any, Any, object]) -> object:
    """Awaits on one lasting loop, so that a task can outlive the cell that made it."""
    global loop, cell_task
    import asyncio

    async def run_awaiting() -> object:
        return await coroutine

    if loop is None or loop.is_closed():
        loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    if asyncio._get_running_loop() is None:
        # A stop may have come as the loop was starting or ending, and left it marked as running or about to stop.
        vars(loop).update(_thread_id=None, _stopping=False)
    own_loop = loop
    task = cell_task = loop.create_task(run_awaiting())
    # Unlike `run_until_complete`, this does not take a stopped cell's task, which ends later, for this cell's.
    task.add_done_callback(lambda _: task is cell_task and own_loop.stop())
    try:
        run_loop(loop, task)
        if not task.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        return task.result()
    finally:
        cell_task = None
        task._log_destroy_pending = False  # type: ignore[attr-defined]
        if not task.cancel() and not task.cancelled():
            task.exception()


def run_loop(loop: AbstractEventLoop, task: Task[object]) -> None:
    """A task keeps the exception that stopped an earlier cell, and passes it on to those that await it."""
    while True:
        try:
            return loop.run_forever()
        except (KeyboardInterrupt, SystemExit) as stop:
            if not vars(stop).get("_has_ended_a_cell"):
                vars(stop)["_has_ended_a_cell"] = True
                raise
            if task.done():
                return None


def check() -> None:
    """Fails if code has broken what every cell needs, such as `sys.modules`."""
    run("pass", "<check>", False, False)
    errors.describe(Exception())


def prompt(typed: str) -> str | None:
    """The prompt for the next line, or None if what was typed is ready to run."""
    import codeop

    if not typed:
        return ">>> "
    compiler = codeop.CommandCompiler()
    compiler.compiler.flags |= _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        return "... " if compiler(typed.removesuffix("\n"), "<stdin>") is None else None
    except (SyntaxError, ValueError, OverflowError):
        return None


def complete(start: str) -> str:
    """The names that `start` could become, one on each line."""
    import itertools
    import rlcompleter

    completer = rlcompleter.Completer(namespace)
    return "\n".join(map(str, itertools.takewhile(bool, (completer.complete(start, n) for n in itertools.count()))))


def close() -> None:
    import gc

    namespace.clear()
    sys.modules.clear()
    gc.collect()


def finish(error: BaseException | None, was_stopped: bool) -> tuple[int, str | None, bool]:
    """Flushes the cell's output and files. Gives its exit status, its error as text, and whether it asked to exit."""
    shown.clear()
    if was_stopped or isinstance(error, KeyboardInterrupt):
        repairs.after_a_stop()
    try:
        native.flush_writers()
    except OSError as failure:
        failure.add_note("A file that was left open could not be saved.")
        error = error or failure
    try:
        if is_interactive and isinstance(error, SystemExit):
            import atexit

            status = errors.exit_status(error)
            atexit._run_exitfuncs()
            boot.flush_standard_streams()
            return status, None, True
        boot.flush_standard_streams()
    except Exception as failure:
        error = error or failure
    if any(getattr(getattr(sys, name, None), "closed", True) for name in ("__stdin__", "__stdout__", "__stderr__")):
        boot.open_standard_streams(line_buffered=True)
    if error is None:
        return 0, None, False
    if isinstance(error, SystemExit):
        status = errors.exit_status(error)
        return status, f"SystemExit: {error.code}" if status else None, True
    vars(sys).update(last_exc=error, last_value=error, last_type=type(error), last_traceback=error.__traceback__)
    return 1, errors.describe(error).rstrip("\n"), False
