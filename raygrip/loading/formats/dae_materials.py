"""Turns the effects of a COLLADA file into materials."""

from __future__ import annotations

from typing import Any

import numpy as np
from collada.material import OPAQUE_MODE, Map

from raygrip.scene import Material, Texture

from ..model_file import ModelFile
from ..model_node import PLAIN


class Effects:
    """Textures are read only for the materials that are used."""

    def __init__(self, source: ModelFile) -> None:
        self._source = source
        self._made: dict[int, Material] = {}
        self._textures: dict[str, Texture | None] = {}

    def of(self, binding: Any, primitive: Any) -> tuple[Material, int]:
        """The material that is bound to a primitive, and which of its sets of uvs that uses."""
        if binding is None:
            return PLAIN, 0
        effect = binding.target.effect
        if id(effect) not in self._made:
            self._made[id(effect)] = self._make(effect)
        material = self._made[id(effect)]
        sets = [given[3] for given in primitive.sources.get("TEXCOORD", ())]
        if not sets:
            return material.replace(texture=None), 0
        channel = getattr(effect.diffuse, "texcoord", None)
        wanted = [number for name, _, number in binding.inputs if name == channel and number in sets]
        return material, sets.index(wanted[0]) if wanted else 0

    def _make(self, effect: Any) -> Material:
        unlit = effect.shadingtype == "constant"
        base = effect.emission if unlit else effect.diffuse
        shininess = effect.shininess if isinstance(effect.shininess, float) else 0
        return PLAIN.replace(
            color=(*_shares(base, 1)[:3], _opacity(effect)),
            texture=self._texture(base.sampler.surface.image.path or "") if isinstance(base, Map) else None,
            emissive=(0, 0, 0) if unlit else _shares(effect.emission, 0)[:3],
            # The exponent of Blinn and Phong that gives a highlight of the same width.
            roughness=min((2 / (shininess + 2)) ** 0.25, 0.8) if shininess > 0 else 0.6,
            unlit=unlit,
        )

    def _texture(self, name: str) -> Texture | None:
        if name not in self._textures:
            image = self._source.image(name)
            self._textures[name] = None if image is None else Texture(image, repeat=True)
        return self._textures[name]


def _shares(color: Any, default: float) -> list[float]:
    """RGBA from 0 to 1, or the default in place of a texture or of nothing."""
    given = color if isinstance(color, tuple | list) and len(color) == 4 else [default] * 4
    return [float(share) for share in np.nan_to_num(given).clip(0, 1)]


def _opacity(effect: Any) -> float:
    amount = effect.transparency if isinstance(effect.transparency, float) else 1.0
    *color, alpha = _shares(effect.transparent, 1)
    opacity = 1 - amount * sum(color) / 3 if effect.opaque_mode == OPAQUE_MODE.RGB_ZERO else amount * alpha
    # Some exporters have it the wrong way round, and nobody means a part to be invisible.
    return opacity if 0 < opacity < 1 else 1.0
