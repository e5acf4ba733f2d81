"""Checks what a user's own device gives. `Input` checks nothing, so a slip would surface far away."""

from __future__ import annotations

import dataclasses
import functools
import logging
import math
import numbers
from collections.abc import Callable
from typing import Any, get_type_hints

import numpy as np

from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3

from .device import Device, DeviceError
from .input import ButtonState, Input, Pose, Trackers

PATIENCE_FRAMES = 200
"""Input that has been of no use for so many frames from the start is taken for a slip."""

_TAKES: dict[Any, Any] = {int: numbers.Integral, float: numbers.Real, bool: (bool, np.bool_)}
_CURES = {
    int: "Give a whole number. Times are in nanoseconds.",
    Vec3: "Write Vec3(*position).",
    Quat: "Write Quat(*xyzw).",
    Trackers: "Write Trackers({name: pose}).",
    ButtonState: "Pass its value through a ButtonTracker.",
}

_log = logging.getLogger("raygrip")


def check_device(device: object) -> None:
    if not isinstance(device, Device):
        raise TypeError(f"A device must be an instance of a subclass of raygrip.xr.Device, not {device!r}.")


def checked_poll(device: Device) -> Callable[[Feel], Input]:
    """The built-in devices are spared the cost."""
    return device.poll if type(device).__module__.startswith("raygrip.") else _Checker(device).poll


class _Checker:
    def __init__(self, device: Device) -> None:
        self._device, self._name = device, f"{type(device).__name__}.poll"
        self._time_ns, self._frames = -math.inf, 0
        self._doubts = {
            "focused": "`focused` is false, so the hands do nothing. Pass focused=True.",
            "valid": "no pose is `valid`, so nothing points. Pass valid=True for what is tracked.",
            "time": "`time_ns` stands still, so no time passes. Count it from time.perf_counter_ns().",
        }

    def poll(self, feel: Feel) -> Input:
        given = self._device.poll(feel)
        self._check(given, Input, "Input")
        self._check(given.trackers, Trackers, "Input.trackers")
        for name, pose in given.trackers.items():
            self._check(name, str, "name of a tracker")
            self._check(pose, Pose, f"Input.trackers[{name!r}]")
        if given.time_ns < self._time_ns:
            raise DeviceError(f"The time_ns from {self._name} went back. Use a monotonic clock.")
        self._frames += 1
        if self._doubts:
            self._weigh_doubts(given)
        self._time_ns = given.time_ns
        return given

    def _check(self, value: Any, kind: Any, path: str) -> None:
        if not isinstance(value, _TAKES.get(kind, kind)):
            cure = _CURES.get(kind, f"It must be of the type {kind.__name__}.")
            raise TypeError(f"{self._name} gave {value!r} as its {path}. {cure}")
        for name, part, default in _fields_of(kind):
            if (inner := getattr(value, name)) is not default:
                self._check(inner, part, f"{path}.{name}")
        if kind is Pose and value.valid:
            length = math.hypot(*value.rotation)
            if not (0.99 < length < 1.01 and math.isfinite(sum(value.position))):
                raise ValueError(
                    f"{self._name} gave {value!r} as its {path}. A valid pose has a finite position and a "
                    "rotation of unit length. For what is not tracked, give Pose()."
                )

    def _weigh_doubts(self, given: Input) -> None:
        poses = given.head, given.left.aim, given.right.aim, given.left.grip, given.right.grip
        cleared = {
            "focused": given.focused,
            "valid": any(pose.valid for pose in (*poses, *given.trackers.values())),
            "time": self._frames > 1 and given.time_ns > self._time_ns,
        }
        self._doubts = {key: doubt for key, doubt in self._doubts.items() if not cleared[key]}
        while self._frames >= PATIENCE_FRAMES and self._doubts:
            _log.warning("raygrip: in all that %s has given, %s", self._name, self._doubts.popitem()[1])


@functools.cache
def _fields_of(kind: type) -> list[tuple[str, type, object]]:
    """Those whose type is a plain class, with their defaults."""
    if not dataclasses.is_dataclass(kind):
        return []
    hints = get_type_hints(kind)
    plain = (each for each in dataclasses.fields(kind) if type(hints[each.name]) is type)
    return [(each.name, hints[each.name], each.default) for each in plain]
