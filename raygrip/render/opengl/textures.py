"""Users' textures on the graphics card."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set

import numpy as np
from OpenGL import GL

from raygrip.scene import Texture
from raygrip.scene.columns import grown
from raygrip.scene.texture import Content, content_of

from ..plan.material_slots import Look
from ..stats import tally
from .fast_gl import bare
from .objects import GlTexture, address_of, extensions

UNSENT = -1

_MAX_ANISOTROPY = 0x84FE  # an extension before OpenGL 4.6
_LAYOUT = GL.GL_RGBA, GL.GL_UNSIGNED_BYTE


class _Copy:
    """One texture, which may be sent a few rows at a time."""

    def __init__(self, texture: Texture, anisotropic: bool) -> None:
        wrap = GL.GL_REPEAT if texture.repeat else GL.GL_CLAMP_TO_EDGE
        self.target = GlTexture(
            "image",
            GL.GL_TEXTURE_2D,
            min_filter=GL.GL_LINEAR_MIPMAP_LINEAR,
            mag_filter=GL.GL_LINEAR if texture.smooth else GL.GL_NEAREST,
            wrap_s=wrap,
            wrap_t=wrap,
        )
        # Some drivers blur square pixels when this is on.
        if texture.smooth and anisotropic:
            GL.glTexParameterf(GL.GL_TEXTURE_2D, _MAX_ANISOTROPY, 8)
        self.nbytes = 0
        self._size = 0, 0
        self._content: Content | None = None
        self._rows_sent = 0

    def send(self, content: Content, largest: int, budget: float) -> bool:
        if content is not self._content:
            self._rows_sent, self._content = 0, content
        elif self._rows_sent and self._rows_sent == self._size[1]:
            return True
        step = -(-max(content.pixels.shape[:2]) // largest)
        pixels = content.pixels[::step, ::step]
        width, height = size = pixels.shape[1], pixels.shape[0]
        self.target.bind()
        if size != self._size:
            bare.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_SRGB8_ALPHA8, *size, 0, *_LAYOUT, None)
            self._size, self.nbytes = size, pixels.nbytes
        top = self._rows_sent
        rows = np.ascontiguousarray(pixels[top : int(min(height, top + 1 + budget / (4 * width)))])
        bare.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, top, width, len(rows), *_LAYOUT, address_of(rows))
        tally.uploaded_bytes += rows.nbytes
        if whole := top + len(rows) == height:
            bare.glGenerateMipmap(GL.GL_TEXTURE_2D)
        self._rows_sent += len(rows)
        return bool(whole)


class Textures:
    """Those of looks and of panels. All are sent before the first eye is drawn, so that both see the same."""

    def __init__(self) -> None:
        self.handles = np.zeros(1, np.int32)
        """For each look: its texture's handle, `UNSENT` until that is whole, or 0 if it has none."""
        self.cutoffs = np.full(1, -1, np.float32)
        self.nbytes = 0
        self.of_panels: Set[Texture] = set()
        self._copies: dict[Texture, _Copy] = {}
        self._of_looks: dict[int, Texture] = {}
        self._uses: Counter[Texture] = Counter()
        self._let_go: list[Texture] = []
        self._anisotropic = any(name.endswith("texture_filter_anisotropic") for name in extensions())
        self._largest = int(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE))
        self._blank = GlTexture("image", GL.GL_TEXTURE_2D, min_filter=GL.GL_NEAREST)
        bare.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, 1, 1, 0, *_LAYOUT, b"\xff" * 4)

    def bind_blank(self) -> None:
        """Apple's driver complains of a sampler without a texture, even one that is never read."""
        self._blank.bind()

    def bind(self, image: Texture) -> None:
        """One that a panel shows in this frame."""
        self._copies[image].target.bind()

    def put(self, number: int, look: Look | None) -> None:
        """Note what the look of this number is now. `send` then brings its picture to the card."""
        room = 1 << number.bit_length()
        self.handles, self.cutoffs = grown(self.handles, room), grown(self.cutoffs, room)
        texture, cutoff = look or Look()
        self.handles[number] = 0 if texture is None else UNSENT
        self.cutoffs[number] = -1 if cutoff is None else cutoff
        if (old := self._of_looks.pop(number, None)) is not None:
            self._uses[old] -= 1
            self._let_go.append(old)
        if texture is not None:
            self._of_looks[number] = texture
            self._uses[texture] += 1

    def send(self, number: int, budget: float) -> bool:
        """Send about so many bytes at most of what the look lacks. Returns whether it is whole."""
        texture = self._of_looks[number]
        if whole := self.send_image(texture, budget):
            self.handles[number] = self._copies[texture].target.handle
        return whole

    def send_image(self, texture: Texture, budget: float) -> bool:
        if (copy := self._copies.get(texture)) is None:
            copy = self._copies[texture] = _Copy(texture, self._anisotropic)
        before, whole = copy.nbytes, copy.send(content_of(texture), self._largest, budget)
        self.nbytes += copy.nbytes - before
        return whole

    def keep(self, images: Set[Texture]) -> None:
        """Delete what is neither among the panels' images nor in a look."""
        self._let_go += self.of_panels - images
        self.of_panels = images
        while self._let_go:
            texture = self._let_go.pop()
            if not self._uses[texture]:
                del self._uses[texture]
                if texture not in images and (copy := self._copies.pop(texture, None)):
                    self.nbytes -= copy.nbytes
                    copy.target.delete()
