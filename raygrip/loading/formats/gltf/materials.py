"""glTF materials and textures."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike

from raygrip.scene import Material, Texture, UvTransform
from raygrip.scene.columns import Floats
from raygrip.scene.texture import Repeat
from raygrip.scene.uv_transform import matrix_of

from ..make_geometry import Array
from .document import Document, Json, extension

NEAREST, LINEAR = 9728, 9729
REPEATS: dict[int | None, Repeat] = {33071: False, 33648: "mirror"}
SPECULAR_GLOSSINESS, STRENGTH, UNLIT = UNDERSTOOD = (
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
)


_Place = tuple[int, UvTransform]


class GltfMaterial(NamedTuple):
    """A material, and what it asks of the vertices."""

    material: Material
    opaque: bool = True
    uv_set: int = 0
    uv_matrix: Floats | None = None
    """Two rows of three, which take (u, v, 1) to the texture."""


class GltfMaterials:
    """Makes each material and texture once, when it is first used."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._surfaces: dict[int | None, GltfMaterial] = {None: GltfMaterial(Material())}
        self._textures: dict[tuple[object, ...], Texture | None] = {}
        left_out = {
            name for each in document.json.get("materials", ()) for name in each.get("extensions", ())
        }
        left_out |= {"KHR_materials_variants"}.intersection(document.json.get("extensionsUsed", ()))
        for name in sorted(left_out.difference(UNDERSTOOD)):
            document.leave_out(name)

    def surface(self, index: int | None) -> GltfMaterial:
        """The material with that index, or a plain one."""
        if index is not None and index not in self._surfaces:
            if 0 <= index < len(self._document.json.get("materials", ())):
                self._surfaces[index] = self._make(self._document.item("materials", index))
            else:
                self._document.source.warn(f"There is no material {index}, so its surface is plain.")
                self._surfaces[index] = self._surfaces[None]
        return self._surfaces[index]

    def _make(self, material: Json) -> GltfMaterial:
        mode, unlit = material.get("alphaMode", "OPAQUE"), UNLIT in material.get("extensions", ())
        opaque = mode not in ("MASK", "BLEND")
        color, options, references = _finish(material)
        relief, occlusion = material.get("normalTexture") or {}, material.get("occlusionTexture") or {}
        references |= {"normal_map": relief, "occlusion_map": occlusion}
        references["emissive_map"] = material.get("emissiveTexture")
        options |= {
            "normal_scale": relief.get("scale", 1),
            "occlusion_strength": _share(occlusion.get("strength", 1)),
            "emissive": to_srgb(material.get("emissiveFactor", (0, 0, 0))),
            "emissive_strength": max(extension(material, STRENGTH).get("emissiveStrength", 1), 0),
        }
        places = {}
        for name, reference in references.items():
            if reference and (name == "texture" or not unlit):
                has_alpha = name == "specular_map" or (name == "texture" and not opaque)
                if texture := self._texture(reference["index"], has_alpha):
                    options[name], places[name] = texture, _place(reference)
                else:  # its factor is mostly 1, which alone would be all metal, or all aglow
                    options.pop(name.removesuffix("_map"), None)
        uv_set, matrix, options["uv_transforms"] = self._share_out(places)
        cutoff = material.get("alphaCutoff", 0.5) if mode == "MASK" else None
        if cutoff is not None and cutoff > 1:  # which no alpha reaches, so that all of it is cut out
            color, cutoff = (0, 0, 0, 0), 1
        made = Material(
            to_srgb(color)[: 3 if opaque else 4],
            unlit=unlit,
            double_sided=material.get("doubleSided", False),
            alpha_cutoff=cutoff,
            **options,
        )
        return GltfMaterial(made, opaque, uv_set, matrix)

    def _share_out(self, places: dict[str, _Place]) -> tuple[int, Floats | None, dict[str, UvTransform]]:
        """Which set becomes a mesh's `uvs`, the matrix for those, and what is left for the material to do."""
        if len(set(places.values())) == 1:
            uv_set, transform = next(iter(places.values()))
            return uv_set, None if transform == UvTransform() else matrix_of(transform), {}
        first, *others = list(dict.fromkeys(uv_set for uv_set, _ in places.values() if uv_set != 1)) or [1]
        for other in others:
            self._document.source.warn(f"A material's TEXCOORD_{other} is ignored, as it uses another too.")
        moved = {name: replace(each, uv_set=int(uv_set == 1)) for name, (uv_set, each) in places.items()}
        return first if places else 0, None, {n: each for n, each in moved.items() if each != UvTransform()}

    def _texture(self, index: int, has_alpha: bool) -> Texture | None:
        texture = self._document.item("textures", index)
        sampler = self._document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        repeat = REPEATS.get(sampler.get("wrapS"), True), REPEATS.get(sampler.get("wrapT"), True)
        smooth, mipmaps = (
            sampler.get("magFilter") != NEAREST,
            sampler.get("minFilter") not in (NEAREST, LINEAR),
        )
        key = _image_index(texture), repeat, smooth, mipmaps, has_alpha
        if key not in self._textures:
            self._textures[key] = None
            if (pixels := self._image(key[0])) is not None:
                shown = pixels[..., :3] if pixels.ndim == 3 and not has_alpha else pixels
                self._textures[key] = Texture(shown, repeat=repeat, smooth=smooth, mipmaps=mipmaps)
                self._document.source.report(0)
        return self._textures[key]

    def _image(self, index: int | None) -> Array | None:
        source = self._document.source
        if index is None:
            source.warn("A texture has no PNG, JPEG, WebP or KTX2 image, so its surface is plain.")
            return None
        image = self._document.item("images", index)
        uri = image.get("uri")
        found = self._document.view(image["bufferView"]) if uri is None else self._document.resolve(uri)
        if found is None or isinstance(found, Path):
            return source.image(unquote(uri or ""), found)
        return source.image(image.get("name") or f"image {index}", found.tobytes())


