"""Small owners of OpenGL objects. They all go with their context, or when its `Stock` is cleared."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from raygrip.xr import DeviceError

from ..programs import SAMPLERS, source_of, stages_of
from ..stats import tally
from ..stock import Stock
from .fast_gl import bare

TEXTURE_UNITS = {name: unit for unit, name in enumerate(SAMPLERS)}
FRAME_BINDING, CUTS_BINDING = 0, 1
TABLE_WIDTH = 2048
"""In texels, as in common.glsl."""

_TEXELS = {GL.GL_RGBA32F: (16, GL.GL_RGBA, GL.GL_FLOAT), GL.GL_R32I: (4, GL.GL_RED_INTEGER, GL.GL_INT)}
_STAGES = {"vert": GL.GL_VERTEX_SHADER, "frag": GL.GL_FRAGMENT_SHADER}


def extensions() -> list[str]:
    return [
        GL.glGetStringi(GL.GL_EXTENSIONS, i).decode() for i in range(GL.glGetIntegerv(GL.GL_NUM_EXTENSIONS))
    ]


class Program:
    """From the files and defines of a `Recipe`."""

    def __init__(
        self, files: Sequence[str], uniforms: Sequence[str] = (), defines: Sequence[str] = ()
    ) -> None:
        linked = stock.programs if (stock := Stock.in_use()) else {}
        if (source := (tuple(files), tuple(defines))) not in linked:
            self._link(files, defines)
            linked[source] = self.handle
        self.handle: int = linked[source]
        self.use()
        self.uniforms = {name: GL.glGetUniformLocation(self.handle, name) for name in uniforms}

    def _link(self, files: Sequence[str], defines: Sequence[str]) -> None:
        self.handle = GL.glCreateProgram()
        head = ["#version 330 core", *(f"#define {name}" for name in defines)]
        for *shared, name in stages_of(files):
            shader = GL.glCreateShader(_STAGES[name[-4:]])
            GL.glShaderSource(shader, "\n".join([*head, *map(source_of, shared), "#line 1", source_of(name)]))
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise _refused(name, GL.glGetShaderInfoLog(shader))
            GL.glAttachShader(self.handle, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self.handle)
        if not GL.glGetProgramiv(self.handle, GL.GL_LINK_STATUS):
            raise _refused(files[-1], GL.glGetProgramInfoLog(self.handle))
        self.use()
        for name, binding in (("Frame", FRAME_BINDING), ("Cuts", CUTS_BINDING)):
            if (block := GL.glGetUniformBlockIndex(self.handle, name)) != GL.GL_INVALID_INDEX:
                GL.glUniformBlockBinding(self.handle, block, binding)
        for name, unit in TEXTURE_UNITS.items():
            bare.glUniform1i(GL.glGetUniformLocation(self.handle, name), unit)

    def use(self) -> None:
        bare.glUseProgram(self.handle)


def _refused(name: str, log: bytes) -> DeviceError:
    return DeviceError(
        f"The graphics driver refused {name}. Update it. It said: {log.decode(errors='replace')}"
    )


class Buffer:
    def __init__(self) -> None:
        self.handle, self.size = generate("Buffers"), 0

    def write(self, data: NDArray[Any]) -> None:
        """Replace it whole."""
        self.reserve(data.nbytes, address_of(data))
        tally.uploaded_bytes += data.nbytes

    def reserve(self, size: int, address: int | None = None) -> None:
        """Give it new memory, which never waits for draws that still read the old."""
        bare.glBindBuffer(GL.GL_COPY_WRITE_BUFFER, self.handle)
        bare.glBufferData(GL.GL_COPY_WRITE_BUFFER, size, address, GL.GL_DYNAMIC_DRAW)
        self.size = size

    def patch(self, offset: int, data: NDArray[Any]) -> None:
        assert offset + data.nbytes <= self.size
        bare.glBindBuffer(GL.GL_COPY_WRITE_BUFFER, self.handle)
        bare.glBufferSubData(GL.GL_COPY_WRITE_BUFFER, offset, data.nbytes, address_of(data))
        tally.uploaded_bytes += data.nbytes

    def delete(self) -> None:
        delete("Buffers", self.handle)


def address_of(data: NDArray[Any]) -> int:
    assert data.flags.c_contiguous
    return data.ctypes.data


def generate(kind: str) -> int:
    """`kind` is as in the names of OpenGL's functions, such as "Buffers"."""
    getattr(bare, f"glGen{kind}")(1, ctypes.byref(handle := ctypes.c_uint()))
    if stock := Stock.in_use():
        stock.objects.add((kind, handle.value))
    return handle.value


def delete(kind: str, handle: int) -> None:
    getattr(bare, f"glDelete{kind}")(1, ctypes.byref(ctypes.c_uint(handle)))
    if stock := Stock.in_use():
        stock.objects.discard((kind, handle))


