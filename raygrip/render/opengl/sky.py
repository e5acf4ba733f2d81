"""The backdrop's program, and an environment's image on the graphics card."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from raygrip.scene import Environment
from raygrip.scene.panorama import Panorama

from ..programs import BACKDROP, IMAGE_LIGHT
from ..stats import tally
from .fast_gl import bare
from .objects import GlTexture, Program, address_of

_FORMATS = {1: (GL.GL_SRGB8_ALPHA8, GL.GL_UNSIGNED_BYTE), 2: (GL.GL_RGBA16F, GL.GL_HALF_FLOAT)}
"""By the bytes of a number."""


class Sky:
    """A new image lights the scene at once. It is itself shown blurred, until all of its rows are sent."""

    def __init__(self) -> None:
        self.image: Panorama | None = None
        self.defines: tuple[str, ...] = ()
        self.program = Program(BACKDROP.files)
        self._programs: dict[tuple[str, ...], Program] = {self.defines: self.program}
        self._textures: list[GlTexture] = []
        self._pixels: NDArray[Any] = np.empty(0)
        self._rows_sent = 0

    def show(self, environment: Environment) -> None:
        image = self.image = environment.image if isinstance(environment.image, Panorama) else None
        self.defines = IMAGE_LIGHT if image else ()
        if self.defines not in self._programs:
            self._programs[self.defines] = Program(BACKDROP.files, defines=self.defines)
        self.program = self._programs[self.defines]
        for texture in self._textures:
            texture.delete()
        self._textures, self._pixels, self._rows_sent = [], np.empty(0), 0
        if image:
            step = -(-image.sky.shape[1] // int(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE)))
            self._pixels = image.sky[::step, ::step]
            self._textures = [_texture("light_map", image.levels), _texture("sky_map", [self._pixels], False)]

    def send(self, budget: float) -> None:
        """Send about so many bytes at most of what is lacking."""
        if (top := self._rows_sent) < len(pixels := self._pixels):
            rows = np.ascontiguousarray(
                pixels[top : int(min(len(pixels), top + 1 + budget / pixels[0].nbytes))]
            )
            self._textures[1].bind()
            layout = GL.GL_RGBA, _FORMATS[rows.itemsize][1], address_of(rows)
            bare.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, top, rows.shape[1], len(rows), *layout)
            tally.uploaded_bytes += rows.nbytes
            self._rows_sent += len(rows)

    def bind(self) -> None:
        light, sky = self._textures
        light.bind()
        sky.bind()
        if self._rows_sent < len(self._pixels):
            bare.glBindTexture(GL.GL_TEXTURE_2D, light.handle)


def _texture(sampler: str, levels: Sequence[NDArray[Any]], filled: bool = True) -> GlTexture:
    texture = GlTexture(
        sampler,
        GL.GL_TEXTURE_2D,
        min_filter=GL.GL_LINEAR_MIPMAP_LINEAR,
        max_level=len(levels) - 1,
        wrap_t=GL.GL_CLAMP_TO_EDGE,
    )
    for level, pixels in enumerate(levels):
        (inner, number), (height, width, _) = _FORMATS[pixels.itemsize], pixels.shape
        address = address_of(pixels) if filled else None
        bare.glTexImage2D(GL.GL_TEXTURE_2D, level, inner, width, height, 0, GL.GL_RGBA, number, address)
        tally.uploaded_bytes += filled * pixels.nbytes
    return texture
