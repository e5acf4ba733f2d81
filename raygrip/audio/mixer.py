"""Adds up the sounds that are playing. The device's thread calls it while frames change it."""

import threading

import numpy as np
from numpy.typing import NDArray

from .samples import RATE_HZ, Samples

Gains = tuple[float, float]

SILENCE: Gains = (0.0, 0.0)
SLEW = 100 / RATE_HZ
"""The most that a gain changes in one sample. A step would click, so full scale takes 10 ms."""


class Voice:
    """One run through some samples. Frames set `gains` and `stopping`, and the mixer the rest."""

    def __init__(self, samples: Samples, loop: bool, as_mono: bool) -> None:
        self.gains = SILENCE
        self.stopping = self.ended = False
        self._samples, self._loop = samples, loop
        self._downmix = as_mono and samples.shape[1] == 2
        self._cursor = 0
        self._reached: Gains | None = None

    def add_to(self, output: Samples) -> None:
        wanted = SILENCE if self.stopping else self.gains
        start = self._reached or wanted  # a sound's own attack is not softened
        if start != SILENCE or wanted != SILENCE:
            block = self._read(len(output))
            gains = np.array([wanted], np.float32)
            if start != wanted:
                room = np.arange(len(block))[:, None] * SLEW + SLEW
                ramp = wanted + _shrunk(np.subtract(start, wanted), room)
                gains, wanted = ramp.astype(np.float32), tuple(ramp[-1].tolist())
            output[: len(block)] += block * gains
        self._reached = wanted
        self._advance(len(output))

    def skip(self, count: int) -> None:
        self._reached = SILENCE if self.stopping else self.gains
        self._advance(count)

    def _read(self, count: int) -> Samples:
        block = self._samples[self._cursor : self._cursor + count]
        if self._loop and len(block) < count:
            block = self._samples[(self._cursor + np.arange(count)) % len(self._samples)]
        return (block[:, :1] + block[:, 1:]) / 2 if self._downmix else block

    def _advance(self, count: int) -> None:
        self._cursor += count
        if self._loop:
            self._cursor %= len(self._samples)
        self.ended = self._cursor >= len(self._samples) or (self.stopping and self._reached == SILENCE)


def _shrunk(values: NDArray[np.float64], by: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each value moved towards zero, and no further."""
    return values - np.clip(values, -by, by)


class Mixer:
    def __init__(self) -> None:
        self._voices: list[Voice] = []
        self._lock = threading.Lock()  # held only to change the list, so the device never waits long

    def add(self, voice: Voice) -> None:
        with self._lock:
            self._voices.append(voice)

    def render(self, count: int) -> Samples:
        """The next (count, 2) samples."""
        output = np.zeros((count, 2), np.float32)
        for voice in self._sounding():
            voice.add_to(output)
        return np.clip(output, -1, 1, out=output)

    def skip(self, count: int) -> None:
        """Let that many samples pass unheard."""
        for voice in self._sounding():
            voice.skip(count)

    def _sounding(self) -> list[Voice]:
        with self._lock:
            self._voices = [voice for voice in self._voices if not voice.ended]
            return self._voices.copy()
