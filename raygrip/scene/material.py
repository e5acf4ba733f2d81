"""How meshes look."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip.checks import number

from .color import Color, ColorLike, as_color


@dataclass(frozen=True, slots=True, init=False)
class Material:
    """A surface. It is immutable: insert `material.replace(...)` to change an entity's.

    A colour with an alpha below 1 is translucent. An `unlit` one is shown exactly as given, and casts
    no shadow. The back of a `double_sided` surface is drawn and picked too.
    """

    color: Color
    roughness: float
    metallic: float
    unlit: bool
    double_sided: bool

    def __init__(
        self,
        color: ColorLike = "#c8ccd4",
        *,
        roughness: float = 0.5,
        metallic: float = 0.0,
        unlit: bool = False,
        double_sided: bool = False,
    ) -> None:
        object.__setattr__(self, "color", as_color(color))
        object.__setattr__(self, "roughness", number(roughness, "roughness", 0, 1))
        object.__setattr__(self, "metallic", number(metallic, "metallic", 0, 1))
        object.__setattr__(self, "unlit", bool(unlit))
        object.__setattr__(self, "double_sided", bool(double_sided))

    def replace(
        self,
        *,
        color: ColorLike | None = None,
        roughness: float | None = None,
        metallic: float | None = None,
        unlit: bool | None = None,
        double_sided: bool | None = None,
    ) -> Material:
        """A copy with these changes."""
        return Material(
            self.color if color is None else color,
            roughness=self.roughness if roughness is None else roughness,
            metallic=self.metallic if metallic is None else metallic,
            unlit=self.unlit if unlit is None else unlit,
            double_sided=self.double_sided if double_sided is None else double_sided,
        )


@dataclass(frozen=True, slots=True)
class Highlight:
    """A component that makes an entity's mesh glow, from 0 to 1."""

    strength: float = 1.0

    def __post_init__(self) -> None:
        number(self.strength, "A highlight's strength", 0, 1)
