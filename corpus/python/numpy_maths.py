#### arithmetic
import numpy as np

a, b = np.array([7, -7, 3]), np.array([2, 2, -2])
print(
    a + b, a - b, a * b, a / b, a // b, a % b, a**2, -a, 2.0**b, np.divmod(a, b), np.fmod(a, b), 10 - a, [1, 2, 3] * a
)
try:
    a**b
except Exception as error:
    print(type(error).__name__, error)

#### division by zero warns
import numpy as np

import warnings

with warnings.catch_warnings(record=True) as seen:
    warnings.simplefilter("always")
    print(
        np.array([1.0, 0, -1]) / 0,
        np.array([1]) // 0,
        np.log(0),
        np.sqrt(-1),
        np.exp(1000),
        np.float64(1) / 0,
        np.mean([]),
    )
print([f"{w.category.__name__}: {w.message}" for w in seen])

#### errstate
import numpy as np

with np.errstate(divide="raise"):
    try:
        np.ones(2) / 0
    except FloatingPointError as error:
        print(error)
print(np.seterr(all="ignore"), np.geterr())

#### safe division
import numpy as np

a, b = np.array([1.0, 2, 3]), np.array([2, 0, 4])
print(np.divide(a, b, out=np.zeros_like(a), where=b != 0), np.add(a, 1, out=a), a, np.multiply(b, 2, dtype=float))

#### exponentials
import numpy as np

x = np.array([0.5, 1, 2])
print(
    np.exp(x),
    np.log(x),
    np.log2(x),
    np.log10(x),
    np.log1p(x),
    np.expm1(x),
    np.sqrt(x),
    np.cbrt([27]),
    np.square(x),
    np.reciprocal(x),
    np.logaddexp(x, 1),
)

#### trigonometry
import numpy as np

x = np.deg2rad([0, 30, 90, 180])
print(
    np.sin(x),
    np.cos(x).round(3),
    np.tanh(x),
    np.degrees(np.arctan2([1, -1], [-1, 1])),
    np.hypot(3, 4),
    np.arccos([0.5]),
    np.sinc([0, 0.5]),
    np.unwrap([0, 3, -3.0]),
)

#### rounding
import numpy as np

x = np.array([0.5, 1.5, -2.5, 2.675, -0.4])
print(
    np.round(x),
    x.round(2),
    np.floor(x),
    np.ceil(x),
    np.trunc(x),
    np.round([1234, 1250], -2),
    np.around(3.14159, 3),
    np.round(7),
    np.modf(x),
    np.sign(x),
)

#### clipping
import numpy as np

a = np.array([-5, 0, 5, 10])
print(
    repr(
        (
            np.clip(a, 0, 6),
            a.clip(min=1),
            np.clip(a, None, 2.5),
            np.clip(12, 0, 10),
            np.maximum(a, 0),
            np.minimum(a, [1, -1, 9, 9]),
            np.fmax([np.nan], 1),
            np.abs(a),
        )
    )
)

#### comparing
import numpy as np

print(
    np.isclose(0.1 + 0.2, 0.3),
    np.allclose([1, 2], [1, 2 + 1e-9]),
    np.isclose([np.nan, np.inf, 1], [np.nan, np.inf, 1.1], equal_nan=True),
    np.array_equal([1, 2], [1, 2.0]),
    np.array_equal([1], [1, 1]),
)

#### logic
import numpy as np

a, b = np.array([True, True, False]), np.array([True, False, False])
print(
    a & b,
    a | b,
    a ^ b,
    ~a,
    np.logical_and(a, [1, 0, 2]),
    np.logical_not(a),
    np.logical_or.reduce([a, b]),
    a + b,
    a * 3,
    np.all([a, b], axis=0),
    np.any(b),
)
try:
    a - b
except Exception as error:
    print(type(error).__name__, error)

#### special values
import numpy as np

a = np.array([1, np.nan, np.inf, -np.inf])
print(
    np.isnan(a),
    np.isinf(a),
    np.isfinite(a),
    np.nan_to_num(a),
    np.nan_to_num(a, nan=-1, posinf=9, neginf=-9),
    a == a,
    a.max(),
    np.isposinf(a),
)
try:
    np.isnan(np.array(["a"]))
except Exception as error:
    print(type(error).__name__, error)

#### neighbouring floats
import numpy as np

print(
    np.nextafter(1, 2),
    np.spacing(1.0),
    np.spacing(np.float32(1)),
    np.frexp(8.0),
    np.ldexp(0.5, 4),
    np.heaviside([-1, 0, 2], 0.5),
    np.copysign(1, -0.0),
    np.float_power(2, -1),
)

#### divisors
import numpy as np

print(np.gcd(12, 18), np.lcm([4, 5], 6), np.gcd.reduce([12, 18, 27]), np.lcm.reduce(np.arange(1, 11)))

