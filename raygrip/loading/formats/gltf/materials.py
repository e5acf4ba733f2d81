"""glTF materials and textures."""

from __future__ import annotations

import math
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike

from raygrip.scene import Material, Texture
from raygrip.scene.columns import Floats
from raygrip.scene.texture import MAX_SIDE, read_pixels

from ..make_geometry import Array
from .document import Document, Json, extension

NEAREST, CLAMP, MIRRORED_REPEAT = 9728, 33071, 33648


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
        self._textures: dict[tuple[object, ...], tuple[Texture | None, Floats]] = {}
        self._means: dict[int | None, Floats] = {}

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
        values = material.get("pbrMetallicRoughness", {})
        if not values and (older := extension(material, "KHR_materials_pbrSpecularGlossiness")):
            values = {
                "baseColorFactor": older.get("diffuseFactor", (1, 1, 1, 1)),
                "baseColorTexture": older.get("diffuseTexture"),
                "roughnessFactor": 1 - older.get("glossinessFactor", 1),
                "metallicFactor": 0,
            }
        mode = material.get("alphaMode", "OPAQUE")
        opaque = mode not in ("MASK", "BLEND")
        finish = np.array([values.get("roughnessFactor", 1), values.get("metallicFactor", 1)], float)
        if finish_map := values.get("metallicRoughnessTexture"):
            finish *= self._mean_finish(finish_map["index"])
        roughness, metallic = finish.clip(0, 1)
        reference = values.get("baseColorTexture") or {}
        texture, shrink = self._texture(reference["index"], opaque) if reference else (None, np.ones(2))
        moved = extension(reference, "KHR_texture_transform")
        made = Material(
            to_srgb(values.get("baseColorFactor", (1, 1, 1, 1)))[: 3 if opaque else 4],
            texture=texture,
            roughness=roughness,
            metallic=metallic,
            unlit="KHR_materials_unlit" in material.get("extensions", ()),
            double_sided=material.get("doubleSided", False),
            alpha_cutoff=min(material.get("alphaCutoff", 0.5), 1) if mode == "MASK" else None,
        )
        matrix = shrink[:, None] * _uv_matrix(moved) if moved or shrink.min() < 1 else None
        return GltfMaterial(made, opaque, moved.get("texCoord", reference.get("texCoord", 0)), matrix)

    def _texture(self, index: int, opaque: bool) -> tuple[Texture | None, Floats]:
        """A texture, and the factors for its uvs. Mirroring is done by adding the mirror image to it."""
        texture = self._document.item("textures", index)
        sampler = self._document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        wraps, smooth = (sampler.get("wrapS"), sampler.get("wrapT")), sampler.get("magFilter") != NEAREST
        key = _image_index(texture), wraps, smooth, opaque
        if key not in self._textures:
            made, shrink = None, np.ones(2)
            if (pixels := self._image(_image_index(texture))) is not None:
                for axis, wrap in zip((1, 0), wraps, strict=True):
                    if wrap == MIRRORED_REPEAT and 2 * pixels.shape[axis] <= MAX_SIDE:
                        pixels, shrink[1 - axis] = np.concatenate([pixels, np.flip(pixels, axis)], axis), 0.5
                shown = pixels[..., :3] if opaque and pixels.ndim == 3 else pixels
                made = Texture(shown, repeat=wraps != (CLAMP, CLAMP), smooth=smooth)
            self._textures[key] = made, shrink
        return self._textures[key]

    def _mean_finish(self, index: int) -> Floats:
        """A map's mean roughness and metalness. Its factors alone are mostly 1, which is dull metal."""
        image = _image_index(self._document.item("textures", index))
        if image not in self._means:
            pixels = self._image(image)
            sample = None if pixels is None else read_pixels(pixels[::8, ::8])[..., 1:3]
            self._means[image] = np.array([1.0, 0.0]) if sample is None else sample.mean(axis=(0, 1)) / 255
        return self._means[image]

    def _image(self, index: int | None) -> Array | None:
        source = self._document.source
        if index is None:
            source.warn("A texture has no PNG, JPEG or WebP image, so its surface is plain.")
            return None
        image = self._document.item("images", index)
        uri = image.get("uri")
        found = self._document.view(image["bufferView"]) if uri is None else self._document.resolve(uri)
        if found is None or isinstance(found, Path):
            return source.image(unquote(uri or ""), found)
        return source.image(image.get("name") or f"image {index}", found.tobytes())


def _image_index(texture: Json) -> int | None:
    index: int | None = texture.get("source", extension(texture, "EXT_texture_webp").get("source"))
    return index


def _uv_matrix(transform: Json) -> Floats:
    (x, y), (u, v) = transform.get("scale", (1, 1)), transform.get("offset", (0, 0))
    cos, sin = math.cos(transform.get("rotation", 0)), math.sin(transform.get("rotation", 0))
    return np.array([[cos * x, sin * y, u], [-sin * x, cos * y, v]])


def to_srgb(colors: ArrayLike) -> Floats:
    """Linear RGB or RGBA with the sRGB curve put on the colour."""
    result = np.nan_to_num(np.array(colors, np.float64)).clip(0, 1)
    rgb = result[..., :3]
    rgb[:] = np.where(rgb <= 0.0031308, rgb * 12.92, 1 + 1.055 * (rgb ** (1 / 2.4) - 1))
    return result
