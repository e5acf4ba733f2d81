"""A panel's widgets as one list of quads, cut into batches."""

from __future__ import annotations

import functools
import itertools
import logging
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from raygrip.scene.columns import Floats
from raygrip.scene.texture import Texture

from ..painter import Drawing, Quads
from ..text.atlas import ration, shared_atlas
from ..text.latin import add_latin
from ..text.line_store import LineStore

T = TypeVar("T")

GLYPHS_A_FRAME = 5
"""Each takes about 0.4 ms to draw. The others show in the frames after."""

CROWDED_SECONDS = 10.0
"""When even a cleared atlas cannot hold what is shown, it is not tried again for this long."""

_NO_QUADS: Quads = np.empty((0, 20), np.float32)

_log = logging.getLogger("raygrip")


class QuadBatch(NamedTuple):
    """Consecutive quads that need at most one image. Every font shares the atlas, so text joins any."""

    image: Texture | None
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Picture:
    """It never changes. A panel that looks different has a new one."""

    quads: Quads
    batches: tuple[QuadBatch, ...]
    backing: int
    """How many quads are the panel's own, which are all that is seen from behind."""
    version: int
    """One more than that of the panel's picture before it."""
    changed: tuple[int, int]
    """The start and the end of the quads that differ from those of that picture."""
    roundings: Quads
    """Its rounded clips, if it has any, packed into rows as long as quads. `_roundings` has the layout.

    It is the same array as that of the picture before it, unless they differ."""

    @property
    def opaque(self) -> bool:
        """Whether its background hides what is behind it."""
        return self.backing > 0 and self.quads.item(7) == 1


class Collage:
    """Makes a panel's pictures from its widgets' drawings, which stay in their own pixels."""

    def __init__(self, store: LineStore) -> None:
        self.picture = Picture(_NO_QUADS, (), 0, 0, (0, 0), _NO_QUADS)
        self.parts = np.zeros((1, 3), np.int64)
        """For each widget, its first quad, and the slot and the count of the stored line that it ends in."""
        self.places: Floats = np.empty((0, 10))
        self.rounds: Floats = np.empty((0, 6))
        """Those of the `Sight` that `places` come from."""
        self._store, self._writes = store, store.writes
        self._drawings: list[Drawing] = []

    def arrange(self, drawings: list[Drawing], places: Floats) -> None:
        """Take these parts, in the order of the stack, each with its place as a `Sight` has it."""
        self._drawings, self.places = drawings, places
        self._own = np.concatenate([drawing.quads for drawing in drawings])
        starts = [0, *itertools.accumulate([len(drawing.quads) for drawing in drawings])]
        self._starts = starts
        self.parts = np.zeros((len(starts), 3), np.int64)
        self.parts[:, 0] = starts
        for number, drawing in enumerate(drawings):
            if (line := drawing.line) is not None:
                self.parts[number, 1:] = line.slot, line.count
        self._place(0, len(drawings) - 1, self._batches())

    def patch(self, drawings: Mapping[int, Drawing], places: Floats | None) -> None:
        """Replace the parts with these numbers, and move all if there are new places."""
        parts, starts, fits = self._drawings, self._starts, True
        for number, drawing in drawings.items():
            (quads, images, line), start, end = drawing[:3], starts[number], starts[number + 1]
            if len(quads) == end - start and images == parts[number].images:
                self._own[start:end] = quads
                self.parts[number, 1:] = (line.slot, line.count) if line else 0
            else:
                fits = False
            parts[number] = drawing
        if not fits:
            self.arrange(parts, self.places if places is None else places)
        elif places is not None:
            self.places = places
            self._place(0, len(parts) - 1, self.picture.batches)
        else:
            self._place(min(drawings, default=0), max(drawings, default=-1), self.picture.batches)

    def take_in_lines(self) -> None:
        """Every other change does this too."""
        if self._writes != self._store.writes:
            self._place(0, -1, self.picture.batches)

    def _place(self, first: int, last: int, batches: tuple[QuadBatch, ...]) -> None:
        self._writes = self._store.writes
        old, count, backing = self.picture, len(self._own), self._starts[1]
        if count == len(old.quads):
            quads = old.quads.copy()
        else:  # NaN differs from whatever is put there
            quads = np.full((count, 20), np.nan, np.float32)
            quads[: len(old.quads)] = old.quads[:count]
        start, end = _kernel()(self._own, self._store.quads, self.parts, self.places, first, last, quads)
        roundings = self._roundings() if len(self.rounds) else _NO_QUADS
        if roundings is not old.roundings and np.array_equal(roundings, old.roundings):
            roundings = old.roundings
        if start < end or batches != old.batches or backing != old.backing or roundings is not old.roundings:
            self.picture = Picture(quads, batches, backing, old.version + 1, (start, end), roundings)

    def _roundings(self) -> Quads:
        """In texels of four numbers: first a number for each quad, then two texels for each of `rounds`.

        A quad's number, and a clip's last, is the texel at which the clip around it starts, or 0 for none.
        """
        count, rounds = len(self._own), self.rounds
        first = count // 4 + 1
        texels = np.zeros(((first + 2 * len(rounds) + 4) // 5 * 5, 4), np.float32)
        starts = np.arange(first - 2, first + 2 * len(rounds), 2)
        starts[0] = 0
        texels.reshape(-1)[:count] = starts[self.places[:, 9].astype(int)].repeat(np.diff(self.parts[:, 0]))
        clips = texels[first : first + 2 * len(rounds)].reshape(-1, 8)
        clips[:, :5], clips[:, 5] = rounds[:, :5], starts[rounds[:, 5].astype(int)]
        return texels.reshape(-1, 20)

    def _batches(self) -> tuple[QuadBatch, ...]:
        batches: list[QuadBatch] = []
        current, start = None, 0
        for drawing, offset in zip(self._drawings, self._starts, strict=False):
            for number, image in drawing.images.items():
                if current is not None and image is not current:
                    batches.append(QuadBatch(current, start, offset + number))
                    start = offset + number
                current = image
        return *batches, QuadBatch(current, start, len(self._own))


@functools.cache
def _kernel() -> Callable[..., tuple[int, int]]:
    from .clipping import place_quads

    return place_quads


class AtlasKeeper:
    """Rations a frame's new glyphs, and clears the atlas when it is full, so that it holds what is shown."""

    def __init__(self) -> None:
        self._crowded_until = 0.0
        self._refilling = False

    def paint(self, paint_all: Callable[[], T]) -> T:
        ration.left = GLYPHS_A_FRAME
        try:
            painted, atlas = paint_all(), shared_atlas()
            if atlas.full and not self._refilling and time.monotonic() >= self._crowded_until:
                atlas.clear()
                add_latin()
                painted, self._refilling = paint_all(), True
            if self._refilling:
                self._refilling = ration.left < 0 and not (ration.lifted or atlas.full)
                if atlas.full:
                    if not self._crowded_until:
                        _log.warning(
                            "raygrip: too many different characters are shown at once. Some are boxes."
                        )
                    self._crowded_until = time.monotonic() + CROWDED_SECONDS
            return painted
        finally:
            ration.left = math.inf
