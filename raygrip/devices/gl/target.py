"""Framebuffers that the renderer draws into, and the ways their pictures leave them."""

from __future__ import annotations

from typing import Self

import numpy as np
from OpenGL import GL

from raygrip.xr.device import DeviceError
from raygrip.xr.input import Pose

from ..display import WINDOW, Fov, Pixels, Size, View


class Target:
    """A picture of our own."""

    def __init__(self, size: Size, color_format: int = GL.GL_SRGB8_ALPHA8) -> None:
        most = int(GL.glGetIntegerv(GL.GL_MAX_RENDERBUFFER_SIZE))
        if max(size) > most:
            raise DeviceError(
                f"A picture of {size[0]} x {size[1]} is too large. This driver allows {most} a side."
            )
        self.size, self._format = size, int(color_format)
        self._color = int(GL.glGenRenderbuffers(1))
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, self._color)
        GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, color_format, *size)
        self._framebuffer = int(GL.glGenFramebuffers(1))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glFramebufferRenderbuffer(
            GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, self._color
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.delete()

    def view(self, pose: Pose, fov: Fov, viewers: int = WINDOW) -> View:
        return View(pose, fov, self.size, self._framebuffer, self._format, viewers=viewers)

    def read(self) -> Pixels:
        width, height = self.size
        GL.glDisable(GL.GL_FRAMEBUFFER_SRGB)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._framebuffer)
        data = GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        return np.frombuffer(data, np.uint8).reshape(height, width, 4)[::-1].copy()

    def delete(self) -> None:
        GL.glDeleteFramebuffers(1, [self._framebuffer])
        GL.glDeleteRenderbuffers(1, [self._color])


def take_errors() -> list[int]:
    errors: list[int] = []
    while len(errors) < 16 and (error := int(GL.glGetError())):  # a lost context never stops giving them
        errors.append(error)
    return errors


def takes_resolve(framebuffer: int, parts: dict[int, tuple[int, int]]) -> bool:
    """Attach a texture of a format at each attachment, and try to resolve a multisampled pixel into them."""
    source = int(GL.glGenFramebuffers(1))
    samples = [int(GL.glGenRenderbuffers(1)) for _ in parts]
    buffers = GL.GL_COLOR_BUFFER_BIT | (GL.GL_DEPTH_BUFFER_BIT if GL.GL_DEPTH_ATTACHMENT in parts else 0)
    try:
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, source)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, framebuffer)
        for storage, (attachment, (texture, texel_format)) in zip(samples, parts.items(), strict=True):
            GL.glFramebufferTexture(GL.GL_DRAW_FRAMEBUFFER, attachment, texture, 0)
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, storage)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, 4, texel_format, 1, 1)
            GL.glFramebufferRenderbuffer(GL.GL_READ_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, storage)
        if GL.glCheckFramebufferStatus(GL.GL_DRAW_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            return False
        GL.glBlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, buffers, GL.GL_NEAREST)
        return not take_errors()  # a program may have turned PyOpenGL's own checks off
    except GL.GLError:
        return False
    finally:
        GL.glDeleteFramebuffers(1, [source])
        GL.glDeleteRenderbuffers(len(samples), samples)


def copy_to_window(view: View, window: Size, left: int = 0) -> None:
    """Fill the window, or a part of this size from `left` on, with the middle of the view's picture."""
    width, height = view.size
    scale = min(width / window[0], height / window[1])
    x, y = round((width - window[0] * scale) / 2), round((height - window[1] * scale) / 2)
    # An sRGB picture is encoded already, and is copied as it is. Any other is linear.
    (GL.glDisable if view.color_format == GL.GL_SRGB8_ALPHA8 else GL.glEnable)(GL.GL_FRAMEBUFFER_SRGB)
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, view.framebuffer)
    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, 0)
    smoothing = GL.GL_NEAREST if view.size == window else GL.GL_LINEAR
    GL.glBlitFramebuffer(
        x, y, width - x, height - y, left, 0, left + window[0], window[1], GL.GL_COLOR_BUFFER_BIT, smoothing
    )