def _finish(material: Json) -> tuple[ArrayLike, dict[str, Any], dict[str, Json | None]]:
    """The colour, options and maps of either model. A file that has both means specular-glossiness."""
    if SPECULAR_GLOSSINESS in material.get("extensions", ()):
        values = extension(material, SPECULAR_GLOSSINESS)
        options: dict[str, Any] = {
            "specular": to_srgb(values.get("specularFactor", (1, 1, 1))),
            "roughness": 1 - _share(values.get("glossinessFactor", 1)),
        }
        maps = {
            "texture": values.get("diffuseTexture"),
            "specular_map": values.get("specularGlossinessTexture"),
        }
        return values.get("diffuseFactor", (1, 1, 1, 1)), options, maps
    values = material.get("pbrMetallicRoughness", {})
    options = {name: _share(values.get(f"{name}Factor", 1)) for name in ("roughness", "metallic")}
    maps = dict.fromkeys(("roughness_map", "metallic_map"), values.get("metallicRoughnessTexture"))
    return (
        values.get("baseColorFactor", (1, 1, 1, 1)),
        options,
        {"texture": values.get("baseColorTexture"), **maps},
    )


def _share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)


def _image_index(texture: Json) -> int | None:
    """One that needs no extra comes first."""
    ways = texture, *(extension(texture, name) for name in ("EXT_texture_webp", "KHR_texture_basisu"))
    return next((way["source"] for way in ways if "source" in way), None)


def _place(reference: Json) -> _Place:
    moved = extension(reference, "KHR_texture_transform")
    transform = UvTransform(
        scale=moved.get("scale", 1),
        angle_deg=math.degrees(moved.get("rotation", 0)),
        offset=moved.get("offset", (0, 0)),
    )
    uv_set: Any = moved.get("texCoord", reference.get("texCoord", 0))
    return uv_set, transform


def to_srgb(colors: ArrayLike) -> Floats:
    """Linear RGB or RGBA with the sRGB curve put on the colour."""
    result = np.nan_to_num(np.array(colors, np.float64)).clip(0, 1)
    rgb = result[..., :3]
    rgb[:] = np.where(rgb <= 0.0031308, rgb * 12.92, 1 + 1.055 * (rgb ** (1 / 2.4) - 1))
    return result
