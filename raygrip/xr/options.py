"""What an app may ask of a headset."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Literal

from raygrip._base import checks

_HOST = r"[\w.-]+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*"


@dataclass(frozen=True, slots=True, kw_only=True)
class HeadsetOptions:
    """Settings that are read when a headset opens. Other devices ignore most of them.

    ```py
    app = rg.App(headset=rg.xr.HeadsetOptions(render_scale=0.8, passthrough=True))
    ```
    """

    render_scale: float = 1.0
    """A factor on the resolution that the runtime recommends, limited to the runtime's maximum."""
    passthrough: bool = False
    """Whether to show the real room instead of the sky and floor, if the runtime can."""
    mirror: bool = True
    """Whether to show the left eye's view in a desktop window, which also takes keyboard input."""
    eye_gaze: bool = False
    """Whether to fill `Input.gaze`, if the headset tracks eyes. The runtime may ask for permission."""
    tracking_hz: float = 90.0
    """The number of frames per second in the mode "tracking"."""
    timeout: float = 30.0
    """How many seconds the modes "headset" and "tracking" wait for a headset. It may be `math.inf`."""
    display_hz: float | None = None
    """The refresh rate to ask for. The nearest available one is used, and `Input.display_hz` reports it."""
    depth: bool = True
    """Whether to send the depth buffer to the runtime, which helps it to reproject late frames."""
    tracking_without_opengl: bool = True
    """Whether the mode "tracking" may use a session without OpenGL. Such a session never loses focus."""
    space: Literal["local", "stage"] = "local"
    """The tracking space: "local" moves when the user recentres, and "stage" is fixed to the room."""
    trackers: Mapping[str, str] | None = field(default=None, hash=False)
    """Your own names for `Input.trackers`, each mapped to a tracker's serial number or role."""
    web_host: str = "127.0.0.1"
    """The address on which the mode "web" listens. By default only this computer can connect.

    "0.0.0.0" lets a headset on Wi-Fi connect. Any address but loopback uses TLS and a pairing code.
    """
    web_port: int = 8642
    """The TCP port on which the mode "web" listens. The value 0 chooses a free port."""
    web_input_only: bool = False
    """Whether the mode "web" only reads input and sends no scene. The headset then shows passthrough."""

    def __setstate__(self, values: list[object]) -> None:
        """A pickle from before an option existed gets its default."""
        for index, option in enumerate(fields(self)):
            object.__setattr__(self, option.name, values[index] if index < len(values) else option.default)

    def __post_init__(self) -> None:
        checks.one_of(self.space, ("local", "stage"), "space")
        if self.trackers is not None:
            object.__setattr__(self, "trackers", _checked_names(self.trackers))
        if not (isinstance(self.web_host, str) and re.fullmatch(_HOST, self.web_host)):
            raise ValueError(
                f'web_host must be an address such as "0.0.0.0", with no port, not {self.web_host!r}.'
            )
        object.__setattr__(self, "web_port", checks.count(self.web_port, "web_port", 0))
        checks.number(self.web_port, "web_port", 0, 65535)
        limits = {"render_scale": (0.01, 4), "tracking_hz": (1, 10_000)}
        if self.display_hz is not None:
            limits["display_hz"] = 1, 1000
        if self.timeout != math.inf:
            checks.number(self.timeout, "timeout", 0)
        for name, (low, high) in limits.items():
            object.__setattr__(self, name, checks.number(getattr(self, name), name, low, high))
        for name in (
            "passthrough",
            "mirror",
            "eye_gaze",
            "depth",
            "tracking_without_opengl",
            "web_input_only",
        ):
            if not isinstance(getattr(self, name), bool):
                raise TypeError(f"{name} must be True or False, not {getattr(self, name)!r}.")


def _checked_names(names: object) -> dict[str, str]:
    if not isinstance(names, Mapping):
        raise TypeError(f'trackers must be a dict such as {{"tool": "LHR-1234ABCD"}}, not {names!r}.')
    for name in (*names, *names.values()):
        check_tracker_name(name)
    return dict(names)


def check_tracker_name(name: object) -> None:
    if not (isinstance(name, str) and name and name.isprintable()):
        raise ValueError(f"A tracker's name, role or serial number must be a line of text, not {name!r}.")
