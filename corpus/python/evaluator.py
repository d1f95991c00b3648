#### appending to a string leaves its aliases alone
def grow(piece):
    text, kept, table = "", [], {}
    for i in range(300):
        text += piece
        if i % 100 == 7:
            kept.append(text)
        if i % 100 == 50:
            table[text[:] + ""] = hash(text) == hash(piece * (i + 1))
        text = text + str(i)[:0]
    twice = piece + "x"
    for _ in range(8):
        twice += twice
    return [len(it) for it in kept], list(table.values()), len(text), text[-2:], text.isascii(), len(twice)


for piece in "ab", "é", "\ud83d", "😀z":
    print(ascii(grow(piece)))


#### a number that is changed in place has no other owner
def count():
    n, x, seen, cells = 1000, 0.5, [], []
    for i in range(300, 600):
        before, n, x = n, n + 1, x * 1.01
        n += 1
        x -= 0.001
        if i % 100 == 0:
            seen.append((i, before, n, round(x, 6)))
            cells.append(lambda kept=n: kept)
    big = 2**62
    for _ in range(40):
        big += 2**58
        low = -big - big
    small = 300
    for _ in range(100):
        small -= 1
    return seen, [cell() for cell in cells], big, low, id(small) == id(200)


print(count())

#### attributes keep their order
import copy, pickle


class Bag:
    kind = "class"

    def method(self):
        return "method"


def fill(names):
    bag = Bag()
    for name in names:
        setattr(bag, name, name.upper())
    return bag


def read(bag):
    return bag.kind, bag.method()


for _ in range(50):
    bags = [fill("abc"), fill("cab"), fill("b"), fill([f"n{i}" for i in range(70)]), fill("")]
    seen = [read(bag) for bag in bags]
del bags[0].a
bags[0].a = 1
bags[1].kind, bags[2].method = "own", lambda: "hidden"
print([read(bag) for bag in bags], [list(vars(bag))[-3:] for bag in bags])
shown = vars(bags[4])
bags[4].late = 1
shown["kind"] = "through the dict"
print(shown, read(bags[4]), vars(copy.copy(fill("ba"))), vars(pickle.loads(pickle.dumps(fill("ca")))))
moved = fill("ab")
moved.__class__ = type("Other", (), {})
del bags[3].__dict__
print(vars(moved), moved.b, hasattr(bags[3], "n1"))


#### hot code sees classes and globals change
class Base:
    def name(self):
        return "base"


class Child(Base):
    def name(self):
        return "child of " + super().name()


def look(it):
    return it.name(), len("ab"), getattr(it, "x", None), LIMIT


def watch(it):
    for _ in range(30):
        result = look(it)
    print(result)


LIMIT, child = 1, Child()
watch(child)
Base.name, LIMIT = lambda self: "new", 2
watch(child)
len = lambda text: "own len"
Child.x = property(lambda self: "property")
watch(child)
del globals()["len"], Child.name
Child.__bases__ = (type("Another", (), {"name": lambda self: "another"}),)
watch(child)


#### dicts that change while keys are compared
class Key:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        if actions:
            actions.pop()()
        return False


for size in 3, 30:
    for action in (lambda: table.clear()), (lambda: table.update(dict.fromkeys(range(100, 200)))):
        actions = []
        table = dict.fromkeys(range(2, size)) | {Key(): 0}
        actions = [action]
        table[Key()] = 1
        print(len(table), list(table.values())[-1])
churn = {}
for i in range(1000):
    churn[i] = i
    churn.pop(i - 5, None)
print(churn, churn.popitem(), list(reversed(churn)))

#### tracing starts in a frame that is hot
import sys


def trace(frame, event, argument):
    events.append((event, frame.f_lineno - frame.f_code.co_firstlineno, frame.f_locals.get("total")))
    return trace


def start(i):
    if i == 98:
        sys._getframe(1).f_trace = trace
        sys.settrace(trace)
    return i


def run():
    total = 1000
    for i in range(100):
        total += 1 + start(i)
    return total


events = []
print(run())
sys.settrace(None)
print(events)

#### deep recursion and long chains need no native stack
import sys

sys.setrecursionlimit(300_000)


def depth(n, step=1):
    return 0 if n == 0 else 1 + depth(n - step)


class Link:
    def __init__(self, rest):
        self.rest = rest


chain = None
for i in range(300_000):
    chain = [Link((i, {"rest": chain}))]
del chain
print(depth(200_000))


#### calls bind as they did when they were cold
def show(a, b=2, /, c=3, *rest, d, e=5, **others):
    return a, b, c, rest, d, e, others


class Point:
    def __init__(self, x, y=0):
        self.x, self.y = x, y

    def __del__(self):
        finalised.append(vars(self))


calls = [
    lambda: show(1, d=4),
    lambda: show(1, 2, 3, 4, 5, e=6, d=7, a=8),
    lambda: show(*[1, 2], **{"d": 0, "c": 1}),
    lambda: show(1, 2, 3, c=4, d=5),
    lambda: show(1),
    lambda: show(d=1),
    lambda: Point(1, y=2).y,
    lambda: Point(),
]
for call in calls:
    for _ in range(20):
        finalised = []
        try:
            result = call()
        except TypeError as error:
            result = str(error)
    print(result, finalised)
