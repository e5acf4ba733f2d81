"""The joints of a bare hand."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Callable
from ctypes import byref

import numpy as np
import xr

from raygrip.scene.columns import Floats
from raygrip.xr.input import Side
from raygrip.xr.skeleton import JOINTS_SHAPE

from .api import CallError, Result
from .instance import HAND_SOURCE, Instance
from .locator import VALID
from .session import Session

_JOINT = np.dtype([("flags", np.uint64), ("values", np.float32, 8)])
_POSITION_FIRST = [4, 5, 6, 0, 1, 2, 3, 7]


class HandTracker:
    """pyopenxr's own wrapper asks for no joints at all, so the array is ours."""

    def __init__(self, instance: Instance, session: Session, side: Side) -> None:
        self._api, self._session = instance.api, session
        self._joints = np.zeros(JOINTS_SHAPE[0], _JOINT)
        self._locations = xr.HandJointLocationsEXT()
        self._locations.joint_count = len(self._joints)
        self._locations._joint_locations = self._joints.ctypes.data_as(
            ctypes.POINTER(xr.HandJointLocationEXT)
        )
        self._locate_info = xr.HandJointsLocateInfoEXT(session.space)
        info = xr.HandTrackerCreateInfoEXT(hand=xr.HandEXT[side.upper()])
        self._source = None
        if HAND_SOURCE in instance.extensions:  # or SteamVR makes up joints for a hand on a controller
            wanted = xr.HandTrackingDataSourceInfoEXT()
            wanted.requested_data_source_count = 1
            wanted._requested_data_sources = (ctypes.c_int * 1)(xr.HandTrackingDataSourceEXT.UNOBSTRUCTED)
            self._source = xr.HandTrackingDataSourceStateEXT()
            info._next, self._locations._next = ctypes.addressof(wanted), ctypes.addressof(self._source)
        self._locate: Callable[[], int] | None = None
        with contextlib.suppress(CallError):  # as without the user's permission: controllers still work
            self._handle = self._api.create("xrCreateHandTrackerEXT", xr.HandTrackerEXT, session.handle, info)
            self._locate = self._api.prepare(
                "xrLocateHandJointsEXT", self._handle, byref(self._locate_info), byref(self._locations)
            )

    @property
    def sees_hand(self) -> bool:
        """Whether the runtime says that the last joints are those of an empty hand."""
        source, bare = self._source, xr.HandTrackingDataSourceEXT.UNOBSTRUCTED
        return bool(source and source.is_active and source._data_source == bare)

    def locate(self) -> Floats | None:
        if self._locate is None:
            return None
        self._locate_info.time = self._session.time
        if (code := self._locate()) < 0:
            if code != Result.ERROR_TIME_INVALID:
                raise CallError("xrLocateHandJointsEXT", code)
            return None
        if not self._locations.is_active or not (self._joints["flags"] & VALID == VALID).all():
            return None
        if self._source and self._source._data_source == xr.HandTrackingDataSourceEXT.CONTROLLER:
            return None
        joints = self._joints["values"][:, _POSITION_FIRST].astype(np.float64)
        if not np.isfinite(joints).all():
            return None
        # An array over bytes cannot be made writable again.
        return np.frombuffer(joints.tobytes(), np.float64).reshape(JOINTS_SHAPE)
