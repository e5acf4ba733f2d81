"""The handle of a sound that was played."""

import numpy as np
from numpy.typing import NDArray

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.scene import GlobalTransform, Vec3

from .panning import gains_at
from .sound import Sound


class Playback:
    """A handle to a sound that was started by `Audio.play`. The sound plays on if you discard it."""

    __slots__ = ("_at", "_loop", "_place", "_sound", "_voice", "_volume")

    def __init__(self, sound: Sound, at: Entity | Vec3 | None, volume: float, loop: bool) -> None:
        self.volume = volume
        self._sound, self._at, self._loop = sound, at, loop
        self._place = at[GlobalTransform].position if isinstance(at, Entity) else at
        self._voice = sound._new_voice(loop, as_mono=at is not None)

    @property
    def sound(self) -> Sound:
        """The sound that is played."""
        return self._sound

    @property
    def at(self) -> Entity | Vec3 | None:
        """The entity or point that the sound comes from, or `None` if it has no position."""
        return self._at

    @property
    def loop(self) -> bool:
        """Whether the sound repeats until it is stopped."""
        return self._loop

    @property
    def volume(self) -> float:
        """The volume, from 0 to 1. You can change it while the sound plays."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = checks.number(volume, "volume", 0, 1)

    @property
    def playing(self) -> bool:
        """Whether the sound is playing. It is false once the sound has ended or been stopped."""
        return not (self._voice.ended or self._voice.stopping)

    def stop(self) -> None:
        """Stop the sound with a very short fade. Stopping it twice does no harm."""
        self._voice.stopping = True

    def __repr__(self) -> str:
        place = "" if self._at is None else f" at {self._at}"
        return f"<Playback of {self._sound.name!r}{place}{'' if self.playing else ', ended'}>"

    def _hear_from(self, to_ears: NDArray[np.float64], master_volume: float) -> None:
        volume = self._volume * master_volume
        if isinstance(self._at, Entity):
            # Only loops go with their entity. A pop must outlast the balloon.
            if frame := self._at.get(GlobalTransform):
                self._place = frame.position
            elif self._loop:
                self.stop()
            if self._loop and not self._at.visible:
                volume = 0.0
        left, right = (1.0, 1.0) if self._place is None else gains_at(self._place, to_ears)
        self._voice.gains = left * volume, right * volume
