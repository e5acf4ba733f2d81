"""The controllers: their poses, buttons and vibration."""

from __future__ import annotations

import logging
from ctypes import byref
from typing import Any

import xr

from ..input import SIDES, Pose, Side
from .api import Api, CallError, Result, base
from .bindings import PROFILES
from .session import Session

_log = logging.getLogger("raygrip.openxr")

_TYPES = {
    "aim": xr.ActionType.POSE_INPUT,
    "grip": xr.ActionType.POSE_INPUT,
    "trigger": xr.ActionType.FLOAT_INPUT,
    "squeeze": xr.ActionType.FLOAT_INPUT,
    "stick": xr.ActionType.VECTOR2F_INPUT,
    "haptic": xr.ActionType.VIBRATION_OUTPUT,
}


class Actions:
    """The structures are made once and used again in every frame."""

    def __init__(self, api: Api, session: Session) -> None:
        self._api, self._session = api, session
        hands = {side: api.path(f"/user/hand/{side}") for side in SIDES}
        action_set = api.create(
            "xrCreateActionSet", xr.ActionSet, api.instance, xr.ActionSetCreateInfo("hands", "Hands")
        )
        actions = {}
        for name, kind in _TYPES.items():
            info = xr.ActionCreateInfo(
                action_name=name,
                localized_action_name=name.title(),
                action_type=kind,
                subaction_paths=[xr.Path(path) for path in hands.values()],
            )
            actions[name] = api.create("xrCreateAction", xr.Action, action_set, info)
        for profile, paths in PROFILES.items():
            self._suggest(profile, paths, actions)
        api.xrAttachSessionActionSets(
            session.handle, xr.SessionActionSetsAttachInfo(action_sets=[action_set])
        )

        self._sync_info = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(action_set)])
        self._float, self._vector = xr.ActionStateFloat(), xr.ActionStateVector2f()
        self._haptics = {side: xr.HapticActionInfo(actions["haptic"], path) for side, path in hands.items()}
        self._queries = {
            (side, name): xr.ActionStateGetInfo(actions[name], path)
            for side, path in hands.items()
            for name in ("trigger", "squeeze", "stick")
        }
        self._spaces = {
            (side, name): api.create(
                "xrCreateActionSpace", xr.Space, session.handle, xr.ActionSpaceCreateInfo(actions[name], path)
            )
            for side, path in hands.items()
            for name in ("aim", "grip")
        }

    def sync(self) -> bool:
        """Fetch this frame's input, and return whether the app has focus."""
        return bool(self._api.xrSyncActions(self._session.handle, byref(self._sync_info)) == Result.SUCCESS)

    def pose(self, side: Side, name: str) -> Pose:
        return self._session.locate(self._spaces[side, name])

    def value(self, side: Side, name: str) -> float | None:
        self._api.xrGetActionStateFloat(
            self._session.handle, byref(self._queries[side, name]), byref(self._float)
        )
        return self._float.current_state if self._float.is_active else None

    def stick(self, side: Side) -> tuple[float, float]:
        state = self._vector
        self._api.xrGetActionStateVector2f(
            self._session.handle, byref(self._queries[side, "stick"]), byref(state)
        )
        return (state.current_state.x, state.current_state.y) if state.is_active else (0.0, 0.0)

    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None:
        pulse = xr.HapticVibration(
            duration=round(seconds * 1e9) or xr.MIN_HAPTIC_DURATION, amplitude=amplitude
        )
        self._api.xrApplyHapticFeedback(
            self._session.handle, self._haptics[side], base(pulse, xr.HapticBaseHeader)
        )

    def _suggest(self, profile: str, paths: dict[str, str], actions: dict[str, Any]) -> None:
        api = self._api
        bindings = [
            xr.ActionSuggestedBinding(actions[name], api.path(f"/user/hand/{side}/{path}"))
            for name, path in paths.items()
            for side in SIDES
        ]
        suggestion = xr.InteractionProfileSuggestedBinding(
            interaction_profile=api.path(f"/interaction_profiles/{profile}"), suggested_bindings=bindings
        )
        try:
            api.xrSuggestInteractionProfileBindings(api.instance, suggestion)
        except CallError as error:  # runtimes have refused legal paths, and the other profiles still work
            _log.info("The bindings of %s were refused: %s", profile, error.result)
