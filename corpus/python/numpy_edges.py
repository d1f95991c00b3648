#### empty reductions
import numpy as np

print(
    np.mean(np.zeros((0, 2)), 0),
    np.std([]),
    np.median([]),
    np.var([1], ddof=1),
    np.all([]),
    np.any([]),
    np.cumsum([]),
    np.nansum([]),
    np.sum(np.zeros((0, 3)), 0),
)
try:
    np.nanmax([])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.nanargmax([np.nan])
except Exception as error:
    print(type(error).__name__, error)

#### NaN spreads
import numpy as np

f = np.array([1.5, np.nan, -2.25])
print(
    f.argmax(),
    f.argmin(),
    f.argsort(),
    f.cumsum(),
    np.percentile(f, 50),
    np.ptp(f),
    np.sign(f),
    np.clip(f, 0, 1),
    np.interp([np.nan, 1], [0, 2], [0, 1]),
)
try:
    np.histogram(f)
except Exception as error:
    print(type(error).__name__, error)

#### infinities
import numpy as np

print(
    np.median([1, np.inf]),
    np.modf([np.inf, -2.5]),
    np.histogram([1, 3], [0, 2, np.inf]),
    np.array([np.inf]) - np.inf,
    np.isclose(np.inf, np.inf),
)

#### None among numbers
import numpy as np

print(np.array([1, None], float), np.full(2, None), np.where([True, False], None, 1), None in np.arange(2))
try:
    np.array([1, None], int)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.array([1, None]).sum()
except Exception as error:
    print(type(error).__name__, error)
try:
    np.array([np.nan], int)
except Exception as error:
    print(type(error).__name__, error)

#### text where numbers belong
import numpy as np

try:
    np.array(["1", "2"]).mean()
except Exception as error:
    print(type(error).__name__, error)
try:
    np.array(["a", "b"]).max()
except Exception as error:
    print(type(error).__name__, error)
try:
    np.array(["a"]) + 1
except Exception as error:
    print(type(error).__name__, error)
try:
    np.sqrt("a")
except Exception as error:
    print(type(error).__name__, error)
try:
    np.array([1.5]) & 1
except Exception as error:
    print(type(error).__name__, error)

#### bad shapes
import numpy as np

try:
    np.zeros(-1)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.zeros(2.0)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.zeros(3, dtype="foo")
except Exception as error:
    print(type(error).__name__, error)
try:
    np.linspace(0, 1, 2.5)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.linalg.solve(np.eye(2), [1, 2, 3])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.log(1, 2)
except Exception as error:
    print(type(error).__name__, error)

#### degenerate ranges
import numpy as np

print(
    repr(
        (
            np.linspace(0, 1, 0),
            np.linspace(0, 1, 1),
            np.linspace(0, 1j, 2),
            np.arange(10, 1),
            np.arange(0, 1, 0.3, dtype="f4"),
            np.linspace(np.float32(0), 1, 2),
        )
    )
)

#### indexing a scalar
import numpy as np

x = np.arange(3.0)
print(
    x / x.sum(-1)[..., None],
    repr(x[1][()]),
    np.int8(1)[None],
    np.iterable(x[0]),
    hasattr(x[0], "__len__"),
    "%.1f" % x[1],
)
try:
    x[0][0]
except Exception as error:
    print(type(error).__name__, error)

#### scalars at their limits
import numpy as np

print(
    repr(
        (
            np.float64(3) // 0,
            np.int64(3) // 0,
            np.int64(3) / 0,
            np.float64(-8) ** (1 / 3),
            np.uint8(3) - np.uint8(5),
            np.uint64(1) + np.int64(1),
            np.complex128(1, 2),
        )
    )
)

#### booleans as numbers
import numpy as np

print(
    repr(
        (
            np.True_ + np.True_,
            np.True_ + 1,
            sum(np.arange(3) > 0),
            np.True_ * 2.5,
            f"{np.True_:d}",
            np.dot([True], [True]),
            np.bincount([True, False]),
        )
    )
)

#### other containers
import numpy as np

import array, collections, decimal

print(
    repr(
        (
            np.array(collections.deque([1, 2])),
            np.array(array.array("d", [1, 2])),
            np.array([decimal.Decimal("1.5")]).sum(),
            np.array({1, 2}).shape,
        )
    )
)

#### copying on demand
import numpy as np

m = np.arange(4).reshape(2, 2)
print(
    np.array(m, copy=False) is m,
    np.asarray(m) is m,
    np.require(m, float),
    np.may_share_memory(m[:, 0], m[:, 1]),
    np.zeros((2, 2), order="F").flags.owndata,
)

#### whole quantiles
import numpy as np

print(
    repr(
        (
            np.quantile([3, 1, 4], [0, 1]),
            np.percentile([3, 1, 4], [0, 100]),
            np.percentile(np.eye(2), [50], axis=0, keepdims=True),
        )
    )
)

#### scalars printed as in NumPy 1
import numpy as np

np.set_printoptions(legacy="1.25")
print([np.float64(1.5), np.int64(2), np.True_, np.str_("a")])

#### one integer from a range
import numpy as np

