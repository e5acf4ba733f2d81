"""Shows a MuJoCo simulation in the scene. It needs the extra `mujoco`."""

try:
    import mujoco  # noqa: F401
except ModuleNotFoundError as error:
    raise ImportError(
        f"MujocoView needs raygrip's extra `mujoco`, which is missing ({error}). Install it with:\n"
        "    python -m pip install mujoco",
        name="mujoco",
    ) from None

from .view import MujocoView

__all__ = ["MujocoView"]
