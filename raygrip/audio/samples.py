"""The one form in which sound is kept and mixed: float32 rows of one or two channels, at 48 kHz."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Samples = NDArray[np.float32]

RATE_HZ = 48_000
LOWEST_RATE_HZ, HIGHEST_RATE_HZ = 1_000, 768_000
LOUDEST = 16.0
"""Floats may overshoot 1. Far beyond that they are integer samples by mistake, and would be deafening."""
MARGIN = 1024
ROLL_OFF = 0.08


def as_samples(values: ArrayLike) -> Samples:
    """A checked copy of a user's array."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError("A sound's rows differ in length. Give each one sample, or each two.") from None
    if array.ndim == 0 or array.dtype.kind not in "iuf":
        raise TypeError(
            f"A sound is an array of real numbers, not {values!r:.60}. See also Sound.load and Sound.tone."
        )
    if array.size == 0:
        raise ValueError("A sound needs at least one sample, but the array is empty.")
    if array.ndim > 2 or (array.ndim == 2 and array.shape[1] > 2):
        cure = " Transpose it with .T." if array.ndim == 2 and len(array) <= 2 else ""
        raise ValueError(f"A sound must have the shape (n,), (n, 1) or (n, 2), not {array.shape}.{cure}")
    floats = _full_scale_one(array).reshape(len(array), -1)
    if not np.isfinite(floats).all():
        row = int(np.argmin(np.isfinite(floats).all(axis=1)))
        raise ValueError(f"A sound must be finite, but sample {row} is {array[row].tolist()}.")
    if (peak := np.abs(floats).max()) > LOUDEST:
        raise ValueError(
            f"A sound's samples go from -1 to 1, but these reach {peak:g}. Divide them, or make them int16."
        )
    return np.array(floats, np.float32, order="C")


def _full_scale_one(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind == "f":
        return array
    if array.dtype.itemsize == 8:  # a list of Python's integers, which have no full scale
        return array.astype(float)
    half = 2.0 ** (8 * array.dtype.itemsize - 1)
    return array.astype(np.float32) / half - (array.dtype.kind == "u")


def resampled(samples: Samples, rate_hz: int) -> Samples:
    """Through the spectrum. The library's linear converter turns 18% of a 15 kHz tone into another."""
    if rate_hz == RATE_HZ:
        return samples
    common = math.gcd(rate_hz, RATE_HZ)
    periods = _fast_length(math.ceil((len(samples) + 2 * MARGIN) / (rate_hz // common)))
    given, wanted = periods * (rate_hz // common), periods * (RATE_HZ // common)
    bins = min(given, wanted) // 2
    # A sharp cut would ring for long.
    roll_off = np.minimum(np.linspace(1, 0, bins, dtype=np.float32) / ROLL_OFF, 1) * (wanted / given)
    result = np.empty((max(1, round(len(samples) * RATE_HZ / rate_hz)), samples.shape[1]), np.float32)
    for channel, target in zip(samples.T, result.T, strict=True):
        # Each end is continued by the other, so that a loop stays seamless.
        padded = np.roll(np.pad(channel, (MARGIN, given - len(channel) - MARGIN), "wrap"), -MARGIN)
        target[:] = np.fft.irfft(np.fft.rfft(padded)[:bins] * roll_off, wanted)[: len(target)]
    return result


def _fast_length(least: int) -> int:
    """A number a little above, with only small factors."""
    step = 1 << max(least.bit_length() - 4, 0)
    return math.ceil(least / step) * step
