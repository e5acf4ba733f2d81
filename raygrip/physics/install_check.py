"""The check that the physics engine is installed."""

from raygrip._base.extras import require

REQUIREMENT = "rapier3d==0.36.1"


def require_engine() -> None:
    require("Physics", "physics", REQUIREMENT, "rapier3d")
