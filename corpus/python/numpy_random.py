#### the legacy stream
import numpy as np

np.random.seed(42)
print(
    np.random.rand(3),
    np.random.randn(2, 2),
    np.random.randint(0, 10, 5),
    np.random.random(),
    np.random.randint(100),
    np.random.normal(5, 2, 2),
    np.random.uniform(-1, 1),
    np.random.randn(),
)

#### legacy samples
import numpy as np

np.random.seed(0)
print(
    np.random.choice(5, 3),
    np.random.choice(["a", "b", "c"], 4, p=[0.5, 0.3, 0.2]),
    np.random.choice(10, 4, replace=False),
    repr(np.random.choice([1, 2])),
    np.random.choice(4, 3, False, [0.1, 0.2, 0.3, 0.4]),
    repr(np.random.choice(3)),
)

#### legacy shuffles
import numpy as np

np.random.seed(1)
items, m = list("abcde"), np.arange(8).reshape(4, 2)
np.random.shuffle(items)
np.random.shuffle(m)
print(items, m, np.random.permutation(6), np.random.permutation([1.5, 2.5, 3.5]))

#### legacy distributions
import numpy as np

r = np.random.RandomState(7)
print(
    r.exponential(2, 2),
    r.poisson([3, 50]),
    r.binomial(10, 0.5, 3),
    r.binomial(1000, 0.3),
    r.gamma(2, 2, 2),
    r.beta(2, 5, 2),
    r.lognormal(0, 1, 2),
    r.chisquare(3, 2),
    r.geometric(0.2, 3),
    r.standard_t(5, 2),
)

#### rarer legacy distributions
import numpy as np

r = np.random.RandomState(8)
print(
    r.laplace(size=2),
    r.logistic(size=2),
    r.gumbel(size=2),
    r.pareto(3, 2),
    r.weibull(2, 2),
    r.rayleigh(2, 2),
    r.triangular(0, 1, 4, 2),
    r.zipf(2, 3),
    r.dirichlet([1, 2, 3]),
    r.multinomial(10, [0.2, 0.3, 0.5], 2),
    r.negative_binomial(5, 0.5, 2),
    r.power(2, 2),
    r.f(3, 4, 2),
)

#### saving the legacy state
import numpy as np

np.random.seed([1, 2, 3])
state = np.random.get_state()
first = np.random.randn(3)
np.random.set_state(state)
print(first, (first == np.random.randn(3)).all(), np.random.randint(0, 256, 5, dtype=np.uint8), np.random.bytes(3))

#### the generator's stream
import numpy as np

rng = np.random.default_rng(42)
print(
    repr(
        (
            rng.random(3),
            rng.integers(0, 10, 5),
            rng.normal(0, 1, (2, 2)),
            rng.uniform(1, 2),
            rng.integers(5),
            rng.standard_normal(2),
            rng.integers(1, 6, 4, endpoint=True),
            rng.random(2, dtype=np.float32),
        )
    )
)

#### the generator's samples
import numpy as np

rng = np.random.default_rng(0)
print(
    repr(
        (
            rng.choice(10, 3),
            rng.choice(["x", "y"], 3, p=[0.9, 0.1]),
            rng.choice(100, 5, replace=False),
            rng.choice(np.eye(3), 2),
            rng.choice([1.5, 2]),
            rng.choice(5),
            rng.choice(5, 2, False, [0.1, 0.1, 0.2, 0.3, 0.3]),
        )
    )
)

#### the generator's shuffles
import numpy as np

rng = np.random.default_rng(5)
a, items = np.arange(6), [1, 2, 3, 4]
rng.shuffle(a)
rng.shuffle(items)
print(
    a, items, rng.permutation(5), rng.permutation(np.eye(3), axis=1), rng.permuted(np.arange(6).reshape(2, 3), axis=1)
)

#### the generator's distributions
import numpy as np

r = np.random.default_rng(7)
print(
    r.exponential(2, 2),
    r.poisson([3, 50]),
    r.binomial(10, 0.5, 3),
    r.binomial(1000, 0.3),
    r.gamma(0.5, 2, 2),
    r.beta(2, 5, 2),
    r.lognormal(0, 1, 2),
    r.chisquare(3, 2),
    r.geometric(0.2, 3),
    r.standard_t(5, 2),
)

#### the generator's rarer distributions
import numpy as np

r = np.random.default_rng(8)
print(
    r.laplace(size=2),
    r.pareto(3, 2),
    r.weibull(2, 2),
    r.rayleigh(2, 2),
    r.triangular(0, 1, 4, 2),
    r.zipf(2, 3),
    r.dirichlet([1, 2, 3], 2),
    r.multinomial(10, [0.2, 0.3, 0.5]),
    r.standard_cauchy(2),
    r.normal([0, 10], [1, 2]),
)

#### correlated normals
import numpy as np

np.random.seed(0)
cov = [[2, 0.8], [0.8, 1]]
print(
    np.random.multivariate_normal([0, 5], cov, 2),
    np.random.default_rng(0).multivariate_normal([0, 5], cov, 2),
    np.random.multivariate_normal([0, 0], np.eye(2)),
)

#### seeds and children
import numpy as np

import pickle

rng = np.random.Generator(np.random.PCG64(2**70))
twin = pickle.loads(pickle.dumps(rng))
print(
    rng.random() == twin.random(),
    [child.integers(100) for child in rng.spawn(2)],
    np.random.default_rng([1, 2]).random(),
    np.random.SeedSequence(1).generate_state(2),
    np.random.Generator(np.random.MT19937(3)).random(),
)

#### long streams stay in step
import numpy as np

rng = np.random.default_rng(9)
np.random.seed(9)
print(
    rng.normal(size=20000)[-1],
    rng.exponential(size=20000)[-1],
    rng.integers(0, 2**40, 999)[-1],
    np.random.randn(5001)[-1],
    np.random.poisson(30, 2000).sum(),
    rng.binomial(500, 0.4, 2000).sum(),
)

#### bad parameters
import numpy as np

rng = np.random.default_rng(0)
try:
    rng.integers(5, 5)
except Exception as error:
    print(type(error).__name__, error)
try:
    rng.normal(0, -1)
except Exception as error:
    print(type(error).__name__, error)
try:
    rng.choice(3, 5, replace=False)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.random.choice(2, p=[0.5, 0.6])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.random.seed(-1)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.random.choice([])
except Exception as error:
    print(type(error).__name__, error)
#### names that openpyxl and networkx look up
import numpy as np

np.random.seed(3)
print(np.random.mtrand._rand.rand(), isinstance(np.random.mtrand._rand, np.random.mtrand.RandomState))
print(issubclass(np.longdouble, np.floating), issubclass(np.clongdouble, np.complexfloating))
