"""A simulated robot arm for the samples to steer. Put your own robot in its place.

It needs MuJoCo and nothing of raygrip. Poses are in the robot's frame: metres from the middle of the table,
with Z up, and quaternions as xyzw. With no rotation, the hand points straight down.
"""

import os
import sys
from pathlib import Path

if sys.platform == "linux":
    os.environ.setdefault("MUJOCO_GL", "egl")  # so that the camera needs no display

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

JOINTS = ("waist", "shoulder", "elbow", "forearm roll", "wrist pitch", "wrist roll")
HOME = (-0.15, 0.2, 1.85, 0, np.pi - 2.05, -0.15)
WORKSPACE = (-0.15, -0.25, 0.018), (0.25, 0.25, 0.3)
"""The corners of a box that the hand can reach."""
JOINT_SPEED = 3.0
"""Radians a second."""


class Arm:
    """The model of arm.xml, with its table and the things on it."""

    def __init__(self) -> None:
        self.model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("arm.xml")))
        self.data = mujoco.MjData(self.model)
        self._plan = mujoco.MjData(self.model)  # where the servos are told to be
        self._renderer: mujoco.Renderer | None = None
        self._owed = 0.0
        self.reset()

    def reset(self) -> None:
        """Put the arm and the things on the table back where they started."""
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[:6] = self.data.ctrl[:6] = HOME
        mujoco.mj_forward(self.model, self.data)

    @property
    def joints(self) -> NDArray[np.float64]:
        """The measured angles of `JOINTS`."""
        return np.array(self.data.qpos[:6])

    def hand(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The position and rotation that the point between the fingertips really has."""
        site, wxyz = self.data.site("grip"), np.empty(4)
        mujoco.mju_mat2Quat(wxyz, site.xmat)
        return site.xpos.copy(), np.roll(wxyz, -1)

    def step(self, position: ArrayLike, rotation: ArrayLike, gripper: float, seconds: float) -> None:
        """Move towards a pose for that long. The gripper is open at 0 and closed at 1."""
        seconds = min(seconds, 0.1)  # or a slow frame would make the next one slower
        servos, limits = self.data.ctrl, self.model.actuator_ctrlrange
        change = self._towards(np.asarray(position, float), np.asarray(rotation, float))
        change *= min(1, JOINT_SPEED * seconds / max(np.abs(change).max(), 1e-9))
        servos[:] = np.clip([*servos[:6] + change, gripper * limits[6, 1]], *limits.T)
        steps, self._owed = divmod(self._owed + seconds, self.model.opt.timestep)
        mujoco.mj_step(self.model, self.data, int(steps))

    def picture(self, width: int = 320, height: int = 240) -> NDArray[np.uint8]:
        """What the wrist camera sees, as RGB, at up to 640 x 480. Call it from one thread only."""
        if self._renderer is None or (self._renderer.width, self._renderer.height) != (width, height):
            self.close()
            self._renderer = mujoco.Renderer(self.model, height, width)
        self._renderer.update_scene(self.data, "wrist")
        return np.asarray(self._renderer.render())

    def close(self) -> None:
        """Free the camera's OpenGL context."""
        if self._renderer is not None:
            self._renderer.close()
        self._renderer = None

    def _towards(self, position: NDArray[np.float64], rotation: NDArray[np.float64]) -> NDArray[np.float64]:
        """One step of damped least squares. It is damped more for a far goal, which may be out of reach."""
        self._plan.qpos[:6] = self.data.ctrl[:6]
        mujoco.mj_kinematics(self.model, self._plan)
        mujoco.mj_comPos(self.model, self._plan)
        site, now, turn = self._plan.site("grip"), np.empty(4), np.empty(3)
        mujoco.mju_mat2Quat(now, site.xmat)
        mujoco.mju_subQuat(turn, np.roll(rotation, 1), now)  # about the hand's own axes
        full = np.empty((6, self.model.nv))
        mujoco.mj_jacSite(self.model, self._plan, full[:3], full[3:], site.id)
        weights = np.array([1, 1, 1, 0.2, 0.2, 0.2])  # a radian counts as 20 cm
        error = weights * np.concatenate([position - site.xpos, site.xmat.reshape(3, 3) @ turn])
        jacobian = weights[:, None] * full[:, :6]
        damping = (1e-3 + error @ error) * np.eye(6)
        return np.asarray(np.linalg.solve(jacobian.T @ jacobian + damping, jacobian.T @ error), np.float64)
