#### attributes
import numpy as np

a = np.array([[1, 2, 3], [4, 5, 6]])
print(a, a.shape, a.ndim, a.size, a.dtype, a.itemsize, a.nbytes, a.strides, type(a), len(a))

#### filled arrays
import numpy as np

print(
    repr(
        (np.zeros(3), np.ones((2, 2), int), np.full((2, 2), 7.5), np.full(2, "ab"), np.zeros(2, bool), np.empty((0, 3)))
    )
)

#### arrays like another
import numpy as np

a = np.arange(4, dtype=np.int32)
print(
    repr((np.zeros_like(a), np.ones_like(a, dtype=float), np.full_like(a, 2.9), np.empty(2, object), np.zeros(2, str)))
)

#### arange
import numpy as np

print(
    repr(
        (
            np.arange(5),
            np.arange(2, 11, 3),
            np.arange(0, 1, 0.1),
            np.arange(5, 0, -1),
            np.arange(3.0),
            np.arange(0),
            np.arange(1, 2, 0.25).tolist(),
        )
    )
)

#### linspace
import numpy as np

print(
    repr(
        (
            np.linspace(0, 1, 5),
            np.linspace(0, 10, 4, endpoint=False),
            np.linspace(0, 1, 3, retstep=True),
            np.linspace(0, 10, 4, dtype=int),
        )
    )
)
print(np.linspace([0, 1], [1, 3], 3), np.linspace(-1, 2, 8).tolist())

#### logarithmic spacing
import numpy as np

print(np.logspace(0, 3, 4), np.logspace(-3, 1, 5), np.geomspace(1, 256, 9), np.logspace(0, 4, 5, base=2))

#### identity matrices
import numpy as np

print(np.eye(3), np.eye(2, 3, k=1, dtype=int), np.identity(2), np.diag([1, 2]), np.diag([1, 2], -1), np.diag(np.eye(2)))

#### from functions and iterators
import numpy as np

print(
    np.fromfunction(lambda i, j: i * 3 + j, (2, 3), dtype=int),
    np.fromiter((x * x for x in range(4)), float),
    np.array(range(3)),
)

#### inferred types
import numpy as np

print(
    [
        np.array(x).dtype
        for x in ([1, 2.0], [True, 1], [1j], ["a", "bcd"], [1, "a"], [None], [], [2**70], [b"ab"], [2**63])
    ]
)

#### ragged input
import numpy as np

try:
    np.array([[1, 2], [3]])
except Exception as error:
    print(type(error).__name__, error)
print(repr(np.array([[1, 2], [3]], dtype=object)))

#### conversion between types
import numpy as np

a = np.array([1.7, -2.7, 0.0])
print(
    repr(
        (
            a.astype(int),
            a.astype(bool),
            a.astype(str),
            a.astype(np.float32),
            np.array(["1.5", "2"]).astype(float),
            np.array([1, 20]).astype(str),
        )
    )
)
try:
    np.array(["x"]).astype(float)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.array(["1.5"]).astype(int)
except Exception as error:
    print(type(error).__name__, error)

#### promotion
import numpy as np

a, f = np.array([1, 2], np.int8), np.array([1], np.float32)
print(
    (a + 1).dtype,
    (a + 1.0).dtype,
    (a + f).dtype,
    (f * 2.0).dtype,
    (f * np.float64(2)).dtype,
    (a / a).dtype,
    (a + np.uint8(1)).dtype,
)
print(
    np.result_type(np.int32, np.float32), np.promote_types("u8", "i8"), np.can_cast(int, float), np.can_cast(float, int)
)

#### integer overflow
import numpy as np

a = np.array([200, 100], np.uint8)
print(a + 100, a * 2, a.sum(), a.sum().dtype, np.int8(127) + np.int8(1), np.array([2**62]) * 4)
try:
    a + 300
except Exception as error:
    print(type(error).__name__, error)
try:
    np.array([300], np.uint8)
except Exception as error:
    print(type(error).__name__, error)

#### dtype objects
import numpy as np

print(
    repr(
        (
            np.dtype("f4"),
            np.dtype(int),
            np.dtype("U5"),
            np.dtype(object),
            np.dtype(bool),
            np.dtype("S3"),
            np.dtype("datetime64[D]"),
        )
    )
)
d = np.dtype("float32")
print(d.name, d.kind, d.itemsize, d.str, d.char, d.type, d == np.float32, d == "f4", d != float, {d: 1}[np.dtype("f4")])

