"""Sound that is made while it plays, in step with a clock of its maker's."""

from __future__ import annotations

from collections.abc import Callable

from .mixer import SILENCE, Voice
from .samples import RATE_HZ, Samples
from .sound import Sound

SLACK = round(0.06 * RATE_HZ)
"""By so many samples it may stray. The mixer runs up to 40 ms ahead of what is heard."""

Read = Callable[[int, int], Samples]
"""Gives so many stereo samples from that place on. The device's thread calls it, so it must not wait."""


class SoundStream(Sound):
    """It is played once, and lasts until it is stopped."""

    __slots__ = ("_cursor", "_read")

    def __init__(self, read: Read, place: int, name: str) -> None:
        super().__init__([0.0], name=name)
        self._read, self._cursor = read, place

    def keep_near(self, place: int) -> None:
        """Jump there if the device has stalled, or its clock has drifted."""
        if abs(self._cursor - place) > SLACK:
            self._cursor = place

    def _new_voice(self, loop: bool, as_mono: bool) -> Voice:
        return _StreamVoice(self, as_mono)


class _StreamVoice(Voice):
    def __init__(self, stream: SoundStream, as_mono: bool) -> None:
        super().__init__(stream.samples, True, as_mono)
        self._stream, self._downmix = stream, as_mono
        self._reached = SILENCE  # it starts in the middle of a wave, which would click

    def _read(self, count: int) -> Samples:
        block = self._stream._read(self._stream._cursor, count)
        return (block[:, :1] + block[:, 1:]) / 2 if self._downmix else block

    def _advance(self, count: int) -> None:
        self._stream._cursor += count
        self.ended = self.stopping and self._reached == SILENCE
