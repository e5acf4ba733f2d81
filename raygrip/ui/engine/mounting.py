"""Gives widgets their entities, once they are on a panel that is spawned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from raygrip.ecs.errors import run_all
from raygrip.scene import Transform

from .node import WidgetNode

if TYPE_CHECKING:
    from ..widget import Widget


@dataclass(frozen=True, slots=True)
class Ticking:
    """Marks the entity of a widget that has a `tick`."""


def mount(parent: Widget, children: Sequence[Widget]) -> None:
    """Spawn these children and all below them in one operation, so that observers see a whole tree."""
    structure = parent.entity.world._structure
    for child in children:
        for widget in child._subtree():
            widget._surface, widget._entity = parent._surface, structure.reserve()
    structure.perform(lambda: run_all(partial(_spawn, w) for child in children for w in child._subtree()))


def components_of(widget: Widget) -> dict[type, object]:
    """What its entity holds besides the widget itself and a Transform."""
    ticking: dict[type, object] = {Ticking: Ticking()} if widget._has_tick() else {}
    return {WidgetNode: WidgetNode(widget), **ticking, **widget._components}


def _spawn(widget: Widget) -> None:
    entity, parent = widget.entity, widget._parent
    if widget._surface is None or parent is None or entity._alive is not None or not parent.entity.alive:
        return  # an observer has taken it away, or it comes with its parent
    components = {type(widget): widget, Transform: Transform(), **components_of(widget)}
    try:
        entity.world._structure.spawn(entity, components, widget._name, parent.entity)
    except Exception:  # an attached component refused
        widget._detach()
        raise
