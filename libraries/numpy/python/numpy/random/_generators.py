"""`Generator` and `RandomState`: integers, samples and shuffles, where the two differ most."""

from __future__ import annotations

import numpy as np
from numpy._arguments import along, axis_of, product
from numpy.random._distributions import Distributions, given, shape_for
from numpy.random._seeding import PCG64, BitGenerator, OldMT19937

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike, Shape


class Sampling(Distributions):
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"'{type(self).__name__}' object has no attribute '{name}' (this numpy is Heimdall's built-in subset)"
        )

    def _integers(self, low: ArrayLike, high: ArrayLike, size: Shape, dtype: DTypeLike, endpoint: bool = False) -> Any:
        if size is None and dtype in (int, "i8") and not endpoint:
            start, stop = (0, low) if high is None else (low, high)
            # One draw at a time is common in loops, and needs none of the checks below.
            if type(start) is type(stop) is int and -(2**62) < start < stop < 2**62:
                offset = self._bit_generator._stream.integers(self._is_legacy, stop - start - 1, 64, ())
                return np.asarray(offset.tolist() + start)
        dtype, has_low = np.dtype(dtype), high is not None
        low, high = (
            x if type(x) is int else np.asarray(x, int) if np.ndim(x) else int(x)
            for x in ((low, high) if has_low else (0, low))
        )
        shape, most = shape_for(size, (low, high)), high if endpoint else high - 1
        if dtype.kind not in "biu":
            raise TypeError(f"Unsupported dtype {dtype!r} for integers")
        if not product(shape):
            return np.zeros(shape, dtype)
        bits = 1 if dtype.kind == "b" else dtype.itemsize * 8
        least = -(1 << bits - 1) if dtype.kind == "i" else 0
        faults = {
            f"low is out of bounds for {dtype}": low < least,
            f"high is out of bounds for {dtype}": most >= least + (1 << bits),
        }
        faults["low >= high" if has_low else "high <= 0"] = low > most
        for message, is_wrong in faults.items():
            if is_wrong is not False and np.any(is_wrong):
                raise ValueError(message)
        offsets = self._bit_generator._stream.integers(self._is_legacy, most - low, bits, shape).view(int)
        if type(low) is not int or low:
            offsets += np.asarray(low).astype(int)
        return offsets.astype(dtype, copy=False)

    def _population(self, a: ArrayLike, axis: Axes, count: Any) -> Any:
        """The items if there are any, and how many."""
        items = np.asarray(a)
        if items.ndim:
            if count and not items.shape[axis]:
                raise ValueError(self._wording("a cannot be empty unless no samples are taken"))
            return items, items.shape[axis]
        if items.dtype.kind not in "iu":
            raise ValueError(f"a must be a sequence or an integer, not {type(a)}")
        if count and items <= 0:
            raise ValueError("a must be greater than 0 unless no samples are taken")
        return None, items.item()

    def _chances(self, given: Any, length: Any) -> Any:
        p = np.array(given, float)
        if p.shape != (length,):
            raise ValueError(self._wording("a and p must have same size"))
        total = float(p.sum())
        if total != total:
            raise ValueError(self._wording("Probabilities contain NaN"))
        if length and p.min() < 0:
            raise ValueError(self._wording("Probabilities are not non-negative"))
        if abs(total - 1) > (3.5e-4 if isinstance(given, np.ndarray) and given.itemsize < 8 else 1.5e-8):
            advice = "" if self._is_legacy else ". See Notes section of docstring for more information."
            raise ValueError(self._wording(f"Probabilities do not sum to 1{advice}"))
        return p

    def _wording(self, message: str) -> Any:
        if not self._is_legacy:
            return message
        return message.replace("Prob", "prob").replace("a cannot", "'a' cannot").replace("a and p", "'a' and 'p'")

    def _weighted_places(self, p: ArrayLike, shape: Shape) -> Any:
        totals = p.cumsum()
        return (totals / totals[-1]).searchsorted(self._draw("uniform", shape), "right")

    def _distinct_weighted_places(self, p: ArrayLike, count: Any) -> Any:
        if np.count_nonzero(p) < count:
            raise ValueError("Fewer non-zero entries in p than size")
        found: dict[int, None] = {}
        while len(found) < count:
            p[list(found)] = 0
            found |= dict.fromkeys(self._weighted_places(p, count - len(found)).tolist())
        return np.array(list(found), int)

    def _choice(self, a: ArrayLike, size: Shape, replace: Any, p: ArrayLike, axis: Axes, shuffle: Any) -> Any:
        shape, stream = shape_for(size, ()), self._bit_generator._stream
        count = product(shape)
        items, length = self._population(a, axis, count)
        p = None if p is None else self._chances(p, length)
        if replace:
            places = self._integers(0, length, size, int) if p is None else self._weighted_places(p, shape)
        elif count > length:
            raise ValueError(
                "Cannot take a larger sample than population when "
                + ("'replace=False'" if self._is_legacy else "replace is False")
            )
        elif p is not None:
            places = self._distinct_weighted_places(p, count)
        else:
            places = stream.permutation(length)[:count] if self._is_legacy else stream.sample(length, count, shuffle)
        places = given(np.reshape(places, shape), size)
        return places if items is None else items[along(axis_of(axis, items.ndim), places)]

    def shuffle(self, x: ArrayLike, axis: Axes = 0) -> None:
        if isinstance(x, np.ndarray):
            x[...] = x.take(self.permutation(x.shape[axis]), axis)
            return
        items = list(x)
        for place, source in enumerate(self.permutation(len(x)).tolist()):
            x[place] = items[source]

    def permutation(self, x: ArrayLike, axis: Axes = 0) -> AnyArray:
        if isinstance(x, (int, np.integer)):
            return self._bit_generator._stream.permutation(x)
        items = np.asarray(x)
        return items.take(self.permutation(items.shape[axis]), axis)

    def bytes(self, length: int) -> builtins.bytes:
        return np.asarray(self._integers(0, 2**32, -(-length // 4), "u4")).tobytes()[:length]


class Generator(Sampling):
    __module__ = "numpy.random._generator"

    def __init__(self, bit_generator: Any) -> None:
        self.bit_generator = self._bit_generator = bit_generator

    def __reduce__(self) -> Any:
        return default_rng, (self.bit_generator,)

    def __repr__(self) -> str:
        return f"Generator({type(self.bit_generator).__name__})"

    def dirichlet(self, alpha: Any, size: Shape = None) -> AnyArray:
        if not 0 < np.min(alpha) <= np.max(alpha) < 0.1:
            return super().dirichlet(alpha, size)
        # Gamma draws would underflow, so a stick is broken piece by piece.
        alpha = np.asarray(alpha)
        shares = self._draw("beta", (*shape_for(size, ()), len(alpha) - 1), alpha[:-1], alpha[::-1].cumsum()[-2::-1])
        left = np.cumulative_prod(1 - shares, axis=-1, include_initial=True)
        left[..., :-1] *= shares
        return left

    def spawn(self, n_children: Any) -> list[Generator]:
        return [Generator(child) for child in self.bit_generator.spawn(n_children)]

    def random(self, size: Shape = None, dtype: DTypeLike = float) -> AnyArray:
        if dtype is float or np.dtype(dtype).itemsize == 8:
            return given(self._draw("uniform", size), size)
        return given(self._draw("uniform32", size).astype(dtype), size)

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike = None,
        size: Shape = None,
        dtype: DTypeLike = "i8",
        endpoint: bool = False,
    ) -> AnyArray:
        values = self._integers(low, high, size, dtype, endpoint)
        return values[()] if size is None and not values.ndim else values

    def choice(
        self,
        a: ArrayLike,
        size: Shape = None,
        replace: bool = True,
        p: ArrayLike = None,
        axis: Axes = 0,
        shuffle: bool = True,
    ) -> AnyArray:
        return self._choice(a, size, replace, p, axis, bool(shuffle))

    def permuted(self, x: ArrayLike, *, axis: Axes = None, out: Any = None) -> AnyArray:
        result = (
            self.permutation(np.ravel(x)).reshape(np.shape(x))
            if axis is None
            else np.apply_along_axis(self.permutation, axis, x)
        )
        return np._arguments.deliver(result, out)


def default_rng(seed: Any = None) -> Generator:
    return seed if isinstance(seed, Generator) else Generator(seed if isinstance(seed, BitGenerator) else PCG64(seed))


class RandomState(Sampling):
    __module__ = "numpy.random.mtrand"
    _is_legacy = True

    def __init__(self, seed: Any = None) -> None:
        self._bit_generator = seed if isinstance(seed, BitGenerator) else OldMT19937(seed)

    def __reduce__(self) -> Any:
        return restored, (self._bit_generator,)

    def random_integers(self, low: ArrayLike, high: ArrayLike = None, size: Shape = None) -> AnyArray:
        low, high = (1, low) if high is None else (low, high)
        return self.randint(low, high + 1, size, "i8")

    def seed(self, seed: Any = None) -> None:
        self._bit_generator = OldMT19937(seed)

    def get_state(self) -> tuple[str, np.ndarray, int, int, float]:
        (position, *key), spare = self._bit_generator._stream.state()
        return "MT19937", np.array(key, "u4"), position, int(spare is not None), spare or 0.0

    def set_state(self, state: Any) -> None:
        name, key, position, has_spare, spare = state
        self._bit_generator._stream.reset(name, [position, *np.asarray(key).tolist()], spare if has_spare else None)

    def random(self, size: Shape = None) -> AnyArray:
        return given(self._draw("uniform", size), size)

    random_sample = ranf = sample = random

    def rand(self, *shape: Shape) -> AnyArray:
        return self.random(shape or None)

    def randn(self, *shape: Shape) -> AnyArray:
        return given(self._draw("normal", shape or None), shape or None)

    def randint(self, low: ArrayLike, high: ArrayLike = None, size: Shape = None, dtype: DTypeLike = int) -> AnyArray:
        values = self._integers(low, high, size, dtype)
        return values if size is not None or values.ndim else values.item() if dtype in (int, bool) else values[()]

    def choice(self, a: ArrayLike, size: Shape = None, replace: bool = True, p: ArrayLike = None) -> AnyArray:
        if not isinstance(a, int) and (a := np.asarray(a)).ndim > 1:
            raise ValueError("a must be 1-dimensional")
        return self._choice(a, size, replace, p, 0, True)


def restored(bit_generator: Any) -> Any:
    return RandomState(bit_generator)
