"""The power in a signal at each frequency."""

from __future__ import annotations

import math

import numpy as np

from matplotlib._lacking import one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._types import Array, ArrayLike
    from matplotlib.axes import Axes
    from matplotlib.image import AxesImage


def powers(x: Any, size: int, rate: float, overlap: int, window: Any) -> tuple[Any, Any, Any]:
    """A column for each stretch of the signal, then the frequencies and the times."""
    signal = np.asarray(x, dtype=float)
    if overlap >= size:
        raise ValueError("noverlap must be less than NFFT")
    signal = np.concatenate([signal, np.zeros(max(size - len(signal), 0))])
    taper = np.hanning(size) if window is None else window(np.ones(size)) if callable(window) else np.asarray(window)
    starts = range(0, len(signal) - size + 1, size - overlap)
    power = np.array([np.abs(np.fft.rfft(signal[start : start + size] * taper)) ** 2 for start in starts]).T
    # Each frequency has a negative twin, except zero and the highest of an even count.
    power[1 : None if size % 2 else -1] *= 2
    return power / (rate * (taper**2).sum()), np.fft.rfftfreq(size, 1 / rate), (np.array(starts) + size / 2) / rate


def decibels(power: Any) -> Any:
    with np.errstate(divide="ignore"):
        return 10 * np.log10(power)


def psd(
    axes: Axes, /, x: ArrayLike, NFFT: int = 256, Fs: float = 2, *, window: Any = None, noverlap: int = 0, **props: Any
) -> tuple[Array, Array]:
    power, frequencies, _ = powers(x, NFFT, Fs, noverlap, window)
    axes.plot(frequencies, decibels(power.mean(axis=1)), **props)
    axes.set(xlabel="Frequency", ylabel="Power Spectral Density (dB/Hz)")
    axes.grid(True)
    low, high = axes.get_ybound()
    axes.set_yticks(range(math.floor(low), math.ceil(high) + 1, max(10 * int(math.log10(high - low)), 1)))
    return power.mean(axis=1), frequencies


def specgram(
    axes: Axes,
    /,
    x: ArrayLike,
    NFFT: int = 256,
    Fs: float = 2,
    *,
    window: Any = None,
    noverlap: int = 128,
    scale: str = "dB",
    **props: Any,
) -> tuple[Array, Array, Array, AxesImage]:
    power, frequencies, times = powers(x, NFFT, Fs, noverlap, window)
    shown = power if one_of("scale", scale, ("default", "dB", "linear")) == "linear" else decibels(power)
    half = (NFFT - noverlap) / Fs / 2
    extent = times[0] - half, times[-1] + half, frequencies[0], frequencies[-1]
    return power, frequencies, times, axes.imshow(shown, origin="lower", aspect="auto", extent=extent, **props)
