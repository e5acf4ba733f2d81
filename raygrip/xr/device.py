"""What an app needs of a headset, a simulator or a script."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip.feel import Feel

from .gl.keys import WindowKeys
from .input import Input, Pose, Side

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


Paint: TypeAlias = Callable[[Sequence[View]], None]


class Context(Protocol):
    """An OpenGL context."""

    def make_current(self) -> None: ...

    def close(self) -> None: ...


class Device(ABC):
    """Each frame is one `poll` and at most one `draw`. A device keeps one context for all its life."""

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
        self._context().make_current()
        from .gl.target import Target

        size = size or self._picture_size()
        with Target(size) as target:
            paint([target.view(pose, Fov.of_window(size))])
            return target.read()
