"""What is selected, what is the inspector's own, and what entities are called."""

from __future__ import annotations

import contextlib
from typing import Any

from raygrip import ui
from raygrip.ecs import BuiltIn, Entity, World
from raygrip.interaction import Gizmo
from raygrip.scene import Lines, Mesh, PointCloud, Transform
from raygrip.xr import Origin

LONGEST = 120
"""Texts are cut to so many characters before they are shaped."""


class Subject:
    """What the pages share."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.entity: Entity | None = None
        self.own: set[Entity] = set()
        """The roots of the inspector's entities."""
        self.message, self.failed = "", False
        self._wants_gizmo = False
        self._gizmo = Gizmo(size_deg=20)

    def spawn(self, *components: object, name: str, parent: Entity | None = None) -> Entity:
        self.own.add(entity := self.world.spawn(*components, name=name, parent=parent))
        return entity

    def owns(self, thing: object) -> bool:
        """Whether this entity or component is there for the inspector."""
        return not self.own.isdisjoint(thing.lineage()) if isinstance(thing, Entity) else thing is self._gizmo

    def tools(self) -> set[Entity]:
        """The roots of what the user works the inspector with: its own, keyboards and gizmos."""
        built_in = {entity for entity, _ in self.world.query(Entity, BuiltIn)}
        return self.own | built_in - {self.world.resource(Origin).entity}

    def say(self, message: str, *, failed: bool = False) -> None:
        self.message, self.failed = one_line(message, 2 * LONGEST), failed

    def select(self, entity: Entity | None) -> None:
        if entity is None or (entity.alive and not self.owns(entity)):
            self._take_gizmo()
            self.entity = entity
            self.say("")
            self.show_gizmo(self._wants_gizmo)

    def show_gizmo(self, shown: bool) -> None:
        self._wants_gizmo, entity = shown, self.entity
        if not shown or entity is None or not entity.alive:
            self._take_gizmo()
        elif Transform not in entity or not isinstance(widget_of(entity), ui.Panel | None):
            self.say("It has no place of its own to move. Select what it is in.")
        elif entity in self.world.resource(Origin).head.lineage():
            self.say("It carries the user, and so gets no gizmo.")
        else:
            entity.insert(self._gizmo, overwrite=False)

    def forget_despawned(self) -> None:
        if (entity := self.entity) is not None and not entity.alive:
            self.select(None)
            self.say(f"{title_of(entity)} was despawned.")

    def _take_gizmo(self) -> None:
        if self.entity is not None and self.entity.alive and self.entity.get(Gizmo) is self._gizmo:
            self.entity.remove(Gizmo)


def widget_of(entity: Entity) -> ui.Widget | None:
    return next((part for part in entity.components if isinstance(part, ui.Widget)), None)


def geometry_of(entity: Entity) -> Mesh | PointCloud | Lines | None:
    return entity.get(Mesh) or entity.get(PointCloud) or entity.get(Lines)


def title_of(entity: Entity) -> str:
    """Its name, or else what it is."""
    if entity.name:
        return one_line(entity.name)
    if (widget := widget_of(entity)) is not None:
        with contextlib.suppress(Exception):
            if text := widget.accessible_text() or getattr(widget, "text", ""):
                return f"{type(widget).__name__} “{one_line(text, 40)}”"
    main: Any = widget if widget is not None else geometry_of(entity)
    return f"{'Entity' if main is None else type(main).__name__} {entity.id}"


def one_line(text: str, longest: int = LONGEST) -> str:
    return " ".join(text[:longest].split()) + "…" * (len(text) > longest)
