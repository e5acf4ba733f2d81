"""What a hand means when several things are at it, or one is at it and another under its ray."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from raygrip import ui
from raygrip.ecs import Entity, World
from raygrip.picking import (
    Backends,
    BoxCollider,
    Click,
    Hit,
    Modality,
    Pickable,
    Press,
    Ray,
    Sphere,
    SphereCollider,
)
from raygrip.scene import GlobalTransform, Vec3
from raygrip.scene.geometry import geometry_of
from raygrip.ui.engine.node import WidgetNode

from ..grab import Grabbable, grabbable_of
from ..push_button import PushButton

MOST_PARTS = 48
"""Of those within reach, so many are weighed."""


class Reach(NamedTuple):
    """The grabbable that a hand would take."""

    thing: Entity
    hit: Hit
    is_inner: bool = False
    """Whether nearer ones give way, as they hold both it and the hand."""

    def accepts(self, entity: Entity) -> bool:
        thing = grabbable_of(entity)
        return thing is self.thing if self.is_inner else thing is not None


def reach_of(world: World, hand: Sphere) -> Reach | None:
    allows = world.resource(Modality).allows
    found = ((hit, grabbable_of(hit.entity)) for hit in world.resource(Backends).cast(hand))
    takers = ((hit, thing) for hit, thing in found if thing is not None and allows(hit.entity))
    best: Reach | None = None
    for hit, thing in islice(takers, MOST_PARTS):
        if best is None:
            best = Reach(thing, hit)
        elif thing is not best.thing and _encloses(best.hit.entity, hit.entity, hand.center):
            best = Reach(thing, hit, is_inner=True)
    return best


def has_use_for(world: World, ray: Ray, beside: Entity) -> bool:
    """Whether the ray is on a panel, or on what takes clicks and is not the thing beside the hand."""
    allows = world.resource(Modality).allows
    for hit in world.resource(Backends).cast(ray):
        if allows(hit.entity):
            if WidgetNode in hit.entity:
                return True
            if grabbable_of(hit.entity) is not beside and any(map(answers_select, hit.entity.lineage())):
                return True
            if (hit.entity.get(Pickable) or Pickable()).blocks:
                break
    return False


def answers_select(entity: Entity) -> bool:
    return ui.ContextMenu in entity or takes_clicks(entity)


def takes_clicks(entity: Entity) -> bool:
    widget = entity[WidgetNode].widget if WidgetNode in entity else None
    if isinstance(widget, ui.Control) or (isinstance(widget, ui.Plot) and widget.on_select is not None):
        return True
    if WidgetNode in entity or Grabbable in entity:  # the toolkit itself observes their presses
        return PushButton in entity or entity.is_observed(Click)
    return PushButton in entity or entity.is_observed(Click, Press)


def _encloses(outer: Entity, inner: Entity, hand: Vec3) -> bool:
    big, small = _box_of(outer), _box_of(inner)
    if big is None or small is None:
        return False
    frame, (low, high), (start, end) = (
        outer[GlobalTransform],
        big,
        map(inner[GlobalTransform].to_world, small),
    )
    points = map(frame.to_local, (hand, start.lerp(end, 0.5)))
    return start.distance(end) < frame.to_world(low).distance(frame.to_world(high)) and all(
        least <= place <= most
        for point in points
        for least, place, most in zip(low, point, high, strict=True)
    )


def _box_of(part: Entity) -> tuple[Vec3, Vec3] | None:
    """Around what is picked of it, in its own space."""
    if ball := part.get(SphereCollider):
        return Vec3(*[-ball.radius] * 3), Vec3(*[ball.radius] * 3)
    if box := part.get(BoxCollider):
        return box.size / -2, box.size / 2
    if (geometry := geometry_of(part)) and GlobalTransform in part:
        low, high = geometry.bounds.tolist()
        return Vec3(*low), Vec3(*high)
    return None
