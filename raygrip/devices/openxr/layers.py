"""Quad and cylinder layers, which the runtime's compositor shows under the eyes' pictures."""

from __future__ import annotations

import contextlib
from collections.abc import Container, Iterator
from typing import Any

import xr
from OpenGL import GL

from ..display import Size, Underlay, View
from ..gl.target import Target, take_errors, takes_resolve
from .api import CallError, Result
from .instance import CYLINDER, Instance
from .session import Session
from .swapchain import Swapchain

FINEST, FINE, COARSEST = 2.0, 1.4, 0.95
"""Texels to a pixel of the display. An image is made fine, and is kept for as long as it stays between the
others, as the compositor would make a finer one shimmer."""
LARGEST, SMALLEST = 4096, 16
LOSSES = Result.ERROR_SESSION_LOST, Result.ERROR_INSTANCE_LOST


class _Canvas:
    """One underlay's images. The last that was drawn shows until another is."""

    def __init__(self, swapchain: Swapchain, size: Size) -> None:
        self.swapchain, self.size = swapchain, size
        self.content: object = None
        self.framebuffers: dict[int, int] = {}  # by texture


class Layers:
    """The `Compositor` of one session. An underlay that it does not take is drawn as usual."""

    def __init__(self, instance: Instance, session: Session, color_format: int) -> None:
        self._instance, self._session, self._format = instance, session, color_format
        self.room = instance.most_layers - 1 if color_format != GL.GL_RGB10_A2 else 0
        """How many it can show. The holes need more than two bits of alpha."""
        self.refusal = ""
        """Why it no longer takes any."""
        self.taken: list[Any] = []
        """This frame's layers, from front to back."""
        self.whole: View | None = None
        """This frame's picture for the desktop, if that was asked for and is not the first eye's."""
        self._canvases: dict[object, _Canvas] = {}
        self._pixels_per_radian, self._watched = 0.0, False
        self._target: Target | None = None

    def begin_frame(self, pixels_per_radian: float, watched: bool) -> None:
        self.taken, self.whole = [], None
        self._pixels_per_radian, self._watched = pixels_per_radian, watched

    def take(self, underlay: Underlay) -> bool:
        if len(self.taken) >= self.room or (underlay.radius and CYLINDER not in self._instance.extensions):
            return False
        try:
            canvas = self._canvas_for(underlay)
            if canvas is None or not (canvas.content == underlay.content or self._draw(canvas, underlay)):
                return False
        except CallError as error:
            if error.code in LOSSES:
                raise
            self.give_up(str(error))
            return False
        self.taken.append(self._layer(canvas, underlay))
        return True

    def keep_only(self, keys: Container[object]) -> None:
        for key in [key for key in self._canvases if key not in keys or not self.room]:
            self._drop(key)

    def spectator(self, view: View) -> int:
        if not self._watched:
            return 0
        self._target = self._target or Target(view.size, view.color_format)
        self.whole = self._target.view(view.pose, view.fov)
        return self.whole.framebuffer

    def give_up(self, refusal: str) -> None:
        self.room, self.refusal = 0, refusal

    def close(self) -> None:
        """The swapchains go with the session."""
        for canvas in self._canvases.values():
            _delete_framebuffers(canvas)
        if self._target:
            self._target.delete()

    def _canvas_for(self, underlay: Underlay) -> _Canvas | None:
        """`None` if it is so near that the eyes' own pictures are sharper than any image could be."""
        density = self._pixels_per_radian / max(underlay.distance, 1e-6)
        pixels = [max(SMALLEST, metres * density) for metres in (underlay.width, underlay.height)]

        def serves(size: Size) -> bool:
            return all(COARSEST <= texels / seen <= FINEST for texels, seen in zip(size, pixels, strict=True))

        if (canvas := self._canvases.get(underlay.key)) and serves(canvas.size):
            return canvas
        limits = zip(pixels, self._instance.largest_image, strict=True)
        width, height = (min(round(FINE * seen), most, LARGEST) for seen, most in limits)
        if not serves(size := (width, height)):
            return None
        if canvas:
            self._drop(underlay.key)
        with _for_the_runtime():
            swapchain = Swapchain(self._instance.api, self._session, size, self._format, depth=False)
        canvas = self._canvases[underlay.key] = _Canvas(swapchain, size)
        return canvas

    def _draw(self, canvas: _Canvas, underlay: Underlay) -> bool:
        canvas.content = None
        with _for_the_runtime(), canvas.swapchain.texture() as texture, _for_the_runtime():
            if texture is None:
                return False
            if texture not in canvas.framebuffers:
                canvas.framebuffers[texture] = framebuffer = int(GL.glGenFramebuffers(1))
                if not takes_resolve(framebuffer, {GL.GL_COLOR_ATTACHMENT0: (texture, self._format)}):
                    self.give_up("The graphics driver cannot draw to the runtime's images for them.")
                    return False
            underlay.draw(canvas.framebuffers[texture], canvas.size)
        canvas.content = underlay.content
        return True

    def _layer(self, canvas: _Canvas, underlay: Underlay) -> Any:
        rotation, width, height, radius = (
            underlay.pose.rotation,
            underlay.width,
            underlay.height,
            underlay.radius,
        )
        centre = underlay.pose.position + rotation * (0, 0, radius)  # a cylinder is placed by its axis
        common: dict[str, Any] = {
            "layer_flags": xr.CompositionLayerFlags.BLEND_TEXTURE_SOURCE_ALPHA_BIT,
            "space": self._session.space,
            "sub_image": canvas.swapchain.whole,
            "pose": xr.Posef(xr.Quaternionf(*rotation), xr.Vector3f(*centre)),
        }
        if not radius:
            return xr.CompositionLayerQuad(**common, size=xr.Extent2Df(width, height))
        return xr.CompositionLayerCylinderKHR(
            **common, radius=radius, central_angle=width / radius, aspect_ratio=width / height
        )

    def _drop(self, key: object) -> None:
        _delete_framebuffers(canvas := self._canvases.pop(key))
        with _for_the_runtime():
            canvas.swapchain.destroy()


@contextlib.contextmanager
def _for_the_runtime() -> Iterator[None]:
    """OpenGL's state at each end of the block is the one that the runtime finds around the eyes' images."""
    _tidy()
    try:
        yield
    finally:
        _tidy()


def _tidy() -> None:
    take_errors()
    GL.glDisable(GL.GL_FRAMEBUFFER_SRGB)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)


def _delete_framebuffers(canvas: _Canvas) -> None:
    for framebuffer in canvas.framebuffers.values():
        GL.glDeleteFramebuffers(1, [framebuffer])
