#### a script's pool
import subprocess, sys

open("job.py", "w").write("""
import multiprocessing, os
print("imported as", __name__, flush=True)
factor = 2
def scale(n):
    return n * factor
def fail(n):
    raise KeyError(n)
def who(_):
    return os.getpid(), multiprocessing.parent_process().pid
if __name__ == "__main__":
    factor = 3
    with multiprocessing.Pool(2) as pool:
        print(pool.map(scale, range(5)), sum(pool.imap_unordered(scale, range(100), 7)), pool.starmap(pow, [(2, 5)]))
        print({(pid != os.getpid(), parent == os.getpid()) for pid, parent in pool.map(who, range(4))})
        try:
            pool.apply(fail, ["key"])
        except KeyError as error:
            print(repr(error), "in fail" in str(error.__cause__))
    print(multiprocessing.get_start_method(), multiprocessing.active_children())
""")
print(subprocess.run([sys.executable, "job.py"], capture_output=True, text=True, check=True).stdout)
#### a worker has its own globals
import multiprocessing

context = multiprocessing.get_context("fork")
seen = []


def note(n):
    seen.append(n)
    return len(seen)


seen.append("before")
with context.Pool(1) as pool:
    seen.append("after")
    print(pool.map(note, range(3)), seen)
#### classes, closures and caches go to a forked worker
import abc, collections, dataclasses, enum, functools, multiprocessing, os.path, re, threading, typing

T = typing.TypeVar("T")


class Colour(enum.Enum):
    RED = 1
    BLUE = 2

    def other(self):
        return Colour(3 - self.value)


class Shape(abc.ABC):
    kinds = []

    def __init_subclass__(cls, *, kind):
        Shape.kinds.append(kind)

    @abc.abstractmethod
    def area(self): ...


@dataclasses.dataclass(frozen=True)
class Square(Shape, kind="square"):
    side: int
    colour: Colour = Colour.RED
    tags: list = dataclasses.field(default_factory=list)

    def area(self):
        return self.side**2

    @property
    def flipped(self):
        return dataclasses.replace(self, colour=self.colour.other())


class Box(typing.Generic[T]):
    __slots__ = ("item",)

    def __init__(self, item: T):
        super().__init__()
        self.item = item


Pair = collections.namedtuple("Pair", "left right")


class Failure(Exception):
    pass


@functools.cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def adder(step):
    return lambda n: n + step


add_ten, word, lock, unused = adder(10), re.compile(r"\w+"), threading.Lock(), (n for n in [])


def work(square):
    if square.side < 0:
        raise Failure(square.side)
    with lock:
        return Pair(
            square.flipped,
            (Box(add_ten(square.area())).item, fib(30), word.findall(os.path.join("a", "b")), Shape.kinds),
        )


with multiprocessing.get_context("fork").Pool(2) as pool:
    result = pool.apply(work, [Square(3)])
    print(result, result.left == Square(3, Colour.BLUE))
    try:
        pool.apply(work, [Square(-1)])
    except Failure as error:
        print(repr(error))
#### queues, pipes, locks and shared values
import multiprocessing

context = multiprocessing.get_context("fork")
total, squares, results = context.Value("i", 0), context.Array("d", 3), context.Queue()
start = context.Barrier(3)


def count(number):
    start.wait()
    for _ in range(200):
        with total.get_lock():
            total.value += 1
    squares[number] = number**2
    results.put((number, "x" * 200_000))


workers = [context.Process(target=count, args=[n]) for n in range(3)]
for worker in workers:
    worker.start()
print(sorted((number, len(text)) for number, text in (results.get() for _ in workers)))
print([worker.join() or worker.exitcode for worker in workers], total.value, squares[:])
ours, theirs = context.Pipe()
echo = context.Process(target=lambda: theirs.send(theirs.recv()[::-1]))
echo.start()
theirs.close()
ours.send([1, 2])
print(ours.recv(), echo.join())
try:
    ours.recv()
except EOFError:
    print("ended")
#### exit codes, and terminate
import multiprocessing, os, sys, time

context = multiprocessing.get_context("fork")


def spin(ready):
    try:
        ready.set()
        while True:
            pass
    finally:
        print("not reached")


for target in lambda: sys.exit(3), lambda: os._exit(4), lambda: 1 / 0:
    worker = context.Process(target=target)
    worker.start()
    print(worker.join(), worker.exitcode, flush=True)
for how in "terminate", "kill":
    ready = context.Event()
    worker = context.Process(target=spin, args=[ready])
    worker.start()
    print(
        ready.wait(),
        worker.join(0.01),
        worker.is_alive(),
        getattr(worker, how)(),
        worker.join(),
        worker.exitcode,
        flush=True,
    )
context.Process(target=time.sleep, args=[100], daemon=True).start()
#### an executor, and one that breaks
import concurrent.futures as futures, multiprocessing, os


def start(value):
    global offset
    offset = value


def shift(n):
    return n + offset


with futures.ProcessPoolExecutor(2, multiprocessing.get_context("fork"), start, [100]) as executor:
    print(list(executor.map(shift, range(6), chunksize=2)))
    print(type(executor.submit(lambda: 1).exception()).__name__)
    print(type(executor.submit(os._exit, 1).exception()).__name__)
#### an executor replaces its workers
import concurrent.futures as futures, os

with futures.ProcessPoolExecutor(1, max_tasks_per_child=2) as executor:
    print(len({future.result() for future in [executor.submit(os.getpid) for _ in range(6)]}))
#### a manager
import multiprocessing

context = multiprocessing.get_context("fork")


def record(table, lock, queue, n):
    with lock:
        table["sum"] = table.get("sum", 0) + n
    queue.put(n)


with context.Manager() as manager, context.Pool(2) as pool:
    table, lock, queue = manager.dict(), manager.Lock(), manager.Queue()
    pool.starmap(record, [(table, lock, queue, n) for n in range(5)])
    print(dict(table), sorted(queue.get() for _ in range(5)))
#### a connection goes through a queue
import multiprocessing

context = multiprocessing.get_context("fork")
queue = context.SimpleQueue()
worker = context.Process(target=lambda: queue.get().send("hello"))
worker.start()
reader, writer = context.Pipe(False)
queue.put(writer)
print(reader.recv(), worker.join())
