"""Trackers by their roles, through XR_HTCX_vive_tracker_interaction."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import xr

from raygrip.xr.input import TRACKER_ROLES

from .api import Api, CallError
from .failures import Say
from .locator import Locator
from .session import Session

_PROFILE = "/interaction_profiles/htc/vive_tracker_htcx"
_ROLE = "/user/vive_tracker_htcx/role/"


class ViveTrackers:
    """Bindings are fixed once the action set is attached, so every role is bound, in use or not."""

    def __init__(self, api: Api, session: Session, action_set: Any) -> None:
        self._api, self._session = api, session
        self._roles = {api.path(_ROLE + role): role for role in TRACKER_ROLES}
        self._actions = {}
        for role in TRACKER_ROLES:
            info = xr.ActionCreateInfo(
                action_name=f"tracker_{role}",
                localized_action_name=f"Tracker: {role.replace('_', ' ')}",
                action_type=xr.ActionType.POSE_INPUT,
            )
            self._actions[role] = api.create("xrCreateAction", xr.Action, action_set, info)
        # One role that the runtime lacks, such as a wrist before revision 3, spoils a whole suggestion.
        taken = [] if self._suggest(TRACKER_ROLES) else [r for r in TRACKER_ROLES if self._suggest([r])]
        if taken:
            self._suggest(taken)
        self._locators: dict[str, Locator] = {}

    def find(self, say: Say) -> dict[str, Locator]:
        """Those that are connected, by role."""
        api, found = self._api, {}
        for paths in api.enumerate("xrEnumerateViveTrackerPathsHTCX", xr.ViveTrackerPathsHTCX, api.instance):
            if (role := self._roles.get(paths.role_path)) is None:
                say("a tracker has no role, so it is left out. Give it one in the runtime's settings.")
                continue
            if role not in self._locators:
                info = xr.ActionSpaceCreateInfo(self._actions[role])
                space = api.create("xrCreateActionSpace", xr.Space, self._session.handle, info)
                self._locators[role] = Locator(api, self._session, space)
            found[role] = self._locators[role]
        return found

    def _suggest(self, roles: Iterable[str]) -> bool:
        api = self._api
        try:
            bindings = [
                xr.ActionSuggestedBinding(self._actions[role], api.path(f"{_ROLE}{role}/input/grip/pose"))
                for role in roles
            ]
            suggestion = xr.InteractionProfileSuggestedBinding(
                interaction_profile=api.path(_PROFILE), suggested_bindings=bindings
            )
            api.xrSuggestInteractionProfileBindings(api.instance, suggestion)
        except CallError:
            return False
        return True
