"""Visiting elements and lanes from Python."""

from __future__ import annotations

import itertools

import numpy as np
from numpy._arguments import axis_of, shape_of, unsupported
from numpy._dispatch import dispatched
from numpy._overrides import overrides_ufuncs
from numpy._ufunc import map_elements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike, Shape


def ndindex(*shape: Shape) -> Iterator[tuple[int, ...]]:
    return itertools.product(*map(range, shape_of(shape[0] if len(shape) == 1 else shape)))


def ndenumerate(arr: ArrayLike) -> Iterator[tuple[tuple[int, ...], Any]]:
    return zip(ndindex(np.shape(arr)), np.ravel(arr), strict=True)


class flatiter:
    def __init__(self, base: np.ndarray) -> None:
        self.base, self.index = base, 0

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if self.index >= self.base.size:
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def __getitem__(self, key: Any) -> Any:
        if self.base._contiguous or not isinstance(key, int):
            part = self.base.ravel()[key]
            return part.copy() if isinstance(key, slice) else part
        return self.base[np.unravel_index(range(len(self))[key], self.base.shape)]

    def __setitem__(self, key: Any, values: ArrayLike) -> None:
        self.base.put(key if np.isscalar(key) else np.arange(len(self))[key], values)

    def __array__(self, dtype: DTypeLike = None, copy: Any = None) -> Any:
        return np.asarray(self.base.ravel(), dtype, copy=copy)

    def copy(self) -> Any:
        return self.base.flatten()


def flags_of_each(op_flags: Any, count: int) -> list[Any]:
    if op_flags and not isinstance(op_flags[0], str):
        if len(op_flags) != count:
            raise ValueError(f"op_flags must be a tuple or array of per-op flag-tuples, but got {len(op_flags)}")
        return list(op_flags)
    return [op_flags or ["readonly"]] * count


def as_operand(a: np.ndarray, flags: Any) -> Any:
    if unknown := set(flags) - {"readonly", "readwrite", "writeonly"}:
        raise unsupported(f"the nditer operand flag {unknown.pop()!r}")
    if "readonly" in flags:
        return np.broadcast_to(a, a.shape)
    if not a._writable:
        raise ValueError("operand array with iterator write flag set is read-only")
    return a


class nditer:
    def __init__(self, op: Any, flags: Any = (), op_flags: Any = None, *, order: str = "K") -> None:
        if unknown := set(flags) - {"multi_index", "c_index", "refs_ok", "zerosize_ok"}:
            raise unsupported(f"the nditer flag {unknown.pop()!r}")
        self.operands = np.broadcast_arrays(*op) if isinstance(op, (list, tuple)) else (np.asarray(op),)
        self.operands = tuple(map(as_operand, self.operands, flags_of_each(op_flags, len(self.operands))))
        self.shape, self.itersize = self.operands[0].shape, self.operands[0].size
        self._by_columns = order == "F" or (order == "K" and all(map(np.isfortran, self.operands)))
        self.reset()

    def reset(self) -> None:
        self._places, self._has_started = ndindex(self.shape[::-1] if self._by_columns else self.shape), False
        self.iternext()

    def iternext(self) -> Any:
        place = next(self._places, None)
        self.finished = place is None
        if place is not None:
            self.multi_index = place[::-1] if self._by_columns else place
        return not self.finished

    @property
    def index(self) -> Any:
        return int(np.ravel_multi_index(self.multi_index, self.shape))

    def __getitem__(self, number: Any) -> Any:
        return self.operands[number][(*self.multi_index, ...)]

    def __setitem__(self, number: Any, value: Any) -> None:
        self.operands[number][self.multi_index] = value

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if self._has_started:
            self.iternext()
        self._has_started = True
        if self.finished:
            raise StopIteration
        return self[0] if len(self.operands) == 1 else tuple(self[n] for n in range(len(self.operands)))

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_error: object) -> None:
        self.finished = True


class vectorize:
    def __init__(
        self,
        pyfunc: Any = None,
        otypes: Any = None,
        doc: Any = None,
        excluded: Any = (),
        cache: bool = False,
        signature: Any = None,
    ) -> None:
        del cache
        self.pyfunc, self.otypes, self.excluded, self.signature = pyfunc, otypes, set(excluded or ()), signature
        self.__name__, self.__doc__ = getattr(pyfunc, "__name__", "vectorized"), doc or pyfunc.__doc__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.pyfunc is None:
            return vectorize(args[0], self.otypes, None, self.excluded, signature=self.signature)
        if not (self.signature or self.excluded) and any(map(overrides_ufuncs, args)):
            return self._as_ufunc(args, kwargs)
        given = dict(enumerate(args)) | kwargs
        varying = [key for key in given if key not in self.excluded]

        def call(*values: ArrayLike) -> Any:
            now = given | dict(zip(varying, values, strict=True))
            return self.pyfunc(*(now[n] for n in range(len(args))), **{name: now[name] for name in kwargs})

        function = call if kwargs or self.excluded else self.pyfunc
        results, shape = (self._map_blocks if self.signature else map_elements)(
            function, [given[key] for key in varying]
        )
        if not results and not self.otypes:
            raise ValueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set")
        if results and isinstance(results[0], tuple):
            return tuple(self._gather(column, n, shape) for n, column in enumerate(zip(*results, strict=True)))
        return self._gather(results, 0, shape)

    def _as_ufunc(self, args: Any, kwargs: Any) -> Any:
        """An argument that overrides ufuncs, such as a masked array, takes this function for one."""
        return np.ufunc(self.__name__, len(args), None, lambda *plain: self(*plain, **kwargs))(*args)

    def _map_blocks(self, function: Any, operands: Any) -> Any:
        terms, blocks = self.signature.replace(" ", "").partition("->")[0][1:-1].split("),("), []
        for term, a in zip(terms, map(np.asarray, operands), strict=True):
            cut = a.ndim - (term.count(",") + 1 if term else 0)
            blocks.append(np.fromiter((a[place] for place in ndindex(a.shape[:cut])), object).reshape(a.shape[:cut]))
        return map_elements(function, blocks)

    def _gather(self, results: Any, number: Any, shape: Shape) -> Any:
        # The first result decides the type, though not the length of text.
        dtype = np.dtype(self.otypes[number] if self.otypes else np.asarray(results[0]).dtype.char.replace("M", "M8"))
        if self.signature:
            return np.array(results, dtype).reshape(shape + np.shape(results[0]))
        return np.fromiter(results, dtype).reshape(shape)


@dispatched("arr")
def apply_along_axis(func1d: Any, axis: Axes, arr: ArrayLike, *args: Any, **kwargs: Any) -> AnyArray:
    axis = axis_of(axis, np.ndim(arr))
    lanes = np.moveaxis(arr, axis, -1)
    results = [func1d(lanes[place], *args, **kwargs) for place in ndindex(lanes.shape[:-1])]
    if not results:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    first = np.asarray(results[0])
    stacked = np.array(results, first.dtype).reshape(lanes.shape[:-1] + first.shape)
    return np.moveaxis(stacked, range(-first.ndim, 0), range(axis, axis + first.ndim))


@dispatched("a")
def apply_over_axes(func: Any, a: ArrayLike, axes: Axes) -> AnyArray:
    for axis in np.ravel(axes).tolist():
        result = func(a, axis)
        a = result if result.ndim == np.ndim(a) else np.expand_dims(result, axis)
    return a
