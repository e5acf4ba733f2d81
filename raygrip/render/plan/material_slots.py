"""The parts of materials that instances in one draw must share."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from raygrip.scene import Material, Texture, UvTransform
from raygrip.scene.color import linear
from raygrip.scene.material import MAPS
from raygrip.scene.texture import content_of, watch_textures
from raygrip.scene.uv_transform import matrix_of

from .news import News
from .packing import Singles

Details: TypeAlias = tuple[tuple[str, Any], ...]

VALUE_ROWS = 2 + 2 * len(MAPS)
IN_SRGB = "texture", "emissive_map", "specular_map"
"""The other maps hold numbers, not colours."""

_UNMOVED = UvTransform()
_LARGEST = 1e6  # so that no square overflows in a shader


def details_of(material: Material) -> Details:
    """The fields that only the shader of mapped meshes reads, if they are not the default."""
    return tuple(item for item in vars(material).items() if item[0] != "on_top")


class Look(NamedTuple):
    texture: Texture | None = None
    alpha_cutoff: float | None = None
    details: Details = ()

    def maps(self) -> dict[str, Texture]:
        named = ("texture", self.texture), *self.details
        return {name: value for name, value in named if isinstance(value, Texture)}

    def values(self) -> Singles:
        """The rows of `look` in fragment.glsl."""
        material, maps = Material(**dict(self.details)), self.maps()
        rows, moved = np.zeros((VALUE_ROWS, 4)), dict(material.uv_transforms)
        rows[0, :3] = np.multiply(linear(material.emissive)[:3], material.emissive_strength)
        rows[1, :3] = -1 if material.specular is None else linear(material.specular)[:3]
        rows[:2, 3] = material.normal_scale, material.occlusion_strength
        for name, pair in zip(MAPS, rows[2:].reshape(-1, 2, 4), strict=True):
            if name in maps:
                transform = moved.get(name, _UNMOVED)
                pair[:, :3], pair[:, 3] = matrix_of(transform), (1, transform.uv_set)
        return rows.clip(-_LARGEST, _LARGEST).astype(np.float32)


_PLAIN = Look()


class Looks:
    """Numbers the looks that are in use. The plain one is 0.

    `changed` tells of the numbers that came, went or have a new picture.
    """

    def __init__(self) -> None:
        self.by_number = {0: _PLAIN}
        self.changed = News()
        self.news: set[Texture] = set()
        self._numbers: dict[Look, int] = {}
        self._users: dict[Texture, set[int]] = {}
        self._rows: dict[int, set[int]] = {}
        self._translucent: dict[int, bool] = {}
        self._free: list[int] = []
        watch_textures(self)

    def acquire(self, texture: Texture | None, alpha_cutoff: float | None, details: Details, row: int) -> int:
        if texture is None and alpha_cutoff is None and not details:
            return 0
        if (number := self._numbers.get(look := Look(texture, alpha_cutoff, details))) is None:
            number = self._numbers[look] = self._free.pop() if self._free else len(self.by_number)
            self.by_number[number], self._rows[number] = look, set()
            for each in look.maps().values():
                self._users.setdefault(each, set()).add(number)
            self._translucent[number] = texture is not None and content_of(texture).translucent
            self.changed.tell((number,))
        self._rows[number].add(row)
        return number

    def release(self, number: int, row: int) -> None:
        self._rows[number].discard(row)
        if not self._rows[number]:
            look = self.by_number.pop(number)
            del self._numbers[look], self._rows[number], self._translucent[number]
            for texture in set(look.maps().values()):
                self._users[texture].discard(number)
                if not self._users[texture]:
                    del self._users[texture]
            self._free.append(number)
            self.changed.tell((number,))

    def is_translucent(self, number: int) -> bool:
        return self._translucent.get(number, False)

    def updated(self, texture: Texture) -> None:
        if texture in self._users:
            self.news.add(texture)

    def take_news(self) -> tuple[list[int], bool]:
        """The rows whose texture became or ceased to be translucent, and whether a cut-out has new holes."""
        rows: list[int] = []
        holes = False
        for texture in self.news.copy():
            self.news.discard(texture)  # first, so that an update from now on is news again
            translucent = content_of(texture).translucent
            for number in self._users.get(texture, ()):
                self.changed.tell((number,))
                if (look := self.by_number[number]).texture is not texture:
                    continue
                holes |= translucent and bool(look.alpha_cutoff)
                if translucent != self._translucent[number]:
                    self._translucent[number] = translucent
                    rows += self._rows[number]
        return rows, holes
