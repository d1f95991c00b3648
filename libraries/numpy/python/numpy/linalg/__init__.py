"""Linear algebra. Each function takes a stack of matrices too."""

from __future__ import annotations

from collections import namedtuple

import _numpy

import numpy as np
from numpy._arguments import axes_of, unwrapped
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike


EigResult = namedtuple("EigResult", "eigenvalues eigenvectors")
EighResult = namedtuple("EighResult", "eigenvalues eigenvectors")
QRResult = namedtuple("QRResult", "Q R")
SlogdetResult = namedtuple("SlogdetResult", "sign logabsdet")
SVDResult = namedtuple("SVDResult", "U S Vh")

# Up to this size, the textbook iterations give the order and the signs that NumPy's users see. Beyond it, speed wins.
SMALL = 25


class LinAlgError(ValueError):
    pass


def __getattr__(name: str) -> Any:
    if name in ("matmul", "outer", "cross", "tensordot", "vecdot", "matrix_transpose"):
        return getattr(np, name)
    raise np._names.absent(__name__, name)


def _matrices(a: ArrayLike, square: bool = True) -> Any:
    a = np.asarray(a)
    if a.ndim < 2:
        raise LinAlgError(f"{a.ndim}-dimensional array given. Array must be at least two-dimensional")
    if square and a.shape[-1] != a.shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    if a.dtype.kind not in "biufc":
        raise TypeError(f"array type {a.dtype} is unsupported in linalg")
    return a


def _each(function: Any, *stacks: Any) -> Any:
    """The function's results for each matrix. It works in double precision, whatever the type of the results."""
    wide = [a.astype(complex if a.dtype.kind == "c" else float) for a in stacks]
    if shape := np.broadcast_shapes(*(a.shape[:-2] for a in stacks)):
        wide = [np.broadcast_to(a, shape + a.shape[-2:]) for a in wide]
        results = zip(*(function(*(a[place] for a in wide)) for place in np.ndindex(shape)), strict=True)
        parts = [np.reshape(one, shape + np.shape(one[0])) for one in results]
    else:
        parts = list(map(np.asarray, function(*wide)))
    if all(a.dtype.char in "fF" for a in stacks):
        parts = [part.astype("c8" if part.dtype.kind == "c" else "f4") for part in parts]
    return list(map(unwrapped, parts))


def _solve(a: ArrayLike, b: ArrayLike) -> Any:
    if "c" not in (a.dtype.kind, b.dtype.kind) or len(a) != len(b):
        return [_numpy.solve(a.real, b.real)]
    x = _numpy.solve(np.block([[a.real, -a.imag], [a.imag, a.real]]), np.vstack([b.real, b.imag]))
    return [x[: len(a)] + 1j * x[len(a) :]]


@dispatched("a", "b")
def solve(a: ArrayLike, b: ArrayLike) -> AnyArray:
    a, b = _matrices(a), np.asarray(b)
    if b.ndim == 1 and len(b) != a.shape[-1]:
        raise ValueError(
            "solve1: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature (m,m),(m)->(m) "
            f"(size {len(b)} is different from {a.shape[-1]})"
        )
    return _each(_solve, a, b[:, None])[0][..., 0] if b.ndim == 1 else _each(_solve, a, _matrices(b, False))[0]


@dispatched("x")
def trace(x: ArrayLike, *, offset: int = 0, dtype: DTypeLike = None) -> AnyArray:
    return np.trace(x, offset, -2, -1, dtype)


@dispatched("x")
def diagonal(x: ArrayLike, *, offset: int = 0) -> AnyArray:
    return np.diagonal(x, offset, -2, -1)


@dispatched("a")
def inv(a: ArrayLike) -> AnyArray:
    return _each(lambda m: _solve(m, np.eye(len(m))), _matrices(a))[0]


def _sign_and_log(a: ArrayLike) -> Any:
    if a.dtype.kind == "c":
        pivots = np.ones(len(a), complex)
        a = a.copy()
        for j in range(len(a)):
            best = j + abs(a[j:, j]).argmax()
            a[[j, best]] = a[[best, j]]
            pivots[j] = a[j, j] if best == j else -a[j, j]
            a[j + 1 :] -= np.outer(a[j + 1 :, j] / (a[j, j] or 1), a[j])
    else:
        (pivots,) = _numpy.decompose("pivots", a, False)
    if not pivots.all():
        return pivots.dtype.type(0), -np.inf
    return np.sign(pivots).prod(), sum(np.log(abs(pivots)), 0.0)


@dispatched("a")
def slogdet(a: ArrayLike) -> SlogdetResult:
    return SlogdetResult(*_each(_sign_and_log, _matrices(a)))


@dispatched("a")
def det(a: ArrayLike) -> AnyArray:
    def of_one(m: ArrayLike) -> Any:
        sign, log = _sign_and_log(m)
        return [sign * np.exp(log)]

    return _each(of_one, _matrices(a))[0]


