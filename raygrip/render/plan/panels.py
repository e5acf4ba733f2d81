"""The panels that show, as a few draws from one store of quads."""

from __future__ import annotations

import bisect
import itertools
import math
from typing import NamedTuple

import numpy as np

from raygrip.ecs import World
from raygrip.scene import Texture
from raygrip.scene.columns import NO_ROWS, Floats, Rows, grown
from raygrip.scene.limits import EVERYONE
from raygrip.ui.engine.live_texts import LiveTexts
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.panel_table import PanelTable
from raygrip.ui.engine.picture import AtlasKeeper, QuadBatch
from raygrip.ui.text import atlas

from .drawables import Drawables
from .packing import Singles
from .panel_curves import CURVE, HIGH, LOW, POINTS
from .panel_kernels import find_seen, tabulate
from .panel_order import PanelOrder
from .quad_kernels import BACKING
from .quad_store import QuadStore
from .translucent import interleave

SAG = 0.25
"""How many pixels the flat facets of a curve may stray from it."""
MOST_FACETS = 160


class Curve(NamedTuple):
    """In the panel's pixels."""

    radius: float
    middle: float
    facet: float
    facets: int
    """How many the widest quad may need."""
    backing: list[QuadBatch]
    """The quads that show from behind."""


class PanelDraw(NamedTuple):
    """Panels whose colours are all drawn before their depth. Quads are numbered in the table's order."""

    batches: list[QuadBatch]
    slot: int = -1
    """A panel that is curved, is for the compositor or is not for all viewers has a draw to itself."""
    curve: Curve | None = None