#### complex arithmetic
import numpy as np

z = np.array([3 + 4j, -1j])
print(
    abs(z),
    z.real,
    z.imag,
    z.conj(),
    np.angle(z, deg=True),
    z * z,
    1 / z,
    np.sqrt(-4 + 0j),
    np.exp(1j * np.pi),
    z.sum(),
    z.mean(),
    np.emath.sqrt(-1),
    np.iscomplex(z),
)

#### methods of ufuncs
import numpy as np

print(
    np.add.reduce([1, 2, 3]),
    np.multiply.outer([1, 2], [3, 4]),
    np.maximum.accumulate([1, 3, 2, 5]),
    np.add.reduceat(np.arange(8), [0, 4, 6]),
    np.subtract.reduce([10, 1, 2]),
    np.add,
)

#### unbuffered updates
import numpy as np

counts, best = np.zeros(3, int), np.zeros((2, 2))
np.add.at(counts, [0, 0, 2, 0], 1)
np.add.at(best, ([0, 0], [1, 1]), [0.5, 0.25])
np.maximum.at(counts, [1, 1], [7, 4])
print(counts, best)

#### vectorize
import numpy as np

f = np.vectorize(lambda x, k=1: x * k if x > 1 else 0)
print(
    repr(
        (
            f([1, 2, 3]),
            f([[2.5]], k=2),
            np.vectorize(lambda n: "odd" if n % 2 else "even")([1, 2]),
            np.vectorize(len, otypes=[float])(["a", "bb"]),
            np.vectorize(divmod)([7], 2),
            np.frompyfunc(hex, 1, 1)([10]),
        )
    )
)

#### along an axis
import numpy as np

m = np.array([[3, 1, 2], [9, 7, 8]])
print(
    np.apply_along_axis(np.ptp, 1, m),
    np.apply_along_axis(sorted, 1, m),
    np.apply_along_axis(lambda c: c / c.sum(), 0, m),
)

#### sums and products
import numpy as np

m = np.arange(1, 7).reshape(2, 3)
print(
    repr(
        (
            m.sum(),
            m.sum(0),
            m.sum(axis=1, keepdims=True),
            m.prod(),
            np.sum([0.1] * 10),
            np.sum([]),
            np.prod([]),
            m.sum(where=m > 2),
            m.sum(dtype=float),
            sum(m),
        )
    )
)

#### extremes
import numpy as np

m = np.array([[4, 9, 2], [9, 1, 7]])
print(
    m.min(),
    m.max(0),
    m.argmax(),
    m.argmin(axis=1),
    np.ptp(m, axis=1),
    np.amax(m, axis=(0, 1)),
    np.max([], initial=0),
    max(m[0]),
    np.argmax(m > 8, axis=1),
)
try:
    np.max([])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.argmax([])
except Exception as error:
    print(type(error).__name__, error)

#### moments
import numpy as np

a = np.array([2, 4, 4, 4, 5, 5, 7, 9.5])
print(
    repr(
        (
            a.mean(),
            a.var(),
            a.std(),
            a.std(ddof=1),
            a.reshape(2, 4).std(axis=0),
            a.astype("f4").mean(),
            a.astype("f4").std(),
            np.var([1, 2, 4]),
            np.mean([True, False]),
        )
    )
)

#### running totals
import numpy as np

m = np.arange(1, 7).reshape(2, 3)
print(
    m.cumsum(),
    m.cumsum(0),
    np.cumprod(m, axis=1),
    np.cumsum([0.1, 0.2, 0.3]).tolist(),
    np.cumsum([True, True]),
    np.count_nonzero(m % 2),
    np.count_nonzero(m > 2, axis=0),
)

#### medians
import numpy as np

print(
    np.median([3, 1, 2]),
    np.median([4, 1, 3, 2]),
    np.median([[1, 5], [3, 9], [2, 0]], axis=0),
    np.median([1, np.nan]),
    np.median([[1, 2]], axis=1, keepdims=True),
)

#### percentiles
import numpy as np

a = np.array([15, 20, 35, 40, 50, 3.3])
print(
    repr(
        (
            np.percentile(a, 90),
            np.percentile(a, [25, 50, 75]),
            np.quantile(a.reshape(2, 3), [0.1, 0.5], axis=1),
            np.percentile([1, 2, 3], 50),
            np.percentile(a.astype("f4"), 30),
        )
    )
)
try:
    np.percentile(a, 101)
except Exception as error:
    print(type(error).__name__, error)

#### methods of quantiles
import numpy as np

for method in "lower higher nearest midpoint hazen weibull inverted_cdf averaged_inverted_cdf closest_observation median_unbiased".split():
    print(method, np.quantile([1, 2, 4, 8, 16, 32], [0, 0.25, 0.5, 0.9, 1], method=method))

