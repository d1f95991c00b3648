#### seeded random programs
"""Writes a random program for each seed, runs it, and prints a digest of all that it saw.

A program is a fixed prelude and a few functions. Each function has a loop that turns until it is hot, and then changes
the types, classes or globals that it relied on. `bench/random_programs.py` compares many more seeds, line by line.
"""

import gc
import random
import re
import sys
import warnings
import zlib
from collections.abc import Collection
from types import FrameType

PRELUDE = """\
import sys
G, H = 3, 2.5
class Base:
    scale = 2
    def __init__(self, x, y=1): self.x = x; self.y = y
    def get(self, k=1): return self.x + k
    def both(self, a, b=2, *, c=3): return a - b + c + self.scale
    @property
    def double(self): return self.x + self.x
    @double.setter
    def double(self, value): self.y = value
    @classmethod
    def make(cls, x): return cls(x)
    @staticmethod
    def same(x): return x
    def __repr__(self): return f"{type(self).__name__}({self.__dict__})"
class Child(Base):
    def __init__(self, x): super().__init__(x, y=G); self.z = 0
    def get(self, k=2): return super().get(k) - 1
class Mixin(Base):
    def get(self, k=3): return super().get(k) + super().scale
class Diamond(Child, Mixin): scale = 5
class Slotted:
    __slots__ = __match_args__ = "x", "y"
    scale = 7
    def __init__(self, x, y=0): self.x, self.y = x, y
    get, both, double = Base.get, Base.both, Base.double
    def __repr__(self): return f"Slotted({getattr(self, 'x', '-')}, {getattr(self, 'y', '-')})"
class Number:
    def __init__(self, n): self.n = n
    def __add__(self, other): return Number(self.n + 1)
    def __radd__(self, other): return other
    def __isub__(self, other): self.n -= 1; return self
    def __mul__(self, other): return NotImplemented
    def __lt__(self, other): return self.n % 3
    def __eq__(self, other): return [] if self.n % 2 else "yes"
    def __hash__(self): return self.n
    def __bool__(self): return self.n % 2 == 0
    def __index__(self): return self.n % 3
    def __neg__(self): return self.n
    def __repr__(self): return f"Number({self.n})"
class Int(int):
    def __add__(self, other): return 17
    def __rsub__(self, other): return 19
    def __gt__(self, other): return True
class Float(float):
    def __radd__(self, other): return 0.25
    def __lt__(self, other): return False
class Text(str):
    def __add__(self, other): return "added"
    def __radd__(self, other): return "reflected"
class List(list):
    def __getitem__(self, index): return 23
    def __iter__(self): return iter((4, 5, 6))
class Dict(dict):
    def __missing__(self, key): return 29
class Tracked:
    def __init__(self, name): self.name = name
    def __del__(self): see("del", self.name)
    def __repr__(self): return f"Tracked({self.name})"
class Manager:
    def __init__(self, swallow): self.swallow = swallow
    def __enter__(self): see("enter", self.swallow); return G
    def __exit__(self, kind, error, traceback): see("exit", kind); return self.swallow
    async def __aenter__(self): return await Pause(self.__enter__())
    async def __aexit__(self, *error): await Pause(0); return self.__exit__(*error)
class Pause:
    def __init__(self, value): self.value = value
    def __await__(self): return (yield self.value)
def plain(a, b): return a + b
def other(a, b): return a - b
def defaults(a, b=2, c=-1.5): return a - b + c
def keywords(a, /, b=1, *, c=4, d=G): return a + b - c + d
def stars(*args, **kwargs): see("stars", (args, kwargs)); return len(args) + len(kwargs)
def recurse(n): return n if n < 2 else recurse(n - 1) + recurse(n - 2)
def fail(n):
    if n: raise ValueError(n)
    return 0
def caller():
    frame = sys._getframe(1)
    return frame.f_code.co_name, frame.f_lineno
def counter(n):
    def step(k=1):
        nonlocal n
        n += k
        return n
    return step
def count(n):
    try:
        for k in range(n):
            sent = yield k
            if sent is not None: see("sent", sent)
    except KeyError: yield -1
    finally: see("counted", n)
    return n
def relay(n): return (yield from count(n)), (yield from [7, 8])
async def wait(n): return (await Pause(n)) if n else n
async def stream(n):
    for k in range(n): yield await Pause(k)
def drive(it, throw_at, close_at):
    step = 0
    try:
        value = it.send(None)
        while True:
            see("yielded", value)
            step += 1
            if step == close_at: return it.close()
            value = it.throw(KeyError(step)) if step % throw_at == 0 else it.send(step)
    except StopIteration as stop: return stop.value
def walk(it):
    async def consume():
        async for value in it: see("streamed", value)
    return drive(consume(), 10**6, 0)
"""

