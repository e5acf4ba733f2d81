"""The parts of materials that instances in one draw must share."""

from __future__ import annotations

from typing import NamedTuple

from raygrip.scene import Texture
from raygrip.scene.texture import Content, content_of


class Look(NamedTuple):
    texture: Texture | None = None
    alpha_cutoff: float | None = None


PLAIN = Look()


class Looks:
    """Numbers the looks that are in use. The plain one is 0."""

    def __init__(self) -> None:
        self.by_number = {0: PLAIN}
        self._numbers: dict[Look, int] = {}
        self._rows: dict[int, set[int]] = {}
        self._translucent: dict[int, bool] = {}
        self._free: list[int] = []
        self._stencils: dict[Texture, Content] = {}

    def acquire(self, look: Look, row: int) -> int:
        if look == PLAIN:
            return 0
        if look not in self._numbers:
            number = self._numbers[look] = self._free.pop() if self._free else len(self.by_number)
            self.by_number[number], self._rows[number] = look, set()
            self._translucent[number] = _shows_through(look)
        self._rows[self._numbers[look]].add(row)
        return self._numbers[look]

    def release(self, number: int, row: int) -> None:
        if number:
            self._rows[number].discard(row)
            if not self._rows[number]:
                del self._numbers[self.by_number.pop(number)], self._rows[number], self._translucent[number]
                self._free.append(number)

    def is_translucent(self, number: int) -> bool:
        return self._translucent.get(number, False)

    def take_changed_rows(self) -> list[int]:
        """Those whose texture was updated from solid to translucent, or back."""
        rows: list[int] = []
        for look, number in self._numbers.items():
            if (translucent := _shows_through(look)) != self._translucent[number]:
                self._translucent[number] = translucent
                rows += self._rows[number]
        return rows

    def take_new_holes(self) -> bool:
        """Whether a texture that a cutoff makes holes in was updated, which may change a shadow."""
        old = self._stencils
        self._stencils = {
            texture: content_of(texture) for texture, cutoff in self._numbers if texture and cutoff
        }
        return any(new.translucent and new is not old.get(texture) for texture, new in self._stencils.items())

    def textures(self) -> set[Texture]:
        return {look.texture for look in self._numbers if look.texture}


def _shows_through(look: Look) -> bool:
    return look.texture is not None and content_of(look.texture).translucent
