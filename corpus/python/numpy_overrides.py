#### a class overrides functions
import numpy as np


class Tagged:
    def __array_function__(self, func, types, args, kwargs):
        return func.__module__, func.__name__, [one.__name__ for one in types], len(args), sorted(kwargs)


x = Tagged()
print(np.sum(x, axis=0), np.mean(a=x), np.concatenate([np.ones(1), x]), np.where(True, 1, x), sep="\n")
print(np.block([[1, [x]]]), np.atleast_2d(1, x), np.dot(1, 2, out=x), np.shape(x), sep="\n")
print(np.linalg.norm(x), np.fft.fft2(x), np.nanmean(x), np.diff([1], prepend=x), sep="\n")

#### handlers are found by the function itself
import numpy as np

import inspect, pickle


class Metres:
    def __init__(self, values):
        self.values = np.asarray(values)

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __array_function__(self, func, types, args, kwargs):
        handlers = {np.sum: lambda a: f"{a.values.sum()} m", np.max: lambda a: f"{a.values.max()} m"}
        return handlers[func](*args, **kwargs) if func in handlers else NotImplemented


x = Metres([1, 2])
print(np.sum(x), np.max(x), np.asarray(x), np.take([5, 6, 7], x))
try:
    np.mean(x)
except TypeError as error:
    print(error)
print(pickle.loads(pickle.dumps(np.sum)) is np.sum, list(inspect.signature(np.cumsum).parameters))
print(np.sum.__wrapped__([1, 2]), callable(np.sum), np.sum.__qualname__)

#### a subclass is asked before its base, and each class once
import numpy as np


class Base:
    def __array_function__(self, func, types, args, kwargs):
        print("function", type(self).__name__, [one.__name__ for one in types])
        return NotImplemented

    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        print("ufunc", type(self).__name__)
        return NotImplemented

    def __repr__(self):
        return type(self).__name__


class Child(Base):
    pass


for call in (lambda: np.stack([Base(), np.ones(1), Base(), Child()]), lambda: np.add(Base(), Child())):
    try:
        call()
    except TypeError as error:
        print(error)

#### a class overrides ufuncs and their methods
import numpy as np


class Spy:
    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        print(ufunc.__name__, method, inputs, sorted(kwargs.items()))

    def __repr__(self):
        return "spy"


x, a = Spy(), np.ones(1)
np.sin(x), np.add(1, x, dtype="f4"), np.add(1, 2, x), np.add(1, 2, out=x), np.add(x, 1, out=None)
np.add(1, 2, where=x), np.divmod(1, 2, None, x), np.matmul(a, x), np.vecdot(x, a)
np.add.reduce(x), np.add.reduce(x, 1, keepdims=True), np.add.accumulate(x), np.add.reduceat(x, [0])
np.multiply.outer(1, x), np.add.at(x, [0], 1), np.add.reduce(a, out=(x,))
a + x, x - a, a < x, a @ x, divmod(a, x), np.float64(2) * x, np.int8(2) ** x
a += x

#### a class opts out of ufuncs, or claims a priority
import numpy as np


class Out:
    __array_ufunc__ = None

    def __radd__(self, other):
        return "reflected"

    __rmatmul__ = __gt__ = __radd__


class Senior:
    __array_priority__ = 100

    def __rmul__(self, other):
        return "senior"


a = np.ones(2)
print(a + Out(), a @ Out(), a < Out(), np.float64(1) + Out(), a * Senior(), np.int64(2) * Senior())
for code in ("np.add(a, Out())", "a += Out()", "a - Out()"):
    try:
        exec(code)
    except TypeError:
        print(code, "TypeError")
print(a * np.poly1d([1, 2]), np.float64(2) * np.polynomial.Polynomial([1, 2]))

#### a subclass overrides by way of its base
import numpy as np


