"""Which input of each kind of controller drives each action."""

_COMMON = {"aim": "input/aim/pose", "grip": "input/grip/pose", "haptic": "output/haptic"}


def _controller(squeeze: str, stick: str) -> dict[str, str]:
    return {
        **_COMMON,
        "trigger": "input/trigger/value",
        "squeeze": f"input/{squeeze}",
        "stick": f"input/{stick}",
    }


PROFILES: dict[str, dict[str, str]] = {
    # It has no grip button, so its menu button grabs.
    "khr/simple_controller": {**_COMMON, "trigger": "input/select/click", "squeeze": "input/menu/click"},
    "oculus/touch_controller": _controller("squeeze/value", "thumbstick"),
    "valve/index_controller": _controller("squeeze/value", "thumbstick"),
    "htc/vive_controller": _controller("squeeze/click", "trackpad"),
    "microsoft/motion_controller": _controller("squeeze/click", "thumbstick"),
}
"""The profiles of OpenXR 1.0. Runtimes present newer controllers as one of these."""
