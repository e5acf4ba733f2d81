"""Draws panels: the colours of many in a call for each image, and then their depth."""

from __future__ import annotations

from OpenGL import GL

from raygrip.devices.display import Size
from raygrip.ui.engine.picture import QuadBatch
from raygrip.ui.geometry import Rect
from raygrip.ui.painter import Quads
from raygrip.ui.text import atlas

from ..plan.panels import Curve, PanelDraw, PanelPlan
from ..programs import PANELS
from ..stats import tally
from .fast_gl import bare
from .objects import DataTexture, GlTexture, Program
from .textures import Textures

RIM = 6.0
"""So many pixels around a layer's hole are drawn as usual, as the runtime moves the two a little apart."""
_UNIFORMS = "panel_count first spread depth_only stride curve side hole canvas canvas_texel"


class PanelPainter:
    def __init__(self, textures: Textures) -> None:
        self._program = Program(PANELS.files, _UNIFORMS.split())
        bare.glUniform1i(self._program.uniforms["stride"], 1)
        bare.glUniform1f(self._program.uniforms["spread"], atlas.SPREAD)
        self._atlas = GlTexture("atlas", GL.GL_TEXTURE_2D, min_filter=GL.GL_LINEAR, mag_filter=GL.GL_LINEAR)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_R8, atlas.SIZE, atlas.SIZE, 0, GL.GL_RED, GL.GL_UNSIGNED_BYTE, None
        )
        self._atlas_mark = 0
        self._quads, self._panels = DataTexture("quads", GL.GL_RGBA32F), DataTexture("panels", GL.GL_RGBA32F)
        self._sent_quads: Quads | None = None
        self._sent_panels = b""
        self._textures = textures

    def upload(self, plan: PanelPlan) -> None:
        if not len(plan.table):
            return
        quads, changes = plan.store.quads, plan.store.take_changes(id(self))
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

    def draw(self, panels: PanelDraw, *, hole: bool = False) -> None:
        """The quads never test against each other, as none writes depth until all are drawn.

        With `hole`, the panel's background is then made clear, so that its layer shows from under it.
        """
        self._bind()
        self._draw_sides(panels, depth_only=False)
        if hole:
            first, uniforms = panels.batches[0].start, self._program.uniforms
            bare.glBlendFunc(GL.GL_ZERO, GL.GL_ONE_MINUS_SRC_ALPHA)
            bare.glUniform1f(uniforms["hole"], RIM)
            self._draw_front(panels, [QuadBatch(None, first, first + 1)])
            bare.glUniform1f(uniforms["hole"], 0)
            bare.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        bare.glColorMask(False, False, False, False)
        bare.glDepthMask(True)
        bare.glEnable(GL.GL_POLYGON_OFFSET_FILL)  # so that a later panel in the same plane does not flicker
        self._draw_sides(panels, depth_only=True)
        bare.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        bare.glDepthMask(False)
        bare.glColorMask(True, True, True, True)

    def draw_flat(self, panel: PanelDraw, area: Rect, size: Size, mirrored: bool) -> None:
        """Fill the viewport, which has this size, with an area of one panel."""
        uniforms, (x, y) = self._program.uniforms, area.center
        across, down = (-2 if mirrored else 2) / area.width, -2 / area.height
        self._bind()
        bare.glUniform1i(uniforms["depth_only"], False)
        bare.glUniform4f(uniforms["canvas"], across, down, -x * across, -y * down)
        bare.glUniform1f(uniforms["canvas_texel"], area.width / size[0])
        self._draw_quads(panel.batches)
        bare.glUniform4f(uniforms["canvas"], 0, 0, 0, 0)

    def draw_under(self, panel: PanelDraw) -> None:
        """Fill its hole as the compositor would. Blending under what is there takes the stack in reverse."""
        uniforms = self._program.uniforms
        self._bind()
        bare.glDisable(GL.GL_DEPTH_TEST)
        bare.glBlendFunc(GL.GL_ONE_MINUS_DST_ALPHA, GL.GL_ONE)
        bare.glUniform1i(uniforms["depth_only"], False)
        bare.glUniform1i(uniforms["stride"], -1)
        from_last = [QuadBatch(image, end - 1, end - 1 + end - start) for image, start, end in panel.batches]
        self._draw_front(panel, from_last[::-1])
        bare.glUniform1i(uniforms["stride"], 1)
        bare.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        bare.glEnable(GL.GL_DEPTH_TEST)

    def _bind(self) -> None:
        self._program.use()
        for texture in (self._quads.texture, self._panels.texture, self._atlas):
            texture.bind()
        bare.glDisable(GL.GL_CULL_FACE)

    def _draw_sides(self, panels: PanelDraw, depth_only: bool) -> None:
        """Where a curve covers itself, it is always its back that is nearer. So that comes last."""
        bare.glUniform1i(self._program.uniforms["depth_only"], depth_only)
        if (curve := panels.curve) is None:
            self._draw_quads(panels.batches)
        else:
            self._draw_bent(curve, panels.batches, 1)
            self._draw_bent(curve, curve.backing, -1)

    def _draw_front(self, panel: PanelDraw, batches: list[QuadBatch]) -> None:
        if panel.curve:
            self._draw_bent(panel.curve, batches, 1)
        else:
            self._draw_quads(batches)

    def _draw_bent(self, curve: Curve, batches: list[QuadBatch], side: int) -> None:
        uniforms = self._program.uniforms
        bare.glUniform4f(uniforms["curve"], curve.radius, curve.middle, curve.facet, curve.facets)
        bare.glUniform1f(uniforms["side"], side)
        self._draw_quads(batches, curve.facets)
        bare.glUniform4f(uniforms["curve"], 0, 0, 0, 0)

    def _draw_quads(self, batches: list[QuadBatch], facets: int = 1) -> None:
        for image, start, end in batches:
            if image is not None:
                self._textures.bind(image)
            if start < end:
                tally.draw_calls += 1
                bare.glUniform1i(self._program.uniforms["first"], start)
                bare.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 2 * facets + 2, end - start)
