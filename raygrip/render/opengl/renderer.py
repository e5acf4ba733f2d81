"""The passes of a frame: the sun's shadows once, then each view."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from OpenGL import GL

from raygrip.devices.display import Compositor, Size, View
from raygrip.devices.gl.current import kept_context
from raygrip.devices.gl.target import take_errors
from raygrip.ecs import Entity, World
from raygrip.ecs.timing import slow_calls_of
from raygrip.scene import DepthCloud, Environment
from raygrip.scene.geometry import Geometry
from raygrip.scene.limits import DESKTOP, EVERYONE, RIGHT_EYE, Limits
from raygrip.ui.engine.panel_table import PanelTable
from raygrip.ui.geometry import Rect

from ..hooks import DrawHook, Eye
from ..plan.camera import SHADOW_SIZE, Cameras
from ..plan.draw_lists import DrawLists, Layer, Planner
from ..plan.panels import PanelDraw
from ..plan.underlays import hand_over
from ..plan.uniforms import surroundings
from ..plan.visible_set import NO_RUNS, Runs
from ..stats import DrawStats, tally
from . import state
from .depth_clouds import DepthPainter
from .fast_gl import bare
from .geometries import GeometryPainter
from .limited import LimitedPainter
from .mask import FAR_PLANE, NEAR_PLANE, MaskPainter
from .objects import FRAME_BINDING, Buffer, Multisampled, VertexArray
from .panels import PanelPainter
from .shadows import ShadowMap
from .sky import Sky
from .textures import Textures
from .uploads import BYTES_AHEAD, Uploads

SAMPLES = 4

_log = logging.getLogger("raygrip")


class Renderer:
    """It belongs to the context that is current when it is made."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._planner = Planner.of(world)
        self._drawn = -1  # the number of the last plan that was sent whole
        self._prepared = False
        self._hooks = world.query(Entity, DrawHook)
        self._warned: set[Entity] = set()
        self._textures = Textures()
        self.uploads = Uploads(self._planner.drawables, self._textures)
        self._geometries = GeometryPainter(self._planner.drawables, self.uploads)
        self._panels = PanelPainter(self._textures)
        self._sky = Sky()
        self._layers, self._had_layers = PanelTable.of(world).layers, True  # as an earlier app may have
        self._holes: dict[int, PanelDraw] = {}
        """The panels that the compositor shows in this frame, by their slots, from the nearest."""
        self._masks = MaskPainter()
        self._no_vertices = VertexArray()
        self._frame, self._block = Buffer(), np.zeros((18, 4), np.float32)
        self._environment: Environment | None = None
        self._sun: Cameras | None = None
        self._targets: dict[tuple[tuple[int, int], int, int], Multisampled] = {}
        self._shadows = {EVERYONE: ShadowMap()}
        self._shadow_map = self._shadows[EVERYONE].texture
        self._casters = NO_RUNS, object()
        """What casts shadows, and a token that is new whenever those may have changed."""
        self._limited: LimitedPainter | None = None
        self._runs: GeometryPainter | LimitedPainter = self._geometries
        self._viewers, self._unseen = EVERYONE, dict[int, int]()
        self._depth: DepthPainter | None = None
        self._depth_clouds = world.query(Entity, DepthCloud)

    def paint(self, views: Sequence[View], *, running: bool) -> DrawStats:
        """While `running`, more frames follow, and so each prepares for them. The first does all it can."""
        calls, sent = tally.draw_calls, tally.uploaded_bytes
        has_hooks = len(self._hooks)
        hooks = [(entity, hook) for entity, hook in self._hooks if entity.visible] if has_hooks else []
        afresh = self._drawn != self._planner.plans
        lists = self._planner.plan(views, afresh=afresh)
        self._describe_surroundings(lists)
        state.set_all_state() if has_hooks else state.set_frame_state()
        self.uploads.begin_frame(images := lists.panels.images())
        if images:
            self._send_images((*lists.scene.blended, *lists.top.blended))
        self._geometries.upload(lists, afresh)
        self._panels.upload(lists.panels)
        if self._sky.image:
            self._sky.send(BYTES_AHEAD if running and self._prepared else math.inf)
        if running:
            self._prepare()

        if lists.shadows is not None:
            self._casters = lists.shadows, object()
        if self._planner.drawables.table.planes.size:  # which only a world with limits has
            self._follow_limits(lists)
        if self._depth or len(self._depth_clouds):
            self._depth = self._depth or DepthPainter(self._planner.drawables.table)
            self._depth.upload(self._depth_clouds)
        self._drawn = self._planner.plans

        self._holes, compositor = {}, views[0].compositor
        if compositor and (self._layers or self._had_layers):
            self._hand_over(lists, compositor)

        self._keep_targets(views)
        for index, view in enumerate(views):
            if view.viewers == DESKTOP:
                self._holes = {}
                if not view.framebuffer:
                    continue
            self._viewers, self._unseen = view.viewers, lists.panels.limits
            if self._limited or self._shadows[EVERYONE].drawn is not self._casters[1]:
                self._cast_shadows(lists)  # with the left picture of a pair, as the eyes may share the map
            if self._textures.rights and view.viewers == RIGHT_EYE:
                with self._textures.for_right_eye():
                    self._draw_view(lists, index, view, hooks)
            else:
                self._draw_view(lists, index, view, hooks)
            if compositor and not index and self._holes:
                self._fill_holes(view, compositor)
        return DrawStats(len(lists.seen_rows), tally.draw_calls - calls, tally.uploaded_bytes - sent)

    def expect(self, geometry: Geometry) -> None:
        """Send it ahead, though no entity has it yet."""
        self._planner.drawables.expect(geometry)

    def _draw_view(
        self, lists: DrawLists, index: int, view: View, hooks: list[tuple[Entity, DrawHook]]
    ) -> None:
        target = self._targets[view.size, view.color_format, view.depth_format].framebuffer
        self._send_camera(lists.eyes, index, view)
        self._aim_at(target, view.size, clear=True)
        if masked := view.hidden is not None:
            self._masks.draw(index, view, NEAR_PLANE)
        if self._depth:
            bare.glDisable(GL.GL_BLEND)
            self._no_vertices.bind()
            self._depth.draw(view.viewers)
        self._draw_solid(lists.scene, backdrop=not view.see_through)
        for entity, hook in hooks:
            if not self._limited or self._world.resource(Limits).is_seen(entity, view.viewers):
                matrices = lists.eyes.views[index].copy(), lists.eyes.projections[index].copy()
                number = 0 if view.viewers == DESKTOP else index
                self._call(entity, hook, Eye(number, *matrices, target, view.size))
        self._blend(lists.scene)
        if view.depth_format:  # before the top layer clears it
            if masked:  # or the runtime would reproject it as something near
                self._masks.draw(index, view, FAR_PLANE)
            _resolve(view, GL.GL_DEPTH_BUFFER_BIT)
            bare.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, target)
        if len(lists.top.opaque) or lists.top.blended:
            bare.glDepthMask(True)
            bare.glClear(GL.GL_DEPTH_BUFFER_BIT)
            if masked:
                self._masks.draw(index, view, NEAR_PLANE)
            self._draw_solid(lists.top, backdrop=False)
            self._blend(lists.top)
        _resolve(view, GL.GL_COLOR_BUFFER_BIT)

    def _follow_limits(self, lists: DrawLists) -> None:
        if self._limited is None:
            limits, table = self._world.resource(Limits), self._planner.drawables.table
            self._runs = self._limited = LimitedPainter(self._geometries, limits, table)
        if self._limited.begin_frame(lists):
            self._casters = self._casters[0], object()
        if lists.sun:
            self.uploads.send_for(self._casters[0], in_shadow=True)

    def _cast_shadows(self, lists: DrawLists) -> None:
        """Bring up to date the map of what these viewers see."""
        (casters, version), whose = self._casters, EVERYONE
        if self._limited:
            self._limited.viewers = self._viewers
            whose = self._limited.fellows(casters) if lists.sun else EVERYONE
        shadows = self._shadows.get(whose) or self._shadows.setdefault(whose, ShadowMap())
        self._shadow_map = shadows.texture
        if lists.sun is not None and shadows.drawn is not version:
            self._send_camera(lists.sun, 0, None)
            self._aim_at(shadows.framebuffer, (SHADOW_SIZE, SHADOW_SIZE), clear=True)
            bare.glPolygonOffset(1.5, 4.0)
            bare.glEnable(GL.GL_POLYGON_OFFSET_FILL)
            self._runs.draw(casters, "shadow")
            bare.glDisable(GL.GL_POLYGON_OFFSET_FILL)
            state.set_frame_state()
            shadows.drawn = version

    def _fill_holes(self, view: View, compositor: Compositor) -> None:
        """For the desktop, over the view that was just drawn."""
        if whole := compositor.spectator(view):
            target = self._targets[view.size, view.color_format, view.depth_format].framebuffer
            self._aim_at(target, view.size, clear=False)
            for panel in self._holes.values():
                self._panels.draw_under(panel)
            _resolve(replace(view, framebuffer=whole), GL.GL_COLOR_BUFFER_BIT)

    def _hand_over(self, lists: DrawLists, compositor: Compositor) -> None:
        def draw(panel: PanelDraw, area: Rect, mirrored: bool, framebuffer: int, size: Size) -> None:
            state.set_frame_state()
            self._send_camera(lists.eyes, 0, None)
            self._aim_at(framebuffer, size, clear=True)
            bare.glEnable(GL.GL_BLEND)
            self._no_vertices.bind()
            self._panels.draw_flat(panel, area, size, mirrored)

        eyes = [lists.eyes.position(index) for index in range(len(lists.eyes.sides))]
        self._holes = hand_over(self._world, lists.panels, eyes, compositor, draw)
        self._had_layers = bool(self._layers)
        state.set_frame_state()

    def _send_images(self, draws: Iterable[Runs | PanelDraw]) -> None:
        shown = {
            image for draw in draws if isinstance(draw, PanelDraw) for image, _, _ in draw.batches if image
        }
        for image in shown:
            self._textures.send_image(image, math.inf)

    def _prepare(self) -> None:
        self.uploads.send_ahead(everything=not self._prepared)
        if not self._prepared:
            limits = self._world.get_resource(Limits)
            self._geometries.link_all(cuts=bool(limits and limits.cutters))
            self._prepared = True

    def _keep_targets(self, views: Sequence[View]) -> None:
        needed = {(view.size, view.color_format, view.depth_format) for view in views}
        for key in self._targets.keys() - needed:
            self._targets.pop(key).delete()
        for key in needed - self._targets.keys():
            self._targets[key] = Multisampled(*key, SAMPLES)

    def _describe_surroundings(self, lists: DrawLists) -> None:
        environment, sun = lists.environment, lists.sun
        if environment is self._environment and sun is self._sun:
            return
        self._environment, self._sun = environment, sun
        self._block[10:] = surroundings(environment, sun)
        if environment.image is not self._sky.image:
            self._sky.show(environment)
            self._geometries.light_with(self._sky.defines)

    def _send_camera(self, cameras: Cameras, index: int, view: View | None) -> None:
        """The rows of the block are the members of `Frame` in common.glsl."""
        rows = 4 if view is None else 10
        self._block[:rows] = cameras.uniforms[index, :rows]
        self._frame.write(self._block)

    def _aim_at(self, framebuffer: int, size: tuple[int, int], *, clear: bool) -> None:
        bare.glBindBufferBase(GL.GL_UNIFORM_BUFFER, FRAME_BINDING, self._frame.handle)
        bare.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        bare.glViewport(0, 0, *size)
        self._shadow_map.bind()
        if self._sky.image:
            self._sky.bind()
        self._textures.bind_blank()
        if clear:
            bare.glDepthMask(True)
            bare.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def _draw_solid(self, layer: Layer, backdrop: bool) -> None:
        bare.glDisable(GL.GL_BLEND)
        self._runs.draw(layer.opaque, "opaque")
        if backdrop:
            bare.glDepthMask(False)
            bare.glDisable(GL.GL_CULL_FACE)
            self._sky.program.use()
            self._no_vertices.bind()
            tally.draw_calls += 1
            bare.glDrawArraysInstanced(GL.GL_TRIANGLES, 0, 3, 1)

    def _call(self, entity: Entity, hook: DrawHook, eye: Eye) -> None:
        state.set_all_state()
        try:
            with kept_context():  # it may render with another library's
                slow_calls_of(self._world).call("draw hook", hook.draw, eye)
        finally:
            errors = take_errors()  # or our next call would be blamed
            state.set_all_state()
            self._aim_at(eye.framebuffer, eye.size, clear=False)
        if errors and entity not in self._warned:
            self._warned.add(entity)
            _log.warning("raygrip: the draw hook of %s left the OpenGL error 0x%04X.", entity, errors[0])

    def _blend(self, layer: Layer) -> None:
        bare.glDepthMask(False)
        bare.glEnable(GL.GL_BLEND)
        for item in layer.blended:
            if isinstance(item, np.ndarray):
                self._runs.draw(item, "blended")
            elif self._viewers & ~self._unseen.get(item.slot, 0):
                self._no_vertices.bind()
                self._panels.draw(item, hole=item.slot in self._holes)


def _resolve(view: View, part: int) -> None:
    bare.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, view.framebuffer)
    bare.glBlitFramebuffer(0, 0, *view.size, 0, 0, *view.size, part, GL.GL_NEAREST)
