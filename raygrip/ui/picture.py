"""A panel's widgets as one list of quads, cut into batches."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from raygrip.scene.texture import Texture

from .geometry import Rect
from .painter import Drawing, Quads, corners
from .text.atlas import shared_atlas

T = TypeVar("T")

CROWDED_SECONDS = 10.0
"""When even a cleared atlas cannot hold what is shown, it is not tried again for this long."""

_log = logging.getLogger("raygrip")


class Batch(NamedTuple):
    """Consecutive quads that need at most one image. Every font shares the atlas, so text joins any."""

    order: int
    """Its number in the making, which is the only thing that orders drawing."""
    image: Texture | None
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Picture:
    quads: Quads
    batches: tuple[Batch, ...]
    backing: int
    """How many quads are the panel's own, which are all that is seen from behind."""

    @property
    def opaque(self) -> bool:
        """Whether its background hides what is behind it."""
        return self.backing > 0 and bool(self.quads[0, 7] == 1)


def assemble(parts: Sequence[tuple[Drawing, Rect, Rect]]) -> Picture:
    """From each widget's drawing, rectangle and clip, in the order of the stack."""
    counts = [len(drawing.quads) for drawing, _, _ in parts]
    quads = np.concatenate([drawing.quads for drawing, _, _ in parts])
    places = np.repeat(
        np.array([(rect.x, rect.y, *corners(clip)) for _, rect, clip in parts], np.float32), counts, axis=0
    )
    quads[:, :2] += places[:, :2]
    quads[:, 16:18] = np.maximum(quads[:, 16:18] + places[:, :2], places[:, 2:4])
    quads[:, 18:] = np.minimum(quads[:, 18:] + places[:, :2], places[:, 4:])

    batches: list[Batch] = []
    current, start, offset = None, 0, 0
    for (drawing, _, _), count in zip(parts, counts, strict=True):
        for number, image in drawing.images.items():
            if current is not None and image is not current:
                batches.append(Batch(len(batches), current, start, offset + number))
                start = offset + number
            current = image
        offset += count
    return Picture(quads, (*batches, Batch(len(batches), current, start, offset)), counts[0])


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
