"""The check that the physics engine is installed."""

import importlib
import sys

REQUIREMENT = "rapier3d==0.36.1"


def require_engine() -> None:
    try:
        importlib.import_module("rapier3d")
    except ImportError as error:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise ImportError(
            f"Physics needs raygrip's extra `physics`, which is missing ({error}). Install it with:\n"
            f"    {python} -m pip install {REQUIREMENT}",
            name="rapier3d",
        ) from None