#### the hierarchy of types
import numpy as np

print(
    np.issubdtype(np.int32, np.integer),
    np.issubdtype(float, np.floating),
    np.issubdtype(np.dtype("U2"), np.number),
    np.issubdtype(bool, np.number),
)
print(
    isinstance(np.float64(1), float),
    isinstance(np.int64(1), int),
    isinstance(np.int8(1), np.integer),
    np.isscalar(3),
    np.isscalar([1]),
)

#### limits of types
import numpy as np

print(
    np.iinfo(np.int32).max,
    np.iinfo("u1").min,
    np.finfo(float).eps,
    np.finfo(np.float32).eps,
    np.finfo(np.float32).max,
    np.finfo(float).tiny,
)
print(repr((np.iinfo(np.int16), np.finfo(np.float16).max, np.finfo(float))))

#### scalars in containers
import numpy as np

a = np.array([1.5, 2.5])
print(
    list(a),
    {"m": a.mean()},
    (a.argmax(), a.any()),
    [np.float32(0.1)],
    np.array(["x"])[0],
    [np.array(["x"])[0]],
    a.tolist(),
)

#### scalar arithmetic
import numpy as np

x, n = np.float64(7.5), np.int64(7)
print(
    repr(
        (
            x // 2,
            x % 2,
            -x,
            abs(-n),
            n / 2,
            n // 2,
            n**2,
            2**n,
            1 - x,
            n + 0.5,
            divmod(n, 2),
            x > 1,
            n == 7,
            ~np.True_,
            n & 3,
        )
    )
)

#### scalars as Python numbers
import numpy as np

import math

x, n = np.float64(2.567), np.int64(3)
print(
    repr(
        (
            round(x, 2),
            round(x),
            int(x),
            float(n),
            x.item(),
            n.item(),
            math.sqrt(n),
            [0] * n,
            list(range(n)),
            "abcd"[n],
            x.round(1),
            math.floor(x),
            round(n, 1),
        )
    )
)

#### scalars in format strings
import numpy as np

x, n, f = np.float64(1234.5678), np.int64(42000), np.float32(0.1)
print(
    f"{x:.2f} {x:,.1f} {x:10.3e} {x} {n:,} {n:05d} {n:x} {f} {f:.3f} {f!s} {np.True_} {n:.1%}", "%d %.1f %s" % (n, x, f)
)

#### scalars as keys
import numpy as np

print(
    {np.int64(1): "a"}[1],
    {1.5: "b"}[np.float64(1.5)],
    len({np.int32(2), 2, np.float64(2)}),
    sorted([np.int64(3), 1.5, np.float32(2)]),
)

#### json
import numpy as np

import json

a = np.arange(3)
print(json.dumps({"a": a.tolist(), "m": a.mean()}))
try:
    json.dumps(a.sum())
except Exception as error:
    print(type(error).__name__, error)
try:
    json.dumps(a)
except Exception as error:
    print(type(error).__name__, error)

#### zero dimensions
import numpy as np

a = np.array(5)
print(repr((a, a.shape, a + 1, a[()], a.item(), int(a), f"{a:3d}", str(np.array(1.5)), np.array(True))))
try:
    len(a)
except Exception as error:
    print(type(error).__name__, error)

#### truth of an array
import numpy as np

print(bool(np.array([1])), 3 in np.arange(5), 9 in np.eye(2))
try:
    bool(np.arange(3) > 1)
except Exception as error:
    print(type(error).__name__, error)
try:
    float(np.arange(3))
except Exception as error:
    print(type(error).__name__, error)

#### slices
import numpy as np

a = np.arange(10)
print(a[2:5], a[::-1], a[::3], a[-3:], a[8:2:-2], a[20:], a[-1])

#### slices of a matrix
import numpy as np

m = np.arange(12).reshape(3, 4)
print(m[1], m[:, 1], m[1:, ::2], m[-1, -1], m[..., 0], m[:, None].shape, m[::-1, ::-1], m[1][2])

#### views share memory
import numpy as np

a = np.arange(6)
v, c = a[1:4], a[1:4].copy()
v[0] = 99
c[1] = -1
print(a, v.base is a, c.base is None, np.shares_memory(a, v), np.shares_memory(a[::2], a[1::2]), np.shares_memory(a, c))

