#### cycles through every kind of reference are freed
import functools, gc, operator, typing, weakref


def slots(box):
    box.cls = type("Slots", (), {"__slots__": ("a",), "box": box})


def alias(box):
    type Alias = box
    box.alias = Alias


for name, link in {
    "slots": slots,
    "alias": alias,
    "generic": lambda box: setattr(box, "x", list[box]),
    "bound": lambda box: setattr(box, "x", typing.TypeVar("T", default=box)),
    "method": lambda box: setattr(box, "x", [box].append),
    "getter": lambda box: setattr(box, "x", operator.itemgetter(box)),
    "caller": lambda box: setattr(box, "x", operator.methodcaller("f", box)),
    "partial": lambda box: setattr(box, "x", functools.partial(print, box)),
    "callback": lambda box: setattr(box, "x", weakref.ref(slots, lambda _: box)),
    "frozenset": lambda box: setattr(box, "x", frozenset([box])),
    "generator": lambda box: setattr(box, "x", (box for _ in "a")),
}.items():
    box = type("Box", (), {})()
    link(box)
    reference = weakref.ref(box)
    del box
    gc.collect()
    print(name, reference())

#### a finaliser runs once, and may keep its cycle whole
import gc

kept = []


class Node:
    def __del__(self):
        print("finalised", self.name)
        kept.append(self)


a, b = Node(), Node()
a.name, b.name, a.other, b.other = "a", "b", b, a
del a, b
gc.collect()
print([node.other.name for node in kept])
kept.clear()
print(gc.collect(), kept)

#### old garbage is collected unasked
import weakref


class Node:
    pass


node = Node()
node.me = node
reference = weakref.ref(node)
survivors = [[] for _ in range(100_000)]
del node
survivors += [[] for _ in range(2_000_000)]
print(reference())
