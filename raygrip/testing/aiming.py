"""Finds a way for a hand to reach a target, or says why there is none."""

from __future__ import annotations

from collections.abc import Iterable

from raygrip.app import App
from raygrip.ecs import Entity
from raygrip.interaction.gizmo.backend import hit_by_ray
from raygrip.interaction.gizmo.keeper import Gizmos
from raygrip.picking import Hit, Modality, Pickable, Ray
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Material, Vec3
from raygrip.ui import Dialog
from raygrip.ui.engine.panel_state import PanelState

from .naming import describe, describe_whole
from .targets import TRY_TIMEOUT, DriverError, aim_points, center_of, is_shown


def check_available(entity: Entity, *, enabled: bool) -> None:
    if not is_shown(entity):
        raise DriverError(f"{describe(entity)} is hidden, or scrolled out of view.{TRY_TIMEOUT}")
    if not (modality := entity.world.resource(Modality)).allows(entity):
        if modality.exempt_only:
            raise DriverError(f"{describe(entity)} is out of reach while the inspector's Pick is on.")
        dialogs = [root for root in modality.roots or () if Dialog in root]
        cause = f": {describe(dialogs[0])} covers it" if dialogs else ""
        raise DriverError(f"{describe(entity)} is blocked by an open dialog{cause}.")
    if enabled and is_disabled(entity):
        raise DriverError(f"{describe(entity)} is disabled.")


def ray_length(app: App) -> float:
    return app.feel.ray_length * app.origin.size


def line_of_sight(
    app: App, entity: Entity, places: Iterable[Vec3], points: Iterable[Vec3] | None = None
) -> tuple[Vec3, Hit]:
    """The first of some places in tracking space from which a ray reaches the entity, and its hit."""
    to_world, allows = app.origin.entity[GlobalTransform].to_world, app.world.resource(Modality).allows
    starts, obstacle = {place: to_world(place) for place in places}, None
    tried = []
    for point in aim_points(entity) if points is None else points:
        for place, start in starts.items():
            tried.append((start, point))
            if (
                point != start
                and (handle := _gizmo_handle_on(app, Ray(start, point - start)))
                and entity not in handle.entity.lineage()
            ):
                obstacle = obstacle or handle
                continue
            for hit in app.raycast(start, point - start, ray_length(app)) if point != start else ():
                if entity in hit.entity.lineage():
                    return place, hit
                if (hit.entity.get(Pickable) or Pickable()).blocks and allows(hit.entity):
                    obstacle = obstacle or (
                        hit if hit.distance <= start.distance(point) * (1 + 1e-6) else None
                    )
                    break
    if obstacle is None and any(_is_hit_from_behind(app, entity, *line) for line in tried):
        raise DriverError(
            f"{describe(entity)} turns only its back to the user. "
            "Turn it, reverse its faces with faces[:, ::-1], or give it Material(double_sided=True)."
        )
    raise missed(app, entity, obstacle)


def _gizmo_handle_on(app: App, ray: Ray) -> Hit | None:
    """Only pointers hit those, so a raycast does not tell."""
    rigs = (rig for rig in app.world.resource(Gizmos).rigs.values() if rig and rig.shown)
    return next(filter(None, (hit_by_ray(rig, ray) for rig in rigs)), None)


def _is_hit_from_behind(app: App, entity: Entity, start: Vec3, point: Vec3) -> bool:
    if not 0 < start.distance(point) <= ray_length(app):
        return False
    hits = app.raycast(start.lerp(point, 2), start - point, 2 * start.distance(point))
    return any(entity in hit.entity.lineage() for hit in hits)


def missed(app: App, entity: Entity, hit: Hit | None) -> DriverError:
    name, reach = describe(entity), ray_length(app)
    shape = hit.entity[PanelState].shape() if hit and PanelState in hit.entity else None
    if hit and shape and hit.entity in entity.lineage() and hit.normal.dot(shape.normal_at(hit.point)) < 0:
        return DriverError(f"{name} faces away. A panel faces its +Z: give it ui.FaceUser(), or turn it.")
    if hit is not None and entity not in hit.entity.lineage():
        look = hit.entity.get(Material)
        hint = " To point through a translucent mesh, give its own entity raygrip.picking.Intangible()."
        return DriverError(
            f"{name} is covered: {describe_whole(hit.entity, entity)} is in the way."
            + (hint if look and look.color.alpha < 1 else "")
        )
    distance = center_of(entity).distance(app.origin.head[GlobalTransform].position)
    if distance > reach:
        return DriverError(
            f"{name} is out of reach: it is {distance:.1f} m away, and rays end at {reach:g} m."
        )
    return DriverError(
        f"{name} cannot be hovered. It needs a mesh, cloud, collider or widget that is hoverable."
    )
