"""Confines every pointer to a part of the scene."""

from dataclasses import dataclass, field

from raygrip.ecs import Entity
from raygrip.scene.visible_to import is_desktop_only


@dataclass
class Modality:
    """The resource that restricts all pointers to a part of the scene, as a modal dialog does."""

    roots: set[Entity] | None = None
    """If this is not `None`, pointers hover only these entities and their descendants."""
    _desktop_roots: set[Entity] | None = field(default=None, init=False, repr=False)
    exempt: set[Entity] = field(default_factory=set)
    """Entities that can be hovered, with their descendants, whatever `roots` is. Tools use this."""
    exempt_only: bool = False
    """Whether pointers hover only the `exempt` entities and their descendants."""

    def allows(self, entity: Entity) -> bool:
        """Whether pointers may hover the entity now."""
        if self.exempt and not self.exempt.isdisjoint(entity.lineage()):
            return True
        if self.exempt_only:
            return False
        if self.roots is None and self._desktop_roots is None:
            return True
        roots = self._desktop_roots if is_desktop_only(entity) else self.roots
        return roots is None or not roots.isdisjoint(entity.lineage())


def confine(modality: Modality, roots: set[Entity] | None, desktop_roots: set[Entity] | None) -> None:
    """What only the desktop shows has roots of its own, so that a dialog in the headset does not block it."""
    modality.roots, modality._desktop_roots = roots, desktop_roots