#### reductions that skip NaN
import numpy as np

m = np.array([[1, np.nan, 3], [4, 5, np.nan], [7, 9, 2]])
print(
    np.nansum(m),
    np.nanmean(m),
    np.nanmean(m, axis=0),
    np.nanstd(m, ddof=1),
    np.nanmax(m, 1),
    np.nanmin(m),
    np.nanargmax(m),
    np.nanmedian(m, axis=0),
    np.nanpercentile(m, [25, 75]),
    np.nancumsum(m[0]),
)
print(np.nanmean([np.nan]), np.nanmedian([np.nan]), np.nanvar(m, axis=1), np.nanmean([1, 2]))

#### weighted averages
import numpy as np

print(
    np.average([1, 2, 3], weights=[3, 2, 1]),
    np.average([[1, 2], [3, 4]], axis=1, weights=[0.25, 0.75]),
    np.average([1, 2], returned=True),
)
try:
    np.average([1, 2], weights=[0, 0])
except Exception as error:
    print(type(error).__name__, error)

#### correlation
import numpy as np

x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 6.5]
print(
    np.corrcoef(x, y),
    np.corrcoef(x, y)[0, 1],
    np.cov(x, y),
    np.cov(x),
    np.cov(np.c_[x, y], rowvar=False, bias=True),
    np.cov(x, y, aweights=x),
    np.corrcoef(x, [1] * 5),
)

#### histograms
import numpy as np

a = [1, 2, 2, 3, 5, 8, 9, 10]
print(
    np.histogram(a, bins=3),
    np.histogram(a, [0, 2, 5, 10]),
    np.histogram(a, 2, (0, 4), density=True),
    np.histogram(a, 2, weights=a),
    np.histogram([], 2),
)

#### rules for bins
import numpy as np

a = np.random.default_rng(0).normal(size=200)
print(
    [len(np.histogram_bin_edges(a, rule)) for rule in "auto fd sturges sqrt scott rice doane".split()],
    np.histogram2d(a[:100], a[100:], bins=2),
)

#### bins and counts
import numpy as np

print(
    np.bincount([0, 1, 1, 3]),
    np.bincount([0, 1, 1], weights=[0.5, 1, 2], minlength=4),
    np.digitize([5, 18, 70], [0, 18, 65]),
    np.digitize(18, [0, 18], right=True),
    np.digitize([2], [5, 3, 1]),
)
try:
    np.bincount([1.5] * np.ones(1))
except Exception as error:
    print(type(error).__name__, error)

#### sorting
import numpy as np

m = np.array([[3, 1, 2], [0, 9, -1]])
print(
    np.sort(m),
    np.sort(m, axis=0),
    np.sort(m, axis=None)[::-1],
    np.argsort(m),
    np.sort([2, np.nan, -1]),
    np.sort(["b", "C", "ab"]),
    np.argsort([2, 1, 2, 1], kind="stable"),
)
m.sort()
print(m)

#### sorting by several keys
import numpy as np

names, ages = np.array(["bo", "al", "cy", "al"]), np.array([30, 40, 30, 20])
print(np.lexsort((ages, names)), names[np.lexsort((names, -ages))], ages.argsort(kind="stable").argsort())

#### the top few
import numpy as np

a = np.array([7, 2, 9, 4, 1, 8])
print(
    np.sort(np.partition(a, -3)[-3:]),
    np.partition(a, 2)[2],
    sorted(np.argpartition(a, 2)[:2].tolist()),
    a.argsort()[::-1][:3],
)

#### searching
import numpy as np

print(
    np.searchsorted([1, 3, 3, 5], 3),
    np.searchsorted([1, 3, 3, 5], [0, 3, 6], side="right"),
    np.searchsorted(["a", "c"], "b"),
    np.searchsorted([0.1, 0.5], 0.3),
)

#### unique
import numpy as np

a = np.array([3, 1, 3, 2, 1, 3])
print(
    np.unique(a),
    np.unique(a, return_index=True, return_inverse=True, return_counts=True),
    dict(zip(*np.unique(["b", "a", "b"], return_counts=True))),
)
print(
    np.unique([[1, 2], [0, 5], [1, 2]], axis=0, return_counts=True),
    np.unique([np.nan, 1, np.nan]),
    np.unique([]),
    np.unique_counts(a),
)

#### sets
import numpy as np

a, b = [1, 2, 3, 4, 4], [3, 4, 5, 6, 7]
print(
    np.intersect1d(a, b),
    np.union1d(a, b),
    np.setdiff1d(a, b),
    np.setxor1d(a, b),
    np.isin(a, b),
    np.isin(["x", "y"], ["y"], invert=True),
    np.intersect1d(a, b, return_indices=True),
)

#### differences
import numpy as np

