"""Finds what a test names, and the points at which it can be hit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from numbers import Integral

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
from raygrip.ui.widgets.row_slots import RowSlot
from raygrip.xr import Origin

from .naming import (
    control_of,
    describe,
    in_reading_order,
    open_panels,
    painted_texts,
    place_of,
    sentence,
    texts_of,
)

Target = str | Entity | ui.Widget | type
Path = tuple[tuple[Target, int | None], ...]
"""Targets that are each within the one before, with their `nth`."""

TRY_TIMEOUT = " With a timeout, the user waits and scrolls."


class DriverError(AssertionError):
    """Raised when a user could not have done what the test asked for. The message says why."""

    def __str__(self) -> str:
        return sentence(super().__str__())


class UnreachableError(DriverError):
    """A scroll bar cannot be taken just now."""


def visible_texts(world: World) -> dict[Entity, str]:
    """Each `accessible_text`, panel by panel, in drawing order. The first release's tests import it."""
    return {node.widget.entity: text for node in shown_nodes(world) if (text := node.text())}


def shown_nodes(world: World, scope: Entity | None = None) -> list[WidgetNode]:
    nodes = (node for panel in world.query(PanelState) if panel.shape() for node in panel.shown)
    return [node for node in nodes if scope is None or scope in node.widget.entity.lineage()]


def checked(target: Target, nth: int | None) -> tuple[Target, int | None]:
    if not isinstance(target, Target):
        raise TypeError(f"A target is a text, a name, an entity, a widget or a class, not {target!r}.")
    if nth is not None and (isinstance(nth, bool) or not isinstance(nth, Integral | int)):
        raise TypeError(f"nth is a whole number, with 0 for the first and -1 for the last, not {nth!r}.")
    return target, nth


def find(world: World, target: Target, nth: int | None = None, scope: Entity | None = None) -> Entity:
    checked(target, nth)
    found = matches(world, target, scope, scrolled_away=nth is not None)
    if nth is None and any(entity.name == target for entity in found):  # a caption yields to what it names
        found = [entity for entity in found if entity.name == target or ui.Label not in entity]
    if len(found) == 1 if nth is None else -len(found) <= nth < len(found):
        return found[nth or 0]
    place = f" within {describe(scope)}" if scope else ""
    if isinstance(target, type) and not found:
        raise DriverError(f"There is no {target.__name__}{place}.")
    words = target.__name__ if isinstance(target, type) else repr(target)
    if not isinstance(target, str | type) and not found:
        entity = target if isinstance(target, Entity) else target.entity
        if not entity.alive or entity.world is not world:
            raise DriverError(f"{entity} is not in this app's world.")
        raise DriverError(f"{describe(entity)} is not{place}.")
    if found and nth is not None:
        raise DriverError(f"There is no nth={nth} of {words}{place}: of {len(found)}, the first is nth=0.")
    if found:
        some = ", ".join(_told_apart(found[:4])) + f" and {len(found) - 4} more" * (len(found) > 4)
        raise DriverError(
            f"{words} is ambiguous{place}: it could be {some}. Give one a name, or use within() or nth."
        )
    known = [text for node in shown_nodes(world, scope) for text in texts_of(node)]
    hint = checks.suggestion(str(target), known + [entity.name for entity in world.entities if entity.name])
    if not hint and (longer := [text for text in known if str(target).casefold() in text.casefold()]):
        hint = f" Only a whole text matches, such as {longer[0]!r}."
    if scope and matches(world, target):
        hint = " There is one outside it."
    if any(
        node.text() == target and (scope is None or scope in node.widget.entity.lineage())
        for node in world.query(WidgetNode)
    ):
        hint = " It is hidden, or scrolled out of view." + TRY_TIMEOUT
    raise DriverError(f"Nothing{place} is named {target!r}, or shows that text.{hint}")


def _told_apart(entities: list[Entity]) -> Iterator[str]:
    names = [describe(entity) for entity in entities]
    for entity, name in zip(entities, names, strict=True):
        yield f"{name} at {place_of(entity)}" if names.count(name) > 1 and GlobalTransform in entity else name


