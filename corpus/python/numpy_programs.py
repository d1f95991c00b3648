#### sales summary
import numpy as np

sales = np.array([[120, 135, 150, 160], [80, 95, 70, 110], [200, 210, 190, 230]])
regions = ["North", "South", "West"]
for name, row in zip(regions, sales):
    print(f"{name:<6} total={row.sum():>5,} avg={row.mean():7.2f} best=Q{row.argmax() + 1}")
print("share:", np.round(sales.sum(1) / sales.sum() * 100, 1))
print("growth:", np.diff(sales) / sales[:, :-1])

#### outliers by the interquartile range
import numpy as np

data = np.array([12, 15, 14, 10, 102, 13, 16, 11, -40, 14])
q1, q3 = np.percentile(data, [25, 75])
mask = (data < q1 - 1.5 * (q3 - q1)) | (data > q3 + 1.5 * (q3 - q1))
print(q1, q3, data[mask], np.where(mask)[0], data[~mask].mean())

#### z-scores
import numpy as np

np.random.seed(3)
x = np.random.normal(50, 10, (5, 3))
z = (x - x.mean(axis=0)) / x.std(axis=0)
print(z, np.allclose(z.mean(0), 0), z.std(0), z.mean(0))

#### estimating pi
import numpy as np

rng = np.random.default_rng(123)
p = rng.uniform(-1, 1, size=(20000, 2))
print(4 * np.mean(np.sum(p**2, axis=1) <= 1))

#### a random walk
import numpy as np

np.random.seed(10)
walk = np.cumsum(np.random.choice([-1, 1], size=1000))
print(walk[-1], walk.min(), walk.max(), (np.abs(walk) >= 10).argmax(), np.count_nonzero(walk == 0))

#### returns and drawdown
import numpy as np

prices = np.array([100, 102, 101, 105, 98, 97, 103, 108.0])
r = np.diff(np.log(prices))
peak = np.maximum.accumulate(prices)
print(
    r,
    f"{r.std(ddof=1) * np.sqrt(252):.4%}",
    ((prices - peak) / peak).min(),
    np.prod(1 + np.diff(prices) / prices[:-1]) - 1,
)

#### portfolio variance
import numpy as np

w, cov = np.array([0.5, 0.3, 0.2]), np.array([[0.04, 0.006, 0.002], [0.006, 0.09, 0.01], [0.002, 0.01, 0.16]])
best = np.linalg.solve(cov, np.ones(3))
print(w @ cov @ w, np.sqrt(w.T.dot(cov).dot(w)), best / best.sum())

#### option price by simulation
import numpy as np

rng = np.random.default_rng(1)
end = 100 * np.exp((0.05 - 0.02) + 0.2 * rng.standard_normal(10000))
payoff = np.exp(-0.05) * np.maximum(end - 105, 0)
print(f"{payoff.mean():.4f} +- {1.96 * payoff.std() / np.sqrt(len(payoff)):.4f}", np.percentile(end, 5).round(2))

#### loan schedule
import numpy as np

rate, n = 0.06 / 12, np.arange(1, 13)
payment = 10000 * rate / (1 - (1 + rate) ** -12)
balance = 10000 * (1 + rate) ** n - payment * ((1 + rate) ** n - 1) / rate
print(np.round(balance, 2))

#### internal rate of return
import numpy as np

roots = np.roots([-1000, 300, 400, 500, 200])
print(np.round(roots, 5), round(float(roots[np.isreal(roots)].real.max()) - 1, 6))

#### regression by the normal equations
import numpy as np

np.random.seed(0)
X = np.c_[np.ones(50), np.random.rand(50, 2)]
y = X @ [1, 2, -3] + 0.1 * np.random.randn(50)
beta = np.linalg.inv(X.T @ X) @ X.T @ y
res = y - X @ beta
print(beta, f"R2={1 - res.var() / y.var():.5f}", np.sqrt(np.diag(np.linalg.inv(X.T @ X)) * res.var(ddof=3)))

#### slope and intercept
import numpy as np

x, y = np.array([1, 2, 3, 4, 5]), np.array([2.2, 4.1, 6.3, 7.9, 10.1])
m, b = np.polyfit(x, y, 1)
print(f"y = {m:.3f}x + {b:.3f}", np.poly1d([m, b]), np.corrcoef(x, y)[0, 1] ** 2)

#### gradient descent
import numpy as np

X, y, w = np.array([[1, 1], [1, 2], [1, 3.0]]), np.array([1, 2, 2.5]), np.zeros(2)
for step in range(200):
    w -= 0.1 * X.T @ (X @ w - y) / len(y)
    if step % 80 == 0:
        print(step, f"{np.mean((X @ w - y) ** 2):.6f}")
