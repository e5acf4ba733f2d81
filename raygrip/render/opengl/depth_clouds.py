"""Draws the pictures of depth cameras as points."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from raygrip.ecs import Entity
from raygrip.scene import DepthCloud
from raygrip.scene.depth_cloud import DepthShot, shot_of
from raygrip.scene.limits import sees
from raygrip.scene.table import TransformTable

from ..plan.uniforms import cloud_vectors, shot_switches
from ..programs import DEPTH_CLOUD
from ..stats import tally
from .fast_gl import bare
from .limited import CutBlock
from .objects import GlTexture, Program, address_of

_ROWS = "rows[0]", "rows[1]", "rows[2]"
_UNIFORMS = "lens", *_ROWS, "tint", "in_millimetres", "colored", "size"
_FORMATS = {
    1: (GL.GL_SRGB8_ALPHA8, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE),
    2: (GL.GL_RG8, GL.GL_RG, GL.GL_UNSIGNED_BYTE),  # as WebGL has 16 bits only for another kind of sampler
    4: (GL.GL_R32F, GL.GL_RED, GL.GL_FLOAT),
}
"""By the bytes of a number."""


class _Sheet:
    """One of a cloud's two textures."""

    def __init__(self, sampler: str, smoothing: int) -> None:
        clamp = {"wrap_s": GL.GL_CLAMP_TO_EDGE, "wrap_t": GL.GL_CLAMP_TO_EDGE}
        self.texture = GlTexture(
            sampler, GL.GL_TEXTURE_2D, min_filter=smoothing, mag_filter=smoothing, **clamp
        )
        self._kind: object = None

    def write(self, pixels: NDArray[Any]) -> None:
        (texel_format, *layout), size = _FORMATS[pixels.itemsize], pixels.shape[1::-1]
        self.texture.bind()
        if self._kind != (texel_format, size):
            self._kind = texel_format, size
            bare.glTexImage2D(GL.GL_TEXTURE_2D, 0, texel_format, *size, 0, *layout, None)
        bare.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 2)  # for millimetres in rows of an odd length
        bare.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, 0, *size, *layout, address_of(pixels))
        bare.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 4)
        tally.uploaded_bytes += pixels.nbytes


class _Sheets:
    def __init__(self) -> None:
        self.depth, self.colors = _Sheet("quads", GL.GL_NEAREST), _Sheet("image", GL.GL_LINEAR)
        self.colors.write(np.full((1, 1, 4), 255, np.uint8))
        self.shot: DepthShot | None = None

    def send(self, shot: DepthShot) -> None:
        if shot is not self.shot:
            self.shot = shot
            self.depth.write(shot.depth)
            if shot.colors is not None:
                self.colors.write(shot.colors)


class DepthPainter:
    def __init__(self, table: TransformTable) -> None:
        self._program = Program(DEPTH_CLOUD.files, (*_UNIFORMS, "alpha_cutoff"), DEPTH_CLOUD.defines)
        bare.glUniform1f(self._program.uniforms["alpha_cutoff"], -1)
        self._table, self._cuts = table, CutBlock(table)
        self._sheets: dict[DepthCloud, _Sheets] = {}
        self._shown: list[tuple[Entity, int, DepthCloud, DepthShot]] = []

    def upload(self, clouds: Iterable[tuple[Entity, DepthCloud]]) -> None:
        """Once in a frame, so that both eyes see the same picture."""
        table, shots, self._shown = self._table, dict[DepthCloud, DepthShot | None](), []
        for entity, cloud in clouds:
            shot, row = shots.setdefault(cloud, shot_of(cloud)), table.rows.get(entity)
            if shot is not None and row is not None and table.visible[row]:
                if cloud not in self._sheets:
                    self._sheets[cloud] = _Sheets()
                self._sheets[cloud].send(shot)
                self._shown.append((entity, row, cloud, shot))
        for cloud in self._sheets.keys() - shots.keys():
            sheets = self._sheets.pop(cloud)
            sheets.depth.texture.delete()
            sheets.colors.texture.delete()

    def draw(self, viewers: int) -> None:
        """With a vertex array bound that has no attributes."""
        uniforms = self._program.uniforms
        for entity, row, cloud, shot in self._shown:
            if not sees(viewers, limits := self._table.limits.item(row)):
                continue
            self._program.use()
            self._cuts.use(limits)
            self._sheets[cloud].depth.texture.bind()
            self._sheets[cloud].colors.texture.bind()
            rows = zip(_ROWS, self._table.matrices[row].tolist(), strict=True)
            for name, vector in (*cloud_vectors(entity, cloud).items(), *rows):
                bare.glUniform4f(uniforms[name], *vector)
            for name, switch in shot_switches(shot).items():
                bare.glUniform1i(uniforms[name], switch)
            bare.glUniform1f(uniforms["size"], cloud.size or 0)
            tally.draw_calls += 1
            bare.glDrawArraysInstanced(GL.GL_POINTS, 0, shot.depth.size, 1)