rng = np.random.default_rng(0)
print(
    repr(
        (
            rng.integers(1, 7),
            rng.integers(-5, 5),
            rng.integers(2**63),
            rng.integers(0, [5, 50]),
            rng.integers(10, size=2, dtype=np.int8),
            rng.integers(0, 2**64, dtype="u8"),
        )
    )
)

#### urns, angles and waiting times
import numpy as np

for source in (np.random.default_rng(0), np.random.RandomState(0)):
    print(
        source.hypergeometric(10, 5, 8, 5),
        source.hypergeometric(100, 200, 50, 8),
        source.hypergeometric(60, 20, 65, 4),
        source.vonmises(1, 4, 3),
        source.wald(1, 2, 2),
    )

#### sparse shares
import numpy as np

print(np.random.default_rng(0).dirichlet([0.05, 0.05, 0.08], 2).round(6))

#### the last digits of products
import os

# They depend on the processor, unless NumPy is told which to assume.
os.environ["OPENBLAS_CORETYPE"] = "Haswell"
import numpy as np

rng = np.random.default_rng(0)
for n in (2, 3, 8, 20):
    a, b = rng.normal(size=(2, n))
    print(a @ b, np.linalg.norm(a), a.astype("f4") @ b.astype("f4"), (rng.normal(size=(4, n)) @ a).tolist())

#### the last digits of solutions
import os

# They depend on the processor, unless NumPy is told which to assume.
os.environ["OPENBLAS_CORETYPE"] = "Haswell"
import numpy as np

rng = np.random.default_rng(1)
for n in (2, 3, 4):
    a = rng.normal(size=(n, n))
    print(np.linalg.solve(a, np.ones(n)).tolist(), np.linalg.inv(a)[0].tolist(), np.linalg.det(a))

#### a tie between shifts
import numpy as np

print(np.linalg.eigvals([[2, -1, 0], [-1, 2, -1], [0, -1, 2]]), np.linalg.eigvals([[4, 1, 0], [1, 4, 1], [0, 1, 4]]))

#### transforms that cancel (approximately)
import numpy as np

print(*(abs(np.fft.fft(np.ones(n))) for n in (3, 5, 6, 10, 12)))

#### odd lines in a table
import numpy as np

from io import StringIO

print(
    np.loadtxt(StringIO("1 2\n# c\n\n3 4 # d\n")),
    np.loadtxt(StringIO("5")),
    np.loadtxt(StringIO("1, 2\r\n3, nan\r\n"), delimiter=","),
    np.loadtxt(['"a,b",1'], str, delimiter=",", quotechar='"'),
)
try:
    np.loadtxt(["1,,2"], delimiter=",")
except Exception as error:
    print(type(error).__name__, error)

#### odd names in a header
import numpy as np

print(
    np.genfromtxt(["print,a-b,a-b", "1,2,3"], delimiter=",", names=True).dtype,
    np.genfromtxt(["12345"], delimiter=[2, 3]),
    np.genfromtxt(["1,true"], delimiter=",", dtype=None),
)

#### reshaping records
import numpy as np

from numpy.lib import recfunctions

t = np.array([(1, 2.5), (3, 4.5)], [("a", int), ("b", float)])
print(
    repr(
        (
            recfunctions.append_fields(t, "c", t["a"] * 2, usemask=False),
            recfunctions.drop_fields(t, "a"),
            recfunctions.rename_fields(t, {"a": "z"}),
            recfunctions.structured_to_unstructured(t),
        )
    )
)

#### a mask survives sorting
import numpy as np

m = np.ma.array([3, 1, 4, 5], mask=[1, 0, 0, 0])
print(np.sort(m), m / (m - 1), np.ma.log(np.arange(2)), np.ma.average(m, weights=[1, 2, 3, 4]))

#### units of time
import numpy as np

print(
    repr(
        (
            np.datetime64("2020") - np.datetime64("2019-06"),
            np.datetime64("NaT"),
            np.timedelta64(90, "m").astype("m8[h]"),
            np.datetime64("2020-01-01T05"),
            np.datetime64("2020-01-01").astype("M8[W]"),
        )
    )
)

#### a pickle from NumPy itself
import numpy as np

import pickle

print(
    pickle.loads(
        b"cnumpy._core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntC\x01btR(I1\n(I2\ntcnumpy\ndtype\n(Vi2\nI00\nI01\ntR(I3\nV<\nNNNI-1\nI-1\nI0\ntbI00\nC\x04\x01\x00\x02\x00tb."
    )
)


#### a fitted line (approximately)
import numpy as np

rng = np.random.default_rng(0)
print(*np.polyfit([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], 1), *np.polyfit([1, 2, 3], [2, 4, 6], 1))
for n in (3, 4, 7, 10, 21, 50, 100):
    x, y = rng.normal(size=(2, n))
    fit, residuals, rank, singular = np.linalg.lstsq(np.c_[np.ones(n), x], y)
    print(*np.polyfit(x, y, 1), *fit, *residuals, rank, *singular)
print(np.polyfit([1, 1, 1], [1, 2, 3], 1), np.polyfit([-1, 0, 1], [1, 2, 4], 1), np.polyfit([0, 0, 0], [1, 2, 3], 0))
