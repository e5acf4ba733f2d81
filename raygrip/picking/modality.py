"""Confines every pointer to a part of the scene."""

from dataclasses import dataclass

from raygrip.ecs import Entity


@dataclass
class Modality:
    """A resource. While it has `roots`, pointers hover only those and their descendants."""

    roots: set[Entity] | None = None

    def allows(self, entity: Entity) -> bool:
        """Whether pointers may hover the entity now."""
        return self.roots is None or not self.roots.isdisjoint(entity.lineage())
