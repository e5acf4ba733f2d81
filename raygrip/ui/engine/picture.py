"""A panel's widgets as one list of quads, cut into batches."""

from __future__ import annotations

import functools
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from raygrip.scene.texture import Texture

from ..geometry import Rect
from ..painter import Drawing, Quads, corners
from ..text.atlas import shared_atlas

T = TypeVar("T")

PlacedDrawing = tuple[Drawing, Rect, Rect]
"""A widget's drawing, rectangle and clip."""

CROWDED_SECONDS = 10.0
"""When even a cleared atlas cannot hold what is shown, it is not tried again for this long."""

_log = logging.getLogger("raygrip")


class QuadBatch(NamedTuple):
    """Consecutive quads that need at most one image. Every font shares the atlas, so text joins any."""

    image: Texture | None
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Picture:
    quads: Quads
    batches: tuple[QuadBatch, ...]
    backing: int
    """How many quads are the panel's own, which are all that is seen from behind."""

    @property
    def opaque(self) -> bool:
        """Whether its background hides what is behind it."""
        return self.backing > 0 and self.quads.item(7) == 1


class Collage:
    """Makes a picture from parts in the order of the stack, and a new one when some of them change."""

    def __init__(self, parts: Sequence[PlacedDrawing]) -> None:
        drawings = [drawing for drawing, _, _ in parts]
        self._counts = [len(drawing.quads) for drawing in drawings]
        self._images = {number: drawing.images for number, drawing in enumerate(drawings) if drawing.images}
        quads = np.concatenate([drawing.quads for drawing in drawings])
        places = np.array([(rect.x, rect.y, *corners(clip)) for _, rect, clip in parts], np.float32)
        places = np.repeat(places, self._counts, axis=0)
        quads[:, :2] += places[:, :2]
        quads[:, 16:18] = np.maximum(quads[:, 16:18] + places[:, :2], places[:, 2:4])
        quads[:, 18:] = np.minimum(quads[:, 18:] + places[:, :2], places[:, 4:])
        self.picture = self._picture_of(quads)

    def patch(self, parts: Mapping[int, PlacedDrawing]) -> None:
        """Replace the parts with these numbers."""
        old, counts = self.picture.quads, self._counts
        pieces, passed, end = [], 0, 0
        for number in sorted(parts):
            drawing, rect, clip = parts[number]
            shift, lowest, highest = _placing(rect.x, rect.y, clip)
            start = end + sum(counts[passed:number])
            pieces += [old[end:start], np.minimum(np.maximum(drawing.quads + shift, lowest), highest)]
            passed, end = number + 1, start + counts[number]
            counts[number] = len(drawing.quads)
            if drawing.images or number in self._images:
                self._images[number] = drawing.images
        self.picture = self._picture_of(np.concatenate([*pieces, old[end:]]))

    def _picture_of(self, quads: Quads) -> Picture:
        batches: list[QuadBatch] = []
        current, start, passed, offset = None, 0, 0, 0
        for part, images in sorted(self._images.items()):
            passed, offset = part, offset + sum(self._counts[passed:part])
            for number, image in images.items():
                if current is not None and image is not current:
                    batches.append(QuadBatch(current, start, offset + number))
                    start = offset + number
                current = image
        return Picture(quads, (*batches, QuadBatch(current, start, len(quads))), self._counts[0])


@functools.lru_cache(maxsize=256)
def _placing(x: float, y: float, clip: Rect) -> tuple[Quads, Quads, Quads]:
    """What to add to a quad to move it there, and the limits that then cut its own clip down to this."""
    shift, lowest, highest = (np.full(20, value, np.float32) for value in (0, -np.inf, np.inf))
    shift[:2] = shift[16:18] = shift[18:] = x, y
    lowest[16:18], highest[18:] = corners(clip)[:2], corners(clip)[2:]
    return shift, lowest, highest


class AtlasKeeper:
    """Clears the atlas when it is full, so that it comes to hold only what is shown."""

    def __init__(self) -> None:
        self._crowded_until = 0.0

    def paint(self, paint_all: Callable[[], T]) -> T:
        painted, atlas = paint_all(), shared_atlas()
        if atlas.full and time.monotonic() >= self._crowded_until:
            atlas.clear()
            painted = paint_all()
            if atlas.full:
                if not self._crowded_until:
                    _log.warning("raygrip: too many different characters are shown at once. Some are boxes.")
                self._crowded_until = time.monotonic() + CROWDED_SECONDS
        return painted
