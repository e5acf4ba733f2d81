"""The contents of a scene: vectors, transforms, meshes, point clouds, materials and textures."""

from .animations import Animations
from .changes import SceneChanges, SceneWatch, watch
from .clip_plane import ClipPlane
from .color import Color, ColorLike
from .depth_cloud import DepthCloud
from .environment import Environment
from .lines import Lines
from .material import Highlight, Material
from .materials import Materials
from .mesh import Mesh
from .morphs import Morphs
from .point_cloud import PointCloud
from .stereo_texture import StereoTexture
from .texture import Texture
from .transform import GlobalTransform, Transform
from .transforms import Transforms
from .uv_transform import UvTransform
from .vectors import Quat, QuatLike, Vec3, VecLike
from .visible_to import VisibleTo

__all__ = [
    "Animations",
    "ClipPlane",
    "Color",
    "ColorLike",
    "DepthCloud",
    "Environment",
    "GlobalTransform",
    "Highlight",
    "Lines",
    "Material",
    "Materials",
    "Mesh",
    "Morphs",
    "PointCloud",
    "Quat",
    "QuatLike",
    "SceneChanges",
    "SceneWatch",
    "StereoTexture",
    "Texture",
    "Transform",
    "Transforms",
    "UvTransform",
    "Vec3",
    "VecLike",
    "VisibleTo",
    "watch",
]
