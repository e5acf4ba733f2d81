"""What outside renderers are given for each eye."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from raygrip._base import checks
from raygrip.ecs import Component
from raygrip.ecs.mistakes import explain
from raygrip.scene.columns import Floats


@dataclass(frozen=True, slots=True)
class Eye:
    """One view that is being drawn. Its matrices are 4x4 and take column vectors, as numpy writes them."""

    index: int
    """0 for the left eye or the only one, 1 for the right."""
    view: Floats
    """From world space to the eye's, which looks along -Z."""
    projection: Floats
    """From the eye's space to OpenGL's clip space."""
    framebuffer: int
    """Bound, multisampled and sRGB, with the depth of the solid scene in it."""
    size: tuple[int, int]
    """Width and height in pixels."""


@dataclass(frozen=True)
class DrawHook(Component):
    """While its entity is visible, `draw` is called for each eye, to draw with OpenGL into the scene.

    It comes after what is solid and before what is translucent. It need not restore any OpenGL state.
    """

    draw: Callable[[Eye], object]

    def __post_init__(self) -> None:
        checks.takes(self.draw, "A draw hook", "eye")


explain(DrawHook, exact=True)
