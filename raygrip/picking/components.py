"""Components that say how an entity takes part in picking, and what pointers are doing to it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from raygrip._base.checks import one_of, positive
from raygrip.ecs import Component, Entity
from raygrip.ecs.mistakes import explain
from raygrip.scene import Transform, Vec3, VecLike
from raygrip.scene.vectors import as_size


@dataclass(frozen=True, slots=True)
class Pickable:
    """A component that says how pointers treat the entity."""

    blocks: bool = True
    """Whether the entity stops pointers from reaching what is behind it."""
    hoverable: bool = True
    """Whether the entity can be hovered, and so receives pointer events."""


DEFAULT_PICKABLE = Pickable()


@dataclass(frozen=True, slots=True)
class Intangible:
    """A component that makes pointers, queries and raycasts pass through the entity or panel."""


@dataclass(frozen=True, slots=True)
class Disabled:
    """A component that stops the entity and its descendants from being pressed or scrolled.

    They can still be hovered.
    """


@dataclass(frozen=True, slots=True)
class Draggable:
    """A component that lets a drag start on the entity or its descendants.

    An observer of a drag event has the same effect.
    """

    immediate: bool = False
    """Whether the drag starts with the first movement, without a threshold, as on a slider."""
    takes_over: bool = False
    """Whether a drag on a descendant cancels its press and drags this entity instead, as in a list."""
    axis: Literal["x", "y"] | None = None
    """"x", "y" or `None`. A drag that starts across this axis is left to an ancestor that `takes_over`."""

    def __post_init__(self) -> None:
        if self.axis is not None:
            one_of(self.axis, ("x", "y"), "A Draggable's axis")

    def __setstate__(self, state: list[object]) -> None:
        """A pickle from an earlier release has no axis."""
        for name, value in zip(("immediate", "takes_over", "axis"), (*state, None), strict=False):
            object.__setattr__(self, name, value)


@dataclass(frozen=True, slots=True)
class Compound:
    """A component that makes the entity and its descendants count as one object for clicks.

    A press on one part and a release on another is then a click. A descendant with its own `Compound` is a
    separate object.
    """


@dataclass(frozen=True, slots=True)
class SphereCollider(Component):
    """A solid sphere around the entity's origin, which is picked instead of the entity's mesh."""

    radius: float = 0.5
    requires = (Transform,)

    def __post_init__(self) -> None:
        positive(self.radius, "A collider's radius")


@dataclass(frozen=True, slots=True, init=False)
class BoxCollider(Component):
    """A solid box around the entity's origin, which is picked instead of the entity's mesh."""

    size: Vec3
    requires = (Transform,)

    def __init__(self, size: VecLike | float = 1.0) -> None:
        edges = (positive(edge, "A collider's size") for edge in as_size(size, "A collider's size"))
        object.__setattr__(self, "size", Vec3(*edges))


@dataclass(frozen=True, slots=True)
class Hovered:
    """A component that an entity has while a pointer points at it or at a descendant."""

    pointers: frozenset[Entity]
    """The pointers that hover the entity or a descendant."""
    direct: frozenset[Entity]
    """The pointers that hover the entity itself."""


@dataclass(frozen=True, slots=True)
class Pressed:
    """A component that an entity has while a pointer presses it or a descendant."""

    pointers: frozenset[Entity]
    """The pointers that press the entity or a descendant, with any button."""
    selecting: frozenset[Entity]
    """The pointers that press with `PointerButton.SELECT`."""


explain(Pickable, Intangible, Disabled, Draggable, Compound, SphereCollider, BoxCollider, exact=True)


def is_disabled(entity: Entity) -> bool:
    above: Entity | None = entity
    while above is not None and Disabled not in above:
        above = above.parent
    return above is not None
