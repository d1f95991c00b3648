"""Discrete Fourier transforms, all made of the native forward one."""

import _numpy

import numpy as np
from numpy._arguments import axes_of

__getattr__ = np._names.absent_from(__name__)


def fitted(a, n, axis):
    """The axis last, and cut or padded to `n`."""
    lanes = np.swapaxes(a, axis, -1)
    if (n := lanes.shape[-1] if n is None else n) < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}) specified.")
    return lanes[..., :n] if n <= lanes.shape[-1] else np.pad(lanes, [(0, 0)] * (lanes.ndim - 1) + [(0, n - lanes.shape[-1])])


def transform(a, n, axis, norm, is_inverse):
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm}; should be "backward", "ortho" or "forward".')
    lanes = fitted(a, n, axis)
    spectrum, n = _numpy.fft(lanes), lanes.shape[-1]
    if is_inverse:
        spectrum[..., 1:] = spectrum[..., :0:-1]
    if norm == "ortho" or (norm == "forward") != is_inverse:
        spectrum.view(float)[...] *= 1 / (n**0.5 if norm == "ortho" else n)
    return spectrum.astype("c8" if lanes.dtype.char in "efF" else "c16", copy=False).swapaxes(axis, -1)


def fft(a, n=None, axis=-1, norm=None):
    return transform(a, n, axis, norm, False)


def ifft(a, n=None, axis=-1, norm=None):
    return transform(a, n, axis, norm, True)


def rfft(a, n=None, axis=-1, norm=None):
    spectrum = fft(a, n, axis, norm)
    return spectrum.take(range(spectrum.shape[axis] // 2 + 1), axis)


def irfft(a, n=None, axis=-1, norm=None):
    n = 2 * (np.shape(a)[axis] - 1) if n is None else n
    half = fitted(a, n // 2 + 1, axis)
    whole = np.concatenate([half, half[..., (n - 1) // 2 : 0 : -1].conj()], -1)
    return ifft(whole, n, -1, norm).real.copy().swapaxes(axis, -1)


def lengths_and_axes(a, s, axes):
    axes = range(-(np.ndim(a) if s is None else len(s)), 0) if axes is None else axes
    return list(zip([None] * len(axes) if s is None else s, axes, strict=True))


def in_turn(function, a, steps, norm):
    for n, axis in reversed(steps):
        a = function(a, n, axis, norm)
    return a


def fftn(a, s=None, axes=None, norm=None):
    return in_turn(fft, a, lengths_and_axes(a, s, axes), norm)


def ifftn(a, s=None, axes=None, norm=None):
    return in_turn(ifft, a, lengths_and_axes(a, s, axes), norm)


def rfftn(a, s=None, axes=None, norm=None):
    *others, last = lengths_and_axes(a, s, axes)
    return in_turn(fft, rfft(a, *last, norm), others, norm)


def irfftn(a, s=None, axes=None, norm=None):
    *others, last = lengths_and_axes(a, s, axes)
    return irfft(in_turn(ifft, a, others, norm), *last, norm)


def planar(function):
    return lambda a, s=None, axes=(-2, -1), norm=None: function(a, s, axes, norm)


fft2, ifft2, rfft2, irfft2 = map(planar, (fftn, ifftn, rfftn, irfftn))


def fftfreq(n, d=1.0):
    return ifftshift(np.arange(n) - n // 2) * (1.0 / (n * d))


def rfftfreq(n, d=1.0):
    return np.arange(n // 2 + 1) * (1.0 / (n * d))


def shifted(x, axes, direction):
    axes = axes_of(axes, np.ndim(x))
    return np.roll(x, [direction * (np.shape(x)[axis] // 2) for axis in axes], axes)


def fftshift(x, axes=None):
    return shifted(x, axes, 1)


def ifftshift(x, axes=None):
    return shifted(x, axes, -1)
