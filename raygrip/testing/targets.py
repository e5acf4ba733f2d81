"""Finds what a test names, and the points at which it can be hit."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from raygrip import checks, ui
from raygrip.ecs import Entity, World
from raygrip.scene import GlobalTransform, Mesh, Vec3
from raygrip.ui.surface import Surface
from raygrip.ui.widget import Node
from raygrip.ui.widgets.control import Control

Target = str | Entity | ui.Widget


class DriverError(AssertionError):
    """A user could not have done what the test asked for."""


def visible_labels(world: World) -> list[ui.Label]:
    """Panel by panel, in the order of drawing."""
    widgets = (widget for surface in world.query(Surface) for widget in surface.stack)
    return [w for w in widgets if isinstance(w, ui.Label) and w.text and w.entity.visible]


def find(world: World, target: Target) -> Entity:
    if isinstance(target, Entity | ui.Widget):
        entity = target if isinstance(target, Entity) else target.entity
        if not entity.alive or entity.world is not world:
            raise DriverError(f"{entity} is not in this app's world.")
        return entity
    if not isinstance(target, str):
        raise TypeError(f"A target is a text, a name, an entity or a widget, not {target!r}.")
    labels = visible_labels(world)
    named = [entity for entity in world.entities if entity.name == target]
    found = list(
        dict.fromkeys([*named, *(control_of(label.entity) for label in labels if label.text == target)])
    )
    found = [entity for entity in found if entity.visible] or found
    if len(found) > 1:
        raise DriverError(
            f"{target!r} is ambiguous: it could be {', '.join(map(describe, found))}. Give one a name."
        )
    if not found:
        known = [label.text for label in labels] + [entity.name for entity in world.entities if entity.name]
        raise DriverError(
            f"Nothing is named {target!r}, or shows that text.{checks.suggestion(target, known)}"
        )
    return found[0]


def control_of(entity: Entity) -> Entity:
    """The control that the entity is a part of, such as the button of a caption, or else itself."""
    return next((e for e in entity.lineage() if Node in e and isinstance(e[Node].widget, Control)), entity)


def describe(entity: Entity) -> str:
    entity = control_of(entity)
    return repr(entity[Node].widget if Node in entity and not entity.name else entity)


def center_of(entity: Entity) -> Vec3:
    return next(aim_points(entity))


def aim_points(entity: Entity) -> Iterator[Vec3]:
    """Its middle, then points on its surface, as the middle of a ring is a hole."""
    parts = [part for part in (entity, *entity.descendants()) if Mesh in part and len(part[Mesh].faces)]
    if Node in entity or not parts:
        if GlobalTransform not in entity:
            raise DriverError(f"{describe(entity)} has no Transform, so it cannot be pointed at.")
        yield entity[GlobalTransform].position
        return
    centres = np.array([part[GlobalTransform].to_world(part[Mesh].bounds.mean(axis=0)) for part in parts])
    yield Vec3(*((centres.min(axis=0) + centres.max(axis=0)) / 2).tolist())
    for part in parts[:16]:
        mesh = part[Mesh]
        for face in mesh.faces[:: len(mesh.faces) // 16 + 1]:
            yield part[GlobalTransform].to_world(mesh.vertices[face].mean(axis=0))
