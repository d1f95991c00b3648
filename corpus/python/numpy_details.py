#### mixed indexing in three dimensions
import numpy as np

a = np.arange(24).reshape(2, 3, 4)
print(
    a[1, :, ::-2],
    a[[0, 1], :, [1, 2]],
    a[..., [True, False, False, True]].shape,
    a[a % 5 == 0],
    a.sum((0, 2)),
    a.transpose(2, 0, 1).reshape(4, -1),
)

#### single precision stays single
import numpy as np

x = np.array([1, 2, 3], dtype=np.float32)
print(
    x / 3,
    (x / 3).sum(),
    np.sqrt(x),
    x.mean(),
    x.std(),
    x @ x,
    x**0.5,
    np.linalg.norm(x),
    np.percentile(x, 33),
    np.cumsum(x / 7),
    np.median(x),
)

#### narrow integers widen in totals
import numpy as np

a = np.array([[1, 2], [3, 4]], dtype=np.int16)
print(
    a.sum().dtype,
    a.cumsum().dtype,
    a.mean().dtype,
    (a @ a).dtype,
    np.sqrt(a).dtype,
    (a // 2).dtype,
    (a * 1000 * 1000),
    a.max().dtype,
    np.abs(a).dtype,
    np.diff(a).dtype,
    a.prod(0).dtype,
)

#### machine parameters
import numpy as np

print(np.finfo(np.float64))
print(np.iinfo(np.int8))

#### sorting and converting text
import numpy as np

a = np.array(["pear", "fig", "banana"])
print(
    a[np.argsort(np.char.str_len(a))],
    np.isin(a, ["fig"]),
    a.astype("U2"),
    a.astype("S"),
    a.astype(object) + "s",
    a.view("U1").shape,
    np.unique(a, return_index=True),
    a.argmax(),
    np.where(a == "fig", "x", a),
    a < "g",
    np.concatenate([a, ["watermelon"]]).dtype,
)

#### overlapping assignments
import numpy as np

a = np.arange(5)
for x in a:
    x += 1
a[[0, 0, 1]] += 1
a[1:] = a[:-1]
a[::-1].sort()
print(a)

#### diagonalising
import numpy as np

A = np.array([[4, -2], [1, 1]])
w, v = np.linalg.eig(A)
print(w, v, v @ np.diag(w) @ np.linalg.inv(v), np.linalg.det(A), w.prod(), w.tolist())

#### casts that lose something
import numpy as np

print(
    np.array([[1.5, 2], [3, 4]]).astype(str),
    np.array([1e-5, 1e16]).astype(str),
    np.array([True]).astype(str),
    np.array(["True", ""]).astype(bool),
    np.array([300.7, -1]).astype(np.uint8),
    np.array([2**40]).astype(np.int32),
    np.array([1 + 2j]).astype(str),
)

#### looping over records
import numpy as np

t = np.array([(1, "a", 2.0), (2, "b", 3.5)], dtype="i4,U1,f4")
for r in t:
    print(r, r["f0"], r[1], type(r), tuple(r))
print(t.dtype.descr, t.shape, t.nbytes, t["f2"] * 2, dict(zip(t.dtype.names, t[0])))

#### paths, buffers and compressed files
import numpy as np

import pathlib, io

p = pathlib.Path("a.npy")
np.save(p, np.eye(2, dtype=bool))
b = io.BytesIO()
np.savez(b, a=np.float32(3), d=np.array(["2020"], "M8[Y]"), r=np.zeros(1, "i1,f4"))
b.seek(0)
print(np.load(p), p.stat().st_size, dict(np.load(b)))
np.savetxt("a.gz", [[1, 2]])
print(np.loadtxt("a.gz"))

#### an object with __array__
import numpy as np


class Box:
    def __array__(self, dtype=None, copy=None):
        return np.arange(3)


print(np.asarray(Box()), np.mean(Box()), np.sqrt(Box()), np.ones(3) + Box(), np.concatenate([Box(), Box()]))

#### a subclass survives indexing and arithmetic
import numpy as np


class Unit(np.ndarray):
    def __new__(cls, values, unit):
        obj = np.asarray(values).view(cls)
        obj.unit = unit
        return obj

    def __array_finalize__(self, obj):
        self.unit = getattr(obj, "unit", None)


u = Unit([1, 2, 3], "m")
print(u[1:].unit, (u * 2).unit, type(u + u).__name__)

#### rounding and remainders
import numpy as np

print(
    np.round(np.array([0.125, 0.135, 2.5, 1e-9]), 2),
    np.around([15, 25], -1),
    np.floor_divide(7.5, 2),
    np.mod(-7, 3),
    np.remainder(5.5, -2),
    np.true_divide(1, 3),
    np.power([2, 3], [3, 2]),
    np.exp2(10),
    np.log(np.array([1, 10], "u1")),
    np.sqrt(np.int8(2)),
)

#### the last digits of everyday sums
import numpy as np

print(
    np.array([0.1, 0.2]).sum(),
    np.mean([0.1, 0.2, 0.3]),
    np.dot([0.1, 0.2, 0.3], [3, 2, 1.1]),
    np.prod([1.1] * 10),
    np.average([0.1, 0.7], weights=[0.3, 0.9]),
    np.linalg.norm([0.1, 0.2, 0.3]),
    np.std([0.1, 0.5, 0.9]),
    np.trapezoid([0.1, 0.5, 0.3], [0, 0.3, 1]),
)

#### imputing column means
import numpy as np

m = np.arange(12.0).reshape(3, 4)
m[1, 2] = np.nan
r, c = np.where(np.isnan(m))
m[r, c] = np.take(np.nanmean(m, axis=0), c)
print(m, m[~np.isnan(m).any(axis=1)].shape, (m - m.min(0)) / np.ptp(m, axis=0))

#### mixed scalars and arrays as input
import numpy as np

print(
    np.array([np.float32(1), 2]).dtype,
    np.array([np.int8(1), np.uint8(2)]).dtype,
    np.array([np.arange(2), [0.5, 1]]),
    np.array([np.array(1), 2.5]),
    np.array([[np.int64(1)], [True]]),
    np.array([(), ()]).shape,
    np.array("abc").shape,
    np.array([1, 2], ndmin=2).T,
)

#### Hermite's quadrature
import numpy as np

from numpy.polynomial import polynomial as P, hermite

print(P.polyadd([1], [1, 2]), hermite.hermgauss(2))

#### arrays within text
import numpy as np

a = np.arange(10)
print(
    np.array2string(a, separator=", "),
    str(a)[1:-1].split(),
    a.tolist(),
    " ".join(a.astype(str)),
    " ".join(map(str, a / 4)),
    f"{a.mean()=}",
    f"{a[3]=}",
    f"{a[:2] > 0}",
    ascii(a[0]),
)

#### filling with objects
import numpy as np

a = np.zeros(3, dtype=object)
a[0], a[1] = [1, 2], {"k": 1}
g = np.empty((2, 2), object)
g.fill([])
print(
    a,
    g,
    np.full((2, 2), "."),
    np.array([[1, "a"], [2, "b"]], object)[:, 0].astype(int),
    np.array([1, 2.5], object).mean(),
)

#### inverses with zeros
import numpy as np

print(
    np.linalg.solve([[3, 1], [1, 2]], [9, 8]),
    np.linalg.inv([[2, 0], [0, 4]]),
    np.linalg.inv([[1, 2, 3], [0, 1, 4], [5, 6, 0]]),
    np.linalg.det([[2, 0, 1], [1, 3, 2], [1, 1, 1]]),
    np.linalg.det([[3, 8], [4, 6]]),
    np.linalg.inv(np.eye(2)),
    np.linalg.inv([[0, 1], [1, 0]]),
    np.linalg.inv([[-1, 0], [0, 2]]),
)

#### dates as keys and counts
import numpy as np

d = np.array(["2024-01-15", "2024-03-01"], dtype="datetime64")
print(
    d.dtype,
    d + np.timedelta64(1, "W"),
    (d[1] - d[0]).item().days,
    d.astype("datetime64[s]").astype("int64"),
    np.datetime64("2024-01-15T12:00:00") - d[0],
    sorted(d)[0],
    {d[0]: 1}[np.datetime64("2024-01-15")],
    d.argmax(),
    np.isin(d, d[:1]),
    np.ptp(d),
)

#### arguments by keyword
import numpy as np

a = np.arange(6)
print(
    np.reshape(a, shape=(2, 3)),
    np.sum(a=a),
    np.zeros(shape=(1, 2), dtype="int"),
    np.array(object=[1]),
    np.linspace(start=0, stop=1, num=2),
    np.concatenate([a, a], axis=-1),
    np.repeat(a, repeats=1),
    np.full(shape=1, fill_value=2),
    np.round(a=1.25, decimals=1),
    np.percentile(a, q=5),
    np.roll(a, shift=1),
    np.split(a, indices_or_sections=2),
    np.convolve(a, v=[1], mode="same"),
    np.insert(a, obj=0, values=1),
    np.eye(N=1),
    np.interp(x=1, xp=[0, 2], fp=[0, 1]),
)

#### signs of zeros
import numpy as np

print(
    -np.zeros(2),
    np.sum([-0.0]),
    np.round(-0.2),
    np.maximum(0, [-0.0, -1]),
    np.maximum([-0.0], 0),
    np.clip([-0.0], 0, 1),
    np.linalg.qr([[1, 1], [1, 0], [0, 1]]),
)

#### where, with shapes that broadcast
import numpy as np

print(
    np.where([[True], [False]], [1.5, 2.5], np.arange(4.0)[::2]),
    np.where(np.eye(2).T, 7, [[1], [2]]),
    np.where([], 1, 2),
    np.where(True, 1, 2),
    np.where([1, 0], np.int8(1), np.int8(2)),
)

#### decompositions on another thread
import numpy as np

m = np.random.default_rng(0).normal(size=(130, 130))
print(
    np.linalg.svd(m)[1][:2],
    np.linalg.eigvalsh(m + m.T)[:2],
    np.linalg.solve(m, np.ones(130))[:2].round(6),
    abs(np.linalg.eigvals(m)).max().round(6),
    np.allclose(np.matmul(*np.linalg.qr(m)), m),
)


#### cube roots of perfect cubes
import numpy as np

print(np.cbrt(27), np.cbrt(-0.125), repr(np.cbrt(np.float32(8))), np.cbrt([0, -0.0, np.inf, np.nan, 1e300, 2]))
print(np.cbrt(np.arange(1, 16) ** 3).tolist())


#### statistics of masked arrays
import numpy as np

a = np.ma.masked_invalid([[1, np.nan, 3, 7, 2], [2, 4, np.nan, 9, 1], [5, 1, 2, 2, 8]])
for result in (np.ma.cov(a), np.ma.cov(a[0], a[1], bias=True), np.ma.corrcoef(a), np.ma.corrcoef(a[0], a[1])):
    print(result.filled(-9))
print(np.ma.cov(a.T, rowvar=False).filled(-9), np.ma.corrcoef([1, 2, 4], [2, 3, 9]).filled(-9))
print(np.ma.polyfit(np.arange(5), a[0], 1), a.ptp(1), a[0].anom(), a[0].cumprod(), a[0].argsort(), a[0].nonzero())


#### building masked arrays
import numpy as np

a = np.ma.masked_less([[3, -1, 3, 8], [1, 2, 4, 9]], 0)
print(np.ma.diff(a), np.ma.diff(a, 2), np.ma.diff(a, axis=0), np.ma.dot(a, a.T), np.ma.unique(a), a.clip(2, 5))
print(np.ma.vstack([a, [0, 0, 0, 0]]), np.ma.hstack([a[0], a[1]]), np.ma.stack([a[0], a[1]], axis=1))
print(np.ma.compress_rows(a), np.ma.compress_cols(a), np.ma.masked_all(2), np.ma.zeros(2), np.ma.arange(3))


#### importing every random function
from numpy.random import *  # noqa: F403

seed(1)  # noqa: F405
print(rand(2), randint(9), normal())  # noqa: F405
