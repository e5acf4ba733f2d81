"""The user's own space, in which gestures are measured."""

from __future__ import annotations

from raygrip.ecs import Entity

from .space import WORLD, Space, space_of
from .transform import Transform, is_identity
from .vectors import Vec3


class UserSpace:
    """The resource with the space that goes wherever the user's body does, at the user's size.

    That is tracking space, but for the recentres, at which tracking space moves and the body does not.
    """

    def __init__(self, origin: Entity) -> None:
        self.origin = origin
        self.recentred = WORLD
        """Where it lies in tracking space."""
        self.at_picking = WORLD
        """Where it was when the pointers were last cast."""

    def is_home(self) -> bool:
        """Whether tracking space is the world's, as in most apps. Asking brings nothing up to date."""
        return self.origin.parent is None and is_identity(self.origin[Transform])

    def tracking(self) -> Space:
        return WORLD if self.is_home() else space_of(self.origin)

    def now(self) -> Space:
        return self.tracking() if self.recentred is WORLD else self.tracking() @ self.recentred

    @property
    def size(self) -> float:
        """How much of the world one of the user's metres is."""
        return abs(self.tracking().size)

    def unit_at(self, entity: Entity) -> float:
        """How much of the world a thing's metre is: the user's, as far as its parents are scaled alike."""
        if (size := self.size) == 1:
            return size
        return sorted((1.0, abs(space_of(entity.parent).size), size))[1]

    def carries(self, entity: Entity) -> bool:
        return self.origin in entity.lineage()

    def ground_shared_with(self, entity: Entity | None) -> Space:
        """The space of the nearest entity that carries both the user and this one, such as their vehicle."""
        carriers = set(self.origin.lineage())
        return space_of(
            next((above for above in entity.lineage() if above in carriers), None) if entity else None
        )

    def since_picking(self, point: Vec3) -> Vec3:
        """Where a point of this frame's pointers is, now that the user may have been moved."""
        now = self.now()
        return point if now == self.at_picking else now.to_world(self.at_picking.to_local(point))
