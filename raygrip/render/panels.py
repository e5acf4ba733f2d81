"""Draws panels: each in one call, in the order of its stack, and then its depth."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from raygrip.scene import Vec3
from raygrip.ui.surface import Picture, Surface
from raygrip.ui.text import atlas

from .draw_lists import PanelDraw
from .gl import Program, Texture, VertexArray


class PanelPainter:
    def __init__(self) -> None:
        self._program = Program("panel.vert", "panel.frag", "plane", "spread", "least_alpha")
        GL.glUniform1f(self._program.uniforms["spread"], atlas.SPREAD)
        self._atlas = Texture("atlas", GL.GL_TEXTURE_2D, min_filter=GL.GL_LINEAR, mag_filter=GL.GL_LINEAR)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_R8, atlas.SIZE, atlas.SIZE, 0, GL.GL_RED, GL.GL_UNSIGNED_BYTE, None
        )
        self._atlas_mark = 0, 0, 0
        self._uploaded: dict[Surface, tuple[VertexArray, Picture]] = {}

    def upload(self, draws: Sequence[PanelDraw]) -> None:
        before, self._uploaded = self._uploaded, {}
        for surface, _, picture in draws:
            quads, old = before.pop(surface, None) or (VertexArray((4, 4, 4, 4), per_instance=True), None)
            if picture is not old:
                quads.vertices.write(picture.quads)
            self._uploaded[surface] = quads, picture
        for quads, _ in before.values():
            quads.delete()
        self._atlas.bind()
        if draws and (glyphs := atlas.shared_atlas()).mark != self._atlas_mark:
            generation, top, _ = self._atlas_mark
            top = top if generation == glyphs.generation else 0
            rows = glyphs.pixels[top : glyphs.used_rows]
            GL.glTexSubImage2D(
                GL.GL_TEXTURE_2D, 0, 0, top, atlas.SIZE, len(rows), GL.GL_RED, GL.GL_UNSIGNED_BYTE, rows
            )
            self._atlas_mark = glyphs.mark

    def draw(self, panel: PanelDraw, eye: Vec3) -> None:
        """The quads never test against each other, as none writes depth until all are drawn."""
        surface, plane, picture = panel
        uniforms = self._program.uniforms
        self._program.use()
        self._uploaded[surface][0].bind()
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glUniform3fv(uniforms["plane"], 3, np.array([plane.corner, plane.across, plane.down], np.float32))
        GL.glUniform1f(uniforms["least_alpha"], 0.001)
        count = len(picture.quads) if plane.height_of(eye) >= 0 else picture.backing
        GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, count)
        if picture.opaque:
            GL.glUniform1f(uniforms["least_alpha"], 0.999)
            GL.glColorMask(False, False, False, False)
            GL.glDepthMask(True)
            GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)  # so that a later panel in the same plane does not flicker
            GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, picture.backing)
            GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
            GL.glDepthMask(False)
            GL.glColorMask(True, True, True, True)
