"""A session's states, spaces and frames."""

from __future__ import annotations

import contextlib
import ctypes
import math
from collections.abc import Callable
from ctypes import byref, c_int
from typing import Any

import xr

from raygrip.scene import Quat, Vec3

from ..device import EYE_HEIGHT, NoHeadsetError
from ..input import Pose
from .api import CallError, Result, base
from .instance import LOCAL_FLOOR, Instance

State = xr.SessionState
STEREO = int(xr.ViewConfigurationType.PRIMARY_STEREO)

_VALID, _TRACKED = 0b0011, 0b1100  # orientation and position, in space and view flags alike


def to_pose(pose: Any, flags: int) -> Pose:
    if flags & _VALID != _VALID:
        return Pose()
    p, q = pose.position, pose.orientation
    position, (x, y, z, w) = Vec3(p.x, p.y, p.z), (q.x, q.y, q.z, q.w)
    length = math.hypot(x, y, z, w)
    if not (0.5 < length < 2 and math.isfinite(sum(position))):
        return Pose()
    return Pose(
        position, Quat(x / length, y / length, z / length, w / length), True, flags & _TRACKED == _TRACKED
    )


class Session:
    """Every wait for a frame is matched by one begin and one end, whatever happens in between.

    Ctrl-C is raised just as a blocking call returns, so each step is noted before its call. A wait that
    went unnoted would make the next one block for ever.
    """

    def __init__(self, instance: Instance, binding: Any) -> None:
        self._api = api = instance.api
        self.state = State.UNKNOWN
        self.running = False
        self.lost = False
        self._event = xr.EventDataBuffer()
        self._frame = xr.FrameState()
        self._location = xr.SpaceLocation()
        self._waited = self._begun = False
        modes = api.enumerate(
            "xrEnumerateEnvironmentBlendModes", c_int, api.instance, instance.system, STEREO
        )
        opaque = xr.EnvironmentBlendMode.OPAQUE
        self._end_info = xr.FrameEndInfo(environment_blend_mode=opaque if opaque in modes else modes[0])
        try:
            info = xr.SessionCreateInfo(system_id=instance.system, next=binding)
            self.handle = api.create("xrCreateSession", xr.Session, api.instance, info)
        except CallError as error:
            if error.code == Result.ERROR_GRAPHICS_DEVICE_INVALID:
                raise NoHeadsetError(
                    "The headset is on another graphics card than this program. "
                    "In the system's graphics settings, give Python the high-performance one."
                ) from None
            raise
        self.space = self._floor_space(LOCAL_FLOOR in instance.extensions)
        self.head_space = self._reference_space(xr.ReferenceSpaceType.VIEW)

    @property
    def display_time(self) -> int:
        return int(self._frame.predicted_display_time)

    @property
    def should_render(self) -> bool:
        return self._waited and bool(self._frame.should_render)

    def handle_events(self) -> None:
        event, kinds = self._event, xr.StructureType
        while True:
            event._type, event._next = kinds.EVENT_DATA_BUFFER, None
            if self._api.xrPollEvent(self._api.instance, byref(event)) == Result.EVENT_UNAVAILABLE:
                return
            # The raw fields, as pyopenxr raises on values that it does not know.
            if event._type == kinds.EVENT_DATA_SESSION_STATE_CHANGED:
                self._enter(xr.EventDataSessionStateChanged.from_buffer(event)._state)
            elif event._type == kinds.EVENT_DATA_INSTANCE_LOSS_PENDING:
                self.lost = True

    def wait_frame(self) -> None:
        self._waited = True
        self._step(self._api.xrWaitFrame, byref(self._frame))

    def begin_frame(self) -> None:
        if self._waited and not self._begun:
            self._begun = True
            self._step(self._api.xrBeginFrame)

    def end_frame(self, layer: Any = None) -> None:
        """End the frame, if one is open."""
        if not self._waited:
            return
        self.begin_frame()
        self._waited = self._begun = False
        info = self._end_info
        info.display_time, info.layer_count = self.display_time, layer is not None
        info._layers = None if layer is None else ctypes.pointer(base(layer, xr.CompositionLayerBaseHeader))
        self._api.xrEndFrame(self.handle, byref(info))

    def locate(self, space: Any) -> Pose:
        self._api.xrLocateSpace(space, self.space, self.display_time, byref(self._location))
        return to_pose(self._location.pose, self._location._location_flags)

    def request_exit(self) -> None:
        self._api.xrRequestExitSession(self.handle)

    def close(self) -> None:
        """Destroys its spaces and swapchains too."""
        with contextlib.suppress(CallError):
            self._api.xrDestroySession(self.handle)

    def _step(self, call: Callable[..., int], *results: object) -> None:
        try:
            call(self.handle, None, *results)
        except CallError:
            self._waited = self._begun = False  # there is no frame to end
            raise

    def _enter(self, state: int) -> None:
        self.state = state
        if state == State.READY:
            self._api.xrBeginSession(self.handle, xr.SessionBeginInfo(STEREO))
            self.running = True
        elif state == State.STOPPING:
            self.running = False
            self._api.xrEndSession(self.handle)
        elif state == State.LOSS_PENDING:
            self.lost = True

    def _floor_space(self, has_local_floor: bool) -> Any:
        """LOCAL_FLOOR starts where the user stands. STAGE has the floor at least, and LOCAL only a guess."""
        offered, kinds = (
            self._api.enumerate("xrEnumerateReferenceSpaces", c_int, self.handle),
            xr.ReferenceSpaceType,
        )
        for kind in [kinds.LOCAL_FLOOR] * has_local_floor + [kinds.STAGE]:
            if kind in offered:
                return self._reference_space(kind)
        return self._reference_space(kinds.LOCAL, -EYE_HEIGHT)

    def _reference_space(self, kind: int, height: float = 0.0) -> Any:
        info = xr.ReferenceSpaceCreateInfo(kind, xr.Posef(position=xr.Vector3f(0, height, 0)))
        return self._api.create("xrCreateReferenceSpace", xr.Space, self.handle, info)