INTS = [f"{sign}({2**bits + step})" for bits in (30, 31, 32, 53, 62, 63, 64) for step in (-1, 0, 1) for sign in "+-"]
SMALL = "0 1 2 3 -1 -2 5 7 10 255 256 257 -5 -6 1000 46341 3037000500".split()
FLOATS = "0.0 -0.0 0.5 -1.5 3.0 1e308 5e-324 1e16 9007199254740992.0 9.223372036854775807e18 1e999 -1e999".split()
ODD_NUMBERS = ["True", "False", "None", "float('nan')", "Number(4)", "Number(7)", "Int(6)", "Float(1.5)", "2j"]
TEXTS = ["''", "'a'", "'tea'", "'é'", "'€uro'", "'😀'", "'0123456789'"]
START = {
    "n": ["0", "1", "7", "-3", "1000", "2147483600", "4611686018427387800", "9223372036854775700", "0.5", "-2.25"],
    "s": TEXTS,
    "l": ["[1, 2, 3]", "[0.5, 2, -7, 4]", "list(range(6))"],
    "d": ["{0: 1, 1: 2, 2: 3, 'a': 4}", "dict.fromkeys(range(4), 1)"],
    "o": ["Base(1)", "Child(2)", "Diamond(3)", "Slotted(4)", "Base(0.5, 2)"],
    "f": ["plain", "other", "defaults", "keywords", "stars", "lambda a, b: a", "Base(1).both", "max"],
    "t": ["None", "Tracked('first')"],
}


def choices(text: str) -> list[str]:
    return re.split(r"; |\n +", text.strip())