def _cholesky(a: ArrayLike) -> Any:
    if a.dtype.kind != "c":
        return _numpy.decompose("cholesky", a, False)
    # Each number becomes a block of two by two, which keeps the factor triangular.
    (lower,) = _cholesky(np.kron(a.real, np.eye(2)) + np.kron(a.imag, [[0, -1], [1, 0]]))
    return [lower[::2, ::2] + 1j * lower[1::2, ::2]]


@dispatched("a")
def cholesky(a: ArrayLike, *, upper: bool = False) -> AnyArray:
    a = _matrices(a)
    return _each(_cholesky, a.mT)[0].mT if upper else _each(_cholesky, a)[0]


def _is_small(a: ArrayLike) -> Any:
    return min(a.shape) <= SMALL or a.dtype.kind == "c"


@dispatched("a")
def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    from numpy.linalg import _reflections

    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"Unrecognized mode '{mode}'")
    full = mode == "complete"
    q, r = _each(
        lambda m: _reflections.qr(m, full) if _is_small(m) else _numpy.decompose("qr", m, full), _matrices(a, False)
    )
    return r if mode == "r" else QRResult(q, r)


def _finite(a: ArrayLike, complaint: str) -> Any:
    if not np.isfinite(a).all():
        raise LinAlgError(complaint)
    return a


def _svd(a: ArrayLike, full: Any, signs_matter: bool = False) -> Any:
    if a.size and a.dtype.kind != "c" and not (signs_matter and _is_small(a)):
        return _numpy.decompose("svd", a, full)
    from numpy.linalg import _singular

    return _singular.svd(_finite(a, "SVD did not converge"), full)


def _hermitian(a: ArrayLike) -> Any:
    """The matrices that the lower triangles stand for."""
    a = _matrices(a)
    return np.tril(a) + np.tril(a, -1).mT.conj()


def _hermitian_svd(a: ArrayLike) -> Any:
    values, vectors = eigh(a)
    order = abs(values).argsort()[..., ::-1]
    values, u = np.take_along_axis(values, order), np.take_along_axis(vectors, order[..., None, :])
    return u, abs(values), (u * np.copysign(1, values)[..., None, :]).mT.conj()


@dispatched("a")
def svd(a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False) -> Any:
    if hermitian:
        parts = _hermitian_svd(a)
    else:
        parts = _each(lambda m: _svd(m, bool(full_matrices and compute_uv), compute_uv), _matrices(a, False))
    return SVDResult(*parts) if compute_uv else parts[1]


@dispatched("x")
def svdvals(x: ArrayLike) -> AnyArray:
    return svd(x, compute_uv=False)


@dispatched("a")
def eigh(a: ArrayLike, UPLO: str = "L") -> EighResult:
    from numpy.linalg import _symmetric

    def of_one(m: ArrayLike) -> Any:
        m = _finite(m if UPLO.upper() == "L" else m.T.conj(), "Eigenvalues did not converge")
        return _symmetric.eigh(m) if _is_small(m) else _numpy.decompose("eigh", m, False)

    return EighResult(*_each(of_one, _matrices(a)))


@dispatched("a")
def eigvalsh(a: ArrayLike, UPLO: str = "L") -> AnyArray:
    a = _matrices(a)
    if a.shape[-1] < 3 or a.dtype.kind == "c":
        return eigh(a, UPLO)[0]
    return _each(lambda m: _numpy.decompose("eigh", m, False), a if UPLO.upper() == "L" else a.mT)[0]


@dispatched("a")
def eig(a: ArrayLike) -> EigResult:
    from numpy.linalg import _general

    def of_one(m: ArrayLike) -> Any:
        values, vectors = _general.eig(m) if _is_small(m) else _numpy.decompose("eig", m, False)
        return values, _general.normalised(vectors)

    a = _finite(_matrices(a), "Array must not contain infs or NaNs")
    values, vectors = _each(of_one, a)
    return (
        EigResult(values, vectors) if a.dtype.kind == "c" or values.imag.any() else EigResult(values.real, vectors.real)
    )


@dispatched("a")
def eigvals(a: ArrayLike) -> AnyArray:
    return eig(a)[0]


def _inverse_values(s: Any, share: Any) -> Any:
    is_kept = s > share * s.max(initial=0)
    return np.divide(1, s, out=np.zeros_like(s), where=is_kept), is_kept.sum()


@dispatched("a")
def pinv(a: ArrayLike, rcond: Any = None, hermitian: bool = False, *, rtol: Any = None) -> AnyArray:
    def of_one(m: ArrayLike) -> Any:
        u, s, vh = _svd(m.conj(), False)
        return [vh.T @ (_inverse_values(s, next(x for x in (rcond, rtol, 1e-15) if x is not None))[0][:, None] * u.T)]

    return _each(of_one, _hermitian(a) if hermitian else _matrices(a, False))[0]


