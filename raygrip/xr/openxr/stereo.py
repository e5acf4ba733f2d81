"""The two eyes: their swapchains, and the layer that shows them."""

from __future__ import annotations

import contextlib
import ctypes
import math
from collections.abc import Callable, Iterator
from ctypes import byref, c_int64, c_uint32
from typing import Any

import xr
from OpenGL import GL

from ..device import FAR, NEAR, Fov, NoHeadsetError, Size, View
from ..input import Pose
from .api import Api, CallError, Result, filled
from .instance import DEPTH, Instance
from .locator import to_pose
from .session import STEREO, Blend, Session

# The runtime reads every format but the first as linear, which 8 bits hold badly.
_FORMATS = (GL.GL_SRGB8_ALPHA8, GL.GL_RGBA16F, GL.GL_RGBA16, GL.GL_RGB10_A2, GL.GL_RGBA8)
_IMAGE_WAIT_NS = 100_000_000  # short waits, so that Ctrl-C gets through
_IMAGE_WAITS = 5
# The scene is drawn with the same format, so 16 bits would not do.
_DEPTH_FORMATS = (GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH24_STENCIL8, GL.GL_DEPTH_COMPONENT32F)


class Swapchain:
    """One eye's images. They have one sample each: the renderer resolves its own multisampling."""

    def __init__(self, api: Api, session: Session, size: Size, texel_format: int) -> None:
        self._api = api
        width, height = size
        usage = xr.SwapchainUsageFlags
        depth = texel_format in _DEPTH_FORMATS
        role = usage.DEPTH_STENCIL_ATTACHMENT_BIT if depth else usage.COLOR_ATTACHMENT_BIT
        info = xr.SwapchainCreateInfo(
            usage_flags=role | usage.TRANSFER_DST_BIT | usage.TRANSFER_SRC_BIT,
            format=texel_format,
            width=width,
            height=height,
            sample_count=1,
            face_count=1,
            array_size=1,
            mip_count=1,
        )
        self._handle = api.create("xrCreateSwapchain", xr.Swapchain, session.handle, info)
        images = api.enumerate(
            "xrEnumerateSwapchainImages",
            xr.SwapchainImageOpenGLKHR,
            self._handle,
            as_base=xr.SwapchainImageBaseHeader,
        )
        self._textures = [image.image for image in images]
        self._index, self._acquired = c_uint32(), False
        self._wait_info = xr.SwapchainImageWaitInfo(_IMAGE_WAIT_NS)
        self.whole = xr.SwapchainSubImage(
            self._handle, xr.Rect2Di(xr.Offset2Di(), xr.Extent2Di(width, height))
        )

    @contextlib.contextmanager
    def texture(self) -> Iterator[int | None]:
        """`None` if no image comes in time. Then, as after Ctrl-C, it stays acquired for the next frame."""
        api, ready, timed_out = self._api, False, False
        if not self._acquired:
            self._acquired = True
            api.xrAcquireSwapchainImage(self._handle, None, byref(self._index))
        try:
            ready = any(
                api.xrWaitSwapchainImage(self._handle, self._wait_info) != Result.TIMEOUT_EXPIRED
                for _ in range(_IMAGE_WAITS)
            )
            timed_out = not ready
            yield self._textures[self._index.value] if ready else None
        finally:
            if not timed_out:
                self._release(ready)

    def _release(self, ready: bool) -> None:
        self._acquired = False
        try:
            self._api.xrReleaseSwapchainImage(self._handle, None)
        except CallError:  # after an interrupt, only the runtime knows whether the wait had ended
            self._acquired = True
            if ready:
                raise


class Stereo:
    def __init__(self, instance: Instance, session: Session, render_scale: float) -> None:
        api = self._api = instance.api
        self._session = session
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
        self.sizes = [_scaled(eye, render_scale) for eye in eyes]
        self._colors = [Swapchain(api, session, size, self._format) for size in self.sizes]
        self._depths: list[Swapchain] = []
        self.depth_format = 0
        for candidate in _DEPTH_FORMATS if DEPTH in instance.extensions else ():
            if candidate in offered and not self._depths:
                with contextlib.suppress(CallError):  # depth only helps the runtime to reproject
                    self._depths = [Swapchain(api, session, size, candidate) for size in self.sizes]
                    self.depth_format = int(candidate)
        self._see_through = session.blend_mode != Blend.OPAQUE
        self._locate_info = xr.ViewLocateInfo(STEREO, 0, session.space)
        self._view_state, self._views = xr.ViewState(), filled(xr.View, len(eyes))
        self._layer = self._make_layer()
        self._framebuffers = [int(GL.glGenFramebuffers(1)) for _ in eyes]

    def draw(self, paint: Callable[[list[View]], None]) -> Any:
        """Have the eyes painted, and return the layer to submit, or `None` if there is nothing to show."""
        poses = self._locate()
        if not poses:
            return None
        with contextlib.ExitStack() as acquired:
            textures = []
            for swapchain in (*self._colors, *self._depths):
                if (texture := acquired.enter_context(swapchain.texture())) is None:
                    return None
                textures.append(texture)
            paint([self._view(index, pose, textures) for index, pose in enumerate(poses)])
        return self._layer

    def close(self) -> None:
        """The swapchains go with the session."""
        self._api.rebind()
        GL.glDeleteFramebuffers(len(self._framebuffers), self._framebuffers)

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
        if self._see_through:  # colours are premultiplied, as the runtime assumes
            layer.layer_flags = xr.CompositionLayerFlags.BLEND_TEXTURE_SOURCE_ALPHA_BIT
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

    def _view(self, index: int, pose: Pose, textures: list[int]) -> View:
        eye, framebuffer, submitted = self._views[index], self._framebuffers[index], self._layer_views[index]
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, textures[index], 0)
        if self._depths:
            depth = textures[len(self._colors) + index]
            GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, depth, 0)
        submitted.pose, submitted.fov = eye.pose, eye.fov
        turn = submitted.pose.orientation
        turn.x, turn.y, turn.z, turn.w = pose.rotation  # normalised, as it is drawn
        angles = eye.fov.angle_left, eye.fov.angle_right, eye.fov.angle_up, eye.fov.angle_down
        fov, size = Fov(*map(math.tan, angles)), self.sizes[index]
        return View(pose, fov, size, framebuffer, self._format, self.depth_format, self._see_through)


def _scaled(eye: Any, scale: float) -> Size:
    width, height = eye.recommended_image_rect_width, eye.recommended_image_rect_height
    scale = min(scale, eye.max_image_rect_width / width, eye.max_image_rect_height / height)
    return max(1, round(width * scale)), max(1, round(height * scale))
