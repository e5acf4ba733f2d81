"""VR interaction over OpenXR: point, press and grab in a headset, a simulator or a test."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .app import App, Frame
    from .audio import Sound
    from .cameras import CameraFeed, Video
    from .ecs import (
        Close,
        Commands,
        Entity,
        FixedUpdate,
        Mut,
        On,
        Open,
        Query,
        Res,
        ResMut,
        Running,
        Stage,
        Startup,
        Time,
        Update,
        With,
        Without,
        World,
    )
    from .feel import Feel
    from .interaction import (
        Access,
        ButtonHints,
        Clutch,
        ClutchReleased,
        Dial,
        Drop,
        FliesHome,
        Gizmo,
        Grab,
        Grabbable,
        Hinge,
        Joystick,
        Locomotion,
        PushButton,
        Slide,
        Socket,
        Teleportable,
        Use,
    )
    from .loading import Job, Joints
    from .physics import Contact, RigidBody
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
    from .render.hooks import DrawHook, Eye
    from .scene import (
        Animations,
        ClipPlane,
        Color,
        ColorLike,
        DepthCloud,
        Environment,
        GlobalTransform,
        Lines,
        Material,
        Materials,
        Mesh,
        Morphs,
        PointCloud,
        Quat,
        QuatLike,
        StereoTexture,
        Texture,
        Transform,
        Transforms,
        UvTransform,
        Vec3,
        VecLike,
        VisibleTo,
    )
    from .scripts import Presentation, Script
    from .xr import Alignment, DeviceError, Haptics, HeadsetOptions, Input

__all__ = [
    "Access",
    "Alignment",
    "Animations",
    "App",
    "ButtonHints",
    "CameraFeed",
    "Cancel",
    "Click",
    "ClipPlane",
    "Close",
    "Clutch",
    "ClutchReleased",
    "Color",
    "ColorLike",
    "Commands",
    "Contact",
    "DepthCloud",
    "DeviceError",
    "Dial",
    "Drag",
    "DragEnd",
    "DragStart",
    "DrawHook",
    "Drop",
    "Enter",
    "Entity",
    "Environment",
    "Eye",
    "Feel",
    "FixedUpdate",
    "FliesHome",
    "Frame",
    "Gizmo",
    "GlobalTransform",
    "Grab",
    "Grabbable",
    "Haptics",
    "HeadsetOptions",
    "Hinge",
    "Hit",
    "Input",
    "Job",
    "Joints",
    "Joystick",
    "Leave",
    "Lines",
    "Locomotion",
    "Material",
    "Materials",
    "Mesh",
    "Morphs",
    "Mut",
    "On",
    "Open",
    "Out",
    "Over",
    "Pickable",
    "PointCloud",
    "Presentation",
    "Press",
    "PushButton",
    "Quat",
    "QuatLike",
    "Query",
    "Release",
    "Res",
    "ResMut",
    "RigidBody",
    "Running",
    "Script",
    "Slide",
    "Socket",
    "Sound",
    "Stage",
    "Startup",
    "StereoTexture",
    "Teleportable",
    "Texture",
    "Time",
    "Transform",
    "Transforms",
    "Update",
    "Use",
    "UvTransform",
    "Vec3",
    "VecLike",
    "Video",
    "VisibleTo",
    "With",
    "Without",
    "World",
]

_HOMES = {
    "app": "App Frame",
    "audio": "Sound",
    "cameras": "CameraFeed Video",
    "ecs": "Close Commands Entity FixedUpdate Mut On Open Query Res ResMut Running Stage Startup "
    "Time Update With Without World",
    "feel": "Feel",
    "interaction": "Access Clutch Dial Drop FliesHome Grab Grabbable Hinge Locomotion PushButton Slide "
    "Socket Teleportable Use ButtonHints Joystick Gizmo ClutchReleased",
    "loading": "Job Joints",
    "physics": "Contact RigidBody",
    "picking": "Cancel Click Drag DragEnd DragStart Enter Hit Leave Out Over Pickable Press Release",
    "render.hooks": "DrawHook Eye",
    "scene": "Color ColorLike Environment GlobalTransform Lines Material Materials Mesh PointCloud Quat"
    " Animations Morphs QuatLike Texture Transform Transforms UvTransform Vec3 VecLike"
    " ClipPlane DepthCloud StereoTexture VisibleTo",
    "scripts": "Presentation Script",
    "xr": "Alignment DeviceError Haptics HeadsetOptions Input",
}
"""The module of each name, so that a name loads no more than its own area needs."""
_SUBPACKAGES = (
    "audio",
    "ecs",
    "interaction",
    "physics",
    "picking",
    "recording",
    "scene",
    "testing",
    "ui",
    "xr",
)
_SHAPES = ("Cube", "Cylinder", "Plane", "Torus")

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name in _SUBPACKAGES:
            return importlib.import_module(f".{name}", __name__)
        if name not in __all__:
            raise AttributeError(f"module 'raygrip' has no attribute {name!r}.{_whereabouts(name)}")
        home = next(home for home, names in _HOMES.items() if name in names.split())
        value = globals()[name] = getattr(importlib.import_module(f".{home}", __name__), name)
        return value

    def _whereabouts(name: str) -> str:
        from ._base.checks import suggestion

        if not name[:1].isupper():  # the import system and other tools probe for such names
            return ""
        for area in _SUBPACKAGES:
            if name in importlib.import_module(f".{area}", __name__).__all__:
                return f" Write `from raygrip.{area} import {name}`."
        return suggestion(name, __all__) or " Shapes are Mesh.box(), Mesh.sphere() and so on." * (
            name in _SHAPES
        )

    def __dir__() -> list[str]:
        return sorted([*__all__, *_SUBPACKAGES])
