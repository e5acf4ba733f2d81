"""Where a space is, as a `Pose`."""

from __future__ import annotations

import ctypes
import math
import struct
from ctypes import byref
from typing import TYPE_CHECKING, Any

import xr

from raygrip.scene import Quat, Vec3
from raygrip.xr.input import Pose

from .api import Api, CallError, Result

if TYPE_CHECKING:
    from .session import Session

VALID, _TRACKED = 0b0011, 0b1100  # orientation and position, in space and view flags alike
_LINEAR, _ANGULAR = 0b01, 0b10
NO_POSE = Pose()
_LOCATION = struct.Struct(f"{xr.SpaceLocation._location_flags.offset}xQ7f")
_MOTION = struct.Struct(f"{xr.SpaceVelocity._velocity_flags.offset}xQ6f")


def to_pose(pose: Any, flags: int) -> Pose:
    return _checked_pose(flags, *struct.unpack_from("7f", pose))


def _checked_pose(
    flags: int, qx: float, qy: float, qz: float, qw: float, x: float, y: float, z: float,
    velocity: Vec3 | None = None, spin: Vec3 | None = None,
) -> Pose:  # fmt: skip
    length = math.hypot(qx, qy, qz, qw)
    if flags & VALID != VALID or not (0.5 < length < 2 and math.isfinite(x + y + z)):
        return NO_POSE
    position = tuple.__new__(Vec3, (x, y, z))
    rotation = tuple.__new__(Quat, (qx / length, qy / length, qz / length, qw / length))
    return Pose(position, rotation, True, flags & _TRACKED == _TRACKED, velocity, spin)


class Locator:
    """Follows one space. Its structures are unpacked whole, as ctypes makes an object for each field."""

    def __init__(self, api: Api, session: Session, space: Any) -> None:
        self._session, self.space = session, space
        self._location, self._motion = xr.SpaceLocation(), xr.SpaceVelocity()
        self._location._next = ctypes.addressof(self._motion)
        self._time = ctypes.c_int64()
        self._locate = api.prepare("xrLocateSpace", space, session.space, self._time, byref(self._location))
        self._tracked_in = -2

    def chain(self, structure: Any) -> None:
        """Have the runtime fill this one too. The caller keeps it alive."""
        self._motion._next = ctypes.addressof(structure)

    def locate(self) -> Pose:
        session = self._session
        self._time.value = session.time
        if (code := self._locate()) < 0:
            if code != Result.ERROR_TIME_INVALID:
                raise CallError("xrLocateSpace", code)
            return NO_POSE
        flags, qx, qy, qz, qw, x, y, z = _LOCATION.unpack_from(self._location)
        velocity = spin = None
        if flags & _TRACKED == _TRACKED:
            # Runtimes take a jump for motion, so a velocity counts from the second tracked sample on.
            if self._tracked_in == session.samples - 1 and not session.recentered:
                known, vx, vy, vz, sx, sy, sz = _MOTION.unpack_from(self._motion)
                if known & _LINEAR and math.isfinite(vx + vy + vz):
                    velocity = tuple.__new__(Vec3, (vx, vy, vz))
                if known & _ANGULAR and math.isfinite(sx + sy + sz):
                    spin = tuple.__new__(Vec3, (sx, sy, sz))
            self._tracked_in = session.samples
        return _checked_pose(flags, qx, qy, qz, qw, x, y, z, velocity, spin)
