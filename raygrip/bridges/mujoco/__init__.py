"""Shows a MuJoCo simulation in the scene. It needs the extra `mujoco`."""

from raygrip._base.extras import require

require("MujocoView", "mujoco", "mujoco", "mujoco")

from .view import MujocoView  # noqa: E402

__all__ = ["MujocoView"]
