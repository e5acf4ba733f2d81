"""What is shown, as indented text."""

from __future__ import annotations

from collections.abc import Iterator

from raygrip import ui
from raygrip.ecs import Entity, World
from raygrip.interaction import Grabbable, Held
from raygrip.interaction.handles import Handle
from raygrip.picking import Modality
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform
from raygrip.ui.attributes import is_built_in
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.widgets.choices import Option
from raygrip.ui.widgets.plot_chart import Chart
from raygrip.ui.widgets.scroller import Scroller
from raygrip.ui.widgets.selecting import SelectableRow
from raygrip.xr import Origin

from .naming import children_of, kind_of, open_panels, place_of, texts_of


def tree_of(world: World, root: Entity | None = None) -> str:
    if root is not None and WidgetNode in root:
        return "\n".join(_widget_lines(root[WidgetNode]) if root.visible else ())
    panels = [panel for panel in open_panels(world) if root is None or root in panel.entity.lineage()]
    lines = [line for panel in panels for line in _widget_lines(panel.root)]
    things = [root] if root else sorted((e for e in world.entities if e.parent is None), key=lambda e: e.id)
    return "\n".join(lines + [line for thing in things for line in _thing_lines(thing)])


def _widget_lines(node: WidgetNode) -> list[str]:
    """Boxes that only arrange, and widgets without a text, a name or a value, leave no line."""
    shown, widget = node.mounted().shown, node.widget
    below = [
        line for child in children_of(node) if child is not node.caption for line in _widget_lines(child)
    ]
    if node not in shown:
        return below
    texts = texts_of(node.caption) if node.caption in shown and node.caption else texts_of(node)
    states = list(_states_of(node))
    if isinstance(widget, ui.ValueControl | ui.ProgressBar):
        texts = texts if node.caption or not is_built_in(type(widget).paint) else []
        states.insert(0, f"value={_written(widget.value)}")
    stands_out = isinstance(widget, ui.Control | ui.Panel | ui.Image)
    if not (texts or states or stands_out or widget.entity.name):
        return below
    name = [f"name={widget.entity.name!r}"] if widget.entity.name else []
    return [" ".join([kind_of(widget), *map(repr, texts), *name, *states]), *(f"  {line}" for line in below)]


def _states_of(node: WidgetNode) -> Iterator[str]:
    widget, entity = node.widget, node.widget.entity
    if isinstance(widget, ui.Panel) and not entity.world.resource(Modality).allows(entity):
        yield "blocked"
    if isinstance(widget, ui.Control) and is_disabled(entity):
        yield "disabled"
    if isinstance(widget, ui.Control) and widget.focused:
        yield "focused"
    if isinstance(widget, Option) and widget.chosen:
        yield "selected"
    if isinstance(widget, SelectableRow):
        yield from SelectableRow.states(widget)
    if chart := entity.get(Chart):
        yield from chart.states()
    if isinstance(widget, ui.Dropdown | ui.Menu) and widget.is_open:
        yield "open"
    if isinstance(widget, Scroller) and widget.max_offset:
        yield f"scrolled={widget.offset / widget.max_offset:.0%}"


def _thing_lines(entity: Entity) -> list[str]:
    """Of what is no widget, only that which can be taken, or has a name and is no part of the user."""
    if WidgetNode in entity or not entity.visible:
        return []
    below = [line for child in entity.children for line in _thing_lines(child)]
    handle = next((part for part in entity.components if isinstance(part, Handle)), None)
    named = entity.name and entity.world.resource(Origin).entity not in entity.lineage()
    if GlobalTransform not in entity or not (named or Grabbable in entity or handle):
        return below
    words = [
        type(handle).__name__ if handle else "Grabbable" if Grabbable in entity else "Entity",
        f"name={entity.name!r}" if entity.name else "",
        f"value={_written(handle.value)}" if handle else f"at {place_of(entity)}",
        "held" * (Held in entity),
        "disabled" * is_disabled(entity),
    ]
    return [" ".join(filter(None, words)), *(f"  {line}" for line in below)]


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_written, value))})"
    return f"{value + 0:.6g}" if isinstance(value, float) else repr(value)
