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

from ..device import Fov, NoHeadsetError, View
from .api import Api, CallError, Result, filled
from .instance import Instance
from .session import STEREO, Session, to_pose

# The runtime reads every format but the first as linear, which 8 bits hold badly.
_FORMATS = (GL.GL_SRGB8_ALPHA8, GL.GL_RGBA16F, GL.GL_RGBA16, GL.GL_RGB10_A2, GL.GL_RGBA8)
_IMAGE_WAIT_NS = 100_000_000  # short waits, so that Ctrl-C gets through


class Swapchain:
    """One eye's images. They have one sample each: the renderer resolves its own multisampling."""

    def __init__(self, api: Api, session: Session, eye: Any, color_format: int) -> None:
        self._api = api
        self.size = width, height = eye.recommended_image_rect_width, eye.recommended_image_rect_height
        usage = xr.SwapchainUsageFlags
        info = xr.SwapchainCreateInfo(
            usage_flags=usage.COLOR_ATTACHMENT_BIT | usage.TRANSFER_DST_BIT | usage.TRANSFER_SRC_BIT,
            format=color_format,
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
    def texture(self) -> Iterator[int]:
        """Where Ctrl-C cuts the wait short, the image stays acquired and serves the next frame."""
        api, ready = self._api, False
        if not self._acquired:
            self._acquired = True
            api.xrAcquireSwapchainImage(self._handle, None, byref(self._index))
        try:
            while not ready:
                ready = api.xrWaitSwapchainImage(self._handle, self._wait_info) != Result.TIMEOUT_EXPIRED
            yield self._textures[self._index.value]
        finally:
            self._acquired = False
            try:
                api.xrReleaseSwapchainImage(self._handle, None)
            except CallError:  # after an interrupt, only the runtime knows whether the wait had ended
                self._acquired = True
                if ready:
                    raise


class Stereo:
    def __init__(self, instance: Instance, session: Session, rebind: Callable[[], None]) -> None:
        api = self._api = instance.api
        self._session, self._rebind = session, rebind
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
        self._swapchains = [Swapchain(api, session, eye, self._format) for eye in eyes]
        self._locate_info = xr.ViewLocateInfo(STEREO, 0, session.space)
        self._view_state, self._views = xr.ViewState(), filled(xr.View, len(eyes))
        self._layer_views = filled(xr.CompositionLayerProjectionView, len(eyes))
        for layer_view, swapchain in zip(self._layer_views, self._swapchains, strict=True):
            layer_view.sub_image = swapchain.whole
        self._layer = xr.CompositionLayerProjection(space=session.space)
        self._layer.view_count = len(eyes)
        self._layer._views = ctypes.cast(self._layer_views, ctypes.POINTER(xr.CompositionLayerProjectionView))
        rebind()
        self._framebuffers = [int(GL.glGenFramebuffers(1)) for _ in eyes]

    def draw(self, paint: Callable[[list[View]], None]) -> Any:
        """Have the eyes painted, and return the layer to submit, or `None` if they cannot be located."""
        self._locate_info.display_time = self._session.display_time
        self._api.xrLocateViews(
            self._session.handle,
            self._locate_info,
            self._view_state,
            len(self._views),
            c_uint32(),
            self._views,
        )
        poses = [to_pose(eye.pose, self._view_state._view_state_flags) for eye in self._views]
        if not all(pose.valid for pose in poses):
            return None
        with contextlib.ExitStack() as acquired:
            textures = [acquired.enter_context(swapchain.texture()) for swapchain in self._swapchains]
            self._rebind()
            views = []
            for index, (eye, framebuffer) in enumerate(zip(self._views, self._framebuffers, strict=True)):
                GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
                GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, textures[index], 0)
                angles = eye.fov.angle_left, eye.fov.angle_right, eye.fov.angle_up, eye.fov.angle_down
                fov, size = Fov(*map(math.tan, angles)), self._swapchains[index].size
                views.append(View(poses[index], fov, size, framebuffer, self._format))
                self._layer_views[index].pose, self._layer_views[index].fov = eye.pose, eye.fov
            paint(views)
        return self._layer

    def close(self) -> None:
        """The swapchains go with the session."""
        self._rebind()
        GL.glDeleteFramebuffers(len(self._framebuffers), self._framebuffers)
