"""The parts of materials that instances in one draw must share."""

from __future__ import annotations

from typing import NamedTuple

from raygrip.scene import Texture
from raygrip.scene.texture import content_of, watch_textures


class Look(NamedTuple):
    texture: Texture | None = None
    alpha_cutoff: float | None = None


_PLAIN = Look()


class Looks:
    """Numbers the looks that are in use. The plain one is 0.

    The numbers in `changed` came, went or have a new picture, and are for the painter to take.
    """

    def __init__(self) -> None:
        self.by_number = {0: _PLAIN}
        self.changed: set[int] = set()
        self.news: set[Texture] = set()
        self._numbers: dict[Texture | None, dict[float | None, int]] = {}  # by texture, then by cutoff
        self._rows: dict[int, set[int]] = {}
        self._translucent: dict[int, bool] = {}
        self._free: list[int] = []
        watch_textures(self)

    def acquire(self, texture: Texture | None, alpha_cutoff: float | None, row: int) -> int:
        if texture is None and alpha_cutoff is None:
            return 0
        numbers = self._numbers.setdefault(texture, {})
        if alpha_cutoff not in numbers:
            number = numbers[alpha_cutoff] = self._free.pop() if self._free else len(self.by_number)
            self.by_number[number], self._rows[number] = Look(texture, alpha_cutoff), set()
            self._translucent[number] = texture is not None and content_of(texture).translucent
            self.changed.add(number)
        self._rows[numbers[alpha_cutoff]].add(row)
        return numbers[alpha_cutoff]

    def release(self, number: int, row: int) -> None:
        self._rows[number].discard(row)
        if not self._rows[number]:
            texture, alpha_cutoff = self.by_number.pop(number)
            del self._numbers[texture][alpha_cutoff], self._rows[number], self._translucent[number]
            if not self._numbers[texture]:
                del self._numbers[texture]
            self._free.append(number)
            self.changed.add(number)

    def is_translucent(self, number: int) -> bool:
        return self._translucent.get(number, False)

    def updated(self, texture: Texture) -> None:
        if texture in self._numbers:
            self.news.add(texture)

    def take_news(self) -> tuple[list[int], bool]:
        """The rows whose texture became or ceased to be translucent, and whether a cut-out has new holes."""
        rows: list[int] = []
        holes = False
        for texture in self.news.copy():
            self.news.discard(texture)  # first, so that an update from now on is news again
            translucent = content_of(texture).translucent
            for alpha_cutoff, number in self._numbers.get(texture, {}).items():
                self.changed.add(number)
                holes |= translucent and bool(alpha_cutoff)
                if translucent != self._translucent[number]:
                    self._translucent[number] = translucent
                    rows += self._rows[number]
        return rows, holes
