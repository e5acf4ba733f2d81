"""The one walk along a probe that serves hover and every query."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from raygrip.ecs import Commands, Entity, WorldView

from .backends import Backends
from .components import DEFAULT_PICKABLE, Pickable
from .modality import Modality
from .pointer import DesktopPointer
from .probes import Hit, Probe
from .queries import QueryRun, RetainedQuery

Accepts = Callable[[Entity], bool] | None


class Found(NamedTuple):
    visited: list[Hit]
    over: list[Hit]
    hover: dict[Entity, Hit]


class Traversals:
    """One frame's. What users' code raises waits in `errors`, so that it cannot cost a press its release."""

    def __init__(self, world: WorldView, commands: Commands) -> None:
        self.errors: list[BaseException] = []
        self._world = world
        self._commands = commands
        self._backends, self._modality = world.resource(Backends), world.resource(Modality)

    def run(
        self,
        source: Entity,
        probe: Probe,
        queries: Iterable[RetainedQuery] = (),
        *,
        accepts: Accepts = None,
        hover: bool = True,
    ) -> Found:
        """Go front to back for as long as hover, or any query, wants more."""
        found, runs = Found([], [], {}), list(map(QueryRun, queries))
        stream, modality = self._backends.cast(probe), self._modality
        stream.desktop_only = DesktopPointer in source
        try:
            while hover or runs:
                if not hover:
                    stream.limit = min(stream.limit, max(run.reach for run in runs))
                if (hit := next(stream, None)) is None:
                    break
                found.visited.append(hit)
                entity = hit.entity
                if hover and modality.allows(entity) and (accepts is None or accepts(entity)):
                    found.over.append(hit)
                    pickable = entity.get(Pickable) or DEFAULT_PICKABLE
                    hover = not pickable.blocks
                    if pickable.hoverable:
                        found.hover.setdefault(entity, hit)
                if runs:
                    runs = self._offer(runs, source, hit)
        except Exception as error:
            self.errors.append(error)
        else:
            for run in runs:
                run.exhausted()
        return found

    def _offer(self, runs: list[QueryRun], source: Entity, hit: Hit) -> list[QueryRun]:
        """Give them all a hit, and return those that want more."""
        eager = []
        for run in runs:
            try:
                if run.offer(source, hit, self._world, self._commands):
                    eager.append(run)
            except Exception as error:
                self.errors.append(error)
        return eager