a = np.array([1, 4, 9, 16, 30])
print(
    np.diff(a),
    np.diff(a, 2),
    np.diff(a, prepend=0),
    np.diff([[1, 2], [4, 8]], axis=0),
    np.diff(a > 5),
    np.ediff1d(a, to_begin=0),
    np.trim_zeros(np.array([0, 1, 0, 2, 0])),
)

#### gradients
import numpy as np

y = np.array([1, 2, 4, 7, 11.0])
print(
    np.gradient(y),
    np.gradient(y, 0.5),
    np.gradient(y, [0, 1, 1.5, 3.5, 4]),
    np.gradient(y, edge_order=2),
    np.gradient([[1, 2, 6], [3, 4, 5]]),
)

#### integrals
import numpy as np

x = np.linspace(0, 1, 101)
print(np.trapezoid(x**2, x), np.trapezoid([1, 2, 3]), np.trapezoid([[1, 2], [3, 5]], dx=0.5, axis=0))

#### interpolation
import numpy as np

print(
    np.interp(2.5, [1, 2, 3], [3, 2, 0]),
    np.interp([0, 1.2, 9], [1, 2, 3], [3, 2, 0]),
    np.interp([0, 9], [1, 2], [3, 4], left=-1, right=np.nan),
    np.interp(350, [0, 180], [0, 1], period=360),
)

#### convolution
import numpy as np

for mode in ("full", "same", "valid"):
    print(
        np.convolve([1, 2, 3, 4, 5], np.ones(3) / 3, mode),
        np.convolve([1, 2], [1, 0, -1, 4], mode),
        np.correlate([1, 2, 3, 4], [0, 1], mode),
        np.correlate([1, 2], [1, 5, 2], mode),
    )

#### windows
import numpy as np

print(np.hanning(5), np.hamming(4), np.blackman(4), np.bartlett(5), np.kaiser(4, 5))

#### fitting a line
import numpy as np

x, y = np.arange(6), np.array([1.1, 2.9, 5.2, 7.1, 8.8, 11.3])
c, cov = np.polyfit(x, y, 1, cov=True)
print(c, cov, np.polyval(c, [6, 7]), np.polyfit(x, y, 2, w=x + 1), np.polyfit(x, y, 1, full=True)[1:4])

#### poly1d
import numpy as np

p = np.poly1d([2, -3, 0, 1.5])
print(p)
print(
    repr(p),
    p(2),
    p.deriv(),
    p.integ().c,
    p * p,
    p + 1,
    p.order,
    p[3],
    np.poly1d([1, -1]),
    np.poly1d([-1, 0, 0]),
    p / np.poly1d([1, 1]),
)

#### roots
import numpy as np

print(
    np.roots([1, -3, 2]),
    np.roots([1, -6, 11, -6]),
    np.roots([1, 2, 5]),
    np.roots([1, 0, 1]),
    np.roots([2, 1, 0]),
    np.poly([1, 2]),
    np.polymul([1, 1], [1, -1]),
    np.polydiv([1, 0, -1], [1, 1]),
    np.polyder([1, 2, 3]),
)

#### the Polynomial class
import numpy as np

from numpy.polynomial import Polynomial

p = Polynomial([1, -2, 3])
print(p, repr(p), p(2), p.deriv(), p.integ(), p * p, p.roots(), p.degree(), Polynomial.fromroots([1, 2]), p + 1)
fit = Polynomial.fit([0, 1, 2, 3], [1, 2.2, 4.9, 10.3], 2)
print(fit, fit.convert().coef, fit(1.5).round(6))

#### other series
import numpy as np

from numpy.polynomial import chebyshev, legendre, polynomial

print(
    polynomial.polyfit([0, 1, 2], [1, 3, 5.5], 1),
    polynomial.polyval(2, [1, 2, 3]),
    legendre.leggauss(3),
    chebyshev.chebval(0.5, [1, 2, 3]),
    chebyshev.Chebyshev([1, 2, 3]).deriv(),
)

#### Fourier transforms
import numpy as np

x = np.array([1, 2, 0, -1.0])
print(
    np.fft.fft(x),
    np.fft.ifft(np.fft.fft(x)).real,
    np.fft.rfft(x),
    np.fft.irfft(np.fft.rfft(x)),
    np.fft.fftfreq(5, 0.1),
    np.fft.rfftfreq(4),
    np.fft.fftshift(np.arange(5)),
    np.fft.fft2([[1, 2], [3, 5]]),
)

#### the dominant frequency
import numpy as np

t = np.arange(0, 1, 1 / 202)
power = abs(np.fft.rfft(np.sin(2 * np.pi * 13 * t) + 0.5 * np.sin(2 * np.pi * 40 * t)))
top = power.argsort()[::-1][:2]
print(np.fft.rfftfreq(len(t), 1 / 202)[top], (power[top] / 101).round(6))
