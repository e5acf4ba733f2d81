"""The resource that plays sounds, and keeps them in their places as the scene and the head move."""

from __future__ import annotations

import threading
from dataclasses import dataclass

from raygrip._base import checks
from raygrip.ecs import Entity, Last, Time, World, WorldError
from raygrip.ecs.entity import check_member, check_usable
from raygrip.scene import GlobalTransform, Quat, Vec3, VecLike
from raygrip.scene.vectors import as_vec3

from .mixer import Mixer
from .playback import Playback
from .samples import RATE_HZ
from .sound import SoundLike, as_sound
from .speaker import Speaker

MAX_PLAYING = 64
"""More could not be told apart, and a `play` in every frame would starve the device."""


class Audio:
    """The resource through which sounds are played. The device opens in the frame of the first one."""

    def __init__(self, listener: Entity) -> None:
        self._listener = listener
        self._ears = Vec3(), Quat()
        self._volume = 1.0
        self._mixer = Mixer()
        self._speaker: Speaker | None = None
        self._waiting: list[Playback] = []  # for the end of the frame, when their places are known
        self._playing: list[Playback] = []
        self._lock = threading.Lock()  # for `_waiting`, as any thread may play
        self._uses_device = True
        self._history: list[Playback] | None = None

    @property
    def volume(self) -> float:
        """From 0 to 1. It multiplies that of every sound."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = checks.number(volume, "volume", 0, 1)

    def play(
        self, sound: SoundLike, *, at: Entity | VecLike | None = None, volume: float = 1.0, loop: bool = False
    ) -> Playback:
        """Start a `Sound`, a file, or samples at 48 kHz, and return at once.

        With `at`, it comes from a point in world space or follows an entity.
        """
        playback = Playback(as_sound(sound), self._place(at), volume, bool(loop))
        with self._lock:
            self._waiting = [other for other in self._waiting if other.playing]
            others = [other for other in self._playing if other.playing] + self._waiting
            if len(others) >= MAX_PLAYING:
                min(others, key=lambda other: other.loop).stop()  # the oldest, and a loop only if all are
            self._waiting.append(playback)
        if self._history is not None:
            self._history.append(playback)
        return playback

    def stop_all(self) -> None:
        """Stop every sound that is playing or about to."""
        for playback in (*self._playing, *self._waiting):
            playback.stop()

    def _place(self, at: Entity | VecLike | None) -> Entity | Vec3 | None:
        if not isinstance(at, Entity):
            return None if at is None else as_vec3(at, "A sound's place, unless it is an entity,")
        check_member(self._listener.world, at, "A sound's place")
        check_usable(at)
        if GlobalTransform not in at:
            raise WorldError(f"A sound cannot come from {at}, which has no Transform. Insert one.")
        return at

    def _go_without_device(self) -> None:
        """Until it is closed, let sounds pass unheard on the world's clock."""
        self._uses_device = False

    def _record(self) -> list[Playback]:
        """A list of the sounds that wait for a frame, which gains each later one until this is closed."""
        self._history = list(self._waiting)
        return self._history

    def _close(self) -> None:
        """Stop every sound and let go of the device. A later sound opens it again."""
        self.stop_all()
        if self._speaker is not None:
            self._speaker.close()
        self._mixer, self._playing, self._waiting = Mixer(), [], []
        self._speaker, self._uses_device, self._history = None, True, None

    def _update(self, world: World) -> None:
        if not (self._playing or self._waiting):
            return
        if not self._uses_device or (self._speaker and self._speaker.failure):
            time = world.resource(Time)
            now, before = time.real_elapsed, time.real_elapsed - time.real_delta
            self._mixer.skip(round(now * RATE_HZ) - round(before * RATE_HZ))
        if frame := self._listener.get(GlobalTransform):
            self._ears = frame.position, frame.rotation
        with self._lock:
            starting, self._waiting = [playback for playback in self._waiting if playback.playing], []
        # One that was stopped stays until the mixer has faded it out.
        self._playing = [playback for playback in self._playing if not playback._voice.ended] + starting
        for playback in self._playing:
            playback._hear_from(*self._ears, self._volume)
        for playback in starting:
            self._mixer.add(playback._voice)
        if starting and self._uses_device and self._speaker is None:
            self._speaker = Speaker(self._mixer)


@dataclass(frozen=True)
class AudioPlugin:
    """Gives a world its `Audio`, heard from the place of `listener`. Every `App` has it."""

    listener: Entity

    def __post_init__(self) -> None:
        if not isinstance(self.listener, Entity) or GlobalTransform not in self.listener:
            raise TypeError(f"A listener must be an entity with a Transform, not {self.listener!r}.")

    def build(self, world: World) -> None:
        """Called by `World.add_plugin`."""
        check_member(world, self.listener, "The listener")
        world.add_systems(Last, world.insert_resource(Audio(self.listener))._update)
