"""Small owners of OpenGL objects. They all go with their context."""

from __future__ import annotations

import ctypes
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from raygrip.xr import DeviceError

TEXTURE_UNITS = {"instances": 0, "order": 1, "shadow_map": 2, "atlas": 3, "quads": 4, "image": 5}
FRAME_BINDING = 0


class Program:
    def __init__(self, vertex: str, fragment: str, *uniforms: str) -> None:
        self._handle = GL.glCreateProgram()
        for name, stage in ((vertex, GL.GL_VERTEX_SHADER), (fragment, GL.GL_FRAGMENT_SHADER)):
            shader = GL.glCreateShader(stage)
            GL.glShaderSource(
                shader, f"#version 330 core\n{_source('common.glsl')}\n#line 1\n{_source(name)}"
            )
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise _refused(name, GL.glGetShaderInfoLog(shader))
            GL.glAttachShader(self._handle, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._handle)
        if not GL.glGetProgramiv(self._handle, GL.GL_LINK_STATUS):
            raise _refused(fragment, GL.glGetProgramInfoLog(self._handle))
        self.use()
        GL.glUniformBlockBinding(
            self._handle, GL.glGetUniformBlockIndex(self._handle, "Frame"), FRAME_BINDING
        )
        for name, unit in TEXTURE_UNITS.items():
            GL.glUniform1i(GL.glGetUniformLocation(self._handle, name), unit)
        self.uniforms = {name: GL.glGetUniformLocation(self._handle, name) for name in uniforms}

    def use(self) -> None:
        GL.glUseProgram(self._handle)


def _source(name: str) -> str:
    return (resources.files(__package__) / "shaders" / name).read_text(encoding="utf-8")


def _refused(name: str, log: bytes) -> DeviceError:
    return DeviceError(
        f"The graphics driver refused {name}. Update it. It said: {log.decode(errors='replace')}"
    )


class Buffer:
    def __init__(self) -> None:
        self.handle = int(GL.glGenBuffers(1))
        self.size = 0
        self.write(np.zeros(4, np.float32))

    def write(self, data: NDArray[Any]) -> None:
        """Replace it whole, which never waits for draws that still read the old contents."""
        GL.glBindBuffer(GL.GL_COPY_WRITE_BUFFER, self.handle)
        GL.glBufferData(GL.GL_COPY_WRITE_BUFFER, data.nbytes, _address(data), GL.GL_DYNAMIC_DRAW)
        self.size = data.nbytes

    def patch(self, offset: int, data: NDArray[Any]) -> None:
        GL.glBindBuffer(GL.GL_COPY_WRITE_BUFFER, self.handle)
        GL.glBufferSubData(GL.GL_COPY_WRITE_BUFFER, offset, data.nbytes, _address(data))

    def delete(self) -> None:
        GL.glDeleteBuffers(1, [self.handle])


def _address(data: NDArray[Any]) -> ctypes.c_void_p:
    assert data.flags.c_contiguous
    return ctypes.c_void_p(data.ctypes.data)


class Texture:
    """It is bound to the texture unit of its sampler."""

    def __init__(self, sampler: str, target: int, **parameters: int) -> None:
        self.handle = int(GL.glGenTextures(1))
        self._unit, self._target = GL.GL_TEXTURE0 + TEXTURE_UNITS[sampler], target
        self.bind()
        for name, value in parameters.items():
            GL.glTexParameteri(target, getattr(GL, f"GL_TEXTURE_{name.upper()}"), value)

    def bind(self) -> None:
        GL.glActiveTexture(self._unit)
        GL.glBindTexture(self._target, self.handle)

    def delete(self) -> None:
        GL.glDeleteTextures([self.handle])


class Table(Buffer):
    """A buffer that shaders index into."""

    def __init__(self, sampler: str, texel_format: int) -> None:
        super().__init__()
        self.texture = Texture(sampler, GL.GL_TEXTURE_BUFFER)
        GL.glTexBuffer(GL.GL_TEXTURE_BUFFER, texel_format, self.handle)

    def delete(self) -> None:
        self.texture.delete()
        super().delete()


class VertexArray:
    """Interleaved float attributes of these widths."""

    def __init__(self, widths: tuple[int, ...]) -> None:
        self.vertices, self.indices = Buffer(), Buffer()
        self._handle = int(GL.glGenVertexArrays(1))
        self.bind()
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.vertices.handle)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self.indices.handle)
        for index, width in enumerate(widths):
            GL.glEnableVertexAttribArray(index)
            offset = ctypes.c_void_p(4 * sum(widths[:index]))
            GL.glVertexAttribPointer(index, width, GL.GL_FLOAT, False, 4 * sum(widths), offset)

    def bind(self) -> None:
        GL.glBindVertexArray(self._handle)

    def delete(self) -> None:
        GL.glDeleteVertexArrays(1, [self._handle])
        self.vertices.delete()
        self.indices.delete()


class Multisampled:
    """The colour and depth that a view is drawn into before it is resolved."""

    def __init__(self, size: tuple[int, int], color_format: int, depth_format: int, samples: int) -> None:
        self.framebuffer = int(GL.glGenFramebuffers(1))
        self._storage = [int(GL.glGenRenderbuffers(1)) for _ in range(2)]
        samples = min(samples, int(GL.glGetIntegerv(GL.GL_MAX_SAMPLES)))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        depth_format = depth_format or GL.GL_DEPTH_COMPONENT24  # depth is only copied between equal formats
        parts = (color_format, GL.GL_COLOR_ATTACHMENT0), (depth_format, GL.GL_DEPTH_ATTACHMENT)
        for storage, (texel_format, attachment) in zip(self._storage, parts, strict=True):
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, storage)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, texel_format, *size)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, storage)

    def delete(self) -> None:
        GL.glDeleteFramebuffers(1, [self.framebuffer])
        GL.glDeleteRenderbuffers(len(self._storage), self._storage)
