"""The images that the runtime lends for one eye's colour or depth, or for a layer."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from ctypes import byref, c_uint32

import xr

from ..display import Size
from .api import Api, CallError, Result
from .session import Session

_IMAGE_WAIT_NS = 100_000_000  # short waits, so that Ctrl-C gets through
_IMAGE_WAITS = 5


class Swapchain:
    """Its images have one sample each: the renderer resolves its own multisampling."""

    def __init__(self, api: Api, session: Session, size: Size, texel_format: int, *, depth: bool) -> None:
        self._api = api
        width, height = size
        usage = xr.SwapchainUsageFlags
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
            try:
                api.xrAcquireSwapchainImage(self._handle, None, byref(self._index))
            except CallError:
                self._acquired = False
                raise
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

    def destroy(self) -> None:
        """Otherwise it goes with the session."""
        self._api.xrDestroySwapchain(self._handle)

    def _release(self, ready: bool) -> None:
        self._acquired = False
        try:
            self._api.xrReleaseSwapchainImage(self._handle, None)
        except CallError:  # after an interrupt, only the runtime knows whether the wait had ended
            self._acquired = True
            if ready:
                raise
