#### a bytearray as a queue
import random

random.seed(6)
queue, model = bytearray(), []
for _ in range(3000):
    data, cut = random.randbytes(random.randrange(9)), random.randrange(7)
    step = random.randrange(8)
    for it in (queue, model):
        match step:
            case 0 | 1:
                it += data
            case 2:
                del it[:cut]
            case 3:
                it[:cut] = data
            case 4 if it:
                it.pop(0)
            case 5:
                it.insert(cut, 7)
            case 6:
                del it[cut :: cut + 2]
            case 7:
                it[cut:] *= 1 + (len(it) < 9)
    assert list(queue) == model == list(memoryview(queue)) and queue.find(7) == bytes(model).find(7)
print(queue.hex())
queue = bytearray(b"abcdef")
del queue[:1]
with memoryview(queue) as view:
    view[0], queue[1] = 66, 67
    print(bytes(view), queue * 2, queue.lstrip(b"B"), queue.translate(None, b"d"))

#### OrderedDict in order and out of it
import collections, pickle, random

random.seed(7)
# The hashes of these collide in pairs.
KEYS = [-1, -2, 0, 2**61 - 1, 2 * (2**61 - 1), "a", (1, 2)]
ordered = collections.OrderedDict()
for turn in range(600):
    key, is_last = random.choice(KEYS), random.random() < 0.5
    match random.randrange(5):
        case 0 | 1:
            ordered[key] = turn
        case 2:
            ordered.pop(key, None)
        case 3 if key in ordered:
            ordered.move_to_end(key, is_last)
        case 4 if len(ordered) > 4:
            ordered.popitem(is_last)
    assert list(reversed(ordered)) == list(ordered)[::-1] and ordered == ordered.copy()
    if turn % 100 == 99:
        print(ordered)
items = iter(ordered.items())
next(items)
print(list(pickle.loads(pickle.dumps(items))))
try:
    for key in ordered:
        ordered.move_to_end(key)
except RuntimeError as error:
    print(error)
large = collections.OrderedDict.fromkeys(range(200_000))
print(sum(large), large == large.copy())

#### lru_cache evicts the least recently used
import functools, gc, random, weakref

random.seed(8)
missed = []
remember = functools.lru_cache(3)(missed.append)
for _ in range(60):
    remember(random.choice([-1, -2, 1, "a", (1,)]))
print(missed, remember.cache_info())
remember.cache_clear()
print(remember.cache_info())

itself = functools.lru_cache(2)(lambda value: value)
itself(itself)
reference = weakref.ref(itself)
del itself
gc.collect()
print(reference())

#### min, max, heaps and bisect
import bisect, collections, heapq

nan = float("nan")
for values in (
    [2, 1, 2**70, -(2**70)],
    [1.0, nan, 0.5],
    ["é", "z", "😀", "\uffff"],
    [(1, "b"), (1,), (1, "a", 0), (0.5, None)],
):
    print(ascii([min(values), max(values), max(*values), min(iter(values), key=str), heapq.nsmallest(2, values)]))
print(max([(1, 1, 1, 1, 2), (1, 1, 1, 1, 3), (1, 1, 1, 1)]), max(1, True), min([], default=7), [(nan,)].index((nan,)))


def noisy():
    for value in (2, 1):
        print("yield", value)
        yield value


min(noisy(), key=lambda value: print("key", value) or value)
print(bisect.bisect([1, 2, 2, 3], 2), bisect.bisect_left(collections.deque("abc"), "b"))
try:
    bisect.bisect([1], 5, 0, 9)
except IndexError as error:
    print(error)

#### repeats, slices and views
import collections

data, items = bytes(range(240, 256)), [1, 2, 3]
items *= 3
print(data[:] is data, data[::-1][:2], data[1:][-1], items, ["aé" * count for count in range(-1, 6)], (1, 2) * 3)
print([(view[-1], view.tolist()[0]) for view in map(memoryview(data).cast, "BbHhIiLlQqd?c")])
queue = collections.deque(range(5), 5)
queue.append(5)
queue.reverse()
print(queue, queue[0], queue[-1])
