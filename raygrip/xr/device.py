"""What an app needs of a headset, a simulator or a script."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip.feel import Feel

from .input import Input, Pose, Side

if TYPE_CHECKING:
    from raygrip.devices.gl.current import Context
    from raygrip.devices.gl.keys import WindowKeys

Pixels: TypeAlias = NDArray[np.uint8]
Controls: TypeAlias = tuple[tuple[str, str], ...]
Size: TypeAlias = tuple[int, int]

DESKTOP_SIZE: Size = (1280, 720)
EYE_HEIGHT = 1.6
NEAR, FAR = 0.03, 2000.0
"""The clipping planes of every view, in metres of tracking space."""


class DeviceError(RuntimeError):
    """A headset, window or OpenGL context cannot be used. The message says what to do about it."""


class NoHeadsetError(DeviceError):
    """No headset can be used."""


class NoDisplayError(DeviceError):
    """No window can be opened."""


class NoGraphicsError(DeviceError):
    """There is no OpenGL 3.3."""


class Fov(NamedTuple):
    """The tangents of a view's four half angles. Left and down are usually negative."""

    left: float
    right: float
    up: float
    down: float

    @staticmethod
    def of_window(size: Size) -> Fov:
        """60 degrees high, or more where it would otherwise be less than 74 wide."""
        up = max(math.tan(math.radians(30)), 0.75 * size[1] / size[0])
        right = up * size[0] / size[1]
        return Fov(-right, right, up, -up)


@dataclass(frozen=True, slots=True)
class View:
    """One picture to draw: from where, in tracking space, and into which OpenGL framebuffer."""

    pose: Pose
    fov: Fov
    size: Size
    framebuffer: int
    color_format: int
    depth_format: int = 0
    """That of the framebuffer's depth, if it has any and wants the scene's."""
    see_through: bool = False
    """The real room shows wherever nothing is drawn."""
    hidden: NDArray[np.float32] | None = field(default=None, compare=False)
    """The corners of triangles that the lens hides, as (x, y) in the tangents of `fov`."""


Paint: TypeAlias = Callable[[Sequence[View]], None]


def frames_missed(gap_ns: float, rate_hz: float) -> int:
    """How many were due between two frames that lie this far apart."""
    return max(0, round(gap_ns * rate_hz / 1e9) - 1)


class Device(ABC):
    """Each frame is one `poll` and at most one `draw`.

    A device keeps one OpenGL context for all its life, which is current only during its own calls.
    """

    finished = False
    """The user asked to end the app, by closing the window or from the runtime's menu."""

    controls: Controls = ()
    """Keys and what they do, to be shown to the user."""

    shows_frame_times = False

    draws = True

    has_opengl = True
    """Without it, `draw` gives views that can only be planned for."""

    keys: WindowKeys | None = None
    """The keyboard of its window, if it has one."""

    keys_captured = False
    """A widget has the keys, so the device must not act on them."""

    @abstractmethod
    def poll(self, feel: Feel) -> Input:
        """Wait until the next frame is due, and return its input."""

    @abstractmethod
    def draw(self, paint: Paint) -> None:
        """End the frame, calling `paint` with the context current if anything is to be shown."""

    @abstractmethod
    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _context(self) -> Context: ...

    def _picture_size(self) -> Size:
        return DESKTOP_SIZE

    def capture(self, paint: Paint, pose: Pose, size: Size | None) -> Pixels:
        """A picture from this pose, as RGBA with its top row first."""
        from raygrip.devices.gl.current import kept_context

        with kept_context():
            self._context().make_current()
            from raygrip.devices.gl.target import Target, take_errors

            take_errors()  # a runtime may have left one
            size = size or self._picture_size()
            with Target(size) as target:
                paint([target.view(pose, Fov.of_window(size))])
                return target.read()