#### generators in a hot loop
import sys
import traceback


def walk(depth):
    if depth:
        left = yield from walk(depth - 1)
        sent = yield depth
        return left + (sent or 0) + (yield from walk(depth - 1))
    return 1


def handling():
    try:
        raise KeyError("mine")
    except KeyError:
        for _ in range(200):
            yield repr(sys.exception())


def failing(error):
    yield from range(200)
    raise error


def itself():
    yield from range(200)
    for _ in running:
        yield


def guarded(log):
    try:
        yield 1
    finally:
        log.append("closed")


def callers():
    for _ in range(200):
        yield sys._getframe(1).f_code.co_name, running.gi_running, running.gi_frame.f_back.f_lineno


def endless():
    yield from endless()


def consume(items):
    count = 0
    for _ in items:
        count += 1
    return count


def main():
    global running
    print(sum(walk(9)), consume(walk(9)))
    tree, total = walk(8), 0
    try:
        total = next(tree)
        while True:
            total += tree.send(2)
    except StopIteration as end:
        print(total, end.value, tree.gi_frame)
    try:
        raise ValueError("outer")
    except ValueError:
        print({(item, repr(sys.exception())) for item in handling()})
    for error in (ZeroDivisionError(), StopIteration(3)) * 3:
        items = failing(error)
        try:
            consume(items)
        except Exception as caught:
            print(repr(caught), [it.name for it in traceback.extract_tb(caught.__traceback__)][:2], list(items))
    running = itself()
    try:
        consume(running)
    except ValueError as caught:
        print(caught)
    running = callers()
    print({item for item in running})
    log = []
    for _ in range(200):
        next(guarded(log))
        plain = (it for it in "ab")
        next(plain)
        assert plain.close() is None and plain.gi_frame is None and not list(plain)
    print(len(log))
    try:
        consume(endless())
    except RecursionError:
        print("too deep")


main()


async def numbers(depth):
    if depth:
        async for item in numbers(depth - 1):
            yield item
        yield (depth, await leaf(depth))
        async for item in numbers(depth - 1):
            yield item


async def leaf(value):
    return value if value < 2 else await leaf(value - 1) + await leaf(value - 2)


async def gather():
    return sum([first * second async for first, second in numbers(8)])


job = gather()
for _ in range(2):
    try:
        job.send(None)
    except (StopIteration, RuntimeError) as end:
        print(repr(end))


#### pairs in a hot loop
def run(pairs, change=lambda step: None):
    total = 0
    try:
        for first, second in pairs:
            total += first * 3 + second
            change(first)
    except (RuntimeError, ValueError) as error:
        print(error)
    return total


table = {number: number * number for number in range(500)}
print(run(table.items()), run(enumerate(table, 7)), run(enumerate(list(table), 2**63 - 250)))
longer = iter(range(600))
print(run(zip(longer, tuple(table))), next(longer), run(zip(table, range(400), strict=True)))
print(run(zip(table, table, table)), run(zip((it for it in range(300)), table.values())))
print(run(table.items(), lambda key: key == 400 and table.pop(499)))
print(run(table.items(), lambda key: key >= 400 and table.update({key + 1000: table.pop(key)})))
#### native calls with many arguments and keywords
print(max(*range(300_000)), len(list(zip(*[(1, 2)] * 300_000))))
print(sorted([3, 1, 2], key=abs, reverse=True), dict(b=1, a=2), ("{b}{a}" * 1).format(a=1, b=2), int("11", base=2))


#### classes and their methods in a hot loop
class Base:
    @classmethod
    def name(cls, suffix):
        return cls.__name__ + suffix

    @staticmethod
    def twice(value):
        return value * 2


class Child(Base):
    pass


class Liar:
    __class__ = property(lambda self: int)


class Proxy:
    def __getattribute__(self, name):
        return str


def run(owner):
    seen = set()
    for _ in range(200):
        seen.add(
            (owner.name("!"), owner.twice(2), owner().name("?"), getattr(owner, "none", 1), hasattr(owner, "name"))
        )
    return seen


print(run(Base), run(Child))
Child.name = classmethod(lambda cls, suffix: suffix)
print(run(Child))
for value in (Liar(), Proxy(), True, Child, Child()):
    print([isinstance(value, it) for it in (int, (bytes, str), (), ((Base,), type), int | None)])
print(isinstance(1, (int, 3)), [float("nan")] < [1.0], (b"a", "é", 2**70) < (b"a", "é", 2**71), b"ab"[-1])


#### variables are freed from the last to the first
class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        freed.append(self.name)


def plain():
    a, b, c = Loud("a"), Loud("b"), Loud("c")
    return [a, b, c].count(None)


def generator():
    a, b = Loud("a"), Loud("b")
    yield [a, b].count(None)


orders = set()
for _ in range(50):
    freed = []
    plain()
    list(generator())
    orders.add("".join(freed))
print(orders)
