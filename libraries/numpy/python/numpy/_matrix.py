"""The old class of matrices, for which `*` is the matrix product."""

from __future__ import annotations

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


def as_result(a: ArrayLike) -> Any:
    return np.atleast_2d(a).view(matrix) if np.ndim(a) else a


def keeping_class(name: str) -> Any:
    return lambda self, *args, **options: as_result(getattr(self.A, name)(*args, **options))


def keeping_axes(name: str) -> Any:
    return lambda self, axis=None, *args, **options: as_result(
        getattr(self.A, name)(axis, *args, **options | {"keepdims": axis is not None})
    )


class matrix(np.ndarray):
    __slots__ = ()
    __module__ = "numpy"

    def __new__(cls, data: ArrayLike, dtype: DTypeLike = None, copy: bool = True) -> matrix:
        if isinstance(data, str):
            import ast

            data = [
                [ast.literal_eval(cell) for cell in row.replace(",", " ").split()]
                for row in data.strip("[]").split(";")
            ]
        a = np.array(data, dtype, copy=copy or None, ndmin=2)
        if a.ndim > 2:
            raise ValueError("matrix must be 2-dimensional")
        return a._as_class(cls)

    A = property(np.asarray)
    A1 = property(lambda self: self.A.ravel())
    T = property(lambda self: as_result(self.A.T))
    H = property(lambda self: self.T.conj())

    @property
    def I(self) -> Any:  # noqa: E743
        return as_result(np.linalg.inv(self.A) if len(self) == self.shape[1] else np.linalg.pinv(self.A))

    def __getitem__(self, key: Any) -> Any:
        part = self.A[key]
        is_column = isinstance(key, tuple) and np.ndim(part) == 1 and np.isscalar(key[-1])
        return as_result(part[:, None] if is_column else part)

    def __iter__(self) -> Any:
        return map(as_result, self.A)

    def __mul__(self, other: Any) -> Any:
        return as_result(np.dot(self.A, np.atleast_2d(other) if np.ndim(other) else other))

    def __rmul__(self, other: Any) -> Any:
        return as_result(np.dot(other, self.A))

    def __pow__(self, power: Any) -> Any:
        return as_result(np.linalg.matrix_power(self, power))

    __imul__, __ipow__ = __mul__, __pow__


for operation in ("add", "radd", "sub", "rsub", "truediv", "rtruediv", "matmul", "rmatmul", "neg", "abs"):
    setattr(matrix, f"__{operation}__", keeping_class(f"__{operation}__"))
for method in ("astype", "conj", "copy", "dot", "flatten", "ravel", "reshape", "round", "transpose"):
    setattr(matrix, method, keeping_class(method))
for method in ("sum", "prod", "mean", "std", "var", "min", "max", "argmin", "argmax", "any", "all"):
    setattr(matrix, method, keeping_axes(method))


def asmatrix(data: ArrayLike, dtype: DTypeLike = None) -> matrix:
    return matrix(data, dtype, copy=False)
