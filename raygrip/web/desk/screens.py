"""Tells pages with no headset where to look from, and gives the acting one what the app copies."""

from __future__ import annotations

import weakref
from typing import Any

from raygrip.devices.display import FAR, NEAR
from raygrip.devices.simulator.user import SimulatedUser
from raygrip.ecs import World
from raygrip.scene import Transform
from raygrip.scene.limits import HEADSET, Limits
from raygrip.xr import Input, Origin, Pose
from raygrip.xr.window import half_extents

from ..server.seat import Seat
from ..server.visitor import Visitor


class Screens:
    def __init__(self, seat: Seat) -> None:
        self._seat, self._copied = seat, ""
        self._simulated: SimulatedUser | None = None
        self._told: weakref.WeakKeyDictionary[Visitor, dict[str, Any]] = weakref.WeakKeyDictionary()

    @property
    def clipboard(self) -> str:
        """A page's own cannot be read. What is pasted there comes with its text."""
        return self._copied

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._copied = text
        if self._simulated and (holder := self._seat.holder):
            holder.tell("copied", text=text)

    def update(self, world: World, visitors: tuple[Visitor, ...], simulated: SimulatedUser | None) -> None:
        """Call it before a frame's scene is sent to these pages."""
        self._simulated = simulated
        if limits := world.get_resource(Limits):
            limits.pick_as(sum(simulated.viewers) if simulated else HEADSET)
        holder = self._seat.holder
        flat = [each for each in visitors if (simulated or each is not holder) and each.has_room]
        if flat:
            view = _view_of(world, simulated) | {"vacant": holder is None}
            for visitor in flat:
                if self._told.get(visitor) != view:
                    self._told[visitor] = view
                    visitor.tell("view", **view)


def _view_of(world: World, simulated: SimulatedUser | None) -> dict[str, Any]:
    """`FlatView` in the page's screen.js. The head is where it last was, if it is not tracked."""
    place = world.resource(Origin).head[Transform]
    head = Pose(place.position, place.rotation)
    if simulated is None:
        eyes = {"desktop": head}
    else:
        names = ("left", "right") if simulated.stereo else ("none",)
        eyes = dict(zip(names, simulated.eyes(head), strict=True))
    return {
        "head": _numbers(head),
        "eyes": {name: _numbers(eye) for name, eye in eyes.items()},
        "lens": (*half_extents(world.resource(Input).mouse.window_aspect / len(eyes)), NEAR, FAR),
    }


def _numbers(pose: Pose) -> list[float]:
    return [round(number, 6) for number in (*pose.position, *pose.rotation)]
