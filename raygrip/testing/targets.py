"""Finds what a test names, and the points at which it can be hit."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from raygrip import ui
from raygrip._base import checks
from raygrip.ecs import Entity, World
from raygrip.picking import Modality
from raygrip.scene import GlobalTransform, Mesh, PointCloud, Vec3
from raygrip.scene.arrays import is_finite
from raygrip.scene.columns import Floats
from raygrip.scene.geometry import form_of
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.engine.panel_state import PanelState
from raygrip.xr import Origin

Target = str | Entity | ui.Widget


class DriverError(AssertionError):
    """A user could not have done what the test asked for."""


def visible_texts(world: World) -> dict[Entity, str]:
    """Panel by panel, in the order of drawing."""
    nodes = (node for panel in world.query(PanelState) if panel.shape() for node in panel.shown)
    return {node.widget.entity: text for node in nodes if (text := node.text())}


def find(world: World, target: Target) -> Entity:
    if isinstance(target, Entity | ui.Widget):
        entity = target if isinstance(target, Entity) else target.entity
        if not entity.alive or entity.world is not world:
            raise DriverError(f"{entity} is not in this app's world.")
        return entity
    if not isinstance(target, str):
        raise TypeError(f"A target is a text, a name, an entity or a widget, not {target!r}.")
    texts = visible_texts(world)
    named = [entity for entity in world.entities if entity.name == target]
    found = list(
        dict.fromkeys([*named, *(control_of(entity) for entity, text in texts.items() if text == target)])
    )
    built_in = {*vars(world.resource(Origin)).values()}
    found = [entity for entity in found if entity not in built_in] or found
    found = [entity for entity in found if is_shown(entity)] or found
    found = [entity for entity in found if world.resource(Modality).allows(entity)] or found
    if len(found) > 1:
        raise DriverError(
            f"{target!r} is ambiguous: it could be {', '.join(map(describe, found))}. Give one a name."
        )
    if not found:
        known = list(texts.values()) + [entity.name for entity in world.entities if entity.name]
        unseen = any(node.text() == target for node in world.query(WidgetNode))
        hint = " It is hidden, or scrolled out of view." if unseen else checks.suggestion(target, known)
        raise DriverError(f"Nothing is named {target!r}, or shows that text.{hint}")
    return found[0]


def is_shown(entity: Entity) -> bool:
    node = entity.get(WidgetNode)
    return entity.visible and (node is None or (node.panel is not None and node in node.panel.shown))


def control_of(entity: Entity) -> Entity:
    """The control whose caption the entity is, or else the entity itself."""
    node = entity.get(WidgetNode)
    return node.parent.widget.entity if node and node.parent and node.parent.caption is node else entity


def describe(entity: Entity) -> str:
    entity = control_of(entity)
    return repr(entity[WidgetNode].widget if WidgetNode in entity and not entity.name else entity)


def center_of(entity: Entity) -> Vec3:
    return next(aim_points(entity))


def aim_of(entity: Entity) -> Vec3:
    """Its middle, or if it is all point clouds, which are mostly gaps, the point nearest to that."""
    middle, parts = center_of(entity), _picked_parts(entity)
    if not parts or any(isinstance(geometry, Mesh) for _, geometry in parts):
        return middle
    points = np.concatenate([frame.to_world(form_of(geometry).vertices) for frame, geometry in parts])
    points = points[is_finite(points)]
    return Vec3(*points[np.linalg.norm(points - middle, axis=1).argmin()].tolist()) if len(points) else middle


def aim_points(entity: Entity) -> Iterator[Vec3]:
    """Its middle, then points on its surface, as the middle of a ring is a hole."""
    parts = _picked_parts(entity)
    if WidgetNode in entity or not parts:
        if GlobalTransform not in entity:
            raise DriverError(f"{describe(entity)} has no Transform, so it cannot be pointed at.")
        node = entity.get(WidgetNode)
        if node and node.panel and (shape := node.panel.shape()):
            yield from (shape.to_world(x, y) for x, y in _pixels_on(node))
        else:
            yield entity[GlobalTransform].position
        return
    centres = np.array([frame.to_world(geometry.bounds.mean(axis=0)) for frame, geometry in parts])
    yield Vec3(*((centres.min(axis=0) + centres.max(axis=0)) / 2).tolist())
    for frame, geometry in parts[:: len(parts) // 16 + 1]:
        yield from map(frame.to_world, _some_points_on(geometry))


def _picked_parts(entity: Entity) -> list[tuple[GlobalTransform, Mesh | PointCloud]]:
    return [
        (part[GlobalTransform], geometry)
        for part in (entity, *entity.descendants())
        if (geometry := part.get(Mesh) or part.get(PointCloud))
        and GlobalTransform in part
        and len(geometry.faces if isinstance(geometry, Mesh) else geometry.points)
    ]


def _some_points_on(geometry: Mesh | PointCloud) -> Floats:
    form = form_of(geometry)
    if form.faces is not None:
        return np.asarray(form.vertices[form.faces[:: len(form.faces) // 16 + 1]].mean(axis=1))
    finite = np.flatnonzero(is_finite(form.vertices))
    return form.vertices[finite[:: len(finite) // 16 + 1]]


def _pixels_on(node: WidgetNode) -> Iterator[tuple[float, float]]:
    """Its middle, then places in what is not clipped of it."""
    yield node.scrolled_rect().center
    if (clip := node.mounted().shown.get(node)) is not None:
        x, y, width, height = node.scrolled_rect().overlap(clip)
        for across, down in ((0.5, 0.5), (0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8)):
            yield x + width * across, y + height * down
