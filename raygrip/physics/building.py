"""What the engine is told of a body as it enters."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import rapier3d as rapier

from .poses import BodyPose
from .rigid_body import Kind, RigidBody
from .shapes import Solid

DENSITY = 500.0
"""That of wood, in kilograms a cubic metre."""
SPIN_DAMPING = 0.3
"""Stands in for rolling resistance, without which a ball never stops."""
EVENTS = rapier.ActiveEvents.COLLISION_EVENTS | rapier.ActiveEvents.CONTACT_FORCE_EVENTS
BUILDERS: dict[Kind, Callable[[], rapier.RigidBodyBuilder]] = {
    "dynamic": rapier.RigidBody.dynamic,
    "fixed": rapier.RigidBody.fixed,
    "kinematic": rapier.RigidBody.kinematic_position_based,
}


def body_at(pose: BodyPose, kind: Kind) -> rapier.RigidBodyBuilder:
    builder = BUILDERS[kind]().position(rapier.Isometry3(*pose)).angular_damping(SPIN_DAMPING)
    return builder.ccd_enabled(kind == "dynamic")


def colliders_of(
    solids: Sequence[Solid], component: RigidBody, kind: Kind, groups: rapier.InteractionGroups, owner: int
) -> list[rapier.Collider | rapier.ColliderBuilder]:
    density = DENSITY
    if component.mass is not None and kind == "dynamic":
        density = component.mass / sum(solid.shape.mass_properties(1.0).mass for solid in solids)
    shapes = [rapier.Collider.new(s.shape).position(s.place).density(density) for s in solids]
    shapes += [rapier.Collider.new(inner).density(0) for s in solids for inner in s.supports]
    return [
        shape.friction(component.friction)
        .restitution(component.bounce)
        .restitution_combine_rule(rapier.CoefficientCombineRule.MAX)
        .solver_groups(groups)
        .user_data(owner)
        .active_events(EVENTS)
        for shape in shapes
    ]
