"""What changes its shape as the simulation runs: skins, flexes and tendons."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import mujoco
import numpy as np

from raygrip import Entity, Lines, Material, Mesh, Transform
from raygrip.picking import Intangible

from .looks import ModelLooks

Update = Callable[[mujoco.MjData], None]
PULLEY = -2
"""In `wrap_obj`, where a tendon's path breaks off."""


class Deformables:
    """They are only drawn, as picking them would mean refitting their trees in every frame."""

    def __init__(self, model: mujoco.MjModel, world: Entity, looks: ModelLooks) -> None:
        self._model, self._world, self._looks = model, world, looks
        self._scene = mujoco.MjvScene(model, 0) if model.nskin else None
        self._option = mujoco.MjvOption()
        self._all = [
            *(self._skin(index) for index in range(model.nskin)),
            *(self._flex(index) for index in range(model.nflex)),
            *(self._tendon(index) for index in range(model.ntendon) if self._is_spatial(index)),
        ]
        self._shown: list[Update] = []

    def show(self, groups: Sequence[int]) -> None:
        self._option.skingroup[:] = np.isin(range(mujoco.mjNGROUP), groups)
        for entity, group, _ in self._all:
            entity.visible = group in groups
        self._shown = [update for entity, _, update in self._all if entity.visible]

    def update(self, data: mujoco.MjData) -> None:
        if self._scene is not None:
            # With no category of geoms, this only poses the skins.
            mujoco.mjv_updateScene(self._model, data, self._option, None, mujoco.MjvCamera(), 0, self._scene)
        for update in self._shown:
            update(data)

    def _skin(self, index: int) -> tuple[Entity, int, Update]:
        model, scene = self._model, self._scene
        assert scene is not None
        count, first_uv = model.skin_vertnum[index], model.skin_texcoordadr[index]
        rows = slice(model.skin_vertadr[index], model.skin_vertadr[index] + count)
        faces = model.skin_face[model.skin_faceadr[index] :][: model.skin_facenum[index]]
        uvs = self._repeated(model.skin_texcoord[first_uv:][:count], "skin", index) if first_uv >= 0 else None
        mesh = Mesh(model.skin_vert[rows], faces, uvs=uvs)
        vertices, normals = scene.skinvert.reshape(-1, 3)[rows], scene.skinnormal.reshape(-1, 3)[rows]
        return *self._spawn("skin", index, mesh), lambda _: mesh.update(vertices, normals=normals)

    def _flex(self, index: int) -> tuple[Entity, int, Update]:
        model, dimensions = self._model, self._model.flex_dim[index]
        elements = model.flex_elemdataadr[index] + np.arange((dimensions + 1) * model.flex_elemnum[index])
        if dimensions == 3:
            corners = model.flex_shell[model.flex_shelldataadr[index] :][: 3 * model.flex_shellnum[index]]
        else:
            corners = model.flex_elem[elements]
        rows = corners + model.flex_vertadr[index]
        if dimensions == 1:
            return self._lines("flex", index, model.flex_radius[index], lambda data: data.flexvert_xpos[rows])
        uvs = None
        if (first_uv := model.flex_texcoordadr[index]) >= 0:
            places = model.flex_elemtexcoord[elements]
            if dimensions == 3:  # the shell has none of its own
                of_vertex = np.zeros(model.flex_vertnum[index], int)
                of_vertex[model.flex_elem[elements]] = places
                places = of_vertex[corners]
            uvs = self._repeated(model.flex_texcoord[first_uv + places], "flex", index)
        mesh = Mesh(np.zeros((len(rows), 3)), np.arange(len(rows)).reshape(-1, 3), uvs=uvs)
        return *self._spawn("flex", index, mesh), lambda data: mesh.update(data.flexvert_xpos[rows])

    def _repeated(self, uvs: np.ndarray, kind: str, index: int) -> np.ndarray:
        material = getattr(self._model, f"{kind}_matid")[index]
        return uvs if material < 0 else np.asarray(uvs * self._model.mat_texrepeat[material])

    def _tendon(self, index: int) -> tuple[Entity, int, Update]:
        def ends(data: mujoco.MjData) -> np.ndarray:
            starts = data.ten_wrapadr[index] + np.arange(data.ten_wrapnum[index] - 1)
            pairs = np.column_stack([starts, starts + 1])
            joined = (data.wrap_obj.ravel()[pairs] != PULLEY).all(axis=1)
            return np.asarray(data.wrap_xpos.reshape(-1, 3)[pairs[joined].ravel()])

        return self._lines("tendon", index, self._model.tendon_width[index], ends)

    def _is_spatial(self, tendon: int) -> bool:
        return bool(self._model.wrap_type[self._model.tendon_adr[tendon]] != mujoco.mjtWrap.mjWRAP_JOINT)

    def _lines(
        self, kind: str, index: int, radius: float, ends: Callable[[mujoco.MjData], np.ndarray]
    ) -> tuple[Entity, int, Update]:
        def update(data: mujoco.MjData) -> None:
            pairs = ends(data).reshape(-1, 2, 3)
            lines.update(np.insert(pairs, 2, np.nan, axis=1).reshape(-1, 3))  # with a gap after each

        lines = Lines(np.zeros((2, 3)), width=max(2 * radius, 1e-3))
        return *self._spawn(kind, index, lines), update

    def _spawn(self, kind: str, index: int, geometry: Mesh | Lines) -> tuple[Entity, int]:
        material, rgba, group = (
            getattr(self._model, f"{kind}_{name}")[index] for name in ("matid", "rgba", "group")
        )
        look = self._looks.material(material, rgba, double_sided=True)
        if isinstance(geometry, Lines) or geometry.uvs is None:
            look = Material(look.color, roughness=look.roughness, double_sided=True)
        entity = self._world.world.spawn(geometry, look, Transform(), Intangible(), parent=self._world)
        return entity, int(np.clip(group, 0, mujoco.mjNGROUP - 1))