class Logged(np.ndarray):
    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        print(ufunc.__name__, method)
        inputs = [one.view(np.ndarray) if isinstance(one, Logged) else one for one in inputs]
        return super().__array_ufunc__(ufunc, method, *inputs, **kwargs)

    def __array_function__(self, func, types, args, kwargs):
        print(func.__name__)
        return super().__array_function__(func, types, args, kwargs)


x = np.arange(3).view(Logged)
print(x + 1, -x, np.concatenate([x, x]), repr(x))

#### an object's own method stands in for the function
import numpy as np


class Column:
    def __array__(self, dtype=None, copy=None):
        return np.array([1.0, np.nan])

    def sum(self, **options):
        return sorted(options.items())

    def round(self, decimals=0, out=None):
        return f"rounded to {decimals}"

    def clip(self, lower, upper, out=None):
        return lower, upper


print(np.sum(Column()), np.sum(Column(), 0, keepdims=True), np.round(Column(), 2), np.clip(Column(), 0, 1))
print(np.max(Column()), repr(np.sum(np.matrix([[1, 2], [3, 4]]), 0)), np.mean(np.matrix([[1, 2]])))

#### reductions heed a mask
import numpy as np

m = np.ma.array([4, 1, 100, np.nan, 7], mask=[0, 0, 1, 0, 0])
for name in ("sum", "prod", "max", "min", "argmax", "argmin", "mean", "var", "cumsum", "cumprod"):
    print(name, getattr(np, "nan" + name)(m), getattr(np, name)(m[:3]))
t = np.ma.array([[4.0, 1, 100], [2, 7, 3]], mask=[[0, 0, 1], [0, 0, 0]])
print(np.nanmean(t, 0), np.nanstd(a=t, axis=0), np.count_nonzero(t, 0), np.trapezoid(t), np.trace(t, 2))
print(np.average(t[0], weights=[1, 1, 1]), np.ma.average(t[0], weights=[1, 1, 1]), np.average(t, 1))
print(np.apply_along_axis(np.sum, 0, t), np.nonzero(t[0]), np.argwhere(t[0]).T, np.allclose(t, t.filled(0)))

#### a mask moves with its elements
import numpy as np

m = np.ma.array([4, 1, 100, 2], mask=[0, 0, 1, 0])
t = np.reshape(m, (2, 2))
print(t, np.ravel(t), np.flip(m), np.roll(m, 1), np.tile(m, 2), np.repeat(m, 2), np.take(m, [2, 0]), np.take(m, 2))
print(np.rot90(t), np.swapaxes(t, 0, 1), np.expand_dims(m, 0), np.atleast_2d(m), *np.split(m, 2), np.diag(t, -1))
print(np.sort(m), np.argsort(m), *np.unique(m, return_counts=True), np.compress([0, 1, 1], m), np.extract(m > 1, m))
print(np.zeros_like(m), np.asanyarray(m), np.array(m, subok=True), np.array(m), np.concatenate([m, m]), list(m))

#### a mask spreads to what is computed from it
import numpy as np

m = np.ma.array([4.0, 1, 100, 2, 7, 3], mask=[0, 0, 1, 0, 0, 0])
print(np.diff(m), np.diff(m, 2), np.ediff1d(m), np.gradient(m), np.kron(m[1:3], [1, 2]), np.polyval([1, 2], m))
print(np.isclose(m, 4), np.nan_to_num(m), np.real(m), np.clip(m, 2, 5), np.round(m / 3, 1), *np.modf(m / 2))
print(np.add(m, 1, out=m * 0), np.add.outer(m[1:3], m[1:3]), np.fmod(m, m - 1), (m - 3) ** 0.5, (m + 1).data)

#### a masked array is an array
import numpy as np

import copy, pickle

m = np.ma.array([[4.0, 1], [100, 2]], mask=[[0, 0], [1, 0]], fill_value=-1)
print(isinstance(m, np.ndarray), m.T, m.nbytes, m.mean(0, float), m.std(0, None, None, 0), m.max(1, None, 50))
print(pickle.loads(pickle.dumps(m)).filled(), copy.deepcopy(m), (m * 2).filled(), m.view(), m.dot(m), m.astype(int))
row = m[1]
m += 1
m.shape = (4,)
print(m, m.data, row, float(m[0]), np.ma.masked_greater([1, 2], value=1), np.ma.asarray([1, 2], float))
m.sort()
print(m, np.ma.median(m), np.ma.masked_inside([1, 2, 3], v2=3, v1=2), m.real, m[None].flatten())

