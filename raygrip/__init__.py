"""VR interaction over OpenXR: point, press and grab in a headset, a simulator or a test."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .app import App, Frame
    from .ecs import (
        Commands,
        Entity,
        FixedUpdate,
        Mut,
        On,
        Query,
        Res,
        ResMut,
        Startup,
        Time,
        Update,
        With,
        Without,
        World,
    )
    from .feel import Feel
    from .interaction import Drop, Grab, Grabbable, Use
    from .picking import (
        Cancel,
        Click,
        Drag,
        DragEnd,
        DragStart,
        Enter,
        Hit,
        Leave,
        Out,
        Over,
        Pickable,
        Press,
        Release,
    )
    from .scene import (
        Color,
        ColorLike,
        Environment,
        GlobalTransform,
        Material,
        Mesh,
        Quat,
        QuatLike,
        Transform,
        Vec3,
        VecLike,
    )
    from .xr import DeviceError, Haptics, Input

__all__ = [
    "App",
    "Cancel",
    "Click",
    "Color",
    "ColorLike",
    "Commands",
    "DeviceError",
    "Drag",
    "DragEnd",
    "DragStart",
    "Drop",
    "Enter",
    "Entity",
    "Environment",
    "Feel",
    "FixedUpdate",
    "Frame",
    "GlobalTransform",
    "Grab",
    "Grabbable",
    "Haptics",
    "Hit",
    "Input",
    "Leave",
    "Material",
    "Mesh",
    "Mut",
    "On",
    "Out",
    "Over",
    "Pickable",
    "Press",
    "Quat",
    "QuatLike",
    "Query",
    "Release",
    "Res",
    "ResMut",
    "Startup",
    "Time",
    "Transform",
    "Update",
    "Use",
    "Vec3",
    "VecLike",
    "With",
    "Without",
    "World",
]

# Lowest first, so that a name loads no more than its own area needs.
_AREAS = ("feel", "ecs", "scene", "xr", "picking", "interaction", "app")
_SUBPACKAGES = ("ecs", "interaction", "picking", "scene", "testing", "ui", "xr")

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name in _SUBPACKAGES:
            return importlib.import_module(f".{name}", __name__)
        if name not in __all__:
            raise AttributeError(f"module 'raygrip' has no attribute {name!r}")
        areas = (importlib.import_module(f".{area}", __name__) for area in _AREAS)
        value = globals()[name] = next(getattr(area, name) for area in areas if hasattr(area, name))
        return value

    def __dir__() -> list[str]:
        return sorted([*__all__, *_SUBPACKAGES])
