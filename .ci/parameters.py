"""Finds the parameters that a library's Python half accepts and never reads.

A parameter must be heeded or refused. If it cannot change the result, it is a hint: the function says `del name`, and
the library's page in `docs` lists `name` under the heading "Hints". A parameter whose name starts with an underscore is
there only to fit a caller of ours or of Python's. Ruff's ARG rules pass over empty bodies and special methods.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PAGES = {"numpy": "numpy.md", "matplotlib": "charts.md", "pandas": "pandas.md"}
RECEIVERS = ("self", "cls")

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def documented_hints(library: str) -> set[str]:
    page = (PROJECT / "docs" / PAGES[library]).read_text(encoding="utf-8")
    section = re.search(r"^#+ Hints\n(.*?)(?=^#|\Z)", page, re.MULTILINE | re.DOTALL)
    return set(re.findall(r"`(\w+)`", section[1])) if section else set()


def only_declares_or_refuses(function: Function) -> bool:
    """Whether the body, after any docstring, is `...` or a `raise`."""
    if isinstance(function, ast.Lambda):
        return False
    match function.body[ast.get_docstring(function) is not None :]:
        case [ast.Raise()]:
            return True
        case [ast.Expr(ast.Constant(value))]:
            return value is Ellipsis
    return False


def faults(function: Function, hints: set[str]) -> Iterator[str]:
    if only_declares_or_refuses(function):
        return
    body: list[ast.AST] = [function.body] if isinstance(function, ast.Lambda) else [*function.body]
    nodes = [node for statement in body for node in ast.walk(statement)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    read |= {node.target.id for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)}
    deleted = {name.id for name in names if isinstance(name.ctx, ast.Del)}
    given = function.args
    for parameter in filter(None, [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]):
        name = parameter.arg
        if name in read or name in RECEIVERS or name.startswith("_"):
            continue
        if name not in deleted:
            yield f"{parameter.lineno}: `{name}` is never read: heed it, refuse it, or mark a hint with `del {name}`"
        elif name not in hints:
            yield f"{parameter.lineno}: the hint `{name}` is not listed under Hints in the library's docs"


def main(libraries: list[str]) -> int:
    count = 0
    for library in libraries:
        hints = documented_hints(library)
        for file in sorted((PROJECT / "libraries" / library / "python").rglob("*.py")):
            for node in ast.walk(ast.parse(file.read_bytes())):
                for fault in faults(node, hints) if isinstance(node, Function) else ():
                    count += 1
                    print(f"{file.relative_to(PROJECT)}:{fault}")
    return int(count > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else "usage: parameters.py LIBRARY...")
