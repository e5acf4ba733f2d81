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
    """The view that a `DrawHook` is asked to draw.

    Its matrices are 4x4 numpy arrays for column vectors. Transpose them for OpenGL.
    """

    index: int
    """Which view this is: 0 for the left eye or a single view, and 1 for the right eye."""
    view: Floats
    """The matrix from world space to the eye's space, in which the eye looks along -Z."""
    projection: Floats
    """The matrix from the eye's space to OpenGL's clip space."""
    framebuffer: int
    """The bound OpenGL framebuffer. It is multisampled and sRGB, and has the opaque scene's depth."""
    size: tuple[int, int]
    """The width and height of the view in pixels."""


@dataclass(frozen=True)
class DrawHook(Component):
    """A component that lets your own OpenGL code draw into the scene.

    While the entity is visible, `draw` is called for each eye, after opaque objects are drawn and before
    translucent ones. It does not need to restore any OpenGL state.

    ```python
    def draw(eye: rg.Eye) -> None:
        print(eye.projection @ eye.view)  # make your OpenGL calls here


    app.spawn(rg.DrawHook(draw))
    ```
    """

    draw: Callable[[Eye], object]
    """The callback, which receives an `Eye`."""

    def __post_init__(self) -> None:
        checks.takes(self.draw, "A draw hook", "eye")


explain(DrawHook, exact=True)