class GlTexture:
    """It is bound to the texture unit of its sampler."""

    def __init__(self, sampler: str, target: int, **parameters: int) -> None:
        self.handle = generate("Textures")
        self._unit, self._target = GL.GL_TEXTURE0 + TEXTURE_UNITS[sampler], target
        self.bind()
        for name, value in parameters.items():
            bare.glTexParameteri(target, getattr(GL, f"GL_TEXTURE_{name.upper()}"), value)

    def bind(self) -> None:
        bare.glActiveTexture(self._unit)
        bare.glBindTexture(self._target, self.handle)

    def delete(self) -> None:
        delete("Textures", self.handle)


class DataTexture:
    """An array that shaders index into with `FETCH`. It is a 2D texture, as WebGL has no buffer textures.

    A texel is four floats for `GL_RGBA32F`, or one integer for `GL_R32I`.
    """

    def __init__(self, sampler: str, texel_format: int) -> None:
        self.texture = GlTexture(
            sampler, GL.GL_TEXTURE_2D, min_filter=GL.GL_NEAREST, mag_filter=GL.GL_NEAREST
        )
        self.size = 0
        """The bytes of the last `write`."""
        self._format, (self._texel_bytes, *self._layout) = texel_format, _TEXELS[texel_format]
        self._allocate(1)

    def write(self, data: NDArray[Any]) -> None:
        """Replace it whole."""
        self.reserve(data.nbytes)
        self.patch(0, data)

    def reserve(self, size: int) -> None:
        """Give it this many bytes, to be filled by `patch`. What it held may be lost."""
        if (lines := -(-size // (self._texel_bytes * TABLE_WIDTH))) > self._lines:
            self._allocate(lines + lines // 4)
        self.size = size

    def patch(self, offset: int, data: NDArray[Any]) -> None:
        """Replace a part of what was written, from this byte on."""
        assert offset + data.nbytes <= self.size
        self.texture.bind()
        address, texel, left = address_of(data), offset // self._texel_bytes, data.nbytes // self._texel_bytes
        while left:  # the rest of a line, whole lines, and the start of another
            y, x = divmod(texel, TABLE_WIDTH)
            width = min(left, TABLE_WIDTH - x)
            height = left // width if width == TABLE_WIDTH else 1
            bare.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, x, y, width, height, *self._layout, address)
            sent = width * height
            address, texel, left = address + sent * self._texel_bytes, texel + sent, left - sent
        tally.uploaded_bytes += data.nbytes

    def delete(self) -> None:
        self.texture.delete()

    def _allocate(self, lines: int) -> None:
        self._lines = lines
        self.texture.bind()
        bare.glTexImage2D(GL.GL_TEXTURE_2D, 0, self._format, TABLE_WIDTH, lines, 0, *self._layout, None)


class VertexArray:
    def __init__(self) -> None:
        self.handle = generate("VertexArrays")

    def attach(
        self, buffer: Buffer, width: int, kind: np.dtype[Any], location: int, *, step: int = 0, start: int = 0
    ) -> None:
        """Read rows of floats, or of bytes that stand for 0 to 1, from the row `start` on.

        Each vertex takes the next row. With a `step`, each instance goes on by so many rows.
        """
        self.bind()
        bare.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer.handle)
        size, number = width * kind.itemsize, GL.GL_UNSIGNED_BYTE if kind == np.uint8 else GL.GL_FLOAT
        bare.glEnableVertexAttribArray(location)
        bare.glVertexAttribPointer(location, width, number, True, size * step, size * start)
        bare.glVertexAttribDivisor(location, step > 0)

    def attach_faces(self, buffer: Buffer) -> None:
        self.bind()
        bare.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, buffer.handle)

    def bind(self) -> None:
        bare.glBindVertexArray(self.handle)

    def delete(self) -> None:
        delete("VertexArrays", self.handle)


class Multisampled:
    """The colour and depth that a view is drawn into before it is resolved."""

    def __init__(self, size: tuple[int, int], color_format: int, depth_format: int, samples: int) -> None:
        self.framebuffer = generate("Framebuffers")
        self._storage = [generate("Renderbuffers") for _ in range(2)]
        samples = min(samples, int(GL.glGetIntegerv(GL.GL_MAX_SAMPLES)))
        bare.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        depth_format = depth_format or GL.GL_DEPTH_COMPONENT24  # depth is only copied between equal formats
        parts = (color_format, GL.GL_COLOR_ATTACHMENT0), (depth_format, GL.GL_DEPTH_ATTACHMENT)
        for storage, (texel_format, attachment) in zip(self._storage, parts, strict=True):
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, storage)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, texel_format, *size)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, storage)
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            self.delete()
            raise DeviceError(
                f"The graphics driver cannot draw a picture of {size[0]} x {size[1]}. "
                "Choose a smaller size or render_scale, or update the driver."
            )

    def delete(self) -> None:
        delete("Framebuffers", self.framebuffer)
        for storage in self._storage:
            delete("Renderbuffers", storage)
