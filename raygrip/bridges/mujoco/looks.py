"""The meshes and materials of a model's geoms and sites."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import mujoco
import numpy as np

from raygrip import Material, Mesh, Texture

from . import cube_maps, surfaces
from .surfaces import Floats, Geom

Role = mujoco.mjtTextureRole
MAPS = {  # a later role takes the place of an earlier one
    Role.mjTEXROLE_RGBA: ("texture",),
    Role.mjTEXROLE_RGB: ("texture",),
    Role.mjTEXROLE_ORM: ("occlusion_map", "roughness_map", "metallic_map"),
    Role.mjTEXROLE_OCCLUSION: ("occlusion_map",),
    Role.mjTEXROLE_ROUGHNESS: ("roughness_map",),
    Role.mjTEXROLE_METALLIC: ("metallic_map",),
    Role.mjTEXROLE_NORMAL: ("normal_map",),
    Role.mjTEXROLE_EMISSIVE: ("emissive_map",),
}
UNSET_RGBA = 0.5, 0.5, 0.5, 1.0
"""Any other colour of a geom wins over its material's."""


class GeomShape(NamedTuple):
    kind: int
    size: tuple[float, ...]
    asset: int
    """The number of its mesh or height field."""
    material: int


class ModelLooks:
    """Geoms that are alike share one mesh, and each texture is made once."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self._model = model
        self.mesh = functools.lru_cache(model.ngeom + model.nsite)(self._mesh)
        self._texture = functools.cache(self._read_texture)

    def material(self, index: int, rgba: Floats, *, double_sided: bool = False) -> Material:
        model = self._model
        color = tuple(
            (model.mat_rgba[index] if index >= 0 and tuple(rgba) == UNSET_RGBA else rgba).clip(0, 1)
        )
        if index < 0:
            return Material(color, roughness=0.65, double_sided=double_sided)
        options: dict[str, Any] = {name: self._texture(each) for name, each in self._maps(index).items()}
        unset = {"roughness": 1 - 0.7 * model.mat_shininess[index], "metallic": 0}
        for name, given in (
            ("roughness", model.mat_roughness[index]),
            ("metallic", model.mat_metallic[index]),
        ):
            value = given if given >= 0 else 1 if f"{name}_map" in options else unset[name]
            options[name] = float(np.clip(value, 0, 1))
        if "emissive_map" in options:
            options["emissive"] = "white"
        elif (glow := float(model.mat_emission[index])) > 0:
            options |= {
                "emissive": color[:3],
                "emissive_strength": glow,
                "emissive_map": options.get("texture"),
            }
        return Material(color, double_sided=double_sided, **options)

    def _mesh(self, shape: GeomShape) -> Mesh:
        model, half = self._model, surfaces.half_sizes(shape.kind, np.array(shape.size))
        if shape.kind in (Geom.mjGEOM_MESH, Geom.mjGEOM_SDF):
            surface, projected = surfaces.mesh(model, shape.asset), model.mesh_texcoordadr[shape.asset] < 0
        elif shape.kind == Geom.mjGEOM_HFIELD:
            surface, projected = surfaces.height_field(model, shape.asset), True
        else:
            surface, projected = surfaces.primitive(shape.kind, half), False
        if not (maps := self._maps(shape.material)):
            return surfaces.to_mesh(surface, None)
        uniform = model.mat_texuniform[shape.material]
        if self._is_cube(next(iter(maps.values()))):
            return surfaces.to_mesh(*cube_maps.wrap(surface, half if uniform else np.ones(3)))
        span, endless = np.where(half > 0, half, 1)[:2], half[:2] <= 0
        uvs = surface[..., surfaces.UV] * model.mat_texrepeat[shape.material] * (span if uniform else 1)
        return surfaces.to_mesh(surface, uvs / span + 0.5 if projected else uvs + 0.5 * endless)

    def _maps(self, material: int) -> dict[str, int]:
        if material < 0:
            return {}
        textures = self._model.mat_texid[material].tolist()
        return {name: textures[role] for role, names in MAPS.items() if textures[role] >= 0 for name in names}

    def _is_cube(self, texture: int) -> bool:
        return bool(self._model.tex_type[texture] != mujoco.mjtTexture.mjTEXTURE_2D)

    def _read_texture(self, index: int) -> Texture:
        model = self._model
        shape = int(model.tex_height[index]), int(model.tex_width[index]), int(model.tex_nchannel[index])
        pixels = model.tex_data[model.tex_adr[index] :][: np.prod(shape)].reshape(shape)
        if shape[2] < 3:
            pixels = pixels[..., [0, 0, 0]]
        return Texture(cube_maps.unfold(pixels)) if self._is_cube(index) else Texture(pixels, repeat=True)