#### boolean masks
import numpy as np

a = np.array([3, -1, 4, -1, 5, 9])
print(a[a > 0], a[(a > 0) & (a < 5)], a[~(a > 3)], (a > 0).sum(), (a > 0).mean())
a[a < 0] = 0
a[a > 4] *= 10
print(a)

#### integer indexing
import numpy as np

m = np.arange(12).reshape(3, 4)
print(
    m[[0, 2]], m[[0, 1], [1, 3]], m[:, [3, 0]], m[np.ix_([0, 2], [1, 3])], m[np.arange(3), m.argmax(1)], m[m[:, 0] > 0]
)

#### assignment by index
import numpy as np

m = np.zeros((3, 3), int)
m[0], m[:, 2], m[[1, 2], [0, 1]] = 1, [7, 8, 9], 5.9
m[[0, 1]] = m[[1, 0]]
m[1:, :2] += 10
print(m)

#### errors of indexing
import numpy as np

a = np.arange(6).reshape(2, 3)
try:
    a[2]
except Exception as error:
    print(type(error).__name__, error)
try:
    a[0, 0, 0]
except Exception as error:
    print(type(error).__name__, error)
try:
    a[1.0]
except Exception as error:
    print(type(error).__name__, error)
try:
    a[np.array([True, False, True])]
except Exception as error:
    print(type(error).__name__, error)
try:
    a[0] = [1, 2]
except Exception as error:
    print(type(error).__name__, error)
try:
    a["x"]
except Exception as error:
    print(type(error).__name__, error)

#### reshaping
import numpy as np

a = np.arange(12)
print(
    a.reshape(3, -1),
    a.reshape((2, 2, 3)),
    a.reshape(3, 4, order="F"),
    a.reshape(3, 4).T.ravel(),
    a.reshape(3, 4).flatten("F"),
)
try:
    a.reshape(5, 3)
except Exception as error:
    print(type(error).__name__, error)
try:
    a.reshape(-1, 5)
except Exception as error:
    print(type(error).__name__, error)

#### moving axes
import numpy as np

a = np.zeros((2, 3, 4))
print(
    a.T.shape,
    a.transpose(1, 0, 2).shape,
    np.swapaxes(a, 0, 2).shape,
    np.moveaxis(a, 0, -1).shape,
    np.expand_dims(a, (0, 2)).shape,
    a[:1].squeeze().shape,
)
print(np.atleast_2d([1, 2]), np.atleast_1d(3), np.atleast_3d([1, 2]).shape)
try:
    a.sum(axis=3)
except Exception as error:
    print(type(error).__name__, error)

#### flips and turns
import numpy as np

m = np.arange(6).reshape(2, 3)
print(np.flip(m), np.fliplr(m), np.flipud(m), np.rot90(m), np.rot90(m, -1), np.roll(m, 1), np.roll(m, (1, -1), (0, 1)))

#### stacking
import numpy as np

a, b = np.array([1, 2]), np.array([3.5, 4])
print(
    np.concatenate([a, b]),
    np.vstack([a, b]),
    np.hstack([a, 9]),
    np.stack([a, a], axis=1),
    np.column_stack([a, b]),
    np.dstack([a, a]),
)

#### errors of stacking
import numpy as np

try:
    np.concatenate([np.ones((2, 2)), np.ones((3, 3))])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.concatenate([np.ones(2), np.ones((2, 2))])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.stack([np.ones(2), np.ones(3)])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.concatenate([])
except Exception as error:
    print(type(error).__name__, error)

#### blocks and slice builders
import numpy as np

print(
    np.block([[np.eye(2), np.zeros((2, 1))], [np.ones(3)]]),
    np.r_[1:4, 0, [7, 8]],
    np.c_[[1, 2], [3, 4]],
    np.r_[0:1:3j],
    np.arange(5)[np.s_[1::2]],
)

#### splitting
import numpy as np

print(
    np.split(np.arange(6), 3),
    np.array_split(np.arange(7), 3),
    np.split(np.arange(6), [1, 4]),
    np.hsplit(np.eye(2), 2),
    np.vsplit(np.eye(2), 2),
)
try:
    np.split(np.arange(5), 2)
except Exception as error:
    print(type(error).__name__, error)

#### append, insert and delete
import numpy as np

