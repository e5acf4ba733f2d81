"""What a test can call an entity, as the app is now."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Entity
from raygrip.ui.engine.node import WidgetNode
from raygrip.xr import Keyboard

from ..script_driver import ScriptDriver
from ..targets import DriverError, matches
from . import source

W = TypeVar("W")

MOST_NAMESAKES = 30
_THINGS = "Slide", "Hinge", "Dial", "Joystick", "Grabbable", "Clutch", "Mesh", "PointCloud", "Transform"


@dataclass(frozen=True)
class Name:
    target: str
    scope: str = "user"
    nth: str = ""

    def call(self, action: str, *arguments: str) -> str:
        return source.call(f"{self.scope}.{action}", self.target, *arguments, self.nth)

    @property
    def entity(self) -> str:
        return self.call("find")

    @property
    def alone(self) -> str:
        """For a place that takes a target, but no scope."""
        return self.target if self == Name(self.target) else self.entity


def namespace(user: ScriptDriver) -> dict[str, Any]:
    """What the written test has at hand."""
    return {"user": user, "rg": rg, "ui": ui, "Keyboard": Keyboard}


def names_of(user: ScriptDriver, entity: Entity, *, by_parts: bool = True) -> list[Name]:
    """Its best name, then one by its place, as a label may have changed by the time that a test looks.

    With `by_parts`, a text inside it may stand for it.
    """
    for name in _candidates(user, entity, by_parts):
        try:
            found = eval(name.entity, namespace(user))
        except DriverError:
            continue
        if found is entity or (by_parts and _control_above(found) is entity):
            return [name, *_by_place(user, entity)]
    return _by_place(user, entity)


def widget_of(entity: Entity, kind: type[W]) -> W | None:
    """Of this class or a subclass, which a look-up of the component would miss."""
    node = entity.get(WidgetNode)
    return node.widget if node and isinstance(node.widget, kind) else None


def kind_of(widget: ui.Widget) -> str:
    """The nearest class that a test can import."""
    public = {getattr(ui, name): name for name in ui.__all__ if isinstance(getattr(ui, name), type)}
    return next(public[kind] for kind in type(widget).__mro__ if kind in public)


def _control_above(entity: Entity) -> Entity | None:
    return next((above for above in entity.lineage() if widget_of(above, ui.Control)), None)


def _words(entity: Entity, by_parts: bool) -> list[str]:
    parts = (entity, *islice(entity.descendants(), 8)) if by_parts else (entity,)
    shown = [part[WidgetNode].text() for part in parts if WidgetNode in part]
    field = widget_of(entity, ui.Control)
    typed = getattr(field, "value", None) if field and field.takes_text else None
    return list(dict.fromkeys(word for word in (entity.name, *shown) if word and word != typed))


def _candidates(user: ScriptDriver, entity: Entity, by_parts: bool) -> Iterator[Name]:
    words = [source.text(word) for word in _words(entity, by_parts)]
    yield from map(Name, words)
    for above in list(entity.lineage())[1:]:
        labels = [part[ui.Label].text for part in islice(above.children, 4) if ui.Label in part]
        for scope in filter(None, [above.name, *labels[:1]]):
            yield from (Name(word, f"user.within({source.text(scope)})") for word in words)
    for word in words[:1]:
        yield from (Name(word, nth=f"nth={nth}") for nth in range(MOST_NAMESAKES))


def _by_place(user: ScriptDriver, entity: Entity) -> list[Name]:
    if WidgetNode in entity:
        kind = f"ui.{kind_of(entity[WidgetNode].widget)}"
    else:
        kind = next((f"rg.{name}" for name in _THINGS if getattr(rg, name) in entity), "rg.Transform")
    world, component = user.app.world, eval(kind, namespace(user))
    alike = matches(world, component, scrolled_away=True)
    if entity not in alike:
        return []
    return [Name(kind, nth=f"nth={alike.index(entity)}" * (len(alike) > 1))]
