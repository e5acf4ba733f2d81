"""Tells a newcomer why their window shows nothing."""

from __future__ import annotations

import logging
import math
from typing import Any

from raygrip.devices.display import FAR
from raygrip.ecs import Entity, Query, World
from raygrip.picking import Intangible
from raygrip.scene import GlobalTransform, Vec3
from raygrip.scene.geometry import KINDS, geometry_of
from raygrip.ui.engine.panel_state import PanelState
from raygrip.xr import Origin

HALF_VIEW_DEG = 45.0
MOST = 100
"""A scene of more things is no first try, and looking through it would cost a frame."""

_log = logging.getLogger("raygrip")


def explain_if_empty(world: World) -> None:
    head = world.resource(Origin).head[GlobalTransform]
    queries: list[Query[Entity, Any]] = [world.query(Entity, kind) for kind in (*KINDS, PanelState)]
    if sum(map(len, queries)) > MOST:
        return
    things = [
        entity for query in queries for entity, _ in query if entity.visible and Intangible not in entity
    ]
    if not things or any(_may_be_seen(thing, head) for thing in things):
        return
    nearest = min(things, key=lambda thing: thing[GlobalTransform].position.distance(head.position))
    _log.warning(
        "raygrip: nothing is in view. The nearest thing is %s, at %s. Lengths are metres, and the eyes are "
        "at (0, 1.6, 0) looking along -Z, so try Transform((0, 1.5, -1.2)).",
        nearest,
        nearest[GlobalTransform].position,
    )


def _may_be_seen(thing: Entity, head: GlobalTransform) -> bool:
    place, geometry = thing[GlobalTransform], geometry_of(thing)
    low, high = (
        (place.to_world(Vec3(*corner)) for corner in geometry.bounds) if geometry else [place.position] * 2
    )
    offset, radius = low.lerp(high, 0.5) - head.position, low.distance(high) / 2
    if offset.length <= radius:
        return True
    aside_deg = offset.angle_deg(head.rotation.forward) - math.degrees(math.asin(radius / offset.length))
    return aside_deg < HALF_VIEW_DEG and offset.length - radius < FAR
