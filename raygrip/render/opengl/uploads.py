"""Decides when geometry and textures go to the graphics card.

What a frame draws is sent in that frame, so no picture ever lacks anything. What is hidden or out of view
is sent ahead, a little in each frame, so that it is there by the time it is needed.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Set
from typing import Any, TypeAlias

import numpy as np
from OpenGL import GL

from raygrip.scene import Texture
from raygrip.scene.skins import Skins
from raygrip.scene.texture import Content, content_of

from ..plan.drawables import Drawables
from ..plan.packing import Packing
from ..plan.sort_keys import LOOK_SHIFT, NUMBER_MASK, SLOT_SHIFT
from ..plan.visible_set import Runs
from ..stats import tally
from .draw_calls import ARRAY
from .objects import DataTexture
from .pool import Pool
from .textures import UNSENT, Textures

BYTES_AHEAD = 2_000_000
"""What a frame sends of things that it does not draw."""
LEAST_BYTES = 80_000
"""What the smallest thing counts as, for the calls that it takes."""
REST_FRAMES = 8
"""How long a thing must stay the same to be sent ahead. A camera's feed that nobody looks at never is."""
MOST_BYTES = 1 << 30
"""Nothing is sent ahead once this much is on the card, as hidden things might not all fit."""


Send: TypeAlias = Callable[[Any, float], bool]
"""Sends about so many bytes of a slot, a look or an image. Returns whether that is all there is to do."""


class Uploads:
    def __init__(self, drawables: Drawables, textures: Textures) -> None:
        self.pool, self.textures = Pool(), textures
        self.frame = 0
        self.poses: DataTexture | None = None
        """The matrices of all joints, once there is a skin."""
        self._epoch = -1
        self._drawables = drawables
        self._waiting: dict[tuple[Send, object], int] = {}  # with the frame of each, oldest first
        self._first_pictures: dict[Texture, Content] = {}  # of the panels' images that wait
        self._new_slots = drawables.slot_news.reader(drawables.slots.snapshots)
        self._new_looks = drawables.looks.changed.reader(drawables.looks.by_number)

    def is_behind(self, frame: int) -> bool:
        """Whether something that this frame had, or will have, is still to be sent ahead."""
        return self.frame < frame or (
            self._has_room() and next(iter(self._waiting.values()), math.inf) <= frame
        )

    def begin_frame(self, images: Set[Texture]) -> None:
        """Take note of what came, went or changed. The images are those of all panels."""
        self.frame += 1
        slots, looks = self._drawables.slots, self._drawables.looks
        for slot in self._new_slots:
            geometry = slots.geometries[slot]
            self.pool.put(slot, None if geometry is None else Packing(geometry, slots.snapshots[slot]))
            self._queue(self.pool.send, slot, geometry is not None)
        self._new_slots.clear()
        if slots.skinned and slots.skinned.skins.epoch != self._epoch:
            self._send_poses(slots.skinned.skins)
        for number in self._new_looks:
            self.textures.put(number, looks.by_number.get(number))
            self._queue(self.textures.send, number, self.textures.handles[number] == UNSENT)
        self._new_looks.clear()
        for image in images ^ self.textures.of_panels:
            self._queue(self._send_still_image, image, image in images)
            self._first_pictures[image] = content_of(image)
            if image not in images:
                del self._first_pictures[image]
        self.textures.keep(images)

    def send_for(self, runs: Runs, *, in_shadow: bool = False) -> None:
        """Send all that these runs lack. A shadow needs only the textures that cut holes."""
        if not (self._waiting and len(runs)):
            return
        slots, looks = runs[:, 0] >> SLOT_SHIFT & NUMBER_MASK, runs[:, 0] >> LOOK_SHIFT & NUMBER_MASK
        looks = looks[self.textures.handles[looks] == UNSENT]
        if in_shadow:
            looks = looks[self.textures.cutoffs[looks] >= 0]
        slots = slots[self.pool.pieces[slots, ARRAY] == 0]
        for send, numbers in ((self.pool.send, slots), (self.textures.send, looks)):
            for number in dict.fromkeys(numbers.tolist()):
                send(number, math.inf)
                self._waiting.pop((send, number), None)

    def send_ahead(self, *, everything: bool) -> None:
        budget = math.inf if everything else BYTES_AHEAD
        while self._waiting and budget > 0 and self._has_room():
            (send, thing), since = next(iter(self._waiting.items()))
            if since + REST_FRAMES > self.frame and not everything:
                return
            before = tally.uploaded_bytes
            if send(thing, budget):
                del self._waiting[send, thing]
            budget -= max(LEAST_BYTES, tally.uploaded_bytes - before)

    def _send_poses(self, skins: Skins) -> None:
        self.poses = self.poses or DataTexture("poses", GL.GL_RGBA32F)
        self._epoch = skins.epoch
        self.poses.write(skins.palette.astype(np.float32))

    def _queue(self, send: Send, thing: object, wanted: bool) -> None:
        self._waiting.pop((send, thing), None)
        if wanted:
            self._waiting[send, thing] = self.frame

    def _send_still_image(self, image: Texture, budget: float) -> bool:
        """One that changes is left until a panel shows it."""
        if done := content_of(image) is not self._first_pictures[image] or self.textures.send_image(
            image, budget
        ):
            del self._first_pictures[image]
        return done

    def _has_room(self) -> bool:
        return self.pool.nbytes + self.textures.nbytes < MOST_BYTES
