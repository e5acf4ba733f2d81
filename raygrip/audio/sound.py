"""A sound in memory, from an array, a file or a tone."""

from __future__ import annotations

import functools
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from raygrip._base import checks

from . import files
from .mixer import Voice
from .samples import HIGHEST_RATE_HZ, LOWEST_RATE_HZ, RATE_HZ, Samples, as_samples, resampled

TONE_AMPLITUDE = 0.5
TONE_FADE_SECONDS = 0.005
"""A tone that began or ended at full strength would click."""


class Sound:
    """An immutable audio clip. It can be played any number of times, even simultaneously.

    `samples` is an (n,) array for mono or an (n, 2) array for stereo, and is copied. It holds floats from -1
    to 1, or integers of 8 to 32 bits that use their type's whole range.

    ```python
    hiss = rg.Sound(np.random.default_rng(0).uniform(-0.2, 0.2, 48_000), name="hiss")
    app.audio.play(hiss)
    ```
    """

    __slots__ = ("_name", "_samples")

    def __init__(self, samples: ArrayLike, rate_hz: float = RATE_HZ, *, name: str = "array") -> None:
        if not isinstance(name, str):
            raise TypeError(f"A sound's name must be a string, not {name!r}.")
        rate_hz = checks.number(rate_hz, "A sound's rate_hz", LOWEST_RATE_HZ, HIGHEST_RATE_HZ)
        self._name = name
        self._samples = resampled(as_samples(samples), round(rate_hz))
        self._samples.flags.writeable = False

    @staticmethod
    def load(path: str | PathLike[str]) -> Sound:
        """Load a WAV, AIFF, FLAC, MP3 or Ogg Vorbis file. The sound is named after the file."""
        if not isinstance(path, str | PathLike):
            raise TypeError(f"A sound is loaded from a path, not {path!r:.60}. For an array, use Sound().")
        file = Path(path).expanduser()
        files.check_exists(file)
        status = file.stat()
        return _load(file.absolute(), (status.st_mtime_ns, status.st_size))

    @staticmethod
    def tone(frequency_hz: float = 440.0, seconds: float = 0.15, *, name: str | None = None) -> Sound:
        """Create a sine tone that fades in and out. Its default name is its frequency, such as "440 Hz"."""
        frequency_hz = checks.number(frequency_hz, "A tone's frequency_hz", 20, 20_000)
        seconds = checks.number(seconds, "A tone's length in seconds", 0.001, 60)
        times = np.arange(round(seconds * RATE_HZ)) / RATE_HZ
        fade = np.minimum(np.minimum(times, times[::-1]) / TONE_FADE_SECONDS, 1)
        wave = TONE_AMPLITUDE * fade * np.sin(2 * np.pi * frequency_hz * times)
        return Sound(wave, name=f"{frequency_hz:g} Hz" if name is None else name)

    @property
    def name(self) -> str:
        """The name that identifies the sound in tests and error messages."""
        return self._name

    @property
    def samples(self) -> Samples:
        """The samples at 48 kHz, as a read-only float32 array of shape (n, 1) or (n, 2)."""
        return self._samples.view()

    @property
    def seconds(self) -> float:
        """The length of the sound in seconds."""
        return len(self._samples) / RATE_HZ

    def _new_voice(self, loop: bool, as_mono: bool) -> Voice:
        return Voice(self.samples, loop, as_mono)

    def __repr__(self) -> str:
        return f"<Sound {self._name!r}, {self.seconds:.3g} s>"


SoundLike: TypeAlias = Sound | str | PathLike[str] | ArrayLike
"""A `Sound`, the path of a sound file, or an array of samples at 48 kHz."""


def as_sound(value: SoundLike) -> Sound:
    if isinstance(value, Sound):
        return value
    return Sound.load(value) if isinstance(value, str | PathLike) else Sound(value)


@functools.lru_cache(maxsize=16)
def _load(path: Path, _version: tuple[int, int]) -> Sound:
    """Cached, so that playing a file by name at each click reads it once."""
    return Sound(*files.read(path), name=path.name)
