"""Hands pull free bodies by a spring, so that the simulation stays in charge of where they go."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import mujoco
import numpy as np

from raygrip import Drop, Entity, Grab, Grabbable, On, Quat, Transform, Vec3

RATE = 25.0
"""The spring's natural frequency, in radians a second."""
MOST_PHASE = 0.4
"""The force is constant from one sync to the next, so the spring is stable only up to so many radians each."""
LONGEST_STRETCH = 0.3
"""Metres. It limits the force on a body that is stuck behind another."""

Pose = tuple[Vec3, Quat]


@dataclass
class _Pull:
    shown: Pose
    goal: Pose


class Pulling:
    """A grab moves a body's entity as it would any other. That pose is taken as the goal, and is undone."""

    def __init__(self, model: mujoco.MjModel, bodies: Sequence[Entity]) -> None:
        self._model, self._bodies, self._time = model, bodies, 0.0
        self._pulls: dict[int, _Pull] = {}
        self._forced: set[int] = set()
        free = model.jnt_bodyid[model.jnt_type == mujoco.mjtJoint.mjJNT_FREE]
        movable = np.flatnonzero(np.isin(model.body_rootid, free)).tolist()
        self._numbers = {bodies[index]: index for index in movable}
        for entity in self._numbers:
            entity.insert(Grabbable())
        bodies[0].observe(self._take, Grab)
        bodies[0].observe(self._let_go, Drop)

    def note_goals(self) -> None:
        for index, pull in self._pulls.items():
            if (pose := self._pose(index)) != pull.shown:
                pull.goal = pose
                self._bodies[index].insert(Transform(*pull.shown))
                pull.shown = self._pose(index)

    def apply(self, data: mujoco.MjData) -> None:
        """Call it once the entities show `data`."""
        seconds, self._time = data.time - self._time, data.time
        for index in self._forced - self._pulls.keys():
            data.xfrc_applied[index] = 0
        self._forced = set(self._pulls)
        for index, pull in self._pulls.items():
            pull.shown = self._pose(index)
            if seconds > 0:
                data.xfrc_applied[index] = self._wrench(data, index, pull, min(RATE, MOST_PHASE / seconds))

    def _wrench(self, data: mujoco.MjData, index: int, pull: _Pull, rate: float) -> np.ndarray:
        """A critically damped spring, for the inertia that the hand meets there, and the weight besides."""
        model, (position, rotation), center = self._model, pull.goal, data.xipos[index]
        stretch = position + rotation * model.body_ipos[index] - center
        stretch *= LONGEST_STRETCH / max(stretch.length, LONGEST_STRETCH)
        error = np.array([*stretch, *(rotation * pull.shown[1].inverse()).to_rotation_vector()])
        jacobian, response = np.empty((2, 6, model.nv))
        mujoco.mj_jacBodyCom(model, data, jacobian[:3], jacobian[3:], index)
        mujoco.mj_solveM(model, data, response, jacobian)
        wanted = rate**2 * error - 2 * rate * jacobian @ data.qvel
        wrench = np.linalg.solve(jacobian @ response.T, wanted)
        if not model.opt.disableflags & mujoco.mjtDisableBit.mjDSBL_GRAVITY:
            tree, rigid = (each == each[index] for each in (model.body_rootid, model.body_weldid))
            lift = -model.opt.gravity * (model.body_mass * (1 - model.body_gravcomp))[tree].sum()
            lever = np.average(data.xipos[rigid], 0, model.body_mass[rigid]) - center
            wrench += np.concatenate([lift, np.cross(lever, lift)])
        return np.asarray(wrench)

    def _pose(self, index: int) -> Pose:
        transform = self._bodies[index][Transform]
        return transform.position, transform.rotation

    def _take(self, on: On[Grab]) -> None:
        if (index := self._numbers.get(on.original)) is not None:
            self._pulls[index] = _Pull(self._pose(index), self._pose(index))

    def _let_go(self, on: On[Drop]) -> None:
        if (index := self._numbers.get(on.original)) is not None and (pull := self._pulls.pop(index, None)):
            transform = on.original[Transform]
            transform.position, transform.rotation = pull.shown
