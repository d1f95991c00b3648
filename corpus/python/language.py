#### sets iterate in CPython's order
import random

print(
    list(set([3, 1, 2, 1])), {100, 8, 16, 0, -1}, {1.5, 2, None}, {(1, 2), (0, 5), (3, 3)}, {n * n for n in range(12)}
)
print({1} | {1.0}, {1} & {1.0}, {1, 2} & {1.0}, frozenset(range(0, 90, 8)), {*{8: 0, 16: 0, 1: 0}, 24})
rng = random.Random(7)
steps = [
    lambda s, t: s | set(t),
    lambda s, t: s & set(t),
    lambda s, t: s - set(t),
    lambda s, t: s ^ set(t),
    lambda s, t: s.union(t, t[::2]),
    lambda s, t: s.intersection(t),
    lambda s, t: s.difference(t[:3], t[3:]),
    lambda s, t: s.difference(dict.fromkeys(t)),
    lambda s, t: s.symmetric_difference(t),
    lambda s, t: s.update(dict.fromkeys(t)) or s,
    lambda s, t: s.update(frozenset(t)) or s,
    lambda s, t: s.difference_update(t) or s,
    lambda s, t: s.symmetric_difference_update(t) or s,
    lambda s, t: s.intersection_update([*s][::2], [*s, *t]) or s,
    lambda s, t: ([s.add(x) if x % 3 else s.discard(x - 1) for x in t], s)[1],
    lambda s, t: ([s.pop() for _ in range(len(s) // 3)], s)[1],
    lambda s, t: s.copy(),
    lambda s, t: {*s, *t},
    lambda s, t: dict.fromkeys(t).keys() | s,
    lambda s, t: dict.fromkeys(t).keys() & s,
    lambda s, t: dict.fromkeys(t).keys() - s,
    lambda s, t: dict.fromkeys(t).keys() ^ s,
    lambda s, t: dict.fromkeys(s).keys() & dict.fromkeys(t).keys(),
    lambda s, t: eval("{" + "".join(f"{x}," for x in [*t, 0]) + "}"),
]
digests = [0] * len(steps)
for _ in range(300):
    current, limit = set(), rng.choice([20, 200, 5000])
    for _ in range(10):
        which = rng.randrange(len(steps))
        current = steps[which](current, [rng.randrange(-5, limit) for _ in range(rng.choice([2, 5, 25, 90]))])
        digests[which] = hash((digests[which], *current))
print(*digests, sep="\n")
print(hash(tuple({n * 7919 for n in range(70000)})))


#### a set that its elements change
class Meddler:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        held.clear()
        return False


held = {Meddler()}
held.add(Meddler())
print(len(held), {1} in {frozenset({1})})


class Other:
    def __ror__(self, other):
        return "reflected"


held |= Other()
print(held)


#### method order with a shared base
class Base:
    def f(self):
        return "Base"


class Mixin:
    def f(self):
        return "Mixin"


class Child(Base):
    pass


class C(Child, Mixin, Base):
    pass


print([k.__name__ for k in C.__mro__], C().f())
for bases in (Base, Child), (Mixin, Child, C):
    try:
        type("D", bases, {})
    except TypeError as error:
        print(error)


class Adopting(type):
    def mro(cls):
        return [cls, Base, object]


class Adopted(metaclass=Adopting):
    pass


for Base.value in range(3):
    print(Adopted.value)
#### hot code keeps to descriptors
import itertools


class Doubling:
    def __set__(self, instance, value):
        vars(instance)["x"] = value * 2


class Loud(property):
    def __get__(self, instance, owner=None):
        return super().__get__(instance, owner).upper()


class Counting(type):
    def __getattribute__(cls, name):
        return next(counter) if name == "n" else super().__getattribute__(name)


counter = itertools.count()
Thing = Counting("Thing", (), {"x": Doubling(), "word": Loud(lambda self: "quiet"), "n": None})
thing = Thing()
for i in range(300):
    thing.x = i
    last = thing.x, thing.word, Thing.n
print(last)
#### special methods are inherited and deleted one by one
from decimal import Decimal


class Money(Decimal):
    pass


print(Money(1) == Money("1.0"), Money(1) < Money(2), max(Money(1), Money(3)))


class Ordered:
    __contains__ = None

    def __eq__(self, other):
        return True

    def __lt__(self, other):
        return "less"


del Ordered.__eq__
print(Ordered() < Ordered(), Ordered() == Ordered())
try:
    print(1 in Ordered())
except TypeError as error:
    print(error)
#### sum of floats is compensated
from fractions import Fraction

print(sum([0.1] * 10), sum([1e100, 1.0, -1e100]), sum([1, 0.1, 0.2, True]), sum([0.1j] * 10), sum([0.1] * 10, 1j))
print(sum([1e308, 1e308, -1e308]), sum([-0.0], -0.0), sum([2**63 - 1, 1, -(2**63), *[0.1] * 10]), sum([], True))
print(sum([0.1, Fraction(1, 10), *[0.1] * 8]), sum([True, True]), sum([Fraction(1, 2)], 1))
#### the edges of arithmetic
import enum, sys, warnings

inf, largest = float("inf"), int(sys.float_info.max)
print((-inf) ** 0.5, (-inf) ** -0.5, (-0.0) ** 0.5, 0.0**-0.0, 0.0**-inf, (-8) ** (1 / 3), (-1.0) ** 1e-20)
print(float(largest + 1), (2 * largest + 1) / -2, complex(2**53) == 2**53 + 1, complex(2**53) == 2**53)
print(repr(enum.IntEnum("Kind", "A B").from_bytes(b"\2")))
warnings.simplefilter("error")
for code in "2.0 ** 10000", "float(largest + 2**970)", "complex(1j, 1)", "complex(1, 'a')", "complex(real=1, imag=2)":
    try:
        print(eval(code))
    except Exception as error:
        print(repr(error))
#### sorting makes CPython's comparisons
import functools, random

rng = random.Random(3)
for size in 5, 9, 30, 200, 1000:
    pairs = []
    values = [rng.randrange(size // 2) for _ in range(size)]
    for given in values, sorted(values, reverse=True):
        sorted(given, key=functools.cmp_to_key(lambda a, b, pairs=pairs: pairs.append((a, b)) or a - b))
    with_gaps = sorted(float(value) if value % 5 else float("nan") for value in values)
    print(len(pairs), hash(tuple(pairs)), hash(tuple(value if value == value else -1 for value in with_gaps)))
#### compress takes no selector too many
from itertools import compress, count

c = count(1)
print(list(compress("abc", c)), next(c), list(compress("ab", iter(lambda: 0, 1))))
#### an iterator that ended is not asked again
from itertools import (
    accumulate,
    count,
    cycle,
    dropwhile,
    filterfalse,
    groupby,
    islice,
    pairwise,
    takewhile,
    zip_longest,
)


def resuming():
    steps = iter([1, None, 3, 4])
    return map(lambda step: step or next(iter(())), steps)


print(list(islice(cycle(resuming()), 4)), list(zip_longest(resuming(), "abc")))
pairs = pairwise(resuming())
print(list(pairs), list(pairs), count(True))


def stop(*args):
    raise StopIteration


print([list(kind(stop, [1])) for kind in (takewhile, dropwhile, filterfalse)])
print(list(groupby([1], stop)), list(accumulate([1, 2], stop)))
#### iterators can be subclassed
import functools, itertools

kinds = [kind for name, kind in vars(itertools).items() if isinstance(kind, type) and name[0] != "_"]
print(len([type("Mine", (kind,), {}) for kind in kinds]))


class Groups(itertools.groupby):
    pass


class Backwards(reversed):
    pass


class Endless:
    def __len__(self):
        return 0

    def __getitem__(self, index):
        return index


print(
    [key for key, _ in Groups("aab")], list(Backwards("ab")), isinstance(reversed(()), reversed), [*reversed(Endless())]
)
same = functools.cache(lambda value: value)
print(same(1), same(1.0), same(True))
#### subclasses of dict
from collections import defaultdict

counts = defaultdict(int, b=0)
print(counts == {"a": 0}, {"a": 0}.items() <= counts.items(), counts)


class Masked(dict):
    def __getitem__(self, key):
        return "masked"


class Walked(Masked):
    def __iter__(self):
        return iter(self.keys())


print(Masked(a=1) == Masked(a=1), dict(Masked(a=1)), {**Masked(a=1)}, dict(Walked(a=1)))
#### changing a dict in a loop over it
import operator

table = {1: 0, 2: 0}
for key in table:
    table[9] = key
    print(table.pop(9))
table = {1: 0, 2: 0}
try:
    for key in table:
        table[key + 2] = table.pop(key)
except RuntimeError as error:
    print(error)
print(operator.length_hint(iter(table)), operator.length_hint(reversed(table)))
#### cycles through sets and views are collected
import gc, weakref


class Node:
    pass


for wrap in (
    frozenset,
    lambda it: iter(set(it)),
    lambda it: dict.fromkeys(it).items(),
    lambda it: iter(dict.fromkeys(it)),
):
    node = Node()
    node.link, alive = wrap([node]), weakref.ref(node)
    del node
    gc.collect()
    print(alive())


#### unpacking subclasses into a call
class Lying(tuple):
    def __iter__(self):
        return iter("z")


class Masked(dict):
    def __getitem__(self, key):
        return "masked"


def show(*args, **named):
    print(args, named)


show(*Lying([1, 2]))
show(**Masked(a=1))
#### making and changing functions
import types, warnings


def double(x):
    return 2 * x


def numbers(x):
    yield x


print(types.FunctionType(double.__code__, {}, None, None, None)(4))
made = types.FunctionType(code=double.__code__, globals={}, name="twice", argdefs=(5,))
print(made(), made.__name__, made.__qualname__)
warnings.simplefilter("error")
for name, value in ("__code__", None), ("__code__", numbers.__code__), ("__kwdefaults__", []):
    try:
        setattr(double, name, value)
    except Exception as error:
        print(repr(error))
#### except goes by real inheritance
import abc


class Virtual(Exception, metaclass=abc.ABCMeta):
    pass


Virtual.register(ValueError)
try:
    raise ValueError
except Virtual:
    print("virtual")
except ValueError:
    print("real")
try:
    try:
        raise ExceptionGroup("both", [KeyError(), OSError()])
    except* KeyError:
        raise TypeError from None
except ExceptionGroup as group:
    print(repr(group))
#### line monitoring in a long loop
import sys

exec("def f(xs):\n    t = 0\n    for x in xs:\n" + "        t += 1\n" * 60 + "    return t\n", space := {})
lines = []
monitoring = sys.monitoring
monitoring.use_tool_id(3, "lines")
monitoring.register_callback(3, monitoring.events.LINE, lambda code, line: lines.append(line))
monitoring.set_local_events(3, space["f"].__code__, monitoring.events.LINE)
print(space["f"]([1, 2]), len(lines), lines.count(3))
monitoring.free_tool_id(3)
#### a surrogate through ast
import ast

tree = ast.parse(r'"\udce2", f"\ud800{1}\ufffd", "\U0010ffff\ue000\udfff\U0010ffff"', mode="eval")
print(ascii(eval(compile(tree, "x", "eval"))), ascii("{:>4}|{:.2}".format("\udce2\ufffd", "a\udc80\udc81")))
#### writing surrogates to a text file
for errors in "surrogateescape", "backslashreplace", "strict":
    try:
        with open("out", "w", encoding="utf-8", errors=errors) as file:
            file.write("é")
            file.write("\udce2")
    except UnicodeEncodeError as error:
        print(error)
    print(open("out", "rb").read())
#### a long literal
print(len(eval("{" + ",".join(f"{n}: 'v{n}'" for n in range(40000)) + "}")))
print(
    eval(
        "[x for x in [0]] and [" + ",".join(["x", *map(str, range(30)), "0.0, -0.0, False, 0j, (0,), (0.0,)"]) + "]",
        {"x": 1},
    )[-7:]
)
#### the text of an interpolation
for code in 't"{ x }"', 't"{ (x) !r}"', 't"{x = :>3}"', 't"""{(x, # note\n 2)}"""':
    print(repr(eval(code, {"x": 1}).interpolations[0].expression))
print(eval('f"""{(1, # note\n 2)=}"""'))
#### deeply nested classes in isinstance
classes = (str,)
for _ in range(1_000_000):
    classes = (classes,)
for check, subject in (isinstance, ""), (issubclass, str):
    try:
        check(subject, classes)
    except RecursionError:
        print("too deep")
#### copies of subclasses keep their state
import copy, pickle

for base in set, frozenset, bytearray:
    value = type("Tagged", (base,), {"__slots__": ("tag",)})([1])
    value.tag = "kept"
    print(copy.copy(value).tag, copy.deepcopy(value).tag)
steps = iter(range(2**70))
steps.__setstate__(2**69)
print(next(pickle.loads(pickle.dumps(steps))) - 2**69)
#### a bytearray under its own callbacks
text = bytearray(b"%a")


class Shrinker:
    def __repr__(self):
        text.clear()
        return "gone"


try:
    text % Shrinker()
except BufferError as error:
    print(error)
with memoryview(text):
    text.resize(2)
print(text)
#### introspection
import ast, collections, sys, warnings


class Plain:
    pass


class Slim:
    __slots__ = ()


print([(bool(kind.__dictoffset__), bool(kind.__weakrefoffset__)) for kind in (Plain, Slim, int)])
print([sys.getsizeof(kind(range(1000))) > 8000 for kind in (tuple, collections.deque)])
with warnings.catch_warnings(action="ignore"):
    print(list(compile("a = 1\n" + "\n" * 300 + "b = 2", "x", "exec").co_lnotab))
nan = float("nan")
print(hash(nan) == object.__hash__(nan), len({hash(it) % 16 for it in [object() for _ in range(100)]}) > 1)
tree = ast.parse("import x")
tree.body[0].names[0].name = "None"
try:
    compile(tree, "x", "exec")
except ValueError as error:
    print(error)
#### literals compute as variables do
operands = "10.0 -7 0.5 3 -5 1e16 9007199254740993 10000000000000000000000000 0j 1e-5j -1.5".split()
results = []
for left in operands:
    for right in operands:
        for sign in "+", "-", "*", "/", "//", "%", "**":
            if sign == "**" and len(right) > 4:
                continue
            try:
                plain = repr(eval(f"a {sign} b", {"a": eval(left), "b": eval(right)}))
            except (ArithmeticError, TypeError):
                continue
            results.append(repr(eval(f"({left}) {sign} ({right})")) == plain)
print(len(results), results.count(False), 10.0 // 2, -7 // 0.5, 10**-5, 3**-7, -1.5 - 0j)
#### formatting complex numbers
print([format(number, layout) for number in (1e20 + 1e-5j, 1 + 2j, 1234.5j) for layout in (">16", "#", ",")])


#### a bare raise with nothing to raise
def fail():
    raise


try:
    fail()
except RuntimeError as error:
    print(error, error.__traceback__.tb_next.tb_lineno)


#### deleting a shared variable twice
def outer(shared):
    print((lambda: shared)())  # noqa: F821
    for _ in range(2):
        del shared


try:
    outer(1)
except NameError as error:
    print(repr(error))
#### a collector's callback that allocates
import gc

phases = []
gc.callbacks.append(lambda phase, info: phases.append([[phase] for _ in range(50)][0][0]))
gc.set_threshold(1)
kept = [[n] for n in range(3000)]
gc.disable()
print(phases[:2], phases[::2].count("stop"))
#### hot augmented assignment stays in place
for sign, warm, shared, more in (
    ("+", 1, [1], [2]),
    ("+", "a", [1], "b"),
    ("-", 1.5, {1, 2}, {1}),
    ("*", 2, [1], 2),
    ("*", 2.5, [1], 2),
):
    exec(f"def change(a, b):\n    a {sign}= b", space := {})
    for _ in range(300):
        space["change"](warm, warm)
    space["change"](shared, more)
    print(shared)


class Watcher:
    def __del__(self):
        lengths.append(len(items))


items, lengths = [None], []
for _ in range(300):
    items[0] = Watcher()
print(len(lengths))
items[0] = None
#### a subclass of a sequence defers to the other operand
from collections import namedtuple


class Vector:
    def __radd__(self, other):
        return "added"

    def __rmul__(self, other):
        return "multiplied"


point = namedtuple("Point", "x y")(1, 2)
for value in point, type("Items", (list,), {})([1]), type("Text", (str,), {})("a"):
    print(value + Vector(), value * Vector(), value + value, value * 2, 2 * value)
#### line events and the ends of loops
import contextlib
import sys


class Once:
    def __iter__(self):
        return self

    def __next__(self):
        raise StopIteration


def work(flag):
    for _ in {1: 2}:
        pass
    for _ in map(abs, "" * flag):
        pass
    for _ in Once():
        pass
    with contextlib.suppress(KeyError), contextlib.suppress(IndexError):
        {}[flag]


def tracer(frame, event, argument):
    if frame.f_code in (work.__code__, generator.gi_code):
        print(event, frame.f_lineno - frame.f_code.co_firstlineno)
        return tracer


generator = eval("lambda: (yield 1)")()
sys.settrace(tracer)
work(1)
next(generator)
sys.settrace(None)
