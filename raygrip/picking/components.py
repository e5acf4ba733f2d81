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
    """Whether an entity keeps pointers from what is behind it, and whether it gets pointer events."""

    blocks: bool = True
    hoverable: bool = True


DEFAULT_PICKABLE = Pickable()


@dataclass(frozen=True, slots=True)
class Intangible:
    """Marks an entity, or a whole panel, that is only drawn: no pointer, query or raycast ever hits it."""


@dataclass(frozen=True, slots=True)
class Disabled:
    """Marks an entity that, with its descendants, is still hovered but cannot be pressed or scrolled."""


@dataclass(frozen=True, slots=True)
class Draggable:
    """Lets a drag start on the entity or its descendants, as a drag observer on it does.

    An `immediate` drag starts with the first movement, as suits a slider. One that `takes_over`
    cancels the press of the descendant it starts on and presses this entity instead, as suits a list.
    One with an `axis` of its own leaves a drag that sets out across that to an ancestor that takes over.
    """

    immediate: bool = False
    takes_over: bool = False
    axis: Literal["x", "y"] | None = None

    def __post_init__(self) -> None:
        if self.axis is not None:
            one_of(self.axis, ("x", "y"), "A Draggable's axis")

    def __setstate__(self, state: list[object]) -> None:
        """A pickle from an earlier release has no axis."""
        for name, value in zip(("immediate", "takes_over", "axis"), (*state, None), strict=False):
            object.__setattr__(self, name, value)


@dataclass(frozen=True, slots=True)
class Compound:
    """Marks one object made of several entities: a press on one part and a release on another is a click.

    A descendant that is a `Compound` too is an object of its own.
    """


@dataclass(frozen=True, slots=True)
class SphereCollider(Component):
    """An exact sphere around the entity's origin. It is picked in place of the entity's mesh."""

    radius: float = 0.5
    requires = (Transform,)

    def __post_init__(self) -> None:
        positive(self.radius, "A collider's radius")


@dataclass(frozen=True, slots=True, init=False)
class BoxCollider(Component):
    """An exact box around the entity's origin. It is picked in place of the entity's mesh."""

    size: Vec3
    requires = (Transform,)

    def __init__(self, size: VecLike | float = 1.0) -> None:
        edges = (positive(edge, "A collider's size") for edge in as_size(size, "A collider's size"))
        object.__setattr__(self, "size", Vec3(*edges))


@dataclass(frozen=True, slots=True)
class Hovered:
    """Present while pointers hover the entity or a descendant. Picking writes it, on changes only."""

    pointers: frozenset[Entity]
    direct: frozenset[Entity]
    """Those that hover the entity itself."""


@dataclass(frozen=True, slots=True)
class Pressed:
    """Present while pointers press the entity or a descendant. Picking writes it, on changes only."""

    pointers: frozenset[Entity]
    selecting: frozenset[Entity]
    """Those that press with the select button."""


explain(Pickable, Intangible, Disabled, Draggable, Compound, SphereCollider, BoxCollider, exact=True)


def is_disabled(entity: Entity) -> bool:
    above: Entity | None = entity
    while above is not None and Disabled not in above:
        above = above.parent
    return above is not None
