"""The texts that widgets show, and what a person would call a thing."""

from __future__ import annotations

from collections.abc import Iterator

from raygrip import ui
from raygrip.ecs import Entity, World
from raygrip.scene import GlobalTransform, Mesh, PointCloud
from raygrip.ui.attributes import is_built_in
from raygrip.ui.engine.drawing import drawing_of
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.widgets.row_slots import RowSlot

LONGEST_NAME = 60


def open_panels(world: World) -> list[PanelState]:
    """Those that show, oldest first."""
    return sorted((panel for panel in world.query(PanelState) if panel.shape()), key=lambda p: p.entity.id)


def children_of(node: WidgetNode) -> list[WidgetNode]:
    """In the order in which they are read. A list keeps its rows in the order in which it made them."""
    return sorted(
        node.children, key=lambda child: child.widget.index if isinstance(child.widget, RowSlot) else 0
    )


def in_reading_order(node: WidgetNode) -> Iterator[WidgetNode]:
    yield node
    for child in children_of(node):
        yield from in_reading_order(child)


def painted_texts(node: WidgetNode) -> list[tuple[str, ui.Rect]]:
    """What a custom `paint` writes, and where on the panel, unless `accessible_text` speaks for it."""
    kind, own = type(node.widget), node.text()
    if is_built_in(kind.paint) or not is_built_in(kind.accessible_text) or node.panel is None:
        return []
    x, y, _, _ = node.scrolled_rect()
    drawn = drawing_of(node, node.panel.theme).texts
    return [(text, rect.moved(x, y)) for text, rect in drawn if text.strip("\u200e ") not in ("", own)]


def texts_of(node: WidgetNode) -> list[str]:
    """Those of a widget that is shown, without its children's."""
    clip, own = node.mounted().shown[node], node.text()
    return [own] * bool(own) + [text for text, rect in painted_texts(node) if min(rect.overlap(clip)[2:]) > 0]


def control_of(entity: Entity) -> Entity:
    """The control whose caption the entity is, or else the entity itself."""
    node = entity.get(WidgetNode)
    return node.parent.widget.entity if node and node.parent and node.parent.caption is node else entity


def kind_of(widget: ui.Widget) -> str:
    """The name of its class, or of the nearest that is not private."""
    return next(kind.__name__ for kind in type(widget).__mro__ if not kind.__name__.startswith("_"))


def title_of(node: WidgetNode) -> str:
    if isinstance(node.widget, ui.Dialog):
        return next((part.text() for part in in_reading_order(node) if part.text()), "")
    return (node.caption or node).text()


def describe(entity: Entity) -> str:
    """Such as "the Button 'Save'", or "the mesh at (0, 1.5, -1)"."""
    entity = control_of(entity)
    if node := entity.get(WidgetNode):
        kind = kind_of(node.widget)
        if name := entity.name or title_of(node):
            return f"the {kind} {_quoted(name)}"
        for above in node.lineage():
            if text := next((part.text() for part in in_reading_order(above) if part.text()), ""):
                return f"the {kind} {'that shows' if above is node else 'near'} {_quoted(text)}"
    else:
        kind = "mesh" if Mesh in entity else "point cloud" if PointCloud in entity else "entity"
        if entity.name:
            return f"the {kind} {_quoted(entity.name)}"
        if entity.alive and (whole := next((above.name for above in entity.lineage() if above.name), None)):
            return f"a part of {_quoted(whole)}"
    return f"the {kind} at {place_of(entity)}" if GlobalTransform in entity else f"the {kind} {entity.id}"


def describe_whole(entity: Entity, seen_from: Entity) -> str:
    """A widget on another panel stands for that panel."""
    node = entity.get(WidgetNode)
    root = node.lineage()[-1].widget.entity if node else entity
    return describe(entity if root in seen_from.lineage() else root)


def place_of(entity: Entity) -> str:
    return f"({', '.join(f'{round(axis, 2) + 0:g}' for axis in entity[GlobalTransform].position)})"


def sentence(text: str) -> str:
    """With a capital, if it starts with a description."""
    return text[0].upper() + text[1:] if text.startswith(("the ", "a part ")) else text


def _quoted(text: str) -> str:
    return repr(text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 3] + "...")
