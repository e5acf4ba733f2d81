"""A spawned panel's working state: its layout, its stack and its picture, each made when it is needed."""

from __future__ import annotations

from collections.abc import Iterator

from raygrip.ecs import Entity, Hidden
from raygrip.scene import GlobalTransform, Vec3
from raygrip.scene.table import TransformTable

from . import layout
from .geometry import EVERYWHERE, Rect
from .picture import Picture, assemble
from .places import Places
from .plane import Plane
from .stack import stack_of
from .text.atlas import shared_atlas
from .theme import Theme
from .widget import Widget


class Surface:
    """It is a component of the panel's entity."""

    def __init__(self, root: Widget, entity: Entity, pixel_size: float, on_top: bool) -> None:
        self.root = root
        self.entity = entity
        self.pixel_size = pixel_size
        self.on_top = on_top
        self.theme = entity.world.get_resource(Theme) or Theme()
        self._table = TransformTable.of(entity.world)
        self._places = Places(self._table, pixel_size)
        self._stack: list[Widget] | None = None
        self._shown: dict[Widget, Rect] | None = None
        self._picture: Picture | None = None
        self._atlas_generation = 0

    @property
    def stack(self) -> list[Widget]:
        """Every widget that is displayed, back to front."""
        self.lay_out()
        if self._stack is None:
            self._stack = stack_of(self.root)
        return self._stack

    @property
    def shown(self) -> dict[Widget, Rect]:
        """Those of the stack that are not hidden or wholly clipped, each with the clip that it inherits."""
        stack = self.stack
        if self._shown is None:
            clips = self._clips()
            self._shown = {w: clips[w] for w in stack if w in clips and _can_show(w._rect, clips[w])}
        return self._shown

    def widgets_at(self, x: float, y: float) -> Iterator[Widget]:
        """From the top of the stack down."""
        for widget, clip in reversed(self.shown.items()):
            if widget._rect.contains(x, y, widget._style.border_radius) and clip.contains(x, y):
                yield widget

    def repaint(self) -> None:
        self._picture = None

    def reshow(self) -> None:
        self._shown = self._picture = None

    def restack(self) -> None:
        self._stack = None
        self._places.forget()
        self.reshow()

    def request_layout(self) -> None:
        self._table.pending[self.lay_out] = None  # widgets' places are transforms, so any sync needs it

    def lay_out(self) -> None:
        if not self.root._placed and self.root._surface is self:
            for widget in layout.lay_out(self.root):
                self._places.put(widget)
            self.reshow()

    def flatten(self) -> None:
        """A widget's place is the layout's to give, so a position that was set on it is put back."""
        if not self._places.intact():
            self.lay_out()
            self._places.restore(self.root._subtree()[1:])

    def use_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.root._forget_layout()
        self.root.relayout()

    def plane(self) -> Plane | None:
        """`None` where it is hidden, or scaled down to nothing."""
        frame = self.entity.get(GlobalTransform)
        if frame is None or not self.entity.visible or self.root._style.display == "none":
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
        shown, generation = self.shown, shared_atlas().generation
        if self._atlas_generation != generation:
            self._atlas_generation, self._picture = generation, None
            for widget in self.root._subtree():
                widget._drawing = None
        if self._picture is None:
            self._picture = assemble([(w._draw(self.theme), w._rect, clip) for w, clip in shown.items()])
        return self._picture

    def _clips(self) -> dict[Widget, Rect]:
        clips, pending = {self.root: EVERYWHERE}, [self.root]
        for widget in pending:
            inner, style = clips[widget], widget._style
            if style.overflow == "hidden":
                inner = inner.overlap(widget._rect.inset(*[style.border_width] * 4))
            for child in widget._children:
                if child._entity and child._entity.alive and Hidden not in child._entity:
                    clips[child] = EVERYWHERE if child._style.escape_clip else inner
                    pending.append(child)
        return clips


def _can_show(rect: Rect, clip: Rect) -> bool:
    if clip is EVERYWHERE:
        return True
    overlap = rect.overlap(clip)
    return overlap.width > 0 and overlap.height > 0
