"""The controllers: their poses, buttons and vibration."""

from __future__ import annotations

import contextlib
import ctypes
import logging
from collections.abc import Callable, Iterable
from ctypes import byref
from typing import Any

import xr

from raygrip.xr.input import BUTTONS, SIDES, Pose, Side

from .api import CallError, Result, base
from .bindings import GAZE_PATH, GAZE_PROFILE, PROFILES
from .instance import VIVE_TRACKERS, Instance
from .locator import NO_POSE, Locator
from .session import Session
from .vive_trackers import ViveTrackers

_log = logging.getLogger("raygrip.openxr")

_PROFILE_PREFIX = "/interaction_profiles/"
_POSES, _AXES = ("aim", "grip"), ("stick", "trackpad")
_TYPES = {
    **dict.fromkeys(_POSES, xr.ActionType.POSE_INPUT),
    **dict.fromkeys(BUTTONS, xr.ActionType.FLOAT_INPUT),  # runtimes must give a click as 0 or 1
    **dict.fromkeys(_AXES, xr.ActionType.VECTOR2F_INPUT),
    "haptic": xr.ActionType.VIBRATION_OUTPUT,
}


class Actions:
    """The structures are made once and used again in every frame."""

    def __init__(self, instance: Instance, session: Session) -> None:
        self._api = api = instance.api
        self._session = session
        self.refused: list[str] = []
        """The profiles whose bindings the runtime did not take."""
        self._hands = {side: api.path(f"/user/hand/{side}") for side in SIDES}
        self._set = api.create(
            "xrCreateActionSet", xr.ActionSet, api.instance, xr.ActionSetCreateInfo("hands", "Hands")
        )
        self._actions = {
            name: self._create(name, kind, self._hands.values()) for name, kind in _TYPES.items()
        }
        for name, profile in PROFILES.items():
            if profile.extension is None or profile.extension in instance.extensions:
                self._suggest(name, profile.bindings())
        if instance.tracks_eyes:
            self._actions["gaze"] = self._create("gaze", xr.ActionType.POSE_INPUT, ())
            self._suggest(GAZE_PROFILE, [("gaze", GAZE_PATH)])
        self.vive_trackers = None
        if VIVE_TRACKERS in instance.extensions:
            self.vive_trackers = ViveTrackers(api, session, self._set)
        api.xrAttachSessionActionSets(session.handle, xr.SessionActionSetsAttachInfo(action_sets=[self._set]))

        self._sync_info = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(self._set)])
        self._float, self._vector = xr.ActionStateFloat(), xr.ActionStateVector2f()
        self._profile_state, self._profile_names = xr.InteractionProfileState(), {0: ""}
        hands = self._hands.items()
        self._haptics = {side: xr.HapticActionInfo(self._actions["haptic"], path) for side, path in hands}
        self._sync = api.prepare("xrSyncActions", session.handle, byref(self._sync_info))
        self._profiles = {
            side: api.prepare(
                "xrGetCurrentInteractionProfile",
                session.handle,
                ctypes.c_uint64(path),
                byref(self._profile_state),
            )
            for side, path in hands
        }
        self._buttons = self._prepare_states("xrGetActionStateFloat", BUTTONS, self._float)
        self._axes = self._prepare_states("xrGetActionStateVector2f", _AXES, self._vector)
        self._poses = {(side, name): self._locator(name, path) for side, path in hands for name in _POSES}
        self._gaze = self._locator("gaze", 0) if instance.tracks_eyes else None
        self._gaze_time = xr.EyeGazeSampleTimeEXT()
        if self._gaze:
            self._gaze.chain(self._gaze_time)

    def sync(self) -> bool:
        """Fetch this frame's input, and return whether the app has focus."""
        if (code := self._sync()) < 0:
            raise CallError("xrSyncActions", code)
        return bool(code == Result.SUCCESS)

    def profile(self, side: Side) -> str:
        """Asked for in each frame, as the event comes a frame after the new controller's first input."""
        if (code := self._profiles[side]()) < 0:
            raise CallError("xrGetCurrentInteractionProfile", code)
        path = self._profile_state.interaction_profile
        if path not in self._profile_names:
            text = ctypes.create_string_buffer(xr.MAX_PATH_LENGTH)
            self._api.xrPathToString(self._api.instance, path, len(text), byref(ctypes.c_uint32()), text)
            self._profile_names[path] = text.value.decode().removeprefix(_PROFILE_PREFIX)
        return self._profile_names[path]

    def pose(self, side: Side, name: str) -> Pose:
        return self._poses[side, name].locate()

    def gaze(self) -> tuple[Pose, int]:
        """The pose, and the runtime's time at which it applies, or 0."""
        self._gaze_time.time = 0
        pose = self._gaze.locate() if self._gaze else NO_POSE
        return pose, self._gaze_time.time if pose.valid else 0

    def values(self) -> dict[tuple[Side, str], float | None]:
        """That of each button, or `None` where it cannot be read."""
        state, values = self._float, {}
        for button, read in self._buttons.items():
            if (code := read()) < 0:
                raise CallError("xrGetActionStateFloat", code)
            values[button] = state.current_state if state.is_active else None
        return values

    def axes(self, side: Side, name: str) -> tuple[float, float]:
        if (code := self._axes[side, name]()) < 0:
            raise CallError("xrGetActionStateVector2f", code)
        if not self._vector.is_active:
            return 0.0, 0.0
        vector = self._vector.current_state
        return vector.x, vector.y

    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None:
        pulse = xr.HapticVibration(
            duration=round(seconds * 1e9) or xr.MIN_HAPTIC_DURATION, amplitude=amplitude
        )
        self._api.xrApplyHapticFeedback(
            self._session.handle, self._haptics[side], base(pulse, xr.HapticBaseHeader)
        )

    def close(self) -> None:
        """The set belongs to the instance, where its name would clash with the next session's."""
        with contextlib.suppress(CallError):
            self._api.xrDestroyActionSet(self._set)

    def _create(self, name: str, kind: int, hands: Iterable[int]) -> Any:
        info = xr.ActionCreateInfo(
            action_name=name,
            localized_action_name=name.replace("_", " ").capitalize(),
            action_type=kind,
            subaction_paths=[xr.Path(path) for path in hands] or None,
        )
        return self._api.create("xrCreateAction", xr.Action, self._set, info)

    def _prepare_states(
        self, function: str, names: Iterable[str], state: Any
    ) -> dict[tuple[Side, str], Callable[[], int]]:
        return {
            (side, name): self._api.prepare(
                function,
                self._session.handle,
                byref(xr.ActionStateGetInfo(self._actions[name], path)),
                byref(state),
            )
            for side, path in self._hands.items()
            for name in names
        }

    def _locator(self, action: str, hand: int) -> Locator:
        info = xr.ActionSpaceCreateInfo(self._actions[action], hand)
        space = self._api.create("xrCreateActionSpace", xr.Space, self._session.handle, info)
        return Locator(self._api, self._session, space)

    def _suggest(self, profile: str, bindings: Iterable[tuple[str, str]]) -> None:
        api = self._api
        suggestion = xr.InteractionProfileSuggestedBinding(
            interaction_profile=api.path(_PROFILE_PREFIX + profile),
            suggested_bindings=[
                xr.ActionSuggestedBinding(self._actions[action], api.path(path)) for action, path in bindings
            ],
        )
        try:
            api.xrSuggestInteractionProfileBindings(api.instance, suggestion)
        except CallError as error:  # runtimes have refused legal paths, and the other profiles still work
            self.refused.append(profile)
            _log.info("The bindings of %s were refused: %s", profile, error.result)
