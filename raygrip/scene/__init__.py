"""What is in the world and where: vectors, transforms, meshes and materials."""

from .bitmap import Bitmap
from .color import Color, ColorLike
from .environment import Environment
from .material import Highlight, Material
from .mesh import Mesh
from .transform import GlobalTransform, Transform
from .vectors import Quat, QuatLike, Vec3, VecLike

__all__ = [
    "Bitmap",
    "Color",
    "ColorLike",
    "Environment",
    "GlobalTransform",
    "Highlight",
    "Material",
    "Mesh",
    "Quat",
    "QuatLike",
    "Transform",
    "Vec3",
    "VecLike",
]
