"""`query`, `eval` and `pd.col`. An expression is Python's, but `&` and `|` bind as loosely as `and` and `or`."""

from __future__ import annotations

import collections
import functools
import itertools
import operator

import numpy as np

from pandas._base import extension, is_bool, lacking, several, users_frame
from pandas._columns.base import OPERATORS, Operand, define_operators
from pandas._columns.operators import FUNCTIONS
from pandas._missing import COMPARISONS
from pandas._tables.table import DataFrame
from pandas._times.scalars import Timestamp
from pandas.errors import UndefinedVariableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._types import Level


SIGNS: dict[str, Callable[[Any], Any]] = {"USub": operator.neg, "UAdd": operator.pos}


class Expression(Operand):
    """A function of a frame, built by using it as if it were a series."""

    __hash__: Any = None
    _rank = 5

    def __init__(self, function: Callable[..., Any], text: str) -> None:
        self._function, self._text = function, text

    def __repr__(self) -> str:
        return self._text

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(args) == 1 and isinstance(args[0], DataFrame):
            return self._function(args[0])
        shown = ", ".join([*map(repr, args), *(f"{name}={value!r}" for name, value in kwargs.items())])
        return Expression(
            lambda frame: self(frame)(
                *(resolved(one, frame) for one in args), **{name: resolved(one, frame) for name, one in kwargs.items()}
            ),
            f"{self}.({shown})".replace(".(", "("),
        )

    def __getattr__(self, name: str) -> Expression:
        if name[0] == "_":
            raise AttributeError(name)
        return Expression(lambda frame: getattr(self(frame), name), f"{self}.{name}")

    def __getitem__(self, key: Any) -> Expression:
        return Expression(lambda frame: self(frame)[resolved(key, frame)], f"{self}[{key!r}]")

    def _unary(self, function: Callable[..., Any]) -> Expression:
        return Expression(lambda frame: function(self(frame)), f"{function.__name__}({self})")

    def _operate(self, name: str, other: Any, reflected: bool) -> Expression:
        left, right = (other, self) if reflected else (self, other)
        return Expression(
            lambda frame: FUNCTIONS[name](resolved(left, frame), resolved(right, frame)),
            f"{left!r} {SYMBOLS[name]} {right!r}",
        )

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Expression:
        return Expression(
            lambda frame: getattr(ufunc, method)(*(resolved(one, frame) for one in inputs), **options),
            f"{ufunc.__name__}({', '.join(map(repr, inputs))})",
        )


SYMBOLS = dict(zip((*OPERATORS, *COMPARISONS), "+ - * / // % ** & | ^ == != < <= > >=".split(), strict=True))
define_operators(Expression)


def resolved(value: Any, frame: DataFrame) -> Any:
    return value(frame) if isinstance(value, Expression) else value


def col(col_name: Any) -> Expression:
    return Expression(lambda frame: frame[col_name], f"col({col_name!r})")


MATH_NAMES = (
    "sin cos tan exp log expm1 log1p sqrt sinh cosh tanh arcsin arccos arctan arccosh arcsinh arctanh abs log10 floor "
    "ceil arctan2"
).split()
NODE_OPERATORS = {
    "Add": "add",
    "Sub": "sub",
    "Mult": "mul",
    "Div": "truediv",
    "FloorDiv": "floordiv",
    "Mod": "mod",
    "Pow": "pow",
    "BitXor": "xor",
    "Eq": "eq",
    "NotEq": "ne",
    "Lt": "lt",
    "LtE": "le",
    "Gt": "gt",
    "GtE": "ge",
    "And": "and",
    "Or": "or",
}
LOCAL_MARK, QUOTED_MARK = "_local_", "_quoted_"


def as_python(text: str) -> str:
    pieces, place = [], 0
    while place < len(text):
        letter, end = text[place], place + 1
        if letter in "'\"`":
            while end < len(text) and text[end] != letter:
                end += 1 + (text[end] == "\\" and letter != "`")
            end += 1
        piece = text[place:end]
        pieces.append(
            QUOTED_MARK + piece[1:-1].encode().hex()
            if letter == "`"
            else {"@": LOCAL_MARK, "&": " and ", "|": " or "}.get(piece, piece)
        )
        place = end
    return "".join(pieces).strip()


def unquoted(name: str) -> str:
    return bytes.fromhex(name.removeprefix(QUOTED_MARK)).decode() if name.startswith(QUOTED_MARK) else name


