"""Hands pull free bodies by a spring, so that the simulation stays in charge of where they go."""

from __future__ import annotations

from collections.abc import Sequence

import mujoco
import numpy as np

from raygrip import Entity, Quat, Transform
from raygrip.interaction import Held, Pulled

RATE = 25.0
"""The spring's natural frequency, in radians a second."""
MOST_PHASE = 0.4
"""Radians of its swing from one sync to the next. The force is constant meanwhile, so more is unstable."""
LONGEST_STRETCH = 0.3
"""Metres. It limits the force on a body that is stuck behind another."""


class Pulling:
    def __init__(self, model: mujoco.MjModel, bodies: Sequence[Entity]) -> None:
        self._model, self._time = model, 0.0
        self._held, self._forced = bodies[0].world.query(Entity, Pulled, Held), set[int]()
        free = model.jnt_bodyid[model.jnt_type == mujoco.mjtJoint.mjJNT_FREE]
        movable = np.flatnonzero(np.isin(model.body_rootid, free)).tolist()
        self._numbers = {bodies[index]: index for index in movable}
        for entity in self._numbers:
            entity.insert(Pulled())

    def apply(self, data: mujoco.MjData) -> None:
        seconds, self._time = data.time - self._time, data.time
        goals = {
            self._numbers[entity]: pulled.goal for entity, pulled, _ in self._held if entity in self._numbers
        }
        for index in self._forced - goals.keys():
            data.xfrc_applied[index] = 0
        self._forced = set(goals)
        for index, goal in goals.items():
            if goal and seconds > 0:
                data.xfrc_applied[index] = self._wrench(data, index, goal, min(RATE, MOST_PHASE / seconds))

    def _wrench(self, data: mujoco.MjData, index: int, goal: Transform, rate: float) -> np.ndarray:
        """A critically damped spring, for the inertia that the hand meets there, and the weight besides."""
        model, center, turn = self._model, data.xipos[index], Quat(*np.roll(data.xquat[index], -1))
        stretch = goal.position + goal.rotation * model.body_ipos[index] - center
        stretch *= LONGEST_STRETCH / max(stretch.length, LONGEST_STRETCH)
        error = np.array([*stretch, *(goal.rotation * turn.inverse()).to_rotation_vector()])
        jacobian, response = np.empty((2, 6, model.nv))
        mujoco.mj_jacBodyCom(model, data, jacobian[:3], jacobian[3:], index)
        mujoco.mj_solveM(model, data, response, jacobian)
        wanted = rate**2 * error - 2 * rate * jacobian @ data.qvel
        wrench = np.linalg.solve(jacobian @ response.T, wanted)
        if not model.opt.disableflags & mujoco.mjtDisableBit.mjDSBL_GRAVITY:
            tree, rigid = (each == each[index] for each in (model.body_rootid, model.body_weldid))
            lift = -model.opt.gravity * (model.body_mass * (1 - model.body_gravcomp))[tree].sum()
            lift /= tree[list(self._forced)].sum()  # two hands that hold one figure share its weight
            lever = np.average(data.xipos[rigid], 0, model.body_mass[rigid]) - center
            wrench += np.concatenate([lift, np.cross(lever, lift)])
        return np.asarray(wrench)