def matches(
    world: World, target: Target, scope: Entity | None = None, *, scrolled_away: bool = False
) -> list[Entity]:
    """All that a target may mean. With `scrolled_away` those count too, and all are in reading order."""

    def inside(entities: Iterable[Entity]) -> list[Entity]:
        return [entity for entity in dict.fromkeys(entities) if scope is None or scope in entity.lineage()]

    if not isinstance(target, str | type):
        entity = target if isinstance(target, Entity) else target.entity
        return inside([entity] if entity.alive and entity.world is world else [])
    nodes = _displayed_nodes(world) if scrolled_away else shown_nodes(world)
    if isinstance(target, type):
        named = [e for e in world.entities if any(isinstance(part, target) for part in e.components)]
    else:
        named = [entity for entity in world.entities if entity.name == target]
    found = inside([*named, *(control_of(node.widget.entity) for node in nodes if node.text() == target)])
    found = found or inside(
        node.widget.entity
        for node in nodes
        if target in (dict(painted_texts(node)) if scrolled_away else texts_of(node))
    )
    built_in = {*vars(world.resource(Origin)).values()}
    found = [entity for entity in found if entity not in built_in] or found
    if scrolled_away:
        order = {node.widget.entity: number for number, node in enumerate(nodes)}
        found = [e for e in found if e in order or (e.visible and WidgetNode not in e)] or found
        found.sort(key=lambda entity: order.get(entity, len(order) + entity.id))
    else:
        found = [entity for entity in found if is_shown(entity)] or found
    return [entity for entity in found if world.resource(Modality).allows(entity)] or found


def scope_of(world: World, path: Path) -> Entity | None:
    scope = None
    for target, nth in path:
        try:
            entity = find(world, target, nth, scope)
        except DriverError:
            if len(away := matches(world, target, scope, scrolled_away=True)) != 1 or nth is not None:
                raise
            entity = away[0]
        scope = _group_of(entity, target)
    return scope


def follow(world: World, path: Path) -> tuple[Entity | None, WidgetNode | None]:
    """The innermost scope that exists, and the widget at the end of the path, even if it is scrolled away."""
    scope = entity = None
    for target, nth in path:
        found = matches(world, target, scope, scrolled_away=True)
        if not -len(found) <= (nth or 0) < len(found):
            return scope, None
        entity = next(filter(is_shown, found), found[0]) if nth is None else found[nth]
        scope = _group_of(entity, target)
    return scope, entity.get(WidgetNode) if entity else None


def _group_of(entity: Entity, target: Target) -> Entity:
    """For a text, the smallest widget around it that shows something else too. A title has its panel."""
    node = entity.get(WidgetNode)
    if node is None or not isinstance(target, str) or entity.name == target:
        return entity
    own = node.caption or node
    for above in node.lineage():
        others = (part for part in above.subtree() if part is not own and part not in own.lineage())
        if not isinstance(above.widget, ui.TitleBar) and (
            isinstance(above.widget, RowSlot)
            or any(part.text() or isinstance(part.widget, ui.Control) for part in others)
        ):
            break
    return above.widget.entity


def _displayed_nodes(world: World) -> list[WidgetNode]:
    nodes = []
    for panel in open_panels(world):
        stack = set(panel.stack)
        nodes += [
            node for node in in_reading_order(panel.root) if node in stack and node.widget.entity.visible
        ]
    return nodes


def is_shown(entity: Entity) -> bool:
    node = entity.get(WidgetNode)
    return entity.visible and (node is None or (node.panel is not None and node in node.panel.shown))


def points_for(entity: Entity, target: Target) -> list[Vec3] | None:
    """Where a custom widget has painted the text that it was found by, as it may be several buttons."""
    node = entity.get(WidgetNode)
    if node is None or node.panel is None or entity.name == target or not (shape := node.panel.shape()):
        return None
    seen = (
        rect.overlap(node.panel.shown.get(node, rect)) for text, rect in painted_texts(node) if text == target
    )
    return [shape.to_world(*rect.center) for rect in seen] or None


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
