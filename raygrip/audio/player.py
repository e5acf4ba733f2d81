"""The resource that plays sounds, and keeps them in their places as the scene and the head move."""

from __future__ import annotations

import contextlib
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from raygrip._base import checks
from raygrip.ecs import Close, Entity, Last, Running, Stage, Time, World, WorldError, group
from raygrip.scene import GlobalTransform, Transform, Vec3, VecLike

from .mixer import Mixer
from .outlet import Outlet, PlayLog, SoundSink
from .playback import Playback
from .samples import RATE_HZ
from .sound import SoundLike, as_sound
from .speaker import Speaker

MAX_PLAYING = 64
"""More could not be told apart, and a `play` in every frame would starve the device."""


class Audio:
    """The resource that plays sounds, available as `app.audio`.

    The audio device is opened when the first sound is played.

    ```python
    app.audio.play(rg.Sound.tone(880), at=(1, 1.5, -1), volume=0.5)
    ```
    """

    def __init__(self, listener: Entity) -> None:
        self._listener = listener
        self._to_ears: NDArray[Any] = np.eye(4)
        self._volume = 1.0
        self._mixer = Mixer()
        self._speaker: SoundSink | None = None
        self._waiting: list[Playback] = []  # for the end of the frame, when their places are known
        self._playing: list[Playback] = []
        self._lock = threading.Lock()  # for `_waiting`, as any thread may play

    @property
    def volume(self) -> float:
        """The master volume, from 0 to 1. It multiplies the volume of every sound."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = checks.number(volume, "volume", 0, 1)

    @property
    def playing(self) -> list[Playback]:
        """The sounds that are playing, or that will start at the end of this frame."""
        return [playback for playback in (*self._playing, *self._waiting) if playback.playing]

    def play(
        self, sound: SoundLike, *, at: Entity | VecLike | None = None, volume: float = 1.0, loop: bool = False
    ) -> Playback:
        """Start playing a `Sound`, a file, or an array of samples at 48 kHz. This returns at once.

        `at` is a point in world space for the sound to come from, or an entity for it to follow.
        """
        playback = Playback(as_sound(sound), self._place(at), volume, bool(loop))
        with self._lock:
            self._waiting = [other for other in self._waiting if other.playing]
            if len(others := self.playing) >= MAX_PLAYING:
                min(others, key=lambda other: other.loop).stop()  # the oldest, and a loop only if all are
            self._waiting.append(playback)
        if log := self._listener.world.get_resource(PlayLog):
            log.playbacks.append(playback)
        return playback

    def stop_all(self) -> None:
        """Stop all sounds, including those that have not started yet."""
        for playback in self.playing:
            playback.stop()

    def _place(self, at: Entity | VecLike | None) -> Entity | Vec3 | None:
        if not isinstance(at, Entity):
            try:
                return None if at is None else Transform(at).position
            except (TypeError, ValueError) as error:
                raise type(error)(f"A sound's place is an entity or a position. {error}") from None
        if at.world is not self._listener.world:
            raise WorldError(f"A sound's place, {at}, belongs to another world.")
        if not at.alive:
            raise WorldError(f"A sound cannot come from {at}, which is gone. Check .alive first.")
        if GlobalTransform not in at:
            raise WorldError(f"A sound cannot come from {at}, which has no Transform. Insert one.")
        return at

    def _close(self, world: World) -> None:
        """Stop every sound and let go of the device. A later sound opens it again."""
        self.stop_all()
        if self._speaker is not None:
            self._speaker.close()
        self._mixer, self._playing, self._waiting = Mixer(), [], []
        self._speaker = None
        world.remove_resource(Outlet)

    def _update(self, world: World) -> None:
        if not (self._playing or self._waiting):
            return
        running = world.get_resource(Running)
        aloud = running is None or running.live
        if not aloud or (self._speaker and self._speaker.failure):
            time = world.resource(Time)
            now, before = time.real_elapsed, time.real_elapsed - time.real_delta
            self._mixer.skip(round(now * RATE_HZ) - round(before * RATE_HZ))
        if frame := self._listener.get(GlobalTransform):
            with contextlib.suppress(np.linalg.LinAlgError):  # a giant hears from afar
                self._to_ears = np.linalg.inv(frame.matrix)
        with self._lock:
            starting, self._waiting = [playback for playback in self._waiting if playback.playing], []
        # One that was stopped stays until the mixer has faded it out.
        self._playing = [playback for playback in self._playing if not playback._voice.ended] + starting
        for playback in self._playing:
            playback._hear_from(self._to_ears, self._volume)
        for playback in starting:
            self._mixer.add(playback._voice)
        if starting and aloud and self._speaker is None:
            outlet = world.get_resource(Outlet)
            self._speaker = outlet.open(self._mixer) if outlet else Speaker(self._mixer)


@dataclass(frozen=True)
class AudioPlugin:
    """A plugin that adds `Audio` to a world. Every `App` already has it."""

    listener: Entity
    """The entity from whose position and direction the sounds are heard."""

    def __post_init__(self) -> None:
        if not isinstance(self.listener, Entity) or GlobalTransform not in self.listener:
            raise TypeError(f"A listener must be an entity with a Transform, not {self.listener!r}.")

    def build(self, world: World) -> None:
        """Add the resource and its systems. `World.add_plugin` calls this."""
        if self.listener.world is not world:
            raise WorldError(f"The listener, {self.listener}, belongs to another world.")
        audio = world.insert_resource(Audio(self.listener))
        world.add_systems(Last, audio._update)
        world.add_systems(Close, group(audio._close).after(Stage.SCRIPTS))
