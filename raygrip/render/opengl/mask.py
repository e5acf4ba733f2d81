"""Keeps the pixels that a headset's lenses hide from being shaded."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from raygrip.devices.display import View

from ..stats import tally
from .fast_gl import bare
from .objects import Buffer, Program, VertexArray

NEAR_PLANE, FAR_PLANE = -1.0, 1.0


class MaskPainter:
    def __init__(self) -> None:
        self._program = Program(("mask.vert", "mask.frag"), ("tangents", "depth"))
        self._uploaded: dict[int, tuple[VertexArray, Buffer, NDArray[np.float32]]] = {}

    def draw(self, index: int, view: View, depth: float) -> None:
        """Set the depth of the view's hidden pixels. At the near plane, nothing can be drawn there."""
        assert view.hidden is not None
        array, buffer, corners = self._uploaded.get(index) or (VertexArray(), Buffer(), None)
        if corners is not view.hidden:
            array.attach(buffer, 2, view.hidden.dtype, 0)
            buffer.write(view.hidden)
            self._uploaded[index] = array, buffer, view.hidden
        self._program.use()
        array.bind()
        bare.glUniform4f(self._program.uniforms["tangents"], *view.fov)
        bare.glUniform1f(self._program.uniforms["depth"], depth)
        bare.glDisable(GL.GL_CULL_FACE)
        bare.glDepthMask(True)
        bare.glDepthFunc(GL.GL_ALWAYS)
        bare.glColorMask(False, False, False, False)
        tally.draw_calls += 1
        bare.glDrawArraysInstanced(GL.GL_TRIANGLES, 0, len(view.hidden), 1)
        bare.glColorMask(True, True, True, True)
        bare.glDepthFunc(GL.GL_LEQUAL)
