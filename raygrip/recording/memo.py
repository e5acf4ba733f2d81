"""Keeps an app's input in memory, for a recording that will most likely never be wanted."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from raygrip.ecs import World
from raygrip.scene import GlobalTransform
from raygrip.scene.space import Space
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Input, Origin

from . import format
from .channels import Channels, Traffic
from .writer import Writer


class Memo:
    """Nothing is encoded until `save`, and nothing that it holds keeps the world alive."""

    def __init__(self, most_frames: int) -> None:
        self.frames = 0
        self._most = most_frames
        self._inputs: list[Input] = []
        self._origins: dict[int, dict[str, Any]] = {}
        self._space: Space | None = None
        self._traffic: dict[int, Traffic] = {}
        self._schemas: dict[str, dict[str, Any]] = {}

    @property
    def whole(self) -> bool:
        return self.frames <= self._most

    @property
    def had_traffic(self) -> bool:
        return bool(self._traffic)

    def note(self, world: World, given: Input) -> None:
        """Call it before each frame."""
        self.note_traffic(world)
        if self.frames < self._most:
            self._inputs.append(given)
            if (space := world.resource(UserSpace).tracking()) != self._space:
                self._space, place = space, world.resource(Origin).entity[GlobalTransform]
                pose = {"position": place.position, "rotation": place.rotation, "scale": place.scale}
                self._origins[self.frames] = pose
        self.frames += 1

    def note_traffic(self, world: World) -> None:
        """Take what the channels gave the frame that has just run."""
        channels = world.resource(Channels)
        if channels._traffic and self.frames and self.whole:
            self._traffic[self.frames - 1] = channels._traffic
            for name, _ in channels._traffic:
                self._schemas[format.CHANNEL_TOPIC + name] = channels._channels[name]._codec.schema

    def save(self, path: Path, title: str) -> None:
        writer = Writer(path, True, title)
        writer.schemas.update(self._schemas)
        for frame, given in enumerate(self._inputs):
            stamp = {"time_ns": given.time_ns, "frame": frame}
            if frame in self._origins:
                writer.put(format.ORIGIN_TOPIC, given.time_ns, stamp | self._origins[frame])
            writer.put(format.INPUT_TOPIC, given.time_ns, given)
            for name, plain in self._traffic.get(frame, ()):
                writer.put(format.CHANNEL_TOPIC + name, given.time_ns, {**stamp, "value": plain})
        writer.close()
        if writer.error:
            raise writer.error
