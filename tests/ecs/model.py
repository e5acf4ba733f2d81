"""A naive world of plain dicts, with nothing cached, to hold the real one against."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    """Entities are known by number. `verb` is spawn, insert, keep, remove, reparent or despawn."""

    verb: str
    subject: int
    parent: int | None
    kinds: tuple[type, ...]
    value: int


class Model:
    def __init__(self):
        self.values = {}  # entity: {kind: value}
        self.parents = {}  # entity: parent, in the order of attachment
        self.traps = []  # (event, kind, changes): lifecycle observers that fire once
        self.events = []
        self.refusals = 0
        self._queue = []

    def children(self, parent):
        return [child for child, above in self.parents.items() if above == parent]

    def lineage(self, entity):
        return [] if entity is None else [entity, *self.lineage(self.parents[entity])]

    def matching(self, required, excluded=()):
        return [
            entity
            for entity, held in self.values.items()
            if all(kind in held for kind in required) and not any(kind in held for kind in excluded)
        ]

    def can_take(self, change):
        needed = {"spawn": [change.parent], "reparent": [change.subject, change.parent]}
        return all(e is None or e in self.values for e in needed.get(change.verb, [change.subject]))

    def apply(self, change):
        queue = self._queue = []
        if self.can_take(change):
            getattr(self, f"_{change.verb}")(change)
        for caused in queue:
            self.apply(caused)

    def _spawn(self, change):
        self.values[change.subject], self.parents[change.subject] = {}, change.parent
        self._insert(change)

    def _insert(self, change):
        self._write(change, change.kinds)

    def _keep(self, change):
        self._write(change, [kind for kind in change.kinds if kind not in self.values[change.subject]])

    def _write(self, change, kinds):
        held = self.values[change.subject]
        new = [kind for kind in kinds if kind not in held]
        self._fire("Discard", change.subject, [kind for kind in kinds if kind in held])
        held.update(dict.fromkeys(kinds, change.value))
        self._fire("Add", change.subject, new)
        self._fire("Insert", change.subject, kinds)

    def _remove(self, change):
        self._strip(change.subject, [kind for kind in change.kinds if kind in self.values[change.subject]])

    def _strip(self, entity, kinds):
        self._fire("Discard", entity, kinds)
        self._fire("Remove", entity, kinds)
        for kind in kinds:
            del self.values[entity][kind]

    def _reparent(self, change):
        if change.subject in self.lineage(change.parent):
            self.refusals += 1
        elif self.parents[change.subject] != change.parent:
            del self.parents[change.subject]
            self.parents[change.subject] = change.parent

    def _despawn(self, change):
        self._destroy(change.subject)

    def _destroy(self, entity):
        kinds = list(self.values[entity])
        self._fire("Despawn", entity, kinds)
        self._strip(entity, kinds)
        del self.values[entity], self.parents[entity]
        for child in self.children(entity):
            self._destroy(child)

    def _fire(self, event, entity, kinds):
        if kinds or event == "Despawn":
            self.events.append((event, entity, tuple(kinds), dict(self.values[entity])))
        for kind in kinds:
            for trap in [trap for trap in self.traps if trap[:2] == (event, kind)]:
                self.traps.remove(trap)
                self._queue += trap[2]
