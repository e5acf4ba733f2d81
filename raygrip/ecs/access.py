"""What a system reads and writes, which decides what it may run beside."""

from __future__ import annotations

from dataclasses import dataclass, field

from .query import QuerySpec


@dataclass(slots=True)
class SystemAccess:
    """`reads` and `writes` hold resources and messages, as ("resource", type) or ("message", type)."""

    queries: list[QuerySpec] = field(default_factory=list)
    reads: set[tuple[str, object]] = field(default_factory=set)
    writes: set[tuple[str, object]] = field(default_factory=set)
    reads_everything: bool = False
    exclusive: bool = False
    has_commands: bool = False

    def __or__(self, other: SystemAccess) -> SystemAccess:
        return SystemAccess(
            self.queries + other.queries,
            self.reads | other.reads,
            self.writes | other.writes,
            self.reads_everything or other.reads_everything,
            self.exclusive or other.exclusive,
            self.has_commands or other.has_commands,
        )

    def conflicts(self, other: SystemAccess) -> list[str]:
        """The names of the data that both touch and at least one writes."""
        if self.exclusive or other.exclusive:
            return ["the whole world"]
        shared = self._spoils(other) | other._spoils(self)
        return sorted(getattr(kind, "__name__", str(kind)) for kind in shared)

    def _spoils(self, other: SystemAccess) -> set[object]:
        touched = other.reads | other.writes
        found = {key[1] for key in self.writes if other.reads_everything or key in touched}
        for mine in self.queries:
            if other.reads_everything:
                found |= mine.writes
            for theirs in other.queries:
                if not _disjoint(mine, theirs):
                    found |= mine.writes & theirs.reads
        return found


def _disjoint(first: QuerySpec, second: QuerySpec) -> bool:
    a, b = first.selector, second.selector
    return bool(a.required & b.excluded or a.excluded & b.required)
