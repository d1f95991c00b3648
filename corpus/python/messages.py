#### bad calls of native functions
for code in [
    "len()",
    "len(x=1)",
    "[].append(1, 2)",
    "{}.get(1, default=2)",
    "'a'.upper(1)",
    "[1].sort(1)",
    "list(x=1)",
    "'a'.replace('a', None)",
    "'a'.find(1)",
    "'a'.find('a', 'b')",
    "'a'.removeprefix(1)",
    "str(b'a', 1)",
    "format(1, 1)",
    "enumerate([], 'a')",
    "ValueError(code=1)",
    "type('A', (), {}, flag=1)",
    "(lambda color: 0)(colour=1)",
    "reversed({1})",
]:
    try:
        exec(code)
    except Exception as error:
        print(type(error).__name__, error, *getattr(error, "__notes__", []))
#### flags and integers of any type
import itertools


class Two:
    def __index__(self):
        return 2


two = Two()
print(list(enumerate("a", two)), "abab".find("a", two), b"abab".count(b"a", None, two), "abc".startswith("c", two))
print(list(itertools.combinations("ab", two)), list(itertools.batched("abc", two)))
print(sorted([1, 2], reverse=None), sorted([1, 2], reverse="yes"), "a\n".splitlines([0]))
#### everyday errors
for code in [
    "[1] + (1,)",
    "(1,) + [1]",
    "b'a' + 'a'",
    "[].index(1)",
    "[].remove(1)",
    "range(3).index(7)",
    "range(3)['a']",
    "{[]: 1}",
    "{[]}",
    "[] in {}",
    "s = {1}; s -= [1]",
    "raise 1",
    "try: 1 / 0\nexcept 1: pass",
    "def f(): x += 1\nf()",
    "def f(): f()\nf()",
    "format(1.5, '.2ff')",
    "format('a', '%Y')",
    "'é'.encode('ascii')",
    "b'\\xff'.decode()",
    "str.maketrans(1)",
    "bytearray().extend('a')",
    "class A(int, str): pass",
]:
    try:
        exec(code)
    except Exception as error:
        print(type(error).__name__, error, *getattr(error, "__notes__", []))
#### an abstract class
import abc


class Shape(abc.ABC):
    @abc.abstractmethod
    def sides(self): ...

    @abc.abstractmethod
    def area(self): ...


try:
    Shape()
except TypeError as error:
    print(error)
#### decimal's signals
from decimal import Decimal

for code in "Decimal('a')", "Decimal(1) / 0", "Decimal(0) / 0", "Decimal('1e30').quantize(Decimal(1))":
    try:
        eval(code, {"Decimal": Decimal})
    except ArithmeticError as error:
        print(repr(error))