@dispatched("a", "b")
def lstsq(a: ArrayLike, b: ArrayLike, rcond: Any = None) -> tuple[AnyArray, ...]:
    a, b = np.asarray(a), np.asarray(b)
    if a.ndim != 2:
        raise LinAlgError(f"{a.ndim}-dimensional array given. Array must be two-dimensional")
    if len(a) != len(b):
        raise LinAlgError("Incompatible dimensions")
    share = 2**-52 * max(a.shape) if rcond is None else 2**-53 if rcond < 0 else rcond

    def of_one(m: ArrayLike, targets: Any) -> Any:
        u, s, vh = _svd(_finite(m, "SVD did not converge in Linear Least Squares"), False)
        inverses, rank = _inverse_values(s, share)
        x = vh.T.conj() @ (inverses[:, None] * (u.T.conj() @ targets))
        # A second pass over what is left gives exact fits their exact digits.
        x += vh.T.conj() @ (inverses[:, None] * (u.T.conj() @ (targets - m @ x)))
        return x, (abs(targets - m @ x) ** 2).sum(0)[: None if rank == m.shape[1] < len(m) else 0], rank, s

    x, residuals, rank, s = _each(of_one, _matrices(a, False), b[:, None] if b.ndim == 1 else b)
    return x[:, 0] if b.ndim == 1 else x, residuals, np.int32(rank), s


@dispatched("A")
def matrix_rank(A: ArrayLike, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> AnyArray:
    if np.ndim(A) < 2:
        return int(np.any(A))
    s = svdvals(_hermitian(A) if hermitian else A)
    if tol is None:
        tol = s.max(-1, keepdims=True) * (max(np.shape(A)[-2:]) * np.finfo(s.dtype).eps if rtol is None else rtol)
    return (s > tol).sum(-1)


@dispatched("a")
def matrix_power(a: ArrayLike, n: Any) -> AnyArray:
    a = np.asarray(a)
    _matrices(a.astype(bool))
    if not hasattr(n, "__index__"):
        raise TypeError("exponent must be an integer")
    if not n:
        return np.broadcast_to(np.eye(a.shape[-1], dtype=a.dtype), a.shape).copy()
    square, n, result = inv(a) if n < 0 else a, abs(n), None
    while True:
        if n % 2:
            result = square.copy() if result is None else result @ square
        if not (n := n // 2):
            return result
        square = square @ square


@dispatched("*arrays")
def multi_dot(arrays: Any) -> AnyArray:
    result, *others = arrays
    for other in others:
        result = np.dot(result, other)
    return result


def _vector_norm(x: ArrayLike, order: Any, axis: Axes, keepdims: bool) -> Any:
    if order is None or order == 2:
        return np.sqrt((x.conj() * x).real.sum(axis, keepdims=keepdims))
    if isinstance(order, str):
        raise ValueError(f"Invalid norm order '{order}' for vectors")
    if order in (np.inf, -np.inf):
        return abs(x).max(axis, keepdims=keepdims, initial=0) if order > 0 else abs(x).min(axis, keepdims=keepdims)
    if order == 0:
        return (x != 0).sum(axis, x.real.dtype, keepdims=keepdims)
    return (abs(x) ** order).sum(axis, keepdims=keepdims) ** (1 / order)


def _matrix_norm(x: ArrayLike, order: Any) -> Any:
    if order in (None, "fro", "f"):
        return _vector_norm(x, 2, (-2, -1), False)
    if order == "nuc":
        return svdvals(x).sum(-1)
    if order not in (1, -1, 2, -2, np.inf, -np.inf):
        raise ValueError("Invalid norm order for matrices.")
    sizes = svdvals(x) if abs(order) == 2 else abs(x).sum(-2 if abs(order) == 1 else -1)
    return sizes.max(-1) if order > 0 else sizes.min(-1)


@dispatched("x")
def norm(x: ArrayLike, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> AnyArray:
    x = np.asarray(x)
    x = x if x.dtype.kind in "fc" else x.astype(float)
    if axis is None and (ord is None or (ord, x.ndim) in ((2, 1), ("fro", 2))):
        flat = x.ravel()
        result = np.sqrt(flat.real @ flat.real + flat.imag @ flat.imag if x.dtype.kind == "c" else flat @ flat)
        return np.reshape(result, (1,) * x.ndim) if keepdims else result
    axes = axes_of(axis, x.ndim)
    if len(axes) == 1:
        return _vector_norm(x, ord, axes[0], keepdims)
    if len(axes) != 2:
        raise ValueError("Improper number of dimensions to norm.")
    result = _matrix_norm(np.moveaxis(x, axes, (-2, -1)), ord)
    return np.expand_dims(result, axes) if keepdims else result


@dispatched("x")
def vector_norm(x: ArrayLike, *, axis: Axes = None, keepdims: bool = False, ord: Any = 2) -> AnyArray:
    return _vector_norm(np.asarray(x) * 1.0, ord, axis, keepdims)


@dispatched("x")
def matrix_norm(x: ArrayLike, *, keepdims: bool = False, ord: Any = "fro") -> AnyArray:
    return norm(x, ord, (-2, -1), keepdims)


@dispatched("x")
def cond(x: ArrayLike, p: ArrayLike = None) -> AnyArray:
    if p in (None, 2, -2):
        s = svdvals(x)
        with np.errstate(all="ignore"):
            return s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
    try:
        return matrix_norm(x, ord=p) * matrix_norm(inv(x), ord=p)
    except LinAlgError:
        _matrices(x)
        return np.float64(np.inf)
