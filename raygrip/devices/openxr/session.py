"""A session's states, spaces and frames."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Callable, Sequence
from ctypes import byref, c_int
from typing import Any

import xr

from raygrip.xr.device import EYE_HEIGHT
from raygrip.xr.options import HeadsetOptions

from .api import CallError, Result, base
from .instance import LOCAL_FLOOR, Instance
from .locator import Locator
from .recentring import Recentring

State, Blend, Space = xr.SessionState, xr.EnvironmentBlendMode, xr.ReferenceSpaceType
STEREO = int(xr.ViewConfigurationType.PRIMARY_STEREO)
_Type = xr.StructureType
_DEVICE_EVENTS = _Type.EVENT_DATA_INTERACTION_PROFILE_CHANGED, _Type.EVENT_DATA_VIVE_TRACKER_CONNECTED_HTCX


class Session:
    """Every wait for a frame is matched by one begin and one end, whatever happens in between.

    Ctrl-C is raised just as a blocking call returns, so each step is noted before its call. A wait that
    went unnoted would make the next one block for ever.
    """

    def __init__(self, instance: Instance, binding: Any, options: HeadsetOptions) -> None:
        self._api = api = instance.api
        self._headless = instance.headless
        self.state = State.UNKNOWN
        self.running = self.recentered = False
        self.present = self.mask_changed = self.rate_changed = self.devices_changed = True
        self.time = self.samples = 0
        """The runtime's time for which spaces are located, and how many such there have been."""
        self.loss_time = 0
        """Until when the runtime has said that it will be gone."""
        self._state_asks = self._events_lost = False
        self._event, self._frame = xr.EventDataBuffer(), xr.FrameState()
        self._waited = self._begun = False
        self.blend_modes = api.enumerate(
            "xrEnumerateEnvironmentBlendModes", c_int, api.instance, instance.system, STEREO
        )
        liked = [*[Blend.ALPHA_BLEND, Blend.ADDITIVE] * options.passthrough, Blend.OPAQUE, *self.blend_modes]
        self.blend_mode = next((mode for mode in liked if mode in self.blend_modes), Blend.OPAQUE)
        self._end_info = xr.FrameEndInfo(environment_blend_mode=self.blend_mode)
        self.handle = self._create(instance, binding)
        try:
            offered = api.enumerate("xrEnumerateReferenceSpaces", c_int, self.handle)
            self.space_type = _floor_type(offered, LOCAL_FLOOR in instance.extensions, options.space)
            height = -EYE_HEIGHT if self.space_type == Space.LOCAL else 0.0
            self.space, stage = self._reference_space(self.space_type, height), None
            if Space.STAGE in offered and self.space_type != Space.STAGE:
                stage = Locator(api, self, self._reference_space(Space.STAGE))
            self.recentring = Recentring(self.space_type, height, stage)
            self.head = Locator(api, self, self._reference_space(Space.VIEW))
        except BaseException:
            self.close()
            raise

    @property
    def display_time(self) -> int:
        return int(self._frame.predicted_display_time)

    @property
    def display_period(self) -> int:
        return int(self._frame.predicted_display_period)

    @property
    def should_render(self) -> bool:
        return self._waited and bool(self._frame.should_render)

    @property
    def transition_due(self) -> bool:
        return self._state_asks or self._events_lost

    def handle_events(self) -> bool:
        """Drain them up to one that needs a `transition`. Returns whether input can be read."""
        event = self._event
        while not self.transition_due:
            event._type, event._next = _Type.EVENT_DATA_BUFFER, None
            if self._api.xrPollEvent(self._api.instance, byref(event)) == Result.EVENT_UNAVAILABLE:
                return self.running
            self._handle(event)
        return False

    def transition(self) -> None:
        """Begin or end the session, if that is due. Runtimes may touch the OpenGL context here."""
        if not self.transition_due:
            return
        guessing, self._state_asks, self._events_lost = self._events_lost, False, False
        try:
            if self.running:
                self._api.xrEndSession(self.handle)
            else:
                self._api.xrBeginSession(self.handle, xr.SessionBeginInfo(STEREO))
        except CallError as error:
            # The state cannot be asked for. After lost events, a refusal says that it has not changed.
            refusals = Result.ERROR_SESSION_NOT_READY, Result.ERROR_SESSION_NOT_STOPPING
            if not (guessing and error.code in refusals):
                raise
        else:
            self.running = not self.running

    def recentres(self) -> bool:
        """Drain events, and return whether a change of tracking space was among them."""
        known = self.recentring.announced
        self.handle_events()
        return self.recentring.announced > known

    def sample_at(self, time: int, *, again: bool = False) -> None:
        """`again` says that this sample replaces the last."""
        self.time, self.samples = time, self.samples + 1
        self.recentring.sample_at(time, again)
        self.recentered = self.recentring.moved

    def wait_frame(self) -> None:
        self._waited = True
        self._step(self._api.xrWaitFrame, byref(self._frame))
        if self._headless and not self.display_time:  # Monado then has no frame, and refuses to begin one
            self._waited = False

    def begin_frame(self) -> None:
        if self._waited and not self._begun:
            self._begun = True
            self._step(self._api.xrBeginFrame)

    def end_frame(self, layers: Sequence[Any] = ()) -> bool:
        """End the frame, if one is open, with these layers from back to front. Returns whether any showed."""
        if not self._waited:
            return False
        self.begin_frame()
        self._waited = self._begun = False
        info = self._end_info
        info.display_time, info.layer_count = self.display_time, len(layers)
        headers = [base(layer, xr.CompositionLayerBaseHeader) for layer in layers]
        info._layers = (type(headers[0]) * len(headers))(*headers) if headers else None
        try:
            self._api.xrEndFrame(self.handle, byref(info))
        except CallError as error:
            if error.code != Result.ERROR_TIME_INVALID:  # after a stall: the next begin discards the frame
                raise
            return False
        return bool(layers)

    def request_exit(self) -> None:
        self._api.xrRequestExitSession(self.handle)

    def close(self) -> None:
        """Destroys its spaces, hand trackers and swapchains too."""
        with contextlib.suppress(CallError):
            self._api.xrDestroySession(self.handle)

    def _create(self, instance: Instance, binding: Any) -> Any:
        info = xr.SessionCreateInfo(system_id=instance.system)
        info._next = None if binding is None else ctypes.addressof(binding)
        return self._api.create("xrCreateSession", xr.Session, self._api.instance, info)

    def _step(self, call: Callable[..., int], *results: object) -> None:
        try:
            call(self.handle, None, *results)
        except CallError:
            self._waited = self._begun = False  # there is no frame to end
            raise

    def _handle(self, event: Any) -> None:
        kind = event._type  # the raw fields, as pyopenxr raises on values that it does not know
        if kind == _Type.EVENT_DATA_SESSION_STATE_CHANGED:
            changed = xr.EventDataSessionStateChanged.from_buffer(event)
            if bytes(changed.session) == bytes(self.handle):  # and not one that was lost before it
                self._enter(changed._state)
        elif kind == _Type.EVENT_DATA_INSTANCE_LOSS_PENDING:
            self.loss_time = xr.EventDataInstanceLossPending.from_buffer(event).loss_time
            raise CallError("xrPollEvent", Result.ERROR_INSTANCE_LOST)
        elif kind == _Type.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
            self.recentring.note(xr.EventDataReferenceSpaceChangePending.from_buffer(event))
        elif kind in _DEVICE_EVENTS:
            self.devices_changed = True
        elif kind == _Type.EVENT_DATA_USER_PRESENCE_CHANGED_EXT:
            self.present = bool(xr.EventDataUserPresenceChangedEXT.from_buffer(event).is_user_present)
        elif kind == _Type.EVENT_DATA_VISIBILITY_MASK_CHANGED_KHR:
            self.mask_changed = True
        elif kind == _Type.EVENT_DATA_DISPLAY_REFRESH_RATE_CHANGED_FB:
            self.rate_changed = True
        elif kind == _Type.EVENT_DATA_EVENTS_LOST:
            self._events_lost = self.mask_changed = self.rate_changed = True

    def _enter(self, state: int) -> None:
        self.state = state
        if state == State.LOSS_PENDING:
            raise CallError("xrPollEvent", Result.ERROR_SESSION_LOST)
        self._state_asks = state == (State.STOPPING if self.running else State.READY)

    def _reference_space(self, kind: int, height: float = 0.0) -> Any:
        info = xr.ReferenceSpaceCreateInfo(kind, xr.Posef(position=xr.Vector3f(0, height, 0)))
        return self._api.create("xrCreateReferenceSpace", xr.Space, self.handle, info)


def _floor_type(offered: list[int], has_local_floor: bool, wanted: str) -> Any:
    """LOCAL_FLOOR starts where the user stands. STAGE has the floor at least, and LOCAL only a guess."""
    liked = [*[Space.STAGE] * (wanted == "stage"), *[Space.LOCAL_FLOOR] * has_local_floor, Space.STAGE]
    return next((kind for kind in liked if kind in offered), Space.LOCAL)
