"""Users' textures on the graphics card."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator, Set

import numpy as np
from OpenGL import GL

from raygrip.scene import Texture
from raygrip.scene.columns import grown
from raygrip.scene.material import MAPS
from raygrip.scene.stereo_texture import PairContent
from raygrip.scene.texture import Content, content_of

from ..plan.material_slots import IN_SRGB, VALUE_ROWS, Look
from ..stats import tally
from .fast_gl import bare
from .objects import TEXTURE_UNITS, GlTexture, address_of, extensions

UNSENT = -1

_MAX_ANISOTROPY = 0x84FE  # an extension before OpenGL 4.6
_LAYOUT = GL.GL_RGBA, GL.GL_UNSIGNED_BYTE
_WRAPS = {False: GL.GL_CLAMP_TO_EDGE, True: GL.GL_REPEAT, "mirror": GL.GL_MIRRORED_REPEAT}

_Use = tuple[Texture, bool]
"""A texture, and whether it is read as sRGB. One that is read both ways is on the card twice."""


class _Copy:
    """One texture, which may be sent a few rows at a time."""

    def __init__(self, texture: Texture, srgb: bool, anisotropic: bool) -> None:
        across, down = texture.repeat if isinstance(texture.repeat, tuple) else (texture.repeat,) * 2
        blend = GL.GL_LINEAR if texture.smooth else GL.GL_NEAREST
        self.target = GlTexture(
            "image",
            GL.GL_TEXTURE_2D,
            min_filter=GL.GL_LINEAR_MIPMAP_LINEAR if texture.mipmaps else blend,
            mag_filter=blend,
            wrap_s=_WRAPS[across],
            wrap_t=_WRAPS[down],
        )
        self._format, self._mipmaps = GL.GL_SRGB8_ALPHA8 if srgb else GL.GL_RGBA8, texture.mipmaps
        # Some drivers blur square pixels when this is on.
        if texture.smooth and texture.mipmaps and anisotropic:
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
            bare.glTexImage2D(GL.GL_TEXTURE_2D, 0, self._format, *size, 0, *_LAYOUT, None)
            self._size, self.nbytes = size, pixels.nbytes
        top = self._rows_sent
        rows = np.ascontiguousarray(pixels[top : int(min(height, top + 1 + budget / (4 * width)))])
        bare.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, top, width, len(rows), *_LAYOUT, address_of(rows))
        tally.uploaded_bytes += rows.nbytes
        if (whole := top + len(rows) == height) and self._mipmaps:
            bare.glGenerateMipmap(GL.GL_TEXTURE_2D)
        self._rows_sent += len(rows)
        return bool(whole)


class Textures:
    """Those of looks and of panels. All are sent before the first eye is drawn, so that both see the same."""

    def __init__(self) -> None:
        self.handles = np.zeros(1, np.int32)
        """For each look: its texture's handle, or 0. It is `UNSENT` until all of its maps are whole."""
        self.cutoffs = np.full(1, -1, np.float32)
        self.maps = np.zeros((0, len(MAPS)), np.int32)
        """The handles of each look that has details. It is empty until there is such a look."""
        self.values = np.zeros((0, VALUE_ROWS, 4), np.float32)
        self.units = np.array(
            [GL.GL_TEXTURE0 + TEXTURE_UNITS[name] for name in ("image", *MAPS[1:])], np.int32
        )
        self.nbytes = 0
        self.of_panels: Set[Texture] = set()
        self._copies: dict[_Use, _Copy] = {}
        self._of_looks: dict[int, dict[int, _Use]] = {}  # by their places in MAPS
        self._uses: Counter[_Use] = Counter()
        self._let_go: list[_Use] = []
        self.rights: dict[_Use, _Copy] = {}
        """The second copy of each `StereoTexture`."""
        self._anisotropic = any(name.endswith("texture_filter_anisotropic") for name in extensions())
        self._largest = int(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE))
        self._blank = GlTexture("image", GL.GL_TEXTURE_2D, min_filter=GL.GL_NEAREST)
        bare.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, 1, 1, 0, *_LAYOUT, b"\xff" * 4)

    def bind_blank(self) -> None:
        """Apple's driver complains of a sampler without a texture, even one that is never read."""
        self._blank.bind()

    def bind(self, image: Texture) -> None:
        """One that a panel shows in this frame."""
        self._copies[image, True].target.bind()

    def put(self, number: int, look: Look | None) -> None:
        """Note what the look of this number is now. `send` then brings its picture to the card."""
        room = 1 << number.bit_length()
        self.handles, self.cutoffs = grown(self.handles, room), grown(self.cutoffs, room)
        look = look or Look()
        uses = {MAPS.index(name): (texture, name in IN_SRGB) for name, texture in look.maps().items()}
        self.handles[number] = UNSENT if uses else 0
        self.cutoffs[number] = -1 if look.alpha_cutoff is None else look.alpha_cutoff
        if look.details:
            self.maps, self.values = grown(self.maps, room), grown(self.values, room)
            self.maps[number], self.values[number] = self._blank.handle, look.values()
        for old in self._of_looks.pop(number, {}).values():
            self._uses[old] -= 1
            self._let_go.append(old)
        self._of_looks[number] = uses
        for use in uses.values():
            self._uses[use] += 1

    def send(self, number: int, budget: float) -> bool:
        """Send about so many bytes at most of what the look lacks. Returns whether it is whole."""
        uses, end = self._of_looks[number], tally.uploaded_bytes + budget
        for place, use in uses.items():
            if not self._send(use, max(end - tally.uploaded_bytes, 0)):
                return False
            if number < len(self.maps):
                self.maps[number, place] = self._copies[use].target.handle
        self.handles[number] = self._copies[uses[0]].target.handle if 0 in uses else 0
        return True

    def send_image(self, texture: Texture, budget: float) -> bool:
        return self._send((texture, True), budget)

    def _send(self, use: _Use, budget: float) -> bool:
        if (copy := self._copies.get(use)) is None:
            copy = self._copies[use] = _Copy(*use, self._anisotropic)
        content = content_of(use[0])
        before, whole = copy.nbytes, copy.send(content, self._largest, budget)
        self.nbytes += copy.nbytes - before
        if isinstance(content, PairContent) and whole:
            copy = self.rights[use] = self.rights.get(use) or _Copy(*use, self._anisotropic)
            before, whole = copy.nbytes, copy.send(content.right, self._largest, budget)
            self.nbytes += copy.nbytes - before
        return whole

    @contextlib.contextmanager
    def for_right_eye(self) -> Iterator[None]:
        """Inside it, each pair's right picture stands in for its left."""
        left = handles, maps, copies = self.handles, self.maps, self._copies
        self.handles, self.maps, self._copies = handles.copy(), maps.copy(), copies | self.rights
        for use, right in self.rights.items():
            old, new = copies[use].target.handle, right.target.handle
            self.handles[handles == old], self.maps[maps == old] = new, new
        try:
            yield
        finally:
            self.handles, self.maps, self._copies = left

    def keep(self, images: Set[Texture]) -> None:
        """Delete what is neither among the panels' images nor in a look."""
        for image in self.of_panels - images:
            self._let_go.append((image, True))
        self.of_panels = images
        while self._let_go:
            texture, srgb = use = self._let_go.pop()
            if not self._uses[use]:
                del self._uses[use]
                for copies in () if srgb and texture in images else (self._copies, self.rights):
                    if copy := copies.pop(use, None):
                        self.nbytes -= copy.nbytes
                        copy.target.delete()
