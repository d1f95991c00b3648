"""Runs lists of cells as a notebook would, and saves what each prints. Both Pythons run this."""

import ast
import contextlib
import io
import json
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def output_of(cell: str, names: dict[str, Any]) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            tree = ast.parse(cell)
            last = tree.body[-1] if tree.body else None
            if isinstance(last, ast.Expr):
                tree.body.pop()
            exec(compile(tree, "<cell>", "exec"), names)
            if isinstance(last, ast.Expr) and (value := eval(ast.unparse(last), names)) is not None:
                print(repr(value))
        except Exception as error:
            print(f"!{type(error).__name__}")
    return printed.getvalue()


def main(source: str, target: str) -> None:
    warnings.simplefilter("ignore")
    outputs = {}
    for title, cells in json.loads(Path(source).read_bytes()).items():
        names = {"np": np, "pd": pd}
        np.random.seed(0)
        outputs[title] = [output_of(cell, names) for cell in cells]
        pd.reset_option("all")
    Path(target).write_text(json.dumps(outputs))


if __name__ == "__main__":
    main(*sys.argv[1:])
