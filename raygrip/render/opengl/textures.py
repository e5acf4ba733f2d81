"""Users' textures on the graphics card."""

from __future__ import annotations

import numpy as np
from OpenGL import GL

from raygrip.scene import Texture
from raygrip.scene.texture import Content, content_of

from ..stats import tally
from .objects import GlTexture, extensions

_MAX_ANISOTROPY = 0x84FE  # an extension before OpenGL 4.6


class Textures:
    def __init__(self) -> None:
        self._uploaded: dict[Texture, tuple[GlTexture, Content]] = {}
        self._current: set[Texture] = set()
        self._anisotropic = any(name.endswith("texture_filter_anisotropic") for name in extensions())
        self._largest = int(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE))
        self._blank = GlTexture("image", GL.GL_TEXTURE_2D, min_filter=GL.GL_NEAREST)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, 1, 1, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, b"\xff" * 4
        )

    def bind_blank(self) -> None:
        """Apple's driver complains of a sampler without a texture, even one that is never read."""
        self._blank.bind()

    def begin_frame(self, in_use: set[Texture]) -> None:
        self._current.clear()
        for texture in self._uploaded.keys() - in_use:
            self._uploaded.pop(texture)[0].delete()

    def bind(self, texture: Texture) -> None:
        """With its newest picture, taken once a frame so that both eyes see the same."""
        target, old = self._uploaded.get(texture) or (self._create(texture), None)
        target.bind()
        if texture not in self._current:
            self._current.add(texture)
            if (content := content_of(texture)) is not old:
                self._send(content, old)
                self._uploaded[texture] = target, content

    def _send(self, content: Content, old: Content | None) -> None:
        step = -(-max(content.pixels.shape[:2]) // self._largest)
        pixels = np.ascontiguousarray(content.pixels[::step, ::step])
        size, layout = pixels.shape[1::-1], (GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        if old is not None and old.pixels.shape == content.pixels.shape:
            GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, 0, *size, *layout, pixels)
        else:
            GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_SRGB8_ALPHA8, *size, 0, *layout, pixels)
        tally.uploaded_bytes += pixels.nbytes
        GL.glGenerateMipmap(GL.GL_TEXTURE_2D)

    def _create(self, texture: Texture) -> GlTexture:
        wrap = GL.GL_REPEAT if texture.repeat else GL.GL_CLAMP_TO_EDGE
        target = GlTexture(
            "image",
            GL.GL_TEXTURE_2D,
            min_filter=GL.GL_LINEAR_MIPMAP_LINEAR,
            mag_filter=GL.GL_LINEAR if texture.smooth else GL.GL_NEAREST,
            wrap_s=wrap,
            wrap_t=wrap,
        )
        # Some drivers blur square pixels when this is on.
        if texture.smooth and self._anisotropic:
            GL.glTexParameterf(GL.GL_TEXTURE_2D, _MAX_ANISOTROPY, 8)
        return target
