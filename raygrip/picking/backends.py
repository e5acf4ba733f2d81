"""Backends find hits. Their streams are merged into one, lazily, front to back."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from threading import get_ident
from types import GeneratorType
from typing import Any, Protocol, cast

from raygrip._base.checks import number
from raygrip.ecs import Add, On, World, WorldError
from raygrip.scene.limits import Limits
from raygrip.scene.table import TransformTable
from raygrip.scene.visible_to import is_desktop_only

from .components import Intangible
from .probes import Hit, Probe, Ray, Sphere, Tip, check_probe

_NO_HITS = ()


class Backend(Protocol):
    """The interface of an object that finds hits, for example in meshes, panels or a volume of data."""

    @property
    def order(self) -> float:
        """The backend's layer. Hits of a higher layer come before those of a lower one, at any distance."""

    @property
    def probes(self) -> tuple[type[Probe], ...]:
        """The classes of probe that the backend handles."""

    def cast(self, probe: Probe, /) -> Iterable[Hit]:
        """Yield hits nearest first, or return a list of them in any order. Return `()` if there are none."""


class BoundedHits(ABC, Iterator[Hit]):
    """An iterator of hits that is told how far to search.

    Return one from `cast` if hits are expensive to find.
    """

    __slots__ = ()
    _vetted = False  # its hits are known to be in order, visible and tangible

    @abstractmethod
    def next_within(self, distance: float) -> Hit | None:
        """Return the next hit if it is within this distance, or else `None`.

        A later call may ask for a greater distance.
        """

    def __next__(self) -> Hit:
        if (hit := self.next_within(math.inf)) is None:
            raise StopIteration
        return hit


class Backends:
    """The resource that holds a world's picking backends.

    Of two hits at the same distance, that of the backend which was added first comes first.
    """

    def __init__(self, world: World) -> None:
        self._table = TransformTable.of(world)
        self._backends: list[Backend] = []
        self._layers: dict[type, list[list[Backend]]] = {}  # for each kind of probe, the highest first
        self._asleep: list[Backend] = []
        self._alone: Backend | None = None  # if only one takes rays

    def add(self, backend: Backend) -> None:
        """Add a backend, which all later raycasts and pointers then use."""
        missing = [name for name in ("order", "probes", "cast") if not hasattr(backend, name)]
        if missing or isinstance(backend, type):
            raise TypeError(f"{backend!r} is not a backend. Pass an object with order, probes and cast().")
        name = type(backend).__name__
        number(backend.order, f"{name}.order")
        if not isinstance(backend.probes, tuple) or not set(backend.probes) <= {Ray, Tip, Sphere}:
            raise TypeError(f"{name}.probes must be a tuple such as (Ray,), not {backend.probes!r}.")
        self._backends.append(backend)
        self._rearrange()

    def remove(self, backend: Backend) -> None:
        """Remove a backend."""
        if backend not in self._backends:
            raise ValueError(f"{backend!r} is not among the backends.")
        self._backends.remove(backend)
        self._rearrange()

    def cast(self, probe: Probe) -> HitStream:
        """Yield the probe's hits, highest layer first and then nearest first, searching only as needed.

        While an app is open, only its own thread and its systems may call this.
        """
        if self._table.pending:  # which may add the backend of what is on top
            self._table.sync()
        if (layers := self._layers.get(type(probe))) is None:
            check_probe(probe)
            takers = sorted((b for b in self._awake() if isinstance(probe, b.probes)), key=lambda b: -b.order)
            layers = [list(layer) for _, layer in itertools.groupby(takers, key=lambda b: b.order)]
            self._layers[type(probe)] = layers
        return HitStream(self._table, probe, layers)

    def _awake(self) -> list[Backend]:
        return [each for each in self._backends if not any(each is other for other in self._asleep)]

    def _rearrange(self) -> None:
        self._layers.clear()
        takers = [backend for backend in self._awake() if Ray in backend.probes]
        self._alone = takers[0] if len(takers) == 1 else None


def add_when_needed(world: World, backend: Backend, component: type) -> None:
    """It takes its place in the order now, but is not asked until an entity has had this component."""
    backends = world.resource(Backends)

    def wake(on: On[Any]) -> None:
        backends._asleep.remove(backend)
        backends._rearrange()
        on.observer.remove()

    backends._asleep.append(backend)
    backends.add(backend)
    world.observe(wake, Add, components=[component])


