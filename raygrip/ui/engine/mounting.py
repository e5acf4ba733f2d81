"""Puts widgets into a tree and takes them out, and gives them entities once their panel is spawned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from raygrip.ecs import inner
from raygrip.ecs.errors import run_all
from raygrip.scene import Transform

from .node import WidgetNode
from .sources import note_sources


@dataclass(frozen=True, slots=True)
class Ticking:
    """Marks the entity of a widget that has a `tick`."""


def adopt(parent: WidgetNode, widgets: Sequence[object], index: int | None = None) -> None:
    """Make these widgets its children, at the end or before the one at `index`."""
    children = _checked_children(parent, widgets)
    if parent.panel is not None:
        inner.check_changeable(parent.panel.entity.world)
    place = len(parent.children) if index is None else index
    parent.children[place:place] = children
    for child in children:
        child.parent = parent
    parent.restack()
    if parent.panel is not None:
        mount(parent, children)


def detach(node: WidgetNode) -> None:
    """Take it out of the tree, and if it was spawned, out of the world."""
    node.check_thread()
    if (parent := node.parent) is not None:
        parent.children.remove(node)
        parent.restack()
    node.parent = None
    for below in node.subtree():
        below.panel = below.drawing = None  # which lets go of its glyphs
        if below.tree is not None and parent is not None:
            below.tree.release(below)
    if node.entity is not None:
        node.entity.despawn()


def move(nodes: Sequence[WidgetNode], parent: WidgetNode) -> None:
    """Make these widgets the last children of another on the same panel. They keep their entities."""
    for node in nodes:
        if node.parent is not None:
            node.parent.children.remove(node)
            node.parent.restack()
        node.parent, node.widget.entity.parent = parent, parent.entity
        parent.children.append(node)
        node.reset()
    parent.restack()


def mount(parent: WidgetNode, children: Sequence[WidgetNode]) -> None:
    """Spawn these children and all below them in one operation, so that observers see a whole tree."""
    world = parent.mounted().entity.world
    for child in children:
        for node in child.subtree():
            node.panel, node.entity = parent.panel, inner.reserve(world)
            if node.sources:
                note_sources(node)
    inner.as_one_operation(
        world, lambda: run_all(partial(_spawn, node) for child in children for node in child.subtree())
    )


def components_of(node: WidgetNode) -> dict[type, object]:
    """What its entity holds besides the widget itself and a Transform."""
    ticking: dict[type, object] = {Ticking: Ticking()} if node.ticks else {}
    return {WidgetNode: node, **ticking, **node.components}


def _checked_children(parent: WidgetNode, widgets: Sequence[object]) -> list[WidgetNode]:
    children, seen = [], set(parent.lineage()) if widgets else set()
    for widget in widgets:
        child = getattr(widget, "_raygrip_node", None)
        if not isinstance(child, WidgetNode):
            kind, cure = type(parent.widget).__name__, _child_cure(widget)
            raise TypeError(f"The children of a {kind} are widgets, not {widget!r}. {cure}")
        if not child.initialised:
            raise TypeError(f"{type(widget).__name__}.__init__ must call super().__init__().")
        if child.pixel_size is not None:
            raise TypeError("A Panel cannot be inside another widget. Use a ui.Column or ui.Box there.")
        if child in seen or child.parent or child.entity:
            raise ValueError(
                f"{widget} is or was in use already, and a widget is mounted once. Make a new one. "
                "To keep a value from one to the next, give both the same ui.bind(owner, name)."
            )
        seen.add(child)
        children.append(child)
    return children


def _child_cure(child: object) -> str:
    if isinstance(child, type):
        return f"It is a class: write {child.__name__}(...)."
    if isinstance(child, str):
        return f"Write ui.Label({child!r})."
    if hasattr(child, "__iter__") and child.__iter__ is not None:
        return "Unpack a list with *."
    return "Make a widget of it, such as a ui.Label."


def _spawn(node: WidgetNode) -> None:
    widget, parent = node.widget, node.parent.entity if node.parent else None
    if node.panel is None or parent is None or not parent.alive or not inner.is_reserved(widget.entity):
        return  # an observer has taken it away, or it comes with its parent
    components = {type(widget): widget, Transform: Transform(), **components_of(node)}
    try:
        inner.spawn_reserved(widget.entity, components, node.name, parent)
    except Exception:  # an attached component refused
        detach(node)
        raise