a, m = np.arange(5), np.arange(6).reshape(2, 3)
print(
    np.append(a, [1.5]),
    np.append(m, [[7, 8, 9]], axis=0),
    np.insert(a, 2, 99),
    np.insert(a, [1, 3], [7, 8]),
    np.insert(a, 0, [5, 6]),
)
print(
    np.insert(m, 1, 0, axis=1),
    np.insert(m, 0, [7, 8], axis=1),
    np.insert(m, 2, [7, 8, 9], 0),
    np.delete(a, [0, -1]),
    np.delete(m, 1, axis=1),
    np.delete(a, np.where(a > 2)),
)

#### repeating
import numpy as np

print(
    np.tile([1, 2], 3),
    np.tile([1, 2], (2, 2)),
    np.repeat([1, 2], 3),
    np.repeat(["a", "b", "c"], [0, 2, 1]),
    np.repeat(np.eye(2), 2, axis=0),
    np.resize([1, 2, 3], (2, 4)),
)

#### padding
import numpy as np

a = np.array([1, 2, 3])
for mode in ("constant", "edge", "reflect", "symmetric", "wrap", "mean", "maximum", "linear_ramp"):
    print(mode, np.pad(a, (2, 4), mode))
print(
    np.pad(np.ones((2, 2), int), ((1, 0), (0, 2)), constant_values=9),
    np.pad([1.0], (1, 2), constant_values=(np.nan, 5)),
)

#### broadcasting
import numpy as np

print(
    np.arange(3)[:, None] * np.arange(4),
    np.broadcast_to([1, 2], (2, 2)),
    np.broadcast_shapes((3, 1), (4,)),
    np.broadcast(np.ones((2, 1)), [1, 2, 3]).shape,
)
try:
    np.ones((2, 3)) + np.ones(2)
except Exception as error:
    print(type(error).__name__, error)

#### operations in place
import numpy as np

a = np.arange(4)
a += 2
a **= 2
a //= 3
print(a)
try:
    a += 0.5
except Exception as error:
    print(type(error).__name__, error)
try:
    a /= 2
except Exception as error:
    print(type(error).__name__, error)
try:
    a += np.ones((2, 4), int)
except Exception as error:
    print(type(error).__name__, error)

#### grids
import numpy as np

x, y = np.meshgrid([1, 2, 3], [10, 20])
print(x, y, np.meshgrid([1, 2], [3], indexing="ij"), np.mgrid[0:2, 0:3], np.ogrid[:2, 0:1:3j], np.indices((2, 2)))

#### triangles
import numpy as np

m = np.arange(1, 10).reshape(3, 3)
print(
    np.triu(m),
    np.tril(m, -1),
    m[np.triu_indices(3, 1)],
    np.trace(m),
    m.diagonal(1),
    np.fliplr(m).diagonal(),
    np.tri(2),
    np.vander([1, 2, 3]),
)
np.fill_diagonal(m, 0)
print(m)

#### where
import numpy as np

a = np.array([[1, -2], [-3, 4]])
print(
    repr(
        (
            np.where(a > 0, a, 0),
            np.where(a > 0),
            np.where(a > 0, "pos", "neg"),
            np.argwhere(a < 0),
            np.nonzero([0, 2, 0, 1]),
            np.flatnonzero(a > 0),
            np.where(a > 0, a, np.nan),
        )
    )
)

#### select and piecewise
import numpy as np

x = np.array([95, 82, 67, 40])
print(
    np.select([x >= 90, x >= 80, x >= 60], ["A", "B", "C"], default="F"),
    np.select([x > 90, x < 50], [x, -x]),
    np.choose([0, 1, 0], [[1, 2, 3], [7, 8, 9]]),
)
print(np.piecewise(x * 1.0, [x < 70], [lambda v: v / 2, 1]))

#### take and put
import numpy as np

a = np.array([[10, 30, 20], [60, 40, 50]])
print(
    np.take(a, [0, 4]),
    a.take([2, 0], axis=1),
    np.take_along_axis(a, a.argsort(1), 1),
    np.compress([0, 1], a, axis=0),
    np.extract(a > 30, a),
)
np.put(a, [0, 5], [-1, -2])
np.put_along_axis(a, np.array([[1], [0]]), 0, axis=1)
np.putmask(a, a == 20, 7)
print(a)

#### flat positions
import numpy as np

