"""The two eyes: their swapchains, and the layers that show them."""

from __future__ import annotations

import contextlib
import ctypes
import math
from collections.abc import Callable
from ctypes import c_int64, c_uint32
from typing import Any

import numpy as np
import xr
from numpy.typing import NDArray
from OpenGL import GL

from raygrip.xr.device import NoHeadsetError
from raygrip.xr.input import Pose
from raygrip.xr.options import HeadsetOptions

from ..display import EYES, FAR, NEAR, Fov, Size, View
from ..gl.cards import card_name, sharing_advice
from ..gl.target import take_errors, takes_resolve
from .api import CallError, Result, filled
from .instance import DEPTH, MASK, Instance
from .layers import Layers
from .locator import to_pose
from .session import STEREO, Blend, Session
from .swapchain import Swapchain

# The runtime reads every format but the first as linear, which 8 bits hold badly.
_FORMATS = (GL.GL_SRGB8_ALPHA8, GL.GL_RGBA16F, GL.GL_RGBA16, GL.GL_RGB10_A2, GL.GL_RGBA8)
# The scene is drawn with the same format, so 16 bits would not do.
_DEPTH_FORMATS = (GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH24_STENCIL8, GL.GL_DEPTH_COMPONENT32F)
_SOLID, _BLENDED = xr.CompositionLayerFlags.NONE, xr.CompositionLayerFlags.BLEND_TEXTURE_SOURCE_ALPHA_BIT


