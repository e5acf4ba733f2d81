"""How meshes look."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain, repeat
from operator import attrgetter
from typing import Any, TypedDict, Unpack

import numpy as np

from raygrip._base.checks import number
from raygrip.ecs.mistakes import explain

from .color import Color, ColorLike, as_color
from .columns import Floats
from .texture import ImageLike, Texture, as_texture


class MaterialOptions(TypedDict, total=False):
    color: ColorLike
    texture: Texture | ImageLike | None
    roughness: float
    metallic: float
    unlit: bool
    double_sided: bool
    alpha_cutoff: float | None


@dataclass(frozen=True, slots=True, init=False)
class Material:
    """A surface. It is immutable: insert `material.replace(...)` to change an entity's.

    Its `color` multiplies its `texture` and the colours of the vertices. An alpha below 1 in any of them is
    translucent, unless there is an `alpha_cutoff`: then what is below that is cut out, and the rest is solid.
    An `unlit` surface is shown exactly as given, and casts no shadow. The back of a `double_sided` one is
    drawn and picked too.
    """

    color: Color
    texture: Texture | None
    roughness: float
    metallic: float
    unlit: bool
    double_sided: bool
    alpha_cutoff: float | None

    def __init__(
        self,
        color: ColorLike = "white",
        *,
        texture: Texture | ImageLike | None = None,
        roughness: float = 0.5,
        metallic: float = 0.0,
        unlit: bool = False,
        double_sided: bool = False,
        alpha_cutoff: float | None = None,
    ) -> None:
        _set_color(self, as_color(color))
        _set_texture(self, None if texture is None else as_texture(texture))
        _set_roughness(self, _share(roughness, "roughness"))
        _set_metallic(self, _share(metallic, "metallic"))
        _set_unlit(self, bool(unlit))
        _set_double_sided(self, bool(double_sided))
        _set_alpha_cutoff(self, None if alpha_cutoff is None else _share(alpha_cutoff, "alpha_cutoff"))

    def replace(self, **changes: Unpack[MaterialOptions]) -> Material:
        """A copy with these changes."""
        values: dict[str, Any] = {name: getattr(self, name) for name in _SETTERS}
        values.update(changes)
        return Material(**values)


_SETTERS = {field.name: getattr(Material, field.name).__set__ for field in fields(Material)}
"""They fill a frozen material twice as fast as `object.__setattr__`."""
_set_color, _set_texture, _set_roughness, _set_metallic, _set_unlit, _set_double_sided, _set_alpha_cutoff = (
    _SETTERS.values()
)


def _share(value: Any, what: str) -> float:
    return value if type(value) is float and 0 <= value <= 1 else number(value, what, 0, 1)


surface_of = attrgetter(*(name for name in _SETTERS if name != "color"))
"""All of a material but its colour."""


def colors_of(materials: Sequence[Material]) -> Floats:
    numbers = chain.from_iterable(map(attrgetter("color"), materials))
    return np.fromiter(numbers, np.float64, 4 * len(materials)).reshape(-1, 4)


def recolored(materials: Sequence[Material], colors: Floats) -> list[Material]:
    """A copy of each with its row of checked sRGBA. All loops are in C."""
    copies = list(map(object.__new__, repeat(Material, len(materials))))
    for name, setter in _SETTERS.items():
        if name == "color":
            values = map(tuple.__new__, repeat(Color), zip(*colors.T.tolist(), strict=True))
        else:
            values = map(attrgetter(name), materials)
        deque(map(setter, copies, values), maxlen=0)
    return copies


@dataclass(frozen=True, slots=True)
class Highlight:
    """A component that makes an entity's mesh glow, from 0 to 1."""

    strength: float = 1.0

    def __post_init__(self) -> None:
        number(self.strength, "A highlight's strength", 0, 1)


@dataclass(frozen=True, slots=True)
class Overlay:
    """Marks an intangible mesh that is drawn with the panels that are on top, lest they hide it."""


explain(Material, Highlight, exact=True)
explain(
    Material,
    assigned="Write entity.insert(entity[Material].replace({}=...)).",
    on_entity={
        "material": "entity[Material], or entity.insert(Material(...))",
        "color": "entity[Material].color, or entity.insert(entity[Material].replace(color=...))",
    },
)
explain(Texture, as_component="Write Material(texture=...), or ui.Image(...).")
explain(Color, as_component="Put it in a Material.")