m = np.array([[1, 9, 3], [7, 2, 8]])
print(
    np.unravel_index(m.argmax(), m.shape),
    np.unravel_index([1, 5], (2, 3)),
    np.ravel_multi_index((1, 2), (2, 3)),
    m.flat[4],
    list(m.T.flat)[:2],
)
m.flat[::2] = 0
print(m)

#### iterating
import numpy as np

m = np.arange(4).reshape(2, 2)
print(
    [row.sum() for row in m],
    list(np.ndenumerate(m)),
    list(np.ndindex(2, 1)),
    [int(x) for x in np.nditer(m.T)],
    list(zip(*m)),
    list(reversed(m[0])),
)
with np.nditer(m, flags=["multi_index"], op_flags=["readwrite"]) as it:
    for x in it:
        x[...] = x * 2 + it.multi_index[0]
print(m)

#### flags
import numpy as np

a = np.arange(6).reshape(2, 3)
print(
    a.flags["C_CONTIGUOUS"],
    a.T.flags.c_contiguous,
    np.asfortranarray(a).strides,
    np.ascontiguousarray(a.T).strides,
    a.T.flags,
)
a.flags.writeable = False
try:
    a[0, 0] = 1
except Exception as error:
    print(type(error).__name__, error)

#### copies and pickles
import numpy as np

import copy, pickle

a = np.arange(6.0).reshape(2, 3).T
for x in (
    a,
    a[0, 1],
    np.int16(3),
    np.array(["a", "bc"]),
    np.array([{}, 1]),
    a.dtype,
    np.datetime64("2024-01-02"),
    np.zeros(1, "i2,f4"),
):
    print(repr(pickle.loads(pickle.dumps(x))), repr(copy.deepcopy(x)))

#### bytes
import numpy as np

a = np.array([1, 256], np.int16)
print(
    repr(
        (
            a.tobytes(),
            a.view(np.uint8),
            np.frombuffer(b"abc", np.uint8),
            a.byteswap(),
            np.float32(1).view(np.int32),
            bytes(a),
            memoryview(a).tolist(),
        )
    )
)
print(np.frombuffer(b"\x00\x01\x01\x00", ">u2"), np.array(bytearray(b"ab")))

#### bits
import numpy as np

print(
    np.packbits([1, 0, 1, 1, 0, 0, 0, 0, 1]),
    np.unpackbits(np.array([5], np.uint8)),
    np.binary_repr(-3, 8),
    np.base_repr(255, 16),
    np.bitwise_count([7, 8]),
)
print(np.array([12, 10]) & 6, np.array([1, 2]) << 3, ~np.array([0, 5], np.uint8), np.bitwise_xor.reduce([1, 2, 7]))

#### sliding windows
import numpy as np

from numpy.lib.stride_tricks import as_strided, sliding_window_view

a = np.arange(6)
print(
    sliding_window_view(a, 3),
    sliding_window_view(a, 3).mean(axis=1),
    sliding_window_view(np.eye(3), (2, 2)).sum((2, 3)),
    as_strided(a, (2, 2), (16, 8)),
)

#### objects
import numpy as np

from fractions import Fraction

a = np.array([Fraction(1, 2), Fraction(1, 3)])
print(
    repr(
        (a * 2, a.sum(), a.cumsum(), a > 0.4, np.sort(a), a.max(), a.astype(float), a @ a, np.array([1, None]) == None)
    )
)

#### big integers
import numpy as np

m = np.array([[1, 1], [1, 0]], dtype=object)
print(np.linalg.matrix_power(m, 100)[0, 1], np.prod(np.arange(1, 26, dtype=object)))

#### annotations
import numpy as np

import numpy.typing as npt
from dataclasses import dataclass


@dataclass
class Body:
    position: npt.NDArray[np.float64]
    speed: npt.ArrayLike | None = None
    other: np.ndarray | None = None


print(Body(np.zeros(2)))

#### the matrix class
import numpy as np

m = np.matrix("1 2; 3 4")
print(repr((m * m, m.I, m.T, m**2, m[0], m[:, 1], m + 1, m.sum(axis=0))))

#### a subclass
import numpy as np


class Tagged(np.ndarray):
    pass


t = np.arange(3).view(Tagged)
t.tag = "x"
print(repr((t, isinstance(t, np.ndarray), t.tag, np.asarray(t))))
