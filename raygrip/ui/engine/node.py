"""All that the engine knows about one widget."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from raygrip.ecs import Entity, WorldError

from ..geometry import Rect
from ..painter import Drawing
from ..style import PLAIN, Edges, Style, StyleOptions, TextDirection
from ..text.text_layout import Lettering

if TYPE_CHECKING:
    from ..layout import LayoutTree
    from ..widget import Widget
    from .content_text import ContentText
    from .panel_state import PanelState
    from .sources import Source

_NOWHERE = Rect()


@dataclass(slots=True, eq=False, repr=False)
class WidgetNode:
    """A widget's place in its panel's tree. It is also the component by which its entity leads to it.

    Layout, painting and picking work on nodes, and turn to the widget only to call a hook. A widget in turn
    writes nothing that they have worked out: it says what changed, through the methods here.
    """

    widget: Widget
    initialised: bool = False
    ticks: bool = False
    name: str | None = None
    style: Style = PLAIN
    scroll: tuple[float, float] = (0.0, 0.0)
    """How far its children are shifted left and up, after layout."""
    pixel_size: float | None = None
    """Only a panel has one."""

    parent: WidgetNode | None = None
    children: list[WidgetNode] = field(default_factory=list)
    holder: WidgetNode | None = None
    """The child that holds what users take for this one's children, if there is such a one."""
    caption: WidgetNode | None = None
    """The label whose text stands for this widget."""

    panel: PanelState | None = None
    """It has one while it is on a panel that is spawned."""
    entity: Entity | None = None
    components: dict[type, object] = field(default_factory=dict)
    """What its entity is to be spawned with."""

    tree: LayoutTree | None = None
    """It has a `row` there from its first layout until it is taken off the panel."""
    row: int = 0

    content: ContentText | None = None
    lettering: Lettering | None = None
    drawing: tuple[Rect, Drawing] | None = None
    sources: Mapping[str, Source] = field(default_factory=dict)
    """The functions that its options follow."""
    ringed: bool = False
    """Whether a ring around it shows that it has the focus."""

    @property
    def rect(self) -> Rect:
        """Where the last layout put it, in pixels from the panel's corner, as if nothing were scrolled."""
        tree = self.tree
        return _NOWHERE if tree is None else tree.rects[self.row]

    def mounted(self) -> PanelState:
        if self.panel is None:
            raise WorldError(f"{self.widget} is not on a panel that is spawned.")
        return self.panel

    def check_thread(self) -> None:
        if self.panel is not None:
            self.panel.ownership.check_thread()

    def lineage(self) -> list[WidgetNode]:
        """Itself, then its parent, and so on up to the panel."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes += [parent]
        return nodes

    def subtree(self) -> list[WidgetNode]:
        """Itself and all below it, each parent before its children."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes

    def scrolled_rect(self) -> Rect:
        """Where it is seen and picked."""
        (x, y, width, height), above = self.rect, self.parent
        while above is not None:
            x, y, above = x - above.scroll[0], y - above.scroll[1], above.parent
        return Rect(x, y, width, height)

    def direction(self) -> TextDirection:
        node = self
        while node.style.direction is None and node.parent is not None:
            node = node.parent
        return node.style.direction or "ltr"

    def insets(self) -> Edges:
        padding, border = self.style.padding, self.style.border_width
        if padding.left != padding.right and self.direction() == "rtl":
            padding = padding._replace(left=padding.right, right=padding.left)
        return Edges(*[side + border for side in padding]) if border else padding

    def text(self) -> str:
        """Hooks are looked up on the class, as an instance may have an attribute of any name."""
        return type(self.widget).accessible_text(self.widget)

    # What can change, from the cheapest to the dearest.

    def repaint(self) -> None:
        self.drawing = None
        if self.panel is not None:
            self.panel.repaint(self)

    def scroll_to(self, x: float, y: float) -> None:
        if (x, y) != self.scroll:
            self.scroll = x, y
            if self.panel is not None:
                self.panel.scroll(self)

    def fade(self) -> None:
        if self.panel is not None:
            self.panel.fade(self)

    def remeasure(self) -> None:
        """For a change of its content."""
        if (tree := self.tree) is not None:
            tree.remeasured[self], tree.due = None, True
            if self.panel is not None:
                self.panel.request_layout()

    def restack(self) -> None:
        """For a change of its children, or of its own style."""
        self.drawing = None
        if (tree := self.tree) is not None:
            tree.restacked[self], tree.due = None, True
        if self.panel is not None:
            self.panel.restack()

    def reset(self) -> None:
        """For a change of style or theme, which all below it may inherit."""
        for node in self.subtree():
            node.drawing = node.lettering = None
            if node.tree is not None:
                node.tree.forgotten[node] = None
        self.restack()


class NodeOnFirstUse:
    """Gives a widget its node, which a subclass may need before it calls `__init__`, to set a property."""

    def __get__(self, widget: Widget, kind: type) -> WidgetNode:
        if widget is None:
            return self
        node = widget.__dict__["_raygrip_node"] = WidgetNode(widget)
        return node


def node_of(widget: Widget) -> WidgetNode:
    return widget._raygrip_node


def language_at(entity: Entity) -> StyleOptions:
    """What a panel that opens over a widget would inherit from it, if it were on the same one."""
    node = entity.get(WidgetNode)
    styles = [above.style for above in node.lineage()] if node else []
    return {
        "direction": next((style.direction for style in styles if style.direction), None),
        "lang": next((style.lang for style in styles if style.lang), None),
    }
