"""Runs the session's code, one cell after another, in one lasting `__main__`."""

from __future__ import annotations

import _ast
import sys

from _heimdall import boot, errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Coroutine
    from types import CodeType
    from typing import Any

FILE_NAME = "<exec>"
CO_COROUTINE = 0x80

namespace: dict[str, object] = {}
loop: AbstractEventLoop | None = None


def start(environment: dict[bytes, bytes]) -> None:
    global namespace
    boot.set_environment(environment)
    # Line buffering keeps the order between the two streams.
    boot.open_standard_streams(line_buffered=True)
    vars(sys).update(argv=[""], path=[boot.WORKSPACE])
    namespace = boot.new_main()


def run(source: str) -> str | None:
    """Gives the `repr` of a final expression, unless that is None or ends in a semicolon."""
    source = source.removeprefix("\ufeff").replace("\r\n", "\n")
    statements, expression = compile_cell(source)
    if statements is not None:
        evaluate(statements, source)
    value = None if expression is None else evaluate(expression, source)
    if value is None:
        return None
    vars(sys.modules["builtins"])["_"] = value
    return repr(value).encode(errors="backslashreplace").decode()


def compile_cell(source: str) -> tuple[CodeType | None, CodeType | None]:
    flags = _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        tree: Any = compile(source, FILE_NAME, "exec", flags | _ast.PyCF_ONLY_AST, dont_inherit=True)
        last = tree.body[-1] if tree.body else None
        if not isinstance(last, _ast.Expr) or is_silenced(last, source):
            return compile(source, FILE_NAME, "exec", flags, dont_inherit=True), None
        tree.body.pop()
        statements = compile(tree, FILE_NAME, "exec", flags, dont_inherit=True) if tree.body else None
        return statements, compile(_ast.Expression(last.value), FILE_NAME, "eval", flags, dont_inherit=True)
    except SyntaxError as error:
        if error.text is None and error.lineno:
            error.text = "".join(source.split("\n")[error.lineno - 1 : error.lineno])
        raise


def is_silenced(last: _ast.Expr, source: str) -> bool:
    line = source.split("\n")[(last.end_lineno or 1) - 1].encode()
    return line[last.end_col_offset :].lstrip().startswith(b";")


def evaluate(code: CodeType, source: str) -> object:
    errors.remember_source(code, source)
    value = eval(code, namespace)
    return wait_for(value) if code.co_flags & CO_COROUTINE else value


def wait_for(coroutine: Coroutine[Any, Any, object]) -> object:
    """Awaits on one lasting loop, so that a task can outlive the cell that made it."""
    global loop
    import asyncio

    async def run_awaiting() -> object:
        return await coroutine

    if loop is None or loop.is_closed():
        loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    task = loop.create_task(run_awaiting())
    try:
        return loop.run_until_complete(task)
    finally:
        task.cancel()


def prompt(typed: str) -> str | None:
    """The prompt for the next line, or None if what was typed is ready to run."""
    import codeop

    if not typed:
        return ">>> "
    compiler = codeop.CommandCompiler()
    compiler.compiler.flags |= _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        return "... " if compiler(typed.removesuffix("\n"), FILE_NAME) is None else None
    except (SyntaxError, ValueError, OverflowError):
        return None


def close() -> None:
    import gc

    namespace.clear()
    sys.modules.clear()
    gc.collect()


def finish(error: BaseException | None) -> tuple[int, str | None, bool]:
    """Flushes the cell's output. Gives its exit status, the text of its error, and whether it asked to exit."""
    try:
        boot.flush_standard_streams()
    except Exception as failure:
        error = error or failure
    if any(getattr(sys, name).closed for name in ("__stdin__", "__stdout__", "__stderr__")):
        boot.open_standard_streams(line_buffered=True)
    if error is None:
        return 0, None, False
    if isinstance(error, SystemExit):
        status = errors.exit_status(error)
        return status, f"SystemExit: {error.code}" if status else None, True
    vars(sys).update(last_exc=error, last_value=error, last_type=type(error), last_traceback=error.__traceback__)
    return 1, errors.describe(error).rstrip("\n"), False
