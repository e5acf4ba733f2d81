"""Selects what a ray points at, without the app's things feeling it."""

from __future__ import annotations

from itertools import islice

from raygrip import ui
from raygrip.ecs import Entity, On
from raygrip.picking import Backends, Hit, HoverMap, Modality, Press, Probe, Ray, RayMap

from .hits import distance_to_box, hits_along, unpickable
from .subject import Subject, widget_of

MOST_INTANGIBLES = 100
"""They are tested one by one at a press. Any others are found in the tree."""
INTO_THE_VOID = 2.0


class PickTool:
    """While it is on, pointers are kept from the app, and as a backend it takes their presses instead."""

    order = 0.5  # after the inspector, keyboards and gizmos, and before the scene
    probes = (Ray,)

    def __init__(self, subject: Subject) -> None:
        self._subject, self._world = subject, subject.world
        self._catcher = subject.spawn(name="inspector pick")
        self._catcher.observe(self._select, Press)
        self._distances: dict[Entity, float] = {}
        self._front: Entity | None = None  # at the last press
        self._is_on = False

    def switch(self, on: bool) -> None:
        if on != self._is_on:
            self._is_on = self._world.resource(Modality).exempt_only = on
            backends = self._world.resource(Backends)
            backends.add(self) if on else backends.remove(self)

    def cast(self, ray: Probe) -> list[Hit]:
        for pointer, probe in self._world.resource(RayMap).items():
            if probe is ray and isinstance(ray, Ray):  # and so no raycast of the app's
                distance = min(self._distances.get(pointer, INTO_THE_VOID), ray.length)
                return [Hit(self._catcher, distance, ray.at(distance), -ray.direction)]
        return []

    def aim(self) -> Entity | None:
        """End each ray on what it points at, and return one such thing."""
        pointed, self._distances = None, {}
        for pointer, probe in self._world.resource(RayMap).items() if self._is_on else ():
            if self._catcher in self._world.resource(HoverMap).get(pointer, ()):
                for hit in self._hits(probe, 2)[:1]:
                    pointed, self._distances[pointer] = hit.entity, hit.distance
        return pointed

    def _hits(self, probe: Probe, most: int) -> list[Hit]:
        return [hit for hit in hits_along(self._subject, probe, most) if not _is_caption(hit.entity)]

    def _select(self, on: On[Press]) -> None:
        """Another press in the same place goes on to the next thing along the ray."""
        if not isinstance(ray := self._world.resource(RayMap).get(on.event.pointer), Ray):
            return
        intangible = islice(filter(None, unpickable(self._subject, hidden=False)), MOST_INTANGIBLES)
        met = {entity: far for entity, _ in intangible if (far := distance_to_box(entity, ray)) is not None}
        along = [*(hit.entity for hit in self._hits(ray, 16)), *sorted(met, key=met.__getitem__)]
        if along:
            selected, again, self._front = self._subject.entity, along[0] is self._front, along[0]
            index = along.index(selected) + 1 if again and selected and selected in along else 0
            self._subject.select(along[index % len(along)])


def _is_caption(entity: Entity) -> bool:
    """To the user, the text on a button is the button."""
    widget = widget_of(entity)
    return isinstance(widget, ui.Label | ui.Icon) and isinstance(widget.parent, ui.Control)
