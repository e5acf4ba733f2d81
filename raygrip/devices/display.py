"""How a device asks for pictures. Input needs none of this."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.limits import DESKTOP, LEFT_EYE, RIGHT_EYE
from raygrip.xr import Pose
from raygrip.xr.window import half_extents

if TYPE_CHECKING:
    from .gl.current import Context

Pixels: TypeAlias = NDArray[np.uint8]
Size: TypeAlias = tuple[int, int]

DESKTOP_SIZE: Size = (1280, 720)
NEAR, FAR = 0.03, 2000.0
"""The clipping planes of every view, in metres of tracking space."""
EYES = LEFT_EYE, RIGHT_EYE
WINDOW = LEFT_EYE | DESKTOP
"""A single picture stands for both the headset and the desktop."""
EYE_DISTANCE = 0.063


class Fov(NamedTuple):
    """The tangents of a view's four half angles. Left and down are usually negative."""

    left: float
    right: float
    up: float
    down: float

    @staticmethod
    def of_window(size: Size) -> Fov:
        right, up = half_extents(size[0] / size[1])
        return Fov(-right, right, up, -up)


class Underlay(NamedTuple):
    """A picture for a compositor to show under the eyes', through a hole. Lengths are tracking space's."""

    key: object
    """The same in every frame."""
    pose: Pose
    """That of its middle, which faces +Z."""
    width: float
    height: float
    radius: float
    """That of its curve about the vertical and towards +Z, or 0."""
    distance: float
    """From the eyes to its nearest part."""
    content: object
    """It is equal to the last frame's if the picture is the same."""
    draw: Callable[[int, Size], None]
    """Draws the picture over the whole of a framebuffer of a size."""


class Compositor(Protocol):
    """What a device offers if it can show pictures beside the eyes'. Its calls may change OpenGL's state."""

    def take(self, underlay: Underlay) -> bool:
        """Show it in this frame, under those that were taken before it. Returns false if it cannot."""

    def keep_only(self, keys: Container[object]) -> None:
        """Let go of the pictures of all others."""

    def spectator(self, view: View) -> int:
        """A framebuffer like the view's, if the desktop is to get a picture in this frame. Otherwise 0."""


@dataclass(frozen=True, slots=True)
class View:
    """One picture to draw: from where, in tracking space, and into which OpenGL framebuffer."""

    pose: Pose
    fov: Fov
    size: Size
    framebuffer: int
    """The desktop's is 0 in frames that skip it. Its view is still given, so that what is culled stays so."""
    color_format: int
    depth_format: int = 0
    """That of the framebuffer's depth, if it has any and wants the scene's."""
    see_through: bool = False
    """The real room shows wherever nothing is drawn."""
    hidden: NDArray[np.float32] | None = field(default=None, compare=False)
    """The corners of triangles that the lens hides, as (x, y) in the tangents of `fov`."""
    compositor: Compositor | None = field(default=None, compare=False)
    viewers: int = WINDOW
    """Whose picture it is, as the bits of scene/limits.py."""


Paint: TypeAlias = Callable[[Sequence[View]], None]


def frames_missed(gap_ns: float, rate_hz: float) -> int:
    """How many were due between two frames that lie this far apart."""
    return max(0, round(gap_ns * rate_hz / 1e9) - 1)


@dataclass(frozen=True)
class Display:
    """The resource that a device inserts as it opens, if it shows OpenGL pictures."""

    show: Callable[[Paint], None]
    """Ends the frame. If anything is to be shown, it calls its argument with the context current."""
    context: Context | None
    """The one context that it keeps for all its life, which is current only during its own calls."""
    picture_size: Callable[[], Size] = lambda: DESKTOP_SIZE
    """The size of a screenshot for which none is given."""