print(w)

#### logistic regression
import numpy as np

rng = np.random.default_rng(0)
X = np.vstack([rng.normal(-1, 1, (30, 2)), rng.normal(1, 1, (30, 2))])
y, w = np.repeat([0, 1], 30), np.zeros(2)
for _ in range(50):
    p = 1 / (1 + np.exp(-X @ w))
    w += 0.5 * X.T @ (y - p) / 60
print(w, ((p > 0.5) == y).mean(), round(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), 6))

#### a network learns xor
import numpy as np

np.random.seed(1)
X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0, 1, 1, 0]]).T
W1, W2 = np.random.randn(2, 4), np.random.randn(4, 1)
for _ in range(200):
    h = np.tanh(X @ W1)
    error = h @ W2 - y
    W1 -= 0.05 * X.T @ (error @ W2.T * (1 - h**2))
    W2 -= 0.05 * h.T @ error
print((np.tanh(X @ W1) @ W2).round(3))

#### softmax and cross-entropy
import numpy as np

z = np.array([[2.0, 1.0, 0.1], [1000, 1001, 999]])
e = np.exp(z - z.max(axis=-1, keepdims=True))
p = e / e.sum(axis=-1, keepdims=True)
print(p, p.sum(1), -np.log(p[range(2), [0, 1]]).mean(), np.eye(3)[p.argmax(1)])

#### attention
import numpy as np

rng = np.random.default_rng(0)
q, k, v = rng.standard_normal((3, 2, 3, 4)).astype(np.float32)
s = q @ k.swapaxes(-1, -2) / np.sqrt(4)
s = np.where(np.tril(np.ones((3, 3), dtype=bool)), s, -np.inf)
a = np.exp(s) / np.exp(s).sum(-1, keepdims=True)
print(a.dtype, a[0].round(4), (a @ v).shape)

#### k-means
import numpy as np

rng = np.random.default_rng(4)
pts = np.concatenate([rng.normal(c, 0.5, (20, 2)) for c in (0, 4, 8)])
centres = pts[rng.choice(len(pts), 3, replace=False)]
for _ in range(6):
    labels = np.linalg.norm(pts[:, None] - centres[None], axis=2).argmin(1)
    centres = np.array([pts[labels == k].mean(0) for k in range(3)])
print(centres, np.bincount(labels))

#### principal components
import numpy as np

np.random.seed(5)
X = np.random.randn(40, 3) @ np.array([[2, 0, 0], [1, 1, 0], [0, 0.5, 0.2]])
X -= X.mean(0)
values, vectors = np.linalg.eigh(np.cov(X.T))
order = values.argsort()[::-1]
print(
    values[order] / values.sum(),
    (X @ vectors[:, order[:2]])[:3],
    np.linalg.svd(X, full_matrices=False)[2],
    np.linalg.eig(np.cov(X.T)),
)

#### nearest neighbours
import numpy as np

from collections import Counter

train, labels = np.array([[1, 1], [2, 1], [8, 9], [9, 8], [1, 3]]), np.array(["a", "a", "b", "b", "a"])
d = np.sqrt(((train - [2, 2.5]) ** 2).sum(axis=1))
print(d, Counter(labels[np.argsort(d)[:3]]).most_common(1))

#### confusion matrix
import numpy as np

truth, guess = np.array([0, 1, 2, 2, 1, 0, 2]), np.array([0, 2, 2, 2, 1, 0, 1])
cm = np.zeros((3, 3), dtype=int)
for t, g in zip(truth, guess):
    cm[t, g] += 1
precision, recall = np.diag(cm) / cm.sum(0), np.diag(cm) / cm.sum(1)
print(cm, {"precision": precision, "f1": (2 * precision * recall / (precision + recall)).mean()})

#### area under the ROC curve
import numpy as np

y, score = np.array([0, 0, 1, 1, 0, 1]), np.array([0.1, 0.4, 0.35, 0.8, 0.2, 0.7])
hits = y[np.argsort(-score)]
tpr, fpr = np.r_[0, hits.cumsum() / hits.sum()], np.r_[0, (1 - hits).cumsum() / (1 - hits).sum()]
print(tpr, fpr, np.trapezoid(tpr, fpr))

#### cosine similarity
import numpy as np