# In a pattern, `<kind>` stands for a choice among the patterns of that kind, and `$n` for a variable of the kind `n`.
# Only numbers are multiplied by what may be large, and each turn ends by trimming its variables, so nothing grows far.
PATTERNS = {
    "atom": ["$n", "$n", "$n", "$n", "i", "i", "G", "H", "<small>", "<small>", "<int>", "<float>"],
    "small": SMALL,
    "int": INTS,
    "float": FLOATS,
    "odd": ODD_NUMBERS,
    "text": TEXTS,
    "op": "+ + + - - * * // % / & | ^".split(),
    "cmp": "< <= == != > >=".split(),
    "index": ["0", "1", "-1", "i % 3", "i % 3", "-(i % 4)", "i % 7", "True", "$n"],
    "slice": [":", "1:", ":-1", "::-1", "i % 3:", ":i % 5", "1:i % 4", "::2", "-2:", "$n:"],
    "class": ["Base", "Child", "Diamond", "Slotted"],
    "num": [
        *["<atom>"] * 6,
        *["(<num> <op> <atom>)", "(<atom> <op> <num>)", "(<atom> <op> <atom>)"] * 3,
        *choices("""(-<atom>); (~<atom>); abs(<num>); (<atom> << i % 70); (<num> >> i % 70); (<atom> ** 2); (<atom> ** -1)
        (<atom> << 1); (<num> % 1000003); (<num> if <test> else <atom>); (<atom> or <num>); (<atom> and <num>)
        int(<num>); float(<atom>); len($l); len($s); len($d); min(<num>, <atom>); divmod(<num>, <atom>)[i % 2]
        $l[<index>]; $l[<index>]; $d[<index>]; $d.get(<atom>, 0); sum($l); (<test>); (<atom>, <num>)[i & 1]
        $o.x; $o.x; $o.y; $o.scale; $o.double; $o.get(); $o.get(<num>); $o.get(k=<atom>); $o.both(<atom>, c=<num>)
        <class>.scale; <class>(<num>).get(); Child.make(<atom>).x; Base.same(<num>); Base.get($o)
        $f(<num>, <atom>); $f(<atom>, b=<atom>); $f(*$l[:2]); plain(<num>, <atom>); defaults(<num>)
        defaults(<atom>, c=<num>); defaults(*$l); keywords(<atom>, d=<num>); keywords(<atom>, **{'c': <atom>})
        stars(<atom>, *$l[:2], k=<atom>); recurse(i % 5); fail(i % 50 == 49); step(); step(<atom>)
        (lambda a, b=<atom>: a <op> b)(<num>); (lambda: $n)(); sum(k <op> <atom> for k in $l); ($n := <num>)
        """),
    ],
    "test": [
        *["<num> <cmp> <atom>", "$n <cmp> $n", "$n <cmp> <small>", "i % 3 == 0"] * 2,
        *choices("""<atom> <cmp> <atom> <cmp> <atom>; not <atom>; bool($n); $n is None; $n is not True; $s <cmp> $s
        <atom> in $l; <atom> not in $d; <text> in $s; $l == $l; isinstance($n, int); isinstance($o, Child)
        (<test>) and (<test>); (<test>) or (<test>); not (<test>); not $l; not $s; i & 1
        """),
    ],
    "str": choices("""$s; <text>; <text>; $s + <text>; $s + $s; $s[<slice>]; $s[<index>]; str(<num>); $s.upper(); $s * (i % 3)
        f'{$n}:{$s!r:>6}'; f'{i:03}{$n!s}'; '%s,%r' % ($n, $s); '-'.join([$s, <text>]); chr(97 + i % 26)
        """),
    "list": choices("""$l; [<num>, <atom>, <atom>]; $l[<slice>]; $l + [<num>]; [*$l, <atom>]; [k <op> <atom> for k in <items>]
        [k for k in <items> if k <cmp> <atom>]; [a + b for a in range(2) for b in $l[:2]]; list(<items>)
        [g() for g in [lambda: k for k in range(3)]]; [i for i in range(3)]; sorted(range(i % 5), key=lambda k: -k)
        """),
    "items": choices("""$l[:4]; tuple($l[:3]); range(i % 4); range(3, -3, -2); range(2**63 - 2, 2**63 + 1); count(i % 3); relay(2)
        (<atom>, <atom>); reversed($l[:3]); list($d.values())[:3]; (k + 1 for k in $l[:3]); map(abs, $l[:3]); b'ab'
        range(2**62 - 1, 2**62 + 1); range(-2**63 + 1, -2**63 - 2, -1)
        """),
    "any": choices("""<num>; <num>; <str>; <list>; $o; $d; (<atom>, $s); {'k': <atom>, **$d}; {k: k for k in <items>}; None
        len({k for k in range(i % 5)}); $t; caller(); <class>(<atom>)
        """),
    "error": ["Exception", "ValueError", "(TypeError, KeyError)", "ArithmeticError", "LookupError"],
    "simple": [
        *["$n = <num>", "$n <op>= <num>", "$n += <small>", "$n = $n <op> $n", "see(@, <any>)"] * 4,
        *choices("""$n, $n = $n, <num>; $n = $n = <num>; $n, $n, $n = <list>; $n, *$l = <items>; *$l, $n, $n = <list>
        ($n, $n), $n = (<atom>, <num>), <atom>; $n, $n = <items>; $n <<= 1; $n >>= 1; $n -= 1; G = <small>; H += 0.5
        $s += <str>; $s += <text>; $s += $s; $s = $s + <str>; $s = $s; $s = <str>; $s += <any>; $s = <text> + $s
        $l = <list>; $l = $l; $l += <items>; $l.append(<num>); $l[<index>] = <num>; $l[<index>] <op>= <atom>
        $l[<slice>] = <list>; del $l[<index>]; $n = $l.pop(); $l[0], $l[-1] = $l[-1], $l[0]; $l.insert(0, <atom>)
        $d[i % 5] = <num>; $d[<index>] += <atom>; $d.pop(i % 7, None); $d[$s] = i; see(@, [*$d.items()])
        $o.x = <num>; $o.y <op>= <atom>; $o.double = <atom>; $o.extra = i; $o = <class>(<num>); $o = $o
        $t = Tracked(i); $t = $t; $t = None; Tracked(@); see(@, [Tracked(1), Tracked(2)][i % 2]); $t, $t = $t, Tracked(@)
        stars(Tracked('a'), k=Tracked('b')); plain(Tracked('left'), Tracked('right')); see(@, Tracked(i).name)
        assert <test>, i; fail(<test>); see(@, <test>); see(@, drive(relay(i % 4), 2 + i % 3, i % 5)); next(count(2))
        see(@, drive(wait(i % 2), 1 + i % 2, 0)); see(@, sys._getframe().f_lineno); see(@, $n); see(@, $s)
        """),
    ],
    "compound": [
        "if <test>:\n <block>",
        "if <test>:\n <block>\nelif <test>:\n <block>\nelse:\n <block>",
        "if <test>: continue",
        "for k in <items>:\n $n <op>= k\n <simple>",
        "for k in <items>:\n if <test>: break\n <simple>\nelse:\n <block>",
        "for k, $n in enumerate(<items>):\n if k & 1: continue\n <simple>",
        "for k in <items>:\n for j in <items>:\n  try:\n   if <test>: break\n  finally: $n += j",
        "box = $l\nfor k in box:\n if not box[7:] and (<test>): box.append(k)\n see(@, k)\n if i % 9 == 0: del box[:1]",
        "for k in $d:\n if i % 60 == 59: $d[-i] = 0\n see(@, k)",
        "fuel = i % 4\nwhile fuel > 0 and (<test>):\n fuel -= 1\n <simple>\nelse:\n <simple>",
        "try:\n <block>\nexcept <error> as error:\n caught(error)\n <block>",
        "try:\n <block>\nexcept <error>:\n see(@, sys.exception())\nelse:\n <block>\nfinally:\n <simple>",
        "try:\n <block>\n if <test>: continue\nfinally:\n see(@, sys.exception())",
        "try:\n fail(i % 3)\nexcept ValueError as error:\n if i % 2: raise\n raise KeyError(i) from error",
        "with Manager(i % 2) as $n:\n <block>",
        "with Manager(False), Manager(<test>):\n <block>\n if i % 4 == 0: continue",
        "alias = $s\n$s += <text>\nsee(@, alias)",
        "box = [$s, {$s: 1}]\n$s += <str>\n$s += 'x'\nsee(@, box)",
        "$o.s = $s\n$o.s += <text>\nsee(@, $s)",
        "def inner(a, b=$n, *c, d=i):\n try: return a <op> b + $n\n finally: see(@, (c, d))\n$n = inner(<atom>)",
        "class Local(Base):\n scale = $n\n def get(self): return super().get() + i\n$n = Local(<atom>).get()",
        "match <any>:\n case 0 | 1 | None:\n  <simple>\n case int(k) if k > 5:\n  see(@, k)\n case float() | str():\n"
        "  <simple>\n case [a, b]:\n  see(@, b)\n case [a, *b]:\n  see(@, b)\n case {'k': a, **b}:\n  see(@, (a, b))\n"
        " case Slotted(a, b) | Base(x=a, y=b):\n  see(@, (a, b))\n case _:\n  <simple>",
    ],
    "generator": ["$n = yield <num>", "yield <any>", "see(@, (yield from relay(i % 3)))", "$n += (yield i) or 0"],
    "coroutine": [
        "$n = await Pause(<num>)",
        "$n <op>= await wait(i % 3)",
        "async with Manager(i % 2) as $n:\n <block>",
        "async for k in stream(i % 3):\n <simple>",
        "see(@, [k async for k in stream(2)])",
    ],
    "change": [
        *["$n = <odd>", "$n = <int>", "$n = <float>"] * 4,
        *choices("""$s = Text('sub'); $s = b'bytes'; $l = List([1, 2]); $l = (1, 2, 3); $l = []; $l = bytearray(b'abc')
        $l = {0: 1, 1: 2, -1: 3}; $d = Dict(a=1); $d = [5, 6, 7]; $d.clear(); $f = Slotted; $f = stars; $f = None
        $o = <class>(<odd>); $o.__class__ = Mixin; $o.__dict__ = {'y': 8, 'x': 9}; del $o.x; $o.get = lambda k=0: 31
        $o.__dict__['double'] = 37; $o.scale = 41; vars($o).clear(); vars($o)['x'] = 0.25; del $n; del $s; del $t
        <class>.scale = <float>; <class>.get = lambda self, k=0: 43; del Child.get; del Base.scale; del Base.double
        <class>.x = property(lambda self: 47, lambda self, value: see('set', value)); Base.double = 53
        <class>.__getattr__ = lambda self, name: 59; Base.__getattribute__ = lambda self, name: 61
        <class>.__setattr__ = lambda self, name, value: see(name, value); Child.__bases__ = (Mixin,)
        <class>.__init__ = lambda self, *args: None; <class>.__init__ = lambda self, *args: 1; Base.get = staticmethod(abs)
        Base.__new__ = lambda cls, *args: Slotted(67); Number.__add__ = lambda self, other: 71; del Number.__bool__
        G = <odd>; G = <int>; del G; globals()['H'] = 73; globals().update(plain=other); globals().pop('H')
        globals()['len'] = lambda it: 2; globals()['abs'] = float; globals()['range'] = lambda *args: [1, 0]
        globals()['isinstance'] = lambda *args: True; __builtins__['sum'] = len; __builtins__['min'] = max
        plain.__code__ = other.__code__; defaults.__defaults__ = (79, 83); defaults.__defaults__ = None
        keywords.__kwdefaults__['c'] = 89; step.__closure__[0].cell_contents = 0.5; del step.__closure__[0].cell_contents
        sys._getframe().f_locals['$n'] = <int>; sys._getframe().f_locals['$s'] = 'poked'
        see(@, [sys._getframe().f_locals.get(name) for name in ('$n', '$s', '$l', 'i')])
        see(@, locals().get('$n'))
        """),
    ],
}
# The line that switches each of these off, so that a difference in it does not hide others.
SWITCHES = {"tracing": "start_tracing = lambda: None", "finalisers": "del Tracked.__del__"}
VARIABLES = {"n": 4, "s": 2, "l": 2, "d": 1, "o": 2, "f": 1, "t": 2}
NAMES = [f"{kind}{number}" for kind, count in VARIABLES.items() for number in range(count)]
CALLS = {
    "function": "{}()",
    "closure": "{}()",
    "globals": "{}()",
    "generator": "drive({}(), 41, 500)",
    "coroutine": "drive({}(), 41, 500)",
    "stream": "walk({}())",
}