class _BackendHits:
    """One backend's hits, with the next one held ready for comparison."""

    __slots__ = ("backend", "bounded", "head", "hits", "last")

    def __init__(self, backend: Backend, found: Iterable[Hit]) -> None:
        self.backend = backend
        self.head: Hit | None = None
        self.last = 0.0
        # Abstract classes answer isinstance() slowly, so the usual kinds are recognised without it.
        self.bounded = cast(BoundedHits, found) if BoundedHits in type(found).__mro__ else None
        if self.bounded is None and type(found) is not GeneratorType:
            if not isinstance(found, Iterable):
                name = type(backend).__name__
                raise TypeError(f"{name}.cast() gave {found!r}. Yield hits, or return a list.")
            if isinstance(found, Collection):
                found = sorted(found, key=lambda hit: self._checked(hit).distance)
        self.hits = iter(found)

    def peek(self, limit: float) -> Hit | None:
        if self.head is None:
            hit = self.bounded.next_within(limit) if self.bounded is not None else next(self.hits, None)
            if hit is not None:
                if (hit if type(hit) is Hit else self._checked(hit)).distance < self.last - 1e-9:
                    raise ValueError(
                        f"{type(self.backend).__name__}.cast() gave {hit!r} after one at {self.last:g}. "
                        "Yield hits front to back, or return a list, which is sorted for you."
                    )
                self.head, self.last = hit, hit.distance
        return self.head if self.head is not None and self.head.distance <= limit else None

    def _checked(self, hit: object) -> Hit:
        if not isinstance(hit, Hit):
            raise TypeError(f"{type(self.backend).__name__}.cast() gave {hit!r}, which is not a Hit.")
        return hit


class HitStream(Iterator[Hit]):
    """It skips entities that went or were hidden, and raises if its thread moved anything meanwhile."""

    __slots__ = (
        "_layers",
        "_probe",
        "_sole",
        "_sources",
        "_still",
        "_table",
        "_thread",
        "desktop_only",
        "limit",
    )

    def __init__(self, table: TransformTable, probe: Probe, layers: list[list[Backend]]) -> None:
        self.limit = probe.reach
        """Nothing further than this is searched for. It may be lowered on the way."""
        self.desktop_only = False
        """Set before the first hit, it gives only what the desktop alone shows, in place of all the rest."""
        self._table = table
        self._probe = probe
        self._layers = iter(layers)
        self._sources: Sequence[_BackendHits] = ()
        self._sole: BoundedHits | None = None  # in place of them, if there is nothing to merge or check
        self._thread: int | None = None  # that read the last hit
        self._still: object = None

    def __next__(self) -> Hit:
        table, thread = self._table, get_ident()
        if (owner := table.structure.thread) is not None and owner != thread:
            table.structure.check_thread()  # as panels and users' backends are for one thread
        table.sync()
        if self._thread is not None and table.still.get(self._thread) is not self._still:
            raise WorldError(
                "The scene moved while a raycast was being read, so its order no longer holds. "
                "Collect the hits first with list(), or move things through commands."
            )
        if self._thread != thread:
            self._thread, self._still = thread, table.still.get(thread)
            if self._still is None:
                self._still = table.still[thread] = object()
        while True:
            if self._sole is not None:
                if (hit := self._sole.next_within(self.limit)) is not None:
                    return hit
            elif self._sources:
                while (hit := self._take_nearest()) is not None:
                    if hit.entity.visible and Intangible not in hit.entity:
                        limits = hit.entity.world.get_resource(Limits)
                        if self.desktop_only:
                            if is_desktop_only(hit.entity):
                                return hit
                        elif limits is None or limits.is_picked(hit.entity):
                            return hit
            self._open_layer()

    def _open_layer(self) -> None:
        """Move on to the next layer that may have hits, or raise StopIteration."""
        for layer in self._layers:
            casts: list[tuple[Backend, Any]] = []
            for backend in layer:
                if (found := backend.cast(self._probe)) is not _NO_HITS:
                    casts.append((backend, found))
            if self.desktop_only:  # a kernel has left out what the hands do not pick
                casts = [each for each in casts if not getattr(each[1], "_vetted", False)]
            if not casts:
                continue
            if len(casts) == 1 and getattr(casts[0][1], "_vetted", False):
                self._sole = casts[0][1]
            else:
                self._sole, self._sources = None, [_BackendHits(*each) for each in casts]
            return
        raise StopIteration

    def _take_nearest(self) -> Hit | None:
        limit, nearest = self.limit, None
        for source in self._sources:  # those that cannot be bounded go first, and so bound the others
            if (source.bounded is None or source.head is not None) and (hit := source.peek(limit)):
                limit = hit.distance
        for source in self._sources:
            if (hit := source.peek(limit)) and (nearest is None or hit.distance < limit):
                nearest, limit = source, hit.distance
        if nearest is None:
            return None
        hit, nearest.head = nearest.head, None
        return hit
