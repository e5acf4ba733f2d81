"""How meshes look."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, TypedDict, Unpack

from raygrip._base.checks import number
from raygrip.ecs.mistakes import explain

from .color import Color, ColorLike, as_color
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
        values = {
            "color": as_color(color),
            "texture": None if texture is None else as_texture(texture),
            "roughness": number(roughness, "roughness", 0, 1),
            "metallic": number(metallic, "metallic", 0, 1),
            "unlit": bool(unlit),
            "double_sided": bool(double_sided),
            "alpha_cutoff": None if alpha_cutoff is None else number(alpha_cutoff, "alpha_cutoff", 0, 1),
        }
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def replace(self, **changes: Unpack[MaterialOptions]) -> Material:
        """A copy with these changes."""
        values: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(self)}
        values.update(changes)
        return Material(**values)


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
