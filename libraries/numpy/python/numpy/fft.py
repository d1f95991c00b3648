"""Discrete Fourier transforms, all made of the native forward one."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import axes_of
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


__getattr__ = np._names.absent_from(__name__)


def fitted(a: ArrayLike, n: Any, axis: Axes) -> Any:
    """The axis last, and cut or padded to `n`."""
    lanes = np.swapaxes(a, axis, -1)
    if (n := lanes.shape[-1] if n is None else n) < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}) specified.")
    return (
        lanes[..., :n]
        if n <= lanes.shape[-1]
        else np.pad(lanes, [(0, 0)] * (lanes.ndim - 1) + [(0, n - lanes.shape[-1])])
    )


def transform(a: ArrayLike, n: Any, axis: Axes, norm: Any, is_inverse: Any) -> Any:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm}; should be "backward", "ortho" or "forward".')
    lanes = fitted(a, n, axis)
    spectrum, n = _numpy.fft(lanes), lanes.shape[-1]
    if is_inverse:
        spectrum[..., 1:] = spectrum[..., :0:-1]
    if norm == "ortho" or (norm == "forward") != is_inverse:
        spectrum.view(float)[...] *= 1 / (n**0.5 if norm == "ortho" else n)
    return spectrum.astype("c8" if lanes.dtype.char in "efF" else "c16", copy=False).swapaxes(axis, -1)


@dispatched("a")
def fft(a: ArrayLike, n: Any = None, axis: Axes = -1, norm: Any = None) -> AnyArray:
    return transform(a, n, axis, norm, False)


@dispatched("a")
def ifft(a: ArrayLike, n: Any = None, axis: Axes = -1, norm: Any = None) -> AnyArray:
    return transform(a, n, axis, norm, True)


@dispatched("a")
def rfft(a: ArrayLike, n: Any = None, axis: Axes = -1, norm: Any = None) -> AnyArray:
    spectrum = fft(a, n, axis, norm)
    return spectrum.take(range(spectrum.shape[axis] // 2 + 1), axis)


@dispatched("a")
def irfft(a: ArrayLike, n: Any = None, axis: Axes = -1, norm: Any = None) -> AnyArray:
    n = 2 * (np.shape(a)[axis] - 1) if n is None else n
    half = fitted(a, n // 2 + 1, axis)
    whole = np.concatenate([half, half[..., (n - 1) // 2 : 0 : -1].conj()], -1)
    return ifft(whole, n, -1, norm).real.copy().swapaxes(axis, -1)


def lengths_and_axes(a: ArrayLike, s: Any, axes: Axes) -> Any:
    axes = range(-(np.ndim(a) if s is None else len(s)), 0) if axes is None else axes
    return list(zip([None] * len(axes) if s is None else s, axes, strict=True))


def in_turn(function: Any, a: ArrayLike, steps: Any, norm: Any) -> Any:
    for n, axis in reversed(steps):
        a = function(a, n, axis, norm)
    return a


@dispatched("a")
def fftn(a: ArrayLike, s: Any = None, axes: Axes = None, norm: Any = None) -> AnyArray:
    return in_turn(fft, a, lengths_and_axes(a, s, axes), norm)


@dispatched("a")
def ifftn(a: ArrayLike, s: Any = None, axes: Axes = None, norm: Any = None) -> AnyArray:
    return in_turn(ifft, a, lengths_and_axes(a, s, axes), norm)


@dispatched("a")
def rfftn(a: ArrayLike, s: Any = None, axes: Axes = None, norm: Any = None) -> AnyArray:
    *others, (n, axis) = lengths_and_axes(a, s, axes)
    return in_turn(fft, rfft(a, n, axis, norm), others, norm)


@dispatched("a")
def irfftn(a: ArrayLike, s: Any = None, axes: Axes = None, norm: Any = None) -> AnyArray:
    *others, (n, axis) = lengths_and_axes(a, s, axes)
    return irfft(in_turn(ifft, a, others, norm), n, axis, norm)


@dispatched("a")
def fft2(a: ArrayLike, s: Any = None, axes: Axes = (-2, -1), norm: Any = None) -> AnyArray:
    return fftn(a, s, axes, norm)


@dispatched("a")
def ifft2(a: ArrayLike, s: Any = None, axes: Axes = (-2, -1), norm: Any = None) -> AnyArray:
    return ifftn(a, s, axes, norm)


@dispatched("a")
def rfft2(a: ArrayLike, s: Any = None, axes: Axes = (-2, -1), norm: Any = None) -> AnyArray:
    return rfftn(a, s, axes, norm)


@dispatched("a")
def irfft2(a: ArrayLike, s: Any = None, axes: Axes = (-2, -1), norm: Any = None) -> AnyArray:
    return irfftn(a, s, axes, norm)


def fftfreq(n: Any, d: float = 1.0) -> AnyArray:
    return ifftshift(np.arange(n) - n // 2) * (1.0 / (n * d))


def rfftfreq(n: Any, d: float = 1.0) -> AnyArray:
    return np.arange(n // 2 + 1) * (1.0 / (n * d))


def shifted(x: ArrayLike, axes: Axes, direction: Any) -> Any:
    axes = axes_of(axes, np.ndim(x))
    return np.roll(x, [direction * (np.shape(x)[axis] // 2) for axis in axes], axes)


@dispatched("x")
def fftshift(x: ArrayLike, axes: Axes = None) -> AnyArray:
    return shifted(x, axes, 1)


@dispatched("x")
def ifftshift(x: ArrayLike, axes: Axes = None) -> AnyArray:
    return shifted(x, axes, -1)
