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
    """A component that shows handles with which the user moves, rotates and scales the entity.

    It is immutable. Insert a new one to change the options, and remove it to hide the handles.

    ```python
    app.spawn(rg.Mesh.box(0.1), rg.Gizmo(snap=0.01, turn="y", scale=False))
    ```
    """

    move: bool | str = True
    """Which arrows are shown: `True`, `False`, or a string of axes such as "xz"."""
    turn: bool | str = True
    """Which rings are shown: `True`, `False`, or a string of axes."""
    scale: bool | str = True
    """Which scale handles are shown: `True`, `False`, a string of axes, or "even" for uniform scaling only.
    """
    axes: Literal["own", "parent"] = "own"
    """Whether arrows and rings follow the entity's "own" axes or those of its "parent"."""
    snap: float | None = None
    """The step size of a move, in the parent's units."""
    snap_deg: float | None = None
    """The step size of a rotation."""
    snap_scale: float | None = None
    """The step size of the scale factor: 0.25 gives 0.75, 1.25, 1.5 and so on."""
    size_deg: float = 28.0
    """The gizmo's apparent width, which is the same at any distance."""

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
    """The event sent when a gizmo changes the entity's `Transform`, or a cancel restores it."""

    pointer: Entity
    action: GizmoAction
    """"move", "turn" or "scale"."""
    axis: GizmoAxis
    """"x", "y", "z", or "even" for uniform scaling."""
    amount: float
    """The change since the drag began: a length in the parent's units, degrees, or a scale factor."""


@dataclass(frozen=True)
class GizmoCommit(EntityEvent, bubbles=True):
    """The event sent when the user lets go of a gizmo after a change. Insert `old` to undo it."""

    pointer: Entity
    old: Transform
    new: Transform


@dataclass(frozen=True, slots=True)
class GizmoHeld:
    """A component that an entity has while its gizmo is dragged. Remove it to cancel the drag."""

    pointer: Entity


explain(Gizmo, exact=True, assigned="Insert another: entity.insert(Gizmo({}=...)).")
