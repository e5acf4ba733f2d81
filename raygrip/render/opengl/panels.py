"""Draws panels: the colours of many in a call for each image, and then their depth."""

from __future__ import annotations

from OpenGL import GL

from raygrip.ui.painter import Quads
from raygrip.ui.text import atlas

from ..plan.panels import PanelDraw, PanelPlan
from ..stats import tally
from .fast_gl import bare
from .objects import GlTexture, Program, Table
from .textures import Textures


class PanelPainter:
    def __init__(self, textures: Textures) -> None:
        self._program = Program(
            ("panel.vert", "panel.frag"), ("panel_count", "first", "spread", "depth_only")
        )
        bare.glUniform1f(self._program.uniforms["spread"], atlas.SPREAD)
        self._atlas = GlTexture("atlas", GL.GL_TEXTURE_2D, min_filter=GL.GL_LINEAR, mag_filter=GL.GL_LINEAR)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_R8, atlas.SIZE, atlas.SIZE, 0, GL.GL_RED, GL.GL_UNSIGNED_BYTE, None
        )
        self._atlas_mark = 0
        self._quads, self._panels = Table("quads", GL.GL_RGBA32F), Table("panels", GL.GL_RGBA32F)
        self._sent_quads: Quads | None = None
        self._sent_panels = b""
        self._textures = textures

    def upload(self, plan: PanelPlan) -> None:
        if not len(plan.table):
            return
        quads, changes = plan.store.quads, plan.store.take_changes()
        if quads is not self._sent_quads:
            self._sent_quads, changes = quads, [(0, plan.store.end)]
            self._quads.reserve(quads.nbytes)
        for start, end in changes:
            self._quads.patch(start * quads.strides[0], quads[start:end])
        if (panels := plan.table.tobytes()) != self._sent_panels:
            self._sent_panels = panels
            self._panels.write(plan.table)
            self._program.use()
            bare.glUniform1i(self._program.uniforms["panel_count"], len(plan.table))
        if (glyphs := atlas.shared_atlas()).mark != self._atlas_mark:
            self._atlas.bind()
            since, self._atlas_mark = self._atlas_mark, glyphs.mark
            for top, rows in glyphs.rows_since(since):
                tally.uploaded_bytes += rows.nbytes
                GL.glTexSubImage2D(
                    GL.GL_TEXTURE_2D, 0, 0, top, atlas.SIZE, len(rows), GL.GL_RED, GL.GL_UNSIGNED_BYTE, rows
                )

    def draw(self, panels: PanelDraw) -> None:
        """The quads never test against each other, as none writes depth until all are drawn."""
        self._program.use()
        for texture in (self._quads.texture, self._panels.texture, self._atlas):
            texture.bind()
        bare.glDisable(GL.GL_CULL_FACE)
        self._draw_quads(panels, depth_only=False)
        bare.glColorMask(False, False, False, False)
        bare.glDepthMask(True)
        bare.glEnable(GL.GL_POLYGON_OFFSET_FILL)  # so that a later panel in the same plane does not flicker
        self._draw_quads(panels, depth_only=True)
        bare.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        bare.glDepthMask(False)
        bare.glColorMask(True, True, True, True)

    def _draw_quads(self, panels: PanelDraw, depth_only: bool) -> None:
        uniforms = self._program.uniforms
        bare.glUniform1i(uniforms["depth_only"], depth_only)
        for image, start, end in panels.batches:
            if image is not None:
                self._textures.bind(image)
            if start < end:
                tally.draw_calls += 1
                bare.glUniform1i(uniforms["first"], start)
                bare.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, end - start)
