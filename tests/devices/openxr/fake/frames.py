"""The fake's frames, with swapchains of real OpenGL textures and canted, lopsided eyes."""

import ctypes
import math
from ctypes import c_float, c_int, c_int64, c_uint32
from types import SimpleNamespace

import xr
from OpenGL import GL

import raygrip as rg
from raygrip.devices.gl.current import current

from .core import CYLINDER, Core, Result, State, Type, chain, require, two_calls

_get_error = GL.glGetError  # as tests count the app's own calls of it

ORDER = Result.ERROR_CALL_ORDER_INVALID
EYE_SIZE, MOST_SIZE = (96, 80), (144, 160)
EYES = [
    (rg.Vec3(-0.03, 1.6, 0), rg.Quat.from_euler(yaw_deg=10), (-0.9, 0.7, 0.75, -0.85)),
    (rg.Vec3(0.03, 1.6, 0), rg.Quat.from_euler(yaw_deg=-10), (-0.7, 0.9, 0.75, -0.85)),
]


def posef(position, rotation):
    return xr.Posef(xr.Quaternionf(*rotation), xr.Vector3f(*position))


class Frames(Core):
    def __init__(self):
        super().__init__()
        self.formats = [GL.GL_RGBA16F, GL.GL_SRGB8_ALPHA8, GL.GL_DEPTH_COMPONENT16, GL.GL_DEPTH_COMPONENT32F]
        self.blend_modes = [xr.EnvironmentBlendMode.OPAQUE]
        self.period, self.display_time = 11_111_111, 0
        self.should_render = self.head_valid = True
        self.image_timeouts = 0
        self.rates, self.rate = [72.0, 90.0, 120.0], 90.0
        self.masks = [[], []]
        """Each eye's hidden triangles, as a list of their corners."""
        self.stores_as = {}
        """The formats that its textures really have, in place of those that were asked for."""
        self.refuses_depth = self.refuses_underlays = self.minds_gl_errors = False
        self.paces_headless = False
        """Virtual Desktop has frames in a headless session. Monado's wait does nothing there."""
        self.gl_states = []
        """At each frame's end: whether sRGB conversion is on, and the bound framebuffer."""
        self.frames = []
        """What each frame submitted: the eyes' layer, with those that are `under` it, or None."""

    def _require_context(self):
        """Only the thread on which it is current can see it."""
        require(self.headless or current(), "no current context")

    def xrEnumerateEnvironmentBlendModes(self, instance, system, views, capacity, count, array):
        two_calls(self.blend_modes, c_int, capacity, count, array)

    def xrEnumerateViewConfigurationViews(self, instance, system, views, capacity, count, array):
        def fill(view, _):
            view.recommended_image_rect_width, view.recommended_image_rect_height = EYE_SIZE
            view.max_image_rect_width, view.max_image_rect_height = MOST_SIZE

        two_calls(EYES, xr.ViewConfigurationView, capacity, count, array, fill)

    def xrEnumerateSwapchainFormats(self, session, capacity, count, array):
        two_calls(self.formats, c_int64, capacity, count, array)

    def xrCreateSwapchain(self, session, info, made):
        self._require_context()
        _get_error()  # or PyOpenGL would blame the fake's own calls for one that a test has planted
        info = xr.SwapchainCreateInfo.from_address(info)
        size = info.width, info.height
        require(info.format in self.formats, "that format was not offered")
        require(info.sample_count == info.array_size == 1, "multisampled, or an array")
        require(0 < min(size) <= max(size) <= self.largest_image, "too large, or empty")
        textures = [int(GL.glGenTextures(1)) for _ in range(3)]
        for texture in textures:
            GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
            GL.glTexStorage2D(GL.GL_TEXTURE_2D, 1, self.stores_as.get(info.format, info.format), *size)
        images = SimpleNamespace(textures=textures, size=size, format=info.format, index=0, step="free")
        images.released, images.context = None, current()
        self.make(made, session, images)

    def xrDestroySwapchain(self, swapchain):
        self._require_context()
        GL.glDeleteTextures(self.thing(swapchain).textures)
        self.destroy(swapchain)

    def xrEnumerateSwapchainImages(self, swapchain, capacity, count, array):
        self._require_context()

        def fill(image, texture):
            image.image = texture

        two_calls(self.thing(swapchain).textures, xr.SwapchainImageOpenGLKHR, capacity, count, array, fill)

    def _move(self, swapchain, before, after):
        self._require_context()
        self.require_running()
        images = self.thing(swapchain)
        require(
            not (self.minds_gl_errors and GL.glGetError()), "an OpenGL error", Result.ERROR_RUNTIME_FAILURE
        )
        require(images.context.is_current, "another context is current")
        require(images.step == before, f"the image is {images.step}", ORDER)
        images.step = after
        return images

    def xrAcquireSwapchainImage(self, swapchain, info, index):
        images = self._move(swapchain, "free", "acquired")
        images.index = c_uint32.from_address(index).value = (images.index + 1) % 3

    def xrWaitSwapchainImage(self, swapchain, info):
        require(xr.SwapchainImageWaitInfo.from_address(info).timeout > 0, "no time to wait")
        late, self.image_timeouts = self.image_timeouts > 0, max(0, self.image_timeouts - 1)
        self._move(swapchain, "acquired", "acquired" if late else "ready")
        return Result.TIMEOUT_EXPIRED if late else 0

    def xrReleaseSwapchainImage(self, swapchain, info):
        images = self._move(swapchain, "ready", "free")
        images.released = images.textures[images.index]

    def xrWaitFrame(self, session, info, state):
        self.require_running()
        if self.headless and not self.paces_headless:
            return
        require(not self.waited, "a second wait would block for ever", ORDER)
        self.waited, state = True, xr.FrameState.from_address(state)
        self.display_time = max(self.display_time, self.now()) + self.period
        state.predicted_display_time = self.display_time
        state.predicted_display_period = self.period
        visible = self.state in (State.VISIBLE, State.FOCUSED) and not self.headless
        state.should_render = self.should_render and visible
        self._wanted = bool(state.should_render)

    def xrBeginFrame(self, session, info):
        self._require_context()
        self.require_running()
        require(self.waited, "no wait came before", ORDER)
        discarded, self.waited, self.begun = self.begun, False, True
        return Result.FRAME_DISCARDED if discarded else 0

    def xrLocateViews(self, session, info, state, capacity, count, array):
        def fill(view, eye):
            view.pose = posef(*eye[:2]) if self.head_valid else posef([math.nan] * 3, [math.nan] * 4)
            view.fov = xr.Fovf(*eye[2])

        require(xr.ViewLocateInfo.from_address(info).display_time == self.display_time, "another time")
        xr.ViewState.from_address(state)._view_state_flags = 15 * self.head_valid
        two_calls(EYES, xr.View, capacity, count, array, fill)

    def xrEndFrame(self, session, info):
        self._require_context()
        self.require_running()
        require(self.begun, "no frame was begun", ORDER)
        info, self.begun, self.synchronized = xr.FrameEndInfo.from_address(info), False, True
        require(info.display_time == self.display_time, "not the predicted time")
        if not self.headless:
            _get_error()
            bound = GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING)
            self.gl_states.append((bool(GL.glIsEnabled(GL.GL_FRAMEBUFFER_SRGB)), int(bound)))
        require(info._environment_blend_mode in self.blend_modes, "that blend mode was not offered")
        require(self._wanted or not info.layer_count, "a layer that was not wanted")
        require(info.layer_count <= self.most_layers, "too many layers", Result.ERROR_LAYER_LIMIT_EXCEEDED)
        layer = self._layer(info) if info.layer_count else None
        if layer and (
            (layer.eyes[0].depth and self.refuses_depth) or (layer.under and self.refuses_underlays)
        ):
            return Result.ERROR_LAYER_INVALID
        self.frames.append(layer)
        return 0

    def xrGetVisibilityMaskKHR(self, session, views, eye, kind, mask):
        require(kind & 0xFFFF_FFFF == xr.VisibilityMaskTypeKHR.HIDDEN_TRIANGLE_MESH, "another kind of mask")
        corners, mask = self.masks[eye & 0xFFFF_FFFF], xr.VisibilityMaskKHR.from_address(mask)
        mask.vertex_count_output = mask.index_count_output = len(corners)
        if mask.vertex_capacity_input and mask.index_capacity_input:
            require(min(mask.vertex_capacity_input, mask.index_capacity_input) >= len(corners), "no room")
            for index, corner in enumerate(corners):  # stored backwards, so that the indices matter
                mask.indices[index] = len(corners) - 1 - index
                mask.vertices[mask.indices[index]] = xr.Vector2f(*corner)

    def xrEnumerateDisplayRefreshRatesFB(self, session, capacity, count, array):
        two_calls(self.rates, c_float, capacity, count, array)

    def xrGetDisplayRefreshRateFB(self, session, rate):
        c_float.from_address(rate).value = self.rate

    def xrRequestDisplayRefreshRateFB(self, session, rate):
        require(rate in (0, *self.rates), "that rate was not offered")
        self.events.append(xr.EventDataDisplayRefreshRateChangedFB(self.rate, rate))
        self.rate, self.period = rate, round(1e9 / rate)

    def _layer(self, info):
        *under, top = info._layers[: info.layer_count]
        layer = ctypes.cast(top, ctypes.POINTER(xr.CompositionLayerProjection))[0]
        require(layer._type == Type.COMPOSITION_LAYER_PROJECTION and layer.view_count == 2, "a bad layer")
        eyes = []
        for view, (position, rotation, fov) in zip(layer._views[:2], EYES, strict=True):
            sent = [*view.pose.position, *view.pose.orientation, *(ctypes.c_float * 4).from_buffer(view.fov)]
            require(math.dist(sent, [*position, *rotation, *fov]) < 1e-5, "not the eye that was located")
            eye = SimpleNamespace(color=self._image(view.sub_image), depth=None)
            if address := chain(ctypes.addressof(view)).get(Type.COMPOSITION_LAYER_DEPTH_INFO_KHR):
                require("XR_KHR_composition_layer_depth" in self.enabled, "depth is not enabled")
                depth = xr.CompositionLayerDepthInfoKHR.from_address(address)
                require((depth.min_depth, depth.max_depth) == (0, 1), "a bad range of depths")
                eye.depth, eye.near, eye.far = self._image(depth.sub_image), depth.near_z, depth.far_z
            eyes.append(eye)
        return SimpleNamespace(
            eyes=eyes,
            flags=layer._layer_flags,
            blend_mode=info._environment_blend_mode,
            under=list(map(self._underlay, under)),
        )

    def _underlay(self, pointer):
        """A cylinder's position is that of its axis, and a quad has no radius."""
        if pointer[0]._type == Type.COMPOSITION_LAYER_QUAD:
            layer = ctypes.cast(pointer, ctypes.POINTER(xr.CompositionLayerQuad))[0]
            width, height, radius = layer.size.width, layer.size.height, 0
        else:
            require(pointer[0]._type == Type.COMPOSITION_LAYER_CYLINDER_KHR, "a layer of an unknown type")
            require(CYLINDER in self.enabled, "cylinders are not enabled", Result.ERROR_LAYER_INVALID)
            layer = ctypes.cast(pointer, ctypes.POINTER(xr.CompositionLayerCylinderKHR))[0]
            require(layer.radius > 0 < layer.aspect_ratio, "a bad cylinder")
            require(0 <= layer.central_angle < math.tau, "a cylinder that overlaps itself")
            width, radius = layer.radius * layer.central_angle, layer.radius
            height = width / layer.aspect_ratio
        self.thing(layer.space)
        position, rotation = rg.Vec3(*layer.pose.position), tuple(layer.pose.orientation)
        require(abs(math.hypot(*rotation) - 1) < 0.01, "not a unit quaternion", Result.ERROR_POSE_INVALID)
        require(math.isfinite(position.length + width + height), "not finite", Result.ERROR_POSE_INVALID)
        place = {
            "position": position,
            "rotation": rg.Quat(*rotation),
            "size": (width, height),
            "radius": radius,
        }
        return SimpleNamespace(image=self._image(layer.sub_image), flags=layer._layer_flags, **place)

    def _image(self, part):
        images = self.thing(part.swapchain)
        require(images.released and images.step == "free", "no image was released")
        require((part.image_rect.extent.width, part.image_rect.extent.height) == images.size, "a bad area")
        return images
