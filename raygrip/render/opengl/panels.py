"""Draws panels: each batch in one call, in the order they were made, and then the panel's depth."""

from __future__ import annotations

import struct
from collections.abc import Sequence

from OpenGL import GL

from raygrip.scene import Texture, Vec3
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.picture import Picture
from raygrip.ui.text import atlas

from ..plan.panel_order import PanelDraw
from ..stats import tally
from .fast_gl import bare
from .objects import GlTexture, Program, Table
from .textures import Textures

_NINE = struct.Struct("9f")


class PanelPainter:
    def __init__(self, textures: Textures) -> None:
        self._program = Program(("panel.vert", "panel.frag"), ("plane", "first", "spread", "depth_only"))
        bare.glUniform1f(self._program.uniforms["spread"], atlas.SPREAD)
        self._atlas = GlTexture("atlas", GL.GL_TEXTURE_2D, min_filter=GL.GL_LINEAR, mag_filter=GL.GL_LINEAR)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_R8, atlas.SIZE, atlas.SIZE, 0, GL.GL_RED, GL.GL_UNSIGNED_BYTE, None
        )
        self._atlas_mark = 0, 0, 0
        self._uploaded: dict[PanelState, tuple[Table, Picture]] = {}
        self._textures = textures

    def upload(self, draws: Sequence[PanelDraw]) -> None:
        before, self._uploaded = self._uploaded, {}
        for state, _, picture in draws:
            quads, old = before.pop(state, None) or (Table("quads", GL.GL_RGBA32F), None)
            if picture is not old and len(picture.quads):
                quads.write(picture.quads)
            self._uploaded[state] = quads, picture
        for quads, _ in before.values():
            quads.delete()
        self._atlas.bind()
        if draws and (glyphs := atlas.shared_atlas()).mark != self._atlas_mark:
            generation, top, _ = self._atlas_mark
            top = top if generation == glyphs.generation else 0
            if len(rows := glyphs.pixels[top : glyphs.used_rows]):
                tally.uploaded_bytes += rows.nbytes
                GL.glTexSubImage2D(
                    GL.GL_TEXTURE_2D, 0, 0, top, atlas.SIZE, len(rows), GL.GL_RED, GL.GL_UNSIGNED_BYTE, rows
                )
            self._atlas_mark = glyphs.mark

    def draw(self, panel: PanelDraw, eye: Vec3) -> None:
        """The quads never test against each other, as none writes depth until all are drawn."""
        state, shape, picture = panel
        uniforms = self._program.uniforms
        self._program.use()
        self._uploaded[state][0].texture.bind()
        self._atlas.bind()
        bare.glDisable(GL.GL_CULL_FACE)
        bare.glUniform3fv(uniforms["plane"], 3, _NINE.pack(*shape.corner, *shape.across, *shape.down))
        bare.glUniform1i(uniforms["depth_only"], False)
        count = len(picture.quads) if shape.height_of(eye) >= 0 else picture.backing
        for batch in picture.batches:
            if batch.image is not None:
                self._textures.bind(batch.image)
            self._draw_quads(batch.start, min(batch.end, count))

        bare.glUniform1i(uniforms["depth_only"], True)
        bare.glColorMask(False, False, False, False)
        bare.glDepthMask(True)
        bare.glEnable(GL.GL_POLYGON_OFFSET_FILL)  # so that a later panel in the same plane does not flicker
        self._draw_quads(0, count)
        bare.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        bare.glDepthMask(False)
        bare.glColorMask(True, True, True, True)

    def _draw_quads(self, start: int, end: int) -> None:
        if start < end:
            tally.draw_calls += 1
            bare.glUniform1i(self._program.uniforms["first"], start)
            bare.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, end - start)


def images_of(draws: Sequence[PanelDraw]) -> set[Texture]:
    return {batch.image for draw in draws for batch in draw.picture.batches if batch.image}
