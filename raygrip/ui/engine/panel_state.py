"""A spawned panel's working state: its layout, its stack and its picture, each made when it is needed."""

from __future__ import annotations

import logging
import math

from raygrip.ecs import Component, Entity
from raygrip.ecs.ownership import ownership_of
from raygrip.scene.table import TransformTable
from raygrip.xr.foothold import Foothold

from ..geometry import Rect
from ..layout import LayoutTree
from ..text.atlas import shared_atlas
from ..theme import Theme
from .entity_sync import EntitySync
from .live_texts import LiveTexts
from .node import WidgetNode
from .panel_table import PanelTable
from .picture import Collage, Picture
from .shape import PanelShape, shape_around
from .stack import stack_of
from .visible import VisibleWidgets

_log = logging.getLogger("raygrip")


class PanelState(Component):
    """What is kept for one spawned panel, as a component of its entity."""

    def __init__(self, root: WidgetNode, entity: Entity, pixel_size: float, on_top: bool) -> None:
        self.root = root
        self.entity = entity
        self.pixel_size = pixel_size
        self.theme = entity.world.get_resource(Theme) or Theme()
        self.texts = LiveTexts.of(entity.world)
        self.ownership = ownership_of(entity.world)
        self.footholds: dict[Entity, Foothold] = {}
        """By pointer, for its last press on this panel."""
        self._table = TransformTable.of(entity.world)
        self._layout = LayoutTree(root)
        self._entities = EntitySync(entity.world, self._layout, pixel_size)
        self._stack: list[WidgetNode] | None = None
        self._visible: VisibleWidgets | None = None
        self.collage = Collage(self.texts.store)
        self._shape: PanelShape | None = None
        self._shape_for: tuple[bytes, Rect, float] | None = None
        self._atlas_generation = shared_atlas().generation
        self._curve = 0.0
        self._overlapped = False
        self._panels = PanelTable.of(entity.world)
        self._slot = self._panels.add(self)
        self.on_top = on_top

    def on_remove(self, entity: Entity) -> None:
        self._panels.remove(self)

    @property
    def on_top(self) -> bool:
        return self in self._panels.on_top

    @on_top.setter
    def on_top(self, on_top: bool) -> None:
        (self._panels.on_top.add if on_top else self._panels.on_top.discard)(self)
        self.note_new_bounds()

    def set_layer(self, layer: bool) -> None:
        (self._panels.layers.add if layer else self._panels.layers.discard)(self._slot)

    def bend(self, curve_radius: float | None) -> None:
        self._curve = (curve_radius or 0.0) / self.pixel_size
        (self._panels.curved.add if self._curve else self._panels.curved.discard)(self._slot)
        self.note_new_bounds()
        if not self._layout.due:
            self._entities.put(self.radius)

    @property
    def radius(self) -> float:
        """That of its curve in pixels, or 0. One that its content has made too wide is a closed ring."""
        return self._curve and max(self._curve, self.root.rect.width / math.tau)

    @property
    def displayed(self) -> bool:
        style = self.root.style
        return style.display != "none" and style.opacity > 0

    def note_new_bounds(self) -> None:
        """Whatever may move, resize, show or hide a widget must call this, as no frame asks a still panel."""
        self._panels.reshaped.add(self._slot)
        self._panels.repainted.add(self._slot)

    @property
    def stack(self) -> list[WidgetNode]:
        """Every widget that is displayed, back to front."""
        self.lay_out()
        if (stack := self._stack) is None:
            stack = stack_of(self.root)
            if not self.ownership.is_foreign():  # or it could be out of date before it is kept
                self._stack = stack
        return stack

    @property
    def shown(self) -> dict[WidgetNode, Rect]:
        """Those of the stack that are not hidden or wholly clipped, each with the clip that it inherits."""
        return self._show().sight().clips

    def nodes_at(self, x: float, y: float) -> list[WidgetNode]:
        """From the top of the stack down."""
        return self._show().sight().nodes_at(x, y)

    def bounds(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of all that can be picked, which may reach beyond the panel."""
        return self._show().sight().bounds

    def scroll(self, node: WidgetNode) -> None:
        """Take in a widget's new `scroll`, which needs no layout."""
        self.note_new_bounds()
        if node.tree is not None:
            node.tree.scroll(node)
            self._entities.put(self.radius)
        if self._visible is not None:
            self._visible.follow(node)

    def fade(self, node: WidgetNode) -> None:
        """Take in a widget's new opacity, which needs no layout and no painting."""
        self.note_new_bounds()
        if self._visible is not None:
            self._visible.fade(node)

    def repaint(self, node: WidgetNode) -> None:
        self._panels.repainted.add(self._slot)
        if self._visible is not None:
            self._visible.repaint(node)

    def reshow(self) -> None:
        self.note_new_bounds()
        self._visible = None

    def restack(self) -> None:
        self._stack = None
        self.request_layout()
        self.reshow()

    def request_layout(self) -> None:
        self.note_new_bounds()
        self._table.pending[self.lay_out] = None  # widgets' places are transforms, so any sync needs it

    def lay_out(self) -> None:
        """A thread that the scene does not belong to leaves the last layout as it is."""
        if self.texts.changed:
            self.texts.take_in()
        if not self._layout.due or self.ownership.is_foreign():
            return
        with self.ownership.guard:
            if self.root.panel is self:
                try:
                    moves = self._layout.lay_out()
                except BaseException:
                    self.reshow()  # as it will not hear of what has moved so far
                    raise
                self._entities.put(radius := self.radius, self._layout.shifted)
                if radius > self._curve and not self._overlapped:
                    self._overlapped = True
                    _log.warning(
                        "raygrip: %s has grown too wide for its curve_radius, and bends less. "
                        "Give it a max_width, or a larger radius.",
                        self.root.widget,
                    )
                if moves and (visible := self._visible) is not None:
                    for node in self._layout.moved(moves):
                        visible.follow(node)

    def restore_places(self) -> None:
        """A widget's place is the layout's to give, so a position that was set on it is put back."""
        self.lay_out()
        self._entities.put(self.radius)

    def use_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.root.reset()

    def shape(self) -> PanelShape | None:
        """`None` where it is hidden, or scaled down to nothing."""
        table, root = self._table, self.root
        table.sync()
        row = table.rows.get(self.entity)
        if row is None or not table.visible[row] or not self.displayed:
            return None
        place = table.matrix_bytes[row : row + 1].tobytes(), root.rect, self._curve
        if place != self._shape_for:
            self._shape = shape_around(table.matrices[row], root.rect, self.pixel_size, self.radius)
            self._shape_for = place
        return self._shape

    def box(self) -> tuple[float, float, float, float, float]:
        """Its `bounds`, and how many pixels they lie off its plane at most. Bending only narrows them."""
        left, top, right, bottom = self.bounds()
        if not (radius := self.radius):
            return left, top, right, bottom, 0.0
        middle = self.root.rect.width / 2
        angle = min(math.pi, max(middle - left, right - middle) / radius)
        return left, top, right, bottom, radius * (1 - math.cos(angle))

    def paint(self) -> Picture:
        """The same object for as long as nothing changes."""
        self.lay_out()
        if self.texts.undrawn:
            self.texts.draw()
        return self.compose()

    def compose(self) -> Picture:
        """Like `paint`, but a text that still waits for its line may stay as it was."""
        if self._atlas_generation != (generation := shared_atlas().generation):
            self._atlas_generation = generation
            for node in self.root.subtree():
                if node.drawing is not None:
                    node.repaint()
        return self._show().paint(self.theme)

    def _show(self) -> VisibleWidgets:
        if self._visible is None or self.texts.changed or self._layout.due:
            stack = self.stack
            self._visible = self._visible or VisibleWidgets(stack, self.collage)
        return self._visible