docs = ["the cat sat", "the dog sat down", "cats and dogs"]
words = sorted({w for d in docs for w in d.split()})
tf = np.array([[d.split().count(w) for w in words] for d in docs], dtype=float)
x = tf * (np.log(len(docs) / (tf > 0).sum(0)) + 1)
x /= np.linalg.norm(x, axis=1)[:, np.newaxis]
print(np.round(x @ x.T, 3))

#### splitting into folds
import numpy as np

order = np.random.RandomState(42).permutation(10)
for fold in np.array_split(order, 3):
    print(fold, np.setdiff1d(order, fold))

#### bootstrap
import numpy as np

rng = np.random.default_rng(2024)
data = np.array([4.1, 5.3, 6.2, 5.8, 4.9, 7.1])
means = [rng.choice(data, size=data.size).mean() for _ in range(100)]
print(np.percentile(means, [2.5, 97.5]), np.std(rng.choice(data, (500, 6)).mean(axis=1)))

#### Welch's test
import numpy as np

a, b = np.array([5.1, 4.9, 5.6, 5.8, 6.0]), np.array([4.1, 4.5, 4.4, 5.0])
va, vb = a.var(ddof=1) / len(a), b.var(ddof=1) / len(b)
print((a.mean() - b.mean()) / np.sqrt(va + vb), (va + vb) ** 2 / (va**2 / 4 + vb**2 / 3))

#### chi-square
import numpy as np

seen = np.array([[30, 10], [20, 40]])
expected = np.outer(seen.sum(1), seen.sum(0)) / seen.sum()
print(expected, ((seen - expected) ** 2 / expected).sum())

#### skewness and kurtosis
import numpy as np

x = np.random.default_rng(3).exponential(size=500)
z = (x - x.mean()) / x.std()
print(
    {
        "skew": round(float(np.mean(z**3)), 6),
        "kurtosis": round(np.mean(z**4) - 3, 6),
        "mad": np.median(np.abs(x - np.median(x))),
    }
)

#### entropy
import numpy as np

_, counts = np.unique(list("abracadabra"), return_counts=True)
p = counts / counts.sum()
print(p, -(p * np.log2(p)).sum().round(10), 1 - np.square(p).sum())

#### the Gini coefficient
import numpy as np

x = np.sort(np.array([10, 50, 20, 200, 35], dtype=np.float64))
print((2 * np.arange(1, 6) - 6).dot(x) / (5 * x.sum()), np.insert(x.cumsum() / x.sum(), 0, 0))

#### Bayes on a grid
import numpy as np

theta = np.linspace(0, 1, 101)
post = theta**7 * (1 - theta) ** 3
post /= post.sum()
print(theta[post.argmax()], theta[np.searchsorted(post.cumsum(), [0.025, 0.975])], post[:4])

#### a Markov chain
import numpy as np

P = np.array([[0.9, 0.075, 0.025], [0.15, 0.8, 0.05], [0.25, 0.25, 0.5]])
values, vectors = np.linalg.eig(P.T)
steady = np.real(vectors[:, np.isclose(values, 1)]).ravel()
print(values, steady / steady.sum(), np.linalg.matrix_power(P, 50)[0])

#### PageRank
import numpy as np

links = np.array([[0, 1, 1, 0], [0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 1, 0]], float)
M, rank = (links / links.sum(1, keepdims=True)).T, np.full(4, 0.25)
while np.abs((new := 0.15 / 4 + 0.85 * M @ rank) - rank).sum() > 1e-9:
    rank = new
print(rank, rank.argsort()[::-1])

#### shortest paths
import numpy as np

inf = np.inf
d = np.array([[0, 3, inf, 7], [8, 0, 2, inf], [5, inf, 0, 1], [2, inf, inf, 0]])
print(d)
for k in range(4):
    d = np.minimum(d, d[:, k, None] + d[k])
print(d.astype(int))

#### the game of life
import numpy as np

g = np.zeros((5, 5), dtype=np.uint8)
g[[0, 1, 2, 2, 2], [1, 2, 0, 1, 2]] = 1
for _ in range(4):
    n = sum(np.roll(np.roll(g, i, 0), j, 1) for i in (-1, 0, 1) for j in (-1, 0, 1)) - g
    g = ((n == 3) | (g == 1) & (n == 2)).astype(np.uint8)
print("\n".join("".join(".#"[c] for c in row) for row in g), repr(g))

#### the sieve
import numpy as np

sieve = np.ones(100, dtype=bool)
sieve[:2] = False
for i in range(2, int(np.sqrt(100)) + 1):
    if sieve[i]:
        sieve[i * i :: i] = False
print(np.nonzero(sieve)[0], sieve.sum())

