"""Video files as textures, with their sound."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from raygrip._base import checks
from raygrip.audio import Audio, Playback
from raygrip.audio.samples import RATE_HZ, Samples
from raygrip.audio.stream import SoundStream
from raygrip.ecs import Close, Component, Entity, PostUpdate, Running, Time, World
from raygrip.ecs.mistakes import explain
from raygrip.scene import Texture, Transform
from raygrip.scene.texture import content_of, show

from .read_ahead import ReadAhead
from .video_file import VideoFile

PICTURES_AHEAD, BLOCKS_AHEAD = 4, 24
SOUND_MARGIN = 0.2
"""Seconds of sound that are held behind the clock and before it, as the device may lag or lead."""
NUDGE = 1e-6
"""Keeps rounding from deciding which picture a time belongs to."""


class Video(Component):
    """A component that plays a video file into a texture, with sound. It needs the extra `video`.

    The video starts when it is spawned, unless you pass `paused=True`. If the entity has a `Transform`, the
    sound comes from its position. Other threads decode the file. Headless apps and the Driver wait for those
    threads, so a test sees the same images in every run.

    ```py
    video = rg.Video("assembly.mp4", loop=True)
    app.spawn(video, rg.Mesh.plane(1.6, 0.9), rg.Material(texture=video.texture, unlit=True))
    ```
    """

    def __init__(
        self, path: str | PathLike[str], *, loop: bool = False, paused: bool = False, volume: float = 1.0
    ) -> None:
        if not isinstance(path, str | PathLike):
            raise TypeError(f"A video is opened from a path, not {path!r:.60}. For arrays, update a Texture.")
        if not (file := Path(path).expanduser().absolute()).is_file():
            raise FileNotFoundError(f"There is no video file {path}. Addresses and devices are not opened.")
        self.loop = bool(loop)
        """Whether the video starts again when it reaches its end."""
        self.volume = volume
        self._file = VideoFile(file)
        self._texture = self._file.first
        self._entity: Entity | None = None
        self._playing, self._time, self._lap = not paused, 0.0, 0
        self._pictures: ReadAhead[Texture] | None = None
        self._sound: ReadAhead[Samples] | None = None
        self._heard: tuple[SoundStream, Playback] | None = None
        self._running = False  # whether the clock ran when the last frame ended

    @property
    def texture(self) -> Texture:
        """The texture with the current image, for a `Material`, a `ui.Image` or a `CameraFeed`."""
        return self._texture

    @property
    def duration(self) -> float:
        """The length of the video in seconds."""
        return self._file.duration

    @property
    def time(self) -> float:
        """The current time in seconds. Assign to it to seek. Playing resumes once that image is decoded."""
        return self._time

    @time.setter
    def time(self, time: float) -> None:
        self._time, self._lap = min(checks.number(time, "A video's time", 0), self.duration), 0
        self._halt()
        for track in self._tracks():
            track.seek(self._clock())

    @property
    def volume(self) -> float:
        """The volume of the sound, from 0 to 1."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = checks.number(volume, "volume", 0, 1)

    @property
    def playing(self) -> bool:
        """Whether the video is playing. It is false while the video is paused and after it has ended."""
        return self._playing

    def play(self) -> None:
        """Resume playing, or start from the beginning if the video has ended."""
        if self._time >= self.duration:
            self.time = 0
        self._playing = True

    def pause(self) -> None:
        """Pause the video. The texture keeps the current image."""
        self._playing = False
        self._halt()

    def for_entity(self, entity: Entity) -> Self:
        if self._entity not in (None, entity):
            raise ValueError(f"{self} is on {self._entity} already. To show it twice, share its texture.")
        return self

    def on_insert(self, entity: Entity) -> None:
        self._entity = entity
        entity.world.add_plugin(_VideoPlugin())

    def on_discard(self, entity: Entity) -> None:
        self._entity = None
        self._close()

    def __repr__(self) -> str:
        return f"<Video {self._file.path.name!r}, at {self._time:.2f} of {self.duration:.2f} s>"

    def _clock(self) -> float:
        """The time as the tracks count it. At the very end, it is still that of the last picture."""
        return self._lap * self.duration + min(self._time + NUDGE, self.duration - NUDGE)

    def _tracks(self) -> list[ReadAhead[Texture] | ReadAhead[Samples]]:
        return [track for track in (self._pictures, self._sound) if track]

    def _tick(self, entity: Entity, seconds: float, live: bool) -> None:
        if self._pictures is None:
            self._pictures = ReadAhead(self._file.pictures, PICTURES_AHEAD, self._clock())
            self._sound = (
                ReadAhead(self._file.sound, BLOCKS_AHEAD, self._clock()) if self._file.has_sound else None
            )
        if self._running:
            self._pass(seconds)
        clock = self._clock()
        self._pictures.advance(clock)
        ready = self._pictures.reaches(clock, wait=not live)
        if self._sound:
            self._sound.advance(clock - SOUND_MARGIN)
            ready &= self._sound.reaches(clock + SOUND_MARGIN, wait=not live)
        for track in self._tracks():
            if failure := track.failure:
                self.pause()
                track.failure = None
                raise OSError(f"{self._file.path} can no longer be played ({failure}).") from failure
        pieces = self._pictures.pieces
        if (
            pieces
            and pieces[0].start <= clock
            and content_of(pieces[0].value) is not content_of(self._texture)
        ):
            show(self._texture, content_of(pieces[0].value))
        if self._playing and ready and not self._running:
            self._running = True
            if self._sound:
                stream = SoundStream(self._samples, round(clock * RATE_HZ), self._file.path.name)
                place, audio = entity if Transform in entity else None, entity.world.resource(Audio)
                self._heard = stream, audio.play(stream, at=place, volume=self._volume, loop=True)
        if self._heard:
            self._heard[0].keep_near(round(clock * RATE_HZ))
            self._heard[1].volume = self._volume

    def _pass(self, seconds: float) -> None:
        laps, self._time = divmod(self._time + seconds, self.duration)
        if self.loop:
            self._lap += int(laps)
        elif laps:
            self._time = self.duration
            self.pause()

    def _samples(self, first: int, count: int) -> Samples:
        """On the sound device's thread. What is not decoded yet is silent."""
        block, sound = np.zeros((count, 2), np.float32), self._sound
        if not self.loop:
            count = min(count, round((self._lap + 1) * self.duration * RATE_HZ) - first)
        for start, samples in sound.pieces if sound else ():
            shift = round(start * RATE_HZ) - first
            if (low := max(shift, 0)) < (high := min(shift + len(samples), count)):
                block[low:high] = samples[low - shift : high - shift]
        return block

    def _halt(self) -> None:
        if self._heard:
            self._heard[1].stop()
        self._heard, self._running = None, False

    def _close(self) -> None:
        """It keeps its place, and the next frame that it has goes on from there."""
        self._halt()
        for track in self._tracks():
            track.close()
        self._pictures = self._sound = None


@dataclass(frozen=True)
class _VideoPlugin:
    """It comes with a world's first video."""

    def build(self, world: World) -> None:
        world.add_systems(PostUpdate, _tick_videos)
        world.add_systems(Close, _close_videos)


def _tick_videos(world: World) -> None:
    running = world.get_resource(Running)
    for entity, video in world.query(Entity, Video):
        video._tick(entity, world.resource(Time).real_delta, running is not None and running.live)


def _close_videos(world: World) -> None:
    for _, video in world.query(Entity, Video):
        video._close()


explain(Video, exact=True)