def indent(text: str) -> str:
    return " " + text.replace("\n", "\n ")


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.kind = "function"

    def expand(self, pattern: str, depth: int = 0) -> str:
        def fill(match: re.Match[str]) -> str:
            margin, kind, variable = match.groups()
            if variable:
                return f"{variable}{self.random.randrange(VARIABLES[variable])}"
            if kind == "block":
                text = "\n".join(self.statement(depth + 1) for _ in range(self.random.randint(1, 2)))
            elif kind == "test" and depth > 4:
                text = "i % 2"
            else:
                patterns = PATTERNS["atom" if kind == "num" and depth > 3 else kind]
                text = self.expand(self.random.choice(patterns), depth + 1)
            return (margin or "") + text.replace("\n", "\n" + (margin or ""))

        return re.sub(r"(^ +)?<([a-z]+)>|\$([a-z])", fill, pattern, flags=re.MULTILINE)

    def statement(self, depth: int) -> str:
        roll = self.random.random()
        if roll < 0.2 and self.kind in ("generator", "coroutine", "stream") and depth < 3:
            return self.expand("<generator>" if self.kind == "generator" else "<coroutine>", depth)
        return self.expand("<compound>" if roll > 0.7 and depth < 3 else "<simple>", depth)

    def turn(self, turns: int) -> str:
        """The body of the hot loop."""
        lines = []
        for _ in range(self.random.randint(1, 4)):
            lines.append(self.expand(f"if i == {self.random.randrange(turns // 2, turns - 5)}: <change>"))
        if self.random.random() < 0.25:
            at = self.random.randrange(turns // 2, turns - 5)
            lines += [f"if i == {at}: start_tracing()", f"if i == {at + 2}: sys.settrace(None)"]
        for _ in range(self.random.randint(3, 7)):
            text = self.statement(0)
            guarded = f"try:\n{indent(text)}\nexcept Exception as error: caught(error)"
            lines.append(guarded if self.random.random() < 0.5 else text)
        if self.kind == "stream":
            lines.append("yield n0")
        return "\n".join(lines)

    def function(self, name: str) -> str:
        self.kind = self.random.choice(["function", "function", *CALLS])
        turns = self.random.choice([40, 120, 300])
        lines = [f"global G, H{''.join(f', {name}' for name in NAMES if self.kind == 'globals')}"]
        lines += [f"{name} = {self.random.choice(START[name[0]])}" for name in NAMES]
        lines.append("step = counter(0)")
        if self.kind == "closure":
            lines.append(f"capture = lambda: ({', '.join(NAMES)})")
        # A variable that has grown, or has held something odd for a while, starts again.
        trims = [
            f"try: see(@, {name}) if i % 8 == 0 else None; {name} = {start} if is_spent({name}, i) else {name}\n"
            f"except Exception as error: caught(error); {name} = {start}"
            for name in NAMES
            if name[0] in "nsldo" and (start := self.random.choice(START[name[0]]))
        ]
        body = f"try:\n{indent(self.turn(turns))}\nexcept Exception as error: caught(error)\nfinally:\n"
        lines.append(f"for i in TURNS[:{turns}]:\n" + indent(body + indent("\n".join(trims))))
        lines.append("return" if self.kind == "stream" else "return n0, s0")
        header = f"{'async ' * (self.kind in ('coroutine', 'stream'))}def {name}():\n"
        call = f"try: see(@, {CALLS[self.kind].format(name)})\nexcept Exception as error: caught(error)"
        return header + indent("\n".join(lines)) + f"\n{call}\nsys.settrace(None)\n"


def write_program(seed: int, without: Collection[str] = ()) -> str:
    """`without` names keys of `SWITCHES`."""
    writer = Writer(seed)
    functions = "".join(f"{SWITCHES[name]}\n" for name in without)
    functions += "".join(writer.function(f"run{number}") for number in range(2))
    numbered = enumerate(functions.splitlines(keepends=True), PRELUDE.count("\n") + 1)
    return PRELUDE + "".join(line.replace("@", str(number)) for number, line in numbered)


def is_spent(value: object, turn: int) -> bool:
    if type(value) is int:
        return value.bit_length() > 130
    if type(value) is float:
        return turn % 16 == 0 and not -1e30 < value < 1e30
    if type(value) is str:
        return len(value) > 40
    return len(repr(value)) > 200 or (turn % 16 == 0 and not (type(value) is list and value))


def run_program(source: str) -> list[str]:
    """All that the program saw, a line for each thing."""
    seen: list[str] = []

    def see(label: object, value: object) -> None:
        seen.append(f"{label}: {value!r}")

    def caught(error: BaseException) -> None:
        lines, traceback = [], error.__traceback__
        while traceback:
            if traceback.tb_frame.f_code.co_filename == "program":
                lines.append(traceback.tb_lineno)
            traceback = traceback.tb_next
        seen.append(f"{lines}: {error!r}, after {type(error.__context__).__name__}")

    def trace(frame: FrameType, event: str, argument: object) -> object:
        if frame.f_code.co_filename != "program":
            return None
        seen.append(f"{frame.f_lineno}: {event} in {frame.f_code.co_name}")
        return trace

    def start_tracing() -> None:
        sys._getframe(1).f_trace = trace
        sys.settrace(trace)

    helpers = {"see": see, "caught": caught, "start_tracing": start_tracing, "is_spent": is_spent, "TURNS": range(300)}
    # Only reference counts may run finalisers, since the collector's timing is each interpreter's own.
    gc.disable()
    sys.unraisablehook = lambda unraisable: None
    warnings.simplefilter("ignore")
    builtins = dict(vars(sys.modules["builtins"]))
    exec(compile(source, "program", "exec"), {"__name__": "program", "__builtins__": builtins, **helpers})
    lines = [re.sub(" at 0x[0-9a-f]+", "", line) if " at 0x" in line else line for line in seen[:]]
    gc.collect()
    return lines


if __name__ == "__main__":
    for seed in range(30):
        lines = run_program(write_program(seed, without=["tracing", "finalisers"]))
        print(seed, len(lines), zlib.crc32("\n".join(lines).encode()))
