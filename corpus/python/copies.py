#### shared parts and cycles
import copy

shared = [1, {"a": (2, [3])}]
ring = ([],)
ring[0].append(ring)
original = {"one": shared, "two": shared, "ring": ring, "same": (1, "a", (None,)), "set": {1}, "bytes": bytearray(b"x")}
original["self"] = original
memo = {}
twin = copy.deepcopy(original, memo)
print(twin, twin["one"] is twin["two"], twin["one"] is shared, twin["self"] is twin, twin["ring"][0][0] is twin["ring"])
print([key for key in original if twin[key] is original[key]], memo[id(shared)] is twin["one"], len(memo[id(memo)]))
print(copy.deepcopy([shared], {id(shared): "stand-in"}))

#### instances of every kind
import collections, copy, copyreg, dataclasses, datetime, enum, types


@dataclasses.dataclass(slots=True)
class Slotted:
    items: list


class Both(Slotted):
    def method(self):
        return self.items


class Stateful:
    def __getstate__(self):
        return [1]

    def __setstate__(self, state):
        self.seen = state


class Own:
    def __deepcopy__(self, memo):
        return "own", type(memo).__name__


class Named:
    def __reduce__(self):
        return "name"


class Registered:
    pass


copyreg.pickle(Registered, lambda it: (list, ([[1]],), None, iter([[2]])))
both = Both([1])
both.extra = [both.items]
named, colour = Named(), enum.Enum("Colour", "red").red
things = [
    both,
    both.method,
    Stateful(),
    Own(),
    Registered(),
    collections.OrderedDict(a=[1]),
    collections.deque([[1]], 3),
]
things += [types.SimpleNamespace(a=[1]), datetime.date(2020, 1, 2), collections.defaultdict(list, a=[1]), named, colour]
twin = copy.deepcopy(things)
print(twin[0], twin[0].extra[0] is twin[0].items, twin[1]() is twin[0].items, twin[2].seen, twin[3:-2])
print([a is b for a, b in zip(things, twin)], copy.deepcopy([Own()], collections.UserDict()))
try:
    copy.deepcopy([(it for it in ())])
except TypeError as error:
    print(error)

#### the module's tables are obeyed
import copy


class Handle:
    pass


handle = Handle()
copy._atomic_types.add(Handle)
copy._deepcopy_dispatch[list] = lambda original, memo: "a list"
print(copy.deepcopy({1: handle})[1] is handle, copy.deepcopy(([1], {2: [3]})))

#### a dict that grows on the way, and copies without end
import copy


class Grows:
    def __deepcopy__(self, memo):
        table[len(table)] = 0


class Endless:
    def __reduce__(self):
        return list, ([Endless()],)


table = {0: Grows()}
for thing in table, Endless():
    try:
        copy.deepcopy(thing)
    except RuntimeError as error:
        print(type(error).__name__)
