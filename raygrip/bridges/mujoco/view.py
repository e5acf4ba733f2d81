"""A MuJoCo model as entities."""

from __future__ import annotations

from collections.abc import Iterable

import mujoco
import numpy as np

from raygrip import App, Entity, Quat, Transform, Transforms
from raygrip.ecs import WorldError

from .deformables import Deformables
from .looks import ModelLooks
from .parts import Parts
from .pulling import Pulling

Z_UP = Quat.from_euler(pitch_deg=-90)
COUNTS = (
    "nbody",
    "nv",
    "ngeom",
    "nsite",
    "ntendon",
    "nwrap",
    "nflexvert",
    "nskinvert",
    "nmeshvert",
    "nbuffer",
)
SHAPES = [f"{kind}_{name}" for kind in ("geom", "site") for name in ("bodyid", "type", "size", "pos", "quat")]


class MujocoView:
    """Shows a MuJoCo model in the scene. You step the simulation, and pass its state to `sync`.

    ```py
    view = MujocoView(app, model)
    for frame in app.frames():
        mujoco.mj_step(model, data, 5)
        view.sync(data)
    ```

    The view shows the geoms, sites, tendons, flexes and skins in the given `groups`. The user can grab a body
    that has a free joint and pull it, unless `grabbable` is false.
    """

    def __init__(
        self, app: App, model: mujoco.MjModel, *, groups: Iterable[int] = (0, 1, 2), grabbable: bool = True
    ) -> None:
        if not isinstance(model, mujoco.MjModel):
            raise TypeError(
                f"MujocoView shows an MjModel, not {type(model).__name__}. Make one with "
                "mujoco.MjModel.from_xml_path(path), or take physics.model.ptr from dm_control."
            )
        self._model, self._copy, self._groups = model, model, _checked(groups)
        self._root = app.spawn(Transform())
        world = app.spawn(Transform(rotation=Z_UP), name="world", parent=self._root)
        names = (model.body(index).name or None for index in range(1, model.nbody))
        bodies = [world, *(app.spawn(Transform(), name=name, parent=world) for name in names)]
        self._bodies, self._poses, looks = Transforms(bodies[1:]), b"", ModelLooks(model)
        kinds = ["geom"] * bool(model.ngeom) + ["site"] * bool(model.nsite)
        self._parts = [Parts(model, kind, bodies, looks, self._groups) for kind in kinds]
        self._deformables = Deformables(model, world, looks)
        self._deformables.show(self._groups)
        self._pulling = Pulling(model, bodies) if grabbable else None
        self.sync(mujoco.MjData(model))

    @property
    def root(self) -> Entity:
        """The model's root entity. Use it to place, scale, hide or despawn the model.

        Each body is an entity below the root, which `root.find(name)` returns. The body "world" has MuJoCo's
        axes, with Z up.
        """
        return self._root

    @property
    def groups(self) -> tuple[int, ...]:
        """The MuJoCo groups that are shown, each from 0 to 5. A change takes effect at the next `sync`."""
        return self._groups

    @groups.setter
    def groups(self, groups: Iterable[int]) -> None:
        self._groups = _checked(groups)
        for parts in self._parts:
            parts.groups = self._groups
        self._deformables.show(self._groups)
        self._poses = b""

    def sync(self, data: mujoco.MjData) -> None:
        """Show this state, and write the force on each grabbed body into `data.xfrc_applied`."""
        if not isinstance(data, mujoco.MjData):
            raise TypeError(f"sync takes an MjData, not {type(data).__name__}.")
        if data.model is not self._model and data.model is not self._copy:
            if not _alike(data.model, self._model):
                raise ValueError(
                    "This MjData is of another model, or its model was recompiled. "
                    "Despawn this view's root, and make a new MujocoView for that model."
                )
            self._copy = data.model
        if not self._root.alive:
            raise WorldError(
                "This MujocoView's root was despawned. Make a new view, or stop syncing this one."
            )
        if not data.xquat[-1].any():  # it is new, or was reset
            mujoco.mj_fwdPosition(data.model, data)
        for parts in self._parts:
            parts.update()
        if (poses := data.xpos.tobytes() + data.xquat.tobytes()) != self._poses:
            self._pose_bodies(data)
            self._deformables.update(data)
            self._poses = poses
        if self._pulling:
            self._pulling.apply(data)

    def _pose_bodies(self, data: mujoco.MjData) -> None:
        try:
            self._bodies.positions = data.xpos[1:]
            self._bodies.rotations = data.xquat[1:].take((1, 2, 3, 0), axis=1)
        except (WorldError, ValueError):
            if not all(body.alive for body in self._bodies.entities):
                raise WorldError(
                    "A body of this MujocoView was despawned. Make a new view, and hide the body instead."
                ) from None
            if not (finite := np.isfinite(np.hstack([data.xpos, data.xquat])).all(axis=1)).all():
                body = self._model.body(int(finite.argmin()))
                raise ValueError(
                    f"The pose of the body {body.name or body.id!r} is not finite. Check what you wrote to "
                    "qpos, mocap_pos and mocap_quat, and reset the state with mj_resetData."
                ) from None
            raise


def _alike(one: mujoco.MjModel, other: mujoco.MjModel) -> bool:
    """A copy is, such as one that another thread steps."""
    return all(np.array_equal(getattr(one, name), getattr(other, name)) for name in (*COUNTS, *SHAPES))


def _checked(groups: Iterable[int]) -> tuple[int, ...]:
    given = tuple(groups) if isinstance(groups, Iterable) else None
    if given is None or not all(each in range(mujoco.mjNGROUP) for each in given):
        raise ValueError(f"groups is a list of numbers from 0 to 5, such as (0, 1, 2), not {groups!r}.")
    return given
