"""Which input of each kind of controller drives each action."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from raygrip.xr.input import SIDES


class Profile(NamedTuple):
    extension: str | None
    """What it needs in OpenXR 1.0."""
    inputs: dict[str, str]
    """Each action's inputs, with spaces between. "left:" or "right:" confines one to that hand."""
    vibrates: bool = True

    def bindings(self) -> Iterator[tuple[str, str]]:
        """Pairs of an action and a full path."""
        for side in SIDES:
            for action, inputs in {"aim": "aim/pose", "grip": "grip/pose", **self.inputs}.items():
                for only, _, path in (entry.rpartition(":") for entry in inputs.split()):
                    if only in ("", side):
                        yield action, f"/user/hand/{side}/input/{path}"
            if self.vibrates:
                yield "haptic", f"/user/hand/{side}/output/haptic"


_TRACKPAD = {"trackpad": "trackpad", "trackpad_click": "trackpad/click"}
_STICK = {
    "trigger": "trigger/value",
    "squeeze": "squeeze/value",
    "stick": "thumbstick",
    "stick_click": "thumbstick/click",
}
_TOUCH = {
    **_STICK,
    "primary": "left:x/click right:a/click",
    "secondary": "left:y/click right:b/click",
    "menu": "left:menu/click",
}
_WAND = {**_STICK, **_TRACKPAD, "squeeze": "squeeze/click", "menu": "menu/click"}

PROFILES = {
    # It has no grip button, so its menu button grabs too.
    "khr/simple_controller": Profile(
        None, {"trigger": "select/click", "squeeze": "menu/click", "menu": "menu/click"}
    ),
    "oculus/touch_controller": Profile(None, _TOUCH),
    "facebook/touch_controller_pro": Profile("XR_FB_touch_controller_pro", _TOUCH),
    "meta/touch_controller_plus": Profile("XR_META_touch_controller_plus", _TOUCH),
    "valve/index_controller": Profile(
        None,
        {
            **_STICK,
            "squeeze": "squeeze/force",  # its value is that of a touch, which merely holding it gives
            "primary": "a/click",
            "secondary": "b/click",
            "trackpad": "trackpad",
            "trackpad_click": "trackpad/force",  # it has no click
        },
    ),
    "htc/vive_controller": Profile(None, {**_WAND, "stick": "trackpad", "stick_click": "trackpad/click"}),
    "microsoft/motion_controller": Profile(None, _WAND),
    "hp/mixed_reality_controller": Profile(
        "XR_EXT_hp_mixed_reality_controller", {**_TOUCH, "menu": "menu/click"}
    ),
    "htc/vive_cosmos_controller": Profile(
        "XR_HTC_vive_cosmos_controller_interaction", {**_TOUCH, "squeeze": "squeeze/click"}
    ),
    "htc/vive_focus3_controller": Profile("XR_HTC_vive_focus3_controller_interaction", _TOUCH),
    "bytedance/pico_neo3_controller": Profile(
        "XR_BD_controller_interaction", {**_TOUCH, "menu": "menu/click"}
    ),
    "bytedance/pico4_controller": Profile("XR_BD_controller_interaction", _TOUCH),
    "khr/generic_controller": Profile(
        "XR_KHR_generic_controller", {**_STICK, "primary": "primary/click", "secondary": "secondary/click"}
    ),
    "ext/hand_interaction_ext": Profile(
        "XR_EXT_hand_interaction",
        {"trigger": "aim_activate_ext/value pinch_ext/value", "squeeze": "grasp_ext/value"},
        vibrates=False,
    ),
}

BARE_PROFILE = "ext/hand_interaction_ext"
FORCES = {
    name: [action for action, path in profile.inputs.items() if path.endswith("/force")]
    for name, profile in PROFILES.items()
}
"""The actions of each profile that a force sensor drives."""

GAZE_PROFILE = "ext/eye_gaze_interaction"
GAZE_PATH = "/user/eyes_ext/input/gaze_ext/pose"