class PanelPlan:
    """A panel's place is its row of `table`, which lists those in view in the order of drawing."""

    def __init__(self, world: World) -> None:
        self._texts = LiveTexts.of(world)
        self.store = QuadStore(self._texts.store)
        self.table: Singles = np.empty((0, 4, 4), np.float32)
        """What panel.vert reads of each panel."""
        self.order: Rows = NO_ROWS
        """The slot at each place."""
        self.apart: dict[int, int] = {}
        """The slots of those that have a draw to themselves, by their places, from the first."""
        self.limits: dict[int, int] = {}
        """Who does not see a panel, by its slot, for those in view that some do not."""
        self._panels = PanelTable.of(world)
        self.sorter, self._atlas_keeper, self._generation = PanelOrder(), AtlasKeeper(), 0
        self._painted: dict[int, PanelState] = {}
        self._stale = np.empty(0, np.bool_)
        self._seen: Rows = NO_ROWS
        self._planes: Floats = np.empty((0, POINTS, 3))
        self._windows: Floats = np.empty((0, 0, 4))
        self._ends = [0] * 5
        self._firsts: Rows = NO_ROWS
        self._splits: list[int] = []
        self._with_images: list[int] = []

    def update(self, sides: Floats) -> None:
        """Paint and order the panels that these views see. The others wait until they show."""
        if not (self._panels.slots or self._panels.repainted):
            return
        seen, store = self._atlas_keeper.paint(lambda: self._paint(sides)), self.store
        if not (len(seen) or len(self.order)):
            return
        self.table, self._firsts = np.empty((len(seen), 4, 4), np.float32), np.empty(len(seen) + 1, np.int32)
        self.order, ends, splits = self.sorter.sort(
            seen, self._panels.sizes, store.spans, self._planes, self._windows, sides
        )
        tabulate(self.order, store.spans, self._planes, self.table, self._firsts)
        self._ends, self._splits = [0, *ends], splits.nonzero()[0].tolist()
        slots = self.order.tolist() if store.images else []
        self._with_images = [place for place, slot in enumerate(slots) if slot in store.images]
        self.apart = {}
        self.limits = {}
        if self._panels.transforms.planes.size:  # which only a world with limits has
            limits = self._panels.transforms.limits[self._panels.rows[seen]] & EVERYONE
            self.limits = {
                slot: each for slot, each in zip(seen.tolist(), limits.tolist(), strict=True) if each
            }
        if apart := self._panels.curved.union(self._panels.layers, self.limits):
            self.apart = {place: slot for place, slot in enumerate(self.order.tolist()) if slot in apart}
            self._splits = sorted({*self._splits, *self.apart, *(place + 1 for place in self.apart)})

    def images(self) -> set[Texture]:
        """Also of the panels that do not show, so that a turn of the head sends none again."""
        return {batch.image for batches in self.store.images.values() for batch in batches if batch.image}

    def places(self, on_top: bool) -> tuple[int, int, int]:
        """Where a layer's opaque panels start, where its see-through ones do, and where they end."""
        start, middle, end = self._ends[2 * on_top : 2 * on_top + 3]
        return start, middle, end

    def among(
        self, drawables: Drawables, rows: Rows, sides: Floats, start: int, end: int
    ) -> list[tuple[list[PanelDraw], Rows]]:
        """The panels at these places and the rows of translucent meshes, from far to near, taking turns."""
        groups = interleave(drawables, rows, self.order[start:end], self._planes, self._windows, sides)
        if start == end:
            return [([], groups[0][1])]
        turns, done = [], start
        for before, group in groups:
            turns.append((self.draws(done, start + before), group))
            done = start + before
        return [*turns, (self.draws(done, end), NO_ROWS)]

    def draws(self, start: int, end: int) -> list[PanelDraw]:
        """For the panels at these places."""
        if start == end:
            return []
        cuts = [start, *_between(self._splits, start + 1, end), end]
        return [self._draw(*part) for part in itertools.pairwise(cuts)]

    def _draw(self, start: int, end: int) -> PanelDraw:
        batches, image, first = [], None, self._firsts.item(start)
        for place in _between(self._with_images, start, end):
            for batch in self.store.images[self.order.item(place)]:
                if image is not None and batch.image is not image:
                    batches.append(QuadBatch(image, first, self._firsts.item(place) + batch.start))
                    first = batches[-1].end
                image = batch.image
        batches.append(QuadBatch(image, first, self._firsts.item(end)))
        slot = self.apart.get(start, -1)
        return PanelDraw(batches, slot, self._curve(slot, batches) if slot in self._panels.curved else None)

    def _curve(self, slot: int, batches: list[QuadBatch]) -> Curve:
        plane, last = self._planes[slot], batches[0].start + self.store.spans.item(slot, BACKING)
        (radius, middle, _), width = plane[CURVE].tolist(), plane.item(HIGH, 0) - plane.item(LOW, 0)
        facet = max(math.sqrt(8 * SAG * radius), width / MOST_FACETS)
        backing = [QuadBatch(image, start, min(end, last)) for image, start, end in batches if start < last]
        return Curve(radius, middle, facet, max(1, math.ceil(width / facet)), backing)

    def _paint(self, sides: Floats) -> Rows:
        """Returns the slots in view. A panel that never had a picture counts as one, so it is ready early."""
        panels, seen = self._panels, self._look(sides)
        if self._texts.undrawn:
            self._texts.draw({state.entity for slot in seen.tolist() if (state := panels.states[slot])})
            seen = self._look(sides)
        self.store.rewrite_lines(seen, self._stale)
        due = seen[self._stale.take(seen)].tolist()
        moved = False
        for slot in due:
            if (state := panels.states[slot]) is not None:
                state.compose()
                self._painted[slot], self._stale[slot] = state, False
                moved |= self.store.put(slot, state.collage)
        return self._look(sides) if moved else seen

    def _look(self, sides: Floats) -> Rows:
        panels, transforms = self._panels, self._panels.transforms
        panels.update()
        if self._windows.shape[:2] != (len(panels.states), len(sides)):
            self._grow(len(panels.states), len(sides))
        if self._generation != (generation := atlas.shared_atlas().generation):
            self._generation, self._stale[:] = generation, True
        while panels.repainted:
            slot = panels.repainted.pop()
            self._stale[slot], state = True, panels.states[slot]
            if self._painted.get(slot, state) is not state:
                del self._painted[slot]
                self.store.free(slot)
        with transforms.guard:
            columns = panels.rows, panels.sizes, self.store.reaches, transforms.matrices, transforms.visible
            return self._seen[: find_seen(*columns, sides, self._planes, self._windows, self._seen)]

    def _grow(self, slots: int, views: int) -> None:
        self.store.grow(slots)
        self._stale, self._seen = grown(self._stale, slots), grown(self._seen, slots)
        self._planes, self._windows = grown(self._planes, slots), np.empty((slots, views, 4))


def _between(ascending: list[int], start: int, end: int) -> list[int]:
    return ascending[bisect.bisect_left(ascending, start) : bisect.bisect_left(ascending, end)]