class Evaluator:
    def __init__(self, frame: DataFrame, variables: Any, resolvers: Any) -> None:
        self.frame, self.variables, self.resolvers = frame, variables, resolvers

    def lookup(self, name: str) -> Any:
        frame, name = self.frame, unquoted(name)
        if name.startswith(LOCAL_MARK):
            if (name := name.removeprefix(LOCAL_MARK)) in self.variables:
                return self.variables[name]
            raise UndefinedVariableError(f"local variable '{name}' is not defined")
        for scope in (*self.resolvers, self.variables if frame is None else frame):
            if name in scope:
                return scope[name]
        if frame is not None:
            if name in frame._index._names:
                return frame._index.get_level_values(name).to_series(frame._index)
            if name.startswith("ilevel_"):
                return frame._index.get_level_values(int(name[7:])).to_series(frame._index)
            if name in ("index", "columns"):
                return getattr(frame, name).to_series()
        if name in (*MATH_NAMES, "inf", "Inf"):
            return getattr(np, name.lower())
        if name in ("Timestamp", "datetime"):
            return Timestamp
        raise UndefinedVariableError(f"name '{name}' is not defined")

    def compare(self, kind: str, left: Any, right: Any) -> Any:
        if kind in ("Eq", "NotEq") and (isinstance(left, list) or isinstance(right, list)):
            kind = "In" if kind == "Eq" else "NotIn"
        if kind not in ("In", "NotIn"):
            return FUNCTIONS[self.operator(kind)](left, right)
        if not isinstance(left, Operand):
            left, right = right, left
        found = left.isin(several(right)) if isinstance(left, Operand) else np.bool_(right in left)
        return found if kind == "In" else ~found

    def operator(self, kind: str) -> str:
        if kind not in NODE_OPERATORS:
            raise NotImplementedError(f"'{kind}' nodes are not implemented")
        return NODE_OPERATORS[kind]

    def value(self, node: Any) -> Any:
        if node is None:
            return None
        kind, value = type(node).__name__, self.value
        if kind == "Constant":
            return node.value
        if kind == "Name":
            return self.lookup(node.id)
        if kind in ("List", "Tuple"):
            return list(map(value, node.elts))
        if kind == "Attribute":
            return getattr(value(node.value), unquoted(node.attr))
        if kind == "Subscript":
            return value(node.value)[value(node.slice)]
        if kind == "Slice":
            return slice(value(node.lower), value(node.upper), value(node.step))
        if kind == "Call":
            return value(node.func)(*map(value, node.args), **{one.arg: value(one.value) for one in node.keywords})
        if kind == "UnaryOp":
            operand = value(node.operand)
            return SIGNS.get(type(node.op).__name__, operator.not_ if is_bool(operand) else operator.invert)(operand)
        if kind in ("BinOp", "BoolOp"):
            return functools.reduce(
                FUNCTIONS[self.operator(type(node.op).__name__)],
                map(value, node.values if kind == "BoolOp" else (node.left, node.right)),
            )
        if kind != "Compare":
            self.operator(kind)
        pairs = itertools.pairwise(map(value, (node.left, *node.comparators)))
        return functools.reduce(
            operator.and_, (self.compare(type(one).__name__, *pair) for one, pair in zip(node.ops, pairs, strict=True))
        )


def evaluate(expr: Any, frame: Any, target: Any, local_dict: Any, global_dict: Any, resolvers: Any, level: int) -> Any:
    """The value of the last line, or a copy of `target` if the lines assign."""
    assigned: dict[str, Any]
    if not isinstance(expr, str):
        raise ValueError(f"expr must be a string to be evaluated, {type(expr)} given")
    if not expr.strip():
        raise ValueError("expr cannot be an empty string")
    caller = users_frame()[0]
    for _ in range(level):
        caller = caller.f_back
    variables = collections.ChainMap(
        caller.f_locals if local_dict is None else local_dict, caller.f_globals if global_dict is None else global_dict
    )
    result, assigned = None, {}
    for line in compile("\n".join(map(as_python, expr.strip().splitlines())), "<unknown>", "exec", 0x400).body:  # type: ignore[attr-defined]
        result = Evaluator(frame, variables, (assigned, *resolvers)).value(line.value)
        if hasattr(line, "targets"):
            assigned[unquoted(line.targets[0].id)] = result
    if assigned and target is None:
        raise ValueError("cannot assign without a target object")
    return target.assign(**assigned) if assigned else result


def eval(
    expr: str,
    parser: str = "pandas",
    engine: str | None = None,
    local_dict: dict[str, Any] | None = None,
    global_dict: dict[str, Any] | None = None,
    resolvers: Any = (),
    level: Level = 0,
    target: Any = None,
    inplace: bool = False,
) -> Any:
    del engine
    if parser != "pandas":
        raise lacking(f"parser={parser!r}")
    result = evaluate(expr, None, target, local_dict, global_dict, resolvers, level)
    return result if target is None else target._finish(result, inplace)


@extension
class Querying(DataFrame):
    def eval(
        self,
        expr: str,
        *,
        inplace: bool = False,
        engine: str | None = None,
        local_dict: dict[str, Any] | None = None,
        global_dict: dict[str, Any] | None = None,
        resolvers: Any = (),
        level: Level = 0,
    ) -> Any:
        del engine
        result = evaluate(expr, self, self, local_dict, global_dict, resolvers, level)
        if inplace and not isinstance(result, DataFrame):
            raise ValueError("Cannot operate inplace if there is no assignment")
        return self._finish(result, inplace)

    def query(
        self,
        expr: str,
        *,
        inplace: bool = False,
        engine: str | None = None,
        local_dict: dict[str, Any] | None = None,
        global_dict: dict[str, Any] | None = None,
        resolvers: Any = (),
        level: Level = 0,
    ) -> Any:
        del engine
        found = evaluate(expr, self, None, local_dict, global_dict, resolvers, level)
        return self._finish(self[found] if isinstance(found, DataFrame) else self.loc[found], inplace)
