"""What a program sees of a gizmo."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from raygrip._base import checks
from raygrip.ecs import Component, Entity, EntityEvent
from raygrip.ecs.mistakes import explain
from raygrip.scene import Transform

GizmoAction: TypeAlias = Literal["move", "turn", "scale"]
GizmoAxis: TypeAlias = Literal["x", "y", "z", "even"]
AXES: tuple[GizmoAxis, ...] = ("x", "y", "z")


@dataclass(frozen=True, slots=True)
class Role:
    """What one handle does. It is also the component of that handle's entity."""

    action: GizmoAction
    axis: GizmoAxis


@dataclass(frozen=True, slots=True, kw_only=True)
class Gizmo(Component):
    """Shows handles at the entity's origin, on top of the scene, with which the user changes its Transform.

    It is immutable: insert another to change it, and remove it to put the handles away.
    """

    move: bool | str = True
    """The arrows: all, none, or those of some axes, such as "xz"."""
    turn: bool | str = True
    """The rings, likewise."""
    scale: bool | str = True
    """The cubes, likewise, and the corners that scale evenly. "even" gives the corners alone."""
    axes: Literal["own", "parent"] = "own"
    """Whose axes the arrows and rings have. A Transform scales along its own in any case."""
    snap: float | None = None
    """It moves by multiples of this, in its parent's units."""
    snap_deg: float | None = None
    snap_scale: float | None = None
    """With 0.25, it is scaled by 0.75, 1.25, 1.5 and so on."""
    size_deg: float = 28.0
    """How wide it looks, from any distance."""

    requires = (Transform,)

    def __post_init__(self) -> None:
        for name in ("move", "turn", "scale"):
            value, even = getattr(self, name), ', "even"' * (name == "scale")
            problem = (
                f'A gizmo\'s {name} must be True, False{even} or some axes, such as "xz", not {value!r}.'
            )
            if not isinstance(value, bool | str):
                raise TypeError(problem)
            if isinstance(value, str) and not (set(value) <= set(AXES) or (even and value == "even")):
                raise ValueError(problem)
        checks.one_of(self.axes, ("own", "parent"), "A gizmo's axes")
        for name in ("snap", "snap_deg", "snap_scale"):
            if (step := getattr(self, name)) is not None:
                checks.positive(step, f"A gizmo's {name}, unless it is None,")
        checks.number(self.size_deg, "A gizmo's size_deg", 1, 120)

    def for_entity(self, entity: Entity) -> Self:
        if any(Role in above for above in entity.lineage()):
            raise ValueError(
                f"{entity} is a handle of a gizmo, and cannot have one. "
                "Observe clicks on your own things, or on their parent, and not on the whole app."
            )
        return self


@functools.lru_cache(64)
def roles_of(gizmo: Gizmo) -> tuple[Role, ...]:
    choices: dict[GizmoAction, bool | str] = {"move": gizmo.move, "turn": gizmo.turn, "scale": gizmo.scale}
    roles = [
        Role(action, axis)
        for action, choice in choices.items()
        for axis in AXES
        if choice is True or axis in (choice or "")
    ]
    return tuple(roles + [Role("scale", "even")] * (gizmo.scale in (True, "even")))


@dataclass(frozen=True)
class GizmoChange(EntityEvent, bubbles=True):
    """A gizmo changed the entity's Transform, or a cancel put that back."""

    pointer: Entity
    action: GizmoAction
    axis: GizmoAxis
    amount: float
    """Since the handle was taken: the parent's units, degrees, or a factor."""


@dataclass(frozen=True)
class GizmoCommit(EntityEvent, bubbles=True):
    """The user let go of a gizmo, having changed something. To undo that, insert `old`."""

    pointer: Entity
    old: Transform
    new: Transform


@dataclass(frozen=True, slots=True)
class GizmoHeld:
    """Present on an entity while a handle of its gizmo is held. Removing it cancels that."""

    pointer: Entity


explain(Gizmo, exact=True, assigned="Insert another: entity.insert(Gizmo({}=...)).")
