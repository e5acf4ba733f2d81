"""A spawned panel's working state: its layout, its stack and its picture, each made when it is needed."""

from __future__ import annotations

from raygrip.ecs import Entity
from raygrip.scene.table import TransformTable

from .. import layout
from ..geometry import Rect
from ..text.atlas import shared_atlas
from ..theme import Theme
from ..widget import Widget
from .entity_sync import EntitySync
from .picture import Picture
from .shape import Plane
from .stack import stack_of
from .visible import VisibleWidgets


class PanelState:
    """It is a component of the panel's entity."""

    def __init__(self, root: Widget, entity: Entity, pixel_size: float, on_top: bool) -> None:
        self.root = root
        self.entity = entity
        self.pixel_size = pixel_size
        self.on_top = on_top
        self.theme = entity.world.get_resource(Theme) or Theme()
        self._table = TransformTable.of(entity.world)
        self._places = EntitySync(self._table, pixel_size)
        self._stack: list[Widget] | None = None
        self._showing: VisibleWidgets | None = None
        self._plane: Plane | None = None
        self._plane_for: tuple[bytes, Rect] | None = None
        self._atlas_generation = 0

    @property
    def stack(self) -> list[Widget]:
        """Every widget that is displayed, back to front."""
        self.lay_out()
        if (stack := self._stack) is None:
            stack = stack_of(self.root)
            if not self._table.structure.is_foreign():  # or it could be out of date before it is kept
                self._stack = stack
        return stack

    @property
    def shown(self) -> dict[Widget, Rect]:
        """Those of the stack that are not hidden or wholly clipped, each with the clip that it inherits."""
        return self._show().clips

    def widgets_at(self, x: float, y: float) -> list[Widget]:
        """From the top of the stack down."""
        return self._show().widgets_at(x, y)

    def repaint(self, widget: Widget) -> None:
        if self._showing is not None:
            self._showing.repaint(widget)

    def reshow(self) -> None:
        self._showing = None

    def restack(self) -> None:
        self._stack = None
        self._places.forget()
        self.reshow()

    def request_layout(self) -> None:
        self._table.pending[self.lay_out] = None  # widgets' places are transforms, so any sync needs it

    def lay_out(self) -> None:
        """A thread that the scene does not belong to leaves the last layout as it is."""
        if self.root._placed or self._table.structure.is_foreign():
            return
        with self._table.guard:
            if not self.root._placed and self.root._surface is self:
                for widget in layout.lay_out(self.root):
                    self._places.put(widget)
                    if self._showing is not None and not self._showing.follow(widget):
                        self.reshow()

    def restore_places(self) -> None:
        """A widget's place is the layout's to give, so a position that was set on it is put back."""
        if not self._places.intact():
            self.lay_out()
            self._places.restore(self.root._subtree()[1:])

    def use_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.root._forget_layout()
        self.root._restack()

    def plane(self) -> Plane | None:
        """`None` where it is hidden, or scaled down to nothing."""
        table, root = self._table, self.root
        table.sync()
        row = table.rows.get(self.entity)
        if row is None or not table.visible[row] or root._style.display == "none":
            return None
        place = table.matrix_bytes[row : row + 1].tobytes(), root._rect
        if place != self._plane_for:
            self._plane = Plane.around(table.matrices[row], root._rect, self.pixel_size)
            self._plane_for = place
        return self._plane

    def paint(self) -> Picture:
        """The same object for as long as nothing changes."""
        if self._atlas_generation != (generation := shared_atlas().generation):
            self._atlas_generation = generation
            self.reshow()
            for widget in self.root._subtree():
                widget._drawing = None
        return self._show().paint(self.theme)

    def _show(self) -> VisibleWidgets:
        if self._showing is None or not self.root._placed:
            stack = self.stack
            self._showing = self._showing or VisibleWidgets(stack)
        return self._showing