#### edit distance
import numpy as np

a, b = "kitten", "sitting"
d = np.zeros((len(a) + 1, len(b) + 1), dtype=np.int32)
d[:, 0], d[0, :] = range(len(a) + 1), np.arange(len(b) + 1)
for i in range(1, len(a) + 1):
    for j in range(1, len(b) + 1):
        d[i, j] = min(d[i - 1, j] + 1, d[i, j - 1] + 1, d[i - 1, j - 1] + (a[i - 1] != b[j - 1]))
print(repr((d[-1, -1], d[-1])))

#### knapsack
import numpy as np

best = np.zeros(11, np.int64)
for weight, value in [(5, 10), (4, 40), (6, 30), (3, 50)]:
    np.maximum(best[weight:], best[:-weight] + value, out=best[weight:])
print(best)

#### checking a sudoku
import numpy as np

g = (np.arange(9)[:, None] * 3 + np.arange(9)[:, None] // 3 + np.arange(9)) % 9 + 1
boxes = g.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
print(g, all((np.sort(x, axis=1) == np.arange(1, 10)).all() for x in (g, g.T, boxes)), set(g[0, :3]))

#### the Mandelbrot set
import numpy as np

y, x = np.ogrid[-1:1:7j, -2:0.5:20j]
c = x + 1j * y
z, steps = np.zeros_like(c), np.zeros(c.shape, int)
for _ in range(9):
    alive = np.abs(z) <= 2
    z[alive] = z[alive] ** 2 + c[alive]
    steps += alive
print(steps)

#### heat in a rod
import numpy as np

u = np.zeros(9)
u[4] = 100
for _ in range(20):
    u[1:-1] += 0.25 * (u[2:] - 2 * u[1:-1] + u[:-2])
print(u)

#### Runge and Kutta
import numpy as np


def f(s):
    return np.array([s[1], -9.81 * np.sin(s[0])])


s, h = np.array([np.pi / 4, 0]), 0.05
for _ in range(40):
    k1 = f(s)
    k2 = f(s + h / 2 * k1)
    k3 = f(s + h / 2 * k2)
    k4 = f(s + h * k3)
    s = s + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
print(s, np.rad2deg(s[0]).round(3))

#### projectiles
import numpy as np

angles = np.radians(np.arange(15, 90, 15))
reach = 20**2 * np.sin(2 * angles) / 9.81
for a, r in zip(np.degrees(angles), reach):
    print(f"{a:4.0f} {r:8.3f}")
print(np.degrees(angles[reach.argmax()]))

#### rotation
import numpy as np

t = np.pi / 2
R = np.array([[np.cos(t), -np.sin(t)], [np.sin(t), np.cos(t)]])
print(R, R @ [1, 0], np.round(R @ R), np.linalg.det(R), np.allclose(R.T @ R, np.identity(2)))

#### great circles
import numpy as np

lat, lon = np.radians([[51.5, 48.85, 40.7], [-0.12, 2.35, -74.0]])
a = np.sin((lat[:, None] - lat) / 2) ** 2 + np.cos(lat[:, None]) * np.cos(lat) * np.sin((lon[:, None] - lon) / 2) ** 2
print((2 * 6371 * np.arcsin(np.sqrt(a))).round(1))

#### area of a polygon
import numpy as np

x, y = np.array([(0, 0), (4, 0), (4, 3), (1, 5)]).T
print(
    0.5 * abs(np.dot(x, np.roll(y, -1)) - np.dot(y, np.roll(x, -1))),
    np.hypot(np.diff(x, append=x[0]), np.diff(y, append=y[0])).sum(),
)

#### Newton's method for a system
import numpy as np

x = np.array([1.0, 1.0])
for _ in range(6):
    x -= np.linalg.solve([[2 * x[0], 2 * x[1]], [x[1], x[0]]], [x @ x - 5.5, x.prod() - 2]) if x[0] != x[1] else [-1, 0]
print(x)

#### Gaussian elimination
import numpy as np

m = np.array([[2, 1, -1, 8], [-3, -1, 2, -11], [-2, 1, 2, -3]], dtype=float)
for i in range(3):
    p = i + np.argmax(np.abs(m[i:, i]))
    m[[i, p]] = m[[p, i]]
    m[i] /= m[i, i]
    for j in set(range(3)) - {i}:
        m[j] -= m[j, i] * m[i]
print(m)

#### a Kalman filter
import numpy as np

x, P = np.zeros((2, 1)), np.eye(2) * 100
F, H = np.array([[1, 1], [0, 1]]), np.array([[1, 0]])
for z in [1.1, 1.9, 3.2, 3.9]:
    x, P = F @ x, F @ P @ F.T
    K = P @ H.T @ np.linalg.inv(H @ P @ H.T + 0.5)
    x, P = x + K @ (z - H @ x), (np.eye(2) - K @ H) @ P
print(x.flatten(), P, x[0, 0].round(4))

#### a low-rank approximation
import numpy as np

A = np.array([[5, 3, 0, 1], [4, 0, 0, 1], [1, 1, 0, 5], [0, 1, 5, 4]])
U, S, Vt = np.linalg.svd(A)
print(U.round(3), S, np.round(U[:, :2] @ np.diag(S[:2]) @ Vt[:2], 2))

#### the Laplacian of a graph
import numpy as np

A = np.zeros((4, 4), int)
for i, j in [(0, 1), (1, 2), (2, 3), (0, 2)]:
    A[i, j] = A[j, i] = 1
print(np.diag(A.sum(1)) - A, np.linalg.eigvalsh(np.diag(A.sum(1)) - A)[1:], np.trace(A @ A @ A) // 6)

#### qubits
import numpy as np

H, cnot = np.array([[1, 1], [1, -1]]) / np.sqrt(2), np.eye(4)[[0, 1, 3, 2]]
state = cnot @ np.kron(H, np.eye(2)) @ np.array([1, 0, 0, 0], dtype=complex)
Y = np.array([[0, -1j], [1j, 0]])
print(state, np.abs(state) ** 2, np.allclose(Y @ Y.conj().T, np.eye(2)), np.linalg.eigh(Y), np.vdot(state, state))

#### moving averages
import numpy as np

x = np.array([3, 5, 7, 6, 9, 12, 10], dtype=float)
c = np.cumsum(np.insert(x, 0, 0))
ema = np.empty_like(x)
ema[0] = x[0]
for i in range(1, len(x)):
    ema[i] = 0.3 * x[i] + 0.7 * ema[i - 1]
print((c[3:] - c[:-3]) / 3, ema, np.concatenate([np.full(2, np.nan), np.convolve(x, np.ones(3), "valid") / 3]))

#### autocorrelation
import numpy as np

x = np.sin(np.arange(24) * np.pi / 3) + np.arange(24) * 0.01
x = x - np.mean(x)
ac = np.correlate(x, x, mode="full")[len(x) - 1 :]
print((ac / ac[0])[:7], np.argmax(ac[1:]) + 1)

#### peaks and crossings
import numpy as np

y = np.array([0, 2, 1, -1, 3, 5, 2, -2, 1])
print(
    np.where((y[1:-1] > y[:-2]) & (y[1:-1] > y[2:]))[0] + 1, np.flatnonzero(np.diff(np.signbit(y))), np.diff(np.sign(y))
)

#### a low-pass filter
import numpy as np

t = np.linspace(0, 1, 64, endpoint=False)
spectrum = np.fft.fft(np.sin(2 * np.pi * 2 * t) + 0.3 * np.cos(2 * np.pi * 20 * t))
spectrum[np.abs(np.fft.fftfreq(64, d=t[1])) > 5] = 0
print(np.fft.ifft(spectrum).real[1:6], np.allclose(np.fft.ifft(spectrum).imag, 0))

#### run lengths
import numpy as np

a = np.array(list("aaabccdddd"))
starts = np.flatnonzero(np.r_[True, a[1:] != a[:-1]])
print(list(zip(a[starts].tolist(), np.diff(np.r_[starts, a.size]).tolist())))

#### filling gaps
import numpy as np

y = np.array([1, np.nan, np.nan, 4, np.nan, 10])
gap = np.isnan(y)
last = np.maximum.accumulate(np.where(~gap, np.arange(y.size), 0))
print(
    y[last],
    np.interp(np.arange(6), np.flatnonzero(~gap), y[~gap]),
    np.where(gap, np.nanmean(y), y),
    f"{gap.mean():.0%}",
)

#### grouping
import numpy as np

keys, amount = np.array(["b", "a", "b", "c", "a"]), np.array([10, 2.5, 4, 8, 1])
names, codes = np.unique(keys, return_inverse=True)
print(
    dict(zip(names.tolist(), np.bincount(codes, amount) / np.bincount(codes))),
    {k: amount[keys == k].max() for k in names},
)

#### a pivot table
import numpy as np

rows = np.array([[2020, 1, 5], [2020, 2, 7], [2021, 1, 3], [2021, 1, 4]])
(years, r), (kinds, c) = (np.unique(rows[:, k], return_inverse=True) for k in (0, 1))
table = np.zeros((len(years), len(kinds)))
np.add.at(table, (r, c), rows[:, 2])
print(table, rows[rows[:, 2].argsort()[::-1]])

#### a histogram as text
import numpy as np

counts, edges = np.histogram(np.random.default_rng(0).normal(70, 10, 200), bins=np.arange(40, 101, 10))
for n, low, high in zip(counts, edges, edges[1:]):
    print(f"{low}-{high}: {'#' * (n // 4)} {n}")

#### letter grades
import numpy as np

scores = np.array([55, 91, 78, 60, 89.9])
print(
    np.array(list("FDCBA"))[np.digitize(scores, [60, 70, 80, 90])],
    np.clip(scores + 10, None, 100).astype(int),
    np.rint(scores).astype(np.uint8),
)

#### a CSV file through the csv module
import numpy as np

import csv

open("d.csv", "w").write("city,temp,rain\nOslo,4.5,80\nRome,18,35\nLima,,2\n")
rows = list(csv.DictReader(open("d.csv")))
temp = np.array([float(r["temp"] or "nan") for r in rows])
raw = np.array(list(csv.reader(open("d.csv")))[1:])
print(np.nanmean(temp), raw, raw[:, 2].astype(int).sum(), raw[np.nanargmax(temp), 0])

#### a table with named columns
import numpy as np

open("d.csv", "w").write("date,item,qty,price\n2024-01-05,pen,3,1.5\n2024-02-11,book,1,12.25\n")
t = np.genfromtxt("d.csv", delimiter=",", names=True, dtype=None, encoding=None)
print(t.dtype.names, (t["qty"] * t["price"]).sum(), t["date"].astype("datetime64[D]"), t[0]["item"], t.shape)
np.savetxt("o.csv", t, fmt="%s", delimiter=";", header=";".join(t.dtype.names), comments="")
print(open("o.csv").read())

#### an encoder for json
import numpy as np

import json


def plain(o):
    if isinstance(o, np.integer):
        return int(o)
    if isinstance(o, (np.floating, np.bool_)):
        return o.item()
    return o.tolist()


print(
    json.dumps(
        {"n": np.int32(4), "x": np.float32(0.5), "ok": np.all([1]), "m": np.eye(2), "nan": np.float64("nan")},
        default=plain,
    )
)

#### weekdays of dates
import numpy as np

days = np.datetime64("2024-03-01") + np.arange(10)
weekday = (days.view("int64") - 4) % 7
print(
    days[weekday >= 5],
    (days[-1] - days[0]).astype(int),
    days[0].astype(object).strftime("%A"),
    (days[-1] - days[0]) / np.timedelta64(1, "W"),
)

#### hourly readings
import numpy as np

t = np.arange(np.datetime64("2024-05-01T22:00"), np.datetime64("2024-05-02T02:00"), np.timedelta64(1, "h"))
print(t, t.astype("datetime64[D]"), np.searchsorted(t, np.datetime64("2024-05-02")), t.min(), f"{t[0]}")

#### a grey image
import numpy as np

img = np.random.default_rng(0).integers(0, 256, (2, 3, 3), dtype=np.uint8)
grey = (img @ [0.299, 0.587, 0.114]).astype(np.uint8)
print(img, grey, 255 - grey, img.mean(axis=(0, 1)), img[..., ::-1][0, 0], np.where(grey > 127, 255, 0).astype("uint8"))

#### an edge filter
import numpy as np

img = np.pad(np.ones((2, 2)), 1)
k = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
p = np.pad(img, 1, mode="edge")
print(
    np.array([[np.sum(p[i : i + 3, j : j + 3] * k) for j in range(4)] for i in range(4)]),
    img.reshape(2, 2, 2, 2).max(axis=(1, 3)),
)

#### a wave file
import numpy as np

import io, wave

tone = (np.sin(2 * np.pi * 440 * np.arange(8) / 8000) * 32767).astype("<i2")
buffer = io.BytesIO()
with wave.open(buffer, "wb") as w:
    w.setparams((1, 2, 8000, 0, "NONE", ""))
    w.writeframes(tone)
print(np.frombuffer(buffer.getvalue()[44:], dtype=np.int16))

#### quantising weights
import numpy as np

w = np.random.RandomState(0).randn(6).astype(np.float32)
scale = np.abs(w).max() / 127
q = np.round(w / scale).astype(np.int8)
print(repr((scale, q, q * scale, np.abs(w - q * scale).max(), w.astype(np.float16))))

#### a cipher
import numpy as np

text = np.frombuffer(b"HELLO", dtype=np.uint8)
print(
    ((text - 65 + 3) % 26 + 65).tobytes().decode(),
    bytes(text ^ 42),
    "".join(map(chr, text + 32)),
    np.mod(np.array([[3, 3], [2, 5]]) @ [7, 4], 26),
)

#### dice
import numpy as np

np.random.seed(7)
rolls = np.random.randint(1, 7, size=(5000, 2)).sum(axis=1)
values, counts = np.unique(rolls, return_counts=True)
print(dict(zip(values[:3], counts[:3] / 5000)), values[counts.argmax()])

#### birthdays
import numpy as np

days = np.sort(np.random.default_rng(1).integers(365, size=(1000, 23)), axis=1)
print((np.diff(days, axis=1) == 0).any(axis=1).mean(), 1 - np.prod(1 - np.arange(23) / 365))

#### a bandit
import numpy as np

np.random.seed(2)
Q, N = np.zeros(3), np.zeros(3, dtype=int)
for _ in range(100):
    a = np.random.randint(3) if np.random.rand() < 0.2 else int(np.argmax(Q))
    N[a] += 1
    Q[a] += (np.random.binomial(1, [0.2, 0.5, 0.7][a]) - Q[a]) / N[a]
print(Q, N)

#### a queue
import numpy as np

rng = np.random.default_rng(11)
arrive, serve, free, waits = rng.exponential(1.0, 200).cumsum(), rng.exponential(0.8, 200), 0, []
for a, s in zip(arrive, serve):
    waits.append(max(0, free - a))
    free = max(free, a) + s
print(np.mean(waits), np.quantile(waits, [0.5, 0.95, 0.99]), np.max(waits))

#### drawing without replacement
import numpy as np

rng = np.random.default_rng(6)
print(rng.hypergeometric(7, 13, 5, size=6), rng.choice(np.arange(1, 50), 6, replace=False), rng.vonmises(0, 4, 2))

#### a class of vectors
import numpy as np


class Particle:
    def __init__(self, *position):
        self.position = np.asarray(position, dtype=float)

    def __repr__(self):
        return f"Particle({self.position!r}, |r|={np.linalg.norm(self.position):.2f})"


crowd = np.array([Particle(3, 4), Particle(1, 0)])
print(crowd, crowd.dtype, min(crowd, key=lambda p: p.position.sum()))

#### the standard library on arrays
import numpy as np

import heapq, itertools, math, random, statistics

a = np.array([4.0, 1, 3, 2])
random.seed(0)
print(
    statistics.mean(a),
    statistics.median(a),
    heapq.nlargest(2, a),
    math.fsum(a),
    list(itertools.combinations(a[:3].astype(int), 2))[0],
    random.choice(a),
    sorted(a)[0],
    math.comb(np.int64(5), 2),
)

#### unittest
import numpy as np

import io, unittest


class Case(unittest.TestCase):
    def test(self):
        self.assertAlmostEqual(np.mean([1, 2]), 1.5)
        self.assertEqual(np.arange(3).sum(), 3)
        self.assertTrue(np.array_equal(np.eye(1), [[1]]))
        self.assertIsInstance(np.zeros(1), np.ndarray)


print(unittest.TextTestRunner(io.StringIO()).run(Case("test")).wasSuccessful())

#### common slips
import numpy as np

a = np.arange(3)
try:
    a.shape()
except Exception as error:
    print(type(error).__name__, error)
try:
    a[0][0]
except Exception as error:
    print(type(error).__name__, error)
try:
    np.array(1, 2)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.zeros(2, 3)
except Exception as error:
    print(type(error).__name__, error)

#### float pitfalls
import numpy as np

print(
    np.float32(0.1) + np.float32(0.2),
    np.float32(0.1) == 0.1,
    np.float64(np.float32(0.1)),
    np.arange(0.1, 0.4, 0.1),
    np.sum(np.full(1000, 0.1, np.float32)),
    np.float16(65504) * 2,
    np.array([1e308]) * 10,
)

#### factorials overflow
import numpy as np

print(np.cumprod(np.arange(1, 23))[-3:], np.power(2, 63), np.power(2.0, 63), 2 ** np.arange(8), np.int32(2**31 - 1) + 1)

#### a checkerboard and a border
import numpy as np

z = np.zeros((4, 4), dtype=int)
z[1::2, ::2] = z[::2, 1::2] = 1
print(z, np.indices((3, 3)).sum(axis=0) % 2, np.pad(z[:1], pad_width=1, mode="constant", constant_values=7))

#### all combinations
import numpy as np

print(
    np.array(np.meshgrid([1, 2], [3, 4], [5])).T.reshape(-1, 3),
    (np.arange(4)[:, None] >> np.arange(2)[::-1]) & 1,
    np.add.outer(range(3), range(3)),
)

#### the Pareto front
import numpy as np

p = np.array([[1, 9], [2, 7], [3, 8], [4, 3], [5, 5]])
beaten = ((p[:, None] >= p).all(-1) & (p[:, None] > p).any(-1)).any(1)
print(p[~beaten], [3, 8] in p.tolist(), (p == [4, 3]).all(axis=1).nonzero())

#### ranks and Spearman
import numpy as np

x, y = np.array([86, 97, 99, 100, 101]), np.array([2, 20, 28, 27, 50])
ranks = np.empty_like(y)
ranks[y.argsort()] = np.arange(1, 6)
print(ranks, np.corrcoef(np.argsort(np.argsort(x)), ranks))

#### exponential growth
import numpy as np

t, n = np.arange(6), np.array([100, 150, 230, 340, 500, 760])
k, log0 = np.polyfit(t, np.log(n), deg=1)
print(
    f"{np.exp(log0):.2f} {k:.4f} {np.log(2) / k:.2f}",
    np.polyfit(t, n, 2).round(3),
    np.vander(t[:2], 3, increasing=True),
)

#### an exact fit
import numpy as np

print(
    np.polyfit([1, 2, 3], [2, 4, 6], 1).round(8) + 0,
    np.polyfit([0, 1, 2, 3], [1, 3, 5, 7], 1),
    np.linalg.lstsq(np.array([[1, 1], [1, 2], [1, 3]]), np.array([1, 2, 2]), rcond=None)[0],
)

#### Simpson's rule
import numpy as np

x, h = np.linspace(0, np.pi, 11, retstep=True)
y = np.sin(x)
print(h / 3 * (y[0] + y[-1] + 4 * y[1:-1:2].sum() + 2 * y[2:-1:2].sum()), np.gradient(y, x)[:3], np.trapezoid(y, dx=h))

#### the normal distribution
import numpy as np

import math

x = np.array([-1.96, 0, 1.96])
print(0.5 * (1 + np.vectorize(math.erf)(x / np.sqrt(2))), np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi))

#### describing an array
import numpy as np

a = np.random.default_rng(0).random((100, 3)).astype("float32")
print(
    f"{a.shape=} {a.dtype=} {a.nbytes / 1024:.1f} KiB {a.min()=:.3f}",
    {f.__name__: f(a) for f in (np.min, np.max, np.mean, np.std, np.median)},
)

#### a growing table
import numpy as np

table = np.empty((0, 2))
for i in range(3):
    table = np.vstack((table, [i, i**0.5]))
values = np.array([])
values = np.append(values, 3)
print(table, values, table.tolist()[2], np.array([]).size == 0)

#### temperatures
import numpy as np

c = np.array([-5.5, 0, 21.3, 37])
print(
    c * 9 / 5 + 32,
    ", ".join(f"{v:+.1f}" for v in c),
    np.char.add(c.astype(str), "C"),
    list(map(float, c)),
    np.array_str(c, precision=0),
)

#### shuffled batches
import numpy as np

np.random.seed(0)
X, y = np.arange(12).reshape(6, 2), np.arange(6)
order = np.arange(len(X))
np.random.shuffle(order)
for start in range(0, 6, 4):
    print(X[order[start : start + 4]].T, y[order][start : start + 4])

#### threads
import numpy as np

from concurrent.futures import ThreadPoolExecutor

with ThreadPoolExecutor(3) as pool:
    print(list(pool.map(lambda part: part.sum(), np.split(np.arange(90), 3))))

#### importing names
import numpy as np

from numpy import array, pi, sqrt
from numpy.linalg import LinAlgError, inv, norm
from numpy.random import default_rng, rand, seed

seed(1)
try:
    inv(array([[1, 1], [1, 1]]))
except LinAlgError as error:
    print(error, norm([pi, sqrt(2)]), rand(), default_rng(1).random(), np.__version__[:3])

#### leaving a tolerance
import numpy as np

a = np.array([1e-12, 0.5, -1e-15, 2])
a[np.abs(a) < 1e-10] = 0
print(
    a,
    np.real_if_close(np.array([1 + 1e-16j])),
    np.sign(a) * np.sqrt(np.abs(a)),
    np.log(a, where=a > 0, out=np.full_like(a, -np.inf)),
)