#### keywords of the string functions
import numpy as np

a = np.array(["hello", "all"])
print(np.strings.find(a, "l", end=2), np.strings.count(a, end=3, sub="l"), np.strings.rfind(a, "l", end=3, start=2))
print(np.strings.startswith(a, "e", end=1), np.strings.endswith(a, "l", end=3), np.char.index(a, "l", end=3))
print(np.strings.center(a, fillchar="*", width=7), np.strings.replace(a, new="L", old="l", count=1))
print(np.char.split(a, maxsplit=1, sep="l"), np.char.join(seq=a, sep="-"), np.strings.encode(a, errors="ignore"))
print(np.strings.ljust(a.astype("S"), 6), np.strings.translate(a.astype("S"), None, deletechars=b"l"))

#### subok and order are heeded
import numpy as np


class Mine(np.ndarray):
    pass


x = np.arange(4.0).reshape(2, 2).view(Mine)
for subok in (True, False):
    results = [make(x, subok=subok) for make in (np.array, np.zeros_like, np.ones_like, np.empty_like)]
    results += [np.full_like(x, 1, subok=subok), x.astype(int, subok=subok), np.broadcast_to(x, (3, 2, 2), subok)]
    results += [np.broadcast_arrays(x, 1, subok=subok)[0], np.lib.stride_tricks.as_strided(x, subok=subok)]
    results += [np.lib.stride_tricks.sliding_window_view(x, (1, 1), subok=subok)]
    print(*(type(one).__name__ for one in results))
print(np.asanyarray(x) is x, x.astype(int, order="F").flags.f_contiguous, x.T.astype(int, "C").flags.c_contiguous)

#### copy, weights and operand flags are heeded
import numpy as np

x = np.arange(3)
print([np.shares_memory(np.meshgrid(x, x, copy=copy)[0], x) for copy in (True, False)])
for element in np.nditer(x, op_flags=["readwrite"]):
    element[...] += 1
print(x)
for code in (
    "next(np.nditer(x))[...] = 0",
    "np.histogram_bin_edges(x, 'auto', weights=x)",
    "np.histogram_bin_edges(x, weights=[1])",
):
    try:
        exec(code)
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)

#### a hermitian matrix is its lower triangle (approximately)
import numpy as np

a = np.array([[2.0, 99], [3, -1]])
u, s, vh = np.linalg.svd(a, hermitian=True)
print(*s, *(u * s @ vh).ravel(), *np.linalg.pinv(a, hermitian=True).ravel())
print(np.linalg.matrix_rank([[1, 5], [1, 1]], hermitian=True))

#### transforms of awkward lengths (approximately)
import numpy as np

for n in (1, 2, 7, 67, 107, 1000, 4099):
    spectrum = np.fft.fft(np.sin(np.arange(n)) / n)
    print(*spectrum[:3].real, *spectrum[-2:].imag)

#### masks in lists, in vectorized functions and in assertions
import numpy as np

m = np.ma.array([4.0, 100, 2], mask=[0, 1, 0])
print(np.ma.array([m, m]), np.ma.array([1, np.ma.masked]), np.vectorize(lambda x: x + 1)(m), m[m > 3])
np.testing.assert_allclose(m, m.filled(0))
np.testing.assert_array_equal(m.filled(np.nan), m)
print(np.nanmean(np.ma.array([np.nan, 2], mask=[0, 1])), np.random.default_rng(0).permutation(m))
whole = np.ma.array([[1.0, 2], [4, 8]])
print(np.flip(whole), np.diff(whole), np.mean(whole, 0), whole.sum(0), np.var(whole, 0))
