"""A spawned panel's working state: its layout, its stack and its picture, each made when it is needed."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from raygrip.ecs import Entity
from raygrip.scene import GlobalTransform, Transform, Vec3
from raygrip.scene.table import TransformTable

from . import layout
from .painter import Painter, Quads
from .stack import stack_of
from .text.atlas import shared_atlas
from .theme import Theme
from .widget import Widget


@dataclass(frozen=True, eq=False)
class Picture:
    quads: Quads
    backing: int
    """How many of them are the panel's own, which are all that is seen from behind."""

    @property
    def opaque(self) -> bool:
        """Whether its background hides what is behind it."""
        return self.backing > 0 and bool(self.quads[0, 7] == 1)


@dataclass(frozen=True, slots=True)
class Plane:
    """A panel in world space: its top left corner, one pixel's step across and down, and its front."""

    corner: Vec3
    across: Vec3
    down: Vec3
    normal: Vec3

    def to_world(self, x: float, y: float) -> Vec3:
        return self.corner + self.across * x + self.down * y

    def to_pixels(self, point: Vec3) -> tuple[float, float]:
        offset = point - self.corner
        x_axis, y_axis = self.down.cross(self.normal), self.normal.cross(self.across)
        return offset.dot(x_axis) / self.across.dot(x_axis), offset.dot(y_axis) / self.down.dot(y_axis)

    def height_of(self, point: Vec3) -> float:
        """How far in front of the panel a point is."""
        return (point - self.corner).dot(self.normal)


class Surface:
    """It is a component of the panel's entity."""

    def __init__(self, root: Widget, entity: Entity, pixel_size: float, on_top: bool) -> None:
        self.root = root
        self.entity = entity
        self.pixel_size = pixel_size
        self.on_top = on_top
        self.theme = entity.world.get_resource(Theme) or Theme()
        self.picture: Picture | None = None
        self._table = TransformTable.of(entity.world)
        self._stack: list[Widget] = []
        self._atlas_generation = 0

    @property
    def stack(self) -> list[Widget]:
        self.lay_out()
        return self._stack

    def request_layout(self) -> None:
        self._table.pending[self.lay_out] = None  # widgets' places are transforms, so any sync needs it

    def lay_out(self) -> None:
        if self.root._placed or self.root._surface is not self:
            return
        for widget in layout.lay_out(self.root):
            if widget._parent is not None and (transform := widget.entity.get(Transform)):
                (x, y), (parent_x, parent_y) = widget._rect.center, widget._parent._rect.center
                position = (x - parent_x) * self.pixel_size, (parent_y - y) * self.pixel_size, 0.0
                if transform.position != position:
                    transform.position = position
        self._stack = stack_of(self.root)
        self.picture = None

    def use_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.root._invalidate_all()
        self.root._invalidate()

    def plane(self) -> Plane | None:
        """`None` where it is hidden, or scaled down to nothing."""
        frame = self.entity.get(GlobalTransform)
        if frame is None or not self.entity.visible:
            return None
        x, y, z, centre = (Vec3(*column) for column in frame._affine().T.tolist())
        normal = x.cross(y)
        if not 1e-30 < normal.length < 1e30:
            return None
        across, down, rect = x * self.pixel_size, y * -self.pixel_size, self.root._rect
        corner = centre - across * (rect.width / 2) - down * (rect.height / 2)
        return Plane(corner, across, down, normal.normalized() * (-1 if normal.dot(z) < 0 else 1))

    def paint(self) -> Picture:
        """The same object for as long as nothing changes."""
        stack, atlas = self.stack, shared_atlas()
        if self._atlas_generation != atlas.generation:
            self._atlas_generation, self.picture = atlas.generation, None
            for widget in self.root._subtree():
                widget._quads = None
        if self.picture is None:
            parts = [self._quads_of(widget) for widget in stack if widget.entity.visible]
            self.picture = Picture(np.concatenate(parts), len(parts[0]))
        return self.picture

    def _quads_of(self, widget: Widget) -> Quads:
        if widget._quads is None:
            painter = Painter(self.theme)
            widget._paint(painter)
            widget._quads = painter.quads()
        return widget._quads
