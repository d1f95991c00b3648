"""From seeds to the states of the two bit generators."""

from __future__ import annotations

import os

import _numpy

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike, Shape


WORD = 0xFFFFFFFF
POOL = 4


def words_of(entropy: Any) -> Any:
    if isinstance(entropy, (float, str)):
        raise TypeError(f"SeedSequence expects int or sequence of ints for entropy not {entropy}")
    if np.iterable(entropy):
        return [word for part in entropy for word in words_of(part)]
    if (number := int(entropy)) < 0:
        raise ValueError("expected non-negative integer")
    return [number >> shift & WORD for shift in range(0, number.bit_length() or 1, 32)]


def hasher(constant: Any, multiplier: Any) -> Any:
    """O'Neill's hash, whose constant moves on with each word."""

    def hashed(word: Any) -> Any:
        nonlocal constant
        word ^= constant
        constant = constant * multiplier & WORD
        word = word * constant & WORD
        return word ^ word >> 16

    return hashed


def mixed(x: ArrayLike, y: ArrayLike) -> Any:
    word = (0xCA01F9DD * x - 0x4973F715 * y) & WORD
    return word ^ word >> 16


class SeedSequence:
    def __init__(self, entropy: Any = None, *, spawn_key: Any = ()) -> None:
        self.entropy = int.from_bytes(os.urandom(16)) if entropy is None else entropy
        self.spawn_key, self.n_children_spawned = tuple(spawn_key), 0
        words, hashed = words_of(self.entropy), hasher(0x43B0D7E5, 0x931E8875)
        words += [0] * (POOL - len(words)) + words_of(spawn_key)
        self.pool = pool = [hashed(word) for word in words[:POOL]]
        for source in range(len(words)):
            for target in range(POOL):
                if source != target:
                    pool[target] = mixed(pool[target], hashed(pool[source] if source < POOL else words[source]))

    def generate_state(self, n_words: Any, dtype: DTypeLike = "u4") -> AnyArray:
        hashed, count = hasher(0x8B51F9DD, 0x58F38DED), n_words * np.dtype(dtype).itemsize // 4
        return np.array([hashed(self.pool[n % POOL]) for n in range(count)], "u4").view(dtype)

    def spawn(self, n_children: Any) -> list[SeedSequence]:
        first, self.n_children_spawned = self.n_children_spawned, self.n_children_spawned + n_children
        return [SeedSequence(self.entropy, spawn_key=(*self.spawn_key, first + n)) for n in range(n_children)]


class BitGenerator:
    def __init__(self, seed: Any = None) -> None:
        self._stream = _numpy.new_stream()
        self.seed_seq: Any = seed if isinstance(seed, SeedSequence) else SeedSequence(seed)

    def spawn(self, n_children: Any) -> Any:
        return [type(self)(child) for child in self.seed_seq.spawn(n_children)]

    def random_raw(self, size: Shape = None) -> Any:
        raw = self._stream.draw(False, "raw", [], np._arguments.shape_of(() if size is None else size))
        return raw.item() if size is None else raw

    def __getstate__(self) -> Any:
        return self.seed_seq, self._stream.state()

    def __setstate__(self, state: Any) -> None:
        self.seed_seq, self._stream = state[0], _numpy.new_stream()
        self._stream.reset("PCG64" if isinstance(self, PCG64) else "MT19937", *state[1])


class PCG64(BitGenerator):
    def __init__(self, seed: Any = None) -> None:
        super().__init__(seed)
        a, b, c, d = self.seed_seq.generate_state(4, "u8").tolist()
        self._stream.reset("pcg", [a << 64 | b, c << 64 | d], None)

    @property
    def state(self) -> Any:
        (state, increment, has_spare, spare), _ = self._stream.state()
        return {
            "bit_generator": "PCG64",
            "state": {"state": state, "inc": increment},
            "has_uint32": has_spare,
            "uinteger": spare,
        }

    @state.setter
    def state(self, value: Any) -> None:
        self._stream.reset(
            "PCG64", [value["state"]["state"], value["state"]["inc"], value["has_uint32"], value["uinteger"]], None
        )


class MT19937(BitGenerator):
    def __init__(self, seed: Any = None) -> None:
        super().__init__(seed)
        self._stream.reset("MT19937", [623, 1 << 31, *self.seed_seq.generate_state(624).tolist()[1:]], None)


class OldMT19937(BitGenerator):
    """The same generator, seeded as `RandomState` does."""

    def __init__(self, seed: Any) -> None:
        self._stream, self.seed_seq = _numpy.new_stream(), None
        if np.asarray(0 if seed is None else seed).dtype.kind not in "biuO":
            raise TypeError(
                f"Cannot cast scalar from {np.asarray(seed).dtype!r} to dtype('int64') according to the rule 'safe'"
            )
        words = words_of(int.from_bytes(os.urandom(32))) if seed is None else np.ravel(seed).tolist()
        if not all(0 <= word <= WORD for word in words):
            raise ValueError("Seed must be between 0 and 2**32 - 1")
        self._stream.reset("words" if seed is None or np.ndim(seed) else "number", words, None)