class Stereo:
    def __init__(self, instance: Instance, session: Session, options: HeadsetOptions) -> None:
        api = self._api = instance.api
        self._instance, self._session = instance, session
        offered = api.enumerate("xrEnumerateSwapchainFormats", c_int64, session.handle)
        self._format = next((int(candidate) for candidate in _FORMATS if candidate in offered), 0)
        if not self._format:
            raise NoHeadsetError(f"{instance.runtime} offers no RGBA image format. Try another runtime.")
        eyes = api.enumerate(
            "xrEnumerateViewConfigurationViews",
            xr.ViewConfigurationView,
            api.instance,
            instance.system,
            STEREO,
        )
        self.sizes = [_scaled(eye, options.render_scale) for eye in eyes]
        self._colors = [Swapchain(api, session, size, self._format, depth=False) for size in self.sizes]
        self._depths: list[Swapchain] = []
        self.depth_format = 0
        self.depth_refusal = ""
        """Why depth is no longer submitted."""
        for candidate in _DEPTH_FORMATS if options.depth and DEPTH in instance.extensions else ():
            if candidate in offered and not self._depths:
                with contextlib.suppress(CallError):  # depth only helps the runtime to reproject
                    self._depths = [
                        Swapchain(api, session, size, candidate, depth=True) for size in self.sizes
                    ]
                    self.depth_format = int(candidate)
        self._see_through = session.blend_mode != Blend.OPAQUE
        self._locate_info = xr.ViewLocateInfo(STEREO, 0, session.space)
        self._view_state, self._views = xr.ViewState(), filled(xr.View, len(eyes))
        self._layer = self._make_layer()
        self.layers = Layers(instance, session, self._format)
        self._display_height = eyes[0].recommended_image_rect_height
        self._framebuffers: dict[tuple[int, int, int], int] = {}
        self._masks: list[NDArray[np.float32] | None] = []

    def draw(self, paint: Callable[[list[View]], None], *, watched: bool) -> list[Any]:
        """Have the eyes painted, and return the layers to submit, if there is anything to show.

        `watched` says that the first eye's picture is also wanted for the mirror.
        """
        poses = self._locate()
        if not poses:
            return []
        with contextlib.ExitStack() as acquired:
            textures = []
            for swapchain in (*self._colors, *self._depths):
                if (texture := acquired.enter_context(swapchain.texture())) is None:
                    return []
                textures.append(texture)
            take_errors()  # runtimes leave some, which PyOpenGL would blame on our next call
            if self._session.mask_changed:
                self._session.mask_changed, self._masks = False, list(map(self._mask, range(len(poses))))
            try:
                views = self._aim(poses, textures)
                self.layers.begin_frame(self._display_height / (views[0].fov.up - views[0].fov.down), watched)
                paint(views)
            finally:
                # SteamVR copies the images under the state that it finds, which must not vary.
                GL.glDisable(GL.GL_FRAMEBUFFER_SRGB)
                GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        # Colours are premultiplied, as the runtime assumes.
        self._layer.layer_flags = _BLENDED if self._see_through or self.layers.taken else _SOLID
        return [*reversed(self.layers.taken), self._layer]

    def drop_depth(self, refusal: str) -> None:
        """Its swapchains stay until the session ends, unused."""
        self._depths, self.depth_format, self.depth_refusal = [], 0, refusal
        for layer_view in self._layer_views:
            layer_view._next = None

    def close(self) -> None:
        """The swapchains go with the session."""
        self._api.rebind()
        take_errors()
        self.layers.close()
        for framebuffer in self._framebuffers.values():
            GL.glDeleteFramebuffers(1, [framebuffer])

    def _make_layer(self) -> Any:
        self._layer_views = filled(xr.CompositionLayerProjectionView, len(self.sizes))
        self._depth_infos = filled(xr.CompositionLayerDepthInfoKHR, len(self._depths))
        for layer_view, swapchain in zip(self._layer_views, self._colors, strict=True):
            layer_view.sub_image = swapchain.whole
        for layer_view, info, swapchain in zip(
            self._layer_views, self._depth_infos, self._depths, strict=False
        ):
            info.sub_image, info.min_depth, info.max_depth = swapchain.whole, 0.0, 1.0
            info.near_z, info.far_z = NEAR, FAR
            layer_view._next = ctypes.addressof(info)
        layer = xr.CompositionLayerProjection(space=self._session.space)
        layer.view_count = len(self.sizes)
        layer._views = ctypes.cast(self._layer_views, ctypes.POINTER(xr.CompositionLayerProjectionView))
        return layer

    def _locate(self) -> list[Pose]:
        """The eyes' poses, if all are valid."""
        info, state, views = self._locate_info, self._view_state, self._views
        info.display_time = self._session.display_time
        try:
            self._api.xrLocateViews(self._session.handle, info, state, len(views), c_uint32(), views)
        except CallError as error:
            if error.code != Result.ERROR_TIME_INVALID:
                raise
            return []
        poses = [to_pose(eye.pose, state._view_state_flags) for eye in views]
        return poses if all(pose.valid for pose in poses) else []

    def _mask(self, eye: int) -> NDArray[np.float32] | None:
        """pyopenxr's own wrapper passes no buffers."""
        if MASK not in self._instance.extensions:
            return None
        mask = xr.VisibilityMaskKHR()
        arguments = self._session.handle, STEREO, eye, xr.VisibilityMaskTypeKHR.HIDDEN_TRIANGLE_MESH, mask
        try:
            self._api.xrGetVisibilityMaskKHR(*arguments)
            vertices = np.zeros((mask.vertex_count_output, 2), np.float32)
            indices = np.zeros(mask.index_count_output, np.uint32)
            mask.vertex_capacity_input, mask.index_capacity_input = len(vertices), len(indices)
            mask.vertices = vertices.ctypes.data_as(ctypes.POINTER(xr.Vector2f))
            mask.indices = indices.ctypes.data_as(ctypes.POINTER(c_uint32))
            self._api.xrGetVisibilityMaskKHR(*arguments)
            corners: NDArray[np.float32] = vertices[indices[: mask.index_count_output]]
        except (CallError, IndexError):  # it only saves time
            return None
        return corners if len(corners) else None

    def _aim(self, poses: list[Pose], textures: list[int]) -> list[View]:
        colors, depths = textures[: len(poses)], textures[len(poses) :] or [0] * len(poses)
        framebuffers = list(map(self._framebuffer, colors, depths))
        if all(framebuffers):
            return list(map(self._view, range(len(poses)), poses, framebuffers))
        if not self._depths:
            runtime = self._instance.runtime
            raise NoHeadsetError(f"The images of {runtime} cannot be drawn to. {sharing_advice(card_name())}")
        self.drop_depth("The graphics driver cannot draw to the runtime's depth images.")
        return self._aim(poses, colors)

    def _framebuffer(self, color: int, depth: int) -> int:
        """One for each pair of images, which is tried when it is first used. 0 if it does not work."""
        key = color, depth, self.depth_format
        if key not in self._framebuffers:
            self._framebuffers[key] = framebuffer = int(GL.glGenFramebuffers(1))
            parts = {GL.GL_COLOR_ATTACHMENT0: (color, self._format)}
            if depth:
                parts[GL.GL_DEPTH_ATTACHMENT] = depth, self.depth_format
            if not takes_resolve(framebuffer, parts):
                GL.glDeleteFramebuffers(1, [framebuffer])
                self._framebuffers[key] = 0
        return self._framebuffers[key]

    def _view(self, index: int, pose: Pose, framebuffer: int) -> View:
        eye, submitted = self._views[index], self._layer_views[index]
        submitted.pose, submitted.fov = eye.pose, eye.fov
        turn = submitted.pose.orientation
        turn.x, turn.y, turn.z, turn.w = pose.rotation  # normalised, as it is drawn
        angles = eye.fov.angle_left, eye.fov.angle_right, eye.fov.angle_up, eye.fov.angle_down
        fov, size = Fov(*map(math.tan, angles)), self.sizes[index]
        formats = self._format, self.depth_format
        return View(
            pose,
            fov,
            size,
            framebuffer,
            *formats,
            self._see_through,
            self._masks[index],
            self.layers,
            EYES[index],
        )


def _scaled(eye: Any, scale: float) -> Size:
    width, height = eye.recommended_image_rect_width, eye.recommended_image_rect_height
    scale = min(scale, eye.max_image_rect_width / width, eye.max_image_rect_height / height)
    return max(1, round(width * scale)), max(1, round(height * scale))
