"""How meshes look."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from operator import attrgetter
from typing import Any, TypeAlias, TypedDict, Unpack

import numpy as np

from raygrip._base.checks import number, suggestion
from raygrip.ecs.mistakes import explain

from .color import Color, ColorLike, as_color
from .columns import Floats
from .texture import ImageLike, Texture, as_texture
from .uv_transform import UvTransform

MAPS = (
    "texture",
    "normal_map",
    "roughness_map",
    "metallic_map",
    "occlusion_map",
    "emissive_map",
    "specular_map",
)

MapLike: TypeAlias = Texture | ImageLike | None
UvTransforms: TypeAlias = Mapping[str, UvTransform] | Iterable[tuple[str, UvTransform]]


class MaterialDetails(TypedDict, total=False):
    on_top: bool
    emissive: ColorLike
    emissive_strength: float
    emissive_map: MapLike
    normal_map: MapLike
    normal_scale: float
    roughness_map: MapLike
    metallic_map: MapLike
    occlusion_map: MapLike
    occlusion_strength: float
    specular: ColorLike | None
    specular_map: MapLike
    uv_transforms: UvTransforms


class MaterialOptions(MaterialDetails, total=False):
    color: ColorLike
    texture: MapLike
    roughness: float
    metallic: float
    unlit: bool
    double_sided: bool
    alpha_cutoff: float | None


_BASICS = "color", "texture", "roughness", "metallic", "unlit", "double_sided", "alpha_cutoff"


@dataclass(frozen=True, init=False, repr=False)
class Material:
    """A component that sets how the surface of a mesh, lines or a point cloud looks.

    A material is immutable. To change an entity's material, insert a copy made by `replace`.

    The options for lighting apply to lit meshes, and have the same meaning as in glTF. A map is a texture
    that varies a value over the surface. It multiplies that value, so pass `metallic=1` with a
    `metallic_map`, and `emissive="white"` with an `emissive_map`.

    ```python
    ball = app.spawn(rg.Mesh.sphere(0.1), rg.Material("gold", metallic=1, roughness=0.3))
    ball.insert(ball[rg.Material].replace(color="silver"))
    ```
    """

    # The rarer fields are in the dict, and only where they differ from the class's. So a plain material
    # does not pay for them.
    __slots__ = (*_BASICS, "__dict__")

    color: Color
    """The base colour. It multiplies the `texture` and the vertex colours.

    An alpha below 1 in any of the three makes the surface translucent.
    """
    texture: Texture | None
    """The image that colours the surface."""
    roughness: float
    """How rough the surface is, from 0 for polished to 1 for matt."""
    metallic: float
    """How metallic the surface is, from 0 to 1."""
    unlit: bool
    """Whether the colours are shown exactly as given, without lighting. An unlit mesh casts no shadow."""
    double_sided: bool
    """Whether the backs of triangles are drawn and picked too."""
    alpha_cutoff: float | None
    """If set, parts with a lower alpha than this are cut out, and the rest is opaque."""
    on_top: bool = False
    """Whether the entity is drawn over the rest of the scene, and picked before it."""
    emissive: Color = Color(0, 0, 0)  # noqa: RUF009
    """The colour with which the surface glows. The glow does not light other objects."""
    emissive_strength: float = 1.0
    """The factor by which `emissive` is multiplied."""
    emissive_map: Texture | None = None
    """An sRGB texture that multiplies `emissive`."""
    normal_map: Texture | None = None
    """A tangent-space normal map. Red points to the right of the image, and green to its top."""
    normal_scale: float = 1.0
    """The strength of the `normal_map`."""
    roughness_map: Texture | None = None
    """A texture that multiplies `roughness`. Of a colour image, the green channel is used."""
    metallic_map: Texture | None = None
    """A texture that multiplies `metallic`. Of a colour image, the blue channel is used."""
    occlusion_map: Texture | None = None
    """An ambient occlusion map. Of a colour image, the red channel is used."""
    occlusion_strength: float = 1.0
    """The strength of the `occlusion_map`, from 0 to 1."""
    specular: Color | None = None
    """The colour of reflections. If it is set, it is used instead of `metallic`."""
    specular_map: Texture | None = None
    """An sRGB texture that multiplies `specular`. Its alpha multiplies the glossiness, 1 - `roughness`."""
    uv_transforms: tuple[tuple[str, UvTransform], ...] = ()
    """How each map is placed. Pass a dict, such as `{"normal_map": UvTransform(scale=8)}`.

    The keys are "texture", "normal_map", "roughness_map", "metallic_map", "occlusion_map", "emissive_map" and
    "specular_map".
    """

    def __init__(
        self,
        color: ColorLike = "white",
        *,
        texture: MapLike = None,
        roughness: float = 0.5,
        metallic: float = 0.0,
        unlit: bool = False,
        double_sided: bool = False,
        alpha_cutoff: float | None = None,
        **details: Unpack[MaterialDetails],
    ) -> None:
        _set_color(self, as_color(color))
        _set_texture(self, None if texture is None else as_texture(texture))
        _set_roughness(self, _share(roughness, "roughness"))
        _set_metallic(self, _share(metallic, "metallic"))
        _set_unlit(self, bool(unlit))
        _set_double_sided(self, bool(double_sided))
        _set_alpha_cutoff(self, None if alpha_cutoff is None else _share(alpha_cutoff, "alpha_cutoff"))
        if details:
            checked = ((name, _checked(name, value)) for name, value in sorted(details.items()))
            vars(self).update((name, value) for name, value in checked if value != getattr(self, name))

    def replace(self, **changes: Unpack[MaterialOptions]) -> Material:
        """Return a copy of the material with the given options changed."""
        values: dict[str, Any] = dict(zip(_BASICS, _basics_of(self), strict=False), **vars(self))
        values.update(changes)
        return Material(**values)

    def __repr__(self) -> str:
        return f"Material({', '.join(f'{name}={getattr(self, name)!r}' for name in (*_BASICS, *vars(self)))})"

    def __getstate__(self) -> list[Any]:
        return [*_basics_of(self), dict(vars(self))]

    def __setstate__(self, state: list[Any]) -> None:
        for setter, value in zip(_SETTERS.values(), state, strict=False):  # the first release had no dict
            setter(self, value)


_SETTERS = {name: vars(Material)[name].__set__ for name in Material.__slots__}
"""They fill a frozen material twice as fast as `object.__setattr__`."""
_set_color, _set_texture, _set_roughness, _set_metallic, _set_unlit, _set_double_sided, _set_alpha_cutoff = (
    map(_SETTERS.__getitem__, _BASICS)
)
_basics_of = attrgetter(*_BASICS)


def _share(value: Any, what: str) -> float:
    return value if type(value) is float and 0 <= value <= 1 else number(value, what, 0, 1)


def _checked(name: str, value: Any) -> Any:
    match name:
        case "on_top":
            return bool(value)
        case "emissive" | "specular":
            return None if value is None and name == "specular" else as_color(value, name)
        case "emissive_strength":
            return number(value, name, 0)
        case "normal_scale":
            return number(value, name)
        case "occlusion_strength":
            return _share(value, name)
        case "uv_transforms":
            return _checked_transforms(value)
    if name not in MAPS:
        hint = suggestion(name, MaterialOptions.__annotations__)
        if name in ("alpha", "opacity", "transparent"):
            hint = " Give the colour an alpha, as in Material((0, 0, 1, 0.3))."
        raise TypeError(f"Material got an unexpected keyword argument {name!r}.{hint}")
    return None if value is None else as_texture(value)


def _checked_transforms(given: UvTransforms) -> tuple[tuple[str, UvTransform], ...]:
    try:
        by_name = dict(given)
        if not all(isinstance(each, UvTransform) for each in by_name.values()):
            raise TypeError
    except (TypeError, ValueError):
        raise TypeError(
            f'uv_transforms is a dict such as {{"texture": UvTransform(scale=2)}}, not {given!r}.'
        ) from None
    for name in by_name.keys() - MAPS:
        hint = suggestion(str(name), MAPS) or f" The maps are {', '.join(MAPS)}."
        raise ValueError(f"uv_transforms names {name!r}, which is no map of a Material.{hint}")
    return tuple(sorted(by_name.items()))


surface_of = attrgetter(*(name for name in _SETTERS if name != "color"))
"""All of a material but its colour."""


def without_maps(material: Material) -> Material:
    """For a geometry that has no uvs. It does not glow all over where a map said where."""
    changes: dict[str, Any] = {name: None for name in MAPS if getattr(material, name) is not None}
    if "emissive_map" in changes:
        changes["emissive"] = "black"
    return material.replace(**changes, uv_transforms=()) if changes else material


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
    """A component that makes an entity's mesh glow. `strength` is from 0 to 1."""

    strength: float = 1.0

    def __post_init__(self) -> None:
        number(self.strength, "A highlight's strength", 0, 1)


@dataclass(frozen=True, slots=True)
class Overlay:
    """Draws an intangible mesh as `on_top` would, whatever its material, lest what is on top hide it."""


class Slight:
    """Marks a translucent thing, such as a pointer's beam, whose order among others so marked never shows."""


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
