"""The passes of a frame: the sun's shadows once, then each view."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from raygrip.ecs import World
from raygrip.scene import Environment, GlobalTransform, Vec3
from raygrip.scene.color import as_color, linear
from raygrip.xr import Origin
from raygrip.xr.device import View

from .camera import SHADOW_SIZE, Camera
from .draw_lists import Batch, Drawables, Layer
from .gl import FRAME_BINDING, Buffer, Multisampled, Program, Texture, VertexArray
from .meshes import MeshPainter
from .panels import PanelPainter

SAMPLES = 4


class Renderer:
    """It belongs to the context that is current when it is made."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._drawables = world.get_resource(Drawables) or world.insert_resource(Drawables(world))
        self._meshes = MeshPainter(self._drawables)
        self._panels = PanelPainter()
        self._backdrop = Program("backdrop.vert", "backdrop.frag")
        self._no_vertices = VertexArray(())
        self._frame = Buffer()
        self._targets: dict[tuple[tuple[int, int], int, int], Multisampled] = {}
        self._sun: Camera | None = None
        self._shadow_map, self._shadow_framebuffer = _shadow_target()

    def paint(self, views: Sequence[View]) -> None:
        environment = self._world.get_resource(Environment) or Environment()
        origin = self._world.resource(Origin).entity[GlobalTransform].matrix
        eyes = [Camera.of_eye(view, origin) for view in views]
        sun = (
            Camera.of_sun(Vec3(*environment.sun), eyes[0].position - (0, 1, 0))
            if environment.shadows
            else None
        )
        sun_moved = not (sun and self._sun and np.array_equal(sun.view_projection, self._sun.view_projection))
        self._sun = sun

        changed = self._drawables.update()
        lists = self._drawables.lists(eyes, sun, sun_moved)
        self._meshes.upload(changed, lists.order)
        self._panels.upload(lists.panels)

        self._shadow_map.bind()
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glEnable(GL.GL_FRAMEBUFFER_SRGB)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glPolygonOffset(1.5, 4.0)
        if sun is not None and lists.shadows is not None:
            self._begin(self._shadow_framebuffer, (SHADOW_SIZE, SHADOW_SIZE), sun, environment)
            GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
            self._meshes.draw(lists.shadows, depth_only=True)
            GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glPolygonOffset(0.1, 4.0)

        self._keep_targets(views)
        for view, eye in zip(views, eyes, strict=True):
            target = self._targets[view.size, view.color_format, view.depth_format].framebuffer
            self._begin(target, view.size, eye, environment)
            self._draw_scene(lists.scene, eye.position, backdrop=not view.see_through)
            if view.depth_format:  # before the top layer clears it
                _resolve(view, GL.GL_DEPTH_BUFFER_BIT)
                GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, target)
            self._draw_top(lists.top, eye.position)
            _resolve(view, GL.GL_COLOR_BUFFER_BIT)

    def _keep_targets(self, views: Sequence[View]) -> None:
        needed = {(view.size, view.color_format, view.depth_format) for view in views}
        for key in self._targets.keys() - needed:
            self._targets.pop(key).delete()
        for key in needed - self._targets.keys():
            self._targets[key] = Multisampled(*key, SAMPLES)

    def _begin(
        self, framebuffer: int, size: tuple[int, int], camera: Camera, environment: Environment
    ) -> None:
        to_shadow = self._sun.view_projection if self._sun else np.eye(4)
        sky, horizon, floor = (
            linear(as_color(c)) for c in (environment.sky, environment.horizon, environment.floor)
        )
        vectors = [
            (*camera.position, camera.pixel_angle),
            (*environment.sun, self._sun is not None),
            sky,
            horizon,
            (*floor[:3], environment.grid),
        ]
        block = [camera.view_projection.T, to_shadow.T, camera.to_direction.T, np.array(vectors)]
        self._frame.write(np.ascontiguousarray(np.concatenate(block), np.float32))
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, FRAME_BINDING, self._frame.handle)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glViewport(0, 0, *size)
        GL.glDisable(GL.GL_BLEND)
        GL.glDepthMask(True)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def _draw_scene(self, scene: Layer, eye: Vec3, backdrop: bool) -> None:
        self._meshes.draw(scene.opaque)
        GL.glDepthMask(False)
        GL.glDisable(GL.GL_CULL_FACE)
        if backdrop:
            self._backdrop.use()
            self._no_vertices.bind()
            GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        GL.glEnable(GL.GL_BLEND)
        self._blend(scene, eye)

    def _draw_top(self, top: Layer, eye: Vec3) -> None:
        if any(top):
            GL.glDepthMask(True)
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
            self._meshes.draw(top.opaque)
            GL.glDepthMask(False)
            self._blend(top, eye)

    def _blend(self, layer: Layer, eye: Vec3) -> None:
        for item in layer.blended:
            if isinstance(item, Batch):
                self._meshes.draw([item])
            else:
                self._no_vertices.bind()
                self._panels.draw(item, eye)


def _resolve(view: View, part: int) -> None:
    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, view.framebuffer)
    GL.glBlitFramebuffer(0, 0, *view.size, 0, 0, *view.size, part, GL.GL_NEAREST)


def _shadow_target() -> tuple[Texture, int]:
    texture = Texture(
        "shadow_map",
        GL.GL_TEXTURE_2D,
        min_filter=GL.GL_LINEAR,
        mag_filter=GL.GL_LINEAR,
        compare_mode=GL.GL_COMPARE_REF_TO_TEXTURE,
    )
    size = SHADOW_SIZE, SHADOW_SIZE
    GL.glTexImage2D(
        GL.GL_TEXTURE_2D, 0, GL.GL_DEPTH_COMPONENT24, *size, 0, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT, None
    )
    framebuffer = int(GL.glGenFramebuffers(1))
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, texture.handle, 0)
    GL.glDrawBuffer(GL.GL_NONE)
    GL.glReadBuffer(GL.GL_NONE)
    return texture, framebuffer
